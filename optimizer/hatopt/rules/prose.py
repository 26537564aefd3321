"""The params in a game's title and description."""

import re
from collections.abc import Mapping

_SMALL = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_SPELT = dict(enumerate(_SMALL, 1)) | {100: "hundred"}
_BLANK = re.compile(r"\{(\w+)\}")


def filled(text: str, params: Mapping[str, object]) -> str:
    """The text with each param's value in place of its name in braces, as in "{n} players"."""
    return _BLANK.sub(lambda blank: str(params.get(blank[1], blank[0])), text)


def has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![\w{{'/.]){re.escape(word)}(?![\w}}'/]|\.\d)", text))


def states(text: str, value: object) -> bool:
    """Whether the text seems to give this value of a param, in figures or in words. One with blanks is trusted."""
    spelt = [_SPELT[value]] if type(value) is int and value in _SPELT else []
    return not _BLANK.search(text) and any(has_word(text.casefold(), word) for word in (str(value), *spelt))
