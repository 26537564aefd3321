"""Why a result's bound holds, in brief or at length, and what is still open."""

from collections import Counter
from fractions import Fraction

import numpy as np

from hatopt.game.deals import list_deals
from hatopt.game.facts import has_full_sight
from hatopt.game.game import Game
from hatopt.present.bounds.conclusions import limit
from hatopt.present.bounds.lost_deals import (
    first_guess_words,
    has_simple_count,
    simple_bound,
    simple_count,
    van_wee_words,
)
from hatopt.present.bounds.luck import averaging_words, first_speaker_words
from hatopt.present.bounds.prices import hall_words, levels_words
from hatopt.present.bounds.searches import search_words
from hatopt.present.numbers import exact
from hatopt.present.outcomes import achievement_words, is_won_or_lost
from hatopt.present.phrases import capitalized, counted, some
from hatopt.results.kinds import StrategyResult
from hatopt.verifier.certificates import (
    Adversary,
    Averaging,
    Ceiling,
    Certificate,
    Condition,
    FirstGuess,
    FirstSpeaker,
    Hall,
    Levels,
    VanWee,
)
from hatopt.verifier.entry import Checked

_MOST_NAMED_DEALS = 4


def bound_heading(result: StrategyResult) -> str:
    return "Why nothing does better" if result.status == "proved" else "Could anything do better?"


def argument(game: Game, checked: Checked[StrategyResult], rule: str = "this rule") -> str:
    """Why nothing beats the bound, and what is still open."""
    result, why = checked.result, reason(game, checked, brief=False)
    if result.value is None or result.status == "proved":
        return why
    reached = f"{capitalized(rule)} {achievement_words(game.rules, result.value, result.bound)}."
    if result.status == "solver-optimal":
        return f"{why}\n{reached} A solver reports that nothing beats it, but left no proof for the verifier to check."
    return f"{why}\n{reached} Nothing here shows that it is the best: a better plan may exist."


def reason(game: Game, checked: Checked[StrategyResult], brief: bool) -> str:
    """Why nothing beats the bound. In brief it is a single paragraph."""
    result, certificate = checked.result, checked.certificate
    if checked.left_out:
        return "The result has a long proof of a bound, which is left out until `hatopt verify` has checked it on this machine."
    if certificate is None:
        return "No bound was certified."
    if result.bound == 1 and (is_won_or_lost(game.rules) or isinstance(certificate, Condition)):
        return (
            "Nothing can beat winning every deal."
            if result.value == 1
            else "Nothing was proved that rules out winning every deal."
        )
    return _reason(game, certificate, result.bound, result.value, brief)


def _reason(game: Game, certificate: Certificate, bound: Fraction | None, value: Fraction | None, brief: bool) -> str:
    counts = bound is not None and has_simple_count(game)
    if counts and bound == simple_bound(game):
        return simple_count(game)
    claim = limit(game, bound, value)
    match certificate:
        case Condition() | Ceiling():
            return _ceiling(game, claim)
        case Averaging():
            return averaging_words(game, certificate, bound)
        case FirstSpeaker(seat=seat):
            return first_speaker_words(game, seat, bound)
        case FirstGuess():
            return first_guess_words(game, bound, brief)
        case VanWee() if bound is not None:
            return van_wee_words(game, bound, brief)
        case Adversary():
            return _adversary(game, certificate, bound, value, brief)
        case Levels() if words := levels_words(game, certificate, bound):
            return (
                f"Keeping the guarantee in the rare deals costs right guesses in the common ones: {claim}."
                if brief
                else words
            )
        case Hall() if words := hall_words(game, certificate, bound):
            return words
    search = search_words(game, certificate, claim, brief)
    if counts and not brief and has_full_sight(game) and bound is not None and bound < simple_bound(game):
        return f"{simple_count(game)}\nThe true limit is lower still. {search}"
    return search


def _ceiling(game: Game, claim: str) -> str:
    if game.referee.scores_by_spans():
        return f"Let each part of the score be as favourable as it can. Even then, {claim}."
    return f"Suppose that the players could all see the whole deal. Even then, {claim}."


def _adversary(game: Game, certificate: Adversary, bound: Fraction | None, value: Fraction | None, brief: bool) -> str:
    drawn = Game.refereed_by(game.referee.ordinary(certificate.weights))
    return (" " if brief else "\n").join(
        [
            f"Let the adversary draw the deal at random: {_draw(game, certificate.weights)}. Take any plan without coins.",
            _reason(drawn, certificate.certificate, bound, value, brief),
            "Coins only pick among such plans, so they do no better on average, and some deal is no better than the average.",
        ]
    )


def _draw(game: Game, weights: list[int]) -> str:
    used, total = Counter(filter(None, weights)), sum(weights)
    if used.total() > _MOST_NAMED_DEALS or used.total() == len(weights):
        chances = ((count, exact(Fraction(weight, total))) for weight, count in sorted(used.items()))
        return some([f"{counted(count, 'deal')} with chance {chance} each" for count, chance in chances])
    deals = list_deals(game).hats + np.array([part.low for part in game.rules.parts])
    return some(
        [f"{game.rules.deal_text(deal)} with chance {Fraction(w, total)}" for deal, w in zip(deals, weights) if w]
    )
