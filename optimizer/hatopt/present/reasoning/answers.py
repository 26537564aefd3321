"""The answer to the question that a deduction asks, and the other findings of its result."""

from collections.abc import Sequence
from fractions import Fraction

from hatopt.deduction.named_deals import as_deal
from hatopt.game.game import Game
from hatopt.present.numbers import readable
from hatopt.present.phrases import abridged, amount, capitalized, counted, listing, some
from hatopt.present.reasoning.names import at_step, brief, counts_text, deal_words, hat, notation_words, who
from hatopt.present.solutions import counted_solutions, failure_words, settled_facts, shared_facts, solution_count_words
from hatopt.present.statement_words import condition_words
from hatopt.results.kinds import BagsResult, DeductionResult, DialogueResult
from hatopt.rules.numbers import size_text
from hatopt.rules.rules import Deal
from hatopt.rules.script import Assert

_MOST_LISTED = 30
_MOST_INLINE = 4
_MOST_TIMES = 8
_LONGEST_CLAIM = 120


def deduction_answer(game: Game, result: DeductionResult | DialogueResult | BagsResult) -> str:
    """The answer in a sentence or two."""
    if isinstance(result, DialogueResult):
        return _dialogue_answer(game, result)
    if isinstance(result, DeductionResult):
        return _who_knows(game, result) if result.knows_at else any_deal_words(game, result)
    if not result.bags:
        return "No such bag always wins."
    largest = some([f"({counts_text(game, bag)})" for bag in result.bags[:6]], len(result.bags))
    return f"The largest bag with which somebody always knows holds {counted(result.max_total or 0, 'hat')}, as in {largest}."


def any_deal_words(game: Game, result: DeductionResult) -> str:
    """Whether somebody comes to know in every deal."""
    if result.always_wins:
        return f"Whatever the deal, somebody knows, {at_step(game, len(result.deals_left) - 1)} at the latest."
    if not result.value:
        return "Whatever the deal, nobody ever knows."
    return f"In some deals nobody ever knows. Somebody does with chance {amount(result.value)}."


def _who_knows(game: Game, result: DeductionResult) -> str:
    knowers: dict[int, list[int]] = {}
    for seat, name in enumerate(game.players):
        knowers.setdefault((result.knows_at or {})[name] or 0, []).append(seat)
    never = knowers.pop(0, [])
    if not knowers:
        return "Nobody ever knows."
    (first, seats), *later = sorted(knowers.items())
    subject = _by_color(game, seats, "The", "player") or who(game, seats)
    verb = "know" if seats[1:] else "knows"
    start = f"{subject} {verb}" if later or never else "All know" if seats[1:] else f"{subject} knows"
    if len(later) > 1:
        start += " first,"
    rest = [f"{_by_color(game, own, 'the', 'one') or who(game, own)} {at_step(game, turn)}" for turn, own in later]
    if len(rest) > _MOST_TIMES:
        rest = [*rest[:3], f"{counted(sum(len(own) for _, own in later[3:-1]), 'other')} after them", rest[-1]]
    then = f", then {listing(rest)}" if rest[1:] else f", and {rest[0]}" if rest else ""
    others = _by_color(game, never, "The", "one") or who(game, never)
    end = f" {others} never {'do' if never[1:] else 'does'}." if never else ""
    return f"{start} {at_step(game, first)}{then}.{end}"


def _by_color(game: Game, seats: Sequence[int], article: str, noun: str) -> str | None:
    """`the 3 muddy players`, if these are all who have that colour in a game where all see all and speak at once."""
    actual = game.rules.actual or ()
    alike = game.rules.colors and game.script.sight == "all" and len(game.script.speakers) == 1
    if alike and seats[1:] and seats == [seat for seat in range(game.n) if actual[seat] == actual[seats[0]]]:
        return f"{article} {counted(len(seats), f'{hat(game, actual[seats[0]])} {noun}')}"
    return None


def _dialogue_answer(game: Game, result: DialogueResult) -> str:
    unjudged = " So the claim is neither confirmed nor refuted." if game.rules.claim else ""
    if result.fails_at:
        return f"No deal{_within(game)} fits. {failure_words(game, result.fails_at, quoted=False)}.{unjudged}"
    if not result.solution_count:
        return f"Some deals fit the dialogue, but none{_within(game)} also meets `given`.{unjudged}"
    if game.rules.claim:
        return _claim_verdict(game, result)
    if game.script.steps and not _narrows(game) and result.solution_count > 1:
        return f"What is said rules out none of the {solution_count_words(result)}{_within(game)}."
    if result.solutions is None:
        return f"{solution_count_words(result)} fit: {'; or '.join(counted_solutions(game, result, _MOST_INLINE))}."
    solutions = _solutions(game, result)
    if len(solutions) == 1:
        only = f" No other deal{_within(game)} fits." if _within(game) else ""
        return _sentence([*deal_words(game, solutions[0]), *settled_facts(game, solutions)]) + only
    facts = shared_facts(game, solutions)
    start = f"{_sentence(facts)} The rest is not settled" if facts else "There is no single answer"
    few = f", {listing(brief(game, deal) for deal in solutions)}" if len(solutions) == 2 and game.rules.unknowns else ""
    return f"{start}: {counted(len(solutions), 'deal')}{_within(game)} fit{few}."


def _sentence(facts: Sequence[str]) -> str:
    """With a capital, unless it starts with one of the game's own names."""
    words = some(facts, most=12)
    if any(" and " in fact for fact in facts):
        words = "; ".join(abridged(facts, 12))
    return f"{capitalized(words)}." if words.startswith("the ") else f"{words}."


def _claim_verdict(game: Game, result: DialogueResult) -> str:
    if result.counterexample is not None:
        facts = _sentence(deal_words(game, as_deal(game, result.counterexample)))
        return f"No, the claim fails. It is false in this deal, which fits all that is said. {facts}"
    assert game.rules.claim
    claim = condition_words(game.rules, game.rules.claim)
    what = f": {claim}" if "`" not in claim and len(claim) <= _LONGEST_CLAIM else ""
    return f"Yes, the claim holds in every deal{_within(game)}{' that fits' if _narrows(game) else ''}{what}."


def _narrows(game: Game) -> bool:
    """Whether anything may rule a deal out."""
    return bool(game.rules.given) or any(isinstance(step, Assert) for step in game.script.steps)


def _within(game: Game) -> str:
    return "" if game.rules.sizes else f" with numbers up to {game.rules.search_up_to:,}"


def _solutions(game: Game, result: DialogueResult) -> list[Deal]:
    return [as_deal(game, named) for named in result.solutions or ()]


def unlisted_solutions(game: Game, result: DialogueResult, most: int) -> list[str]:
    """The first few solutions, or their counts, if the answer does not give them all."""
    if (game.rules.claim or game.script.steps) and not _narrows(game):
        return []
    if result.solutions is None:
        is_told = not game.rules.claim and len(counted_solutions(game, result, most)) <= _MOST_INLINE
        return [] if is_told else counted_solutions(game, result, most)
    if len(result.solutions) == 1 and not game.rules.claim:
        return []
    shown = [brief(game, as_deal(game, named)) for named in result.solutions[:most]]
    return abridged(shown, most, total=len(result.solutions))


def turns_findings(game: Game, result: DeductionResult) -> list[tuple[str, str]]:
    found = [("Answer", deduction_answer(game, result))]
    if game.rules.actual:
        return [*found, ("Any deal", any_deal_words(game, result))]
    possible, *left = map(size_text, result.deals_left)
    if left:
        sizes = listing(left) if len(left) <= 12 else ", ".join([*left[:3], "...", left[-1]])
        found.append(("Deals", f"The {possible} possible deals fall, as all pass, to {sizes}."))
    alike: dict[Fraction, list[int]] = {}
    for seat, name in enumerate(game.players):
        alike.setdefault(result.first_to_know[name], []).append(seat)
    if first := [f"{readable(chance)} for {who(game, seats)}" for chance, seats in alike.items() if chance]:
        found.append(("First", f"The chance of being among the first to know is {some(first, most=12)}."))
    return found


def dialogue_findings(game: Game, result: DialogueResult) -> list[tuple[str, str]]:
    found = [("Answer", deduction_answer(game, result))]
    if deals := unlisted_solutions(game, result, _MOST_LISTED):
        head = f"{solution_count_words(result)}, by counts:" if result.solutions is None else notation_words(game)
        found.append(("Deals", "\n".join([head, *deals])))
    if not game.rules.sizes:
        caveat = "Larger solutions were not looked for (`search_up_to`). What players think possible was not capped."
        found.append(("Range", caveat))
    return found
