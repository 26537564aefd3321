"""`refuges` certificates against a SAT solver, published values and forgeries."""

import tracemalloc
from copy import deepcopy
from functools import cache, reduce
from itertools import combinations, combinations_with_replacement, product
from math import comb
from operator import or_
from pathlib import Path

import networkx as nx
import pytest
from children import HANG
from provers import certificate
from test_sight import masks, wins

import hatopt
from hatopt.provers.refuges import attempts, loss, search, searchable
from hatopt.runtime.errors import TooLarge
from hatopt.studies.graph_results import graph_game
from hatopt.verifier.bounds.refuges_search import GapSearch
from hatopt.verifier.bounds.symmetries import reached
from hatopt.verifier.entry import Audit, Rejected

HOUSE = masks(nx.house_graph())


@cache
def house():
    game = graph_game(HOUSE, 4)
    return game, next(filter(None, (attempt.go_on(1 << 21) for attempt in attempts(game)))).to_json()


def rows(few, many, colors):
    return graph_game(masks(nx.complete_bipartite_graph(few, many)), colors)


@pytest.mark.slow
def test_no_attempt_beats_a_team_that_wins():
    shown = 0
    for sees, colors in product(product((0, 2, 6), (1, 4, 5), (1, 2, 3)), (2, 3)):
        game = graph_game(graph := dict(enumerate(sees)), colors)
        for proof in filter(None, (attempt.go_on(1 << 20) for attempt in attempts(game))):
            assert game.referee.certify(proof).bound == 0 and not wins(graph, colors)
            shown += 1
    assert shown > 50


@pytest.mark.slow
@pytest.mark.parametrize(
    ("graph", "colors"), [(nx.cycle_graph(4), 3), pytest.param(nx.windmill_graph(2, 3), 4, marks=pytest.mark.slow)]
)
def test_known_winners_get_no_certificate(graph, colors):
    game = graph_game(masks(graph), colors)
    assert attempts(game) and loss(game) is None


@pytest.mark.parametrize(("few", "many"), [(1, 5), (2, 30), (3, 4)])
def test_the_bound_of_gadouleau_and_georgiou(few, many):
    game = rows(few, many, few + 2)
    assert game.referee.certify(loss(game)).bound == 0


@pytest.mark.slow
def test_solve_proves_and_explains_it():
    result = hatopt.solve(house()[0], time_limit=HANG)
    assert (result.value, result.status, result.certificate["kind"]) == (0, "proved", "refuges")
    assert "The adversary gives some players hats" in " ".join(str(hatopt.explain(result)).split())


def test_listed_refuges_are_explained():
    result = hatopt.load_result(Path(__file__).parents[2] / "stored" / "format-1" / "refuges.json")
    assert "all the others can be wrong as well" in " ".join(str(hatopt.explain(result)).split())


def first(proof):
    return proof["refuges"][0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("forge", "message"),
    [
        (lambda proof: proof["refuges"].pop(), "no refuge stands for"),
        (lambda proof: proof["symmetries"].clear(), "no refuge stands for"),
        (lambda proof: first(proof)["views"].pop(), "must have 8"),
        (lambda proof: first(proof).update(certificate=certificate("condition")), "refuge 1, the bound is not 0"),
        (lambda proof: first(proof).update(certificate=proof["refuges"][-1]["certificate"]), "in refuge 1"),
        (lambda proof: proof.update(groups=[[seat] for seat in proof["groups"][0]]), "sees a later one"),
        (lambda proof: proof.update(groups=proof["groups"] * 2), "listed twice"),
        (lambda proof: proof.update(groups=[[0, 1, 2, 3]]), "fewer seats"),
        (lambda proof: proof.update(groups=[]), "must see some other seat"),
        (lambda proof: proof["views"].append(proof["views"][0]), "once each"),
        (lambda proof: proof["views"].pop(), "not listed"),
        (lambda proof: proof["views"][0].append(0), "a hat for each seat"),
        (lambda proof: proof["symmetries"][0]["answers"][0].reverse(), "no symmetry"),
    ],
)
def test_a_forgery_is_rejected(forge, message):
    game, proof = house()
    forge(forged := deepcopy(proof))
    with pytest.raises(Rejected, match=message):
        game.referee.certify(forged)


@pytest.mark.slow
def test_a_proof_does_not_carry_over_to_another_game():
    game, proof = house()
    for change in {"sight": "all"}, {"guesses_each": 2}, {"objective": "expected"}, {"colors": 3}:
        with pytest.raises(Rejected):
            hatopt.load_game(dict(game.rules.stored) | change).referee.certify(proof)


def test_a_map_must_keep_the_border():
    game, swap = graph_game(masks(nx.path_graph(3)), 3), {"seats": [1, 0], "hats": [[0, 1, 2]] * 2}
    proof = certificate("refuges", groups=[[0]], views=[[0]], symmetries=[swap | {"answers": swap["hats"]}], refuges=[])
    with pytest.raises(Rejected, match="moves the border"):
        game.referee.certify(proof)


def test_a_case_that_is_listed_again_and_again_costs_no_more_memory():
    swap_and_cycle = [(places, [(0, 1)] * 14) for places in ([1, 0, *range(2, 14)], [*range(1, 14), 0])]
    tracemalloc.start()
    try:
        marked = reached([0b1111111] * 5000, [2] * 14, swap_and_cycle)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert marked.sum() == comb(14, 7) and peak < 1 << 20


def plain_levels(sees, colors, views):
    """The gaps of levels 0, 1 and 2, straight from their definition."""
    sights = [[(seat, *(view[other] for other in seen)) for seat, seen in enumerate(sees)] for view in views]
    asked = sorted(set().union(*sights))
    plans = (dict(zip(asked, guesses)) for guesses in product(range(colors), repeat=len(asked)))
    level = {
        sum(1 << k for k, view in enumerate(views) if all(plan[sight] != hat for sight, hat in zip(sights[k], view)))
        for plan in plans
    }
    yield level
    for _ in range(2):
        choices = combinations_with_replacement(level, colors)
        level = {reduce(or_, (a & b for a, b in combinations(chosen, 2))) for chosen in choices}
        yield level


@pytest.mark.parametrize(
    ("graph", "colors", "kept"),
    [({0: 0, 1: 0}, 3, 9), ({0: 0, 1: 0, 2: 0}, 2, 8), ({0: 2, 1: 0}, 3, 6), ({0: 2, 1: 1}, 3, 6), ({0: 0}, 4, 4)],
)
def test_the_search_lists_the_gaps_of_the_definition(graph, colors, kept):
    sees, views = graph_game(graph, colors).sees, list(product(range(colors), repeat=len(graph)))[:kept]
    turn = [views.index((*view[:-1], (view[-1] + 1) % colors)) for view in views]
    searches = [GapSearch(sees, colors, views, maps, Audit()) for maps in ([], [turn])]
    for level, gaps in enumerate(plain_levels(sees, colors, views)):
        for found, most in product(searches, range(kept // 2 + 2)):
            small = {gap for gap in gaps if gap.bit_count() <= most}
            assert set(found.gaps(level, most).tolist()) == small
            assert found.has_gap(level, most) == bool(small)


@pytest.mark.slow
def test_no_search_beats_a_team_that_wins():
    shown = 0
    for sees, colors in product(product((0, 2, 6), (1, 4, 5), (1, 2, 3)), (2, 3)):
        game = graph_game(graph := dict(enumerate(sees)), colors)
        for proof in filter(None, map(search, searchable(game))):
            assert game.referee.certify(proof).bound == 0 and not wins(graph, colors)
            shown += 1
    assert shown > 20


@pytest.mark.slow
def test_two_rows_of_three_lose_with_four_colours():
    """He, Ido and Przybocki, Hat Guessing on Books and Windmills. Averaging over two of the three is not enough."""
    game = rows(3, 3, 4)
    proof = loss(game).to_json()
    assert game.referee.certify(proof).bound == 0
    with pytest.raises(Rejected, match="a win in 36 views"):
        game.referee.certify(proof | {"searched": 1})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"searched": 4}, "some of the groups"),
        ({"searched": -1}, "some of the groups"),
        ({"searched": True}, "searched: expected an integer"),
        ({"refuges": []}, "takes the place"),
        ({"groups": [[2], [3, 4]], "searched": 1}, "must be one seat"),
        ({"groups": [[2], [3]], "searched": 2, "symmetries": []}, "every seat"),
        ({"views": [[0, 0], [0, 1]]}, "not listed"),
        ({"views": [[0, 0], [0, 1]], "symmetries": []}, "a win in 2 views"),
    ],
)
def test_a_forged_search_is_rejected(change, message):
    game = rows(2, 3, 4)
    with pytest.raises(Rejected, match=message):
        game.referee.certify(loss(game).to_json() | change)


def test_a_search_fails_where_the_team_wins():
    views = list(map(list, product(range(3), repeat=2)))
    proof = certificate("refuges", groups=[[2], [3]], views=views, symmetries=[], searched=2)
    with pytest.raises(Rejected, match="a win in 9 views"):
        rows(2, 2, 3).referee.certify(proof)


def test_a_search_stops_at_its_limit():
    views = list(product(range(4), repeat=3))
    with pytest.raises(TooLarge, match="steps or more"):
        GapSearch([[]] * 3, 4, views, [], Audit(), 1 << 20).has_gap(3, 0)
