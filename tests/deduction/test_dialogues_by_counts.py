"""Dialogues among like players: the solver's counts and the verifier's, against lists and against brute force."""

import csv
import json
from contextlib import contextmanager
from copy import deepcopy
from math import comb

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from naive import Naive

import hatopt
from hatopt.deduction import results
from hatopt.deduction.by_counts import classes
from hatopt.deduction.choice import solve_deduction
from hatopt.game.game import Game
from hatopt.runtime.errors import InputError, TooLarge
from hatopt.verifier.core.files import verdict
from hatopt.verifier.core.steps import Audit
from hatopt.verifier.core.world import World
from hatopt.verifier.deduction import player_classes
from hatopt.verifier.deduction.dialogue_by_counts import hear_out_by_counts

SURE = "sum(knows(p) for p in hats)"


@contextmanager
def always_counts(*, listing=True):
    with pytest.MonkeyPatch.context() as patch:
        for name in "_FEWEST_DEALS", "_DEALS_PER_STATE":
            patch.setattr(classes, name, 0)
        for name in "FEW_DEALS_FOR_SEVERAL", "DEALS_PER_CLASS":
            patch.setattr(player_classes, name, 0)
        if not listing:
            patch.setattr(results, "MOST_SOLUTIONS", 0)
        yield


def checked(content):
    return verdict(content, Audit())


def game(players, dialogue, **keys):
    return {"mode": "deduction", "players": players, "colors": 2, "dialogue": dialogue, **keys}


def muddy(n, k, **keys):
    lines = [f"{SURE} == 0"] * (k - 1) + [f"{SURE} > 0"]
    return game(n, lines, colors=["muddy", "clean"], where="count(muddy) >= 1") | keys


@st.composite
def about_a_seat(draw, n, name, depth):
    """A condition on the seat of that name, as text and as a function of the seat, the deal and `knows`."""
    c = draw(st.integers(0, 1))
    text, whole = draw(about_all(n, depth - 1))
    forms = [
        (f"knows({name})", lambda s, d, knows: knows(s, d)),
        (f"not knows(hats[{name}])", lambda s, d, knows: not knows(s, d)),
        (f"knows({name}) == (hats[{name}] == {c})", lambda s, d, knows: knows(s, d) == (d[s] == c)),
        (f"knows({name}) and hats[{name}] == {c}", lambda s, d, knows: knows(s, d) and d[s] == c),
        (f"knows({name}, hats[{name}] != {c})", lambda s, d, knows: knows(s, d, lambda e: e[s] != c)),
        (f"knows({name}, count(hats[{name}]) > 1)", lambda s, d, knows: knows(s, d, lambda e: e.count(e[s]) > 1)),
        (f"knows({name}, not knows({name}))", lambda s, d, knows: not knows(s, d)),
        (f"knows({name}, {text})", lambda s, d, knows: knows(s, d, lambda e: whole(e, knows))),
        (
            f"knows({name}, hats[{name}] == {c} or {text})",
            lambda s, d, knows: knows(s, d, lambda e: e[s] == c or whole(e, knows)),
        ),
        (
            f"knows_value({name}, count({c}) // 2)",
            lambda s, d, knows: knows(s, d, lambda e: e.count(c) // 2 == d.count(c) // 2),
        ),
    ]
    return draw(st.sampled_from(forms))


def common(n, deal, knows, condition):
    reached, waiting = {deal}, [deal]

    def visit(other):
        if other not in reached:
            reached.add(other)
            waiting.append(other)
        return True

    while waiting:
        here = waiting.pop()
        for seat in range(n):
            knows(seat, here, visit)
    return all(condition(other, knows) for other in reached)


@st.composite
def about_all(draw, n, depth=1):
    """A statement that treats all players alike, or all but the first two."""
    c, k = draw(st.integers(0, 1)), draw(st.integers(1, n - 1))
    forms = [
        (f"count({c}) >= {k}", lambda d, knows: d.count(c) >= k),
        (f"count({c}) / 2 != {k} / 2", lambda d, knows: d.count(c) != k),
        ("any(count(h) == 1 for h in hats)", lambda d, knows: any(d.count(h) == 1 for h in d)),
        (f"not any(knows(p) for p in hats[{c}:])", lambda d, knows: not any(knows(s, d) for s in range(c, n))),
        (f"P1 == {c} or not knows(P2)", lambda d, knows: d[0] == c or not knows(1, d)),
    ]
    if depth > 0:
        name, seats = f"s{depth}", range(n)
        (text, own), (inner, whole) = draw(about_a_seat(n, name, depth)), draw(about_all(n, depth - 1))
        loop = f"for {name} in range({n})"
        forms = [
            draw(st.sampled_from(forms)),
            (f"sum({text} {loop}) < {k}", lambda d, knows: sum(own(s, d, knows) for s in seats) < k),
            (f"sum(1 {loop} if {text}) != {k}", lambda d, knows: sum(own(s, d, knows) for s in seats) != k),
            (f"any({text} {loop})", lambda d, knows: any(own(s, d, knows) for s in seats)),
            (f"not all({text} {loop})", lambda d, knows: not all(own(s, d, knows) for s in seats)),
            (f"not knows(P1, {inner})", lambda d, knows: not knows(0, d, lambda e: whole(e, knows))),
            (f"common({inner}) == {c}", lambda d, knows: common(n, d, knows, whole) == c),
        ]
    return draw(st.sampled_from(forms))


@st.composite
def like_players(draw):
    n, q = draw(st.sampled_from([(4, 2), (5, 2), (4, 3)]))
    keys = {"mode": "deduction", "players": n, "colors": q}
    keys["where"] = draw(
        st.sampled_from(["count(0) >= 1", "count(1) != 2", "all(count(h) != 1 for h in hats)", "True"])
    )
    keys["sight"] = draw(st.sampled_from(["all", "all", "all", "j < 2", "(i < 2) != (j < 2)"]))
    return keys | draw(st.sampled_from([{}, {"bag": [n, 2, 1][:q]}, {"weights": [2, 1, 0][:q]}]))


def assert_solves_as(keys, solutions, fails_at, against):
    """By counts, with the solutions listed and with them counted, and with each kind of check."""
    for listing in True, False:
        with always_counts(listing=listing):
            result = solve_deduction(Game(keys))
            assert (result.engine, result.solution_count, result.fails_at) == ("counts", len(solutions), fails_at)
            assert result.solutions == (solutions if listing or not solutions else None)
            assert (result.holds, result.counterexample) == (not against if solutions else None, against)
            assert hear_out_by_counts(World(keys), [tuple(range(keys["players"]))]).count == len(solutions)
            assert checked(result.to_json()).ok
        assert checked(result.to_json()).ok


@pytest.mark.slow
@settings(max_examples=80)
@given(like_players(), st.data())
def test_counts_agree_with_brute_force(keys, data):
    n = keys["players"]
    lines = data.draw(st.lists(about_all(n), min_size=1, max_size=3))
    (claim, claimed), (told, wanted) = data.draw(about_all(n)), ("count(1) != 1", lambda deal: deal.count(1) != 1)
    left = Naive(keys | {"dialogue": [*(meaning for _, meaning in lines), claimed]}).dialogue()
    keys |= {"dialogue": [text for text, _ in lines], "claim": claim, "given": told}
    named = {deal: tuple(Game(keys).rules.deal_json(deal)) for deal in left[-2] if wanted(deal)}
    fails_at = next((number for number, deals in enumerate(left[:-1]) if not deals), None)
    against = next((hats for deal, hats in named.items() if deal not in left[-1]), None)
    assert_solves_as(keys, tuple(named.values()), fails_at, against)


@pytest.mark.slow
@settings(max_examples=30)
@given(like_players(), st.sampled_from([SURE, "count(0) % 2", "(count(1) > 1, knows(P1))", "count(0) / 3"]), st.data())
def test_announcements_and_deep_nesting_agree_with_the_list(keys, value, data):
    first, second, claim = (data.draw(about_all(keys["players"], depth))[0] for depth in (1, 2, 2))
    keys |= {"dialogue": data.draw(st.permutations([first, f"announce({value})", second])), "claim": claim}
    listed = solve_deduction(Game(keys))
    assume(listed.solutions)
    assert listed.engine == "enumerate"
    assert_solves_as(keys, listed.solutions, None, listed.counterexample)


NEARLY_ALIKE = [
    "sum(knows(s) for s in range(4)) == 1",
    "sum(knows(s) for s in (0, 1, 2, 3, 4, 4)) == 2",
    "sum(knows(s) * s for s in range(5)) < 3",
    "any(knows(s) and s != 2 for s in range(5))",
    "any(knows(s) and hats[s - 1] == 1 for s in range(5))",
    "any(knows(s, hats[4 - s] == 0) and hats[s] == 1 for s in range(5))",
    "any(knows(s, P3 == 0) for s in range(5))",
    "any(knows(s, not knows(t)) and hats[t] == 0 for s in range(5) for t in range(5) if s != t)",
    "sum(knows(P1, hats[s] == 0) for s in range(5)) == 2",
    "sum(common(hats[s] == 0 or count(0) > 1) for s in range(5)) == 0",
    "any(knows(P1, count(h) > 2) and h == 0 for h in hats)",
    "any(knows(s, count(h) == 1) for h in hats for s in range(5))",
    "knows(hats[P1 + 1])",
    "[knows(s) for s in range(5)][1]",
    "max((knows(s) for s in range(5))) > P5",
    "count(0) == 5 or 6 // count(1) != 2",
    "(P1,) + (P2,) + (P3,) != (0, 1, 1)",
    "hats[count(0) - 1] == 0",
    "any(knows(s) and not at_start(knows(s)) for s in range(5))",
    "not all(knows(s, at_start(knows(s) or hats[s] == 0)) for s in range(5))",
    "at_start(not knows(P2)) and not at_start(common(count(1) != 3))",
]


@pytest.mark.parametrize("line", NEARLY_ALIKE)
@pytest.mark.parametrize("key", ["dialogue", "claim"])
def test_players_who_are_nearly_alike_are_not_taken_for_alike(line, key):
    keys = game(5, ["count(1) != 3"], where="count(0) >= 1")
    keys |= {"claim": line} if key == "claim" else {"dialogue": [line, f"{SURE} != 2"]}
    listed = solve_deduction(Game(keys))
    with always_counts():
        counted = solve_deduction(Game(keys))
        assert counted.to_json() | {"engine": listed.engine} == listed.to_json()
        assert checked(listed.to_json()).ok


@pytest.mark.parametrize(
    "keys",
    [
        {"numbers": [-1, 1], "where": "sum(hats) > 0", "claim": "max(hats) + min(hats) == 0"},
        {"colors": 3, "where": "count(0) >= 1", "claim": "min(count(c) for c in range(3) if count(c)) > 1"},
        {"numbers": [-2, 0], "where": "count(-1) >= 1", "claim": "max(-count(h) for h in hats if h < 0) == -2"},
        {"colors_each": [2, 3, 3, 2, 3], "where": "count(0) >= 1", "claim": "count(2) > 0"},
        {"numbers": {"from": [2, 5, 7]}, "where": "count(5) >= 1", "claim": "sum(hats) > 20"},
    ],
)
def test_other_hats_and_claims_agree_with_the_list(keys):
    keys = {"mode": "deduction", "players": 5, "dialogue": [f"{SURE} == 0", f"{SURE} > 0"], **keys}
    listed = solve_deduction(Game(keys))
    assert listed.solutions
    assert_solves_as(keys, listed.solutions, None, listed.counterexample)


@pytest.mark.slow
def test_knowledge_nests_deeply_among_many_players():
    """With k red hats, "all know that" can be put k - 1 times before "there is a red hat"."""
    line = "all(knows(s, all(knows(t, all(knows(u, count(0) > 0) for u in hats)) for t in hats)) for s in hats)"
    assert hatopt.solve(game(100, [f"not {line}"])).solution_count == sum(comb(100, k) for k in range(4))


@pytest.mark.parametrize("keys", [{"told": {"P1": "count(0)"}}, {"dialogue": ["tell(P1, count(0))", f"{SURE} == 1"]}])
def test_private_news_is_left_to_the_list(keys):
    keys = game(4, [f"{SURE} == 1"]) | keys
    with always_counts():
        assert solve_deduction(Game(keys)).engine == "enumerate"
        assert hear_out_by_counts(World(keys), [(0, 1, 2, 3)]) is None


def test_a_hundred_muddy_children():
    result = hatopt.solve(muddy(100, 60, claim="all(knows(s) == (hats[s] == muddy) for s in range(100))"))
    assert (result.solution_count, result.solutions) == (comb(100, 60), None)
    assert result.rows() == [{"muddy": 60, "clean": 40, "solution_count": comb(100, 60)}]
    # The clean ones know too, once they have heard that somebody does.
    assert (result.holds, result.counterexample) == (False, ("muddy",) * 60 + ("clean",) * 40)


def test_few_solutions_of_a_large_game_are_listed():
    result = hatopt.solve(muddy(40, 1))
    assert result.solutions == tuple(tuple("muddy" if s == k else "clean" for s in range(40)) for k in range(40))
    assert (result.solution_count, result.solutions_by_counts) == (40, None)


def test_named_players_are_classes_of_their_own():
    # P2 sees all 20 blue hats or, since P1 did not, 19 on the others and none on P1.
    result = hatopt.solve(game(40, ["not knows(P1)", "knows(P2)"], bag=[40, 20]))
    assert result.solutions_by_counts["classes"][:2] == [["P1"], ["P2"]]
    assert [(row["P1.blue"], row["P2.blue"], row["P3.blue"]) for row in result.rows()] == [(1, 0, 19), (0, 0, 19)]
    assert result.solution_count == 2 * comb(38, 19)


def test_too_many_named_players_are_refused_with_the_reason():
    with pytest.raises(TooLarge, match="treat all but a few players alike"):
        hatopt.solve(game(40, [f"not knows(P{seat})" for seat in range(1, 41)]))


def test_an_error_in_a_large_game_is_reported():
    with pytest.raises(InputError, match="division by zero"):
        solve_deduction(Game(game(40, ["6 // count(0) > 1"])))


@pytest.fixture(scope="module")
def stored():
    return hatopt.solve(
        muddy(30, 9, dialogue=[f"{SURE} == 0"] * 8, given="count(0) < 12", claim="count(0) < 11")
    ).to_json()


def by_counts(**changes):
    return lambda result: result["solutions_by_counts"].update(changes)


NAMES = [f"P{seat + 1}" for seat in range(30)]
CORRUPTIONS = [
    (lambda result: result.update(solution_count=result["solution_count"] + 1), "solution_count"),
    (lambda result: result.pop("solution_count"), "solution_count"),
    (lambda result: result.pop("solutions_by_counts"), "solutions"),
    (lambda result: result.update(solutions=[]), "solutions: it is null"),
    (lambda result: result.update(solutions=[], solutions_by_counts=None), "0 are listed"),
    (lambda result: result.update(holds=True), "holds"),
    (lambda result: result.update(fails_at=3), "fails_at"),
    (lambda result: result.update(counterexample=["muddy"] * 10 + ["clean"] * 20), "counterexample"),
    (lambda result: result.update(counterexample=["muddy"] * 12 + ["clean"] * 18), "counterexample"),
    (lambda result: result.update(counterexample=[["muddy"]] * 30), "counterexample"),
    (lambda result: result["game"]["dialogue"].pop(), "is missing"),
    (lambda result: result["game"]["dialogue"].append("P1 == muddy"), "deals with these counts fit"),
    (by_counts(counts=[[[9, 21]], [[10, 20]]]), "is missing"),
    (by_counts(counts=[[[9, 21]], [[10, 20]], [[19, 11]]]), "does not belong"),
    (by_counts(counts=[[[9, 21]], [[10, 20]], [[11, 19]], [[9, 21]]]), "twice"),
    (by_counts(counts=[[[9, 21]], [[10, 20]], [[11.0, 19]]]), "is not a count"),
    (by_counts(counts=[[9, 21]]), "is not a count"),
    (by_counts(counts=[]), "with no solution"),
    (by_counts(classes=[NAMES[1:]]), "each player once"),
    (by_counts(classes=[[*NAMES[1:], "P2"]]), "each player once"),
    (by_counts(proved=True), "does not belong"),
]


@pytest.mark.parametrize(("corrupt", "reason"), CORRUPTIONS)
def test_a_corrupted_result_is_rejected(stored, corrupt, reason):
    corrupt(result := deepcopy(stored))
    assert not (found := checked(result)).ok
    assert reason in found.reason


def test_any_counterexample_and_any_finer_classes_are_accepted(stored):
    counts = [[[own, 1 - own], [k - own, 29 - k + own]] for own in (0, 1) for k in (9, 10, 11)]
    finer = {"classes": [NAMES[-1:], NAMES[:-1]], "counts": counts}
    assert checked(stored | {"counterexample": ["clean"] * 19 + ["muddy"] * 11}).ok
    assert checked(stored | {"solutions_by_counts": finer}).ok


def test_a_result_with_no_solution_count_opens_and_a_wrong_one_does_not(tmp_path):
    content = hatopt.solve(muddy(4, 2)).to_json()
    assert not checked(content | {"solution_count": 5}).ok
    del content["solution_count"]
    (path := tmp_path / "result.json").write_text(json.dumps(content))
    assert hatopt.load_result(path).solution_count == 6


def test_the_explanation_is_short_and_gives_the_reasoning():
    text = " ".join(hatopt.explain(muddy(100, 60)).split())
    assert "Statements 4 to 57 go the same way" in text
    assert "is muddy sees 59 muddy and 40 clean, and knows: with that view, statement 59 has ruled out clean" in text
    assert "is clean sees 60 muddy and 39 clean, and does not know: their state could also be muddy" in text
    assert f"{comb(100, 60):,} deals fit: 60 muddy and 40 clean, in any order." in text


def test_colours_that_can_trade_places_are_told_together():
    keys = game(23, [f"{SURE} == 4"], colors=5, where="all(count(c) != 1 for c in range(5))")
    assert "19, 2 and 2 of any different colours, in any order" in " ".join(hatopt.explain(keys).split())


@pytest.mark.slow
def test_a_sweep_shows_the_number_of_solutions(tmp_path):
    keys = 'mode = "deduction"\nplayers = "n"\ncolors = 2\nwhere = "count(0) >= 1"\nparams = { n = 4 }\n'
    (path := tmp_path / "game.toml").write_text(f'{keys}dialogue = ["{SURE} == 0", "{SURE} > 0"]')
    for sizes in [4, 90], [5]:
        done = hatopt.sweep(path, {"n": sizes}, tmp_path / "out", jobs=1)
        assert [row["solution_count"] for row in done.rows()] == [comb(n, 2) for n in sizes]
    with open(done.summary, newline="") as file:
        assert {row["n"]: row["solution_count"] for row in csv.DictReader(file)} == {"4": "6", "90": "4005", "5": "10"}
