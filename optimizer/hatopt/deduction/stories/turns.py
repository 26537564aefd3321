"""Gathers the story of a game in turns, and that of the largest bags that always win."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import comb, prod

from hatopt.deduction.by_counts.worlds import ByCounts
from hatopt.deduction.choice import cheapest
from hatopt.deduction.listed import Listed
from hatopt.deduction.stories.by_counts import CountsRecord
from hatopt.deduction.stories.chains import branches, follow, link
from hatopt.deduction.stories.listed import ListedRecord, few_deals
from hatopt.deduction.stories.story import Doubt, Floor, Link, Story, StoryStep
from hatopt.deduction.trace import Trace
from hatopt.game.facts import has_full_sight, has_hats_alone
from hatopt.game.game import Game
from hatopt.results.kinds import BagsResult, DeductionResult
from hatopt.rules.rules import Deal
from hatopt.runtime.errors import TooLarge

_MOST_DOUBTS = 3


def turns_record(start: Listed | ByCounts, actual: Deal | None) -> ListedRecord | CountsRecord:
    return ListedRecord(Trace(start, actual)) if isinstance(start, Listed) else CountsRecord(Trace(start, actual))


def turns_story(game: Game, seat: int | None = None) -> Story:
    """The steps and, with `actual`, the chain of this seat or else of the first to know."""
    start, actual = cheapest(game, in_detail=True), game.rules.actual
    assert isinstance(start, Listed | ByCounts)
    record = turns_record(start, actual)
    falls = {deal: record.falls_at(deal) for deal in few_deals(start)} if isinstance(start, Listed) else {}
    story = Story(
        game, _trimmed(record.steps), actual, stuck=Trace(start).end().first_deal(), falls=falls, floor=_floor(start)
    )
    if not actual:
        return story

    def verdict(seat: int) -> Link | Doubt | None:
        own = [step for step in record.steps if seat in step.speakers]
        return link(record, seat, actual, next((step for step in own if seat in step.named), own[-1]).number)

    if seat is None:
        knowers = {each for step in story.steps for each in step.named}
        silent = [each for each in game.speaking_order if each not in knowers][: _MOST_DOUBTS if game.n <= 6 else 1]
        story = replace(story, doubts=tuple(each for each in map(verdict, silent) if isinstance(each, Doubt)))
        seat = next((min(step.named) for step in story.steps if step.named), game.speaking_order[0])
    chain, doubt = follow(record, first := verdict(seat)), first if isinstance(first, Doubt) else None
    return replace(story, chain=chain, doubt=doubt, branches=branches(record, chain))


def _floor(start: Listed | ByCounts) -> Floor | None:
    game = start.game
    together = [len(seats) for seats in game.script.speakers] == [game.n]
    if not (together and game.rules.colors[1:] and has_full_sight(game) and has_hats_alone(game)):
        return None
    return next((floor for floor in _floors(start) if 0 < floor.least < len(floor.seats)), None)


def _floors(start: Listed | ByCounts) -> Iterator[Floor]:
    """Those that allow as many deals, or counts, as the game does."""
    n, q = start.game.n, len(start.game.rules.colors)
    for color in range(q):
        if isinstance(start, Listed):
            least = int((start.listing.hats == color).sum(axis=1).min())
            if start.size == sum(comb(n, k) * (q - 1) ** (n - k) for k in range(least, n + 1)):
                yield Floor(tuple(range(n)), color, least)
            continue
        for own, seats in zip(start.states.counts, classes := start.states.classes):
            least = int(own[color].min())
            free = (len(each) - least if each is seats else len(each) for each in classes)
            if len(start.states) == prod(comb(size + q - 1, q - 1) for size in free):
                yield Floor(seats, color, least)


def _trimmed(steps: list[StoryStep]) -> tuple[StoryStep, ...]:
    """The steps, without the last turns in which no deal is ruled out and nobody new knows."""
    known: set[int] = set()
    last = 0
    for step in steps:
        if step.fallen or step.named.keys() - known:
            last = step.number
        known |= step.named.keys()
    return tuple(steps[:last])


def story_or_sizes(game: Game, result: DeductionResult, seat: int | None) -> Story:
    """The story or, if the game is too large for one, just how many deals fall at each turn."""
    try:
        return turns_story(game, seat)
    except TooLarge:
        if seat is not None:
            raise
    speakers, pairs = game.script.speakers, enumerate(pairwise(result.deals_left))
    steps = tuple(StoryStep(k + 1, speakers[k % len(speakers)], a, a - b) for k, (a, b) in pairs)
    return Story(game, steps, listed=False)


def bags_story(game: Game, result: BagsResult) -> Story:
    """The story of the first bag to show, with those of them all as its `bags`."""
    try:
        stories = tuple(turns_story(Game(game.keys | {"bag": bag})) for bag in _bags_to_show(game, result))
    except TooLarge:
        if not has_full_sight(game):
            raise
        stories = ()
    return replace(stories[0], bags=stories) if stories else Story(game, ())


def _bags_to_show(game: Game, result: BagsResult) -> list[list[int]]:
    """The first of the largest bags, then each allowed way to add a hat to it. If none wins, one of the smallest."""
    fewest, most = result.game["min_count"], result.game["max_count"]
    if result.bags:
        best = list(result.bags[0])
        growing = [k for k, count in enumerate(best) if count < most and best.index(count) == k]
        return [best, *([count + (k == color) for k, count in enumerate(best)] for color in growing)]
    bag = [fewest] * game.rules.sizes[0]
    for color in range(len(bag)):
        bag[color] = min(most, bag[color] + max(game.n - sum(bag), 0))
    return [bag] if sum(bag) >= game.n else []
