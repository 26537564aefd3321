"""Why beating the odds at guess-or-pass is no gambler's fallacy, from a replay of the strategy."""

from fractions import Fraction

from hatopt.game.facts import has_fair_hats
from hatopt.game.game import Game
from hatopt.game.guess_or_pass import is_guess_or_pass
from hatopt.present.numbers import readable
from hatopt.present.outcomes import achievement_words
from hatopt.present.phrases import listing
from hatopt.present.replay import Replay
from hatopt.strategies.alternatives import Rotation
from hatopt.strategies.traces import tally

_MOST_DEALS = 4096


def beats_the_odds(replay: Replay) -> bool:
    """Whether, in a small game of fair hats, the team wins more often than a single guess would."""
    game = replay.game
    if not has_fair_hats(game) or game.deals_at_most > _MOST_DEALS or not is_guess_or_pass(game):
        return False
    won = sum(right > 0 and not wrong for right, wrong in _tallies(replay))
    return won * len(game.odds[0]) > len(replay.plays)


def _tallies(replay: Replay) -> list[tuple[int, int]]:
    return [tally(deal, said) for deal, said, _ in replay.plays.values()]


def paradox_words(replay: Replay, rotation: Rotation) -> str:
    """For a plan that beats the odds."""
    tallies = _tallies(replay)
    right, wrong = map(sum, zip(*tallies))
    share = Fraction(right, right + wrong)
    return (
        "The other hats say nothing about your own: to think otherwise is the gambler's fallacy. "
        f"Over all {len(tallies):,} deals the players make {right + wrong:,} guesses, of which {right:,} are right and {wrong:,} wrong: "
        f"a guess is still right {'half' if share * 2 == 1 else readable(share) + ' of'} the time. "
        f"The plan only crowds the wrong guesses into a few deals, and spreads out the right ones.{_rotation(replay.game, rotation)}"
    )


def _rotation(game: Game, rotation: Rotation) -> str:
    """A paragraph, if the first player ever guesses."""
    answers, first = rotation.table.players[0].answers, game.players[0]
    if not (guesses := {view: answer for view, answer in answers.items() if answer is not None}):
        return ""
    swapped = listing(game.rules.hat_name(hat) for hat in list(game.odds[0])[:2])
    copies = all(set(view.split()) == {str(answer)} for view, answer in guesses.items())
    change = (
        f"On seeing hats that are alike, {first} now guesses the same colour, not the other"
        if copies
        else f"Where {first} named one of the two, they now name the other"
    )
    return (
        f'\nNor is any colour "due". Rotate the plan: let everyone swap {swapped} on {first}\'s hat in their minds. '
        f"{change}. The others read {first}'s hat the other way round too, and the team still "
        f"{achievement_words(game.rules, rotation.value)}."
    )
