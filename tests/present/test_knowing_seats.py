"""Seats and steps in deductions: the working is shown, and nothing gives the deal away."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hatopt
from hatopt.deduction.listed import Listed
from hatopt.deduction.named_deals import as_deal
from hatopt.deduction.stories.gathering import story_of
from hatopt.deduction.stories.seats import hands_of
from hatopt.deduction.trace import Trace
from hatopt.present.page.handout import handout
from hatopt.present.page.knowing_seats import deals_offered, knowing_seats
from hatopt.present.page.steps import steps

SMALL = ["birthday", "blind", "knaves", "knew-it", "one-liar", "rule-out", "stamps", "three-in-line", "three-orders"]
LARGE = ["who-paid", "bells", "bus", "silent-rounds", "sum-50", "sum-144", "sum-product"]


@cache
def solved(name, **params):
    game = hatopt.load_game(name, params)
    result = hatopt.solve(game)
    return game, result, story_of(game, result)


def table(name, **params):
    game, result, story = solved(name, **params)
    deals = deals_offered(story, result)
    return knowing_seats(game, deals, hands_of(game, deals, range(min(game.n, 8))))


def played(game, deal, seat):
    found = knowing_seats(game, [deal], hands_of(game, [deal], [seat]))
    return found["seats"][0]["hands"][0]["questions"] if found else []


def best(question):
    return question["options"][question["best"][0]]


def why(question):
    return "\n".join(question["why"])


@pytest.mark.parametrize(
    "name", [*SMALL, "wall", "game-show", "muddy", *(pytest.param(name, marks=pytest.mark.slow) for name in LARGE)]
)
def test_deals_that_look_alike_are_asked_and_answered_alike(name):
    game, result, story = solved(name)
    offered, compared = deals_offered(story, result), 0
    for (_, seat), hand in hands_of(game, offered[:3] + offered[-2:], range(min(game.n, 3))).items():
        deals = hand.alike[:8]
        found, seen = knowing_seats(game, deals, hands_of(game, deals, [seat])), {}
        for own in found["seats"][0]["hands"] if found else ():
            for k, question in enumerate(own["questions"]):
                last = k == len(own["questions"]) - 1
                before = seen.setdefault(tuple(question["heard"]), {})
                assert before.setdefault("view", view := own["view"].split("You ")[-1]) == view
                for key in ["ask", "options", "best"] + ([] if last else ["why", "outcomes"]):
                    compared += key in before
                    assert before.setdefault(key, question[key]) == question[key]
    assert compared or name == "knaves"  # There, each knows the whole deal.


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from(["all", "line", "ring"]),
    st.lists(
        st.sampled_from(
            ["not knows(A)", "not knows(B)", "knows(C)", "announce(A == B)", "tell(C, A)", "not knows(B, A == red)"]
        ),
        min_size=1,
        max_size=4,
    ),
)
def test_a_seat_holds_possible_what_the_solver_does_and_hears_nothing_false(sight, dialogue):
    keys = {"mode": "deduction", "players": ["A", "B", "C"], "bag": {"red": 3, "white": 2}}
    game = hatopt.load_game(keys | {"sight": sight, "dialogue": dialogue})
    start = Listed.of(game)
    stages, deals = Trace(start).stages, start.listing.deals(start.rows)
    hands = hands_of(game, deals, range(3))
    assert len(hands) == 3 * len(deals)
    knowing_seats(game, deals, hands)
    for (deal, seat), hand in hands.items():
        for verdict in hand.verdicts:
            assert deal in stages[verdict.number - 1]
            assert hand.left(verdict.number) == tuple(stages[verdict.number - 1].with_view(seat, deal))


def test_the_working_says_what_struck_out_the_other_deals():
    game, *_ = solved("wall")
    first, second = played(game, game.rules.actual, 2)
    assert "allows 3 deals" in why(first) and best(first) == "I cannot know"
    assert "Round 1 rules out (black, white, white, black): in that case D would have seen white on B and C" in why(
        second
    )
    assert "In each of these your hat is black" in why(second)


def test_a_guess_is_called_lucky_only_once_the_hand_is_over():
    (only,) = played(solved("game-show")[0], (0, 0, 0), 0)
    assert [text.split(":")[0] for text in only["outcomes"]] == ["You were lucky", "You were unlucky", ""]
    game, *_ = solved("muddy")
    *earlier, last = played(game, game.rules.actual, 0)
    assert earlier and not any("luck" in str(question) for question in earlier)
    assert "before you could know, that was luck" in why(last)


@pytest.mark.parametrize(("n", "k"), [(8, 3), (100, 40)])
def test_a_seat_starts_in_the_puzzles_own_deal_and_announces_any_other(n, k):
    found = table("muddy", n=n, k=k)
    assert found["actual"] and not table("game-show")["actual"]
    for seat in found["seats"]:
        first, *others = seat["hands"]
        assert [name for name, _ in found["deals"][first["deal"]]["hats"]].count("muddy") == k
        assert others and all(hand["view"].startswith("This is another deal") for hand in others)
    asked = found["seats"][0]["hands"][0]["questions"]
    assert [each["ask"].split(".")[0] for each in asked] == ["Round 1", f"Round {k - 1}", f"Round {k}"]
    assert len(asked[-1]["heard"]) == 1 and f"Round {k - 1} rules out clean" in why(asked[-1])


@pytest.mark.slow
def test_many_answers_become_two_buttons():
    game, *_ = solved("sum-product")
    assert played(game, as_deal(game, {"x": 4, "y": 37}), 0)[-1]["options"] == ["I know", "I cannot know"]
    assert (
        max(len(q["options"]) for s in table("sum-product")["seats"] for h in s["hands"] for q in h["questions"]) < 10
    )


def test_a_liar_can_say_only_what_is_false():
    game, *_ = solved("knaves")
    answers = {deal: played(game, deal, 0)[0] for deal in [(0, 1, 1), (1, 1, 1), (1, 0, 1)]}
    assert list(map(best, answers.values())) == ["No", "No", "Yes"]
    assert "the statement is false. You lie, so you can say it." in why(answers[1, 0, 1])


def test_a_speaker_may_be_unable_to_tell():
    keys = {"mode": "deduction", "players": ["A", "B"], "colors": 2, "dialogue": ["says(A, A == B)"]}
    assert best(played(hatopt.load_game(keys), (0, 0), 0)[0]) == "I cannot tell"


def test_a_diner_is_asked_about_the_payer():
    for hand in table("who-paid")["seats"][0]["hands"]:
        (question,) = hand["questions"]
        assert "payer" in question["ask"] and len(question["options"]) <= 4
        assert best(question) in ("the payer is nobody", "the payer is first", "I cannot know")


@pytest.mark.slow
def test_a_hundred_players_reason_by_counts():
    game, *_ = solved("silent-rounds")
    last = played(game, (0,) * 60 + (1,) * 40, 0)[-1]
    assert best(last) == "muddy" and "Statement 59 rules out clean" in why(last)


def test_wishes_are_not_hats():
    found = table("three-orders")
    assert found["badges"] and not table("wall")["badges"]
    assert " hat" not in str(found["seats"])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "count"), [("sum-50", 1), ("sum-144", 5), ("birthday", 1)])
def test_the_steps_end_on_the_solutions(name, count):
    _, result, story = solved(name)
    last = steps(story, result)["frames"][-1]
    assert last["left"].startswith(f"{count} of ")
    assert [mark for _, falls, mark in last["deals"] if not falls] == ["solution"] * count


def test_a_turn_at_which_the_speaker_must_know_is_no_pass():
    _, result, story = solved("game-show")
    last = steps(story, result)["frames"][-1]
    assert last["left"] == "4 of 7 deals left, and P3 knows in each"
    assert not any(falls for _, falls, _ in last["deals"]) and "P3 passes" not in last["text"]


def test_a_worksheet_with_only_announcements_strikes_nothing_out():
    sheet = handout(*solved("who-paid"))
    assert not sheet["striking"] and [len(hints) for hints in sheet["hints"]] == [1, 1, 1]
    assert handout(*solved("birthday"))["striking"]
