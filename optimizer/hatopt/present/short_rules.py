"""What is offered beside a strategy that takes long to say."""

from collections.abc import Iterable
from fractions import Fraction

from hatopt.game.game import Game
from hatopt.present.outcomes import achievement_words
from hatopt.present.phrases import paragraph
from hatopt.present.rules.groups import tellings
from hatopt.present.rules.terms import (
    XOR,
    is_whole,
)
from hatopt.present.strategy_words import strategy_words
from hatopt.strategies.alternatives import Alternative
from hatopt.strategies.kinds import Mixture, Moves, Rule, Strategy

MOST_LINES = 12


def is_short(game: Game, strategy: Strategy) -> bool:
    """Whether it is simple, and its words are few but for the rows of a rule's small tables."""
    words = strategy_words(game, strategy)
    if isinstance(strategy, Mixture | Moves):
        simple = is_whole(words)
    else:
        simple = all(group.is_simple for group in tellings(game, strategy))
    rows = words.count("\n- ") if isinstance(strategy, Rule) else 0
    return simple and paragraph(words).count("\n") - rows < MOST_LINES


def shorter_rule_words(game: Game, given: Strategy, value: Fraction, alternatives: Iterable[Alternative]) -> str:
    """The first of the alternatives that is short, beside the given strategy of that value."""
    none = "The search found no short, simple rule that does as well, though one may exist."
    for plan, worth in alternatives:
        if is_short(game, plan):
            words = strategy_words(game, plan)
            if XOR in strategy_words(game, given):
                words = words.replace(XOR, "")
            lead = f"{none} The best that it found" if worth < value else "Another plan does no worse. It"
            return f"{lead} {achievement_words(game.rules, worth, value)}, as the verifier has checked:\n{words}"
    return none
