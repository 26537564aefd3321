"""A plan of moves played on some deals, and any one of those plays told move by move."""

from dataclasses import dataclass
from functools import cached_property

from hatopt.expressions.evaluate import Value
from hatopt.expressions.vectorize import Array
from hatopt.game.game import Game
from hatopt.present.move_values import spelt
from hatopt.present.move_views import in_round, observed_clues, taken_words
from hatopt.present.numbers import readable
from hatopt.present.phrases import abridged, is_told, listing, seat_names
from hatopt.rules.rules import Deal
from hatopt.strategies.kinds import Moves
from hatopt.strategies.moves import MoveRow, MoveTrace, picks_of, play_moves

_MOST_LINES = 24
_MOST_HATS = 8


@dataclass(frozen=True, eq=False)
class PlayedMoves:
    game: Game
    plan: Moves
    hats: Array

    @cached_property
    def trace(self) -> MoveTrace:
        return play_moves(self.game, picks_of(self.game, self.plan), self.hats)

    @cached_property
    def scores(self) -> Array:
        """By deal, as Python's own numbers."""
        return self.trace.plays.scores().astype(object) + 0

    def deal(self, number: int) -> Deal:
        return tuple(int(held) + part.low for held, part in zip(self.hats[number], self.game.rules.parts))

    def told(self, number: int) -> str:
        """A line for each choice, with what its player has learnt since their last, and then the score."""
        lines, begun = [], set[int]()
        for row in self.trace.rows_in(number):
            lines.append(_line(self.game, self.deal(number), row, row.choice.seat not in begun))
            begun.add(row.choice.seat)
        shown = abridged(lines, _MOST_LINES, "And so on for {} more choices.")
        return "\n".join([*(f"- {line}" for line in shown), f"So the score is {readable(self.scores[number])}."])


def _line(game: Game, deal: Deal, row: MoveRow, first: bool) -> str:
    choice, act, taken = row.choice, row.choice.act, spelt(taken_words(game, row.choice, row.taken))
    news = _hats_seen(game, row) if first else []
    for observation, value in zip(choice.observed, row.situation.observed):
        if (first and not observation.before) or (act and observation.before is act):
            clues = list(observed_clues(game, choice, observation, value))
            facts = "that " + listing(clue.has(spelt(words)) for clue, words in clues)
            if not observation.before:
                news.append(is_told("is", facts))
            else:
                news.append(f"sees {spelt(clues[0][1]) if clues[0][0].lead else facts}")
    if act:
        does = f"chooses {taken} for `{act.name}`{in_round(act)}{_hearers(game, row)}"
    else:
        does = "passes" if row.taken is None else f"says {taken}{_verdict(game, deal[choice.seat], row.taken)}"
    return f"{game.players[choice.seat]} {', '.join([*news, f'and {does}']) if news else does}."


def _verdict(game: Game, hat: int, said: Value) -> str:
    if game.rules.right_when or not game.rules.answers_name_hats:
        return ""
    return ": right" if hat in (said if isinstance(said, tuple) else (said,)) else ": wrong"


def _hats_seen(game: Game, row: MoveRow) -> list[str]:
    hats = [
        f"{game.rules.hat_name(hat)} on {game.players[seat]}" for seat, hat in zip(row.choice.sees, row.situation.seen)
    ]
    return [f"sees {listing(abridged(hats, _MOST_HATS, '{} more'))}"] if hats and not game.rules.hatless else []


def _hearers(game: Game, row: MoveRow) -> str:
    assert row.choice.act
    others = [seat for seat in row.choice.act.heard_by if seat != row.choice.seat]
    if not others:
        return ", in secret" if game.n > 1 else ""
    if others[1:] and len(others) == game.n - 1:
        return ", which all learn"
    return f", which {seat_names(game.players, others)} {'learn' if others[1:] else 'learns'}"
