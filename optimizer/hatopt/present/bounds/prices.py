"""Arguments that weigh the right guesses of each deal, where the weights have a plain meaning."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import comb

from hatopt.game.deals import list_deals
from hatopt.game.game import Game
from hatopt.game.views import number_views
from hatopt.present.bounds.conclusions import at_best, conclusion, is_about_one_deal, kept_scores, scores_the_right
from hatopt.present.numbers import exact
from hatopt.present.phrases import counted, some
from hatopt.rules.numbers import read_exact
from hatopt.verifier.certificates import Hall, Levels

_MOST_PLAYERS = 11


def levels_words(game: Game, certificate: Levels, bound: Fraction | None) -> str | None:
    """What a guarantee costs the average, if the prices amount to playing the rare deals more often."""
    n, (first, second), color = game.n, game.odds[0].values(), game.rules.hat_name(list(game.odds[0])[1])
    if bound is None or n > _MOST_PLAYERS or not scores_the_right(game) or any(map(read_exact, certificate.wrong)):
        return None
    real, padded = [first ** (n - k) * second**k for k in range(n + 1)], list(map(read_exact, certificate.right))
    games, least = (first + second) ** n, min(right for right, _ in kept_scores(game))
    extra = sum(comb(n, k) * (padded[k] - real[k]) for k in range(n + 1))
    views = [(comb(n - 1, k), max(padded[k], padded[k + 1])) for k in range(n)]
    each = sum(count * best for count, best in views)
    cap = Fraction(n * each - least * extra, games)
    adds_whole_games = extra and all(p >= r and p.denominator == 1 for p, r in zip(padded, real))
    if not (adds_whole_games and least) or cap - bound >= Fraction(1, games):
        return None
    rows = (
        f"- {counted(comb(n, k), 'deal')} with {counted(k, f'{color} hat')}: {counted(real[k], 'time')}"
        f"{' each' if 0 < k < n else ''}{f', raised to {exact(padded[k])}' if padded[k] > real[k] else ''}\n"
        for k in range(n + 1)
    )
    return (
        f"Imagine {games:,} games, in which each deal comes up just as often as its chance says. Then add "
        f"{exact(extra)} extra games, so that the rare deals come up more often:\n{''.join(rows)}"
        "A player gives one answer in the two deals that differ only in their own hat, so at best is right in the one that "
        f"comes up more often. Going through the {counted(2 ** (n - 1), 'way')} that the other hats can fall, that is "
        f"{' + '.join(f'{count} × {exact(best)}' for count, best in views)} = {exact(each)} right guesses for each player, "
        f"and {exact(n * each)} for the team.\n"
        f"By the guarantee, each extra game uses up at least {least} of those. That leaves at most {exact(n * each)} - "
        f"{least} × {exact(extra)} = {exact(cap * games)} for the {games:,} real games. So {conclusion(game, cap, bound)}"
    )


def hall_words(game: Game, certificate: Hall, bound: Fraction | None) -> str | None:
    """Why the players cannot collect enough right guesses, if the prices are chances or one deal decides."""
    prices, deals = certificate.prices, list_deals(game)
    if not (asked := sum(prices)):
        return None
    earned = sum(_most_earned(game, seat, prices) for seat in range(game.n))
    if is_about_one_deal(game, bound):
        need = earned // asked + 1
        priced = [f"{price:,} in {counted(count, 'deal')}" for price, count in sorted(Counter(prices).items()) if price]
        few = at_best(game, (score for (right, _), score in kept_scores(game).items() if right < need))
        return (
            f"Of the {counted(len(prices), 'deal')}, let a right guess earn {some(priced)}. A player gives one answer in "
            f"all the deals that look alike to them. With the best-paid answer each time, the players earn {earned:,} in "
            f"all. To have {need} right in every deal they would need {need * asked:,}. So some deal has fewer, and {few}."
        )
    by_chance = all(price * deals.total == weight * asked for price, weight in zip(prices, deals.weights.tolist()))
    if bound is None or not (by_chance and scores_the_right(game) and (cap := Fraction(earned, asked)) <= bound):
        return None
    return (
        "A player can do no better than to name the hat that is likeliest, given what they see. If all do that, "
        f"{exact(cap)} are right on average. So {conclusion(game, cap, bound)}"
    )


def _most_earned(game: Game, seat: int, prices: list[int]) -> int:
    hats, by_view = list_deals(game).hats, defaultdict[int, Counter[int]](Counter)
    for view, hat, price in zip(number_views(game, seat, hats)[0].tolist(), hats[:, seat].tolist(), prices):
        by_view[view][hat] += price
    return sum(price for by_hat in by_view.values() for _, price in by_hat.most_common(game.menu(seat).picks or 1))
