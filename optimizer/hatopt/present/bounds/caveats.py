"""What is said beside a bound: that coins might pass it, and what is proved at smaller sizes."""

from fractions import Fraction

from hatopt.game.facts import scores_by_tally
from hatopt.game.game import Game
from hatopt.present.outcomes import achievement_words, is_won_or_lost
from hatopt.present.phrases import listing
from hatopt.results.kinds import StrategyResult
from hatopt.verifier.certificates import Averaging, Ceiling, Certificate, Condition
from hatopt.verifier.entry import Checked


def coin_words(game: Game, checked: Checked[StrategyResult]) -> list[tuple[str, str]]:
    """A labelled caveat, if the result sets a limit that a team with coins might pass."""
    result, rules = checked.result, game.rules
    sharing = game.script.sharing or any(act.sharing for act in game.script.acts)
    if result.strategy is None or not (sharing or (rules.objective == "worst" and not rules.shared_coins)):
        return []
    limit = result.value if result.status == "solver-optimal" else result.bound
    if limit is None or (limit == 1 and is_won_or_lost(rules)):
        return []
    if limit == result.bound and _binds_coins(game, limit, checked.certificate):
        return []
    if rules.objective != "worst" or rules.shared_coins:
        caveat = (
            "This limit is for rules without coins. If each player may toss their own, two who see the same can act "
            "differently, and the team may do better."
        )
    elif is_won_or_lost(rules):
        caveat = "Tossing coins cannot make a win certain. If the adversary does not see them, it may give a chance in every deal."
    else:
        caveat = "Tossing coins cannot raise the guarantee. If the adversary does not see them, it may raise the worst deal's average."
    return [("Coins", caveat)]


def _binds_coins(game: Game, bound: Fraction, certificate: Certificate | None) -> bool:
    """Coins change neither the best score that a deal allows nor the mean number of right guesses."""
    averaging = isinstance(certificate, Averaging)
    if isinstance(certificate, Condition | Ceiling) or (averaging and game.rules.objective == "expected"):
        return True
    return (averaging or scores_by_tally(game)) and game.referee.binds_coins(bound)


def size_words(game: Game, checked: Checked[StrategyResult]) -> list[tuple[str, str]]:
    """A heading with its text, where a gap remains."""
    result = checked.result
    if not result.best_at or result.value is None or result.status == "proved":
        return []
    sizes = [Game(entry["game"]).n for entry in result.best_at]
    players = f"up to {sizes[-1]}" if 1 < len(sizes) == sizes[-1] else listing(list(map(str, sizes)))
    known = f"This rule is proved best for {players} player{'' if sizes == [1] else 's'}."
    achieves = achievement_words(game.rules, result.value, result.bound)
    return [("Smaller", f"{known} With {game.n:,} it {achieves}, which is not proved best.")]
