"""Statements, conditions and dialogues in words."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hatopt.expressions.evaluate import Value
from hatopt.game.game import Game
from hatopt.present.nouns import is_plural
from hatopt.present.phrases import abridged, capitalized, counted, is_told, listing, seat_names
from hatopt.present.readings.knowing import knower, known, question_at
from hatopt.present.readings.reading import Reading
from hatopt.present.readings.texts import call_of, is_condition, let_texts, needs_context, parsed
from hatopt.present.values import value_text
from hatopt.rules.dialogue import blocks, liars, speech_of
from hatopt.rules.rules import Rules
from hatopt.rules.script import Assert, Observe, Step
from hatopt.rules.syntax import Expression, Node

_MOST_LIARS = 8


def condition_words(rules: Rules, condition: Expression, me: int | None = None) -> str:
    reading = replace(Reading.of(rules, condition), me=me)
    return reading.clause(reading.tree)


def term_words(rules: Rules, term: Expression) -> str:
    reading = Reading(rules, term.text, midway=True)
    tree = reading.tree
    parts = tree.elts if isinstance(tree, ast.Tuple) and tree.elts else [tree]
    # Whatever follows "whether" would run on into the next part, so such parts come last.
    words = sorted(map(reading.value_of, parts), key=lambda each: each.startswith("whether"))
    return (
        ", and ".join([", ".join(words[:-1]), words[-1]])
        if words[1:] and " " in words[-1].removeprefix("the ")
        else listing(words)
    )


def known_words(rules: Rules, step: Step, seat: int, path: tuple[int, ...]) -> str:
    """What the seat knows, or does not, in that part of the statement."""
    reading = Reading.of(rules, statement(step))
    if question := question_at(reading, reading.tree, (1, *path) if speech_of(step) else path):
        reading, name, about = question
        return known(reading, seat, name, about)
    return f"what `{statement(step).text}` asks"


def observation_words(game: Game, seat: int, observed: Expression | None, value: Value) -> str:
    """What follows "is told": `that x is 3`, or `nothing`."""
    if observed is None or value is None:
        return "nothing"
    reading = Reading(game.rules, observed.text, me=seat)
    tree = reading.tree
    parts: list[tuple[ast.expr, Node, Value]] = [(tree, observed.tree, value)]
    if isinstance(tree, ast.Tuple) and observed.tree.op == "tuple" and isinstance(value, tuple) and len(value) > 1:
        parts = list(zip(tree.elts, observed.tree.args, value))
    return "that " + listing(
        reading.clause(part, bool(own), True)
        if is_condition(part)
        else f"{reading.term(part)} {_be(reading, part)} {value_text(game, node, own)}"
        for part, node, own in parts
    )


def _be(reading: Reading, node: ast.expr) -> str:
    return "are" if (part := reading.unknown(node)) and is_plural(part) else "is"


def statement(step: Step) -> Expression:
    """What a step of a dialogue asserts, or gives the value of. Its text is the whole entry."""
    assert isinstance(step, Assert | Observe)
    return step.condition if isinstance(step, Assert) else step.about


def announced_text(game: Game, number: int, value: Value) -> str:
    """A value that the statement with this number from 1 gives."""
    return value_text(game, statement(game.script.steps[number - 1]).tree, value)


def statement_words(rules: Rules, step: Step, spoken: bool = False) -> str:
    """A step of a dialogue as a sentence, without its full stop. A `spoken` one is as in a play: `A: I don't know`."""
    reading = replace(Reading.of(rules, statement(step)), spoken=spoken)
    tree = reading.tree
    if isinstance(step, Observe):
        who = "All are" if step.seats is None else f"{listing(rules.players[seat] for seat in step.seats)} alone is"
        return is_told(who, reading.value_of(call_of(tree)[1][-1]))
    if speech := speech_of(step):
        seat, tree = speech.seat, call_of(tree)[1][1]
    elif (speaker := knower(reading, tree)) is None or "lies" in rules.stored:
        # Where somebody may lie, a line that is plainly true must not read as a player's own word.
        return f"All learn that {reading.clause(tree)}"
    else:
        seat = speaker
    name, words = rules.players[seat], replace(reading, speaker=seat).clause(tree)
    if spoken:
        return f"{name}: {_as_spoken(rules, words)}"
    liar = ", who lies," if speech and speech.lies and speech.lies.fixed else ""
    return f'{name}{liar} says: "{words}"'


def _as_spoken(rules: Rules, words: str) -> str:
    """With a capital, unless it starts with one of the game's own names."""
    names = [*rules.players, *rules.colors, *(part.name for part in rules.unknowns), *let_texts(rules)]
    names += [label for part in rules.unknowns for label in part.labels]
    return words if words.startswith(tuple(f"{name} " for name in names)) else capitalized(words)


def dialogue_words(rules: Rules, steps: Sequence[Step]) -> str:
    """The numbered statements, with lines that are repeated told once."""
    return "\n".join(f"({numbers}) {words}" for numbers, words in _numbered(rules, steps, False))


def spoken_lines(rules: Rules) -> Iterator[tuple[str, str]]:
    """The same, each with its numbers and as its speaker would say it."""
    return _numbered(rules, rules.script.steps, True)


def _numbered(rules: Rules, steps: Sequence[Step], spoken: bool) -> Iterator[tuple[str, str]]:
    end = 0
    for lines, times in blocks(steps):
        start, end = end + 1, end + len(lines) * times
        yield f"{start} to {end}" if end > start else str(start), f"{_block_words(rules, lines, times, spoken)}."


def _block_words(rules: Rules, lines: Sequence[Step], times: int, spoken: bool) -> str:
    if times == 1:
        return statement_words(rules, lines[0], spoken)
    words = ". ".join(_block_words(rules, *inner, spoken) for inner in blocks(lines))
    return f"{times:,} times over: {f'[{words}]' if lines[1:] else words}"


def repeat_words(numbers: Sequence[int], firsts: Sequence[int]) -> str:
    """A sentence without its full stop on consecutive statements, each of which repeats the line of its first."""
    low, high = min(firsts), max(firsts)
    which = _span("statement", low, high)
    if len(numbers) == 1:
        return f"Statement {numbers[0]} repeats {which}"
    times, rest = divmod(len(numbers), high - low + 1)
    evenly = not rest and list(firsts) == list(range(low, high + 1)) * times
    what = f"{which}, {counted(times, 'more time')}" if evenly else f"lines from {which}"
    return f"{_span('Statement', numbers[0], numbers[-1])} repeat {what}"


def _span(noun: str, low: int, high: int) -> str:
    return f"{noun} {low}" if low == high else f"{noun}s {low} {'and' if high == low + 1 else 'to'} {high}"


def let_words(rules: Rules) -> Iterator[str]:
    """A sentence that defines the names from `let`, if other sentences use some."""
    used = {name: tree for expression in rules.expressions for name, tree in expression.lets.items()}
    meanings = []
    for name, text in let_texts(rules).items():
        if name in used and not needs_context(used[name]):
            tree = (reading := Reading(rules, text)).tree
            meanings.append(
                f"{name} means that {reading.clause(tree)}"
                if is_condition(tree) or reading.is_named_condition(tree)
                else f"{reading.with_article(name)} is {reading.term(tree)}"
            )
    if meanings:
        yield f"Here {', and '.join(meanings)}."


def liar_words(rules: Rules) -> Iterator[str]:
    """Sentences on who lies, if anybody may."""
    lying, everyone = liars(rules.script), range(len(rules.players))
    cases: dict[str, list[int]] = {}
    for seat, lies in sorted(lying.items()):
        own = any(isinstance(node, ast.Name) and node.id == "me" for node in ast.walk(parsed(lies.text)))
        when = "" if lies.fixed else f" when {condition_words(rules, lies, seat if own else None)}"
        cases.setdefault(when, []).append(seat)
    clauses = [
        f"{'Each' if len(seats) == len(everyone) > 1 else seat_names(rules.players, seats)} "
        f"{'' if when else 'always '}{'lie' if 1 < len(seats) < len(everyone) else 'lies'}{when}"
        for when, seats in cases.items()
    ]
    if one := re.fullmatch("Each lies when that player ((?:(?! and | or )[^,])*)", "".join(clauses)):
        clauses = [f"Whoever {one[1]} lies"]
    if clauses:
        yield "; ".join(abridged(clauses, _MOST_LIARS, "and so on for {} more")) + "."
        yield "A liar says only what is false, and any other speaker only what is true."
    if not all(lies.fixed for lies in lying.values()):
        yield "Each knows whether they lie."
