"""Steps as JSON, with names in place of seats and colour indices."""

from hatopt.deduction.stories.story import MOST_BRANCHES, Counts, Ground, Insight, Link, Outlook, Story, StoryStep
from hatopt.expressions import evaluate
from hatopt.game.game import Game
from hatopt.present.reasoning.names import by_class, learnt
from hatopt.present.statement_words import statement_words
from hatopt.present.values import value_text
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Deal


def step_json(game: Game, step: StoryStep) -> Json:
    rules, names = game.rules, game.players

    def colors(row: Counts) -> dict[str, int]:
        return {str(rules.hat_name(rules.low + color)): count for color, count in enumerate(row)}

    def counts(row: Counts) -> object:
        return [colors(own) for _, own in by_class(row, step.classes)] if len(step.classes) > 1 else colors(row)

    def rows(deals: tuple[Deal, ...]) -> list[object]:
        return [counts(deal) if step.by_counts else rules.deal_json(deal) for deal in deals]

    def said(hat: int) -> object:
        return rules.deal_json(rules.actual or ()) if rules.hatless else rules.hat_name(hat)

    def knowing(insight: Insight) -> Json:
        found: Json = {"players": [names[seat] for seat in insight.seats]}
        if insight.deal and (observed := learnt(game, insight.seats[0], "told")):
            value = evaluate.function(observed)(hats=insight.deal)
            found["told"] = None if value is None else value_text(game, observed.tree, value)
        if insight.deal and rules.hatless:
            return found | {"unknowns": rules.deal_json(insight.deal)}
        found["hat"] = rules.hat_name(insight.hat)
        if insight.seen_counts:
            return found | {"seen_counts": counts(insight.seen_counts)}
        return found | {"seen": {names[seat]: rules.hat_name(hat) for seat, hat in insight.seen or ()}}

    def outlook(found: Outlook) -> Json:
        return {
            "players": [names[seat] for seat in found.seats],
            "hat": rules.hat_name(found.hat),
            "counts": counts(found.counts),
            "seen_counts": counts(found.seen),
            "knows": found.knows,
            "rivals": [{"hat": rules.hat_name(hat), "falls_at": number} for hat, number in found.others],
        }

    is_turn = rules.kind == "turns"
    return {
        "turn" if is_turn else "statement": step.number,
        "players": [names[seat] for seat in step.speakers],
        "unit": "counts" if step.by_counts else "deals",
        **({"classes": [[names[seat] for seat in seats] for seats in step.classes]} if len(step.classes) > 1 else {}),
        "before": step.before,
        "fallen": step.fallen,
        "before_sample": rows(step.deals),
        "fallen_sample": rows(step.falling),
        "knows_sample": list(map(knowing, step.insights)),
        "named": {names[seat]: said(hat) for seat, hat in step.named.items()},
        **({} if is_turn else {"words": statement_words(rules, game.script.steps[step.number - 1])}),
        "grounds": [_ground_json(game, ground) for ground in step.grounds],
        **({"outlooks": list(map(outlook, step.outlooks))} if step.by_counts and not is_turn else {}),
    }


def _ground_json(game: Game, ground: Ground) -> Json:
    named = game.rules.deal_json
    return {
        "player": game.players[ground.seat],
        "deal": named(ground.deal),
        "possible": ground.count,
        "possible_sample": list(map(named, ground.alike)),
        "knows": ground.knows,
        "at_start": ground.at_start,
        "lying": ground.lying,
        "witness": ground.witness and named(ground.witness),
        "because": ground.inner and _ground_json(game, ground.inner),
    }


def derivation_json(story: Story) -> Json:
    """The links of one player's reasoning, outermost first, and the families of deals."""
    named, names = story.game.rules.deal_json, story.game.players
    links: dict[Link, None] = dict.fromkeys([*story.chain[: MOST_BRANCHES + 1], *story.branches.values()])
    return {
        "derivation": [
            {
                "player": names[link.seat],
                "deal": named(link.deal),
                "before": link.number,
                "rivals": [{"deal": named(rival.deal), "falls_at": rival.number} for rival in link.rivals],
                "more_rivals": link.unlisted,
            }
            for link in links
        ],
        "families": [
            {"statement": number, "player": names[each.seat], "knows_in_multiples_of": list(map(named, each.roots))}
            for number, each in enumerate(story.families, 1)
        ],
    }
