"""Liars, the past, repeated lines and names from `let`, in words."""

from math import inf

import games
import pytest
from hypothesis import given, settings
from naive import NaiveDialogue

import hatopt
from hatopt.deduction.stories.dialogue import dialogue_story
from hatopt.game.game import Game
from hatopt.present.question.restating import question

TRIO = {"mode": "deduction", "players": ["Ann", "Bo", "Cy"], "colors": ["red", "blue"], "params": {"n": 3}}
NUMBERS = {"mode": "deduction", "players": ["Ann", "Bo"], "unknowns": {"x": [1, 9], "y": [1, 9]}}
KNOWERS = "sum(knows(seat) for seat in range(n))"


def asked(keys):
    return question(Game(keys).rules)


def explained(source, **more):
    return " ".join(hatopt.explain(source, **more).split())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("says(Ann, knows(Ann))", 'Ann says: "I know my hat"'),
        ("says(Ann, not knows(Bo))", 'Ann says: "Bo does not know their hat"'),
        ("at_start(knows(Ann, not knows(Bo)))", '"I knew from the start that Bo did not know their hat"'),
        ("not at_start(knows(Ann))", '"I did not know my hat at the start"'),
        ("knows(Ann, at_start(knows(Bo)))", '"I know that Bo knew their hat from the start"'),
        ("at_start(common(Ann == red))", "it was common knowledge from the start that Ann wears red"),
        (f"{KNOWERS} == 2", "exactly 2 players know their hat"),
        (f"not {KNOWERS} >= 2", "fewer than 2 players know their hat"),
        (f"{KNOWERS} == 1", "exactly 1 player knows their hat"),
        ("sure == 0", "nobody knows their hat"),
        ("not sure == 0", "somebody knows their hat"),
        ("sum(not knows(p) for p in hats) <= 2", "at most 2 players do not know their hat"),
        ("not all(at_start(knows(p)) for p in hats)", "not everybody knew their hat from the start"),
        ("announce(sure)", "All are told the number of players who know their hat"),
        ("sum(knows(seat) for seat in range(2)) == 2", "for exactly 2 of the values of seat from 0 to 1"),
        ("not any(count(c) == 3 for c in range(2))", "no colour is worn by exactly 3 players"),
        ("count(red) > 1", "more than 1 player wears red"),
        ({"times": 5, "lines": ["not knows(Ann)"]}, '(1 to 5) 5 times over: Ann says: "I do not know my hat".'),
        (
            {"times": 2, "lines": [{"times": 3, "lines": ["Ann == red"]}, "Bo == red"]},
            "(1 to 8) 2 times over: [3 times over: All learn that Ann wears red. All learn that Bo wears red].",
        ),
    ],
)
def test_statements(line, words):
    assert words in asked(TRIO | {"let": {"sure": KNOWERS}, "dialogue": [line]})


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("prod(digits(x))", "the product of the digits of x"),
        ("gcd(x, y + 1)", "the greatest common divisor of x and (y + 1)"),
        ("isqrt(x * y)", "the whole part of the square root of (x \xd7 y)"),
        ("sorted((x, y))", "(x, y) in rising order"),
        ("digits(x) + (y, 1)", "the digits of x followed by (y, 1)"),
        ("len(combinations(digits(x), 1))", "the length of the choices of 1 from the digits of x"),
        ("permutations((x, y))", "the orderings of (x, y)"),
    ],
)
def test_functions(term, words):
    assert f"Ann is told {words}." in asked(NUMBERS | {"told": {"Ann": term}})


@pytest.mark.parametrize(
    ("lies", "words"),
    [
        ("hat == red", "Whoever wears red lies. A liar says only what is false"),
        ({"Ann": "Bo == red", "Cy": "Bo == red"}, "Ann and Cy lie when Bo wears red."),
        ("me == 0", "Ann always lies."),
    ],
)
def test_who_lies(lies, words):
    text = asked(TRIO | {"lies": lies, "dialogue": ["says(Ann, Bo == red)", "knows(Ann)"]})
    assert words in text
    assert ("Each knows whether they lie." in text) == ("always" not in words)
    assert "(2) All learn that Ann knows their hat." in text
    assert "is told" not in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("knaves", "If A lies, this must be false. That rules out (knave, knave, knave), where it is true."),
        ("knaves", "If B is honest, this must be true. That rules out (knave, knight, knight), where it is false."),
        ("one-liar", "S lies when the liar is S; P lies when the liar is P."),
        ("one-liar", "If S lies, this must be false. On being told that x + y is 4 or 8, S would know"),
        ("knew-it", "spades, S at the start would not have known that R did not know the rank"),
        ("bus", "Here the bus is the sum of the ages, and the age is the product of the ages."),
        ("bus", "leaving 2: (1, 3, 4, 4) and (2, 2, 2, 6)."),
        ("silent-rounds", "Statements 2 to 59 repeat statement 1, 58 more times."),
    ],
)
def test_models(model, words):
    assert explained(model).count(words) == 1


def test_a_player_reasons_about_a_liar():
    keys = TRIO | {"lies": {"Ann": "Cy == red"}, "dialogue": ["says(Ann, Bo == red)"], "given": "Cy == red"}
    assert "Ann would have been a liar, yet statement 1 would have been true" in explained(keys, player="Bo")


def test_a_constant_liar_among_unbounded_numbers():
    keys = {"mode": "deduction", "players": ["A", "B"], "numbers": [1, inf], "where": "abs(A - B) == 1"}
    keys |= {"lies": {"A": "True"}, "dialogue": ["says(A, knows(A))", "knows(B)"], "search_up_to": 20}
    assert 'Statement 1. A, who lies, says: "I know my number".' in explained(keys)


@pytest.mark.slow
@settings(max_examples=40)
@given(games.dialogues())
def test_random_dialogues_give_true_reasons(keys):
    naive, game = NaiveDialogue(keys), Game(keys)
    for step in dialogue_story(game).steps:
        before, after = naive.moments[step.number - 1 : step.number + 1]
        for misfits in step.misfits:
            seat = game.script.steps[step.number - 1].speech.seat
            fallen = [deal for deal in before if deal not in after and naive.lies(seat, deal) == misfits.lying]
            assert (misfits.count, list(misfits.sample)) == (len(fallen), fallen[:16])
        for ground in step.grounds:
            then = naive.start if ground.at_start else before
            assert ground.count == sum(views[ground.seat] == then[ground.deal][ground.seat] for views in then.values())
    assert "says:" in explained(keys)
