"""Rules that bet on the remainder of a sum of hats, or on the parity of their order."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import gcd
from typing import NamedTuple

from hatopt.game.game import Game
from hatopt.present.phrases import counted, listing, parity
from hatopt.present.rules.telling import MOST_NAMED, Telling
from hatopt.present.rules.terms import (
    hats_counted,
    numbering,
    order_of,
    weighted,
)
from hatopt.strategies import kinds
from hatopt.strategies.kinds import Row


class SumBet(NamedTuple):
    """Each member names the hats that give the weighted sum of all the hats one of their remainders."""

    weights: Sequence[int]
    remainders: Sequence[Sequence[int]]
    relayed: bool = False
    """Whether the first member's answer stands for their hat."""


def sum_bet(game: Game, plan: kinds.Strategy, seats: Sequence[int]) -> SumBet | None:
    """The bet that the plan comes to, if it is one."""
    size, q = len(seats), len(game.odds[seats[0]])
    shift = size * _first_number(game, seats[0])
    match plan:
        case kinds.Sum(residues):
            return SumBet([1] * size, [[(residue + shift) % q] for residue in residues])
        case kinds.Checksum(residue):
            return SumBet([1] * size, [[(residue + shift) % q]] * size, relayed=True)
        case kinds.Rule(lists) if len(lists) == size > 1 and game.rules.answers_name_hats:
            totals = [own[0].say for own in lists if own and not own[0].tests and isinstance(own[0].say, kinds.Total)]
            like = all(list(game.odds[seat]) == list(game.choices(seat)) == list(game.odds[seats[0]]) for seat in seats)
            return _common_sum(game, totals, seats) if len(totals) == size and like else None
    return None


def _common_sum(game: Game, totals: Sequence[kinds.Total], seats: Sequence[int]) -> SumBet | None:
    """The bet, if each member's total solves the first's equation for their own hat."""
    q, relayed = len(game.odds[seats[0]]), any(of == ("said", 0) for of, _ in totals[1].terms)
    weights, remainders = list[int](), []
    for member, (seat, total) in enumerate(zip(seats, totals)):
        terms = {
            ("said" if relayed and (k == 0 or other not in game.sees[seat]) else "hat", k): other
            for k, other in enumerate(seats)
            if k != member
        }
        known = all(k in (game.sees if of[0] == "hat" else game.hears)[seat] for of, k in terms.items())
        if not known or Counter(of for of, _ in total.terms) != Counter(terms.keys()):
            return None
        row = {member: 1} | {k: -times % q for (_, k), times in total.terms}
        weights = weights or [row[k] for k in range(len(seats))]
        if gcd(unit := weights[member], q) > 1 or any(row[k] * unit % q != own for k, own in enumerate(weights)):
            return None
        remainders.append(sorted(plus * unit % q for plus in total.plus))
    agreed = all(own == remainders[0][:1] for own in remainders)
    return SumBet(weights, remainders, relayed) if agreed or not relayed else None


def _first_number(game: Game, seat: int) -> int:
    """What the first hat counts for. Numbers in a row count as themselves, and anything else from 0."""
    first, last = next(iter(game.odds[seat])), max(game.odds[seat])
    in_a_row = not (game.rules.colors or game.rules.hat_values) and last - first < len(game.odds[seat])
    return first if in_a_row else 0


class Sums(Telling[SumBet]):
    """Everyone bets at once."""

    def statement(self) -> str:
        q, bets = len(self.hats), self.plan.remainders
        if all(own == bets[0] for own in bets):
            return f"{self.counting}Name {self._what} that makes {self.sum} {self.leaving(bets[0])}."
        if [list(own) for own in bets] == [[k % q] for k in range(len(bets))]:
            again = ", starting again at 0" if len(bets) > q else ""
            taken = f"In {order_of(self.seats)}, the first takes the remainder 0, the next 1, and so on{again}."
        elif self._several:
            names = (self.game.players[seat] for seat in self.seats)
            taken = (
                f"Share out the remainders: {'; '.join(f'{n} takes {listing(own)}' for n, own in zip(names, bets))}."
            )
        else:
            period = next(p for p in range(1, len(bets) + 1) if bets[p:] == bets[:-p])
            cycle = bets[:period] if len(bets) > max(MOST_NAMED, 2 * period) else bets
            again = ", and then start again" if cycle != bets else ""
            taken = f"In {order_of(self.seats)}, take the remainders {listing(own for [own] in cycle)}{again}."
        yours = "one of your remainders" if self._several else "your remainder"
        return f"{self.counting}{taken} Name {self._what} that makes {self.sum} leave {yours} on division by {q}."

    @property
    def _several(self) -> bool:
        return max(map(len, self.plan.remainders)) > 1

    @property
    def _what(self) -> str:
        return f"{'each' if self._several else 'the'} hat for yourself"

    @property
    def counting(self) -> str:
        return numbering(self.colors, _first_number(self.game, self.seats[0]))

    @property
    def sum(self) -> str:
        if set(self.plan.weights) != {1}:
            hats = (f"{self.game.players[seat]}'s hat" for seat in self.seats)
            return f"the sum {' + '.join(map(weighted, self.plan.weights, hats))}"
        return "the sum of all the hats" if self.is_team else "the sum of the group's hats"

    def leaving(self, remainders: Sequence[int]) -> str:
        if list(remainders) == [0]:
            return f"a multiple of {len(self.hats)}"
        return f"leave the remainder {listing(remainders, 'or')} on division by {len(self.hats)}"

    def reason(self) -> str:
        q, bets = len(self.hats), Counter(k for own in self.plan.remainders for k in own)
        lead = (
            f"On division by {q} the sum leaves exactly one of {q} remainders. Nobody sees the whole sum, but a player "
            "is right just when they bet on the true remainder."
        )
        least, most = min(bets[k] for k in range(q)), max(bets.values())
        if least == most:
            return f"{lead} Each is taken by {counted(most, 'player')}, so every deal has exactly {most} right."
        if set(bets.values()) == {len(self.seats)}:
            return f"{lead} All make the same bet, so they are all right together or all wrong together."
        return f"{lead} Each is taken by {least} to {most} players, so every deal has {least} to {most} right."

    def known(self, row: Row) -> dict[int, int]:
        """By member, the place of each other hat, or of the answer that stands for it."""
        seen = self.seen(row)
        if not self.plan.relayed:
            return seen
        heard = {k: row.view.heard.get(seat) for k, seat in enumerate(self.seats) if k == 0 or k not in seen}
        return seen | {k: self.hats.index(said) for k, said in heard.items() if isinstance(said, int)}

    def _terms(self, row: Row) -> list[tuple[int, int]]:
        first = _first_number(self.game, row.seat)
        return [(self.plan.weights[k], first + place) for k, place in sorted(self.known(row).items())]

    def notes(self, row: Row) -> list[str]:
        terms = self._terms(row)
        total = sum(weight * hat for weight, hat in terms)
        if not 1 < len(terms) <= MOST_NAMED + 1:
            return [f"find that the other hats come to {total}"]
        return [f"add up {' + '.join(weighted(*term) for term in terms)} = {total}"]

    def working(self, row: Row) -> list[str]:
        q, weight, bets = len(self.hats), self.plan.weights[self.member(row)], self.plan.remainders[self.member(row)]
        total, first = sum(times * hat for times, hat in self._terms(row)), _first_number(self.game, row.seat)
        own = [hat for hat in range(first, first + q) if (total + weight * hat) % q in bets]
        needed, made = listing((weighted(weight, hat) for hat in own), "or"), (total + weight * hat for hat in own)
        aim = f"a multiple of {q}" if list(bets) == [0] else f"the remainder {listing(bets, 'or')}"
        return [f"aim for {aim}", f"need {needed} more to make {listing(made, 'or')}"]


class Relay(Sums):
    """The first answer tells everyone else the sum."""

    def statement(self) -> str:
        aim = f"Name the hat for yourself that makes {self.sum} {self.leaving(self.plan.remainders[0])}."
        if self.is_line:
            return f"{self.counting}{aim} For those who have already spoken, use their answers."
        return (
            f"{self.counting}{aim} For the first speaker's hat, and any that you cannot see, use that player's answer."
        )

    def reason(self) -> str:
        return (
            "The first answer is a message: with it in place of the first hat, the sum comes out as agreed. Each later "
            f"player has seen or heard every term of that sum but their own, and only one hat fits. {self.tally}"
        )

    @property
    def tally(self) -> str:
        size = len(self.seats)
        return (
            f"So all but the first, {size - 1} of {size}, are right in every deal. The first is right only when the "
            "message happens to be their hat."
        )

    def is_sure(self, seat: int) -> bool:
        return seat != self.seats[0]


class ParityRelay(Relay):
    """The same with two colours."""

    def statement(self) -> str:
        [odd], (first, second) = self.plan.remainders[0], self.colors
        counts = f"the {second} hats that they see and the answers of {second} that they have heard"
        if not self.is_line:
            counts = f"the other {second} hats, going by a player's answer for the first hat and any out of sight"
        return (
            f"The first to speak says {second} on seeing an {parity(odd + 1)} number of {second} hats, and {first} on "
            f"seeing an {parity(odd)} number. Each later player counts {counts}. They say {second} if the count is "
            f"{parity(odd + 1)}, and {first} if it is {parity(odd)}."
        )

    def reason(self) -> str:
        return (
            f"The first answer tells everyone whether the number of {self.colors[1]} hats among the rest is odd or even. "
            "Each of the rest has seen or heard all of those hats but their own, so only one colour fits. " + self.tally
        )

    def notes(self, row: Row) -> list[str]:
        seen = sum(place for k, place in self.seen(row).items() if k)
        heard = sum(self.known(row).values()) - seen
        steps = [f"see {hats_counted(self.game.rules, self.hats[1], seen)}"]
        answers = f"hear {counted(heard, 'player') if heard else 'nobody'} say {self.colors[1]}"
        return [*steps, answers] if self.member(row) else steps

    def working(self, row: Row) -> list[str]:
        count = sum(self.known(row).values())
        return [f"count {count} in all, an {parity(count)} number"]


class Parity(Sums):
    """With two colours, everyone makes the same bet."""

    def statement(self) -> str:
        return f"Guess the colour that makes the number of {self.colors[1]} hats {self._bet}."

    @property
    def _bet(self) -> str:
        return parity(self.plan.remainders[0][0])

    def reason(self) -> str:
        return f"If the number of {self.colors[1]} hats is {self._bet}, all are right together. If not, all are wrong."

    def notes(self, row: Row) -> list[str]:
        return [f"see {hats_counted(self.game.rules, self.hats[1], sum(self.seen(row).values()))}"]

    def working(self, row: Row) -> list[str]:
        return [f"want an {self._bet} number"]


class Pair(Sums):
    """Two players with two colours make opposite bets."""

    def statement(self) -> str:
        return "The first guesses the colour that their partner wears, and the second the opposite of their partner's."

    def reason(self) -> str:
        return (
            'Two hats are either the same or different. One of a pair bets "same" and the other "different", so '
            "whatever the hats are, exactly one of the two is right."
        )

    def notes(self, row: Row) -> list[str]:
        return self.view(row, self.seats)

    def working(self, row: Row) -> list[str]:
        return ['bet "different"' if self.member(row) else 'bet "same"']


def sum_telling(game: Game, bet: SumBet, seats: Sequence[int]) -> Sums:
    bets = [list(own) for own in bet.remainders]
    two = len(game.odds[seats[0]]) == 2 == game.rules.sizes[seats[0]]
    if two and bets == [[0], [1]]:
        return Pair(game, bet, seats)
    two = two and bool(game.rules.colors)
    if bet.relayed:
        return (ParityRelay if two else Relay)(game, bet, seats)
    return (Parity if two and bets in ([[0]] * len(bets), [[1]] * len(bets)) else Sums)(game, bet, seats)


class EvenOrder(Telling[kinds.Even]):
    def statement(self) -> str:
        items = "the answers that you have heard, a gap for yourself, the hats that you see, and a last gap"
        if not self.is_line:
            items = (
                f"the hats in {order_of(self.seats)}, with a gap for your own and a last gap. For the first speaker's "
                "hat, and any other that you cannot see, use that player's answer"
            )
        return (
            f"{numbering(self.colors, _first_number(self.game, self.seats[0]))}List {items}. Two colours are missing. "
            "Put them in the gaps so that the list is even, which means that an even number of pairs have the larger "
            "before the smaller. Name the colour in your own gap."
        )

    def reason(self) -> str:
        size = len(self.seats)
        return (
            "Swapping two colours in a list turns even into odd, so just one of a player's two choices makes it even. "
            "The first answer fixes one even list, which has the true hat of everybody else. Each later player knows "
            "all of that list but for the order of two colours, and so finds their own. All but the first, "
            f"{size - 1} of {size}, are right in every deal, and no colour is named twice."
        )

    def _others(self, row: Row) -> list[int]:
        known = {**row.view.heard, **row.view.seen, self.seats[0]: row.view.heard.get(self.seats[0])}
        return [hat for seat in self.seats if seat != row.seat and isinstance(hat := known[seat], int)]

    def candidates(self, row: Row) -> list[int]:
        return sorted(set(self.hats).difference(self._others(row)))

    def notes(self, row: Row) -> list[str]:
        (low, high), others, place = self.candidates(row), self._others(row), self.member(row)
        pairs = sum(a > b for a, b in combinations([*others[:place], low, *others[place:], high], 2))
        first, second = map(self.game.rules.hat_name, (low, high))
        return [
            f"find {first} and {second} missing",
            f"count {counted(pairs, 'pair')} out of order with {first} in your own place",
        ]

    def working(self, row: Row) -> list[str]:
        return [
            "keep that even list" if row.answer == self.candidates(row)[0] else "swap the two to make the list even"
        ]

    def is_sure(self, seat: int) -> bool:
        return seat != self.seats[0]
