"""The smallest changes that give solutions to a draft that has none."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice
from typing import NamedTuple

from hatopt.present.readings.texts import call_of, parsed
from hatopt.results.checks import Repair
from hatopt.studies.drafts.draft import Draft, Lines

_MOST_REPAIRS = 30
AT_START, SPLIT, NEGATE, DROP = range(4)
"""The kinds of change, from the one that keeps most of what the setter meant."""


class Change(NamedTuple):
    kind: int
    line: int
    words: str
    instead: Lines


def repairs(draft: Draft, fails_at: int | None) -> Iterator[Repair]:
    """Those that leave the fewest solutions first. Two lines are changed only if no change to one will do."""
    singles = [change for number, line in enumerate(draft.lines, 1) for change in _changes(number, line)]
    singles.sort(key=lambda change: change.kind)
    pairs = (sorted(pair, key=lambda c: c.line) for pair in combinations(singles, 2) if pair[0].line != pair[1].line)
    for tries in ([change] for change in singles), pairs:
        in_time = (changes for changes in tries if fails_at is None or changes[0].line <= fails_at)
        found = (repair for changes in _working(draft, in_time) for repair in _confirmed(draft, changes))
        if first := next(found, None):
            yield from islice(chain([first], found), _MOST_REPAIRS)
            return


def _working(draft: Draft, tries: Iterable[Sequence[Change]]) -> Iterator[Sequence[Change]]:
    """Those that leave one solution, each as soon as it is found, and then those that leave more."""
    seen, later = set[Lines](), []
    for changes in tries:
        if (lines := _changed(draft.lines, changes)) in seen:
            continue
        seen.add(lines)
        if (count := draft.solutions_with(lines)) == 1:
            yield changes
        elif count:
            later.append((count, changes))
    yield from (changes for _, changes in sorted(later))


def _confirmed(draft: Draft, changes: Sequence[Change]) -> Iterator[Repair]:
    for _, result in draft.as_pasted(lines := _changed(draft.lines, changes)):
        if count := result.solution_count:
            yield Repair(
                line=changes[0].line,
                change=", and ".join(change.words for change in changes),
                dialogue=lines,
                solution_count=count,
                solution=result.solutions[0] if result.solutions and count == 1 else None,
            )


def _changed(lines: Lines, changes: Sequence[Change]) -> Lines:
    for change in reversed(changes):
        lines = lines[: change.line - 1] + change.instead + lines[change.line :]
    return lines


def _changes(number: int, line: str) -> Iterator[Change]:
    """Every change to one line. Those to a `says` are made to what is said."""

    def text(node: ast.expr) -> str:
        return ast.get_source_segment(line, node) or ""

    def operand(node: ast.expr) -> str:
        return f"({text(node)})" if isinstance(node, ast.BoolOp | ast.IfExp) else text(node)

    def change(kind: int, words: str, *conditions: str) -> Change:
        instead = (f"says({text(args[0])}, {each})" if verb == "says" else each for each in conditions)
        return Change(kind, number, words, tuple(instead))

    verb, args = call_of(tree := parsed(line))
    yield change(DROP, f"drop line {number}")
    if verb in ("announce", "tell"):
        return
    said = args[1] if verb == "says" else tree
    if isinstance(said, ast.UnaryOp) and isinstance(said.op, ast.Not):
        opposite = text(said.operand)
    else:
        opposite = f"not {text(said)}" if isinstance(said, ast.Call | ast.Name) else f"not ({text(said)})"
    yield change(NEGATE, f"negate line {number}", opposite)
    yield change(AT_START, f"judge line {number} `at_start`, before anybody spoke", f"at_start({text(said)})")
    if len(nodes := _joined(said)) == 1:
        return
    parts = list(map(operand, nodes))
    for place, node in enumerate(nodes):
        earlier = " and ".join([*parts[:place], f"at_start({text(node)})", *parts[place + 1 :]])
        yield change(AT_START, f"judge `{text(node)}` in line {number} `at_start`, before anybody spoke", earlier)
        if place:
            halves = " and ".join(parts[:place]), " and ".join(parts[place:])
            yield change(SPLIT, f"split line {number} into two lines, before `{text(node)}`", *halves)


def _joined(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        return [part for value in node.values for part in _joined(value)]
    return [node]
