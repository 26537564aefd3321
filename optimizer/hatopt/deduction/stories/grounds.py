"""Why a statement is false, or a lie is true, in the deals that it strikes out."""

from dataclasses import replace

import numpy as np

from hatopt.deduction.listed import Listed
from hatopt.deduction.stories.story import SAMPLE, Ground, Misfits
from hatopt.expressions.vectorize import Array
from hatopt.rules.script import Assert
from hatopt.rules.syntax import Expression, Node
from hatopt.runtime.errors import InputError

_MOST_DEALS = 20_000


def view_ground(worlds: Listed, seat: int, row: int, knows: bool) -> Ground:
    """What the seat holds possible in that deal."""
    alike, deals = worlds.rows_with_view(seat, row), worlds.listing.deals
    return Ground(seat, deals(np.array([row]))[0], deals(alike[:SAMPLE]), len(alike), knows, bool(worlds.observed))


def reasons(worlds: Listed, step: Assert, falling: Array) -> tuple[tuple[Ground, ...], tuple[Misfits, ...]]:
    """The grounds on which these rows fall and, if the speaker may lie, the rows sorted by whether they do."""
    if not (step.speech and step.speech.lies):
        return _grounds(worlds, step.condition, falling, False), ()
    lies, found, misfits = worlds.values(step.speech.lies, falling).astype(bool), list[Ground](), []
    for lying in False, True:
        if len(rows := falling[lies == lying]):
            found += _grounds(worlds, step.speech.said, rows, lying)
            misfits.append(Misfits(lying, len(rows), worlds.listing.deals(rows[:SAMPLE])))
    return tuple(found), tuple(misfits)


def _grounds(worlds: Listed, statement: Expression, falling: Array, lying: bool) -> tuple[Ground, ...]:
    """The first few grounds, each with the deals that it rules out. Empty if one view cannot explain some deal."""
    found: list[Ground] = []
    try:
        while len(falling) and len(found) < SAMPLE and worlds.size <= _MOST_DEALS:
            if not (ground := ground_of(worlds, statement, statement.tree, not lying, int(falling[0]))):
                return ()
            then = worlds.listing.start if ground.at_start else worlds
            views = then.views(ground.seat)[np.searchsorted(then.rows, falling)]
            struck, falling = falling[views == views[0]], falling[views != views[0]]
            found.append(replace(ground, struck=len(struck), lying=lying))
    except InputError:
        # A part that `and` or `or` guards may have no value by itself.
        return ()
    return tuple(found)


def ground_of(worlds: Listed, statement: Expression, node: Node, wanted: bool, row: int, *path: int) -> Ground | None:
    """Why the node does not have the wanted truth in that deal."""

    def holds(part: Node, among: Array) -> Array:
        return worlds.values(replace(statement, tree=part), among).astype(bool)

    if node.op == "not":
        return ground_of(worlds, statement, node.args[0], not wanted, row, *path, 0)
    if node.op == "at_start":
        earlier = ground_of(worlds.listing.start, statement, node.args[0], wanted, row, *path, 0)
        return earlier and replace(earlier, at_start=True)
    if node.op == ("and" if wanted else "or"):
        k = next(k for k, part in enumerate(node.args) if holds(part, np.array([row]))[0] != wanted)
        return ground_of(worlds, statement, node.args[k], wanted, row, *path, k)
    if node.op not in ("knows", "knows_value") or node.args[0].op != "const":
        return None
    seat = node.args[0].value % worlds.game.n
    ground = replace(view_ground(worlds, seat, row, not wanted), path=path)
    if wanted and node.op == "knows" and node.args[1:]:
        alike = worlds.rows_with_view(seat, row)
        against = alike[~holds(node.args[1], alike)][:1]
        inner = ground_of(worlds, statement, node.args[1], True, int(against[0]), *path, 1)
        return replace(ground, witness=worlds.listing.deals(against)[0], inner=inner)
    return ground
