"""Restates a game's rules in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from hatopt.game.game import Game
from hatopt.present.nouns import hat_noun, having, secret_words, with_article
from hatopt.present.phrases import counted, is_told, listing, seat_names, wearers_of
from hatopt.present.question.deals import deal_sentences
from hatopt.present.question.moves import move_sentences, numbers_words
from hatopt.present.question.scores import goal_sentences, score_words
from hatopt.present.question.sight import hearing_words, order_words, sight_words
from hatopt.present.statement_words import condition_words, dialogue_words, liar_words
from hatopt.results.kinds import BagsResult, Result
from hatopt.rules.numbers import exact_text
from hatopt.rules.prose import filled, has_word
from hatopt.rules.rules import Deal, Rules
from hatopt.rules.script import Act, Choose, Declare, Menu, Observe, Sharing, Step

_CONVENTIONS = {
    r"seat number|\bseat \S+'s": "Seats are numbered from 0.",
    r"binary \d at": "Binary places are numbered from 0, at the right.",
    r"items? (.{1,200}? )?at (the )?place": "Places in a list are numbered from 0.",
    r"\bXOR\b": "XOR adds in binary with no carry: 5 XOR 3 is 6.",
}
"""What a reader must be told if the words hold such a phrase."""
_ONE_RULE = {
    Sharing.CLOCKWISE: "All follow one rule, which tells the others apart only by how many seats further on they are.",
    Sharing.COUNTS: "All follow one rule, which counts what they see and hear, and cannot tell the others apart.",
}


def restate(game: Game, result: Result) -> tuple[str, str]:
    """A title, and the question."""
    rules, keys = game.rules, result.game
    if not isinstance(result, BagsResult):
        return heading(rules), question(rules)
    colors = counted(rules.sizes[0], "colour") if isinstance(keys["colors"], int) else listing(rules.colors)
    return "The largest bag that always wins", (
        f"{counted(game.n, 'player')} draw from a bag with {keys['min_count']} to {keys['max_count']} hats in each of "
        f"{colors}. {sight_words(rules, rules.script.sight)} {_declarations(rules)} "
        "With which bags does somebody always know?"
    )


def heading(rules: Rules, every_param: bool = False) -> str:
    """The title, with the params that it or the description names."""
    prose = f"{rules.title} {description(rules)}"
    params = ", ".join(
        f"{name} = {exact_text(value)}" for name, value in rules.params.items() if every_param or has_word(prose, name)
    )
    is_of_hats = not rules.hatless and hat_noun(rules) in ("hat", "number")
    return (rules.title or ("A hat game" if is_of_hats else "A game")) + (f" ({params})" if params else "")


def description(rules: Rules) -> str:
    return filled(rules.stored.get("description", ""), rules.params).strip()


def question(rules: Rules) -> str:
    """The deals, then each step of the script, and last what is asked. Numbered steps have a line each."""
    told = [*deal_sentences(rules), *_play(rules), *([score_words(rules)] if rules.score else [])]
    words = " ".join([*told, *(asked := list(_asked(rules)))])
    conventions = [sentence for phrase, sentence in _CONVENTIONS.items() if re.search(phrase, words)]
    return re.sub(r" *\n\s*", "\n", " ".join([*told, *conventions, *asked]))


def _play(rules: Rules) -> Iterator[str]:
    match steps := rules.script.steps:
        case ():
            yield "Nothing is said."
        case (Choose() as first, *_):
            yield from _choices(rules, first)
        case (Act(), *_):
            yield from _moves(rules)
        case (Declare(), *_):
            yield _declarations(rules)
        case _:
            yield from liar_words(rules)
            yield _dialogue(rules, steps)


def _turns(rules: Rules) -> str:
    turns, players = rules.script.speakers, rules.players
    if len(turns) == 1:
        return "all at once"
    if turns == tuple((seat,) for seat in range(len(players))):
        return f"one by one, {order_words(players)}"
    return f"in turn ({', then '.join(seat_names(players, seats) for seats in turns)})"


def _moves(rules: Rules) -> Iterator[str]:
    yield from move_sentences(rules)
    script = rules.script
    if script.choices:
        yield from _choices(rules, replace(script.choices[0], sharing=None), "After the moves they")
    if shared := [step for step in script.steps if isinstance(step, Act | Choose) and step.sharing]:
        names = dict.fromkeys(f'"{step.name}"' if isinstance(step, Act) else "the answers" for step in shared)
        yield f"For {listing(names)}, a{_ONE_RULE[cast(Sharing, shared[0].sharing)][1:]}"


def _choices(rules: Rules, first: Choose, who: str = "They") -> Iterator[str]:
    """Sentences on the `Choose` steps, which are all heard and shared as the first is."""
    script = rules.script
    yield f"{who} {_menus(script.menus, hat_noun(rules))}, {_turns(rules)}."
    if script.rounds > 1:
        yield f"There are {script.rounds} rounds in all: whoever passes is asked again in the next."
    if len(script.choices) > 1 or script.rounds > 1:
        yield hearing_words(rules, first.heard_by)
    if rules.right_when:
        several = ", for one of their guesses," if first.menus[0].picks else ""
        yield f"A player is right if{several} {condition_words(rules, rules.right_when)}."
    elif first.menus[0].picks:
        yield "A player is right if one of their guesses is."
    if first.sharing:
        yield _ONE_RULE[first.sharing]


def _menus(menus: Sequence[Menu], noun: str) -> str:
    first, picks = menus[0], [menu.picks for menu in menus]
    if first.picks:
        many = f"{first.picks} guesses each" if len(set(picks)) == 1 else f"{listing(picks)} guesses, by seat,"
        words = f"make {many} at their own {noun}"
    elif first.names_hat:
        words = f"guess their own {noun}"
    else:
        words = f"each say {numbers_words(first.values)}"
    return f"{words} or pass" if first.can_pass else words


def _declarations(rules: Rules) -> str:
    rounds = f", for {rules.script.rounds} rounds" if rules.script.rounds > 1 else ""
    secret = secret_words(rules) if rules.hatless else f"their own {hat_noun(rules)}"
    return f"They speak {_turns(rules)}{rounds}: each names {secret} if certain, and otherwise passes. All reason perfectly."


def _dialogue(rules: Rules, steps: Sequence[Step]) -> str:
    private = any(isinstance(step, Observe) and step.seats is not None for step in steps)
    return f"All reason perfectly. {'This happens' if private else 'All hear this'}, in order:\n{dialogue_words(rules, steps)}\n"


def _asked(rules: Rules) -> Iterator[str]:
    match rules.kind:
        case "strategy":
            yield from goal_sentences(rules)
        case "turns" if rules.actual:
            yield f"In fact {_actual(rules, rules.actual)}."
            runs_on = rules.script.rounds > 1 and rules.script.speakers[1:]
            yield f"Who knows, and {'at which turn, counting on through the rounds' if runs_on else 'when'}?"
        case "turns":
            yield "Does somebody always know?"
        case "dialogue":
            if rules.given:
                yield is_told("You alone are", f"that {condition_words(rules, rules.given)}.")
            if rules.claim:
                yield f"Must this then be true: {condition_words(rules, rules.claim)}?"
            elif not rules.unknowns and hat_noun(rules) == "state":
                yield "Who is what?"
            else:
                yield f"What can {secret_words(rules)} be?"


def _actual(rules: Rules, deal: Deal) -> str:
    n, facts = len(rules.players), []
    for hat, seats in wearers_of(enumerate(() if rules.hatless else deal[:n])).items():
        name, plural = str(rules.hat_name(hat)), bool(seats[1:])
        has = having(rules, name, plural) if rules.colors else f"{'have' if plural else 'has'} {name}"
        facts.append(f"{seat_names(rules.players, seats)} {has}")
    facts += (f"{with_article(rules.parts[k].name)} is {rules.parts[k].label(deal[k])}" for k in rules.shown if k >= n)
    return listing(facts) if len(facts) == len(rules.shown) else "; ".join(facts)
