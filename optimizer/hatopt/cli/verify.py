"""The command that checks results."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import hatopt as api
from hatopt.cli import console
from hatopt.cli.console import JsonOption


def verify(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Result files, or folders of them.")],
    sample: Annotated[int | None, typer.Option(metavar="K", help="Check only K pieces of a long proof.")] = None,
    workers: console.WorkersOption = None,
    scheduler: console.SchedulerOption = None,
    checkpoint: console.CheckpointOption = None,
    no_checkpoint: console.NoCheckpointOption = False,
    verbose: console.VerboseOption = False,
    as_json: JsonOption = False,
) -> int:
    """Re-check results, with no solver."""
    from hatopt.present.numbers import with_readable_fractions
    from hatopt.verifier.entry import duration, result_files

    verdicts, place = [], console.checkpoint_place(checkpoint, no_checkpoint)
    for file in [file for path in paths for file in result_files(path)]:
        with console.long_progress() as update:
            verdict = api.verify(
                file, sample=sample, workers=workers, scheduler=scheduler, checkpoint=place, progress=update
            )
        verdicts.append(verdict)
        if not as_json:
            word = "FAILED" if not verdict.ok else "verified" if verdict.complete else "sampled"
            modules = f"\n  relied on: {', '.join(verdict.modules)}" if verdict.ok and verbose else ""
            console.print_text(f"{file}: {word}: {with_readable_fractions(verdict.reason)}{modules}")
            if verdict.seconds_left:
                console.print_text(f"  the other pieces would take about {duration(verdict.seconds_left)} on one core")
    ok, complete = all(verdict.ok for verdict in verdicts), all(verdict.complete for verdict in verdicts)
    if as_json:
        console.print_json({"ok": ok, "complete": complete, "results": list(map(asdict, verdicts))})
    return 1 if not ok else 0 if complete else 3
