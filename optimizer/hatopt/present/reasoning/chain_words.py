"""One player's own reasoning, in words."""

from hatopt.deduction.stories.story import Doubt, Link, Position, Rival, Story
from hatopt.expressions import evaluate
from hatopt.game.game import Game
from hatopt.present.nouns import hat_noun
from hatopt.present.phrases import counted, listing, some
from hatopt.present.readings.reading import Reading
from hatopt.present.readings.texts import call_of
from hatopt.present.reasoning.ground_words import knowing_words, misfit_words
from hatopt.present.reasoning.names import (
    answer,
    at_step,
    brief,
    deal_text,
    hat,
    is_worn,
    seen_text,
    step_noun,
    view_text,
    wearing,
)
from hatopt.present.statement_words import announced_text, statement
from hatopt.rules.dialogue import speech_of

_DEEPEST = 5
_DEEPEST_TREE = 10


def chain_words(story: Story) -> list[str]:
    game = story.game
    if not story.chain:
        return [doubt_words(game, story.doubt)] if story.doubt else []
    first, *inner = story.chain
    name = game.players[first.seat]
    if game.rules.kind == "turns":
        when = at_step(game, first.number).capitalize()
    else:
        moment = f"by statement {first.number}" if first.number <= len(game.script.steps) else "at the end"
        when = f"In the deal {deal_text(game, first.deal)}, {moment},"
    thoughts = [f"{game.players[link.seat]} would have thought: {_thought(story, link)}" for link in inner]
    head = f"{when} {name} can reason: {_thought(story, first)}"
    if story.branches and len(story.chain) <= _DEEPEST_TREE:
        return ["\n".join([head, *_tree(story, first, 0, set())])]
    if len(story.chain) > _DEEPEST:
        gap = f"And so on, through {counted(len(inner) - 3, 'more supposition')}, each inside the last, until:"
        thoughts = [*thoughts[:2], gap, thoughts[-1]]
    lines = [f"{'  ' * depth}- {thought}" for depth, thought in enumerate(thoughts)]
    return ["\n".join([head, *lines])]


def _tree(story: Story, link: Link, depth: int, shown: set[Rival]) -> list[str]:
    """Under each supposition, how the other player would have known. None is given twice."""
    game, lines = story.game, []
    for rival in link.rivals:
        if rival not in shown and (inner := story.branches.get(rival)):
            shown.add(rival)
            start = f"{'  ' * depth}- In {brief(game, inner.deal)}, {game.players[inner.seat]} would have thought:"
            lines += [f"{start} {_thought(story, inner)}", *_tree(story, inner, depth + 1, shown)]
    return lines


def position_words(story: Story) -> list[str]:
    """What each player has to go on in one deal of a dialogue."""
    if not story.positions:
        return []
    lines = [f"- {_position(story.game, position)}" for position in story.positions]
    return ["\n".join([f"In the deal {deal_text(story.game, story.positions[0].deal)}:", *lines])]


def _position(game: Game, position: Position) -> str:
    name = game.players[position.seat]
    heard = [f"{announced_text(game, number, value)} at statement {number}" for number, value in position.heard.items()]
    start = f"{name} {view_text(game, position.seat, position.deal, 'sees', 'is')}"
    if heard:
        start += f", then hears {listing(heard)}"
    if position.possible == 1:
        return f"{start}. At the end {name} knows the whole deal."
    deals = some([brief(game, deal) for deal in position.sample], position.possible, 4)
    return f"{start}. At the end {name} holds {counted(position.possible, 'deal')} possible: {deals}."


def _thought(story: Story, link: Link) -> str:
    game = story.game
    own, hatless = answer(game, link.seat, link.deal), game.rules.hatless
    seen = f"I {view_text(game, link.seat, link.deal, 'see', 'am')}"
    if not link.rivals:
        left = "one deal" if hatless else f"{own} for me"
        return f'"{seen}. The rules then leave only {left}."'
    if not (link.unlisted or hatless):
        options = sorted({link.deal[link.seat], *(rival.deal[link.seat] for rival in link.rivals)})
        seen += f", so {wearing(game, 'I', [hat(game, value) for value in options])}"
    parts = [_rival(game, story, link, rival) for rival in link.rivals]
    if link.unlisted:
        which = "" if hatless else f" with another {hat_noun(game.rules)} for me"
        parts.append(f"What was said also rules out {counted(link.unlisted, 'other deal')}{which}.")
    return f'"{seen}. {" ".join(parts)} So {own if hatless else wearing(game, "I", own)}."'


def _rival(game: Game, story: Story, link: Link, rival: Rival) -> str:
    hidden = [(seat, rival.deal[seat]) for seat in range(game.n) if seat not in (link.seat, *game.sees[link.seat])]
    supposing = f"If {wearing(game, 'I', hat(game, rival.deal[link.seat]), supposed=True)}"
    if hidden:
        supposing += f", {'with' if is_worn(game) else 'supposing'} {seen_text(game, hidden)}"
    if game.rules.unknowns:
        supposing = f"If the deal were {brief(game, rival.deal)}"
    if rival.speaker is None:
        if (speech := speech_of(said := game.script.steps[rival.number - 1])) and speech.lies:
            lying = bool(evaluate.function(speech.lies)(hats=rival.deal))
            return f"{supposing}, {misfit_words(game, said, lying, 'would have been', f'statement {rival.number}')}."
        against = f"against statement {rival.number}"
        if not (ground := rival.ground):
            reading = Reading.of(game.rules, statement(said))
            tree = call_of(reading.tree)[1][1] if speech else reading.tree
            return f"{supposing}, it would follow that {reading.clause(tree, False)}, {against}."
        view = view_text(game, ground.seat, ground.deal, "seeing", "being")
        return (
            f"{supposing}, {game.players[ground.seat]}, {view}, {knowing_words(game, said, ground, True)}, {against}."
        )
    name = "I" if rival.speaker == link.seat else game.players[rival.speaker]
    start = f"{supposing}, {name} would have {view_text(game, rival.speaker, rival.deal, 'seen', 'been')}, and"
    if game.rules.kind == "dialogue":
        return f"{start} {'known' if rival.would_know else 'not known'}, against statement {rival.number}."
    spoke = rival.speaker in story.steps[rival.number - 1].named
    would = f"said '{answer(game, rival.speaker, rival.deal)}'" if rival.would_know else "passed"
    if game.rules.hatless and rival.would_know:
        would = "known"
    did = f"said '{answer(game, rival.speaker, story.actual)}'" if spoke and story.actual else "passed"
    return f"{start} {would} {at_step(game, rival.number)}. But {name} {did}."


def doubt_words(game: Game, doubt: Doubt) -> str:
    name = game.players[doubt.seat]
    where = "" if game.rules.hatless else f", in which {wearing(game, name, hat(game, doubt.other[doubt.seat]))},"
    if game.rules.kind == "turns":
        start, heard = f"{name} never finds out", f"all that {name} has heard by their last {step_noun(game)}"
    else:
        start, heard = f"In the deal {deal_text(game, doubt.deal)}, {name} does not know at the end", "every statement"
    return f"{start}: the deal {deal_text(game, doubt.other)}{where} looks the same and fits {heard}."
