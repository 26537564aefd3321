"""A user's own strategy in a game too large for an exact value: what a sample and a search for a bad deal found."""

from dataclasses import dataclass

from hatopt.game.game import Game
from hatopt.play.results import Simulation, WorstFound
from hatopt.present.moves.plays import PlayedMoves
from hatopt.present.numbers import decimal
from hatopt.present.phrases import amount, paragraph, some
from hatopt.present.play_words import WITH_COINS, deal_words, spread_words
from hatopt.present.question.restating import heading, question
from hatopt.present.text import Sections
from hatopt.present.worked_example import names_hats, worked_example
from hatopt.results.kinds import StrategyResult
from hatopt.rules.numbers import Json, exact_text
from hatopt.strategies.traces import PlanTrace
from hatopt.verifier.entry import Checked

_MOST_NAMED = 8


@dataclass(frozen=True)
class SampledStrategy:
    game: Game
    sample: Simulation
    worst: WorstFound
    trace: PlanTrace | PlayedMoves
    """The play of that one deal."""
    best: Checked[StrategyResult] | None
    """None if no search was made."""

    @property
    def breaks_guarantee(self) -> bool:
        return self.game.rules.guarantee is not None and self.worst.score < self.game.rules.guarantee

    def to_json(self) -> Json:
        """As for an `OwnStrategy`, with null for what a sample cannot tell."""
        best = self.best.result if self.best else None
        optimum, bound = (best.value, best.bound) if best else (None, None)
        numbers = {"value": None, "optimum": optimum, "bound": bound, "gap": None}
        return {key: None if number is None else exact_text(number) for key, number in numbers.items()} | {
            "optimum_status": best.status if best else None,
            "keeps_guarantee": False if self.breaks_guarantee else None,
            "sampled": self.sample.to_json(),
        }


def sampled_explained(own: SampledStrategy) -> Json:
    rules = own.game.rules
    passages = [(heading(rules), question(rules)), ("Your strategy, sampled", verdict(own)), *sampled_sections(own)]
    return {
        "text": "\n\n".join(f"{title}\n{paragraph(words)}" for title, words in passages),
        "steps": [],
        "strategy": None,
        "sections": [{"heading": title, "text": words} for title, words in passages],
        "own": own.to_json(),
    }


def verdict(own: SampledStrategy) -> str:
    """The sampled figures, the least score that was found, and the best that is known."""
    sample = own.sample
    return (
        f"The game is too large for an exact value, so these figures are sampled. In {sample.trials:,} random deals "
        f"the mean score is {decimal(sample.mean)} ({spread_words(sample)}), and the least is {amount(sample.min)}. "
        f"A search for a bad deal found one that scores {amount(own.worst.score)}. "
        f"It is a search and no proof, so there may be worse.{_meaning(own)}{_rival(own)}"
    )


def _meaning(own: SampledStrategy) -> str:
    rules, coins = own.game.rules, WITH_COINS if own.sample.randomized else ""
    if own.breaks_guarantee:
        return f"{coins} That breaks the guarantee of {rules.guarantee}, so the strategy does not count."
    if rules.objective == "worst" and not coins:
        return f" So against an adversary your strategy's value is at most {amount(own.worst.score)}."
    return coins


def _rival(own: SampledStrategy) -> str:
    if own.best is None or (best := own.best.result).value is None:
        return ""
    if best.status == "proved":
        return f" The best possible value is {amount(best.value)}."
    limit = "" if best.bound is None else f", and nothing beats {amount(best.bound, best.value)}"
    return f" The best value found is {amount(best.value, best.bound)}{limit}."


def sampled_sections(own: SampledStrategy) -> Sections:
    trace, lead = own.trace, f"The deal is {deal_words(own.worst.deal)}."
    if isinstance(trace, PlanTrace) and names_hats(own.game):
        missed = (trace.guessed[0] & ~trace.right[0]).tolist()
        if wrong := [name for name, miss in zip(own.game.players, missed) if miss]:
            lead += f" Wrong in it: {some(wrong[:_MOST_NAMED], len(wrong), _MOST_NAMED)}."
    return [("The worst deal found", f"{lead}\n{worked_example(trace, 0)}")]
