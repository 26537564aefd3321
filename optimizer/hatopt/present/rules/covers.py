"""Rules for two colours that bet against a set of deals."""

from collections.abc import Sequence
from functools import cached_property, reduce
from operator import xor
from typing import TypeVar

from hatopt.game.facts import all_can_pass, has_independent_hats, has_one_plan, is_plain
from hatopt.game.game import Game
from hatopt.present.phrases import bracketed, counted, listing
from hatopt.present.rules.cover_forms import FEW_LOST, folded, taking
from hatopt.present.rules.telling import MOST_NAMED, Telling
from hatopt.present.rules.terms import (
    EXPORT_PYTHON,
    XOR,
    order_of,
)
from hatopt.strategies.kinds import Bets, Cover, Row, Rule, StrategyTable
from hatopt.strategies.playing import play_alone

_Coded = TypeVar("_Coded", bound=Cover | Bets)
_MOST_LISTED = 512
_MOST_SPELT = 4
_OPPOSITE = {None: ["000", "111"], 0: ["011", "100"], 1: ["010", "101"], 2: ["001", "110"]}
_AVOID = "If just one of your two colours would lose that bet, guess the other; otherwise pass."
_WHY = (
    "A player speaks only if one of their two colours would lose the bet and the other would not, and names the other. "
    "So while the bet holds nobody is wrong, and somebody is right whenever changing one hat would lose it. When the "
    "bet is lost, all who speak are wrong together."
)


def cover_telling(game: Game, plan: Cover, seats: Sequence[int]) -> Telling[Cover]:
    code = Code(game, cover := folded(plan), seats)
    if not cover.columns:
        return Deals(game, cover, seats)
    # For a player with the number 0, both of the short rule's cases would apply at once.
    return Hamming(game, cover, seats) if code.lost == [0] and all(code.numbers) else code


def as_trio(game: Game, plan: Cover | Rule | StrategyTable, seats: Sequence[int]) -> "Trio | None":
    """The rule of three players that gives the plan's answers, if one does."""
    if len(seats) != 3 or any(not game.rules.sizes[seat] == len(game.odds[seat]) == 2 for seat in seats):
        return None
    playable = is_plain(game, but_for=(has_one_plan,)) and has_independent_hats(game) and all_can_pass(game)
    if not (playable and all(set(seats) <= {seat, *game.sees[seat]} for seat in seats)):
        return None
    said = play_alone(game, plan, seats)
    found = (odd for odd, lost in _OPPOSITE.items() if play_alone(game, Cover(lost), seats) == said)
    return next((Trio(game, odd, seats) for odd in found), None)


class Trio(Telling[int | None]):
    """Three players bet against two opposite deals. The plan is the member who is the odd one out in those, if any is."""

    @property
    def _names(self) -> list[str]:
        """That of the odd one out comes first."""
        return [self.game.players[self.seats[k]] for k in sorted(range(3), key=lambda k: k != self.plan)]

    def statement(self) -> str:
        if self.plan is None:
            return "If you see two alike, guess the other colour; otherwise pass."
        odd, *rest = self._names
        return (
            f"If {odd} sees two alike, {odd} guesses that colour. If {listing(rest, 'or')} sees two different colours, "
            f"they guess the one that {odd} wears. Otherwise pass."
        )

    def reason(self) -> str:
        if self.plan is None:
            return (
                "If the three hats are all alike, all three see two alike, and all are wrong. In any other deal one hat "
                "is the odd one out. Only its wearer sees two alike, and that player is right."
            )
        odd, *rest = self._names
        return (
            f"If {odd}'s hat is the odd one out, all three guess, and all are wrong. If the hats are all alike, only "
            f"{odd} guesses, and is right. If {listing(rest, 'or')} is the odd one out, only the other of those two "
            f"guesses, and is right to copy {odd}."
        )

    def notes(self, row: Row) -> list[str]:
        return self.view(row, self.seats)

    def working(self, row: Row) -> list[str]:
        return [f"find them {'alike' if len(set(self.seen(row).values())) == 1 else 'different'}"]


class _Avoiding(Telling[Cover]):
    @property
    def is_simple(self) -> bool:
        return len(self.plan.lost) <= FEW_LOST

    def reason(self) -> str:
        if not (lost := self.plan.lost):
            return ""
        steps = [int(column, 2) for column in self.plan.columns] or [1 << k for k in range(len(lost[0]))]
        near = {int(word, 2) ^ step for word in lost for step in (0, *steps)}
        if len(near) < 1 << len(lost[0]):
            return _WHY
        return f"{_WHY} The bet is chosen so that any deal that wins it is one hat away from losing it."

    def listed(self, items: Sequence[object]) -> str:
        if len(items) > _MOST_LISTED:
            return f"one of the {len(items):,} that {EXPORT_PYTHON} writes out"
        return listing(items, "or")

    def losing(self, losers: Sequence[bool]) -> str:
        """The last step, from whether each of the player's two colours would lose the bet."""
        which = (
            "either colour" if all(losers) else f"only {self.colors[losers[1]]}" if any(losers) else "neither colour"
        )
        return f"find that {which} would lose the bet"


class Deals(_Avoiding):
    def _deal(self, word: str) -> str:
        return bracketed(self.colors[int(digit)] for digit in word) if len(word) <= _MOST_SPELT else word

    def statement(self) -> str:
        if not self.plan.lost:
            return "Always pass."
        digits = f", with 0 for {self.colors[0]} and 1 for {self.colors[1]}" if len(self.seats) > _MOST_SPELT else ""
        deals = self.listed(list(map(self._deal, self.plan.lost)))
        return f"Read the hats in {order_of(self.seats)}{digits}. Bet that they are not {deals}. {_AVOID}"

    def _word(self, row: Row, own: object) -> str:
        seen = self.seen(row)
        return "".join(str(seen.get(k, own)) for k in range(len(self.seats)))

    def notes(self, row: Row) -> list[str]:
        return (
            [f"read the hats as {self._word(row, '?')}"]
            if len(self.seats) > _MOST_SPELT
            else self.view(row, self.seats)
        )

    def working(self, row: Row) -> list[str]:
        return [self.losing([self._word(row, own) in self.plan.lost for own in (0, 1)])] if self.plan.lost else []


class Numbered(Telling[_Coded]):
    """A rule in which each member has a number."""

    @cached_property
    def numbers(self) -> list[int]:
        return [int(column, 2) for column in self.plan.columns]

    @property
    def taking(self) -> str:
        return taking(self.numbers, [self.game.players[seat] for seat in self.seats], order_of(self.seats))

    @property
    def sharing(self) -> str:
        """What lets a reason speak of one player for each number."""
        if len(set(self.numbers)) == len(self.numbers):
            return ""
        return "Players who share a number do equally well in every deal, so count them as one. "

    def marked(self, row: Row) -> list[int]:
        """The numbers of those whom the player sees in the second colour."""
        return [self.numbers[k] for k, place in self.seen(row).items() if place]

    def totals(self, row: Row) -> tuple[int, int]:
        """The XOR of the numbers of all in the second colour, for each colour of the player's own."""
        return (seen := reduce(xor, self.marked(row), 0)), seen ^ self.numbers[self.member(row)]

    def notes(self, row: Row) -> list[str]:
        marked, color, total = self.marked(row), self.colors[1], self.totals(row)[0]
        if len(marked) > MOST_NAMED:
            where = "" if self.is_team else " in the group"
            seen = f"see {counted(len(marked), f'{color} hat')}{where} whose numbers XOR to {total}"
        elif len(marked) > 1:
            seen = f"get {' XOR '.join(map(str, marked))} = {total} from the {color} hats"
        else:
            seen = f"get {total} from {'the one' if marked else 'seeing no'} {color} hat"
        return [f"have the number {self.numbers[self.member(row)]}", seen]

    @property
    def hamming_rule(self) -> str:
        first, second = self.colors
        return (
            f"{self.taking} {XOR}XOR the numbers of the {second} hats that you see. If that gives 0, guess {second}; "
            f"if it gives your own number, guess {first}"
        )

    def hamming_case(self, row: Row) -> list[str]:
        with_first, with_second = self.totals(row)
        return [f"find that it is {'neither 0 nor ' if with_second else ''}your own number"] if with_first else []


class Code(Numbered[Cover], _Avoiding):
    @cached_property
    def lost(self) -> list[int]:
        return [int(word, 2) for word in self.plan.lost]

    def statement(self) -> str:
        if not self.lost:
            return "Always pass."
        return (
            f"{self.taking} {XOR}Bet that the XOR of the numbers of all the {self.colors[1]} hats is not "
            f"{self.listed(self.lost)}. {_AVOID}"
        )

    @property
    def is_simple(self) -> bool:
        return super().is_simple and (len(self.seats) <= 2 * MOST_NAMED or self.numbers == sorted(self.numbers))

    @property
    def is_perfect(self) -> bool:
        """Whether each deal that wins the bet has just one player whose other hat would lose it."""
        size = len(self.seats)
        has_every_number = sorted(self.numbers) == list(range(1, 1 << size.bit_length()))
        return has_every_number and len(self.lost) == 1 and self.lost[0] <= size

    def reason(self) -> str:
        if not self.is_perfect:
            return super().reason()
        size, [bad] = len(self.seats), self.lost
        return (
            f"Call the XOR of the numbers of all the {self.colors[1]} hats the deal's total. "
            f"It is from 0 to {size}, and the team bets that it is not {bad}. "
            "Changing one player's hat XORs the total with that player's number, and a player speaks only if one of their "
            f"two colours would make it {bad}. If the total is not {bad}, just one number from 1 to {size} turns it into "
            f"{bad}. So exactly one player speaks, the one with that number, and is right. If the total is {bad}, all {size} "
            "speak, and all are wrong."
        )

    def working(self, row: Row) -> list[str]:
        totals = self.totals(row)
        made = listing(f"{total} with {color}" for total, color in zip(totals, self.colors))
        return [f"make the whole XOR {made}", self.losing([total in self.lost for total in totals])]


class Hamming(Code):
    def statement(self) -> str:
        return f"{self.hamming_rule}; otherwise pass."

    def reason(self) -> str:
        lead = f"The team bets that the XOR of the numbers of all the {self.colors[1]} hats is not 0. "
        return super().reason() if self.is_perfect else lead + super().reason()

    def working(self, row: Row) -> list[str]:
        return self.hamming_case(row)
