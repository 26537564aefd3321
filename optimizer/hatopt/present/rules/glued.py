"""Small games that are joined at single players, in words and as a program."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import lcm

from hatopt.game.game import Game
from hatopt.present.phrases import abridged, listing, seat_names
from hatopt.present.rules.telling import Telling
from hatopt.present.rules.terms import EXPORT_PYTHON
from hatopt.strategies.kinds import Glued, GluedPart, Row

_MOST_LINES = 12
_MOST_GUESSES = 27
_NEIGHBOURS = {-1: "the player before them", 1: "the player after them"}
_PLAY = """place = 0
for seats, colors, units, weights, tables in parts:
    if me in seats:
        own = seats.index(me)
        looks = tables[own][0] if tables else [k for k in range(len(seats)) if k != own]
        total = 0
        for k in looks:
            digit = hats[seats[k]].index(seen[seats[k]]) // units[k] % colors[k]
            total = total * colors[k] + digit if tables else total + digit * weights[k]
        said = tables[own][1][total] if tables else -((total - sum(weights[:own])) // weights[own]) % colors[own]
        place += said * units[own]
return hats[me][place if place < len(hats[me]) else 0]"""


class JoinedGames(Telling[Glued]):
    def statement(self) -> str:
        parts, lines = self.plan.parts, []
        if len(parts) > 1 or not parts[0].tables:
            lines.append("Number each player's possible hats from 0.")
        if len(parts) > 1:
            lines.append(
                f"The team plays {len(parts)} small games. Write each hat with a digit for each game that its wearer is "
                "in, lowest first, in the base of their colours there. Guess each of your digits by its game's rule."
            )
        if any(not part.tables for part in parts):
            lines.append(
                "In a clique, multiply each number by its weight and add them up. Guess the number that puts the "
                "remainder of the sum in your own stretch."
            )
        if any(part.tables for part in parts):
            lines.append(
                "Each list of guesses goes with a list of hats: the first guess is for the first hat, and so on."
            )
        own = [line for part in islice(parts, _MOST_LINES) for line in self._lines(part)]
        rest = f"And {{}} more, which {EXPORT_PYTHON} writes out."
        lines += abridged(own, _MOST_LINES, rest, len(own) + max(len(parts) - _MOST_LINES, 0))
        spans = self._spans
        if any(span > len(self.game.odds[self.seats[member]]) for member, span in spans.items()):
            lines.append("If that gives a hat that you cannot get, guess your first possible hat.")
        if idle := [seat for member, seat in enumerate(self.seats) if member not in spans]:
            lines.append(
                f"Left over, and always guessing their first possible hat: {seat_names(self.game.players, idle)}."
            )
        return "\n".join(lines)

    @property
    def _spans(self) -> dict[int, int]:
        """For each member who plays, how many hats their digits can write."""
        parts = zip(self.plan.parts, self.plan.units)
        return {k: unit * q for part, units in parts for k, unit, q in zip(part.seats, units, part.colors)}

    def _digits(self, part: GluedPart, place: int) -> list[str]:
        """The words for a player's digits, which in a single game are their hats."""
        hats, q = list(self.game.odds[self.seats[part.seats[place]]]), part.colors[place]
        if len(self.plan.parts) > 1:
            return list(map(str, range(q)))
        return [str(self.game.rules.hat_name(hats[k])) if k < len(hats) else "none" for k in range(q)]

    def _lines(self, part: GluedPart) -> Iterator[str]:
        seats = [self.seats[member] for member in part.seats]
        names = [self.game.players[seat] for seat in seats]
        if not part.tables:
            stretches = (_stretch(part, place) for place in range(len(names)))
            yield (
                f"- A clique of {listing(names)}, with {listing(part.colors)} colours: the weights are "
                f"{listing(part.weights)}, and the stretches modulo {lcm(*part.colors)} are {listing(stretches)}."
            )
        alike: dict[str, list[int]] = {}
        for place in sorted(range(len(part.tables)), key=part.seats.__getitem__):
            beside = [_NEIGHBOURS.get(seat - seats[place], name) for seat, name in zip(seats, names)]
            alike.setdefault(self._table(part, place, beside), []).append(place)
        for table, [first, *others] in alike.items():
            if others:
                yield f"- Each of {seat_names(self.game.players, [seats[k] for k in (first, *others)])}{table}."
            else:
                yield f"- {names[first]}{self._table(part, first, names)}."

    def _table(self, part: GluedPart, place: int, names: Sequence[str]) -> str:
        sees, guesses = part.tables[place]
        said = [self._digits(part, place)[guess] for guess in guesses[:_MOST_GUESSES]]
        if not sees:
            return f" always guesses {said[0]}"
        if len(guesses) > _MOST_GUESSES:
            return f" has a table that {EXPORT_PYTHON} writes out"
        *down, across = sees
        width = part.colors[across]
        labels = product(*([f"{digit} on {names[k]}" for digit in self._digits(part, k)] for k in down))
        rows = (
            f"{f'with {listing(label)}, ' if label else ''}guess {' / '.join(said[k * width : (k + 1) * width])}"
            for k, label in enumerate(labels)
        )
        return f", for {' / '.join(self._digits(part, across))} on {names[across]}: {'; '.join(rows)}"

    def reason(self) -> str:
        parts, reasons = self.plan.parts, []
        if any(not part.tables for part in parts):
            reasons.append("In a clique the stretches cover every remainder, and whoever has the true one is right.")
        if any(part.tables for part in parts):
            where = " of a small game" if parts[1:] else ""
            reasons.append(f"The verifier finds no deal{where} in which the tables make everybody wrong.")
        if len(parts) > 1:
            reasons.append(
                "Join the games one at a time, each at the one player whom it shares with those before. On both sides "
                "somebody is right. If that is the shared player on both, all their digits are right. Otherwise it is "
                "somebody who plays on one side only."
            )
        return " ".join([*reasons, "So somebody is right in every deal."])

    def working(self, row: Row) -> list[str]:
        seen, member, steps = self.seen(row), self.member(row), []
        for number, (part, units) in enumerate(zip(self.plan.parts, self.plan.units), 1):
            if member in part.seats and not part.tables:
                others = zip(part.seats, units, part.colors, part.weights)
                total = sum(seen[k] // unit % q * weight for k, unit, q, weight in others if k != member)
                place, where = list(part.seats).index(member), f" in game {number}" if self.plan.parts[1:] else ""
                digit = -((total - sum(part.weights[:place])) // part.weights[place]) % part.colors[place]
                steps.append(
                    f"add {digit} × {part.weights[place]} to {total} for the stretch {_stretch(part, place)}{where}"
                )
        return steps


def _stretch(part: GluedPart, place: int) -> str:
    low, high = sum(part.weights[:place]), sum(part.weights[: place + 1]) - 1
    return str(low) if low == high else f"{low}-{high}"


def glued_code(game: Game, plan: Glued, seats: Sequence[int]) -> Iterator[str]:
    """Statements that return the answer of any of these seats."""
    hats = [list(game.odds[seat]) for seat in seats]
    same = all(own == hats[0] for own in hats)
    yield f"hats = {f'dict.fromkeys({list(seats)}, {hats[0]})' if same else dict(zip(seats, hats))}"
    yield "parts = [  # seats, colours, what each digit counts for, and a clique's weights or else tables"
    for part, units in zip(plan.parts, plan.units):
        weights, tables = [] if part.tables else part.weights, [tuple(map(list, table)) for table in part.tables]
        yield f"    {([seats[k] for k in part.seats], list(part.colors), units, weights, tables)},"
    yield "]"
    yield from _PLAY.splitlines()
