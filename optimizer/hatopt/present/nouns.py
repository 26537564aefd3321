"""What a game calls the thing that each player has."""

import re

from hatopt.rules.rules import Rules

_PAINT = re.compile(
    "red|blue|green|yellow|white|black|orange|purple|pink|brown|gr[ae]y|gold|silver|violet|cyan|magenta|teal|colou?r",
    re.I,
)
_HAT = re.compile(r"\bhats?\b", re.I)


def hat_noun(rules: Rules) -> str:
    """The game's `hat_noun`. Without one, names such as `muddy` or `yes` are of a state, unless the game says hats."""
    if own := " ".join(rules.stored.get("hat_noun", "").split()):
        return own
    if not rules.colors:
        return "number"
    text = f"{rules.title} {rules.stored.get('description', '')}"
    worn = rules.kind == "strategy" or rules.bag or _HAT.search(text) or any(map(_PAINT.search, rules.colors))
    return "hat" if worn else "state"
