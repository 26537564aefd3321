"""Walks a game of moves to find who chooses when, and knowing what. A guess after the moves is one more choice."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from hatopt.expressions import evaluate
from hatopt.expressions.evaluate import Value
from hatopt.game.game import Game
from hatopt.rules.moves import options_in
from hatopt.rules.rules import observed_text
from hatopt.rules.script import Act, Seats, Sharing
from hatopt.rules.syntax import Expression

Options = tuple[Value, ...]


class Observation(NamedTuple):
    before: Act | None
    """The move that it comes with. None for the opening."""
    about: Expression


class Situation(NamedTuple):
    """The view in which a choice is made: a value for each of its `sees`, `observed` and `known`."""

    seen: tuple[int, ...]
    observed: tuple[Value, ...]
    known: tuple[Value, ...]

    @property
    def key(self) -> str:
        """How a table names it: the hats `0 1`, then any choices known `|2 (0,1)` and any observations `;3`."""
        seen, observed, known = (" ".join(map(option_word, part)) for part in self)
        return seen + (f"|{known}" if known else "") + (f";{observed}" if observed else "")


@lru_cache(maxsize=4096)
def option_word(value: Value) -> str:
    """How a table names it: `2`, `1/2`, `(0,1)` or `pass`."""
    return "pass" if value is None else observed_text(value)


@dataclass(frozen=True, eq=False, repr=False)
class Choice:
    """One player's part in a move, or their guess."""

    number: int
    """Its place in the order of play."""
    seat: int
    act: Act | None
    """None for a guess."""
    options: Options | Expression
    """An expression if they vary."""
    sharing: Sharing | None
    sees: Seats
    observed: tuple[Observation, ...]
    known: tuple["Choice", ...]
    """The earlier choices that the player has made or heard."""
    named: Mapping[str, "Choice"]
    """The game's choices, by the variables that stand for them."""

    @cached_property
    def inputs(self) -> list["Choice"]:
        """The earlier choices that, with the deal, settle the situation and the options."""
        about = [self.options, *(each.about for each in self.observed)]
        read = {name for each in about if isinstance(each, Expression) for name in each.variables - {"hats"}}
        return with_inputs((*self.known, *map(self.named.__getitem__, read)))


def with_inputs(choices: Iterable[Choice]) -> list[Choice]:
    """In the order of play, with all that is needed to tell what their options are."""
    found = set(choices)
    found.update(*(choice.inputs for choice in found if isinstance(choice.options, Expression)))
    return sorted(found, key=lambda choice: choice.number)


@lru_cache(maxsize=2)
def choices_of(game: Game) -> list[Choice]:
    """In the order of play."""
    script, seats = game.script, range(game.n)
    observed = [[Observation(None, about)] if (about := script.observed(seat)) else [] for seat in seats]
    known: list[list[Choice]] = [[] for _ in seats]
    choices: list[Choice] = []
    named: dict[str, Choice] = {}

    def choose(seat: int, act: Act | None, options: Options | Expression, sharing: Sharing | None) -> Choice:
        view = game.sees[seat], tuple(observed[seat]), tuple(known[seat])
        choices.append(Choice(len(choices), seat, act, options, sharing, *view, named))
        return choices[-1]

    for act in script.acts:
        for seat, about in zip(act.seats, act.sees):
            observed[seat].append(Observation(act, about))
        for choice in [choose(seat, act, _options(own), act.sharing) for seat, own in zip(act.seats, act.options)]:
            named[act.variable(choice.seat)] = choice
            for hearer in {choice.seat, *act.heard_by}:
                known[hearer].append(choice)
    guesses: dict[int, Choice] = {}
    for step in script.choices:
        for seat in step.seats:
            known[seat] += [guesses[other] for other in game.hears[seat]]
            guesses[seat] = choose(seat, None, tuple(game.round_answers(seat)), step.sharing)
    return choices


def _options(written: Expression) -> Options | Expression:
    return options_in(written, evaluate.constant(written)) if written.fixed else written


def read_by(expressions: Iterable[Expression], choices: Iterable[Choice]) -> tuple[Choice, ...]:
    """Those of the choices that the expressions read."""
    variables = set[str]().union(*(expression.variables for expression in expressions))
    return tuple(choice for choice in choices if choice.act and choice.act.variable(choice.seat) in variables)


def guesses_of(game: Game) -> list[Choice]:
    """By seat. Empty if nobody guesses."""
    return sorted((choice for choice in choices_of(game) if not choice.act), key=lambda choice: choice.seat)


def shared_situation(game: Game, choice: Choice, situation: Situation) -> Hashable:
    """The same for two situations exactly when they must get the same choice."""
    if choice.sharing is None:
        return choice, situation

    def whose(seat: int) -> int:
        return (seat - choice.seat) % game.n if choice.sharing is Sharing.CLOCKWISE else seat == choice.seat

    def step(act: Act | None) -> Hashable:
        return act and (act.name, act.round)

    seen = Counter(zip(map(whose, choice.sees), situation.seen))
    known = Counter((step(each.act), whose(each.seat), value) for each, value in zip(choice.known, situation.known))
    observed = zip((step(each.before) for each in choice.observed), situation.observed)
    return step(choice.act), frozenset(seen.items()), tuple(observed), frozenset(known.items())
