"""What like players can tell from the counts that they see, in a dialogue."""

from collections.abc import Sequence

from hatopt.deduction.stories.story import Outlook, Story, StoryStep
from hatopt.game.game import Game
from hatopt.present.nouns import hat_noun
from hatopt.present.phrases import abridged, some
from hatopt.present.reasoning.names import counts_text, hat, wearing, who
from hatopt.rules.script import Seats

_MOST_LINES = 6


def outlook_lines(game: Game, step: StoryStep) -> list[str]:
    """Who would know their hat, and how, in the first counts that a statement rules out."""
    if not step.outlooks:
        return []
    counts = counts_text(game, step.outlooks[0].counts, step.classes)
    head = f"It would be false with {counts}{', for one' if step.fallen > 1 else ''}:"
    return [head, *_lines(game, step.outlooks, step.classes, "would ")]


def outlook_words(story: Story) -> list[str]:
    """A paragraph on who knows their hat in one solution, and how."""
    if not story.outlooks:
        return []
    game, classes = story.game, story.steps[0].classes
    when = "At the end" if story.outlooks_at > len(story.steps) else f"Just before statement {story.outlooks_at}"
    head = f"Take a solution with {counts_text(game, story.outlooks[0].counts, classes)}. {when}:"
    return ["\n".join([head, *_lines(game, story.outlooks, classes, "")])]


def _lines(game: Game, outlooks: Sequence[Outlook], classes: Sequence[Seats], would: str) -> list[str]:
    """Those who know come first."""
    lines = [_line(game, each, classes, would) for each in sorted(outlooks, key=lambda each: not each.knows)]
    return abridged(lines, _MOST_LINES, "- And so on for the others.")


def _line(game: Game, outlook: Outlook, classes: Sequence[Seats], would: str) -> str:
    own, seats, ending = hat(game, outlook.hat), outlook.seats, "" if would else "s"
    if len(seats) == 1:
        subject = f"{game.players[seats[0]]}, {wearing(game, 'who', own)},"
    else:
        subject = f"{'Anyone' if len(seats) == game.n else f'Any of {who(game, seats)}'} {wearing(game, 'who', own)}"
    seen = counts_text(game, outlook.seen, classes) if any(outlook.seen) else "nobody"
    noun = hat_noun(game.rules)
    fates: dict[int | None, list[str]] = {}
    for other, number in outlook.others:
        fates.setdefault(number, []).append(hat(game, other))
    start = f"- {subject} {would}see{ending} {seen}"
    if not outlook.knows:
        return f"{start}, and {would or 'does '}not know: their {noun} could also be {some(fates[None], last='or')}."
    reasons = [
        f"statement {number} has ruled out {some(hats)}"
        if number
        else f"the rules do not allow {some(hats, last='or')}"
        for number, hats in fates.items()
    ]
    return f"{start}, and {would}know{ending}: with that view, {some(reasons) if reasons else f'there is no other {noun}'}."
