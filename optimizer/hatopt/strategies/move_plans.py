"""A plan of moves in which some choices go by formulas, and what comes of leaving it once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hatopt.expressions.evaluate import Value
from hatopt.expressions.vectorize import Array
from hatopt.game.choices import Choice, Situation, choices_of
from hatopt.game.plays import Plays
from hatopt.strategies.kinds import Moves
from hatopt.strategies.move_formulas import Formula, positions_in
from hatopt.strategies.move_terms import Known
from hatopt.strategies.moves import play_moves


class Outcomes(NamedTuple):
    """What comes of each option of one choice, if the plan is followed from there. The arrays go by row and position."""

    scores: Array
    covered: Array
    """Whether the plan says what follows. If not, the score means nothing."""


@dataclass(frozen=True, eq=False)
class FormulaPlan:
    plays: Plays
    """Of every deal. A choice with no formula is made as it was in these, in the situations that they have."""
    formulas: Mapping[Choice, Formula] = field(default_factory=dict)
    _tables: dict[Choice, dict[Situation, Value]] = field(default_factory=dict, init=False)

    def table(self, choice: Choice) -> dict[Situation, Value]:
        if choice not in self._tables:
            numbers, each, _ = self.plays.situations(choice)
            taken = self.plays.made[choice].rows(np.unique(numbers, return_index=True)[1])
            self._tables[choice] = dict(zip(each, taken.listed()))
        return self._tables[choice]

    def stored(self) -> Moves:
        trace = play_moves(self.plays.game, lambda choice, view, options: options.index(self.table(choice)[view]))
        return trace.table()

    def positions(self, known: Known) -> Array:
        """By row. It is -1 where the plan is silent."""
        if known.choice in self.formulas:
            return positions_in(self.formulas[known.choice], known)
        table, (numbers, each, options) = self.table(known.choice), known.found
        return np.array([own.index(table[view]) if view in table else -1 for view, own in zip(each, options)])[numbers]

    def replayed(self, plays: Plays, changed: Choice) -> tuple[Plays, Array]:
        """With the choices that follow from a changed one made again, and the rows in which the plan covers them."""
        stale, covered = {changed}, np.ones(len(plays), bool)
        for choice in choices_of(plays.game)[changed.number + 1 :]:
            if not stale.isdisjoint(choice.inputs):
                positions = self.positions(known := Known(plays, choice))
                plays, covered = known.after(np.maximum(positions, 0)), covered & (positions >= 0)
                stale.add(choice)
        return plays, covered

    def outcomes(self, choice: Choice, rows: Array | None = None) -> Outcomes:
        """In those rows, or in all. Past a row's last option, that one is taken again."""
        plays = self.plays if rows is None else self.plays.rows(rows)
        ended, covered = self.replayed(plays.branched(choice), choice)
        return Outcomes(ended.scores().reshape(len(plays), -1), covered.reshape(len(plays), -1))
