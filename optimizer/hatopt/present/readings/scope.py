"""What the names in an expression stand for, and from whose side it is read."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, Self

from hatopt.present.nouns import hat_noun, with_article
from hatopt.present.readings.texts import call_of, is_condition, is_talk, let_texts, parsed, written_out
from hatopt.rules.names import spelling
from hatopt.rules.numbers import Number
from hatopt.rules.rules import Part, Rules
from hatopt.rules.script import Act
from hatopt.rules.syntax import Expression

_ARITHMETIC: dict[type, Callable[[Fraction, Fraction], Number]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul},
    **{ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod},
}


@lru_cache(maxsize=8)
def _own_names(rules: Rules) -> dict[str, str]:
    """Each name that the game declares, by its spelling in an expression and by that in small letters."""
    labels = (label for part in rules.unknowns for label in (part.name, *part.labels))
    moves = (act.name for act in rules.script.acts)
    names = [*rules.params, *rules.players, *rules.colors, *labels, *moves, *let_texts(rules)]
    return {spelling(name).casefold(): name for name in names} | {spelling(name): name for name in names}


class Variable(NamedTuple):
    """A generator's variable."""

    words: str
    counts: str = ""
    """What it numbers, if anything: "player", "round" or "colour"."""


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
        """A name from `let` is kept as a word, unless it is talk, whose meaning changes from line to line."""
        changing = [name for name, tree in expression.lets.items() if is_talk(tree)]
        texts = let_texts(rules)
        meanings = {spelling(name).casefold(): texts[name] for name in changing}
        return cls(rules, written_out(expression.text, meanings) if meanings else expression.text)

    @property
    def tree(self) -> ast.expr:
        return parsed(self.text)

    @property
    def noun(self) -> str:
        return hat_noun(self.rules)

    def own_name(self, node: ast.AST | None) -> str | None:
        """The name as the game declares it, if the node is one of the game's own."""
        if not isinstance(node, ast.Name) or node.id in self.variables:
            return None
        names = _own_names(self.rules)
        return names.get(node.id) or names.get(node.id.casefold())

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
        return next((part for part in self.rules.unknowns if part.name == name), None)

    def is_named_condition(self, node: ast.expr) -> bool:
        text = let_texts(self.rules).get(self.own_name(node) or "")
        return text is not None and is_condition(parsed(text))

    def with_article(self, name: str) -> str:
        """`the month` for an unknown, or for a name from `let` that stands for a value of the deal."""
        if text := let_texts(self.rules).get(name):
            varies = not is_condition(tree := parsed(text)) and self.number(tree) is None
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
            case ast.Constant(value=float(value)):
                return Fraction(repr(value))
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
        return int(number) if number is not None and number.denominator == 1 else None

    def code(self, node: ast.expr) -> str:
        code = f"`{ast.get_source_segment(self.text, node)}`"
        return code if self.me is None or "me" in _own_names(self.rules) else re.sub(r"\bme\b", str(self.me), code)
