"""A game or a result in a form that other tools read."""

import os
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, cast

from hatopt.api.inputs import Opened, OpenedCurve, opened, opened_or_curve
from hatopt.api.outputs import spare_inputs
from hatopt.arguments.calls import public
from hatopt.arguments.values import Amount, exact_amount, one_of, seconds
from hatopt.game.game import Game
from hatopt.game.loading import Params, Source
from hatopt.methods.options import Options
from hatopt.results.curves import CurveResult
from hatopt.results.graphs import GuessingNumber
from hatopt.results.kinds import BagsResult, Result, StrategyResult
from hatopt.runtime.errors import InputError, naming
from hatopt.runtime.outputs import check_output, write_output
from hatopt.verifier.entry import Checked

if TYPE_CHECKING:
    from hatopt.provers.prices import Prices

_WRITTEN_AS = {
    "table": "CSV",
    "lollipops": "plain text",
    "losing": "plain text",
    "python": "Python",
    "deals": "CSV",
    "latex": "LaTeX",
    "lean": "Lean",
    "cnf": "DIMACS",
    "lrat": "LRAT",
    "cpsat": "protobuf text",
}


@public
def export(
    source: Game | Result | CurveResult | GuessingNumber | Source,
    format: str,
    params: Params | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    target: Amount | None = None,
    encoding: str = "auto",
    time_limit: float = 60,
) -> str:
    """As `table`, `lollipops`, `losing`, `python`, `deals`, `latex`, `lean`, `cnf`, `lrat` or `cpsat`.

    `output` is a file to write the text to.
    """
    from hatopt.present.latex import result_table
    from hatopt.present.theorems import guessing_theorem

    format = one_of("format", format, tuple(_WRITTEN_AS))
    goal = None if target is None else exact_amount("target", target)
    if output is not None:
        check_output(Path(output), _WRITTEN_AS[format])
        spare_inputs(Path(output), [source])
    if isinstance(source, GuessingNumber):
        one_of("format of a guessing number", format, ("latex",))
        return _written(guessing_theorem(source), format, output)
    if isinstance(source, CurveResult):
        one_of("format of a curve", format, ("latex",))
    given = (
        opened_or_curve(source, params)
        if format == "latex" or isinstance(source, CurveResult)
        else opened(source, params)
    )
    with naming(source):
        if isinstance(given, OpenedCurve):
            text = result_table(given.game, given.curve)
        else:
            text = _text(given, format, goal, encoding, time_limit, _stored_at(source, given))
    return _written(text, format, output)


def _stored_at(source: object, given: Opened) -> str | None:
    """The file that holds the result, if it came from one."""
    return os.fspath(source) if given.checked and isinstance(source, str | os.PathLike) else None


def _written(text: str, format: str, output: str | os.PathLike[str] | None) -> str:
    from hatopt.present.phrases import csv_bytes

    if output is not None:
        write_output(Path(output), csv_bytes(text) if _WRITTEN_AS[format] == "CSV" else text.encode())
    return text


def _text(given: Opened, format: str, goal: Fraction | None, encoding: str, time_limit: float, file: str | None) -> str:
    from hatopt.present import latex

    game = given.game
    if format == "deals":
        return _deals_text(given)
    if game.rules.kind == "strategy":
        return _strategy_text(given, format, goal, encoding, time_limit, file)
    if format != "latex":
        raise InputError(
            f"`{format}` is made from a strategy game, and this is a deduction game. Try `deals` or `latex`"
        )
    return latex.result_table(game, given.answer(Options(seconds(time_limit))).result)


def _deals_text(given: Opened) -> str:
    from hatopt.deduction.results import knowing_turns
    from hatopt.present.tables import deals_table

    if given.checked and isinstance(given.checked.result, BagsResult):
        raise InputError("`deals` is made from one game, and this is a search of many bags; `latex` lists them")
    if (kind := given.game.rules.kind) != "turns":
        other = "`losing` lists the lost deals" if kind == "strategy" else "`latex` lists a dialogue's solutions"
        raise InputError(f"`deals` is made from a deduction game that is played in turns; {other}")
    return deals_table(given.game, knowing_turns(given.game))


def _strategy_text(
    given: Opened, format: str, goal: Fraction | None, encoding: str, time_limit: float, file: str | None
) -> str:
    from hatopt.present import formulas, programs, tables, theorems
    from hatopt.present.lean import files as lean

    game = given.game
    if game.rules.shared_coins and format in ("cnf", "lrat", "cpsat"):
        raise InputError(
            f"`{format}` is about a single plan, and with `shared_coins` the team mixes several. Drop that key"
        )
    if game.script.acts and format in ("lollipops", "losing"):
        raise InputError(
            f"`{format}` does not say which moves to make, and this game has some; use `table` or `python`"
        )
    if given.checked is None and format in ("cnf", "cpsat"):
        return formulas.of_game(game, format, goal, encoding)
    if given.checked and goal is not None:
        raise InputError("--target applies to a game; a result has its own bound")
    # A game that Lean cannot state is refused before it is solved.
    statement = lean.statement(game) if format == "lean" else ""
    checked = cast(Checked[StrategyResult], given.answer(Options(seconds(time_limit), goal)))
    if format == "lean":
        return statement + lean.proofs(game, checked, _prices(game, checked.result))
    if format == "python":
        from hatopt.driver.simplest import simplified

        return programs.program(game, simplified(game, checked).result)
    if format == "latex":
        return theorems.result_theorem(game, checked, file) + tables.write(game, checked, format)
    if format in tables.WRITERS:
        return tables.write(game, checked, format)
    return formulas.of_result(game, checked, format, encoding)


def _prices(game: Game, result: StrategyResult) -> "Prices | None":
    """A proof of the result's bound that Lean can check, if one is found."""
    from hatopt.provers.prices import prices_for

    return prices_for(game, result.bound) if result.strategy and result.bound is not None else None
