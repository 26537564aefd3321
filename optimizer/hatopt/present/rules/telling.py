"""What every kind of rule can tell about itself."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from hatopt.game.game import Game
from hatopt.present.phrases import abridged, is_told, listing
from hatopt.present.rules.terms import (
    by_counts,
    hat_words,
    is_whole,
    observed_words,
    saying_words,
)
from hatopt.rules.rules import Answer
from hatopt.strategies.kinds import Row
from hatopt.strategies.views import last_heard, observes

Plan = TypeVar("Plan")
MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Telling(Generic[Plan]):
    """The rule of a group that plays by itself. Notes and working are steps that follow "you", such as `see red on A`."""

    game: Game
    plan: Plan
    seats: Sequence[int]

    def statement(self) -> str:
        raise NotImplementedError

    def reason(self) -> str:
        """Why the rule as stated works, where a right guess names the player's hat. Empty if none is known."""
        return ""

    def notes(self, row: Row) -> list[str]:
        """What the player goes by."""
        return self.view(row, self.seats, self.seats, told=True)

    def working(self, row: Row) -> list[str]:
        """How that leads to their answer."""
        return []

    def cases(self, row: Row) -> list[str]:
        """A sentence for each case of the rule that the player tries."""
        return []

    def is_sure(self, seat: int) -> bool:
        """Whether the rule's form makes every guess of this player right."""
        return False

    def candidates(self, row: Row) -> Sequence[Answer]:
        """The few answers that the rule chooses between, if it narrows them."""
        return ()

    @property
    def is_simple(self) -> bool:
        """Whether the statement is the whole rule, and could be learnt by heart."""
        return is_whole(self.statement())

    @property
    def is_for_one_round(self) -> bool:
        """Whether the statement leaves unsaid what a player does after passing."""
        return True

    @property
    def is_team(self) -> bool:
        return len(self.seats) == self.game.n

    @cached_property
    def hats(self) -> list[int]:
        return list(self.game.odds[self.seats[0]])

    @cached_property
    def colors(self) -> list[str]:
        return [str(self.game.rules.hat_name(hat)) for hat in self.hats]

    def member(self, row: Row) -> int:
        return list(self.seats).index(row.seat)

    def seen(self, row: Row) -> dict[int, int]:
        """By member, the place of each hat seen among those that its wearer can get."""
        seen, odds = row.view.seen, self.game.odds
        return {k: list(odds[seat]).index(seen[seat]) for k, seat in enumerate(self.seats) if seat in seen}

    def view(self, row: Row, hats: Collection[int], answers: Collection[int] = (), told: bool = False) -> list[str]:
        """What the player sees of some seats and hears of some, and perhaps what they observe."""
        game, rules, (seat, view, _), steps = self.game, self.game.rules, row, []
        seen = {other: hat for other, hat in view.seen.items() if other in hats}
        if len(seen) > MOST_NAMED:
            steps.append(f"see {by_counts(rules, list(seen.values()))}")
        elif seen:
            steps.append(f"see {listing(f'{hat_words(rules, hat)} on {game.players[k]}' for k, hat in seen.items())}")
        heard = [
            f"{game.players[other]} {saying_words(rules, said)}"
            for other, said in last_heard(game, seat, view).items()
            if other in answers
        ]
        if heard:
            steps.append(f"hear {listing(abridged(heard, MOST_NAMED, '{} more'))}")
        if told and observes(game, seat):
            steps.append(is_told("are", observed_words(game, seat, view.observed)))
        return steps

    @cached_property
    def is_line(self) -> bool:
        """Whether each member sees just the later ones, and hears all the earlier ones."""
        game, seats = self.game, self.seats
        return all(
            set(game.sees[seat]) & set(seats) == set(seats[k + 1 :]) and set(game.hears[seat]) >= set(seats[:k])
            for k, seat in enumerate(seats)
        )


def of_another(step: str) -> str:
    """The step as it follows a player's name."""
    verb, rest = step.split(" ", 1)
    return f"{ {'are': 'is', 'have': 'has'}.get(verb, f'{verb}s') } {rest.replace('your own', 'their own')}"
