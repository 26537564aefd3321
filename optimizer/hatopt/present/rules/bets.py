"""Rules that bet on sums by binary place. The codes that have a name have short statements of their own."""

from collections.abc import Sequence
from itertools import cycle

from hatopt.game.game import Game
from hatopt.present.phrases import bracketed, counted, listing, parity
from hatopt.present.rules.covers import Numbered
from hatopt.present.rules.terms import EXPORT_PYTHON, numbering
from hatopt.strategies import codes
from hatopt.strategies.kinds import Bets, Row

_MOST_TOTALS = 64


def is_lenstra_seroussi(plan: Bets, q: int) -> bool:
    size = len(set(plan.columns))
    fits = _is_full(size) and len(plan.against[0]) == (q - 1) ** size.bit_length()
    return fits and _bets_of(plan) == _bets_of(codes.lenstra_seroussi(size, q))


def is_majority(plan: Bets, q: int) -> bool:
    size = len(set(plan.columns))
    return q == 2 and _is_full(size) and _bets_of(plan) == _bets_of(codes.hamming_majority(size))


def _is_full(size: int) -> bool:
    return size > 1 and size in codes.code_sizes(size)


def _bets_of(plan: Bets) -> set[tuple[str, tuple[int, ...]]]:
    """Each number with its bet, however many players take it."""
    return set(zip(plan.columns, cycle(map(tuple, plan.against))))


def bet_telling(game: Game, plan: Bets, seats: Sequence[int]) -> Numbered[Bets]:
    q = len(game.odds[seats[0]])
    kind = Majority if is_majority(plan, q) else SomeZero if is_lenstra_seroussi(plan, q) else PlaceSums
    return kind(game, plan, seats)


class Majority(Numbered[Bets]):
    """Hamming's rule, in which those who would pass split their guesses evenly."""

    def statement(self) -> str:
        first, second = self.colors
        return (
            f"{self.hamming_rule}. Otherwise XOR your own number in as well. If that makes it larger, guess "
            f"{second} if your number is odd and {first} if it is even. If it makes it smaller, guess the other way."
        )

    def reason(self) -> str:
        size = len(set(self.numbers))
        return (
            f"{self.sharing}Call the XOR of the numbers of all the {self.colors[1]} hats the deal's total. The team bets "
            f"that it is not 0. If it is 0, all {size} are wrong together. If not, the player whose number is the total "
            "is right, as that player's other colour would make it 0.\n"
            "The rest split evenly. Each has two totals to choose from: an odd number goes for the larger, and an even "
            "number for the smaller. Pair the numbers 2 and 3, 4 and 5, and so on. The two of a pair have the same "
            "highest binary 1, so the true total is the larger for both or for neither, and by this just one of them "
            "would be right. If the total is odd, that stands, and number 1 is right too. If it is even, number 1 is "
            "wrong, but the player whose number is the total is right as well as their partner. "
            f"Either way {size // 2 + 1} are right and {size // 2} wrong."
        )

    def working(self, row: Row) -> list[str]:
        before, after = self.totals(row)
        if not (before and after):
            return self.hamming_case(row)
        kind = parity(self.numbers[self.member(row)])
        return [f"take it {'up' if after > before else 'down'} to {after} with your own {kind} number"]


class PlaceSums(Numbered[Bets]):
    aim = "win the bet"

    @property
    def places(self) -> int:
        return len(self.plan.columns[0])

    @property
    def sums(self) -> str:
        return (
            f"{numbering(self.colors)}{self.taking} Write them in binary with {counted(self.places, 'place')}. For each "
            "place, add up the hats of those whose number has a 1 there, and keep the remainder on division by "
            f"{len(self.hats)}: that is the place's sum."
        )

    def statement(self) -> str:
        return f"{self.sums} {self._bets()} If just one colour of your own hat would win your bet, guess it; otherwise pass."

    def _bets(self) -> str:
        q, against = len(self.hats), self.plan.against
        if (count := sum(map(len, against))) > _MOST_TOTALS:
            return f"Bet that the sums are not on your list. {EXPORT_PYTHON} writes out all {count:,} entries."
        units = [q**place for place in reversed(range(self.places))]
        lists = [listing((bracketed(total // unit % q for unit in units) for total in own), "or") for own in against]
        if len(lists) == 1:
            return f"Bet that the sums, from left to right, are not {lists[0]}."
        return f"In turn, the players bet that the sums, from left to right, are: not {'; not '.join(lists)}."

    def reason(self) -> str:
        return (
            "A player speaks only if just one of their colours would win their bet, and names it. So whoever wins their "
            "bet is never wrong, and whoever loses it is never right."
        )

    def _sums(self, row: Row, own: int) -> list[int]:
        hats, columns = self.seen(row) | {self.member(row): own}, self.plan.columns
        return [
            sum(hat for k, hat in hats.items() if columns[k][at] == "1") % len(self.hats) for at in range(self.places)
        ]

    def notes(self, row: Row) -> list[str]:
        member = self.member(row)
        return [
            f"have the number {self.numbers[member]} = {self.plan.columns[member]}",
            f"get the sums {bracketed(self._sums(row, 0))} from the other hats",
        ]

    def working(self, row: Row) -> list[str]:
        q, against = len(self.hats), self.plan.against[self.member(row) % len(self.plan.against)]
        totals = (sum(each * q**k for k, each in enumerate(self._sums(row, own)[::-1])) for own in range(q))
        good = [color for color, total in zip(self.colors, totals) if total not in against]
        which = listing(good, "or") if good[1:] else f"only {good[0]}" if good else "no colour"
        return [f"find that {'any colour' if len(good) == q else which} would {self.aim}"]


class SomeZero(PlaceSums):
    """Lenstra and Seroussi's code."""

    aim = "leave a sum at 0"

    def statement(self) -> str:
        return f"{self.sums} If just one colour of your own hat would make any of the sums 0, guess it; otherwise pass."

    def reason(self) -> str:
        q = len(self.hats)
        return (
            f"This is Lenstra and Seroussi's code. {self.sharing}The team bets that at least one of the {self.places} "
            "sums is 0. If so, nobody is wrong, since each player's true colour makes a sum 0. And one player's number "
            "has its 1s at just the places whose sums are 0. Any other colour of theirs would spoil them all, so that "
            "player guesses, and is right. The bet fails only when no sum is 0, which with equally likely colours has "
            f"chance ({q - 1}/{q})^{self.places}."
        )
