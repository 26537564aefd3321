"""A user's own strategy is shown as theirs, once, and beside the best."""

import re

import pytest

import hatopt

BEST_RULE = "If you see two alike, guess the other colour; otherwise pass."


def timid(me, seen, heard):
    return 0 if seen.count(0) == 2 else None


@pytest.fixture(scope="module")
def page():
    return hatopt.report("ebert", strategy=timid)


def test_the_comparison_comes_first_and_the_best_rule_follows_yours():
    text = hatopt.explain("ebert", strategy=timid)
    places = [text.index(words) for words in ("Your strategy wins with chance 1/8", "\nYour strategy\n", BEST_RULE)]
    assert places == sorted(places) and text.count("Take the deal") == 1


def test_a_strategy_that_is_best_gets_no_rival():
    text = hatopt.explain("codebreakers", {"n": 4}, strategy="pairs")
    assert "That is the best possible" in text and "The best strategy" not in text and "Where it loses" not in text


@pytest.mark.slow
def test_the_page_sets_the_best_beside_yours(page):
    beside = re.search(r'<div class="beside">(.*?)</div>', page, re.S)[1]
    assert re.findall("<h2>(.*?)</h2>", beside) == ["Your strategy", "The best strategy"] and BEST_RULE in beside
    assert "what is best" not in page


@pytest.mark.slow
def test_no_part_of_the_page_appears_twice(page):
    paragraphs = re.findall(r'<(?:h2|p class="prose[^"]*")>(.+?)</(?:h2|p)>', page, re.S)
    assert len(paragraphs) == len(set(paragraphs)) > 10


@pytest.mark.slow
def test_the_page_says_how_it_was_checked(page):
    checked = page[page.index("How it was checked") :]
    assert "The verifier replayed your strategy" in checked and "proved: the verifier checked" in checked
