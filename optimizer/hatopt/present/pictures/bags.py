"""A map of the bags that always win."""

from functools import partial
from itertools import combinations_with_replacement, product
from math import comb

from hatopt.game.game import Game
from hatopt.present.phrases import counted
from hatopt.present.pictures import style
from hatopt.present.pictures.picture import Picture, Sheet
from hatopt.present.pictures.style import Style
from hatopt.results.kinds import BagsResult

_LONGEST_SIDE = 84
_MOST_COUNTS = 12
_LOOKS: dict[str, Style] = {
    "largest that wins": {"marker": "*", "mfc": style.ORANGE, "ms": 15},
    "always wins": {"marker": "o", "mfc": style.BLUE, "mew": 0, "ms": 9},
    "can lose": {"marker": "x", "mec": style.GREY, "mew": 1.2, "ms": 6},
}


def picture(game: Game, result: BagsResult) -> Picture | None:
    low, high, colors = result.game.get("min_count", 0), result.game["max_count"], game.rules.sizes[0]
    # With a hat for everyone, more of that colour allows no new deal.
    cap = high if high - low <= _MOST_COUNTS and colors <= 3 else max(min(high, game.n), low)
    split = max(colors // 2, 1)
    if result.winning is None or comb(cap - low + colors - split, colors - split) > _LONGEST_SIDE:
        return None
    counts = range(cap, low - 1, -1)
    columns, rows = (sorted(combinations_with_replacement(counts, size)) for size in (split, colors - split))
    largest, winning = ({tuple(min(k, cap) for k in bag) for bag in bags} for bags in (result.bags, result.winning))
    points: dict[str, list[tuple[float, float]]] = {name: [] for name in _LOOKS}
    for (x, column), (y, row) in product(enumerate(columns), enumerate(rows)):
        if sum(bag := column + row) >= game.n and list(bag) == sorted(bag, reverse=True):
            points[list(_LOOKS)[0 if bag in largest else 1 if bag in winning else 2]].append((x, y))
    names = [
        [", ".join(f"{k}+" if k == cap < high else str(k) for k in bag) for bag in side] for side in (columns, rows)
    ]
    title = f"Winning bags for {counted(game.n, 'player')} and {counted(colors, 'colour')}"
    alt = "No bag always wins."
    if result.max_total is not None:
        alt = f"Somebody always comes to know their hat with {counted(len(result.winning), 'bag')}. "
        alt += f"The largest holds {counted(result.max_total, 'hat')}."
    return Picture("bags", title, alt, partial(_paint, points, names[0], names[1]))


def _paint(
    points: dict[str, list[tuple[float, float]]], columns: list[str], rows: list[str], axes: "style.Axes", room: float
) -> Sheet:
    for name, look in _LOOKS.items():
        style.mark(axes, points[name], look)
    several = "," in columns[0]
    axes.set_xticks(range(len(columns)), columns, size=9, rotation=90 if several else 0)
    axes.set_yticks(range(len(rows)), rows, size=9)
    axes.set(xlim=(-0.6, len(columns) - 0.4), ylim=(-0.6, len(rows) - 0.4))
    axes.set_xlabel("hats of the commonest colours" if several else "hats of the commonest colour")
    axes.set_ylabel("hats of the others" if "," in rows[0] else "hats of the other")
    axes.grid(color="#eeeeee")
    margin = style.breadth(rows) + 0.5
    width = max(min(0.3 * len(columns) + 2, room), 0.17 * len(columns) + margin)
    return Sheet(width, max(0.23 * len(rows), 1.8) + 1.1, _LOOKS)
