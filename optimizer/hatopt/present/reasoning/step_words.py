"""Turns and statements in words."""

from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import groupby

from hatopt.deduction.stories.story import Ground, Insight, Story, StoryStep
from hatopt.game.game import Game
from hatopt.present.nouns import hat_noun
from hatopt.present.phrases import abridged, counted, listing, some
from hatopt.present.reasoning.count_words import outlook_lines
from hatopt.present.reasoning.family_words import family_words
from hatopt.present.reasoning.ground_words import (
    example_words,
    ground_sentences,
    grouped_lines,
    left_words,
    lists_fallen,
    misfit_lines,
    sign_words,
    speaker_words,
)
from hatopt.present.reasoning.names import answer, brief, counts_text, either, hat, seen_text, step_noun, view_text, who
from hatopt.present.statement_words import repeat_words, statement_words
from hatopt.present.values import value_text
from hatopt.rules.dialogue import first_spoken, speech_of
from hatopt.rules.rules import Deal
from hatopt.rules.script import Observe, Seats

_MOST_STEPS = 12
_MOST_INSIGHTS = 4
_MOST_VALUES = 6
_MOST_REPEATS = 4


def elided(story: Story) -> list[str]:
    """A paragraph for each step, with the middle of a long run summed up."""
    steps = [step for step in story.steps if step.before or story.families]
    noun = step_noun(story.game).capitalize()
    firsts = first_spoken(story.game.script.steps) if story.game.rules.kind == "dialogue" and not story.families else []

    def is_repeat(step: StoryStep) -> bool:
        return bool(firsts) and firsts[step.number - 1] < step.number

    def in_full(run: list[StoryStep]) -> str:
        return _repeats(story.game, run, firsts) if is_repeat(run[0]) else _in_full(story, run[0])

    runs = [list(run) for _, run in groupby(steps, lambda step: None if is_repeat(step) else step.number)]
    if len(runs) <= _MOST_STEPS:
        return list(map(in_full, runs))
    middle = [step for run in runs[3:-3] for step in run]
    known = {seat for run in runs[:3] for seat in run[0].named}
    new = sorted({seat for step in middle for seat in step.named} - known)
    secret = "the unknowns" if story.game.rules.hatless else f"their {hat_noun(story.game.rules)}"
    naming = f", and {counted(len(new), 'more player')} can name {secret}" if new else ""
    fallen = counted(sum(step.fallen for step in middle), _unit(middle[0]))
    gap = f"{noun}s {middle[0].number} to {middle[-1].number} go the same way, and rule out {fallen}{naming}."
    return [*map(in_full, runs[:3]), gap, *map(in_full, runs[-3:])]


def _repeats(game: Game, run: Sequence[StoryStep], firsts: Sequence[int]) -> str:
    """Statements that repeat earlier lines, with what each rules out."""
    head = repeat_words([step.number for step in run], [firsts[step.number - 1] for step in run])
    if not (telling := [step for step in run if step.fallen]):
        return f"{head}. That rules out nothing."
    lines = [f"- Statement {step.number} {_falling(game, step)}" for step in telling]
    lines = [*abridged(lines[:-1], _MOST_REPEATS, "- And so on, through {} more."), lines[-1]]
    if len(telling) < len(run):
        lines.append("- The rest rule out nothing.")
    lead = f"{head}. The same words can tell more, as the players have learned more in between."
    return "\n".join([lead, *lines])


def _in_full(story: Story, step: StoryStep) -> str:
    game = story.game
    if story.families:
        return f"{_heading(game, step)} {family_words(game, story.families[step.number - 1])}"
    if game.rules.kind == "turns":
        return step_words(story, step)
    if step.misfits:
        left = (
            f"Of {counted(step.before, 'deal')}, that leaves {left_words(game, step)}"
            if step.left
            else "No deal is left."
        )
        return "\n".join([_heading(game, step), *misfit_lines(game, step), left])
    if len(reasons := ground_sentences(game, step)) > 1:
        lines = [_heading(game, step), *(f"- {reason}" for reason in reasons), f"That {_falling(game, step)}"]
    else:
        lines = [step_words(story, step)]
    return "\n".join([*lines, *outlook_lines(game, step), *grouped_lines(game, step)])


def _heading(game: Game, step: StoryStep) -> str:
    if game.rules.kind == "turns":
        return f"{step_noun(game).capitalize()} {step.number}."
    return f"Statement {step.number}. {statement_words(game.rules, game.script.steps[step.number - 1])}."


def step_words(story: Story, step: StoryStep) -> str:
    game = story.game
    words = _turn(story, step) if game.rules.kind == "turns" else _statement(story, step)
    if story.families:
        words += " " + family_words(game, replace(story.families[step.number - 1], links=()))
    return f"{_heading(game, step)} {words}"


def _insight_view(game: Game, insight: Insight, classes: Sequence[Sequence[int]]) -> str:
    if insight.deal:
        return view_text(game, insight.seats[0], insight.deal, "seeing", "being")
    counts = insight.seen_counts
    return f"seeing {counts_text(game, counts, classes) if counts else seen_text(game, insight.seen or ())}"


def _insights(game: Game, step: StoryStep, known: Set[int] = frozenset()) -> list[str]:
    """Sentences on the views in which a speaker would know, but for those who are already `known` to."""
    cases: dict[Seats, dict[int, list[str]]] = {}
    insights = [each for each in step.insights if not set(each.seats) <= known]
    most = _MOST_VALUES if game.rules.hatless else _MOST_INSIGHTS
    more = len(insights) > most and not step.signs
    for sign in step.signs if insights else ():
        cases.setdefault((sign.seat,), {})[sign.hat] = [sign_words(game, sign)]
    for each in () if step.signs else insights[: _MOST_INSIGHTS if more else most]:
        cases.setdefault(each.seats, {}).setdefault(each.hat, []).append(_insight_view(game, each, step.classes))
    sentences = []
    for seats, views in cases.items():
        subject = (
            "Anyone" if len(seats) == game.n > 1 else f"Any of {who(game, seats)}" if seats[1:] else who(game, seats)
        )
        if game.rules.hatless:
            sentences.append(f"{subject} would know on {either(views[0], more)}, as just one deal fits.")
            continue
        answers = "; and ".join(_on_view(hat(game, value), either(own)) for value, own in views.items())
        sentences.append(f"{subject} would say {answers}{', among other cases' if more else ''}.")
    return sentences


def _on_view(said: str, view: str) -> str:
    if view == "seeing anything":
        return f'"{said}" whatever they see'
    return f'"{said}", {view}' if view.startswith("seeing nobody") else f'"{said}" on {view}'


def _unit(step: StoryStep) -> str:
    return "count" if step.by_counts else "deal"


def _falling(game: Game, step: StoryStep) -> str:
    """What is ruled out and what is left, to follow a subject."""
    if not step.fallen:
        return "rules out nothing."
    if not step.left:
        last = "the last one" if step.before == 1 else f"all {counted(step.before, _unit(step))} that were left"
        return f"rules out {last}."
    names = [
        f"({counts_text(game, row, step.classes)})" if step.by_counts else brief(game, row) for row in step.falling
    ]
    fallen = listing(names) if lists_fallen(game, step) else counted(step.fallen, _unit(step))
    return f"rules out {fallen}, leaving {left_words(game, step)}"


def _turn(story: Story, step: StoryStep) -> str:
    """One turn, as it sounds in the actual deal if that is followed, or else if all pass."""
    game, earlier = story.game, story.steps[: step.number - 1]
    alone = game.players[step.speakers[0]] if len(step.speakers) == 1 else None
    if not (step.fallen or step.named):
        subject = f"{alone} cannot know" if alone else "No speaker can know"
        return f"{subject} in any deal that is left, so passing tells nothing."
    if not story.actual:
        outcome = f"If {f'{alone} passes' if alone else 'nobody speaks'}, that {_falling(game, step)}"
        views = _insights(game, step) + example_words(story, step)
        last = "That covers every deal that is left." if views else "Somebody knows in every deal that is left."
        return " ".join([*views, outcome if step.left else last])
    known = {seat for each in earlier for seat in each.named}
    said = _said(game, step, story.actual, known, {ground for each in earlier for ground in each.grounds})
    if not step.fallen:
        return said
    # With no hats, whoever speaks names the whole deal, so other views no longer matter.
    views = [] if game.rules.hatless and step.named else _insights(game, step, known)
    return " ".join([*views, said, f"That {_falling(game, step)}"])


def _said(game: Game, step: StoryStep, actual: Deal, known: Set[int], told: Set[Ground]) -> str:
    """Who speaks for the first time and who passes, on what ground unless that has been `told` before."""
    new = [seat for seat in step.named if seat not in known]
    silent = [seat for seat in step.speakers if seat not in step.named]
    passes_alone = silent and not step.speakers[1:] and game.script.observed(silent[0])
    grounds = [each for each in step.grounds if each.seat in new or (passes_alone and each not in told)]
    sayers: dict[str, list[int]] = {}
    for seat in (seat for seat in new if not grounds):
        sayers.setdefault(answer(game, seat, actual), []).append(seat)
    parts = [f'{who(game, seats)} {"say" if seats[1:] else "says"} "{value}"' for value, seats in sayers.items()]
    sentences = [speaker_words(game, ground) for ground in grounds] + ([f"{some(parts)}."] if parts else [])
    if not new and step.named:
        sentences.append(f"{who(game, list(step.named))} {'answer' if len(step.named) > 1 else 'answers'} as before.")
    if silent and (step.speakers[1:] or not grounds):
        passing = f"{who(game, silent)} {'pass' if silent[1:] else 'passes'}."
        sentences.append("Nobody speaks." if silent[1:] and not step.named else passing)
    return " ".join(sentences)


def _observation(game: Game, step: StoryStep, said: Observe) -> str:
    listener = "Everyone hears" if said.seats is None else f"As all know, {who(game, said.seats)} alone hears"
    values = [value_text(game, said.about.tree, value) for value in step.values[:_MOST_VALUES]]
    if len(step.values) == 1:
        return f"{listener} the value. It is {values[0]} in every deal that is left, so it tells nothing."
    options = listing([*values, "another"] if len(step.values) > _MOST_VALUES else values, "or")
    why = (
        "" if step.heard else " That rules out no deal, but whoever hears it can tell apart deals in which it differs."
    )
    return f"{listener} the value: {options}.{why}"


def _statement(story: Story, step: StoryStep) -> str:
    game = story.game
    if isinstance(said := game.script.steps[step.number - 1], Observe):
        return _observation(game, step, said)
    if story.up_to is not None:
        return f"Among these small deals, it {_falling(game, step)}"
    if not step.fallen:
        return "That is so in every deal that is left." if not speech_of(said) else "That rules out nothing."
    lead = [] if step.misfits else (ground_sentences(game, step) or _insights(game, step)) + example_words(story, step)
    if step.speakers and not (lead or step.insights or step.heard or step.misfits):
        lead.append(f"In no deal that is left does {listing((game.players[s] for s in step.speakers), 'or')} know.")
    return " ".join([*lead, f"{'That' if step.grounds or not lead else 'The statement'} {_falling(game, step)}"])
