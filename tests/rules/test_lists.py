"""Lists, listed hats and `let`, against a brute force that reads the keys directly."""

import json
import tomllib
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatopt import Game, InputError, evaluate, export, load_game, solve, verify
from hatopt.present.game_files import game_file, starter
from hatopt.present.question.restating import question

TALK = {"mode": "deduction", "players": ["A", "B"], "dialogue": []}
PLAY = {"mode": "strategy", "players": ["A", "B"]}
ROW = {"from": ["up", "far down"], "length": [1, 2]}
AGES = TALK | {
    "unknowns": {"ages": {"from": "range(1, 5)", "length": [1, 2], "sorted": True}, "way": ROW},
    "told": {"A": "(sum(ages), way)"},
    "dialogue": ["not knows(A)", "way[0] == up"],
    "claim": "len(ages) == 2",
}
numbers = st.lists(st.integers(-2, 9), min_size=2, max_size=3, unique=True)
lists = st.fixed_dictionaries(
    {
        "from": numbers,
        "length": st.sampled_from([1, 2, [0, 2], [1, 3], [2, 3]]),
        "distinct": st.booleans(),
        "sorted": st.booleans(),
    }
)


def tuples(keys):
    low, high = keys["length"] if isinstance(keys["length"], list) else [keys["length"]] * 2
    return [
        row
        for length in range(low, high + 1)
        for row in product(keys["from"], repeat=length)
        if (len(set(row)) == length or not keys["distinct"]) and (list(row) == sorted(row) or not keys["sorted"])
    ]


def after(deals, view, secret, knows):
    """The deals in which one who has that view does, or does not, know the secret."""
    return [deal for deal in deals if (len({secret(d) for d in deals if view(d) == view(deal)}) == 1) == knows]


@pytest.mark.slow
@given(lists, st.booleans(), st.booleans())
def test_a_dialogue_about_a_list(keys, first, second):
    game = TALK | {
        "unknowns": {"row": keys},
        "let": {"total": "sum(row)", "sure": "knows(A)"},
        "told": {"A": "total", "B": "(prod(row), len(row))"},
        "dialogue": [f"sure == {first}", f"knows_value(B, total) == {second}"],
    }
    left = after(after(tuples(keys), sum, tuple, first), lambda row: (prod(row), len(row)), sum, second)
    assert sorted(deal["row"] for deal in solve(game).solutions) == sorted(left)


WHERES = {
    "sum(hats) % 3 != 1": lambda d, c: sum(d) % 3 != 1,
    "A < hats[-1]": lambda d, c: d[0] < d[2],
    "count({c}) <= 1": lambda d, c: d.count(c) <= 1,
    "all(h * h >= B for h in hats[::2])": lambda d, c: all(h * h >= d[1] for h in d[::2]),
    "hats[1:][A % 2] != {c}": lambda d, c: d[1:][d[0] % 2] != c,
}


@pytest.mark.slow
@given(numbers, st.sampled_from(list(WHERES)), st.booleans(), st.booleans(), st.booleans())
def test_a_dialogue_about_listed_hats(values, where, first, second, unknown):
    deals = [deal for deal in product(values, repeat=3) if WHERES[where](deal, values[0])]
    if not deals:
        return
    game = TALK | {"players": ["A", "B", "C"], "numbers": {"from": values}, "where": where.format(c=values[0])}
    game["dialogue"] = [f"knows(A) == {first}", f"all(knows(p) for p in hats[1:2]) == {second}"]
    game |= {"unknowns": {"x": {"from": [5]}}} if unknown else {}
    left = after(after(deals, lambda d: d[1:], lambda d: d[0], first), lambda d: d[::2], lambda d: d[1], second)
    assert sorted((row["A"], row["B"], row["C"]) for row in solve(game).rows()) == sorted(left)


SCORES = {
    "sum(guesses) == A + B": lambda hats, said: sum(said) == sum(hats),
    "right * A - guesses[1]": lambda hats, said: sum(map(int.__eq__, hats, said)) * hats[0] - said[1],
    "right == 1 and max(guesses) > min(hats)": lambda h, s: sum(map(int.__eq__, h, s)) == 1 and max(s) > min(h),
}


@pytest.mark.slow
@settings(max_examples=10)
@given(numbers, st.sampled_from(list(SCORES)), st.lists(st.integers(1, 3), min_size=3, max_size=3))
def test_the_best_strategy_for_listed_hats(values, score, odds):
    weights = dict(zip(values, odds))

    def mean(first, second):
        scores = (
            weights[a] * weights[b] * SCORES[score]((a, b), (first(b), second(a))) for a, b in product(values, values)
        )
        return Fraction(sum(scores), sum(weights.values()) ** 2)

    plans = [dict(zip(values, said)).get for said in product(values, repeat=len(values))]
    game = PLAY | {"numbers": {"from": values}, "weights": {str(k): w for k, w in weights.items()}, "score": score}
    result = solve(game, workers=1)
    assert result.value == max(mean(*pair) for pair in product(plans, plans))
    assert result.value == mean(lambda b: result.guess(0, [None, b]), lambda a: result.guess(1, [a, None]))


@pytest.mark.parametrize("values", [[7, 2, 30], [[1, 2], [0], []]])
def test_a_function_sees_hears_and_names_the_values(values):
    game = PLAY | {"numbers": {"from": values}, "turns": "in-order", "score": "right"}
    hats = [tuple(value) if isinstance(value, list) else value for value in values]

    def guess(me, seen, heard):
        assert seen[1 - me] in hats
        return heard[0] if me else seen[1]

    assert evaluate(game, guess).value == Fraction(4, 3)
    with pytest.raises(InputError, match="returned 1; expected a hat that is"):
        evaluate(game, lambda me, seen, heard: 1)


def test_several_guesses_are_sorted_values():
    game = PLAY | {"numbers": {"from": [7, 2, 5]}, "guesses_each": 2, "may_pass": True}
    game |= {"right_when": "guess == hat + 2", "score": "right + (guesses == ((2, 7), None))"}
    assert evaluate(game, lambda me, seen, heard: None if me else [7, 2]).value == Fraction(4, 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "format"),
    [([7, 2], name) for name in ("table", "python", "lollipops", "losing")]
    + [([[1, 2], [3]], name) for name in ("table", "python")],
)
def test_an_export_reads_back(values, format, tmp_path):
    game = PLAY | {"players": 3, "numbers": {"from": values}, "may_pass": True, "score": "right >= 1 and wrong == 0"}
    (file := tmp_path / ("team.py" if format == "python" else "team.txt")).write_text(export(game, format))
    assert evaluate(game, file).value == Fraction(3, 4)


def test_a_result_holds_lists_and_gives_tuples(cli):
    result = solve(AGES)
    assert ((1, 2), ("up", "far down")) in {tuple(deal.values()) for deal in result.solutions}
    content = json.loads(json.dumps(result.to_json()))
    assert {"ages": [1, 2], "way": ["up", "far down"]} in content["solutions"]
    assert verify(content).ok
    Path("r.json").write_text(json.dumps(content))
    words = cli("explain r.json").words
    assert "(up, far down)" in words and "'up'" not in words and "never" not in words
    content["solutions"][-1]["ages"].append(1)
    assert not verify(content).ok


def test_hats_that_are_lists_of_names():
    game = TALK | {"numbers": ROW | {"length": 2, "sorted": True}, "where": "count((up, up)) == 1"}
    result = solve(game | {"dialogue": ["knows(A)", "B[0] != up"], "claim": "A == B"})
    assert result.solutions == ((("up", "up"), ("far down", "far down")),) == (result.counterexample,)


@pytest.mark.parametrize(
    ("keys", "written", "stored"),
    [
        ({"unknowns": {"way": ROW}}, {"WAY": ["UP", "far_down"]}, {"way": ["up", "far down"]}),
        ({"unknowns": {"x": {"from": [1, 2], "length": 2}}}, {"x": "(1, 1 + 1)"}, {"x": [1, 2]}),
        ({"numbers": {"from": [7, 2]}}, {"2": 1, "7": 1}, [2, 7]),
        ({"numbers": {"from": [[1, 2], [3]]}}, [[3], [1, 2]], [[3], [1, 2]]),
    ],
)
def test_actual_gives_the_values(keys, written, stored):
    game = load_game({"mode": "deduction", "players": 2, "actual": written} | keys)
    assert game.keys["actual"] == game.rules.deal_json(Game(game.keys).rules.actual) == stored


def test_a_bag_goes_by_the_numbers():
    game = TALK | {"numbers": {"from": [5, 0, 1]}, "bag": {"0": 2, "5": 1}}
    assert sorted(solve(game).solutions) == [(0, 0), (0, 5), (5, 0)]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"FROM": "range(1, 15)", "Length": [1, 4], "Sorted": True}, "a sorted list of 1 to 4 numbers from 1 to 14"),
        ({"from": [2, 3, 5], "length": 2, "distinct": True}, "a list of 2 different numbers among 2, 3 and 5"),
        (ROW, "a list of 1 or 2 names, each up or far down"),
        ({"from": ["n + 1", "max(n, 9)", "N"]}, "4, 9 or 3"),
        ({"from": ["2**3", "1"]}, "8 or 1"),
        ({"from": ["true", "false"]}, "true or false"),
        ({"from": ["1", "2", "plan n"]}, "1, 2 or plan n"),
    ],
)
def test_values_in_words(values, words):
    assert f"x is {words}." in question(Game(TALK | {"params": {"n": 3}, "unknowns": {"x": values}}).rules)


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ({"let": {"p": "q + 1", "q": "p"}}, "let: '[pq]' uses '[pq]', which uses"),
        ({"let": {"total": "Total + 1"}, "where": "total > 1"}, "where: .*let: 'total' uses 'total'"),
        ({"let": {"k": "n"}, "params": {"n": "k"}}, "params: 'n' is defined in terms of itself"),
        ({"let": {"x": "1"}}, "let: the name 'x' is used twice"),
        ({"let": {"i": "1"}, "colors": 2, "sight": "i < j"}, "sight: the name 'i' is used twice: as a `let`"),
        ({"let": {"k": "y"}, "where": "k > 1"}, "where: .*let k: unknown name 'y'"),
        ({"let": {"sure": "knows(A)"}, "where": "sure"}, "where: .*only in `dialogue`"),
        ({"unknowns": {"x": {"from": "range(99)", "length": 9}}}, "x: it has .* tuples .*sorted = true"),
        ({"unknowns": {"x": {"from": [0, 1], "length": 10**9}}}, "x: length: expected a whole number from 0 to 256"),
        ({"unknowns": {"x": {"from": [0, 1], "length": 3, "distinct": True}}}, "x: 2 values make no tuple"),
        ({"unknowns": {"x": {"from": [0, 1], "sorted": True}}}, "x: .*need a `length`"),
        ({"unknowns": {"x": {"from": [0, 0]}}}, "x: a value is listed twice"),
        ({"unknowns": {"x": {"from": "((1, (2,)), ((1,), 2))", "length": 2}}}, "x: the values must all be"),
        ({"params": {"n": 1}, "unknowns": {"x": {"from": ["n + 1", "m + 1"]}}}, "unknown param 'm'"),
        ({"unknowns": {"x": ROW | {"sorted": True}}, "actual": {"x": ["far down", "up"]}}, "actual: x: .*sorted list"),
        ({"actual": {"x": [1]}}, "actual: x: .*from 1 to 3"),
    ],
)
def test_an_error_names_the_key(keys, error):
    with pytest.raises(InputError, match=error):
        load_game(TALK | {"unknowns": {"x": [1, 3]}} | keys)


def test_a_let_stands_wherever_an_expression_does():
    lets = {"two": "n", "low": "0", "each": "(two, two + 1)", "later": "i < j", "own": "hat", "won": "right == two"}
    named = {"players": "two", "colors_each": "each", "sight": "later", "told": "own", "score": "won"}
    named |= {"unknowns": {"x": ["low", "two"]}, "guarantee": "low"}
    plain = {"players": 2, "colors_each": [2, 3], "sight": "i < j", "told": "hat", "score": "right == 2"}
    plain |= {"unknowns": {"x": [0, 2]}, "guarantee": 0}
    first, second = (load_game(PLAY | {"params": {"n": 2}, "let": lets} | keys).rules for keys in (named, plain))
    assert (first.parts, first.guarantee) == (second.parts, second.guarantee)
    assert [part.tree for part in first.expressions] == [part.tree for part in second.expressions]


MOVES = [{"name": "m", "by": "A", "options": [[0, 1], [1]], "heard_by": "all"}, {"name": "k", "by": "B", "options": 2}]


@pytest.mark.parametrize("write", [game_file, starter])
@pytest.mark.parametrize(
    "keys",
    [
        AGES | {"let": {"a b": "1"}, "dialogue": [{"times": 2, "lines": ["not knows(A)"]}]},
        PLAY | {"numbers": {"from": [2, 5]}, "move": MOVES, "score": "len(m) == k", "objective": "worst"},
    ],
)
def test_a_shown_game_reads_back(keys, write):
    game = load_game(keys)
    assert load_game(tomllib.loads(text := write(game.rules))).keys == game.keys
    assert text.count("\n[[move]]\n") == len(keys.get("move", ()))
