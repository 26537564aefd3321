"""How many players, or other things, something is true of."""

import ast
from dataclasses import replace
from typing import TYPE_CHECKING

from hatopt.present.nouns import having
from hatopt.present.phrases import listing
from hatopt.present.readings.knowing import knowing
from hatopt.present.readings.loops import Loop, loop_of
from hatopt.present.readings.texts import call_of, is_condition, operands

if TYPE_CHECKING:
    from hatopt.present.readings.reading import Reading

_TALLIES = {"right": ("is right", "are right"), "wrong": ("is wrong", "are wrong"), "passed": ("passes", "pass")}
_HOW_MANY = {"is": "exactly", "is less than": "fewer than", "is not": "not exactly"}


def counted_players(reading: "Reading", total: ast.expr, plural: bool) -> str | None:
    """What is true of each player whom the total counts, such as `wears red`."""
    if tally := _TALLIES.get(reading.built_in(total) or ""):
        return tally[plural]
    match call_of(total):
        case "sum", [each] if loop := loop_of(reading, each):
            return _of_each_player(loop, plural)
        case "count", [hat] if name := reading.label(hat, reading.rules.colors):
            return having(reading.rules, name, plural)
        case "count", [hat]:
            verb, words = (
                "have" if plural else "has",
                reading.value_of(hat) if reading.one_of(hat) else reading.term(hat, 3),
            )
            kind = "colour" if reading.rules.colors else reading.noun
            if reading.counts(hat) == "colour":
                return f"{verb} {words}"
            return f"{verb} the same {kind} as {words}" if " " in words else f"{verb} the {kind} {words}"
    return None


def _of_each_player(loop: Loop, plural: bool, truth: bool = True) -> str | None:
    """`knows their hat` or `wears red`, if the loop asks that of every player."""
    inner, test = loop.inner, loop.element

    def is_hat(node: ast.expr) -> bool:
        return loop.over == "player" and inner.term(node) == f"that player's {inner.noun}"

    match test, *call_of(test):
        case ast.UnaryOp(op=ast.Not(), operand=operand), _, _:
            return _of_each_player(loop._replace(element=operand), plural, not truth)
        case _, "at_start", [about]:
            return _of_each_player(Loop(replace(inner, past=True, dated=False), about, loop.over), plural, truth)
        case _, "knows", [who] if is_hat(who) or (loop.over == "player" and inner.counts(who) == "player"):
            return knowing(inner, None, "knows", [], truth, plural)
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]), _, _ if truth:
            hat, other = (left, right) if is_hat(left) else (right, left)
            if is_hat(hat) and (name := inner.label(other, inner.rules.colors)):
                return having(inner.rules, name, plural)
            if is_hat(hat) and inner.term(other) == "that player's guess":
                return f"{'name' if plural else 'names'} their own {inner.noun}"
    return None


def count_clause(reading: "Reading", left: ast.expr, relation: str, right: ast.expr) -> str | None:
    """`exactly 4 players know their hat`, if the left side counts something."""
    if (count := reading.whole(right)) is None:
        sides = counted_players(reading, left, True), counted_players(reading, right, True)
        more = {"is more than": "more players {} than {}", "is less than": "fewer players {} than {}"}
        pattern = (more | {"is at least": "at least as many players {} as {}"}).get(relation)
        return pattern.format(*sides) if pattern and all(sides) else None
    how_many = f"{_HOW_MANY.get(relation, relation.removeprefix('is '))} {count}"
    name, args = call_of(left)
    if name == "count" and reading.counts(args[0]) == "colour":
        denial, how_many = ("not ", f"exactly {count}") if relation == "is not" else ("", how_many)
        return f"that colour is {denial}worn by {how_many} player{'' if count == 1 else 's'}"
    if one := counted_players(reading, left, plural=False):
        if subject := _subject(relation, count, len(reading.rules.players)):
            return f"{subject} {one}"
        return (
            f"{how_many} player {one}" if count == 1 else f"{how_many} players {counted_players(reading, left, True)}"
        )
    if (parts := operands(left, ast.Add))[1:] and all(map(is_condition, parts)):
        return _how_many_hold(reading, how_many, [reading.clause(part, inner=True) for part in parts], count)
    if name == "sum" and (loop := loop_of(reading, args[0])) and is_condition(loop.element):
        words = loop.inner.clause(loop.element, inner=True)
        if rest := _predicate(loop, words):
            return f"{how_many} {f'{loop.over} is' if count == 1 else f'{loop.plural} are'} {rest}"
        return f"for {how_many} of the {loop.plural}, {words}"
    return None


def _how_many_hold(reading: "Reading", how_many: str, clauses: list[str], count: int) -> str:
    """`exactly 1 of A, B and C knows the payer`, if the clauses differ only in their player."""
    subjects, _, rests = zip(*(clause.partition(" ") for clause in clauses))
    if count == 1 and len(set(rests)) == 1 and set(subjects) <= set(reading.rules.players):
        return f"{how_many} of {listing(subjects)} {rests[0]}"
    return f"{how_many} of these {'is' if count == 1 else 'are'} true ({'; '.join(clauses)})"


def _subject(relation: str, count: int, players: int) -> str | None:
    """`nobody` and the like, if that is all that the relation says."""
    shapes = {
        "nobody": (("is", 0), ("is at most", 0), ("is less than", 1)),
        "somebody": (("is not", 0), ("is more than", 0), ("is at least", 1)),
        "everybody": (("is", players), ("is at least", players), ("is more than", players - 1)),
        "not everybody": (("is not", players), ("is less than", players)),
    }
    return next((subject for subject, own in shapes.items() if (relation, count) in own), None)


def quantified(loop: Loop, every: bool, truth: bool) -> str:
    """That `all`, or else `any`, of the loop is true, or false."""
    if every and isinstance(denial := loop.element, ast.UnaryOp) and isinstance(denial.op, ast.Not):
        return quantified(loop._replace(element=denial.operand), False, not truth)
    if one := _of_each_player(loop, plural=False):
        return f"{(('nobody', 'somebody'), ('not everybody', 'everybody'))[every][truth]} {one}"
    is_nested = call_of(loop.element)[0] in ("all", "any")
    which, words = "every" if every == truth else "some", loop.inner.clause(loop.element, truth, not is_nested)
    if not (rest := _predicate(loop, words)):
        return f"for {which} {loop.over}, {words}"
    if which == "every" and rest.startswith("not "):
        which, rest = "no", rest.removeprefix("not ")
    return f"{which} {loop.over} is {rest}"


def _predicate(loop: Loop, words: str) -> str | None:
    """The `worn by 2 players` of `that colour is worn by 2 players`."""
    subject, _, rest = words.partition(" is ")
    return rest if subject == f"that {loop.over}" and subject not in rest else None
