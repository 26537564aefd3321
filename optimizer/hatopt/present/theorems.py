"""What the verifier checked as a LaTeX theorem, with the command that checks it again."""

import shlex
from collections.abc import Iterable, Sequence
from fractions import Fraction

from hatopt.game.game import Game
from hatopt.present.latex import text
from hatopt.present.question.restating import question
from hatopt.results.graphs import GuessingNumber
from hatopt.results.kinds import StrategyResult, installed_version
from hatopt.rules.numbers import exact_text
from hatopt.verifier.entry import Checked

_GUESSING_NUMBER = (
    "The hat guessing number $\\mathrm{HG}(G)$ is the most colours with which players on the vertices, who see their "
    "neighbours' hats and guess their own at once, can guarantee a right guess."
)
_TYPED = set('\\^~_{}#$%&<>|"')


def result_theorem(game: Game, checked: Checked[StrategyResult], file: str | None) -> str:
    """Empty if the result has neither a strategy nor a certificate. A solver's word is no part of it."""
    result = checked.result
    bound = checked.certified.bound if checked.certified else None
    if checked.certified and bound is None:
        claim = "No strategy keeps the guarantee."
    elif result.value is not None and result.value == bound:
        claim = f"The best value of a strategy is exactly ${_number(bound)}$."
    else:
        reached = [] if result.value is None else [f"Some strategy has the value ${_number(result.value)}$."]
        claim = " ".join(reached + ([] if bound is None else [f"No strategy has a value above ${_number(bound)}$."]))
    if not claim:
        return ""
    game_words = f"Consider this question. \\emph{{{text(' '.join(question(game.rules).split()))}}}"
    command = ["hatopt", "verify", file or "result.json"]
    return _theorem(f"{game_words} {claim}", [command], "" if file else " Save the result under that name first.")


def guessing_theorem(number: GuessingNumber) -> str:
    """An upper end that the verifier did not check is left to a remark."""
    checked, lower, upper = number.upper_by == "verifier", number.lower, number.upper
    claim = f"\\mathrm{{HG}}(G) \\ge {lower}"
    if checked:
        claim = f"\\mathrm{{HG}}(G) = {lower}" if lower == upper else f"{lower} \\le \\mathrm{{HG}}(G) \\le {upper}"
    form = {"&": "digraph6", ":": "sparse6"}.get(number.graph6[0], "graph6")
    graph = f"{text(number.name)}," if number.name else "the graph"
    arcs = " An arc leads from a player to a neighbour whom they see." if number.directed else ""
    statement = f"Let $G$ be {graph} whose {form} code is {_typed(number.graph6)}.{arcs} Then ${claim}$."
    files = [file for file in (number.lower_file, number.upper_file) if file]
    commands = [["hatopt", "verify", *files]]
    if len(files) < (2 if checked else 1):
        store = ["hatopt", "guessing-number", "-o", "proofs"]
        commands = [["echo", number.graph6, "|", *store], ["hatopt", "verify", "proofs"]]
    remark = f" That $\\mathrm{{HG}}(G) \\le {upper}$ rests on {text(number.upper_reason)}, which it did not check."
    return f"\\noindent {_GUESSING_NUMBER}\n" + _theorem(statement, commands, "" if checked else remark)


def _number(value: Fraction) -> str:
    """Exactly, with room for a long one to break across lines."""
    shown = exact_text(value)
    return "\\allowbreak ".join(shown[k : k + 20] for k in range(0, len(shown), 20))


def _typed(words: str) -> str:
    """In typewriter type, sign for sign."""
    signs = {"'": "\\textquotesingle{}", "`": "\\textasciigrave{}", " ": " "}
    letters = (signs.get(char) or (f"\\symbol{{{ord(char)}}}" if char in _TYPED else text(char)) for char in words)
    pieces = (letter + ("\\allowbreak{}" if k % 20 == 19 else "") for k, letter in enumerate(letters))
    return f"\\texttt{{{''.join(pieces)}}}"


def _theorem(statement: str, commands: Iterable[Sequence[str]], remark: str) -> str:
    lines = (" ".join(word if word == "|" else shlex.quote(word) for word in command) for command in commands)
    version = f" {text(known)}" if (known := installed_version()) else ""
    return (
        "\\ifdefined\\theorem\\else\\newtheorem{theorem}{Theorem}\\fi\n"
        f"\\begin{{theorem}}\n{statement}\n\\end{{theorem}}\n"
        f"\\noindent The verifier of hatopt{version} checked this. To check it again, run "
        f"{' and then '.join(map(_typed, lines))}.{remark}\n\n"
    )
