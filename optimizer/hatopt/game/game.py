"""A game: who sees and hears whom, the odds of the hats and the answers, with no list of deals."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import combinations
from math import comb, gcd, lcm, prod

import numpy as np

from hatopt.arguments.calls import public
from hatopt.expressions import evaluate
from hatopt.expressions.vectorize import Array, on_rows
from hatopt.game.networks import by_player, networks_in
from hatopt.rules import limits
from hatopt.rules.numbers import Json, Number
from hatopt.rules.resolve import resolve
from hatopt.rules.rules import Answer, Rules
from hatopt.rules.script import Menu, Relation, Script, Seats
from hatopt.rules.work import Meter, steps_a_pair
from hatopt.runtime.errors import NotSupported, TooLarge, naming
from hatopt.slips.proofreading import slip_warnings
from hatopt.verifier.entry import Referee


@lru_cache(maxsize=64)
def _combinations(choices: Sequence[int], count: int) -> tuple[Answer, ...]:
    return tuple(combinations(choices, count))


def guesses_on(menu: Menu) -> Sequence[Answer]:
    """The answers on the menu, other than a pass."""
    return _combinations(menu.values, menu.picks) if menu.picks else menu.values


def related(relation: Relation, n: int) -> tuple[Seats, ...]:
    """For each seat, the others to whom the relation leads."""
    seats = tuple(range(n))
    match relation:
        case tuple():
            return tuple(tuple(j for j in row if j != i) for i, row in enumerate(relation))
        case "all":
            return tuple(seats[:i] + seats[i + 1 :] for i in seats)
        case "line":
            return tuple(seats[i + 1 :] for i in seats)
        case "ring":
            return tuple(tuple(sorted({(i - 1) % n, (i + 1) % n} - {i})) for i in seats)
        case str():
            return ((),) * n
    holds = evaluate.function(relation, Meter(steps_a_pair(n)))
    return tuple(tuple(j for j in seats if j != i and holds(i=i, j=j)) for i in seats)


class Game:
    """A checked game. `load_game` makes one; its attributes other than `keys`, `players` and `warnings` are internal.

    It plays its keys just as they are written, as a stored result needs. Only `load_game` corrects or refuses a slip.
    """

    @public
    def __init__(self, keys: Mapping[str, object]) -> None:
        constant = partial(evaluate.constant, meter=Meter(average=0))
        if graphs := networks_in(keys):
            keys = {**keys, **dict.fromkeys(graphs, "none")}
            players = resolve(keys, constant).players
            for key, graph in graphs.items():
                with naming(key):
                    keys[key] = by_player(graph, players)
        self.rules: Rules = resolve(keys, constant)

    @classmethod
    def refereed_by(cls, referee: Referee) -> "Game":
        """The referee's game, whose deals may have chances that no file can state."""
        game = cls.__new__(cls)
        game.rules, game.referee = referee.rules, referee
        return game

    @cached_property
    def n(self) -> int:
        return len(self.rules.players)

    def __reduce__(self) -> tuple[object, ...]:
        return Game, (self.keys,)

    def __repr__(self) -> str:
        return f"Game({self.keys!r})"

    @property
    def keys(self) -> Json:
        """The game file's keys, with the params in use."""
        return dict(self.rules.stored)

    @property
    def players(self) -> tuple[str, ...]:
        return self.rules.players

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """A sentence for each slip that is played as it was written. Only the game of a stored result can have one."""
        return slip_warnings(self.rules)

    @cached_property
    def referee(self) -> Referee:
        return Referee(self.keys)

    @cached_property
    def known_facts(self) -> dict[object, bool]:
        """Where each fact keeps its answer."""
        return {}

    @property
    def script(self) -> Script:
        return self.rules.script

    @cached_property
    def sees(self) -> tuple[Seats, ...]:
        """For each seat, those whose hats it sees."""
        return related(self.script.sight, self.n)

    @cached_property
    def listens(self) -> tuple[Seats, ...]:
        """For each seat, all who are ever heard."""
        return self._audible if self.script.choices and self.script.rounds > 1 else self.hears

    @cached_property
    def hears(self) -> tuple[Seats, ...]:
        """For each seat, those who speak in an earlier turn of a round and are heard."""
        if len(self.script.speakers) < 2:
            return ((),) * self.n
        turn = {seat: number for number, group in enumerate(self.script.speakers) for seat in group}
        return tuple(tuple(j for j in audible if turn[j] < turn[i]) for i, audible in enumerate(self._audible))

    @cached_property
    def _audible(self) -> tuple[Seats, ...]:
        first, *others = [step.heard_by for step in self.script.choices] or ["all"]
        if others != [first] * len(others):
            raise NotSupported("this needs a game whose steps are all played alike")
        return related(first, self.n)

    @property
    def speaking_order(self) -> list[int]:
        return [seat for group in self.script.speakers for seat in group] or list(range(self.n))

    @cached_property
    def odds(self) -> tuple[dict[int, int], ...]:
        """For each seat, the hats that it can get, with whole weights in lowest terms. With a bag, the counts."""
        rules = self.rules
        by_size = {}
        for size in set(rules.sizes):
            weights = (rules.bag or rules.weights or (1,) * size)[:size]
            scale = lcm(*(weight.denominator for weight in weights))
            whole = [int(weight * scale) for weight in weights]
            common = 1 if rules.bag else gcd(*whole)
            by_size[size] = {rules.low + k: weight // common for k, weight in enumerate(whole) if weight}
        return tuple(by_size[size] for size in rules.sizes)

    @cached_property
    def deals_at_most(self) -> int:
        """The number of deals before `where`; with a very large bag, an upper bound on it."""
        bag, n, secrets = self.rules.bag, self.n, prod(part.size for part in self.rules.unknowns)
        if bag is None or sum(min(count, n) for count in bag) * n > 200_000:
            return prod(map(len, self.odds)) * secrets
        ways = [1] + [0] * n  # of filling that many seats from the colours so far
        for count in filter(None, bag):
            ways = [sum(comb(m, k) * ways[m - k] for k in range(min(count, m) + 1)) for m in range(n + 1)]
        return ways[n] * secrets

    def menu(self, seat: int) -> Menu:
        return self.script.menus[seat]

    @cached_property
    def can_pass(self) -> bool:
        """Whether any menu has a pass."""
        return any(menu.can_pass for menu in self.script.menus)

    def choices(self, seat: int) -> Sequence[int]:
        """What one guess may name."""
        return self.menu(seat).values

    def guesses(self, seat: int) -> Sequence[Answer]:
        """What the player may say, other than a pass."""
        return guesses_on(self.menu(seat))

    def round_answers(self, seat: int) -> list[Answer]:
        """What the player may answer in one round: each guess, and then any pass."""
        return [*self.guesses(seat), None] if self.menu(seat).can_pass else list(self.guesses(seat))

    def answers(self, seat: int) -> tuple[Answer, ...]:
        """How the player may end: each guess, once for each round in which it may be made, and last a pass."""
        guesses = tuple(self.guesses(seat)) * self.script.rounds
        return (*guesses, None) if self.menu(seat).can_pass else guesses

    @cached_property
    def widths(self) -> list[int]:
        """The length of each seat's `answers`."""
        return [len(guesses_on(menu)) * self.script.rounds + menu.can_pass for menu in self.script.menus]

    def position(self, seat: int, answer: Answer, in_round: int = 1) -> int:
        """The answer's place in `answers`."""
        if answer is None:
            return self.widths[seat] - 1
        return (guesses := self.guesses(seat)).index(answer) + len(guesses) * (in_round - 1)

    @cached_property
    def tally_scores(self) -> dict[tuple[int, int], Number] | None:
        """The score for each count of right and wrong guesses, if those are all that it reads."""
        score, n = self.rules.score, self.n
        if score is None or score.variables - {"right", "wrong", "passed"}:
            return None
        if not all(menu.names_hat for menu in self.script.menus):
            return None
        if (size := (n + 1) * (n + 2) // 2 if self.can_pass else n) > limits.TALLIES:
            raise TooLarge(f"{n} players have {size:,} ways to be right or wrong; the limit is {limits.TALLIES:,}")
        right, wrong = self._tally_columns()
        scores = on_rows(score, len(right), right=right, wrong=wrong, passed=n - right - wrong)
        exact = [evaluate.as_score(score, value) for value in scores] if scores.dtype == object else scores.tolist()
        return dict(zip(self.tallies, exact))

    def _tally_columns(self) -> tuple[Array, Array]:
        right = np.arange(self.n + 1)
        if not self.can_pass:
            return right, self.n - right
        right, guessed = np.triu_indices(self.n + 1)
        return right, guessed - right

    @cached_property
    def tallies(self) -> list[tuple[int, int]]:
        """Each count of right and wrong guesses that the rules allow."""
        right, wrong = self._tally_columns()
        return list(zip(right.tolist(), wrong.tolist()))
