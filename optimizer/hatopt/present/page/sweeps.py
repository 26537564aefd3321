"""All that a report says about a sweep."""

from hatopt.present.page.figures import figure
from hatopt.present.phrases import listing
from hatopt.present.pictures.gallery import sweep_picture
from hatopt.present.sweeps import Sweep, conjecture, setting, table
from hatopt.rules.numbers import Json
from hatopt.rules.prose import filled, states


def sweep_chapter(keys: Json, sweep: Sweep) -> Json:
    """The words, picture and table that the page's template reads. `keys` are those of one of its games."""
    fixed = {name: value for name, value in keys.get("params", {}).items() if name not in sweep.varied}
    failures = [(setting({name: row.params.get(name) for name in sweep.varied}), row.error) for row in sweep.rows]
    description = keys.get("description", "").strip()
    is_outdated = any(states(description, keys.get("params", {}).get(name)) for name in sweep.varied)
    return {
        "title": sweep.title,
        "description": "" if is_outdated else filled(description, fixed | {name: name for name in sweep.varied}),
        "source": keys.get("source", "").strip(),
        "question": f"What is the {sweep.measure} for each {listing(sweep.varied)}{f', with {setting(fixed)}' if fixed else ''}?",
        "conjecture": conjecture(sweep),
        "figures": [figure(sweep_picture(sweep))],
        "table": table(sweep),
        "failures": [f"{where} failed: {error}" for where, error in failures if error],
        "left_out": [],
    }
