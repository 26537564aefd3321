"""Results as a page, for a browser or a notebook."""

import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from hatopt.api.explain import simplest
from hatopt.api.inputs import Opened, opened
from hatopt.api.outputs import spare_inputs
from hatopt.arguments.calls import fitted, public
from hatopt.arguments.values import core_count, seconds
from hatopt.game.game import Game
from hatopt.game.loading import Params, Source
from hatopt.methods.options import Options
from hatopt.results.kinds import Given, Result
from hatopt.rules.numbers import Json
from hatopt.runtime.errors import InputError, TooLarge, naming
from hatopt.runtime.outputs import check_output, write_output
from hatopt.runtime.workers import call_within

_LEAST_SECONDS = 15
"""The time for a chapter, even when the search has used up the limit."""
_SIGNATURE = b"<footer>Made with hatopt."
"""What marks a report. One report replaces another."""


@public
def report(
    sources: Game | Result | Source | Iterable[Game | Result | Source],
    params: Params | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    strategy: Given | None = None,
    time_limit: float = 60,
    workers: int | None = None,
) -> str:
    """One self-contained HTML page about games, results or sweeps. Each game is solved first, within `time_limit`.

    With a `strategy`, the page shows that one and compares it with the best. `output` is a file to write it to.
    """
    from hatopt.api.sweeps import folder_of, sweep_chapters
    from hatopt.present.page.chapters import told_apart
    from hatopt.present.page.render import render

    limit, cores = seconds(time_limit), core_count(workers)
    single = isinstance(sources, str | os.PathLike | Mapping) or not isinstance(sources, Iterable)
    listed: list[Game | Result | Source] = [sources] if single else list(sources)  # type: ignore[list-item, arg-type]
    listed = [fitted("sources", source, Game | Result | Source) for source in listed]
    if not listed:
        raise InputError("a report needs at least one game or result")
    if output is not None:
        check_output(Path(output), "HTML")
        spare_inputs(Path(output), [*listed, strategy])
    inputs = [(source, folder_of(source) or opened(source, params)) for source in listed]
    chapters = []
    for source, given in inputs:
        if isinstance(given, Opened):
            chapters.append(_chapter(source, given, strategy, Options(limit, workers=cores)))
        elif strategy is None:
            chapters += sweep_chapters(given, params)
        else:
            raise InputError(f"{given}: --strategy is for a game, and this is a folder")
    page = render(told_apart(chapters))
    if output is not None:
        write_output(Path(output), page.encode(), disposable=_SIGNATURE)
    return page


def _chapter(source: object, given: Opened, strategy: Given | None, options: Options) -> Json:
    from hatopt.api.report_parts import parts_of
    from hatopt.present.page.chapters import chapter

    def deadline() -> float:
        return time.monotonic() + max(options.left, _LEAST_SECONDS)

    game = given.game
    if strategy is not None:
        from hatopt.api.own_strategies import own_strategy
        from hatopt.present.page.sampled import sampled_chapter
        from hatopt.present.sampled_words import SampledStrategy

        if isinstance(own := own_strategy(given, strategy, options), SampledStrategy):
            return sampled_chapter(own)
        return chapter(game, own.checked, parts_of(game, own.checked, deadline(), own=own), own)
    with naming(source):
        checked, replaced, due = given.answer(options), False, deadline()
        if game.rules.kind == "strategy":
            with suppress(TooLarge):
                checked, replaced = call_within(_LEAST_SECONDS, simplest, game, checked)
        return chapter(game, checked, parts_of(game, checked, due, replaced and given.checked is not None))


def notebook_html(result: Result) -> str:
    """The result's report, framed for a notebook. Slow parts are left out, so that a cell is not kept waiting."""
    from hatopt.present.page.render import framed

    return framed(report(result, time_limit=0))
