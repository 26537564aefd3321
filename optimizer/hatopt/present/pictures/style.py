"""The colours, labels and marks that pictures share."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any
from unicodedata import east_asian_width

from hatopt.present.numbers import decimal, significant
from hatopt.present.phrases import printable
from hatopt.present.pictures.paints import PLAIN, ink_for
from hatopt.present.question.restating import heading
from hatopt.present.replay import Replay
from hatopt.rules.numbers import Number, exact_text
from hatopt.rules.rules import Rules

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes

INK, GREY, PALE = "#1a1a1a", "#8a8a8a", "#d9d9d9"
BLUE, ORANGE, SKY = "#0072b2", "#e69f00", "#cfe8f7"

SERIES = [PLAIN[name] for name in ("blue", "red", "green", "purple", "orange", "cyan")]

TEXT = 9
"""The size of the smallest text, in points."""
LINE = 0.16
"""Inches for a line of it."""
LETTER = 0.076
"""Inches for an ordinary letter of it."""

Style = dict[str, Any]


def label(text: object) -> str:
    """Somebody's text on one line, without the characters that XML forbids."""
    return " ".join(printable(str(text)).split())


def breadth(names: Iterable[object]) -> float:
    """Inches for the longest of the names."""
    return LETTER * max(sum(map(_letters, label(name))) for name in ["", *names])


def _letters(char: str) -> float:
    return 1.65 if char in "mwMW" or east_asian_width(char) in "WF" else 1.15 if char.isupper() else 1


def wrapped(text: str, room: float) -> str:
    """In lines of about that many inches. No word is cut."""
    return "\n".join(textwrap.wrap(text, max(int(room / LETTER), 1), break_long_words=False))


def number(value: Number) -> str:
    """Exact if that is short, and otherwise marked as rounded."""
    text = exact_text(value)
    return text if len(text) <= 9 else f"≈{_rounded(value)}"


def _rounded(value: Number) -> str:
    return decimal(value, digits=4) if -(10**4) < value < 10**4 else f"{significant(value, 4):g}"


def titled(rules: Rules, topic: str) -> str:
    return label(heading(rules)) if rules.title else topic


def outcomes(replay: Replay) -> tuple[str, str]:
    """What to call the deals with the top score, and the rest."""
    return ("won", "sacrificed") if replay.win_or_lose else (f"scores {number(replay.top)}", "scores less")


def summary(replay: Replay) -> str:
    count = f"{sum(play.score == replay.top for play in replay.plays.values()):,} of the {len(replay.plays):,} deals"
    return (
        f"The strategy wins {count}." if replay.win_or_lose else f"The strategy scores {number(replay.top)} in {count}."
    )


def ink_on(color: str) -> str:
    """The ink for text on this colour. If a dark theme swaps the colour, it swaps the ink too."""
    return {INK: "white", SKY: INK, "#ffffff": INK, "white": INK}.get(color) or ink_for(color)


def write(axes: "Axes", x: float, y: float, text: object, size: float = TEXT, **more: Any) -> None:
    axes.text(x, y, str(text), **{"size": size, "ha": "center", "va": "center_baseline", "zorder": 6, **more})


def mark(axes: "Axes", points: Sequence[tuple[float, float]], style: Style, **more: Any) -> None:
    if points:
        axes.plot(*zip(*points), **{"ls": "", "mec": INK, "mew": 0.7, "zorder": 4, "clip_on": False, **style, **more})


def boxes(axes: "Axes", cells: Iterable[tuple[float, float, float, float, str]], edge: str = "white") -> None:
    """Each is its left, top, width, height and colour."""
    from matplotlib.collections import PolyCollection

    found = [([(x, y), (x + wide, y), (x + wide, y + high), (x, y + high)], fill) for x, y, wide, high, fill in cells]
    corners, fills = [box for box, _ in found], [fill for _, fill in found]
    axes.add_collection(PolyCollection(corners, facecolors=fills, edgecolors=edge, linewidths=0.6, clip_on=False))


def in_inches(axes: "Axes", left: float, top: float, right: float, bottom: float) -> tuple[float, float]:
    """Makes the axes a blank sheet on which a unit is an inch and y runs down, and returns the size that it needs."""
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    axes.set_axis_off()
    return right - left + 0.1, bottom - top + 0.1
