"""The board for placing lollipops by hand: a vertex is a deal, and an edge is one player's view."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from hatopt.game.deals import list_deals
from hatopt.game.facts import guesses_name_hats, has_full_sight, is_plain, is_silent
from hatopt.game.game import Game
from hatopt.game.scores import scores_of
from hatopt.present.phrases import listing
from hatopt.present.pictures.layout import cube_positions
from hatopt.present.replay import Replay
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Deal
from hatopt.runtime.errors import InputError

_SHAPES = {1: "line", 2: "square", 3: "cube", 4: "tesseract"}
_SIZE, _MARGIN = 520, 36


def cube(game: Game, replay: Replay, best: Replay | None = None) -> Json | None:
    """The board, if up to four players see each other, guess one of two colours at once, and either win or lose.

    `best` is a second plan to show, beside the user's own.
    """
    rules = game.rules
    if game.n not in _SHAPES or set(rules.sizes) != {2} or not (guesses_name_hats(game) and is_plain(game)):
        return None
    if not (is_silent(game) and has_full_sight(game)) or (outcomes := _outcomes(game, list(replay.plays))) is None:
        return None
    corners = list(product((rules.low, rules.low + 1), repeat=game.n))
    weights, places = dict(zip(replay.plays, list_deals(game).weights.tolist())), _places(game.n)
    vertices = [
        {
            "label": "".join(str(hat - rules.low) for hat in deal),
            "name": _hats_on(game, deal, range(game.n)),
            "at": places[index],
            "weight": hex(weights.get(deal, 0)),
            "wins": outcomes.get(deal),
        }
        for index, deal in enumerate(corners)
    ]
    return {
        "shape": _SHAPES[game.n],
        "box": [max(place[axis] for place in places) + _MARGIN for axis in (0, 1)],
        "colors": [str(rules.hat_name(rules.low + bit)) for bit in (0, 1)],
        "players": rules.players,
        "mayPass": game.can_pass,
        "vertices": vertices,
        "edges": _edges(game, corners, [replay, best] if best else [replay]),
    }


def _outcomes(game: Game, deals: list[Deal]) -> dict[Deal, list[str]] | None:
    """For each deal the answers that win, such as `1--`. None unless the score takes just two values."""
    choices, hats = list(product(range(game.widths[0]), repeat=game.n)), list_deals(game).hats
    try:
        scores = scores_of(game, hats.repeat(len(choices), axis=0), np.tile(choices, (len(deals), 1)))
    except InputError:
        return None
    if len(set(scores.tolist())) != 2:
        return None
    words = np.array(["".join("01-"[position] for position in said) for said in choices])
    return {deal: words[won].tolist() for deal, won in zip(deals, scores.reshape(len(deals), -1) == scores.max())}


def _places(n: int) -> list[list[float]]:
    """Each vertex's place on the page, in the order of the deals."""
    xs, ys = zip(*cube_positions(n))
    scale = (_SIZE - 2 * _MARGIN) / max(max(xs) - min(xs), max(ys) - min(ys))
    return [[round(_MARGIN + (x - min(xs)) * scale), round(_MARGIN + (max(ys) - y) * scale)] for x, y in zip(xs, ys)]


def _hats_on(game: Game, deal: Deal, seats: Iterable[int]) -> str:
    return listing(f"{game.rules.hat_name(deal[seat])} on {game.rules.players[seat]}" for seat in seats)


def _edges(game: Game, corners: list[Deal], replays: list[Replay]) -> list[Json]:
    """Each view that can occur, with its `ends` and the end that each of the `plans` names."""
    rules, edges = game.rules, {}
    for deal, seat in product(replays[0].plays, range(game.n)):
        ends = [corners.index((*deal[:seat], rules.low + bit, *deal[seat + 1 :])) for bit in (0, 1)]
        answers = [replay.plays[deal].said[seat] for replay in replays]
        edges[seat, ends[0]] = {
            "seat": seat,
            "ends": ends,
            "view": f"{rules.players[seat]} sees {_hats_on(game, deal, game.sees[seat]) or 'nobody'}",
            "plans": [answer - rules.low if isinstance(answer, int) else None for answer in answers],
        }
    return [edges[key] for key in sorted(edges)]
