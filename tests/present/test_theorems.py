"""A LaTeX theorem says only what the verifier checked, and compiles."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import hatopt
from hatopt.runtime.notices import noticing

STORED = Path(__file__).parents[1] / "stored" / "format-1"


def statement(source):
    with noticing(lambda notice: None):
        return hatopt.export(source, "latex").split(r"\begin{theorem}")[1].split(r"\end{theorem}")[0]


def test_a_proved_value_is_exact():
    assert "is exactly $3/4$" in statement(hatopt.solve("ebert"))


def test_the_game_is_stated_in_its_own_numbers():
    assert "10 players each get a red, blue, green, yellow, white or black hat. P1 sees P2 to P10" in statement(
        STORED / "glued.json"
    )


def test_a_solvers_word_is_left_out():
    content = hatopt.solve("ebert").to_json() | {"bound": None, "certificate": None, "status": "solver-optimal"}
    assert statement(content).strip().endswith("} Some strategy has the value $3/4$.")


def test_an_unchecked_upper_end_is_left_out(tmp_path):
    assert r"(G) \ge 3$" in statement(hatopt.guessing_number("C9"))
    assert "(G) = 3$" in statement(hatopt.guessing_number("C9", output=tmp_path))


def test_the_command_names_the_file(cli):
    shutil.copy(STORED / "sum.json", "a.json")
    assert r"\texttt{hatopt verify a.json" in cli("export a.json --format latex").out
    assert "(G) = 4$" in cli("guessing-number K4 --latex").out


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_theorems_compile(tmp_path):
    numbers = [hatopt.guessing_number(name, time_limit=0) for name in ("K4", "C30", "windmill4,3", "&BP_")]
    numbers.append(replace(numbers[0], lower_file="a_b/%#`'é.json", upper_file="{x} $~.json"))
    with noticing(lambda notice: None):
        texts = [hatopt.export(each, "latex") for each in (*numbers, STORED / "glued.json", STORED / "infeasible.json")]
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text("\n".join([start, *texts, r"\end{document}"]), "utf-8")
    run = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "t.tex"], cwd=tmp_path, capture_output=True, check=False
    )
    assert run.returncode == 0, run.stdout
