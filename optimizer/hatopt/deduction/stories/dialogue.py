"""Gathers the story of a dialogue."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from hatopt.deduction.by_counts.dialogue import DialogueByCounts
from hatopt.deduction.choice import cheapest
from hatopt.deduction.facts import is_plain_dialogue
from hatopt.deduction.listed import Listed
from hatopt.deduction.stories.cancelling import cancelling
from hatopt.deduction.stories.chains import branches, follow, link
from hatopt.deduction.stories.counted_dialogue import counted_story
from hatopt.deduction.stories.families import families
from hatopt.deduction.stories.grounds import reasons
from hatopt.deduction.stories.listed import few_deals, listed_step
from hatopt.deduction.stories.statements import DialogueRecord
from hatopt.deduction.stories.story import SAMPLE, Doubt, Link, Position, Story, StoryStep
from hatopt.deduction.trace import Moment, Trace
from hatopt.deduction.unbounded.worlds import Unbounded
from hatopt.expressions.evaluate import Value
from hatopt.game.game import Game
from hatopt.rules.rules import Deal
from hatopt.rules.script import Assert, Observe
from hatopt.runtime.errors import InputError

_SMALL_DEALS = 1000
_MOST_POSITIONS = 12
_MOST_ANNOUNCED = 64
_MOST_GROUPED = 2000
"""The most deals that are sorted by the values that players learn."""


def dialogue_story(game: Game, deal: Deal | None = None, seat: int | None = None) -> Story:
    """What each statement rules out, and how this seat or another reasons in a deal that fits."""
    match cheapest(game, in_detail=True):
        case Listed() as listed:
            return _listed_story(Trace(listed), deal, seat)
        case DialogueByCounts() as counted:
            return counted_story(counted, deal, seat)
        case start:
            assert isinstance(start, Unbounded)
            return _unbounded_story(DialogueRecord(Trace(start)), deal, seat)


def _listed_story(trace: Trace[Listed], deal: Deal | None, seat: int | None) -> Story:
    game, record = trace.start.game, DialogueRecord(trace)
    steps = tuple(_listed_steps(trace, record))
    falls = {each: record.falls_at(each) for each in few_deals(trace.start)}
    story = Story(game, steps, game.rules.actual, falls=falls, announced=_announced(trace))
    if deal is None:
        return story
    if not is_plain_dialogue(game):
        seats = range(min(game.n, _MOST_POSITIONS)) if seat is None else [seat]
        positions = tuple(_position(trace, who, deal) for who in seats)
        story = replace(story, positions=positions, cancelling=cancelling(trace, seats))
    # A chain supposes other deals, and does not follow the values that players would have learned in them.
    return story if trace.stages[-1].observed else _with_chain(story, record, deal, seat)


def _listed_steps(trace: Trace[Listed], record: DialogueRecord) -> Iterator[StoryStep]:
    """A line that is repeated in the same worlds is worked out once."""
    known: dict[tuple[int, Listed], StoryStep] = {}
    for moment in trace.moments:
        if (key := (id(moment.step), moment.before)) not in known:
            known[key] = _listed_step(moment, record)
        yield replace(known[key], number=moment.number)


def _listed_step(moment: Moment[Listed], record: DialogueRecord) -> StoryStep:
    before = moment.before
    # Once a value has been given, a view of the opening no longer settles who knows.
    speakers = () if before.observed else tuple(record.claims[moment.number - 1])
    step = replace(listed_step(moment, speakers, _MOST_GROUPED), heard=bool(before.observed))
    match moment.step:
        case Observe(_, about):
            return replace(step, values=tuple(dict.fromkeys(before.values(about, before.rows).tolist()))[:SAMPLE])
        case Assert() as said:
            grounds, misfits = reasons(before, said, before.rows_not_in(moment.after))
            return replace(step, grounds=grounds, misfits=misfits)
    return step


def _announced(trace: Trace[Listed]) -> dict[Deal, tuple[Value, ...]]:
    public = [(m.before, m.step.about) for m in trace.moments if isinstance(m.step, Observe) and m.step.seats is None]
    if (end := trace.stages[-1]).size > _MOST_GROUPED or len(public) > _MOST_ANNOUNCED:
        return {}
    columns = [before.values(about, end.rows).tolist() for before, about in public]
    return dict(zip(end.listing.deals(end.rows), zip(*columns)))


def values_heard(trace: Trace[Listed], seat: int, deal: Deal) -> dict[int, Value]:
    """By the statement's number, the values that the seat learns for as long as the deal is left.

    A line that is repeated in the same worlds gives the same value, and is left out.
    """
    news = {(id(moment.step), moment.before): moment for moment in reversed(trace.moments)}
    return {
        number: before.value(step.about, deal)
        for number, step, before, _ in sorted(news.values())
        if isinstance(step, Observe) and seat in (step.seats or [seat]) and deal in before
    }


def _position(trace: Trace[Listed], seat: int, deal: Deal) -> Position:
    end = trace.stages[-1]
    possible = end.rows_with_view(seat, end.listing.row(deal))
    return Position(seat, deal, values_heard(trace, seat, deal), len(possible), end.listing.deals(possible[:SAMPLE]))


def _unbounded_story(record: DialogueRecord, deal: Deal | None, seat: int | None) -> Story:
    steps, up_to = _small_steps(record)
    story = Story(record.game, steps, record.game.rules.actual, up_to=up_to)
    return story if deal is None else _with_chain(replace(story, families=families(record)), record, deal, seat)


def _small_steps(record: DialogueRecord) -> tuple[tuple[StoryStep, ...], int | None]:
    """The steps as they affect the smallest deals, each judged with no cap on what the players imagine."""
    game = record.game
    low, span = game.rules.low, max(size for size in range(1, 11) if size**game.n <= _SMALL_DEALS)
    small = product(range(low, low + span), repeat=game.n)
    try:
        falls = {deal: record.falls_at(deal) for deal in small if deal in record.stages[0]}
    except InputError:
        return (), None
    steps = []
    for number, claim in enumerate(record.claims, 1):
        before = tuple(deal for deal, at in falls.items() if at is None or at >= number)
        falling = tuple(deal for deal in before if falls[deal] == number)
        steps.append(StoryStep(number, tuple(claim), len(before), len(falling), before[:SAMPLE], falling[:SAMPLE]))
    return tuple(steps), low + span - 1


def _with_chain(story: Story, record: DialogueRecord, deal: Deal, seat: int | None) -> Story:
    """The story with the reasoning of the last player who is said to know, or else of one who knows at the end."""
    said = [(who, k) for k, claim in enumerate(record.claims, 1) for who, knows in claim.items() if knows]
    tries = list(reversed(said))
    if seat is not None or not story.positions:
        tries += [(who, len(record.claims) + 1) for who in range(story.game.n)]
    for who, number in (each for each in tries if seat in (None, each[0])):
        try:
            first = link(record, who, deal, number)
            if isinstance(first, Link):
                return replace(story, chain=(chain := follow(record, first)), branches=branches(record, chain))
        except InputError:
            continue
        if seat is not None and isinstance(first, Doubt):
            return replace(story, doubt=first)
    return story
