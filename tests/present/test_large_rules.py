"""A rule for many players: its words, its Python and `result.guess` all give the strategy's answers."""

import json
import random
import re
from functools import reduce
from itertools import combinations
from operator import xor

import pytest

import hatopt
from hatopt.driver.standing import judged
from hatopt.present.reasons import why_it_works
from hatopt.present.strategy_words import strategy_words
from hatopt.present.worked_example import deals_to_play
from hatopt.rules.numbers import exact_text
from hatopt.search.covers import cover_of, doubled
from hatopt.search.stock import LenstraSeroussi, Majority
from hatopt.strategies import codes, kinds
from hatopt.strategies.kinds import FIRST, LAST, Bets, Block, Blocks, Even, Fixed, Rule, RuleLine, Sum, Total
from hatopt.strategies.playing import play

COLORS = ["red", "blue", "green"]


def game(players, colors, **keys):
    return hatopt.load_game({"mode": "strategy", "players": players, "colors": colors, "score": "right", **keys})


def line(say, *tests):
    return RuleLine([kinds.Test(of, values) for of, values in tests], say)


def neighbours(seed):
    rng, pairs = random.Random(seed), [(a, b) for a in range(3) for b in range(3)]
    return [line(rng.randrange(3), (("hat-after", -1), [a]), (("hat-after", 1), [b])) for a, b in pairs]


IN_LINE = {"sight": "line", "turns": "in-order"}
WIN = {"may_pass": True, "score": "right >= 1 and wrong == 0"}
COSETS = {word ^ shift for word in random.Random(0).sample(range(512), 12) for shift in (0, 15, 243, 252)}
SUMS = Total([(("sum", 3), -1), (("heard-sum", 3), 2), (LAST, 1)], [1])
CASES = {
    "code": (
        game(100, 3, **WIN),
        Blocks([Block(range(63), codes.lenstra_seroussi(63, 3)), Block(range(63, 100), Fixed(None))]),
    ),
    "doubled": (game(39, 2, **WIN), doubled(19, doubled(9, cover_of(9, COSETS)))),
    "majority": (game(31, 2, score="right > wrong"), codes.hamming_majority(31)),
    "shared majority": (game(14, 2, score="right > wrong"), Majority((1, 1), 7, 2).strategy()),
    "shared code": (game(14, 3, **WIN), LenstraSeroussi((1, 1, 1), 7, 2).strategy()),
    "bets": (game(4, 3, **WIN), Bets(["01", "10", "11", "01"], [[0, 1, 5], [3, 4, 8, 2], [0, 4], [6, 7]])),
    "even": (game(100, 101, bag=1, objective="worst", **IN_LINE), Even()),
    "all right": (game(100, 100, score="wrong == 0"), Sum([0] * 100)),
    "remainders": (game(60, 3), Sum([2, 0, 0] * 20)),
    "half": (game(100, 2, bag=50, sight="none"), Fixed(0)),
    "line": (game(100, 3, **IN_LINE, **WIN), Rule([[line(0, (("count", 0), [0]), (("heard", 0), [0])), line(None)]])),
    "ring": (game(30, 3, sight="ring"), Rule([neighbours(seed) for seed in range(3)])),
    "period": (
        game(20, 3, **IN_LINE),
        Rule(
            [
                [line(2, (FIRST, [1])), line(1, (("count", 0), list(range(3, 21)))), line(SUMS)],
                [line(0, (LAST, [0]), (("sum", 4), [1, 2])), line(1, (("heard-sum", 3), [0])), line(2)],
            ]
        ),
    ),
}


def result_of(name):
    loaded, plan = CASES[name]
    found = {"format": 1, "game": dict(loaded.rules.stored), "strategy": kinds.strategy_json(plan)}
    value = exact_text(judged(loaded, plan, "").value)
    return found | {"value": value, "bound": None, "certificate": None, "status": "best-found"}


def views(name, deals=4):
    """What each player sees and hears in a few deals, with the strategy's answer."""
    loaded, plan = CASES[name]
    hats = deals_to_play(loaded)
    trace = play(loaded, plan, hats[random.Random(0).sample(range(len(hats)), deals)])
    for number in range(deals):
        deal, said = trace.deal(number), trace.answers(number)
        for me in range(loaded.n):
            seen = [hat if seat in loaded.sees[me] else None for seat, hat in enumerate(deal)]
            yield me, seen, {seat: said[seat] for seat in loaded.hears[me]}, said[me]


def words(name):
    return strategy_words(*CASES[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_the_python_and_the_result_give_the_strategys_answers(name, tmp_path):
    stored, program = result_of(name), {}
    exec(hatopt.export(stored, "python"), program)
    (path := tmp_path / "a.json").write_text(json.dumps(stored))
    result = hatopt.load_result(path)
    for me, seen, heard, said in views(name, 20 if CASES[name][0].n < 50 else 3):
        assert program["guess"](me, seen, heard) == result.guess(me, seen, heard) == said


@pytest.mark.slow
@pytest.mark.parametrize("name", ["code", "even", "all right", "half", "line"])
def test_a_hundred_players_are_explained_briefly(name):
    stored = result_of(name)
    text = hatopt.explain(stored)
    assert len(words(name)) < 450 and text.count("\n") < 45 and "And so on for 96 more" in text
    assert "result file" not in text and not re.search(r"(\d+, ){9}|\d{20}", text)
    assert "reasoning is left out" not in hatopt.report(stored)
    with pytest.warns(UserWarning, match="with the rule in words"):
        assert words(name)[:14] in hatopt.export(stored, "latex")
    with pytest.raises(hatopt.TooLarge, match=r"lists every deal.*`python` writes a rule of any size"):
        hatopt.export(stored, "table")


def test_the_code_by_its_words():
    assert "6 places" in words("code") and "would make any of the sums 0, guess it; otherwise pass" in words("code")
    for me, seen, _, said in (view for view in views("code") if view[0] < 63):
        worn = [[*seen[:me], own, *seen[me + 1 : 63]] for own in range(3)]
        sums = [[sum(h for k, h in enumerate(hats, 1) if k >> place & 1) % 3 for place in range(6)] for hats in worn]
        fitting = [own for own in range(3) if 0 in sums[own]]
        assert said == (fitting[0] if len(fitting) == 1 else None)


@pytest.mark.parametrize(("name", "rule"), [("shared majority", "gives your own number"), ("shared code", "sums 0")])
def test_a_code_keeps_its_words_when_players_share_its_numbers(name, rule):
    assert "1 to 7 in seat order, with 2 players to each" in words(name) and rule in words(name)
    assert "count them as one" in why_it_works(*CASES[name])


def test_a_doubled_code_by_its_words():
    text = words("doubled")
    seed, rows, singles, values = re.search(
        r"take (.+?) in seat.*extra: (.+?)\. Outside(.+?)\..* is not (.+?)\.", text
    ).groups()
    seed, lost = ([int(k) for k in re.findall(r"\d+", listed)] for listed in (seed, values))
    assert len(seed) == 9 and len(lost) == len(COSETS) // 4
    numbers = {int(seat): int(number) for seat, number in re.findall(r"P(\d+) has (\d+)", singles)}
    for extra, first in re.findall(r"(\d+) for P(\d+)", rows):
        numbers |= {seat: number + int(extra) for seat, number in enumerate(seed, int(first))}
    numbers = [numbers[seat] for seat in range(1, 40)]
    for me, seen, _, said in views("doubled", 40):
        total = reduce(xor, (k for k, hat in zip(numbers, seen, strict=True) if hat), 0)
        red, blue = total in lost, total ^ numbers[me] in lost
        assert said == (None if red == blue else int(red))


def test_the_majority_bet_by_its_words():
    assert "If that makes it larger, guess blue if your number is odd" in words("majority")
    assert words("majority").count("To XOR numbers") == 1
    for me, seen, _, said in views("majority", 20):
        red = reduce(xor, (k for k, hat in enumerate(seen, 1) if hat), 0)
        totals = [red, red ^ (me + 1)]
        assert totals[said] == (max if 0 in totals or (me + 1) % 2 else min)(totals)


def test_the_even_order_by_its_words():
    assert "an even number of pairs have the larger before the smaller" in words("even")
    for me, seen, heard, said in views("even", 1):
        hats = [*heard.values(), said, *seen[me + 1 :]]
        (left,) = set(range(101)) - set(hats)
        assert sum(a > b for a, b in combinations([*hats, left], 2)) % 2 == 0


def test_the_tables_of_a_ring_are_its_rule():
    tables = re.findall(r"Players (\d), \d, \d, \.\.\., (\d+):((?:\n- .*)+)", words("ring"))
    assert [(first, last) for first, last, _ in tables] == [("1", "28"), ("2", "29"), ("3", "30")]
    for me, seen, _, said in views("ring"):
        rows = dict(re.findall(r"- (\w+): (.*)", tables[me % 3][2]))
        assert rows[COLORS[seen[me - 1]]].split(", ")[seen[(me + 1) % 30]] == COLORS[said]


def test_a_period_with_sums_and_ends():
    assert words("period").split("\n") == [
        "Count red as 0, blue as 1 and green as 2.",
        "Players 1, 3, 5, ..., 19: If you are the first player, guess green. Otherwise, if you see at least three red "
        "hats, guess blue. Otherwise guess the remainder of 2 \N{MULTIPLICATION SIGN} the sum of the hats that you see + "
        "2 \N{MULTIPLICATION SIGN} the sum of the guesses that you heard + 1 on division by 3.",
        "Players 2, 4, 6, ..., 20: If you are not the last player and the remainder of the sum of the hats that you see on "
        "division by 4 is 1 or 2, guess red. Otherwise, if the remainder of the sum of the guesses that you heard on "
        "division by 3 is 0, guess blue. Otherwise guess green.",
    ]


def test_other_bets_and_remainders_are_spelt_out():
    assert "not (0, 0), (0, 1) or (1, 2); not (1, 0), (1, 1), (2, 2) or (0, 2); not" in words("bets")
    assert "take the remainders 2, 0 and 0, and then start again" in words("remainders")


def test_a_line_is_told_why_it_wins():
    text = " ".join(hatopt.explain(result_of("line")).split())
    assert "fails only when nobody wears red" in text and "it wins with chance 1 - (2/3)^100" in text
