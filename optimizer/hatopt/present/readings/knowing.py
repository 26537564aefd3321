"""Who knows what, in words."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hatopt.present.nouns import secret_words
from hatopt.present.readings.texts import call_of, halved

if TYPE_CHECKING:
    from hatopt.present.readings.reading import Reading

KNOWING = ("knows", "knows_value")


def since(reading: "Reading", truth: bool) -> str:
    return "" if reading.dated or not reading.past else " from the start" if truth else " at the start"


def knowing(reading: "Reading", seat: int | None, name: str, about: list[ast.expr], truth: bool, plural: bool) -> str:
    """`knows their hat`, to follow a subject. "I" takes the plural's verb."""
    past, when = reading.past, since(reading, truth)
    forms = ("did not know", "knew") if past else ("do not know", "know") if plural else ("does not know", "knows")
    verb = forms[truth]
    if not truth and name == "knows" and about and _is_denial(about[0]):
        possible = replace(reading, dated=True).clause(about[0], False, inner=True)
        return f"{'could not' if past else 'cannot'} rule out{when} that {possible}"
    if not truth and name == "knows" and about:
        # "I do not know that it is even" would suggest that it is.
        verb = "could not be sure" if past else "cannot be sure"
    if reading.spoken:
        verb = verb.replace("cannot", "can't").replace(" not", "n't")
    what = known(reading, seat, name, about)
    return f"{verb}{when} {what}" if about else f"{verb} {what}{when}"


def _is_denial(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare) and [type(op) for op in node.ops] == [ast.NotEq]


def known(reading: "Reading", seat: int | None, name: str, about: list[ast.expr]) -> str:
    """The object of "knows"."""
    if about:
        inner = replace(reading, dated=True)
        if name == "knows_value" and (number := halved(about[0])):
            return f"whether {inner.value_of(number)} is even"
        return f"that {inner.clause(about[0], inner=True)}" if name == "knows" else inner.value_of(about[0])
    if reading.rules.hatless:
        return secret_words(reading.rules, reading.spoken)
    return f"{'my' if seat is not None and seat == reading.speaker else 'their'} {reading.noun}"


def question_at(
    reading: "Reading", node: ast.expr, path: Sequence[int]
) -> tuple["Reading", str, list[ast.expr]] | None:
    """The `knows` or `knows_value` that these operands lead to: its reading, its name and what it is about."""
    name, args = call_of(node)
    if not path:
        return (reading, name, args[1:]) if name in KNOWING else None
    parts = args or [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    inner = replace(reading, past=True) if name == "at_start" else reading
    return question_at(inner, parts[path[0]], path[1:]) if path[0] < len(parts) else None


def knower(reading: "Reading", node: ast.expr) -> int | None:
    """The one player whose knowledge it is all about, and who can therefore say it."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return knower(reading, node.operand)
    if not isinstance(node, ast.BoolOp):
        name, args = call_of(node)
        if name == "at_start":
            return knower(reading, args[0])
        return reading.seat(args[0]) if name in KNOWING else None
    seats = {knower(reading, part) for part in node.values}
    match node.op, node.values:
        case ast.And(), [ast.Call(args=[_]) as first, ast.Compare(left=left, comparators=[ast.Constant()])]:
            seats = {knower(reading, first), reading.seat(left)}
    return seats.pop() if len(seats) == 1 else None
