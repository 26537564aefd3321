"""No page is wider than a phone or a desktop, in Chromium or in Firefox."""

import re

import pytest
from browsers import DESKTOP, PHONE, PROGRAMS, Browser
from children import HANG

import hatopt
from hatopt.game.loading import built_in_games

pytestmark = pytest.mark.slow

LONG = "Llanfairpwllgwyngyllgogerychwyrndrobwll"
MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October"]
DIALOGUE = {"mode": "deduction", "players": 2, "where": "min(hats) < 2", "dialogue": ["not knows(hats[0])"]}
SHOW_ALL = """
  document.querySelector(".options button")?.click();
  document.querySelectorAll(".frame").forEach((frame) => (frame.hidden = false));
"""
TOO_WIDE = """
  const parts = [...document.querySelectorAll("html, body :not(svg *, select, option, .unseen)")];
  return parts.filter((part) => {
    const {left, right} = part.getBoundingClientRect();
    const scrolls = part.clientWidth && part.scrollWidth > part.clientWidth + 1;
    return scrolls || left < 0 || right > document.documentElement.clientWidth + 1;
  }).map((part) => `${part.localName}.${part.getAttribute("class")}`);
"""


@pytest.fixture(scope="module")
def browsers(request, tmp_path_factory):
    """Both at once, so that each game is solved once."""
    started = []
    for name in PROGRAMS:
        started.append(Browser(name, tmp_path_factory.mktemp(name)))
        request.addfinalizer(started[-1].driver.quit)
    return started


def too_wide(browsers, html):
    """The elements that scroll sideways or leave the window, with everything unfolded."""
    found = set()
    for page in browsers:
        page.open(html).run(SHOW_ALL)
        for width in PHONE, DESKTOP:
            page.resize(width)
            page.wait("return [...document.images].every((image) => image.complete)")
            found |= {(page.name, width, part) for part in page.run(TOO_WIDE)}
        assert not page.run("return window.trouble")
    return found


def test_a_table_that_scrolls_is_noticed(browsers):
    html = '<!doctype html><div class="pan" style="overflow: auto"><table width="600"><tr><td>Wide</table></div>'
    assert too_wide(browsers, html) >= {(name, PHONE, "div.pan") for name in PROGRAMS}


@pytest.mark.parametrize("name", built_in_games())
def test_a_built_in_game_fits(browsers, name):
    # Any strategy's page must fit, so a search need not end.
    limit = 3 if hatopt.load_game(name).rules.kind == "strategy" else HANG
    html = hatopt.report(name, time_limit=limit, workers=1)
    assert not too_wide(browsers, html)
    assert not re.search("needs a wider screen|too wide for the page", html)


def test_long_words_and_wide_grids_fit(browsers):
    names = {"title": LONG * 2, "players": [LONG.upper(), "B", "C"], "colors": [LONG, "x"]}
    games = [
        {"mode": "strategy", "may_pass": True, "score": "right >= 1 and wrong == 0", **names},
        {"mode": "deduction", "bag": [3, 2], **names},
        *(DIALOGUE | {"colors": colors} for colors in (16, MONTHS, [LONG, LONG.upper(), "x"])),
    ]
    assert not too_wide(browsers, hatopt.report(games))
    assert len(browsers[0].all("table.blank")) == 3


def test_a_sweep_fits(browsers, cli):
    assert cli("sweep ebert -p n=2..4 -p q=2 -o out").code == 0
    assert not too_wide(browsers, hatopt.report("out"))
