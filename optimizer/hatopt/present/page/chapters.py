"""All that a report says about one result."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from hatopt.game.game import Game
from hatopt.present.own_words import OwnStrategy, distance
from hatopt.present.question.restating import description, heading, restate
from hatopt.present.text import STATUSES, Sections, findings
from hatopt.results.kinds import Result, StrategyResult
from hatopt.rules.numbers import Json
from hatopt.rules.rules import Rules
from hatopt.verifier.entry import Checked

_PROOF_LABELS = ("Value", "Bound", "Why", "Status", "Coins", "Yours", "The best")

Passages = list[tuple[str, list[str]]]
"""Headings, each with its paragraphs."""


@dataclass
class Parts:
    """Those parts of a chapter that take time to make. Each is None if it does not fit the game, or is too large."""

    passages: Passages | None = None
    compared: Passages | None = None
    """A user's own strategy, and the best."""
    handout: Json | None = None
    seat: Json | None = None
    cube: Json | None = None
    steps: Json | None = None
    figures: list[Json] | None = None
    play: Json | None = None
    left_out: list[str] = field(default_factory=list)
    """A sentence for each that is too large."""


def as_passages(sections: Sections) -> Passages:
    """A line that is indented, or an item of a list, stays with the paragraph before it."""
    return [(name, re.split(r"\n+(?![ -])", text)) for name, text in sections]


def front_matter(rules: Rules, title: str, question: str) -> Json:
    texts = {"description": description(rules), "source": rules.stored.get("source", "").strip()}
    return {
        "title": title,
        "full_title": heading(rules, every_param=True) if rules.params else title,
        "question": question,
        **texts,
    }


def told_apart(chapters: Sequence[Json]) -> list[Json]:
    """Chapters that have the same title get their params in it."""
    titles = Counter(each["title"] for each in chapters)
    return [
        each | {"title": each.get("full_title", each["title"])} if titles[each["title"]] > 1 else each
        for each in chapters
    ]


def chapter(game: Game, checked: Checked[Result], parts: Parts, own: OwnStrategy | None = None) -> Json:
    """The words, pictures and data that the page's template reads."""
    title, question = restate(game, result := checked.result)
    (label, answer), *rest = findings(game, checked)
    status: str | None = None
    if own:
        label, answer, status, rest = "How it compares", distance(own), "yours", _own_checks(own)
    elif isinstance(result, StrategyResult):
        status = result.status
        if parts.passages and result.strategy:
            rest = [(name, text) for name, text in rest if name not in ("Strategy", "Why")]
    return {
        **front_matter(game.rules, title, question),
        "label": label,
        "answer": answer,
        "status": status,
        "findings": [(name, text) for name, text in rest if name not in _PROOF_LABELS],
        "proof": [(name, text) for name, text in rest if name in _PROOF_LABELS],
        **vars(parts),
    }


def _own_checks(own: OwnStrategy) -> Sections:
    checks = [("Yours", "The verifier replayed your strategy, and worked out its value exactly.")]
    if not own.best:
        return [*checks, ("The best", "None was found to compare it with.")]
    return [*checks, ("The best", STATUSES[own.best.result.status])]
