"""The params in a game's title and description."""

import re
from collections.abc import Mapping
from fractions import Fraction

_SMALL = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_SPELT = {word: number for number, word in enumerate(_SMALL, 1)} | {"hundred": 100}
_FIGURES = r"-?\d{1,30}(?:\.\d{1,30}|/[1-9]\d{0,30})?"
_NUMBER = re.compile(rf"(?<![\w'/.])(?:{_FIGURES}|{'|'.join(_SPELT)})(?![\w'/]|\.\d)")
_PRONOUN = re.compile(r"\b(?:(?:no|each|any|every|which) one|one (?:by one|another|after|at a time))\b")
_BLANK = re.compile(r"\{(\w+)\}")


def filled(text: str, params: Mapping[str, object]) -> str:
    """The text with each param's value in place of its name in braces, as in "{n} players"."""
    return _BLANK.sub(lambda blank: str(params.get(blank[1], blank[0])), text)


def has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![\w{{'/.]){re.escape(word)}(?![\w}}'/]|\.\d)", text))


def as_value(written: object) -> Fraction | str:
    """A param's value, in one form for 0.5 and "1/2". An expression stays as its text."""
    text = str(written).strip()
    return Fraction(text) if re.fullmatch(_FIGURES, text) else text


def states(text: str, value: object) -> bool:
    """Whether the text seems to give this value of a param, in figures or in words. One with blanks is trusted."""
    numbers = _NUMBER.findall(_PRONOUN.sub("", text.casefold()))
    return not _BLANK.search(text) and as_value(value) in [_SPELT.get(each) or as_value(each) for each in numbers]
