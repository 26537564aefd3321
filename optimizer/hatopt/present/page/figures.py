"""Pictures as a page holds them: legible at any width, in a light and a dark theme."""

import re
from base64 import b64encode

from hatopt.present.pictures import style
from hatopt.present.pictures.picture import Picture
from hatopt.rules.numbers import Json

LEAST_TEXT, _BEST_TEXT = 11, 13
"""The height of the smallest text in pixels: at the least, and where there is room."""
PHONE, COLUMN = 336, 716
"""The pixels that a picture has on a screen of 390, and in the page's column at its widest."""
_LIGHT_INK = "#e8eaed"
_DARK = {
    **{"#ffffff": "#1f252d", "#000000": _LIGHT_INK, style.INK: _LIGHT_INK, style.SKY: "#24506b"},
    **{style.PALE: "#4a525c", "#bdbdbd": "#6b7480", "#eeeeee": "#333a44", "#f2f2f2": "#333a44"},
}


def figure(picture: Picture) -> Json:
    """The picture drawn for a `wide` screen and for a `narrow` one. Each is None if it does not fit."""
    wide = _drawn(picture, COLUMN)
    narrow = wide if wide and least_width(wide) <= PHONE else _drawn(picture, PHONE)
    return {"alt": picture.alt, "kind": picture.kind, "wide": _themed(wide or narrow), "narrow": _themed(narrow)}


def least_width(svg: str) -> float:
    """The pixels across at which its smallest text is just legible."""
    tags = "".join(re.findall(r"<[^>]*>", svg))
    smallest = min(map(float, re.findall(r"font(?:-size)?:[^;\"]*?([\d.]+)px", tags)), default=style.TEXT)
    return float(re.findall(r'viewBox="\S+ \S+ (\S+)', tags)[0]) * LEAST_TEXT / smallest


def _drawn(picture: Picture, pixels: int) -> str | None:
    svg = picture.svg(pixels / LEAST_TEXT * style.TEXT / 72 - 0.08)
    return svg if least_width(svg) <= pixels else None


def _themed(svg: str | None) -> Json | None:
    """An image for each theme, of the size that is best to read."""
    if svg is None:
        return None
    svg = re.sub(r'([\d.]+)pt"', lambda size: f'{float(size[1]) * _BEST_TEXT / style.TEXT:.0f}"', svg, count=2)
    dark = re.sub(r"<[^>]*>", lambda tag: re.sub(r"#[0-9a-f]{6}\b", lambda hex: _DARK.get(hex[0], hex[0]), tag[0]), svg)
    images = {"light": svg, "dark": dark.replace("<svg ", f'<svg fill="{_LIGHT_INK}" ', 1)}
    return {theme: "data:image/svg+xml;base64," + b64encode(text.encode()).decode() for theme, text in images.items()}
