"""Curves in words."""

from collections.abc import Sequence
from fractions import Fraction

from hatopt.present.phrases import amount, listing, paragraph
from hatopt.results.curves import Breakpoint, CurvePiece, CurveResult
from hatopt.rules.prose import filled

_NO_STRATEGY = {
    "infeasible": "No strategy keeps the guarantee; the verifier checked that.",
    "solver-infeasible": "No strategy keeps the guarantee; that is a solver's word, with no certificate.",
    "unknown": "No strategy that keeps the guarantee was found. Raise --time-limit to search for longer.",
}


def curve_text(curve: CurveResult) -> str:
    name, title = curve.over, filled(curve.game.get("title", ""), curve.game["params"] | {curve.over: curve.over})
    fixed = ", ".join(f"{key} = {value}" for key, value in curve.game["params"].items() if key != name)
    best = "best" if curve.status == "solver-optimal" else "best found"
    lines = [f"{title}"] if title else []
    lines.append(f"The {best} mean score for 0 < {name} < 1{f', with {fixed}' if fixed else ''}:")
    if not curve.pieces:
        return "\n".join([*lines, _NO_STRATEGY[curve.status]])
    for piece in curve.pieces:
        lines += ["", f"{_point(piece.start, name)} to {_point(piece.end, name)}: {_label(piece)}"]
        lines += [paragraph(piece.formula, "Value"), _strategy(piece, name)]
    samples = "\n".join(
        f"{name} = {sample.at}: {'no strategy' if sample.value is None else amount(sample.value)}, {sample.status}"
        for sample in curve.samples
    )
    return "\n".join([*lines, "", paragraph(_standing(curve), "Status"), paragraph(samples, "Sampled")])


def formula(constant_first: Sequence[Fraction], name: str) -> str:
    """The polynomial as an expression of a game file, such as `1 - p + p**2`."""
    text = ""
    for power, number in enumerate(constant_first):
        if not number:
            continue
        factors = [] if abs(number) == 1 and power else [str(abs(number))]
        if power:
            factors.append(name if power == 1 else f"{name}**{power}")
        if text:
            text += " - " if number < 0 else " + "
        elif number < 0:
            text = "-"
        text += "*".join(factors)
    return text or "0"


def _label(claim: CurvePiece | CurveResult) -> str:
    return "optimal by theorem" if claim.optimal_by == "theorem" else claim.status


def _point(point: Breakpoint, name: str) -> str:
    if point.low == point.high:
        return amount(point.low)
    if point.exact:
        return f"{point.exact} ({point.decimal})"
    return f"{point.decimal} (a root of {formula(point.minimal_polynomial, name)})"


def _strategy(piece: CurvePiece, name: str) -> str:
    from hatopt.game.game import Game
    from hatopt.present.strategy_words import strategy_words

    result = piece.result
    assert result.plan
    words = strategy_words(Game(result.game), result.plan)
    checked = f"At {name} = {result.game['params'][name]} the verifier scores it {result.value}."
    return paragraph(f"{words}\n{checked}", "Strategy")


def _standing(curve: CurveResult) -> str:
    text = f"{_label(curve)}. Each formula is exactly what its strategy achieves, so the optimum is never below it. "
    spans = listing(f"from {low} to {high}" for low, high in curve.established)
    if curve.optimal_by == "theorem":
        text += "It makes the highest possible score in every deal, so nothing is better at any bias. "
        text += "That argument has no certificate."
    elif curve.established:
        text += f"A solver says that nothing is better at any {curve.over} {spans}; there is no certificate for that. "
    if curve.status != "solver-optimal":
        text += "Elsewhere, only" if curve.established else "Only"
        text += " the points below were searched, so better strategies and other breakpoints may exist."
    return text.strip()
