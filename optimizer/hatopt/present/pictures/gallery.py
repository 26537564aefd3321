"""Chooses the pictures that fit a result."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from hatopt.deduction.stories.story import Story
from hatopt.game.game import Game
from hatopt.present.pictures import bags, candidates, cube, curves, deal_map, falling, scores, sight, sweeps
from hatopt.present.pictures.picture import Picture
from hatopt.present.replay import Replay
from hatopt.present.sampled_words import SampledStrategy
from hatopt.present.sweeps import Sweep
from hatopt.results.curves import CurveResult
from hatopt.results.kinds import BagsResult, Result, StrategyResult
from hatopt.runtime.errors import InputError, TooLarge
from hatopt.strategies.kinds import Mixture, Moves
from hatopt.verifier.entry import Checked

Subject = Checked[Result] | CurveResult | Story | SampledStrategy | None
"""Turns and dialogues are drawn from their story. None leaves only the game to draw."""

KINDS = {
    "curve": "a curve with a strategy: use --over, or a file from `hatopt curve`",
    "bags": "a result of `hatopt bags` whose map has at most 84 rows",
    "lollipops": "one plan for up to 4 players who make one guess at their own hat of two colours, by sight alone and with no moves",
    "map": "one plan for a game with no `unknowns` or moves, whose deals fit a grid of 64 by 64 and, past 16 columns, differ in score",
    "scores": "a strategy",
    "grid": "a deduction game with `unknowns` whose candidates fit 16 rows and 10 columns, and in which some fall",
    "deals": "a deduction game of at most 64 deals and 24 turns, in which some deal falls",
    "turns": "a deduction game in which some deal falls",
    "sight": "a game with hats",
    "line": "the folder of a sweep in which one param varies",
    "heat": "the folder of a sweep in which two params vary",
}
"""Each kind, best first, with what it needs."""


def _makers(game: Game, subject: Subject) -> dict[str, Callable[[], Picture | None]]:
    match subject.result if isinstance(subject, Checked) else subject:
        case CurveResult() as curve:
            return {"curve": lambda: curves.picture(game, curve)}
        case BagsResult() as winning:
            return {"bags": lambda: bags.picture(game, winning)}
        case StrategyResult(plan=(Mixture() | Moves()) as strategy):
            return {"scores": lambda: scores.picture(game, strategy)}
        case StrategyResult(plan=plan) if plan:
            replay = Replay(game, plan)
            return {
                "lollipops": lambda: cube.picture(game, replay),
                "map": lambda: deal_map.picture(game, replay),
                "scores": lambda: scores.picture(game, plan),
            }
        case SampledStrategy() as own:
            return {"scores": lambda: scores.sampled_picture(own)}
        case Story() as story:
            return {
                "grid": lambda: candidates.grid_picture(story),
                "deals": lambda: falling.deals_picture(story),
                "turns": lambda: falling.turns_picture(story),
            }
        case _:
            return {}


def pictures(game: Game, subject: Subject, kinds: Collection[str] = KINDS) -> Iterator[Picture]:
    """Each of the kinds that fits, best first."""
    for kind, make in (_makers(game, subject) | {"sight": lambda: sight.picture(game)}).items():
        with suppress(TooLarge):
            if kind in kinds and (picture := make()):
                yield picture


def instructive(game: Game, subject: Subject) -> list[Picture]:
    """Those that are worth a place on a page. The deals one by one say all that their counts would."""
    found = {picture.kind: picture for picture in pictures(game, subject) if picture.teaches}
    return [picture for kind, picture in found.items() if kind != "turns" or "deals" not in found]


def choose(game: Game, subject: Subject, kind: str) -> Picture:
    """The picture of this kind or, for `auto`, the best that fits."""
    if picture := next(pictures(game, subject, KINDS if kind == "auto" else [kind]), None):
        return picture
    fitting = ", ".join(picture.kind for picture in pictures(game, subject))
    if kind == "auto":
        raise InputError("there is nothing to draw: the game has no hats, and no picture fits its answer")
    raise InputError(f"a `{kind}` picture needs {KINDS[kind]}. The kinds that fit are: {fitting or 'none'}")


def sweep_picture(sweep: Sweep, kind: str = "auto") -> Picture:
    """A line for one varied param, and a heat map for two."""
    picture = sweeps.line_picture(sweep) if len(sweep.varied) == 1 else sweeps.heat_picture(sweep)
    if kind not in ("auto", picture.kind):
        raise InputError(f"a `{kind}` picture needs {KINDS[kind]}. The kinds that fit are: {picture.kind}")
    return picture
