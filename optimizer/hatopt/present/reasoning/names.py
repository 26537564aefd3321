"""Hats, views and deals as phrases."""

from collections import Counter
from collections.abc import Iterable, Sequence

from hatopt.deduction.stories.story import Counts
from hatopt.expressions import evaluate
from hatopt.game.game import Game
from hatopt.present.nouns import as_named, hat_noun, having, is_plural, state_words, with_article
from hatopt.present.phrases import bracketed, is_told, listing, numbered, runs, some, wearers_of
from hatopt.present.statement_words import observation_words
from hatopt.present.values import label_text
from hatopt.rules.rules import Deal, Rules
from hatopt.rules.script import Observe
from hatopt.rules.syntax import Expression

_MOST = 6
_MOST_VIEWS = 4
_MOST_VALUES = 8
_VERBS = {
    **dict.fromkeys(("is", "are"), ("am", "were")),
    **dict.fromkeys(("has", "have"), ("have", "had")),
    **dict.fromkeys(("wears", "wear"), ("wear", "wore")),
}
"""The forms that follow "I", and "if"."""


def who(game: Game, seats: Sequence[int]) -> str:
    names, parts, covered = game.players, [], 0
    for run in runs(sorted(seats))[:_MOST]:
        parts += (
            [f"{names[run[0]]} to {names[run[-1]]}"]
            if len(run) > 3 and numbered(names, run)
            else [names[seat] for seat in run]
        )
        covered += len(run)
    return some(parts, len(parts) + len(seats) - covered, len(parts))


def hat(game: Game, value: int) -> str:
    return str(game.rules.hat_name(value))


def is_worn(game: Game) -> bool:
    """Whether one can speak of "red on A"."""
    return hat_noun(game.rules) in ("hat", "number")


def wearing(game: Game, subject: str, names: str | Sequence[str], plural: bool = False, supposed: bool = False) -> str:
    """`A wears red`, `I am muddy or clean`, `A and B have 3` or, when it is `supposed`, `I wore red`."""
    rules, options = game.rules, [names] if isinstance(names, str) else names
    if hat_noun(rules) == "state":
        verb, rest = "are" if plural else "is", listing((state_words(rules, name, plural) for name in options), "or")
    elif hat_noun(rules) == "number":
        verb, rest = "have" if plural else "has", listing(options, "or")
    else:
        what = listing(options, "or") if is_worn(game) else "' or '".join(options)
        verb, rest = having(rules, what, plural).split(" ", 1)
    mine, past = _VERBS[verb]
    return f"{subject} {past if supposed else mine if subject == 'I' else verb} {rest}"


def part_text(rules: Rules, place: int, held: int) -> str:
    """What a deal holds in that place."""
    return label_text(as_named(rules, place).label(held))


def deal_words(game: Game, deal: Deal, places: Sequence[int] | None = None) -> list[str]:
    """Clauses that give the deal, or these places of it: `A and C wear red`, `the month is July`."""
    places = game.rules.shown if places is None else places
    clauses = _wearing_clauses(game, wearers_of((seat, deal[seat]) for seat in places if seat < game.n))
    for place in (place for place in places if place >= game.n):
        part = game.rules.parts[place]
        be = "are" if is_plural(part) else "is"
        clauses.append(f"{with_article(part.name)} {be} {part_text(game.rules, place, deal[place])}")
    return clauses


def _wearing_clauses(game: Game, wearers: dict[int, list[int]]) -> list[str]:
    return [wearing(game, who(game, own), hat(game, value), bool(own[1:])) for value, own in wearers.items()]


def notation_words(game: Game) -> str:
    """A sentence on how to read a deal in brief."""
    if not game.rules.unknowns:
        return f"A deal gives each player's {hat_noun(game.rules)}, in the order {who(game, range(game.n))}."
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
    return listing(deal_words(game, deal)) if game.rules.hatless else hat(game, deal[seat])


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
    joint = " " if game.rules.colors else " with "
    return some([f"{count}{joint}{hat(game, game.rules.low + k)}" for k, count in enumerate(counts) if count], most=12)


def seen_text(game: Game, seen: Iterable[tuple[int, int]]) -> str:
    """`red on A and B, and blue on C` or, of what is not worn, `that A is muddy`."""
    wearers = wearers_of(seen)
    parts = [f"{hat(game, value)} on {who(game, seats)}" for value, seats in wearers.items()]
    if parts and not is_worn(game):
        parts = _wearing_clauses(game, wearers)
        parts[0] = f"that {parts[0]}"
    if len(parts) > 1 and len(parts) <= 12 and any(len(seats) > 1 for seats in wearers.values()):
        return f"{', '.join(parts[:-1])}, and {parts[-1]}"
    return some(parts, most=12) if parts else "nobody"


def view_text(game: Game, seat: int, deal: Deal, see: str, be: str, role: bool = True) -> str:
    """What the seat sees and observes, as in `see red on A`, with the verbs in these forms. `role` adds if they lie."""
    observed, lies, parts = learnt(game, seat, "told"), learnt(game, seat, "lies"), []
    if lies and role:
        parts.append(f"{be} {'a liar' if evaluate.function(lies)(hats=deal) else 'honest'}")
    if game.sees[seat] or not (observed or game.rules.hatless):
        parts.append(f"{see} {_hats_seen(game, seat, deal)}")
    if observed or not parts:
        value = evaluate.function(observed)(hats=deal) if observed else None
        parts.append(is_told(be, observation_words(game, seat, observed, value)))
    return " and ".join(parts)


def learnt(game: Game, seat: int, key: str) -> Expression | None:
    """What the seat learns in the opening by that key."""
    own = (step.about for step in game.script.opening if isinstance(step, Observe) and step.seats == (seat,))
    return next((about for about in own if about.key == key), None)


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
    """With the names of the unknowns. Many hats of a few colours are given colour by colour."""
    rules = game.rules
    if rules.unknowns:
        if len(rules.shown) == 1 and rules.parts[rules.shown[0]].tuples:
            return brief(game, deal)
        return bracketed({rules.parts[place].name: part_text(rules, place, deal[place]) for place in rules.shown})
    wearers = wearers_of(enumerate(deal))
    *few, (common, _) = sorted(wearers.items(), key=lambda pair: len(pair[1]))
    if game.n <= _MOST or 2 * len(wearers) > game.n or any(len(runs(sorted(seats))) > _MOST for _, seats in few):
        return label_text(tuple(rules.parts[seat].label(value) for seat, value in enumerate(deal)))
    parts = [f"{who(game, seats)} {hat(game, value)}" for value, seats in few]
    return bracketed([*parts, f"{'the rest' if few else 'all'} {hat(game, common)}"], "; ")


def either(phrases: Sequence[str], more: bool = False) -> str:
    """Views as alternatives, with a shared start said once. If there are `more`, or many, only the first few."""
    starts, _, ends = zip(*(phrase.rpartition(" ") for phrase in phrases))
    if len(set(starts)) == 1 and " and " not in starts[0]:
        many = more or len(ends) > _MOST_VALUES
        values = f"{listing(ends[:_MOST_VIEWS], 'or')}, to take a few cases" if many else listing(ends, "or")
        return f"{starts[0]} {values}"
    if more or len(phrases) > _MOST_VIEWS:
        return f"{phrases[0]}, among other cases"
    return "; or ".join([phrases[0], *(phrase.removeprefix("seeing ") for phrase in phrases[1:])])
