"""A dialogue as a worksheet: the puzzle, the candidates to strike out, and hints."""

from hatopt.deduction.stories.story import Story
from hatopt.game.game import Game
from hatopt.present.phrases import bracketed
from hatopt.present.reasoning.grid_words import grids
from hatopt.present.reasoning.hint_words import hints
from hatopt.present.reasoning.names import in_order
from hatopt.present.reasoning.puzzle_words import asked_words, setting_words
from hatopt.present.statement_words import spoken_lines
from hatopt.results.kinds import DialogueResult
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Deal
from hatopt.rules.script import Assert

_MOST_ROWS, _MOST_COLUMNS = 18, 16


def handout(game: Game, result: DialogueResult, story: Story | None) -> Json:
    """With no story, it has the puzzle alone. A statement that only gives a value strikes nothing out."""
    rules, candidates = game.rules, list(story.falls if story else ())
    striking = [isinstance(step, Assert) for step in game.script.steps]
    return {
        "setting": setting_words(rules, bool(candidates)),
        "lines": list(spoken_lines(rules)),
        "asked": asked_words(rules, result.solution_count),
        "grid": (grid := _grid(game, candidates)),
        "candidates": [] if grid else in_order(game, candidates),
        "order": _order(game),
        "striking": any(striking),
        "hints": [own if strikes else own[:1] for own, strikes in zip(hints(story) if story else [], striking)],
    }


def _grid(game: Game, candidates: list[Deal]) -> Json | None:
    """A blank grid, if a candidate is a pair of numbers or names."""
    rules = game.rules
    if not candidates or len(rules.shown) != 2 or any(rules.parts[place].tuples for place in rules.shown):
        return None
    for caption, (heads, *rows) in grids(rules, dict.fromkeys(candidates, "candidate"), _MOST_ROWS, _MOST_COLUMNS):
        return {"caption": caption, "heads": heads[1:], "rows": rows, "gaps": not all(map(all, rows))}
    return None


def _order(game: Game) -> str:
    """How a candidate is written, if it has several parts."""
    rules = game.rules
    names = [rules.parts[place].name for place in rules.shown] if rules.unknowns else list(rules.players)
    return f"Each candidate is written as {bracketed(names)}." if 1 < len(names) <= 12 else ""
