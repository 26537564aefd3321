"""The plan of a game of moves in words: for each choice a formula, an aim, or a table of as little as settles it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hatopt.game.choices import Choice, choices_of
from hatopt.game.game import Game
from hatopt.present.moves.formulas import doing, sentence
from hatopt.present.moves.stating import Aim, Stated, stated
from hatopt.present.moves.values import Words, spelt
from hatopt.present.moves.views import Clue, clues_of, for_move, item_name, item_noun, taken_words
from hatopt.present.numbers import readable
from hatopt.present.outcomes import is_won_or_lost
from hatopt.present.phrases import abridged, listing, ordinal, seat_names
from hatopt.present.rules.terms import (
    EXPORT_TABLE,
    long_table_words,
)
from hatopt.strategies.kinds import Moves
from hatopt.strategies.move_formulas import Group

_MOST_ROWS = 64
"""Of one table."""
_ALL_ROWS = 128
"""Of all the tables together."""
_MOST_RULES = 24
_MOST_READ = 20_000
"""The most situations of a table in which a pattern is looked for."""

Columns = dict[Clue, list[Words]]
"""Each clue's value in each situation."""


def plan_words(game: Game, plan: Moves) -> str:
    """In the order of play. Players who act alike at one moment share a paragraph."""
    said, room = stated(game, plan), _ALL_ROWS
    alike = defaultdict[tuple[str, tuple[str, ...]], list[int]](list)
    for group, rule in said.rules:
        if rule is None:
            lines, rows = _table(said, group, min(room, _MOST_ROWS))
            room -= 0 if (_occasion(game, group), lines) in alike else rows
        elif isinstance(rule, Aim):
            lines = (aim_words(said, group[0]),)
        else:
            lines = (said.words[group[0]].rule,)
        alike[_occasion(game, group), lines] += dict.fromkeys(choice.seat for choice in group)
    parts = [
        f"{'Everyone' if len(seats) == game.n > 1 else seat_names(game.players, seats)}{occasion}:"
        + ("".join(f"\n- {line}" for line in lines) if lines[1:] else f" {lines[0]}")
        for (occasion, lines), seats in alike.items()
    ]
    if any("the next player" in part or "the previous player" in part or "the player " in part for part in parts):
        parts.insert(0, f"The players sit in a ring, so that {game.players[0]} is next after {game.players[-1]}.")
    return "\n".join(abridged(parts, _MOST_RULES, f"And {{}} more, which {EXPORT_TABLE} writes out."))


def aim_words(said: Stated, choice: Choice) -> str:
    game = said.plan.plays.game
    if said.rule_of(choice) is Aim.OWN_HAT:
        return "For each hat that you might wear, work out what the others would have done. Say the one that fits what they did."
    later = sorted({each.seat for each in choices_of(game)[choice.number + 1 :]} - {choice.seat})
    ahead = f"Work out what {seat_names(game.players, later)} would do after each of your options. " if later else ""
    is_sure, least = said.rule_of(choice) is Aim.ENOUGH, said.plan.plays.scores().astype(object).min()
    if is_won_or_lost(game.rules):
        outcome = "wins" if is_sure else "wins, if there is one"
    else:
        outcome = f"scores at least {readable(least)}" if is_sure else "scores most"
    return f"{ahead}{'Choose any option' if choice.act else 'Give any answer'} with which the team {outcome}."


def _occasion(game: Game, group: Group) -> str:
    if not (first := group[0].act) or not (last := group[-1].act):
        return ", to answer"
    if first.round == last.round:
        rounds = f" in round {first.round}" if first.round else ""
    else:
        rounds = " in every round" if first.round == 1 else " in each later round"
    words = for_move(game, first) + rounds
    return f",{words}" if words else ", to move" if game.script.choices else ""


def _table(said: Stated, group: Group, room: int) -> tuple[tuple[str, ...], int]:
    """A line for each option if there is room for the rows, and how much room that takes."""
    game, found = said.plan.plays.game, said.trace.situations
    if (size := sum(len(found[choice.number].each) for choice in group)) > _MOST_READ:
        return (long_table_words(size),), 0
    rows = [(choice, *row) for choice in group for row in said.plan.table(choice).items()]
    known = [clues_of(game, choice, situation) for choice, situation, _ in rows]
    clues = dict.fromkeys(clue for own in known for clue in own)
    taken = [taken_words(game, choice, option) for choice, _, option in rows]
    if len(set(taken)) == 1:
        return (f"Always {doing(group[0], spelt(taken[0]))}.",), 0
    needed = _needed({clue: [own.get(clue, clue.absent) for own in known] for clue in clues}, taken)
    if taken in needed.values():
        return (sentence(doing(group[0], next(iter(needed)).name)),), 0
    if len(table := dict(zip(zip(*needed.values()), taken))) > room:
        return (long_table_words(len(table), by=listing(clue.name for clue in needed)),), 0
    conditions = defaultdict[Words, list[str]](list)
    for condition, option in _conditions(list(needed), table):
        conditions[option].append(condition)
    cases = {
        doing(group[0], spelt(option)): "; or if ".join(conditions[option]) for option in sorted(conditions, key=_rank)
    }
    if len(cases) > 3:
        return tuple(sentence(f"{do} if {case}") for do, case in cases.items()), len(table)
    del cases[rest := max(reversed(cases), key=lambda do: len(cases[do]))]
    return (*(sentence(f"{do} if {case}") for do, case in cases.items()), f"Otherwise {rest}."), len(table)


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
    past = [clue for clue in columns if "you saw" in clue.name]
    columns = _without_spare(columns, taken, [*past, *reversed(columns)])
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
    noun = item_noun({spelt(item) for value in column for item in value})
    places = range(len(column[0]))
    return {Clue(item_name(f"the {ordinal(k)} {noun}", clue.name)): [value[k] for value in column] for k in places}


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
