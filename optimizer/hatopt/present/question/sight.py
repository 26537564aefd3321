"""Who sees or hears whom, in words."""

from collections.abc import Sequence

from hatopt.game.game import related
from hatopt.present.phrases import listing, seat_names
from hatopt.present.readings.reading import Reading
from hatopt.rules.rules import Rules
from hatopt.rules.script import Relation, Seats

_NAMED = {
    "all": "Each sees all the others.",
    "line": "They stand in a line, {order}, and each sees all who come after them.",
    "ring": "They sit in a ring, {order}, and each sees only their two neighbours.",
    "none": "Nobody sees anybody.",
}
_MOST_ROWS = 12
_MOST_STUDIED = 200
_MOST_DISTANCES = 6


def order_words(players: Sequence[str]) -> str:
    return f"from {players[0]} to {players[-1]}"


def sight_words(rules: Rules, who: Relation) -> str:
    if isinstance(who, str) and (who != "ring" or rules.players[2:]):
        return _NAMED[who].format(order=order_words(rules.players))
    return _relation(rules, who, "see")


def hearing_words(rules: Rules, who: Relation) -> str:
    if who == "all":
        return "Each hears all earlier answers."
    if who == "none":
        return "Nobody hears an answer."
    heard = "Each hears their two neighbours." if who == "ring" else _relation(rules, who, "hear")
    return f"{heard} That goes for earlier answers only."


def _relation(rules: Rules, who: Relation, verb: str) -> str:
    """By its pattern if it has one, else player by player, or for many players by its condition."""
    players = rules.players
    if isinstance(who, str | tuple) or len(players) <= _MOST_STUDIED:
        rows = related(who, len(players))
        if pattern := _groups(players, rows, verb) or _distances(players, rows, verb):
            return pattern
        if isinstance(who, str | tuple) or len(players) <= _MOST_ROWS or not any(rows):
            return _by_player(players, rows, verb)
    reading = Reading(rules, who.text)
    return f"With the seats numbered from 0, seat i {verb}s another seat j if {reading.clause(reading.tree)}."


def _by_player(players: Sequence[str], rows: Sequence[Seats], verb: str) -> str:
    alike: dict[Seats, list[int]] = {}
    for seat, row in enumerate(rows):
        alike.setdefault(row, []).append(seat)
    clauses = (
        f"{seat_names(players, seats)} {verb}{'' if seats[1:] else 's'} {seat_names(players, row) if row else 'nobody'}"
        for row, seats in alike.items()
    )
    return "; ".join(clauses) + "."


def _groups(players: Sequence[str], rows: Sequence[Seats], verb: str) -> str | None:
    """If the players fall into groups, in each of which all see one another and nobody else."""
    groups = [tuple(sorted((seat, *row))) for seat, row in enumerate(rows)]
    if not all(group[1:] and groups[member] == group for group in set(groups) for member in group):
        return None
    if len(groups[0]) == len(players):
        return f"Each {verb}s all the others."
    named = "; ".join(seat_names(players, group) for group in dict.fromkeys(groups))
    return f"They are in groups ({named}), and each {verb}s only the others in their group."


def _distances(players: Sequence[str], rows: Sequence[Seats], verb: str) -> str | None:
    """If whom a player sees depends only on how far away they are, round a ring or along a line."""
    n = len(rows)
    if n < 5 or not any(rows):
        return None
    half, line = (n - 1) // 2, [{other - seat for other in row} for seat, row in enumerate(rows)]
    ring, every = [{(k + half) % n - half for k in own} for own in line], set[int]().union(*line)
    if all(own == ring[0] for own in ring):
        shape, every = "sit in a ring", ring[0]
    elif all(own == {k for k in every if 0 <= seat + k < n} for seat, own in enumerate(line)):
        shape = "stand in a line"
    else:
        return None
    after, before = (_away(sorted(sign * k for k in every if sign * k > 0)) for sign in (1, -1))
    if after is None or before is None:
        return None
    sides = (
        [f"{after} before or after"] if after == before else [after and f"{after} after", before and f"{before} before"]
    )
    return f"They {shape}, {order_words(players)}, and each {verb}s only whoever is {listing(filter(None, sides), 'or')} them."


def _away(steps: list[int]) -> str | None:
    """`1 or 3 seats`. Empty for none, and None for too many to list."""
    if steps[2:] and steps[-1] - steps[0] == len(steps) - 1:
        return f"{steps[0]} to {steps[-1]} seats"
    if len(steps) > _MOST_DISTANCES:
        return None
    return f"{listing(steps, 'or')} seat{'' if steps == [1] else 's'}" if steps else ""
