"""Invented puzzles in words."""

from collections.abc import Iterator

from hatopt.game.game import Game
from hatopt.present.check_words import dialogue_to_paste
from hatopt.present.phrases import bracketed, counted, paragraph
from hatopt.present.question.deals import deal_sentences
from hatopt.present.statement_words import liar_words, statement_words
from hatopt.results.inventions import Inventions, Puzzle


def inventions_text(found: Inventions, wanted: int) -> str:
    """The deals, then each puzzle with its answer and its lines to paste, and last how the search ended."""
    rules = Game(found.puzzles[0].game if found.puzzles else found.game).rules
    names = [str(path) for path in found.files] or [f"Puzzle {k + 1}" for k in range(len(found.puzzles))]
    puzzles = ("\n".join([name, *_puzzle_lines(puzzle)]) for name, puzzle in zip(names, found.puzzles))
    ending = _some_words(found, wanted) if found.puzzles else _none_words(found)
    return "\n\n".join([paragraph(" ".join([*deal_sentences(rules), *liar_words(rules)])), *puzzles, paragraph(ending)])


def _puzzle_lines(puzzle: Puzzle) -> Iterator[str]:
    rules = Game(puzzle.game).rules
    for number, step in enumerate(rules.script.steps, 1):
        yield f"  {number}. {statement_words(rules, step)}."
    yield f"  Answer: {bracketed(puzzle.solution)}. Deals left: {', '.join(map(str, puzzle.deals_left))}."
    yield f"  {dialogue_to_paste(puzzle.dialogue)}"


def _some_words(found: Inventions, wanted: int) -> str:
    checked = "The verifier checked that each puzzle has one solution, and needs every line."
    if len(found.puzzles) == wanted:
        return checked
    if found.complete:
        return f"{checked} The search was complete, and found no other that is unlike these."
    return f"{checked} The search ran out of time or memory before it found more."


def _none_words(found: Inventions) -> str:
    what = f"dialogue of {counted(found.lines, 'line')} with one solution and no spare line"
    if found.complete:
        verdict = f"The lines that `invent` tries make no {what}: the search was complete."
    else:
        verdict = f"No {what} was found, but the search ran out of time or memory, so there may be one."
    if found.suggestion:
        return f"{verdict}\nThere are some with `{found.suggestion}`."
    if not found.complete:
        return f"{verdict}\nTry a longer --time-limit, fewer --lines or a smaller range."
    return f"{verdict}\nNo range that has some was found. Try another --lines, or change what the players learn."
