"""The reasoning behind an answer, in words."""

from typing import cast

from hatopt.api.inputs import opened
from hatopt.arguments.calls import public
from hatopt.arguments.values import core_count, seconds
from hatopt.game.game import Game
from hatopt.game.loading import Params, Source
from hatopt.methods.options import Options
from hatopt.results.kinds import Given, Result, StrategyResult
from hatopt.rules.names import Names
from hatopt.rules.numbers import Json
from hatopt.runtime.errors import InputError, naming
from hatopt.runtime.workers import call_within
from hatopt.verifier.entry import Checked


@public
def explain(
    source: Game | Result | Source,
    params: Params | None = None,
    *,
    player: str | None = None,
    strategy: Given | None = None,
    time_limit: float = 60,
    workers: int | None = None,
) -> str:
    """The reasoning of a game or a result, with the chain of `player` if one is named. A game is solved first.

    With a `strategy`, in any form that `evaluate` takes, it explains that one and compares it with the best.
    """
    return str(explanation(source, params, player, time_limit, strategy, workers)["text"])


def explanation(
    source: Game | Result | Source,
    params: Params | None,
    player: str | None,
    time_limit: float,
    strategy: Given | None = None,
    workers: int | None = None,
) -> Json:
    from hatopt.api.reasoning import explained
    from hatopt.present.explanations import own_explained

    options = Options(seconds(time_limit), workers=core_count(workers))
    game = (given := opened(source, params)).game
    with naming(source):
        seat = None if player is None else _seat(game, player)
    if strategy is not None:
        from hatopt.api.own_strategies import own_strategy
        from hatopt.present.sampled_words import SampledStrategy, sampled_explained

        own = own_strategy(given, strategy, options)
        return sampled_explained(own) if isinstance(own, SampledStrategy) else own_explained(own)
    with naming(source):
        checked = given.answer(options)
        if game.rules.kind == "strategy":
            checked, replaced = simplest(game, checked)
            return explained(game, checked, replaced and given.checked is not None)
        return call_within(max(round(options.left, 1), 1), explained, game, checked, False, seat)


def simplest(game: Game, checked: Checked[Result]) -> tuple[Checked[Result], bool]:
    """A strategy game's result with the simplest strategy of its value, and whether that is another than its own."""
    from hatopt.driver.simplest import simplified

    own = cast(Checked[StrategyResult], checked)
    return (found := simplified(game, own)), found is not own


def _seat(game: Game, player: str) -> int:
    if not game.rules.actual and game.rules.kind != "dialogue":
        raise InputError("--player follows one deal, so it needs a deduction game with `actual` or a `dialogue`")
    return Names("player", {name: seat for seat, name in enumerate(game.players)})[player]
