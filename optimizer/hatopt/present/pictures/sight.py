"""Who sees whom."""

from functools import partial

import numpy as np

from hatopt.game.game import Game
from hatopt.present.nouns import hat_noun
from hatopt.present.phrases import counted
from hatopt.present.pictures import style
from hatopt.present.pictures.layout import ring_positions
from hatopt.present.pictures.picture import Picture, Sheet
from hatopt.present.pictures.style import INK, label, mark, write

_MOST_IN_A_RING = 10
_MOST_NAMED = 30
_FEW = 4
"""With more players than this, to see everybody needs no picture."""


def picture(game: Game) -> Picture | None:
    if game.rules.hatless:
        return None
    fewest, most = min(map(len, game.sees)), max(map(len, game.sees))
    noun, span = label(hat_noun(game.rules)), f"from {fewest} to " if fewest < most else ""
    alt = f"Each player sees {span}{counted(most, noun)}. "
    teaches = most > 0 and (fewest < game.n - 1 or game.n <= _FEW)
    if game.n <= _MOST_IN_A_RING:
        alt, paint = f"{alt}An arrow points at the player whose {noun} is seen.", _ring
    else:
        alt, paint = f"{alt}A filled cell means that the player of its row sees the {noun} of its column.", _grid
    return Picture("sight", style.titled(game.rules, "Who sees whom"), alt, partial(paint, game), teaches)


def _ring(game: Game, axes: "style.Axes", room: float) -> Sheet:
    """The units are inches. Names that do not fit round the ring go in the key."""
    names, key = [label(name) for name in game.players], dict[str, style.Style]()
    if 2 * style.breadth(names) + 2.4 > room:
        names, key = [""] * game.n, {f"{seat} = {name}": {} for seat, name in enumerate(names, 1)}
    at = [(0.9 * x, -0.9 * y) for x, y in ring_positions(game.n)]
    for seat, (x, y) in enumerate(at):
        mark(axes, [(x, y)], {"marker": "o", "mfc": style.SKY, "ms": 20})
        write(axes, x, y, seat + 1)
        side = "center" if abs(x) < 0.1 else "left" if x > 0 else "right"
        write(axes, 1.25 * x, 1.3 * y, names[seat], ha=side, va="center")
        for other in game.sees[seat]:
            mutual = seat in game.sees[other]
            if not mutual or seat < other:
                arrow = {"arrowstyle": "<|-|>" if mutual else "-|>", "shrinkA": 11, "shrinkB": 11}
                axes.annotate("", at[other], (x, y), arrowprops=arrow | {"color": INK if mutual else style.BLUE})
    across = 1.15 + style.breadth(names)
    return Sheet(*style.in_inches(axes, -across, -1.4, across, max(y for _, y in at) + 0.5), key)


def _grid(game: Game, axes: "style.Axes", room: float) -> Sheet:
    from matplotlib.colors import ListedColormap

    seen = np.zeros((game.n, game.n), dtype=np.uint8)
    for seat, others in enumerate(game.sees):
        seen[seat, list(others)] = 1
    colors, edges = ListedColormap(["#f2f2f2", style.BLUE]), np.arange(game.n + 1) - 0.5
    if game.n <= _MOST_NAMED:
        axes.pcolormesh(edges, edges, seen, cmap=colors, vmin=0, vmax=1, edgecolors="white", lw=0.5)
    else:
        axes.imshow(seen, cmap=colors, vmin=0, vmax=1)
    margin = style.breadth(game.players) + 0.45
    side = max(2, min(room - margin, max(2.6, style.LINE * min(game.n, _MOST_NAMED))))
    seats = range(0, game.n, -(-game.n // round(side / style.LINE)))
    names = [label(game.players[seat]) for seat in seats]
    axes.set_xticks(seats, names, rotation=90, size=style.TEXT)
    axes.set_yticks(seats, names, size=style.TEXT)
    axes.set(xlabel="who is seen", ylabel="who looks", aspect="auto", ylim=(game.n - 0.5, -0.5))
    return Sheet(side + margin, side + margin)
