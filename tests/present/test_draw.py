import json
import re
import subprocess
import sys
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import dist, inf
from xml.etree import ElementTree

import pytest
import typer
from matplotlib.figure import Figure
from typer.testing import CliRunner

import hatopt
from hatopt.api.draw import draw
from hatopt.api.inputs import opened
from hatopt.api.picture_subjects import drawable
from hatopt.cli import draw as command
from hatopt.present.pictures.cube import lollipops
from hatopt.present.pictures.gallery import choose, pictures
from hatopt.present.pictures.layout import between, cube_positions, gray_order
from hatopt.present.replay import Replay
from hatopt.runtime.errors import InputError, Unverified

NASTY = '<script>"a" & \'b\' $x^$ id="z"'


@cache
def solved(name, **params):
    return hatopt.solve(name, params)


@cache
def bias_curve():
    return hatopt.curve("ebert-biased", over="p")


def shown(result):
    given = opened(result)
    return given.game, drawable(given.game, given.checked)


def painted(result, kind):
    axes = Figure(layout="constrained").add_subplot()
    choose(*shown(result), kind).paint(axes, inf)
    return axes


def marked(axes, marker):
    return [tuple(point) for line in axes.lines if line.get_marker() == marker for point in line.get_xydata()]


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_no_vertex_is_near_another_or_on_an_edge(n):
    at = cube_positions(n)
    assert len(at) == 2**n and all(0 <= value <= 1 for point in at for value in point)
    assert min(dist(a, b) for a, b in combinations(at, 2)) > 0.15
    for a, b, other in product(range(2**n), repeat=3):
        if a < b and (a ^ b).bit_count() == 1 and other not in (a, b):
            assert min(dist(between(at[a], at[b], k / 50), at[other]) for k in range(51)) > 0.08


def test_neighbours_on_the_map_differ_in_one_hat():
    order = gray_order([[0, 1, 2], [0, 1], [4, 5, 6]])
    assert sorted(order) == list(product([0, 1, 2], [0, 1], [4, 5, 6]))
    assert {sum(x != y for x, y in zip(order[k], order[k + 1])) for k in range(17)} == {1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "params", "kinds"),
    [
        ("ebert", {}, "lollipops map scores sight"),
        ("ebert", {"n": 7}, "map scores sight"),
        ("ebert-line", {}, "map scores sight"),
        ("codebreakers", {}, "scores sight"),
        ("game-show", {}, "deals turns sight"),
        ("muddy", {"n": 60}, "turns sight"),
        ("sum-50", {}, "turns sight"),
    ],
)
def test_the_kinds_that_fit(name, params, kinds):
    found = list(pictures(*shown(solved(name, **params))))
    assert [picture.kind for picture in found] == kinds.split()
    assert texts(found[0].svg())


@pytest.mark.parametrize("n", [3, 4])
def test_the_cube_agrees_with_the_exports(n):
    result = solved("ebert", n=n)
    axes, lost = painted(result, "lollipops"), hatopt.export(result, "losing").split()
    squares = {text.get_text() for text in axes.texts if text.get_position() in marked(axes, "s")}
    assert squares == {deal.replace("0", "r").replace("1", "b") for deal in lost} and len(lost) == 2**n // 4
    heads = [
        ",".join("*" * (k == seat) + str(hat) for k, hat in enumerate(deal))
        for seat, deal in lollipops(Replay(opened(result).game, result.plan))
    ]
    assert {f"({head})" for head in heads} == set(hatopt.export(result, "lollipops").split())


def test_the_map_darkens_the_hamming_code():
    fills = painted(solved("ebert", n=7), "map").collections[0].get_facecolors()
    deals = [row + column for row in gray_order([[0, 1]] * 4) for column in gray_order([[0, 1]] * 3)]
    dark = {"".join(map(str, deal)) for deal, fill in zip(deals, fills, strict=True) if fill[0] < 0.5}
    assert dark == set(hatopt.export(solved("ebert", n=7), "losing").split()) and len(dark) == 16


def test_the_histogram_has_the_chances():
    assert [bar.get_height() for bar in painted(solved("ebert"), "scores").patches] == [0.25, 0.75]


def test_deals_fall_as_the_result_says():
    result = solved("game-show-3")
    groups = re.split(
        r"Turn [^|]*|Left at the end", "|".join(text.get_text() for text in painted(result, "deals").texts)
    )
    left = result.deals_left
    assert [len(re.findall(r"\w+", group)) for group in groups[1:5]] == [4 * (left[k] - left[k + 1]) for k in range(4)]


def test_the_bags_are_the_winning_ones():
    result = hatopt.bags(3, 2, 5)
    axes = painted(result, "bags")
    assert set(marked(axes, "*")) == set(result.bags)
    assert set(marked(axes, "*") + marked(axes, "o")) == set(result.winning)
    assert (3, 3) in marked(axes, "x")


def test_arrows_point_at_what_is_seen():
    line = {"mode": "deduction", "players": 3, "colors": 2, "sight": {"P1": ["P2"]}}
    (arrow,) = [text for text in painted(hatopt.solve(line), "sight").texts if not text.get_text()]
    assert arrow.xyann == (0, -0.9) and arrow.xy[0] > 0.5


@pytest.mark.slow
def test_a_curve_from_a_game_or_its_file(tmp_path):
    bias_curve().save(tmp_path / "curve.json")
    assert draw(tmp_path / "curve.json", tmp_path / "a.svg")["kind"] == "curve"
    draw("ebert-biased", tmp_path / "b.svg", over="p")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    axes = Figure(layout="constrained").add_subplot()
    choose(hatopt.load_game("ebert-biased"), bias_curve(), "auto").paint(axes, inf)
    assert all(y == pytest.approx(1 - p + p * p) for p, y in axes.lines[0].get_xydata())


@pytest.mark.parametrize(
    "change", [{"polynomial": ["1"]}, {"formula": "1"}, {"end": {}}, {"result": None}, {"result": {"strategy": {}}}]
)
def test_a_corrupted_curve_is_refused(tmp_path, change):
    curve = bias_curve().to_json()
    curve["pieces"][0] |= change
    with pytest.raises(Unverified):
        draw(curve, tmp_path / "a.svg")


def test_a_corrupted_result_is_refused(tmp_path):
    with pytest.raises(Unverified):
        draw(solved("ebert").to_json() | {"value": str(Fraction(7, 8))}, tmp_path / "a.svg")


@pytest.mark.slow
@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<svg"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF")])
def test_formats_are_reproducible(tmp_path, suffix, start):
    first, second = (tmp_path / f"{name}.{suffix}" for name in "ab")
    for path in first, second:
        draw(solved("ebert"), path)
    assert first.read_bytes().startswith(start) and first.read_bytes() == second.read_bytes()
    assert b"CreationDate" not in first.read_bytes()


def test_text_stays_text_and_ids_do_not_clash():
    keys = {
        "title": NASTY + "\x01",
        "mode": "strategy",
        "score": "right",
        "players": ["a$^$<b>", "B"],
        "colors": ["cc$^$", "<ii>"],
    }
    svgs = [picture.svg() for picture in pictures(*shown(hatopt.solve(keys)))]
    for svg in svgs:
        assert NASTY in texts(svg) and "<script" not in svg and "<style" not in svg
        assert set(re.findall(r'(?:href="#|url\(#)([^")]+)', svg)) <= set(re.findall(r' id="([^"]+)', svg))
    assert {"a$^$<b>", "c = cc$^$", "<ii>"} <= set(texts(svgs[1]))
    ids = [node.get("id") for svg in svgs for node in ElementTree.fromstring(svg).iter() if node.get("id")]
    assert len(ids) == len(set(ids)) > 0


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.jpg", {}, "must end in .svg, .png or .pdf"),
        ("none/a.svg", {}, "there is no folder"),
        ("a.svg", {"kind": "pie"}, "unknown kind"),
        ("a.svg", {"kind": "bags"}, "The kinds that fit are: lollipops, map, scores, sight"),
        ("a.svg", {"kind": "curve"}, "needs --over"),
        ("a.svg", {"kind": "map", "over": "n"}, "no other --kind"),
    ],
)
def test_bad_requests_write_nothing(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        draw("ebert", tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_the_command(tmp_path):
    app = typer.Typer()
    app.command()(command.draw)
    outcome = CliRunner().invoke(app, ["muddy", "-p", "n=4", "-o", str(tmp_path / "a.svg"), "--json"])
    assert json.loads(outcome.stdout)["kind"] == "deals"
    assert texts((tmp_path / "a.svg").read_text(encoding="utf-8")).count("m = muddy") == 1


def test_matplotlib_is_loaded_only_to_render():
    script = "import sys, hatopt.api.draw, hatopt.present.pictures.gallery; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
