"""The candidates of a game with unknowns as a table, each with the turn or statement that strikes it out."""

from collections.abc import Iterator, Mapping, Sequence

from hatopt.deduction.stories.story import Story
from hatopt.present.reasoning.names import part_text, step_noun
from hatopt.rules.rules import Deal, Rules

LEFT = "fits"
_MOST_ROWS, _MOST_COLUMNS = 16, 10
_MOST_DEALS = 100_000
"""Before `where`."""

Grid = tuple[str, list[list[str]]]
"""A caption, and rows under a row of headings. A cell that is no candidate is empty."""


def grids(rules: Rules, marks: Mapping[Deal, str], most_rows: int, most_columns: int) -> Iterator[Grid]:
    """Those that fit of two grids: that with the first place that a reader is shown down the side, then that turned."""
    first, rest = rules.shown[:1], rules.shown[1:]
    for down, across in [(first, rest), (rest, first)] if rest else [(first, rest)]:
        cells = {(_at(deal, down), _at(deal, across)): mark for deal, mark in marks.items()}
        rows, columns = sorted({row for row, _ in cells}), sorted({column for _, column in cells})
        if len(rows) <= most_rows and len(columns) <= most_columns:
            heads = ["", *(_head(rules, across, column) for column in columns)]
            body = [[_head(rules, down, row), *(cells.get((row, column), "") for column in columns)] for row in rows]
            side, top = (", ".join(rules.parts[place].name for place in places) for places in (down, across))
            along = f", and {top} along the top" if top else ""
            yield f"The candidates, with {side} down the side{along}.", [heads, *body]


def _at(deal: Deal, places: Sequence[int]) -> Deal:
    return tuple(deal[place] for place in places)


def _head(rules: Rules, places: Sequence[int], values: Deal) -> str:
    return ",".join(part_text(rules, place, value) for place, value in zip(places, values))


def _struck_grids(story: Story) -> Iterator[Grid]:
    rules = story.game.rules
    if not rules.unknowns or story.game.deals_at_most > _MOST_DEALS or not any(story.falls.values()):
        return
    marks = {deal: f"#{number}" if number else LEFT for deal, number in story.falls.items()}
    step, first = step_noun(story.game), min(filter(None, story.falls.values()))
    for caption, rows in grids(rules, marks, _MOST_ROWS, _MOST_COLUMNS):
        yield f"{caption} #{first} means struck out by {step} {first}.", rows


def grid_table(story: Story) -> Grid | None:
    """None if it would be large either way round, or nothing falls."""
    return next(_struck_grids(story), None)


def grid_words(story: Story) -> list[str]:
    """The table as a paragraph, if it fits a line either way round."""
    for caption, rows in _struck_grids(story):
        widths = [max(map(len, column)) for column in zip(*rows)]
        if sum(widths) + 2 * len(widths) <= 100:
            lines = ["  ".join(cell.rjust(width) for cell, width in zip(row, widths)).rstrip() for row in rows]
            return ["\n".join([caption, *lines])]
    return []
