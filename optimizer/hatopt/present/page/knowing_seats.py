"""A seat in a deduction: whether a perfect reasoner would know there, and how."""

from contextlib import suppress
from functools import partial
from itertools import groupby, islice

from hatopt.deduction.named_deals import as_deal
from hatopt.deduction.stories.story import MOST_OPTIONS, Hand, Hands, SeatVerdict, Story, StoryStep
from hatopt.game.game import Game
from hatopt.present.page.seats import REASONING, Question, seats_json, some_deals
from hatopt.present.phrases import listing
from hatopt.present.reasoning.chain_words import chain_words
from hatopt.present.reasoning.names import answer, deal_text, value_text, who
from hatopt.present.statement_words import repeat_words, statement, statement_words
from hatopt.results.kinds import DeductionResult, DialogueResult
from hatopt.rules.dialogue import first_spoken
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Deal
from hatopt.runtime.errors import TooLarge

_MOST_SOLUTIONS = 2


def deals_offered(story: Story, result: DeductionResult | DialogueResult) -> list[Deal]:
    """The puzzle's own deals come last, since to sit in one is to learn much of the answer."""
    game = story.game
    if isinstance(result, DialogueResult):
        own = [as_deal(game, named) for named in (result.solutions or ())[:_MOST_SOLUTIONS]]
        small = (deal for step in reversed(story.steps) for deal in step.falling[-3:])
        others = some_deals(game) if game.rules.sizes else list(islice(small, 12))
    else:
        own, others = [game.rules.actual] if game.rules.actual else [], []
        with suppress(TooLarge):
            others = some_deals(game)[: 8 if game.n <= 4 else 3]
        if not own + others:
            raise TooLarge("the game has too many deals to list")
    return [*(deal for deal in others if deal not in own), *own]


def knowing_seats(game: Game, deals: list[Deal], hands: Hands) -> Json | None:
    return seats_json(game, lambda seat: deals, partial(_questions, game, hands), REASONING)


def _questions(game: Game, hands: Hands, deal: Deal, seat: int) -> list[Question]:
    if not (hand := hands[deal, seat]).verdicts:
        return []
    return [
        _question(game, deal, seat, each, _heard(game, deal, hand, each.number), _why(game, deal, seat, each, hand))
        for each in hand.verdicts
    ]


def _heard(game: Game, deal: Deal, hand: Hand, before: int) -> list[str]:
    """The turns or statements before that one. Repeated lines that give no new value are told together."""
    if game.rules.kind == "turns":
        return [_turn(game, step, deal) for step in hand.steps[: before - 1]]
    firsts, lines = first_spoken(game.script.steps), list[str]()
    for repeats, run in groupby(range(1, before), lambda k: firsts[k - 1] < k and k not in hand.values):
        numbers = list(run)
        if repeats:
            lines.append(f"{repeat_words(numbers, [firsts[k - 1] for k in numbers])}.")
        else:
            lines += (_statement(game, number, hand) for number in numbers)
    return lines


def _turn(game: Game, step: StoryStep, deal: Deal) -> str:
    said: dict[str, list[int]] = {}
    for seat in step.speakers:
        said.setdefault(f'said "{answer(game, seat, deal)}"' if seat in step.named else "passed", []).append(seat)
    return f"Turn {step.number}: {'; '.join(f'{who(game, seats)} {words}' for words, seats in said.items())}."


def _statement(game: Game, number: int, hand: Hand) -> str:
    step = game.script.steps[number - 1]
    words = f"Statement {number}: {statement_words(game.rules, step)}."
    if number in hand.values:
        words += f" You hear: {value_text(game, statement(step).tree, hand.values[number])}."
    return words


def _why(game: Game, deal: Deal, seat: int, verdict: SeatVerdict, hand: Hand) -> list[str]:
    if verdict.doubt:
        both = listing(deal_text(game, own) for own in sorted([deal, verdict.doubt]))
        return [f"Both {both} fit all that you know so far, and they call for different answers."]
    if verdict.chain:
        return chain_words(Story(game, hand.steps, deal, verdict.chain))
    return [f"Every deal that fits all that you have seen and heard gives {answer(game, seat, deal)}."]


def _question(game: Game, deal: Deal, seat: int, verdict: SeatVerdict, heard: list[str], why: list[str]) -> Question:
    rules = game.rules
    if 0 < len(rules.colors) <= MOST_OPTIONS and not rules.hatless:
        options = list(rules.colors[: rules.sizes[seat]])
    else:
        deals = sorted([deal, *verdict.rivals], key=lambda own: (own[seat], own))
        options = list(dict.fromkeys(answer(game, seat, own) for own in deals))
    secret = listing(rules.parts[place].name for place in rules.shown) if rules.hatless else "what you wear"
    best = len(options) if verdict.doubt else options.index(answer(game, seat, deal))
    return Question(heard, f"Do you know {secret}?", [*options, "I cannot know"], [best], why)
