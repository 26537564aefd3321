"""A deduction's whole explanation: the steps, one player's chain and the outcome."""

from dataclasses import replace
from typing import assert_never

from hatopt.deduction.named_deals import as_deal
from hatopt.deduction.stories.story import Story
from hatopt.game.facts import has_full_sight, has_hats_alone
from hatopt.game.game import Game
from hatopt.present.nouns import hat_noun
from hatopt.present.phrases import counted, listing
from hatopt.present.reasoning.answers import unlisted_solutions
from hatopt.present.reasoning.cancelling_words import cancelling_words
from hatopt.present.reasoning.chain_words import chain_words, doubt_words, position_words
from hatopt.present.reasoning.count_words import outlook_words
from hatopt.present.reasoning.family_words import family_opening, family_verdict
from hatopt.present.reasoning.ground_words import heard_words, lists_left
from hatopt.present.reasoning.names import (
    brief,
    counts_text,
    deal_text,
    hat,
    is_worn,
    notation_words,
    step_noun,
    wearing,
    who,
)
from hatopt.present.reasoning.step_words import elided
from hatopt.present.solutions import solution_count_words
from hatopt.present.statement_words import condition_words
from hatopt.results.kinds import BagsResult, DeductionResult, DialogueResult

_MOST_INNER = 2
_MOST_RIVALS = 3


def story_words(story: Story, result: DeductionResult | DialogueResult | BagsResult, seat: int | None) -> list[str]:
    """The paragraphs that follow the answer. `seat` is the player whose reasoning was asked for."""
    match result:
        case DeductionResult():
            return _turns(story, result, seat)
        case DialogueResult():
            return _dialogue(story, result, seat)
        case BagsResult():
            return _bags(story, result)
        case _:
            assert_never(result)


def _opening(story: Story) -> list[str]:
    if not story.steps:
        return []
    game, first, noun = story.game, story.steps[0], hat_noun(story.game.rules)
    if first.by_counts:
        allowed = counted(first.before, "such count")
        groups = "; ".join(who(game, seats) for seats in first.classes)
        within = f" in each of these groups matters: {groups}" if len(first.classes) > 1 else " matters"
        what = "hats of each colour" if noun == "hat" else f"players with each {noun}"
        return [f"Only the number of {what}{within}. The rules allow {allowed}."]
    order = notation_words(game)
    if story.families:
        return [f"{family_opening(story)} {order}"]
    if story.up_to is not None:
        return [
            f"The players put no limit on the numbers. To show what each statement does, here is its effect on the "
            f"{counted(first.before, 'deal')} with no number above {story.up_to}. {order}"
        ]
    return [f"The rules allow {counted(first.before, 'deal')}. {order}"]


def _turns(story: Story, result: DeductionResult, seat: int | None) -> list[str]:
    game = story.game
    actual = [f"The actual deal is {brief(game, story.actual)}."] if story.actual and story.steps else []
    if induction := _induction(story):
        return induction if seat is None else [*induction, *chain_words(story)]
    if not (result.value or story.actual):
        secret = "deal" if game.rules.hatless else hat_noun(game.rules)
        return [
            f"In every deal, and for every player, more than one {secret} fits what they have to go on at the start. "
            "So everybody is sure to pass, and a pass tells nobody anything."
        ]
    opening = [*_opening(story), *actual]
    if not story.listed:
        opening.append(f"The deals are too many to list, so this tells only how many fall at each {step_noun(game)}.")
    secret = "only one fits" if game.rules.hatless else f"their {hat_noun(game.rules)} is the same in all that fit"
    method = (
        f"All keep track of the deals that are left, and a player knows when {secret} what they have to go on. "
        "So a pass tells everyone something: it rules out each deal in which that player would have known."
    )
    ending = [doubt_words(game, doubt) for doubt in story.doubts]
    if story.stuck and result.value and not story.actual:
        ending.append(f"In the deal {deal_text(game, story.stuck)}, for one, everybody passes every time.")
    reasoning = [] if story.doubt in story.doubts else _reasoning(story, seat)
    argument = [] if story.listed else _commonest_colour(game)
    return [*argument, *filter(None, [" ".join(opening)]), method, *elided(story), *reasoning, *ending]


def _induction(story: Story) -> list[str]:
    """The argument of the muddy children, if the game is theirs and lasts until they know."""
    if not story.floor:
        return []
    game, actual, (seats, color, least) = story.game, story.actual, story.floor
    count = sum(actual[seat] == color for seat in seats) if actual else len(seats)
    if game.script.rounds < (last := count - least + 1):
        return []
    name, among = hat(game, color), f"This is about {who(game, seats)} alone. " if len(seats) < game.n else ""

    def many(count: object) -> str:
        return wearing(game, str(count), name, count != 1)

    def seen(count: int) -> str:
        noun = f"{name} {'hat' if is_worn(game) else 'player'}"
        return f"only {counted(count, noun)}" if count else f"no {noun}"

    argument = (
        f"{among}All know that at least {many(least)}, so anyone who sees {seen(least - 1)} knows in round 1 that "
        f"{wearing(game, 'they', name, True)}. If nobody speaks, all learn that at least {many(least + 1)}, so anyone "
        f"who sees {seen(least)} knows in round 2. Each silent round raises the count by one, so if {many('k')}, "
        f"each of them sees one fewer and knows in round k{f' - {least - 1}' if least > 1 else ''}. "
        + (f"Here k is {count}." if actual else f"And k is at most {count}.")
    )
    if count == len(seats):
        return [argument]
    others = [each for each in game.rules.colors if each != name]
    end = "which they say in the next" if game.script.rounds > last else "but no round is left in which to say so"
    rest = (
        f"Anybody else sees {count}, and cannot tell whether k is {count} or {count + 1} until round {last}. The "
        f"answers in that round show that k is {count}, and so that {wearing(game, 'they', others, True)}, "
        f"{'but nothing ever tells them which' if others[1:] else end}."
    )
    return [argument, rest]


def _commonest_colour(game: Game) -> list[str]:
    """Why somebody knows, if all see all and speak one by one, and the bag is short of all colours but one."""
    bag, speakers = game.rules.bag, game.script.speakers
    one_by_one = sorted(speakers) == [(seat,) for seat in range(game.n)]
    if not (bag and one_by_one and has_hats_alone(game) and has_full_sight(game)) or sum(bag) - max(bag) >= game.n:
        return []
    name = hat(game, bag.index(max(bag)))
    return [
        f"The bag has too few of the other colours for all {game.n} players, so all know that "
        f"{wearing(game, 'somebody', name)}. If the first to speak sees no {name}, it must be their own. So a pass "
        f"tells all that {wearing(game, 'a later speaker', name)}. The same then goes for the second, and so on. "
        f"The last {name} in the order of speaking sees none among the later speakers, and so knows, if nobody has before."
    ]


def _reasoning(story: Story, seat: int | None) -> list[str]:
    """One player's chain. Unless it was asked for, a long one is cut short or left out, as it repeats the steps."""
    if (
        seat is None
        and story.game.rules.kind == "dialogue"
        and story.chain
        and len(story.chain[0].rivals) > _MOST_RIVALS
    ):
        return []
    if seat is None and not 0 < len(story.branches) <= _MOST_INNER:
        story = replace(story, chain=story.chain[:1], branches={})
    return chain_words(story)


def _dialogue(story: Story, result: DialogueResult, seat: int | None) -> list[str]:
    game = story.game
    solutions = [as_deal(game, named) for named in result.solutions or ()]
    heard = cancelling_words(game, story.cancelling) if story.cancelling else heard_words(story)
    # The question has already given the announcements, so with a reason for them all they need no steps.
    steps = [] if story.cancelling and not any(step.fallen for step in story.steps) else elided(story)
    asked = seat is not None or result.counterexample is not None
    unexplained = any(step.values for step in story.steps) and not story.cancelling
    reasoning = position_words(story) if asked or unexplained else []
    reasoning += [*(_reasoning(story, seat) if asked or not game.rules.unknowns else ()), *outlook_words(story)]
    if seat is not None and solutions and not reasoning:
        reasoning = [f"{game.players[seat]} has too many alternatives to go through one by one."]
    return [*_opening(story), *steps, *family_verdict(story, solutions), *heard, *_fitting(story, result), *reasoning]


def _fitting(story: Story, result: DialogueResult) -> list[str]:
    """A paragraph on the solutions, if `given` picks them or they have not been listed."""
    game, rules = story.game, story.game.rules
    last = next((step for step in reversed(story.steps) if step.fallen), None)
    told = story.families or (last and lists_left(game, last))
    if result.fails_at or (not rules.given and (told or (rules.claim and not last))):
        return []
    given = f"Only the reader is told that {condition_words(rules, rules.given)}. " if rules.given else ""
    deals = unlisted_solutions(game, result, 4 if result.solutions is None else 10)
    found = "; or ".join(deals) if result.solutions is None else listing(each.removeprefix("and ") for each in deals)
    found = f": {found}" if deals else ""
    return [f"{given}In all, that leaves {solution_count_words(result)}{found}."] if given or deals else []


def bag_text(story: Story) -> str:
    return f"bag of {counts_text(story.game, story.game.rules.bag or ())}"


def _bags(first: Story, result: BagsResult) -> list[str]:
    game, stories, paragraphs = first.game, first.bags, []
    if result.bags and stories:
        paragraphs = [f"Take the {bag_text(first)}.", *_opening(first), *elided(first)]
    if has_full_sight(game) and not stories:
        paragraphs += [
            f"If fewer than {game.n} hats lie outside the commonest colour, somebody wears that colour. Each pass then "
            "tells all that a later seat wears it, so the last such seat knows, if nobody has before.",
            "Otherwise the hats that a player sees never use up all those outside their own colour. Everyone always "
            "has a second possibility, so no pass tells anything, and nobody ever knows.",
        ]
    paragraphs += [
        f"With a {bag_text(story)}, nobody ever knows in the deal {deal_text(game, story.stuck)}."
        for story in stories
        if story.stuck
    ]
    return paragraphs
