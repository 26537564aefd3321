"""Pictures fit a phone, use the puzzle's own names and colours, and say only what is so."""

import re
from base64 import b64decode
from fractions import Fraction
from itertools import product
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from children import HANG

import hatopt
from hatopt.api.inputs import opened
from hatopt.api.picture_subjects import drawable
from hatopt.game.loading import built_in_games
from hatopt.present.page.figures import figure
from hatopt.present.pictures.gallery import choose, instructive, pictures, sweep_picture
from hatopt.present.pictures.paints import PLAIN, hat_color, paints
from hatopt.present.pictures.symbols import initials
from hatopt.present.sweeps import Sweep


def shown(source, time_limit=HANG, **params):
    given = opened(hatopt.solve(source, params, time_limit=time_limit, workers=1))
    return given.game, drawable(given.game, given.checked)


def texts(picture):
    return [node.text for node in ElementTree.fromstring(picture.svg()).iter("{http://www.w3.org/2000/svg}text")]


def job(params, value):
    return SimpleNamespace(params=params, value=value, bound=Fraction(1), status="feasible", solution_count=None)


def smallest_text(image, pixels):
    """In pixels, when the image is given at most that many across."""
    svg = b64decode(image.split(",")[1]).decode()
    root = ElementTree.fromstring(svg)
    scale = min(float(root.get("width")), pixels) / float(root.get("viewBox").split()[2])
    return min(map(float, re.findall(r"([\d.]+)px", svg))) * scale


def assert_fits(picture):
    drawn = figure(picture)
    for size, pixels in ("narrow", 337), ("wide", 718):
        assert drawn[size], f"{picture.kind} has no {size} drawing"
        assert min(smallest_text(image, pixels) for image in drawn[size].values()) >= 11


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "params"), [*((name, {}) for name in built_in_games()), *(("ebert", {"n": n}) for n in (4, 7))]
)
def test_every_picture_of_a_built_in_game_fits_a_phone_and_the_column(name, params):
    # Any strategy must fit, so a search need not end.
    limit = 3 if hatopt.load_game(name).rules.kind == "strategy" else HANG
    for picture in instructive(*shown(name, time_limit=limit, **params)):
        assert_fits(picture)


@pytest.mark.slow
def test_bags_curves_and_sweeps_fit_too():
    given = opened(hatopt.bags(4, 3, 5))
    assert_fits(choose(given.game, given.checked, "bags"))
    assert_fits(curve := choose(hatopt.load_game("ebert-biased"), hatopt.curve("ebert-biased", over="p"), "curve"))
    assert "1: 1 - p + p², from 0 to 1" in texts(curve)
    for varied in ["n"], ["n", "q"]:
        points = product(range(1, 13), repeat=len(varied))
        rows = [job(dict(zip(varied, point)), Fraction(point[0], 1 + sum(point))) for point in points]
        assert_fits(sweep_picture(Sweep("A sweep", varied, rows)))


@pytest.mark.slow
def test_a_picture_that_cannot_fit_gives_way_to_a_sentence():
    def page(length):
        return hatopt.report({"mode": "deduction", "players": ["A" * length, "B"], "colors": 2, "dialogue": []})

    assert "wider screen" not in page(4)
    assert "This picture needs a wider screen." in page(50)
    assert "too wide for the page" in page(120) and "<img" not in page(120)


def is_neutral(color):
    parts = bytes.fromhex(color[1:])
    return max(parts) - min(parts) < 25 and 80 < parts[0] < 230


@pytest.mark.parametrize(
    "names",
    [
        ("mother-of-pearl", "ebony"),
        ("muddy", "clean"),
        ("knight", "knave"),
        ("rot", "blau", "color59"),
        (
            "not red",
            "Mr Brown",
            "relish",
            "tired",
            "delight",
            "black and white",
            "snow leopard",
            "light",
        ),
    ],
)
def test_names_that_are_no_colours_get_neutral_tones_that_differ(names):
    found = paints(names)
    assert all(map(is_neutral, found)) and len(set(found)) == len(names)


def test_colours_keep_their_paint_and_numbers_have_none():
    assert paints(("mother-of-pearl", "red", "navy blue", "bluish"))[1:] == [PLAIN["red"], "#000080", PLAIN["blue"]]
    assert min(bytes.fromhex(paints(("off-white",))[0][1:])) > 230
    rules = hatopt.load_game({"mode": "strategy", "players": 2, "numbers": [3, 9], "score": "right"}).rules
    found = {hat_color(rules, hat) for hat in range(3, 10)}
    assert all(map(is_neutral, found)) and len(found) == 7


@pytest.mark.parametrize(
    ("names", "short"),
    [
        ("heads,tails", "h t"),
        ("black,blue,red", "bla blu r"),
        ("light red,light blue,color59,10", "lr lb c 10"),
        ("color5,color59,cyan", "c5 c59 cy"),
    ],
)
def test_initials_tell_names_apart(names, short):
    assert list(initials(tuple(names.split(","))).values()) == short.split()


def test_named_values_never_appear_as_numbers():
    found = {picture.kind: texts(picture) for picture in pictures(*shown("birthday"))}
    assert found["deals"].count("May") == 3 and not {"0", "1", "2", "3"} & {*found["deals"], *found["grid"]}
    coins = {"mode": "strategy", "players": 2, "colors": ["heads", "tails"], "score": "right >= 1"}
    for kind in "lollipops", "map":
        words = texts(choose(*shown(coins), kind))
        assert {"h = heads", "t = tails", "ht"} <= set(words) and not {"0", "01", "10", "11"} & set(words)


def test_the_games_own_words_are_used():
    scores = choose(*shown("ebert"), "scores")
    assert {"wins", "loses"} <= set(texts(scores)) and "score" not in " ".join(texts(scores))
    keys = {"mode": "deduction", "players": 2, "colors": 2, "hat_noun": "coin", "dialogue": []}
    assert "hat" not in choose(hatopt.load_game(keys), None, "sight").alt


@pytest.mark.parametrize("kind", ["deals", "turns"])
def test_a_turn_is_labelled_with_what_happens_at_it(kind):
    words = texts(choose(*shown("game-show"), kind))
    assert {"Turn 1: P1 knows in 1 deal, leaving 6", "Turn 3: P3 knows in every deal left"} <= set(words)
    assert "Round 2: C knows. 2 out, 2 left" in texts(choose(*shown("wall"), kind))


def test_small_deals_do_not_end_on_nothing_left():
    words = " ".join(texts(choose(*shown("sum-50"), "turns")))
    assert "Statement 3:" in words and " 0 left" not in words


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "kinds"),
    [("half-and-half", ""), ("sages", "scores sight"), ("game-show", "deals sight"), ("muddy", "turns")],
)
def test_a_page_leaves_out_what_teaches_nothing(name, kinds):
    assert [picture.kind for picture in instructive(*shown(name))] == kinds.split()
