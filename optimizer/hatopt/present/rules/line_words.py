"""The lines of a `rule` strategy in words."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hatopt.game.facts import guesses_name_hats
from hatopt.game.game import Game
from hatopt.present.phrases import NUMBERS, capitalized, is_told, listing, parity, runs
from hatopt.present.rules.terms import (
    answer_words,
    hat_words,
    hats_named,
    observed_words,
    saying_words,
    weighted,
)
from hatopt.rules.rules import Answer
from hatopt.strategies.kinds import FIRST, HIDDEN, LAST, OBSERVED, ROUND, Feature, RuleLine, Total, observation_text
from hatopt.strategies.views import observations

_SUMS = {"sum": "the sum of the hats that you see", "heard-sum": "the sum of the guesses that you heard"}


def _remainder(of: Feature) -> str:
    kind, modulus = of
    return f"the remainder of {_SUMS[kind]} on division by {modulus}"


def _number(count: int) -> str:
    return NUMBERS[count] if 0 <= count < 10 else str(count)


def _how_many(counts: Sequence[int], most: int) -> str | None:
    """Words to put before a noun, if the counts have any."""
    if len(counts) > 1 and list(counts) == list(range(counts[0], most + 1)):
        return f"at least {_number(counts[0])}"
    if len(counts) > 1 and list(counts) == list(range(len(counts))):
        return f"at most {_number(counts[-1])}"
    for start in 0, 1:
        if len(counts) > 3 and list(counts) == list(range(start, most + 1, 2)):
            return f"an {parity(start)} number of"
    if len(counts) == 1:
        return f"exactly {_number(counts[0])}" if counts[0] else "no"
    return _any_of(counts, _number) if len(counts) == 2 and counts[0] else None


def _any_of(values: Sequence[int], word: Callable[[int], object] = str) -> str:
    """Rising numbers as alternatives, with long runs and progressions cut short."""
    if len(values) > 6 and len(steps := {b - a for a, b in pairwise(values)}) == 1 and steps != {1}:
        return f"{', '.join(map(str, values[:3]))}, ... or {values[-1]}"
    parts: list[object] = []
    for run in runs(values):
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else map(word, run)
    return listing(parts, "or")


_Value = Answer | str


class _Test(NamedTuple):
    of: Feature
    values: list[_Value]
    """Those of the `possible` values that pass the test."""
    possible: list[_Value]


def _whole(values: Collection[_Value]) -> list[int]:
    return sorted(value for value in values if isinstance(value, int))


_Line = tuple[list[_Test], Answer | Total]


class LineWords:
    def __init__(self, game: Game, members: Sequence[int], speakers: Sequence[int], late: bool) -> None:
        self.game, self.rules, self.members, self.speakers = game, game.rules, members, speakers
        self.place = {seat: member for member, seat in enumerate(members)}
        self.sees, self.hears = (
            {seat: [other for other in relation[seat] if other in self.place] for seat in speakers}
            for relation in (game.sees, game.listens if late else game.hears)
        )

    def sentence(self, entries: Sequence[RuleLine]) -> str:
        *cases, last = self.cases(entries) or ["never answer"]
        if last.startswith("if "):
            cases, last = [*cases, last], ""
        if not cases:
            return f"{capitalized(last)}."
        end = f"{'; o' if len(cases) == 1 else '. O'}therwise {last}" if last else ""
        return capitalized(f"{'. Otherwise, '.join(cases)}{end}.")

    def cases(self, entries: Sequence[RuleLine]) -> list[str]:
        """A clause for each line, such as `if P2 wears red, pass`."""
        lines = list(self.lines(entries))
        if mirrored := self.mirrored(lines):
            return [mirrored, self.act(lines[-1][1])]
        if len(lines) == 1 and not lines[0][0] and not isinstance(lines[0][1], Total):
            return [f"always {self.act(lines[0][1])}"]
        return [
            f"if {' and '.join(map(self._test, tests))}, {self.act(say)}" if tests else self.act(say)
            for tests, say in lines
        ]

    def lines(self, entries: Sequence[RuleLine]) -> Iterator[_Line]:
        """The lines that can apply, without the tests that always hold. A malformed line of a verified rule never does."""
        for asked, say in entries:
            ranges = ((test, self._possible(test.of)) for test in asked)
            tests = [_Test(of, [k for k in possible if k in values], possible) for (of, values), possible in ranges]
            legal = isinstance(say, Total) or any(say in self.game.answers(seat) for seat in self.speakers)
            if legal and all(test.values for test in tests):
                yield (tests := [test for test in tests if test.values != test.possible]), say
                if not tests:
                    return

    def _possible(self, of: Feature) -> list[_Value]:
        """The values that a feature can have for some speaker. An unknown feature has none."""
        if of == ROUND:
            return list(range(1, self.game.script.rounds + 1))
        if of == OBSERVED:
            values = (value for seat in self.speakers for value in observations(self.game, seat))
            return list(dict.fromkeys(observation_text(value, HIDDEN) for value in values))
        if of in (FIRST, LAST):
            return [*_whole({int(seat == self.members[0 if of == FIRST else -1]) for seat in self.speakers})]
        match of:
            case ("sum" | "heard-sum" as kind, int(modulus)):
                return list(range(modulus if any((self.sees if kind == "sum" else self.hears).values()) else 1))
            case ("xor", int()):
                return list(range(1 << len(self.members).bit_length()))
            case ("count" | "parity" | "hat" | "hat-after" | "lowest" as kind, int()):
                known = self.sees
            case ("said" | "said-after" as kind, int()) | ("heard" as kind, int() | None):
                known = self.hears
            case _:
                return []

        def options(seat: int) -> Collection[Answer]:
            return self.game.odds[seat] if known is self.sees else self.game.answers(seat)

        found: set[_Value] = set()
        for seat, others in known.items():
            if kind in ("count", "parity", "heard"):
                most = sum(of[1] in options(other) for other in others)
                found.update(range(1 + (min(most, 1) if kind == "parity" else most)))
            else:
                place = of[1]
                assert isinstance(place, int)
                place = (self.place[seat] + place) % len(self.members) if kind.endswith("-after") else place
                if (other := next((k for k in others if self.place[k] == place), None)) is None:
                    found.add(HIDDEN)
                elif kind == "lowest":
                    found.update(range(max(1, *(abs(hat).bit_length() for hat in self.game.odds[other]))))
                else:
                    found.update(options(other))
                    if known is self.hears and other not in self.game.hears[seat]:
                        found.add(HIDDEN)
        return [*_whole(found), *(value for value in (None, HIDDEN) if value in found)]

    def act(self, answer: Answer | Total) -> str:
        verb = "guess" if guesses_name_hats(self.game) else "say"
        if isinstance(answer, Total):
            return f"{verb} {self._total(answer)}"
        return "pass" if answer is None else f"{verb} {answer_words(self.rules, answer)}"

    def terms(self, total: Total) -> list[tuple[Feature, int]]:
        """The terms that can count, with no negative weight where the speakers have one number of choices."""
        q, *other = {len(self.game.choices(seat)) for seat in self.speakers}
        terms = [(of, times if other else times % q) for of, times in total.terms]
        return [(of, times) for of, times in terms if times and any(_whole(self._possible(of)))]

    def _total(self, total: Total) -> str:
        menus = {tuple(self.game.choices(seat)) for seat in self.speakers}
        terms = [weighted(times, self._term(of)) for of, times in self.terms(total)]
        q, low = len(menu := min(menus)), menu[0]
        if len(menus) == 1 and list(total.plus) == [0] and len(terms) == 1:
            [(of, times)] = self.terms(total)
            if times == 1 and set(_whole(self._possible(of))) <= set(menu):
                return terms[0]
        sums = listing(" + ".join([*terms, str(plus)] if plus or not terms else terms) for plus in total.plus)
        what = f"remainder{'s' if total.plus[1:] else ''} of {sums}"
        what += f" on division by {q if len(menus) == 1 else 'your number of choices'}"
        return f"the number from {low} up that has the {what}" if low else f"the {what}"

    def _term(self, of: Feature) -> str:
        kind, what = of
        if kind == "round":
            return "the round"
        if of in (FIRST, LAST):
            return f"(1 if you are the {kind} player, else 0)"
        if kind in _SUMS:
            same = {len(self.game.choices(seat)) for seat in self.speakers} == {what}
            return _SUMS[kind] if same else f"({_remainder(of)})"
        if kind == "heard":
            return f"the number of players whom you heard {saying_words(self.rules, what)}"
        assert isinstance(what, int)
        if kind in ("count", "parity", "xor"):
            name = self.rules.hat_name(what)
            seen = f"the number of {hats_named(self.rules, what)} that you see"
            return {"count": seen, "parity": f"(1 if {seen} is odd, else 0)", "xor": f"the XOR of {name}"}[kind]
        return self._of_player(kind, what) + (" (0 if unknown)" if HIDDEN in self._possible(of) else "")

    def _of_player(self, kind: str, what: int) -> str:
        noun, who = "answer" if kind.startswith("said") else "hat", self._who(kind, what)
        thing = f"the {noun} of {who}" if kind.endswith("-after") else f"{who}'s {noun}"
        return f"the place of the lowest 1 in {thing}" if kind == "lowest" else thing

    def _who(self, kind: str, what: int) -> str:
        return self._relative(what) if kind.endswith("-after") else self.rules.players[self.members[what]]

    def mirrored(self, lines: list[_Line]) -> str | None:
        """One clause for two lines that differ only in swapping the two colours."""
        sights, hats = set(map(len, self.sees.values())), self.game.odds[self.members[0]]
        two_colors = all(self.rules.sizes[seat] == len(self.game.odds[seat]) == 2 for seat in self.members)
        if [len(tests) for tests, _ in lines] != [1, 1, 0] or len(sights) != 1:
            return None
        if not (two_colors and guesses_name_hats(self.game)):
            return None
        (seen,), meanings = sights, {}
        for (test,), say in lines[:2]:
            if test.of[0] == "count" and isinstance(say, int):
                meanings[say] = sorted(k if test.of[1] == say else seen - k for k in _whole(test.values))
        # Each line is now: guess a colour on seeing so many of it.
        if set(meanings) != set(hats) or (counts := meanings[min(hats)]) != meanings[max(hats)]:
            return None
        if counts in ([0], [seen]) and seen > 1:
            return f"if you see {_number(seen)} alike, guess {'that' if counts == [seen] else 'the other'} colour"
        if counts != [0] and not set(counts) & {seen - k for k in counts} and (many := _how_many(counts, seen)):
            return f"if you see {many} of one colour, guess that colour"
        return None

    def _test(self, test: _Test) -> str:
        (kind, what), values, possible = test
        if kind == "round":
            return f"it is round {listing(values, 'or')}"
        if test.of == OBSERVED:
            return is_told("you are", " or ".join(self._observed(values)))
        if test.of in (FIRST, LAST):
            return f"you are {'' if values[0] else 'not '}the {kind} player"
        if kind in _SUMS:
            return f"{_remainder(test.of)} is {_any_of(_whole(values))}"
        if kind in ("count", "heard"):
            return self._count(test)
        assert isinstance(what, int)
        if kind in ("xor", "lowest"):
            subject = self._term(test.of) if kind == "xor" else self._of_player(kind, what)
            return f"{subject} is {listing(('unseen' if value == HIDDEN else value for value in values), 'or')}"
        if kind == "parity":
            return f"you see an {parity(_whole(values)[0])} number of {hats_named(self.rules, what)}"
        who = self._who(kind, what)
        sense, lack = ("see", "do not see") if kind.startswith("hat") else ("heard", "did not hear")
        if values == [HIDDEN]:
            return f"you {lack} {who}"
        if HIDDEN in values:
            return f"you {lack} that {self._clause(who, kind, [value for value in possible if value not in values])}"
        clause = self._clause(who, kind, values)
        return f"you {sense} that {clause}" if HIDDEN in possible else clause

    def _observed(self, values: Collection[_Value]) -> Collection[str]:
        told = ((seat, value) for seat in self.speakers for value in observations(self.game, seat))
        return dict.fromkeys(
            observed_words(self.game, *own) for own in told if observation_text(own[1], HIDDEN) in values
        )

    def _count(self, test: _Test) -> str:
        (kind, what), counts = test.of, _whole(test.values)
        if not (many := _how_many(counts, len(test.possible) - 1)):
            others = [k for k in _whole(test.possible) if k not in counts]
            return f"{self._term(test.of)} is {f'not {others[0]}' if len(others) == 1 else _any_of(counts)}"
        plural = "" if many.endswith(" one") else "s"
        if kind == "count" and isinstance(what, int):
            return f"you see {many} {hats_named(self.rules, what, bool(plural))}"
        return f"you heard {'nobody' if many == 'no' else f'{many} player{plural}'} {saying_words(self.rules, what)}"

    def _relative(self, steps: int) -> str:
        steps %= len(self.members)
        back = len(self.members) - steps
        circle = "round the " + ("table" if list(self.members) == list(range(self.game.n)) else "group")
        if self.game.n == 2 == len(self.members) and steps == 1:
            return "the other player"
        if 1 in (steps, back):
            return f"the {'next' if steps == 1 else 'previous'} player {circle}"
        return f"the player {_number(min(steps, back))} seats {'after' if steps <= back else 'before'} you {circle}"

    def _clause(self, who: str, kind: str, values: list[_Value]) -> str:
        if kind.startswith("hat"):
            return f"{who} wears {listing((hat_words(self.rules, hat) for hat in _whole(values)), 'or')}"
        said = [f"said {self.rules.answer_word(value)}" for value in _whole(values)]
        if None in values:
            said.append("passed")
        return f"{who} {listing(said, 'or')}"
