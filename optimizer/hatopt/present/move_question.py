"""The moves of a game in words: who makes each, seeing what, from which options, and who learns it."""

import re
from collections.abc import Iterator, Sequence

from hatopt.expressions.evaluate import constant
from hatopt.present.move_values import option_names, spelt, value_words
from hatopt.present.phrases import counted, seat_names, some
from hatopt.present.statement_words import term_words
from hatopt.rules.moves import options_in
from hatopt.rules.rules import Rules
from hatopt.rules.script import Act

_MOST_OPTIONS = 8
_SEQUENCES = ("tuple", "for", "chain", "slice", "range", "sorted", "digits", "permutations", "combinations")


def move_sentences(rules: Rules) -> Iterator[str]:
    acts = rules.script.acts
    first = [act for act in acts if act.round in (None, 1)]
    if rounds := acts[-1].round:
        yield f"They play {counted(rounds, 'round')}, and in each make {'these moves, in order' if first[1:] else 'this move'}."
    elif first[1:]:
        yield "They make these moves, in order."
    for number, act in enumerate(first, 1):
        place = f"({number}) " if first[1:] else ""
        yield place + _move(rules, [each for each in acts if each.name == act.name])
        if rules.players[1:]:
            yield _hearers(rules, act)
    if rounds:
        yield "In an expression, a move's name stands for its choices so far, in order."
    if any(re.search(r"\bme\b", each.text) for act in first for each in (*act.sees[:1], act.options[0])):
        yield "`me` is the seat of whoever chooses, from 0."
    yield "Players remember all that they have learnt and chosen."


def _move(rules: Rules, acts: Sequence[Act]) -> str:
    """`acts` are the move in each round."""
    act = acts[0]
    who = "All at once, each player" if act.by_all and act.seats[1:] else rules.players[act.seats[0]]
    sees = f"sees {term_words(rules, act.sees[0])}, and then " if act.sees else ""
    return f"{who} {sees}chooses `{act.name}`{'' if act.sees else ', seeing nothing new'}: {_options(acts)}."


def _options(acts: Sequence[Act]) -> str:
    written = [each for act in acts for each in act.options]
    menus = {options_in(each, constant(each)) if each.fixed else None for each in written}
    if len(menus) > 1 or (options := menus.pop()) is None:
        text = written[0].text
        if written[0].tree.op in _SEQUENCES:
            return f"one of `{text}`"
        return f"one of `{text}` (a count stands for that many numbers, from 0)"
    if names := option_names(written[0]):
        named = [f"{name} ({spelt(value_words(value))})" for value, name in names.items()]
        return some(named, most=_MOST_OPTIONS, last="or")
    if len(options) > 3 and isinstance(low := options[0], int) and options == tuple(range(low, low + len(options))):
        return f"a number from {low} to {options[-1]}"
    return some([spelt(value_words(option)) for option in options], most=_MOST_OPTIONS, last="or")


def _hearers(rules: Rules, act: Act) -> str:
    if act.by_all and act.heard_by and act.seats[1:]:
        if len(act.heard_by) == len(rules.players):
            return "Everybody then learns all these choices."
        verb = "learn" if act.heard_by[1:] else "learns"
        return f"{seat_names(rules.players, act.heard_by)} then {verb} all these choices, and the rest only their own."
    others = [seat for seat in act.heard_by if seat not in act.seats]
    if not others:
        return "Nobody else learns it."
    names = f"{seat_names(rules.players, others)} {'learn' if others[1:] else 'learns'} it"
    if len(others) < len(rules.players) - 1:
        return f"{names}, and nobody else does."
    return "Everybody learns it." if others[1:] else f"{names}."
