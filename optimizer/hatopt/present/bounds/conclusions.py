"""The conclusions that arguments for a bound share, in terms of winning where a game is won or lost."""

from collections.abc import Iterable
from fractions import Fraction

from hatopt.game.game import Game
from hatopt.present.numbers import exact, readable, short_form
from hatopt.present.outcomes import is_won_or_lost
from hatopt.rules.numbers import Number

_HAIR = Fraction(1, 10**9)


def kept_scores(game: Game) -> dict[tuple[int, int], Number]:
    """The best score of each tally that keeps the guarantee."""
    least = game.rules.guarantee
    return {tally: score for tally, score in game.referee.best_scores().items() if least is None or score >= least}


def scores_the_right(game: Game) -> bool:
    """Whether no deal scores more than its number of right guesses, in a game that is not won or lost."""
    return not is_won_or_lost(game.rules) and all(score <= right for (right, _), score in kept_scores(game).items())


def is_about_one_deal(game: Game, bound: Fraction | None) -> bool:
    """Whether one bad deal makes the argument, so that no average is needed."""
    return bound is None or game.rules.objective == "worst"


def at_best(game: Game, scores: Iterable[Number]) -> str:
    """The fate of a deal that can score only these: `is lost`, `scores at most 3`."""
    if (best := max(scores, default=None)) is None:
        return f"breaks the guarantee of {game.rules.guarantee}"
    return "is lost" if is_won_or_lost(game.rules) and best < 1 else f"scores at most {exact(best)}"


def limit(game: Game, bound: Fraction | None, *rivals: Number | None) -> str:
    """What the bound says of every plan, as a clause."""
    if bound is None:
        return "no plan keeps the guarantee"
    if game.rules.objective == "worst":
        return f"under any plan some deal {at_best(game, [bound])}"
    return f"{_mean(game)} at most {_shown(bound, *rivals)}"


def conclusion(game: Game, cap: Number, bound: Fraction) -> str:
    """The end of an argument that caps the mean, with the step from the cap to a bound that is lower."""
    if bound >= cap:
        rest = " Some deal does no better than that." if game.rules.objective == "worst" else ""
        return f"{_mean(game)} at most {_shown(cap)}.{rest}"
    whole = "Only whole deals can be won" if is_won_or_lost(game.rules) else "Scores come in whole steps"
    if cap - bound > _HAIR:
        return f"{_mean(game)} at most {_shown(cap, bound)}. {whole}, so that rounds down to {_shown(bound, cap)}."
    lower = f": {form}" if (form := short_form(bound)) else ""
    return f"{_mean(game)} at most {_shown(cap)}. {whole}, so the bound is a hair lower{lower}."


def _mean(game: Game) -> str:
    return "the team wins with chance" if is_won_or_lost(game.rules) else "the average score is"


def _shown(number: Number, *rivals: Number | None) -> str:
    return exact(number) if number.denominator == 1 else readable(number, *rivals)
