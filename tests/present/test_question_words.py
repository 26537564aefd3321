"""The question is put in words, with the puzzle's own names and numbers, and its answer comes first."""

from pathlib import Path

import pytest

import hatopt
from hatopt.game.game import Game
from hatopt.game.loading import built_in_games
from hatopt.present.question import description, heading, question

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
        ("right if distinct(guesses) else 0", "If the guesses are all different, they score 1 point for each"),
    ],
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
        ("knaves", "Whoever is a knave lies."),
    ],
)
def test_moves_and_secrets(name, words):
    assert words in question(hatopt.load_game(name).rules)


def test_wishes_are_not_hats():
    keys = hatopt.load_game("three-orders").keys
    assert "Each is told their own wish" in question(Game(keys).rules)
    for own in keys, {key: value for key, value in keys.items() if key != "hat_noun"}:
        assert " hat" not in hatopt.explain(own).casefold().replace("\n", " ")


def test_a_text_is_filled_in_with_the_params():
    rules = hatopt.load_game("game-show", {"w": 3}).rules
    assert heading(rules) == "A game show with 3 red hats and 3 white"
    assert description(hatopt.load_game("muddy", {"k": 5}).rules).startswith("Of 8 children, 5 have mud")


@pytest.mark.parametrize(("white", "kept"), [(2, True), ("2", True), (3, False)])
def test_a_text_that_gives_the_old_number_is_left_out(white, kept):
    texts = {"title": "Three red hats and two white", "description": "There are 2 white hats."}
    keys = hatopt.load_game("game-show").keys | texts
    assert [key in hatopt.load_game(keys, {"w": white}).keys for key in texts] == [kept, kept]
    assert "description" in hatopt.load_game(keys, {"r": 4}).keys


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
