"""Finds other plans for an explanation to set beside a result's own."""

from contextlib import suppress

from hatopt.game.game import Game
from hatopt.rules.rules import Answer
from hatopt.runtime.errors import TooLarge
from hatopt.search.simplify import short_strategies
from hatopt.strategies.alternatives import Alternative, Rotation
from hatopt.strategies.kinds import Strategy, view_key
from hatopt.strategies.performing import perform
from hatopt.strategies.playing import rows_of
from hatopt.strategies.views import whole_table
from hatopt.verifier.entry import Rejected


def short_alternatives(game: Game) -> list[Alternative]:
    """Plans that may be quick to say, best first."""
    found = []
    for plan in filter(None, short_strategies(game)):
        with suppress(Rejected, TooLarge):
            found.append(Alternative(plan, game.referee.value(perform(game, plan))))
    return sorted(found, key=lambda each: -each.value)


def rotation(game: Game, plan: Strategy) -> Rotation:
    a, b, *_ = game.odds[0]
    swap = {a: b, b: a}
    answers: list[dict[str, Answer]] = [{} for _ in game.players]
    for seat, view, answer in rows_of(game, plan):
        key = view_key([swap.get(hat, hat) if other == 0 else hat for other, hat in view.seen.items()], ())
        answers[seat][key] = swap.get(answer, answer) if seat == 0 and isinstance(answer, int) else answer
    table = whole_table(game, answers)
    return Rotation(table, perform(game, table).mean)
