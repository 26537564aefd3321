"""The answer to a strategy game's question, in a sentence or two."""

from fractions import Fraction

from hatopt.present.numbers import decimal, readable
from hatopt.present.outcomes import achievement_words, is_won_or_lost
from hatopt.present.phrases import amount
from hatopt.results.kinds import StrategyResult
from hatopt.rules.rules import Rules

_NO_PLAN = {
    "infeasible": "No plan keeps the guarantee.",
    "solver-infeasible": "A solver says that no plan keeps the guarantee, but nothing has checked that.",
    "unknown": "No plan that keeps the guarantee was found, but one may exist.",
}
_SOLVERS_WORD = "A solver says that none is better, but nothing has checked that."


def strategy_answer(rules: Rules, result: StrategyResult) -> str:
    if (value := result.value) is None:
        return _NO_PLAN[result.status]
    does = achievement_words(rules, value, result.bound)
    is_yes_or_no = is_won_or_lost(rules) and rules.objective == "worst" and not rules.shared_coins
    if result.status == "proved":
        if is_yes_or_no:
            return f"Yes: the best plan {does}." if value else f"No: every plan {does}."
        return f"The best plan {does}."
    doubt = "A better one may exist." if result.status == "best-found" else _SOLVERS_WORD
    return f"The best plan found {does}. {doubt}{_limit(rules, value, result.bound)}"


def _limit(rules: Rules, value: Fraction, bound: Fraction | None) -> str:
    """A sentence, unless the bound says nothing. One that needs a power is left to its argument, and rounded here."""
    if bound is None or (is_won_or_lost(rules) and bound >= 1):
        return ""
    shown = f"about {decimal(bound, value)}" if "^" in readable(bound) else amount(bound, value)
    return f" No plan can do better than {shown}."
