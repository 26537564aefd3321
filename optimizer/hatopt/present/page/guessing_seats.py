"""A seat in a strategy game: what the rule makes of the view, and how the deal went."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice

import numpy as np

from hatopt.expressions.vectorize import Array
from hatopt.game.deals import count_deals, fits_table
from hatopt.game.game import Game
from hatopt.game.values import holds
from hatopt.game.views import number_views
from hatopt.present.outcomes import is_won_or_lost
from hatopt.present.page.seats import MOST_OPTIONS, RULE, Judge, Question, seats_json, seats_offered
from hatopt.present.phrases import listing
from hatopt.present.reasoning.names import view_text
from hatopt.present.rules.groups import by_seat
from hatopt.present.rules.terms import (
    answer_words,
    hat_words,
    saying_words,
    stack_height,
)
from hatopt.present.strategy_words import group_words
from hatopt.present.worked_example import deals_to_play, names_hats, outcome
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Answer, Deal
from hatopt.strategies import kinds, menus
from hatopt.strategies.kinds import Row
from hatopt.strategies.playing import play
from hatopt.strategies.traces import PlanTrace
from hatopt.strategies.views import rounds_heard

_FEW_PLAYERS = 12
"""A larger team has fewer deals, and its views are summed up. Of a far larger one, only this many seats are offered."""
_MOST_DEALS = 1 << 16
_MOST_OTHER_HATS = 3
_MOST_RULE = 500
"""The characters of a rule that is repeated in each reply."""
_FEW_OPTIONS = 6
_FEW_HEARD = 5


def guessing_seats(game: Game, strategy: kinds.Strategy, judge: Judge = RULE) -> Json | None:
    seats = seats_offered(game)
    seats = seats if len(seats) == game.n else seats[:_FEW_PLAYERS]
    parts = kinds.plans(strategy)
    hats = _deals(game, parts[0][1], seats)
    practices = [_Practice(play(game, plan, hats)) for _, plan in parts[: len(hats)]]
    numbers: dict[Deal, int] = {}

    def dealt(seat: int) -> Iterator[Deal]:
        for number in _chosen([own.trace for own in practices], seat) if seat in seats else ():
            numbers[deal := practices[0].trace.deal(number)] = number
            yield deal

    def asked(deal: Deal, seat: int) -> list[Question]:
        plan = (number := numbers[deal]) % len(practices)
        coins = [f"The coins pick plan {plan + 1}."] if isinstance(strategy, kinds.Mixture) else []
        return [practices[plan].question(number, row, coins) for row in practices[plan].rows(number, seat)]

    def view(deal: Deal, seat: int) -> str:
        return practices[numbers[deal] % len(practices)].view(numbers[deal], seat)

    return seats_json(game, dealt, asked, judge, view)


def _is_listed(game: Game) -> bool:
    return fits_table(game) and count_deals(game) <= _MOST_DEALS


def _deals(game: Game, plan: kinds.Strategy, seats: Sequence[int]) -> Array:
    """Every deal, shuffled. Of too many, a sample, with some in which a lone guess fails and those next to them."""
    hats = deals_to_play(game)
    ends, hats = hats[-2:], np.random.default_rng(1).permutation(hats)[:_MOST_DEALS]
    if _is_listed(game) or not game.can_pass:
        return hats
    trace = play(game, plan, hats[:_MOST_OTHER_HATS])
    turned = [_with_other_hats(game, deal, int(own.argmax()))[:1] for deal, own in zip(trace.hats, trace.guessed)]
    lost = np.concatenate([*turned, ends])
    near = [_with_other_hats(game, deal, seat)[:1] for deal in lost for seat in seats]
    every = np.concatenate([lost, *near, hats])
    return every[np.sort(np.unique(every, axis=0, return_index=True)[1])]


def _with_other_hats(game: Game, deal: Array, seat: int) -> Array:
    """A few possible deals that differ from this one only in the seat's hat."""
    rules, worn = game.rules, (deal[: game.n] + game.rules.low).tolist()
    odds = game.odds[seat]
    free = [hat for hat in odds if hat != worn[seat] and not (rules.bag and worn.count(hat) >= odds[hat])]
    hats = np.tile(deal, (len(free), 1))
    hats[:, seat] = [hat - rules.low for hat in free]
    return (hats[holds(rules.where, hats, rules)] if rules.where and free else hats)[:_MOST_OTHER_HATS]


def _chosen(traces: Sequence[PlanTrace], seat: int) -> list[int]:
    """The seat's deals, which take the plans in turn. It guesses in about half, and a third of those go badly."""
    game, rows = traces[0].game, np.arange(len(traces[0].hats))
    spoke = np.stack([own.guessed[:, seat] for own in traces])[rows % len(traces), rows]
    count = 12 if game.n <= _FEW_PLAYERS else 6
    if spoke.all() or not spoke.any():
        return rows[:count].tolist()
    scores = np.stack([own.scores for own in traces])[rows % len(traces), rows]
    best = scores == scores.max()
    found = [*rows[spoke & best][: count // 3], *rows[spoke & ~best][: count // 6]]
    found += [*rows[~spoke][: max(len(found), 2)]]
    return list(map(int, np.random.default_rng(seat).permutation(found)))


class _Practice:
    """One plan, played on the deals that the seats draw on."""

    def __init__(self, trace: PlanTrace) -> None:
        self.trace, self.game, self.groups = trace, trace.game, by_seat(trace.game, trace.plan)
        self.rule = cache(lambda group: group_words(self.game, [group]))
        self.rows = cache(lambda number, seat: trace.rows_in(number, [seat]))
        self.views = cache(lambda seat: number_views(self.game, seat, trace.hats)[0])

    def view(self, number: int, seat: int) -> str:
        summed_up = self.game.n > _FEW_PLAYERS or stack_height(self.game.rules)
        notes = self.groups[seat].notes(self.rows(number, seat)[0]) if summed_up else []
        return f"You {listing(notes) if notes else view_text(self.game, seat, self.trace.deal(number), 'see', 'are')}."

    def question(self, number: int, row: Row, coins: list[str]) -> Question:
        game, group, (seat, view, answer) = self.game, self.groups[row.seat], row
        options, rounds = self._options(row), game.script.rounds
        heard = [
            f"{game.players[other]} {', then '.join(self._did(own) for own in said)}"
            for other, said in rounds_heard(game, seat, view).items()
        ]
        heard = [f"{own}." for own in heard] if len(heard) <= _FEW_HEARD else [f"{listing(heard)}."]
        why = [f"The rule: {rule}"] if len(rule := self.rule(group)) <= _MOST_RULE else []
        why += self._steps(row)
        hand = _Hand(self, number, row)
        if answer is not None or view.round == rounds:
            why.append(hand.verdict())
        ask = f"Round {view.round}. What do you say?" if rounds > 1 else "What do you say?"
        words = [answer_words(game.rules, option) for option in options]
        return Question(coins + heard, ask, words, [options.index(answer)], why, list(map(hand.departure, options)))

    def _did(self, answer: Answer) -> str:
        return "passed" if answer is None else f"said {answer_words(self.game.rules, answer)}"

    def _steps(self, row: Row) -> list[str]:
        """What the rule makes of the view, a paragraph for each case that it tries."""
        group = self.groups[row.seat]
        cases, notes, working = group.cases(row), group.notes(row), group.working(row)
        steps = [f"You {listing(own)}." for own in (notes if working or not cases else [], working) if own]
        return [*cases, " ".join([*steps, f"So you {saying_words(self.game.rules, row.answer)}."])]

    def _options(self, row: Row) -> Sequence[Answer]:
        """The menu or, of a long one, the answers that the rule chooses between or a few around its own."""
        options = menus.options(self.game.menu(row.seat))
        if len(options) <= MOST_OPTIONS:
            return options
        start = options.index(row.answer) // _FEW_OPTIONS * _FEW_OPTIONS
        return self.groups[row.seat].candidates(row) or options[start : start + _FEW_OPTIONS]


class _Hand:
    """One question in one deal, beside the other deals that look the same to the player."""

    def __init__(self, practice: _Practice, number: int, row: Row) -> None:
        self.practice, self.number, self.row = practice, number, row
        self.trace, self.game = practice.trace, practice.game
        self.hat = self.trace.deal(number)[row.seat]

    @cached_property
    def rivals(self) -> list[int]:
        """The player's other hats that fit the view. They are all of them only if the deals are listed."""
        game, seat, trace, number = self.game, self.row.seat, self.trace, self.number
        if _is_listed(game):
            views = self.practice.views(seat)
        else:
            hats = np.concatenate([trace.hats[[number]], _with_other_hats(game, trace.hats[number], seat)])
            trace, number, views = play(game, trace.plan, hats), 0, number_views(game, seat, hats)[0]
        same = views == views[number]
        for other in game.listens[seat]:
            said, over = trace.said[:, other].astype(np.int64), self.row.view.round - (other not in game.hears[seat])
            heard = np.minimum(said, over * len(game.guesses(other)))
            same &= heard == heard[number]
        return [hat for hat in (np.unique(trace.hats[same, seat]) + game.rules.low).tolist() if hat != self.hat]

    def _doubt(self, answer: Answer) -> str:
        """Why the player could not be sure of a guess that is right. Empty if no other hat is known to fit."""
        missed = (hat_words(self.game.rules, hat) for hat in self.rivals if not _has_hat(answer, hat))
        hats = list(islice(missed, _MOST_OTHER_HATS))
        return f"with {listing(hats, 'or')} on your head, all would have looked the same to you" if hats else ""

    def verdict(self) -> str:
        """How the deal went by the rule."""
        game, (seat, _, answer) = self.game, self.row
        team = f"By the rule, {outcome(self.trace, self.number)}."
        if is_won_or_lost(game.rules) and not self.trace.scores[self.number]:
            team += " This is a deal that the plan gives up."
        if answer is None or not names_hats(game):
            return team
        if not _has_hat(answer, self.hat):
            return f"That guess is unlucky: you wear {hat_words(game.rules, self.hat)}. {team}"
        if doubt := self._doubt(answer):
            return f"That guess is right, but lucky: {doubt}. {team}"
        if _is_listed(game) or self.practice.groups[seat].is_sure(seat):
            return f"That guess was certain to be right: with everyone following the rule, nothing else fits. {team}"
        return f"That guess is right. {team}"

    def departure(self, answer: Answer) -> str:
        """What comes of giving this answer in place of the rule's."""
        game, seat, parts = self.game, self.row.seat, []
        if answer == self.row.answer:
            return ""
        if answer is not None and names_hats(game):
            if not _has_hat(answer, self.hat):
                parts.append("Your own guess is wrong.")
            else:
                doubt = self._doubt(answer)
                parts.append(f"Your own guess is right{f', but merely lucky: {doubt}' if doubt else ''}.")
        if any(seat in heard for heard in game.listens):
            return " ".join([*parts, "Those who hear you count on the rule, so you may mislead them."])
        said = self.trace.said[[self.number]]
        said[0, seat] = game.position(seat, answer, self.row.view.round)
        trace = replace(self.trace, hats=self.trace.hats[[self.number]], said=said)
        return " ".join([*parts, f"With your answer, {outcome(trace, 0)}."])


def _has_hat(answer: Answer, hat: int) -> bool:
    return hat in answer if isinstance(answer, tuple) else hat == answer
