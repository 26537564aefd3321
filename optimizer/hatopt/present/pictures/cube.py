"""A strategy as lollipops on the cube of deals."""

from functools import partial
from itertools import product
from math import dist

from hatopt.game.facts import guesses_name_hats, has_one_plan, has_own_rules, is_plain, is_silent
from hatopt.game.game import Game
from hatopt.present.pictures import style
from hatopt.present.pictures.layout import between, cube_positions
from hatopt.present.pictures.paints import hat_color
from hatopt.present.pictures.picture import Picture, Sheet
from hatopt.present.pictures.style import INK, Style, mark, write
from hatopt.present.pictures.symbols import hat_key, hat_symbol, joined
from hatopt.present.replay import Replay
from hatopt.rules.rules import Deal, Rules

_WON: Style = {"marker": "o", "mfc": style.SKY}
_LOST: Style = {"marker": "s", "mfc": INK}
_IMPOSSIBLE: Style = {"marker": "o", "mfc": "white", "mec": style.PALE}
_HEAD = 13
"""The size of a lollipop's head, in points."""

Lollipop = tuple[int, Deal]
"""The guesser's seat, and the deal in which the guess is right."""


def picture(game: Game, replay: Replay) -> Picture | None:
    rules = game.rules
    if game.n > 4 or set(rules.sizes) != {2} or not (guesses_name_hats(game) and is_silent(game)):
        return None
    if not is_plain(game, but_for=(has_own_rules, has_one_plan)):
        return None
    alt = (
        f"{style.summary(replay)} Each vertex is a deal, and each edge is what one player sees. A lollipop is that player's "
        "guess: right at its head, wrong at the other end of the edge."
    )
    return Picture("lollipops", style.titled(rules, "Lollipops"), alt, partial(_paint, rules, replay))


def lollipops(replay: Replay) -> list[Lollipop]:
    guesses = ((seat, deal, guess) for deal, said, _ in replay.plays.values() for seat, guess in enumerate(said))
    return sorted({(seat, _wearing(deal, seat, guess)) for seat, deal, guess in guesses if isinstance(guess, int)})


def _wearing(deal: Deal, seat: int, hat: int) -> Deal:
    return (*deal[:seat], hat, *deal[seat + 1 :])


def _paint(rules: Rules, replay: Replay, axes: "style.Axes", room: float) -> Sheet:
    """The units are inches. With little room, the tesseract is drawn tall, so that its heads keep apart."""
    n, low = len(rules.players), rules.low
    texts = {deal: _text(rules, replay, deal) for deal in product((low, low + 1), repeat=n)}
    vertex = max(0.38, style.LETTER * max(len(line) for text in texts.values() for line in text.splitlines()) + 0.08)
    least, best = (3, 3, 6, 8)[n - 1] * vertex, (3, 3, 4, 5.6)[n - 1]
    width = max(least, min(best, room - vertex - 0.15))
    height = 0 if n == 1 else max(best if n > 3 else 0, width)
    at = {deal: (x * width, (1 - y) * height) for deal, (x, y) in zip(texts, cube_positions(n))}
    for deal, seat in product(at, range(n)):
        if deal[seat] == low:
            axes.plot(*zip(at[deal], at[_wearing(deal, seat, low + 1)]), color="#bdbdbd", lw=1, zorder=1)
    for seat, deal in lollipops(replay):
        other = _wearing(deal, seat, 2 * low + 1 - deal[seat])
        near = (vertex / 2 + _HEAD / 72 * 0.8) / dist(at[deal], at[other])
        head, tail = (between(at[deal], at[other], share) for share in (near, 0.58))
        color = hat_color(rules, deal[seat])
        axes.plot(*zip(head, tail), color=INK, lw=2.6, zorder=2, solid_capstyle="round")
        mark(axes, [head], {"marker": "o", "mfc": color, "ms": _HEAD})
        write(axes, *head, seat + 1, color=style.ink_on(color), weight="bold")
    for deal, point in at.items():
        play = replay.plays.get(deal)
        look = _IMPOSSIBLE if play is None else _WON if play.score == replay.top else _LOST
        mark(axes, [point], look, ms=vertex * (68 if look is _LOST else 72))
        ink = style.GREY if play is None else style.ink_on(look["mfc"])
        write(axes, *point, texts[deal], color=ink, va="center", family="monospace")
    key = dict(zip(style.outcomes(replay), (_WON, _LOST)))
    if len(replay.plays) < len(at):
        key["impossible"] = _IMPOSSIBLE
    key |= hat_key(rules) | {"guess, by seat": {"marker": "o", "mfc": "w", "ls": "-", "c": INK}}
    edge = vertex / 2 + 0.02
    return Sheet(*style.in_inches(axes, -edge, -edge, width + edge, height + edge), key)


def _text(rules: Rules, replay: Replay, deal: Deal) -> str:
    """The hats by seat, on two lines if they are long, and the score if there is more to it than a win."""
    hats = [hat_symbol(rules, hat) for hat in deal]
    text = joined(hats, ",")
    if len(text) > 5:
        text = f"{','.join(hats[:2])}\n{','.join(hats[2:])}".strip()
    return (
        text if replay.win_or_lose or deal not in replay.plays else f"{text}\n→{style.number(replay.plays[deal].score)}"
    )
