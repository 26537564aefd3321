"""Why a plan of moves works, where the form of its rules gives a reason. Each claim is first tried in every deal."""

from collections.abc import Iterator, Sequence

import numpy as np

from hatopt.expressions.vectorize import Array
from hatopt.game.choices import Choice, Observation, choices_of, read_by
from hatopt.game.game import Game
from hatopt.game.plays import Plays, width_of
from hatopt.present.moves.stating import MOST_TRIED, Aim, Stated, names_own_hat, stated
from hatopt.present.moves.views import choice_noun, item_noun, owned
from hatopt.present.nouns import with_article
from hatopt.present.outcomes import is_won_or_lost
from hatopt.present.phrases import counted, listing, ordinal, seat_names
from hatopt.strategies.kinds import Moves
from hatopt.strategies.move_formulas import Total, is_copy
from hatopt.strategies.move_terms import Known, Term, sources_of


def move_reasons(game: Game, plan: Moves) -> list[str]:
    said = stated(game, plan)
    return [*_steering(said), *_copies(said), *_messages(said), *_hats_told(said), *_loops(said)]


def _steering(said: Stated) -> Iterator[str]:
    """How a player who knows the deal controls the next choice, which is another's."""
    plays, game = said.plan.plays, said.plan.plays.game
    if len(choices := choices_of(game)) != 2 or not _knows_more(plays, *choices):
        return
    first, second = choices
    if len(plays) * (width := width_of(game, first)) > MOST_TRIED:
        return
    ended, covered = said.plan.replayed(plays.branched(first), first)
    a, b, rule = game.players[first.seat], game.players[second.seat], said.rule_of(second)
    led_to = ended.made[second].numbers.reshape(len(plays), width)
    is_unheard = first.act and first.act.heard_by == ()
    if isinstance(rule, Total) and rule.terms[0].reading == "xor" and covered.all() and _xors(first, led_to):
        yield (
            f"Whatever the deal, if {a} chooses k, then the total that {b} works out is XORed with k: putting k in and taking it out "
            f"come to the same. So to turn a total t into a wanted number w, {a} chooses t XOR w, and the t's cancel."
        )
    elif is_unheard and covered.all() and width > 1 and (np.sort(led_to) == np.arange(width)).all():
        yield (
            f"Whatever the deal, {a}'s {width} options lead {b}'s rule to {width} different choices. So {a}, who "
            f"knows the deal, can steer {b} to any of them."
        )
    elif said.rule_of(first) is Aim.ENOUGH and is_won_or_lost(game.rules):
        yield (
            f"{b}'s rule is a code that both know. It is made so that in each of the {counted(len(plays), 'deal')} {a}, "
            f"who knows the deal, has an option that {b} reads rightly."
        )


def _copies(said: Stated) -> Iterator[str]:
    """Who copies a player who knows the deal."""
    game, found = said.plan.plays.game, dict[tuple[str, str], None]()
    for choice, rule in said.plan.formulas.items():
        if is_copy(rule) and rule.terms[0].reading == "value":
            made = sources_of(choice).get(rule.terms[0].source)
            if isinstance(made, list) and _knows_more(said.plan.plays, made[0], choice):
                found[game.players[made[0].seat], game.players[choice.seat]] = None
    for a, b in found:
        yield f"{a} knows the deal, and {b} copies {a}. So a choice of {a}'s is also a signal, which tells {b} what to choose next."


def _knows_more(plays: Plays, sender: Choice, reader: Choice) -> bool:
    """Whether just the first knows the deal, and is another player."""
    return sender.seat != reader.seat and Known(plays, sender).is_informed and not Known(plays, reader).is_informed


def _xors(first: Choice, led_to: Array) -> bool:
    """Whether each option is XORed into what follows."""
    if first.options != tuple(range(led_to.shape[1])):
        return False
    return bool((led_to ^ np.arange(led_to.shape[1]) == led_to[:, :1]).all())


def _unknowns(plays: Plays) -> Iterator[tuple[str, list[object]]]:
    """Each unknown and each of its items, by name, with its value in each deal."""
    for place, part in enumerate(plays.game.rules.unknowns, plays.game.n):
        values = [part.value(held + part.low) for held in plays.hats[:, place].tolist()]
        yield (name := with_article(part.name)), list(values)
        lists = [value for value in values if isinstance(value, tuple)]
        for k, items in enumerate(zip(*lists)):
            yield (
                f"the {ordinal(k)} {'item' if part.labels else item_noun(set(map(str, items)))} of {name}",
                list(items),
            )


def _messages(said: Stated) -> Iterator[str]:
    """The choices that always come out as an unknown, which their player learns only through another's move."""
    plays, game = said.plan.plays, said.plan.plays.game
    unknowns, found = list(_unknowns(plays)), []
    for choice in choices_of(game):
        if (
            any(each.seat != choice.seat for each in choice.inputs)
            and len(set(taken := plays.made[choice].listed())) > 1
        ):
            name = next((name for name, values in unknowns if values == taken), None)
            if name and not _is_seen(Known(plays, choice), taken):
                found.append(f"{owned(game.players[choice.seat], choice_noun(game, choice.act))} is always {name}")
    if found:
        yield f"The moves carry a message: {listing(found)}."


def _is_seen(known: Known, values: Sequence[object]) -> bool:
    """Whether the player observes just these values, or else the whole deal, whatever the others choose."""
    choice = known.choice
    others = [each for each in choice.inputs if each.seat != choice.seat]
    fixed = [
        key
        for key, own in sources_of(choice).items()
        if isinstance(own, Observation) and not read_by([own.about], others)
    ]
    return known.is_informed or any(known[own].tolist() == values for own in known.terms(True) if own.source in fixed)


def _hats_told(said: Stated) -> Iterator[str]:
    """How players come to know their own hats."""
    game, alike = said.plan.plays.game, dict[str, list[int]]()
    for group, rule in said.rules:
        if all(names_own_hat(said.plan, choice) and choice.seat not in choice.sees for choice in group):
            reasons = {_how_told(said, choice) for choice in group}
            if rule is Aim.OWN_HAT:
                reasons = {"with any other hat on you, what you see and hear could not have come about"}
            if len(reasons) == 1 and (reason := reasons.pop()):
                alike.setdefault(reason, []).extend(choice.seat for choice in group)
    for reason, seats in alike.items():
        who = f"{seat_names(game.players, seats)} {'are' if seats[1:] else 'is'}"
        yield f"{'Everyone is' if len(seats) == game.n else who} always right. You cannot see your hat, but {reason}."


def _how_told(said: Stated, guess: Choice) -> str | None:
    """From the first choice that the guess reads, and that was made from the guesser's hat."""
    rule, plays = said.rule_of(guess), said.plan.plays
    if rule is None or isinstance(rule, Aim):
        return None
    for term in rule.terms:
        if term.source.kind != "chosen" or not isinstance(made := sources_of(guess)[term.source], list):
            continue
        sender = next((each for each in made if _reads(plays.game, guess, term, each.seat)), None)
        if sender and term.reading in ("value", "on", "seat") and (sent := said.plan.formulas.get(sender)):
            name, hats = said.words[guess].name(term), [t for t in sent.terms if t.source.kind == "hats"]
            read = {seat for seat in sender.sees if any(_reads(plays.game, sender, own, seat) for own in hats)}
            if read == {guess.seat} and len(sent.terms) == 1:
                return f"{name} was made from it alone, and so gives it away"
            is_sum = isinstance(sent, Total) and sent.within and len(hats) == len(sent.terms)
            if is_sum and read - set(guess.sees) == {guess.seat}:
                return f"{name} tells a total of hats that has yours in it. You see the rest of those, so only one hat fits"
    return None


def _reads(game: Game, choice: Choice, term: Term, seat: int) -> bool:
    """Whether the term takes in what that seat has or chose."""
    return {"seat": term.at, "on": (choice.seat + term.at) % game.n}.get(term.reading, seat) == seat


def _loops(said: Stated) -> Iterator[str]:
    """Where all follow a shuffle of the seats from their own, and win just if its loops are short."""
    plays, game = said.plan.plays, said.plan.plays.game
    rounds = game.script.acts[-1].round or 0
    if rounds < 2 or len(choices := choices_of(game)) != rounds * game.n or not is_won_or_lost(game.rules):
        return
    seats = np.broadcast_to(np.arange(game.n), (len(plays), game.n))
    for name, values in _unknowns(plays):
        if not all(
            isinstance(value, tuple) and len(value) == game.n and set(value) == set(range(game.n)) for value in values
        ):
            continue
        at, home, follows = seats, np.zeros(seats.shape, bool), True
        for start in range(0, len(choices), game.n):
            follows &= [plays.made[each].listed() for each in choices[start : start + game.n]] == at.T.tolist()
            at = np.take_along_axis(np.array(values), at, axis=1)
            home |= at == seats
        if follows and (home.all(axis=1) == plays.scores().astype(bool)).all():
            yield (
                f"Each number in {name} points to a place, so the numbers form loops. A player who starts at their own "
                "place goes round their own loop, and its last number is their own. So the players do not take separate "
                f"chances: all succeed together just when no loop is longer than {rounds}, which is so in "
                f"{int(home.all(axis=1).sum()):,} of the {counted(len(plays), 'deal')}."
            )
