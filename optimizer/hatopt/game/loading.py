"""Finds and reads game files."""

import os
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hatopt.arguments.calls import public
from hatopt.rules import limits
from hatopt.rules.names import Names
from hatopt.rules.numbers import Json
from hatopt.rules.prose import as_value, filled, states
from hatopt.rules.toml_text import parse_toml
from hatopt.runtime.errors import InputError, naming, suggestion
from hatopt.runtime.files import decode, read_text
from hatopt.runtime.notices import notify

if TYPE_CHECKING:
    from hatopt.game.game import Game

Source = str | os.PathLike[str] | Mapping[str, Any]
Params = Mapping[str, int | float | str | Fraction]

_PACKAGE = Path(__file__).resolve().parent.parent
_CATALOGUE = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1] / "models"
"""Inside the package when installed from a wheel, and at the top of a checkout."""


def built_in_games() -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in _CATALOGUE.glob("*.toml")))


def find_game(name: str | os.PathLike[str]) -> Path:
    path, catalogue = Path(name), built_in_games()
    built_in = catalogue.get(str(name).casefold().removesuffix(".toml"))
    if os.path.exists(path) and not (built_in and path.is_dir()):
        return path
    if built_in:
        return built_in
    hint = "" if path.suffix or len(path.parts) > 1 else f" or built-in game. {suggestion(str(name), catalogue)}"
    raise InputError(f"{name}: no such file{hint}")


def read_toml(path: Path) -> Json:
    # The encoding of our own files is known, which spares a tenth of a second.
    text = path.read_text("utf-8") if path.parent == _CATALOGUE else read_text(path, limits.GAME_FILE_BYTES)
    with naming(path):
        return parse_toml(text)


def list_games() -> list[Json]:
    """The built-in games, each with its `name`, `title`, `description`, `mode`, `kind` and default `params`."""
    return [_listed(name, read_toml(path)) for name, path in built_in_games().items()]


def _listed(name: str, keys: Json) -> Json:
    params = keys.get("params", {})
    texts = {key: filled(keys.get(key, ""), params) for key in ("title", "description")}
    return {"name": name, **texts, "mode": keys["mode"], "params": params, "kind": _kind(keys)}


def _kind(keys: Json) -> str:
    if keys["mode"] == "strategy":
        return "adversary" if keys.get("objective") == "worst" else "chance"
    return "dialogue" if "dialogue" in keys else "turns"


def is_result_file(path: Path) -> bool:
    """A result is a JSON object, and no TOML file starts with a brace."""
    with suppress(OSError), path.open("rb") as file:
        return path.parent != _CATALOGUE and decode(file.read(256)).lstrip().startswith("{")
    return False


@public
def load_game(source: Source, params: Params | None = None) -> "Game":
    """The game in a file, in the catalogue or in a mapping of keys, with some of its params replaced.

    A slip with one plausible reading is corrected, and any other is refused.
    """
    from hatopt.game.as_meant import as_meant

    keys = source if isinstance(source, Mapping) else read_toml(find_game(source))
    with naming(source):
        return as_meant(_with_params(keys, params or {}), list(params or ()))


def as_written(keys: Mapping[str, object]) -> "Game":
    """The game of a stored result, just as it was played, with a warning for each slip in it."""
    from hatopt.game.game import Game

    return _with_warnings(Game(keys))


def as_game(game: "Game | Source", params: Params | None) -> "Game":
    if isinstance(game, str | os.PathLike | Mapping):
        return load_game(game, params)
    return load_game(game.keys, params) if params else _with_warnings(game)


def _with_warnings(game: "Game") -> "Game":
    for sentence in game.warnings:
        notify(sentence)
    return game


def _with_params(keys: Mapping[str, object], params: Params) -> Mapping[str, object]:
    """A title or a description that gives the old value of a changed param is left out."""
    spelt = {str(key).strip().casefold(): key for key in keys}
    own = keys.get(key := spelt.get("params", "params"), {})
    if not params or not isinstance(own, Mapping):
        return keys
    names = Names("parameter", {str(name): name for name in own})
    given = {names[name]: value for name, value in params.items()}
    outdated = [own[name] for name, value in given.items() if as_value(value) != as_value(own[name])]
    texts = (spelt[name] for name in ("title", "description") if name in spelt)
    stale = [name for name in texts if any(states(str(keys[name]), value) for value in outdated)]
    return {name: value for name, value in keys.items() if name not in stale} | {key: {**own, **given}}
