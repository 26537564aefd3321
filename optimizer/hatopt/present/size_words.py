"""What is proved of a rule at smaller sizes, in a sentence."""

from hatopt.game.game import Game
from hatopt.present.outcomes import achievement_words
from hatopt.present.phrases import listing
from hatopt.results.kinds import StrategyResult
from hatopt.verifier.entry import Checked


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
