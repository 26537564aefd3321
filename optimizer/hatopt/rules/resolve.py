"""Turns a game file's keys into `Rules`, or says all that is wrong with them."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from hatopt.rules.fields import Amount, Evaluate, in_order, one_each
from hatopt.rules.keys import Value
from hatopt.rules.moves import read_moves
from hatopt.rules.names import Names
from hatopt.rules.numbers import Number, exact_text
from hatopt.rules.prose import filled
from hatopt.rules.rules import Part, Rules, as_written, hat_word
from hatopt.rules.script import Assert, Observe
from hatopt.rules.script_keys import read_script
from hatopt.rules.secrets import HUGE, described
from hatopt.rules.setting import Amounts, Setting
from hatopt.runtime.errors import InputError, shorten


def resolve(written: Mapping[str, object], evaluate: Evaluate) -> Rules:
    setting = Setting(written, evaluate)
    file, read = setting.file, setting.read
    search_up_to = read("search_up_to", file.search_up_to, _search_limit)
    moves = read_moves(setting)
    score = read("score", file.score, partial(Setting.score, moves=moves.names))
    rules = Rules(
        stored=setting.stored,
        title=filled(file.title or "", setting.numbers.params),
        params=setting.numbers.params,
        players=setting.players,
        colors=() if setting.hat_tuples else setting.colors,
        low=setting.low,
        sizes=setting.sizes,
        hat_values=setting.hat_values,
        hat_tuples=setting.hat_tuples,
        hatless=setting.hatless,
        unknowns=setting.unknowns,
        weights=read("weights", None if setting.hatless else file.weights, _weights),
        bag=read("bag", file.bag, _bag),
        where=read("where", file.where, Setting.about_deal),
        script=read_script(setting, moves.steps, score),
        score=score,
        objective=file.objective or "expected",
        guarantee=read("guarantee", file.guarantee, _guarantee),
        right_when=read("right_when", file.right_when, Setting.about_deal),
        shared_coins=bool(file.shared_coins),
        actual=read("actual", file.actual, _actual),
        claim=read("claim", file.claim, Setting.about_deal),
        given=read("given", file.given, Setting.about_deal),
        search_up_to=1000 if search_up_to is None else search_up_to,
        param_needs=setting.numbers.needs,
        numbers=tuple(setting.numbers.expressions),
        as_read=tuple(setting.expressions),
    )
    setting.problems.stop_if_any()
    if not rules.sizes and (needs_list := _needing_every_deal(rules)):
        raise InputError(
            f"numbers: `inf` cannot be used with `{min(needs_list)}`, which needs every deal listed. Give a highest"
        )
    return rules


def _needing_every_deal(rules: Rules) -> set[str]:
    """The keys and functions that the game uses and that unbounded numbers cannot have."""
    found = {step.about.key for step in rules.script.opening if isinstance(step, Observe)}
    found |= rules.other_keys & {"unknowns", "claim"}
    for step in rules.script.steps:
        if isinstance(step, Observe):
            found.add("tell" if step.seats else "announce")
        elif isinstance(step, Assert):
            found |= step.condition.operations & {"knows_value", "common"}
    return found


def _search_limit(setting: Setting, key: str, value: Amount) -> int:
    return setting.numbers.whole(key, value, setting.low, HUGE)


def _guarantee(setting: Setting, key: str, value: Amount) -> Fraction:
    return Fraction(setting.numbers.number(key, value))


def _by_color(setting: Setting, key: str, value: Amounts, missing: int | None) -> list[Amount]:
    count = max(setting.sizes)
    if isinstance(value, dict):
        hat = setting.hat(0)
        names = [str(hat_word(hat, hat.low + k)) for k in range(count)]
        value = setting.stored[key] = in_order(value, "colour", names, missing)
    return list(one_each(value, count, "colour")) if isinstance(value, list) else [value] * count


def _weights(setting: Setting, key: str, value: Amounts) -> tuple[Number, ...]:
    weights = tuple(setting.numbers.number(key, item) for item in _by_color(setting, key, value, None))
    if min(weights) < 0:
        raise InputError(f"a weight cannot be negative, but one is {shorten(exact_text(min(weights)))}")
    if not any(weights[: min(setting.sizes)]):
        raise InputError("no hat has a weight above 0, so no deal is possible")
    return weights


def _bag(setting: Setting, key: str, value: Amounts) -> tuple[int, ...]:
    bag = tuple(setting.numbers.whole(key, item, 0, HUGE) for item in _by_color(setting, key, value, 0))
    if sum(bag) < len(setting.players):
        raise InputError(f"it holds {sum(bag)} hats, fewer than the {len(setting.players)} players")
    return bag


def _actual(setting: Setting, key: str, value: list[Value] | dict[str, Value]) -> tuple[int, ...]:
    hats = [setting.hat(seat) for seat in range(len(setting.players))]
    if setting.unknowns:
        parts = [*(() if setting.hatless else hats), *setting.unknowns]
        if not isinstance(value, dict):
            names = ", ".join(part.name for part in parts)
            raise InputError(f"with `unknowns`, expected a table with a value for each of {names}")
        values = in_order(value, "name", [part.name for part in parts])
        deal = [_held(setting, f"{key}: {p.name}", f"value of {p.name}", p, own) for p, own in zip(parts, values)]
        setting.stored[key] = {part.name: as_written(part.label(held)) for part, held in zip(parts, deal)}
        return (0,) * len(hats) + tuple(deal) if setting.hatless else tuple(deal)
    if isinstance(value, dict):
        value = [hat for hat, count in value.items() for _ in range(_wearers(setting, key, count))]
    deal = [_held(setting, key, "colour", *pair) for pair in zip(hats, one_each(value, len(hats), "player"))]
    setting.stored[key] = [as_written(part.label(held)) for part, held in zip(hats, deal)]
    return tuple(deal)


def _wearers(setting: Setting, key: str, count: Value) -> int:
    if isinstance(count, list):
        raise InputError(f"a table says how many wear each hat, but found {shorten(count)}. Or list the hats by seat")
    return setting.numbers.whole(key, count, 0, len(setting.players))


def _held(setting: Setting, key: str, kind: str, part: Part, written: Value) -> int:
    """What a deal holds for that value of a hat or an unknown."""

    def read(item: Value | list[Amount]) -> Any:
        if isinstance(item, list):
            return tuple(map(read, item))
        if isinstance(item, str) and part.labels:
            return Names(kind, {label: index for index, label in enumerate(part.labels)})[item]
        return setting.numbers.value(key, item) if isinstance(item, str) else item

    if part.values or isinstance(written, list):
        if (value := read(written)) not in part.places:
            raise InputError(f"{key}: {shorten(written)} is not among its values, as it is {described(part)}")
        return part.places[value]
    if part.labels and isinstance(written, str):
        return int(read(written))
    return setting.numbers.whole(key, written, part.low, part.low + part.size - 1)
