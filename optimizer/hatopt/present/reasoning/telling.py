"""A deduction's whole explanation: the steps, one player's chain and the outcome."""

from typing import assert_never

from hatopt.deduction.named_deals import as_deal
from hatopt.deduction.stories.story import Story
from hatopt.game.facts import has_full_sight
from hatopt.game.game import Game
from hatopt.present.phrases import bracketed, counted
from hatopt.present.reasoning.answers import any_deal_words, unlisted_solutions
from hatopt.present.reasoning.chain_words import chain_words, position_words
from hatopt.present.reasoning.count_words import outlook_words
from hatopt.present.reasoning.ground_words import family_opening, family_verdict, heard_words
from hatopt.present.reasoning.names import counts_text, deal_text, who
from hatopt.present.reasoning.step_words import elided
from hatopt.present.solutions import solution_count_words
from hatopt.present.statement_words import condition_words
from hatopt.results.kinds import BagsResult, DeductionResult, DialogueResult


def story_words(story: Story, result: DeductionResult | DialogueResult | BagsResult, seat: int | None) -> list[str]:
    """The paragraphs that follow the answer. `seat` is the player whose reasoning was asked for."""
    match result:
        case DeductionResult():
            return _turns(story, result)
        case DialogueResult():
            return _dialogue(story, result, seat)
        case BagsResult():
            return _bags(story, result)
        case _:
            assert_never(result)


def _opening(story: Story) -> list[str]:
    if not story.steps:
        return []
    game, first = story.game, story.steps[0]
    if first.by_counts:
        allowed = counted(first.before, "such count")
        groups = "; ".join(who(game, seats) for seats in first.classes)
        within = f" in each of these groups matters: {groups}" if len(first.classes) > 1 else " matters"
        return [f"Only the number of hats of each colour{within}. The rules allow {allowed}."]
    order = f"Hats are listed in the order {who(game, range(game.n))}."
    if game.rules.unknowns:
        parts = [game.rules.parts[place] for place in game.rules.shown]
        lone_list = len(parts) == 1 and parts[0].tuples
        names = f"the list {parts[0].name}" if lone_list else bracketed(part.name for part in parts)
        return [f"The rules allow {counted(first.before, 'deal')}, each written as {names}."]
    if story.families:
        return [f"{family_opening(story)} {order}"]
    if story.up_to is not None:
        return [
            f"The players put no limit on the numbers. To show what each statement does, here is its effect on the "
            f"{counted(first.before, 'deal')} with no number above {story.up_to}. {order}"
        ]
    return [f"The rules allow {counted(first.before, 'deal')}. {order}"]


def _turns(story: Story, result: DeductionResult) -> list[str]:
    game, paragraphs = story.game, _opening(story)
    if not story.listed:
        paragraphs.append("They are too many to list, so this tells only how many fall at each turn.")
    if story.actual:
        paragraphs.append(f"The actual deal is {deal_text(game, story.actual)}.")
    secret = "only one of them fits" if game.rules.hatless else "their hat is the same in all of them that fit"
    paragraphs.append(
        f"All keep track of the deals that are left. A player knows when {secret} what that player has to go on. "
        "So a pass tells everyone something: it rules out each deal in which the player would have known."
    )
    paragraphs += elided(story)
    ending = [any_deal_words(game, result)] if story.actual else []
    if story.stuck and result.value and not story.actual:
        ending.append(f"In the deal {deal_text(game, story.stuck)}, for one, everybody passes every time.")
    return [*paragraphs, *chain_words(story), *ending]


def _dialogue(story: Story, result: DialogueResult, seat: int | None) -> list[str]:
    game = story.game
    solutions = [as_deal(game, named) for named in result.solutions or ()]
    reasoning = [*position_words(story), *chain_words(story), *outlook_words(story)]
    if seat is not None and solutions and not reasoning:
        reasoning = [f"{game.players[seat]} has too many alternatives to go through one by one."]
    verdicts = [*family_verdict(story, solutions), *heard_words(story), *_fitting(game, result)]
    return [*_opening(story), *elided(story), *verdicts, *reasoning]


def _fitting(game: Game, result: DialogueResult) -> list[str]:
    """A paragraph on the solutions, if the answer does not give them or `given` has picked them."""
    rules = game.rules
    given = f"Only the reader is told that {condition_words(rules, rules.given)}. " if rules.given else ""
    if not (deals := unlisted_solutions(game, result, 4 if result.solutions is None else 10)):
        return [f"{given}That leaves {solution_count_words(result)}."] if given and not result.fails_at else []
    found = "; or ".join(deals) if result.solutions is None else ", ".join(deals)
    return [f"{given}That leaves {solution_count_words(result)}: {found}."]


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
