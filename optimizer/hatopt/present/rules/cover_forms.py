"""Shorter ways to state a cover, with the same answers."""

from collections.abc import Sequence

from hatopt.present.phrases import listing
from hatopt.strategies.kinds import Cover

FEW_LOST = 12
"""A list of up to this many lost values is easy to go by."""
_MOST_FOLDED = 4096
_MOST_NUMBERS = 16


def folded(cover: Cover) -> Cover:
    """The cover with fewer lost values, if it has many. Values that are lost together are merged."""
    if not 2 * FEW_LOST < len(cover.lost) <= _MOST_FOLDED:
        return cover
    lost, width = {int(word, 2) for word in cover.lost}, len(cover.lost[0])
    numbers = [int(column, 2) for column in cover.columns] or [1 << k for k in reversed(range(width))]
    while shift := _symmetry(lost):
        lost, numbers, width = set(_merged(list(lost), shift)), _merged(numbers, shift), width - 1
    if len(lost) == len(cover.lost) or not width:
        return cover
    return Cover([f"{word:0{width}b}" for word in sorted(lost)], [f"{number:0{width}b}" for number in numbers])


def _symmetry(lost: set[int]) -> int:
    """A number whose XOR maps the set to itself, which is 0 only if no other does."""
    least = min(lost)
    shifts = (least ^ word for word in sorted(lost) if word != least)
    return next((shift for shift in shifts if all(word ^ shift in lost for word in lost)), 0)


def _merged(numbers: Sequence[int], shift: int) -> list[int]:
    """One name for each number and its XOR with the shift: the lesser, without the shift's highest binary place."""
    top = shift.bit_length() - 1
    return [lesser >> (top + 1) << top | lesser % (1 << top) for lesser in (min(k, k ^ shift) for k in numbers)]


def taking(numbers: list[int], names: Sequence[str], order: str) -> str:
    """How the members get their numbers."""
    most, each = numbers[-1], numbers.count(1)
    if len(numbers) == most * each and numbers == [1 + k // each for k in range(len(numbers))]:
        return f"Take the numbers 1 to {most} in {order}" + (f", with {each} players to each." if each > 1 else ".")
    seed, places, unit = numbers, [True], 1
    while len(seed) > _MOST_NUMBERS and _doubled(half := [k // 2 for k in seed[: len(seed) // 2]]) == seed:
        seed, places, unit = half, [*places, *places, False], 2 * unit
    if unit == 1:
        return f"Take the numbers {listing(numbers)} in {order}."
    rows, singles, start = [], [], 0
    for is_row in places:
        if is_row:
            rows.append(f"{numbers[start] % unit} for {names[start]} to {names[start + len(seed) - 1]}")
        else:
            singles.append(f"{names[start]} has {numbers[start]}")
        start += len(seed) if is_row else 1
    return (
        f"Each player has a number. In each row of {len(seed)} players, take {listing(k * unit for k in seed)} in "
        f"{order}, and add the row's extra: {listing(rows)}. Outside the rows, {listing(singles)}."
    )


def _doubled(numbers: list[int]) -> list[int]:
    return [*(2 * k + 1 for k in numbers), *(2 * k for k in numbers), 1]
