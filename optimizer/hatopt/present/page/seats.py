"""What the reader is asked in a seat. A page holds each seat's questions in a few deals."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple

from hatopt.game.deals import list_deals
from hatopt.game.game import Game
from hatopt.present.phrases import listing
from hatopt.present.pictures.paints import hat_color
from hatopt.present.reasoning.names import deal_words, is_worn, view_text
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Deal
from hatopt.runtime.errors import TooLarge

MOST_SEATS = 32
MOST_OPTIONS = 64
MOST_PLAYERS = 200
_MOST_LISTED = 1 << 16


class Judge(NamedTuple):
    """What the reader's answers are held against."""

    says: str
    hint: str


RULE = Judge("The rule says", "Once you answer, you are told what the rule says, which gives some of it away.")
OWN_PLAN = Judge("Your plan says", "Once you answer, you are told what your plan says there, and what comes of it.")
REASONING = Judge(
    "Perfect reasoning says", "Once you answer, you see the reasoning, which gives some of the solution away."
)


class Question(NamedTuple):
    heard: list[str]
    ask: str
    options: list[str]
    best: list[int]
    """The options that the judge allows. The hand goes on with the first."""
    why: list[str]
    outcomes: Sequence[str] = ()
    """What comes of each option, where that is known."""


def require_seats(game: Game) -> None:
    if game.n > MOST_PLAYERS:
        raise TooLarge(f"a page seats at most {MOST_PLAYERS} players")


def seats_offered(game: Game) -> range:
    require_seats(game)
    return range(min(game.n, MOST_SEATS))


def practice_deals(game: Game) -> list[Deal]:
    """A few different deals that can occur, and the same ones each time."""
    rules, rng, count = game.rules, Random(1), 12 if game.n <= 12 else 6
    if game.deals_at_most <= _MOST_LISTED or rules.where or rules.unknowns:
        hats = list_deals(game).hats
        rows = hats[rng.sample(range(len(hats)), min(count, len(hats)))].tolist()
        return [tuple(value + part.low for value, part in zip(row, rules.parts)) for row in rows]
    if rules.bag:
        bag = game.odds[0]
        drawn = (tuple(rng.sample(list(bag), game.n, counts=list(bag.values()))) for _ in range(count))
    else:
        drawn = (tuple(rng.choice(list(odds)) for odds in game.odds) for _ in range(count))
    return list(dict.fromkeys(drawn))


def seats_json(
    game: Game,
    dealt: Callable[[int], Iterable[Deal]],
    asked: Callable[[Deal, int], list[Question]],
    judge: Judge,
    view: Callable[[Deal, int], str] | None = None,
) -> Json | None:
    """The players, the deals, and the questions of each seat that is ever asked something in those dealt to it.

    `view` words what a seat knows at the start, in place of a list of all that it sees.
    """
    numbers: dict[Deal, int] = {}
    offered = []
    for seat in seats_offered(game):
        hands = [
            {
                "deal": numbers.setdefault(deal, len(numbers)),
                "view": view(deal, seat) if view else f"You {view_text(game, seat, deal, 'see', 'are')}.",
                "questions": [own._asdict() for own in questions],
            }
            for deal in dealt(seat)
            if (questions := asked(deal, seat))
        ]
        if hands:
            offered.append({"seat": seat, "sees": game.sees[seat], "hands": hands})
    if not offered:
        return None
    return {
        "players": game.rules.players,
        "badges": not is_worn(game),
        "actual": bool(game.rules.actual),
        "deals": [_shown(game, deal) for deal in numbers],
        "seats": offered,
        "judge": judge.says,
        "hint": judge.hint,
    }


def _shown(game: Game, deal: Deal) -> Json:
    rules = game.rules
    hats = [] if rules.hatless else [(str(rules.hat_name(hat)), hat_color(rules, hat)) for hat in deal[: game.n]]
    unknowns = deal_words(game, deal, [k for k in rules.shown if k >= game.n])
    return {"hats": hats, "unknowns": f"In this deal, {listing(unknowns)}." if unknowns else ""}
