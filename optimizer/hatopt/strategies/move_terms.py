"""The numbers that a player can read off what they know in a game of moves, in many plays at once."""

import ast
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from hatopt.expressions.evaluate import Value
from hatopt.expressions.vectorize import Array
from hatopt.game.choices import Choice, Observation
from hatopt.game.plays import Coded, Plays, Situations
from hatopt.game.values import number_rows
from hatopt.rules.script import Act, Sharing

NO_NUMBER = -(1 << 62)
"""Stands for an option that is no whole number, or is not on offer."""
_LARGEST = 1 << 31
_FEW_VALUES = 4


class Source(NamedTuple):
    """Something known, named so that players in other seats and rounds may have it too."""

    kind: Literal["seat", "hats", "seen", "chosen"]
    move: str | None = None
    """None for what is seen in the opening, and for guesses."""
    ago: int = 0
    """How many later ones of that move are known."""
    part: int = 0
    """Its place in an observation that is written as a tuple."""


class Term(NamedTuple):
    """One number read from a source."""

    source: Source
    reading: Literal["value", "last", "on", "count", "sum", "xor", "max", "min", "item", "seat"] = "value"
    """`on` goes by how many seats on a player sits, and `xor` is that of the places that hold 1."""
    at: int = 0
    equals: int | None = None
    """If given, the term is 1 where the reading has this value, and else 0."""


class Numbers(NamedTuple):
    """A source's value in each row: one number, a list of them, or one for each of some seats."""

    rows: Array
    seats: Sequence[int] = ()


@lru_cache(maxsize=256)
def written_parts(text: str) -> list[str]:
    """The text of each item, if it is written as a tuple of several, or else of the whole."""
    tree = ast.parse(f"({text}\n)", mode="eval").body
    return list(map(ast.unparse, tree.elts if isinstance(tree, ast.Tuple) and tree.elts[1:] else [tree]))


@lru_cache(maxsize=1024)
def sources_of(choice: Choice) -> dict[Source, Observation | list[Choice]]:
    """What the player has observed, and the choices that they know. The latest come first."""
    found: dict[Source, Observation | list[Choice]] = {}
    for place, observation in reversed(list(enumerate(choice.observed))):
        move = _name(observation.before)
        ago = sum(_name(later.before) == move for later in choice.observed[place + 1 :])
        for part in range(len(written_parts(observation.about.text))):
            found[Source("seen", move, ago, part)] = observation
    acts = list(dict.fromkeys(each.act for each in reversed(choice.known)))
    for place, act in enumerate(acts):
        ago = sum(_name(later) == _name(act) for later in acts[:place])
        found[Source("chosen", _name(act), ago)] = [each for each in choice.known if each.act is act]
    return dict(sorted(found.items(), key=lambda item: item[0].ago))


def _name(act: Act | None) -> str | None:
    return act.name if act else None


class Known:
    """What one choice can go by in these plays. A term that is not always a whole number is a KeyError."""

    def __init__(self, plays: Plays, choice: Choice) -> None:
        self.plays, self.choice = plays, choice
        self._numbers: dict[Source, Numbers | None] = {}

    @cached_property
    def found(self) -> Situations:
        return self.plays.situations(self.choice)

    @cached_property
    def situations(self) -> Array:
        """A number for each row, shared by those that the player cannot tell apart."""
        seen = [self.plays.value(each.about) for each in self.choice.observed]
        return self._told_apart([*seen, *map(self.plays.made.__getitem__, self.choice.known)])

    @property
    def is_informed(self) -> bool:
        """Whether the player can tell each row's deal from the others, whatever anybody has chosen."""
        fixed = [self.plays.value(each.about) for each in self.choice.observed if each.about.variables <= {"hats"}]
        return bool(self._told_apart(fixed).max() + 1 == len(self.plays))

    def _told_apart(self, learnt: Sequence[Coded]) -> Array:
        hats = self.plays.hats[:, list(self.choice.sees)]
        return number_rows(np.column_stack([hats, *(own.numbers for own in learnt)]))[0]

    @cached_property
    def options(self) -> Array:
        """By row and position. If they never vary, one row stands for all."""
        fixed = self.choice.options if isinstance(self.choice.options, tuple) else None
        menus = [fixed] if fixed else self.found.options
        table = np.full((len(menus), max(map(len, menus))), NO_NUMBER)
        for row, menu in zip(table, menus):
            row[: len(menu)] = [own if isinstance(own, int) and abs(own) < _LARGEST else NO_NUMBER for own in menu]
        return table if fixed else table[self.found.numbers]

    def after(self, positions: Array) -> Plays:
        if isinstance(options := self.choice.options, tuple):
            return self.plays.with_taken(self.choice, Coded(positions, options))
        return self.plays.after(self.choice, self.found, positions)

    def branched(self) -> Plays:
        return self.plays.branched(self.choice, None if isinstance(self.choice.options, tuple) else self.found)

    def numbers(self, source: Source) -> Numbers | None:
        if source not in self._numbers:
            self._numbers[source] = self._read(source)
        return self._numbers[source]

    def _read(self, source: Source) -> Numbers | None:
        plays, choice = self.plays, self.choice
        if source.kind == "seat":
            return None if choice.sharing else Numbers(np.full(len(plays), choice.seat))
        if source.kind == "hats":
            hats = plays.hats[:, list(choice.sees)].astype(np.int64) + plays.game.rules.low
            return Numbers(hats, choice.sees) if choice.sees and not plays.game.rules.hatless else None
        match sources_of(choice).get(source):
            case Observation(_, about):
                numbers, values = plays.value(about)
                if written_parts(about.text)[1:]:
                    values = [value[source.part] for value in values if isinstance(value, tuple)]
                return None if (table := _whole(values)) is None else Numbers(table[numbers])
            case [*made]:
                tables = [_whole(plays.made[each].values) for each in made]
                rows = [own[plays.made[each].numbers] for own, each in zip(tables, made) if own is not None]
                if made[0].act and not made[0].act.by_all:
                    return Numbers(rows[0]) if rows else None
                if len(rows) == len(made) and all(own.ndim == 1 for own in rows):
                    return Numbers(np.column_stack(rows), [each.seat for each in made])
        return None

    def __getitem__(self, term: Term) -> Array:
        if (numbers := self.numbers(term.source)) is None or (numbers.rows.ndim == 1) != (term.reading == "value"):
            raise KeyError(term)
        column = self._column(term, *numbers)
        return column if term.equals is None else (column == term.equals).astype(np.int64)

    def _column(self, term: Term, rows: Array, seats: Sequence[int]) -> Array:
        if term.reading == "value":
            return rows
        places = list(seats or range(rows.shape[1]))
        match term.reading:
            case "count":
                return np.asarray((rows == term.at).sum(axis=1))
            case "xor":
                return np.asarray(np.bitwise_xor.reduce((rows == 1) * places, axis=1))
            case "sum" | "max" | "min":
                return np.asarray(getattr(rows, term.reading)(axis=1))
        place = {"last": places[-1], "on": (self.choice.seat + term.at) % self.plays.game.n}.get(term.reading, term.at)
        return np.asarray(dict(zip(places, rows.T))[place])

    def terms(self, alone: bool) -> list[Term]:
        """The plainest come first. A player who is `alone` in a rule names the others, and counts no seats."""
        sources = [Source("seat"), *sources_of(self.choice), Source("hats")]
        found = [term for source in sources for term in self._terms(source, alone)]
        return sorted(found, key=lambda term: (term.source.ago > 0, _rank(term)))

    def _terms(self, source: Source, alone: bool) -> Iterator[Term]:
        if (numbers := self.numbers(source)) is None:
            return
        (rows, seats), sharing, n = numbers, self.choice.sharing, self.plays.game.n
        if rows.ndim == 1:
            yield Term(source)
            return
        if not seats:
            yield Term(source, "last")
            yield from (Term(source, "item", place) for place in range(rows.shape[1]))
        for seat in seats:
            if seat == self.choice.seat or (not alone and sharing is not Sharing.COUNTS):
                ahead = (seat - self.choice.seat) % n
                yield Term(source, "on", ahead if 2 * ahead <= n else ahead - n)
            if not sharing:
                yield Term(source, "seat", seat)
        if rows.shape[1] == 1:
            return
        if set(values := np.unique(rows).tolist()) <= {0, 1}:
            yield Term(source, "count", 1)
            if not (seats and sharing):
                yield Term(source, "xor")
        else:
            yield from (Term(source, "sum"), Term(source, "max"), Term(source, "min"))
            yield from (Term(source, "count", value) for value in values if len(values) <= _FEW_VALUES)


def _rank(term: Term) -> int:
    if term.reading == "on":
        return 1 if abs(term.at) <= 1 else 4
    return {"value": 0, "last": 1, "count": 2, "sum": 2, "xor": 2, "item": 3, "seat": 3}.get(term.reading, 4)


def _whole(values: Sequence[Value]) -> Array | None:
    """None unless they are all small whole numbers, or lists of them that have one length."""
    try:
        table = np.array(values)
    except ValueError:
        return None
    fits = table.dtype.kind in "biu" and table.ndim <= 2 and -_LARGEST < int(table.min()) <= int(table.max()) < _LARGEST
    return table.astype(np.int64) if fits else None
