"""What a generator runs over, in words."""

import ast
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from hatopt.present.readings.knowing import KNOWING
from hatopt.present.readings.scope import Variable
from hatopt.present.readings.texts import call_of, free_names, is_name

if TYPE_CHECKING:
    from hatopt.present.readings.reading import Reading


_MOST_GENERATORS = 6


class Loop(NamedTuple):
    inner: "Reading"
    """The reading of the element."""
    element: ast.expr
    over: str
    """To follow "every": `player`, or `k from 0 to 3`."""

    @property
    def plural(self) -> str:
        return f"{self.over}s" if self.over.isalpha() else f"values of {self.over}"


def loop_of(reading: "Reading", node: ast.expr) -> Loop | None:
    """None unless it is a generator whose variables are plain names, and that holds few others."""
    if not isinstance(node, ast.GeneratorExp | ast.ListComp):
        return None
    if sum(isinstance(part, ast.comprehension) for part in ast.walk(node)) > _MOST_GENERATORS:
        return None
    parts, inner = [], reading
    for each in node.generators:
        if not isinstance(each.target, ast.Name):
            return None
        variable, over = _variable(inner, each.target.id, each.iter, node, node.generators == [each] and not each.ifs)
        inner = replace(inner, variables={**inner.variables, each.target.id: variable})
        parts.append(" for which ".join([over, *(inner.clause(test, inner=True) for test in each.ifs)]))
    return Loop(inner, node.elt, " and ".join(parts))


def _variable(reading: "Reading", name: str, items: ast.expr, scope: ast.expr, alone: bool) -> tuple[Variable, str]:
    """The variable goes by what it numbers, as "that player", unless that could be taken for another."""
    taken = {variable.counts for variable in reading.variables.values()}
    if taken & {"hats", "guesses"} or {"me", "hat", "guess"} & set(map(reading.built_in, free_names(scope))):
        taken.add("player")
    if alone and "player" not in taken and (whole := reading.built_in(items)) in ("hats", "guesses"):
        return Variable(f"that player's {reading.noun if whole == 'hats' else 'guess'}", whole), "player"
    if alone and (noun := _numbered(reading, name, items, scope)) and noun not in taken:
        words = {"player": "that player's seat number", "round": "the number of earlier rounds"}.get(noun)
        return Variable(words or f"that {noun}", noun), noun
    return Variable(name), f"{name} {span_words(reading, items) or f'in {reading.term(items)}'}"


def span_words(reading: "Reading", items: ast.expr) -> str | None:
    """`from 0 to 3`, for a range with no step."""
    match call_of(items):
        case "range", [*start, stop] if len(start) < 2:
            return f"from {reading.term(start[0]) if start else 0} to {_last(reading, stop)}"
    return None


def _last(reading: "Reading", stop: ast.expr) -> str:
    match stop:
        case _ if (end := reading.whole(stop)) is not None:
            return str(end - 1)
        case ast.BinOp(left=last, op=ast.Add(), right=ast.Constant(value=1)):
            return reading.term(last)
    return f"{reading.term(stop, 1)} - 1"


def _numbered(reading: "Reading", name: str, items: ast.expr, scope: ast.expr) -> str | None:
    """The players, rounds or colours, if the variable runs over all of them and is used to name one."""
    rules, (function, ends) = reading.rules, call_of(items)
    size = reading.whole(ends[0]) if function == "range" and len(ends) == 1 else None
    for node in ast.walk(scope):
        match node:
            case ast.Subscript(value=whole, slice=place) if is_name(place, name):
                act = reading.move(whole)
                by_seat = act.by_all if act else reading.built_in(whole) in ("hats", "guesses", "answered_in")
                if by_seat and size == len(rules.players):
                    return "player"
                if act and not act.by_all and size == rules.script.acts[-1].round:
                    return "round"
            case ast.Call(args=[first, *rest]) if is_name(first, name):
                if call_of(node)[0] in KNOWING and size == len(rules.players):
                    return "player"
                if call_of(node)[0] == "count" and not rest and size == len(rules.colors):
                    return "colour"
    return None
