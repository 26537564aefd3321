"""A dialogue's report as a worksheet: its words, candidates and hints."""

import re
from itertools import product

import pytest

import hatopt
from hatopt.deduction.stories.gathering import story_of
from hatopt.present.page.handout import handout
from hatopt.present.reasoning.grid_words import grid_table, grid_words

PAIRS = {
    "mode": "deduction",
    "players": ["Sam", "Pat"],
    "unknowns": {"x": [1, 9], "y": [1, 9]},
    "where": "x <= y",
    "told": {"Sam": "x + y", "Pat": "x * y"},
}


def sheet_of(source):
    game = hatopt.load_game(source)
    result = hatopt.solve(game, workers=1)
    return handout(game, result, story_of(game, result))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("knows(Sam)", "I know the numbers"),
        ("not knows(Sam)", "I don't know the numbers"),
        ("knows(Sam, not knows(Pat))", "I know that Pat doesn't know the numbers"),
        ("not knows(Sam, not knows(Pat))", "I can't be sure that Pat doesn't know the numbers"),
        ("at_start(knows(Sam, not knows(Pat)))", "I knew from the start that Pat didn't know the numbers"),
        (
            "not at_start(knows(Sam, not knows(Pat)))",
            "I couldn't be sure at the start that Pat didn't know the numbers",
        ),
        ("knows_value(Sam, x % 2)", "I know whether x is even"),
        ("not knows_value(Sam, (x * y) % 2)", "I don't know whether x \xd7 y is even"),
        ("knows(Sam, y % 2 != 0)", "I know that y is odd"),
        ("knows(Sam, not y % 2 == 1)", "I know that y is even"),
    ],
)
def test_a_line_is_put_as_its_speaker_would(line, words):
    for keys in {"dialogue": [line]}, {"dialogue": [f"says(Sam, {line})"], "lies": "me == 0"}:
        sheet = sheet_of(PAIRS | keys)
        assert sheet["lines"] == [("1", f"Sam: {words}.")]
        assert "`" not in str(sheet)


def test_the_hints_agree_with_a_brute_force_and_only_the_last_names_the_answer():
    speakers = ["Pat", "Sam", "Pat", "Sam", "Pat", "Sam", "Pat", "Sam", "Pat"]
    dialogue = [*(f"not knows({name})" for name in speakers[:-1]), "knows(Pat)", "knows(Pat)"]
    hints = sheet_of(PAIRS | {"dialogue": dialogue})["hints"]
    left = {(x, y) for x, y in product(range(1, 10), repeat=2) if x <= y}
    assert len(hints) == len(speakers)
    for name, line, (tells, count, which) in zip(speakers, dialogue, hints):
        told = {(x, y): x + y if name == "Sam" else x * y for x, y in left}
        kept = {deal for deal in left if (list(told.values()).count(told[deal]) == 1) == line.startswith("knows")}
        named = {(int(x), int(y)) for x, y in re.findall(r"\((\d), (\d)\)", which.text)}
        assert not re.search(r"\d", tells.text) and name in tells.text
        assert count.text == f"{len(left - kept)} of the {len(left)} candidates, which leaves {len(kept)}."
        assert named == (kept if which.text.startswith("All but") else left - kept)
        assert ("answer" in which.ask) == (len(kept) == 1)
        left = kept
    assert left == {(2, 8)}


def test_a_liars_hint_covers_both_cases():
    tells = sheet_of("one-liar")["hints"][0][0].text
    assert "whether S lies" in tells
    assert "Where S is honest, keep a candidate if S knows" in tells and "lies, keep it if S doesn't know" in tells


@pytest.mark.parametrize(
    ("unknowns", "listed"),
    [
        ({"x": [1, 3], "y": [3, 4], "z": [1, 2]}, 12),
        ({"x": [1, 2], "y": [2, 21]}, 40),
        ({"x": [1, 30], "y": [1, 30]}, 0),
    ],
)
def test_with_no_grid_few_candidates_are_listed(unknowns, listed):
    sheet = sheet_of(PAIRS | {"unknowns": unknowns, "dialogue": ["not knows(Sam)"]})
    assert sheet["grid"] is None and len(sheet["candidates"]) == listed and sheet["hints"]


def test_unlimited_numbers_get_no_counts():
    sheet = sheet_of("sum-50")
    assert sheet["hints"] and all(len(own) == 1 for own in sheet["hints"]) and not sheet["candidates"]


def test_a_grid_that_fits_only_when_turned_is_turned():
    keys = {"unknowns": {"x": [1, 4], "y": [1, 13]}, "where": "x + y != 3", "dialogue": ["not knows(Pat)"]}
    game = hatopt.load_game(PAIRS | keys)
    story = story_of(game, hatopt.solve(game, workers=1))
    caption, rows = grid_table(story)
    assert "y down the side, and x along the top" in caption and caption in grid_words(story)[0]
    assert (len(rows), rows[0], rows[1]) == (14, ["", "1", "2", "3", "4"], ["1", "#1", "", "fits", "fits"])
