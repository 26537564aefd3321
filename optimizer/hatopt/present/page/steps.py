"""A deduction as steps to go through."""

from dataclasses import replace

from hatopt.deduction.named_deals import as_deal
from hatopt.deduction.stories.story import SAMPLE, Story, StoryStep
from hatopt.game.game import Game
from hatopt.present.phrases import counted, some
from hatopt.present.reasoning.ground_words import misfit_text
from hatopt.present.reasoning.names import counts_text, deal_text
from hatopt.present.reasoning.step_words import step_words
from hatopt.present.reasoning.telling import bag_text
from hatopt.results.kinds import BagsResult, DialogueResult, Result
from hatopt.rules.numbers import Json, size_text
from hatopt.rules.rules import Deal

MOST_STEPS = 200


def steps(story: Story, result: Result) -> Json | None:
    """A `lead`, and `frames`: the start, then what each turn or statement rules out."""
    game, named = story.game, result.solutions if isinstance(result, DialogueResult) else None
    solutions = [as_deal(game, each) for each in named or ()]
    # With no limit on the numbers, the story's steps hold only the small deals.
    larger = [deal for deal in solutions if story.up_to is not None and max(deal) > story.up_to]
    if not (told := [step for step in story.steps if step.before or larger]):
        return None
    shown, lead = [replace(step, before=step.before + len(larger)) for step in told], _lead(story, result, larger)
    if len(shown) > MOST_STEPS:
        lead += f" Only the first {MOST_STEPS} steps are shown."
    first, last = shown[0], shown[-1]
    solved = {each.counts for each in story.outlooks} if last.by_counts else set(solutions[:SAMPLE])
    lasting = {*solved, *(row for row in last.deals if row not in last.falling)}
    if game.rules.kind == "turns" and (deal := story.actual or story.stuck):
        lasting.add(_row(game, last, deal))
    opening = StoryStep(0, (), first.before, 0, first.deals, classes=first.classes)
    frames = [_frame(story, opening, first.before, lasting, set()) | {"text": "Nobody has spoken yet."}]
    for step, own in zip(shown[:MOST_STEPS], told):
        frame = _frame(story, step, first.before, lasting, solved if step is last else set())
        frames.append(frame | {"text": _text(story, own)})
    if larger and len(shown) <= MOST_STEPS:
        fit = some([deal_text(game, deal) for deal in larger[:SAMPLE]], len(larger))
        frames[-1]["text"] += f" Of the larger deals, {fit} {'fit' if larger[1:] else 'fits'} every statement."
    return {"lead": lead, "frames": frames}


def _text(story: Story, step: StoryStep) -> str:
    return " ".join([step_words(story, step), *(f"{misfit_text(story.game, step, each)}." for each in step.misfits)])


def _lead(story: Story, result: Result, larger: list[Deal]) -> str:
    if story.game.rules.kind == "dialogue":
        gives = ", or gives a value" if any(step.values for step in story.steps) else ""
        also = f", and {counted(len(larger), 'larger solution')}" if larger else ""
        limit = "" if story.up_to is None else f" Shown are those with no number above {story.up_to}{also}."
        return f"Each statement rules out deals{gives}.{limit}"
    if story.actual:
        return f"The actual deal is {deal_text(story.game, story.actual)}."
    bag = f"Take the {bag_text(story)}. " if isinstance(result, BagsResult) else ""
    return f"{bag}Each pass rules out deals."


def _row(game: Game, step: StoryStep, deal: Deal) -> Deal:
    """The deal as the step lists it."""
    if not step.by_counts:
        return deal
    hats = range(game.rules.low, game.rules.low + game.rules.sizes[0])
    return tuple(sum(deal[seat] == hat for seat in seats) for seats in step.classes for hat in hats)


def _frame(story: Story, step: StoryStep, total: int, lasting: set[Deal], solved: set[Deal]) -> Json:
    """`lasting` are some that no step rules out, since the step's own samples may hold none of them."""
    game, shown = story.game, sorted({*step.deals, *step.falling, *lasting})
    marks = dict.fromkeys(solved, "solution") | ({_row(game, step, story.actual): "actual"} if story.actual else {})
    known = ""
    if game.rules.kind == "turns" and not step.left:
        # Nobody can pass in any of these deals, so there is no pass to rule them out.
        speaker = game.players[step.speakers[0]] if len(step.speakers) == 1 else "somebody"
        step, known = (
            replace(step, fallen=0, falling=()),
            f", and {speaker} knows in {'each' if step.before > 1 else 'it'}",
        )
    return {
        "left": f"{size_text(step.left)} of {counted(total, step.unit)} left{known}",
        "share": step.left / total,
        "deals": [
            (
                counts_text(game, row, step.classes) if step.by_counts else deal_text(game, row),
                row in step.falling,
                marks.get(row),
            )
            for row in shown
        ],
        "more": size_text(step.before - len(shown)) if shown and step.before > len(shown) else None,
    }
