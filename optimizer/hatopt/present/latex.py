"""Results as booktabs tables that pdfLaTeX compiles, whatever the names."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from fractions import Fraction

from hatopt.game.game import Game
from hatopt.present.numbers import readable
from hatopt.results.curves import CurveResult
from hatopt.results.kinds import BagsResult, DeductionResult, DialogueResult, Result
from hatopt.rules.numbers import Number
from hatopt.runtime.notices import notify

Rows = Sequence[Sequence[object]]
"""The first row is the heading."""

_ROWS_A_PAGE = 40
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0323", "`'^~=u.\"rHvcd"))
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho varsigma sigma tau"
_SIGNS = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    **{char: f"{{{char}}}" for char in "[*'`"},  # They would join the line break or the sign before them.
    "-": "-{}",
    **{char: f"${char}$" for char in "<>|"},
    **{
        char: f"\\{name}{{}}"
        for char, name in zip("ßøØæÆœŒłŁı", ["ss", "o", "O", "ae", "AE", "oe", "OE", "l", "L", "i"])
    },
    **{chr(code): f"$\\{name}$" for code, name in enumerate(f"{_GREEK} upsilon phi chi psi omega".split(), 0x3B1)},
    **{char: f"\\texttt{{\\symbol{{{ord(char)}}}}}" for char in '\\^~"'},
}


class _Formula(str):
    """A polynomial, or a number with a square root, in Python's notation."""


def _letter(char: str) -> str:
    if char in _SIGNS or " " <= char <= "~":
        return _SIGNS.get(char, char)
    base, *marks = list(unicodedata.normalize("NFD", char))
    if re.fullmatch("[a-zA-Z]", base) and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    notify(
        "pdfLaTeX lacks some letters of these names, and shows their code points. XeLaTeX and LuaLaTeX get the letters"
    )
    letter = char if char.isprintable() else ""
    return f"\\ifdefined\\Umathchar {letter}\\else{{[U+{ord(char):04X}]}}\\fi{{}}"


def _cell(value: object, rivals: Sequence[Number]) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Fraction):
        shown = re.sub(r"e(-\d+)", r" × 10^\1", readable(value, *rivals)).replace("about ", "\\approx ")
        return "$" + re.sub(r"\^(-?\d+)", r"^{\1}", shown).replace("×", "\\times") + "$"
    if isinstance(value, _Formula) and value.isascii():
        shown = re.sub(r"sqrt\((\d+)\)", r"\\sqrt{\1}", re.sub(r"\*\*(\d+)", r"^{\1}", value))
        return "$" + shown.replace("*", "\\,").replace("_", "\\_") + "$"
    return "--" if value is None else "".join(map(_letter, unicodedata.normalize("NFC", " ".join(str(value).split()))))


def _line(row: Sequence[object]) -> str:
    numbers = [value for value in row if isinstance(value, Fraction)]
    return " & ".join(_cell(value, numbers) for value in row) + " \\\\\n"


def tabular(rows: Rows) -> str:
    """The rows in LaTeX. A long table comes in parts, since a page cannot break inside one."""
    head, *lines = map(_line, rows)
    start = f"\\begin{{tabular}}{{{'l' * len(rows[0])}}}\n\\toprule\n{head}\\midrule\n"
    parts = ("".join(lines[k : k + _ROWS_A_PAGE]) for k in range(0, len(lines) or 1, _ROWS_A_PAGE))
    return "% Needs \\usepackage{booktabs}\n" + "\n".join(
        f"{start}{part}\\bottomrule\n\\end{{tabular}}\n" for part in parts
    )


def text(words: str) -> str:
    """Words that stay words, whatever signs they hold."""
    return _cell(words, ())


def prose(words: str) -> str:
    """Each line as a paragraph."""
    return "".join(f"\n\\noindent {_cell(line, ())}\n" for line in words.split("\n"))


def result_table(game: Game, result: Result | CurveResult) -> str:
    return tabular(result_rows(game, result))


def result_rows(game: Game, result: Result | CurveResult) -> Rows:
    """The result as a table. For a strategy it has only the values and the status."""
    match result:
        case CurveResult():
            ends = ([_Formula(end.exact or end.decimal) for end in (piece.start, piece.end)] for piece in result.pieces)
            pieces = ([*span, _Formula(piece.formula), piece.status] for span, piece in zip(ends, result.pieces))
            return [[f"{result.over} from", "to", "value", "status"], *pieces]
        case BagsResult():
            return [[*game.rules.colors, "total"], *([*bag, sum(bag)] for bag in result.bags)]
        case DialogueResult(solutions=None):
            records = result.rows()
            return [list(records[0]), *(list(record.values()) for record in records)]
        case DialogueResult(solutions=tuple(solutions)):
            names = [game.rules.parts[place].name for place in game.rules.shown]
            return [names, *([d[name] for name in names] if isinstance(d, Mapping) else d for d in solutions)]
        case DeductionResult():
            if not (turns := result.knows_at):
                return [["player", "first to know"], *result.first_to_know.items(), ["anyone", result.value]]
            rows = [[name, chance, turns.get(name)] for name, chance in result.first_to_know.items()]
            return [["player", "first to know", "knows at turn"], *rows, ["anyone", result.value, ""]]
        case _:
            keys = ["value", "bound", "status", "mean", "worst"]
            return [keys, [getattr(result, key) for key in keys]]
