"""What a perfect reasoner holds possible, and why, in some seats of some deals.

A hand is worked out from the deals that look alike to the seat, in an order that does not depend on the true one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from hatopt.deduction.by_counts.dialogue import DialogueByCounts
from hatopt.deduction.by_counts.worlds import ByCounts
from hatopt.deduction.choice import cheapest
from hatopt.deduction.listed import Listed
from hatopt.deduction.stories.chains import MOST_RIVALS, Record, link
from hatopt.deduction.stories.grounds import ground_of, reasons
from hatopt.deduction.stories.statements import DialogueRecord, claims_in
from hatopt.deduction.stories.story import MOST_REASONS, Hand, Hands, Link, Rival, Saying, SeatVerdict, Strike
from hatopt.deduction.stories.turns import turns_record
from hatopt.deduction.trace import Trace
from hatopt.deduction.unbounded.worlds import Unbounded
from hatopt.expressions import evaluate
from hatopt.expressions.vectorize import Array
from hatopt.game.facts import has_full_sight
from hatopt.game.game import Game
from hatopt.rules.rules import Deal
from hatopt.rules.script import Assert, Observe, Speech, Step
from hatopt.rules.syntax import Node
from hatopt.runtime.errors import InputError

_MOST_UNBOUNDED = 64
_MOST_LINKS = 3

_Start = Listed | ByCounts | DialogueByCounts | Unbounded


def hands_of(game: Game, deals: Sequence[Deal], seats: Sequence[int]) -> Hands:
    """The hands that can be worked out. Counts serve only where a seat's own hat is all that it cannot see."""
    start = cheapest(game, in_detail=True)
    if isinstance(start, ByCounts | DialogueByCounts) and not has_full_sight(game):
        start = Listed.of(game)
    if game.rules.kind == "turns":
        assert isinstance(start, Listed | ByCounts)
        return {(deal, seat): hand for deal in deals for seat, hand in _in_turns(start, deal, seats)}
    dialogue, hands = _Dialogue(Trace(start)), {}
    for deal in deals:
        for seat in seats:
            with suppress(InputError):
                hands[deal, seat] = dialogue.hand(seat, deal)
    return hands


def _alike(start: _Start, seat: int, deal: Deal) -> Iterator[Deal]:
    if isinstance(start, Listed | Unbounded):
        return start.with_view(seat, deal)
    return (other for hat in start.game.odds[seat] if (other := (*deal[:seat], hat, *deal[seat + 1 :])) in start)


def _opening(start: _Start, seat: int, deal: Deal) -> Hand:
    most = _MOST_UNBOUNDED if isinstance(start, Unbounded) else MOST_RIVALS
    found = tuple(islice(_alike(start, seat, deal), most + 1))
    return Hand(found[:most], whole=len(found) <= most)


def _by_number(falls: dict[Deal, int | None]) -> list[tuple[int, tuple[Deal, ...]]]:
    numbers = sorted(filter(None, set(falls.values())))
    return [(number, tuple(deal for deal, at in falls.items() if at == number)) for number in numbers]


def _objected(record: Record, number: int, deals: tuple[Deal, ...]) -> Strike:
    """With who would have spoken otherwise in the first few deals, and the longest of their chains."""
    rivals = tuple(record.objection(deal, number) for deal in deals[:MOST_REASONS])
    chains = (tuple(islice(_links(record, rival), _MOST_LINKS)) for rival in rivals)
    return Strike(number, deals, rivals, max(chains, key=len))


def _links(record: Record, rival: Rival) -> Iterator[Link]:
    if rival.speaker is None or not rival.would_know:
        return
    if isinstance(first := link(record, rival.speaker, rival.deal, rival.number), Link):
        yield first
        for last in first.rivals[-1:]:
            yield from _links(record, last)


def _knows(game: Game, seat: int, deals: Sequence[Deal]) -> bool:
    return len({deal if game.rules.hatless else deal[seat] for deal in deals}) <= 1


def _verdicts(game: Game, seat: int, hand: Hand, moments: dict[int, Step | None]) -> Iterator[SeatVerdict]:
    """The steps before which the seat is asked whether they know, until they do.

    A step that is repeated, and the end (None), count only if they rule out a deal or one has fallen since the last.
    """
    asked, last = set[int](), 0
    for number, step in moments.items():
        fresh = id(step) not in asked and (step is not None or not asked)
        if fresh or any(last <= strike.number <= number for strike in hand.strikes):
            knows = _knows(game, seat, hand.left(number))
            if hand.whole or not knows:
                yield SeatVerdict(number)
            if knows:
                return
            asked.add(id(step))
        last = number


def _in_turns(start: Listed | ByCounts, deal: Deal, seats: Sequence[int]) -> Iterator[tuple[int, Hand]]:
    game, record = start.game, turns_record(start, deal)
    played = [(told, step) for told, (_, step) in zip(record.steps, game.script.played())]
    for seat in seats:
        hand = _opening(start, seat, deal)
        fallen = _by_number({other: record.falls_at(other) for other in hand.alike})
        hand = replace(hand, steps=tuple(record.steps), strikes=tuple(_objected(record, *each) for each in fallen))
        moments: dict[int, Step | None] = {told.number: step for told, step in played if seat in told.speakers}
        yield seat, replace(hand, verdicts=tuple(_verdicts(game, seat, hand, moments)))


def _knower(node: Node) -> int | None:
    """The one player whose knowledge a statement is all about."""
    if node.op in ("not", "and", "or", "at_start"):
        first, *others = map(_knower, node.args)
        return first if all(other == first for other in others) else None
    return node.args[0].value if node.op in ("knows", "knows_value") and node.args[0].op == "const" else None


def _questions(node: Node, *path: int) -> Iterator[tuple[Node, tuple[int, ...]]]:
    """The parts that `not`, `and` and `or` join, each with the arguments to follow down to it."""
    if node.op in ("not", "and", "or"):
        for k, part in enumerate(node.args):
            yield from _questions(part, *path, k)
    else:
        yield node, path


def _asks_everyone(node: Node) -> bool:
    return any(part.op == "knows" and len(part.args) == 1 and part.args[0].op != "const" for part in node.walk())


def _rows(worlds: Listed | DialogueByCounts) -> Array:
    return worlds.rows if isinstance(worlds, Listed) else worlds.left


class _Dialogue(DialogueRecord):
    """The record of a dialogue on any kind of worlds, as one seat hears it."""

    stages: tuple[Any, ...]

    def __init__(self, trace: Trace[Any]) -> None:
        super().__init__(trace)
        self.steps = self.game.script.steps
        news = {(id(moment.step), moment.before): moment for moment in reversed(trace.moments)}
        self.giving = {
            number: before.values(step.about, _rows(before)).tolist()
            for number, step, before, _ in sorted(news.values(), key=lambda moment: moment.number)
            if isinstance(step, Observe)
        }
        """The value of each statement that gives one in each deal left, unless it is repeated in the same worlds."""

    def rivals(self, seat: int, deal: Deal) -> Iterator[Deal]:
        if isinstance(self.stages[0], DialogueByCounts):
            return (other for other in _alike(self.stages[0], seat, deal) if other != deal)
        return super().rivals(seat, deal)

    def hand(self, seat: int, deal: Deal) -> Hand:
        hand = replace(_opening(self.stages[0], seat, deal), ends=self.falls_at(deal), values=self._heard(seat, deal))
        end = hand.ends or len(self.steps) + 1
        fallen = _by_number({other: self._parts_at(seat, other, hand) for other in hand.alike})
        hand = replace(hand, strikes=tuple(self._strike(number, deals) for number, deals in fallen if number <= end))
        spoken = {k: step for k, step in enumerate(self.steps[:end], 1) if isinstance(step, Assert)}
        firsts = {id(step): k for k, step in reversed(spoken.items())}
        own = {k: speech for k, step in spoken.items() if (speech := self._speech(step)) and speech.seat == seat}
        about: dict[int, Step | None] = {
            k: step for k, step in spoken.items() if k not in own and self._is_about(seat, k, step)
        }
        if not (hand.ends or _knows(self.game, seat, hand.left(max(own, default=1)))):
            about[end] = None
        verdicts = [
            *_verdicts(self.game, seat, hand, about),
            *(self._saying(hand, k, own[k]) for k in own if hand.whole and firsts[id(spoken[k])] == k),
        ]
        return replace(hand, verdicts=tuple(sorted(verdicts, key=lambda verdict: verdict.number)))

    def _is_about(self, seat: int, number: int, step: Assert) -> bool:
        return seat in self.claims[number - 1] or _asks_everyone(step.condition.tree)

    def _speech(self, step: Assert) -> Speech | None:
        """What a player says, unless it is just an honest word on whether they know their secret."""
        speech = step.speech
        if not speech and (knower := _knower(step.condition.tree)) is not None:
            speech = Speech(knower % self.game.n, step.condition, None)
        return speech if speech and (speech.lies or not self._is_plain(speech)) else None

    def _is_plain(self, speech: Speech) -> bool:
        tree = speech.said.tree
        return len(list(_questions(tree))) == 1 and list(claims_in(self.game, tree)) == [speech.seat]

    def _value(self, number: int, deal: Deal) -> evaluate.Value:
        before = self.stages[number - 1]
        row = before.listing.row(deal) if isinstance(before, Listed) else before.states.find(deal)
        value: evaluate.Value = self.giving[number][np.searchsorted(_rows(before), row)]
        return value

    def _heard(self, seat: int, deal: Deal) -> dict[int, evaluate.Value]:
        return {
            number: self._value(number, deal)
            for number in self.giving
            if isinstance(step := self.steps[number - 1], Observe)
            and seat in (step.seats or [seat])
            and deal in self.stages[number - 1]
        }

    def _parts_at(self, seat: int, other: Deal, hand: Hand) -> int | None:
        """The first statement that is false in the other deal, or gives the seat another value there."""
        differing = (k for k, value in self._heard(seat, other).items() if value != hand.values.get(k, value))
        return next(differing, None) or self.falls_at(other)

    def _strike(self, number: int, deals: tuple[Deal, ...]) -> Strike:
        before, step, first = self.stages[number - 1], self.steps[number - 1], deals[:MOST_REASONS]
        if not isinstance(step, Assert):
            return Strike(number, deals, values=tuple(self._value(number, deal) for deal in first))
        # Once a value has been given, a view of the opening no longer settles who knows.
        if not any(k < number for k in self.giving) and not (step.speech and step.speech.lies):
            strike = _objected(self, number, deals)
            if all(rival.speaker is not None for rival in strike.rivals):
                return strike
        if _asks_everyone(step.condition.tree) and not isinstance(before, Unbounded):
            worlds, everyone = before if isinstance(before, Listed) else before.worlds, tuple(range(self.game.n))
            return Strike(number, deals, knowers=tuple(len(worlds.knowers(everyone, deal)) for deal in first))
        if not isinstance(before, Listed):
            return Strike(number, deals)
        grounds, misfits = reasons(before, step, np.array(list(map(before.listing.row, deals))))
        return Strike(number, deals, grounds=grounds, misfits=misfits)

    def _saying(self, hand: Hand, number: int, speech: Speech) -> SeatVerdict:
        left, before = hand.left(number), self.stages[number - 1]
        lying = bool(speech.lies and evaluate.function(speech.lies)(hats=left[0]))
        true = tuple(deal for deal in left if (deal in self.stages[number]) != lying)
        own, grounds = _knower(speech.said.tree) == speech.seat, []
        if own and isinstance(before, Listed):
            for node, path in _questions(speech.said.tree):
                # A part that `and` or `or` guards may have no value by itself.
                with suppress(InputError):
                    holds = before.value(replace(speech.said, tree=node), left[0])
                    grounds.append(ground_of(before, speech.said, node, not holds, before.listing.row(left[0]), *path))
        return SeatVerdict(number, Saying(lying, true, self._is_plain(speech), own, tuple(filter(None, grounds))))
