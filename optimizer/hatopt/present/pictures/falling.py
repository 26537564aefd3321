"""The deals that fall away at each turn or statement: one by one, or counted."""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from hatopt.deduction.stories.story import Story, StoryStep
from hatopt.present.phrases import listing, seat_names
from hatopt.present.pictures import style
from hatopt.present.pictures.paints import hat_color
from hatopt.present.pictures.picture import Picture, Sheet
from hatopt.present.pictures.style import INK, LINE, label, write
from hatopt.present.pictures.symbols import hat_key, hat_symbol
from hatopt.present.reasoning.names import step_noun
from hatopt.rules.rules import Deal, Rules

_MOST_DEALS = 64
_MOST_ROWS = 24
_LAST_ROWS = 3
"""The final steps are always shown, since that is where somebody comes to know."""
_CELL, _GAP = 0.21, 0.13
"""Inches for the height of a deal, and between two deals."""


def _label(story: Story, step: StoryStep) -> str:
    """What happens at the step. With no actual deal to follow, that is who knows in how many deals."""
    game, seats = story.game, sorted(step.named or step.speakers)
    name = f"{step_noun(game).capitalize()} {step.number}"
    effect = f"{_count(step.fallen)} out, {_count(step.left)} left"
    if game.rules.kind == "dialogue":
        return f"{name}: {effect}"
    several = len(seats) > 1
    who = label(seat_names(game.players, seats)) if len(seats) <= 3 else f"{len(seats)} players"
    if story.actual:
        verb = ("knows", "know") if step.named else ("passes", "pass")
        return f"{name}: {'all' if several and len(seats) == game.n else who} {verb[several]}. {effect}"
    if not step.fallen:
        return f"{name}: {'nobody knows' if several else f'{who} passes'}. {effect}"
    where = (
        f"{_counted(step.fallen, step.unit)}, leaving {_count(step.left)}" if step.left else f"every {step.unit} left"
    )
    return f"{name}: {'somebody' if several else who} knows in {where}"


def _count(count: int) -> str:
    return f"{count:,}" if count < 10**9 else f"≈{Decimal(count):.3g}"


def _counted(count: int, noun: str) -> str:
    return f"{_count(count)} {noun}{'' if count == 1 else 's'}"


def _scope(story: Story) -> str:
    if story.game.rules.kind == "dialogue":
        return "that each statement rules out" + ("" if story.up_to is None else f", among those up to {story.up_to}")
    noun = step_noun(story.game)
    return (
        f"that each {noun} of the actual deal rules out"
        if story.actual
        else f"in which somebody first knows, by {noun}"
    )


def _line(axes: "style.Axes", y: float, text: str, width: float) -> float:
    """Writes the text from that height down, and returns the height under it."""
    lines = style.wrapped(text, 1.08 * width)
    write(axes, 0, y, lines, ha="left", va="top")
    return y + LINE * len(lines.splitlines()) + 0.03


def deals_picture(story: Story) -> Picture | None:
    rules = story.game.rules
    if not rules.sizes or len(rules.shown) > 12 or story.game.deals_at_most > _MOST_DEALS**2:
        return None
    if not 0 < len(story.steps) <= _MOST_ROWS or not 0 < len(story.falls) <= _MOST_DEALS:
        return None
    order = listing(label(rules.parts[place].name) for place in rules.shown)
    alt = f"The deals {_scope(story)}, of {len(story.falls)} at first. Each deal shows {order}."
    return Picture("deals", style.titled(rules, "The deals"), alt, partial(_groups, story), any(story.falls.values()))


def _cell(rules: Rules, deal: Deal, place: int) -> tuple[str, str]:
    """The text and the colour of one place in a deal."""
    if place < len(rules.players):
        return hat_symbol(rules, deal[place]), hat_color(rules, deal[place])
    return label(rules.parts[place].label(deal[place])), "#ffffff"


def _groups(story: Story, axes: "style.Axes", room: float) -> Sheet:
    """Under each step the deals that fall there, in as many lines as they need."""
    rules, y = story.game.rules, 0.0
    cells = {deal: [_cell(rules, deal, place) for place in rules.shown] for deal in story.falls}
    widths = [max(_CELL, style.breadth(text for text, _ in column) + 0.07) for column in zip(*cells.values())]
    pitch = sum(widths) + _GAP
    across = max(1, int((min(room, 6.4) - 0.1 + _GAP) / pitch))
    width = max(min(across, len(cells)) * pitch - _GAP, 3.3)
    groups: dict[int | None, list[Deal]] = {step.number: [] for step in story.steps}
    for deal in sorted(cells, key=lambda deal: [deal[place] for place in rules.shown]):
        groups.setdefault(story.falls[deal], []).append(deal)
    labels: dict[int | None, str] = {step.number: _label(story, step) for step in story.steps}
    for number, deals in groups.items():
        y = _line(axes, y, labels.get(number, "Left at the end"), width)
        for k, deal in enumerate(deals):
            corner = k % across * pitch, y + k // across * (_CELL + 0.09)
            _deal(axes, *corner, cells[deal], widths, deal == rules.actual)
        y += -(-len(deals) // across) * (_CELL + 0.09) + 0.08
    actual = {"the actual deal": {"marker": "s", "mfc": "none", "mec": style.ORANGE, "mew": 2}} if rules.actual else {}
    return Sheet(*style.in_inches(axes, 0, 0, width, y - 0.1), hat_key(rules) | actual)


def _deal(
    axes: "style.Axes", x: float, y: float, cells: list[tuple[str, str]], widths: list[float], actual: bool
) -> None:
    lefts = [x + sum(widths[:k]) for k in range(len(widths))]
    if actual:
        style.boxes(axes, [(x - 0.04, y - 0.04, sum(widths) + 0.08, _CELL + 0.08, style.ORANGE)], style.ORANGE)
    style.boxes(axes, ((left, y, wide, _CELL, fill) for left, wide, (_, fill) in zip(lefts, widths, cells)), style.GREY)
    for left, wide, (text, fill) in zip(lefts, widths, cells):
        write(axes, left + wide / 2, y + _CELL / 2, text, color=style.ink_on(fill))


def turns_picture(story: Story) -> Picture | None:
    if not (steps := [step for step in story.steps if step.before]):
        return None
    noun = steps[0].unit
    alt = f"The {noun}s {_scope(story)}. It starts from {_counted(steps[0].before, noun)}."
    if story.up_to is not None and len(steps) > 1 and not steps[-1].left:
        alt += f" Statement {steps.pop().number} is not shown, since no deal so small fits it."
    if len(steps) > _MOST_ROWS:
        alt += f" {_MOST_ROWS} of the {len(steps):,} steps are shown."
        spread = _MOST_ROWS - _LAST_ROWS
        steps = [steps[k * (len(steps) - _LAST_ROWS) // spread] for k in range(spread)] + steps[-_LAST_ROWS:]
    teaches = len(steps) > 1 and any(step.fallen for step in steps)
    return Picture(
        "turns", style.titled(story.game.rules, "The deals left"), alt, partial(_bars, story, steps), teaches
    )


def _bars(story: Story, steps: Sequence[StoryStep], axes: "style.Axes", room: float) -> Sheet:
    width, y = min(room, 3.7) - 0.1, 0.0
    for step in steps:
        y = _line(axes, y, _label(story, step), width)
        left, fallen = (count / steps[0].before * width for count in (step.left, step.fallen))
        axes.barh(y, left, 0.14, align="edge", color=style.BLUE)
        axes.barh(y, fallen, 0.14, left, align="edge", color=style.ORANGE, hatch="///", edgecolor=INK, lw=0)
        y += 0.25
    gone = "out" if story.actual or story.game.rules.kind == "dialogue" else "somebody knows"
    key = {"left": {"marker": "s", "mfc": style.BLUE}, gone: {"marker": "s", "mfc": style.ORANGE}}
    return Sheet(*style.in_inches(axes, 0, 0, width, y - 0.1), key)
