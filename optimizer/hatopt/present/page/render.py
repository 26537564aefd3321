"""Puts chapters, styles and scripts into one page."""

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from hatopt.present.phrases import printable
from hatopt.rules.numbers import Json

_ASSETS = PackageLoader("hatopt.present.page", "assets")
_STYLES = ("report.css", "figures.css")
_SCRIPTS = ("elements.js", "seat.js", "play.js", "steps.js", "cube.js")


def render(chapters: Sequence[Json]) -> str:
    """The page. Its policy lets only its own style and script run, and lets nothing be fetched."""
    environment = Environment(
        loader=_ASSETS, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    style, script = (
        "\n".join(_ASSETS.get_source(environment, name)[0] for name in names) for names in (_STYLES, _SCRIPTS)
    )
    environment.filters["prose"] = _prose
    policy = (
        f"default-src 'none'; img-src data:; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "base-uri 'none'; form-action 'none'"
    )
    template = environment.get_template("report.html.jinja")
    return template.render(chapters=chapters, policy=policy, style=Markup(style), script=Markup(script)) + "\n"


def framed(page: str) -> str:
    """The page in a frame, which keeps its styles and scripts apart from a notebook's."""
    style = "width: 100%; height: 40rem; border: 1px solid #ccc; border-radius: 8px; resize: vertical"
    return f'<iframe title="hatopt result" sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'


def _digest(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"


def _prose(text: str) -> Markup:
    """Escaped text, with what is between backticks set as code, and the items of a list set apart."""
    html = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(printable(text))))
    return Markup(re.sub(r"(?m)^ *- .*", r'<span class="item">\g<0></span>', html))
