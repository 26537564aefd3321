"""The colour in which each hat is painted, in pictures and on the page."""

import re
from functools import lru_cache
from math import dist

from hatopt.rules.rules import Rules

# Mostly the Okabe-Ito palette, which is made for colour-blind readers. Black and white are not quite the ink and the
# paper, so that a dark theme leaves them alone.
PLAIN = {
    **{"blue": "#0072b2", "orange": "#e69f00", "green": "#009e73", "purple": "#8e4fb5", "yellow": "#f0e442"},
    **{"red": "#d6351f", "cyan": "#56b4e9", "black": "#111111", "white": "#fefefe", "grey": "#8b8b8b"},
    **{"gray": "#8b8b8b", "pink": "#f4b6d2", "brown": "#7a4a21"},
}
_SHADES = {"": 0, "bright": 0, "light": 0.4, "pale": 0.6, "dark": -0.4, "deep": -0.25, "off": -0.06}
_LIGHTEST, _DARKEST = "#dde1e6", "#5a626d"
"""The ends of the range of neutral tones, which is well short of white and of black."""
_NAME = re.compile(f"({'|'.join(filter(None, _SHADES))}|) ?(.*?)(?: hats?)?")


def hat_color(rules: Rules, hat: int) -> str:
    return paints(rules.colors)[hat] if rules.colors else _neutral(hat - rules.low, max(rules.sizes, default=1))


def ink_for(color: str) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return PLAIN["white" if 0.3 * red + 0.59 * green + 0.11 * blue < 130 else "black"]


@lru_cache(maxsize=8)
def paints(names: tuple[str, ...]) -> list[str]:
    """For each name the colour that it is, shaded if another is that too. The other names get neutral tones."""
    known, found = [_named(name) for name in names], list[str]()
    taken, unknown = set(filter(None, known)), known.count(None)
    tones = (_neutral(place, unknown) for place in range(unknown))
    for color in known:
        if color and color in found:
            color = max((_shaded(color, k / 20) for k in range(-10, 11)), key=lambda shade: _gap(shade, taken))
            taken.add(color)
        found.append(color or next(tones))
    return found


def _named(name: str) -> str | None:
    """The colour that the name gives, as `pale reddish`, `navy blue` and `red dots` do, and `not red` does not."""
    from matplotlib.colors import CSS4_COLORS

    known = {word: str(color).lower() for word, color in CSS4_COLORS.items()} | PLAIN
    parts = _NAME.fullmatch(" ".join(re.findall(r"[^\W\d_]+", name.casefold())))
    assert parts
    shade, words = parts.groups()
    joined, (first, _, last) = words.replace(" ", ""), words.partition(" ")
    stems = [joined, joined.removesuffix("s"), first if last in PLAIN and first not in PLAIN else ""]
    if first in PLAIN and not PLAIN.keys() & last.split():
        stems.append(first)
    if root := re.fullmatch(r"(.+)ish", joined):
        stems += [stem for stem in (root[1], f"{root[1]}e", root[1].replace("dd", "d")) if stem in PLAIN]
    return next((_shaded(known[stem], _SHADES[shade]) for stem in stems if stem in known), None)


def _neutral(place: int, count: int) -> str:
    return _mixed(_LIGHTEST, _DARKEST, min(place / (count - 1), 1) if count > 1 else 0.2)


def _shaded(color: str, share: float) -> str:
    """Mixed with that share of white or, if it is negative, of black."""
    return _mixed(color, "#ffffff" if share > 0 else "#000000", abs(share))


def _mixed(color: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(color[1:]), bytes.fromhex(other[1:]))
    return "#" + bytes(round(own + (target - own) * share) for own, target in pairs).hex()


def _gap(color: str, others: set[str]) -> float:
    return min(dist(bytes.fromhex(color[1:]), bytes.fromhex(other[1:])) for other in others)
