"""Each step of a derivation against plain possible worlds, and statements in words."""

import tomllib
from itertools import product
from pathlib import Path

import pytest
from games import settings
from hypothesis import given
from hypothesis import settings as budget
from hypothesis import strategies as st

import hatopt
from hatopt.api.inputs import opened
from hatopt.deduction.stories.dialogue import dialogue_story
from hatopt.deduction.stories.gathering import story_of
from hatopt.expressions import evaluate
from hatopt.game.game import Game
from hatopt.present.reasoning.grid_words import grid_table
from hatopt.present.statement_words import statement_words
from hatopt.rules.script import Assert

MODELS = Path(__file__).parents[2] / "models"
LISTED = ["birthday", "blind", "game-show", "game-show-3", "muddy", "never-knows", "rule-out", "stamps"]
LISTED += ["three-in-line", "three-orders", "two-digits", "wall", "who-paid"]


class Worlds:
    """Lists of deals, with knowledge as "true in every deal that looks the same"."""

    def __init__(self, game):
        self.game, rules = game, game.rules
        observed = map(game.script.observed, range(game.n))
        self.observed = [evaluate.function(about) if about else lambda hats: None for about in observed]
        deals = product(*(range(part.low, part.low + part.size) for part in rules.parts))
        where = evaluate.function(rules.where) if rules.where else lambda hats: True
        deals = [d for d in deals if where(hats=d) and self.drawable(d[: game.n])]
        self.left = [deals]
        for _, step in game.script.played():
            now = self.left[-1]
            if isinstance(step, Assert):
                self.left.append([d for d in now if self.value(step.condition.tree, d, now)])
            elif rules.kind == "turns":
                said = [self.says(seat, rules.actual, now) if rules.actual else None for seat in step.seats]
                self.left.append([d for d in now if [self.says(seat, d, now) for seat in step.seats] == said])
            else:
                self.left.append(now)

    def drawable(self, hats):
        rules = self.game.rules
        amounts = rules.bag or [weight and len(hats) for weight in rules.weights or ()]
        return all(hats.count(rules.low + color) <= most for color, most in enumerate(amounts))

    def view(self, seat, deal):
        return [deal[other] for other in self.game.sees[seat]], self.observed[seat](hats=deal)

    def alike(self, seat, deal, among):
        view = self.view(seat, deal)
        return [other for other in among if self.view(seat, other) == view]

    def secret(self, seat, deal):
        return deal if self.game.rules.hatless else deal[seat]

    def says(self, seat, deal, among):
        secrets = {self.secret(seat, other) for other in self.alike(seat, deal, among)}
        return secrets.pop() if len(secrets) == 1 else None

    def value(self, node, deal, among):
        if node.op in ("knows", "knows_value"):
            seat, *about = node.args
            if not about:
                return self.says(seat.value, deal, among) is not None
            values = {self.value(about[0], other, among) for other in self.alike(seat.value, deal, among)}
            return all(values) if node.op == "knows" else len(values) == 1
        if node.op in ("const", "var"):
            return node.value if node.op == "const" else deal
        return evaluate.operate(node, [self.value(arg, deal, among) for arg in node.args])


def check_ground(worlds, ground, statement, among):
    alike = worlds.alike(ground.seat, ground.deal, among)
    assert ground.count == len(alike) and set(ground.alike) <= set(alike)
    if statement is None:
        assert ground.knows == (worlds.says(ground.seat, ground.deal, among) is not None)
        return
    node = statement.tree
    for k in ground.path:
        node = node.args[k]
    assert (node.args[0].value, worlds.value(node, ground.deal, among)) == (ground.seat, ground.knows)
    if ground.witness:
        assert ground.witness in alike and not worlds.value(node.args[1], ground.witness, among)
    if ground.inner:
        assert ground.inner.deal == ground.witness
        check_ground(worlds, ground.inner, statement, among)


def check(source, params=None):
    result = hatopt.solve(source, params)
    game = Game(result.game)
    worlds, story = Worlds(game), story_of(game, opened(result).checked.result)
    left, said = worlds.left, game.script.steps if game.rules.kind == "dialogue" else None
    for step in (step for step in story.steps if not step.by_counts):
        before, after = left[step.number - 1 : step.number + 1]
        assert (step.before, step.left) == (len(before), len(after))
        assert not step.kept or sorted(step.kept) == after
        for ground in step.grounds:
            check_ground(worlds, ground, said and said[step.number - 1].condition, before)
            assert said is None or not set(worlds.alike(ground.seat, ground.deal, before)) & set(after)
    for link in (*story.chain, *story.branches.values()):
        assert worlds.says(link.seat, link.deal, left[link.number - 1]) == worlds.secret(link.seat, link.deal)
        others = worlds.alike(link.seat, link.deal, left[0])
        others = [d for d in others if worlds.secret(link.seat, d) != worlds.secret(link.seat, link.deal)]
        assert len(link.rivals) + link.unlisted == len(others)
        for rival in link.rivals:
            assert (
                rival.deal in others and rival.deal in left[rival.number - 1] and rival.deal not in left[rival.number]
            )
    for rival, link in story.branches.items():
        assert (link.seat, link.deal, link.number) == (rival.speaker, rival.deal, rival.number)
    falls = {d: next((k for k, deals in enumerate(left) if d not in deals), None) for d in left[0]}
    assert story.falls == (falls if len(falls) <= 160 else {})
    if table := grid_table(story):
        marks = sorted(cell for row in table[1][1:] for cell in row[1:] if cell)
        assert marks == sorted(f"#{k}" if k else "fits" for k in falls.values())


@pytest.mark.parametrize("model", LISTED)
def test_a_models_derivation_agrees_with_possible_worlds(model):
    check(model, {"n": 4} if model == "muddy" else None)


def test_sum_and_product_agree_with_possible_worlds():
    check("sum-product", {"most": 14})


FORMS = ["knows({0})", "not knows({0})", "knows({0}, not knows({1}))", "not knows_value({0}, {0} == {1})"]
FORMS += ["not (knows({0}) or knows({1}))", "knows({0}) or {1} == 0", "not knows({0}) and knows({1}, {0} != {1})"]


@pytest.mark.slow
@budget(max_examples=20)
@given(settings("deduction"), st.data())
def test_random_dialogues_agree_with_possible_worlds(keys, data):
    player = st.sampled_from([f"P{seat + 1}" for seat in range(keys["players"])])
    statement = st.builds(str.format, st.sampled_from(FORMS), player, player)
    keys = {key: value for key, value in keys.items() if key != "turns"}
    check(keys | {"dialogue": data.draw(st.lists(statement, min_size=1, max_size=3))})


@pytest.mark.parametrize("model", ["sum-50", "sum-144"])
def test_families_are_the_deals_in_which_the_speaker_knows(model):
    def knows(number, deal):
        a, b = (hat for seat, hat in enumerate(deal) if seat != number % 3)
        other = tuple(a + b + abs(a - b) - hat if seat == number % 3 else hat for seat, hat in enumerate(deal))
        return 0 in other or any(knows(earlier, other) for earlier in range(number))

    game = Game(tomllib.loads((MODELS / f"{model}.toml").read_text()) | {"search_up_to": 26})
    left = {d for d in product(range(1, 27), repeat=3) if 2 * max(d) == sum(d)}
    found = dialogue_story(game, (5, 2, 3)).families
    assert len(found) == len(game.script.steps)
    for number, each in enumerate(found):
        multiples = {tuple(k * hat for hat in root) for root in each.roots for k in range(1, 26 // max(root) + 1)}
        assert multiples == {deal for deal in left if knows(number, deal)}
        assert [link.deal for link in each.links] == list(each.roots)
        assert all(knows(rival.number - 1, rival.deal) for link in each.links for rival in link.rivals)
        left -= multiples


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("knows(A) and A == 5", 'A says: "I know my number, and my number is 5"'),
        ("knows(A) and B == 5", "All learn that A knows their number, and B is 5"),
        ("not knows(A, B > A)", 'A says: "I cannot be sure that B is more than my number"'),
        ("not (A < B <= 3 or prime(A))", "All learn that (A is at least B or B is more than 3), and A is not prime"),
        ("A - (B - 1) == 2 * (A + B)", "All learn that A - (B - 1) is 2 \xd7 (A + B)"),
        ("knows(B, A ^ B == 1)", 'B says: "I know that the XOR of A and my number is 1"'),
        ("tell(B, A == 1)", "B alone is told whether A is 1"),
    ],
)
def test_a_statement_in_words(text, words):
    rules = Game({"mode": "deduction", "players": ["A", "B"], "numbers": [1, 5], "dialogue": [text]}).rules
    assert statement_words(rules, rules.script.steps[0]) == words


@pytest.mark.slow
def test_the_families_lead_to_the_answer(cli):
    words = cli("explain sum-50").words
    assert "A has a multiple of 3, 4, 5 or 8. Of these, only 5 can go into 50" in words
    assert "10 \xd7 (5, 2, 3) = (50, 20, 30)" in words and "knows(" not in words


def test_the_passes_settle_the_last_hat(cli):
    assert "leaving 4. In all of them, P3 wears red." in cli("explain game-show").words


def test_the_grid_and_the_grounds_are_told(cli):
    told = cli("explain birthday --json").json
    assert "August  #2  #3        #3" in told["text"]
    assert "the deal might be (May, 19), where D, told that the day is 19" in " ".join(told["text"].split())
    assert told["steps"][0]["grounds"][0]["witness"] == {"month": "May", "day": 19}
    assert "- x + y is 17, and x \xd7 y is 52.\n" in hatopt.explain("sum-product")
