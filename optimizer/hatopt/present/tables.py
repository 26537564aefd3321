"""A strategy as a table, as lollipops, or as its lost deals, and a deduction deal by deal."""

import csv
import io
from collections.abc import Callable, Iterable
from fractions import Fraction

from hatopt.expressions.vectorize import Array
from hatopt.game.deals import count_deals, list_deals
from hatopt.game.facts import has_full_sight, has_independent_hats
from hatopt.game.game import Game
from hatopt.game.guess_or_pass import guess_or_pass
from hatopt.play.lollipops import NO_LOLLIPOPS, require_lollipops, require_simple_hats
from hatopt.play.lost_deals import NONE_LOST, UNSETTLED, avoiding
from hatopt.present.latex import prose, result_rows, tabular
from hatopt.present.phrases import as_integer, as_name, as_text
from hatopt.present.replay import Replay
from hatopt.present.rules.terms import (
    is_whole,
)
from hatopt.present.strategy_words import strategy_words
from hatopt.results.kinds import StrategyResult, jsonable
from hatopt.results.rows import strategy_rows
from hatopt.rules.limits import TABLE_HATS
from hatopt.rules.numbers import size_text
from hatopt.rules.rules import observed_text
from hatopt.runtime.errors import InputError, TooLarge
from hatopt.runtime.notices import notify
from hatopt.strategies.columns import columns
from hatopt.strategies.kinds import Mixture, Strategy
from hatopt.verifier.entry import Checked

_MOST_PRINTED = 20_000


def write(game: Game, checked: Checked[StrategyResult], format: str) -> str:
    plan, huge = checked.result.plan, _is_huge(game)
    if format == "latex" and (plan is None or huge or _is_better_said(game, plan)):
        why = "the table is too large" if plan else "there is no strategy"
        notify(f"{why}, so this holds only the value and the bound{', with the rule in words' if plan else ''}")
        return tabular(result_rows(game, checked.result)) + (prose(strategy_words(game, plan)) if plan else "")
    if plan is None:
        raise InputError(f"there is no strategy to export: the status is '{checked.result.status}'")
    if huge:
        raise TooLarge(
            f"`{format}` lists every deal, and the game has {'' if has_independent_hats(game) else 'up to '}"
            f"{size_text(game.deals_at_most)}; the limit is {TABLE_HATS // game.n:,}. "
            "The result file holds the strategy in compact form, and `python` writes a rule of any size"
        )
    if isinstance(plan, Mixture) and format not in ("table", "latex"):
        raise InputError(
            f"`{format}` holds one plan, and shared coins pick among {len(plan.parts)} here; use a `table`"
        )
    return WRITERS[format](game, Replay(game, plan))


def _is_better_said(game: Game, plan: Strategy) -> bool:
    """Whether its table would run to hundreds of pages, and its words are the whole of it."""
    return count_deals(game) * game.n > _MOST_PRINTED and is_whole(strategy_words(game, plan))


def _is_huge(game: Game) -> bool:
    if has_independent_hats(game):
        return game.deals_at_most * game.n > TABLE_HATS
    try:
        list_deals(game)
    except TooLarge:
        return True
    return False


def _cells(game: Game, replay: Replay, names: list[str]) -> Iterable[list[str]]:
    return ([str(jsonable(row[name])) for name in names] for row in strategy_rows(game, replay.strategy))


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows(rows)
    return out.getvalue()


def _table(game: Game, replay: Replay) -> str:
    names = columns(game, isinstance(replay.strategy, Mixture))
    named = {"player", "chance", "answer"} if game.rules.colors or game.rules.hat_values else {"player", "chance"}
    guards = [
        as_name if name in named or (game.script.acts and name in ("move", "told", "answer")) else as_text
        for name in names
    ]
    return csv_text(
        [names, *([guard(cell) for guard, cell in zip(guards, row)] for row in _cells(game, replay, names))]
    )


def _latex(game: Game, replay: Replay) -> str:
    idle = {"heard": not any(game.listens), "seen": game.rules.hatless}
    names = [name for name in columns(game, isinstance(replay.strategy, Mixture)) if not idle.get(name)]
    return tabular([names, *_cells(game, replay, names)])


def deals_table(game: Game, knowing_turns: Array) -> str:
    """A row for each deal, with its chance and the turn at which each player first knows."""
    listed, parts = list_deals(game), [(place, game.rules.parts[place]) for place in game.rules.shown]
    head = [
        *(part.name for _, part in parts),
        "chance_num",
        "chance_den",
        *(f"{name} knows at" for name in game.players),
    ]
    rows, total = [list(map(as_name, head))], listed.total
    for deal, weight, turns in zip(listed.hats.tolist(), listed.weights.tolist(), knowing_turns.tolist()):
        values = (as_name(str(part.label(deal[place] + part.low))) for place, part in parts)
        chance = map(as_integer, Fraction(weight, total).as_integer_ratio())
        rows.append([*values, *chance, *(str(turn or "") for turn in turns)])
    return csv_text(rows)


def _lollipops(game: Game, replay: Replay) -> str:
    require_lollipops(game)
    lines, number = [], game.rules.answer_value
    for row in (row for row in replay.rows if row.answer is not None):
        known = {seat: str(number(hat)) for seat, hat in row.view.seen.items()} | {row.seat: f"*{number(row.answer)}"}
        lines.append(f"({','.join(known.get(seat, '?') for seat in range(game.n))})\n")
    return "".join(lines) or f"{NO_LOLLIPOPS}\n"


def _losing(game: Game, replay: Replay) -> str:
    require_simple_hats(game, "`losing`")
    possible = set(game.tally_scores.values()) if game.tally_scores else replay.scores
    if len(possible) > 2:
        raise InputError("`losing` needs a game that is either won or lost, and this score takes more than two values")
    win = max(possible) if len(possible) == 2 else 1
    rules = game.rules
    numbers = [part.values or range(part.low, part.low + part.size) for part in rules.parts]
    gap = "" if all(number in range(10) for k in rules.shown for number in numbers[k]) else " "
    lost = [deal for deal, _, score in replay.plays.values() if score < win]
    if guess_or_pass(game) is None:
        notify(UNSETTLED)
    elif not lost:
        return f"{NONE_LOST}\n"
    elif not has_full_sight(game):
        avoiding(game, set(lost))  # It says so if the list stands for a better strategy.
    return "".join(gap.join(observed_text(rules.parts[k].value(deal[k])) for k in rules.shown) + "\n" for deal in lost)


WRITERS: dict[str, Callable[[Game, Replay], str]] = {
    "table": _table,
    "lollipops": _lollipops,
    "losing": _losing,
    "latex": _latex,
}
