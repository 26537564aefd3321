"""Puts the simplest strategy of the same value in place of a result's own."""

from collections.abc import Iterator
from contextlib import suppress

from hatopt.driver.standing import Standing, judged
from hatopt.game.game import Game
from hatopt.results.kinds import StrategyResult
from hatopt.runtime.errors import TooLarge
from hatopt.search.simple_moves import simple_plans
from hatopt.search.simplify import candidates
from hatopt.strategies.kinds import Moves, Strategy
from hatopt.verifier.entry import Checked, Rejected


def simplified(game: Game, checked: Checked[StrategyResult]) -> Checked[StrategyResult]:
    """The same object if nothing is simpler."""
    result = checked.result
    if result.plan is None or result.value is None:
        return checked
    if isinstance(result.plan, Moves):
        simpler: Iterator[Strategy | None] = simple_plans(game, result.plan, result.value)
    else:
        simpler = candidates(game, result.plan, result.value, result.status != "best-found")
    for candidate in filter(None, simpler):
        with suppress(Rejected, TooLarge):
            if (found := judged(game, candidate, result.engine)) and found.value == result.value:
                same = found.performance.strategy == result.strategy
                return checked if same else Standing.of(game, checked, candidate).conclude()
    return checked
