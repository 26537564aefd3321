"""Reads the values that an unknown or a hat can have."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, combinations, combinations_with_replacement, permutations, product
from math import comb, perm

from hatopt.rules import limits
from hatopt.rules.fields import Amount, Numbers, distinct_names, one_each
from hatopt.rules.keys import Values
from hatopt.rules.names import spelling
from hatopt.rules.numbers import size_text
from hatopt.rules.rules import Held, Part, Tuples
from hatopt.runtime.errors import InputError, Problems, TooLarge

HUGE = 1 << 60
_MOST_NAMED = 12
_MOST_LISTED = 4 * limits.COLORS
_ARRANGEMENTS: dict[tuple[bool, bool], tuple[Callable[[int, int], int], Callable[..., Iterable[Held]]]] = {
    (False, False): (pow, lambda items, length: product(items, repeat=length)),
    (True, False): (perm, permutations),
    (False, True): (lambda count, length: comb(count + length - 1, length), combinations_with_replacement),
    (True, True): (comb, combinations),
}
"""By whether a tuple is distinct and whether it is sorted: how many there are of one length, and what makes them."""


def read_unknowns(table: Mapping[str, list[Amount] | Values], numbers: Numbers) -> tuple[Part, ...]:
    """In the order of their names, so that nothing depends on the order of a table's keys."""
    if not 0 < len(table) <= limits.UNKNOWNS:
        raise InputError(
            f"expected from 1 to {limits.UNKNOWNS} unknowns, such as {{ x = [1, 9] }}, but found {len(table)}"
        )
    parts, problems = [], Problems()
    for name, values in zip(distinct_names(list(table), "unknown"), table.values()):
        with problems.at(name):
            parts.append(
                read_values(name, values, numbers) if isinstance(values, Values) else _unknown(name, values, numbers)
            )
        if sum(len(part.values) for part in parts) > _MOST_LISTED:
            raise TooLarge(f"together they list more than {_MOST_LISTED:,} values. Give them fewer, or shorter lists")
    problems.stop_if_any()
    return tuple(sorted(parts, key=lambda part: part.name))


def described(part: Part) -> str:
    """Its values in a few words, as in "a sorted list of 1 to 8 numbers from 1 to 14"."""
    if not (made := part.tuples):
        return _one_of(part, "or")
    item, least, most = made.item, made.lengths[0], made.lengths[-1]
    noun = "name" if item.labels else "tuple" if isinstance(item.value(item.low), tuple) else "number"
    count = str(most) if least == most else f"{least} {'or' if least + 1 == most else 'to'} {most}"
    items = f"{count} {'different ' if made.distinct else ''}{noun}{'' if count == '1' else 's'}"
    among = f" among {_one_of(item, 'and')}" if item.labels or item.values else f" {_one_of(item, 'and')}"
    among = f", each {_one_of(item, 'or')}" if item.size == 2 else among
    return f"a {'sorted ' if made.ascending else ''}list of {items}{among}"


def _one_of(part: Part, last: str) -> str:
    if not (part.labels or part.values or part.size == 2):
        return f"from {part.low} to {part.low + part.size - 1}"
    words = [str(part.label(part.low + held)) for held in range(min(part.size, _MOST_NAMED))]
    if part.size > _MOST_NAMED:
        words.append(f"{part.size - _MOST_NAMED:,} more")
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if words[1:] else words[0]


def _unknown(name: str, values: list[Amount], numbers: Numbers) -> Part:
    params = {spelling(param).casefold() for param in numbers.meanings}
    words = [value for value in values if isinstance(value, str)]
    plain = [word for word in words if spelling(word).isidentifier() and spelling(word).casefold() not in params]
    if values and len(values) == len(plain if len(values) == 2 else words):
        return Part(name, 0, len(values), distinct_names(words, "value"))
    if len(values) != 2:
        listed = _listed(name, values, numbers)
        return Part(name, 0, len(listed), (), listed)
    if values[1] == "inf":
        raise InputError("an unknown needs a highest value; only `numbers` may go up to `inf`")
    low, high = (numbers.whole(name, value, -HUGE, HUGE) for value in values)
    if high < low:
        raise InputError(f"the range from {low} to {high} is empty. Put the lower end first")
    if high - low >= limits.COLORS:
        raise InputError(f"it has {high - low + 1:,} values, and the limit is {limits.COLORS:,}")
    return Part(name, low, high - low + 1, ())


def read_values(name: str, written: Values, numbers: Numbers) -> Part:
    labels = _value_names(written.items, numbers)
    items = tuple(range(len(labels))) or _listed(name, written.items, numbers)
    if isinstance(low := items[0], int) and items == tuple(range(low, low + len(items))):
        item = Part(name, low, len(items), labels)
    else:
        item = Part(name, 0, len(items), labels, items)
    if written.length is None:
        if written.distinct or written.sorted:
            raise InputError("`distinct` and `sorted` are about the items of a tuple, so they need a `length`")
        return item
    made = Tuples(item, _lengths(name, written.length, numbers), bool(written.distinct), bool(written.sorted))
    values = _tuples(items, made.lengths, made.distinct, made.ascending)
    return Part(name, 0, len(values), labels, values, made)


def _value_names(items: str | Sequence[object], numbers: Numbers) -> tuple[str, ...]:
    """The items, if all are texts, none uses a param, and they are not all expressions such as "2**10"."""
    texts = [item for item in items if isinstance(item, str)]
    if isinstance(items, str) or len(texts) < len(items):
        return ()
    if any(map(numbers.is_named_in, texts)) or all(map(numbers.is_expression, texts)):
        return ()
    return distinct_names(texts, "value")


def _listed(name: str, written: str | Sequence[Amount | list[Amount]], numbers: Numbers) -> tuple[Held, ...]:
    def read(item: Amount | Sequence[Amount | list[Amount]]) -> Held:
        if isinstance(item, int | str):
            return _held(numbers.value(name, item) if isinstance(item, str) else item)
        return tuple(map(read, item))

    listed = read(written)
    if not isinstance(listed, tuple) or not listed:
        raise InputError('expected [low, high], or values such as [2, 3, 5], ["up", "down"] or { from = "range(9)" }')
    if len(set(listed)) < len(listed):
        raise InputError("a value is listed twice. Each is equally likely, so list it once")
    if not _are_alike(listed):
        raise InputError("the values must all be numbers, or all be tuples of the same kind")
    return listed


def _held(value: object) -> Held:
    if isinstance(value, tuple):
        return tuple(map(_held, value))
    if not isinstance(value, int) or abs(value) > HUGE:
        raise InputError(f"expected whole numbers of at most {HUGE.bit_length() - 1} bits")
    return int(value)


def _are_alike(values: Sequence[Held]) -> bool:
    """Whether all their numbers stand equally deep in tuples."""
    tuples = [value for value in values if isinstance(value, tuple)]
    return not tuples or (len(tuples) == len(values) and _are_alike(list(chain(*tuples))))


def _lengths(name: str, written: Amount | list[Amount], numbers: Numbers) -> range:
    ends = one_each(written, 2, "of the least and the greatest `length`") if isinstance(written, list) else [written]
    lengths = [numbers.whole(f"{name}: length", end, 0, limits.LIST_LENGTH) for end in ends]
    least, most = lengths[0], lengths[-1]
    if most < least:
        raise InputError(f"no `length` is from {least} to {most}. Put the lower end first")
    return range(least, most + 1)


def _tuples(items: Sequence[Held], lengths: range, distinct: bool, ascending: bool) -> tuple[Held, ...]:
    """The shortest first. They are counted before any is made."""
    count, make = _ARRANGEMENTS[distinct, ascending]
    total = sum(count(len(items), length) for length in lengths)
    if not total:
        raise InputError(f"{len(items)} values make no tuple of {lengths[0]} distinct ones. Lower its `length`")
    longest = min(lengths[-1], len(items)) if distinct else lengths[-1]
    if total > (most := min(limits.COLORS, limits.LIST_ITEMS // max(longest, 1))):
        cure = "" if ascending else ", or add sorted = true if their order does not matter"
        raise TooLarge(
            f"it has {size_text(total)} tuples to go through, and the limit is {most:,}. "
            f"Give it fewer values or a shorter `length`{cure}"
        )
    return tuple(chain.from_iterable(make(sorted(items), length) for length in lengths))
