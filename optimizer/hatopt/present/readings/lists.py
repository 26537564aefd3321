"""Items and parts of lists, and the choices of moves, in words."""

import ast
from typing import TYPE_CHECKING

from hatopt.present.phrases import counted
from hatopt.present.readings.loops import Loop
from hatopt.present.readings.texts import call_of, free_names, is_name
from hatopt.rules.rules import Tuples
from hatopt.rules.script import Act

if TYPE_CHECKING:
    from hatopt.present.readings.reading import Reading

_ORDINALS = dict[int | None, str](enumerate(("last", "first", "second", "third", "fourth", "fifth", "sixth"), -1))


def choice_words(reading: "Reading", act: Act, whose: str | None = None, plural: bool = False) -> str:
    """`A's choice`, with the move's name if the player makes another move too."""
    rules = reading.rules
    rivals = any(other.name != act.name and {*other.seats} & {*act.seats} for other in rules.script.acts)
    whose = whose or ("everybody's" if act.by_all else f"{rules.players[act.seats[0]]}'s")
    words = f"{whose} choice{'s' if plural else ''}" + (f' of "{act.name}"' if rivals else "")
    return f"{words} so far" if plural and act.round and reading.midway else words


def item_words(reading: "Reading", whole: ast.expr, place: ast.expr) -> str | None:
    """`whole[place]`."""
    if isinstance(place, ast.Slice):
        return _slice_words(reading, whole, place)
    act, rules = reading.move(whole), reading.rules
    things = {"hats": reading.noun, "guesses": "guess" if rules.answers_name_hats else "answer"}
    thing = (things | {"answered_in": "round of answering"}).get(reading.built_in(whole) or "")
    if thing and (along := _seats_along(reading, place)):
        return f"the {thing} {along}"
    if thing or (act and act.by_all):
        if not (whose := reading.whose(place)):
            whose = f"seat number ({seat})'s" if " " in (seat := reading.term(place)) else f"seat {seat}'s"
        return choice_words(reading, act, whose, bool(act.round)) if act else f"{whose} {thing}"
    if chosen := _choice_by_round(reading, whole):
        if (number := reading.whole(place)) is not None and number >= -1:
            return f"{chosen} in {'the latest round' if number < 0 else f'round {number + 1}'}"
        if reading.counts(place) == "round":
            return chosen
    if reading.counts(place) == "round":
        return f"that round's item of {reading.term(whole, 3)}"
    if ordinal := _ORDINALS.get(reading.whole(place)):
        return f"the {ordinal} item of {reading.term(whole, 3)}"
    if (number := reading.whole(place)) is not None and number < 0:
        return f"item {-number} from the end of {reading.term(whole, 3)}"
    wraps = isinstance(place, ast.BinOp) and isinstance(place.op, ast.Sub) and reading.whole(place.left) is None
    return (
        f"the item of {reading.term(whole, 3)} at {place_words(reading, place)}{' (-1 is the last)' if wraps else ''}"
    )


def _seats_along(reading: "Reading", seat: ast.expr) -> str | None:
    """`1 seat after their own, round the ring`, for `(me + 1) % n`, or for `me - 1`, which wraps by itself."""
    wraps = False
    match seat:
        case ast.BinOp(left=left, op=ast.Mod(), right=n) if reading.whole(n) == len(reading.rules.players):
            seat, wraps = left, True
    match seat:
        case ast.BinOp(left=start, op=ast.Add() | ast.Sub() as op, right=step) if reading.number(start) is None:
            whose, steps, back = reading.whose(start), reading.whole(step) or 0, isinstance(op, ast.Sub)
            if whose and steps > 0 and (wraps or back):
                return f"{counted(steps, 'seat')} {'before' if back else 'after'} {whose} (round the ring)"
    return None


def place_words(reading: "Reading", place: ast.expr) -> str:
    words = reading.term(place, 3)
    return f"the place given by {words}" if " " in words else f"place {words}"


def _choice_by_round(reading: "Reading", whole: ast.expr) -> str | None:
    """Whose choice it is, if the node is the list of one player's choices by round."""
    if isinstance(whole, ast.Subscript) and (act := reading.move(whole.value)) and act.by_all and act.round:
        whose = reading.whose(whole.slice)
        return whose and choice_words(reading, act, whose)
    act = reading.move(whole)
    return choice_words(reading, act) if act and act.round and not act.by_all else None


def _slice_words(reading: "Reading", whole: ast.expr, cut: ast.Slice) -> str | None:
    items = reading.term(whole, 3)
    match cut.lower, cut.upper, cut.step:
        case None, ast.expr() as end, None:
            name, args = call_of(end)
            if name == "len" and _choice_by_round(reading, args[0]):
                return f"the first items of {items}, one for each of {reading.term(args[0])}"
            count = reading.whole(end)
            if count is not None and count < 0:
                return f"{items} without the last {-count}"
            # An end that is worked out by subtracting may be below 0, and then counts from the other side.
            if count is not None or not any(isinstance(part, ast.Sub | ast.USub) for part in ast.walk(end)):
                return f"the first {reading.term(end, 3)} items of {items}"
        case ast.expr() as start, None, None if (count := reading.whole(start)) is not None:
            return f"the last {-count} items of {items}" if count < 0 else f"{items} without the first {count}"
    return None


def list_words(reading: "Reading", loop: Loop, each: ast.expr) -> str:
    """The list that a generator makes."""
    if changed := _changed_copy(reading, each):
        return changed
    match each:
        case ast.GeneratorExp(
            elt=ast.Subscript(value=whole, slice=ast.Name(id=k)), generators=[ast.comprehension(ifs=[]) as only]
        ) if is_name(only.target, k) and reading.unknown(whole):
            return f"the items of {reading.term(whole)} at the places given by {reading.term(only.iter)}"
    return f"a list that has, for each {loop.over}, {loop.inner.term(loop.element)}"


def _changed_copy(reading: "Reading", each: ast.expr) -> str | None:
    """`1 - coins[k] if k == turned else coins[k]` for each place k of the coins."""
    match each:
        case ast.GeneratorExp(
            elt=ast.IfExp(
                test=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]),
                body=ast.BinOp(left=ast.Constant(value=1), op=ast.Sub(), right=flipped),
                orelse=ast.Subscript(value=whole, slice=ast.Name(id=k)) as kept,
            ),
            generators=[ast.comprehension(target=variable, iter=places, ifs=[])],
        ) if is_name(variable, k) and reading.typed(flipped) == reading.typed(kept):
            own, place = (left, right) if is_name(left, k) else (right, left)
            is_fixed = is_name(own, k) and not any(name.id == k for name in free_names(place))
            if is_fixed and _are_places_of_bits(reading, places, whole):
                return f"{reading.term(whole)}, with the item at {place_words(reading, place)} flipped"
    return None


def _are_places_of_bits(reading: "Reading", places: ast.expr, whole: ast.expr) -> bool:
    """Whether `whole` is an unknown list of 0s and 1s, and `places` is the range of all its places."""
    match call_of(places), (part := reading.unknown(whole)) and part.tuples:
        case ("range", [end]), Tuples(item=item, lengths=lengths) if list(lengths) == [reading.whole(end)]:
            return item.size == 2 and set(item.values or (item.low, item.low + 1)) == {0, 1}
    return False
