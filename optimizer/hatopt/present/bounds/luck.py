"""Arguments from luck: a player who learns nothing of their own hat is right only so often."""

from fractions import Fraction

from hatopt.game.facts import has_hats_alone
from hatopt.game.game import Game
from hatopt.present.bounds.conclusions import at_best, conclusion, is_about_one_deal, kept_scores, scores_the_right
from hatopt.present.numbers import exact
from hatopt.present.outcomes import is_won_or_lost
from hatopt.verifier.certificates import Averaging


def averaging_words(game: Game, certificate: Averaging, bound: Fraction | None) -> str:
    """Why the right guesses that luck allows cannot make a better score."""
    one_deal = is_about_one_deal(game, bound)
    lucks = game.referee.lucks(range(game.n), evenly=one_deal)
    share = max(lucks) if game.can_pass else sum(lucks, Fraction(0)) / game.n
    chance = exact(lucks[0]) if len(set(lucks)) == 1 else f"{exact(min(lucks))} to {exact(max(lucks))}, by seat"
    lead = f"{_all_blind(game)}, so under any plan a guess is right with chance at most {chance}."
    if not game.can_pass:
        lead += f" On average, then, at most {exact(share * game.n)} of the {game.n:,} players are right."
    if bound is not None and not one_deal:
        assert certificate.multiplier is not None
        return f"{lead} {_spread(game, share, certificate.multiplier * share.denominator, bound)}"
    few = f"{exact(share)} of its guesses" if game.can_pass else f"{int(share * game.n):,}"
    scores = (score for (right, wrong), score in kept_scores(game).items() if right <= share * (right + wrong))
    fate = "" if scores_the_right(game) and bound == int(share * game.n) else f", and {at_best(game, scores)}"
    return (
        f"Suppose that the hats are dealt at random{'' if game.rules.bag else ', with all equally likely'}. {lead} "
        f"Not every deal can beat the average, so some deal has at most {few} right{fate}."
    )


def _spread(game: Game, share: Fraction, price: Fraction, bound: Fraction) -> str:
    """Why no way of spreading that share of right guesses over the deals beats the bound."""
    scores, mean, won_or_lost = kept_scores(game), share * game.n, is_won_or_lost(game.rules)
    cap = max(score - price * (right - share * (right + wrong)) for (right, wrong), score in scores.items())
    if not game.can_pass and scores_the_right(game) and cap == mean:
        return f"So {conclusion(game, cap, bound)}"
    need = min((right for (right, _), score in scores.items() if score), default=0)
    if not game.can_pass and won_or_lost and need and cap == mean / need:
        return (
            f"A win takes at least {need:,} right, and {exact(mean)} is only {exact(cap)} of {need:,}. "
            f"So {conclusion(game, cap, bound)}"
        )
    score = "the score, 1 for a win and 0 for a loss," if won_or_lost else "the score"
    kept = "" if game.rules.guarantee is None else " that keeps the guarantee"
    return (
        f"So a bet that pays {exact(price * (1 - share))} for each right guess, and costs {exact(price * share)} for each "
        f"wrong one, gains nothing on average. Try each number of right and wrong guesses{kept}: {score} is never more "
        f"than {exact(cap)} plus what the bet gains. So {conclusion(game, cap, bound)}"
    )


def first_speaker_words(game: Game, seat: int, bound: Fraction | None) -> str:
    """Why one player's luck caps the score."""
    name, lead = game.players[seat], _blind(game, seat)
    missed = [score for (right, _), score in kept_scores(game).items() if right < game.n]
    if bound is None or is_about_one_deal(game, bound):
        return f"{lead} So under any plan there is a deal in which {name} is not right, and it {at_best(game, missed)}."
    luck, top, rest = game.referee.lucks([seat])[0], max(game.referee.best_scores().values()), max(missed)
    lead += f" So {name} is right with chance at most {exact(luck)}"
    end = conclusion(game, luck * top + (1 - luck) * rest, bound)
    if is_won_or_lost(game.rules) and not rest:
        return f"{lead}. A win needs everybody to be right, so {end}"
    return (
        f"{lead}. Such a deal scores at most {exact(top)}, and any other at most {exact(rest)}. "
        f"Take {exact(luck)} × {exact(top)} + {exact(1 - luck)} × {exact(rest)}: {end}"
    )


def _blind(game: Game, seat: int) -> str:
    hears = f"{game.players[seat]} hears nobody{' who knows of their hat' if game.listens[seat] else ''}"
    if not (bag := game.rules.bag):
        return f"{hears}, and what they see says nothing of their own hat."
    unseen = sum(sorted(bag)[-(game.menu(seat).picks or 1) :]) / (luck := game.referee.lucks([seat])[0])
    return f"{hears}, and cannot tell which of {f'{exact(unseen)} ' if luck < 1 else 'the '}unseen hats is theirs."


def _all_blind(game: Game) -> str:
    if has_hats_alone(game) and not any(game.sees):
        return "Nobody sees a hat or has anything to tell" if any(game.listens) else "Nobody sees a hat"
    learns = "sees and hears" if any(game.listens) else "sees"
    if game.rules.bag:
        return f"What a player {learns} tells them at most which other hats have left the bag"
    return f"What a player {learns} says nothing of their own hat"
