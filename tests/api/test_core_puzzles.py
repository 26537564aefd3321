"""The three puzzles, against published values."""

from fractions import Fraction

import pytest
from children import HANG

import hatopt
from hatopt.search.covers import doubled
from hatopt.strategies.kinds import strategy_json
from hatopt.verifier.core.world import World
from hatopt.verifier.strategies.replay import read_plan

HAMMING = {
    1: "1/2",
    2: "1/2",
    3: "3/4",
    4: "3/4",
    7: "7/8",
    8: "7/8",
    15: "15/16",
    16: "15/16",
    31: "31/32",
    63: "63/64",
}


@pytest.mark.parametrize(("n", "value"), HAMMING.items())
def test_hamming_codes_are_proved(cli, n, value):
    result = cli(f"solve ebert -p n={n} -o r.json --json").json
    assert (result["value"], result["bound"], result["status"]) == (value, value, "proved")
    assert cli("verify r.json").code == 0


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["cpsat", "sat"])
@pytest.mark.parametrize(("n", "value"), [(3, "3/4"), (4, "3/4"), (5, "25/32"), (6, "13/16")])
def test_each_solver_finds_the_optimum_itself(engine, n, value):
    result = hatopt.solve("ebert", {"n": n}, engine=engine)
    assert (result.value, result.engine, result.status) == (Fraction(value), engine, "proved")


def test_a_solver_alone_does_not_prove():
    result = hatopt.solve("ebert", {"n": 5}, engine="cpsat", prove=False)
    assert (result.value, result.bound, result.status) == (Fraction(25, 32), Fraction(13, 16), "solver-optimal")


@pytest.mark.slow
@pytest.mark.parametrize(
    "wording",
    [
        {},
        {"colors": ["light red", "Zoë"], "weights": [3, 3], "score": "not wrong and passed < 9"},
        {"score": "any(g == h for g, h in ((guesses[k], hats[k]) for k in range(9))) and wrong == 0"},
    ],
)
def test_local_search_reaches_the_record_however_the_game_is_worded(wording):
    keys = hatopt.load_game("ebert", {"n": 9}).keys | wording
    result = hatopt.solve(keys, target="225/256", time_limit=HANG)
    assert (result.value, result.engine) == (Fraction(225, 256), "local")
    assert hatopt.verify(result).ok


def test_game_show(cli):
    result = cli("solve game-show --json").json
    assert result["always_wins"] is True
    assert result["deals_left"] == [7, 6, 4, 0]
    assert result["first_to_know"] == {"P1": "1/10", "P2": "3/10", "P3": "3/5"}
    assert result["game"]["colors"] == ["red", "white"]
    assert "The 7 possible deals fall, as all pass, to 6, 4 and 0" in cli("solve game-show").words


@pytest.mark.parametrize("engine", ["cpsat", "sat", "enumerate"])
def test_largest_bag(cli, engine):
    line = f"bags --players 4 --colors 3 --max-count 4 --engine {engine} --json"
    result = cli(line).json
    assert (result["max_total"], result["bags"], result["engine"]) == (7, [[4, 2, 1], [4, 3, 0]], engine)
    assert cli(line + " --min-count 1").json["bags"] == [[4, 2, 1]]
    assert cli(line + " --min-count 2").json["max_total"] is None


@pytest.mark.parametrize(("n", "q", "saved"), [(25, 2, 12), (100, 100, 1), (10, 3, 3), (2, 3, 0)])
def test_adversary(n, q, saved):
    result = hatopt.solve("codebreakers", {"n": n, "q": q})
    assert (result.value, result.status) == (saved, "proved")


def test_text_answer_restates_the_question_and_gives_reasons(cli):
    words = cli("solve ebert -p n=4").words
    assert words.index("4 players each get a red or blue hat") < words.index("Value: 3/4") < words.index("Bound: 3/4")
    assert "3 sacrificed deals can win at most 12 more, and 15 is less than 16" in words
    assert "If you see two alike, guess the other colour; otherwise pass" in words


@pytest.mark.slow
@pytest.mark.parametrize(("n", "lost"), [(19, 31744), (22, 245760), (24, 786432), (39, 31744 << 19)])
def test_published_sizes_are_built_from_small_covers(n, lost):
    result = hatopt.solve("ebert", {"n": n}, target=1 - Fraction(lost, 2**n), time_limit=HANG)
    assert result.value == 1 - Fraction(lost, 2**n)
    assert len(str(result.strategy)) < 10_000


def test_a_doubled_cover_holds_up_when_every_deal_is_played():
    world = World(hatopt.load_game("ebert", {"n": 11}).keys)
    plan = read_plan(world, strategy_json(doubled(5, hatopt.solve("ebert", {"n": 5}, engine="sat").plan)))
    assert sum(not world.score(deal, plan.play(deal)) for deal, _ in world.deals) == 7 * 2**5
