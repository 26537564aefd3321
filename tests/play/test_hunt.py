"""The search for a bad deal, and strategies in games too large for an exact value."""

from fractions import Fraction

import numpy as np
import pytest

import hatopt
from hatopt.play.dealing import Dealer, stream
from hatopt.play.hunting import Case, hunt
from hatopt.present.play_words import deal_words, simulation_text
from hatopt.verifier.core.world import World

BASE = {"mode": "strategy", "players": 100, "colors": 2, "score": "right", "objective": "worst"}
LINE = BASE | {"sight": "line", "turns": "in-order"}
PARITY = {"sum": [{"of": ["sum", 2], "times": 1}, {"of": ["heard-sum", 2], "times": 1}], "plus": [0]}


def stored(*lines):
    return {"strategy": {"kind": "rule", "lists": [[*lines, {"if": [], "say": PARITY}]]}}


def hunted(keys, score, most=1100):
    """The worst case that is found, and every deal that was tried."""
    game, tried = hatopt.load_game(BASE | keys), []

    def scores(hats):
        tried.extend(map(tuple, hats.T.tolist()))
        return [int(score(deal)) for deal in hats.T]

    start = Dealer(game).deal(stream(0), 1)[:, 0]
    *_, worst = hunt(game, scores, [Case(int(score(start)), tuple(start.tolist()))], most, stream(1))
    assert len(tried) <= most
    assert score(np.array(worst.deal)) == worst.score
    return worst, tried


def pairs_but(fails):
    return lambda me, seen, heard: seen[me ^ 1] ^ (me & 1) ^ (me == 0 and fails(seen))


@pytest.mark.parametrize("colors", [2, 3])
def test_every_count_of_each_colour_is_tried(colors):
    tried = hunted({"colors": colors}, lambda deal: 1)[1]
    assert all({deal.count(color) for deal in tried} == set(range(101)) for color in range(colors))


@pytest.mark.parametrize(
    ("keys", "fails"),
    [
        ({}, lambda deal: deal.sum() == 3 and deal[0] == 0),
        ({}, lambda deal: deal.sum() == 1 and deal[99] == 1),
        ({}, lambda deal: (np.diff(deal) != 0).all()),
        ({}, lambda deal: deal[:80].all() and not deal[80:].any()),
        ({"colors": 40}, lambda deal: deal[36] == deal[37] == 23),
        ({"colors": 3, "weights": [10**6, 1, 1]}, lambda deal: deal[36] == deal[37] == 2 and deal[38] == 1),
        ({"bag": [50, 50]}, lambda deal: deal[:50].all()),
    ],
)
def test_a_rare_fault_with_no_slope_towards_it_is_found(keys, fails):
    assert hunted(keys, lambda deal: not fails(deal))[0].score == 0


def test_local_search_crosses_plateaus():
    target = stream(5).integers(2, size=40)
    assert hunted({"players": 40}, lambda deal: ((deal != target).sum() + 1) // 2, 12_000)[0].score == 0


@pytest.mark.parametrize(
    "keys",
    [
        {"colors": 4, "weights": [0, 1, 0, 5]},
        {"colors": 4, "bag": [1, 0, 2, 4]},
        {"colors": 5, "bag": 1, "where": "P1 < P2"},
        {"colors": 3, "where": "count(red) == 2"},
        {"colors": 2, "unknowns": {"x": [3, 9]}, "where": "x != 4 + P1"},
    ],
)
def test_only_possible_deals_are_tried(keys):
    game = hatopt.load_game(BASE | keys | {"players": 5})
    tried = hunted(keys | {"players": 5}, lambda deal: deal @ np.arange(len(deal)) % 7, 3000)[1]
    lows, possible = [part.low for part in game.rules.parts], {deal for deal, _ in World(game.keys).deals}
    found = {tuple(np.add(deal, lows).tolist()) for deal in tried}
    assert found <= possible and len(found) > len(possible) // 2


def test_a_game_that_can_be_listed_gets_its_true_worst_deal():
    keys, guess = BASE | {"players": 8, "weights": [1, 999]}, pairs_but(lambda seen: seen.count(0) == 7)
    found = hatopt.simulate(keys, guess, trials=10)
    assert (found.min, found.worst_found.score, found.worst_found.deal) == (4, 3, ("red",) * 8)
    assert hatopt.simulate(keys | {"objective": "expected"}, guess, trials=10).to_json()["worst_found"] is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fails", "least"),
    [(lambda seen: False, 50), (lambda seen: seen.count(0) == 83, 49), (lambda seen: seen.count(0) > 95, 49)],
)
def test_a_function_for_a_hundred(fails, least):
    guess, found = pairs_but(fails), hatopt.simulate(BASE, pairs_but(fails), trials=20, workers=1)
    deal = [("red", "blue").index(hat) for hat in found.to_json()["worst_found"]["deal"]]
    right = sum(guess(me, [*deal[:me], None, *deal[me + 1 :]], {}) == hat for me, hat in enumerate(deal))
    assert (found.min, found.worst_found.score, right) == (50, least, least)
    assert "search and no proof" in " ".join(simulation_text(hatopt.load_game(BASE).rules, "it", found).split())


@pytest.mark.slow
def test_the_seed_settles_the_deal_whatever_the_workers():
    one, two = (hatopt.simulate(BASE | {"players": 60}, "copy", trials=150_000, workers=k) for k in (1, 2))
    assert one == two and one.worst_found.score == 0 < one.min


@pytest.mark.slow
def test_with_coins_the_score_is_that_of_one_play():
    def guess(me, seen, heard, rng):
        return int(rng.integers(2)) if seen.count(0) == 29 else seen[me ^ 1] ^ (me & 1)

    game = hatopt.load_game(BASE | {"players": 30})
    found = hatopt.simulate(game, guess, trials=20)
    assert found.worst_found.score < found.min == 15 and found.worst_found.deal.count("red") >= 29
    assert "score of one play" in " ".join(simulation_text(game.rules, "it", found).split())


@pytest.mark.slow
def test_a_mixture():
    parts = [{"chance": "1/2", "strategy": {"kind": "fixed", "answer": hat}} for hat in (0, 1)]
    found = hatopt.simulate(BASE | {"shared_coins": True}, {"strategy": {"kind": "mixture", "parts": parts}}, trials=99)
    assert found.worst_found.score == 0 and len(set(found.worst_found.deal)) == 1


@pytest.mark.slow
def test_a_game_of_moves():
    team = {
        "raised": lambda me, seen: seen[(me + 1) % 20] ^ (seen.count(1) == 18),
        "guess": lambda me, raised: raised[me - 1],
    }
    found = hatopt.simulate("raise-hands", team, {"n": 20}, trials=20)
    assert (found.min, found.worst_found.score) == (1, 0) and found.worst_found.deal.count("blue") in (18, 19)
    assert "So the team loses" in hatopt.explain("raise-hands", {"n": 20}, strategy=team, time_limit=0)


@pytest.mark.slow
def test_a_stored_rule_is_judged_exactly_and_hunted_past_that_size():
    exact = hatopt.evaluate(LINE, stored(), time_limit=0)
    assert (exact.value, exact.mean) == (99, Fraction(199, 2))
    slip = {"if": [{"of": ["first", None], "in": [1]}, {"of": ["count", 0], "in": [190]}], "say": 0}
    found = hatopt.simulate(LINE | {"players": 200}, stored(slip), trials=1000)
    assert (found.min, found.worst_found.score) == (199, 198) and found.worst_found.deal[1:].count("red") == 190


def test_a_rule_is_checked_against_same_rule_unless_its_form_keeps_it():
    keys = BASE | {"players": 20, "same_rule": "counts"}
    assert hatopt.simulate(keys, stored(), trials=50).worst_found.score == 0
    with pytest.raises(hatopt.InputError, match="needs one answer"):
        hatopt.simulate(keys, stored({"if": [{"of": ["hat", 0], "in": [1]}], "say": 0}), trials=50)


def test_evaluate_points_a_large_function_to_simulate():
    for keys in {}, {"bag": [50, 50]}:
        with pytest.raises(hatopt.InputError, match=r"too large for an exact value.*hatopt simulate"):
            hatopt.evaluate(BASE | keys, pairs_but(lambda seen: False), time_limit=0)


@pytest.mark.slow
def test_explain_report_and_draw_sample_a_large_game(tmp_path):
    keys, guess = BASE | {"players": 30, "guarantee": 15}, pairs_but(lambda seen: seen.count(0) == 29)
    text = hatopt.explain(keys, strategy=guess, time_limit=0)
    page = hatopt.report(keys, strategy=guess, time_limit=0)
    alt = hatopt.draw(keys, tmp_path / "scores.svg", strategy=guess, time_limit=0)["alt"]
    for words in " ".join(text.split()), page, alt:
        assert "figures are sampled" in words and "one that scores 14" in words and "breaks the guarantee" in words
    assert "red on all 30 players" in text and "with 14 right and 16 wrong" in text
    assert "verifier did not check" in page


def test_a_long_deal_is_written_in_runs():
    deal = ("red",) * 12 + ("blue", "red")
    assert deal_words(deal) == "red on 13 and blue on 1: by seat, (red x 12, blue, red)"
