"""Looks for a plan of moves that has a given value, and that formulas can state. The verifier says if it has."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from math import isclose, prod

import numpy as np

from hatopt.expressions.vectorize import Array
from hatopt.game.choices import Choice, choices_of, guesses_of
from hatopt.game.deals import list_deals
from hatopt.game.game import Game
from hatopt.game.plays import Plays, width_of
from hatopt.strategies.kinds import Moves
from hatopt.strategies.move_formulas import (
    Formula,
    Group,
    Sample,
    fitted,
    groups_of,
    is_plain,
    positions_by,
    positions_in,
    spans_rounds,
    split,
)
from hatopt.strategies.move_plans import FormulaPlan
from hatopt.strategies.move_terms import Known
from hatopt.strategies.moves import picks_of, play_moves

_WORK = 6_000_000
"""For trying formulas, and as much again for fitting them. A choice that is made in one play counts 1."""
_STEP, _FIT = 600, 60_000
"""What it counts besides to make a choice in any number of plays, and to fit a formula."""
_MOST_ROWS = 1 << 14
"""Of a search ahead through several free choices."""
_MOST_FORMULAS = 2000
_MOST_PLANS = 4
_TIE = 1e-9
"""The weight of a score beyond the value, which only breaks ties."""


def simple_plans(game: Game, given: Moves, value: Fraction) -> Iterator[Moves]:
    """The shortest to state come first. None is given that is longer than the given plan."""
    if len(list_deals(game).hats) * sum(width_of(game, choice) for choice in choices_of(game)) > _WORK:
        return
    own, plans = FormulaPlan(play_moves(game, picks_of(game, given)).plays), []
    trying, fitting = _Search(own.plays, value), _Search(own.plays, value)
    for plan in islice(trying.plans(), _MOST_PLANS):
        plans.append(fitting.tidied(plan))
        if len(plans[-1].formulas) == len(choices_of(game)):
            break
    else:
        plans.append(fitting.tidied(own))
    yield from (plan.stored() for plan in sorted(plans, key=_length))


def _length(plan: FormulaPlan) -> int:
    """The terms of the formulas, and the rows of the tables."""
    tables = [choice for choice in choices_of(plan.plays.game) if choice not in plan.formulas]
    rows = sum(int(Known(plan.plays, choice).situations.max()) + 1 for choice in tables)
    return rows + sum(1 + len(formula.terms) for formula in set(plan.formulas.values()))


class _Search:
    """It goes by floats, and stops when its work is done."""

    def __init__(self, given: Plays, value: Fraction) -> None:
        self.given, self.game, self.value, self.work = given, given.game, float(value), _WORK
        self.worst, deals = given.game.rules.objective == "worst", list_deals(given.game)
        self.chances = np.ones(len(given)) if self.worst else (deals.weights / deals.total).astype(float)
        self.opening = Known(given, choices_of(self.game)[0])

    def plans(self) -> Iterator[FormulaPlan]:
        """Those of the value in which every move has a formula, but for one that is the best reply to the others.

        That one is the last, or is made by players who know the whole deal.
        """
        moves, plays = groups_of(self.game), self._at_random()
        parts = [split(move) if spans_rounds(move) else [move] for move in moves]
        formulas = [[(part, _different(Sample(plays, part))) for part in own] for own in parts]
        free = [k for k, move in enumerate(moves) if all(Known(self.given, each).is_informed for each in move)]
        left_out = dict.fromkeys([*free, len(moves) - 1]) if moves[1:] else {-1: None}
        ways = [[part for k, own in enumerate(formulas) if k != out for part in own] for out in left_out]
        for total in range(max(sum(len(own) for _, own in way) for way in ways)):
            for way in ways:
                for chosen in _with_ranks(way, total):
                    if self.work < 0:
                        return
                    if (found := self._played(chosen)) and self._has_value(found):
                        yield FormulaPlan(found, chosen)

    def _at_random(self) -> Plays:
        rng = np.random.default_rng(0)
        plays = Plays(self.game, self.given.hats[rng.integers(len(self.given), size=256)])
        for choice in choices_of(self.game):
            plays = Known(plays, choice).after(rng.integers(width_of(self.game, choice), size=len(plays)))
        return plays

    def _played(self, formulas: Mapping[Choice, Formula]) -> Plays | None:
        """Each other choice takes the option that promises most. None if a formula gives no option."""
        plays = self.given
        for choice in choices_of(self.game):
            known = self._known(plays, choice)
            if choice in formulas:
                positions = positions_in(formulas[choice], known)
            else:
                positions = self._totals(known, self._promise(known, formulas)).argmax(axis=1)
            if positions.min() < 0:
                return None
            plays = known.after(positions)
        return plays

    def _promise(self, known: Known, formulas: Mapping[Choice, Formula]) -> Array:
        """By deal and position, the gain if later free choices are the best for the deal.

        Where those are too many to try, they stay as the given plan made them in that deal.
        """
        later, ahead = choices_of(self.game)[known.choice.number + 1 :], known.branched()
        shape = len(known.plays), width_of(self.game, known.choice), -1
        tried = len(ahead) * prod(width_of(self.game, each) for each in later if each not in formulas) <= _MOST_ROWS
        for each in later:
            if each in formulas:
                known = self._known(ahead, each)
                ahead = known.after(np.maximum(positions_in(formulas[each], known), 0))
            elif tried:
                ahead = self._known(ahead, each).branched()
            elif not isinstance(each.options, tuple):
                ahead = self._known(ahead, each).after(np.zeros(len(ahead), np.int64))
        self.work -= (len(ahead) + _STEP) * (1 if guesses_of(self.game) else 6)
        scores = ahead.scores().astype(float)
        return np.asarray((self._gains(scores) + _TIE * scores).reshape(shape).max(axis=2))

    def tidied(self, plan: FormulaPlan) -> FormulaPlan:
        """With a formula for each further group in which one picks only options as good as the plan's, last first."""
        groups = groups_of(self.game)
        while groups and self.work > 0:
            if (group := groups.pop())[0] not in plan.formulas:
                formula = fitted(plan.plays, group, [self._as_good(plan, choice) for choice in group])
                self.work -= _FIT
                is_apt = is_plain(formula) or not spans_rounds(group)
                if formula is not None and is_apt and (changed := self._changed(plan, dict.fromkeys(group, formula))):
                    plan = changed
                else:
                    groups += split(group)
        return plan

    def _as_good(self, plan: FormulaPlan, choice: Choice) -> Array:
        (scores, covered), known = plan.outcomes(choice), Known(plan.plays, choice)
        self.work -= (scores.size + _STEP) * (len(choices_of(self.game)) - choice.number)
        totals = self._totals(known, np.where(covered, self._gains(scores), -np.inf))
        own = self._totals(known, self._gains(plan.plays.scores())[:, None])
        return np.asarray((totals > own) | np.isclose(totals, own, rtol=1e-12, atol=0))

    def _changed(self, plan: FormulaPlan, formulas: Mapping[Choice, Formula]) -> FormulaPlan | None:
        """The plan with those formulas, if it keeps its value."""
        plays, changed = plan.plays, FormulaPlan(plan.plays, {**plan.formulas, **formulas})
        for choice in choices_of(self.game)[min(each.number for each in formulas) :]:
            if (positions := changed.positions(known := self._known(plays, choice))).min() < 0:
                return None
            plays = known.after(positions)
        return FormulaPlan(plays, changed.formulas) if self._has_value(plays) else None

    def _known(self, plays: Plays, choice: Choice) -> Known:
        expressions = len(choice.observed) + (0 if isinstance(choice.options, tuple) else 3)
        self.work -= (len(plays) + _STEP) * (1 + 2 * expressions)
        return self.opening if (plays, choice) == (self.given, self.opening.choice) else Known(plays, choice)

    def _gains(self, scores: Array) -> Array:
        """Against an adversary, nothing is gained by scoring more than the value."""
        gains, guarantee = scores.astype(float), self.game.rules.guarantee
        kept = gains if guarantee is None else np.where(gains < float(guarantee), -np.inf, gains)
        return np.minimum(kept, self.value) if self.worst else kept

    def _totals(self, known: Known, gains: Array) -> Array:
        """By deal and position, the sum over the deals that the player cannot tell from it."""
        totals = np.column_stack([np.bincount(known.situations, self.chances * own) for own in gains.T])
        return np.asarray(totals[known.situations])

    def _has_value(self, plays: Plays) -> bool:
        scores = plays.scores().astype(float)
        value = scores.min() if self.worst else scores @ self.chances
        return isclose(value, self.value, abs_tol=1e-12) and bool(np.isfinite(self._gains(scores)).all())


def _different(sample: Sample) -> list[Formula]:
    """The plainest formula for each way to choose in the sample."""
    found: dict[bytes, Formula] = {}
    for formula in islice(sample.formulas(), _MOST_FORMULAS):
        if (positions := positions_by(formula, sample)).min() >= 0:
            found.setdefault(positions.tobytes(), formula)
    return list(found.values())


def _with_ranks(parts: Sequence[tuple[Group, Sequence[Formula]]], total: int) -> Iterator[dict[Choice, Formula]]:
    """Each way to give every group one of its formulas, such that their places in the lists add up to the total."""
    (group, formulas), *rest = parts
    least = max(0, total - sum(len(own) - 1 for _, own in rest))
    for rank, formula in enumerate(formulas[least : total + 1], least):
        for others in _with_ranks(rest, total - rank) if rest else [{}]:
            yield dict.fromkeys(group, formula) | others
