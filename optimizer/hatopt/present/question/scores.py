"""What a team with a plan is after, in words."""

import ast
from collections.abc import Iterator
from fractions import Fraction

from hatopt.present.outcomes import is_won_or_lost
from hatopt.present.phrases import listing
from hatopt.present.readings.counts import counted_players
from hatopt.present.readings.loops import loop_of
from hatopt.present.readings.reading import Reading
from hatopt.present.readings.texts import call_of, is_condition
from hatopt.rules.numbers import exact_text
from hatopt.rules.rules import Rules


def goal_sentences(rules: Rules) -> Iterator[str]:
    """What the plan is up against, and then the question."""
    wins, floor = is_won_or_lost(rules), ""
    if rules.guarantee is not None:
        floor = f", if they must score at least {exact_text(rules.guarantee)} in every deal"
        if wins and rules.guarantee == 1:
            floor = ", if they must win in every deal"
    picks = f"picks the {'deal' if rules.unknowns else 'hats'}"
    if rules.shared_coins:
        yield "They agree on several plans beforehand, and draw one by coins that all of them see."
        yield f"An adversary who knows the plans, but cannot see the coins, {picks}."
        yield f"What {'chance' if wins else 'average over the coins'} can they make sure of{floor}?"
    elif rules.objective == "worst":
        yield f"They agree on a plan beforehand, and an adversary who knows it {picks}."
        yield f"{'Can they make sure of winning' if wins else 'What score can they make sure of'}{floor}?"
    else:
        yield f"They agree on a plan beforehand. What is their best {'chance' if wins else 'average score'}{floor}?"


def score_words(rules: Rules) -> str:
    assert rules.score is not None
    reading = Reading.of(rules, rules.score)
    if is_won_or_lost(rules):
        return f"They win if {reading.clause(reading.tree)}."
    if isinstance(tree := reading.tree, ast.IfExp):
        then, otherwise = _points(reading, tree.body), _points(reading, tree.orelse)
        return f"If {reading.clause(tree.test)}, they score {then}. Otherwise they score {otherwise}."
    return f"They score {_points(reading, tree)}."


def _points(reading: Reading, node: ast.expr) -> str:
    prices = {each: price for each, price in (_prices(reading, node) or {}).items() if price}
    if not any(prices):
        return reading.value_of(node)
    ordered = sorted(prices, key=bool)
    gains, losses = (
        [_price(sign * prices[each], each) for each in ordered if sign * prices[each] > 0] for sign in (1, -1)
    )
    if not gains:
        return listing(f"minus {loss}" for loss in losses)
    return listing(gains) + (f", and lose {listing(losses)}" if losses else "")


def _price(price: Fraction, each: str) -> str:
    return f"{exact_text(price)} point{'s' if price > 1 else ''}{f' for each {each}' if each else ''}"


def _prices(reading: Reading, node: ast.expr) -> dict[str, Fraction] | None:
    """What each thing that the score counts is worth, if it is a weighted sum of counts. "" holds the constant."""
    if (number := reading.number(node)) is not None:
        return {"": Fraction(number)}
    if who := counted_players(reading, node, plural=False):
        return {f"player who {who}": Fraction(1)}
    match node, *call_of(node):
        case ast.UnaryOp(op=ast.USub(), operand=operand), _, _ if prices := _prices(reading, operand):
            return _combined({}, ast.Sub(), prices)
        case _, "sum", [each] if (loop := loop_of(reading, each)) and is_condition(loop.element):
            return {f"{loop.over} for which {loop.inner.clause(loop.element, inner=True)}": Fraction(1)}
        case ast.BinOp(left=left, op=op, right=right), _, _:
            a, b = _prices(reading, left), _prices(reading, right)
            return None if a is None or b is None else _combined(a, op, b)
    return None


def _combined(a: dict[str, Fraction], op: ast.operator, b: dict[str, Fraction]) -> dict[str, Fraction] | None:
    match op:
        case ast.Add() | ast.Sub():
            sign = 1 if isinstance(op, ast.Add) else -1
            return {each: a.get(each, Fraction(0)) + sign * b.get(each, 0) for each in a | b}
        case ast.Mult() if not any(a):
            return {each: a[""] * price for each, price in b.items()}
        case ast.Mult() if not any(b):
            return _combined(b, op, a)
        case ast.Div() if not any(b) and b[""]:
            return _combined({"": 1 / b[""]}, ast.Mult(), a)
    return None
