"""A user's own strategy beside the best that is known: how far off it is, and where it loses."""

from dataclasses import dataclass

import numpy as np

from hatopt.game.deals import fits_table
from hatopt.game.facts import has_independent_hats
from hatopt.game.game import Game
from hatopt.present.outcomes import achievement_words, is_won_or_lost, outcome_words
from hatopt.present.phrases import amount, counted, some
from hatopt.present.reasons import why_it_works
from hatopt.present.strategy_words import strategy_words
from hatopt.present.text import Sections
from hatopt.present.worked_example import deal_name, deals_to_play, played, worked_example
from hatopt.results.kinds import StrategyResult
from hatopt.rules.numbers import Json, exact_text
from hatopt.strategies.kinds import Mixture, Strategy, plans
from hatopt.verifier.entry import Checked

_MOST_SPELT = 12


@dataclass(frozen=True)
class OwnStrategy:
    game: Game
    checked: Checked[StrategyResult]
    """The strategy as a result. If it breaks the guarantee, that is a result of the game without one."""
    best: Checked[StrategyResult] | None
    """None if no search was made."""

    @property
    def breaks_guarantee(self) -> bool:
        least, worst = self.game.rules.guarantee, self.checked.result.worst
        return least is not None and worst is not None and worst < least

    @property
    def better(self) -> StrategyResult | None:
        """The best that is known, if the user's strategy is worse or does not count."""
        own, best = self.checked.result.value, self.best.result if self.best else None
        if best is None or best.value is None or own is None:
            return None
        return best if self.breaks_guarantee or best.value > own else None

    def to_json(self) -> Json:
        value, best = self.checked.result.value, self.best.result if self.best else None
        optimum, bound = (best.value, best.bound) if best else (None, None)
        gap = None if optimum is None or value is None or self.breaks_guarantee else optimum - value
        numbers = {"value": value, "optimum": optimum, "bound": bound, "gap": gap}
        return {key: None if number is None else exact_text(number) for key, number in numbers.items()} | {
            "optimum_status": best.status if best else None,
            "keeps_guarantee": None if self.game.rules.guarantee is None else not self.breaks_guarantee,
        }


def plans_compared(own: OwnStrategy) -> Sections:
    """The user's strategy and, if there is a better one, the best."""
    found = [("Your strategy", own.checked.result)]
    if best := own.better:
        found.append((f"The best strategy{'' if best.status == 'proved' else ' found'}", best))
    return [(heading, strategy_words(own.game, result.plan)) for heading, result in found if result.plan]


def own_play(own: OwnStrategy) -> Sections:
    """How the user's strategy fares, with one deal worked through."""
    game, result = own.game, own.checked.result
    assert result.plan is not None
    if result.worst == result.mean and not own.better:
        return [("How yours plays", why_it_works(game, result.plan))]
    return [
        ("How yours plays", why_it_works(game, result.plan, with_example=False)),
        ("Where it loses", _losses(own, result.plan)),
    ]


def distance(own: OwnStrategy) -> str:
    rules, result, best = own.game.rules, own.checked.result, own.better
    assert result.value is not None and result.worst is not None
    optimum = best.value if best else None
    lead = f"Your strategy {achievement_words(rules, result.value, optimum, result.bound)}."
    theirs = "" if optimum is None else achievement_words(rules, optimum, result.value)
    if own.breaks_guarantee:
        return (
            f"{lead} But it can score {exact_text(result.worst)}, which breaks the guarantee of {rules.guarantee}, "
            f"so it does not count.{f' The best found that keeps it {theirs}.' if theirs else ''}"
        )
    if result.status == "proved":
        return f"{lead} That is the best possible."
    limit = (
        "No bound was certified."
        if result.bound is None
        else f"Nothing beats {amount(result.bound, result.value, optimum)}."
    )
    if best is None or optimum is None:
        return f"{lead} No better one was found, which does not show that there is none. {limit}"
    short = f"{theirs}, so yours falls short by {amount(optimum - result.value)}."
    return f"{lead} The best one {short}" if best.status == "proved" else f"{lead} The best found {short} {limit}"


def _losses(own: OwnStrategy, plan: Strategy) -> str:
    game, hats = own.game, deals_to_play(own.game)
    traces = [played(game, part, hats) for _, part in plans(plan)]
    number, worst = min(enumerate(traces, 1), key=lambda each: each[1].scores.min())
    least, whole = worst.scores.min(), fits_table(game) or not has_independent_hats(game)
    among = f"the {counted(len(hats), 'deal')}" if whole else f"a sample of {len(hats)} deals"
    rows = np.flatnonzero(worst.scores == least).tolist()
    named = some([game.rules.deal_text(worst.deal(row)) for row in rows[:4]], len(rows), 4)
    who = f"Plan {number}" if isinstance(plan, Mixture) else "It"
    fares = outcome_words(game.rules, least) if is_won_or_lost(game.rules) else f"makes its lowest score, {least},"
    lead = f"{who} {fares} in {len(rows):,} of {among}{f': {named}' if whole and game.n <= _MOST_SPELT else ''}."
    row, contrast = rows[0], ""
    if own.better and (rival := own.better.plan) and not isinstance(rival, Mixture):
        theirs = played(game, rival, hats).scores
        if theirs[better := max(rows, key=theirs.__getitem__)] > least:
            row, contrast = better, f" With the best strategy, it {outcome_words(game.rules, theirs[better])}."
    return f"{lead}\nTake {deal_name(worst, row)}.\n{worked_example(worst, row)}{contrast}"
