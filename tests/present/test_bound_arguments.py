"""The reason for a bound is one that a newcomer could check, and its numbers are those of brute force."""

import re
from fractions import Fraction
from itertools import product
from math import prod
from types import SimpleNamespace

import pytest
from naive import Naive
from provers import certified

import hatopt
from hatopt.game.game import Game
from hatopt.present.bounds.arguments import argument, bound_heading, reason
from hatopt.present.bounds.caveats import coin_words
from hatopt.verifier.certificates import Averaging, Ceiling, Condition, FirstGuess, FirstSpeaker, Lrat, VanWee

RIGHT = {"mode": "strategy", "players": 3, "colors": 2, "score": "right"}
EBERT = RIGHT | {"may_pass": True, "score": "right >= 1 and wrong == 0"}
IN_LINE = {"sight": "line", "turns": "in-order"}
WORST = {"objective": "worst"}


def checked_with(certificate, bound, value=None, status="proved"):
    result = SimpleNamespace(value=bound if value is None else value, bound=bound, status=status, strategy={})
    return SimpleNamespace(result=result, certificate=certificate, left_out=None)


def argued(keys, certificate, **result):
    game = Game(keys)
    checked = checked_with(certificate, game.referee.certify(certificate).bound, **result)
    for text in (reason(game, checked, brief=True), told := argument(game, checked)):
        assert not re.search(r"[`*]|about [0-9]|\bvalue\b", text)
    return told


def last_limit(text):
    return Fraction(re.findall(r"(?:at most|rounds down to) (-?[\d/]+)", text)[-1])


def test_a_hundred_players_get_the_simple_count_first_and_the_last_step_named():
    text = argued(EBERT | {"players": 100}, VanWee())
    assert text.index("at most 100/101") < text.index("van Wee") < text.index("at most 99/100")
    assert text.endswith("Only whole deals can be won, so the bound is a hair lower: 99/100 - 3/25 × (1/2)^99.")


@pytest.mark.parametrize(("n", "end"), [(8, "at most 7/8."), (10, "down to 921/1024."), (12, "down to 1877/2048.")])
def test_van_wee_ends_on_the_bound(n, end):
    assert argued(EBERT | {"players": n}, VanWee()).endswith(end)


def test_each_step_of_van_wee_holds_of_every_cover_of_four_hats():
    text = argued(EBERT | {"players": 4, "score": "right >= 2 and wrong == 0"}, VanWee())
    assert text.startswith("Count a deal as won if somebody is right and nobody is wrong, which can only help")
    served, factor = map(int, re.search(r"W is at most (\d+) × \((\d+) × L - W\)", text).groups())
    close = [{deal, *(deal ^ 1 << seat for seat in range(4))} for deal in range(16)]
    for bits in range(1, 2**16, 7):
        lost = {deal for deal in range(16) if bits >> deal & 1}
        marks, won = [len(near & lost) for near in close], set(range(16)) - lost
        if all(marks):
            assert sum(marks) - 16 == factor * len(lost) - len(won)
            assert all(any(marks[near] > 1 for near in close[deal]) for deal in won)
            assert all(len(close[deal] & won) <= served for deal in range(16) if marks[deal] > 1)


def test_a_majority_is_argued_from_what_a_win_takes():
    text = argued(RIGHT | {"players": 7, "score": "right > wrong"}, Averaging(multiplier=Fraction(1, 8)))
    assert "A win takes at least 4 right, and 7/2 is only 7/8 of 4. So the team wins with chance at most 7/8." in text


@pytest.mark.parametrize(
    ("keys", "certificate"),
    [
        (RIGHT, Averaging(multiplier=Fraction(1, 2))),
        (RIGHT | WORST, Averaging()),
        (RIGHT | {"score": "right > wrong"}, Averaging(multiplier=Fraction(1, 4))),
        (RIGHT | {"players": 2, "may_pass": True, "score": "right - wrong"}, Averaging(multiplier=Fraction(1))),
        (RIGHT | {"players": 2, "score": "right * right"}, Averaging(multiplier=Fraction(1))),
        (RIGHT | IN_LINE, FirstSpeaker(seat=0)),
        (RIGHT | IN_LINE | WORST, FirstSpeaker(seat=0)),
        (RIGHT | IN_LINE | {"players": 2, "colors": 3, "bag": [1, 1, 1], "score": "wrong == 0"}, FirstSpeaker(seat=0)),
        (EBERT | {"players": 2}, Averaging(multiplier=Fraction(1, 3))),
        (EBERT | {"players": 2, "score": "5 if right and not wrong else 1"}, VanWee()),
        (EBERT | IN_LINE | {"players": 2}, FirstGuess()),
        (EBERT | IN_LINE | {"players": 2, "weights": [2, 1]}, FirstGuess()),
    ],
)
def test_an_argument_ends_on_the_optimum_of_brute_force(keys, certificate):
    assert last_limit(argued(keys, certificate)) == Naive(keys).optimum()


def test_the_price_of_a_guarantee_is_counted_in_games():
    keys = RIGHT | {"weights": [1, 4], "guarantee": 1}
    found = certified("levels", keys, 0)
    text = argued(keys, found.certificate)
    rows = re.findall(r"with (\d) \w+ hats?: (\d+) times?(?: each)?(?:, raised to (\d+))?", text)
    times = {int(count): int(raised or real) for count, real, raised in rows}
    assert [int(real) for _, real, _ in rows] == [prod([4] * count) for count in range(4)]
    each = sum(max(times[sum(seen)], times[sum(seen) + 1]) for seen in product((0, 1), repeat=2))
    extra = sum(times[sum(deal)] for deal in product((0, 1), repeat=3)) - 125
    assert f"{3 * each} - 1 × {extra} = {3 * each - extra} for the 125 real games" in text
    assert last_limit(text) == Fraction(3 * each - extra, 125) == Naive(keys).optimum()


@pytest.mark.parametrize("certificate", [Condition(), Ceiling()])
def test_always_winning_takes_one_sentence_and_no_coins(certificate):
    keys = RIGHT | WORST | {"score": "right >= 1"}
    assert argued(keys, certificate) == "Nothing can beat winning every deal."
    assert not coin_words(Game(keys), checked_with(None, None, Fraction(1), "solver-optimal"))


def test_a_gap_has_no_empty_argument():
    text = argued(EBERT, Condition(), value=Fraction(3, 4), status="solver-optimal")
    assert text.startswith("Nothing was proved that rules out winning every deal.\nThis rule wins with chance 3/4")
    assert bound_heading(SimpleNamespace(status="solver-optimal")) == "Could anything do better?"


def test_a_search_is_called_one():
    text = argument(
        Game(EBERT | {"sight": "line"}),
        checked_with(Lrat(bound=Fraction(5, 8), proof="9 0 1 0\n9 d 1 0\n10 0"), Fraction(5, 8)),
    )
    assert text == (
        "No short reason was found. A computer showed that the team wins with chance at most 5/8, by an exhaustive "
        "search. The verifier checked all 2 steps."
    )


def test_coins_are_named_only_where_they_might_help():
    assert not coin_words(Game(RIGHT | WORST | {"players": 4}), checked_with(Averaging(), Fraction(2)))
    [(_, words)] = coin_words(Game(RIGHT | WORST), checked_with(Averaging(), Fraction(1)))
    assert words.startswith("Tossing coins cannot raise the guarantee.")


def test_the_fallacy_is_answered_without_a_second_rule():
    text = " ".join(hatopt.explain("ebert").split())
    assert "to think otherwise is the gambler's fallacy" in text
    assert text.endswith(
        "The others read P1's hat the other way round too, and the team still wins with chance 3/4 (0.75)."
    )
