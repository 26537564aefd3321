"""The plan of a game of moves in words: for each choice, what to do, going by as little as settles it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hatopt.game.game import Game
from hatopt.present.move_values import Words, spelt
from hatopt.present.move_views import Clue, clues_of, in_round, taken_words
from hatopt.present.phrases import abridged, counted, listing, seat_names
from hatopt.strategies.kinds import Moves
from hatopt.strategies.moves import MoveRow, picks_of, play_moves

_MOST_ROWS = 64
"""Of one choice."""
_MOST_LINES = 96
"""Of all the tables together."""
_MOST_RULES = 24
_MOST_READ = 50_000
"""The most situations in which a pattern is looked for."""
_EXPORT = "`hatopt export --format table` writes"

Columns = dict[Clue, list[Words]]
"""Each clue's value in each situation."""


class _Rule(NamedTuple):
    seats: list[int]
    occasion: str
    verb: str
    columns: Columns
    taken: list[Words]


def plan_words(game: Game, plan: Moves) -> str:
    """Players who act alike at one moment share a paragraph."""
    if (size := sum(map(len, plan.tables))) > _MOST_READ:
        return f"A table of {counted(size, 'row')}; {_EXPORT} it out."
    room, alike = _MOST_LINES, defaultdict[tuple[str, tuple[str, ...]], list[int]](list)
    for rule in _rules(game, play_moves(game, picks_of(game, plan)).rows):
        lines = tuple(_lines(rule, room))
        if (rule.occasion, lines) not in alike:
            room -= len(lines) - 1
        alike[rule.occasion, lines] += rule.seats
    parts = [
        f"{'Everyone' if len(seats) == game.n > 1 else seat_names(game.players, seats)}, {occasion}:"
        + ("".join(f"\n- {line}" for line in lines) if lines[1:] else f" {lines[0]}")
        for (occasion, lines), seats in alike.items()
    ]
    return "\n".join(abridged(parts, _MOST_RULES, f"And {{}} more, which {_EXPORT} out."))


def _rules(game: Game, rows: Iterable[MoveRow]) -> Iterator[_Rule]:
    """In the order of play: one for each choice, or for all that share a rule."""
    groups = defaultdict[object, list[MoveRow]](list)
    for row in rows:
        act = row.choice.act
        groups[(act and (act.name, act.round)) if row.choice.sharing else row.choice].append(row)
    return (_rule(game, own) for own in groups.values())


def _rule(game: Game, rows: Sequence[MoveRow]) -> _Rule:
    choice, known = rows[0].choice, [clues_of(game, row.choice, row.situation) for row in rows]
    clues = dict.fromkeys(clue for own in known for clue in own)
    return _Rule(
        sorted({row.choice.seat for row in rows}),
        f"for `{choice.act.name}`{in_round(choice.act)}" if choice.act else "to answer",
        "choose" if choice.act else "say",
        {clue: [own.get(clue, clue.absent) for own in known] for clue in clues},
        [taken_words(game, row.choice, row.taken) for row in rows],
    )


def _lines(rule: _Rule, room: int) -> list[str]:
    """A sentence, or else a table's lines if there is room for them."""
    *_, verb, columns, taken = rule

    def do(option: Words) -> str:
        return "pass" if option == "pass" else f"{verb} {spelt(option)}"

    if len(set(taken)) == 1:
        return [f"Always {do(taken[0])}."]
    items = {item: column for clue in columns for item, column in _by_item(clue, columns[clue]).items()}
    for clue, column in (columns | items).items():
        if column == taken:
            return [f"Copy {clue.name}."]
    needed = _needed(columns, taken)
    table = dict(zip(zip(*needed.values()), taken))
    if len(table) <= _MOST_ROWS:
        lines = [f"If {condition}, {do(option)}." for condition, option in _conditions(list(needed), table)]
        if len(lines) <= room:
            return lines
    return [f"A table of {counted(len(table), 'row')}, by {listing(clue.name for clue in needed)}; {_EXPORT} it out."]


def _settles(columns: Iterable[Sequence[Words]], taken: Sequence[Words]) -> bool:
    """Whether situations that agree in these columns get the same option."""
    rows = set(zip(*columns, taken))
    return len(rows) == len({row[:-1] for row in rows})


def _without_spare(columns: Columns, taken: Sequence[Words], doubtful: Iterable[Clue]) -> Columns:
    for clue in doubtful:
        rest = {other: column for other, column in columns.items() if other != clue}
        if _settles(rest.values(), taken):
            columns = rest
    return columns


def _needed(columns: Columns, taken: Sequence[Words]) -> Columns:
    """Clues that settle the choice, with none to spare. Of a tuple it keeps only some items, if half will do."""
    columns = _without_spare(columns, taken, reversed(columns))
    for clue in list(columns):
        items = _by_item(clue, columns[clue])
        split = _without_spare({other: own for other, own in columns.items() if other != clue} | items, taken, items)
        if items and len(split.keys() & items.keys()) <= (len(items) + 1) // 2:
            columns = split
    return columns


def _by_item(clue: Clue, column: Sequence[Words]) -> Columns:
    """Empty unless the clue is always a tuple of one length."""
    if not all(isinstance(value, tuple) and len(value) == len(column[0]) for value in column):
        return {}
    count = len(column[0])
    return {Clue(f"item {k + 1} of {clue.name}"): [value[k] for value in column] for k in range(count)}


def _conditions(clues: Sequence[Clue], table: dict[tuple[Words, ...], Words]) -> Iterator[tuple[str, Words]]:
    """For each line, when it applies and its option. Rows that differ only in their last clue share a line."""
    lines = defaultdict[tuple[tuple[tuple[int, Words], ...], int, Words], dict[str, None]](dict)
    for row in sorted(table, key=_rank):
        *first, last = _places_needed(table, row)
        lines[tuple((k, row[k]) for k in first), last, table[row]][spelt(row[last])] = None
    for (tests, last, option), values in lines.items():
        said = [clues[k].has(spelt(value)) for k, value in tests]
        yield listing([*said, clues[last].has(listing(values, "or"))]), option


def _places_needed(table: dict[tuple[Words, ...], Words], row: tuple[Words, ...]) -> list[int]:
    """Places of the row such that every row that agrees in them has its option."""
    places, rivals = list(range(len(row))), [other for other in table if table[other] != table[row]]
    for place in reversed(range(len(row))):
        rest = [k for k in places if k != place]
        if all(any(rival[k] != row[k] for k in rest) for rival in rivals):
            places = rest
    return places


def _rank(words: Words) -> tuple[object, ...]:
    """Whole numbers in order, then names, then tuples."""
    if isinstance(words, tuple):
        return (2, *map(_rank, words))
    return (0, int(words)) if words.removeprefix("-").isdecimal() else (1, words)
