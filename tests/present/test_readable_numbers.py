"""A number that is shown to a person is exact, or is rounded without hiding a gap."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hatopt.present.latex import tabular
from hatopt.present.numbers import decimal, readable, with_readable_fractions
from hatopt.present.phrases import amount

TINY = Fraction(2, 3) ** 100
UGLY = Fraction(3**90 + 1, 5**90 + 2)


def read(text):
    """The number that the text states."""
    code = re.sub(r"[\d.]+(e-\d+)?", r"Fraction('\g<0>')", text.removeprefix("about "))
    return eval(code.replace("^", "**"))


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (Fraction(3, 4), "3/4 (0.75)"),
        (10**40, str(10**40)),
        (1 - TINY, "1 - (2/3)^100 (1 - 2.5e-18)"),
        (TINY, "(2/3)^100 (2.5e-18)"),
        (-TINY, "-(2/3)^100 (-2.5e-18)"),
        (1 - Fraction(1, 2**100), "1 - (1/2)^100 (1 - 7.9e-31)"),
        (99 + Fraction(101, 2**100), "99 + 101 × (1/2)^100 (99 + 8e-29)"),
        (Fraction(1, 2) + Fraction(1, 6**50), "1/2 + (1/6)^50 (0.5)"),
        (1 - Fraction(1, 10**9), "999999999/1000000000 (1 - 1e-9)"),
        (1 - UGLY, "about 1 - 1.1e-20"),
        (Fraction(1, 3) + UGLY, "about 0.3333333"),
    ],
)
def test_forms(number, text):
    assert amount(number) == text


powers = st.builds(pow, st.fractions(0, 1, max_denominator=30), st.integers(0, 200))
gaps = st.builds(lambda a, b: a * b, powers, st.sampled_from([1, -1, 7, UGLY, -UGLY]))
numbers = st.builds(lambda a, b: a + b, st.integers(-1, 10**9) | st.fractions(0, 1), gaps)


@given(numbers)
def test_a_form_is_exact_and_a_decimal_is_whole_only_if_the_number_is(number):
    text = readable(number)
    assert text.startswith("about") or read(text) == number
    shown = read(decimal(number))
    assert (shown.denominator == 1) == (number.denominator == 1)
    assert abs(shown - number) <= abs(number) / 20


@given(numbers, gaps)
def test_rivals_are_shown_in_their_true_order(value, gap):
    bound = value + abs(gap)
    low, high = (read(decimal(number, value, bound)) for number in (value, bound))
    assert low < high if gap else low == high


def test_the_fractions_of_a_sentence_are_told_apart():
    value = Fraction(1, 3) + UGLY
    assert with_readable_fractions(f"achieves {value}, not 2/6 or {1 - TINY}") == (
        "achieves about 0.333333333333333333344, not 2/6 or 1 - (2/3)^100"
    )


def test_latex():
    table = tabular([["a", "b"], [1 - TINY, 1 - UGLY]])
    assert r"$1 - (2/3)^{100}$ & $\approx 1 - 1.1 \times 10^{-20}$" in table


def test_a_tiny_chance_of_failure_is_not_rounded_away(cli):
    """Nobody speaks in time just when all 40 are muddy."""
    Path("g.toml").write_text(
        'mode = "deduction"\nplayers = 40\ncolors = ["muddy", "clean"]\nwhere = "count(muddy) >= 1"\n'
        'turns = "together"\nrounds = 39\n'
    )
    for command in "solve g.toml -o a.json", "explain a.json":
        assert "Somebody does with chance about 1 - 9.1e-13." in " ".join(cli(command).out.split())
