"""The report as a file."""

import pytest

import hatopt
from hatopt.api.report import report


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
    html = report("ebert", {"n": 31})
    assert "31/32" in html and "Setting the hats by hand is left out" in html and '"panel play"' not in html
