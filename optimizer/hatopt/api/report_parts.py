"""Works out the slow parts of a report's chapter, each within the time that is left."""

import time
from collections.abc import Callable
from typing import TypeVar, cast

from hatopt.api.picture_subjects import drawable
from hatopt.api.reasoning import strategy_sections
from hatopt.deduction.results import knowing_turns
from hatopt.deduction.stories.gathering import story_of
from hatopt.deduction.stories.seats import hands_of
from hatopt.deduction.stories.story import Story
from hatopt.game.facts import has_hats_alone
from hatopt.game.game import Game
from hatopt.present.explanations import own_reasons
from hatopt.present.own_words import OwnStrategy, plans_compared
from hatopt.present.page.cards import beyond_cards, deduction_cards, require_deduction_cards, strategy_cards
from hatopt.present.page.chapters import Parts, as_passages
from hatopt.present.page.cube import cube
from hatopt.present.page.figures import figure
from hatopt.present.page.guessing_seats import guessing_seats
from hatopt.present.page.handout import handout
from hatopt.present.page.knowing_seats import deals_offered, knowing_seats
from hatopt.present.page.move_seats import move_seats
from hatopt.present.page.seats import OWN_PLAN, RULE, seats_offered
from hatopt.present.page.steps import steps
from hatopt.present.pictures.gallery import Subject, instructive
from hatopt.present.reasoning.telling import story_words
from hatopt.present.reasons import more_plays
from hatopt.present.replay import Replay
from hatopt.present.text import result_in
from hatopt.results.kinds import BagsResult, DeductionResult, DialogueResult, Result, StrategyResult
from hatopt.rules.numbers import Json
from hatopt.runtime.errors import TooLarge
from hatopt.runtime.workers import call_within
from hatopt.strategies.kinds import Moves
from hatopt.verifier.entry import Checked

T = TypeVar("T")

_LEAST_SECONDS = 2
"""The time for each part, even after the deadline."""


class _Clock:
    """Makes parts by a deadline, and has a sentence for each that was too large."""

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self.left_out: list[str] = []

    def part(self, make: Callable[..., T], args: tuple[object, ...], *names: str) -> T | None:
        try:
            return call_within(max(round(self.deadline - time.monotonic(), 1), _LEAST_SECONDS), make, *args)
        except TooLarge as error:
            self.left_out += [f"{name} left out: {str(error).rstrip('.')}." for name in names]
            return None


def parts_of(
    game: Game, checked: Checked[Result], deadline: float, replaced: bool = False, own: OwnStrategy | None = None
) -> Parts:
    """`replaced` says that the strategy is a simpler one than the user's result holds."""
    clock = _Clock(deadline)
    if isinstance(result := result_in(checked), StrategyResult):
        return _of_strategy(game, cast(Checked[StrategyResult], checked), clock, replaced, own)
    return _of_deduction(game, checked, result, clock)


def _of_strategy(
    game: Game, checked: Checked[StrategyResult], clock: _Clock, replaced: bool, own: OwnStrategy | None
) -> Parts:
    parts, replay = Parts(left_out=clock.left_out), None
    if own:
        parts.compared = as_passages(clock.part(plans_compared, (own,), "The strategies are") or [])
        reasoning = clock.part(own_reasons, (own,), "The reasoning is")
    else:
        reasoning = clock.part(strategy_sections, (game, checked, replaced), "The reasoning is")
    if reasoning:
        parts.passages = as_passages(reasoning)
    judge = OWN_PLAN if own else RULE
    if (plan := checked.result.plan) and game.script.acts:
        parts.seat = clock.part(move_seats, (game, plan, judge), "Taking a seat is")
        if isinstance(plan, Moves) and (plays := clock.part(more_plays, (game, plan), "More plays are")):
            parts.passages = [*(parts.passages or ()), *as_passages([("More plays", plays)])]
    elif plan:
        parts.seat = clock.part(guessing_seats, (game, plan, judge), "Taking a seat is")
        if reason := beyond_cards(game, plan):
            parts.left_out.append(f"The players' cards are left out: {reason}.")
        else:
            best = Replay(game, own.better.plan) if own and own.better and own.better.plan else None
            parts.cube = clock.part(cube, (game, replay := Replay(game, plan), best), "Placing lollipops is")
    parts.figures = clock.part(_figures, (game, checked), "The pictures are")
    if replay:
        parts.play = clock.part(strategy_cards, (game, replay), "Setting the hats by hand is")
    return parts


def _of_deduction(
    game: Game, checked: Checked[Result], result: DeductionResult | DialogueResult | BagsResult, clock: _Clock
) -> Parts:
    parts = Parts(left_out=clock.left_out)
    subject: Subject = checked
    story = None
    if reasoning := clock.part(_reasoning, (game, result), "The reasoning is", "Stepping through the deduction is"):
        story, paragraphs = reasoning
        parts.passages, parts.steps = [("The reasoning", paragraphs)], steps(story, result)
        if not isinstance(result, BagsResult):
            parts.seat, subject = clock.part(_seats, (game, result, story), "Taking a seat is"), story
    if isinstance(result, DialogueResult):
        parts.handout = handout(game, result, story)
    parts.figures = clock.part(_figures, (game, subject), "The pictures are")
    if isinstance(result, DeductionResult) and has_hats_alone(game):
        parts.play = clock.part(_deduction_cards, (game,), "Setting the hats by hand is")
    return parts


def _reasoning(game: Game, result: DeductionResult | DialogueResult | BagsResult) -> tuple[Story, list[str]]:
    story = story_of(game, result)
    return story, story_words(story, result, None)


def _seats(game: Game, result: DeductionResult | DialogueResult, story: Story) -> Json | None:
    deals = deals_offered(story, result)
    return knowing_seats(game, deals, hands_of(game, deals, seats_offered(game)))


def _deduction_cards(game: Game) -> Json:
    require_deduction_cards(game)
    return deduction_cards(game, knowing_turns(game))


def _figures(game: Game, subject: Subject) -> list[Json]:
    return [figure(each) for each in instructive(game, drawable(game, subject))]
