"""What a player knows when they choose, as named things with their values in words."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from typing import NamedTuple

from hatopt.expressions.evaluate import Value
from hatopt.game.choices import Choice, Observation, Situation
from hatopt.game.game import Game
from hatopt.present.moves.values import Words, option_names, spelt, value_words
from hatopt.present.nouns import with_article
from hatopt.present.outcomes import is_truth
from hatopt.present.phrases import counted, ordinal
from hatopt.rules.names import spelling
from hatopt.rules.rules import Part
from hatopt.rules.script import Act, Sharing
from hatopt.strategies.move_terms import Source, sources_of, written_parts


class Clue(NamedTuple):
    """One thing that a choice may go by."""

    name: str
    absent: str = "not known to you"
    """Its value in a situation that lacks it."""

    def has(self, value: str) -> str:
        """`x is 3`, or for what you saw in round 2, `you saw 3 in round 2`."""
        if verb := re.fullmatch(r"what (you see|you saw|you are told)(.*)", self.name):
            return f"{verb[1]} {value}{verb[2]}"
        is_plural = re.fullmatch(r"the \w+s( so far)?", self.name) and value.startswith("(")
        return f"{self.name} {'are' if is_plural else 'is'} {value}"


def in_round(act: Act | None) -> str:
    return f" in round {act.round}" if act and act.round else ""


def piece_of(piece: str, whole: str) -> str:
    """`the first bit of house`, or `the first bit that you see`."""
    return f"{piece} that {whole.removeprefix('what ')}" if whole.startswith("what ") else f"{piece} of {whole}"


def seats_on(count: int) -> str:
    """The player who sits that many seats on, round the table."""
    if abs(count) == 1:
        return "the next player" if count > 0 else "the previous player"
    return f"the player {counted(abs(count), 'seat')} {'on' if count > 0 else 'back'}"


def owned(player: str, noun: str) -> str:
    if player == "you":
        return f"your own {noun}"
    return f"the {noun} of {player}" if player.startswith("the player ") else f"{player}'s {noun}"


def for_move(game: Game, act: Act) -> str:
    """Names the move, if its player makes another too."""
    others = (each for each in game.script.acts if each.name != act.name and set(each.seats) & set(act.seats))
    return f' for "{act.name}"' if any(others) else ""


def choice_noun(game: Game, act: Act | None) -> str:
    return f"choice{for_move(game, act)}{in_round(act)}" if act else "answer"


def taken_words(game: Game, choice: Choice, taken: Value) -> Words:
    if choice.act:
        return option_names(choice.act.options[0]).get(taken) or value_words(taken)
    return game.rules.answer_word(taken)  # type: ignore[arg-type]


def _observation(choice: Choice, source: Source) -> Observation:
    found = sources_of(choice)[source]
    assert isinstance(found, Observation)
    return found


def _part_read(game: Game, choice: Choice, source: Source) -> tuple[Part | None, str]:
    """The hat or unknown that an observation is, or is taken from, and the brackets that take it."""
    text = written_parts(_observation(choice, source).about.text)[source.part]
    name, brackets = found.groups("") if (found := re.fullmatch(r"(\w+)(\[[^\[\]]*\])?", text)) else ("", "")
    return next((part for part in game.rules.parts if spelling(part.name) == name), None), brackets


def seen_name(game: Game, choice: Choice, source: Source) -> str:
    """Hats and unknowns go by their own names."""
    (before, about), (part, brackets) = _observation(choice, source), _part_read(game, choice, source)
    if part and not brackets:
        return f"{part.name}'s hat" if part.name in game.players else with_article(part.name)
    if part and not source.ago and re.fullmatch(r"\[:[^:]*\]", brackets):
        latest = [key for key in sources_of(choice) if key.kind == "seen" and not key.ago]
        if sum(_part_read(game, choice, key)[0] is part for key in latest) == 1:
            return f"{with_article(part.name)} so far"
    if before is None:
        name = "what you are told"
    elif before is choice.act:
        name = "what you see"
    else:
        moves = {each.before.name for each in choice.observed if each.before}
        name = "what you saw" + (f' before "{before.name}"' if len(moves) > 1 else "") + in_round(before)
    return piece_of(f"the {ordinal(source.part)} thing", name) if written_parts(about.text)[1:] else name


def item_noun(values: Set[str]) -> str:
    return "bit" if values <= {"0", "1"} else "number" if all(own[-1].isdigit() for own in values) else "item"


def item_name(piece: str, whole: str) -> str:
    """An item that is counted from the front is the same however much of the list has been seen."""
    return piece_of(piece, whole.removesuffix(" so far"))


def seen_words(game: Game, choice: Choice, source: Source, value: Value) -> Words:
    """The value of an observation, or of one of its items, by name where it has one."""
    if isinstance(value, tuple):
        return tuple(seen_words(game, choice, source, item) for item in value)
    about, part = _observation(choice, source).about, _part_read(game, choice, source)[0]
    labels = part.labels if part else game.rules.colors if re.fullmatch(r"hats?(\[[^\[\]]*\])?", about.text) else ()
    if labels and isinstance(value, int):
        return labels[value]
    node = about.tree.args[source.part] if written_parts(about.text)[1:] else about.tree
    while node.op in ("slice", "for"):
        node = node.args[0 if node.op == "slice" else -1]
    if is_truth(node):
        return "true" if value else "false"
    return value_words(value)


def seen_clues(game: Game, choice: Choice, situation: Situation) -> dict[Source, tuple[Clue, Words]]:
    """Each thing that the player has observed, in order."""
    found = {}
    for observation, value in zip(choice.observed, situation.observed):
        parts = value if written_parts(observation.about.text)[1:] and isinstance(value, tuple) else [value]
        for source, own in zip((key for key, each in sources_of(choice).items() if each == observation), parts):
            found[source] = Clue(seen_name(game, choice, source)), seen_words(game, choice, source, own)
    return found


def clues_of(game: Game, choice: Choice, situation: Situation) -> dict[Clue, Words]:
    """The situation as its player knows it, with the others told apart only as far as `same_rule` allows."""
    clues = dict(seen_clues(game, choice, situation).values())
    if choice.sharing and len({about and about.text for about in map(game.script.observed, range(game.n))}) > 1:
        clues = {clue: words for key, (clue, words) in seen_clues(game, choice, situation).items() if key.move}
        if game.script.observed(choice.seat):
            clues[Clue("what you are told", absent="nothing")] = value_words(situation.observed[0])
    hats = [(seat, "hat", str(game.rules.hat_name(hat))) for seat, hat in zip(choice.sees, situation.seen)]
    tally = Counter[Clue]()
    for seat, noun, words in *hats, *choices_known(game, choice, situation):
        ahead = (seat - choice.seat) % game.n
        if not ahead or not choice.sharing:
            clues[Clue(owned(game.players[seat] if ahead else "you", noun))] = words
        elif choice.sharing is Sharing.CLOCKWISE:
            clues[Clue(owned(seats_on(ahead if 2 * ahead <= game.n else ahead - game.n), noun))] = words
        else:
            tally[Clue(f"the number of others whose {noun} you know to be {spelt(words)}", absent="0")] += 1
    return clues | {clue: str(count) for clue, count in tally.items()}


def choices_known(game: Game, choice: Choice, situation: Situation) -> Iterator[tuple[int, str, Words]]:
    """Each as a seat, a noun and the option."""
    for each, value in zip(choice.known, situation.known):
        yield each.seat, choice_noun(game, each.act), taken_words(game, each, value)
