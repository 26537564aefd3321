"""A strategy as a Python file of functions. Users' text goes only into names, and comments of printable characters."""

import re
from collections.abc import Iterator, Sequence
from typing import assert_never

from hatopt.game.game import Game
from hatopt.present.phrases import amount, paragraph, seat_names
from hatopt.present.rules.bets import is_lenstra_seroussi, is_majority
from hatopt.present.rules.cover_forms import folded
from hatopt.present.rules.glued import glued_code
from hatopt.present.strategy_words import strategy_words
from hatopt.results.kinds import StrategyResult
from hatopt.rules.rules import Answer
from hatopt.runtime.errors import InputError
from hatopt.strategies import kinds
from hatopt.strategies.kinds import HIDDEN, Feature, Strategy, observation_text
from hatopt.strategies.moves import picks_of, play_moves
from hatopt.strategies.playing import rows_of
from hatopt.strategies.situations import choosers, frozen, knowledge_of, telling_names
from hatopt.strategies.views import last_heard

_MOST_NAMED = 12
_ABOUT_GUESS = (
    "`seen` lists the hats by seat, with None for one out of sight. `heard` maps seats to answers. None is a pass."
)
_ABOUT_MOVES = "Each function gets what its player knows, with None for a hat out of sight or a choice not heard."
_FROZEN = {"seen": "(*seen,)", "heard": "(*heard.items(),)", "saw": "(*saw.items(),)"}
"""Code that does to these arguments what `frozen` does."""
_HELPERS = {
    "count": "def count(known, value):\n    return list(known.values()).count(value)",
    "xor": """def xor(numbers):
    total = 0
    for number in numbers:
        total ^= number
    return total""",
    "first_one": """def first_one(hat):
    return hat if hat == "?" else max((hat & -hat).bit_length() - 1, 0)""",
    "number": "def number(fact):\n    return fact if isinstance(fact, int) else 0",
    "text": """def text(told):
    if isinstance(told, tuple):
        return "(" + ",".join(map(text, told)) + ")"
    return "?" if told is None else str(int(told) if isinstance(told, bool) else told)""",
    "majority": """def majority(votes):
    margin = sum(weight if second else -weight for second, weight in votes)
    return margin > 0 if margin else None""",
}


def program(game: Game, result: StrategyResult) -> str:
    if (plan := result.plan) is None or result.value is None:
        raise InputError(f"there is no strategy to export: the status is '{result.status}'")
    if isinstance(plan, kinds.Mixture):
        raise InputError("`python` holds one plan, and shared coins pick among several here; use a `table`")
    rules = game.rules
    named = any(name != str(k) for k, name in enumerate(rules.colors))
    notes = [
        f"The rule, whose value is {amount(result.value, result.bound)}:",
        strategy_words(game, plan),
        "",
        f"Seats count from 0: {seat_names(game.players, range(game.n)) if game.n > _MOST_NAMED else ', '.join(game.players)}.",
        *([f"Colours count from 0: {', '.join(rules.colors)}."] if named else []),
        _ABOUT_MOVES if isinstance(plan, kinds.Moves) else _ABOUT_GUESS,
    ]
    # The first two lines are fixed, since Python reads an encoding from a comment there.
    comments = ["Made by `hatopt export --format python`.", "", *paragraph("\n".join(notes)).split("\n")]
    code = _move_functions(game, plan) if isinstance(plan, kinds.Moves) else _guess_function(game, plan)
    return "\n\n\n".join(["\n".join(f"# {line}".rstrip() for line in comments), *code]) + "\n"


def _move_functions(game: Game, plan: kinds.Moves) -> list[str]:
    """A table of the choices, and a function for each move that looks there."""
    asked = {name: telling_names(game, name) for name in choosers(game)}
    entries: dict[str, list[str]] = {name: [] for name in asked}
    for choice, situation, options, taken in play_moves(game, picks_of(game, plan)).rows:
        own = knowledge_of(game)[choice.number]
        key = tuple(frozen(own.argument(name, situation, options)) for name in asked[own.name])
        entries[own.name].append(f"    {key!r}: {own.value(taken)!r},")
    table, functions = [], []
    for name, names in asked.items():
        table += [f'"{name}": {{  # by {", ".join(names) or "nothing"}', *entries[name], "},"]
        key_code = ", ".join(_FROZEN.get(each, each) for each in names) + ("," if len(names) == 1 else "")
        functions.append(f'def {name}({", ".join(names)}):\n    return _CHOICES["{name}"][{key_code or "()"}]')
    text = "\n".join(["_CHOICES = {", *_indented(table), "}"])
    return [f"from fractions import Fraction\n\n{text}" if "Fraction(" in text else text, *functions]


def _guess_function(game: Game, plan: Strategy) -> list[str]:
    """It comes with the helpers that it calls."""
    groups = list(kinds.groups(plan, range(game.n)))
    if any(isinstance(part, kinds.StrategyTable | kinds.Grouped) for _, part in groups):
        body = list(_table(game, plan))
    else:
        body = list(_body(game, plan, range(game.n)))
    code = "\n".join(["def guess(me, seen, heard, *, told=None, round=1):", *_indented(body)])
    if game.rules.hat_values:
        code = _by_values(game, code)
    return [code, *(source for name, source in _HELPERS.items() if re.search(rf"\b{name}[(,]", code))]


def _by_values(game: Game, code: str) -> str:
    """The function, which reads each hat as its place in the list of hats, behind one that reads the hats themselves."""
    hear, say = "answer", "answer"
    if game.rules.answers_name_hats and game.menu(0).picks:
        hear, say = "tuple(sorted(map(HATS.index, answer)))", "sorted(HATS[place] for place in answer)"
    elif game.rules.answers_name_hats:
        hear, say = "HATS.index(answer)", "HATS[answer]"
    return f"""HATS = {list(game.rules.hat_values)}


def guess(me, seen, heard, *, told=None, round=1):
    seen = [None if hat is None else HATS.index(hat) for hat in seen]
    heard = {{seat: None if answer is None else {hear} for seat, answer in heard.items()}}
    answer = by_places(me, seen, heard, told=told, round=round)
    return None if answer is None else {say}


{code.replace("def guess(", "def by_places(", 1)}"""


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _body(game: Game, strategy: Strategy, seats: Sequence[int]) -> Iterator[str]:
    """Statements that return the answer of any of these seats."""
    colors, group = list(game.odds[seats[0]]), list(seats)
    late = isinstance(strategy, kinds.Rule) and strategy.late
    if game.script.rounds > 1 and not late and not isinstance(strategy, kinds.Blocks | kinds.Vote):
        yield from ["if round > 1:", "    return None"]
    match strategy:
        case kinds.StrategyTable() | kinds.Grouped() | kinds.Moves() | kinds.Mixture():
            raise InputError("`python` cannot hold a table inside a vote; use a `table`")
        case kinds.Fixed(answer):
            yield f"return {answer!r}"
        case kinds.Rule():
            yield from _rule(game, strategy, group)
        case kinds.Sum(residues):
            yield f"colors, remainder = {_listed(colors)}, {_by_seat(group, residues)}[me]"
            yield f"total = sum(colors.index(seen[seat]) for seat in {_listed(group)} if seat != me)"
            yield "return colors[(remainder - total) % len(colors)]"
        case kinds.Checksum(residue):
            yield from _known(colors, group)
            yield f"return colors[({residue} - sum(map(colors.index, known))) % len(colors)]"
        case kinds.Glued():
            yield from glued_code(game, strategy, seats)
        case kinds.Even():
            yield from _known(colors, group)
            yield "low, high = (color for color in colors if color not in known)"
            yield "order = [*known[: group.index(me)], low, *known[group.index(me) :], high]"
            yield "return high if sum(a > b for k, a in enumerate(order) for b in order[k:]) % 2 else low"
        case kinds.Bets():
            yield from _bets(strategy, colors, group)
        case kinds.Cover():
            lost, columns = (cover := folded(strategy)).lost, cover.columns
            numbers = [int(column, 2) for column in columns] or [1 << k for k in reversed(range(len(group)))]
            yield f"numbers, bet_against = {_by_seat(group, numbers)}, {[int(word, 2) for word in lost]}"
            yield f"total = xor(numbers[seat] for seat in numbers if seen[seat] == {colors[1]})"
            yield "first_loses, second_loses = total in bet_against, total ^ numbers[me] in bet_against"
            yield f"return None if first_loses == second_loses else {colors[1]} if first_loses else {colors[0]}"
        case kinds.Blocks(blocks) | kinds.Vote(blocks=blocks):
            for members, part in blocks:
                yield f"if me in {_listed(own := [seats[k] for k in members])}:"
                yield from _indented(list(_body(game, part, own)))
            if isinstance(strategy, kinds.Vote):
                ballots = [([seats[k] for k in members], weight) for members, weight in strategy.ballots]
                yield f"colors, ballots, votes = {colors}, {ballots}, []"
                yield "for voters, weight in ballots:"
                yield "    winner = majority((seen[seat] == colors[1], 1) for seat in voters)"
                yield "    votes.append((seen[voters[0]] == colors[1] if winner is None else winner, weight))"
                yield "winner = majority(votes)"
                yield f"return seen[{ballots[0][0][0]}] if winner is None else colors[winner]"
        case _:
            assert_never(strategy)


def _known(colors: list[int], group: list[int]) -> Iterator[str]:
    yield f"colors, group = {_listed(colors)}, {_listed(group)}"
    yield "others = [seat for seat in group if seat != me]"
    yield "known = [heard[seat] if seat == group[0] or seen[seat] is None else seen[seat] for seat in others]"


def _bets(plan: kinds.Bets, colors: list[int], group: list[int]) -> Iterator[str]:
    q, numbers = len(colors), [int(column, 2) for column in plan.columns]
    yield f"colors, numbers = {_listed(colors)}, {_by_seat(group, numbers)}"
    if is_majority(plan, q):
        yield "first = xor(numbers[seat] for seat in numbers if seen[seat] == colors[1])"
        yield "second = first ^ numbers[me]"
        yield "return colors[(second > first) == numbers[me] % 2 if first and second else first == 0]"
        return
    yield "winning = []"
    yield "for color in colors:"
    yield "    hats = {seat: colors.index(color if seat == me else seen[seat]) for seat in numbers}"
    yield f"    places = range({len(plan.columns[0])})"
    yield f"    sums = [sum(hats[seat] for seat in hats if numbers[seat] >> k & 1) % {q} for k in places]"
    if is_lenstra_seroussi(plan, q):
        yield "    if 0 in sums:"
    else:
        yield f"    against = {list(map(list, plan.against))}[list(numbers).index(me) % {len(plan.against)}]"
        yield f"    if sum(sums[k] * {q}**k for k in places) not in against:"
    yield "        winning.append(color)"
    yield "return winning[0] if len(winning) == 1 else None"


def _by_seat(group: list[int], values: Sequence[int]) -> str:
    if len(group) <= _MOST_NAMED:
        return repr(dict(zip(group, values)))
    same = len(set(values)) == 1
    return (
        f"dict.fromkeys({_listed(group)}, {values[0]})" if same else f"dict(zip({_listed(group)}, {_listed(values)}))"
    )


def _listed(values: Sequence[Answer | str]) -> str:
    """Code for the values, which is a range if they are a long run."""
    if len(values) > 4 and isinstance(low := values[0], int) and list(values) == list(range(low, low + len(values))):
        return f"range({low}, {low + len(values)})".replace("(0, ", "(")
    return repr(list(values))


def _rule(game: Game, rule: kinds.Rule, group: list[int]) -> Iterator[str]:
    if group == list(range(game.n)):
        yield "hats = {seat: hat for seat, hat in enumerate(seen) if hat is not None}"
    else:
        yield f"group = {_listed(group)}  # From here on, members count from 0."
        yield "hats = {k: seen[seat] for k, seat in enumerate(group) if seen[seat] is not None}"
        yield "me, heard = group.index(me), {k: heard[seat] for k, seat in enumerate(group) if seat in heard}"
    sizes, period = [len(game.choices(seat)) for seat in group], len(rule.lists)
    for member, lines in enumerate(rule.lists[: len(group)]):
        modulus = f"{sizes}[me]" if len(set(sizes[member::period])) > 1 else sizes[member]
        code = []
        for tests, say in lines:
            answer = _total(game, say, group, str(modulus)) if isinstance(say, kinds.Total) else repr(say)
            asked = " and ".join(_test(_feature(of, len(group)), values) for of, values in tests)
            code += [f"if {asked}:", f"    return {answer}"] if tests else [f"return {answer}"]
        turn = f"me % {period}" if period < len(group) else "me"
        yield from [f"if {turn} == {member}:", *_indented(code or ["pass"])] if period > 1 else code


def _test(fact: str, values: Sequence[Answer | str]) -> str:
    return f"{fact} == {values[0]!r}" if len(values) == 1 else f"{fact} in {_listed(values)}"


def _feature(of: Feature, size: int) -> str:
    kind, what = of
    who = f"(me + {what!r}) % {size}" if kind.endswith("-after") else repr(what)
    return {
        "count": f"count(hats, {what!r})",
        "parity": f"count(hats, {what!r}) % 2",
        "heard": f"count(heard, {what!r})",
        "xor": f"xor(k + 1 for k in hats if hats[k] == {what!r})",
        "hat": f"hats.get({who}, {HIDDEN!r})",
        "said": f"heard.get({who}, {HIDDEN!r})",
        "lowest": f"first_one(hats.get({who}, {HIDDEN!r}))",
        "sum": f"sum(hats.values()) % {what!r}",
        "heard-sum": f"sum(map(number, heard.values())) % {what!r}",
        "first": "int(me == 0)",
        "last": f"int(me == {size - 1})",
        "told": "text(told)",
        "round": "round",
    }[kind.removesuffix("-after")]


def _total(game: Game, total: kinds.Total, group: list[int], modulus: str) -> str:
    low, picks = min(game.choices(group[0])), game.menu(group[0]).picks
    terms = "".join(
        f" {'-' if times < 0 else '+'} {'' if abs(times) == 1 else f'{abs(times)} * '}number({_feature(of, len(group))})"
        for of, times in total.terms
    )
    first = "k" if picks else total.plus[0]
    named = f"({first}{terms} - {low}) % {modulus} + {low}" if low else f"({first}{terms}) % {modulus}"
    return f"[{named} for k in {list(total.plus)}]" if picks else named


def _table(game: Game, strategy: Strategy) -> Iterator[str]:
    answers: dict[object, Answer] = {}
    for seat, view, answer in rows_of(game, strategy):
        seen, heard = tuple(map(view.seen.get, range(game.n))), tuple(sorted(last_heard(game, seat, view).items()))
        key = seat, seen, heard, observation_text(view.observed, HIDDEN), view.round
        if answers.setdefault(key, answer) != answer:
            raise InputError("this strategy needs the round of each answer, which `guess` is not given; use a `table`")
    yield "answers = {"
    yield from (f"    {key!r}: {answer!r}," for key, answer in answers.items())
    yield "}"
    yield "return answers[me, tuple(seen), tuple(sorted(heard.items())), text(told), round]"
