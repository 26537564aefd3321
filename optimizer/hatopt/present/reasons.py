"""Why a strategy works: from its structure, from where its guesses fall, and in one deal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from hatopt.expressions.vectorize import Array
from hatopt.game.deals import fits_table, list_deals
from hatopt.game.facts import has_independent_hats
from hatopt.game.game import Game
from hatopt.game.guess_or_pass import is_guess_or_pass
from hatopt.present.moves.plays import PlayedMoves
from hatopt.present.moves.reasons import move_reasons
from hatopt.present.numbers import readable
from hatopt.present.outcomes import is_won_or_lost, outcome_words
from hatopt.present.phrases import amount, counted, listing, seat_names
from hatopt.present.rules.groups import tellings
from hatopt.present.rules.tables import Constant, Voter
from hatopt.present.worked_example import deal_name, deals_to_play, names_hats, played, worked_example
from hatopt.rules.numbers import Number, size_text
from hatopt.strategies import kinds
from hatopt.strategies.performing import perform
from hatopt.strategies.traces import PlanTrace

Tallies = Counter[tuple[int, int]]
"""By the numbers right and wrong."""

_MOST_LINES = 8
_WIDEST_SYNDROME = 20
_MOST_COUNTED = 10**15
"""Larger counts of deals are shown as powers of ten, which do not add up."""


def why_it_works(game: Game, plan: kinds.Strategy, with_example: bool = True) -> str:
    if isinstance(plan, kinds.Mixture):
        return _mixture(game, plan)
    trace = played(game, plan, deals_to_play(game))
    if isinstance(trace, PlanTrace):
        lines = _reasons(trace)
    else:
        lines = [*move_reasons(game, trace.plan), _score_chances(game, perform(game, plan).weights)]
    row = _example(trace)
    example = [f"Take {deal_name(trace, row)}.", worked_example(trace, row)] if with_example else []
    return "\n".join([*lines, *example])


def _example(trace: PlanTrace | PlayedMoves) -> int:
    """A best deal or, where the worst one sets the value, a worst one. If it can, it has a guess and unlike hats."""
    game, scores, worst = trace.game, trace.scores, trace.game.rules.objective == "worst"
    rows = np.arange(len(scores))
    if worst or is_won_or_lost(game.rules):
        rows = rows[scores == (scores.min() if worst else scores.max())]
    if isinstance(trace, PlanTrace):
        for teaches in trace.guessed.sum(axis=1) > 0, np.ptp(trace.hats[:, : game.n], axis=1) > 0:
            rows = rows[teaches[rows]] if teaches[rows].any() else rows
    rows = rows[scores[rows] == scores[rows].max()]
    return int(rows[len(rows) // 3])


def _reasons(trace: PlanTrace) -> list[str]:
    """The rule's own reasons and what they come to or, for want of them, how the guesses fall."""
    game = trace.game
    lines = _structure(game, trace.plan) if names_hats(game) else []
    if piles := _piles(trace):
        return [*lines, piles]
    if not lines and names_hats(game) and fits_table(game) and len(ways := _spread(trace)) <= _MOST_LINES:
        return ["The rule makes the guesses fall together in these ways only:", *ways]
    weights = perform(game, trace.plan).weights
    if not lines or (len(weights) > 1 and game.rules.objective != "worst"):
        return [*lines, _score_chances(game, weights)]
    if len(tellings(game, trace.plan)) > 1 and not is_won_or_lost(game.rules):
        lines.append(f"Together, the team scores at least {readable(min(weights))} in every deal.")
    return lines


def more_plays(game: Game, plan: kinds.Moves) -> str:
    """A few deals worked through, of the best, worst and middle scores, besides the one in `why_it_works`."""
    trace = played(game, plan, deals_to_play(game))
    by_score = np.argsort(trace.scores, kind="stable").tolist()
    rows = dict.fromkeys([by_score[-1], by_score[0], by_score[len(by_score) // 2]])
    rows.pop(_example(trace), None)
    return "\n".join(f"Take {deal_name(trace, row)}.\n{worked_example(trace, row)}" for row in rows)


def _score_chances(game: Game, weights: Mapping[Number, int]) -> str:
    total, scores = sum(weights.values()), sorted(weights, reverse=True)
    if len(scores) == 1:
        return f"The team {outcome_words(game.rules, scores[0])} in every deal."
    lead = "On random deals the" if game.rules.objective == "worst" else "The"
    if is_won_or_lost(game.rules):
        rare, usual = sorted(scores, key=weights.__getitem__)
        chance, rules = readable(Fraction(weights[rare], total)), game.rules
        return f"{lead} team {outcome_words(rules, rare)} with chance {chance}, and otherwise {outcome_words(rules, usual)}."
    if len(scores) > _MOST_LINES:
        return f"The score runs from {readable(scores[-1])} to {readable(scores[0])}."
    shares = (f"{readable(score)} with chance {readable(Fraction(weights[score], total))}" for score in scores)
    return f"{lead} score is {listing(shares)}."


def _structure(game: Game, plan: kinds.Strategy) -> list[str]:
    """The reason of each group that has one. Groups with the same reason share a paragraph."""
    alike: dict[str, list[Sequence[int]]] = {}
    apart = []
    for group in tellings(game, plan):
        if isinstance(group, Constant | Voter):
            apart.append(group.reason())
        else:
            alike.setdefault(group.reason(), []).append(group.seats)
    if alike.pop("", None) and not alike:
        return []
    lines = []
    for words, groups in alike.items():
        if len(groups) > 1:
            lines.append(f"There are {len(groups)} groups of {len(groups[0])}, which each play alone. {words}")
        else:
            lines.append(
                f"Look at {seat_names(game.players, groups[0])} alone. {words}" if len(groups[0]) < game.n else words
            )
    return [*lines, *apart]


def _counted_tallies(trace: PlanTrace) -> Tallies | None:
    """The number of deals with each tally: from the list, or by syndromes for one cover beside players who pass."""
    game = trace.game
    if fits_table(game):
        right = trace.right.sum(axis=1)
        return Counter(zip(right.tolist(), (trace.guessed.sum(axis=1) - right).tolist()))
    active = [block for block in kinds.groups(trace.plan, range(game.n)) if block.strategy != kinds.Fixed(None)]
    if not (has_independent_hats(game) and len(active) == 1 and isinstance(cover := active[0].strategy, kinds.Cover)):
        return None
    columns = [int(column, 2) for column in cover.columns] or [1 << k for k in range(len(active[0].seats))]
    if max(columns).bit_length() > _WIDEST_SYNDROME:
        return None
    span, words = np.zeros(1, np.int64), [int(word, 2) for word in cover.lost]
    for column in columns:
        span = span if column in span else np.concatenate([span, span ^ column])
    lost = np.isin(span, words)
    speakers = np.sum([np.isin(span ^ column, words) != lost for column in columns], axis=0)
    found = Counter(zip((speakers * ~lost).tolist(), (speakers * lost).tolist()))
    return Counter({tally: count * (game.deals_at_most // len(span)) for tally, count in found.items()})


def _piles(trace: PlanTrace) -> str:
    """In guess-or-pass with equally likely deals, how the wrong guesses share their deals. Empty if they do not."""
    game = trace.game
    if not (is_guess_or_pass(game) and game.deals_at_most < _MOST_COUNTED):
        return ""
    if len(set(list_deals(game).weights.tolist() if fits_table(game) else game.odds[0].values())) > 1:
        return ""
    tallies, won, spoilt = _counted_tallies(trace) or Tallies(), Counter[int](), Counter[int]()
    for (hits, misses), count in tallies.items():
        if hits or misses:
            (spoilt if misses else won)[misses or hits] += count
    if not won or max(spoilt, default=0) < 2:
        return ""
    right, wrong = (sum(tally[k] * count for tally, count in tallies.items()) for k in (0, 1))
    silent = f" In {counted(tallies[0, 0], 'deal')} nobody speaks, which loses too." if tallies[0, 0] else ""
    return (
        f"Over all {counted(tallies.total(), 'deal')}, the guesses are right {size_text(right)} times and wrong "
        f"{size_text(wrong)} times. But the wrong ones pile up on {counted(spoilt.total(), 'sacrificed deal')}"
        f"{_each(spoilt)}, while the right ones win {counted(won.total(), 'deal')}{_each(won)}.{silent}"
    )


def _each(guesses: Counter[int]) -> str:
    least, most = min(guesses), max(guesses)
    return (
        f", {least} to each"
        if least == most
        else f", with {least} {'or' if most == least + 1 else 'to'} {most} in each"
    )


def _spread(trace: PlanTrace) -> list[str]:
    """A line for each number right and wrong that the plan can give."""
    game, deals, hits = trace.game, list_deals(trace.game), trace.right.sum(axis=1)
    misses, lines = trace.guessed.sum(axis=1) - hits, []
    scored = is_won_or_lost(game.rules) or (trace.scores != hits).any()
    for right, wrong in sorted(set(zip(hits.tolist(), misses.tolist())), reverse=True):
        rows = (hits == right) & (misses == wrong)
        scores = set(trace.scores[rows].tolist())
        end = f": the team {outcome_words(game.rules, min(scores))}" if len(scores) == 1 and scored else ""
        often = f"with chance {readable(Fraction(int(deals.weights[rows].sum()), deals.total))}"
        often = f"in {counted(int(rows.sum()), 'deal')}" if game.rules.objective == "worst" else often
        lines.append(f"- {right} right and {wrong} wrong{_which(trace, rows)}, {often}{end}")
    return lines


def _which(trace: PlanTrace, rows: Array) -> str:
    """Those deals by the number of hats in the second of two colours, if that tells them from the rest."""
    game = trace.game
    counts = trace.hats[:, : game.n].sum(axis=1)
    if len(game.rules.colors) != 2 or rows.all() or np.isin(counts[~rows], own := np.unique(counts[rows])).any():
        return ""
    return f" when the number of {game.rules.colors[1]} hats is {listing(own.tolist(), 'or')}"


def _mixture(game: Game, mixture: kinds.Mixture) -> str:
    hats = list_deals(game).hats
    traces = [(chance, played(game, plan, hats)) for chance, plan in mixture.parts]
    means = sum((chance * own.scores for chance, own in traces), np.zeros(len(hats), object))
    row, least, first = int(means.argmin()), means.min(), traces[0][1]
    by_score = Counter[Number]()
    for chance, own in traces:
        by_score.update({own.scores[row]: chance})
    alone = max(own.scores.min() for _, own in traces)
    shares = (f"{readable(score)} with chance {readable(by_score[score])}" for score in sorted(by_score, reverse=True))
    fares = f"it scores {listing(shares)}"
    if is_won_or_lost(game.rules):
        fares = f"the team wins it with chance {readable(by_score[1])}"
    beaten = (
        "pick a deal that it loses"
        if is_won_or_lost(game.rules) and not alone
        else f"hold it to {readable(alone)} or less"
    )
    dealt = "the deal is" if game.rules.unknowns else "the hats are"
    return (
        f"An adversary who knew which plan is played could {beaten}. But {dealt} chosen "
        f"without seeing the coins, so what counts is a deal's average over the plans. That is "
        f"{'exactly' if least == means.max() else 'at least'} {amount(least)} in each of the {counted(len(hats), 'deal')}.\n"
        f"Take {deal_name(first, row)}. Over the coins {fares}. Under plan 1:\n{worked_example(first, row)}"
    )
