"""One deal of a trace, worked through player by player."""

from typing import Any

import numpy as np

from hatopt.expressions.vectorize import Array
from hatopt.game.deals import fits_table, list_deals
from hatopt.game.facts import guesses_name_hats, is_right_by_hat
from hatopt.game.game import Game
from hatopt.game.values import holds
from hatopt.present.moves.plays import PlayedMoves
from hatopt.present.outcomes import outcome_words
from hatopt.present.phrases import abridged
from hatopt.present.rules.groups import by_seat
from hatopt.present.rules.telling import Telling, of_another
from hatopt.present.rules.terms import answer_words, by_counts, hat_words
from hatopt.strategies import kinds
from hatopt.strategies.kinds import Row
from hatopt.strategies.playing import play
from hatopt.strategies.traces import PlanTrace

_MOST_PLAYERS = 10
_FEW_PLAYERS = 4
"""How many of a larger team are shown."""
_MOST_HATS = 32
_SAMPLES = 256


def names_hats(game: Game) -> bool:
    """Whether a guess is right just when it names the player's own hat."""
    return guesses_name_hats(game) and is_right_by_hat(game)


def deals_to_play(game: Game) -> Array:
    """Every deal or, of too many, a fixed sample. That of independent hats has the two deals of one colour."""
    if fits_table(game):
        return list_deals(game).hats
    rules, rng = game.rules, np.random.default_rng(0)
    values = [np.array(list(odds)) - rules.low for odds in game.odds] + [np.arange(p.size) for p in rules.unknowns]
    hats = np.stack([np.append(rng.choice(own, _SAMPLES), own[[0, -1]]) for own in values], axis=1)
    if rules.bag:
        bag = np.repeat(values[0], [min(count, game.n) for count in game.odds[0].values()])
        hats[:, : game.n] = [rng.choice(bag, game.n, replace=False) for _ in hats]
    if rules.where:
        hats = hats[holds(rules.where, hats, rules)]
    return hats if len(hats) else list_deals(game).hats


def played(game: Game, plan: kinds.Strategy, hats: Array) -> PlanTrace | PlayedMoves:
    return PlayedMoves(game, plan, hats) if isinstance(plan, kinds.Moves) else play(game, plan, hats)


def deal_name(trace: PlanTrace | PlayedMoves, number: int) -> str:
    game, deal = trace.game, trace.deal(number)
    if game.n <= _MOST_HATS:
        return f"the deal {game.rules.deal_text(deal)}"
    return "one deal" if game.rules.hatless else f"a deal with {by_counts(game.rules, deal[: game.n])}"


def worked_example(trace: PlanTrace | PlayedMoves, number: int) -> str:
    """A line for each player, or for the first few with those who guess put first, and then the outcome."""
    if isinstance(trace, PlayedMoves):
        return trace.told(number)
    game, guessed, groups = trace.game, trace.guessed[number], by_seat(trace.game, trace.plan)
    most = game.n if game.n <= _MOST_PLAYERS else _FEW_PLAYERS
    first = set(sorted(game.speaking_order, key=lambda seat: not guessed[seat])[:most])
    last_rows = {row.seat: row for row in trace.rows_in(number, first)}
    lines = [_line(trace, number, last_rows[seat], groups[seat]) for seat in game.speaking_order if seat in first]
    lines = abridged(lines, most, "And so on for {} more.", game.n)
    return "\n".join([*(f"- {line}" for line in lines), f"So {outcome(trace, number)}."])


def outcome(trace: PlanTrace, number: int) -> str:
    """`the team wins, with 1 right and 0 wrong`."""
    words = f"the team {outcome_words(trace.game.rules, trace.scores[number])}"
    if not names_hats(trace.game):
        return words
    right = int(trace.right[number].sum())
    return f"{words}, with {right} right and {int(trace.guessed[number].sum()) - right} wrong"


def _line(trace: PlanTrace, number: int, row: Row, group: Telling[Any]) -> str:
    """The row is the last time that the player was asked."""
    game, deal, (seat, view, answer) = trace.game, trace.deal(number), row
    who = game.players[seat] + ("" if game.rules.hatless else f" ({hat_words(game.rules, deal[seat])})")
    act = "passes" if answer is None else f"says {answer_words(game.rules, answer)}"
    if answer is not None and game.script.rounds > 1:
        act += f" in round {view.round}"
    if answer is not None and names_hats(game):
        act += ": right" if trace.right[number, seat] else ": wrong"
    steps = [of_another(step) for step in (*group.notes(row), *group.working(row))]
    return f"{who} {', '.join(steps)}, and {act}." if steps else f"{who} {act}."
