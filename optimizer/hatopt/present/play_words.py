"""An evaluation or a simulation in words."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import groupby

from hatopt.play.results import Evaluation, Simulation
from hatopt.present.numbers import decimal
from hatopt.present.phrases import amount, bracketed, counted, listing, paragraph
from hatopt.present.question.restating import heading
from hatopt.rules.numbers import Number, exact_text
from hatopt.rules.rules import Label, Rules

_MOST_BARS = 26
_BAR_WIDTH = 30
_LONGEST_FRACTION = 24
_MOST_SPELT = 12
_MOST_COUNTED = 6
WITH_COINS = " That is the score of one play, with the coins as they fell, and not the deal's mean over the coins."
_STATUS = {
    "proved": "proved optimal",
    "solver-optimal": "optimal by a solver's word, with no certificate",
    "best-found": "the best found in the time, not proved optimal",
}


def evaluation_text(rules: Rules, strategy: str, found: Evaluation) -> str:
    coins = found.randomized
    if rules.objective == "worst":
        meaning = "the mean over the coins in the adversary's best deal" if coins else "against an adversary"
    else:
        meaning = "the mean score"
    sections = {
        "Strategy": strategy,
        "Value": f"{_brief(found.value)}, {meaning}",
        "Average": f"{_brief(found.mean)} over random deals{' and coins' if coins else ''}; variance {_brief(found.variance)}",
        "Worst": f"{_brief(found.worst)} is guaranteed{' whatever the coins do' if coins else ''}{_worst_deal(found)}",
    }
    if rules.guarantee is not None:
        sections["Required"] = (
            f"{amount(rules.guarantee)} in every deal: {'kept' if found.keeps_guarantee else 'BROKEN'}"
        )
    sections["Optimum"] = _optimum(rules, found)
    return _page(rules, sections, "chance", found.distribution)


def _worst_deal(found: Evaluation) -> str:
    return "" if found.worst_deal is None else f"; a worst deal is {bracketed(found.worst_deal)}"


def _optimum(rules: Rules, found: Evaluation) -> str:
    if found.optimum_status is None:
        return "not known; try `hatopt solve`"
    if found.optimum is None:
        return f"no strategy that keeps the guarantee was found (status: {found.optimum_status})"
    text = f"{_brief(found.optimum)}, {_STATUS[found.optimum_status]}"
    if found.bound is not None and found.bound != found.optimum:
        text += f"; the checked bound is {_brief(found.bound)}"
    if found.randomized and not rules.shared_coins:
        text += ", among strategies with no coins"
    if found.gap is None:
        return f"{text}. This strategy does not compete, because it breaks the guarantee"
    if not found.gap:
        return f"{text}. This strategy matches it"
    return f"{text}. This strategy {'falls short' if found.gap > 0 else 'beats it'} by {_brief(abs(found.gap))}"


def simulation_text(rules: Rules, strategy: str, found: Simulation) -> str:
    sections = {
        "Strategy": strategy,
        "Trials": f"{found.trials:,}, with seed {found.seed}{', then interrupted' if found.interrupted else ''}",
        "Mean": f"{decimal(found.mean)}; {spread_words(found)}",
        **({} if found.exact_mean is None else {"Exact": _brief(found.exact_mean)}),
        "Variance": decimal(found.variance),
        "Least": f"{_brief(found.min)} in these trials, which is no guarantee",
    }
    if worst := found.worst_found:
        exactly = "" if found.exact_mean is None else " `hatopt evaluate` gives the exact worst."
        sections["Found"] = (
            f"{_brief(worst.score)}, by a search for a bad deal. It is a search and no proof, so there may be worse."
            f"{exactly}{WITH_COINS if found.randomized else ''} The deal is {deal_words(worst.deal)}"
        )
    if (least := rules.guarantee) is not None:
        if short := sum(trials for score, trials in found.histogram.items() if score < least):
            sections["Required"] = f"{amount(least)} in every deal: BROKEN in {counted(short, 'trial')}"
        elif worst and worst.score < least:
            sections["Required"] = f"{amount(least)} in every deal: BROKEN in the deal found"
    return _page(rules, sections, "trials", found.histogram)


def spread_words(found: Simulation) -> str:
    if not found.interval:
        return "every trial scored the same"
    return f"95% confidence interval {decimal(found.interval[0])} to {decimal(found.interval[1])}"


def deal_words(deal: tuple[Label, ...] | dict[str, Label]) -> str:
    """The whole deal. A long one has its counts first, and its runs shortened."""
    if isinstance(deal, dict) or len(deal) <= _MOST_SPELT:
        return bracketed(deal)
    runs = [(hat, len(list(run))) for hat, run in groupby(deal)]
    if len(runs) == 1:
        return f"{deal[0]} on all {len(deal):,} players"
    seats = ", ".join(f"{hat} x {length}" if length > 1 else str(hat) for hat, length in runs)
    if len(worn := Counter(deal)) > _MOST_COUNTED:
        return f"({seats})"
    return f"{listing([f'{hat} on {count:,}' for hat, count in worn.most_common()])}: by seat, ({seats})"


def progress_bar(done: int, total: int) -> str:
    return f"[{'#' * (_BAR_WIDTH * done // total):{_BAR_WIDTH}}] {100 * done // total}%  {done:,} of {total:,} trials"


def _brief(number: Number) -> str:
    return amount(number) if len(exact_text(number)) <= _LONGEST_FRACTION else f"about {decimal(number)}"


def _page(rules: Rules, sections: Mapping[str, str], unit: str, weights: Mapping[Number, Number]) -> str:
    lines = [heading(rules, every_param=True), "", *(paragraph(text, label) for label, text in sections.items()), ""]
    shown = sorted(sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_BARS])
    width, most = max(5, *(len(exact_text(score)) for score in shown)), max(weights.values())
    lines.append(f"{'score':>{width}}  {'':{_BAR_WIDTH}}  {unit}")
    for score in shown:
        bar, weight = "#" * round(Fraction(weights[score] * _BAR_WIDTH, most)), weights[score]
        label = f"{weight:,}" if isinstance(weight, int) else _brief(weight)
        lines.append(f"{exact_text(score):>{width}}  {bar:{_BAR_WIDTH}}  {label}")
    if hidden := len(weights) - len(shown):
        lines.append(f"and {counted(hidden, 'rarer score')}; --json has them all")
    return "\n".join(lines)
