"""The commands that answer a question."""

import time
from typing import Annotated, Any

import tomli
import typer

import hatopt as api
from hatopt.cli import console
from hatopt.cli.console import (
    EncodingOption,
    JsonOption,
    OutputOption,
    ParamOption,
    SeedOption,
    TimeOption,
    WorkersOption,
)
from hatopt.rules.bags import read_colors
from hatopt.runtime.errors import InputError

_REPAIR_SECONDS = 5
"""The longest that `solve` looks for a repair of a dialogue that no deal fits."""


def solve(
    game: console.SourceArgument,
    param: ParamOption = None,
    output: OutputOption = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="STRATEGY", help="Start from this, in any form that evaluate takes.")
    ] = None,
    time_limit: TimeOption = 60,
    target: Annotated[str | None, typer.Option(metavar="VALUE", help="Stop on reaching this value.")] = None,
    engine: Annotated[str, typer.Option(help="auto, cpsat, sat or local.")] = "auto",
    encoding: EncodingOption = "auto",
    seed: SeedOption = 0,
    workers: WorkersOption = None,
    prove: Annotated[bool, typer.Option(help="Go on from a solver's word to a certificate.")] = True,
    all_optima: Annotated[bool, typer.Option("--all", help="Count every optimum.")] = False,
    verbose: console.VerboseOption = False,
    as_json: JsonOption = False,
) -> int:
    """Answer a game, or carry on from a result, and check the answer."""
    began = time.monotonic()
    with console.saving(as_json, _text), console.search_progress() as progress:
        result = api.solve(
            game,
            console.read_params(param),
            output=output,
            start=start,
            time_limit=time_limit,
            target=target,
            engine=engine,
            encoding=encoding,
            seed=seed,
            workers=workers,
            prove=prove,
            all_optima=all_optima,
            progress=progress,
        )
    code = _show(result, as_json, verbose)
    if isinstance(result, api.DialogueResult) and not result.solution_count and not as_json:
        _mention_repair(result, min(began + time_limit - time.monotonic(), _REPAIR_SECONDS))
    return code


def _mention_repair(result: "api.DialogueResult", seconds: float) -> None:
    from hatopt.api.inputs import opened
    from hatopt.present.check_words import repair_hint
    from hatopt.studies.drafts.checking import first_repair

    if repair := first_repair(game := opened(result).game, result.fails_at, seconds):
        console.print_text(repair_hint(game, repair))


def prove(
    source: console.SourceArgument,
    param: ParamOption = None,
    output: OutputOption = None,
    bound: Annotated[str | None, typer.Option(metavar="VALUE", help="Stop on certifying this bound.")] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop after this long.  [default: never]")
    ] = None,
    workers: WorkersOption = None,
    scheduler: console.SchedulerOption = None,
    checkpoint: console.CheckpointOption = None,
    no_checkpoint: console.NoCheckpointOption = False,
    verbose: console.VerboseOption = False,
    as_json: JsonOption = False,
) -> int:
    """Tighten the bound of guess or pass by a long proof, which resumes if it is stopped."""
    with console.saving(as_json, _text), console.long_progress() as progress:
        result = api.prove(
            source,
            console.read_params(param),
            output=output,
            bound=bound,
            time_limit=time_limit,
            workers=workers,
            scheduler=scheduler,
            checkpoint=console.checkpoint_place(checkpoint, no_checkpoint),
            progress=progress,
        )
    return _show(result, as_json, verbose)


def bags(
    players: Annotated[int, typer.Option(help="How many players.")],
    colors: Annotated[
        str, typer.Option("--colors", "--colours", metavar="K|NAMES", help="A count, or names such as red,white,blue.")
    ],
    max_count: Annotated[int, typer.Option(help="The most hats of one colour.")],
    min_count: Annotated[int, typer.Option(help="The fewest hats of one colour.")] = 0,
    sight: Annotated[str, typer.Option(help="As the `sight` key of a game file.")] = "all",
    rounds: Annotated[int, typer.Option(help="How often each player speaks.")] = 1,
    engine: Annotated[str, typer.Option(help="auto, cpsat, sat or enumerate.")] = "auto",
    time_limit: TimeOption = 3600,
    output: OutputOption = None,
    verbose: console.VerboseOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find the largest bags with which somebody always knows their hat."""
    with console.saving(as_json, _text):
        result = api.bags(
            players,
            read_colors(colors),
            max_count,
            min_count=min_count,
            sight=_sight(sight),
            rounds=rounds,
            engine=engine,
            time_limit=time_limit,
            output=output,
        )
    _show(result, as_json, verbose)


def _sight(text: str) -> Any:
    if not text.lstrip().startswith(("{", '"')):
        return text
    try:
        return tomli.loads(f"sight = {text}")["sight"]
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"--sight: expected a table such as '{{ P1 = [\"P2\"] }}': {error}") from None


def _text(result: "api.Result", verbose: bool = False) -> str:
    from hatopt.api.inputs import opened
    from hatopt.present.text import result_text

    given = opened(result)
    assert given.checked
    return result_text(given.game, given.checked, verbose)


def _show(result: "api.Result", as_json: bool, verbose: bool) -> int:
    """Shows a result, and returns the exit code."""
    console.show(as_json, result.to_json(), lambda: _text(result, verbose))
    return 130 if isinstance(result, api.StrategyResult) and result.interrupted else 0
