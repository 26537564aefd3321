"""The options that commands share, and their use of the terminal."""

import json
import logging
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hatopt.present.numbers import decimal
from hatopt.present.phrases import printable
from hatopt.runtime import COMPILING_ALLOWANCE
from hatopt.runtime.errors import InputError
from hatopt.runtime.notices import noticing

if TYPE_CHECKING:
    from hatopt.methods.options import Progress

_LOG_SECONDS = 15

GameArgument = Annotated[str, typer.Argument(metavar="GAME", help="A game file, or a name from `hatopt list`.")]
SourceArgument = Annotated[str, typer.Argument(metavar="GAME|RESULT", help="A game, or a result file.")]
ParamOption = Annotated[
    list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="Set a param; repeats.")
]
OutputOption = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
VerboseOption = Annotated[bool, typer.Option("--verbose", "-v", help="Also say how the work was done.")]
TimeOption = Annotated[float, typer.Option(metavar="SECONDS", help="Stop after this long.")]
SeedOption = Annotated[int, typer.Option(help="Seed for random choices.")]
WorkersOption = Annotated[int | None, typer.Option(help="Cores to use.  [default: all]")]
StrategyOption = Annotated[
    str | None,
    typer.Option("--strategy", metavar="STRATEGY", help="Show this strategy, as `evaluate` takes it, beside the best."),
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Check the pieces of a long proof on this Dask cluster.")
]
CheckpointOption = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Keep checkpoints here.  [default: the user's cache]")
]
NoCheckpointOption = Annotated[bool, typer.Option("--no-checkpoint", help="Neither read nor write checkpoints.")]
EncodingOption = Annotated[str, typer.Option(help="The solvers' model: auto, cover, lines, lollipop or general.")]


_noticed: dict[str, None] = {}


@contextmanager
def showing_notices() -> Iterator[None]:
    """Within it, each notice goes once to stderr, and into the JSON."""

    def hear(sentence: str) -> None:
        if sentence not in _noticed:
            _noticed[sentence] = None
            warn(f"warning: {sentence}")

    _noticed.clear()
    with noticing(hear):
        yield


def warn(message: str) -> None:
    clear_line = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(clear_line + printable(message), file=sys.stderr, flush=True)


def print_json(content: Mapping[str, object]) -> None:
    print(json.dumps(dict(content) | ({"warnings": list(_noticed)} if _noticed else {})), flush=True)


def print_text(text: str) -> None:
    print(printable(text), flush=True)


def show(as_json: bool, content: Mapping[str, object], text: Callable[[], str]) -> None:
    if as_json:
        print_json(content)
    else:
        print_text(text())


def read_params(settings: list[str] | None) -> dict[str, str]:
    params = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not (equals and name.strip() and value.strip()):
            raise InputError(f"-p {setting}: expected NAME=VALUE, such as -p n=5")
        params[name.strip()] = value
    return params


def checkpoint_place(folder: Path | None, none: bool) -> Path | bool:
    if folder and none:
        raise InputError("--checkpoint and --no-checkpoint do not go together")
    return folder or not none


@contextmanager
def saving(as_json: bool, text: Callable[[Any], str]) -> Iterator[None]:
    """Within it, saves are logged away from a terminal, and a result that cannot be saved is printed as `text`."""
    from hatopt.api.outputs import LOG, Unsaved

    handler, level = logging.StreamHandler(sys.stderr), LOG.level
    if not sys.stderr.isatty():
        LOG.addHandler(handler)
        LOG.setLevel(logging.INFO)
    try:
        yield
    except Unsaved as error:
        if not as_json:
            print_text(text(error.result))
        raise
    finally:
        LOG.removeHandler(handler)
        LOG.setLevel(level)


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """A line on the terminal that each call replaces. Elsewhere it shows nothing."""

    def update(text: str) -> None:
        if sys.stderr.isatty():
            fitted = printable(text)[: shutil.get_terminal_size().columns - 1]
            print(f"\r\x1b[K{fitted}", end="", file=sys.stderr, flush=True)

    try:
        yield update
    finally:
        update("")


@contextmanager
def long_progress() -> Iterator[Callable[[str], None]]:
    """A status line that, away from a terminal, is logged now and then."""
    with status_line() as update:
        due = time.monotonic() + _LOG_SECONDS

        def report(text: str) -> None:
            nonlocal due
            update(text)
            if time.monotonic() >= due and not sys.stderr.isatty():
                due = time.monotonic() + _LOG_SECONDS
                warn(text)

        yield report


@contextmanager
def search_progress() -> Iterator[Callable[["Progress"], None]]:
    with status_line() as update:
        announced = False

        def report(state: "Progress") -> None:
            nonlocal announced
            if state.compiling and not announced:
                announced = True
                update("")
                warn(
                    "Compiling the inner loops, on the first run only. "
                    f"Up to {COMPILING_ALLOWANCE} s of this do not count against the time limit."
                )
            both = state.value, state.bound
            value, bound = ("none" if number is None else decimal(number, *both) for number in both)
            update(f"{state.seconds:.0f} s   value {value}   bound {bound}   {state.activity}")

        yield report
