"""The explanation of any result, as text and as data."""

from collections.abc import Sequence

from hatopt.deduction.stories.story import Story
from hatopt.game.game import Game
from hatopt.present.bounds.arguments import argument, bound_heading
from hatopt.present.bounds.caveats import coin_words, size_words
from hatopt.present.outcomes import achievement_words
from hatopt.present.own_words import OwnStrategy, distance, own_play, plans_compared
from hatopt.present.paradox import paradox_words
from hatopt.present.phrases import paragraph
from hatopt.present.plan_answers import strategy_answer
from hatopt.present.question.restating import description, restate
from hatopt.present.reasoning.answers import deduction_answer
from hatopt.present.reasoning.data import derivation_json, step_json
from hatopt.present.reasoning.grid_words import grid_words
from hatopt.present.reasoning.telling import story_words
from hatopt.present.reasons import why_it_works
from hatopt.present.replay import Replay
from hatopt.present.short_rules import shorter_rule_words
from hatopt.present.strategy_words import strategy_words
from hatopt.present.text import Sections
from hatopt.results.kinds import BagsResult, DeductionResult, DialogueResult, Result, StrategyResult
from hatopt.rules.numbers import Json
from hatopt.strategies.alternatives import Alternative, Rotation
from hatopt.strategies.kinds import Mixture
from hatopt.verifier.entry import Checked


def deduction_explained(
    game: Game, story: Story, result: DeductionResult | DialogueResult | BagsResult, seat: int | None
) -> Json:
    """The `text`, the `steps`, and the reasoning as data."""
    paragraphs = story_words(story, result, seat)
    asked = "\n".join(posed(game, result))
    text = "\n\n".join(
        map(paragraph, [asked, deduction_answer(game, result), *paragraphs[:1], *grid_words(story), *paragraphs[1:]])
    )
    return {"text": text, "steps": [step_json(game, step) for step in story.steps], **derivation_json(story)}


def strategy_explained(game: Game, checked: Checked[StrategyResult], reasoning: Sections) -> Json:
    """The `text`, its `sections`, and the `strategy` that the rule is rendered from."""
    answer = "The answer", strategy_answer(game.rules, checked.result)
    return _as_json([posed(game, checked.result), answer, *reasoning, *coin_words(game, checked)], checked.result)


def own_explained(own: OwnStrategy) -> Json:
    result = own.checked.result
    passages = [posed(own.game, result), ("How it compares", distance(own)), *plans_compared(own), *own_reasons(own)]
    return _as_json(passages, result) | {"own": own.to_json()}


def posed(game: Game, result: Result) -> tuple[str, str]:
    """A title, and the question after the puzzle's own description."""
    title, question = restate(game, result)
    story = " ".join(description(game.rules).split())
    return title, f"{story}\nIn full: {question}" if story else question


def _as_json(passages: Sections, result: StrategyResult) -> Json:
    return {
        "text": "\n\n".join(f"{heading}\n{paragraph(words)}" for heading, words in passages),
        "steps": [],
        "strategy": result.strategy and dict(result.strategy),
        "sections": [{"heading": heading, "text": words} for heading, words in passages],
    }


def own_reasons(own: OwnStrategy) -> Sections:
    """How a user's own strategy plays, and then the reason for the bound."""
    if not (best := own.best) or best.result.bound is None:
        return own_play(own)
    why = argument(own.game, best, "the best strategy found")
    return [*own_play(own), ("How good can a plan be?", why), *coin_words(own.game, best)]


def sections(
    game: Game,
    checked: Checked[StrategyResult],
    replaced: bool = False,
    alternatives: Sequence[Alternative] | None = None,
    paradox: tuple[Replay, Rotation] | None = None,
) -> Sections:
    """The sections on a result's strategy and its bound.

    `replaced` says that the strategy is a simpler one than the user's result holds. `alternatives` are for one that
    takes long to say, and `paradox` for one that beats the odds.
    """
    result, why = checked.result, argument(game, checked)
    if (plan := result.plan) is None or result.value is None:
        return [("Why", why)] if result.status == "infeasible" else []
    rule = "these plans: the mix" if isinstance(plan, Mixture) else "this rule: it"
    replayed = f"{rule} {achievement_words(game.rules, result.value, result.bound)}."
    if replaced:
        replayed += " It stands in for the result's own strategy, which has the same value."
    passages = [
        ("The rule", f"{strategy_words(game, plan)}\nThe verifier replayed {replayed}"),
        ("Why it works", why_it_works(game, plan)),
    ]
    if alternatives is not None:
        passages.append(("A shorter rule", shorter_rule_words(game, plan, result.value, alternatives)))
    passages += [(bound_heading(result), why), *size_words(game, checked)]
    if paradox:
        passages.append(("Why this is no fallacy", paradox_words(*paradox)))
    return passages
