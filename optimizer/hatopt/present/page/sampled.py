"""All that a report says about a strategy that could only be sampled."""

from dataclasses import replace

from hatopt.present.page.chapters import Parts, as_passages, front_matter
from hatopt.present.page.figures import figure
from hatopt.present.pictures.scores import sampled_picture
from hatopt.present.question.restating import heading, question
from hatopt.present.sampled_words import SampledStrategy, sampled_sections, verdict
from hatopt.rules.numbers import Json

_UNCHECKED = "The verifier did not check your strategy. Its figures come from playing some of the deals."


def sampled_chapter(own: SampledStrategy) -> Json:
    """With the keys of a result's `chapter`."""
    rules = own.game.rules
    picture = replace(sampled_picture(own), alt="The share of the sampled deals that made each score.")
    return {
        **front_matter(rules, heading(rules), question(rules)),
        "label": "Your strategy, sampled",
        "answer": verdict(own),
        "status": "yours",
        "findings": [],
        "proof": [("Status", _UNCHECKED)],
        **vars(Parts(passages=as_passages(sampled_sections(own)), figures=[figure(picture)])),
    }
