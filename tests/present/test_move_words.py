import re
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from pysat.formula import CNF
from pysat.solvers import Cadical195

import hatopt
from hatopt.present.moves.plans import plan_words
from hatopt.present.moves.plays import PlayedMoves
from hatopt.present.question.restating import question
from hatopt.present.worked_example import deals_to_play
from hatopt.strategies.moves import play_moves

WINK = {
    "mode": "strategy",
    "players": ["Ann", "Bob", "Cy"],
    "colors": ["red", "blue"],
    "bag": [2, 2],
    "sight": "line",
    "may_pass": True,
    "turns": "in order",
    "score": "right - 2 * wrong",
    "move": [{"name": "wink", "by": "Bob", "options": 3, "heard_by": ["Ann"]}],
}
HINT = {
    "mode": "strategy",
    "players": ["A", "B"],
    "unknowns": {"suit": ["hearts", "spades", "clubs"]},
    "told": {"A": "suit"},
    "score": "named == suit",
    "move": [{"name": "hint", "by": "A", "options": 2, "heard_by": "all"}, {"name": "named", "by": "B", "options": 3}],
}


def flat(text):
    return " ".join(text.split())


def words_for(game, choose):
    """The plan in which `choose` gives each option."""
    trace = play_moves(game, lambda choice, situation, options: options.index(choose(choice, situation)))
    return plan_words(game, trace.table())


@pytest.mark.parametrize(
    ("by", "heard_by", "said"),
    [
        ("Bob", "none", "Nobody else learns it."),
        ("Bob", ["Bob"], "Nobody else learns it."),
        ("Bob", ["Ann"], "Ann learns it, and nobody else does."),
        ("Bob", "all", "Everybody learns it."),
        ("all", "none", "Nobody else learns it."),
        ("all", "all", "Everybody then learns all these choices."),
        ("all", ["Ann", "Cy"], "Ann and Cy then learn all these choices, and the rest only their own."),
    ],
)
def test_the_question_says_who_learns_a_move(by, heard_by, said):
    game = hatopt.load_game(WINK | {"move": [{"name": "wink", "by": by, "options": [2, 5], "heard_by": heard_by}]})
    assert f'chooses "wink": 2 or 5. {said}' in question(game.rules)
    assert "After the moves they guess their own hat or pass, one by one, from Ann to Cy." in question(game.rules)


def test_the_question_has_rounds_sights_and_one_rule():
    asked = question(hatopt.load_game(hatopt.load_game("drawers").keys | {"same_rule": "counts"}).rules)
    assert "They play 2 rounds" in asked and "each player sees " in asked and "a number from 0 to 3" in asked
    assert 'For "opened", all follow one rule' in asked and "guess" not in asked


def test_a_plan_goes_by_only_what_it_needs():
    def choose(choice, situation):
        if choice.seat == 0:
            return situation.known[-1] if situation.known else 1
        return situation.observed[0][1] ^ (choice.act.round == 2)

    assert words_for(hatopt.load_game("casino", {"n": 3}), choose).splitlines() == [
        "A, in round 1: Always choose 1.",
        "B, in round 1: Choose the second bit of the house.",
        "A, in each later round: Copy B's latest choice.",
        "B, in each later round: Choose 1 if A's latest choice is 0, and otherwise choose 0.",
    ]


@pytest.mark.parametrize(
    ("same_rule", "choose", "line"),
    [
        ("counts", lambda seat, hats: int(sum(hats) == 2), "Choose 1 if the number of blue hats that you see is 2,"),
        ("clockwise", lambda seat, hats: hats[seat % 2], "Choose 0 if the next player's hat is red"),
    ],
)
def test_one_rule_is_given_once(same_rule, choose, line):
    game = hatopt.load_game(hatopt.load_game("raise-hands", {"n": 3, "q": 2}).keys | {"same_rule": same_rule})
    words = words_for(game, lambda choice, situation: choose(choice.seat, situation.seen) if choice.act else 0)
    assert f"Everyone, to move: {line}" in words and "P1's" not in words


def test_a_long_table_is_cut():
    rng = Random(1)
    words = words_for(hatopt.load_game("coin-board", {"n": 5}), lambda *_: rng.randrange(5))
    assert "A table of 160 rows, by the coins and the square; `hatopt export --format table`" in words
    assert re.search(r"- Choose \d if you see \(0, 0, 0, 0, 0\)", words)


def test_a_play_is_told_move_by_move():
    game = hatopt.load_game(HINT)
    plan = play_moves(game, lambda choice, situation, options: 1).table()
    assert PlayedMoves(game, plan, deals_to_play(game)).told(1).splitlines() == [
        "- A is told that the suit is spades, and chooses 1.",
        "- B chooses 1.",
        "So the team wins.",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({}, "it wins with chance 2/3"),
        ({"objective": "worst", "shared_coins": True}, "Let the adversary draw the deal at random"),
        ({"guarantee": 1}, "no plan keeps the guarantee"),
    ],
)
def test_an_explanation_has_no_word_of_guessing(keys, said):
    text = flat(hatopt.explain(HINT | keys, workers=1))
    assert said in text
    assert not re.search(r"guess|right|wrong|the hats|answers|lollipop|private coins", text)


@pytest.mark.slow
def test_the_page_and_the_picture(tmp_path):
    result = hatopt.solve(WINK | {"players": ["Ann", "Bob", "<i>Cy</i>"]}, workers=1)
    page = hatopt.report(result)
    for part in "Take a seat", "The rule", "More plays", "The chance of each score", "How it was checked":
        assert part in page
    assert "<i>" not in page and "Place lollipops" not in page and 'class="hint left-out"' not in page
    assert hatopt.draw(result, tmp_path / "a.svg")["kind"] == "scores"
    with pytest.raises(hatopt.InputError, match=r"or moves.*scores, sight"):
        hatopt.draw(result, tmp_path / "b.svg", kind="map")


def test_lean_refuses_moves():
    with pytest.raises(hatopt.InputError, match="cannot state a game of moves"):
        hatopt.export(HINT, "lean")


def solved_table(dimacs):
    """The rows whose variables a solution makes true, or None if there is no solution."""
    with Cadical195(bootstrap_with=CNF(from_string=dimacs).clauses) as solver:
        if not solver.solve():
            return None
        true = set(solver.get_model())
    rows = [row for variable, row in re.findall(r"(?m)^c var (\d+) (.*)", dimacs) if int(variable) in true]
    return "\n".join([re.search(r"(?m)^c columns (.*)", dimacs)[1], *rows])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (HINT, Fraction(2, 3)),
        (WINK | {"move": [{"name": "wink", "by": "Bob", "options": 2}]}, Fraction(7, 3)),
        (hatopt.load_game("casino", {"n": 3}).keys, 1),
        (hatopt.load_game("card-trick", {"k": 2, "d": 4}).keys | {"objective": "expected"}, Fraction(2, 3)),
        (
            hatopt.load_game("raise-hands", {"n": 3, "q": 2}).keys | {"same_rule": "counts", "objective": "expected"},
            Fraction(7, 8),
        ),
    ],
)
def test_a_formula_names_its_variables_by_the_rows_of_a_table(keys, value, tmp_path):
    (path := tmp_path / "plan.csv").write_text(solved_table(hatopt.export(keys, "cnf", target=value)))
    assert hatopt.evaluate(keys, path).value == value
    result = hatopt.solve(keys, workers=1)
    refuted = hatopt.export(result, "cnf")
    assert "c var " in refuted and solved_table(refuted) is None
    assert hatopt.export(result, "lrat") and "variables" in hatopt.export(keys, "cpsat")
    assert "player & move & " in hatopt.export(result, "latex")


@pytest.mark.slow
def test_a_strategy_of_your_own_is_compared_with_the_best(tmp_path):
    (path := tmp_path / "mine.py").write_text("def hint():\n    return 0\n\ndef named(hint):\n    return hint\n")
    text = flat(hatopt.explain(HINT, strategy=path, workers=1))
    assert "Everyone: Always choose 0." in text and "falls short by 1/3" in text
    assert "It loses in 2 of the 3 deals" in text


def alone(move, **keys):
    keys = {"mode": "strategy", "players": ["Ann"], "unknowns": {"x": [0, 1]}, "score": "x"} | keys
    return hatopt.load_game(keys | {"move": [{"name": "ask", "by": "Ann"} | move]})


def test_a_worked_play_tells_only_what_is_new():
    game = alone({"options": [5], "sees": "ask"}, rounds=2)
    plan = play_moves(game, lambda *_: 0).table()
    told = PlayedMoves(game, plan, np.zeros((1, 2), int)).told(0)
    assert told.startswith("- Round 1: Ann chooses 5.\n- Round 2: Ann sees a new item, 5, and chooses 5.")


def test_a_table_names_a_list_of_one_item_without_a_comma():
    rules = hatopt.load_game({"mode": "deduction", "players": 1, "numbers": {"from": [4, 7], "length": 1}}).rules
    assert (rules.deal_text([1]), rules.hat_name(1)) == ("((7,))", "(7)")


def test_options_written_as_names_go_by_them():
    game = alone({"options": ["on", "off"]}, let={"off": 0, "on": 1}, told="x")
    assert 'chooses "ask": on (1) or off (0).' in question(game.rules)
    assert "Choose on if x is 0, and otherwise choose off." in words_for(
        game, lambda _, situation: 1 - situation.observed[0]
    )


@pytest.mark.parametrize(("options", "may_be_count"), [("(d for d in range(3) if d != x)", False), ("x + 1", True)])
def test_the_question_says_nothing_of_counts_or_others_that_cannot_apply(options, may_be_count):
    said = question(alone({"options": options}, told="x").rules)
    assert ("a number from 0 that is less than x + 1" in said) == may_be_count
    assert "Nobody else" not in said


def test_a_player_who_is_seen_stands_for_their_hat():
    game = hatopt.load_game(WINK | {"move": [{"name": "wink", "by": "Bob", "options": 2, "sees": "Ann"}]})
    assert "Bob sees Ann's hat, and then chooses" in question(game.rules)


def test_words_about_one_player_have_their_seat_for_me():
    keys = {"mode": "deduction", "players": ["A", "B"], "unknowns": {"fibs": {"from": [0, 1], "length": 2}}}
    game = hatopt.load_game(keys | {"lies": "fibs[me] == 1", "dialogue": ["says(A, fibs[1] == 1)"]})
    assert "B lies when the second item of the fibs is 1" in question(game.rules)
