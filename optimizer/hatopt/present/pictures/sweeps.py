"""A sweep as a line with its bound, or as a heat map."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import ceil, nan

from hatopt.present.numbers import decimal
from hatopt.present.phrases import counted, listing
from hatopt.present.pictures import style
from hatopt.present.pictures.picture import Picture, Sheet
from hatopt.present.pictures.scale import scale_for
from hatopt.present.pictures.style import Style
from hatopt.present.sweeps import Row, Sweep, has_gap, measured, number_of, status_of
from hatopt.runtime.errors import shorten

_MOST_LABELLED = 14
_EXACT: Style = {"marker": "o", "mfc": style.BLUE, "mec": style.BLUE, "ms": 6}
_FOUND: Style = _EXACT | {"mfc": "white", "mew": 1.4}
_BOUND: Style = {"marker": "_", "mec": style.ORANGE, "mew": 2.2, "ms": 11}
_MISSING: Style = {"marker": "x", "mec": style.SERIES[1], "mew": 1.8, "ms": 8}
_GAP: Style = {"marker": "^", "mfc": style.ORANGE, "ms": 7}


def line_picture(sweep: Sweep) -> Picture:
    alt = _summary(sweep) + (f" Conjecture: it is {sweep.formula}." if sweep.formula else "")
    return Picture("line", sweep.title, alt, partial(_paint_line, sweep))


def heat_picture(sweep: Sweep) -> Picture:
    return Picture("heat", sweep.title, _summary(sweep), partial(_paint_heat, sweep))


def _summary(sweep: Sweep) -> str:
    gaps, missing = sum(map(has_gap, sweep.rows)), sum(measured(row) is None for row in sweep.rows)
    parts = {"exact": len(sweep.rows) - gaps - missing, "with a gap to the bound": gaps, "with no value": missing}
    counts = listing(f"{count} {words}" for words, count in parts.items() if count)
    return f"The {sweep.measure} against {listing(sweep.varied)}, from {counted(len(sweep.rows), 'job')}: {counts}."


def _ticks(sweep: Sweep, name: str) -> list[str]:
    """The values of a param, in order."""
    return sorted(dict.fromkeys(str(row.params.get(name)) for row in sweep.rows), key=lambda text: number_of(text) or 0)


def _spaced(ticks: Sequence[str], room: float, each: float = 0) -> tuple[range, list[str]]:
    """As many of the ticks as fit in so many inches, side by side unless `each` says what one needs."""
    texts = [shorten(style.label(tick), 12) for tick in ticks]
    shown = range(0, len(ticks), ceil(len(ticks) * (each or style.breadth(texts) + 0.15) / room))
    return shown, [texts[place] for place in shown]


def _missing_label(rows: Sequence[Row]) -> str:
    return f"no value: {listing(dict.fromkeys(status_of(row) for row in rows if measured(row) is None), 'or')}"


def _across(sweep: Sweep, axes: "style.Axes", room: float) -> list[float]:
    """Sets up the axis of the one param, and returns each row's place on it."""
    ticks = [str(row.params.get(name := sweep.varied[0])) for row in sweep.rows]
    numbers = [number for tick in ticks if (number := number_of(tick)) is not None]
    if len(numbers) < len(ticks):
        axes.set_xlabel(style.label(name))
        axes.set_xticks(*_spaced(ticks, room))
        return list(range(len(ticks)))
    axes.set_xlabel((scale := scale_for(numbers)).label(style.label(name)))
    axes.locator_params("x", integer=all(number.denominator == 1 for number in numbers), nbins="auto")
    return list(map(scale.place, numbers))


def _paint_line(sweep: Sweep, axes: "style.Axes", room: float) -> Sheet:
    width = min(room, 6.4)
    xs, rows = _across(sweep, axes, width - 0.8), sweep.rows
    amounts = [number for row in rows for number in (measured(row), row.bound) if number is not None]
    scale = scale_for(amounts or [0])
    values = [nan if (number := measured(row)) is None else scale.place(number) for row in rows]
    bounds = [nan if row.bound is None else scale.place(row.bound) for row in rows]
    axes.plot(xs, bounds, color=style.ORANGE, lw=1.2, ls="--")
    axes.plot(xs, values, color=style.BLUE, lw=1.8)
    axes.vlines(xs, values, bounds, color=style.ORANGE, lw=5, alpha=0.4)
    points = [(row, (x, y)) for row, x, y in zip(rows, xs, values) if measured(row) is not None]
    marks = {
        "exact": (_EXACT, [point for row, point in points if not has_gap(row)]),
        "best found": (_FOUND, [point for row, point in points if has_gap(row)]),
        "bound": (_BOUND, [(x, y) for row, x, y in zip(rows, xs, bounds) if row.bound not in (None, row.value)]),
    }
    for look, places in marks.values():
        style.mark(axes, places, look)
    key = {name: look for name, (look, places) in marks.items() if places}
    if missing := [(x, 0.0) for row, x in zip(rows, xs) if measured(row) is None]:
        style.mark(axes, missing, _MISSING, transform=axes.get_xaxis_transform())
        key[_missing_label(rows)] = _MISSING
    margin = (max(xs) - min(xs)) * 0.04 or 1
    axes.set(xlim=(min(xs) - margin, max(xs) + margin), ylabel=scale.label(sweep.measure))
    axes.locator_params("y", integer=all(number.denominator == 1 for number in amounts))
    axes.grid(color="#eeeeee")
    return Sheet(width, 3.6, key)


def _paint_heat(sweep: Sweep, axes: "style.Axes", room: float) -> Sheet:
    import numpy as np
    from matplotlib.colors import to_hex

    across, up = ticks = [_ticks(sweep, name) for name in sweep.varied]
    cells = {
        tuple(side.index(str(row.params.get(name))) for side, name in zip(ticks, sweep.varied)): row
        for row in sweep.rows
    }
    known = {cell: number for cell, row in cells.items() if (number := measured(row)) is not None}
    scale = scale_for(known.values() or [0])
    heights = [
        [scale.place(known[x, y]) if (x, y) in known else nan for x in range(len(across))] for y in range(len(up))
    ]
    mesh = axes.pcolormesh(range(len(across)), range(len(up)), heights, cmap="viridis", shading="nearest")
    axes.figure.colorbar(mesh, ax=axes, location="top", label=scale.label(sweep.measure))
    colors = mesh.to_rgba(np.array(heights))
    width = min(room, 0.8 * min(len(across), _MOST_LABELLED) + 2)
    height = max(0.5 * min(len(up), _MOST_LABELLED), 1.6)
    texts = {cell: _cell_text(cells[cell], number) for cell, number in known.items()}
    needed = style.breadth(line for text in texts.values() for line in text.splitlines())
    if len(up) <= _MOST_LABELLED and needed * len(across) < width - 0.8:
        for (x, y), text in texts.items():
            style.write(axes, x, y, text, color=style.ink_on(to_hex(colors[y, x])), va="center")
    key = {}
    if gaps := [(x + 0.38, y + 0.33) for x, y in known if has_gap(cells[x, y])]:
        style.mark(axes, gaps, _GAP)
        key["best found, with a gap to the bound"] = _GAP
    if missing := [(x, y) for x, y in cells.keys() - known]:
        style.mark(axes, sorted(missing), _MISSING)
        key[_missing_label(sweep.rows)] = _MISSING
    axes.set_xticks(*_spaced(across, width - 0.8))
    axes.set_yticks(*_spaced(up, height, 0.25))
    axes.set(xlabel=style.label(sweep.varied[0]), ylabel=style.label(sweep.varied[1]))
    return Sheet(width, height + 1.2, key)


def _cell_text(row: Row, number: Fraction) -> str:
    bound = f"\nto {decimal(row.bound, number, digits=3)}" if has_gap(row) and row.bound is not None else ""
    return style.number(number) + bound
