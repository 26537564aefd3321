"""Items and parts of lists, and the choices of moves, in words."""

import ast
from typing import TYPE_CHECKING

from hatopt.present.readings.loops import Loop
from hatopt.present.readings.texts import call_of, is_name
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
    if thing or (act and act.by_all):
        whose = reading.whose(place) or f"seat {reading.term(place, 3)}'s"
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
    return f"the item of {reading.term(whole, 3)} at {place_words(reading, place)}"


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
                body=new,
                orelse=ast.Subscript(value=whole, slice=ast.Name(id=k)) as old,
            ),
            generators=[ast.comprehension(target=ast.Name(id=variable), iter=places, ifs=[])],
        ) if k == variable and (sides := [side for side in (left, right) if ast.unparse(side) != k]):
            made = (part := reading.unknown(whole)) and part.tuples
            name, ends = call_of(places)
            covers = made and name == "range" and [list(map(reading.whole, ends))] == [[size] for size in made.lengths]
            of_bits = made and sorted(made.item.values or range(made.item.low, made.item.low + made.item.size)) == [
                0,
                1,
            ]
            is_fixed = not any(isinstance(node, ast.Name) and node.id == k for node in ast.walk(sides[0]))
            if covers and of_bits and is_fixed and ast.unparse(new) == f"1 - {ast.unparse(old)}":
                return f"{reading.term(whole)}, with the item at {place_words(reading, sides[0])} flipped"
    return None
