"""A dialogue as it is told to somebody who is to solve it."""

from collections.abc import Iterator

from hatopt.present.nouns import secret_words
from hatopt.present.question.deals import opening_words, secret_sentences
from hatopt.present.statement_words import condition_words, liar_words
from hatopt.rules.rules import Rules
from hatopt.rules.script import Observe

_LONGEST_CONDITION = 120


def setting_words(rules: Rules, listed: bool) -> list[str]:
    """Paragraphs on what is unknown, who learns what, and how to take the talk. `listed` candidates are on the sheet."""
    deals = [*secret_sentences(rules), *_condition(rules, listed)]
    views = [*opening_words(rules), *liar_words(rules), "All of this is known to all, and all reason perfectly."]
    return [" ".join(deals), " ".join(views), _talk(rules)]


def _condition(rules: Rules, listed: bool) -> Iterator[str]:
    if rules.where:
        words = condition_words(rules, rules.where)
        plain = "`" not in words and len(words) <= _LONGEST_CONDITION
        yield "Only the candidates below are possible." if listed and not plain else f"Also, {words}."


def _talk(rules: Rules) -> str:
    if not (steps := rules.script.steps):
        return "Nothing is said."
    private = any(isinstance(step, Observe) and step.seats is not None for step in steps)
    true = "" if "lies" in rules.stored else ", and each statement is true when it is made"
    return f"{'This happens' if private else 'All hear this'}, in order{true}:"


def asked_words(rules: Rules, solutions: int) -> str:
    """The question, which promises one answer only if there is just one."""
    given = f"You alone are told that {condition_words(rules, rules.given)}. " if rules.given else ""
    secret = secret_words(rules, spoken=True)
    asked = f"What {'are' if rules.shown[1:] else 'is'} {secret}?" if solutions == 1 else f"What can {secret} be?"
    if not rules.sizes:
        asked += f" Look no higher than {rules.search_up_to:,}, though the players know of no such limit."
    claim = f" Must it be that {condition_words(rules, rules.claim)}?" if rules.claim else ""
    return given + asked + claim
