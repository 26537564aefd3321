import copy
from fractions import Fraction
from functools import cache

import pytest

import hatopt
from hatopt.driver.merging import merged
from hatopt.driver.standing import BestAt, Standing, judged
from hatopt.methods.learning import is_worth_learning
from hatopt.present.bounds.caveats import size_words
from hatopt.provers.small_sizes import proved_sizes
from hatopt.results.kinds import strategy_result
from hatopt.search.decision_lists import shorter_rules, single_sum
from hatopt.search.learning import fitting
from hatopt.search.learning.small_games import value_of
from hatopt.strategies import kinds
from hatopt.strategies.kinds import Rule, RuleLine, Total
from hatopt.verifier.entry import Rejected, check

LINE = {"mode": "strategy", "players": 100, "colors": 2, "sight": "line", "turns": "in-order", "may_pass": True}
SIZED = LINE | {"params": {"k": 20, "q": 2}, "players": "k + 1", "colors": "q", "score": "right > 0 and not wrong"}
NO_RED = [kinds.Test(("count", 0), [0]), kinds.Test(("heard", 0), [0])]
LAST_RED = Rule([[RuleLine(NO_RED, 0), RuleLine([], None)]])


def reaches(game, value):
    return any(value_of(game, rule) >= value for rule in fitting.learned_rules(game))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "chance"),
    [({}, Fraction(1, 2)), ({"colors": 3}, Fraction(1, 3)), ({"weights": [1, 2]}, Fraction(2, 3))],
)
def test_the_line_gets_the_value_of_paterson_and_stinson(keys, chance):
    assert reaches(hatopt.load_game(LINE | {"score": "right > 0 and not wrong"} | keys), 1 - (1 - chance) ** 100)


@pytest.mark.slow
@pytest.mark.parametrize("n", [12, 30, 99])
def test_a_ring_of_a_multiple_of_three_is_won_as_szczechla_showed(n):
    assert reaches(hatopt.load_game("cycle", {"n": n}), 1)


@pytest.mark.slow
@pytest.mark.parametrize("colors", [2, 3])
def test_half_are_saved_when_only_a_neighbor_is_heard(colors):
    keys = {"may_pass": False, "hearing": "i == j + 1", "score": "right", "objective": "worst"}
    assert reaches(hatopt.load_game(LINE | keys | {"colors": colors}), 50)


@pytest.mark.slow
def test_solve_learns_a_rule_and_ends():
    result = hatopt.solve("cycle", {"n": 30}, time_limit=600)
    assert (result.value, result.status, result.best_at) == (1, "proved", None)


@pytest.mark.parametrize(("name", "n"), [("ebert", 12), ("ebert-line", 5), ("cycle", 4)])
def test_small_games_and_those_for_codes_are_left_alone(name, n):
    assert not is_worth_learning(hatopt.load_game(name, {"n": n}))


def test_a_sum_is_recognized():
    features = [("sum", 3), ("first", None)]
    examples = [((total, 0), (1 - total) % 3) for total in range(3)]
    assert single_sum(features, examples, range(3)) == [RuleLine([], Total([(("sum", 3), -1)], [1]))]
    assert single_sum(features, [*examples, ((0, 1), 0)], range(3)) is None


def test_a_shorter_rule_lacks_one_line_or_one_test():
    shorter = [[len(line.tests) for line in rule.lists[0]] for rule in shorter_rules(LAST_RED)]
    assert shorter == [[0], [1, 0], [1, 0]]


@cache
def checked():
    game = hatopt.load_game(SIZED)
    standing = Standing(game, judged(game, LAST_RED, "learning"))
    standing.add(BestAt(standing.found.performance.strategy, tuple(proved_sizes(game, LAST_RED))))
    return game, standing.conclude()


def test_the_small_sizes_are_proved_and_the_posed_one_is_not():
    game, own = checked()
    assert [entry["value"] for entry in own.result.best_at] == ["1/2", "3/4", "7/8", "15/16", "31/32", "63/64"]
    assert own.result.status == "best-found"
    ((_, words),) = size_words(game, own)
    assert "proved best for up to 6 players. With 21" in words
    assert "not proved" in words


def test_a_rule_that_is_beaten_at_small_sizes_gets_no_claim():
    assert proved_sizes(hatopt.load_game(SIZED), Rule([[RuleLine([], 0)]])) == []


def test_the_small_sizes_stay_with_their_rule():
    game, own = checked()
    assert Standing.of(game, own).conclude().result.best_at == own.result.best_at
    bare = strategy_result(own.result.to_json() | {"best_at": None})
    assert merged(bare, own.result).best_at == own.result.best_at
    other = Rule([[RuleLine([kinds.Test((of, 1), [0]) for of in ("count", "heard")], 1), RuleLine([], None)]])
    assert Standing.of(game, own, other).conclude().result.best_at is None


@pytest.mark.parametrize(
    ("corrupt", "problem"),
    [
        (lambda sizes: sizes[2].update(value="15/16"), "value"),
        (lambda sizes: sizes[2].update(certificate={"kind": "ceiling"}), "entry 3"),
        (lambda sizes: sizes[2].update(certificate=sizes[0]["certificate"]), "entry 3"),
        (lambda sizes: sizes[2]["game"].update(sight="all"), "not this game"),
        (lambda sizes: sizes[2]["game"]["params"].update(q=3), "not this game"),
        (lambda sizes: sizes[2]["game"].update(players=3), "not this game"),
        (lambda sizes: sizes[5]["game"]["params"].update(k=20), "below the game's own"),
        (lambda sizes: sizes.reverse(), "ascend"),
        (lambda sizes: sizes[0].update(status="proved"), "does not belong"),
        (lambda sizes: sizes.clear(), "from 1"),
    ],
)
def test_a_corrupted_claim_is_rejected(corrupt, problem):
    content = copy.deepcopy(checked()[1].result.to_json())
    corrupt(content["best_at"])
    with pytest.raises(Rejected, match=problem):
        check(content, strategy_result)
