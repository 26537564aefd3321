"""One thing to look for that covers every view in which a player knows, such as "no red on the later seats"."""

from collections.abc import Iterator

import numpy as np

from hatopt.deduction.listed import Listed
from hatopt.deduction.stories.story import Sign
from hatopt.expressions.vectorize import Array

_MOST_WORK = 20_000_000
"""Deals, times hats seen, times colours."""


def signs(worlds: Listed, seat: int) -> list[Sign]:
    """One for each hat that the seat may know that they wear. Empty unless each such hat has one."""
    rules, sees = worlds.game.rules, worlds.game.sees[seat]
    if rules.hatless or rules.script.observed(seat) or worlds.size * len(sees) * rules.sizes[0] ** 2 > _MOST_WORK:
        return []
    hats, certain, found = worlds.listing.hats[worlds.rows], worlds.knows(seat), []
    for hat in np.unique(hats[certain, seat]).tolist():
        if not (sign := next(_signs(worlds, seat, hat, hats, certain & (hats[:, seat] == hat)), None)):
            return []
        found.append(sign)
    return found


def _signs(worlds: Listed, seat: int, hat: int, hats: Array, knowing: Array) -> Iterator[Sign]:
    """Those that hold in just the knowing deals, plainest first."""
    low, sees = worlds.game.rules.low, tuple(worlds.game.sees[seat])
    if knowing.all():
        yield Sign(seat, low + hat)
    later, earlier = tuple(other for other in sees if other > seat), tuple(other for other in sees if other < seat)
    for among in filter(None, dict.fromkeys([*zip(sees), later, earlier, sees])):
        found = []
        for color in np.unique(hats[:, among]).tolist():
            counts = (hats[:, among] == color).sum(axis=1)
            least, most = int(counts[knowing].min()), int(counts[knowing].max())
            if np.array_equal((least <= counts) & (counts <= most), knowing):
                found.append(Sign(seat, low + hat, among, low + color, least, most))
        yield from sorted(found, key=lambda sign: (sign.least < len(among), sign.most))
