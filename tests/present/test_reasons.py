"""The numbers in the reasons, against brute force, and a user's own strategy."""

import json
import re
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import games
import pytest
from hypothesis import given, settings
from naive import Naive
from provers import certified

import hatopt
from hatopt.api.explain import explanation
from hatopt.present import reasons
from hatopt.present.bounds.arguments import argument
from hatopt.present.outcomes import outcome_words
from hatopt.present.reasons import why_it_works
from hatopt.present.rules.terms import answer_words
from hatopt.results.kinds import typed_result
from hatopt.strategies.codes import hamming
from hatopt.strategies.kinds import Block, Blocks, Checksum, Cover, Fixed, Sum
from hatopt.strategies.playing import plays
from hatopt.verifier.entry import check

STRATEGY_MODELS = [
    path.stem
    for path in sorted((Path(__file__).parents[2] / "models").glob("*.toml"))
    if 'mode = "strategy"' in path.read_text()
]
GUARDED = {"mode": "strategy", "players": 2, "colors": 2, "score": "right", "guarantee": 1}


def tallies(game, plan):
    return Counter(
        (sum(a == b for a, b in zip(deal, said)), sum(b not in (a, None) for a, b in zip(deal, said)))
        for deal, said, _ in plays(game, plan)
    )


def check_worked_deal(game, plan, text):
    name = re.search(r"Take the deal (\(.*\))\.", text)[1]
    [(deal, said, score)] = [play for play in plays(game, plan) if game.rules.deal_text(play.deal) == name]
    assert f"\nSo the team {outcome_words(game.rules, score)}" in text
    for player, hat, answer in list(zip(game.players, deal, said)) if game.n <= 8 else ():
        [line] = [line for line in text.splitlines() if line.startswith(f"- {player} ")]
        assert ("passes" if answer is None else f"says {answer_words(game.rules, answer)}") in line
        if answer is not None and game.rules.answers_name_hats and not game.rules.right_when:
            assert line.endswith("right." if hat in (answer if isinstance(answer, tuple) else [answer]) else "wrong.")


def check_bound(text, bound):
    """The argument's own arithmetic has to arrive at the verifier's bound."""
    ends = re.findall(r"(?:(?:wins with chance|average score is|scores) at most|rounds down to) (-?[\d/]+)", text)
    assert not ends or Fraction(ends[-1]) == bound


@pytest.mark.parametrize(
    "plan",
    [
        hamming(7),
        hamming(7, 5),
        Blocks([Block(range(3), hamming(3)), Block(range(3, 7), Fixed(None))]),
        Cover(["0000000", "0000001", "1110000"]),
    ],
)
@pytest.mark.parametrize("listed", [True, False])
def test_piles_are_counted_with_or_without_a_list(monkeypatch, plan, listed):
    monkeypatch.setattr(reasons, "fits_table", lambda game: listed)
    game = hatopt.load_game("ebert", {"n": 7})
    text, found = why_it_works(game, plan), tallies(game, plan)
    right, wrong = (sum(tally[k] * count for tally, count in found.items()) for k in (0, 1))
    assert f"right {right} times and wrong {wrong} times" in text
    assert f"on {sum(count for (_, misses), count in found.items() if misses)} sacrificed" in text
    assert f"win {sum(count for (hits, misses), count in found.items() if hits and not misses)} deals" in text
    assert bool(re.search("exactly one player speaks|Only its wearer", text)) == all(
        tally[0] == 1 for tally in found if not tally[1]
    )
    check_worked_deal(game, plan, text)


@pytest.mark.parametrize("residues", [*product(range(3), repeat=3), (0, 1, 2, 0), (0, 1, 2, 2, 1, 0)])
def test_a_sum_rule_is_told_by_its_own_residues(residues):
    game = hatopt.load_game("codebreakers", {"n": len(residues), "q": 3})
    text, rights = why_it_works(game, Sum(residues)), sorted({right for right, _ in tallies(game, Sum(residues))})
    spread = "all right together" if rights == [0, len(residues)] else f"has {rights[0]} to {rights[-1]} right"
    assert (f"has exactly {rights[0]} right" if len(rights) == 1 else spread) in text


def test_a_checksum():
    game = hatopt.load_game("prisoners-line", {"n": 4})
    text = why_it_works(game, Checksum(1))
    assert "3 of 4, are right in every deal" in text
    assert min(tallies(game, Checksum(1)))[0] == 3
    check_worked_deal(game, Checksum(1), text)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("codebreakers", "the team scores at least 12 in every deal"),
        ("codebreakers", "at most 25/2 of the 25 players are right"),
        ("ebert -p n=31", "pile up on 67,108,864 sacrificed deals, 31 to each"),
        ("codebreakers -p n=5 --strategy spare-majority", 'on P2, bets "same"'),
        ("codebreakers -p n=4 --strategy pairs", "That is the best possible"),
        ("codebreakers -p n=2 --strategy copy", "guarantees a score of 1, so yours falls short by 1"),
        ("codebreakers -p n=2 --strategy copy", "lowest score, 0, in 2 of the 4 deals: (red, blue) and (blue, red)"),
        ("codebreakers -p n=2 --strategy copy --time-limit 0", "No bound was certified"),
    ],
)
def test_words(cli, line, words):
    assert words in cli(f"explain {line}").words


@pytest.mark.slow
@settings(max_examples=12)
@given(games.strategy_games(3000))
def test_random_games(keys):
    game, naive, result = hatopt.load_game(keys), Naive(keys), hatopt.solve(keys, workers=1)
    check_bound(argument(game, check(result.to_json(), typed_result)), result.bound)
    if result.plan:
        check_worked_deal(game, result.plan, text := why_it_works(game, result.plan))
        chances = Counter()
        for deal, said, _ in plays(game, result.plan):
            right = sum(a == b for a, b in zip(deal, said))
            chances[right, naive.n - right - said.count(None)] += naive.chance[deal]
        for right, wrong, chance in re.findall(r"- (\d+) right and (\d+) wrong.*, with chance ([\d/]+)", text):
            assert chances[int(right), int(wrong)] == Fraction(chance)


@pytest.mark.slow
@pytest.mark.parametrize("model", STRATEGY_MODELS)
def test_models(model):
    game, result = hatopt.load_game(model), hatopt.solve(model, time_limit=0.5, workers=1)
    check_bound(argument(game, check(result.to_json(), typed_result)), result.bound)
    text = why_it_works(game, result.plan)
    if game.rules.shared_coins:
        assert Fraction(re.search(r"(?:exactly|at least|score is) ([\d/]+)", text)[1]) == result.value
    elif game.script.acts:
        outcome = re.search(r"So the team (?:scores )?(\S+)\.$", text)[1]
        score = Fraction({"wins": 1, "loses": 0}.get(outcome, outcome))
        assert score == result.value if game.rules.objective == "worst" else score >= result.value
    elif game.deals_at_most <= 4096:
        check_worked_deal(game, result.plan, text)


def test_an_own_strategy_is_saved_as_a_result_that_verifies(cli, tmp_path):
    cli(f"evaluate codebreakers copy -p n=2 -o {(path := tmp_path / 'own.json')}")
    saved = json.loads(path.read_text())
    assert (saved["value"], saved["bound"], saved["status"], saved["engine"]) == ("0", "1", "best-found", "given")
    assert hatopt.verify(path).ok


def test_private_coins_are_refused(tmp_path):
    with pytest.raises(hatopt.InputError, match="private coins"):
        hatopt.evaluate("codebreakers", "coin-flip", {"n": 2}, output=tmp_path / "own.json")
    with pytest.raises(hatopt.InputError, match="private coins"):
        hatopt.explain("codebreakers", {"n": 2}, strategy="coin-flip")


def test_a_broken_guarantee_is_explained_and_not_saved(tmp_path):
    assert hatopt.evaluate(GUARDED, "copy", output=tmp_path / "own.json").keeps_guarantee is False
    assert not (tmp_path / "own.json").exists()
    told = explanation(GUARDED, None, None, 5, "copy")
    assert (told["own"]["keeps_guarantee"], told["own"]["gap"]) == (False, None)
    assert any("breaks the guarantee of 1" in own["text"] for own in told["sections"])


@pytest.mark.slow
def test_an_own_strategy_in_a_picture_and_on_the_page(tmp_path):
    result = hatopt.solve("codebreakers", {"n": 2})
    assert "falls short by 1" in hatopt.draw(result, tmp_path / "own.svg", strategy="copy")["alt"]
    assert "Where it loses" in (page := hatopt.report(result, strategy="copy")) and "falls short by 1" in page
    assert "breaks the guarantee" in hatopt.report(GUARDED, strategy="copy")


@pytest.mark.parametrize(
    ("prover", "rules", "words"),
    [
        ("levels", {"weights": [2, 1], "score": "right >= 3"}, "wins with chance at most {}"),
        ("hall", {"bag": [3, 3], "score": "right"}, "the average score is at most {}"),
        (
            "hall",
            {"bag": [3, 3], "score": "right", "objective": "worst"},
            "earn 32 in all. To have 3 right in every deal they would need 42",
        ),
        ("entropy", {"players": 5, "sight": "ring", "score": "wrong == 0"}, "wins with chance at most {},"),
        ("squares", {"players": 2, "may_pass": True, "score": "right > 0 == wrong"}, "at most {}."),
        ("hints", {"players": 3, "score": "wrong == 0"}, "tell everybody the hats of"),
    ],
)
def test_an_argument_arrives_at_the_certified_bound(prover, rules, words):
    keys = {"mode": "strategy", "players": 4, "colors": 2} | rules
    found = certified(prover, keys, 0)
    result = SimpleNamespace(bound=found.bound, value=found.bound, status="proved")
    checked = SimpleNamespace(result=result, certificate=found.certificate, left_out=None)
    assert words.format(found.bound) in argument(hatopt.load_game(keys), checked)
