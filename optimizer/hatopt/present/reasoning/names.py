"""Hats, views and deals as phrases."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from hatopt.deduction.stories.story import Counts
from hatopt.expressions import evaluate
from hatopt.game.game import Game
from hatopt.present.nouns import hat_noun
from hatopt.present.outcomes import is_truth
from hatopt.present.phrases import bracketed, is_told, numbered, some
from hatopt.present.statement_words import observation_words
from hatopt.rules import syntax
from hatopt.rules.dialogue import liars
from hatopt.rules.rules import Deal, Label, Rules, observed_text
from hatopt.rules.script import Observe
from hatopt.rules.syntax import Expression, Node, const, negation, var

_MOST = 6
_ROLE = re.compile("knight|knave|liar|spy|joker|alternator|truth.?teller|villager|thief|guard|vampire|human", re.I)


def _runs(seats: Iterable[int]) -> list[list[int]]:
    return [[seat for _, seat in run] for _, run in groupby(enumerate(sorted(seats)), lambda pair: pair[1] - pair[0])]


def who(game: Game, seats: Sequence[int]) -> str:
    names, parts, covered = game.players, [], 0
    for run in _runs(seats)[:_MOST]:
        parts += (
            [f"{names[run[0]]} to {names[run[-1]]}"]
            if len(run) > 3 and numbered(names, run)
            else [names[seat] for seat in run]
        )
        covered += len(run)
    return some(parts, len(parts) + len(seats) - covered, len(parts))


def hat(game: Game, value: int) -> str:
    return str(game.rules.hat_name(value))


def having(game: Game, subject: str, values: str, plural: bool = False, mood: str = "is") -> str:
    """`A wears red`, `A is muddy`, `A is a knave` or `A's wish is yes`. The mood may also be `were` or `would be`."""
    noun, mine = hat_noun(game.rules), subject == "I"
    be = mood if mood != "is" else "are" if plural else "am" if mine else "is"
    if noun == "state":
        if _ROLE.fullmatch(first := values.split()[0].rstrip(",")):
            values = f"{first.replace('spy', 'spie').replace('thief', 'thieve')}s" if plural else f"a {values}"
        return f"{subject} {be} {values.replace('a alt', 'an alt')}"
    if noun in ("hat", "number"):
        bare, third, past = ("wear", "wears", "wore") if noun == "hat" else ("have", "has", "had")
        verb = {"is": bare if plural or mine else third, "were": past, "would be": f"would {bare}"}[mood]
        return f"{subject} {verb} {values}"
    owner = {"I": f"my {noun}", "they": f"their {noun}"}.get(subject)
    owner = owner or (f"the {noun} of {subject}" if plural else f"{subject}'s {noun}")
    return f"{owner} {mood} {values}"


def noun_phrase(name: str) -> str:
    """`the month`, but `x`."""
    return f"the {name}" if len(name) > 2 and name.isalpha() else name


def label_text(label: Label) -> str:
    return bracketed(map(label_text, label)) if isinstance(label, tuple) else str(label)


def part_text(rules: Rules, place: int, held: int) -> str:
    """What a deal holds in that place. A number that says who lies is given as that player's name."""
    part = rules.parts[place]
    if rules.hatless and not part.labels:
        picking = negation(negation(Node("compare", (syntax.place(place), const(held)), ("==",))))
        if len(seats := [seat for seat, lies in liars(rules.script).items() if lies.tree == picking]) == 1:
            return rules.players[seats[0]]
    return label_text(part.label(held))


def deal_words(game: Game, deal: Deal, places: Sequence[int] | None = None) -> list[str]:
    """Clauses that give the deal, or these places of it: `A and C wear red`, `the month is July`."""
    wearers, unknowns = dict[int, list[int]](), []
    for place in game.rules.shown if places is None else places:
        if place < game.n:
            wearers.setdefault(deal[place], []).append(place)
        else:
            part = game.rules.parts[place]
            be = "are" if part.tuples and part.name.endswith("s") else "is"
            unknowns.append(f"{noun_phrase(part.name)} {be} {part_text(game.rules, place, deal[place])}")
    return [having(game, who(game, own), hat(game, value), bool(own[1:])) for value, own in wearers.items()] + unknowns


def order_words(game: Game) -> str:
    """A sentence on how to read a deal in brief."""
    if not game.rules.unknowns:
        return f"A deal gives the {hat_noun(game.rules)} of {who(game, range(game.n))}, in that order."
    parts = [game.rules.parts[place] for place in game.rules.shown]
    lone_list = len(parts) == 1 and parts[0].tuples
    return f"A deal is written as {f'the list of {parts[0].name}' if lone_list else bracketed(p.name for p in parts)}."


def step_noun(game: Game) -> str:
    """When all speak together, a turn is a round."""
    return "statement" if game.rules.kind == "dialogue" else "round" if len(game.script.speakers) == 1 else "turn"


def at_step(game: Game, number: int) -> str:
    noun = step_noun(game)
    return f"{'in' if noun == 'round' else 'at'} {noun} {number}"


def answer(game: Game, seat: int, deal: Deal) -> str:
    """What the seat says once certain: their hat or, with no hats, the unknowns."""
    return game.rules.deal_text(deal)[1:-1] if game.rules.hatless else hat(game, deal[seat])


def value_text(game: Game, node: Node, value: evaluate.Value) -> str:
    """An expression's value, by name where it is a hat, an unknown or a truth."""
    if node.op == "tuple" and isinstance(value, tuple) and len(value) == len(node.args):
        return f"({', '.join(value_text(game, *part) for part in zip(node.args, value))})"
    if node.op == "if" and value is not None:
        texts = {value_text(game, branch, value) for branch in node.args[1:] if branch != const(None)}
        return texts.pop() if len(texts) == 1 else observed_text(value)
    if is_truth(node) and value in (0, 1):
        return "true" if value else "false"
    if node.op == "index" and isinstance(value, int):
        whole, labels = node.args[0], tuple[str, ...]()
        if whole == var("hats") and node.args[1].op == "const":
            labels = game.rules.parts[node.args[1].value].labels
        elif whole in (var("hats"), Node("slice", (var("hats"), const(None), const(game.n), const(None)))):
            labels = game.rules.colors
        if 0 <= value < len(labels):
            return labels[value]
    return "nothing" if value is None else game.rules.named_list(node, value) or observed_text(value)


def by_class(counts: Counts, classes: Sequence[Sequence[int]]) -> list[tuple[Sequence[int], Counts]]:
    colors = len(counts) // len(classes)
    return [(seats, counts[k * colors : (k + 1) * colors]) for k, seats in enumerate(classes)]


def counts_text(game: Game, counts: Counts, classes: Sequence[Sequence[int]] = ()) -> str:
    if len(classes) > 1:
        return ", with ".join(
            f"{counts_text(game, own)} among {who(game, seats)}"
            if len(seats) > 1
            else f"{hat(game, game.rules.low + own.index(1))} on {who(game, seats)}"
            for seats, own in by_class(counts, classes)
            if any(own)
        )
    joint = " " if game.rules.colors else " wearing "
    return some([f"{count}{joint}{hat(game, game.rules.low + k)}" for k, count in enumerate(counts) if count], most=12)


def seen_text(game: Game, seen: Iterable[tuple[int, int]]) -> str:
    """`red on A and B, and blue on C`."""
    wearers: dict[int, list[int]] = {}
    for seat, value in seen:
        wearers.setdefault(value, []).append(seat)
    parts = [f"{hat(game, value)} on {who(game, seats)}" for value, seats in wearers.items()]
    if len(parts) > 1 and len(parts) <= 12 and any(len(seats) > 1 for seats in wearers.values()):
        return f"{', '.join(parts[:-1])}, and {parts[-1]}"
    return some(parts, most=12) if parts else "nobody"


def view_text(game: Game, seat: int, deal: Deal, see: str, be: str) -> str:
    """What the seat sees and observes, as in `see red on A`, with the two verbs in the given forms."""
    observed, lies, parts = learnt(game, seat, "told"), learnt(game, seat, "lies"), []
    if lies:
        parts.append(f"{be} {'a liar' if evaluate.function(lies)(hats=deal) else 'honest'}")
    if game.sees[seat] or not (observed or game.rules.hatless):
        parts.append(f"{see} {_hats_seen(game, seat, deal)}")
    if observed or not parts:
        parts.append(is_told(be, _observation(game, seat, deal)))
    return " and ".join(parts)


def learnt(game: Game, seat: int, key: str) -> Expression | None:
    """What the seat learns in the opening by that key."""
    own = (step.about for step in game.script.opening if isinstance(step, Observe) and step.seats == (seat,))
    return next((about for about in own if about.key == key), None)


def _observation(game: Game, seat: int, deal: Deal) -> str:
    observed = learnt(game, seat, "told")
    if observed is None or (value := evaluate.function(observed)(hats=deal)) is None:
        return "nothing"
    if observed.tree.op == "tuple" and isinstance(value, tuple) and len(value) > 1:
        words = [value_text(game, *pair) for pair in zip(observed.tree.args, value)]
    else:
        words = [value_text(game, observed.tree, value)]
    return observation_words(game.rules, seat, observed, value, words)


def _hats_seen(game: Game, seat: int, deal: Deal) -> str:
    sees = game.sees[seat]
    if len(sees) > 4 and game.rules.colors:
        counts = Counter(deal[other] for other in sees)
        return counts_text(game, tuple(counts[color] for color in range(len(game.rules.colors))))
    return seen_text(game, ((other, deal[other]) for other in sees))


def brief(game: Game, deal: Deal) -> str:
    """As `deal_text`, but without the names of the unknowns."""
    if not game.rules.unknowns:
        return deal_text(game, deal)
    values = [part_text(game.rules, place, deal[place]) for place in game.rules.shown]
    return values[0] if len(values) == 1 and values[0].startswith("(") else bracketed(values)


def in_order(game: Game, deals: Iterable[Deal]) -> list[str]:
    """Each in brief, sorted by its places as a reader is shown them."""
    shown = game.rules.shown
    return [brief(game, deal) for deal in sorted(deals, key=lambda deal: [deal[place] for place in shown])]


def deal_text(game: Game, deal: Deal) -> str:
    """Every hat, with long runs of equal ones joined."""
    runs = [(value, [seat for seat, _ in run]) for value, run in groupby(enumerate(deal), lambda pair: pair[1])]
    if game.rules.unknowns or game.n <= _MOST or 4 * len(runs) > game.n:
        return game.rules.deal_text(deal)
    return f"({', '.join(f'{hat(game, value)} on {who(game, seats)}' for value, seats in runs)})"
