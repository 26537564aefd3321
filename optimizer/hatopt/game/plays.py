"""Many plays of a game of moves at once, with a row for each."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from math import prod
from typing import NamedTuple

import numpy as np

from hatopt.expressions.evaluate import Value, as_score
from hatopt.expressions.vectorize import Array, on_rows
from hatopt.game.choices import Choice, Options, Situation, choices_of, guesses_of, read_by, shared_situation
from hatopt.game.deals import list_deals
from hatopt.game.game import Game
from hatopt.game.scores import scores_of
from hatopt.game.values import columns, number_rows, number_values
from hatopt.rules.moves import options_in
from hatopt.rules.numbers import size_text
from hatopt.rules.syntax import Expression
from hatopt.runtime.errors import InputError, TooLarge

MOST_PLAYS = 1 << 21
"""The most combinations of a deal and the earlier choices that bear on one choice."""


class Coded(NamedTuple):
    """A value in each row."""

    numbers: Array
    values: Sequence[Value]
    """By number, each only once."""

    @classmethod
    def of(cls, values: Iterable[Value]) -> "Coded":
        return cls(*number_values(values))

    def rows(self, rows: Array) -> "Coded":
        return Coded(self.numbers[rows], self.values)

    def listed(self) -> list[Value]:
        return list(map(self.values.__getitem__, self.numbers.tolist()))

    def column(self) -> Array:
        small = all(isinstance(value, int) and abs(value) < 1 << 62 for value in self.values)
        return np.fromiter(self.values, np.int64 if small else object, len(self.values))[self.numbers]


class Situations(NamedTuple):
    """Those in which a choice is made."""

    numbers: Array
    """By row."""
    each: list[Situation]
    options: list[Options]
    """By situation."""


@dataclass(frozen=True, eq=False)
class Plays:
    game: Game
    hats: Array
    """The deals, as `list_deals` holds them."""
    made: Mapping[Choice, Coded] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.hats)

    def rows(self, rows: Array) -> "Plays":
        return Plays(self.game, self.hats[rows], {choice: own.rows(rows) for choice, own in self.made.items()})

    def _variables(self, expression: Expression) -> dict[str, Array]:
        read = read_by([expression], self.made)
        return {each.act.variable(each.seat): self.made[each].column() for each in read if each.act}

    def value(self, expression: Expression) -> Coded:
        """It is worked out once for each combination of what it reads."""
        deal = self.hats[:, : None if "hats" in expression.variables else 0]
        numbers, examples = number_rows(
            np.column_stack([deal, *(self.made[each].numbers for each in read_by([expression], self.made))])
        )
        few = self.rows(examples)
        values = on_rows(expression, len(few), hats=columns(few.hats, self.game.rules), **few._variables(expression))
        return Coded.of(values.tolist()).rows(numbers)

    def situations(self, choice: Choice) -> Situations:
        """An InputError if the options would tell the player something."""
        seen, observed = self.hats[:, list(choice.sees)], [self.value(each.about) for each in choice.observed]
        known = [self.made[each] for each in choice.known]
        numbers, examples = number_rows(np.column_stack([seen, *(own.numbers for own in (*observed, *known))]))

        def by_situation(parts: Sequence[Coded]) -> Iterable[tuple[Value, ...]]:
            return zip(*(part.rows(examples).listed() for part in parts)) if parts else [()] * len(examples)

        hats = map(tuple, (seen[examples].astype(np.int64) + self.game.rules.low).tolist())
        each = list(map(Situation, hats, by_situation(observed), by_situation(known)))
        if not isinstance(written := choice.options, Expression):
            return Situations(numbers, each, [written] * len(each))
        raw = self.value(written)
        options = Coded.of(options_in(written, value) for value in raw.values).rows(raw.numbers)
        if (options.numbers != options.numbers[examples[numbers]]).any():
            raise written.error(self._leak(choice, numbers, options.numbers))
        return Situations(numbers, each, options.rows(examples).listed())  # type: ignore[arg-type]

    def _leak(self, choice: Choice, situations: Array, options: Array) -> str:
        """It blames an earlier move if that alone changes the options, and else the deal."""
        rules, lows = self.game.rules, [part.low for part in self.game.rules.parts]
        rows = _unlike([situations, self.hats], options) or _unlike([situations], options)
        first, second = (rules.deal_text(self.hats[row] + lows) for row in rows)
        cases = "the choices of an earlier move" if first == second else f"the deals {first} and {second}"
        return (
            f"{rules.players[choice.seat]} cannot tell {cases} apart, but has other options in each, which would give "
            "a secret away. Let them learn it by `told`, `sees` or `heard_by`, or offer the same options in both"
        )

    def after(self, choice: Choice, situations: Situations, positions: Array) -> "Plays":
        """With the choice made: in each row, the option in that position."""
        if not isinstance(choice.options, Expression):
            return self.with_taken(choice, Coded(positions, choice.options))
        counts = np.array(list(map(len, situations.options)))
        every = Coded.of(option for own in situations.options for option in own)
        places = (np.cumsum(counts) - counts)[situations.numbers] + np.minimum(
            positions, counts[situations.numbers] - 1
        )
        return self.with_taken(choice, every.rows(places))

    def branched(self, choice: Choice, found: Situations | None = None) -> "Plays":
        """Each row becomes one for each position of the choice. Past the last option, that one is taken again."""
        width = width_of(self.game, choice)
        rows, positions = np.divmod(np.arange(len(self) * width), width)
        if not isinstance(choice.options, Expression):
            return self.rows(rows).with_taken(choice, Coded(positions, choice.options))
        found = found or self.situations(choice)
        return self.rows(rows).after(choice, found._replace(numbers=found.numbers[rows]), positions)

    def with_taken(self, choice: Choice, taken: Coded) -> "Plays":
        return replace(self, made={**self.made, choice: taken})

    def scores(self) -> Array:
        """Of plays in which all is chosen that the score reads."""
        game, score = self.game, self.game.rules.score
        assert score is not None
        if guesses := guesses_of(game):
            said = np.stack([self.made[choice].numbers for choice in guesses], axis=1)
            return scores_of(game, self.hats, said, **self._variables(score))
        scores = on_rows(score, len(self), hats=columns(self.hats, game.rules), **self._variables(score))
        return np.array([as_score(score, value) for value in scores], object) if scores.dtype == object else scores


def _unlike(alike: Sequence[Array], values: Array) -> list[int]:
    """Two rows that agree in these columns and differ in value. Empty if there are none."""
    numbers, examples = number_rows(np.column_stack(alike))
    odd = np.flatnonzero(values != values[examples[numbers]])
    return [int(examples[numbers[odd[0]]]), int(odd[0])] if len(odd) else []


def every_play(game: Game, hats: Array, choices: Iterable[Choice]) -> Plays:
    """Each deal with every combination of positions for these choices, of which the last varies fastest."""
    return reduce(Plays.branched, choices, Plays(game, hats))


@lru_cache(maxsize=256)
def all_situations(game: Game, choice: Choice) -> Situations:
    """In `every_play` of the choice's inputs."""
    hats = list_deals(game).hats
    if (size := len(hats) * prod(width_of(game, each) for each in choice.inputs)) > MOST_PLAYS:
        raise TooLarge(
            f"there are {size_text(size)} combinations of a deal and earlier moves for {game.players[choice.seat]} to "
            f"plan for, and the limit is {MOST_PLAYS:,}. Try fewer players, options or rounds"
        )
    return every_play(game, hats, choice.inputs).situations(choice)


def width_of(game: Game, choice: Choice) -> int:
    """The most options that the choice can have."""
    if isinstance(choice.options, Expression):
        return max(map(len, all_situations(game, choice).options))
    return len(choice.options)


def check_options(game: Game) -> None:
    """An InputError if a move's options can be none, tell a secret or break `same_rule`.

    TooLarge if not all plays can be tried.
    """
    offered: dict[Hashable, Options] = {}
    for choice in filter(_may_differ, choices_of(game)):
        _, each, options = all_situations(game, choice)
        for situation, own in zip(each, options):
            if offered.setdefault(shared_situation(game, choice, situation), own) != own:
                raise InputError(
                    f"same_rule: one rule cannot serve players who know the same, but have other options in the move "
                    f"'{choice.act and choice.act.name}'. Make its `options` the same, or let `told` give each their seat"
                )


def _may_differ(choice: Choice) -> bool:
    """Whether its options depend on the play or, under one rule for all, on the seat."""
    by_seat = choice.act and choice.sharing and len(set(choice.act.options)) > 1
    return bool(by_seat) or isinstance(choice.options, Expression)
