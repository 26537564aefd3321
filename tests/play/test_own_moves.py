"""Users' strategies in games of moves: functions, tables and asking a result."""

import csv
import io
import random
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

import hatopt
from hatopt import InputError
from hatopt.play import trials


def game(moves, **keys):
    return {"mode": "strategy", "players": ["A", "B"], "move": moves} | keys


def move(name, by, options=2, **keys):
    return {"name": name, "by": by, "options": options} | keys


HANDS = game([move("raised", "all", heard_by="all")], players=3, colors=2, score="right == 3")
BOARD = game(
    [move("turned", "A"), move("named", "B", sees="tuple(coins[k] ^ (k == turned) for k in range(2))")],
    unknowns={"coins": {"from": [0, 1], "length": 2}, "square": [0, 1]},
    told={"A": "(coins, square)"},
    score="named == square",
)
CARDS = game(
    [move("row", "A", "permutations(hand, 2)", heard_by="all"), move("named", "B", 4)],
    unknowns={"hand": {"from": "range(4)", "length": 3, "distinct": True, "sorted": True}},
    told={"A": "hand"},
    score="named in hand and named not in row",
)
PEEKS = game(
    [move("peek", "all", sees="hats[1 - me] + sum(peek[me])"), move("tip", "A", "(1/2, (3,), -1)", heard_by=["B"])],
    colors=["light red", "blue"],
    sight="none",
    rounds=2,
    turns="in-order",
    may_pass=True,
    score="right - wrong + (tip[0] == 1/2) + (tip[1] == (3,))",
)
TAKEN = game([move("raise", "A", heard_by="all"), move("seen", "B"), move("guess", "B")], colors=2, score="right")
ONE_RULE = HANDS | {"same_rule": "clockwise"}
LISTED = game([move("wink", "all", heard_by="all")], numbers={"from": [3, 10]}, score="right")
COINS = game([move("bet", "B")], unknowns={"x": [0, 1]}, objective="worst", shared_coins=True, score="bet == x")
GAMES = [HANDS, BOARD, CARDS, PEEKS, TAKEN, ONE_RULE, LISTED]


def raised(me, seen):
    return seen[(me + 1) % len(seen)]


def guess(me, raised):
    return raised[me - 1]


def value(keys, strategy):
    return hatopt.evaluate(keys, strategy, time_limit=0).value


def result_of(keys, strategy, tmp_path):
    hatopt.evaluate(keys, strategy, time_limit=0, output=tmp_path / "own.json")
    return hatopt.load_result(tmp_path / "own.json")


def at_random(keys, calls=None):
    """Functions whose choice depends on all that they are given, but for the seat under `same_rule`."""

    def function(name):
        def choose(**known):
            basis = known["seen"][known["me"] - 1] if "same_rule" in keys else known
            taken = random.Random(repr(basis)).choice(known["options"])
            if calls is not None:
                calls.append((name, known, taken))
            return taken

        return choose

    names = ["raise", "seen_", "guess_", "guess"] if keys is TAKEN else [each["name"] for each in keys["move"]]
    return {name: function(name) for name in [*names, "guess"]}


def saved(tmp_path, text, name="table.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


class Team:
    def raised(self, me, *, seen):
        return np.int64(raised(me, seen))

    def guess(self, me, seen, heard):
        return heard[(me - 1) % 3]


@pytest.mark.parametrize(
    "strategy",
    [
        {"raised": raised, "guess": guess},
        SimpleNamespace(raised=raised, guess=guess),
        Team(),
        {"raised": lambda i, hats, said: hats[i - 2] == 1, "guess": lambda me, _seen, /, raised, k=1: raised[me - k]},
    ],
)
def test_functions_may_be_given_in_many_ways(strategy):
    assert value(HANDS, strategy) == 1


def test_a_file_serves_evaluate_simulate_and_solve(tmp_path):
    text = "def turned(told):\n    return int(told[0][1] != told[1])\n\ndef named(sees):\n    return sees[1]\n"
    path = saved(tmp_path, text, "board.py")
    assert value(BOARD, path) == hatopt.simulate(BOARD, path, trials=50, workers=1).min == 1
    assert hatopt.solve(BOARD, start=path, workers=1).value == 1


def test_a_list_stands_for_a_tuple_and_a_lone_function_for_the_only_move():
    assert value(CARDS, {"row": lambda told: list(told[:2]), "named": lambda: 3}) == Fraction(3, 4)
    assert value(COINS, lambda: 1) == 0


def test_each_function_gets_just_what_its_player_knows():
    calls = []
    functions = at_random(PEEKS, calls)
    hatopt.evaluate(PEEKS, functions, time_limit=0)
    table = {(name, repr(sorted(known.items()))): taken for name, known, taken in calls}
    met, total = set(), 0

    def ask(name, me, **known):
        known |= {"me": me, "seen": [None, None], "told": None, "saw": {"peek": tuple(saw[me])}}
        known["peek"] = tuple(tuple(k if seat == me else None for k in peeks[seat]) for seat in (0, 1))
        met.add(key := (name, repr(sorted({"heard": {0: tips[-1]} if me and tips else {}, **known}.items()))))
        return table[key]

    for hats in product((0, 1), repeat=2):
        saw, peeks, tips = [[], []], [[], []], []
        for number in 1, 2:
            for me in 0, 1:
                saw[me].append(hats[1 - me] + sum(peeks[me]))
            now = [ask("peek", me, round=number, sees=saw[me][-1], options=(0, 1), tip=tuple(tips)) for me in (0, 1)]
            peeks = [[*own, taken] for own, taken in zip(peeks, now)]
            tips.append(ask("tip", 0, round=number, sees=None, options=(-1, Fraction(1, 2), (3,)), tip=tuple(tips)))
        last = {"round": 1, "sees": None, "options": (0, 1, None), "tip": tuple(tips)}
        first = ask("guess", 0, **last)
        said = first, ask("guess", 1, heard={0: first}, **last)
        total += sum(1 if one == hat else -1 for one, hat in zip(said, hats) if one is not None)
        total += (tips[0] == Fraction(1, 2)) + (tips[1] == (3,))
    assert met == set(table)
    assert value(PEEKS, functions) == Fraction(total, 4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"named": None}, r"a function for the move 'named', such as `named\(sees\)`"),
        ({"named": lambda seez: 0}, "`named` has the unknown parameter `seez`. Did you mean"),
        ({"named": lambda turned: 0}, "asks for the move `turned`, which B does not hear"),
        ({"turned": lambda named: 0}, "asks for the move `named`, which has not been made yet"),
        ({"named": lambda: 2}, r"B \(seat 1\) at the move named, who saw named=\(1,0\), .* 2; .* options 0, 1"),
        ({"named": lambda: None}, "returned None; expected one of"),
        ({"turned": lambda: 1 // 0}, r"is told \(\(0,0\),0\), `turned` raised ZeroDivisionError at line"),
        ({"turned": lambda rng: 0}, "no exact value"),
    ],
)
def test_a_faulty_function_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        value(BOARD, {"turned": lambda: 0, "named": lambda: 0} | changes)


@pytest.mark.parametrize("keys", GAMES)
def test_exports_read_back_as_the_same_plan(keys, tmp_path):
    result = result_of(keys, at_random(keys), tmp_path)
    (tmp_path / "own.json").unlink()
    assert result_of(keys, saved(tmp_path, hatopt.export(result, "table")), tmp_path).strategy == result.strategy
    assert value(keys, saved(tmp_path, hatopt.export(result, "python"), "plan.py")) == result.value


@pytest.mark.parametrize("keys", GAMES)
def test_a_result_answers_as_the_functions_that_made_it(keys, tmp_path):
    calls = []
    result = result_of(keys, at_random(keys, calls), tmp_path)
    for name, known, taken in calls:
        assert (result.guess(**known) if name == "guess" else result.move(name, **known)) == taken


def test_a_result_needs_only_what_the_choice_depends_on(tmp_path):
    result = result_of(HANDS, Team(), tmp_path)
    assert result.move("raised", "P1", seen=[None, "blue", "red"]) == 1
    assert result.guess(0, [None, 1, 0], raised=[1, 0, 1]) == result.guess(0, [None, 1, 0], {1: 0, 2: 1}) == 1
    for ask, message in [
        (lambda: result.guess(0, [None, 1, 0]), "Add `raised`"),
        (lambda: result.guess(0, [None, 1, 0], raised=[0, 0, 0]), "never comes up"),
        (lambda: result.move("raised"), "Say which with `me`"),
        (lambda: result.move("raised", 0, raised=(0, 0, 0)), "knows no `raised`"),
        (lambda: result.move("raised", 0, seen=[0, 0, 0]), "does not see"),
        (lambda: result.move("rased", 0), "unknown move"),
    ]:
        with pytest.raises(InputError, match=message):
            ask()


TABLE = """player,move,told,known,answer
A,row,"(0,1,2)",,"(0,1)"
A,row,"(0,1,3)",,"(1,0)"
A,row,"(0,2,3)",,"(0,2)"
A,row,"(1,2,3)",,"(1,2)"
B,named,,"row=(0,1)",2
B,named,,"row=(0,2)",3
B,named,,"row=(1,0)",3
B,named,,"row=(1,2)",3
"""


def test_a_table_is_read_as_people_save_it(tmp_path):
    assert hatopt.export(result_of(CARDS, saved(tmp_path, TABLE), tmp_path), "table").replace("'", "") == TABLE
    out, rows = io.StringIO(), list(csv.reader(io.StringIO(TABLE)))
    loose = [
        [cell.replace(",", ", ").replace("=", " = ").replace("(", "[").replace(")", "]") for cell in row]
        for row in rows
    ]
    csv.writer(out, delimiter=";").writerows([*map(str.upper, reversed(row)), "a note"] for row in loose)
    assert value(CARDS, saved(tmp_path, "My plan\n\n" + out.getvalue().replace("\n3;", "\n3.0;"))) == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('A,row,"(0,1,3)",,"(1,0)"\n', "", r"no answer for A \(seat 0\) at the move row, who is told \(0,1,3\)$"),
        (',,"(1,0)"', ',,"(3,0)"', r"no answer for B .* knows row=\(3,0\)$"),
        (',,"(1,0)"', ',,"(2,0)"', r"line 3: A .* answers \(2,0\); expected one of the options \(0,1\), "),
        ("row=(1,0)", "row=(0,1)", "line 8: B answers 3 for named, but 2 in the same situation on line 6"),
        ("B,named", "A,named", "line 6: A does not make the move named"),
        (",known", ",", "one column for each of: known"),
    ],
)
def test_a_faulty_table_is_named(old, new, message, tmp_path):
    with pytest.raises(InputError, match=message):
        value(CARDS, saved(tmp_path, TABLE.replace(old, new)))


def test_same_rule_binds_functions_and_tables(tmp_path):
    assert value(ONE_RULE, Team()) == 1
    by_seat = {"raised": lambda me: me == 1, "guess": lambda: 0}
    table = saved(tmp_path, hatopt.export(result_of(HANDS, by_seat, tmp_path), "table"))
    for strategy in by_seat, table:
        with pytest.raises(InputError, match=r"needs one answer, where P1 .* answers 0, but P2 .* answers 1"):
            value(ONE_RULE, strategy)
    with pytest.raises(InputError, match="cannot be checked against `same_rule`"):
        hatopt.simulate(ONE_RULE, by_seat | {"raised": lambda rng: 0})


@pytest.mark.parametrize("listed", [0, 1000])
def test_a_mixture_is_a_table_of_plans(listed, tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "_QUICKLY_LISTED", listed)
    table = saved(tmp_path, "plan,chance,player,move,answer\n1,1/4,B,bet,0\n2,3/4,B,bet,1\n")
    result = result_of(COINS, table, tmp_path)
    assert value(COINS, saved(tmp_path, hatopt.export(result, "table"))) == Fraction(1, 4)
    assert [result.move("bet", plan=plan) for plan in (1, 2)] == [0, 1]
    assert abs(hatopt.simulate(COINS | {"score": "bet"}, table, trials=4000, workers=1).mean - 0.75) < 0.05
    with pytest.raises(InputError, match="holds one plan"):
        hatopt.export(result, "python")


def test_private_coins_are_flipped_in_each_trial():
    strategy = {"raised": lambda me, seen, rng: raised(me, seen) ^ (me == 0 and rng.random() < 0.25), "guess": guess}
    found = hatopt.simulate(HANDS, strategy, trials=2000, workers=1)
    assert abs(found.mean - 0.75) < 0.05
    assert found == hatopt.simulate(HANDS, strategy, trials=2000, workers=1)


def test_a_game_too_large_to_list_is_simulated():
    keys, strategy = HANDS | {"players": 60, "score": "right"}, {"raised": raised, "guess": guess}
    assert hatopt.simulate(keys, strategy, trials=20, workers=1).histogram == {60: 20}
    with pytest.raises(InputError, match="Use `hatopt simulate`"):
        value(keys, strategy)


def test_forms_that_only_guess_are_refused(tmp_path):
    for form in "lollipops", "losing":
        with pytest.raises(InputError, match="which moves to make"):
            hatopt.export(HANDS, form)
    for text in "(*1,0,0)", "011":
        with pytest.raises(InputError, match="which moves to make"):
            value(HANDS, saved(tmp_path, text))
    with pytest.raises(InputError, match=r"no \[\[move\]\]"):
        value(HANDS, "hamming")


@pytest.mark.parametrize("keys", [HANDS, BOARD])
def test_a_solved_game_is_exported_as_functions(keys, tmp_path):
    assert value(keys, saved(tmp_path, hatopt.export(hatopt.solve(keys, workers=1), "python"), "plan.py")) == 1


def test_a_strategy_is_explained_beside_the_best():
    assert "Your strategy wins with chance 1/2" in hatopt.explain(
        BOARD, strategy={"turned": lambda: 0, "named": lambda: 0}
    )
