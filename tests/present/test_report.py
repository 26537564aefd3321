"""The report, as a file and in a real browser."""

import random
import re
import shutil
from base64 import b64decode
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from children import HANG

import hatopt
from hatopt.api.report import report

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
ODD = '</script><script>document.title="run"</script> "$x^$" \'{{ 7 }}\' <!--'
GUESS_OR_PASS = {"mode": "strategy", "may_pass": True, "score": "right >= 1 and wrong == 0"}


@cache
def page_of(name, **params):
    return report(name, params)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("the report's browser tests need `chromium` on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML at phone width. Afterwards there must have been no request, error or blocked resource."""
    file, page, trouble = tmp_path / "report.html", browser.new_page(viewport={"width": 360, "height": 740}), []
    page.set_default_timeout(1000 * HANG)
    page.on("request", lambda sent: sent.url.startswith((file.as_uri(), "data:")) or trouble.append(sent.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))

    def load(html, unfold=True):
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri())
        for summary in page.locator(".solution > summary").all() if unfold else ():
            summary.press("Enter")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        return page

    yield load
    page.close()
    assert trouble == []


def set_hats(page, hats):
    for seat, hat in enumerate(hats):
        page.locator(".seats select").nth(seat).select_option(label=hat)
    return page.inner_text(".play .status")


@pytest.mark.slow
def test_command_takes_every_kind_of_result(cli, tmp_path):
    hatopt.bags(3, 2, 3).save("bags.json")
    outcome = cli("report ebert game-show sum-50 bags.json -o all.html --json")
    assert (outcome.code, outcome.json) == (0, {"file": "all.html"})
    html = (tmp_path / "all.html").read_text(encoding="utf-8")
    assert (html.count("<article"), html.count('"panel steps"'), html.count('"panel play"')) == (4, 3, 2)
    assert "default-src &#39;none&#39;" in html


def test_bad_input_writes_nothing(cli, tmp_path):
    hatopt.solve("ebert").save("a.json")
    (tmp_path / "false.json").write_text((tmp_path / "a.json").read_text().replace('"3/4"', '"7/8"'))
    assert cli("report false.json -o a.html").code == 1
    assert cli("report ebert no-such-game -o a.html").code == 2
    assert cli("report a.json -o a.json").code == 2
    assert not (tmp_path / "a.html").exists()
    with pytest.raises(hatopt.InputError, match="at least one"):
        report([])


@pytest.mark.slow
def test_a_large_game_says_what_is_left_out():
    html = page_of("ebert", n=31)
    assert "31/32" in html and "Setting the hats by hand is left out" in html and '"panel play"' not in html


@pytest.mark.slow
def test_players_follow_the_rule(visit):
    page = visit(page_of("ebert"))
    for hats in product(("red", "blue"), repeat=3):
        alike = len(set(hats)) == 1
        assert set_hats(page, hats) == (
            "Score 0: 0 right, 3 wrong." if alike else "Score 1: 1 right, 0 wrong, 2 passed."
        )
    assert page.inner_text(".question code") == "right >= 1 and wrong == 0"
    set_hats(page, ("red", "red", "blue"))
    assert page.locator(".says").all_inner_texts() == ["Passes", "Passes", "Says blue: right"]
    assert page.locator(".sees").last.inner_text() == "Sees P1: red, P2: red"


@pytest.mark.slow
def test_pairs_of_25_are_playable(visit):
    page, rng = visit(page_of("codebreakers", n=25)), random.Random(1)
    colors = page.locator(".seats select").first.locator("option").all_inner_texts()
    status = set_hats(page, rng.choices(colors, k=25))
    right = page.locator(".says.right").count()
    partners = [text.split(" (")[0] for text in page.locator(".partners").all_inner_texts()]
    assert partners[:24] == [f"Partner: P{(seat ^ 1) + 1}" for seat in range(24)]
    assert right in (12, 13) and status == f"Score {right}: {right} right, {25 - right} wrong."


@pytest.mark.slow
@pytest.mark.parametrize("n", [3, 4])
def test_clicking_lollipops_counts_won_vertices(visit, n):
    page, rng, guesses = visit(page_of("ebert", n=n)), random.Random(n), {}
    deals = list(product((0, 1), repeat=n))
    views = [(seat, deal[:seat] + deal[seat + 1 :]) for seat in range(n) for deal in deals if not deal[seat]]
    for view in rng.sample(views, len(views)) + rng.choices(views, k=8):
        page.locator(".edge .reach").nth(views.index(view)).click(force=True)
        guesses[view] = {None: 0, 0: 1, 1: None}[guesses.get(view)]
        said = {deal: [guesses.get((seat, deal[:seat] + deal[seat + 1 :])) for seat in range(n)] for deal in deals}
        won = sum({guess == hat for guess, hat in zip(said[d], d) if guess is not None} == {True} for d in deals)
        assert page.inner_text(".cube [aria-live]") == f"{won} of {2**n} vertices won: chance {Fraction(won, 2**n)}."
    page.click("text=Show the optimum")
    assert page.locator(".vertex.won").count() == 3 * 2**n // 4
    page.click("button.reset")
    assert page.locator(".vertex.won, .edge.placed").count() == 0


@pytest.mark.slow
def test_lollipops_by_keyboard_with_a_biased_coin(visit):
    page = visit(report({**GUESS_OR_PASS, "players": 3, "colors": 2, "weights": [2, 1]}))
    page.focus("button.reset")
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    assert page.inner_text(".cube .status") == "1 of 8 vertices won: chance 8/27."
    for key in "ArrowLeft", "Space", "Space":
        page.keyboard.press(key)
    assert page.inner_text(".cube .status") == "2 of 8 vertices won: chance 1/3."


@pytest.mark.slow
def test_a_deduction_is_stepped_through_and_played(visit):
    page = visit(report({"mode": "deduction", "players": 3, "bag": {"red": 3, "white": 2}}))
    page.focus("button.next")
    for left, fallen in (7, 0), (6, 1), (4, 2), (0, 4), (0, 4):
        assert f"{left} of 7 deals left" in page.inner_text(".frame:visible")
        assert page.locator("del:visible").count() == fallen
        page.keyboard.press("Enter")
    page.click("button.back")
    assert "4 of 7 deals left" in page.inner_text(".frame:visible")
    assert set_hats(page, ["red"] * 3) == "Somebody first knows at turn 3."
    assert set_hats(page, ["red", "white", "white"]) == "Somebody first knows at turn 1."
    assert "impossible" in set_hats(page, ["white"] * 3)


@pytest.mark.slow
def test_names_stay_text(visit):
    names, colors = ["</script>", '<b>"$a$', "it's"], ["<script>", "a $x^$"]
    keys = {"title": ODD, "players": names, "colors": colors}
    page = visit(report([GUESS_OR_PASS | keys, {"mode": "deduction", "bag": [3, 2], **keys}]))
    assert page.locator("article h1").all_inner_texts() == [ODD, ODD]
    assert page.title() == "Puzzles"
    assert page.locator("b").count() == 0 and page.locator("script:not([type])").count() == 1
    assert page.get_by_label(f"Hat of {names[1]}").first.locator("option").all_inner_texts() == colors
    assert page.locator(".edge").first.get_attribute("aria-label").startswith("</script> sees <script> on <b>")


@pytest.mark.slow
def test_results_in_a_notebook_do_not_clash(visit):
    page = visit(f"<!doctype html><h1>Notebook</h1>{hatopt.solve('ebert')._repr_html_() * 2}")
    first, second = (page.locator("iframe").nth(k).content_frame for k in (0, 1))
    first.get_by_text("Show the optimum").click()
    assert first.locator(".cube .status").inner_text().startswith("6 of 8")
    assert second.locator(".cube .status").inner_text().startswith("0 of 8")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgba(0, 0, 0, 0)"


@pytest.mark.slow
def test_the_puzzle_comes_first_and_the_answer_is_printed(visit):
    page = visit(page_of("birthday"), unfold=False)
    shown = page.inner_text("main")
    assert "one of ten dates" in shown and "Source: Cheryl's birthday" in shown
    assert "month = July, day = 16" not in shown and not page.is_visible(".answer")
    page.emulate_media(media="print", color_scheme="dark")
    assert page.is_visible(".answer") and "July" in page.inner_text(".answer")
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(32, 38, 46)"


@pytest.mark.slow
def test_a_seat_is_played_by_keyboard(visit):
    page = visit(page_of("ebert"), unfold=False)
    page.focus(".options button")
    for _ in range(8):
        mine, *others = page.locator(".heads span").all_inner_texts()
        assert mine == "?" and page.inner_text(".reply") == ""
        best = {("red", "red"): "blue", ("blue", "blue"): "red"}.get(tuple(others), "pass")
        page.keyboard.press("Enter")
        verdict = "So did you." if best == "red" else "You said: red."
        assert page.inner_text(".reply .says") == f"The rule says: {best}. {verdict}"
        assert page.inner_text(".mine span") in ("red", "blue")
        for key in "Tab", "Tab", "Tab", "Enter":
            page.keyboard.press(key)


@pytest.mark.slow
def test_going_back_shows_the_same_deals_and_the_actual_one_stays(visit):
    page, seen = visit(page_of("muddy")), []
    while page.get_attribute("button.next", "aria-disabled") == "false":
        seen.append(page.inner_text(".frame:visible"))
        page.click("button.next")
    assert page.locator(".frame:visible li:not(:has(del))").all_inner_texts() == [
        "(muddy on P1, P2 and P3, clean on P4 to P8) (actual)"
    ]
    for earlier in reversed(seen):
        page.click("button.back")
        assert page.locator(".frame:visible").all_inner_texts() == [earlier]


@pytest.mark.slow
def test_both_themes_are_legible_on_a_phone(visit):
    page = visit(page_of("ebert"))
    page.set_viewport_size({"width": 390, "height": 800})
    for theme, paper, ink in ("light", "rgb(250, 248, 243)", "#1a1a1a"), ("dark", "rgb(20, 24, 30)", "#e8eaed"):
        page.emulate_media(color_scheme=theme)
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == paper
        for image in page.locator("img").all():
            shown = "([image, ink]) => image.complete && atob(image.currentSrc.split(',')[1]).includes(ink)"
            page.wait_for_function(shown, arg=[image.element_handle(), ink])
            svg = b64decode(image.evaluate("image => image.currentSrc").split(",")[1]).decode()
            scale = image.bounding_box()["width"] / float(re.search(r'viewBox="0 0 (\S+)', svg)[1])
            assert ink in svg and min(map(float, re.findall(r"([\d.]+)px", svg))) * scale >= 11
    size = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
    assert page.locator(".vertex text").first.evaluate(size) >= 11
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.slow
def test_hints_open_one_at_a_time_beside_a_blank_grid(visit):
    page = visit(page_of("birthday"), unfold=False)
    assert page.locator(".said").last.inner_text() == "M: I know the month and day."
    assert page.locator(".blank .open").all_inner_texts() == [""] * 10
    for opened in range(3):
        assert page.locator(".rung p:visible").count() == opened
        page.locator(".rung").first.locator("summary:visible").last.press("Enter")
    assert page.locator(".rung p:visible").all_inner_texts()[1] == "5 of the 10 candidates, which leaves 5."
    assert "July, 16" not in page.inner_text("main")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["birthday", "knew-it", "knaves", "one-liar"])
def test_a_worksheet_prints_without_javascript(browser, name):
    page = browser.new_page(java_script_enabled=False, viewport={"width": 718, "height": 980})
    page.set_content(page_of(name))
    page.emulate_media(media="print")
    sheet, hints, solution = (page.locator(part).bounding_box() for part in (".sheet", ".hints", ".solution"))
    assert sheet["y"] + sheet["height"] < 980 and sheet["y"] < hints["y"] < solution["y"]
    assert page.locator(".rung p:visible").count() == page.locator(".rung p").count() > 0
    for part in ".hints", ".solution":
        assert page.locator(part).evaluate("part => getComputedStyle(part).breakBefore") == "page"
    page.close()


@pytest.mark.slow
def test_names_on_a_worksheet_stay_text(visit):
    labels = ["<b>one", "</td><script>"]
    keys = {"mode": "deduction", "players": ["<b>A", "B"], "dialogue": ["not knows(hats[0])", "knows(B)"]}
    page = visit(report([keys | {"colors": labels, "where": "sum(hats) > 0"}, keys | {"colors": 16}]))
    assert page.locator(".said").first.inner_text() == "<b>A: I don't know my hat."
    assert page.locator(".blank").first.locator("th").all_inner_texts() == labels * 2
    assert page.locator("b").count() == 0 and page.locator("script:not([type])").count() == 1
