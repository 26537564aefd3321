"""The terms that the words of any strategy lean on."""

from collections.abc import Sequence

from hatopt.expressions.evaluate import Value
from hatopt.game.game import Game
from hatopt.present.phrases import counted, listing
from hatopt.present.statement_words import observation_words
from hatopt.present.values import value_text
from hatopt.rules.rules import Answer, Rules

XOR = "To XOR numbers, add them in binary with no carry: 5 XOR 3 is 6. "
"""A statement has it before its first XOR."""
_EXPORT = "hatopt export --format"
EXPORT_TABLE, EXPORT_PYTHON = f"`{_EXPORT} table`", f"`{_EXPORT} python`"
_MOST_NUMBERED = 8
_MOST_COLORS = 5


def is_whole(statement: str) -> bool:
    """Whether it leaves nothing to an export."""
    return f"`{_EXPORT}" not in statement


def long_table_words(rows: int, by: str = "") -> str:
    """What stands for a table that is too long to give."""
    return f"A table of {counted(rows, 'row')}{f', by {by}' if by else ''}; {EXPORT_TABLE} writes it out."


def weighted(weight: int, term: object) -> str:
    return str(term) if weight == 1 else f"{weight} × {term}"


def order_of(seats: Sequence[int]) -> str:
    """A group that is out of seat order is introduced by its names, "in that order"."""
    return "seat order" if list(seats) == sorted(seats) else "that order"


def numbering(colors: Sequence[str], first: int = 0) -> str:
    """How hats count in a sum, with a space after it. Nothing, if they count as themselves."""
    if list(colors) == [str(first + k) for k in range(len(colors))]:
        return ""
    if len(colors) > _MOST_NUMBERED:
        return f"Count {colors[0]} as 0, {colors[1]} as 1, and so on to {colors[-1]} as {len(colors) - 1}. "
    return f"Count {listing(f'{name} as {k}' for k, name in enumerate(colors))}. "


def stack_height(rules: Rules) -> int:
    """The number of binary places in a hat, if the game reads hats place by place. Otherwise 0."""
    shifted = any(">>" in own.operations for own in (rules.score, rules.right_when) if own)
    plain = not (rules.colors or rules.hat_values or rules.low or rules.answers_name_hats)
    return (max(rules.sizes) - 1).bit_length() if shifted and plain else 0


def hat_words(rules: Rules, hat: int) -> str:
    """A hat's name. A stack also shows its places, as in `5 = 101`."""
    height = stack_height(rules)
    return f"{hat} = {hat:0{height}b}" if height > 1 else str(rules.hat_name(hat))


def answer_words(rules: Rules, answer: Answer, last: str = "and") -> str:
    """Several guesses read `red and blue`."""
    return listing(map(rules.answer_word, answer if isinstance(answer, tuple) else [answer]), last)


def saying_words(rules: Rules, answer: Answer) -> str:
    """`say red` or `pass`."""
    return "pass" if answer is None else f"say {answer_words(rules, answer)}"


def hats_named(rules: Rules, hat: int, several: bool = True) -> str:
    """`red hats`, or `hats showing 2`."""
    noun = "hats" if several else "hat"
    return f"{rules.hat_name(hat)} {noun}" if rules.colors else f"{noun} showing {hat_words(rules, hat)}"


def hats_counted(rules: Rules, hat: int, count: int) -> str:
    return f"{count or 'no'} {hats_named(rules, hat, count != 1)}"


def by_counts(rules: Rules, hats: Sequence[int]) -> str:
    if len(worn := sorted(set(hats))) > _MOST_COLORS:
        return f"{len(hats)} hats of {len(worn)} colours"
    return listing(hats_counted(rules, hat, hats.count(hat)) for hat in worn)


def observed_words(game: Game, seat: int, value: Value) -> str:
    """What follows "is told": `that coin is tails`. One rule for all reads the bare value, which is then `tails`."""
    about = game.script.observed(seat)
    if about and game.script.sharing and len(set(map(game.script.observed, range(game.n)))) > 1:
        return value_text(game, about.tree, value)
    return observation_words(game, seat, about, value)
