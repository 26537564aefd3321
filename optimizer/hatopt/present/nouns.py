"""What a game calls the thing that each player has, and its unknowns."""

import re
from dataclasses import replace
from functools import lru_cache

from hatopt.present.phrases import listing, plural_of
from hatopt.rules import syntax
from hatopt.rules.dialogue import liars
from hatopt.rules.rules import Part, Rules
from hatopt.rules.syntax import Node, const, negation

_PAINT = re.compile(
    "red|blue|green|yellow|white|black|orange|purple|pink|brown|gr[ae]y|gold|silver|violet|cyan|magenta|teal|colou?r",
    re.I,
)


def hat_noun(rules: Rules) -> str:
    """The game's `hat_noun`. Without one, names such as `muddy` are of a state, unless the game speaks of hats."""
    if own := " ".join(rules.stored.get("hat_noun", "").split()):
        return own
    if not rules.colors:
        return "number"
    if rules.kind == "strategy" or rules.bag or _mentions(rules, "hats?") or any(map(_PAINT.search, rules.colors)):
        return "hat"
    return "answer" if {name.casefold() for name in rules.colors} == {"yes", "no"} else "state"


def _mentions(rules: Rules, pattern: str) -> bool:
    return bool(re.search(rf"\b{pattern}\b", f"{rules.title} {rules.stored.get('description', '')}", re.I))


def having(rules: Rules, color: str, plural: bool = False, truth: bool = True) -> str:
    """To follow a subject: `wears red`, `is muddy`, `is a knave` or `has the wish 'yes'`."""
    if (noun := hat_noun(rules)) == "state":
        return f"{'are' if plural else 'is'} {'' if truth else 'not '}{state_words(rules, color, plural)}"
    forms, what = (("wears", "wear"), color) if noun == "hat" else (("has", "have"), f"the {noun} '{color}'")
    return f"{forms[plural]} {what}" if truth else f"{'do' if plural else 'does'} not {forms[1]} {what}"


def state_words(rules: Rules, color: str, plural: bool = False) -> str:
    """`muddy`, or `a knave` in a game whose text speaks of knaves."""
    if not _mentions(rules, f"{re.escape(color)}s"):
        return color
    return f"{color}s" if plural else indefinite(color)


def indefinite(words: str) -> str:
    return f"{'an' if re.match('[aeio]|u(?!ni)', words, re.I) else 'a'} {words}"


def with_article(name: str) -> str:
    """`the month`, but `x`."""
    return f"the {name}" if len(name) > 2 else name


@lru_cache(maxsize=64)
def as_named(rules: Rules, place: int) -> Part:
    """That place of a deal. An unknown that only says who lies gets the players' names for its values."""
    part, lying = rules.parts[place], liars(rules.script)
    if not rules.hatless or part.labels or part.values or part.low or part.size > len(lying):
        return part
    names = []
    for value in range(part.size):
        picking = negation(negation(Node("compare", (syntax.place(place), const(value)), ("==",))))
        names.append([rules.players[seat] for seat, lies in lying.items() if lies.tree == picking])
    return replace(part, labels=tuple(own[0] for own in names)) if all(len(own) == 1 for own in names) else part


def is_plural(unknown: Part) -> bool:
    """Whether it takes "are", as a list of ages does."""
    return bool(unknown.tuples) and unknown.name.endswith("s")


def secret_words(rules: Rules, spoken: bool = False) -> str:
    """All that a deal settles: `the hats`, `the month and day` or, as people talk of x and y, `the numbers`."""
    parts = [rules.parts[place] for place in rules.shown if place >= len(rules.players)]
    names = [part.name for part in parts]
    if not rules.hatless:
        return listing([f"the {plural_of(hat_noun(rules))}", *map(with_article, names)])
    if spoken and parts[1:] and not any(len(part.name) > 2 or part.labels or part.tuples for part in parts):
        return "the numbers"
    return f"the {listing(names)}" if all(len(name) > 2 for name in names) else listing(map(with_article, names))
