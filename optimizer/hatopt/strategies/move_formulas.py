"""A small grammar of formulas for a choice, and the plainest of them that picks only allowed options."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, groupby, islice, permutations, product
from operator import xor
from typing import NamedTuple, TypeVar

import numpy as np

from hatopt.expressions.vectorize import Array
from hatopt.game.choices import Choice, choices_of
from hatopt.game.game import Game
from hatopt.game.plays import Plays
from hatopt.strategies.move_terms import NO_NUMBER, Known, Term

_SAMPLED = 256
"""The rows on which formulas are tried first."""
_TRIED = 40_000
"""The most formulas that are tried for all of a game's choices, each on its own."""
_PAIRED, _TRIPLED = 20, 10
"""How many of the plainest terms go into formulas of two, and of three."""
_FEW_OPTIONS, _MOST_SHIFTS, _MOST_TESTS = 4, 16, 200

Whole = TypeVar("Whole", int, Array)
Group = Sequence[Choice]
"""Choices of one move, or guesses, that are to have one rule."""


class Always(NamedTuple):
    position: int

    @property
    def terms(self) -> tuple[Term, ...]:
        return ()


class Total(NamedTuple):
    """The option that is the sum of a constant and the terms with their signs or, with no signs, their XOR."""

    terms: tuple[Term, ...]
    signs: tuple[int, ...]
    constant: int = 0
    within: range | None = None
    """If given, the sum is brought into this range by adding or taking away its length."""

    def total(self, known: "Known | Sample") -> Array:
        columns = [known[term] for term in self.terms]
        if not self.signs:
            return np.asarray(reduce(xor, columns) ^ self.constant)
        return np.asarray(sum(sign * column for sign, column in zip(self.signs, columns)) + self.constant)

    def wrapped(self, total: Whole) -> Whole:
        return (total - self.within.start) % len(self.within) + self.within.start if self.within else total


class Comparison(NamedTuple):
    """One position if a term equals another or a number, or else is more than it, and another position if not."""

    term: Term
    equal: bool
    other: Term | int
    then: int
    otherwise: int

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.term,) if isinstance(self.other, int) else (self.term, self.other)


Formula = Always | Total | Comparison


def is_copy(formula: Formula) -> bool:
    return isinstance(formula, Total) and not (formula.within or formula.terms[1:])


def is_plain(formula: Formula | None) -> bool:
    """Whether it is a constant or a copy. Rounds that share any other tend to have plainer formulas each."""
    return formula is not None and (is_copy(formula) or not formula.terms)


def spans_rounds(group: Group) -> bool:
    return group[0].act is not group[-1].act


def positions_by(formula: Formula, known: "Known | Sample") -> Array:
    """By row. It is -1 where the formula gives no option."""
    match formula:
        case Always(position):
            return np.full(len(known.plays), position)
        case Comparison(term, equal, other, then, otherwise):
            left, right = known[term], other if isinstance(other, int) else known[other]
            return np.where(left == right if equal else left > right, then, otherwise)
    hits = known.options == formula.wrapped(formula.total(known))[:, None]
    return np.where(hits.any(axis=1), hits.argmax(axis=1), -1)


class Sample:
    """Some rows of each choice of a group, end to end, with the terms that all have and that differ there."""

    def __init__(self, plays: Plays, group: Group) -> None:
        self.rows = np.random.default_rng(0).permutation(len(plays))[: max(_SAMPLED // len(group), 64)]
        few = plays.rows(self.rows)
        self.plays = few.rows(np.tile(np.arange(len(few)), len(group)))
        knowns = [Known(few, choice) for choice in group]
        self.options = stacked([np.broadcast_to(k.options, (len(few), k.options.shape[1])) for k in knowns], NO_NUMBER)
        self.has_one_menu = isinstance(group[0].options, tuple) and len({each.options for each in group}) == 1
        first, *others = (known.terms(alone=len({each.seat for each in group}) == 1) for known in knowns)
        common, distinct = set(first).intersection(*others), dict[bytes, tuple[Term, Array]]()
        for term in filter(common.__contains__, first):
            if np.ptp(column := np.concatenate([known[term] for known in knowns])):
                distinct.setdefault(column.tobytes(), (term, column))
        self._columns = dict(distinct.values())
        self.values = {term: np.unique(column).tolist() for term, column in self._columns.items()}

    def __getitem__(self, term: Term) -> Array:
        column = self._columns[term._replace(equals=None) if term.equals is not None else term]
        return column if term.equals is None else (column == term.equals).astype(np.int64)

    def formulas(self) -> Iterator[Formula]:
        """The plainest come first."""
        terms, width = list(self.values), self.options.shape[1] if self.has_one_menu else 1
        numbers = self.options[self.options != NO_NUMBER]
        within = range(int(numbers.min()), int(numbers.max()) + 1) if len(numbers) else range(0)
        shifts = range(1, len(within)) if len(within) <= _MOST_SHIFTS else (1, -1)
        branches = list(permutations(range(width), 2)) if width <= _FEW_OPTIONS else []
        yield from map(Always, range(min(width, 2)))
        yield from (Total((term,), (1,)) for term in terms)
        yield from map(Always, range(2, width))
        yield from _totals(terms, 1, within, [0])
        for term, values in ((term, own) for term, own in self.values.items() if term.reading != "xor"):
            tests = [(True, value) for value in values] + [(False, value) for value in values[1:-2]]
            yield from (Comparison(term, *test, *branch) for test in tests[:_MOST_TESTS] for branch in branches)
        yield from _totals(terms, 1, within, shifts)
        for first, second in combinations(terms[:_PAIRED], 2):
            if "xor" not in (first.reading, second.reading):
                pairs = (first, True, second), (first, False, second), (second, False, first)
                yield from (Comparison(*pair, *branch) for pair in pairs for branch in branches)
            yield from _totals([first, second], 2, within, [0])
        if len(within) == 2:
            few = [term for term in terms if 2 < len(self.values[term]) <= _FEW_OPTIONS]
            flags = [term._replace(equals=value) for term in few for value in self.values[term]]
            yield from _totals(flags[:_PAIRED], 2, within, [0])
        yield from _totals(terms[:_TRIPLED], 3, within, [0])
        yield from _totals(terms[:_PAIRED], 2, within, shifts)
        yield from _totals(terms[:_TRIPLED], 3, within, shifts)


def _totals(terms: Sequence[Term], count: int, within: range, constants: Sequence[int]) -> Iterator[Total]:
    size = len(within)
    for chosen, constant in product(combinations(terms, count) if size > 1 else (), constants):
        for signs in product((1, -1) if size > 2 else (1,), repeat=count):
            yield Total(chosen, signs, constant, within)
        if size > 2 and size.bit_count() == 1 and within.start == 0 and constant >= 0:
            yield Total(chosen, (), constant)


def stacked(tables: Sequence[Array], filler: int) -> Array:
    """One below another, filled out to one width."""
    width = max(table.shape[1] for table in tables)
    return np.concatenate([np.pad(t, ((0, 0), (0, width - t.shape[1])), constant_values=filler) for t in tables])


def fitted(plays: Plays, group: Group, allowed: Sequence[Array]) -> Formula | None:
    """`allowed` says for each choice, by row and position, whether that option will do."""

    def keeps_to(table: Array, positions: Array) -> bool:
        return bool(positions.min() >= 0 and table[np.arange(len(table)), positions].all())

    sample, knowns = Sample(plays, group), [Known(plays, choice) for choice in group]
    sampled = stacked([own[sample.rows] for own in allowed], False)
    for formula in islice(sample.formulas(), max(_TRIED // len(choices_of(plays.game)), 200)):
        if keeps_to(sampled, positions_by(formula, sample)) and all(
            keeps_to(own, positions_in(formula, known)) for own, known in zip(allowed, knowns)
        ):
            return formula
    return None


def positions_in(formula: Formula, known: Known) -> Array:
    """As `positions_by`, for plays that may lack one of the formula's terms."""
    try:
        return positions_by(formula, known)
    except KeyError:
        return np.full(len(known.plays), -1)


def groups_of(game: Game) -> list[Group]:
    """All the choices of each move, and then the guesses."""
    groups: dict[str | None, list[Choice]] = {}
    for choice in choices_of(game):
        groups.setdefault(choice.act.name if choice.act else None, []).append(choice)
    return list(groups.values())


def split(group: Group) -> list[Group]:
    """The first round and the rest, or else each round, or else each seat. Empty if it must stay whole."""
    rounds = [list(own) for _, own in groupby(group, lambda choice: choice.act and choice.act.round)]
    if rounds[1:]:
        return [rounds[0], group[len(rounds[0]) :]] if group[0].act and group[0].act.round == 1 else [*rounds]
    return [[choice] for choice in group] if group[1:] and not group[0].sharing else []
