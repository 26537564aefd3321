"""A sweep with its formula, from a run's rows or from its folder."""

import os
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from hatopt.api.inputs import opened
from hatopt.batches.families import varied
from hatopt.batches.jobs import Job
from hatopt.batches.outcomes import JobOutcome, outcome
from hatopt.batches.summary import stored_rows
from hatopt.driver.same_game import rules_text
from hatopt.game.loading import Params, find_game
from hatopt.present.phrases import listing
from hatopt.present.sweeps import Sweep, is_settled, measured, number_of
from hatopt.rules.names import Names
from hatopt.rules.numbers import Json, native
from hatopt.runtime.errors import InputError, naming
from hatopt.runtime.notices import notify
from hatopt.studies.fitting import formula

Family = tuple[Json, Sweep]
"""The keys of one of its games, and the sweep."""


def fitted_sweep(rows: Sequence[JobOutcome], names: Sequence[str]) -> Sweep:
    """The formula is fitted to the settled values, and must give every other value too."""
    titles = {row.title for row in rows if not row.error}
    sweep = Sweep((len(titles) == 1 and titles.pop()) or rows[0].game, names, rows)
    if len(names) != 1:
        return sweep
    settled, further = dict[Fraction, Fraction](), dict[Fraction, Fraction]()
    for row in rows:
        if (value := measured(row)) is not None:
            if (param := number_of(row.params.get(names[0]))) is None:
                return sweep
            (settled if is_settled(row) else further)[Fraction(param)] = value
    return replace(sweep, formula=formula(names[0], settled, further))


def folder_of(source: object) -> Path | None:
    """The source, if it names a folder. A built-in game's name means the game, so such a folder needs a `./`."""
    is_folder = isinstance(source, str | os.PathLike) and os.path.isdir(source)
    return path if is_folder and (path := find_game(str(source))).is_dir() else None


def drawn_sweep(folder: Path, params: Params | None, kind: str, format: str) -> tuple[bytes, Json]:
    """The picture of the one sweep in a folder, and its `kind`, `title` and `alt`."""
    from hatopt.present.pictures.gallery import sweep_picture

    if len(found := sweeps_in(folder, params)) > 1:
        games = listing(f"'{sweep.title}'" for _, sweep in found)
        raise InputError(f"{folder}: it holds sweeps of {games}, and a picture shows one. `report` shows them all")
    picture = sweep_picture(found[0][1], kind)
    return picture.render(format), {"kind": picture.kind, "title": picture.title, "alt": picture.alt}


def sweep_chapters(folder: Path, params: Params | None) -> list[Json]:
    from hatopt.present.page.sweeps import sweep_chapter

    return [sweep_chapter(keys, sweep) for keys, sweep in sweeps_in(folder, params)]


def sweeps_in(folder: Path, params: Params | None) -> list[Family]:
    """Each game in the folder of which one or two params vary. `params` picks the jobs with those values."""
    with naming(folder):
        checked = [_checked(folder, row) for row in _picked(stored_rows(folder), params or {})]
        families = [(keys, rows, varied(row.params for row in rows)) for keys, rows in _by_game(checked)]
        if not families:
            raise InputError("none of its jobs has a result that verifies. Run the sweep again")
        for _, rows, names in families:
            if len(names) > 2:
                raise InputError(
                    f"{listing(names)} all vary in {rows[0].game}, and a picture has room for two. "
                    f"Fix the others, as with -p {names[-1]}={rows[0].params[names[-1]]}"
                )
        if not any(names for _, _, names in families):
            raise InputError("no param of a game varies in it, so it is no sweep. Name one of its result files")
    if single := [rows[0].game for _, rows, names in families if not names]:
        notify(f"{folder}: no param of {listing(dict.fromkeys(single))} varies, so that is left out")
    return [(keys, fitted_sweep(_in_order(rows, names), names)) for keys, rows, names in families if names]


def _picked(rows: list[JobOutcome], params: Params) -> list[JobOutcome]:
    for written, value in params.items():
        name = Names("param", {name: name for row in rows for name in row.params})[written]
        wanted = number_of(native(value))
        rows = [row for row in rows if wanted is not None and number_of(row.params.get(name)) == wanted]
        if not rows:
            raise InputError(f"-p {name}={value}: no job has that value. Its summary.csv lists them")
    return rows


def _checked(folder: Path, row: JobOutcome) -> tuple[Json, JobOutcome]:
    """The game's keys and the row, as the verifier accepts them. A job with no such result has no keys."""
    if row.file is None:
        return {}, row
    try:
        if (checked := opened(path := folder / row.file).checked) is None:
            raise InputError(f"{path}: it is no result")
    except InputError as error:
        notify(f"{error}. It is shown as failed")
        return {}, replace(row, status="error", error=str(error).replace(str(folder / row.file), row.file))
    keys = checked.result.to_json()["game"]
    return keys, outcome(Job(row.game, Path(row.file).stem, keys.get("params", {}), {}, keys), checked.result)


def _by_game(checked: Sequence[tuple[Json, JobOutcome]]) -> list[tuple[Json, list[JobOutcome]]]:
    """The rows of games that differ only in their params. A job with no result goes by its game's name."""
    games: dict[str, tuple[Json, list[JobOutcome]]] = {}
    for keys, row in checked:
        if keys:
            games.setdefault(rules_text(keys | {"params": None}), (keys, []))[1].append(row)
    for keys, rows in games.values():
        names, defaults = {row.game for row in rows}, keys.get("params", {})
        rows += [
            replace(row, params={name: row.params.get(name, value) for name, value in defaults.items()})
            for found, row in checked
            if not found and row.game in names
        ]
    return list(games.values())


def _in_order(rows: list[JobOutcome], names: Sequence[str]) -> list[JobOutcome]:
    return sorted(rows, key=lambda row: [number_of(row.params.get(name)) or 0 for name in names])
