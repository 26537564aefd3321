"""Small pieces of English."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import groupby

from hatopt.present.numbers import decimal, readable, short_form
from hatopt.rules.numbers import Number, size_text

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CONVERTED = re.compile(rf"(?i)[-+.($]?\d[-+\d\s/.,:%e)]*([ap]m)?|true|false|{_MONTH}[- /]?\d+|\d+[- /]?{_MONTH}")


def listing(items: Iterable[object], last: str = "and") -> str:
    *most, final = [str(item) for item in items] or ["none"]
    return f"{', '.join(most)} {last} {final}" if most else final


def abridged(items: Sequence[str], most: int, rest: str = "and {} more", total: int | None = None) -> list[str]:
    """The first few of the items, or of a total that they begin, and then how many are left out."""
    left_out = (len(items) if total is None else total) - len(items[:most])
    return [*items[:most], rest.format(size_text(left_out))] if left_out > 0 else list(items[:most])


def some(items: Sequence[str], total: int | None = None, most: int = 6, last: str = "and") -> str:
    return listing(abridged(items, most, "{} more", total), last)


def bracketed(items: Iterable[object], gap: str = ", ") -> str:
    """A list as `(red, blue)`, and a table as `(x = 4, y = 13)`."""
    words = [f"{name} = {value}" for name, value in items.items()] if isinstance(items, Mapping) else map(str, items)
    return f"({gap.join(words)})"


def plural_of(noun: str) -> str:
    return f"{noun}es" if noun.endswith(("s", "sh", "ch")) else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{size_text(count)} {noun if count == 1 else plural_of(noun)}"


def ordinal(place: int) -> str:
    """For a place from 0."""
    if (number := place + 1) <= len(_ORDINALS):
        return _ORDINALS[place]
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def parity(number: int) -> str:
    return "odd" if number % 2 else "even"


def capitalized(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the names among the words as they are."""
    return words[:1].upper() + words[1:]


def amount(number: Number, *rivals: Number | None) -> str:
    """A readable number, with its decimal beside it when it is shown as an exact fraction."""
    if number.denominator > 1 and (exact := short_form(number)):
        return f"{exact} ({decimal(number, *rivals)})"
    return readable(number, *rivals)


def runs(numbers: Iterable[int]) -> list[list[int]]:
    """Rising numbers, split wherever one is skipped."""
    return [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]


def wearers_of(hats: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    """The seats that wear each hat, from pairs of a seat and its hat."""
    wearers: dict[int, list[int]] = {}
    for seat, hat in hats:
        wearers.setdefault(hat, []).append(seat)
    return wearers


def numbered(players: Sequence[str], seats: Iterable[int]) -> bool:
    """Whether a reader can tell who lies between two of these players."""
    return all(players[seat] == f"P{seat + 1}" for seat in seats)


def seat_names(players: Sequence[str], seats: Sequence[int]) -> str:
    """`P1 and P2`, or for a long run of seats that have no names of their own `P1 to P9`."""
    if len(seats) > 3 and numbered(players, seats) and list(seats) == list(range(seats[0], seats[0] + len(seats))):
        return f"{players[seats[0]]} to {players[seats[-1]]}"
    return listing(players[seat] for seat in seats)


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)


def as_text(cell: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    risky = cell.lstrip().startswith(("=", "+", "-", "@", "'")) and not cell.removeprefix("-").isdecimal()
    return f"'{cell}" if risky else cell


def as_name(cell: str) -> str:
    """A cell that a spreadsheet will not turn into a date, a truth value or another number either."""
    plain = re.fullmatch(r"0|-?[1-9][0-9]{0,14}", cell)
    return f"'{cell}" if not plain and _CONVERTED.fullmatch(cell) else as_text(cell)


def as_integer(number: int) -> str:
    """The number as a cell. Past 15 digits it has underscores: a spreadsheet keeps that as text, and Python's `int` reads it."""
    return str(number) if abs(number) < 10**15 else as_text(f"{Decimal(number):,}".replace(",", "_"))


def csv_bytes(text: str) -> bytes:
    """The text, with a BOM unless it is ASCII: Excel needs one to read accents, and programs do better without."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def paragraph(text: str, label: str = "") -> str:
    """Wrapped lines, hanging from a label if there is one."""
    indent = " " * 10 if label else ""

    def fill(line: str) -> str:
        hanging = indent + " " * (len(line) - len(line.lstrip(" -")))
        wrapper = textwrap.TextWrapper(100, indent, hanging, break_long_words=False, break_on_hyphens=False)
        return wrapper.fill(line)

    return label + "\n".join(map(fill, printable(text).split("\n")))[len(label) :]


def is_told(subject: str, what: str) -> str:
    """How an observation is put to a reader. The subject ends in its form of "to be", as in "you are"."""
    return f"{subject} told {what}"
