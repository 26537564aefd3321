"""Scores and values as the puzzle puts them: a score that is true or false is a win or a loss."""

from hatopt.expressions.evaluate import KNOWLEDGE
from hatopt.present.numbers import readable
from hatopt.present.phrases import amount
from hatopt.rules.numbers import Number
from hatopt.rules.rules import Rules
from hatopt.rules.syntax import Node, const

_CONDITIONS = ("compare", "not", "any", "all", "prime", "distinct", *KNOWLEDGE)


def is_truth(node: Node) -> bool:
    """Whether its value is always 0 or 1."""
    match node.op:
        case "and":
            return is_truth(node.args[-1])
        case "or":
            return all(map(is_truth, node.args))
        case "&":
            return any(arg == const(1) or is_truth(arg) for arg in node.args)
        case "if":
            return all(arg in (const(0), const(1)) or is_truth(arg) for arg in node.args[1:])
    return node.op in _CONDITIONS


def is_won_or_lost(rules: Rules) -> bool:
    return rules.score is not None and is_truth(rules.score.tree)


def outcome_words(rules: Rules, score: Number) -> str:
    """What a score in one deal comes to, to follow "the team": `wins`, `loses` or `scores 3`."""
    if is_won_or_lost(rules):
        return "wins" if score else "loses"
    return f"scores {readable(score)}"


def achievement_words(rules: Rules, value: Number, *rivals: Number | None) -> str:
    """What a strategy of that value does, to follow its subject: `wins with chance 3/4 (0.75)`, `guarantees 12`."""
    number, worst = amount(value, *rivals), rules.objective == "worst"
    if not is_won_or_lost(rules):
        if not worst:
            return f"scores {number} on average"
        return f"averages at least {number} in every deal" if rules.shared_coins else f"guarantees a score of {number}"
    if value == 1:
        return "wins in every deal"
    if worst and not rules.shared_coins:
        return "loses in some deal"
    return f"wins with chance at least {number} in every deal" if worst else f"wins with chance {number}"
