"""The deals that are left when the numbers have no limit, as the multiples of a few."""

from hatopt.deduction.stories.story import Families, Story
from hatopt.game.game import Game
from hatopt.present.phrases import listing
from hatopt.present.reasoning.names import brief
from hatopt.present.statement_words import statement
from hatopt.rules.rules import Deal
from hatopt.rules.syntax import Node, place

_MOST_LINKS = 20


def family_words(game: Game, found: Families) -> str:
    name, roots = game.players[found.seat], listing(brief(game, root) for root in found.roots)
    if not found.roots:
        return f"In no deal that is left would {name} know."
    outcome = "so only these can be left" if found.knows else "so these are ruled out"
    lines = [f"Of all the deals that are left, {name} would know in just the multiples of {roots}, {outcome}."]
    for link in found.links[:_MOST_LINKS]:
        others = [f"{brief(game, rival.deal)}, which fell at statement {rival.number}" for rival in link.rivals]
        why = f"the rules leave {name} no number but {link.deal[link.seat]}"
        if others:
            why = f"{name}'s other possible number would give {'; or '.join(others)}"
            if link.unlisted:
                why += f"; or one of {link.unlisted} more that fell too"
        lines.append(f"- In {brief(game, link.deal)}, {why}.")
    return "\n".join(lines)


def family_opening(story: Story) -> str:
    return (
        f"The players put no limit on the numbers. What follows was checked for every deal with no number above "
        f"{story.game.rules.search_up_to:,}. A multiple of a deal has all its numbers multiplied by one whole number. "
        "A player knows when just one number fits what they see and all that was said before."
    )


def family_verdict(story: Story, solutions: list[Deal]) -> list[str]:
    """Which of the last families meet the rest of the last statement."""
    if not story.families or not (last := story.families[-1]).knows or not 0 < len(solutions) <= 12:
        return []
    game, seat, lines = story.game, last.seat, []
    for root in last.roots:
        own = [deal for deal in solutions if all(a * root[0] == b * deal[0] for a, b in zip(deal, root))]
        lines += [f"- {deal[0] // root[0]} × {brief(game, root)} = {brief(game, deal)}" for deal in own]
    head = "Of those multiples, these meet all that is said:"
    if (hat := _own_number(statement(game.script.steps[-1]).tree, seat)) is not None and not game.rules.given:
        sizes = sorted({root[seat] for root in last.roots})
        head = (
            f"In those, {game.players[seat]} has a multiple of {listing(sizes, 'or')}. Of these, only "
            f"{listing(size for size in sizes if hat % size == 0)} can go into {hat}. Within the limit, that gives:"
        )
    return ["\n".join([head, *lines])]


def _own_number(said: Node, seat: int) -> int | None:
    """The 50 of a statement such as `knows(A) and A == 50`, where A has that seat."""
    match said:
        case Node("and", (Node("knows"), Node("compare", (own, Node("const", _, int(hat))), ("==",)))):
            return hat if own == place(seat) else None
    return None
