"""The report's page, as a reader meets it in Chromium and in Firefox."""

import random
import re
from base64 import b64decode
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from browsers import PHONE, PROGRAMS, Browser

import hatopt
from hatopt.api.report import report

pytestmark = pytest.mark.slow

ODD = '</script><script>document.title="run"</script> "$x^$" \'{{ 7 }}\' <!--'
GUESS_OR_PASS = {"mode": "strategy", "may_pass": True, "score": "right >= 1 and wrong == 0"}
THREE_OF_FIVE = {"mode": "deduction", "players": 3, "bag": {"red": 3, "white": 2}}
ALL_SHOWN = """
  const menus = [...document.querySelectorAll("select")].map((menu) => menu.value);
  return [menus, [...document.querySelectorAll(".panel")].map((panel) => panel.innerText)];
"""
MIDDLES_OF_EDGES = """
  arguments[0].scrollIntoView({block: "center"});
  return [...arguments[0].querySelectorAll(".stick")].map((line) => {
    const {x, y, width, height} = line.getBoundingClientRect();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
  });
"""


@cache
def page_of(name, **params):
    return report(name, params)


@cache
def two_games():
    return report(["ebert", THREE_OF_FIVE])


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request, tmp_path_factory):
    started = Browser(request.param, tmp_path_factory.mktemp(request.param))
    yield started
    started.driver.quit()


@pytest.fixture
def page(browser):
    """Afterwards there must have been no error, and nothing that the page's policy blocked."""
    yield browser
    browser.emulate()
    assert not browser.run("return window.trouble")


def set_hats(page, hats):
    page.choose(".seats select", *hats)
    return page.text(".play .status")


def test_players_follow_the_rule(page):
    page.open(page_of("ebert"))
    assert "Choose their hat from its menu, and read down the card" in page.text(".play .hint")
    for hats in product(("red", "blue"), repeat=3):
        odd = [f"P{seat + 1}" for seat in range(3) if hats.count(hats[seat]) == 1]
        won = odd and f"The team wins: {odd[0]} is right, and nobody is wrong."
        assert set_hats(page, hats) == (won or "The team loses: everybody is wrong.")
    set_hats(page, ("red", "red", "blue"))
    assert page.texts(".seats .says") == ["So passes", "So passes", "So says blue: right"]
    assert page.texts(".seats .rule") == ["“If you see two alike, guess the other colour; otherwise pass.”"] * 3
    assert page.texts(".works")[-1] == "Sees red on P1 and red on P2, finds them alike"


def test_pairs_of_25_are_playable(page):
    page.open(page_of("codebreakers", n=25))
    page.click(".shuffle")
    right = len(page.all(".says.right"))
    partners = [text.split(" (")[0] for text in page.texts(".partners")]
    assert partners[:24] == [f"Partner: P{(seat ^ 1) + 1}" for seat in range(24)]
    assert right in (12, 13)
    tally = f"{right} players are right, and {25 - right} players are wrong"
    assert page.text(".play .status") == f"The team scores {right}: {tally}."


def test_another_deal_is_often_one_of_the_few_that_are_lost(page):
    """One in eight is. Of 200 fair tosses, fewer than 55 fall one way less than once in 10^10 tries."""
    page.open(page_of("ebert", n=7))
    deal = "document.querySelector('.shuffle').click(), document.querySelector('.play .status').textContent"
    outcomes = page.run(f"return Array.from(Array(200), () => ({deal}))")
    assert 55 <= outcomes.count("The team loses: everybody is wrong.") <= 145


def test_cards_of_a_deduction_use_its_noun(page):
    page.open(report({"mode": "deduction", "players": 2, "colors": ["yes", "no"], "hat_noun": "wish"}))
    assert page.text(".play h2") == "Set each wish" and not re.search(r"\bhats?\b", page.text(".play"))


@pytest.mark.parametrize("n", [3, 4])
def test_every_edge_takes_a_lollipop_on_a_phone(page, n):
    page.open(page_of("ebert", n=n))
    rng, guesses, deals = random.Random(n), {}, list(product((0, 1), repeat=n))
    views = [(seat, deal[:seat] + deal[seat + 1 :]) for seat in range(n) for deal in deals if not deal[seat]]
    points = dict(zip(views, page.run(MIDDLES_OF_EDGES, page.one(".cube svg"))))
    for view in rng.sample(views, len(views)) + rng.choices(views, k=8):
        page.click_at(*points[view])
        guesses[view] = {None: 0, 0: 1, 1: None}[guesses.get(view)]
        said = {deal: [guesses.get((seat, deal[:seat] + deal[seat + 1 :])) for seat in range(n)] for deal in deals}
        won = sum({guess == hat for guess, hat in zip(said[d], d) if guess is not None} == {True} for d in deals)
        assert page.text(".cube .status") == f"{won} of {2**n} deals won: chance {Fraction(won, 2**n)}."
        assert page.text(".cube .view").endswith({0: "red.", 1: "blue.", None: "passes."}[guesses[view]])
    page.click(".plan")
    assert len(page.all(".vertex.won")) == 3 * 2**n // 4
    page.click(".reset")
    assert not page.all(".vertex.won, .edge.placed")


@pytest.mark.parametrize("n", [3, 4])
def test_every_vertex_plays_its_deal_on_a_phone(page, n):
    page.open(page_of("ebert", n=n)).click(".plan")
    wins = 0
    for vertex, hats in zip(page.all(".vertex"), product(("red", "blue"), repeat=n), strict=True):
        page.click(vertex)
        for seat, line in zip(range(n), lines := page.texts(".picked li"), strict=True):
            assert re.findall(r"(\w+) on P", line) == [*hats[:seat], *hats[seat + 1 :]]
            assert re.search(rf"(passes|guesses {hats[seat]}: right|guesses (?!{hats[seat]})\w+: wrong)\.$", line)
        won = {line.split()[-1] for line in lines} - {"passes."} == {"right."}
        assert page.text(".picked strong").startswith("The team wins: " if won else "The team loses: ")
        wins += won
    assert wins == 3 * 2**n // 4


def test_the_cube_shows_your_plan_and_the_best(page):
    page.open(report("ebert", strategy="copy"))
    assert page.texts(".plan") == ["Show your plan", "Show the best"]
    for button, won in zip(page.all(".plan"), (2, 6)):
        page.click(button)
        assert page.text(".cube .status").startswith(f"{won} of 8")


def test_the_cube_by_keyboard_with_a_biased_coin(page):
    page.open(report({**GUESS_OR_PASS, "players": 3, "colors": 2, "weights": [2, 1]}))
    page.press("TAB", "ENTER", on=".reset")
    assert page.text(".cube .status") == "1 of 8 deals won: chance 8/27."
    page.press("LEFT", "SPACE", "SPACE")
    assert page.text(".cube .status") == "2 of 8 deals won: chance 1/3."
    page.press("TAB", "LEFT", "ENTER")
    assert page.text(".picked p").startswith("Deal 111")
    assert page.text(".picked strong") == "The team wins: P3 is right, and nobody is wrong."


def test_a_deduction_is_stepped_through_and_played(page):
    page.open(report(THREE_OF_FIVE))
    for left, fallen in (7, 0), (6, 1), (4, 2):
        assert f"{left} of 7 deals left" in page.text(".frame") and len(page.texts(".frame del")) == fallen
        page.press("ENTER", on=".next")
    page.click(".back")
    assert "4 of 7 deals left" in page.text(".frame")
    assert set_hats(page, ["red"] * 3) == "Somebody first knows at turn 3."
    assert set_hats(page, ["red", "white", "white"]) == "Somebody first knows at turn 1."
    assert page.text(".seats .says") == "Is certain at turn 1, so says red"
    assert "impossible" in set_hats(page, ["white"] * 3)


def test_stepping_back_shows_the_same_deals_and_the_actual_one_stays(page):
    page.open(page_of("muddy"))
    seen = []
    while page.all(".next[aria-disabled=false]"):
        seen.append(page.text(".frame"))
        page.click(".next")
    assert page.texts(".frame li:not(:has(del))") == ["(P1, P2 and P3 muddy; the rest clean) (actual)"]
    for earlier in reversed(seen):
        page.click(".back")
        assert page.texts(".frame") == [earlier]


def test_names_stay_text(page):
    names, colors = ["</script>", '<b>"$a$', "it's"], ["<script>", "a $x^$"]
    keys = {"title": ODD, "players": names, "colors": colors}
    page.open(report([GUESS_OR_PASS | keys, {"mode": "deduction", "bag": [3, 2], **keys}]))
    assert page.texts("article h1") == [ODD, ODD] and page.driver.title == "Puzzles"
    assert not page.all("b") and len(page.all("script:not([type])")) == 1
    assert [option.text for option in page.all(".seats option")[:2]] == colors
    assert page.text(".picked li").startswith("</script> sees <script> on <b>")


def test_results_in_a_notebook_do_not_clash(page):
    page.open(f"<!doctype html><h1>Notebook</h1>{hatopt.solve('ebert')._repr_html_() * 2}")
    for frame, won in (0, 6), (1, 0):
        page.driver.switch_to.frame(frame)
        if won:
            page.one(".plan").click()
        status = page.text(".cube .status")
        page.driver.switch_to.default_content()
        assert status.startswith(f"{won} of 8")
    assert page.style("body", "backgroundColor") == "rgba(0, 0, 0, 0)"


def test_the_puzzle_comes_first_and_the_answer_is_printed(page):
    shown = page.open(page_of("birthday"), unfold=False).text("main")
    assert "one of ten dates" in shown and "Source: Cheryl's birthday" in shown
    assert "month = July, day = 16" not in shown and not page.texts(".answer")
    page.emulate("print", "dark")
    assert "July" in page.text(".answer") and page.style("body", "color") == "rgb(32, 38, 46)"


def test_a_seat_is_played_by_keyboard(page):
    page.open(page_of("ebert"), unfold=False).press("TAB", on=".seat select")
    for _ in range(8):
        mine, *others = page.texts(".heads span")
        assert mine == "?" and page.text(".reply") == ""
        best = {("red", "red"): "blue", ("blue", "blue"): "red"}.get(tuple(others), "pass")
        page.press("ENTER", "ENTER")
        verdict = "So did you." if best == "red" else "You said: red."
        assert page.text(".reply .says") == f"The rule says: {best}. {verdict}"
        assert page.text(".mine span") in ("red", "blue")
        page.press("TAB", "ENTER", "ENTER", "TAB")


def test_an_answer_is_final(page):
    page.open(page_of("ebert"), unfold=False)
    assert not page.texts(".onward")
    page.click(".options button")
    reply = page.text(".reply")
    for option in page.all(".options button"):
        page.click(option)
        assert page.text(".reply") == reply != "" and page.texts("[aria-pressed=true]")[0] == "red"


@pytest.mark.parametrize("name", ["ebert", "muddy", "birthday"])
def test_a_second_tap_does_nothing(page, name):
    """The taps are not a double click, which a phone's browser need not report."""
    page.open(page_of(name), unfold=False)
    for height, target in product((800, 800, 2400), (".options button:last-child", ".onward")):
        page.resize(PHONE, height)
        before, place = page.run(ALL_SHOWN), page.click(target)
        after = page.run(ALL_SHOWN)
        page.click_at(*place)
        assert before != after == page.run(ALL_SHOWN) and not page.all("details[open]")


@pytest.mark.parametrize("leave", [Browser.come_back, Browser.reload, Browser.restore], ids=lambda way: way.__name__)
def test_every_panel_is_found_as_it_was_left(page, leave):
    page.open(two_games())
    fresh = page.run(ALL_SHOWN)
    page.choose(".seat select", "P3", "P2")
    page.choose(".seats select", "blue", "blue", "blue", "white", "red", "red")
    for target in ".options button", ".plan", ".vertex:last-of-type", ".next":
        page.click(target)
    left = page.run(ALL_SHOWN)
    assert all(before != after for before, after in zip(fresh[1], left[1]))
    page.click("nav a")
    page.wait("return history.state && location.hash")
    leave(page)
    page.unfold()
    assert page.run(ALL_SHOWN) == left


@pytest.mark.parametrize("leave", [Browser.come_back, Browser.reload], ids=lambda way: way.__name__)
def test_menus_agree_with_the_page_where_nothing_can_be_stored(page, leave):
    page.open(page_of("ebert")).run("history.replaceState = null")
    fresh = page.run(ALL_SHOWN)
    page.choose("select", "P3", "blue", "blue", "red")
    left = page.run(ALL_SHOWN)
    leave(page)
    page.unfold()
    assert page.run(ALL_SHOWN) in (fresh, left)


def test_a_page_that_replaces_another_starts_afresh(page):
    fresh = page.open(page_of("ebert")).run(ALL_SHOWN)
    page.open(page_of("ebert", n=4)).choose("select", "P4", "blue")
    page.file.write_text(page_of("ebert"), encoding="utf-8")
    page.reload()
    page.unfold()
    assert page.run(ALL_SHOWN) == fresh


@pytest.mark.parametrize(
    ("theme", "paper", "ink"), [("light", "rgb(250, 248, 243)", "#1a1a1a"), ("dark", "rgb(20, 24, 30)", "#e8eaed")]
)
def test_both_themes_are_legible_on_a_phone(page, theme, paper, ink):
    page.open(page_of("ebert")).emulate(theme=theme)
    themed = f"each.complete && atob(each.currentSrc.split(',')[1]).includes('{ink}')"
    page.wait(f"return [...document.images].every((each) => {themed})")
    assert page.style("body", "backgroundColor") == paper
    for image in page.all("img"):
        svg = b64decode(image.get_property("currentSrc").split(",")[1]).decode()
        scale = image.rect["width"] / float(re.search(r'viewBox="0 0 (\S+)', svg)[1])
        assert min(map(float, re.findall(r"([\d.]+)px", svg))) * scale >= 11
    size = "return parseFloat(getComputedStyle(arguments[0]).fontSize) * arguments[0].getScreenCTM().a"
    assert page.run(size, page.one(".vertex text")) >= 11


def test_hints_open_one_at_a_time_beside_a_blank_grid(page):
    page.open(page_of("birthday"), unfold=False)
    assert page.texts(".said")[-1] == "M: I know the month and day."
    assert page.texts(".blank .open") == [""] * 10
    for opened in range(3):
        assert len(page.texts(".rung p")) == opened
        page.press("ENTER", on=".rung details:not([open]) > summary")
    assert page.texts(".rung p")[1] == "5 of the 10 candidates, which leaves 5."
    assert "July, 16" not in page.text("main")


@pytest.mark.parametrize("name", ["birthday", "knew-it", "knaves", "one-liar"])
def test_a_worksheet_prints_without_its_script(page, name):
    page.open(re.sub("<script>.*</script>", "", page_of(name), flags=re.S), width=718, unfold=False).emulate("print")
    sheet, hints, solution = (page.one(part).rect for part in (".sheet", ".hints", ".solution"))
    assert sheet["y"] + sheet["height"] < 980 and sheet["y"] < hints["y"] < solution["y"]
    assert len(page.texts(".rung p")) == len(page.all(".rung p")) > 0
    assert page.style(".hints", "breakBefore") == page.style(".solution", "breakBefore") == "page"


def test_names_on_a_worksheet_stay_text(page):
    labels = ["<b>one", "</td><script>"]
    keys = {"mode": "deduction", "players": ["<b>A", "B"], "dialogue": ["not knows(hats[0])", "knows(B)"]}
    page.open(report([keys | {"colors": labels, "where": "sum(hats) > 0"}, keys | {"colors": 16}]))
    assert page.text(".said").startswith("<b>A: I don't know")
    assert page.texts("#game-1 .blank th") == labels * 2
    assert not page.all("b") and len(page.all("script:not([type])")) == 1
