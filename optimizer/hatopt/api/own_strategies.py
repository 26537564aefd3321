"""A user's own strategy as a result, beside the best that is known."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import cast

import numpy as np

from hatopt.api.inputs import Opened
from hatopt.driver.simplest import simplified
from hatopt.driver.standing import GIVEN, Standing, judged
from hatopt.game.game import Game
from hatopt.methods.options import Options
from hatopt.play import opening
from hatopt.play.built_in import CoinFlip
from hatopt.play.exact import playable
from hatopt.play.trials import Trials, quick_deals, run_trials
from hatopt.present.own_words import OwnStrategy
from hatopt.present.sampled_words import SampledStrategy
from hatopt.present.worked_example import played
from hatopt.results.kinds import Given, StrategyResult
from hatopt.runtime.errors import InputError, TooLarge
from hatopt.strategies.kinds import Strategy, plans
from hatopt.verifier.entry import Checked

_SECONDS_BESIDE_SAMPLE = 5
"""The most time for finding a best strategy to set beside figures that are only sampled."""


def plan_of(game: Game, team: opening.Team, refusal: str) -> Strategy:
    if isinstance(team, CoinFlip | opening.Flipping):
        raise InputError(f"{refusal} a strategy that flips private coins. Use `hatopt simulate`")
    return playable(game, team)


def own_strategy(given: Opened, strategy: Given, options: Options) -> OwnStrategy | SampledStrategy:
    """Judged by the verifier or, where the game is too large for that, sampled."""
    game, standing = given.game, None
    with opening.opened(game, strategy) as team:
        try:
            standing = standing_of(game, plan_of(game, team, "only a fixed plan can be shown, and not"))
        except TooLarge:
            assert isinstance(team, Strategy | opening.Steady)
            sample = _sampled(game, team)
    if standing:
        own = compared(game, standing, best_known(given, options))
        return replace(own, best=simplified(game, own.best)) if own.best and own.better else own
    brief = Options(min(options.time_limit, _SECONDS_BESIDE_SAMPLE), workers=options.workers)
    return replace(sample, best=best_known(given, brief))


def _sampled(game: Game, team: Strategy | opening.Steady) -> SampledStrategy:
    trials = round(quick_deals(game) // 2, -2) or quick_deals(game)
    sample, worst = run_trials(Trials(game, team, trials, 0, hunts=True), 1, lambda done: None)
    if sample.interrupted:
        raise KeyboardInterrupt
    assert worst and sample.worst_found
    deal = np.array([worst.deal])
    strategy = team.table(deal) if isinstance(team, opening.Steady) else team
    trace = min((played(game, plan, deal) for _, plan in plans(strategy)), key=lambda each: each.scores[0])
    worst_found = replace(sample.worst_found, score=Fraction(trace.scores[0]))
    return SampledStrategy(game, replace(sample, worst_found=worst_found), worst_found, trace, None)


def standing_of(game: Game, plan: Strategy) -> Standing:
    """A plan that breaks the guarantee stands in the game without one."""
    if found := judged(game, plan, GIVEN):
        return Standing(game, found)
    return standing_of(Game({key: value for key, value in game.keys.items() if key != "guarantee"}), plan)


def best_known(given: Opened, options: Options) -> Checked[StrategyResult] | None:
    """None with no time to search, or if the game is too large to solve."""
    if given.checked or options.time_limit:
        with suppress(InputError):
            best = cast(Checked[StrategyResult], given.answer(options))
            if best.result.interrupted and not given.checked:
                raise KeyboardInterrupt
            return best
    return None


def compared(game: Game, standing: Standing, best: Checked[StrategyResult] | None) -> OwnStrategy:
    """The strategy stays the user's, and takes the bound of the best."""
    if best and standing.game is game:
        standing.add(best.certified)
    return OwnStrategy(game, standing.conclude(), best)
