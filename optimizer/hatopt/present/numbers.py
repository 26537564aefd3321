"""Exact numbers for a person to read. None is shown as a whole number that it is not, nor as a rival that differs."""

import re
from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from math import prod

from hatopt.rules.numbers import Number, exact_text, read_exact

_LONGEST = 25
"""The most characters of an exact form."""
_DIGITS = 7
_PRIMES = [p for p in range(2, 1000) if all(p % d for d in range(2, min(p, 32)))]
_FRACTION = re.compile(r"-?[0-9]+/[1-9][0-9]*")


def readable(number: Number, *rivals: Number | None) -> str:
    """`3/4`, `1 - (2/3)^100` or, with no such short form, `about 0.9123457`. Rivals are the numbers shown beside it."""
    return short_form(number) or f"about {decimal(number, *rivals)}"


def exact(number: Number) -> str:
    """`3/4`, `12,000` or `1 - (2/3)^100`, and never rounded: for a number that an argument goes on to use."""
    return f"{Decimal(number.numerator):,}" if number.denominator == 1 else short_form(number) or exact_text(number)


def with_readable_fractions(text: str) -> str:
    """The text with each fraction made readable, as a rival of all the others."""
    numbers = {word: read_exact(word) for word in _FRACTION.findall(text) if len(word) < 100_000}
    long = {word: readable(number, *numbers.values()) for word, number in numbers.items() if len(word) > _LONGEST}
    return _FRACTION.sub(lambda found: long.get(found[0], found[0]), text)


def short_form(number: Number) -> str | None:
    """The number exactly: whole, a short fraction, or a power away from a short fraction."""
    if len(text := exact_text(number)) <= _LONGEST or number.denominator == 1:
        return text
    anchors = dict.fromkeys([Fraction(0), Fraction(round(number)), Fraction(number).limit_denominator(100)])
    forms = [_beside(anchor, number, power) for anchor in anchors for power in _powers(abs(number - anchor))]
    short = (form for form in forms if len(form) <= _LONGEST)
    return min(short, key=lambda form: form.index("^"), default=None)


def decimal(number: Number, *rivals: Number | None, digits: int = _DIGITS) -> str:
    """`0.75`, `2.5e-18` or `1 - 2.5e-18`, with as many more digits as tell it from its rivals."""
    others = [rival for rival in rivals if rival is not None and rival != number]
    more = 0
    while _rounded(number, digits, more) in (_rounded(other, digits, more) for other in others):
        more = 2 * more + 2
    return _rounded(number, digits, more)


def significant(number: Number, digits: int = _DIGITS) -> Decimal:
    """The number rounded to so many digits, without trailing zeros."""
    context = Context(prec=digits)
    return context.normalize(context.divide(Decimal(number.numerator), Decimal(number.denominator)))


def _rounded(number: Number, digits: int, more: int) -> str:
    """A gap from a whole number is shown by itself when the digits would hide it."""
    if number == (whole := round(number)):
        return exact_text(whole)
    gap, places = abs(Fraction(number - whole)), max(digits, len(exact_text(whole)) + 2)
    if gap * 10 ** (places - 1) >= max(abs(whole), 1):
        return format(significant(number, places + more), "f")
    return _beside(whole, number, format(significant(gap, 2 + more), "e"))


def _beside(anchor: Number, number: Number, gap: str) -> str:
    if anchor == 0:
        return gap if number > 0 else f"-{gap}"
    return f"{exact_text(anchor)} {'+' if number > anchor else '-'} {gap}"


def _powers(number: Number) -> Iterator[str]:
    """Ways to write a positive number as a power of a fraction, perhaps with a factor. The highest is first."""
    exponents = {p: _times(p, number.numerator) - _times(p, number.denominator) for p in _PRIMES} if number else {}
    for k in sorted({abs(e) // part for e in exponents.values() for part in (1, 2, 3, 4)} - {0, 1, 2, 3}, reverse=True):
        base = prod((Fraction(p) ** round(Fraction(e, k)) for p, e in exponents.items() if e), start=Fraction(1))
        if len(exact_text(base)) < _LONGEST and _is_small(factor := number / base**k):
            yield f"({base})^{k}" if factor == 1 else f"{factor} × ({base})^{k}"


def _is_small(number: Fraction) -> bool:
    return max(number.numerator, number.denominator) < 10**6


def _times(prime: int, whole: int) -> int:
    """How often the prime divides it."""
    if whole % prime:
        return 0
    squares = _times(prime * prime, whole)
    return 2 * squares + (whole // prime ** (2 * squares) % prime == 0)
