"""The question is put in words, with the puzzle's own names and numbers, and its answer comes first."""

from pathlib import Path

import pytest

import hatopt
from hatopt.game.game import Game
from hatopt.game.loading import built_in_games
from hatopt.present.question.restating import description, heading, question

TEAM = {"mode": "strategy", "params": {"n": 4, "k": 2}, "players": "n", "colors": 2, "may_pass": True, "score": "right"}


def asked(**keys):
    return question(Game(TEAM | keys).rules)


@pytest.mark.parametrize("name", built_in_games())
def test_no_built_in_game_is_told_in_code(name):
    rules = hatopt.load_game(name).rules
    said = " ".join([heading(rules), description(rules), question(rules)])
    assert not [mark for mark in ("`", "==", ">=", "<=", "[", "{", "q = ") if mark in said]


@pytest.mark.parametrize(
    ("score", "words"),
    [
        ("right >= 1 and wrong == 0", "They win if somebody is right and nobody is wrong."),
        ("RIGHT > 0 == wrong", "They win if somebody is right and nobody is wrong."),
        ("right and not wrong", "They win if somebody is right and nobody is wrong."),
        ("right << wrong", "They score `right << wrong`."),
        ("not wrong and k <= right", "They win if nobody is wrong and at least 2 players are right."),
        ("right == n", "They win if everybody is right."),
        ("right >= n // 2 + 1", "They win if at least 3 players are right."),
        ("right > wrong", "They win if more players are right than are wrong."),
        ("0 if wrong else 1", "They win if nobody is wrong."),
        ("right % 2 == 1", "They win if the number of players who are right is odd."),
        ("guesses[0] == hats[-1]", "They win if P1's guess is P4's hat."),
        ("any(guesses[i] == hats[i] for i in range(n))", "They win if somebody names their own hat."),
        (
            "any(guesses[i] == hats[i] for i in range(3))",
            "for some i from 0 to 2, seat i's guess is seat i's hat. Seats are",
        ),
        ("right", "They score 1 point for each player who is right."),
        (
            "k * right - wrong / 2",
            "2 points for each player who is right, and lose 1/2 point for each player who is wrong.",
        ),
        ("5 - wrong", "They score 5 points, and lose 1 point for each player who is wrong."),
        ("right * right", "(the number of players who are right) \xd7 (the number of players who are right)."),
        ("5 if wrong == 0 else -right", "If nobody is wrong, they score 5. Otherwise they score minus 1 point for"),
        ("-right - wrong", "minus 1 point for each player who is right and minus 1 point for each player who is wrong"),
        ("0 if wrong else right > 1", "They win if nobody is wrong and more than 1 player is right."),
        ("(0 - k) ** 2 * right", "They score (-2) squared"),
        ("1e999 * right", "0 points for each player who is right."),
        ("right >= 0x" + "f" * 4000, "is at least 0xfff"),
        ("right & 0x" + "f" * 4000, "They score `right & 0xfff"),
        ("right << k", "They score `right << k` (where k is 2)."),
        ("all(h << 1 == 2 for h in hats)", "for every player, `h << 1` (where h is that player's hat) is 2."),
        ("any(any(g == h for g in guesses) for h in hats)", "for some g in the guesses, g is that player's hat."),
        ("all(guesses[i] == hats[i - 1] for i in range(n))", "the hat 1 seat before that player's (round the ring)"),
        ("guesses[0] is None or guesses[1] == 1", "P1's guess is a pass or P2's guess is blue."),
        ("0 == P1 and count(1) > 1", "P1 wears red and more than 1 player wears blue."),
        ("count(P1) > 1", "more than 1 player has the same colour as P1's hat."),
        ("hats[:-right] == hats[1:]", "`hats[:-right]` is"),
        ("sum(hats) == right", "As a number, red counts as 0 and blue counts as 1."),
        ("right if distinct(guesses) else 0", "If the guesses are all different, they score 1 point for each"),
    ],
    ids=lambda text: text[:40],
)
def test_scores(score, words):
    assert words in asked(score=score)


@pytest.mark.parametrize(
    ("n", "sight", "words"),
    [
        (4, "j == 0", "P1 sees nobody; P2, P3 and P4 see P1."),
        (
            6,
            "i // 3 == j // 3",
            "in groups (P1, P2 and P3; P4, P5 and P6), and each sees only the others in their group",
        ),
        (
            100,
            "abs(i - j) <= 30",
            "in a line, from P1 to P100, and each sees only whoever is 1 to 30 seats before or after",
        ),
        (
            9,
            "(j - i) % n in (1, 2, 8)",
            "ring, from P1 to P9, and each sees only whoever is 1 or 2 seats after or 1 seat before",
        ),
        (20, "(i + j) % 2 == 1 and i < 9", "seat i sees another seat j if i + j is odd and i is less than 9."),
    ],
)
def test_sight(n, sight, words):
    assert words in asked(params={"n": n}, sight=sight)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("coin-board", "B sees the coins, with the item at the place given by A's choice flipped"),
        ("coin-board", "They win if B's choice is the square. Places in a list are numbered from 0."),
        ("card-trick", 'Helper chooses "row": 2 items of the hand, in any order.'),
        ("drawers", "sees the items of the drawer at the places given by their own choices so far"),
        (
            "casino",
            "for each round for which A's choice, B's choice and that round's item of the house are all the same",
        ),
        ("stacks", "A player is right if their own number has a binary 1 at the place given by their answer."),
        ("bells", "All know that no colour is worn by exactly 1 player."),
        ("muddy", "8 players are each muddy or clean."),
        ("muddy", "In fact P1, P2 and P3 are muddy; P4 to P8 are clean. Who knows, and when?"),
        ("one-liar", "The liar is S or P."),
        ("bus", "Stranger is told the bus, the age, and the number of ages."),
        ("who-paid", "otherwise, exactly 1 of A, B and C knows the payer?"),
        ("knaves", "Whoever is a knave lies."),
    ],
)
def test_moves_and_secrets(name, words):
    assert words in question(hatopt.load_game(name).rules)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (
            {"let": {"big": "A > 2", "same": "big"}, "where": "same"},
            "same means that big holds. All know that same holds.",
        ),
        (
            {"let": {"big": "p > 2"}, "where": "any(big for p in hats)"},
            "4. All know that for some player, that player's",
        ),
        ({"let": {"k": "knows(A)", "K": "A > 1"}, "dialogue": ["k and K"]}, "A knows their number, and K holds."),
        ({"let": {"k": "knows(A)"}, "dialogue": ["k and all(k > 1 for k in hats)"]}, "A knows their number, and (for"),
        ({"dialogue": ["all(not knows(p) for p in hats)"]}, "nobody knows their number."),
        ({"dialogue": ["not knows(A, B == 1)"]}, "I cannot be sure that B is 1"),
        (
            {"dialogue": ["not knows(B, not knows(A, B != 1)) and not knows(B, not knows(A, B != 2))"]},
            "is 1, and I cannot be sure that A cannot rule out that my number is 2",
        ),
        ({"told": "any(h > hat for h in hats)"}, "for some h in all the numbers, h is more than their own number"),
        ({"told": "sorted(hats)[-2]"}, "item 2 from the end of"),
    ],
)
def test_deductions(keys, words):
    base = {"mode": "deduction", "players": ["A", "B"], "numbers": [1, 4], "dialogue": ["knows(A)"]}
    assert words in question(Game(base | keys).rules)


def test_only_a_lone_condition_on_their_own_hat_is_told_with_whoever():
    keys = hatopt.load_game("knaves").keys | {"lies": "hat == knave or B == knave"}
    assert "Each lies when that player is a knave or B is a knave." in question(Game(keys).rules)


@pytest.mark.parametrize(("test", "flips"), [("k == x", True), ("x == k", True), ("x == 1", False)])
def test_one_item_is_flipped_only_if_the_test_picks_one(test, flips):
    sees = f"tuple(1 - coins[k] if {test} else coins[k] for k in range(2))"
    unknowns = {"x": [0, 1], "coins": {"from": "range(2)", "length": 2}}
    move = {"name": "bet", "by": "P1", "options": 2, "sees": sees}
    keys = {"mode": "strategy", "players": 1, "unknowns": unknowns, "move": [move], "score": "bet == x"}
    assert ("flipped" in question(Game(keys).rules)) == flips


def test_chances_that_differ_by_seat_are_given_as_relative():
    keys = {"mode": "strategy", "players": 2, "colors_each": [2, 3], "weights": [1, 2, 3], "score": "right"}
    assert "with relative chances 1, 2 and 3." in question(Game(keys).rules)


def test_deeply_nested_generators_are_quoted():
    score = "right > 1"
    for _ in range(14):
        score = f"sum(1 for v in range(1) if {score}) == 1"
    assert "They win if `sum(" in asked(score=score)


@pytest.mark.parametrize(
    ("title", "params", "kept"),
    [
        ("Red with chance 0.5", {"p": "1/2"}, True),
        ("Red with chance 1/2", {"p": "1/3"}, False),
        ("They speak one by one, and no one passes", {"k": 2}, True),
        ("At least one right", {"k": 2}, False),
    ],
)
def test_a_number_in_a_text_goes_by_its_value(title, params, kept):
    keys = {"title": title, "params": {"n": 3, "p": 0.5, "k": 1}, "weights": ["p", "1 - p"], "score": "right >= k"}
    assert ("title" in hatopt.load_game(TEAM | keys, params).keys) == kept


def test_wishes_are_not_hats():
    keys = hatopt.load_game("three-orders").keys
    assert "Each is told their own wish" in question(Game(keys).rules)
    for own in keys, {key: value for key, value in keys.items() if key != "hat_noun"}:
        assert " hat" not in hatopt.explain(own).casefold().replace("\n", " ")


def test_a_text_is_filled_in_with_the_params():
    assert heading(hatopt.load_game("levine", {"h": 4}).rules).startswith("Two stacks of 4 hats")
    assert description(hatopt.load_game("muddy", {"k": 5}).rules).startswith("Of 8 children, 5 have mud")


@pytest.mark.parametrize(("white", "kept"), [(2, True), ("2", True), (3, False)])
def test_a_text_that_gives_the_old_number_is_left_out(white, kept):
    texts = {"title": "Three red hats and two white", "description": "There are 2 white hats."}
    keys = hatopt.load_game("game-show").keys | texts
    assert [key in hatopt.load_game(keys, {"w": white}).keys for key in texts] == [kept, kept]
    assert "description" in hatopt.load_game(keys, {"r": 4}).keys


def test_a_bag_with_three_white_hats_is_not_said_to_have_two():
    assert "two white" not in hatopt.explain("game-show", {"w": 3})


def test_a_heading_has_just_the_params_that_its_text_names():
    assert (
        heading(Game(TEAM | {"title": "At least k right", "score": "right >= k"}).rules) == "At least k right (k = 2)"
    )


def test_how_the_work_was_done_is_shown_only_when_asked_for(cli):
    plain, verbose = cli("solve ebert -o r.json").words, cli("solve ebert --verbose").words
    assert "Engine" not in plain and "q = 2" not in plain
    assert "Engine: construction" in verbose and "n = 3, q = 2" in verbose
    assert "relied on" not in cli("verify r.json").words and "relied on: " in cli("verify r.json --verbose").words
    assert "counting" in cli("verify r.json --json").json["results"][0]["modules"]


@pytest.mark.parametrize(
    ("game", "answer"),
    [
        ("ebert", "The best plan wins with chance 3/4 (0.75)."),
        ("codebreakers", "The best plan guarantees a score of 12."),
        ("two-guesses -p q=2 -p n=2", "Yes: the best plan wins in every deal."),
    ],
)
def test_the_answer_follows_the_question(cli, game, answer):
    assert f"? Answer: {answer}" in cli(f"solve {game}").words
    assert f"? The answer {answer}" in cli(f"explain {game}").words


@pytest.mark.slow
def test_chapters_of_one_title_are_told_apart(cli):
    for n in 2, 3:
        cli(f"solve ebert -p n={n} -o {n}.json")
    cli("report 2.json 3.json -o both.html")
    assert "Guess or pass (n = 2, q = 2)" in Path("both.html").read_text(encoding="utf-8")
