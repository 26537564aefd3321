"""Hats, views and deals as phrases."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from hatopt.deduction.stories.story import Counts
from hatopt.expressions import evaluate
from hatopt.game.game import Game
from hatopt.present.outcomes import is_truth
from hatopt.present.phrases import bracketed, is_told, numbered, some
from hatopt.present.statement_words import observation_words
from hatopt.rules.rules import Deal, observed_text
from hatopt.rules.script import Observe
from hatopt.rules.syntax import Expression, Node, const, var

_MOST = 6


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
    named = game.rules.deal_labels(deal)
    if not isinstance(named, dict):
        return deal_text(game, deal)
    first, *others = values = list(named.values())
    return str(first) if isinstance(first, tuple) and not others else bracketed(values)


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
