"""Steps of a story, and the record of a game in turns, from the list of deals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hatopt.deduction.listed import Listed
from hatopt.deduction.stories.grounds import view_ground
from hatopt.deduction.stories.signs import signs
from hatopt.deduction.stories.story import SAMPLE, Insight, Rival, StoryStep
from hatopt.deduction.trace import Moment, Trace
from hatopt.game.values import number_rows
from hatopt.rules.rules import Deal

_MOST_COUNTED_COLORS = 8
_MOST_KEPT = 20
_MOST_SPEAKERS = 4
_MOST_CANDIDATES = 160


def listed_step(moment: Moment[Listed], speakers: Sequence[int], most_kept: int = _MOST_KEPT) -> StoryStep:
    """What the step rules out, with the views in which each of the speakers knows."""
    before, after, deals = moment.before, moment.after, moment.before.listing.deals
    shared: dict[Insight, list[int]] = {}
    for seat in speakers:
        for insight in _insights(before, seat):
            shared.setdefault(insight, []).append(seat)
    insights = tuple(replace(insight, seats=tuple(seats)) for insight, seats in shared.items())
    return StoryStep(
        moment.number,
        tuple(speakers),
        before.size,
        before.size - after.size,
        deals=deals(before.rows[:SAMPLE]),
        falling=deals(before.rows_not_in(after)[:SAMPLE]),
        insights=insights[:SAMPLE],
        signs=tuple(signs(before, speakers[0])) if len(speakers) == 1 and insights[1:] else (),
        kept=deals(after.rows) if after.size <= most_kept else (),
    )


def _insights(worlds: Listed, seat: int) -> list[Insight]:
    if not (certain := worlds.knows(seat)).any():
        return []
    rules, sees, hats = worlds.game.rules, worlds.game.sees[seat], worlds.listing.hats
    by_sight = not (rules.script.observed(seat) or rules.hatless)
    if by_sight and len(sees) > 2 and 0 < len(rules.colors) <= _MOST_COUNTED_COLORS:
        seen, own = hats[:, list(sees)][worlds.rows], hats[:, seat][worlds.rows]
        counts = np.stack([(seen == color).sum(axis=1) for color in range(len(rules.colors))], axis=1)
        kinds, examples = number_rows(counts)
        verdicts = np.where(certain, own, -1)
        if (verdicts[examples][kinds] == verdicts).all():
            knowing = examples[certain[examples]][: SAMPLE + 1]
            return [Insight((), int(own[k]), seen_counts=tuple(counts[k].tolist())) for k in knowing]
    _, firsts = np.unique(worlds.listing.views(seat)[rows := worlds.rows[certain]], return_index=True)
    found = worlds.listing.deals(rows[firsts[: SAMPLE + 1]])
    insights = [Insight((), deal[seat], tuple((other, deal[other]) for other in sees)) for deal in found]
    return insights if by_sight else [replace(each, seats=(seat,), deal=deal) for each, deal in zip(insights, found)]


def few_deals(start: Listed) -> Iterator[Deal]:
    """Every deal, if they are few enough to show one by one, and otherwise none."""
    return start.listing.each(start.rows if start.size <= _MOST_CANDIDATES else start.rows[:0])


class ListedRecord:
    def __init__(self, trace: Trace[Listed]) -> None:
        self._start, self._listing = trace.start, trace.start.listing
        self.steps: list[StoryStep] = []
        self._falls, self._objector = np.zeros((2, trace.start.size), dtype=np.int64)
        self._would_know = np.zeros(trace.start.size, dtype=bool)
        for turn in trace:
            before = turn.before
            self.steps.append(_turn(turn, trace.actual))
            self._falls[before.rows_not_in(turn.after)] = turn.number
            for seat in reversed(turn.speakers):
                otherwise = ~before.answers_as(seat, trace.actual)
                self._objector[before.rows[otherwise]] = seat
                self._would_know[before.rows[otherwise]] = before.knows(seat)[otherwise]

    def rivals(self, seat: int, deal: Deal) -> Iterator[Deal]:
        found = self._start.rival_rows(seat, deal)
        # Those that never fall come first, so that a doubt is met however many rivals there are.
        return self._listing.each(found[np.argsort(self._falls[found] > 0, kind="stable")])

    def falls_at(self, deal: Deal) -> int | None:
        return int(self._falls[self._listing.row(deal)]) or None

    def objection(self, deal: Deal, number: int) -> Rival:
        row = self._listing.row(deal)
        return Rival(deal, number, int(self._objector[row]), bool(self._would_know[row]))


def _turn(turn: Moment[Listed], actual: Deal | None) -> StoryStep:
    step, before = listed_step(turn, turn.speakers), turn.before
    if actual is None:
        return step
    named, row = {seat: actual[seat] for seat in before.knowers(turn.speakers, actual)}, before.listing.row(actual)
    shown = turn.speakers if len(turn.speakers) <= _MOST_SPEAKERS else ()
    return replace(step, named=named, grounds=tuple(view_ground(before, seat, row, seat in named) for seat in shown))
