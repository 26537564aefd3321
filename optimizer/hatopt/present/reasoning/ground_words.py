"""Why deals fall, and what is left."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from hatopt.deduction.stories.story import Ground, Misfits, Sign, Story, StoryStep
from hatopt.expressions import evaluate
from hatopt.game.game import Game
from hatopt.present.nouns import hat_noun, having, secret_words, with_article
from hatopt.present.phrases import abridged, counted, listing, some
from hatopt.present.readings.texts import is_talk
from hatopt.present.reasoning.names import (
    answer,
    at_step,
    brief,
    deal_words,
    either,
    hat,
    in_order,
    is_worn,
    learnt,
    part_text,
    seen_text,
    view_text,
    who,
)
from hatopt.present.statement_words import known_words, statement, term_words
from hatopt.present.values import value_text
from hatopt.rules.dialogue import speech_of
from hatopt.rules.numbers import size_text
from hatopt.rules.rules import Deal
from hatopt.rules.script import Observe, Step
from hatopt.rules.syntax import Node, const, negation
from hatopt.runtime.errors import InputError

_MOST_GROUNDS = 6
_MOST_LEFT = 20
_MOST_GROUPS = 12


def _deals(game: Game, deals: tuple[Deal, ...], total: int, last: str = "and") -> str:
    """The first four, or all five rather than "1 more"."""
    return some([brief(game, deal) for deal in deals], total, 5 if total == 5 else 4, last)


def _view(game: Game, ground: Ground, role: bool = True) -> str:
    return view_text(game, ground.seat, ground.deal, "seeing", "being", role)


def knowing_words(game: Game, said: Step, ground: Ground, past: bool = False) -> str:
    """`would not know their hat`."""
    know = "have known" if past or ground.at_start else "know"
    known = known_words(game.rules, said, ground.seat, ground.path)
    return f"{'at the start ' if ground.at_start else ''}would {'' if ground.knows else 'not '}{know} {known}"


def why_words(game: Game, said: Step, ground: Ground, past: bool = False) -> str:
    """A clause on the deals that fit the view."""
    if not ground.witness:
        alike = _deals(game, ground.alike, ground.count)
        if ground.knows:
            return f"only {alike} {'fits' if ground.count == 1 else 'fit'}"
        return _two_values(game, said, ground) or f"{alike} {'both' if ground.count == 2 else 'all'} fit"
    might = f"the deal might be {brief(game, ground.witness)}"
    if not (inner := ground.inner):
        return might
    past, view = past or ground.at_start, re.sub("^being (?=told)", "", _view(game, inner))
    end = "" if inner.knows and not inner.witness else f": {why_words(game, said, inner, past)}"
    return f"{might}, where {game.players[inner.seat]}, {view}, {knowing_words(game, said, inner, past)}{end}"


def _two_values(game: Game, said: Step, ground: Ground) -> str | None:
    """`it is 36 in (1, 6, 6), but 48 in (1, 3, 4, 4)`, if the doubt is about the value of something."""
    about = speech.said if (speech := speech_of(said)) else statement(said)
    question = reduce(lambda node, place: node.args[place], ground.path, about.tree)
    if question.op != "knows_value" or is_talk(term := question.args[1]):
        return None
    if known_words(game.rules, said, ground.seat, ground.path) == secret_words(game.rules):
        return None
    with suppress(InputError):
        value = evaluate.function(replace(about, tree=term))
        cases = {value_text(game, term, value(hats=deal)): deal for deal in reversed(ground.alike)}
        if len(cases) > 1:
            return "it is " + ", but ".join(f"{own} in {brief(game, cases[own])}" for own in sorted(cases)[:2])
    return None


def ground_sentences(game: Game, step: StoryStep, lying: bool = False) -> list[str]:
    """The views in which a statement would be false, or a lie true. Those that go the same way are told together."""
    said, groups = game.script.steps[step.number - 1], dict[object, list[Ground]]()
    grounds = [ground for ground in step.grounds if ground.lying == lying]
    fallen = next((each.count for each in step.misfits if each.lying == lying), step.fallen)
    for ground in grounds:
        groups.setdefault((ground.seat, ground.path, ground.knows), []).append(ground)
    sentences, untold = [], fallen > sum(ground.struck for ground in grounds)
    for group in list(groups.values())[:_MOST_GROUNDS]:
        first = group[0]
        verdict = f"{game.players[first.seat]} {knowing_words(game, said, first)}"
        verdict = f"after what was heard, {verdict}" if first.heard else verdict
        views = [_view(game, ground, not step.misfits) for ground in group]
        if step.signs and statement(said).tree == negation(Node("knows", (const(first.seat),))):
            sentences.append(f"On {either([sign_words(game, sign) for sign in step.signs])}, {verdict}.")
        elif len(group) <= 2 and not (first.knows or untold):
            sentences += [
                f"On {view}, {verdict}: {why_words(game, said, ground)}." for view, ground in zip(views, group)
            ]
        else:
            alone = ", as just one deal fits" if game.rules.hatless and {each.count for each in group} == {1} else ""
            example = "" if first.knows else f" In the first case {why_words(game, said, first)}."
            sentences.append(f"On {either(views, untold)}, {verdict}{alone}.{example}")
    return sentences


def sign_words(game: Game, sign: Sign) -> str:
    """`seeing no red on P3 and P4`."""
    if not sign.among:
        return "seeing anything"
    if sign.least == len(sign.among):
        return f"seeing {seen_text(game, ((seat, sign.color) for seat in sign.among))}"
    if len(sign.among) == 2 and not sign.most and is_worn(game):
        return f"seeing {hat(game, sign.color)} on neither {' nor '.join(game.players[seat] for seat in sign.among)}"
    if not (sign.among[1:] or is_worn(game)):
        return f"seeing that {who(game, sign.among)} {having(game.rules, hat(game, sign.color), truth=False)}"
    count = f"exactly {sign.most}" if sign.least == sign.most else f"{sign.least} to {sign.most}"
    everyone = sign.among == tuple(game.sees[sign.seat])
    where = "" if everyone else f" {'among' if sign.among[1:] else 'on'} {who(game, sign.among)}"
    noun = "" if game.rules.colors else "wearing "
    return (
        f"seeing {count if sign.most else 'no' if game.rules.colors else 'nobody'} {noun}{hat(game, sign.color)}{where}"
    )


def example_words(story: Story, step: StoryStep) -> list[str]:
    """A sentence on one deal in which a lone speaker knows only thanks to what was said before."""
    game = story.game
    if len(step.speakers) != 1 or not step.signs or not (story.falls and step.left):
        return []
    (seat,) = step.speakers
    for deal in step.falling:
        seen = [deal[other] for other in game.sees[seat]]
        rivals = [own for own in story.falls if own[seat] != deal[seat] and [own[k] for k in game.sees[seat]] == seen]
        if len(rivals) == 1 and (fell := story.falls[rivals[0]]) and fell < step.number:
            return [
                f"In {brief(game, deal)}, for instance, the only other {hat_noun(game.rules)} for {game.players[seat]} "
                f"would give {brief(game, rivals[0])}, which fell {at_step(game, fell)}."
            ]
    return []


def misfit_lines(game: Game, step: StoryStep) -> list[str]:
    """What falls if the speaker is honest, and what if they lie."""
    speech, lines = speech_of(game.script.steps[step.number - 1]), []
    assert speech
    for misfits in step.misfits:
        role, truth, fact = ("lies", "false", "true") if misfits.lying else ("is honest", "true", "false")
        why = " ".join(ground_sentences(game, step, misfits.lying))
        deals = _deals(game, misfits.sample, misfits.count) if misfits.count <= 4 else counted(misfits.count, "deal")
        end = f". {why} That rules out {deals}" if why else f". That rules out {deals}, where it is {fact}"
        lines.append(f"- If {game.players[speech.seat]} {role}, this must be {truth}{end}.")
    if len(lines) == 1 and speech.lies and not speech.lies.fixed:
        other = "is honest" if step.misfits[0].lying else "lies"
        lines.append(f"- No deal in which {game.players[speech.seat]} {other} is ruled out.")
    return lines


def misfit_text(game: Game, step: StoryStep, misfits: Misfits) -> str:
    """Why those deals fall, as a sentence without its full stop."""
    why = misfit_words(game, game.script.steps[step.number - 1], misfits.lying, "would be", "this")
    return f"In {_deals(game, misfits.sample, misfits.count)}, {why}"


def misfit_words(game: Game, said: Step, lying: bool, be: str, what: str) -> str:
    """`A would be honest, yet this would be false`."""
    speech = speech_of(said)
    assert speech
    role, truth = ("a liar", "true") if lying else ("honest", "false")
    return f"{game.players[speech.seat]} {be} {role}, yet {what} {be} {truth}"


def speaker_words(game: Game, ground: Ground) -> str:
    """On what ground a speaker speaks or passes in the actual deal."""
    start = f"{game.players[ground.seat]} {view_text(game, ground.seat, ground.deal, 'sees', 'is')}"
    alike = _deals(game, ground.alike, ground.count, last="or")
    end = f'says "{answer(game, ground.seat, ground.deal)}"' if ground.knows else "passes"
    return f"{start}, which leaves {'only ' if ground.count == 1 else ''}{alike}, and so {end}."


def lists_fallen(game: Game, step: StoryStep) -> bool:
    return bool(step.falling) and step.fallen <= (4 if game.n <= 6 and not step.by_counts else 2)


def lists_left(game: Game, step: StoryStep) -> bool:
    """Whether the deals that are left are few enough to name, and do not follow from those that fall."""
    most = _MOST_LEFT if game.rules.kind == "dialogue" else _MOST_LEFT // 2
    few = step.left <= most and (game.rules.unknowns or game.n <= 6)
    return bool(step.kept and (step.left == 1 or (few and (step.misfits or not lists_fallen(game, step)))))


def left_words(game: Game, step: StoryStep) -> str:
    """What is left, to follow "leaving": a count, perhaps the deals, and what is newly settled in them all."""
    words = f"{counted(step.left, 'count') if step.by_counts else size_text(step.left)}."
    if lists_left(game, step):
        deals = listing(in_order(game, step.kept))
        if step.left == 1:
            return f"only {deals}."
        words = f"{step.left}: {deals}."
    settled = [
        place
        for place in game.rules.shown
        if len({deal[place] for deal in step.kept}) == 1
        and place not in step.named
        and any(deal[place] != step.kept[0][place] for deal in step.falling)
    ]
    if settled:
        words += f" In {'both' if step.left == 2 else 'all of them'}, {some(deal_words(game, step.kept[0], settled))}."
    return words


def grouped_lines(game: Game, step: StoryStep) -> list[str]:
    """If many deals are left in a dialogue, what the players can have been told in them."""
    return _grouped(game, step.kept) if step.fallen and len(step.kept) > _MOST_LEFT and not step.misfits else []


def _grouped(game: Game, deals: tuple[Deal, ...]) -> list[str]:
    """Of the two observations with the fewest values in these deals, each value of one with its values of the other."""
    observed = list(filter(None, (learnt(game, seat, "told") for seat in range(game.n))))[:_MOST_GROUPS]
    if len(observed) < 2:
        return []
    columns = [(about, [evaluate.function(about)(hats=deal) for deal in deals]) for about in observed]
    (first, keys), (second, values), *_ = sorted(columns, key=lambda column: len(set(column[1])))
    if len(set(keys)) > _MOST_GROUPS or first.text == second.text:
        return []
    groups: dict[evaluate.Value, list[str]] = {}
    for key, value in sorted(set(zip(keys, values)), key=lambda pair: [(len(str(v)), str(v)) for v in pair]):
        groups.setdefault(key, []).append(value_text(game, second.tree, value))
    one, other = term_words(game.rules, first), term_words(game.rules, second)
    lines = [
        f"- {one} is {value_text(game, first.tree, key)}, and {other} is {some(own, most=26, last='or')}."
        for key, own in groups.items()
    ]
    return ["So one of these holds:", *lines]


def heard_words(story: Story) -> list[str]:
    """What the announcements together give away, to somebody who hears nothing else."""
    game, lines = story.game, []
    public = [step.about.tree for step in game.script.steps if isinstance(step, Observe) and step.seats is None]
    whole = public[0] if len(public) == 1 else Node("tuple", tuple(public))
    heard = {
        deal: value_text(game, whole, values if public[1:] else values[0]) for deal, values in story.announced.items()
    }
    for place in game.rules.shown:
        part, options, groups = game.rules.parts[place], dict[str, set[int]](), dict[Deal, list[str]]()
        for deal, words in heard.items():
            options.setdefault(words, set()).add(deal[place])
        for words, values in sorted(options.items()):
            groups.setdefault(tuple(sorted(values)), []).append(words)
        lines += [
            f"- After {some(rows, last='or')}, {with_article(part.name)} is "
            f"{some([part_text(game.rules, place, value) for value in values], last='or')}."
            for values, rows in groups.items()
            if len(values) < len({deal[place] for deal in heard})
        ]
    head = "Taken in order, the announced values tell even an outsider this:"
    return ["\n".join([head, *abridged(lines, _MOST_GROUPS, "- And {} more such cases.")])] if lines else []
