"""Short forms of the puzzle's own names, for where a picture has no room for them."""

import re
from collections import Counter
from functools import lru_cache

from hatopt.present.pictures.paints import hat_color
from hatopt.present.pictures.style import Style, label
from hatopt.rules.rules import Answer, Rules

_MOST_IN_A_KEY = 64


@lru_cache(maxsize=8)
def initials(names: tuple[str, ...]) -> dict[str, str]:
    """For each name its shortest form that no other has: `l` for `light red`, or beside `light blue` then `lr`."""
    forms = {name: _forms(label(name)) for name in names}
    uses = Counter(form for own in forms.values() for form in set(own))
    return {name: next((form for form in own if uses[form] == 1), own[-1]) for name, own in forms.items()}


def _forms(name: str) -> list[str]:
    """Its first letter, then its words cut to more and more letters, with any digits, and last itself."""
    cuts = [re.sub(rf"([^\W\d_]{{1,{length}}})[^\W\d_]*[ _-]?", r"\1", name) for length in range(1, 6)]
    return [name[0], *cuts, name] if name[:1].isalpha() else [name]


def hat_symbol(rules: Rules, hat: int) -> str:
    """A number as it is, a name by its initials, and a list by those of its items."""
    part = rules.parts[0]
    short, named = initials(part.labels), part.label(hat)
    items = [short.get(str(item), str(item)) for item in (named if isinstance(named, tuple) else [named])]
    return joined(items, ",")


def answer_symbol(rules: Rules, answer: Answer) -> str:
    if isinstance(answer, tuple):
        return "+".join(answer_symbol(rules, each) for each in answer)
    return "·" if answer is None else hat_symbol(rules, answer) if rules.answers_name_hats else str(answer)


def joined(symbols: list[str], gap: str) -> str:
    """With the gap between them, unless each is one character."""
    return (gap if any(len(symbol) > 1 for symbol in symbols) else "").join(symbols)


def hat_key(rules: Rules) -> dict[str, Style]:
    """What the initials stand for."""
    names = list(initials(rules.parts[0].labels).items())[:_MOST_IN_A_KEY]
    return {
        f"{short} = {label(name)}": {"marker": "o", "mfc": hat_color(rules, hat)} if rules.colors else {}
        for hat, (name, short) in enumerate(names)
        if short != name
    }
