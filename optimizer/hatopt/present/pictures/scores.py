"""The chance of each score, or its share of a sample, as a histogram."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from itertools import pairwise

from hatopt.game.game import Game
from hatopt.present.outcomes import is_won_or_lost, outcome_words
from hatopt.present.pictures import style
from hatopt.present.pictures.picture import Picture, Sheet
from hatopt.present.pictures.scale import scale_for
from hatopt.present.pictures.style import number
from hatopt.present.sampled_words import SampledStrategy, verdict
from hatopt.rules.numbers import Number
from hatopt.rules.rules import Rules
from hatopt.strategies.kinds import Strategy
from hatopt.strategies.performing import perform


def picture(game: Game, strategy: Strategy) -> Picture:
    found = perform(game, strategy)
    alt = f"The chance of each score. The mean is {number(found.mean)}, and the least score is {number(found.worst)}."
    if is_won_or_lost(game.rules):
        alt = f"The team wins with chance {number(found.mean)}."
    paint = partial(_paint, game.rules, found.chances, found.mean, "chance")
    return Picture("scores", style.titled(game.rules, "The outcomes"), alt, paint, len(found.chances) > 1)


def sampled_picture(own: SampledStrategy) -> Picture:
    """The axis reaches the worst score that was found, which is marked."""
    sample, least = own.sample, own.worst.score
    shares = {score: Fraction(sample.histogram.get(score, 0), sample.trials) for score in (least, *sample.histogram)}

    def paint(axes: "style.Axes", room: float) -> Sheet:
        place = scale_for(shares).place(least), float(shares[least])
        axes.annotate(
            "worst found", place, (0, 22), textcoords="offset points", size=9, arrowprops={"arrowstyle": "->"}
        )
        return _paint(own.game.rules, shares, sample.mean, "share of the sampled deals", axes, room)

    return Picture("scores", style.titled(own.game.rules, "Sampled scores"), verdict(own), paint)


def _paint(
    rules: Rules, shares: Mapping[Number, Fraction], mean: Fraction, unit: str, axes: "style.Axes", room: float
) -> Sheet:
    scale = scale_for(shares)
    scores, chances = list(map(scale.place, shares)), list(map(float, shares.values()))
    gap = min((b - a for a, b in pairwise(scores)), default=1) or 1
    span = scores[-1] - scores[0]
    width = min(room, 3.7 if span / gap < 6 else 5.4)
    labelled = (span / gap + 2) * (style.breadth(map(number, [*shares, *shares.values()])) + 0.05) < width - 0.6
    if span / gap > 150:
        axes.vlines(scores, 0, chances, color=style.BLUE, lw=1.5)
    else:
        bars = axes.bar(scores, chances, 0.7 * gap, color=style.BLUE)
        if labelled:
            box = {"fc": "white", "ec": "none", "pad": 1}
            axes.bar_label(bars, list(map(number, shares.values())), padding=3, size=9, bbox=box)
            axes.set_xticks(scores, list(map(number, shares)))
            axes.set_xlim(scores[0] - gap, scores[-1] + gap)
        elif not scale.power and all(score.denominator == 1 for score in shares):
            axes.locator_params(axis="x", integer=True)
    axes.set(ylabel=unit, ylim=(0, max(chances) * 1.12))
    if is_won_or_lost(rules):
        axes.set_xticks(scores, [outcome_words(rules, score) for score in shares])
        return Sheet(min(room, 3.4), 2.2)
    axes.axvline(scale.place(mean), color=style.ORANGE, ls="--")
    axes.set_xlabel("score" if labelled else scale.label("score"))
    return Sheet(width, 2.7, {f"mean {number(mean)}": {"ls": "--", "c": style.ORANGE}})
