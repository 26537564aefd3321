"""A rule that goes by the hats of the two neighbours, as small tables."""

from collections.abc import Sequence

from hatopt.game.game import Game
from hatopt.present.phrases import listing
from hatopt.present.rules.terms import answer_words
from hatopt.strategies.kinds import Rule, View
from hatopt.strategies.line_rules import rule_by_view
from hatopt.verifier.entry import Rejected

_MOST_COLORS = 6
_MOST_LINES_TO_SAY = 3


def wants_tables(game: Game, rule: Rule, seats: Sequence[int]) -> bool:
    """Whether the rule reads just those two hats, among like seats, and is long to say."""
    size, hats = len(seats), game.odds[seats[0]].keys()
    read = {(kind, what % size if isinstance(what, int) else what) for kind, what in rule.features}
    if size < 3 or read != {("hat-after", 1), ("hat-after", size - 1)} or len(hats) > _MOST_COLORS:
        return False
    return max(map(len, rule.lists)) > _MOST_LINES_TO_SAY and all(
        {seats[k - 1], seats[(k + 1) % size]} <= set(game.sees[seat])
        and (game.odds[seat].keys(), game.answers(seat)) == (hats, game.answers(seats[0]))
        for k, seat in enumerate(seats)
    )


def table_key(game: Game, seats: Sequence[int]) -> str:
    """How to read the tables."""
    circle = "table" if list(seats) == list(range(game.n)) else "group"
    return (
        f"Look at your two neighbours round the {circle}. Take the row for the hat of the one before you. It lists "
        f"your answers for when the one after you wears {listing(map(game.rules.hat_name, game.odds[seats[0]]), 'or')}, in that order."
    )


def neighbour_table(game: Game, rule: Rule, seats: Sequence[int], member: int) -> str:
    """The member's rows, each on a new line."""
    say, rules, hats, size = rule_by_view(game, rule, seats).say, game.rules, game.odds[seats[0]], len(seats)

    def entry(before: int, after: int) -> str:
        view = View({(member - 1) % size: before, (member + 1) % size: after}, {})
        try:
            return answer_words(rules, say(member, view, 0))
        except Rejected:
            return "anything"

    rows = {rules.hat_name(before): ", ".join(entry(before, after) for after in hats) for before in hats}
    return "".join(f"\n- {before}: {entries}" for before, entries in rows.items())
