"""The answer to a strategy game's question, in a sentence or two."""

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
    is_vacuous = result.bound is None or (is_won_or_lost(rules) and result.bound >= 1)
    limit = "" if is_vacuous else f" No plan can pass {amount(result.bound or 0, value)}."
    return f"The best plan found {does}. {doubt}{limit}"
