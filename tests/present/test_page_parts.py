"""The page's data: seats to take, steps, paints and names."""

import json
import re
from itertools import product

import pytest

import hatopt
from hatopt.deduction.stories.gathering import story_of
from hatopt.deduction.stories.seats import hands_of
from hatopt.present.page.guessing_seats import guessing_seats
from hatopt.present.page.knowing_seats import deals_offered, knowing_seats
from hatopt.present.page.steps import steps
from hatopt.present.phrases import seat_names
from hatopt.present.pictures import sight
from hatopt.present.pictures.paints import PLAIN, paints
from hatopt.present.question.restating import heading
from hatopt.present.reasoning.names import who

NAMES = ["Tom and Jerry", "Wolfgang Amadeus Mozart the Younger", "Cy", "Di", "Ed"]


def questions(source, **params):
    """Each question, with its seat, the hats and the view in words."""
    game = hatopt.load_game(source, params)
    result = hatopt.solve(game)
    if game.rules.kind == "strategy":
        table = guessing_seats(game, result.plan)
    else:
        deals = deals_offered(story_of(game, result), result)
        table = knowing_seats(game, deals, hands_of(game, deals, range(game.n)))
    return [
        (own["seat"], [name for name, _ in table["deals"][hand["deal"]]["hats"]], hand["view"], question)
        for own in json.loads(json.dumps(table))["seats"]
        for hand in own["hands"]
        for question in hand["questions"]
    ]


def best(question):
    return question["options"][question["best"][0]]


def test_a_seat_in_the_game_show_knows_what_the_possible_worlds_leave():
    asked = questions("game-show")
    assert len(asked) == 21
    for seat, hats, _, question in asked:
        worlds = [list(deal) for deal in product(("red", "white"), repeat=3) if "red" in deal]

        def says(k, deal, among):
            left = {own[k] for own in among if own[:k] + own[k + 1 :] == deal[:k] + deal[k + 1 :]}
            return left.pop() if len(left) == 1 else "I cannot know"

        for k in range(seat):
            worlds = [deal for deal in worlds if says(k, deal, worlds) == says(k, hats, worlds)]
        assert best(question) == says(seat, hats, worlds) and len(question["heard"]) == seat


def test_a_muddy_child_knows_after_as_many_turns_as_there_are_muddy_ones():
    for seat, hats, _, question in questions("muddy", n=5, k=2):
        knows = int(re.search(r"\d+", question["ask"])[0]) == hats.count("muddy") + (hats[seat] == "clean")
        assert best(question) == (hats[seat] if knows else "I cannot know")


@pytest.mark.slow
def test_seats_in_dialogues():
    own = [own for seat, hats, _, own in questions("sum-50") if (seat, hats) == (0, ["50", "20", "30"])]
    assert [(each["options"][:2], best(each)) for each in own] == [(["10", "50"], k) for k in ("I cannot know", "50")]
    second = {view[-3:-1]: best(own) for seat, _, view, own in questions("birthday") if seat == 1}
    assert {day for day, answer in second.items() if answer != "I cannot know"} == {"15", "16", "17"}


def test_one_of_each_pair_of_25_is_right():
    asked = questions("codebreakers")
    right = {(seat, tuple(hats)): best(question) == hats[seat] for seat, hats, _, question in asked}
    assert all(won != right[seat ^ 1, hats] for (seat, hats), won in right.items() if seat < 24)
    assert ' on P2. You bet "same".' in asked[0][3]["why"][1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["told-parity", "two-guesses", "two-rounds", "ebert-coins", "who-paid"])
def test_the_wider_keys_have_seats_that_hide_nothing_that_matters(name):
    answers = {}
    for seat, _, view, own in (asked := questions(name)):
        assert answers.setdefault((seat, view, own["ask"], *own["heard"]), best(own)) == best(own)
    assert len({best(own) for *_, own in asked}) > 1


def test_every_step_shows_the_deal_that_survives():
    game = hatopt.load_game("muddy", {"n": 40, "k": 30})
    result = hatopt.solve(game)
    for frame in steps(story_of(game, result), result)["frames"]:
        assert ("30 muddy and 10 clean", False, "actual") in frame["deals"]


def test_a_name_is_painted_in_the_colour_that_it_contains():
    names = ("light red", "Dark-Red", "red", "red hats", "reddish", "sky blue", "teal", "tired", "plaid", "斑")
    found = dict(zip(names, paints(names)))
    assert len(set(found.values())) == len(names) and found["red"] == PLAIN["red"]
    parts = {name: tuple(bytes.fromhex(color[1:])) for name, color in found.items()}
    assert [name for name, (red, *rest) in parts.items() if red > max(rest) + 60][:5] == list(names[:5])
    assert sum(parts["light red"]) > sum(parts["red"]) > sum(parts["Dark-Red"])
    assert (found["sky blue"], found["teal"]) == ("#87ceeb", "#008080")
    assert len(set(paints(tuple(f"kind {k}" for k in range(40))))) == 40


def test_names_stay_whole(cli, tmp_path):
    keys = {"mode": "deduction", "players": NAMES, "colors": 2, "dialogue": []}
    game = hatopt.load_game(keys)
    assert seat_names(NAMES, range(5)) == who(game, range(5)) == f"{', '.join(NAMES[:4])} and Ed"
    assert set(NAMES) <= set(re.findall(r">([^<]+)</text>", sight.picture(game).svg()))
    (tmp_path / "named.toml").write_text("\n".join(f"{key} = {json.dumps(value)}" for key, value in keys.items()))
    assert f"in the order {', '.join(NAMES[:4])} and Ed" in " ".join(cli("solve named.toml").out.split())


def test_a_game_with_no_hats_is_no_hat_game():
    keys = {"mode": "deduction", "players": 2, "unknowns": {"x": [0, 1]}, "dialogue": []}
    assert heading(hatopt.load_game(keys).rules) == "A game"
