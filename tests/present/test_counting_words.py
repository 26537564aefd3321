"""The arguments for a hundred players are said in shares and chances."""

import re
from fractions import Fraction
from types import SimpleNamespace

import pytest

from hatopt.game.game import Game
from hatopt.present.bounds.arguments import argument, reason
from hatopt.verifier.certificates import Averaging, Ceiling, FirstGuess, FirstSpeaker, VanWee

HUNDRED = {"mode": "strategy", "players": 100, "colors": 2, "score": "right"}
EBERT = HUNDRED | {"may_pass": True, "score": "right >= 1 and wrong == 0"}
IN_LINE = {"sight": "line", "turns": "in-order"}
SAGES = HUNDRED | IN_LINE | {"colors": 101, "bag": 1, "score": "right if distinct(guesses) else 0"}
HALVES = HUNDRED | {"bag": [50, 50], "sight": "none", "turns": "in-order"}
MAJORITY = HUNDRED | {"players": 101, "score": "right > wrong"}


@pytest.mark.parametrize(
    ("keys", "certificate", "brief", "at_length"),
    [
        (EBERT, VanWee(), "at least 1 lost deal in 100", "W is at most 99 × (100 × L - W)"),
        (
            EBERT | {"colors": 3},
            Averaging(multiplier=Fraction(1, 102)),
            "at most 50/51",
            "100 deals can be won for every 2",
        ),
        (EBERT | IN_LINE | {"colors": 3}, FirstGuess(), "at least (2/3)^100", "at most 1 - (2/3)^100"),
        (MAJORITY, Averaging(multiplier=Fraction(1, 102)), "101/2 of the 101 players are right", "at most 101/102"),
        (HALVES, Averaging(multiplier=Fraction(1, 2)), "Nobody sees a hat", "with chance at most 1/2"),
        (SAGES, FirstSpeaker(seat=0), "which of 2 unseen hats", "1/2 × 100 + 1/2 × 99"),
        (SAGES, Ceiling(), "the average score is at most 100", "as favourable as it can"),
    ],
)
def test_an_argument_for_many_players_counts_no_deals(keys, certificate, brief, at_length):
    game = Game(keys)
    result = SimpleNamespace(value=Fraction(0), bound=game.referee.certify(certificate).bound, status="best-found")
    checked = SimpleNamespace(result=result, certificate=certificate, left_out=None)
    for text, expected in (reason(game, checked, brief=True), brief), (argument(game, checked), at_length):
        assert expected in text
        assert not re.search(r"10\^|[0-9,]{16}", text)
