"""A strategy in words, rendered from the same data that the verifier plays."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import Any

from hatopt.game.game import Game
from hatopt.present.moves.plans import plan_words
from hatopt.present.numbers import readable
from hatopt.present.phrases import abridged, counted, numbered, seat_names
from hatopt.present.rules.groups import tellings
from hatopt.present.rules.tables import MOST_ROWS, Voter
from hatopt.present.rules.telling import Telling
from hatopt.present.rules.terms import (
    EXPORT_TABLE,
    XOR,
    order_of,
    stack_height,
)
from hatopt.strategies import kinds
from hatopt.strategies.kinds import Strategy

_MOST_IGNORED = 8


def strategy_words(game: Game, strategy: Strategy) -> str:
    before, definition, after = _words(game, strategy).partition(XOR)
    return before + definition + after.replace(XOR, "")


def _words(game: Game, strategy: Strategy) -> str:
    if isinstance(strategy, kinds.Mixture):
        return _mixture(game, strategy)
    if isinstance(strategy, kinds.Moves):
        return plan_words(game, strategy)
    words = group_words(game, groups := tellings(game, strategy))
    if stack_height(game.rules) > 1 and " = " in words:
        words = f"Each hat is also shown in binary, where the places count from 0 at the right.\n{words}"
    if game.script.rounds > 1 and all(group.is_for_one_round for group in groups):
        words += "\nWhoever passes in round 1 keeps passing."
    return words


def _mixture(game: Game, mixture: kinds.Mixture) -> str:
    plans = []
    for number, (chance, plan) in enumerate(mixture.parts[:MOST_ROWS], 1):
        lines = _words(game, plan).split("\n")
        listed = "".join(f"\n  {line}" if line.startswith("- ") else f"\n- {line}" for line in lines)
        plans.append(f"Plan {number}, with chance {readable(chance)}:{listed if lines[1:] else f' {lines[0]}'}")
    rest = f"And {{}} more, which {EXPORT_TABLE} writes out."
    lead = f"The team's coins pick one of {counted(len(mixture.parts), 'plan')}, which all then follow."
    return "\n".join([lead, *abridged(plans, MOST_ROWS, rest, len(mixture.parts))])


def group_words(game: Game, groups: Sequence[Telling[Any]]) -> str:
    """The statements of these groups, each after the names of those who follow it."""
    if list(groups[0].seats) == list(range(game.n)):
        return groups[0].statement()
    lines = []
    for (words, order), run in groupby(groups, key=lambda group: (group.statement(), order_of(group.seats))):
        alike = list(run)
        seated = [group.seats for group in alike]
        if isinstance(alike[0], Voter) or (words.startswith("Always") and "\n" not in words):
            who = seat_names(game.players, sorted(chain(*seated)))
        else:
            who = _who_plays(game, seated, ", in that order" if order == "that order" else "")
        lines.append(f"{who}:" + (f"\n{words}".replace("\n", "\n- ") if "\n" in words else f" {words}"))
    return "\n".join(lines)


def _who_plays(game: Game, groups: Sequence[Sequence[int]], order: str) -> str:
    """Who plays a rule together, and whom they leave out of it."""
    players, what = game.players, "hat" if len(game.script.speakers) == 1 else "hat and answer"
    names = [seat_names(players, group) for group in groups]
    if len(groups) == 1:
        outside = sorted(set(range(game.n)) - set(groups[0]))
        ignored = f"the {what} of {'each of ' if len(outside) > 1 else ''}{seat_names(players, outside)}"
        if len(outside) > _MOST_IGNORED:
            ignored = f"every {what} outside the group"
        return f"Among {names[0]}{order}" + (f", ignoring {ignored}" if outside else "")
    seated = list(chain(*groups))
    if len(groups) > 3 and len(set(map(len, groups))) == 1 and seated == list(range(seated[0], seated[-1] + 1)):
        names[2:-1] = ["..."] if numbered(players, seated) else names[2:-1]
    return f"In each of {len(groups)} groups ({'; '.join(names)}){order}, ignoring every {what} outside the group"
