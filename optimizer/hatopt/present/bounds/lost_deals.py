"""Arguments that count the deals which must be lost, where a win needs somebody right and nobody wrong."""

from collections import Counter
from fractions import Fraction
from math import prod

from hatopt.game.facts import has_fair_hats
from hatopt.game.game import Game
from hatopt.game.guess_or_pass import guess_or_pass
from hatopt.present.bounds.conclusions import at_best, conclusion
from hatopt.present.numbers import exact
from hatopt.present.outcomes import is_won_or_lost
from hatopt.present.phrases import counted
from hatopt.rules.numbers import Number

_MANY_DEALS = 10**15
"""From so many deals on, an argument is said in shares of them."""


def has_simple_count(game: Game) -> bool:
    payoffs = guess_or_pass(game) if has_fair_hats(game) and len(game.odds[0]) > 1 else None
    return payoffs is not None and payoffs.certain


def simple_bound(game: Game) -> Fraction:
    """What the simple count shows, in whole deals."""
    deals = game.deals_at_most
    return _mean(game, Fraction(int(_simple_share(game) * deals), deals))


def simple_count(game: Game, in_whole_deals: bool = True) -> str:
    """Why n players with q fair colours win at most n deals for every q - 1 that they lose."""
    n, others, deals, share = game.n, len(game.odds[0]) - 1, game.deals_at_most, _simple_share(game)
    lead = (
        f"{_meaning_of_won(game)}Every won deal has a right guess. Change only that player's hat: they see the same, say "
        f"the same, and are now wrong. So each won deal costs {counted(others, 'wrong guess')} elsewhere, and a lost deal "
        f"holds at most {counted(n, 'wrong guess')}."
    )
    if in_whole_deals and deals < _MANY_DEALS and (share * deals).denominator > 1:
        lost = deals - int(share * deals)
        won = (lost - 1) * n // others
        return (
            f"{lead} So {counted(lost - 1, 'sacrificed deal')} can win at most {won:,} more, and {lost - 1 + won:,} is less "
            f"than {deals:,}. At least {lost:,} of the {deals:,} deals must be lost, and "
            f"{conclusion(game, simple_bound(game), simple_bound(game))}"
        )
    cap = _mean(game, share)
    return (
        f"{lead} So at most {counted(n, 'deal')} can be won for every {others} lost, and "
        f"{conclusion(game, cap, simple_bound(game) if in_whole_deals else cap)}"
    )


def van_wee_words(game: Game, bound: Fraction, brief: bool) -> str:
    """Why an even number n of players lose at least 1/n of the deals."""
    n, end = game.n, conclusion(game, _mean(game, 1 - Fraction(1, game.n)), bound)
    if brief:
        return (
            f"{_meaning_of_won(game)}Every won deal is one hat away from a lost one. With an even number of players, that "
            f"takes at least 1 lost deal in {n:,} (van Wee, 1988). So {end}"
        )
    return (
        f"{simple_count(game, in_whole_deals=False)}\n"
        "With an even number of players the count can be sharpened (van Wee, 1988). Say that W deals are won and L are "
        "lost, and call two deals close if they differ in one hat or none.\n"
        f"- Let each lost deal put a mark on the {n + 1:,} deals that are close to it. As above, every deal gets a mark. "
        f"The other {n + 1:,} × L - (W + L) = {n:,} × L - W marks are spare.\n"
        f"- Take a won deal D. Each lost deal marks two of the {n + 1:,} deals close to D, or none, so these hold an even "
        f"number of marks. As {n + 1:,} is odd, one of them has a spare mark.\n"
        f"- A deal with a spare mark is close to at least two lost deals, and so to at most {n - 1:,} won ones.\n"
        f"So W is at most {n - 1:,} × ({n:,} × L - W), which means that W is at most {n - 1:,} × L. Hence {end}"
    )


def first_guess_words(game: Game, bound: Fraction | None, brief: bool) -> str:
    """Why the first guess in a line is wrong or missing as often as nobody wears their likeliest hat."""
    misses = Counter(1 - Fraction(max(odds.values()), sum(odds.values())) for odds in game.odds)
    product = " × ".join(f"({exact(miss)})^{count}" for miss, count in sorted(misses.items()))
    each = exact(min(misses)) if len(misses) == 1 else "m, the chance that they do not wear their likeliest hat"
    lead = (
        f"{_meaning_of_won(game)}The players form a line, in which each sees only ahead and hears only from behind. "
        "The team loses if its first guess is wrong, or if nobody guesses."
    )
    steps = (
        " Call that a miss.\nBuild the line from the front, one player at a time. With no players a miss is certain. Now "
        "take hats with which those so far would miss, and add a player behind them. If the newcomer passes, it is still "
        f"a miss. If they guess, nothing tells them their own hat, so they are wrong with chance at least {each}. "
        "Each player thus leaves at least that share of the misses.\nIn the whole line, a miss"
    )
    unlucky = prod((miss**count for miss, count in misses.items()), start=Fraction(1))
    if bound is None or (unlucky and game.rules.objective == "worst"):
        end = f"some deal {at_best(game, [_scores(game)[1]])}."
    else:
        end = conclusion(game, _mean(game, 1 - unlucky), bound)
    return f"{lead}{' That' if brief else steps} has chance at least {product} (Paterson and Stinson, 2010). So {end}"


def _simple_share(game: Game) -> Fraction:
    return Fraction(game.n, game.n + len(game.odds[0]) - 1)


def _scores(game: Game) -> tuple[Number, Number]:
    """The best score of a deal with somebody right and nobody wrong, and that of any other."""
    scores = game.referee.best_scores().items()
    win = max(score for (right, wrong), score in scores if right and not wrong)
    return win, max(score for (right, wrong), score in scores if wrong or not right)


def _mean(game: Game, share_won: Fraction) -> Fraction:
    win, lose = _scores(game)
    return lose + (win - lose) * share_won


def _meaning_of_won(game: Game) -> str:
    """A sentence, unless the game itself is won just when somebody is right and nobody is wrong."""
    win, lose = _scores(game)
    meaning = "Count a deal as won if somebody is right and nobody is wrong"
    if not is_won_or_lost(game.rules):
        return f"{meaning}. It then scores at most {exact(win)}, and otherwise at most {exact(lose)}. "
    tallies = game.referee.best_scores().items()
    same = all(score for (right, wrong), score in tallies if right and not wrong) and game.tally_scores is not None
    return "" if same else f"{meaning}, which can only help the team. "
