"""Short rules, and the same rules as Python."""

import ast
import json
import tomllib
from fractions import Fraction
from pathlib import Path

import games
import pytest
from hypothesis import given, settings

import hatopt
from hatopt.api.explain import explanation
from hatopt.driver.alternatives import short_alternatives
from hatopt.present.phrases import paragraph
from hatopt.present.short_rules import is_short, shorter_rule_words
from hatopt.present.strategy_words import strategy_words
from hatopt.search import simplify
from hatopt.strategies.kinds import read_strategy, strategy_json
from hatopt.strategies.performing import perform
from hatopt.strategies.playing import plays
from hatopt.verifier.entry import Rejected

FILES = sorted((Path(__file__).parents[2] / "models").glob("*.toml"))
KEYS = {path.stem: tomllib.loads(path.read_text()) for path in FILES}
MODELS = [name for name, keys in KEYS.items() if keys["mode"] == "strategy" and "move" not in keys]


@pytest.fixture(autouse=True)
def no_clock(patch_workers_too):
    """The solver's own budgets end each search, so a busy machine finds the same rules."""
    patch_workers_too(simplify, _SECONDS=600, _SECONDS_EACH=600)


def function(source):
    exec(source, names := {})
    return names["guess"]


def value_as_python(result):
    guess = function(hatopt.export(result, "python"))
    return hatopt.evaluate(result.game, guess, time_limit=0).value


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
def test_every_model_has_a_short_rule_with_its_value(model):
    game, result = hatopt.load_game(model), hatopt.solve(model)
    rule = read_strategy(explanation(result, None, None, 60)["strategy"])
    assert is_short(game, rule) and len(paragraph(strategy_words(game, rule)).splitlines()) <= 12
    if game.rules.shared_coins:
        with pytest.raises(hatopt.InputError, match="holds one plan"):
            hatopt.export(result, "python")
    else:
        assert game.referee.value(perform(game, rule)) == result.value
        result = hatopt.solve(model, {"n": 7}) if game.n > 10 else result
        assert value_as_python(result) == result.value


@pytest.mark.slow
@settings(max_examples=15)
@given(games.strategy_games(3000))
def test_the_python_for_a_random_game_has_its_value(keys):
    result = hatopt.solve(keys)
    assert result.value is None or value_as_python(result) == result.value


def test_three_players_share_one_rule_for_a_majority():
    told = explanation("majority", {"n": 3}, None, 60)
    assert [len(lines) for lines in told["strategy"]["lists"]] == [2]


def line(say, *tests):
    return {"if": [{"of": [kind, what], "in": values} for kind, what, values in tests], "say": say}


def total(plus, *terms):
    return {"sum": [{"of": [kind, what], "times": times} for kind, what, times in terms], "plus": plus}


THREE = {"mode": "strategy", "players": 3, "numbers": [1, 4], "score": "right * right + passed"}
PASSING = THREE | {"may_pass": True, "turns": "in-order"}


@pytest.mark.parametrize(
    ("keys", "lines", "words"),
    [
        (
            PASSING,
            [line(None, ("xor", 2, [1, 3])), line(total([1], ("said", 0, 2), ("lowest", 2, -1)))],
            "P1's answer (0 if unknown) + 3 \N{MULTIPLICATION SIGN} the place of the lowest 1 in P3's hat",
        ),
        (
            THREE | {"guesses_each": 2},
            [line(total([0, 3], ("hat-after", 1, -1)))],
            "round the table + 3 on division by 4",
        ),
        (
            PASSING | {"rounds": 2, "told": {"P1": "hats[0] > 2"}},
            [line(4, ("told", None, ["1"])), line(None, ("round", None, [1])), line(4, ("said", 0, [4])), line(1)],
            ", guess 4. Otherwise, if it is round 1, pass",
        ),
        (
            PASSING | {"rounds": 2},
            [line(2, ("heard", None, [1]), ("round", None, [1])), line(1, ("said", 2, [None])), line(None)],
            "you heard that P3 passed",
        ),
        (PASSING | {"rounds": 2}, [line(2, ("heard", None, [1])), line(None)], "keeps passing"),
    ],
)
def test_each_feature_is_played_alike_by_search_verifier_and_python(keys, lines, words):
    game, rule = hatopt.load_game(keys), read_strategy(stored := {"kind": "rule", "lists": [lines]})
    played, value = plays(game, rule), perform(game, rule).mean
    assert strategy_json(rule) == stored and words in strategy_words(game, rule)
    assert Fraction(sum(play.score for play in played), len(played)) == value
    result = {"format": 1, "game": keys, "strategy": stored, "status": "best-found", "value": str(value)}
    guess = function(hatopt.export(result | {"bound": None, "certificate": None}, "python"))
    assert hatopt.evaluate(keys, guess, time_limit=0).value == value


@pytest.mark.parametrize(("plus", "cause"), [([0, 1], "may not answer"), ([], "may not answer"), (["1"], "integers")])
def test_a_sum_names_as_many_guesses_as_the_game_allows(plus, cause):
    with pytest.raises(Rejected, match=cause):
        hatopt.load_game(THREE).referee.perform({"kind": "rule", "lists": [[line(total(plus))]]})


@pytest.mark.slow
def test_a_long_strategy_comes_with_the_best_short_one():
    game, result = hatopt.load_game("stacks"), hatopt.solve("stacks")
    assert not is_short(game, result.plan)
    words = shorter_rule_words(game, result.plan, result.value, short_alternatives(game))
    assert "found no short, simple rule that does as well" in words
    assert "the lowest 1 in P2's hat" in words and "wins with chance 21/64" in words


def test_names_stay_comments(cli):
    names = ["coding: utf-7", "\"\"\" ''' \\", "# print(1)"]
    keys = {"mode": "strategy", "players": names, "colors": ["a\\", "b'"], "score": "right > wrong"}
    Path("g.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))
    cli("export g.toml --format python -o rule.py")
    code = ast.unparse(ast.parse(Path("rule.py").read_bytes()))
    assert "utf-7" in Path("rule.py").read_text() and "utf-7" not in code and "print" not in code
    assert hatopt.evaluate("g.toml", "rule.py", time_limit=0).value == Fraction(3, 4)
