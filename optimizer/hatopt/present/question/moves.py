"""The moves of a game in words: who makes each, seeing what, from which options, and who learns it."""

from collections.abc import Iterator, Sequence

from hatopt.expressions.evaluate import Value, constant
from hatopt.present.moves.values import option_names, spelt, value_words
from hatopt.present.phrases import counted, seat_names, some
from hatopt.present.readings.reading import Reading
from hatopt.present.readings.texts import call_of
from hatopt.present.statement_words import term_words
from hatopt.rules.moves import options_in
from hatopt.rules.rules import Rules
from hatopt.rules.script import Act

_MOST_OPTIONS = 8
_SEQUENCES = ("tuple", "for", "chain", "slice", "range", "sorted", "digits", "permutations", "combinations")
_COUNTS = ("+", "-", "*", "//", "%", "**", "len", "sum", "count", "abs")


def move_sentences(rules: Rules) -> Iterator[str]:
    """Several moves are numbered, and have a line each."""
    acts = rules.script.acts
    first = [act for act in acts if act.round in (None, 1)]
    if rounds := acts[-1].round:
        yield f"They play {counted(rounds, 'round')}. In each{', in order:' if first[1:] else ','}"
    elif first[1:]:
        yield "Then, in order:"
    for number, act in enumerate(first, 1):
        move = _move(rules, [each for each in acts if each.name == act.name], bool(rounds and not first[1:]))
        words = f"{move} {_hearers(rules, act)}" if rules.players[1:] else move
        yield f"\n({number}) {words}\n" if first[1:] else words
    yield "Nobody forgets anything."


def numbers_words(options: Sequence[Value]) -> str:
    """`0 or 1`, or `a number from 0 to 7`."""
    if (
        len(options) > 3
        and isinstance(low := options[0], int)
        and list(options) == list(range(low, low + len(options)))
    ):
        return f"a number from {low} to {options[-1]}"
    return some([spelt(value_words(option)) for option in options[:_MOST_OPTIONS]], len(options), _MOST_OPTIONS, "or")


def _move(rules: Rules, acts: Sequence[Act], follows: bool) -> str:
    """`acts` are the move in each round. One that `follows` other words has no capital."""
    act = acts[0]
    who = (
        f"{'all' if follows else 'All'} at once, each player"
        if act.by_all and act.seats[1:]
        else rules.players[act.seats[0]]
    )
    sees = f"sees {term_words(rules, act.sees[0])}, and then " if act.sees else ""
    return f'{who} {sees}chooses "{act.name}": {_options(rules, acts)}.'


def _options(rules: Rules, acts: Sequence[Act]) -> str:
    written = [each for act in acts for each in act.options]
    menus = {options_in(each, constant(each)) if each.fixed else None for each in written}
    if len(menus) > 1 or (options := menus.pop()) is None:
        reading = Reading(rules, written[0].text, midway=True)
        match call_of(tree := reading.tree):
            case "permutations", [items, count]:
                return f"{reading.term(count, 3)} items of {reading.term(items)}, in any order"
        if reading.is_tuple(tree) or written[0].tree.op in _SEQUENCES:
            return f"one of {reading.term(tree)}"
        if written[0].tree.op in _COUNTS:
            return f"a number from 0 that is less than {reading.term(tree)}"
        return f"one of {reading.term(tree)}, where a count stands for that many numbers from 0"
    if names := option_names(written[0]):
        named = [f"{name} ({spelt(value_words(value))})" for value, name in names.items()]
        return some(named, most=_MOST_OPTIONS, last="or")
    return numbers_words(options)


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
