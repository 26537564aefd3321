"""A seat in a game of moves: each choice that the plan makes there, and how the play goes."""

import numpy as np

from hatopt.game.game import Game
from hatopt.present.move_plays import PlayedMoves
from hatopt.present.move_values import spelt
from hatopt.present.move_views import in_round, learnt_in_play, taken_words
from hatopt.present.page.seats import MOST_OPTIONS, RULE, Judge, Question, seats_json, some_deals
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Deal
from hatopt.runtime.errors import TooLarge
from hatopt.strategies.kinds import Mixture, Moves, Strategy, plans
from hatopt.strategies.moves import MoveRow


def move_seats(game: Game, strategy: Strategy, judge: Judge = RULE) -> Json | None:
    deals, drawn = some_deals(game), [plan for _, plan in plans(strategy) if isinstance(plan, Moves)]
    hats = np.array(deals) - [part.low for part in game.rules.parts]
    played = [PlayedMoves(game, plan, hats) for plan in drawn[: len(deals)]]

    def asked(deal: Deal, seat: int) -> list[Question]:
        number = deals.index(deal)
        own = played[number % len(played)]
        coins = [f"The coins pick plan {number % len(played) + 1}."] if isinstance(strategy, Mixture) else []
        rows = [row for row in own.trace.rows_in(number) if row.choice.seat == seat]
        ending = [f"By the rule, the whole play is:\n{own.told(number)}"]
        goes_on = ["The play goes on from the rule's choice."]
        return [_question(game, row, coins, ending if row is rows[-1] else goes_on) for row in rows]

    return seats_json(game, lambda seat: deals, asked, judge)


def _question(game: Game, row: MoveRow, coins: list[str], why: list[str]) -> Question:
    choice, situation, options, taken = row
    if len(options) > MOST_OPTIONS:
        raise TooLarge(f"a page offers at most {MOST_OPTIONS} options")
    facts = [clue.has(spelt(words)) for clue, words in learnt_in_play(game, choice, situation).items()]
    known = [f"You know that {fact}." for fact in facts]
    ask = f"What do you choose for {choice.act.name}{in_round(choice.act)}?" if choice.act else "What do you say?"
    words = [spelt(taken_words(game, choice, option)) for option in options]
    return Question(coins + known, ask, words, [options.index(taken)], why)
