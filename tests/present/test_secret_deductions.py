"""What users read about deductions with unknowns, told values, speech and claims."""

import csv
import json
from pathlib import Path

import pytest

import hatopt

MIXED = """mode = "deduction"
players = ["A", "B"]
colors = ["red", "blue"]
unknowns = { coin = ["heads", "tails"] }
where = "count(red) >= 1 or coin == tails"
told = { A = "coin", B = "A if coin == heads else None" }
dialogue = ["not knows(A)", "tell(B, coin)", "announce(knows(B))"]
claim = "knows(A)"
"""
COUNTEREXAMPLE = {"A": "red", "B": "red", "coin": "heads"}


def test_a_failed_claim_is_shown_stored_and_explained(cli):
    Path("g.toml").write_text(MIXED)
    assert "A and B wear red; the coin is heads." in cli("solve g.toml -o r.json").words
    result = hatopt.solve("g.toml")
    assert (result.holds, result.counterexample, result.solutions[0]) == (False, COUNTEREXAMPLE, COUNTEREXAMPLE)
    words = cli("explain r.json").words
    assert "B alone hears the value: heads or tails" in words
    assert "A sees red on B and is told that the coin is heads, then hears true at statement 3." in words
    assert (
        "else nothing) is red, then hears heads at statement 2 and true at statement 3. At the end B knows the whole"
        in words
    )


def test_a_claim_with_no_solution_neither_holds_nor_fails(cli):
    Path("g.toml").write_text(MIXED + 'given = "A == red and A == blue"')
    answer = cli("solve g.toml --json").json
    assert answer["holds"] is None and "counterexample" not in answer
    assert "neither confirmed nor refuted" in cli("solve g.toml").words
    Path("forged.json").write_text(json.dumps(answer | {"holds": True}))
    assert cli("verify forged.json").code == 1
    Path("old.json").write_text(json.dumps({key: answer[key] for key in answer.keys() - {"version"}} | {"holds": True}))
    assert cli("solve old.json --json").json["holds"] is None


def test_without_a_claim_the_answer_has_no_verdict(cli):
    assert not {"holds", "counterexample"} & cli("solve birthday --json").json.keys()


def test_players_without_hats_name_the_unknowns(cli):
    told = cli("explain two-digits --json").json
    assert "I am told that x \xd7 y is 16. If the deal were (4, 4), S would" in " ".join(told["text"].split())
    assert "hat" not in told["text"].split()
    ninth = told["steps"][8]
    assert ninth["named"] == {"P": {"x": 2, "y": 8}}
    assert ninth["knows_sample"] == [{"players": ["P"], "told": "16", "unknowns": {"x": 2, "y": 8}}]


@pytest.mark.slow
def test_a_sweep_gives_a_claim_the_value_1_or_0(cli):
    keys = 'mode = "deduction"\nplayers = 2\nparams = { n = 1 }\nunknowns = { x = [1, "n"] }\n'
    Path("g.toml").write_text(keys + 'dialogue = []\nclaim = "knows(P1)"')
    assert cli("sweep g.toml -p n=1,2 -o out").code == 0
    rows = csv.DictReader(Path("out/summary.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["value_num"] for row in rows] == ["1", "0"]


@pytest.mark.slow
def test_the_page_has_the_words_and_the_picture():
    page = hatopt.solve("birthday")._repr_html_()
    assert "The month is July and the day is 16." in page and "of 10 at first" in page


def test_exports_are_refused(cli):
    refusal = cli("export birthday --format table")
    assert refusal.code == 2 and "this is a deduction game" in refusal.err
