import json
from random import Random

import pytest
from move_games import tiny_game

import hatopt
from hatopt.driver.standing import judged
from hatopt.game.choices import shared_situation
from hatopt.present.page.move_seats import move_seats
from hatopt.present.reasons import why_it_works
from hatopt.search.simple_moves import simple_plans
from hatopt.strategies.moves import play_moves


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(20))
def test_any_plan_is_simplified_at_its_value_and_can_be_told(seed):
    chooser, picks = Random(seed), {}
    keys = {key: value for key, value in tiny_game(chooser).items() if key not in ("shared_coins", "guarantee")}
    game = hatopt.load_game(keys)

    def pick(choice, situation, options):
        return picks.setdefault(shared_situation(game, choice, situation), chooser.randrange(len(options)))

    given = play_moves(game, pick).table()
    value = judged(game, given, "").value
    simpler = next(simple_plans(game, given, value))
    assert judged(game, simpler, "").value == value
    for plan in given, simpler:
        assert "`" not in why_it_works(game, plan) + json.dumps(move_seats(game, plan)["seats"])
