"""Chooses how each group of a plan is told."""

from collections.abc import Iterator, Sequence
from typing import Any, assert_never

from hatopt.game.deals import fits_table
from hatopt.game.facts import has_one_plan, has_own_rules, has_single_answers, is_plain, is_right_by_hat, is_silent
from hatopt.game.game import Game
from hatopt.present.rules.bets import bet_telling
from hatopt.present.rules.covers import as_trio, cover_telling
from hatopt.present.rules.glued import JoinedGames
from hatopt.present.rules.lines import Lines
from hatopt.present.rules.sums import EvenOrder, sum_bet, sum_telling
from hatopt.present.rules.tables import Cells, Constant, Table, Voter
from hatopt.present.rules.telling import Telling
from hatopt.present.rules.views import ByViews
from hatopt.strategies import kinds
from hatopt.strategies.kinds import Strategy


def tellings(game: Game, plan: Strategy) -> list[Telling[Any]]:
    """One for each group that plays by itself, in a plan with no coins and no moves."""
    if _needs_views(game, plan):
        return [ByViews(game, plan, range(game.n))]
    return list(_tellings(game, plan, range(game.n)))


def by_seat(game: Game, plan: Strategy) -> dict[int, Telling[Any]]:
    return {seat: telling for telling in tellings(game, plan) for seat in telling.seats}


def _needs_views(game: Game, plan: Strategy) -> bool:
    """Whether the game has more to a view, or to an answer, than the plan's own words would allow for."""
    if isinstance(plan, kinds.Fixed) or is_plain(game, but_for=(has_one_plan,)):
        return False
    if isinstance(plan, kinds.Rule) and (is_silent(game) or has_single_answers(game)):
        return False
    listed = any(isinstance(part, kinds.StrategyTable | kinds.Rule) for _, part in kinds.groups(plan, range(game.n)))
    return listed or (fits_table(game) and not (has_own_rules(game) and is_right_by_hat(game)))


def _tellings(game: Game, plan: Strategy, seats: Sequence[int]) -> Iterator[Telling[Any]]:
    match plan:
        case kinds.Cover() | kinds.Rule() | kinds.StrategyTable() if trio := as_trio(game, plan, seats):
            yield trio
        case kinds.Blocks(blocks) | kinds.Vote(blocks=blocks):
            for members, part in blocks:
                yield from _tellings(game, part, [seats[k] for k in members])
            if isinstance(plan, kinds.Vote):
                ballots = [([seats[k] for k in members], weight) for members, weight in plan.ballots]
                yield Voter(game, ballots, [seats[plan.spare]])
        case kinds.Sum() | kinds.Checksum() | kinds.Rule():
            if bet := sum_bet(game, plan, seats):
                yield sum_telling(game, bet, seats)
            elif isinstance(plan, kinds.Rule):
                yield Lines(game, plan, seats)
        case kinds.StrategyTable():
            yield Table(game, plan, seats)
        case kinds.Fixed():
            yield Constant(game, plan, seats)
        case kinds.Cover():
            yield cover_telling(game, plan, seats)
        case kinds.Bets():
            yield bet_telling(game, plan, seats)
        case kinds.Glued():
            yield JoinedGames(game, plan, seats)
        case kinds.Even():
            yield EvenOrder(game, plan, seats)
        case kinds.Grouped():
            yield Cells(game, plan, seats)
        case kinds.Mixture() | kinds.Moves():
            raise TypeError("coins and moves are told plan by plan, and move by move")
        case _:
            assert_never(plan)
