"""A picture, and its rendering as SVG, PNG or PDF."""

import hashlib
import io
import re
import textwrap
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from hatopt.present.pictures import style
from hatopt.present.pictures.style import INK, Style, label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "png": {"Software": None},
    "pdf": dict.fromkeys(("CreationDate", "Creator", "Producer")),
}
"""Each format, with the metadata to leave out so that the same picture gives the same bytes."""

_SETTINGS: Any = {
    "text.parse_math": False,
    "font.sans-serif": ["DejaVu Sans"],
    "font.monospace": ["DejaVu Sans Mono"],
    "svg.fonttype": "none",
    "svg.hashsalt": "hatopt",
    "pdf.fonttype": 42,
    "text.color": INK,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_TAG = re.compile(r"<[^>]*>")
_ID = re.compile(r'( id="|href="#|url\(#)')
_NEEDLESS = re.compile(r'(?<=\.\d\d)\d+|(?<=<g) id="[^"]*"|\s+(?= [A-Za-z])')
"""In a tag: decimals past the second, the names of groups, and line breaks."""


class Sheet(NamedTuple):
    """The inches that a drawing needs, and the key to put under it."""

    width: float
    height: float
    key: Mapping[str, Style] = {}


@dataclass(frozen=True)
class Picture:
    kind: str
    title: str
    alt: str
    """What it shows, in a sentence or two. It is also printed under the title."""
    paint: Callable[["style.Axes", float], Sheet]
    """Draws it, within so many inches across if it can."""
    teaches: bool = True
    """False if a sentence says it all. A page leaves such a picture out."""

    def svg(self, room: float | None = None) -> str:
        """An `<svg>` element to put in HTML. Its ids depend on its content. Given its `room`, it has no heading."""
        text = self._saved("svg", room).decode()
        # A style sheet in an inline SVG would apply to the whole page.
        text = re.sub(r"<style.*?</style>", "", text[text.index("<svg") :], count=1, flags=re.DOTALL)
        text = _TAG.sub(lambda tag: _NEEDLESS.sub("", tag[0]), re.sub(r">\s*\n\s*<", ">\n<", text))
        mark = "p" + hashlib.sha256(text.encode()).hexdigest()[:8]
        opening, rest = _TAG.sub(lambda tag: _ID.sub(rf"\1{mark}-", tag[0]), text).split(">", 1)
        name = f"<title>{escape(label(self.title))}</title><desc>{escape(label(self.alt))}</desc>"
        return f'{opening} role="img" stroke-linejoin="round">{name}{rest}'

    def render(self, format: str) -> bytes:
        return self.svg().encode() if format == "svg" else self._saved(format)

    def _saved(self, format: str, room: float | None = None) -> bytes:
        from matplotlib.figure import Figure
        from matplotlib.style import context

        with context(["default", _SETTINGS]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure, out = Figure(layout="constrained"), io.BytesIO()
            width, height, key = self.paint(figure.add_subplot(), room or inf)
            width = max(width, min(room, 3.4) if room else 4.8)
            height += _add_key(figure, key, width) if key else 0
            figure.set_size_inches(width, height)
            if not room:
                self._add_heading(figure, width, height)
            margin = 0.03 if room else 0.12
            figure.savefig(
                out, format=format, dpi=130, metadata=FORMATS[format], bbox_inches="tight", pad_inches=margin
            )
        return out.getvalue()

    def _add_heading(self, figure: "Figure", width: float, height: float) -> None:
        title, caption = (
            textwrap.wrap(label(self.title), int(width * 8)),
            textwrap.wrap(label(self.alt), int(width * 12)),
        )
        above = 0.15 + 0.18 * len(caption)
        figure.text(0.05 / width, 1 + above / height, "\n".join(title), size=13, weight="bold", va="bottom")
        figure.text(0.05 / width, 1 + (above - 0.06) / height, "\n".join(caption), size=10, va="top")


def _add_key(figure: "Figure", key: Mapping[str, Style], width: float) -> float:
    """Puts the key under the drawing, in as many columns as fit, and returns its height."""
    from matplotlib.lines import Line2D

    plain: Style = {"ls": "", "ms": 9, "mec": INK, "mew": 0.7}
    handles = [Line2D([], [], **plain | look) for look in key.values()]
    names = [style.wrapped(name, width - 0.6) for name in key]
    columns = max(1, int(width / (0.9 * style.breadth(key) + 0.42)))
    close = {"handlelength": 1.4, "handletextpad": 0.5, "columnspacing": 1.2, "borderpad": 0.1}
    legend = figure.legend(handles, names, loc="outside lower center", ncols=columns, fontsize=style.TEXT, **close)
    return legend.get_window_extent().height / figure.dpi + 0.1
