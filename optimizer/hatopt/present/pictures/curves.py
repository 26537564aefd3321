"""The best value as a function of a coin's bias."""

import re
from fractions import Fraction
from functools import partial
from itertools import cycle

from hatopt.game.game import Game
from hatopt.present.outcomes import is_won_or_lost
from hatopt.present.phrases import counted
from hatopt.present.pictures import style
from hatopt.present.pictures.picture import Picture, Sheet
from hatopt.present.pictures.scale import Scale, scale_for
from hatopt.results.curves import Breakpoint, CurvePiece, CurveResult
from hatopt.runtime.errors import shorten

_STEPS = 120
_MOST_NAMED = 8
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def picture(game: Game, result: CurveResult) -> Picture | None:
    if not result.pieces:
        return None
    over, measure = result.over, "chance of winning" if is_won_or_lost(game.rules) else "value"
    claim = "A solver says that nothing is better" if result.status == "solver-optimal" else "Better ones may exist"
    if result.optimal_by == "theorem":
        claim = "It makes the highest possible score in every deal, so nothing is better"
    alt = f"The best {measure} that was found, as {over} goes from 0 to 1, in {counted(len(result.pieces), 'piece')}. "
    alt += f"{claim}; that is unchecked."
    if len(result.pieces) > 1:
        alt += " Dotted lines show each strategy where another is better."
    return Picture(
        "curve", style.label(game.rules.title) or "The best value found", alt, partial(_paint, result, measure)
    )


def place(breakpoint: Breakpoint) -> Fraction:
    return (breakpoint.low + breakpoint.high) / 2


def points_of(curve: CurveResult, piece: CurvePiece, start: Fraction, end: Fraction) -> list[tuple[Fraction, Fraction]]:
    """Points of the piece's strategy, worked out exactly, wherever its value is defined."""
    sides, points = (piece.polynomial, curve.denominator), []
    for step in range(_STEPS + 1):
        x = (start + (end - start) * Fraction(step, _STEPS)).limit_denominator(10**6)
        above, below = (sum(factor * x**power for power, factor in enumerate(side)) for side in sides)
        if below:
            points.append((x, Fraction(above) / below))
    return points


def _placed(points: list[tuple[Fraction, Fraction]], scale: Scale) -> list[tuple[float, float]]:
    return [(float(x), scale.place(value)) for x, value in points]


def _typeset(formula: str) -> str:
    """`3p² - √5` for `3*p**2 - sqrt(5)`."""
    raised = re.sub(r"\*\*(\d+)", lambda power: power[1].translate(_RAISED), style.label(formula))
    return re.sub(r"sqrt\((\d+)\)", r"√\1", re.sub(r"(?<=\d)\*(?=\D)", "", raised)).replace("*", "·")


def _paint(curve: CurveResult, measure: str, axes: "style.Axes", room: float) -> Sheet:
    key: dict[str, style.Style] = {}
    pieces = list(zip(curve.pieces, cycle(style.SERIES)))
    whole = [points_of(curve, piece, Fraction(0), Fraction(1)) for piece in curve.pieces]
    scale = scale_for([value for points in whole for _, value in points])
    for count, (piece, color) in enumerate(pieces, 1):
        points = _placed(points_of(curve, piece, place(piece.start), place(piece.end)), scale)
        axes.plot(*zip(*points), color=color, lw=2.6, zorder=3)
        if count > 1:
            style.mark(axes, points[:1], {"marker": "o", "mfc": "white", "ms": 6})
        if len(pieces) <= _MOST_NAMED:
            axes.annotate(str(count), points[len(points) // 2], (0, 9), textcoords="offset points", ha="center")
            ends = [
                shorten(_typeset(end.exact or end.decimal), 20).replace(" ", "\xa0") for end in (piece.start, piece.end)
            ]
            key[f"{count}: {shorten(_typeset(piece.formula), 44)}, from {ends[0]} to {ends[1]}"] = {
                "ls": "-",
                "c": color,
            }
    low, high = axes.get_ylim()
    for exact, color in zip(whole, cycle(style.SERIES)):
        axes.plot(*zip(*_placed(exact, scale)), color=color, lw=1, ls=":")
    axes.set(xlim=(0, 1), ylim=(low - (high - low) * 0.3, high + (high - low) * 0.08))
    axes.set(xlabel=style.label(curve.over), ylabel=scale.label(measure))
    axes.grid(color="#eeeeee")
    return Sheet(min(room, 6.4), 4, key)
