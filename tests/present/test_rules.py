"""Strategies in words."""

import games
import pytest
from hypothesis import given, settings
from naive import Naive

import hatopt
from hatopt.api.explain import explanation
from hatopt.driver.alternatives import rotation
from hatopt.strategies.performing import perform
from hatopt.verifier.core.steps import Rejected
from hatopt.verifier.core.world import World
from hatopt.verifier.strategies import replay
from hatopt.verifier.strategies.replay import read_plan


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ebert", "If you see two alike, guess the other colour; otherwise pass."),
        ("ebert -p n=4", "3 sacrificed deals can win at most 12 more, and 15 is less than 16"),
        ("ebert -p n=7", "Take the numbers 1 to 7 in seat order. To XOR numbers, add them in binary"),
        ("codebreakers", "In each of 12 groups (P1 and P2;"),
        ("prisoners-line", "They say blue if the count is odd"),
        ("ebert", "12 guesses, of which 6 are right and 6 wrong: a guess is still right half the time"),
        ("ebert", "pile up on 2 sacrificed deals, 3 to each"),
        ("ebert", "P1 now guesses the same colour"),
    ],
)
def test_well_known_rules(cli, line, words):
    assert words in cli(f"explain {line}").words


def test_a_table_from_a_solver_is_told_as_the_simple_rule():
    result = hatopt.solve("ebert", engine="sat", encoding="general")
    assert result.strategy["kind"] == "table"
    told = explanation(result, None, None, 60)
    assert (told["strategy"]["kind"], len(told["strategy"]["lists"])) == ("rule", 1)
    assert "two alike" in told["text"]


def test_the_rotated_optimum():
    result = hatopt.solve("ebert")
    game = hatopt.load_game("ebert")
    twin = rotation(game, result.plan).table
    assert perform(game, twin).mean == result.value
    assert twin.players[0].answers == {"0 0": 0, "0 1": None, "1 0": None, "1 1": 1}


def test_no_paradox_is_claimed_for_a_biased_coin():
    assert "fallacy" not in hatopt.explain("ebert-biased")


@pytest.mark.slow
@settings(max_examples=40)
@given(games.strategy_games(3000))
def test_the_rule_that_is_told_is_optimal(keys):
    naive, strategy = Naive(keys), explanation(keys, None, None, 60)["strategy"]
    if strategy is None:
        assert naive.optimum() is None
    else:
        plan = read_plan(World(keys), strategy)
        played = {deal: tuple(plan.play(deal)) for deal in naive.chance}
        assert [value for value, said, _ in naive.valued_strategies() if said == played] == [naive.optimum()]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"if": [{"of": ["hat", 1], "in": [0]}], "say": 0}, "no line"),
        ({"if": [{"of": ["own", 0], "in": []}], "say": 0}, "unknown feature"),
        ({"if": []}, "says nothing"),
        ({"if": [], "say": 7}, "may not answer"),
    ],
)
def test_broken_rules_are_rejected(line, cause):
    with pytest.raises(Rejected, match=cause):
        replay.perform(World(hatopt.load_game("ebert").keys), {"kind": "rule", "lists": [[line]]})


def test_a_rule_cannot_read_its_own_hat():
    lists = [[{"if": [{"of": ["hat-after", 0], "in": [1]}], "say": 1}, {"if": [], "say": 0}]]
    assert (
        replay.perform(World(hatopt.load_game("codebreakers", {"n": 2}).keys), {"kind": "rule", "lists": lists}).worst
        == 0
    )
