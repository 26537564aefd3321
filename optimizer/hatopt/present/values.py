"""The value of an expression, by the puzzle's own names."""

from collections.abc import Sequence

from hatopt.expressions.evaluate import Value
from hatopt.game.game import Game
from hatopt.present.outcomes import is_truth
from hatopt.present.phrases import bracketed
from hatopt.rules.rules import Label, observed_text
from hatopt.rules.syntax import Node, var


def label_text(label: Label) -> str:
    return bracketed(map(label_text, label)) if isinstance(label, tuple) else str(label)


def value_text(game: Game, node: Node, value: Value) -> str:
    """An expression's value, by name where it is made of hats, unknowns or truths."""
    if value is None:
        return "nothing"
    if node.op == "tuple" and isinstance(value, tuple) and len(value) == len(node.args):
        return bracketed(value_text(game, *part) for part in zip(node.args, value))
    if node.op == "if":
        branches = [branch for branch in node.args[1:] if branch.op != "const"]
        if len(texts := {value_text(game, branch, value) for branch in branches}) == 1:
            return texts.pop()
    if is_truth(node) and value in (0, 1):
        return "true" if value else "false"
    return _labelled(_labels(game, node), value)


def _labelled(labels: Sequence[str], value: Value) -> str:
    if isinstance(value, tuple):
        return bracketed(_labelled(labels, item) for item in value)
    return labels[value] if isinstance(value, int) and 0 <= value < len(labels) else observed_text(value)


def _labels(game: Game, node: Node) -> tuple[str, ...]:
    """The names of its value, or of the items in it, if it only picks out or sorts parts of the deal."""
    parts = game.rules.parts
    if node.op in ("index", "slice") and node.args[0] == var("hats"):
        if node.op == "index" and node.args[1].op == "const":
            return parts[node.args[1].value].labels
        return game.rules.colors
    if node.op == "const":
        return next((part.labels for part in parts if part.tuples and node.value is part.values), ())
    if node.op == "for" and node.args[2] == var(node.value):
        return _labels(game, node.args[0])
    picked = {"index": node.args[:1], "slice": node.args[:1], "for": node.args[2:]}.get(node.op, ())
    found = {_labels(game, arg) for arg in (node.args if node.op in ("min", "max", "sorted", "tuple") else picked)}
    return game.rules.colors if node == var("hats") else found.pop() if len(found) == 1 else ()
