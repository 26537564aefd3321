import re
from fractions import Fraction
from functools import reduce
from operator import xor
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hatopt
from hatopt.driver.standing import judged
from hatopt.present.moves.plans import plan_words
from hatopt.present.moves.reasons import move_reasons
from hatopt.present.page.move_seats import move_seats
from hatopt.present.rules.terms import XOR
from hatopt.search.simple_moves import simple_plans
from hatopt.strategies.moves import play_moves

COLORS = ["red", "blue", "green"]
NAMES = ["Ann", "Bob", "Cy", "Di"]


def game_of(moves, **keys):
    return hatopt.load_game({"mode": "strategy", "move": moves} | keys)


def plan_of(game, choose):
    return play_moves(game, lambda choice, situation, options: options.index(choose(choice, situation))).table()


def simplest(game, value):
    """The search needs nothing of the plan that it starts from, unless the guesses are too many to try."""
    plan = next(simple_plans(game, play_moves(game, lambda *_: 0).table(), Fraction(value)))
    assert judged(game, plan, "").value == value
    return plan


class Reader:
    """Follows the words of a rule for a game with hats and one signal, and knows nothing else of the plan."""

    def __init__(self, rule, seat, n, hats, signals):
        self.rule, self.seat, self.n, self.hats, self.signals = rule, seat, n, hats, signals
        self.counts = {name: int(number) for name, number in re.findall(r"(\w+) as (\d)", rule)}

    def number(self, word):
        return int(word) if word.isdigit() else self.counts[word]

    def read(self, name):
        if found := re.fullmatch(r"(?:the (\w+) of the player 2 seats on|(your own|.*'s) (\w+))", name):
            ahead = {None: 2, "your own": 0, "the next player's": 1, "the previous player's": -1}.get(found[2])
            seat = NAMES.index(found[2][:-2]) if ahead is None else (self.seat + ahead) % self.n
            return (self.hats if (found[1] or found[3]) == "hat" else self.signals)[seat]
        if found := re.fullmatch(r"the number of (\w+) hats that you see", name):
            return str(list(self.hats.values()).count(found[1]))
        if found := re.fullmatch(r"the number of players, yourself included, whose choice you know to be (\d)", name):
            return str(list(self.signals.values()).count(found[1]))
        if found := re.fullmatch(r"the (sum|largest|smallest) of (the hats|every choice).*", name):
            numbers = map(self.number, (self.hats if "hats" in name else self.signals).values())
            total = {"sum": sum, "largest": max, "smallest": min}[found[1]](numbers)
            return COLORS[total] if "hats" in name and found[1] != "sum" else str(total)
        if found := re.fullmatch(r"the XOR of the seats of the players (on whom you see|whose .* be) (\w+)", name):
            held = self.hats if "see" in found[1] else self.signals
            return str(reduce(xor, (seat for seat, own in held.items() if own == found[2]), 0))
        return str(self.seat) if name == "your seat number" else name

    def holds(self, test):
        name, relation, value = re.fullmatch(r"(.*) (is more than|equals|is) (.*)", test).groups()
        if relation == "is":
            return self.read(name) in re.split(", | or ", value)
        left, right = self.read(name), self.read(value)
        if relation == "equals":
            return left == right or (bool(self.counts) and self.number(left) == self.number(right))
        return self.number(left) > self.number(right)

    def total(self, words):
        terms = re.findall(r"(?:^|, (plus|minus) )(.*?)(?=, plus |, minus |$)", words)
        return sum(self.number(self.read(name)) * (-1 if sign == "minus" else 1) for sign, name in terms)

    def option(self, number):
        return COLORS[number] if self.signals else str(number)

    def answer(self):
        rule = re.sub(r"(Count|Number|To XOR) .*?\. ", "", self.rule.strip())
        rule, do = rule.replace("players, yourself included, whose", "players~whose"), r"(?:[Cc]hoose|[Ss]ay) "
        rule = rule.replace("that you know, with any of your own", "known")
        if found := re.fullmatch(rf"{do}(\w+) if just one of these is so, and otherwise {do}(\w+): (.*); (.*)\.", rule):
            return found[1] if self.holds(whole(found[3])) != self.holds(whole(found[4])) else found[2]
        if found := re.fullmatch(rf"{do}(\w+) if (.*) is even, and {do}(\w+) if it is odd\.", rule):
            return found[3] if self.number(self.read(whole(found[2]))) % 2 else found[1]
        if found := re.fullmatch(rf"Add up (.*)\. If that is even, {do}(\w+); if it is odd, {do}(\w+)\.", rule):
            return found[3] if self.total(whole(re.sub(", | and ", ", plus ", found[1]))) % 2 else found[2]
        if found := re.fullmatch(r"Take (.*?)\. .*(?:division by|subtract) (\d).*", rule):
            return self.option(self.total(whole(found[1])) % int(found[2]))
        if found := re.fullmatch(rf"(?:Always |Copy )?(?:{do})?((?:(?! if ).)*)\.", rule):
            return (
                self.option(self.number(own))
                if (own := self.read(whole(found[1]))) in self.counts or (self.counts and own.isdigit())
                else own
            )
        subject = re.search(r" if (.*?) is ", rule) if " it is " in rule else None
        rule = rule.replace(" it is ", f" {subject[1]} is ") if subject else rule
        for option, cases in re.findall(rf"{do}(\w+) if (.*?)(?=\.|, (?:and )?(?:otherwise )?{do})", rule):
            for case in cases.split("; or if "):
                if all(self.holds(whole(test)) for test in re.split(r"(?:,| and) (?=\S+ \S+ is |your own)", case)):
                    return option
        return re.search(rf"therwise {do}(\w+)", rule)[1]


def whole(name):
    return name.replace("~", ", yourself included, ")


def random_formula(rng, width):
    """A function of a list of numbers, which is often one that the grammar has."""
    i, j, shift, sign, table = rng.randrange(9), rng.randrange(9), rng.randrange(width), rng.choice([1, -1]), {}
    return rng.choice(
        [
            lambda known: shift,
            lambda known: (known[i % len(known)] + shift) % width,
            lambda known: (known[i % len(known)] + sign * known[j % len(known)] + shift) % width,
            lambda known: (sum(known) + shift) % width,
            lambda known: int(known[i % len(known)] > known[j % len(known)]),
            lambda known: int(known[i % len(known)] == known[j % len(known)]),
            lambda known: int(sum(known) > 1),
            lambda known: max(known) % width,
            lambda known: (known[0] == 1) ^ (known[-1] == 0) + 0,
            lambda known: table.setdefault((known[0], known[-1]), rng.randrange(width)),
        ]
    )


@pytest.mark.slow
@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10**6))
def test_following_the_words_plays_the_plan(seed):
    rng = Random(seed)
    n, q, width, alike = rng.choice([3, 4]), rng.choice([2, 3]), rng.choice([2, 3]), rng.random() < 0.5
    move = {"name": "wink", "by": "all", "options": width, "heard_by": "all"}
    game, formulas = game_of([move], players=NAMES[:n], colors=COLORS[:q], score="right"), {}

    def pick(choice, situation, options):
        formula = formulas.setdefault(choice.act if alike else choice, random_formula(rng, len(options)))
        seen, known = situation.seen, situation.known
        return formula([*seen[choice.seat :], *seen[: choice.seat], *known[choice.seat :], *known[: choice.seat]])

    trace = play_moves(game, pick)
    rules = re.findall(r"(?m)^(\w.*?):(.*(?:\n-.*)*)", plan_words(game, trace.table()))
    for choice, situation, _, taken in trace.rows:
        moment, name = "to move" if choice.act else "to answer", NAMES[choice.seat]
        (rule,) = (text for head, text in rules if moment in head and re.search(f"{name}|Everyone", head))
        if "A table of" not in rule and "the only hat" not in rule:
            hats = {seat: COLORS[hat] for seat, hat in zip(choice.sees, situation.seen)}
            reader = Reader(rule, choice.seat, n, hats, dict(enumerate(map(str, situation.known))))
            assert reader.answer() == (str(taken) if choice.act else COLORS[taken]), rule


@pytest.mark.parametrize("n", [4, pytest.param(8, marks=pytest.mark.slow)])
def test_the_coins_go_by_xor(n):
    plan = simplest(game := hatopt.load_game("coin-board", {"n": n}), 1)
    assert plan_words(game, plan).replace(XOR, "").splitlines() == [
        "A: Number the places from 0. Choose the XOR of the square and the places that hold 1 in the coins.",
        "B: Number the places from 0. Choose the XOR of the places that hold 1 in what you see.",
    ]
    steering, message = move_reasons(game, plan)
    assert "the total that B works out is XORed with k" in steering and "B's choice is always the square" in message


@pytest.mark.parametrize(("n", "value", "count"), [(4, Fraction(5, 12), "10 of the 24"), (2, Fraction(1, 2), None)])
def test_prisoners_follow_the_numbers(n, value, count):
    plan = simplest(game := hatopt.load_game("drawers", {"n": n}), value)
    assert "Choose your seat number." in (words := plan_words(game, plan))
    if count:
        assert "Everyone, in round 2: Choose the last number that you see." in words
        assert f"no loop is longer than 2, which is so in {count} deals" in move_reasons(game, plan)[0]


def test_loops_are_no_reason_for_another_plan():
    game = hatopt.load_game("drawers")
    assert not move_reasons(game, plan_of(game, lambda choice, _: (choice.seat + choice.act.round) % 4))


@pytest.mark.parametrize("same_rule", [{}, {"same_rule": "clockwise"}])
def test_a_raised_hand_tells_a_neighbour_their_hat(same_rule):
    plan = simplest(game := hatopt.load_game(hatopt.load_game("raise-hands", {"n": 4}).keys | same_rule), 1)
    assert plan_words(game, plan).splitlines() == [
        "The players sit in a ring, so that P1 is next after P4.",
        "Everyone, to move: Choose 0 if the next player's hat is red, and choose 1 if it is blue.",
        "Everyone, to answer: Say red if the previous player's choice is 0, and say blue if it is 1.",
    ]
    assert "the previous player's choice was made from it alone" in move_reasons(game, plan)[0]


@pytest.mark.slow
def test_a_formula_is_said_however_long_its_table():
    game = hatopt.load_game("raise-hands", {"n": 13})
    plan = plan_of(
        game, lambda choice, view: view.seen[choice.seat % 12] if choice.act else view.known[choice.seat - 1]
    )
    assert sum(map(len, plan.tables)) > 100_000 and len(plan_words(game, plan).splitlines()) == 3


def test_one_signal_tells_a_sum():
    move = {"name": "wink", "by": "P1", "options": 3, "heard_by": "all"}
    plan = simplest(game := game_of([move], players=4, colors=3, objective="worst", score="right >= 3"), 1)
    assert "Take the sum of the hats that you see. Choose the remainder on division by 3." in plan_words(game, plan)
    assert move_reasons(game, plan)[0].startswith("P2, P3 and P4 are always right. You cannot see your hat, but P1's")


def test_a_message_is_passed_along():
    moves = [{"name": a.lower(), "by": a, "options": 3, "heard_by": [b]} for a, b in ("AB", "BC", "CA")]
    game = game_of(moves, players=["A", "B", "C"], unknowns={"x": [0, 2]}, told={"A": "x"}, score="c == x")
    assert plan_words(game, simplest(game, 1)) == "A: Choose x.\nB: Copy A's choice.\nC: Copy B's choice."


def test_a_threshold_goes_by_the_names_of_the_options():
    move, let = {"name": "act", "by": "Ann", "options": ["keep", "swap"]}, {"keep": 0, "swap": 1}
    dice = {"unknowns": {"x": [1, 6], "y": [1, 6]}, "told": "x", "score": "y if act == swap else x"}
    plan = simplest(game := game_of([move], players=["Ann"], let=let, **dice), Fraction(17, 4))
    assert plan_words(game, plan) == "Ann: Choose keep if x is more than 3, and otherwise choose swap."


def test_what_is_true_or_false_is_called_so():
    move = {"name": "ask", "by": "Ann", "options": 4, "sees": "tuple(x > k for k in ask)"}
    game = game_of([move], players=["Ann"], unknowns={"x": [0, 3]}, rounds=2, score="ask[1] == x")
    plan = plan_of(game, lambda choice, view: 3 * view.observed[1][0] if view.known else 1)
    assert "if the last item that you see is false" in plan_words(game, plan)


def test_a_plan_of_no_such_value_is_not_made_up():
    game = hatopt.load_game("coin-board", {"n": 3})
    plans = simple_plans(game, play_moves(game, lambda *_: 0).table(), Fraction(1))
    assert all(judged(game, plan, "").value == 0 for plan in plans)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("coin-board", "the t's cancel"),
        ("card-trick", "Helper: Work out what Partner would do after each of your options."),
        ("drawers", "the numbers form loops"),
        ("casino", "B, in round 1: Choose the second bit of the house."),
        ("raise-hands", "and so gives it away"),
    ],
)
def test_each_built_in_game_gets_a_short_rule_with_its_reason(name, said):
    text = " ".join(hatopt.explain(hatopt.solve(name, workers=1, target="5/12" if name == "drawers" else 1)).split())
    rule = text[text.index("The rule") : text.index("So the team")]
    assert said in rule and len(rule) < 2000 and not re.search(r"`|,\)|empty list|item \d", rule)


def questions(game, plan, seat):
    (own,) = (own for own in move_seats(game, plan)["seats"] if own["seat"] == seat)
    return [hand["questions"] for hand in own["hands"]]


def test_a_seat_shows_the_working_and_what_comes_of_each_option():
    game = hatopt.load_game("coin-board")
    for (asked,) in questions(game, simplest(game, 1), 0):
        (best,) = asked["best"]
        a, b, total = map(int, re.search(r"(?m)^(\d) XOR (\d) = (\d)\.", "\n".join(asked["why"])).groups())
        assert a ^ b == total == best
        assert ["the team wins" in words for words in asked["outcomes"]] == [k == best for k in range(4)]


def test_a_seat_tells_luck_from_a_deal_that_is_given_up():
    move = {"name": "named", "by": "Ann", "options": 3, "sees": "x > 2"}
    game = game_of([move], players=["Ann"], unknowns={"x": [0, 3]}, score="named == (x > 1)")
    asked = [own for (own,) in questions(game, plan_of(game, lambda _, view: int(view.observed[0])), 0)]
    (lucky,) = (own for own in asked if "gives up" in own["why"][-1])
    assert lucky["heard"] == ["You see false."] and lucky["best"] == [0]
    assert "the team wins. That was luck" in lucky["outcomes"][1]


def test_every_option_that_is_as_good_is_right():
    moves = [{"name": "sign", "by": "A", "options": 4, "heard_by": "all"}, {"name": "named", "by": "B", "options": 2}]
    game = game_of(moves, players=["A", "B"], unknowns={"x": [0, 3]}, told={"A": "x"}, score="named == x % 2")
    plan = plan_of(game, lambda choice, view: view.known[0] % 2 if choice.seat else view.observed[0])
    assert sorted(own["best"] for (own,) in questions(game, plan, 0)) == [[0, 2], [1, 3], [2, 0], [3, 1]]


def test_a_seat_says_where_the_plan_is_silent():
    moves = [{"name": "sign", "by": "A", "options": 9, "heard_by": "all"}, {"name": "named", "by": "B", "options": 7}]
    game = game_of(moves, players=["A", "B"], unknowns={"x": [0, 6]}, told={"A": "x"}, score="named == x")
    code = [3, 0, 6, 1, 2, 5, 4]
    plan = plan_of(game, lambda choice, view: code.index(view.known[0]) if choice.seat else code[view.observed[0]])
    assert plan_words(game, plan).startswith("A: Work out what B would do")
    assert {own["outcomes"][8] for (own,) in questions(game, plan, 0)} == {
        "The plan does not say what follows your choice."
    }


def test_two_cuts_of_one_list_have_a_name_each():
    move = {"name": "a", "by": "Ann", "options": 5, "sees": "(bits[:2], bits[:1])"}
    game = game_of([move], players=["Ann"], unknowns={"bits": {"from": [0, 1], "length": 3}}, score="a")
    table = {(0, 0): 3, (0, 1): 0, (1, 0): 4, (1, 1): 2}
    words = plan_words(game, plan_of(game, lambda _, view: table[view.observed[0][0]]))
    assert "so far" not in words and "the first thing that you see" in words


def test_two_players_get_a_line_each_where_that_is_plainer():
    game = game_of([{"name": "a", "by": "all", "options": [2, 5]}], players=2, unknowns={"x": [0, 1]}, score="a[0]")
    assert (
        plan_words(game, plan_of(game, lambda choice, _: 5 - 3 * choice.seat))
        == "P1: Always choose 5.\nP2: Always choose 2."
    )
