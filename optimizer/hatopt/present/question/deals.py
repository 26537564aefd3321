"""The deals of a game, and what each player learns of them before anybody speaks, in words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import cast

from hatopt.present.nouns import as_named, hat_noun, indefinite, is_plural, state_words, with_article
from hatopt.present.phrases import capitalized, counted, is_told, listing, numbered, seat_names
from hatopt.present.question.sight import sight_words
from hatopt.present.readings.scope import Scope
from hatopt.present.readings.texts import let_texts
from hatopt.present.statement_words import condition_words, let_words, term_words
from hatopt.rules.numbers import exact_text
from hatopt.rules.rules import Rules
from hatopt.rules.script import Observe, See
from hatopt.rules.secrets import described

_MOST_NAMED = 12
_MOST_NUMBERED = 3


def deal_sentences(rules: Rules) -> list[str]:
    where = [f"All know that {condition_words(rules, rules.where)}."] if rules.where else []
    return [*secret_sentences(rules), *where, *opening_words(rules)]


def secret_sentences(rules: Rules) -> list[str]:
    """The players with their hats, the unknowns, and the names from `let`."""
    return [_hats(rules), *_colour_numbers(rules), *_unknowns(rules), *let_words(rules)]


def _is_random(rules: Rules) -> bool:
    """Whether the chances of the deals bear on the question."""
    return rules.objective != "worst" if rules.kind == "strategy" else rules.kind == "turns" and not rules.actual


def _hats(rules: Rules) -> str:
    n, noun, seats = len(rules.players), hat_noun(rules), range(len(rules.players))
    if rules.hatless:
        return f"The {'players are' if n > 1 else 'player is'} {seat_names(rules.players, seats)}."
    who = counted(n, "player") + ("" if numbered(rules.players, seats) else f", {listing(rules.players)},")
    gets = f"{who} {'each get' if n > 1 else 'gets'}"
    if not rules.sizes:
        return f"{gets} a whole number from {rules.low} up."
    names = [str(rules.hat_name(rules.low + k)) for k in range(min(max(rules.sizes), _MOST_NAMED))]
    if rules.bag and rules.colors and len(rules.colors) <= _MOST_NAMED:
        return f"{gets} {indefinite(noun)} from a bag of {listing(map('{} {}'.format, rules.bag, names))}."
    if noun == "state":
        states = listing((state_words(rules, name) for name in rules.colors), "or")
        return f"{who} {'are each' if n > 1 else 'is'} {states}{_odds(rules)}."
    return f"{gets} {_hat(rules, noun, names)}{_odds(rules)}."


def _hat(rules: Rules, noun: str, names: list[str]) -> str:
    size = max(rules.sizes)
    if len(set(rules.sizes)) > 1:
        highest = listing(f"{own - 1} for {name}" for name, own in zip(rules.players, rules.sizes))
        return (
            f"a number from 0 up to {highest}"
            if not rules.colors
            else f"a hat, from {listing(rules.sizes)} colours by seat"
        )
    if rules.colors and size > _MOST_NAMED:
        return f"{indefinite(noun)} in one of {size} colours"
    if rules.colors:
        either = listing(names, "or")
        return indefinite(f"{either} hat") if noun == "hat" else f"{indefinite(noun)} that is {either}"
    if rules.hat_values:
        return described(rules.parts[0]) if rules.hat_tuples else f"a hat that is {described(rules.parts[0])}"
    return f"a number from {rules.low} to {rules.low + size - 1}"


def _odds(rules: Rules) -> str:
    """How the hats are drawn."""
    if bag := rules.bag:
        if len(set(bag)) == 1:
            return ", and no two get the same" if bag[0] == 1 else f", from a bag with {bag[0]} of each"
        return f", from a bag with {listing(bag)} of them, in that order"
    if rules.weights and len(set(rules.weights)) > 1:
        if len(set(rules.sizes)) > 1:
            return f", independently and with relative chances {listing(map(exact_text, rules.weights))}"
        chances = [exact_text(weight / sum(rules.weights)) for weight in map(Fraction, rules.weights)]
        return f", independently and with chances {listing(chances)}"
    return ", all equally likely" if _is_random(rules) else ""


def _colour_numbers(rules: Rules) -> Iterator[str]:
    """What the colours count as, if an expression calculates with them."""
    texts = {*(expression.text for expression in rules.expressions), *let_texts(rules).values()}
    if rules.colors and any(Scope(rules, text).calculates_with_colours for text in texts):
        numbers = [f"{name} counts as {index}" for index, name in enumerate(rules.colors[:_MOST_NUMBERED])]
        yield f"As a number, {listing([*numbers, 'so on'] if rules.colors[_MOST_NUMBERED:] else numbers)}."


def _unknowns(rules: Rules) -> Iterator[str]:
    parts = (as_named(rules, place) for place in rules.shown if place >= len(rules.players))
    for kind, run in groupby(parts, described):
        first, *others = own = list(run)
        subject = listing(with_article(part.name) for part in own)
        verb = "are each" if others else "are" if is_plural(first) else "is"
        sentence = f"{subject} {verb} {'a whole number ' if kind.startswith('from ') else ''}{kind}."
        yield capitalized(sentence) if len(first.name) > 2 else sentence
    if rules.unknowns and _is_random(rules):
        yield "Every value is equally likely."


def opening_words(rules: Rules) -> Iterator[str]:
    for _, run in groupby(rules.script.opening, type):
        match steps := list(run):
            case [See(relation)]:
                if not rules.hatless:
                    yield sight_words(rules, relation)
            case [Observe(), *_]:
                if told := [step for step in cast(list[Observe], steps) if step.about.key != "lies"]:
                    yield _observations(rules, told)
            case _:
                raise NotImplementedError(f"there are no words for {steps}")


def _observations(rules: Rules, steps: Sequence[Observe]) -> str:
    # The script does not say whether the file has one expression for all, or a table whose entries are alike.
    if isinstance(rules.stored.get(steps[0].about.key), str):
        return is_told("Each is", f"{term_words(rules, steps[0].about)}.")
    observers: dict[str, list[int]] = {}
    for step in steps:
        observers.setdefault(term_words(rules, step.about), []).extend(step.seats or range(len(rules.players)))
    return " ".join(
        is_told(f"{seat_names(rules.players, seats)} {'are' if seats[1:] else 'is'}", f"{text}.")
        for text, seats in observers.items()
    )
