"""A rule stands alone, its reason is about that rule, and a player's working arrives at their answer."""

import json
import random
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import hatopt
from hatopt.driver.alternatives import short_alternatives
from hatopt.present.page.guessing_seats import guessing_seats
from hatopt.present.reasons import why_it_works
from hatopt.present.rules.groups import by_seat
from hatopt.present.short_rules import is_short, shorter_rule_words
from hatopt.present.strategy_words import strategy_words
from hatopt.search.covers import cover_of, lifted
from hatopt.strategies import codes, kinds
from hatopt.strategies.kinds import OBSERVED, Block, Blocks, Checksum, Cover, Even, Fixed, Rule, RuleLine, Sum, Total
from hatopt.strategies.playing import play, rows_of
from hatopt.strategies.views import whole_table


def model(name, **params):
    return hatopt.load_game(name, params)


def line(say, *tests):
    return RuleLine([kinds.Test(of, values) for of, values in tests], say)


def totals(*own):
    return Rule([[line(Total(terms, plus))] for plus, *terms in own])


def beside_passers(size, plan, n):
    return Blocks([Block(range(size), plan), Block(range(size, n), Fixed(None))])


def told(game, plan):
    return f"{strategy_words(game, plan)}\n{why_it_works(game, plan)}"


def asked(game, plan, table=None):
    """Each question of each seat, with the seat's own hat, the rule's answer and the reply."""
    table = table or guessing_seats(game, plan)
    for own in table["seats"]:
        for hand in own["hands"]:
            for question in hand["questions"]:
                hat = table["deals"][hand["deal"]]["hats"][own["seat"]][0]
                yield own["seat"], hat, question["options"][question["best"][0]], " ".join(question["why"]), question


ALIKE = Rule([[line(1, (("count", 0), [2])), line(0, (("count", 1), [2])), line(None)]])
MIDPOINT = totals(
    ([0], (("hat", 1), -2), (("hat", 2), -2)),
    ([0], (("hat", 2), -1), (("said", 0), 2)),
    ([0], (("said", 0), 2), (("said", 1), -1)),
)
TWO_EACH = totals(*(([2 * me, 2 * me + 1], *((("hat", k), -1) for k in range(3) if k != me)) for me in range(3)))
LIST = Rule([[line(1, (("count", 1), [0, 1, 3, 4])), line(0, (("hat-after", 1), [0])), line(1)]])
WIDE = cover_of(11, random.Random(0).sample(range(2048), 192))


@pytest.mark.parametrize(
    ("n", "plan"),
    [(3, ALIKE), (3, codes.hamming(3)), (4, beside_passers(3, codes.hamming(3), 4)), (3, codes.hamming(3, 1))],
)
def test_three_players_need_no_xor(n, plan):
    text = told(model("ebert", n=n), plan)
    assert "two alike" in text and "odd one out" in text and "XOR" not in text


def test_xor_is_defined_once_and_first():
    plan = Blocks([Block(range(7), codes.hamming(7)), Block(range(7, 14), codes.hamming(7, 2))])
    text = told(model("ebert", n=14), plan)
    assert text.count("To XOR numbers") == 1 and text.index("XOR") == text.index("To XOR numbers") + 3


def test_a_code_for_a_hundred_is_whole_and_has_hammings_rule_beside_it():
    game = model("ebert", n=100)
    words = strategy_words(game, plan := lifted(game, 11, WIDE))
    assert len(re.findall(r"\d+", words.split(" is not ")[1].split(".")[0])) == 192
    assert "result file" not in words and "export" not in words and not is_short(game, plan)
    short = shorter_rule_words(game, plan, Fraction(253, 256), short_alternatives(game))
    assert "chance 63/64" in short and "numbers 1 to 63" in short and "To XOR" not in short


@pytest.mark.parametrize(
    ("game", "plan", "words"),
    [
        (model("codebreakers", n=100, q=100), Sum([0] * 100), "makes the sum of all the hats a multiple of 100."),
        (model("majority"), codes.hamming_majority(7), "If that gives 0, guess blue; if it gives your own number"),
        (model("prisoners-line"), Checksum(0), "says blue on seeing an odd number of blue hats"),
        (model("prisoners-line", q=3), Checksum(0), "For those who have already spoken, use their answers"),
        (model("distinct-line"), MIDPOINT, "P3's hat a multiple of 5"),
        (model("distinct-line"), MIDPOINT, "2 of 3, are right in every deal"),
        (model("two-guesses"), TWO_EACH, "P1 takes 0 and 1; P2 takes 2 and 3"),
        (model("two-guesses"), TWO_EACH, "every deal has exactly 1 right"),
        (model("codebreakers-biased"), LIST, "white hats that you see is not 2, guess white. Otherwise, if the next"),
        (model("stacks"), Rule([[line(2, (("hat-after", 1), [3])), line(0)]]), "wears 3 = 011"),
        (model("stacks", n=3), Rule([[line(2, (("count", 5), [1])), line(0)]]), "exactly one hat showing 5 = 101"),
        (model("half-and-half"), Fixed(0), "So every deal has exactly 50 right"),
        (model("ebert-ring"), beside_passers(1, Fixed(0), 5), "P1 is right just when their own hat is red"),
    ],
)
def test_words(game, plan, words):
    text = told(game, plan)
    assert words in text and not re.search(r"modulo|failing that|[a-z]\+[a-z]|(0, ){5}|mean number", text)


@pytest.mark.parametrize("n", [4, 9, 30])
def test_the_tables_of_a_cycle_are_its_play(n):
    game, plan = model("cycle", n=n), hatopt.solve("cycle", {"n": n}, workers=1).plan
    tables, colors = {}, game.rules.colors
    for table in strategy_words(game, plan).split("\n")[1:]:
        first, last = re.match(r"- (?:Each of )?P(\d+)(?: to P(\d+))?,", table).groups()
        for number in range(int(first), int(last or first) + 1):
            named = table.replace("the player before them", f"P{number - 1}")
            tables[number - 1] = named.replace("the player after them", f"P{number + 1}")
    deals = np.random.default_rng(0).integers(3, size=(200, n))
    trace = play(game, plan, deals)
    for number, seat in product(range(len(deals)), range(n)):
        across, down = (deals[number, int(re.search(rf"on P(\d+){mark}", tables[seat])[1]) - 1] for mark in ":,")
        row = re.search(rf"with {colors[down]} on P\d+, guess (.+?)[;.]", tables[seat])[1]
        assert row.split(" / ")[across] == colors[trace.answers(number)[seat]]


def needed(text):
    """The hats that a sum's working needs."""
    return tuple(int(part.split()[-1]) for part in re.search("need (.+) more", text)[1].split(" or "))


def only(text):
    return {"red": 0, "blue": 1, "green": 2}[found[1]] if (found := re.search(r"only (\w+)", text)) else None


NUMBERED = hatopt.load_game({"mode": "strategy", "players": 3, "numbers": [2, 5], "score": "right"})


@pytest.mark.parametrize(
    ("game", "plan", "conclusion"),
    [
        (model("codebreakers", n=4, q=3), Sum([2, 0, 1, 1]), lambda text: needed(text)[0]),
        (NUMBERED, Sum([0, 1, 3]), lambda text: needed(text)[0]),
        (model("prisoners-line", n=4, q=3), Checksum(2), lambda text: needed(text)[0]),
        (model("distinct-line"), MIDPOINT, lambda text: needed(text)[0]),
        (model("two-guesses"), TWO_EACH, needed),
        (model("prisoners-line", n=5), Checksum(0), lambda text: int("odd" in text)),
        (model("ebert", n=7), codes.hamming(7), lambda text: None if "neither" in text else int("own" not in text)),
        (model("ebert", n=7), codes.hamming(7, 3), lambda text: {0: 1, 1: 0}.get(only(text))),
        (model("ebert", n=5), Cover(["00000", "00001", "11010"]), lambda text: {0: 1, 1: 0}.get(only(text))),
        (model("ebert", q=3), codes.lenstra_seroussi(3, 3), only),
    ],
)
def test_the_working_arrives_at_the_answer_that_is_played(game, plan, conclusion):
    groups = by_seat(game, plan)
    for row in rows_of(game, plan):
        assert conclusion(" ".join(groups[row.seat].working(row))) == row.answer


def test_an_even_order_is_swapped_just_when_its_count_is_odd():
    game = model("sages", n=4)
    for row in rows_of(game, Even()):
        group = by_seat(game, Even())[row.seat]
        assert int(group.notes(row)[1].split()[1]) % 2 == group.working(row)[0].startswith("swap")


def test_observations_go_by_name():
    game = model("told-parity")
    rule = Rule([[line(1, (OBSERVED, ["1", "(0,1)"])), line(0)]])
    answers = [{} for _ in game.players]
    for seat, view, answer in rows_of(game, rule):
        answers[seat][view.key] = answer
    for plan in rule, whole_table(game, answers):
        text = told(game, plan) + json.dumps(guessing_seats(game, plan))
        assert "coin is tails" in strategy_words(game, plan) and not re.search(r"told \(?\d", text)


def test_a_large_table_is_exported_to_latex_as_its_rule():
    result = hatopt.solve("majority", {"n": 15}, workers=1, time_limit=0)
    with pytest.warns(UserWarning, match="with the rule in words"):
        assert len(hatopt.export(result, "latex")) < 2000


@pytest.mark.parametrize(("n", "size"), [(3, 3), (7, 7), (100, 63)])
def test_a_seat_in_a_code_speaks_half_of_the_time(n, size):
    game = model("ebert", n=n)
    table = guessing_seats(game, plan := beside_passers(size, codes.hamming(size), n) if size < n else codes.hamming(n))
    assert len(json.dumps(table)) < 150_000
    for own in table["seats"]:
        spoken = [each for each in asked(game, plan, table | {"seats": [own]}) if each[2] != "pass"]
        assert 2 * len(spoken) == len(own["hands"]) and {hat == said for _, hat, said, *_ in spoken} == {True, False}
        for _, hat, said, reply, question in spoken:
            assert ("right, but lucky" if hat == said else "the plan gives up") in reply
            assert hat == said or "merely lucky" in question["outcomes"][question["options"].index(hat)]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "plan"), [("prisoners-line", Checksum(0)), ("sages", Even())])
def test_in_a_line_all_but_the_first_are_certain(name, plan):
    for seat, hat, said, reply, question in asked(model(name), plan):
        assert len(question["options"]) == 2 and hat in question["options"]
        assert ("certain to be right" if seat else "but lucky" if hat == said else "unlucky") in reply


def test_a_seat_is_certain_just_when_no_other_deal_looks_the_same():
    game = model("ebert-line", n=4)
    plan = Rule([[line(0, (("count", 0), [0]), (("heard", 0), [0])), line(1, (("count", 0), [1])), line(None)]])
    trace, table = play(game, plan), guessing_seats(game, plan)
    for own in table["seats"]:
        seat = own["seat"]
        for hand in own["hands"]:
            deal = tuple(game.rules.colors.index(name) for name, _ in table["deals"][hand["deal"]]["hats"])
            [said] = [each.said for each in trace.plays() if each.deal == deal]
            alike = (
                each
                for each in trace.plays()
                if (each.deal[seat + 1 :], each.said[:seat]) == (deal[seat + 1 :], said[:seat])
            )
            assert ("certain" in hand["questions"][0]["why"][-1]) == all(
                each.deal[seat] == said[seat] for each in alike
            )


def test_a_seat_goes_through_a_decision_list():
    replies = [reply for *_, reply, _ in asked(model("codebreakers-biased"), LIST)]
    assert all(
        ("does not apply: you see 2 white hats." in reply) != ('guess white" applies' in reply) for reply in replies
    )
    assert any('That leaves "Otherwise guess white". So you say white.' in reply for reply in replies)
