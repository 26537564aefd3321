"""A seat in a strategy game: what the rule answers there, and what comes of it."""

from dataclasses import replace
from functools import cache, reduce
from operator import xor

import numpy as np

from hatopt.game.facts import guesses_name_hats, has_single_answers, is_plain, is_right_by_hat
from hatopt.game.game import Game
from hatopt.game.values import holds
from hatopt.present.bet_words import bet_working
from hatopt.present.cover_forms import folded
from hatopt.present.numbers import readable
from hatopt.present.page.seats import MOST_OPTIONS, RULE, Judge, Question, seats_json, seats_offered, some_deals
from hatopt.present.phrases import listing, seat_names
from hatopt.present.strategy_words import strategy_words
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Deal
from hatopt.runtime.errors import TooLarge
from hatopt.strategies import kinds, menus
from hatopt.strategies.kinds import Row, groups, plans
from hatopt.strategies.playing import play
from hatopt.strategies.traces import PlanTrace, tally
from hatopt.strategies.views import rounds_heard

_MOST_OTHER_HATS = 3
_MOST_PARTNERS = 8


def guessing_seats(game: Game, strategy: kinds.Strategy, judge: Judge = RULE) -> Json | None:
    if max(game.widths[seat] for seat in seats_offered(game)) > MOST_OPTIONS * game.script.rounds:
        raise TooLarge(f"a page offers at most {MOST_OPTIONS} answers")
    deals, choices = some_deals(game), [plan for _, plan in plans(strategy)]
    words = cache(lambda plan, group: _rule(game, choices[plan], group))
    played = {deal: _PlayedDeal(game, choices[k % len(choices)], deal) for k, deal in enumerate(deals)}

    def asked(deal: Deal, seat: int) -> list[Question]:
        plan = deals.index(deal) % len(choices)
        coins = [f"The coins pick plan {plan + 1}."] if isinstance(strategy, kinds.Mixture) else []
        rule = words(plan, tuple(played[deal].block(seat).seats))
        return [played[deal].question(row, coins, rule) for row in played[deal].trace.rows if row.seat == seat]

    return seats_json(game, lambda seat: deals, asked, judge)


def _rule(game: Game, plan: kinds.Strategy, group: tuple[int, ...]) -> str:
    """As much of the rule as concerns the group."""
    if len(group) < game.n and is_plain(game):
        plan = kinds.Blocks([block for block in groups(plan, range(game.n)) if tuple(block.seats) == group])
    return strategy_words(game, plan)


def _outcome(trace: PlanTrace, number: int) -> str:
    game, score = trace.game, f"the team scores {readable(trace.scores[number])}"
    if not (guesses_name_hats(game) and has_single_answers(game) and is_right_by_hat(game)):
        return score
    right, wrong = tally(trace.deal(number), trace.answers(number))
    return f"{score} ({right} right, {wrong} wrong)"


class _PlayedDeal:
    def __init__(self, game: Game, plan: kinds.Strategy, deal: Deal) -> None:
        self.game, self.plan, self.deal = game, plan, deal
        self.trace = play(game, plan, np.array([[value - part.low for value, part in zip(deal, game.rules.parts)]]))

    def block(self, seat: int) -> kinds.Block:
        return next(block for block in groups(self.plan, range(self.game.n)) if seat in block.seats)

    def question(self, row: Row, coins: list[str], rule: str) -> Question:
        game, word, rounds, (seat, view, answer) = self.game, self.game.rules.answer_word, self.game.script.rounds, row
        options, outcomes = menus.options(game.menu(seat)), []
        heard = [
            f"{game.players[other]} said: {', then '.join(map(word, said))}."
            for other, said in rounds_heard(game, seat, view).items()
        ]
        why = [*self._working(seat), f"The rule: {rule}"]
        if answer is not None or view.round == rounds:
            why.append(f"By the rule, {_outcome(self.trace, 0)}. {self._otherwise(seat)}".strip())
        if rounds == 1 and not any(seat in heard for heard in game.hears):
            outcomes = self._with_each_answer(seat)
        ask = f"Round {view.round}. What do you say?" if rounds > 1 else "What do you say?"
        return Question(coins + heard, ask, list(map(word, options)), [options.index(answer)], why, outcomes)

    def _with_each_answer(self, seat: int) -> list[str]:
        """What comes of each answer of a seat that nobody hears."""
        count = self.game.widths[seat]
        said = self.trace.said.repeat(count, axis=0)
        said[:, seat] = range(count)
        trace = replace(self.trace, hats=self.trace.hats.repeat(count, axis=0), said=said)
        return [f"With your answer, {_outcome(trace, number)}." for number in range(count)]

    def _otherwise(self, seat: int) -> str:
        """How it would have gone with other hats that the seat cannot tell from their own."""
        game, rules, found = self.game, self.game.rules, []
        for hat in [hat for hat in game.odds[seat] if hat != self.deal[seat]][:_MOST_OTHER_HATS]:
            hats = self.trace.hats.repeat(2, axis=0)
            hats[1, seat] = hat - rules.low
            if rules.bag and self.deal[: game.n].count(hat) >= game.odds[seat][hat]:
                continue
            if rules.where and not holds(rules.where, hats, rules).all():
                continue
            if (trace := play(game, self.plan, hats)).looks_the_same(seat):
                outcome = _outcome(trace, 1)
                found.append(f"With {rules.hat_name(hat)} on your head all looks the same to you, and {outcome}.")
        return " ".join(found)

    def _working(self, seat: int) -> list[str]:
        """The seat's partners, and the arithmetic of a sum or a code."""
        game, (seats, part), name = self.game, self.block(seat), self.game.rules.hat_name
        place, colors, others = list(seats).index(seat), list(game.odds[seat]), [k for k in seats if k != seat]
        found = []
        if _MOST_PARTNERS < len(seats) < game.n and not isinstance(part, kinds.Fixed):
            found.append(f"Your group is {seat_names(game.players, seats)}.")
        elif 1 < len(seats) < game.n and not isinstance(part, kinds.Fixed):
            partners = listing(game.players[other] for other in others)
            found.append(f"Your partner is {partners}." if len(others) == 1 else f"Your partners are {partners}.")
        if isinstance(part, kinds.Sum) and len(seats) == len(colors) == 2:
            alike = "different colours" if part.residues[place] else "the same colour"
            other = others[0]
            found.append(
                f"You bet that you two wear {alike}, and {game.players[other]} wears {name(self.deal[other])}."
            )
        elif isinstance(part, kinds.Sum):
            total, bet = sum(colors.index(self.deal[other]) for other in others), part.residues[place]
            found.append(
                f"With the colours numbered from 0, the others' hats add up to {total}. You bet that the whole sum "
                f"leaves {bet} on division by {len(colors)}, which needs {(bet - total) % len(colors)} from you."
            )
        elif isinstance(part, kinds.Cover) and (columns := folded(part).columns):
            numbers = {k: int(column, 2) for k, column in zip(seats, columns)}
            seen = [numbers[other] for other in others if self.deal[other] == colors[1]]
            found.append(
                f"Your number is {numbers[seat]}. The numbers of the {name(colors[1])} hats that you see "
                f"({listing(seen)}) have the XOR {reduce(xor, seen, 0)}."
            )
        elif isinstance(part, kinds.Bets):
            working = bet_working(game, part, seats, self.deal, seat)
            found.append(f"Your number is {int(part.columns[place], 2)}, and you get {working}.")
        return [" ".join(found)] if found else []
