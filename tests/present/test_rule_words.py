"""The printed rule is the strategy: a reader that knows only the sentences follows them."""

import csv
import html
import io
import json
import random
import re
from dataclasses import fields, replace
from fractions import Fraction
from functools import reduce
from operator import xor
from pathlib import Path

import pytest

import hatopt
from hatopt.present.strategy_words import strategy_words
from hatopt.strategies.kinds import Block, Fixed, Vote

COLORS = {"red": 0, "blue": 1, "green": 2}
NUMBERS = {word: k for k, word in enumerate(("no", "one", "two", "three", "four", "five", "six"))}
ANSWERS = COLORS | {"pass": None}
EITHER = r", | or | and "
HEAD = r"(?:Among |In each of |P\d+(?:(?:, | and | to )P\d+)*: Always)"


def seats_in(text):
    seats = [int(number) - 1 for number in re.findall(r"P(\d+)", text)]
    return list(range(seats[0], seats[1] + 1)) if " to " in text else seats


def fits(amount, count):
    numbers = [NUMBERS[word] for word in amount.split()[-1:] + re.findall(r"(\w+)(?:,| or)", amount)]
    if amount.startswith("at "):
        return count >= numbers[0] if "least" in amount else count <= numbers[0]
    return count in numbers


def holds(test, me, group, seen, heard):
    hats = list(seen.values())
    if m := re.fullmatch(r"you see an (odd|even) number of (\w+) hats", test):
        return hats.count(COLORS[m[2]]) % 2 == (m[1] == "odd")
    if m := re.fullmatch(r"you see (.+) (\w+) hats?", test):
        return fits(m[1], hats.count(COLORS[m[2]]))
    if m := re.fullmatch(r"you heard (?:nobody|(.+) players?) (?:say )?(\w+)", test):
        return fits(m[1] or "no", list(heard.values()).count(ANSWERS[m[2]]))
    if m := re.fullmatch(
        r"the number of (?:(\w+) hats that you see|players whom you heard (?:say )?(\w+)) is (.+)", test
    ):
        count = hats.count(COLORS[m[1]]) if m[1] else list(heard.values()).count(ANSWERS[m[2]])
        return (str(count) in re.findall(r"\d+", m[3])) != m[3].startswith("not")
    m = re.fullmatch(
        r"(?:you (see|heard|do not see|did not hear) (?:that )?)?"
        r"(P\d+|the (?:(next|previous) player|player (\w+) seats (after|before) you) round the \w+) ?(.*)",
        test,
    )
    sense, who, beside, far, side, fact = m.groups()
    steps = NUMBERS[far or "one"] * (1 if beside == "next" or side == "after" else -1)
    other = seats_in(who)[0] if who[0] == "P" else group[(group.index(me) + steps) % len(group)]
    known = seen if fact.startswith("wears") or "see" in (sense or "") else heard
    values = [ANSWERS[word] for word in re.findall("red|blue|green|pass", fact)]
    assert sense or other in known, "the words ask for what the player cannot know"
    return (other in known and (not fact or known[other] in values)) != ("not" in (sense or ""))


def follow_list(text, me, group, seen, heard):
    hats = list(seen.values())
    for clause in (text[0].lower() + text[1:-1]).replace(". Otherwise,", ";").replace(". O", "; o").split("; "):
        if m := re.fullmatch(r"(?:always|otherwise) (?:say |guess )?(\w+)", clause):
            return ANSWERS[m[1]]
        if m := re.fullmatch(r"if you see (\w+) alike, guess (that|the other) colour", clause):
            assert len(hats) == NUMBERS[m[1]], "which hats are meant?"
            if len(set(hats)) == 1:
                return hats[0] ^ (m[2] != "that")
        elif m := re.fullmatch(r"if you see (.+) of one colour, guess that colour", clause):
            if found := [color for color in (0, 1) if fits(m[1], hats.count(color))]:
                (color,) = found
                return color
        else:
            tests, answer = re.fullmatch(r"if (.+), (?:guess )?(\w+)", clause).groups()
            if all(holds(test, me, group, seen, heard) for test in tests.split(" and ")):
                return ANSWERS[answer]
    raise AssertionError(f"no clause applies: {text}")


def follow_bet(text, me, group, seen):
    if m := re.match(r"Read the hats in .+? Bet that they are not (.+?)\.", text):
        deals = ["".join(str((seen | {me: own})[seat]) for seat in group) for own in (0, 1)]
        spelt = [
            re.sub(r"\w+,? ?", lambda hat: str(int("blue" in hat[0])), own) for own in re.findall(r"\((.+?)\)", m[1])
        ]
        lost = [deal in (spelt or re.split(EITHER, m[1])) for deal in deals]
    else:
        listed = [int(k) for k in re.findall(r"\d+", text.split(" order")[0])]
        numbers = dict(zip(group, range(1, listed[1] + 1) if re.search(r"1 to \d", text) else listed, strict=True))
        total = reduce(xor, (numbers[seat] for seat, hat in seen.items() if hat), 0)
        if "If that gives 0, guess blue; if it gives your own number, guess red; otherwise pass." in text:
            return 1 if total == 0 else 0 if total == numbers[me] else None
        if (
            "If that makes it larger, guess blue if your number is odd and red if it is even. If it makes it smaller"
            in text
        ):
            totals = [total, total ^ numbers[me]]
            return totals.index(max(totals) if 0 in totals or numbers[me] % 2 else min(totals))
        values = re.split(EITHER, re.search(r"blue hats is not (.+?)\.", text)[1])
        lost = [str(value) in values for value in (total, total ^ numbers[me])]
    return None if lost[0] == lost[1] else int(lost[0])


def follow(text, me, group, seen, heard):
    """One group's sentences. `seen` and `heard` hold only what the words leave to be counted."""
    text = re.sub(r"^Sit round a table, so that P1 is next after P\d+\. ", "", text)
    place = (sorted(group) if "seat order" in text else group).index(me)
    if text.startswith(("Read the hats", "Take the numbers")):
        return follow_bet(text, me, sorted(group) if "seat order" in text else group, seen)
    if text.startswith("The first guesses the colour that their partner wears, and the second the opposite"):
        (partner,) = seen.values()
        return partner ^ place
    if m := re.fullmatch(r"Guess the colour that makes the number of blue hats (odd|even)\.", text):
        return (sum(seen.values()) + (m[1] == "odd")) % 2
    if m := re.search(r"your remainder on division by (\d)", text):
        listed = re.search(r"take the remainders (.+?)\.", text)
        return (int(re.split(EITHER, listed[1])[place] if listed else place) - sum(seen.values())) % int(m[1])
    if m := re.match(r"If P(\d) sees two alike, P. guesses that colour. If .+ they guess the one that P. wears", text):
        odd, alike = int(m[1]) - 1, len(set(seen.values())) == 1
        return (max(seen.values()) if alike else None) if me == odd else None if alike else seen[odd]
    if m := re.match(r"The first to speak says blue on seeing an (odd|even) number of blue hats", text):
        rest = [(heard | seen)[seat] for seat in group[1:] if seat != me]
        return ((m[1] == "even") + sum(rest) + (heard[group[0]] if place else 0)) % 2
    if m := re.search(
        r"(?:a multiple of|remainder (\d) on division by) (\d)\. For those who have already spoken", text
    ):
        return (int(m[1] or 0) - sum((heard | seen).values())) % int(m[2])
    if re.match(r"P\d+ says", text):
        for who, answer, facts in re.findall(r"P(\d+) says (\w+)(?: if (.+?))?\.", text):
            tests = re.split(", | and ", facts) if facts else []
            if int(who) - 1 == me and all(holds(test, me, group, seen, heard) for test in tests):
                return COLORS[answer]
        assert text.endswith("Otherwise pass.")
        return None
    if text.startswith("P"):
        (text,) = [words for who, words in re.findall(r"(P[^:.]+): (.+?\.)(?= P|$)", text) if me in seats_in(who)]
    return follow_list(text, me, group, seen, heard)


def groups_in(head):
    if not head.startswith("In each of"):
        return [seats_in(head.split(", ignoring")[0])]
    groups = [seats_in(names) for names in re.search(r"\((.+)\)", head)[1].split("; ")]
    if [] in groups:
        size = len(groups[0])
        groups = [list(range(start, start + size)) for start in range(groups[0][0], groups[-1][-1], size)]
    assert len(groups) == int(head.split()[3])
    return groups


def reader(words, n):
    """The `guess` function that the words describe."""
    words, parts = " ".join(words.split()), {}
    if not re.search("Among |In each of ", words) and not re.fullmatch(rf"({HEAD} [\w ]+\. ?)+", words):
        parts = {me: (words, list(range(n)), set()) for me in range(n)}
    for part in [] if parts else re.split(rf"(?<=\.) (?={HEAD})", words):
        head, text = part.split(": ", 1)
        for group in groups_in(head):
            named = set(seats_in(head.partition(", ignoring")[2]))
            ignored = set(range(n)) - set(group) if "outside the group" in head else named
            order = group if "in that order" in head else sorted(group)
            parts |= dict.fromkeys(group, (text.replace("- ", ""), order, ignored, "answer" in head))

    def guess(me, seen, heard):
        text, group, ignored, *answers_too = parts[me]
        seen = {seat: hat for seat, hat in enumerate(seen) if hat is not None and seat not in ignored}
        heard = {seat: said for seat, said in heard.items() if not (seat in ignored and any(answers_too))}
        return follow(text, me, group, seen, heard)

    return guess


def value_of(words, game):
    loaded = hatopt.load_game(game)
    return hatopt.evaluate(loaded, reader(words, loaded.n)).value


def solved_rule(text):
    return re.search(r"Strategy: (.+?)\nValue:", text, re.S)[1]


def explained_rule(text):
    return re.search(r"The rule\n(.+?)\nThe verifier replayed", text, re.S)[1]


def page_text(page):
    return html.unescape(re.sub(r"<script.*?</script>|<style.*?</style>|<[^>]+>", " ", page, flags=re.S))


def reported_rule(page):
    return re.search(r"The rule\s(.+?)The verifier replayed", page_text(page), re.S)[1]


def hand_made(game, strategy):
    """A result file's content, with the value that the verifier names when it rejects a wrong one."""
    result = {"format": 1, "game": game, "strategy": strategy, "status": "best-found", "value": "-1"}
    result |= {"bound": None, "certificate": None}
    return result | {"value": re.search(r"but it is ([\d/]+)", hatopt.verify(result).reason)[1]}


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        *(f"ebert -p n={n}" for n in (3, 4, 7, 8)),
        "codebreakers -p n=9",
        "codebreakers -p n=7 -p q=3",
        "prisoners-line -p n=4",
        "ebert-line",
        "ebert-biased",
        "majority -p n=3",
    ],
)
def test_the_words_for_a_model_have_its_value(cli, line):
    solved = cli(f"solve {line} -o a.json").out
    result = json.loads(Path("a.json").read_text())
    rules = [explained_rule(cli("explain a.json").out), solved_rule(solved)]
    assert {value_of(words, result["game"]) for words in rules} == {Fraction(result["value"])}


@pytest.mark.slow
def test_the_page_for_four_players_says_who_is_ignored():
    result = hatopt.solve("ebert", {"n": 4})
    words = reported_rule(hatopt.report(result))
    assert value_of(words, result.game) == Fraction(12, 16)


@pytest.mark.slow
def test_a_poor_result_is_not_told_as_a_better_rule():
    game = hatopt.solve("ebert", {"n": 7}).to_json()["game"]
    result = hand_made(
        game, blocks(([0], fixed(0)), ([1, 2], {"kind": "sum", "residues": [0, 1]}), ([3, 4, 5, 6], fixed(None)))
    )
    assert result["value"] == "0"
    page = hatopt.report(result)
    assert value_of(reported_rule(page), game) == value_of(explained_rule(hatopt.explain(result)), game) == 0
    assert "1/128" not in page_text(page) and "stands in" not in page_text(page)
    table = hatopt.solve("ebert", engine="sat", encoding="general")
    assert "stands in for the result's own strategy" in " ".join(hatopt.explain(table).split())


def test_a_rule_is_not_told_with_a_value_that_it_lacks():
    with pytest.raises(hatopt.InputError, match="says 7/8, but it is 3/4"):
        hatopt.explain(replace(hatopt.solve("ebert"), value=Fraction(7, 8)))


def fixed(answer):
    return {"kind": "fixed", "answer": answer}


def blocks(*parts):
    return {"kind": "blocks", "blocks": [{"seats": seats, "strategy": strategy} for seats, strategy in parts]}


def cover(columns, lost):
    return {"kind": "cover", "columns": columns.split(), "lost": lost.split()}


def rule(*lines):
    entries = [{"if": [{"of": of, "in": values} for *of, values in tests], "say": say} for *tests, say in lines]
    return {"kind": "rule", "lists": [entries]}


def random_rule(rng, size):
    def test():
        kind = rng.choice(["count", "parity", "heard", "hat", "said", "hat-after", "said-after"])
        what = rng.randrange(2) if kind in ("count", "parity", "heard") else rng.randrange(-1, size + 1)
        return kind, what, rng.sample([0, 1, 2, None, "?"], rng.randint(1, 3))

    def lines():
        some = [(*(test() for _ in range(rng.randint(1, 2))), rng.choice([0, 1, None])) for _ in range(5)]
        return rule(*some, (None,), (test(), 1))["lists"][0]

    return {"kind": "rule", "lists": [lines() for _ in range(rng.choice([1, 1, size]))]}


FIVE = {"mode": "strategy", "players": 5, "colors": 2, "may_pass": True, "score": "right * right + passed"}
IN_TURN = FIVE | {"turns": "in-order"}
PAIR = {"kind": "sum", "residues": [0, 1]}
CHECKSUM = {"kind": "checksum", "residue": 1}
ALIKE = rule((("count", 0, [2]), 1), (("count", 1, [2]), 0), (None,))
TABLES = [
    {"sees": [2, 1], "hears": [], "answers": {"0 0": None, "0 1": 1, "1 0": 0, "1 1": None, "00 0": 1, "x": 9}},
    {"sees": [2], "hears": [], "answers": {"0": 1, "1": None}},
    {"sees": [], "hears": [], "answers": {"": 0}},
]
HAND_MADE = [
    (FIVE, blocks(([4, 0, 2], ALIKE), ([3, 1], PAIR))),
    (FIVE, blocks(([1, 0], PAIR), ([2, 4], PAIR), ([3], fixed(1)))),
    (FIVE, blocks(([3, 1, 0, 4], blocks(([2, 0], PAIR), ([1, 3], PAIR))), ([2], fixed(None)))),
    (FIVE, blocks(([3, 0, 1], {"kind": "sum", "residues": [1, 1, 0]}), ([2, 4], {"kind": "sum", "residues": [1, 1]}))),
    (FIVE, blocks(([3, 0, 1], {"kind": "cover", "lost": ["001", "110"]}), ([2, 4], cover("01 10", "00")))),
    (FIVE, blocks(([4, 2, 3], {"kind": "table", "players": TABLES}), ([0, 1], fixed(0)))),
    (FIVE, cover("01 10 11 00 01", "00")),
    (FIVE, cover("001 010 011 100 101", "000 110")),
    (FIVE, cover("01 10 11 00 01", "")),
    (IN_TURN, blocks(([0, 4, 2], CHECKSUM), ([1, 3], CHECKSUM))),
    (IN_TURN | {"hearing": {f"P{k}": ["P1"] for k in range(2, 6)}}, CHECKSUM),
    (IN_TURN | {"sight": "line", "colors": 3}, CHECKSUM),
    *(
        (IN_TURN | {"sight": sight}, strategy)
        for rng in map(random.Random, range(6))
        for sight in ("all", "line", "ring")
        for strategy in (random_rule(rng, 5), blocks(([4, 0, 3, 1], random_rule(rng, 4)), ([2], fixed(0))))
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "strategy"), HAND_MADE)
def test_the_words_give_a_hand_made_strategys_answer_in_every_view(cli, game, strategy):
    Path("a.json").write_text(json.dumps(hand_made(game, strategy)))
    told = cli("explain a.json --json").json
    guess = reader(explained_rule(told["text"]), 5)
    rows = list(csv.DictReader(io.StringIO(cli("export a.json --format table").out)))
    assert len(rows) >= 5
    for row in rows:
        seen = [COLORS.get(word) for word in row["seen"].split()]
        heard = {seat: ANSWERS[word] for seat, word in enumerate(row["heard"].split()) if word != "?"}
        assert guess(seats_in(row["player"])[0], seen, heard) == ANSWERS[row["answer"]], row


ADVERSARY = {"mode": "strategy", "players": 3, "colors": 2, "objective": "worst"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"may_pass": True, "score": "right >= 1 and wrong == 0"}, True),
        ({"score": "right"}, True),
        ({"score": "right", "players": 2}, False),
        ({"score": "(right)", "players": 2}, False),
        ({"score": "2 - wrong", "players": 2}, False),
        ({"score": "right >= 1"}, False),
        (
            {
                "players": 4,
                "colors": 1,
                "may_pass": True,
                "same_rule": "counts",
                "objective": "expected",
                "score": "right == 1",
            },
            True,
        ),
        ({"same_rule": "counts", "objective": "expected", "score": "right"}, False),
        ({"score": "right", "objective": "expected"}, False),
    ],
)
def test_a_bound_that_coins_might_beat_says_so(cli, keys, said):
    Path("g.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in (ADVERSARY | keys).items()))
    texts = [cli("solve g.toml -o a.json").words, cli("explain a.json").words, hatopt.report("a.json")]
    assert [bool(re.search("Tossing coins cannot|for rules without coins", text)) for text in texts] == [said] * 3


@pytest.mark.slow
def test_what_cannot_be_checked_is_no_finding(cli):
    result = hatopt.solve("ebert", all_optima=True).to_json() | {"engine": "an oracle", "interrupted": True}
    result["optima"]["strategies"] = 424242
    for text in page_text(hatopt.report(result)), hatopt.explain(result):
        assert "3/4" in text and not re.search("oracle|interrupted|424,?242", text)
    Path("a.json").write_text(json.dumps(result))
    words = cli("prove a.json --verbose").words
    assert (
        re.search(r"Engine: an oracle[^:]*is not checked\)", words) and "verifier checked the value of one" not in words
    )


@pytest.mark.slow
def test_the_game_decides_what_kind_of_answer_is_shown():
    class Padded(hatopt.DeductionResult):
        def to_json(self):
            return super().to_json() | {"solutions": [["white"] * 3], "winning": [[9, 9]], "status": "proved"}

    result = hatopt.solve("game-show")
    held = {field.name: getattr(result, field.name) for field in fields(result)}
    with pytest.raises(hatopt.InputError, match="'solutions' does not belong in a deduction result"):
        hatopt.report(Padded(**held))
    assert page_text(hatopt.report(hatopt.DeductionResult(**held))) == page_text(hatopt.report(result))


def test_a_vote_is_told_after_the_blocks_that_hold_it():
    vote = Vote(2, [([0], 1), ([1, 0], 2)], [Block([0, 1], Fixed(None))])
    assert strategy_words(hatopt.load_game("ebert"), vote).splitlines() == [
        "P1 and P2: Always pass.",
        "P3: Count 1 vote for the colour on P1 and 2 votes for the commoner colour among P2 and P1. "
        "Guess the colour with more votes. Any tie goes to the hat of the first named.",
    ]
