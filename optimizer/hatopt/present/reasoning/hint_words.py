"""Hints for a dialogue: what a statement tells, then how many candidates it strikes out, and only then which."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hatopt.deduction.stories.story import Story, StoryStep
from hatopt.game.game import Game
from hatopt.present.phrases import counted, listing, some
from hatopt.present.readings.knowing import known
from hatopt.present.readings.reading import Reading
from hatopt.present.readings.texts import call_of
from hatopt.present.reasoning.names import counts_text, in_order, learnt, who
from hatopt.present.statement_words import statement
from hatopt.rules.dialogue import first_spoken, speech_of
from hatopt.rules.numbers import size_text
from hatopt.rules.rules import Deal
from hatopt.rules.script import Observe

_MOST_STATEMENTS = 24
_MOST_NAMED = 160
_MOST_EXAMPLES = 6
_KNOWING = "A player knows what is true in every candidate left that they cannot tell from the real one."
_COMMON = "Common knowledge is what all know, and all know that all know, and so on."


class Hint(NamedTuple):
    ask: str
    text: str


def hints(story: Story) -> list[list[Hint]]:
    """Each statement's hints. They end with the last that strikes out a candidate, so only the last hint tells the answer."""
    last = max((step.number for step in story.steps if step.fallen), default=0) if story.game.rules.sizes else 0
    firsts, found = first_spoken(story.game.script.steps), []
    for step in story.steps[: min(last or _MOST_STATEMENTS, _MOST_STATEMENTS)]:
        tells = _tells(story.game, step)
        if (first := firsts[step.number - 1]) < step.number:
            tells = f"Do as for statement {first}, with the candidates that are left now."
        # With no limit on the numbers, a step's counts are of the small deals only.
        striking = _striking(story, step, step.number == last) if story.game.rules.sizes else ()
        found.append([Hint("What does it tell you?", tells), *striking])
    return found


def _tells(game: Game, step: StoryStep) -> str:
    said = game.script.steps[step.number - 1]
    reading = Reading.of(game.rules, statement(said))
    if isinstance(said, Observe):
        hearer, value = "everyone" if said.seats is None else who(game, said.seats), call_of(reading.tree)[1][-1]
        return f"From now on {hearer} can tell two candidates apart if they differ in {reading.value_of(value)}."
    speech = speech_of(said)
    tree = call_of(reading.tree)[1][1] if speech else reading.tree
    spoken = replace(reading, spoken=True)
    keep = f"Keep the candidates in which {spoken.clause(tree)}."
    if speech and speech.lies:
        name, lie = game.players[speech.seat], spoken.clause(tree, False)
        keep = (
            f"Where {name} is honest, keep a candidate if {spoken.clause(tree)}. Where {name} lies, keep it if {lie}."
        )
        if speech.lies.fixed:
            keep = f"{name} lies, so keep the candidates in which {lie}."
    return " ".join([*dict.fromkeys(_methods(game, spoken, tree, step.heard)), keep])


def _methods(game: Game, reading: Reading, node: ast.AST, heard: bool) -> Iterator[str]:
    """Sentences on how to judge each question of who knows what, innermost first."""
    name, args = call_of(node) if isinstance(node, ast.expr) else ("", [])
    if name == "at_start":
        reading, heard = replace(reading, past=True), False
        yield "For what was known at the start, count the candidates that you have struck out too."
    for part in ast.iter_child_nodes(node):
        yield from _methods(game, reading, part, heard)
    if name == "common":
        yield from (_KNOWING, _COMMON)
    elif name in ("knows", "knows_value"):
        if (seat := reading.seat(args[0])) is None:
            yield _KNOWING
        else:
            yield _grouping(game, seat, reading.past, heard)
            yield _test(reading, seat, name, args[1:])


def _grouping(game: Game, seat: int, past: bool, heard: bool) -> str:
    name, clues = game.players[seat], []
    if game.sees[seat] and not game.rules.hatless:
        clues.append(f"what {name} sees")
    if told := learnt(game, seat, "told"):
        reading = Reading(game.rules, told.text, me=seat)
        values = reading.tree.elts if isinstance(reading.tree, ast.Tuple) else [reading.tree]
        clues.append(f"what {name} is told ({listing(map(reading.value_of, values))})")
    if learnt(game, seat, "lies"):
        clues.append(f"whether {name} lies")
    if heard:
        clues.append(f"the values that {name} has heard")
    candidates = "all the candidates" if past else "the candidates that are left"
    return f"Group {candidates} by {listing(clues)}." if clues else f"For {name}, {candidates} are one group."


def _test(reading: Reading, seat: int, name: str, about: list[ast.expr]) -> str:
    player, group = reading.rules.players[seat], "the whole group agrees on it"
    if about and name == "knows":
        group = f"that holds for every candidate in {player}'s group"
    elif not about and reading.rules.hatless:
        group = "a candidate is alone in its group"
    return f"{player} {'knew' if reading.past else 'knows'} {known(reading, seat, name, about)} exactly when {group}."


def _striking(story: Story, step: StoryStep, is_last: bool) -> Iterator[Hint]:
    ask = "How many does it strike out?"
    if not step.fallen:
        yield Hint(ask, "None.")
        return
    before = counted(step.before, step.unit if step.by_counts else "candidate")
    yield Hint(ask, f"{size_text(step.fallen)} of the {before}, which leaves {size_text(step.left)}.")
    if which := _which(story, step, is_last):
        yield Hint("Which? This gives the answer away." if is_last else "Which?", which)


def _which(story: Story, step: StoryStep, is_last: bool) -> str | None:
    """The shorter of two lists, those that fall and those that stay, or else some that fall."""
    game = story.game

    def named(rows: Sequence[Deal]) -> list[str]:
        if step.by_counts:
            return [f"({counts_text(game, row, step.classes)})" for row in rows]
        return in_order(game, rows)

    falling = [deal for deal, number in story.falls.items() if number == step.number] or step.falling
    whole = len(falling) == step.fallen
    if not step.left:
        return "All of them."
    if 0 < len(step.kept) <= _MOST_NAMED and (not whole or (len(step.kept) < step.fallen and not is_last)):
        return f"All but {listing(named(step.kept))}."
    return f"{some(named(falling), step.fallen, _MOST_NAMED if whole else _MOST_EXAMPLES)}." if falling else None
