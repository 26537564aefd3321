"""The keys of a game file and the shapes of their values."""

import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hatopt.rules import limits
from hatopt.rules.fields import Amount
from hatopt.rules.numbers import Json, exact_text, from_decimal, native
from hatopt.runtime.errors import InputError, Problems, naming, shorten, suggestion

Condition = str | bool | int
Group = list[str] | str
"""Players' names, or one name."""
Relation = str | bool | dict[str, Group]
Value = Amount | list[Amount | list[Amount]]
"""Of a hat or an unknown."""
Keys = TypeVar("Keys", bound="Table")


def _key(expected: str) -> Any:
    return Field(None, description=expected)


class Table(BaseModel):
    """Each description says what the key takes, and is shown when its value does not fit."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class Values(Table):
    """The values of an unknown or a hat: those listed or, with a `length`, tuples of them."""

    items: str | list[Amount | list[Amount]] = Field(
        alias="from", description='a list of numbers or names, or an expression such as "range(1, 10)"'
    )
    length: Amount | list[Amount] | None = _key("a count or [low, high]")
    distinct: bool | None = _key("true or false, without quotes")
    sorted: bool | None = _key("true or false, without quotes")


class MoveKeys(Table):
    """A choice that somebody makes."""

    name: str = Field(description="what later moves and the score call the choice")
    by: str = Field(description='"all", or the name of a player')
    options: Amount | list[Amount | bool | list[Amount | bool]] = Field(
        description="a count, a list of numbers or tuples, or an expression that gives one of those"
    )
    sees: Condition | None = _key("an expression in quotes")
    heard_by: Group | None = _key('"all", "none" or a list of names')


class Repeat(Table):
    """Entries of a dialogue, several times over."""

    times: Amount = Field(description="a count")
    lines: list["str | Repeat"] = Field(description="a list of statements, each in quotes")


class GameFile(Table):
    """A hat-guessing game."""

    title: str | None = _key("text")
    description: str | None = _key("text")
    source: str | None = _key("text")
    hat_noun: str | None = _key('a noun in quotes, such as "wish"')
    mode: Literal["strategy", "deduction"] = Field(description='"strategy" or "deduction"')
    params: dict[str, Amount] | None = _key("a table of named numbers, such as { n = 3 }")
    let: dict[str, Condition] | None = _key('a table of name to expression, such as { total = "x + y" }')
    players: Amount | list[str] = Field(description="a count or a list of names")
    colors: Amount | list[str] | None = _key("a count or a list of names")
    numbers: list[Amount] | Values | None = _key("[low, high], or a table such as { from = [2, 3, 5] }")
    colors_each: Amount | list[Amount] | dict[str, Amount] | None = _key("a list with a count for each player")
    weights: list[Amount] | dict[str, Amount] | None = _key("a list with a number for each colour")
    bag: Amount | list[Amount] | dict[str, Amount] | None = _key(
        "a table such as { red = 3, white = 2 }, a list of counts, or one count"
    )
    unknowns: dict[str, list[Amount] | Values] | None = _key(
        'a table of name to [low, high] or to a list of its values, such as { x = [1, 9], coin = ["heads", "tails"] }'
    )
    told: Condition | dict[str, Condition] | None = _key("an expression in quotes, or a table of player to expression")
    where: Condition | None = _key("a condition in quotes")
    sight: Relation | None = _key(
        '"all", "line", "ring", "none", a table of name to names, { graph6 = "..." } or a condition in i and j'
    )
    turns: str | list[Group] | None = _key('"together", "in-order" or a list of groups of names')
    rounds: Amount | None = _key("a count")

    score: Condition | None = _key('an expression in quotes, such as "right >= 1 and wrong == 0"')
    objective: Literal["expected", "worst"] | None = _key('"expected" or "worst"')
    guarantee: Amount | None = _key("a number")
    may_pass: bool | None = _key("true or false, without quotes")
    hearing: Relation | None = _key('"all", "ring", "none", a table of name to names or a condition in i and j')
    actions: Amount | list[Amount] | None = _key("a count or a list of integers")
    guesses_each: Amount | list[Amount] | dict[str, Amount] | None = _key("a count, or a list with one for each player")
    right_when: Condition | None = _key('a condition in quotes, such as "abs(guess - hat) <= 1"')
    same_rule: Literal["clockwise", "counts"] | None = _key('"clockwise" or "counts"')
    shared_coins: bool | None = _key("true or false, without quotes")
    move: list[MoveKeys] | None = _key("tables, each headed [[move]]")

    actual: list[Value] | dict[str, Value] | None = _key(
        "a list by seat, a table of counts or, with `unknowns`, a table of name to value"
    )
    lies: Condition | dict[str, Condition] | None = _key("a condition in quotes, or a table of player to condition")
    dialogue: list[str | Repeat] | None = _key("a list of statements, each in quotes")
    claim: Condition | None = _key("a condition in quotes")
    given: Condition | None = _key("a condition in quotes")
    search_up_to: Amount | None = _key("a whole number")


MODE_KEYS = {
    "strategy": "score objective guarantee may_pass hearing actions guesses_each right_when same_rule shared_coins move",
    "deduction": "actual dialogue lies claim given search_up_to hat_noun",
}
TEXT_KEYS = ("title", "description", "source", "hat_noun")
"""The keys that are for people, and change no rule."""
SCRIPT_KEYS = frozenset(
    {"sight", "told", "turns", "rounds", "hearing", "may_pass", "actions", "guesses_each", "same_rule", "move"}
    | {"dialogue", "lies"}
)
"""The keys about who learns or says what."""


def fixed_word(text: str) -> str:
    """A key or fixed word without its letter case and choice of separator."""
    text = unicodedata.normalize("NFKC", text)
    return "_".join(text.casefold().replace("-", " ").replace("_", " ").split()).replace("colour", "color")


def read_keys(model: type[Keys], written: Mapping[str, object], problems: Problems) -> Keys:
    """A table's keys in their one spelling. Those with a wrong name or shape are left out, and noted."""
    fields, keys = {field.alias or name: field for name, field in model.model_fields.items()}, Json()
    meant, as_typed = set(), Json()
    for name, value in written.items():
        key = fixed_word(str(name))
        if key in keys:
            problems.add(key, "the key is given twice")
        elif key in fields:
            with problems.at(key):
                as_typed[key] = _plain(value)
                keys[key] = _value(key, as_typed[key])
        elif not problems.full:
            problems.add(None, f"unknown key '{shorten(name)}'. {_cure(key, model, fields)}")
            meant.update(get_close_matches(key[:200], fields, n=1))
    problems.keys |= meant - set(keys)
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        for key in dict.fromkeys(str(detail["loc"][0]) for detail in error.errors()):
            found = f"found {shorten(repr(as_typed[key]), 100)}" if key in keys else "the key is missing"
            keys.pop(key, None)
            if key not in problems.keys:
                problems.add(key, f"expected {fields[key].description}, but {found}")
            problems.keys.add(key)
    return model.model_construct(**dict.fromkeys(fields) | keys)


def _cure(key: str, model: type[Table], fields: Iterable[str]) -> str:
    if model is MoveKeys and key in GameFile.model_fields:
        return "All that follows [[move]] belongs to that move, so put this key above the first one"
    return suggestion(key, fields)


def _value(key: str, value: object) -> object:
    """The value with its fixed words in their one spelling, and with the tables in it read."""
    match key, value:
        case "mode" | "objective" | "same_rule", str():
            return fixed_word(value)
        case "numbers", _:
            return _inner(Values, value)
        case "unknowns", dict():
            return {name: _inner(Values, item, name) for name, item in value.items()}
        case "move", list():
            return [_inner(MoveKeys, item, f"number {number}") for number, item in enumerate(value, 1)]
        case "dialogue" | "lines", list():
            return [_inner(Repeat, item) for item in value]
    return value


def _inner(model: type[Table], value: object, label: str | None = None) -> object:
    if not isinstance(value, dict):
        return value
    table = read_keys(model, value, problems := Problems())
    with naming(label) if label else nullcontext():
        problems.stop_if_any()
    return table


def _plain(value: object, depth: int = 0) -> object:
    """The value as JSON holds it, with decimals, fractions and infinity as strings."""
    if depth > 8:
        raise InputError("lists and tables nest too deeply")
    match value := native(value):
        case float():
            return _plain(Decimal(repr(value)))
        case Decimal():
            return "inf" if value.is_infinite() and value > 0 else _plain(from_decimal(value))
        case int() | Fraction() if value.numerator.bit_length() > limits.NUMBER_BITS:
            raise InputError(f"a number is longer than {limits.NUMBER_BITS:,} bits")
        case Fraction():
            return int(value) if value.denominator == 1 else exact_text(value)
        case list() | tuple():
            return [_plain(item, depth + 1) for item in value]
        case Mapping():
            return {native(name): _plain(item, depth + 1) for name, item in value.items()}
        case bytes() if depth:
            return value.decode(errors="replace")
    return value
