"""A strategy on a Karnaugh map: a cell for each deal, with neighbours that differ in one hat."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from math import prod
from typing import NamedTuple

from hatopt.game.game import Game
from hatopt.present.pictures import style
from hatopt.present.pictures.layout import gray_order
from hatopt.present.pictures.paints import hat_color
from hatopt.present.pictures.picture import Picture, Sheet
from hatopt.present.pictures.style import INK, LINE, write
from hatopt.present.pictures.symbols import answer_symbol, hat_key, hat_symbol, joined
from hatopt.present.replay import Replay
from hatopt.rules.rules import Deal

_LONGEST_SIDE = 64
_MOST_WRITTEN_COLUMNS = 16
_MOST_ALIKE = 100
"""A longer map in which every deal scores the same is no more than a table."""
_BLANK_CELLS = (0.21, 0.16, 0.12, 0.1, 0.08, 0.07)
"""The sizes in inches to try for a cell with nothing written in it."""


class _Grid(NamedTuple):
    rows: list[Deal]
    columns: list[Deal]
    width: float
    """Of a cell, in inches."""
    height: float


def picture(game: Game, replay: Replay) -> Picture | None:
    hats = [list(odds) for odds in game.odds]
    if game.rules.unknowns or game.n > 16 or prod(map(len, hats)) > _LONGEST_SIDE**2:
        return None
    split = min(range(game.n), key=lambda k: (max(prod(map(len, hats[:k])), prod(map(len, hats[k:]))), -k))
    sides = [(gray_order(hats[:k]), gray_order(hats[k:])) for k in range(split, game.n + 1)]
    if max(map(len, sides[0])) > _LONGEST_SIDE:
        return None
    alt = f"{style.summary(replay)} Each cell is a deal, read from its row and its column."
    if len(sides[0][1]) <= _MOST_WRITTEN_COLUMNS:
        said = {deal: _said(game, replay, deal) for deal in replay.plays}
        least = style.LETTER * max(map(len, said.values())) + 0.08
        grids = [
            _Grid(rows, columns, max(least, 1.8 / len(columns)), 0.22 if len(rows) > 8 else 0.32)
            for rows, columns in sides
            if len(rows) <= _LONGEST_SIDE
        ]
        passing = ", with a dot for a pass" if any("·" in text for text in said.values()) else ""
        alt += f" In it is what each player says{passing}{'' if replay.win_or_lose else ', and the score'}."
    elif len(replay.scores) > 1:
        said, grids = {}, [_Grid(*sides[0], size, size) for size in _BLANK_CELLS]
    else:
        return None
    teaches = len(replay.scores) > 1 or len(replay.plays) <= _MOST_ALIKE
    return Picture(
        "map", style.titled(game.rules, "The deals"), alt, partial(_paint, game, replay, said, grids), teaches
    )


def _said(game: Game, replay: Replay, deal: Deal) -> str:
    text = joined([answer_symbol(game.rules, answer) for answer in replay.plays[deal].said], " ")
    return text if replay.win_or_lose else f"{text} → {style.number(replay.plays[deal].score)}"


def _paint(
    game: Game, replay: Replay, said: dict[Deal, str], grids: list[_Grid], axes: "style.Axes", room: float
) -> Sheet:
    """The first of the grids that fits. The units are inches, from its top left corner."""
    strip = max(LINE, style.breadth(hat_symbol(game.rules, hat) for odds in game.odds for hat in odds) + 0.06)

    def across(grid: _Grid) -> float:
        split = len(grid.rows[0])
        return split * strip + len(grid.columns) * grid.width + style.breadth(game.players[split:]) + 0.2

    rows, columns, width, height = grid = next((grid for grid in grids if across(grid) <= room), min(grids, key=across))
    cells = []
    for down, row in enumerate(rows):
        for along, column in enumerate(columns):
            x, y, play = along * width, down * height, replay.plays.get(row + column)
            fill = "#ffffff" if play is None else style.SKY if play.score == replay.top else INK
            cells.append((x, y, width, height, fill))
            if text := said.get(row + column, "/" if play is None and height >= LINE else ""):
                write(axes, x + width / 2, y + height / 2, text, family="monospace", color=style.ink_on(fill))
    style.boxes(axes, cells)
    left, top, right = _margins(axes, game, grid, strip)
    key = {name: {"marker": "s", "mfc": fill} for name, fill in zip(style.outcomes(replay), (style.SKY, INK))}
    if len(replay.scores) == 1:
        key = dict([list(key.items())[replay.top not in replay.scores]])
    if len(replay.plays) < len(cells):
        key["impossible"] = {"marker": "s", "mfc": "white"}
    size = style.in_inches(axes, left, top, right, len(rows) * height)
    return Sheet(*size, key | hat_key(game.rules))


def _margins(axes: "style.Axes", game: Game, grid: _Grid, strip: float) -> tuple[float, float, float]:
    """Draws a strip of each player's hats, beside the rows or over the columns. It returns the left, top and right edges."""
    split, hats = len(grid.rows[0]), []
    left, top = -split * strip - 0.05, (split - game.n) * LINE - 0.05
    for seat, name in enumerate(map(style.label, game.players)):
        if seat < split:
            x = left + seat * strip
            write(axes, x + strip / 2, -0.03, name, rotation=90, ha="center", va="bottom")
            hats += [(x, y, strip, long, hat) for y, long, hat in _runs(grid.rows, seat, grid.height)]
        else:
            y = top + (seat - split) * LINE
            write(axes, len(grid.columns) * grid.width + 0.04, y + LINE / 2, name, ha="left")
            hats += [(x, y, long, LINE, hat) for x, long, hat in _runs(grid.columns, seat - split, grid.width)]
    style.boxes(axes, ((*run[:4], hat_color(game.rules, run[4])) for run in hats), style.GREY)
    for x, y, wide, high, hat in hats:
        if style.breadth([text := hat_symbol(game.rules, hat)]) < wide and high > 0.13:
            write(axes, x + wide / 2, y + high / 2, text, color=style.ink_on(hat_color(game.rules, hat)))
    over, beside = (style.breadth(names) + 0.05 for names in (game.players[:split], game.players[split:]))
    return left, min(top, -over), len(grid.columns) * grid.width + beside


def _runs(side: list[Deal], place: int, cell: float) -> Iterator[tuple[float, float, int]]:
    """The start, the length and the hat of each run of equal hats at that place."""
    start = 0.0
    for hat, run in groupby(hats[place] for hats in side):
        yield start, (length := len(list(run)) * cell), hat
        start += length
