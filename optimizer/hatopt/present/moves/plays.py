"""A plan of moves played on some deals, and any one of those plays told move by move."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hatopt.expressions.evaluate import Value
from hatopt.expressions.vectorize import Array
from hatopt.game.game import Game
from hatopt.present.moves.values import Words, spelt
from hatopt.present.moves.views import Clue, for_move, seen_clues, taken_words
from hatopt.present.outcomes import outcome_words
from hatopt.present.phrases import abridged, is_told, listing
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
        outcome = outcome_words(self.game.rules, self.scores[number])
        return "\n".join([*(f"- {line}" for line in shown), f"So the team {outcome}."])


def _line(game: Game, deal: Deal, row: MoveRow, first: bool) -> str:
    choice, act, taken = row.choice, row.choice.act, spelt(taken_words(game, row.choice, row.taken))
    news = _hats_seen(game, row) if first else []
    seen = seen_clues(game, choice, row.situation)
    if first and (told := [own for source, own in seen.items() if not source.move]):
        news.append(is_told("is", _facts(told)))
    if act and act.sees:
        now = [
            (clue, _added(words, seen.get(source._replace(ago=1))))
            for source, (clue, words) in seen.items()
            if source.move == act.name and not source.ago
        ]
        news += [f"sees {_facts(now)}"] if any(words != () for _, words in now) else []
    if act:
        does = f"chooses {taken}{for_move(game, act)}"
    else:
        does = "passes" if row.taken is None else f"says {taken}{_verdict(game, deal[choice.seat], row.taken)}"
    lead = f"Round {act.round}: " if act and act.round else ""
    return f"{lead}{game.players[choice.seat]} {', '.join([*news, f'and {does}']) if news else does}."


def _added(words: Words, before: tuple[Clue, Words] | None) -> Words:
    """The new item, if a list has grown by one."""
    has_grown = before and isinstance(words, tuple) and words and words[:-1] == before[1]
    return f"a new item, {spelt(words[-1])}" if has_grown else words


def _facts(clues: Sequence[tuple[Clue, Words]]) -> str:
    """The bare values, unless they are of things with names."""
    if any(" you " in clue.name or clue.name.endswith(" so far") for clue, _ in clues):
        return listing(spelt(words) for _, words in clues)
    return "that " + listing(clue.has(spelt(words)) for clue, words in clues)


def _verdict(game: Game, hat: int, said: Value) -> str:
    if game.rules.right_when or not game.rules.answers_name_hats:
        return ""
    return ": right" if hat in (said if isinstance(said, tuple) else (said,)) else ": wrong"


def _hats_seen(game: Game, row: MoveRow) -> list[str]:
    hats = [
        f"{game.rules.hat_name(hat)} on {game.players[seat]}" for seat, hat in zip(row.choice.sees, row.situation.seen)
    ]
    return [f"sees {listing(abridged(hats, _MOST_HATS, '{} more'))}"] if hats and not game.rules.hatless else []
