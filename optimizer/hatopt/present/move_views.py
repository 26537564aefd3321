"""What a player knows when they choose, as named things with their values in words."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from hatopt.expressions.evaluate import Value
from hatopt.game.choices import Choice, Observation, Situation
from hatopt.game.game import Game
from hatopt.present.move_values import Words, option_names, spelt, value_words
from hatopt.present.phrases import counted
from hatopt.rules.names import spelling
from hatopt.rules.rules import Label, Part
from hatopt.rules.script import Act, Sharing

_OfPlayer = tuple[int, str, Words]
"""A seat, a noun for its hat or one of its choices, and the value."""


class Clue(NamedTuple):
    """One thing that a choice may go by."""

    name: str
    lead: str = ""
    """What comes before its value, if that is not the name and "is"."""
    absent: str = "not known to you"
    """Its value in a situation that lacks it."""

    def has(self, value: str) -> str:
        return f"{self.lead or f'{self.name} is'} {value}"


def in_round(act: Act | None) -> str:
    return f" in round {act.round}" if act and act.round else ""


def taken_words(game: Game, choice: Choice, taken: Value) -> Words:
    if choice.act:
        return option_names(choice.act.options[0]).get(taken) or value_words(taken)
    return game.rules.answer_word(taken)  # type: ignore[arg-type]


def clues_of(game: Game, choice: Choice, situation: Situation) -> dict[Clue, Words]:
    """The situation as its player knows it, with the others told apart only as far as `same_rule` allows."""
    parts, clues = game.rules.parts, dict[Clue, Words]()
    for observation, value in zip(choice.observed, situation.observed):
        clues.update(observed_clues(game, choice, observation, value, choice.sharing))
    hats = [(seat, "hat", _words(parts[seat].label(hat))) for seat, hat in zip(choice.sees, situation.seen)]
    return clues | _of_players(game, choice, [*hats, *_choices_known(game, choice, situation)], choice.sharing)


def learnt_in_play(game: Game, choice: Choice, situation: Situation) -> dict[Clue, Words]:
    """What the player has seen, heard and chosen since the opening."""
    clues = _of_players(game, choice, _choices_known(game, choice, situation), None)
    for observation, value in zip(choice.observed, situation.observed):
        if observation.before:
            clues.update(observed_clues(game, choice, observation, value))
    return clues


def _choices_known(game: Game, choice: Choice, situation: Situation) -> Iterator[_OfPlayer]:
    for each, value in zip(choice.known, situation.known):
        noun = f"`{each.act.name}`{in_round(each.act)}" if each.act else "answer"
        yield each.seat, noun, taken_words(game, each, value)


def _of_players(game: Game, choice: Choice, facts: Iterable[_OfPlayer], sharing: Sharing | None) -> dict[Clue, Words]:
    clues: dict[Clue, Words] = {}
    tally = Counter[Clue]()
    for seat, noun, words in facts:
        if seat == choice.seat:
            clues[Clue(f"your own {noun}")] = words
        elif sharing is Sharing.COUNTS:
            tally[Clue(f"the number of others whose {noun} you know to be {spelt(words)}", absent="0")] += 1
        elif sharing is Sharing.CLOCKWISE:
            clues[Clue(f"the {noun} of the player {counted((seat - choice.seat) % game.n, 'seat')} on")] = words
        else:
            clues[Clue(f"{game.players[seat]}'s {noun}")] = words
    return clues | {clue: str(count) for clue, count in tally.items()}


def observed_clues(
    game: Game, choice: Choice, observation: Observation, value: Value, sharing: Sharing | None = None
) -> Iterator[tuple[Clue, Words]]:
    """The observation, or each item of one that is written as a tuple. Hats and unknowns go by their names."""
    before, about = observation
    if sharing and not before and _told_different_things(game):
        yield Clue("what you are told", "you are told"), value_words(value)
        return
    parts = {spelling(part.name): part for part in game.rules.parts}
    texts = _items(about.text)
    if before and not set(texts) <= set(parts):
        if before is choice.act:
            yield Clue("what you see", "you see"), value_words(value)
        else:
            name = f"what you saw before `{before.name}`{in_round(before)}"
            yield Clue(name, f"{name} was"), value_words(value)
        return
    for text, item in zip(texts, value if texts[1:] and isinstance(value, tuple) else [value]):
        if part := parts.get(text):
            yield Clue(f"{part.name}'s hat" if part.name in game.players else f"`{text}`"), _labelled(part, item)
        else:
            yield Clue(f"`{text}`"), value_words(item)


@lru_cache(maxsize=2)
def _told_different_things(game: Game) -> bool:
    return len({about and about.text for about in map(game.script.observed, range(game.n))}) > 1


@lru_cache(maxsize=256)
def _items(text: str) -> list[str]:
    """The text of each item, if it is written as a tuple of several, or else of the whole."""
    tree = ast.parse(f"({text}\n)", mode="eval").body
    return list(map(ast.unparse, tree.elts if isinstance(tree, ast.Tuple) and tree.elts[1:] else [tree]))


def _labelled(part: Part, value: Value) -> Words:
    if isinstance(value, tuple):
        return tuple(_labelled(part, item) for item in value)
    return part.labels[value] if part.labels and isinstance(value, int) else value_words(value)


def _words(label: Label) -> Words:
    return tuple(map(_words, label)) if isinstance(label, tuple) else str(label)
