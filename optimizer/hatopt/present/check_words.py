"""What `check` found, as text."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby

from hatopt.deduction.named_deals import as_deal
from hatopt.game.game import Game
from hatopt.present.phrases import abridged, capitalized, counted, paragraph, printable, some
from hatopt.present.question.restating import heading
from hatopt.present.solutions import failure_words
from hatopt.present.statement_words import statement_words
from hatopt.results.checks import CheckResult, Repair
from hatopt.results.kinds import NamedDeal
from hatopt.rules.numbers import size_text

_MOST_REPAIRS = 5
_MOST_LINES = 30


def check_text(game: Game, found: CheckResult) -> str:
    parts = [heading(game.rules, every_param=True), "", paragraph(_answer(game, found), "Answer:")]
    parts.append(paragraph("\n".join(_lines(game, found)), "Lines:"))
    if found.solution_count:
        parts.append(paragraph(" ".join(_spare(found)), "Spare:"))
        parts.append(paragraph(_depth(found.depth), "Depth:"))
    if found.solution_count > 1:
        parts += _last_lines(game, found)
    elif not found.solution_count:
        parts += _repairs(game, found)
    if found.searched_up_to:
        caveat = f"All of this counts only solutions with numbers up to {found.searched_up_to:,} (`search_up_to`)."
        parts.append(paragraph(caveat, "Range:"))
    if not found.complete:
        parts.append(paragraph("Time ran out, so there may be more to suggest. Raise --time-limit.", "Time:"))
    return printable("\n".join(parts))


def repair_hint(game: Game, repair: Repair) -> str:
    """What `solve` adds when no deal fits."""
    return paragraph(
        f"{_repair(game, repair)} `hatopt check` shows the new dialogue, and any other repairs.", "Repair:"
    )


def _deal(game: Game, named: NamedDeal) -> str:
    return game.rules.deal_text(as_deal(game, named))


def _answer(game: Game, found: CheckResult) -> str:
    if found.solution is not None:
        return f"One solution: {_deal(game, found.solution)}."
    if found.solution_count:
        return f"{counted(found.solution_count, 'solution')}, where a puzzle needs one. `hatopt solve` shows them."
    why = failure_words(game, found.fails_at) if found.fails_at else "`given` rules out every deal that fits"
    return f"No solution. {why}."


def _lines(game: Game, found: CheckResult) -> list[str]:
    """Each line in words, with the deals that it leaves."""
    left, lines = found.deals_left, []
    for _, run in groupby(enumerate(game.script.steps, 1), lambda spoken: id(spoken[1])):
        (first, step), *others = run
        last = first + len(others)
        leaves = f" -> {counted(left[last], 'deal')}" if left else ""
        lines.append(f"({first}{f' to {last}' if others else ''}) {statement_words(game.rules, step)}{leaves}")
    start = f"At the start: {counted(left[0], 'deal') if left else 'no end of deals'}"
    given = [f"With `given`: {counted(found.solution_count, 'deal')}"] if game.rules.given else []
    return [start, *abridged(lines, _MOST_LINES), *given]


def _spare(found: CheckResult) -> Iterator[str]:
    left, spare = found.deals_left, found.spare_lines
    if not spare:
        yield "None was found." if found.unsettled_lines else "None: every line is needed."
    elif left is None:
        yield f"The solutions are the same without {_numbers(spare, 'or')}."
    else:
        if idle := [line for line in spare if left[line] == left[line - 1]]:
            yield f"No deal is struck out by {_numbers(idle, 'or')}, and the end is the same without {_any(idle)}."
        if busy := [line for line in spare if left[line] != left[line - 1]]:
            yield f"Deals are struck out by {_numbers(busy, 'and')}, but the end is the same without {_any(busy)}."
    if len(spare) > 1:
        yield "Drop one at a time, and check again: the others may then be needed."
    if found.unsettled_lines:
        yield f"The dialogue cannot be worked out without {_numbers(found.unsettled_lines, 'or')}."


def _numbers(lines: Sequence[int], last: str) -> str:
    return f"line{'s' if lines[1:] else ''} {some(list(map(str, lines)), most=_MOST_LINES, last=last)}"


def _any(lines: Sequence[int]) -> str:
    return "any one of them" if lines[1:] else "it"


def _depth(depth: int) -> str:
    if not depth:
        return "0: nothing is struck out by what a player knows."
    each = ", each resting on the one before" if depth > 1 else ""
    return f"{counted(depth, 'level')} of reasoning about what a player knows{each}."


def _last_lines(game: Game, found: CheckResult) -> Iterator[str]:
    if not found.last_lines:
        yield paragraph("No short last line was found that leaves just one.", "Add:")
        return
    yield paragraph("Any one of these, as the last line, leaves just one solution.", "Add:")
    for line in found.last_lines:
        yield f"\n  {json.dumps(line.statement, ensure_ascii=False)}"
        yield f"      {line.words} -> {_deal(game, line.solution)}"


def _repairs(game: Game, found: CheckResult) -> Iterator[str]:
    if not found.repairs:
        tried = "dropping, negating or splitting one or two lines, or judging them `at_start`"
        yield paragraph(f"None was found by {tried}.", "Repairs:")
        return
    shown = found.repairs[:_MOST_REPAIRS]
    more = f" --json has {size_text(len(found.repairs))}." if found.repairs != shown else ""
    yield paragraph(f"Any one of these gives a solution. The best come first.{more}", "Repairs:")
    for repair in shown:
        yield f"\n  {_repair(game, repair)}"
        yield f"      {dialogue_to_paste(repair.dialogue)}"


def dialogue_to_paste(lines: Sequence[str]) -> str:
    return f"dialogue = [{', '.join(_entries(lines))}]"


def _entries(lines: Sequence[str]) -> Iterator[str]:
    """The lines as a file has them, with a long run of one line written once."""
    for line, run in groupby(lines):
        quoted, times = json.dumps(line, ensure_ascii=False), len(list(run))
        yield from [f"{{ times = {times}, lines = [{quoted}] }}"] if times > 2 else [quoted] * times


def _repair(game: Game, repair: Repair) -> str:
    count = counted(repair.solution_count, "solution")
    left = count if repair.solution is None else f"one solution, {_deal(game, repair.solution)}"
    return f"{capitalized(repair.change)}. That leaves {left}."
