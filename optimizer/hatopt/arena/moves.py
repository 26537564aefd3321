"""Walks a script to find who chooses when, from what, and knowing what."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain

from hatopt.game.game import Game, guesses_on, related
from hatopt.game.views import Viewpoint
from hatopt.rules.rules import Answer
from hatopt.rules.script import Choose, Menu, Observe, Relation, See
from hatopt.runtime.errors import NotSupported


@dataclass(frozen=True, eq=False, repr=False)
class Move:
    """One player's part in a `Choose` step. With all that they have observed and heard, it makes a decision point.

    Its answer is how the player stands after it: a guess of an earlier move, a guess from this menu or, last, a pass.
    """

    seat: int
    round: int
    menu: Menu
    viewpoint: Viewpoint
    inputs: tuple["Move", ...]
    """The latest move of each player who has been heard, by seat, and then `before`."""
    before: "Move | None"
    """The player's own move before this one."""

    @cached_property
    def kept(self) -> int:
        """How many of its answers are guesses of earlier moves. One who has guessed chooses no more."""
        return self.before.kept + self.before.guesses if self.before else 0

    @cached_property
    def guesses(self) -> int:
        """How many guesses the menu has."""
        return len(guesses_on(self.menu))

    @cached_property
    def width(self) -> int:
        return self.kept + self.guesses + self.menu.can_pass

    @cached_property
    def answers(self) -> list[tuple[Answer, int | None]]:
        """Each answer with the round in which it was given. A pass has no round."""
        earlier = self.before.answers[: self.kept] if self.before else []
        guesses = [*earlier, *((guess, self.round) for guess in guesses_on(self.menu))]
        return [*guesses, (None, None)] if self.menu.can_pass else guesses


@lru_cache(maxsize=2)
def moves_of(game: Game) -> list[Move]:
    """The moves in the order in which they are made."""
    walk = _Walk(game)
    for number, step in chain(((0, step) for step in game.script.opening), game.script.played()):
        match step:
            case See():
                walk.see(step)
            case Observe():
                walk.observe(step)
            case Choose():
                walk.choose(step, number)
            case _:
                raise NotSupported(f"a search cannot play the step `{type(step).__name__}`")
    return walk.moves


class _Walk:
    """What each player knows after the steps so far."""

    def __init__(self, game: Game) -> None:
        self.game, self.moves = game, list[Move]()
        self._viewpoints = [Viewpoint()] * game.n
        self._own: dict[int, Move] = {}
        self._spoken: list[tuple[Move, Relation]] = []
        self._heard: list[dict[int, Move]] = [{} for _ in range(game.n)]
        self._listeners = cache(self._find_listeners)

    def see(self, step: See) -> None:
        for seat, seen in enumerate(related(step.relation, self.game.n)):
            sees, observed = self._viewpoints[seat]
            self._viewpoints[seat] = Viewpoint(tuple(sorted({*sees, *seen})) if sees else seen, observed)

    def observe(self, step: Observe) -> None:
        for seat in range(self.game.n) if step.seats is None else step.seats:
            sees, observed = self._viewpoints[seat]
            self._viewpoints[seat] = Viewpoint(sees, (*observed, step.about))

    def choose(self, step: Choose, number: int) -> None:
        self._hear()
        for seat, menu in zip(step.seats, step.menus):
            before, inputs = self._own.get(seat), tuple(move for _, move in sorted(self._heard[seat].items()))
            move = Move(seat, number, menu, self._viewpoints[seat], (*inputs, before) if before else inputs, before)
            self._own[seat] = move
            self._spoken.append((move, step.heard_by))
            self.moves.append(move)

    def _hear(self) -> None:
        """Passes on the answers of the turn before. Those of the last turn are of no use to anybody."""
        for move, heard_by in self._spoken:
            for listener in self._listeners(heard_by)[move.seat]:
                self._heard[listener][move.seat] = move
        self._spoken = []

    def _find_listeners(self, heard_by: Relation) -> list[list[int]]:
        """For each seat, the others who hear it."""
        listeners: list[list[int]] = [[] for _ in range(self.game.n)]
        for seat, audible in enumerate(related(heard_by, self.game.n)):
            for speaker in audible:
                listeners[speaker].append(seat)
        return listeners


def numbered(moves: list[Move]) -> list[Move]:
    """The moves as an arena numbers them: each player's last, which is scored, and then the others round by round."""
    followed = {move.before for move in moves}
    return sorted(moves, key=lambda move: (move.round if move in followed else 0, move.seat))
