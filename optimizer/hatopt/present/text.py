"""A result as text: the question, then what was found."""

from collections.abc import Sequence
from typing import assert_never, cast

from hatopt.game.facts import has_full_sight
from hatopt.game.game import Game
from hatopt.present.bounds.arguments import reason
from hatopt.present.bounds.caveats import coin_words, size_words
from hatopt.present.numbers import readable
from hatopt.present.optima_words import optima_words
from hatopt.present.phrases import (
    amount,
    bracketed,
    counted,
    paragraph,
    printable,
    some,
)
from hatopt.present.plan_answers import strategy_answer
from hatopt.present.question.restating import restate
from hatopt.present.reasoning.answers import dialogue_findings, turns_findings
from hatopt.present.strategy_words import strategy_words
from hatopt.results.kinds import BagsResult, DeductionResult, DialogueResult, Result, StrategyResult
from hatopt.rules.numbers import exact_text
from hatopt.verifier.entry import Checked

AnyKind = StrategyResult | DeductionResult | DialogueResult | BagsResult
Sections = list[tuple[str, str]]
"""Each is a label or a heading, with its text."""

STATUSES = {
    "proved": "proved: the verifier checked that the value equals the bound",
    "solver-optimal": "solver-optimal: a solver says that nothing is better, but there is no certificate of that",
    "best-found": "best-found: a better strategy may exist",
    "infeasible": "infeasible: the verifier checked that no strategy keeps the guarantee",
    "solver-infeasible": "solver-infeasible: a solver says that no strategy keeps the guarantee, with no certificate",
    "unknown": "unknown: no strategy that keeps the guarantee was found, but one may exist",
}
_MOST_LISTED = 30


def result_text(game: Game, checked: Checked[Result], verbose: bool) -> str:
    title, asked = restate(game, result := checked.result)
    found = findings(game, checked)
    if isinstance(result, StrategyResult) and result.interrupted:
        found.append(("Stopped", "The run was interrupted."))
    if verbose:
        params = ", ".join(f"{name} = {exact_text(value)}" for name, value in game.rules.params.items())
        found += [
            ("Params", params or "none"),
            ("Engine", f"{' '.join(result.engine.split())} (this label is not checked)"),
        ]
    lines = [title, paragraph(asked), "", *(paragraph(text, f"{label}:") for label, text in found)]
    if isinstance(result, StrategyResult) and result.optima:
        lines.append(optima_words(game, dict(result.optima)))
    return printable("\n".join(lines))


def findings(game: Game, checked: Checked[Result]) -> Sections:
    """What the verifier checked, and nothing else that the result records."""
    match result := result_in(checked):
        case StrategyResult():
            return _strategy(game, cast(Checked[StrategyResult], checked))
        case DeductionResult():
            return turns_findings(game, result)
        case DialogueResult():
            return dialogue_findings(game, result)
        case BagsResult():
            return _bags(game, result)
        case _:
            assert_never(result)


def result_in(checked: Checked[Result]) -> AnyKind:
    assert isinstance(checked.result, AnyKind)
    return checked.result


def _strategy(game: Game, checked: Checked[StrategyResult]) -> Sections:
    result, why = checked.result, reason(game, checked, brief=True)
    both = result.value, result.bound
    value, bound = ("none" if number is None else amount(number, *both) for number in both)
    if result.mean is not None and result.mean != result.value:
        value += f"; on average {amount(result.mean, *both)}"
    elif result.worst is not None and game.rules.guarantee is not None:
        value += f"; never below {readable(result.worst, *both)}"
    return [
        ("Answer", strategy_answer(game.rules, result)),
        *([("Strategy", strategy_words(game, plan))] if (plan := result.plan) else []),
        *[("Value", value), ("Bound", bound), ("Why", why), ("Status", STATUSES[result.status])],
        *coin_words(game, checked),
        *size_words(game, checked),
    ]


def _bags(game: Game, result: BagsResult) -> Sections:
    def listed(bags: Sequence[Sequence[int]], most: int) -> str:
        words = [
            bracketed(f"{count} {name}" for count, name in zip(bag, game.rules.colors))
            if isinstance(result.game["colors"], list)
            else bracketed(bag, ",")
            for bag in bags[:most]
        ]
        return some(words, len(bags), most)

    if result.max_total is None:
        return [("Answer", "No such bag always wins.")]
    why = "The verifier played out every bag, and no larger one always wins."
    if has_full_sight(game):
        why = (
            f"With full sight a bag always wins just when fewer than {game.n} of its hats lie outside its commonest "
            "colour. The verifier applied that rule, and no larger bag meets it."
        )
    winning = "Too many to list."
    if result.winning:
        winning = f"{counted(len(result.winning), 'bag')} in all: {listed(result.winning[::-1], _MOST_LISTED)}."
    return [
        ("Answer", f"{counted(result.max_total, 'hat')}, by {listed(result.bags, _MOST_LISTED)}."),
        ("Why", why),
        ("Winning", winning),
    ]
