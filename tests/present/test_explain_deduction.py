"""The facts behind `explain` against brute force, and its words on well-known puzzles."""

import json
from itertools import pairwise

import pytest
from games import deduction_games, settings
from hypothesis import given
from hypothesis import strategies as st
from naive import Naive

import hatopt
from hatopt.api.inputs import opened
from hatopt.api.reasoning import explained
from hatopt.deduction.by_counts import classes
from hatopt.deduction.stories.dialogue import dialogue_story
from hatopt.deduction.stories.story import SAMPLE
from hatopt.deduction.stories.turns import turns_story
from hatopt.game.game import Game


def rivals_of(naive, seat, deal, among):
    return [d for d in among if naive.seen(seat, d) == naive.seen(seat, deal) and d[seat] != deal[seat]]


def fits(naive, insight, seat, deal):
    if insight.seen_counts:
        return tuple(map(naive.seen(seat, deal).count, range(len(insight.seen_counts)))) == insight.seen_counts
    return all(deal[other] == hat for other, hat in insight.seen)


def check_steps(naive, story, heard, said):
    for k, step in enumerate(story.steps):
        before = [deal for deal in heard if heard[deal][:k] == said[:k]]
        falling = [deal for deal in before if heard[deal][k] != said[k]]
        assert (step.before, step.fallen, step.named) == (len(before), len(falling), said[k])
        assert (step.deals, step.falling) == (tuple(before[:SAMPLE]), tuple(falling[:SAMPLE]))
        told = {(s, d, i.hat) for i in step.insights for s in i.seats for d in before if fits(naive, i, s, d)}
        true = {(seat, deal, hat) for deal in before for seat, hat in heard[deal][k].items()}
        assert told <= true if len(step.insights) == SAMPLE else told == true


def check_chain(naive, story, heard, actual, seat):
    said = heard[actual]
    knows_at = next((k + 1 for k, turn in enumerate(said) if seat in turn), None)
    assert (story.chain[0].number if story.chain else None) == knows_at
    for link in story.chain:
        assert link.seat in heard[link.deal][link.number - 1]
        rivals = rivals_of(naive, link.seat, link.deal, heard)
        assert len(link.rivals) + link.unlisted == len(rivals)
        for rival in link.rivals:
            k, would = rival.number - 1, heard[rival.deal]
            assert rival.deal in rivals and rival.number < link.number and would[:k] == said[:k]
            assert would[k].get(rival.speaker) != story.steps[k].named.get(rival.speaker) == said[k].get(rival.speaker)
            assert rival.would_know == (rival.speaker in would[k])
    if knows_at is None:
        last = max(k for k in range(len(said)) if seat in naive.turns[k % len(naive.turns)])
        assert story.doubt.other in rivals_of(naive, seat, actual, heard)
        assert heard[story.doubt.other][:last] == said[:last]
    silent = [deal for deal in heard if not any(heard[deal])]
    assert story.stuck in (silent or [None])


@pytest.mark.slow
@given(deduction_games())
def test_the_actual_play_and_every_chain_agree_with_brute_force(keys):
    naive, actual, game = Naive(keys), tuple(keys["actual"]), Game(keys)
    heard, checked = naive.transcripts(), opened(hatopt.solve(keys)).checked
    knows_at = checked.result.knows_at
    for seat in range(naive.n):
        story = turns_story(game, seat)
        check_steps(naive, story, heard, heard[actual])
        check_chain(naive, story, heard, actual, seat)
        assert ("can reason" in explained(game, checked, seat=seat)["text"]) == bool(knows_at[naive.names[seat]])


@given(deduction_games())
def test_passing_agrees_with_brute_force(keys):
    keys = {key: value for key, value in keys.items() if key != "actual"}
    naive, story = Naive(keys), turns_story(Game(keys))
    heard = naive.transcripts()
    check_steps(naive, story, heard, ({},) * len(story.steps))
    assert sum(step.fallen for step in story.steps) == sum(map(any, heard.values()))


@pytest.mark.parametrize("bag", [[3, 2], [2, 2, 1], [3, 1, 1], [3, 2, 2], [4, 4]])
def test_counts_tell_what_brute_force_does(bag, monkeypatch):
    monkeypatch.setattr(classes, "_FEWEST_DEALS_IN_ONE_CLASS", 0)
    keys = {"mode": "deduction", "players": 4, "colors": len(bag), "bag": bag, "turns": "together", "rounds": 4}
    naive = Naive(keys)
    heard = naive.transcripts()
    for actual in {tuple(sorted(deal)) for deal in heard}:
        for seat in 0, 3:
            story = turns_story(Game(keys | {"actual": list(actual)}), seat)
            check_chain(naive, story, heard, actual, seat)
            for k, step in enumerate(story.steps):
                assert step.by_counts
                before = {tuple(sorted(deal)) for deal in heard if heard[deal][:k] == heard[actual][:k]}
                assert (step.before, step.named) == (len(before), heard[actual][k])


@pytest.mark.slow
@given(settings("deduction"), st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=1, max_size=3))
def test_dialogues_agree_with_brute_force(keys, claims):
    naive = Naive(keys)
    claims = [(seat % naive.n, knows) for seat, knows in claims]
    keys = {key: value for key, value in keys.items() if key != "turns"}
    game = Game(keys | {"dialogue": [f"{'not ' * (not knows)}knows(P{seat + 1})" for seat, knows in claims]})
    alive = [list(naive.chance)]
    for seat, knows in claims:
        alive.append([deal for deal in alive[-1] if knows != bool(rivals_of(naive, seat, deal, alive[-1]))])
    story = dialogue_story(game, next(iter(alive[-1]), None), 0)
    assert [(step.before, step.left) for step in story.steps] == [(len(a), len(b)) for a, b in pairwise(alive) if a]
    assert bool(story.chain or story.doubt) == bool(alive[-1])
    for link in story.chain:
        assert not rivals_of(naive, link.seat, link.deal, alive[link.number - 1])
        for rival in link.rivals:
            assert rival.deal in alive[rival.number - 1] and rival.deal not in alive[rival.number]
            assert (rival.speaker, not rival.would_know) == claims[rival.number - 1]
    text = " ".join(hatopt.explain(game).split())
    assert ("is the first that cannot be true" in text) == (not alive[-1])


def test_two_hundred_children_are_told_briefly(cli):
    told = cli("explain muddy -p n=200 -p k=100 --player P1 --json").json
    words = " ".join(told["text"].split())
    assert len(words) < 5000 and len(told["steps"]) == 101
    assert "The 100 muddy players know in round 100" in words
    assert "If I were clean, P2 would have seen 98 muddy and 101 clean, and said 'muddy' in round 99." in words


@pytest.mark.slow
def test_unbounded_numbers_get_a_chain(cli):
    words = cli("explain sum-50").words
    assert "If I had 10, C would have seen 10 on A and 20 on B, and known, against statement 3. So I have 50." in words


def test_solutions_share_a_fact(cli):
    assert "Front wears red." in cli("explain three-in-line").words


def test_a_bags_result_shows_a_fuller_bag_losing(cli):
    cli("bags --players 3 --colors 2 --max-count 3 -o bags.json")
    words = cli("explain bags.json").words
    assert "Take the bag of 3 red and 2 blue." in words
    assert "With a bag of 3 red and 3 blue, nobody ever knows" in words


def test_a_result_reads_as_its_game_unless_it_is_false(cli, tmp_path):
    cli("solve wall -o wall.json")
    assert cli("explain wall.json").out == hatopt.explain("wall") + "\n"
    path = tmp_path / "wall.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"value": "1/7"}))
    assert cli("explain wall.json").code == 1


@pytest.mark.parametrize(("line", "cause"), [("wall --player Zed", "Zed"), ("ebert --player P1", "`actual`")])
def test_a_bad_player_is_refused(cli, line, cause):
    outcome = cli(f"explain {line}")
    assert outcome.code == 2 and cause in outcome.err
