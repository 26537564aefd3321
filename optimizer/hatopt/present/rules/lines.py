"""Decision lists: a player follows the first line that applies."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from hatopt.game.game import Game
from hatopt.present.phrases import capitalized, counted, listing, numbered, seat_names
from hatopt.present.rules.line_words import LineWords
from hatopt.present.rules.neighbours import neighbour_table, table_key, wants_tables
from hatopt.present.rules.telling import Telling
from hatopt.present.rules.terms import (
    XOR,
    hats_counted,
    numbering,
    order_of,
    saying_words,
    weighted,
)
from hatopt.rules.rules import Answer
from hatopt.strategies.kinds import FIRST, LAST, OBSERVED, ROUND, Feature, Row, Rule, RuleLine, Total
from hatopt.strategies.line_rules import feature, rule_by_view
from hatopt.strategies.views import last_heard, narrowed


class Lines(Telling[Rule]):
    @cached_property
    def _as_tables(self) -> bool:
        return wants_tables(self.game, self.plan, self.seats)

    @property
    def is_for_one_round(self) -> bool:
        return not self.plan.late

    def _list(self, member: int) -> Sequence[RuleLine]:
        return self.plan.lists[member % len(self.plan.lists)]

    def _words(self, member: int) -> LineWords:
        """The words for all who share the member's list. What players observe has different names from seat to seat."""
        period = len(self.seats if OBSERVED in self.plan.features else self.plan.lists)
        return LineWords(self.game, self.seats, self.seats[member % period :: period], self.plan.late)

    def statement(self) -> str:
        game, seats = self.game, self.seats
        lead = [table_key(game, seats)] if self._as_tables else list(self._terms())
        speakers: dict[str, list[int]] = {}
        for member in range(len(seats) if OBSERVED in self.plan.features else min(len(seats), len(self.plan.lists))):
            own = self._words(member)
            words = (
                neighbour_table(game, self.plan, seats, member)
                if self._as_tables
                else f" {own.sentence(self._list(member))}"
            )
            speakers.setdefault(words, []).extend(own.speakers)
        if len(speakers) == 1:
            return "\n".join([*lead, *map(str.strip, speakers)])
        return "\n".join([*lead, *(f"{_players(game, sorted(own))}:{words}" for words, own in speakers.items())])

    def _terms(self) -> Iterator[str]:
        """What a reader must know before the lines."""
        kinds, rules = {kind for kind, _ in self.plan.features}, self.game.rules
        colors = rules.colors or [str(rules.hat_name(hat)) for hat in range(len(rules.hat_values))]
        if "xor" in kinds:
            yield (
                f"Take the numbers 1 to {len(self.seats)} in {order_of(self.seats)}. {XOR}A colour's XOR is that of the "
                "numbers of those you see in it."
            )
        if (
            kinds & {"hat-after", "said-after"}
            and self.is_team
            and self.game.n > 2
            and self.game.script.sight != "ring"
        ):
            yield f"Sit round a table, so that {self.game.players[0]} is next after {self.game.players[-1]}."
        if "lowest" in kinds:
            yield "A hat's binary places count from 0 at the right. For the hat 0, take the place 0."
        totals = [say for lines in self.plan.lists for _, say in lines if isinstance(say, Total)]
        own = range(min(len(self.seats), len(self.plan.lists)))
        sentences = (self._words(member).sentence(self._list(member)) for member in own)
        if (counting := numbering(colors)) and any("remainder" in sentence for sentence in sentences):
            yield counting.strip()
        if self.game.can_pass and any(kind.startswith("said") for say in totals for (kind, _), _ in say.terms):
            yield "In a sum, a pass counts as 0."

    def reason(self) -> str:
        if (hat := self._awaited_hat()) is None:
            return ""
        color = self.game.rules.hat_name(hat)
        return (
            f"Think of the last player in the line who wears {color}. All before that player see it, and pass. That "
            f"player sees no {color} hat and has heard only passes, so guesses {color}, and is right. All after have "
            f"heard the guess, and pass. So the rule fails only when nobody wears {color}."
        )

    def is_sure(self, seat: int) -> bool:
        return seat != self.seats[0] and self._awaited_hat() is not None

    def _awaited_hat(self) -> int | None:
        """The hat, if the rule is for a line in which the first who sees none of it names it, and the others pass."""
        lines, *more = self.plan.lists
        said = {say for _, say in lines if not isinstance(say, Total)} - {None}
        if more or len(said) != 1 or not isinstance(hat := said.pop(), int):
            return None
        if set(self.plan.features) != {("count", hat), ("heard", hat)} or not self.is_line:
            return None

        def answer(seen: int, heard: int) -> object:
            counts = {"count": seen, "heard": heard}
            return next((say for tests, say in lines if all(counts[of[0]] in own for of, own in tests)), None)

        silent = [(0, 1), *((seen, 0) for seen in range(1, len(self.seats)))]
        return hat if answer(0, 0) == hat and all(answer(*view) is None for view in silent) else None

    def _value(self, row: Row, of: Feature) -> Answer | str:
        member = self.member(row)
        scope = rule_by_view(self.game, self.plan, self.seats).scope(member)
        return feature(self.game, self.seats, member, narrowed(row.view, self.seats, scope), of)

    def _tried(self, row: Row) -> Iterator[tuple[list[Feature], Answer | Total]]:
        """The stated lines up to the one that applies. Each has the features that settle it, and its answer."""
        for tests, say in self._words(self.member(row)).lines(self._list(self.member(row))):
            failed = [test.of for test in tests if self._value(row, test.of) not in test.values]
            yield failed[:1] or [test.of for test in tests], say
            if not failed:
                return

    def _is_mirrored(self, row: Row) -> bool:
        words = self._words(self.member(row))
        return bool(words.mirrored(list(words.lines(self._list(self.member(row))))))

    def notes(self, row: Row) -> list[str]:
        if self._is_mirrored(row):
            return [f"see {listing(self._count(row, hat) for hat in self.hats)}"]
        tried = list(self._tried(row))
        summed = [of for _, say in tried[-1:] if isinstance(say, Total) for of, _ in say.terms]
        return self._read(row, [*(of for own, _ in tried for of in own if of != ROUND), *summed])

    def _count(self, row: Row, hat: int) -> str:
        count = sum(row.view.seen.get(seat) == hat for seat in self.seats)
        return hats_counted(self.game.rules, hat, count)

    def _read(self, row: Row, features: Sequence[Feature]) -> list[str]:
        """What the player finds of these features."""
        rules, seats, member, steps = self.game.rules, self.seats, self.member(row), []
        heard = [said for other, said in last_heard(self.game, row.seat, row.view).items() if other in seats]
        hats, answers = set[int](), set[int]()
        for of in features:
            match of:
                case ("count" | "parity", int(hat)):
                    steps.append(f"see {self._count(row, hat)}")
                case ("xor", int(hat)):
                    steps.append(f"get the XOR {self._value(row, of)} for {rules.hat_name(hat)}")
                case ("heard", said):
                    who = counted(heard.count(said), "player") if said in heard else "nobody"
                    steps.append(f"hear {who} {saying_words(rules, said)}")
                case ("sum", _):
                    steps.append(f"see a sum of {sum(row.view.seen.get(seat, 0) for seat in seats)}")
                case ("heard-sum", _):
                    steps.append(f"hear a sum of {sum(said for said in heard if isinstance(said, int))}")
                case ("hat" | "said" | "lowest" | "hat-after" | "said-after" as kind, int(place)):
                    other = seats[(place + member if kind.endswith("-after") else place) % len(seats)]
                    (answers if kind.startswith("said") else hats).add(other)
                case _ if of in (FIRST, LAST):
                    steps.append(f"are {'' if self._value(row, of) else 'not '}the {of[0]} player")
                case _ if of == ROUND:
                    steps.append(f"are in round {row.view.round}")
        return [*dict.fromkeys(steps), *self.view(row, hats, answers, OBSERVED in features)]

    def working(self, row: Row) -> list[str]:
        *_, (_, say) = self._tried(row)
        if not isinstance(say, Total):
            return []
        terms = self._words(self.member(row)).terms(say)
        values = [(times, value if isinstance(value := self._value(row, of), int) else 0) for of, times in terms]
        parts = [weighted(times, value) for times, value in values]
        total = sum(times * value for times, value in values)
        sums = [(" + ".join([*parts, str(plus)] if plus or not parts else parts), total + plus) for plus in say.plus]
        return [f"get {listing(text if text == str(result) else f'{text} = {result}' for text, result in sums)}"]

    def cases(self, row: Row) -> list[str]:
        if self._as_tables or self._is_mirrored(row):
            return []
        clauses, tried = self._words(self.member(row)).cases(self._list(self.member(row))), list(self._tried(row))
        found = []
        for number, (clause, (features, _)) in enumerate(zip(clauses, tried), 1):
            since = f": you {listing(steps)}" if (steps := self._read(row, features)) else ""
            verdict = "applies" if number == len(tried) else "does not apply"
            found.append(
                f'"{capitalized(clause)}" {verdict}{since}.' if features else f'That leaves "Otherwise {clause}".'
            )
        return found if len(clauses) > 1 else []


def _players(game: Game, seats: Sequence[int]) -> str:
    """Their names or, for many at even steps, `Players 1, 4, 7, ..., 28`."""
    steps = {b - a for a, b in pairwise(seats)}
    if len(seats) < 5 or len(steps) > 1 or steps == {1}:
        return seat_names(game.players, seats)
    counting = "" if numbered(game.players, seats) else " in seat order"
    return f"Players {', '.join(str(seat + 1) for seat in seats[:3])}, ..., {seats[-1] + 1}{counting}"
