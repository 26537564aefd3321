"""The values in a game of moves, as the puzzle names them."""

import ast
from functools import lru_cache

from hatopt.expressions.evaluate import Value, constant
from hatopt.present.values import label_text
from hatopt.rules.rules import observed_text
from hatopt.rules.syntax import Expression

Words = str | tuple["Words", ...]
"""A value as the puzzle names it."""


def value_words(value: Value) -> Words:
    return tuple(map(value_words, value)) if isinstance(value, tuple) else observed_text(value)


def spelt(words: Words) -> str:
    """`3`, `red`, `(0, 1)`, `(0)` or `nothing`."""
    return "nothing" if words == () else label_text(words)


@lru_cache(maxsize=256)
def option_names(options: Expression) -> dict[Value, str]:
    """The name of each option, if they are written as a list of names whose values never vary."""
    tree = ast.parse(f"({options.text}\n)", mode="eval").body
    items = tree.elts if isinstance(tree, ast.List | ast.Tuple) else []
    names = [item.id for item in items if isinstance(item, ast.Name) and item.id != "me"]
    if names and len(names) == len(items) and options.fixed and isinstance(values := constant(options), tuple):
        return dict(zip(values, names))
    return {}
