"""A seat in a game of moves: what the player knows, what the rule makes of it, and what comes of each option."""

import numpy as np

from hatopt.expressions.vectorize import Array
from hatopt.game.deals import list_deals
from hatopt.game.game import Game
from hatopt.present.moves.formulas import doing, sentence
from hatopt.present.moves.plans import aim_words
from hatopt.present.moves.plays import PlayedMoves
from hatopt.present.moves.stating import Aim, Stated, stated
from hatopt.present.moves.values import spelt
from hatopt.present.moves.views import Clue, choices_known, for_move, in_round, owned, seen_clues, taken_words
from hatopt.present.outcomes import is_won_or_lost, outcome_words
from hatopt.present.page.seats import MOST_OPTIONS, RULE, Judge, Question, practice_deals, seats_json
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Deal
from hatopt.runtime.errors import TooLarge
from hatopt.strategies.kinds import Mixture, Moves, Strategy, plans
from hatopt.strategies.moves import MoveRow


def move_seats(game: Game, strategy: Strategy, judge: Judge = RULE) -> Json | None:
    deals, drawn = practice_deals(game), [plan for _, plan in plans(strategy) if isinstance(plan, Moves)]
    hats, mixed = np.array(deals) - [part.low for part in game.rules.parts], isinstance(strategy, Mixture)
    played = [(PlayedMoves(game, plan, hats), stated(game, plan)) for plan in drawn[: len(deals)]]

    def asked(deal: Deal, seat: int) -> list[Question]:
        number = deals.index(deal)
        own, said = played[number % len(played)]
        row = int((said.plan.plays.hats == hats[number]).all(axis=1).argmax())
        coins = [f"The coins pick plan {number % len(played) + 1}."] if mixed else []
        moves = [move for move in said.trace.rows_in(row) if move.choice.seat == seat]
        ending = [f"By the rule, the whole play is:\n{own.told(number)}", *_given_up(said, row)]
        goes_on = ["The play goes on from the rule's choice."]
        return [_question(said, row, move, coins, ending if move is moves[-1] else goes_on) for move in moves]

    return seats_json(game, lambda seat: deals, asked, judge)


def _given_up(said: Stated, row: int) -> list[str]:
    plays = said.plan.plays
    if is_won_or_lost(plays.game.rules) and not plays.rows(np.array([row])).scores()[0]:
        return ["This is a deal that the plan gives up: the team loses though everybody keeps to the rule."]
    return []


def _question(said: Stated, row: int, move: MoveRow, coins: list[str], ending: list[str]) -> Question:
    game, (choice, _, options, taken) = said.plan.plays.game, move
    if len(options) > MOST_OPTIONS:
        raise TooLarge(f"a page offers at most {MOST_OPTIONS} options")
    ask = f"What do you choose{for_move(game, choice.act)}{in_round(choice.act)}?" if choice.act else "What do you say?"
    words, own = [spelt(taken_words(game, choice, option)) for option in options], options.index(taken)
    good, outcomes = _judged(said, row, move, by_deal=bool(coins))
    why = [*_working(said, row, move), f"So you {doing(choice, words[own])}.", *ending]
    return Question(coins + _known(game, move), ask, words, [own, *(k for k in good if k != own)], why, outcomes)


def _known(game: Game, move: MoveRow) -> list[str]:
    """What the player has seen, heard and chosen since the opening. A list that grows is given once."""
    seen = {key: own for key, own in seen_clues(game, move.choice, move.situation).items() if key.move}
    facts = []
    for source, (clue, words) in seen.items():
        later = seen[source._replace(ago=source.ago - 1)][1] if source.ago else ()
        if words != () and not (isinstance(words, tuple) and later[: len(words)] == words):
            facts.append(clue.has(spelt(words)))
    for seat, noun, words in choices_known(game, move.choice, move.situation):
        facts.append(Clue(owned("you" if seat == move.choice.seat else game.players[seat], noun)).has(spelt(words)))
    return list(map(sentence, facts))


def _working(said: Stated, row: int, move: MoveRow) -> list[str]:
    if (rule := said.rule_of(move.choice)) is None:
        return ["Your rule is a table, in which you look up what you know."]
    if isinstance(rule, Aim):
        return [f"Your rule: {aim_words(said, move.choice)}"]
    words = said.words[move.choice]
    return [f"Your rule: {words.rule}", *words.working(move.choice, row)]


def _judged(said: Stated, row: int, move: MoveRow, by_deal: bool) -> tuple[list[int], list[str]]:
    """The options as good as the rule's, over the deals that the player cannot tell apart, and what comes of each."""
    game, situations = said.plan.plays.game, said.trace.situations[move.choice.number].numbers
    alike, own = np.flatnonzero(situations == situations[row]), move.options.index(move.taken)
    scores, covered = said.plan.outcomes(move.choice, alike)
    scores, here = scores.astype(object) + 0, alike.tolist().index(row)
    good = covered.all(axis=0) & _as_good(game, scores, alike, own, by_deal)
    outcomes = []
    for position in range(len(move.options)):
        score, by_rule = scores[here, position], scores[here, own]
        words = f"With your choice, and the rule from then on, the team {outcome_words(game.rules, score)}."
        if not covered[here, position]:
            words = "The plan does not say what follows your choice."
        elif good[position]:
            words += " From what you know, it is as good as the rule's."
        elif score >= by_rule and not covered[:, position].all():
            words += " In other deals that look the same to you, the plan does not say what follows."
        elif score >= by_rule:
            luck = "That was luck: it" if score > by_rule or score or not is_won_or_lost(game.rules) else "It"
            words += f" {luck} does worse than the rule over the deals that look the same to you."
        outcomes.append(words)
    return np.flatnonzero(good[: len(move.options)]).tolist(), outcomes


def _as_good(game: Game, scores: Array, alike: Array, own: int, by_deal: bool) -> Array:
    """By position. One of several plans that coins mix must be matched in each deal."""
    if by_deal:
        return np.asarray((scores >= scores[:, [own]]).all(axis=0), bool)
    least, guarantee = scores.min(axis=0), game.rules.guarantee
    worth = least if game.rules.objective == "worst" else list_deals(game).weights[alike].astype(object) @ scores
    return np.asarray((worth >= worth[own]) & (guarantee is None or least >= guarantee), bool)
