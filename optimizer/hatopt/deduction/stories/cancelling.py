"""A sum of announced values in which some unknowns cancel, and what the rest of the talk keeps from each player."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from hatopt.deduction.listed import Listed, agree
from hatopt.deduction.stories.story import SAMPLE, Cancelling, Secrecy
from hatopt.deduction.trace import Trace
from hatopt.expressions.vectorize import Array
from hatopt.game.values import number_rows
from hatopt.rules.script import Observe
from hatopt.rules.syntax import Expression

_MOST_DEALS = 300_000
_MOST_SIGNED = 6
"""With more announced values, only their plain sum is tried."""
_MOST_WORK = 20_000_000
"""Sums tried, times deals, times places."""
_LARGEST = 2**40


def cancelling(trace: Trace[Listed], seats: Sequence[int]) -> Cancelling | None:
    """The sum in which most places cancel, among the deals that are left, with what it hides from these seats."""
    end = trace.stages[-1]
    if not 1 < end.size <= _MOST_DEALS or len(announced := dict(_announced(trace))) < 2:
        return None
    hats, columns = end.listing.hats[end.rows].astype(np.int64), np.array([own for _, own in announced.values()])
    rests = {place: _groups(np.delete(hats, place, axis=1)) for place in end.game.rules.shown}
    reads = {place: [not agree(rest, own).all() for own in columns] for place, rest in rests.items()}
    best: tuple[Cancelling, Array] | None = None
    sums = _sums([about for about, _ in announced.values()], columns)
    for signs, modulus, total in islice(sums, max(_MOST_WORK // hats.size, 2)):
        kept = [place for place, rest in rests.items() if not agree(rest, total).all()]
        uses = {place: int(np.dot(own, np.abs(signs))) for place, own in reads.items() if place not in kept}
        gone = {place: count for place, count in uses.items() if count}
        if kept and len(gone) > len(best[0].cancelled if best else ()) and agree(_groups(hats[:, kept]), total).all():
            terms = {number: sign for number, sign in zip(announced, signs) if sign}
            best = Cancelling(terms, modulus, gone, tuple(kept)), total
    return best and _completed(end, *best, seats)


def _groups(*columns: Array) -> Array:
    return number_rows(np.column_stack(columns))[0]


def _announced(trace: Trace[Listed]) -> Iterator[tuple[int, tuple[Expression, Array]]]:
    """By the statement's number, the whole numbers that all hear."""
    for number, step, before, _ in trace.moments[:SAMPLE]:
        if isinstance(step, Observe) and step.seats is None:
            values = before.values(step.about, trace.stages[-1].rows).tolist()
            if all(isinstance(value, int) and abs(value) < _LARGEST for value in values):
                yield number, (step.about, np.array(values, np.int64))


def _sums(announced: Sequence[Expression], columns: Array) -> Iterator[tuple[tuple[int, ...], int | None, Array]]:
    """Signs, a modulus as in `Cancelling`, and the total in each deal. The plainest come first."""
    nodes = [node for about in announced for node in about.tree.walk()]
    divisors = [node.args[1].value for node in nodes if node.op == "%" and node.args[1].op == "const"]
    moduli = [each for each in divisors if isinstance(each, int) and 1 < each < _LARGEST]
    bits = [2] if np.isin(columns, (0, 1)).all() else [None] if any(n.op in ("^", "xor") for n in nodes) else []
    signed = product((1, -1, 0), repeat=len(columns)) if len(columns) <= _MOST_SIGNED else [(1,) * len(columns)]
    for signs in signed:
        if np.count_nonzero(signs) > 1 and next(filter(None, signs)) > 0:
            for modulus in dict.fromkeys([*moduli, *bits, 0]):
                if modulus is not None:
                    yield signs, modulus, np.dot(signs, columns) % modulus if modulus else np.dot(signs, columns)
                elif min(signs) >= 0:
                    yield signs, None, np.bitwise_xor.reduce(columns[np.flatnonzero(signs)])


def _completed(end: Listed, found: Cancelling, total: Array, seats: Sequence[int]) -> Cancelling:
    hats, parts = end.listing.hats[end.rows].astype(np.int64), [end.game.rules.parts[place] for place in found.kept]
    secrets, examples = number_rows(hats[:, found.kept])
    numbers = hats[:, found.kept] + [part.low if abs(part.low) < _LARGEST else 0 for part in parts]
    plain = np.bitwise_xor.reduce(numbers, axis=1) if found.modulus is None else numbers.sum(axis=1)
    is_numbers = not any(part.labels or part.values or abs(part.low) >= _LARGEST for part in parts)
    return found._replace(
        totals=dict(zip(end.listing.deals(end.rows[examples]), total[examples].tolist()))
        if len(examples) <= SAMPLE
        else {},
        is_their_sum=is_numbers and np.array_equal(plain % found.modulus if found.modulus else plain, total),
        wraps=not np.array_equal(plain, total),
        secrecy=tuple(_secrecy(end, seat, found.kept, secrets, total) for seat in seats),
    )


def _secrecy(end: Listed, seat: int, kept: Sequence[int], secrets: Array, total: Array) -> Secrecy:
    def options(views: Array) -> Array:
        """In each deal, how many secrets go with its view."""
        return np.bincount(views[number_rows(np.column_stack([views, secrets]))[1]])[views]

    views, hats = end.views(seat).astype(np.int64), end.listing.hats[end.rows].astype(np.int64)
    no_more = np.array_equal(options(views), options(_groups(end.listing.views(seat)[end.rows], total - total.min())))
    if not len(doubting := np.flatnonzero(options(views) > 1)):
        return Secrecy(seat, no_more)
    first = doubting[0]
    rivals = np.flatnonzero((views == views[first]) & (secrets != secrets[first]))
    second = rivals[(hats[rivals] != hats[first]).sum(axis=1).argmin()]
    changed = [place for place in kept if hats[first, place] != hats[second, place]]
    like = (hats[:, changed] == hats[first, changed]).all(axis=1)
    moved = (hats[like] + hats[second] - hats[first]) % [part.size for part in end.game.rules.parts]
    both = _groups(np.concatenate([hats, moved]), np.concatenate([views, views[like]]))
    always = bool(np.isin(both[end.size :], both[: end.size]).all())
    return Secrecy(seat, no_more, end.listing.deals(end.rows[[first, second]]), always)
