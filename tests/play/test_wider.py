"""Users' strategies in games with secrets, several guesses, one rule, rounds and shared coins."""

import random
from fractions import Fraction
from pathlib import Path

import pytest
from games import settings as shared_keys
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import hatopt
from hatopt.game.deals import list_deals
from hatopt.play import trials
from hatopt.play.functions import Function
from hatopt.play.text_files import read_text_file
from hatopt.present.question.restating import question
from hatopt.present.replay import Replay
from hatopt.present.strategy_words import strategy_words
from hatopt.present.tables import WRITERS
from hatopt.strategies.kinds import Mixture, strategy_json
from hatopt.strategies.performing import perform
from hatopt.strategies.playing import plays, rows_of
from hatopt.strategies.sharing import shared_view
from hatopt.strategies.turns import everyone, play_turns
from hatopt.strategies.views import whole_table
from hatopt.verifier.core.world import World
from hatopt.verifier.strategies.replay import read_plan, scores

PAIR = {"mode": "strategy", "players": 2, "colors": 2, "score": "right"}
ROUNDS = PAIR | {"may_pass": True, "rounds": 2}
COINS = PAIR | {"objective": "worst", "shared_coins": True, "score": "right == 2"}
SECRET = {
    "mode": "strategy",
    "players": ["A", "B"],
    "unknowns": {"x": [1, 4], "coin": ["heads", "tails"]},
    "told": {"A": "(x, coin)"},
    "actions": [1, 2, 3, 4],
    "right_when": "guess == x",
    "where": "x > 1 or coin == heads",
    "turns": "in-order",
    "score": "right",
}


def evaluate(game, strategy):
    return hatopt.evaluate(game, strategy, time_limit=0)


@st.composite
def mixed_games(draw):
    keys = draw(shared_keys("strategy")) | {"may_pass": draw(st.booleans())}
    more = {
        "unknowns": [{"x": [-1, 1]}, {"x": ["up", "down"]}],
        "told": ["hats[me] % 2", "(sum(hats) > 1, hats[0] / 2)", {"P1": "P1 if P1 else None"}],
        "guesses_each": [2],
        "right_when": ["guess >= hat", "(guess + me) % 2 == hats[0] % 2"],
        "same_rule": ["counts", "clockwise"],
        "rounds": [2, 3],
        "hearing": ["ring", "j < i"],
    }
    keys |= {key: draw(st.sampled_from(values)) for key, values in more.items() if draw(st.booleans())}
    keys["score"] = (
        "right - wrong / 3" + " + x" * ("unknowns" in keys) + " + (answered_in[0] == 2)" * ("rounds" in keys)
    )
    if draw(st.booleans()):
        keys |= {"objective": "worst", "shared_coins": True}
    try:
        game = hatopt.load_game(keys)
    except hatopt.InputError:
        assume(False)
    assume(not game.script.sharing or len(set(game.rules.sizes)) == 1)
    return game


def random_table(game, rng):
    chosen, noted = {}, [{} for _ in game.players]

    def say(seat, view):
        case = shared_view(game, seat, view) if game.script.sharing else (seat, view.key)
        answer = None if game.can_pass and rng.random() < 0.5 else rng.choice(game.guesses(seat))
        return noted[seat].setdefault(view.key, chosen.setdefault(case, answer))

    play_turns(game, everyone(game, say), list(list_deals(game).hats.T))
    return whole_table(game, noted)


@pytest.mark.slow
@settings(max_examples=40, deadline=None, derandomize=True)
@given(mixed_games(), st.integers(0, 99))
def test_random_tables_play_as_the_verifier_says_and_read_back(tmp_path_factory, game, seed):
    rng = random.Random(seed)
    strategy = table = random_table(game, rng)
    expected = {deal: score for deal, _, score in scores(read_plan(World(game.rules), strategy_json(table)))}
    assert {deal: score for deal, _, score in plays(game, table)} == expected
    assert len(rows_of(game, table)) == sum(len(own.answers) for own in table.players)
    if game.rules.shared_coins:
        strategy = Mixture([(Fraction(1, 3), table), (Fraction(2, 3), random_table(game, rng))])
    (path := tmp_path_factory.mktemp("table") / "t.csv").write_text(WRITERS["table"](game, Replay(game, strategy)))
    assert strategy_json(read_text_file(game, path)) == strategy_json(strategy)
    assert evaluate(game, path).value == game.referee.value(perform(game, strategy))
    assert "None" not in strategy_words(game, strategy)


def relay(me, seen, heard, *, told):
    assert seen == [None, None]
    return heard[0] if me else told[0] if told[1] == 0 else 4


def test_a_function_is_told_and_no_dummy_hat_is_shown():
    found = evaluate(SECRET, relay)
    assert (found.value, found.worst_deal) == (Fraction(10, 7), {"x": 2, "coin": "tails"})
    with pytest.raises(hatopt.InputError, match=r"for A \(seat 0\), told \(1,0\), `guess` returned 9"):
        evaluate(SECRET, lambda me, seen, heard: 9)
    with pytest.raises(hatopt.InputError, match="`told` must be keyword-only"):
        evaluate(SECRET, lambda me, seen, heard, told: 1)
    asked = question(hatopt.load_game(SECRET).rules)
    for words in "x is a whole number from 1 to 4. The coin is heads", "A is told x and the coin", "their answer is x":
        assert words in asked
    assert "sees" not in asked


def test_a_function_hears_the_latest_answer_of_those_who_have_spoken():
    calls = set()

    def guess(me, seen, heard, *, round):
        calls.add((me, round, *heard.items()))
        return (1 if seen[1] else None) if me == 0 else None if round == 1 else heard[0] or 0

    assert evaluate(ROUNDS, guess).value == Fraction(5, 4)
    assert calls == {(0, 1), (1, 1), (0, 2, (1, None)), (1, 2, (0, None)), (1, 2, (0, 1))}


def test_several_guesses_are_any_iterable_of_distinct_colours():
    game = PAIR | {"colors": 4, "guesses_each": 2}
    assert evaluate(game, lambda me, seen, heard: (k for k in (3, 0))).value == 1
    for bad in [1, 1], [0, 1, 2], 1, [0, 4], "01":
        with pytest.raises(hatopt.InputError, match="expected 2 different integers from 0 to 3"):
            evaluate(game, lambda me, seen, heard, bad=bad: bad)
    with pytest.raises(hatopt.InputError, match="`guesses_each`"):
        evaluate(game, "copy")


@pytest.mark.parametrize("strategy", ["pairs", lambda me, seen, heard: me])
@pytest.mark.parametrize("listed", [0, 1 << 18])
def test_breaking_the_one_rule_is_refused_with_both_views(monkeypatch, strategy, listed):
    monkeypatch.setattr(trials, "_QUICKLY_LISTED", listed)
    clash = r"P1 \(seat 0\), seeing '\? red', answers red, but P2 \(seat 1\), seeing 'red \?', answers blue"
    for command in evaluate, hatopt.simulate:
        with pytest.raises(hatopt.InputError, match=clash):
            command(PAIR | {"same_rule": "clockwise"}, strategy)


@pytest.mark.parametrize("name", ["copy", "coin-flip", "pairs"])
def test_built_in_strategies_follow_the_new_rules(name):
    game = ROUNDS | {"unknowns": {"x": [5, 6]}, "right_when": "x == 5 or guess == hat"}
    assert evaluate(game, name).value == Fraction(3, 2)
    assert abs(hatopt.simulate(game, name, trials=4000, workers=1).mean - Fraction(3, 2)) < 0.06


MIXTURE = "plan,chance,player,seen,answer\n" + "".join(
    f"{plan},{chance},{player},{seen.format(hat)},{hat ^ flip}\n"
    for plan, chance, flip in [("alike", "1/4", 0), ("unlike", "3/4", 1)]
    for player, seen in [("P1", "? {}"), ("P2", "{} ?")]
    for hat in (0, 1)
)


@pytest.mark.parametrize("listed", [0, 1 << 18])
def test_simulation_deals_unknowns_and_draws_plans(monkeypatch, tmp_path, listed):
    monkeypatch.setattr(trials, "_QUICKLY_LISTED", listed)
    (path := tmp_path / "t.csv").write_text(MIXTURE)
    coins = COINS | {"weights": [1, 9]}
    found = evaluate(coins, path)
    assert (found.value, found.worst, found.mean, found.randomized) == (Fraction(1, 4), 0, Fraction(17, 50), True)
    for game, strategy, mean in [
        (coins, path, found.mean),
        (SECRET, relay, Fraction(10, 7)),
        (ROUNDS, lambda me, seen, heard, rng, *, round: rng.choice([None, 0]), Fraction(3, 4)),
    ]:
        assert abs(hatopt.simulate(game, strategy, trials=3000, workers=1).mean - mean) < 0.05


@pytest.mark.parametrize(
    ("game", "text", "problem"),
    [
        (COINS, MIXTURE.replace("3/4", "1/2"), "add up to 3/4, not 1"),
        (COINS, MIXTURE.replace("3/4", "0"), "expected a chance above 0"),
        (COINS, MIXTURE.replace("3/4", "1/2", 1), "plan unlike has the chance 1/2 on an earlier line"),
        (COINS, MIXTURE.removesuffix("unlike,3/4,P2,1 ?,0\n"), "no answer in plan unlike for P2"),
        (PAIR, MIXTURE, "shared_coins = true"),
        (SECRET, "player,heard,answer\nA,,1", "one column for each of: told"),
        (SECRET, "player,heard,told,answer\nA,,7,1", "A is never told '7'"),
        (ROUNDS, "player,seen,heard,round,answer\nP1,? red,? red,2,red", "needs its round"),
        (ROUNDS, "player,seen,heard,round,answer\nP1,? red,? red@2,2,red", "a round from 1 to 1"),
        (ROUNDS, "player,seen,heard,round,answer\nP1,? red,,1,pass", r"no answer for P1 \(seat 0\) in round 1"),
        (PAIR | {"colors": 3, "guesses_each": 2}, "player,seen,answer\nP1,? red,red+red", "2 different guesses"),
        (PAIR | {"told": "hats[me]"}, "(*1,0)", "this game has `told`"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(tmp_path, game, text, problem):
    (path := tmp_path / "t.csv").write_text(text)
    with pytest.raises(hatopt.InputError, match=problem):
        evaluate(game, path)


def words(keys, function):
    game = hatopt.load_game(keys)
    return strategy_words(game, Function(game, function, ["told", "round"]).table()).split("\n")


def test_words_state_the_round_what_was_told_and_the_one_rule_once():
    assert "A says 4 if A is told that x is 2 and the coin is tails." in words(
        SECRET, lambda *view, told, round: relay(*view, told=told)
    )
    late = words(ROUNDS, lambda me, seen, heard, told, round: 1 if round > me else None)
    assert "In round 2, P2 says blue if P1 wears red and P1 said blue in round 1." in late
    three = PAIR | {"players": 3, "may_pass": True}
    counts = words(three | {"same_rule": "counts"}, lambda me, seen, heard, **_: None if 1 in seen else 1)
    assert counts[1:] == ["Say blue if you see 2 \N{MULTIPLICATION SIGN} red.", "Otherwise pass."]
    onward = words(three | {"same_rule": "clockwise"}, lambda me, seen, heard, **_: seen[me - 2])
    assert len(onward) == 5
    assert "Say red if the player 1 seat on wears red and the player 2 seats on wears blue." in onward


@pytest.mark.slow
@pytest.mark.parametrize("keys", [SECRET, COINS, ROUNDS | {"colors": 3, "guesses_each": 2, "same_rule": "counts"}])
def test_every_command_takes_a_result(cli, keys):
    (result := hatopt.solve(keys)).save("r.json")
    assert cli("export r.json --format table -o t.csv").code == 0
    assert evaluate(keys, Path("t.csv")).value == result.value
    assert ("Plan 2, with chance 1/2" in cli("explain r.json").words) == (keys is COINS)
    assert cli("draw r.json -o p.svg --json").json["kind"] == ("map" if "rounds" in keys else "scores")
    assert cli("export r.json --format lollipops").code == 2
    assert "cards are left out" in hatopt.report(result)
    if keys is SECRET:
        assert cli("draw r.json -o p.svg --kind sight").code == 2


@pytest.mark.parametrize("format", ["cnf", "cpsat", "lrat"])
def test_a_formula_about_one_plan_is_refused_with_shared_coins(format):
    with pytest.raises(hatopt.InputError, match="shared_coins"):
        hatopt.export(COINS, format, target="1/2")


def test_lost_deals_list_the_unknowns_and_no_dummy_hat():
    game = hatopt.load_game(SECRET | {"score": "right == 2"})
    assert WRITERS["losing"](game, Replay(game, Function(game, relay, ["told"]).table())).split() == ["21", "31"]


@pytest.mark.slow
def test_the_lost_deals_of_all_optima_are_named_by_their_unknowns(cli):
    keys = 'mode = "strategy"\nplayers = 1\nunknowns = { x = [0, 1] }\nactions = 2\nscore = "guesses[0] == x"\n'
    Path("g.toml").write_text(keys)
    assert "(x = " in cli("solve g.toml --all").words
