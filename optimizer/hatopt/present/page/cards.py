"""The players' cards: what each does in each deal, so that the page holds no rules. Hats are text, as they may be huge."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import starmap
from math import prod
from typing import Any

import numpy as np

from hatopt.expressions.vectorize import Array
from hatopt.game.deals import list_deals
from hatopt.game.facts import guesses_name_hats, has_independent_hats, has_one_plan, has_own_rules, is_plain
from hatopt.game.game import Game
from hatopt.play.lollipops import keys_beyond_one_guess
from hatopt.present.nouns import hat_noun
from hatopt.present.outcomes import outcome_words
from hatopt.present.page.seats import require_seats
from hatopt.present.phrases import listing
from hatopt.present.pictures.paints import hat_color
from hatopt.present.reasoning.names import is_worn, step_noun
from hatopt.present.replay import Replay
from hatopt.present.rules.groups import by_seat
from hatopt.present.rules.telling import Telling, of_another
from hatopt.rules.numbers import Json, Number
from hatopt.rules.rules import Answer, Deal
from hatopt.runtime.errors import TooLarge
from hatopt.strategies.kinds import Block, Fixed, Mixture, Row, Strategy, groups
from hatopt.strategies.playing import play, play_alone
from hatopt.strategies.traces import tally

MOST_HATS = 1 << 17
"""The most deals times players that a page holds."""
MOST_DEDUCTIONS = 1024
_MOST_WORKED = 1 << 14
"""The most deals times players for which the cards show the working."""
_LONGEST_WORKINGS, _LONGEST_RULE = 150_000, 200


def strategy_cards(game: Game, replay: Replay) -> Json:
    """The seats, and `blocks` of them with what they say in each of their deals."""
    require_seats(game)
    said, partners = _answers(game, replay), dict[int, list[int]]()
    for seats, part in groups(replay.strategy, range(game.n)):
        if len(seats) < game.n and not isinstance(part, Fixed):
            partners |= {seat: [other for other in seats if other != seat] for seat in seats}
    told = by_seat(game, replay.strategy)
    rules = {group: _short_rule(group) for group in set(told.values())}
    cards = [
        _seat(game, seat, game.hears[seat], partners.get(seat, [])) | {"rule": rules[told[seat]]}
        for seat in range(game.n)
    ]
    return {**said, **_workings(replay, told, said["blocks"]), "noun": hat_noun(game.rules), "seats": cards}


def require_deduction_cards(game: Game) -> None:
    """TooLarge unless a page can hold every deal."""
    require_seats(game)
    _require_listed(game, MOST_DEDUCTIONS)


def deduction_cards(game: Game, knowing_turns: Array) -> Json:
    """The same, where what a player "says" in each listed deal is the turn at which they first know."""
    deals = (list_deals(game).hats.astype(object) + game.rules.low).tolist()
    says = {_key(deal): [turn or None for turn in turns] for deal, turns in zip(deals, knowing_turns.tolist())}
    return {
        "kind": "deduction",
        "noun": hat_noun(game.rules),
        "step": "in round" if step_noun(game) == "round" else "at turn",
        "badges": not is_worn(game),
        "blocks": [{"seats": list(range(game.n)), "says": says}],
        "start": _key(game.rules.actual) if game.rules.actual else None,
        "seats": [_seat(game, seat, [], []) for seat in range(game.n)],
    }


def beyond_cards(game: Game, strategy: Strategy) -> str | None:
    """Why the players' cards cannot show this strategy, if they cannot."""
    if not is_plain(game, but_for=(has_own_rules, has_one_plan)):
        keys = sorted([*keys_beyond_one_guess(game), *game.rules.other_keys & {"unknowns", "right_when"}])
        return f"they cannot show {listing((f'`{key}`' for key in keys), 'or')}"
    return "they show one plan, and here coins pick among several" if isinstance(strategy, Mixture) else None


def _key(deal: Iterable[int]) -> str:
    return " ".join(map(str, deal))


def _seat(game: Game, seat: int, hears: Sequence[int], partners: list[int]) -> Json:
    rules = game.rules
    if rules.sizes[seat] * game.n > MOST_HATS:
        raise TooLarge("there are too many kinds of hat for a page")
    hats = range(rules.low, rules.low + rules.sizes[seat])
    return {
        "name": rules.players[seat],
        "hats": [(str(hat), str(rules.hat_name(hat)), hat_color(rules, hat)) for hat in hats],
        "sees": game.sees[seat],
        "hears": hears,
        "partners": partners,
    }


def _too_many(most: int) -> TooLarge:
    return TooLarge(f"the game has too many deals to list, and a page holds at most {most:,}")


def _require_listed(game: Game, most: int) -> None:
    with suppress(TooLarge):
        if (game.rules.where or game.deals_at_most <= most) and len(list_deals(game)) <= most:
            return
    raise _too_many(most)


def _block(seats: Sequence[int], says: Mapping[Deal, Sequence[Answer]]) -> Json:
    texts = {_key(deal): [None if answer is None else str(answer) for answer in said] for deal, said in says.items()}
    return {"seats": list(seats), "says": texts}


def _short_rule(group: Telling[Any]) -> str:
    """The rule of a whole team or of one player, if it fits on a card. That of a group needs its members named."""
    statement = group.statement() if group.is_team or len(group.seats) == 1 else ""
    return statement if len(statement) <= _LONGEST_RULE and "\n" not in statement else ""


def _working(group: Telling[Any], row: Row) -> str:
    steps = group.working(row)
    return ", ".join(map(of_another, [*group.notes(row), *steps])) if steps else ""


def _workings(replay: Replay, told: Mapping[int, Telling[Any]], blocks: list[Json]) -> Json:
    """The different `workings`, and by block and deal the one that each member `works`. Neither, if they are many."""
    if sum(len(block["says"]) * len(block["seats"]) for block in blocks) > _MOST_WORKED:
        return {}
    game, numbers, works = replay.game, dict[str, int](), list[dict[str, list[int]]]()
    for block in blocks:
        seats, hats = block["seats"], np.zeros((len(block["says"]), game.n), np.int64)
        hats[:, seats] = [[int(hat) - game.rules.low for hat in deal.split()] for deal in block["says"]]
        trace = play(game, replay.strategy, hats)
        works.append({})
        for number, deal in enumerate(block["says"]):
            texts = {row.seat: _working(told[row.seat], row) for row in trace.rows_in(number, seats)}
            works[-1][deal] = [numbers.setdefault(texts[seat], len(numbers)) for seat in seats]
    return {"workings": list(numbers), "works": works} if sum(map(len, numbers)) <= _LONGEST_WORKINGS else {}


def _answers(game: Game, replay: Replay) -> Json:
    most, apart = MOST_HATS // game.n, list[Block]()
    for seats, part in groups(replay.strategy, range(game.n)):
        apart += [Block([seat], part) for seat in seats] if isinstance(part, Fixed) else [Block(seats, part)]
    if by_tally := len(apart) > 1 and has_independent_hats(game) and game.tally_scores:
        blocks, tallies = [], {(0, 0)}
        for seats, part in apart:
            if prod(len(game.odds[seat]) for seat in seats) > most:
                raise _too_many(most)
            blocks.append(_block(seats, says := play_alone(game, part, seats)))
            tallies = {(r + right, w + wrong) for right, wrong in set(starmap(tally, says.items())) for r, w in tallies}
        scores: dict[tuple[int, ...], Number] = {each: by_tally[each] for each in tallies}
    else:
        _require_listed(game, most)
        blocks = [_block(range(game.n), {deal: said for deal, said, _ in replay.plays.values()})]
        scores = {deal: score for deal, _, score in replay.plays.values()}
    kind = "guesses" if guesses_name_hats(game) else "actions"
    outcomes = {_key(each): outcome_words(game.rules, score) for each, score in scores.items()}
    return {"kind": kind, "blocks": blocks, "outcomes": outcomes, "byTally": bool(by_tally), "start": None}
