"""What the names in an expression stand for, and from whose side it is read."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, Self

from hatopt.present.nouns import as_named, hat_noun, with_article
from hatopt.present.readings.texts import (
    calculated_with,
    call_of,
    free_names,
    is_condition,
    let_texts,
    needs_context,
    parsed,
    written_out,
)
from hatopt.rules.names import spelling
from hatopt.rules.numbers import Number, exact_text
from hatopt.rules.rules import Part, Rules
from hatopt.rules.script import Act
from hatopt.rules.syntax import Expression

_ARITHMETIC: dict[type, Callable[[Fraction, Fraction], Number]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul},
    **{ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod},
}
_LARGEST_COUNT = 10**18


@lru_cache(maxsize=8)
def _own_names(rules: Rules) -> dict[str, str]:
    """Each name that the game declares, by its spelling in an expression and by that in small letters."""
    labels = (label for part in rules.unknowns for label in (part.name, *part.labels))
    moves = (act.name for act in rules.script.acts)
    names = [*rules.params, *rules.players, *rules.colors, *labels, *moves, *let_texts(rules)]
    return {spelling(name).casefold(): name for name in names} | {spelling(name): name for name in names}


def _own_name(rules: Rules, written: str) -> str | None:
    names = _own_names(rules)
    return names.get(written) or names.get(written.casefold())


@lru_cache(maxsize=8)
def _passing_lets(rules: Rules) -> dict[str | None, str]:
    """The texts of the names from `let` whose meaning changes from place to place."""
    texts = let_texts(rules)
    return {name: texts[name] for each in rules.expressions for name, tree in each.lets.items() if needs_context(tree)}


@lru_cache(maxsize=64)
def _source(rules: Rules, text: str) -> str:
    return written_out(text, lambda written: _passing_lets(rules).get(_own_name(rules, written)))


class Variable(NamedTuple):
    """A generator's variable."""

    words: str
    counts: str = ""
    """What it numbers, if anything: "player", "round" or "colour". Or what it is one of: "hats" or "guesses"."""


@dataclass(frozen=True)
class Scope:
    rules: Rules
    text: str
    speaker: int | None = None
    """Who is "I"."""
    me: int | None = None
    """The seat that `me` stands for."""
    past: bool = False
    """Whether it is about the time before anybody spoke."""
    dated: bool = False
    """Whether the sentence has already said so."""
    spoken: bool = False
    """Whether it is put as people talk: "I don't know the numbers"."""
    midway: bool = False
    """Whether it is worked out while moves are still to come."""
    variables: Mapping[str, Variable] = field(default_factory=dict)

    @classmethod
    def of(cls, rules: Rules, expression: Expression) -> Self:
        return cls(rules, expression.text)

    @property
    def tree(self) -> ast.expr:
        """A name from `let` is kept as a word, unless its meaning changes from place to place."""
        return parsed(_source(self.rules, self.text))

    def typed(self, node: ast.expr) -> str:
        return _source(self.rules, self.text).encode()[node.col_offset : node.end_col_offset].decode()

    @property
    def noun(self) -> str:
        return hat_noun(self.rules)

    def own_name(self, node: ast.AST | None) -> str | None:
        """The name as the game declares it, if the node is one of the game's own."""
        return _own_name(self.rules, node.id) if isinstance(node, ast.Name) and node.id not in self.variables else None

    def built_in(self, node: ast.AST) -> str | None:
        """The name in small letters, if the file leaves it its built-in meaning."""
        if isinstance(node, ast.Name) and node.id not in self.variables and not self.own_name(node):
            return node.id.casefold()
        return None

    def counts(self, node: ast.expr) -> str:
        """What the node numbers, if it is a generator's variable."""
        return self.variables[node.id].counts if isinstance(node, ast.Name) and node.id in self.variables else ""

    def unknown(self, node: ast.expr) -> Part | None:
        name = self.own_name(node)
        places = enumerate(self.rules.unknowns, len(self.rules.players))
        return next((as_named(self.rules, place) for place, part in places if part.name == name), None)

    def is_named_condition(self, node: ast.expr) -> bool:
        text = let_texts(self.rules).get(self.own_name(node) or "")
        return text is not None and (is_condition(tree := parsed(text)) or self.is_named_condition(tree))

    def with_article(self, name: str) -> str:
        """`the month` for an unknown, or for a name from `let` that stands for a value of the deal."""
        if text := let_texts(self.rules).get(name):
            tree = (meant := Scope(self.rules, text)).tree
            varies = not is_condition(tree) and not meant.is_named_condition(tree) and meant.number(tree) is None
        else:
            varies = any(part.name == name for part in self.rules.unknowns)
        return with_article(name) if varies else name

    def move(self, node: ast.expr) -> Act | None:
        name = self.own_name(node)
        return next((act for act in self.rules.script.acts if act.name == name), None)

    def seat(self, node: ast.expr) -> int | None:
        """Whose hat it is."""
        if (name := self.own_name(node)) in self.rules.players:
            return self.rules.players.index(name)
        if isinstance(node, ast.Subscript) and self.built_in(node.value) == "hats":
            return self._seat_numbered(node.slice)
        return None

    def one_of(self, node: ast.expr) -> str | None:
        """`hats` if it is somebody's hat, and `guesses` if it is somebody's answer."""
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
            return self.built_in(node.value)
        if self.seat(node) is not None:
            return "hats"
        return {"hat": "hats", "guess": "guesses"}.get(self.built_in(node) or "", self.counts(node))

    def labels(self, node: ast.expr) -> Sequence[str]:
        """The names of its values, if it is a hat, a guess at one or an unknown."""
        if part := self.unknown(node):
            return () if part.tuples else part.labels
        items = self.one_of(node)
        return self.rules.colors if items == "hats" or (items == "guesses" and self.rules.answers_name_hats) else ()

    @property
    def calculates_with_colours(self) -> bool:
        """Whether it adds, orders or otherwise treats as a number a hat or a guess that has a name."""
        parts = (part for node in ast.walk(self.tree) for part in calculated_with(node) if not self.unknown(part))
        return any(self.labels(part) or self.built_in(part) == "hats" for part in parts)

    def label(self, node: ast.expr, labels: Sequence[str]) -> str | None:
        """The one of these names that it stands for, by that name or by its index."""
        index, name = self.whole(node), self.own_name(node)
        return labels[index] if index is not None and 0 <= index < len(labels) else name if name in labels else None

    def _seat_numbered(self, node: ast.expr) -> int | None:
        seat, n = self.whole(node), len(self.rules.players)
        return seat % n if seat is not None and -n <= seat < n else None

    def whose(self, seat: ast.expr) -> str | None:
        """`A's`, for the number of a seat."""
        if (known := self._seat_numbered(seat)) is not None:
            return "my" if known == self.speaker else f"{self.rules.players[known]}'s"
        if self.built_in(seat) == "me":
            return "their own"
        return "that player's" if self.counts(seat) == "player" else None

    def number(self, node: ast.expr) -> Number | None:
        """Its value, if it is plain arithmetic on numbers and params."""
        match node:
            case ast.Constant(value=int(value)):
                return value
            case ast.Constant(value=float()):
                return Fraction(self.typed(node))
            case ast.Name():
                return self.me if self.built_in(node) == "me" else self.rules.params.get(self.own_name(node) or "")
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return None if (positive := self.number(operand)) is None else -positive
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                a, b = self.number(left), self.number(right)
                return _ARITHMETIC[type(op)](Fraction(a), Fraction(b)) if a is not None and b else None
        name, args = call_of(node)
        return len(self.rules.players) if name == "len" and self.built_in(args[0]) == "hats" else None

    def whole(self, node: ast.expr) -> int | None:
        number = self.number(node)
        return (
            int(number)
            if number is not None and number.denominator == 1 and abs(int(number)) < _LARGEST_COUNT
            else None
        )

    def code(self, node: ast.expr) -> str:
        """The node quoted, with what the words around it do not say of its names."""
        meanings = {name.id: self._meaning(name) for name in free_names(node)}
        glosses = ", ".join(f"{name} is {meaning}" for name, meaning in meanings.items() if meaning not in (None, name))
        return f"`{self.typed(node)}`" + (f" (where {glosses})" if glosses else "")

    def _meaning(self, name: ast.Name) -> str | None:
        if name.id in self.variables:
            return self.variables[name.id].words
        return None if (number := self.number(name)) is None else exact_text(number)
