"""What a sum of the announced values tells, and why the players learn no more."""

from collections.abc import Iterable

from hatopt.deduction.stories.story import Cancelling, Secrecy
from hatopt.game.game import Game
from hatopt.present.nouns import hat_noun, with_article
from hatopt.present.phrases import NUMBERS, capitalized, listing, parity
from hatopt.present.reasoning.names import brief, part_text, who


def cancelling_words(game: Game, found: Cancelling) -> list[str]:
    """A paragraph on the sum, and one on secrecy."""
    gone, uses = _names(game, found.cancelled), set(found.cancelled.values())
    times = NUMBERS[min(uses)] if len(uses) == 1 and min(uses) < len(NUMBERS) else "several"
    subject = f"Each of {gone}" if len(found.cancelled) > 1 else f"The value of {gone}"
    cancels = f"{subject} goes into {times} of them, and cancels out."
    return [f"{_recipe(found)} {cancels} {_meaning(game, found)}", _secrecy(game, found)]


def _name(game: Game, place: int) -> str:
    name = game.rules.parts[place].name
    return f"{name}'s {hat_noun(game.rules)}" if place < game.n else with_article(name)


def _names(game: Game, places: Iterable[int]) -> str:
    return listing(_name(game, place) for place in places)


def _recipe(found: Cancelling) -> str:
    def values(sign: int) -> str:
        numbers = [number for number, own in found.signs.items() if own == sign]
        return (
            f"the values from statements {listing(numbers)}"
            if numbers[1:]
            else f"the value from statement {numbers[0]}"
        )

    if found.modulus is None:
        return f"Take the XOR of {values(1)}: add them in binary, with no carries."
    start = f"Take {values(1)}, less {values(-1)}" if -1 in found.signs.values() else f"Add up {values(1)}"
    if found.modulus == 2:
        return f"{start}, and ask only whether the result is odd or even."
    return f"{start}, and keep the remainder after dividing by {found.modulus}." if found.modulus else f"{start}."


def _meaning(game: Game, found: Cancelling) -> str:
    start, (first, *others) = "So anybody who listens can work out", found.kept
    if found.is_their_sum:
        total = (" XOR " if found.modulus is None else " + ").join(_name(game, place) for place in found.kept)
        if not found.wraps:
            return f"{start} {total}: it is that result."
        if found.modulus == 2:
            return f"{start} whether {total} is odd or even: it is as that result is."
        return f"{start} the remainder of {total}: it is that result."
    if others or not found.totals:
        return f"So the result depends only on {_names(game, found.kept)}, and anybody who listens can work it out."
    cases: dict[object, list[str]] = {}
    for deal, number in found.totals.items():
        result = parity(number) if found.modulus == 2 else number
        cases.setdefault(result, []).append(part_text(game.rules, first, deal[first]))
    results = [f"{result} if {_name(game, first)} is {listing(own, 'or')}" for result, own in cases.items()]
    return f"So the result is {', '.join(results[:-1])}, and {results[-1]}. Anybody who listens can work it out."


def _secrecy(game: Game, found: Cancelling) -> str:
    secret, lines = _names(game, found.kept), [f"- {_doubt(game, found, each)}" for each in found.secrecy]
    leaks = [each.seat for each in found.secrecy if not each.no_more]
    safe = [each.seat for each in found.secrecy if each.no_more]
    subject = "no player can" if len(safe) == game.n else f"{who(game, safe)} cannot"
    heads = []
    if safe or not leaks:
        heads.append(f"Beyond that result and what they knew at the start, {subject} rule out anything about {secret}.")
    if leaks:
        heads.append(f"{who(game, leaks)} can learn more about {secret} than that result tells.")
    return "\n".join([" ".join(heads), *lines])


def _doubt(game: Game, found: Cancelling, secrecy: Secrecy) -> str:
    name, rules = game.players[secrecy.seat], game.rules
    if not secrecy.deals:
        return f"{name} always ends up knowing {_names(game, found.kept)}."
    first, second = secrecy.deals
    changed = [place for place in rules.shown if first[place] != second[place]]
    masks = [place for place in changed if place not in found.kept]
    named = any(rules.parts[p].size > 2 and (rules.parts[p].labels or rules.parts[p].values) for p in masks)
    if named or not secrecy.always:
        return f"{name} cannot tell {brief(game, first)} from {brief(game, second)}, for one."

    def change(place: int) -> str:
        what, size = _name(game, place), rules.parts[place].size
        if place in found.kept:
            return f"change {what} from {part_text(rules, place, first[place])} to {part_text(rules, place, second[place])}"
        step = (second[place] - first[place]) % size
        move = f"add {step} to {what}" if 2 * step <= size else f"take {size - step} from {what}"
        return f"turn {what} over" if size == 2 else f"{move} (wrapping round)"

    unseen = f"{name} does not see {listing((_name(game, place) for place in masks), 'or')}. " if masks else ""
    changes = listing(change(place) for place in sorted(changed, key=masks.__contains__))
    return f"{unseen}{capitalized(changes)}: all that {name} sees and hears stays the same."
