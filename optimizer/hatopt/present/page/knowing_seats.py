"""A seat in a deduction: what it hears, what it is asked, and how the hand ends."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from random import Random

from hatopt.deduction.named_deals import as_deal
from hatopt.deduction.stories.story import Counts, Hand, Hands, Saying, SeatVerdict, Story, StoryStep
from hatopt.game.game import Game
from hatopt.present.page.seats import REASONING, Question, practice_deals, seats_json
from hatopt.present.page.working import Working
from hatopt.present.reasoning.names import answer, by_class, step_noun, view_text, who
from hatopt.present.statement_words import announced_text, repeat_words, statement_words
from hatopt.results.kinds import DeductionResult, DialogueResult
from hatopt.rules.dialogue import first_spoken
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Deal
from hatopt.runtime.errors import TooLarge

_MOST_SOLUTIONS = 2
_MOST_ANSWERS = 8
_MOST_COLORS = 24


def deals_offered(story: Story, result: DeductionResult | DialogueResult) -> list[Deal]:
    """The `actual` deal comes first. Solutions come last, since to sit in one is to learn much of the answer."""
    game, rng, striking = story.game, Random(1), [step for step in story.steps if step.falling]
    first, others, last = [game.rules.actual] if game.rules.actual else [], list[Deal](), list[Deal]()
    if story.steps and (classes := story.steps[0].classes):
        counts = [rng.choice(step.falling) for step in rng.sample(striking, min(len(striking), 4))]
        others = [_seated(game, each, classes, rng) for each in counts]
        last = [_seated(game, each.counts, classes, rng) for each in story.outlooks[:1] * _MOST_SOLUTIONS]
    elif isinstance(result, DialogueResult):
        # In most deals a dialogue stops at once, so these are some in which it gets a long way.
        others = [deal for step in striking[-4:] for deal in rng.sample(step.falling, min(len(step.falling), 3))]
        others += practice_deals(game)[: 12 - len(others)] if game.rules.sizes else []
        rng.shuffle(others)
        last = [as_deal(game, named) for named in (result.solutions or ())[:_MOST_SOLUTIONS]]
    else:
        with suppress(TooLarge):
            others = practice_deals(game)[: 8 if game.n <= 4 else 3]
        if not first + others:
            raise TooLarge("the game has too many deals to list")
    return list(dict.fromkeys([*first, *(deal for deal in others if deal not in last), *last]))


def _seated(game: Game, counts: Counts, classes: Sequence[Sequence[int]], rng: Random) -> Deal:
    """Some deal with these counts."""
    hats: dict[int, int] = {}
    for seats, own in by_class(counts, classes):
        hats.update(zip(seats, rng.sample(range(len(own)), len(seats), counts=own)))
    return tuple(game.rules.low + hats[seat] for seat in range(game.n))


def knowing_seats(game: Game, deals: list[Deal], hands: Hands) -> Json | None:
    def asked(deal: Deal, seat: int) -> list[Question]:
        if not (hand := hands.get((deal, seat))):
            return []
        return [_question(Working(game, seat, hand, each.number), deal, each) for each in hand.verdicts]

    def view(deal: Deal, seat: int) -> str:
        seen = f"You {view_text(game, seat, deal, 'see', 'are')}."
        if not game.rules.actual:
            return seen
        own = "This is the puzzle's own deal. Go only by what this player knows of it."
        return f"{own if deal == game.rules.actual else 'This is another deal, not the one in the puzzle.'} {seen}"

    judge = REASONING
    if any(hand.ends for hand in hands.values()):
        judge = judge._replace(hint=f"Most deals here are not the puzzle's answer. {judge.hint}")
    return seats_json(game, lambda seat: deals, asked, judge, view)


def _question(working: Working, deal: Deal, verdict: SeatVerdict) -> Question:
    """Until the hand's last question, all of it follows from what the seat knows."""
    game, hand = working.game, working.hand
    heard = _turns(working, deal) if hand.steps else _statements(game, hand, verdict.number)
    last = verdict is hand.verdicts[-1]
    question = _can_say(working, verdict.saying) if verdict.saying else _knows(working, deal, last)
    ending = _ending(working, deal) if last else []
    return question._replace(heard=heard, why=[*working.sifting(deal), *question.why, *ending])


def _knows(working: Working, deal: Deal, last: bool) -> Question:
    turn = f"{step_noun(working.game).capitalize()} {working.number}. "
    when = turn if working.hand.steps else "All has been said. " if working.at_end else ""
    ask, why, knows = f"{when}Do you know {working.secret}?", [working.conclusion()], len(working.possible) == 1
    if not (answers := _answers(working)):
        return Question([], ask, ["I know", "I cannot know"], [int(not knows)], why)
    own = working.answer(deal)

    def outcome(word: str) -> str:
        if working.hand.whole and word not in working.possible:
            return "You could have ruled that answer out."
        if knows:
            return ""
        if not last:
            return "That is possible, but only a guess. The hand goes on as if you had said that you cannot know."
        if word == own:
            return "You were lucky: that is right, but you could not know it."
        return "You were unlucky: for all you knew that could be right, but it is not."

    best = answers.index(own) if knows else len(answers)
    return Question([], ask, [*answers, "I cannot know"], [best], why, [*map(outcome, answers), ""])


def _answers(working: Working) -> list[str]:
    """Every colour, or else the answers that the seat's opening view allows. None if those are many."""
    rules, seat, hand = working.game.rules, working.seat, working.hand
    if 0 < len(rules.colors) <= _MOST_COLORS and not rules.hatless:
        return list(rules.colors[: rules.sizes[seat]])
    answers = list(dict.fromkeys(map(working.answer, sorted(hand.alike, key=lambda own: (own[seat], own)))))
    return answers if hand.whole and len(answers) <= _MOST_ANSWERS else []


def _can_say(working: Working, saying: Saying) -> Question:
    words = statement_words(working.game.rules, working.game.script.steps[working.number - 1])
    best = 2 if 0 < len(saying.true) < len(working.left) else int(bool(saying.true) == saying.lying)
    options = ["Yes", "No"] if saying.own else ["Yes", "No", "I cannot tell"]
    return Question([], f"In the puzzle, {words}. Can you say that here?", options, [best], working.saying(saying))


def _ending(working: Working, deal: Deal) -> list[str]:
    """What the seat is told only once the hand is over."""
    hand, lines = working.hand, []
    earlier = (replace(working, number=each.number) for each in hand.verdicts[:-1] if not each.saying)
    if guessing := [each for each in earlier if len(each.possible) > 1 and _answers(each)]:
        lines.append(f'If you answered "{guessing[-1].answer(deal)}" before you could know, that was luck.')
    if hand.ends:
        lines.append(f"Statement {hand.ends} cannot be made in this deal, so it is not the puzzle's answer.")
    elif not hand.steps:
        lines.append("This deal fits all that is said in the puzzle.")
    return [" ".join(lines)] if lines else []


def _turns(working: Working, deal: Deal) -> list[str]:
    """The turns so far. Those that sound the same are told together."""
    lines, noun = [], step_noun(working.game).capitalize()
    for words, run in groupby(working.hand.steps[: working.number - 1], lambda step: _turn(working.game, step, deal)):
        first, *later = (step.number for step in run)
        lines.append(
            f"{noun}s {first} {'to' if later[1:] else 'and'} {later[-1]}: {words}."
            if later
            else f"{noun} {first}: {words}."
        )
    return lines


def _turn(game: Game, step: StoryStep, deal: Deal) -> str:
    if not step.named and len(step.speakers) == game.n > 1:
        return "everyone passed"
    said: dict[str, list[int]] = {}
    for seat in step.speakers:
        said.setdefault(f'said "{answer(game, seat, deal)}"' if seat in step.named else "passed", []).append(seat)
    return "; ".join(
        f"{who(game, seats) if len(seats) <= 8 else f'{len(seats)} players'} {words}" for words, seats in said.items()
    )


def _statements(game: Game, hand: Hand, before: int) -> list[str]:
    """The statements before that one. Repeated lines that give no new value are told together."""
    firsts, lines = first_spoken(game.script.steps), list[str]()
    for repeats, run in groupby(range(1, before), lambda k: firsts[k - 1] < k and k not in hand.values):
        numbers = list(run)
        if repeats:
            lines.append(f"{repeat_words(numbers, [firsts[k - 1] for k in numbers])}.")
        else:
            lines += (_statement(game, number, hand) for number in numbers)
    return lines


def _statement(game: Game, number: int, hand: Hand) -> str:
    words = f"Statement {number}: {statement_words(game.rules, game.script.steps[number - 1])}."
    if number in hand.values:
        words += f" You hear: {announced_text(game, number, hand.values[number])}."
    return words
