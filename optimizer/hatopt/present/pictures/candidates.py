"""The grid of candidates, with the step that strikes out each."""

from functools import partial

from hatopt.deduction.stories.story import Story
from hatopt.present.pictures import style
from hatopt.present.pictures.picture import Picture, Sheet
from hatopt.present.reasoning.grid_words import LEFT, grid_table


def grid_picture(story: Story) -> Picture | None:
    if not (table := grid_table(story)):
        return None
    caption, rows = table
    return Picture("grid", style.titled(story.game.rules, "The candidates"), caption, partial(_cells, rows))


def _cells(table: list[list[str]], axes: "style.Axes", room: float) -> Sheet:
    (_, *heads), *rows = table
    side, tops = style.breadth(row[0] for row in rows) + 0.08, style.breadth(heads) + 0.08
    width, height = max(0.3, min(max(tops, 0.4), (room - side - 0.1) / len(heads))), 0.3
    cells = []
    for down, (name, *marks) in enumerate(rows):
        style.write(axes, -0.06, (down + 0.5) * height, style.label(name), ha="right")
        for along, text in enumerate(marks):
            cells.append((along * width, down * height, width, height, style.SKY if text == LEFT else "#ffffff"))
            if text:
                style.write(axes, (along + 0.5) * width, (down + 0.5) * height, text)
    style.boxes(axes, cells, style.GREY)
    turned = tops > width
    for along, head in enumerate(heads):
        style.write(axes, (along + 0.5) * width, -0.04, style.label(head), va="bottom", rotation=90 if turned else 0)
    return Sheet(*style.in_inches(axes, -side, -tops if turned else -0.2, len(heads) * width, len(rows) * height))
