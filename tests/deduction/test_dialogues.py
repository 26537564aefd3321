"""Dialogues, with bounded and unbounded numbers."""

from dataclasses import replace
from itertools import product
from math import inf

import games
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from naive import Naive

import hatopt
from hatopt.deduction.choice import solve_deduction
from hatopt.deduction.unbounded.hidden_hats import Demand, HiddenHats
from hatopt.expressions.evaluate import function
from hatopt.game.game import Game
from hatopt.runtime.errors import NotSupported

CONSECUTIVE = {
    "mode": "deduction",
    "players": ["A", "B"],
    "numbers": [1, inf],
    "where": "abs(A - B) == 1",
    "search_up_to": 40,
}


@pytest.mark.slow
@settings(max_examples=150)
@given(games.settings("deduction"), st.data())
def test_bounded_dialogues(keys, data):
    del keys["turns"]
    texts, meanings = zip(*data.draw(st.lists(games.statements(keys["players"]), min_size=1, max_size=3)))
    left = Naive(keys | {"dialogue": meanings}).dialogue()
    game = hatopt.load_game(keys | {"dialogue": list(texts), "given": "P1 != 2"})
    result = solve_deduction(game)
    assert result.solutions == tuple(tuple(map(game.rules.hat_name, deal)) for deal in left[-1] if deal[0] != 2)
    assert result.fails_at == next((number for number, deals in enumerate(left) if not deals), None)
    assert hatopt.verify(result).ok


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.sampled_from(["abs(P1 - P2) == 1", "P1 + P2 in (5, 6)", "abs(P1 - P2) <= 2 and P1 != P2", "P1 * P2 <= 6"]),
    st.data(),
)
def test_unbounded_dialogues_agree_with_a_cut_off_that_is_too_far_away_to_matter(where, data):
    texts, meanings = zip(*data.draw(st.lists(games.statements(2), min_size=1, max_size=3)))
    keys = {"mode": "deduction", "players": 2, "numbers": [1, 30], "where": where}
    expected = [deal for deal in Naive(keys | {"dialogue": meanings}).dialogue()[-1] if max(deal) <= 8]
    result = solve_deduction(hatopt.load_game(keys | {"numbers": [1, inf], "dialogue": list(texts), "search_up_to": 8}))
    assert list(result.solutions) == expected
    assert hatopt.verify(result).ok


def grow(parts):
    shapes = [
        "({} + {})",
        "({} - {})",
        "({} * {})",
        "abs({})",
        "min({}, {})",
        "max({}, {})",
        "({} // 2)",
        "({} % 3)",
        "({} ** 2)",
    ]
    shapes += [
        "({} < {})",
        "({} == {})",
        "({} and {})",
        "({} if {} else {})",
        "count({})",
        "({} in ({}, {}))",
        "({} / 3)",
        "distinct({}, {})",
    ]
    return st.builds(str.format, st.sampled_from(shapes), parts, parts, parts)


terms = st.recursive(st.sampled_from(["P1", "P2", "P3", "sum(hats)", "1", "4", "-3"]), grow, max_leaves=6)


@pytest.mark.slow
@settings(max_examples=300)
@given(terms, st.sampled_from(["==", "<", ">=", "!="]), terms, st.sampled_from([-2, 0, 1]), st.sampled_from([None, 3]))
def test_solving_for_hidden_hats_misses_none(left, symbol, right, low, second):
    keys = {
        "mode": "deduction",
        "players": 3,
        "numbers": [low, inf],
        "where": f"{left} {symbol} {right}",
        "dialogue": [],
    }
    where = hatopt.Game(keys).rules.where
    found = set(HiddenHats(low, [Demand(where.tree)], pytest.fail).deals([None, second, 2], 12))
    every = product(range(low, 13), [second] if second else range(low, 13), [2])
    assert found >= {deal for deal in every if function(where)(hats=deal)}


def test_the_search_limit_creates_no_false_knowledge():
    dialogue = ["not knows(A)", "not knows(B)"] * 5 + ["knows(A)"]
    assert hatopt.solve(CONSECUTIVE | {"dialogue": dialogue}).solutions == ((11, 10), (12, 11))
    assert len(hatopt.solve(CONSECUTIVE | {"dialogue": dialogue, "numbers": [1, 40]}).solutions) == 4


def test_a_case_that_cannot_be_settled_is_refused():
    with pytest.raises(hatopt.InputError, match="cannot settle what A knows at statement 1"):
        hatopt.solve(CONSECUTIVE | {"where": "A ^ B == 1", "dialogue": ["knows(A)"]})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "solutions"),
    [
        ("sum-50", [[50, 20, 30]]),
        ("sum-144", [[32, 112, 144], [36, 108, 144], [54, 90, 144], [64, 80, 144], [108, 36, 144]]),
    ],
)
def test_sum_puzzles(cli, name, solutions):
    assert cli(f"solve {name} --json").json["solutions"] == solutions
    assert "with numbers up to" in cli(f"solve {name}").words


@pytest.mark.parametrize(
    ("name", "shared"),
    [
        ("three-in-line", "Front wears red. The rest is not settled: 4 deals fit."),
        ("blind", "C wears black."),
        ("stamps", "B has the pair 'mixed'."),
        ("rule-out", "C wears green."),
    ],
)
def test_the_answer_says_what_the_solutions_share(cli, name, shared):
    assert shared in cli(f"solve {name}").words


def test_the_first_impossible_statement_is_named(cli, tmp_path):
    (tmp_path / "g.toml").write_text(
        'mode = "deduction"\nplayers = 2\nbag = [1, 1]\ndialogue = ["knows(P1)", "not knows(P2)", "True"]'
    )
    assert "Statement 2 is the first that cannot be true" in cli("solve g.toml").words


def test_unbounded_numbers_refuse_an_unknown_key():
    keys = CONSECUTIVE | {"dialogue": ["knows(A)"]}
    assert solve_deduction(Game(keys)).solutions == ((2, 1),)
    game = Game(keys)
    game.rules = replace(game.rules, stored=game.keys | {"future_rule": 1})
    with pytest.raises(NotSupported, match="needs a highest value"):
        solve_deduction(game)
