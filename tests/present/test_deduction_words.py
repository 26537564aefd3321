"""A deduction leads with its answer, and is told in the puzzle's own words."""

import re
from itertools import product

import pytest
from games import deduction_games
from hypothesis import given, settings
from naive import Naive

import hatopt
from hatopt.deduction.stories.dialogue import dialogue_story
from hatopt.deduction.stories.turns import turns_story
from hatopt.game.game import Game

TRIO = {"mode": "deduction", "players": ["A", "B", "C"]}


def paragraphs(source, params=None, **more):
    return [" ".join(each.split()) for each in hatopt.explain(source, params, **more).split("\n\n")[1:]]


def told(source, params=None, **more):
    return " ".join(paragraphs(source, params, **more))


@pytest.mark.parametrize(
    ("model", "answer"),
    [
        ("muddy", "The 3 muddy players know in round 3, and the 5 clean ones in round 4."),
        ("wall", "C knows in round 2, and B in round 3. A and D never do."),
        ("never-knows", "P2 knows first, at turn 2, then P4 at turn 4 and P1 at turn 5. P3 never does."),
        ("game-show", "Whatever the deal, somebody knows, at turn 3 at the latest."),
        ("birthday", "The month is July and the day is 16."),
        ("blind", "C wears black. The rest is not settled: 4 deals fit."),
        (
            "bus",
            "The bus is 12 and the age is 48. The rest is not settled: 2 deals fit, (1, 3, 4, 4) and (2, 2, 2, 6).",
        ),
        ("knaves", "A and C are knaves; B is a knight."),
        ("one-liar", "y is 4 and the liar is S. The rest is not settled: 2 deals fit, (1, 4, S) and (3, 4, S)."),
        ("who-paid", "Yes, the claim holds in every deal."),
    ],
)
def test_the_answer_comes_first_and_once(cli, model, answer):
    first, *rest = paragraphs(model)
    assert first == answer and answer not in " ".join(rest)
    assert f"Answer: {answer}" in cli(f"solve {model}").words


def test_solve_leaves_out_what_was_not_asked(cli):
    assert "among the first" not in cli("solve wall").words and "among the first" in cli("solve game-show").words
    assert cli("solve wall --json").json["first_to_know"]
    assert "(nobody, 0" not in cli("solve who-paid").words + told("who-paid")


def test_what_the_last_statement_says_is_known_is_part_of_the_answer():
    keys = TRIO | {"unknowns": {"x": [1, 3], "y": [1, 3]}, "told": {"A": "x + y"}}
    answer = paragraphs(keys | {"dialogue": ["x + y == 3", "knows_value(A, x * y)"]})[0]
    assert answer.startswith("x \xd7 y is 2.")


@pytest.mark.parametrize(
    ("model", "player", "words"),
    [
        ("game-show-3", None, 'P2 would say "red" on seeing red on neither P3 nor P4.'),
        ("game-show", None, 'P3 would say "red" whatever they see.'),
        ("two-digits", None, "S would know on being told that x + y is 4, 12 or 13"),
        ("rule-out", None, "If I wore yellow, B, seeing red on A and yellow on C, would have known"),
        ("never-knows", None, "P3 never finds out: the deal (white, white, red, black)"),
        ("wall", None, "Round 2."),
        ("muddy", None, "so if k are muddy, each of them sees one fewer and knows in round k."),
        ("muddy", "P1", "In (P2 and P3 muddy; the rest clean), P2 would have thought"),
        ("three-orders", None, "In all of them, A has the wish 'yes'."),
        ("knaves", None, "In all of them, A is a knave."),
        ("bus", "Listener", "In the deal (1, 3, 4, 4):"),
    ],
)
def test_a_telling(model, player, words):
    assert words in told(model, player=player)


@pytest.mark.parametrize("model", ["muddy", "knaves", "three-orders", "two-digits", "bus", "one-liar", "birthday"])
def test_no_hats_where_there_are_none_and_no_padding(model):
    text = told(model, player=Game(hatopt.solve(model).game).players[0])
    assert not re.search(r"\b([Hh]ats?|wears?)\b|,\)|in these cases|more such cases|rules out nothing", text)


def test_two_digits_is_short():
    assert len(hatopt.explain("two-digits").splitlines()) < 70


def test_nobody_is_said_to_pass_who_speaks():
    assert "P2 passes" not in told("never-knows") and "B sees nobody" in told("wall")
    assert "C pass" not in told("wall").split("Round 2.")[1]


def test_named_values_are_never_numbers(cli):
    keys = TRIO | {"colors": ["red", "blue"], "unknowns": {"coin": ["heads", "tails"]}, "told": {"A": "(coin,)"}}
    keys |= {"dialogue": ["tell(A, coin if B == red else tails)", "announce(sorted(hats))", "tell(A, hats[1:])"]}
    text = told(keys | {"given": "coin == tails and B == blue and C == red"}, player="A")
    assert "hears tails at statement 1, (red, red, blue) at statement 2 and (blue, red) at statement 3" in text
    assert cli("explain birthday --json").json["steps"][2]["knows_sample"][0]["told"] == "July"


@pytest.mark.parametrize(("n", "least", "k"), [(3, 1, 2), (5, 2, 4), (4, 3, 3), (40, 7, 12)])
def test_the_induction_gives_the_round(n, least, k):
    keys = {"mode": "deduction", "players": n, "colors": ["clean", "muddy"], "turns": "together", "rounds": n + 1}
    keys |= {"where": f"count(muddy) >= {least}", "actual": {"muddy": k, "clean": n - k}}
    first = min(hatopt.solve(keys).knows_at.values())
    assert f"at least {least} " in told(keys) and f"is {k} or {k + 1} until round {first}." in told(keys)
    assert "silent round" not in told(keys | {"where": f"{least} <= count(muddy) < {n}"})


@pytest.mark.parametrize(("n", "where"), [(4, "count(blue) >= 1"), (30, "sum(h == blue for h in hats[:29]) >= 1")])
def test_with_more_colours_the_others_never_find_out(n, where):
    keys = {"mode": "deduction", "players": n, "colors": ["blue", "brown", "green"], "turns": "together", "rounds": n}
    text = told(keys | {"where": where, "actual": {"blue": 2, "brown": n - 2}})
    assert text.startswith("The 2 blue players know in round 2.")
    assert "they wear brown or green, but nothing ever tells them which" in text
    assert ("This is about P1 to P29 alone." in text) == (n == 30)


@settings(max_examples=40)
@given(deduction_games())
def test_a_sign_covers_just_the_views_in_which_the_speaker_knows(keys):
    keys = {key: value for key, value in keys.items() if key != "actual"}
    heard = Naive(keys).transcripts()
    for k, step in enumerate(turns_story(Game(keys)).steps):
        for deal in (deal for deal in heard if step.signs and not any(heard[deal][:k])):
            counts = {sign: [deal[seat] for seat in sign.among].count(sign.color) for sign in step.signs}
            assert {s.seat: s.hat for s, count in counts.items() if s.least <= count <= s.most} == heard[deal][k]


def ring(n, size, secret, combine):
    """Each player hides a secret with the masks that they share with their two neighbours."""
    names = "ABCD"[:n]
    unknowns = {f"m{k}": [0, size - 1] for k in range(n)} | secret[0]
    own = [(secret[1].format(k=k), f"m{k}", f"m{(k + 1) % n}") for k in range(n)]
    views = {name: f"({', '.join(parts)})" for name, parts in zip(names, own)}
    dialogue = [f"announce({combine.format(*parts)})" for parts in own]
    return {"mode": "deduction", "players": list(names), "unknowns": unknowns, "told": views, "dialogue": dialogue}


DINERS = ring(4, 2, ({"payer": [0, 4]}, "payer == {k} + 1"), "({}) ^ {} ^ {}")
SALARIES = {f"s{k}": [0, 1] for k in range(3)}, "s{k}"
CHAIN = TRIO | {
    "unknowns": {"a": [0, 2], "b": [0, 2], "c": [0, 2], "r": [0, 2]},
    "told": {"A": "(a, r)", "B": "b", "C": "c"},
    "dialogue": ["tell(B, (a + r) % 3)", "tell(C, (a + b + r) % 3)", "announce((a + b + c + r) % 3)", "announce(r)"],
}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("who-paid", "Each of ab, ac and bc goes into two of them, and cancels out."),
        ("who-paid", "even if the payer is nobody, and odd if the payer is first, second or third."),
        ("who-paid", "A does not see bc. Change the payer from second to third and turn bc over"),
        (DINERS, "even if the payer is 0, and odd if the payer is 1, 2, 3 or 4."),
        (ring(3, 3, SALARIES, "({} + {} - {}) % 3"), "can work out the remainder of s0 + s1 + s2"),
        (ring(3, 10, SALARIES, "({} + {} - {}) % 10"), "can work out s0 + s1 + s2"),
        (ring(3, 4, SALARIES, "{} ^ {} ^ {}"), "can work out s0 XOR s1 XOR s2"),
        (CHAIN, "Take the value from statement 3, less the value from statement 4"),
        (CHAIN, "B can learn more about a, b and c than that result tells."),
    ],
)
def test_what_cancels_and_what_stays_secret(source, words):
    assert words in told(source)


def test_masks_that_do_not_wrap_round_are_not_called_safe():
    text = told(ring(3, 3, SALARIES, "{} + {} - {}"))
    assert "A, B and C can learn more" in text and "stays the same" not in text


def test_nothing_is_said_to_cancel_that_does_not():
    assert "cancels" not in told(ring(3, 3, SALARIES, "({} + {} * {}) % 3"))


def test_each_change_keeps_the_view_in_every_deal():
    def view(seat, masks, salaries):
        said = [(salaries[k] + masks[k] - masks[(k + 1) % 3]) % 5 for k in range(3)]
        return said, salaries[seat], masks[seat], masks[(seat + 1) % 3]

    game = Game(ring(3, 5, SALARIES, "({} + {} - {}) % 5"))
    for seat, no_more, deals, always in dialogue_story(game, (0,) * 9).cancelling.secrecy:
        first, second = (list(game.rules.deal_labels(deal).values()) for deal in deals)
        assert no_more and always and first[3:] != second[3:]
        for masks in product(range(5), repeat=3):
            moved = [(mask + b - a) % 5 for mask, a, b in zip(masks, first, second)]
            assert view(seat, masks, first[3:]) == view(seat, moved, second[3:])


@pytest.mark.parametrize(
    ("name", "params", "words"),
    [
        ("game-show", {"w": 3}, "So everybody is sure to pass, and a pass tells nobody anything."),
        ("game-show", None, "the only other hat for P2 would give (red, white, white), which fell at turn 1."),
        ("game-show-3", None, "on seeing red on neither P3 nor P4"),
        ("bus", None, "would not know the age: it is 36 in (1, 6, 6), but 48 in"),
        ("birthday", None, "would not know the month and day: (July, 14) and (August, 14) both fit."),
        ("stamps", None, "From four red stamps and four green, two are stuck on each of three foreheads."),
        ("one-liar", None, "No deal in which P lies is ruled out."),
    ],
)
def test_a_step_has_its_reason(name, params, words):
    assert words in " ".join(hatopt.explain(name, params).split())


@pytest.mark.parametrize(("red", "white", "color"), [(60, 59, "red"), (30, 45, "white"), (60, 60, None)])
def test_a_large_bag_is_explained_by_its_commonest_colour(red, white, color):
    named = re.search(r"all know that somebody wears (\w+)", told("game-show", {"n": 60, "r": red, "w": white}))
    assert (named and named[1]) == color
