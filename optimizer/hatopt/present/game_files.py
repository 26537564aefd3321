"""Writes a game as a file to read and edit, with its meaning in comments."""

import re
import textwrap

from hatopt.present.phrases import printable
from hatopt.present.question.restating import question
from hatopt.rules.keys import MODE_KEYS, GameFile
from hatopt.rules.rules import Rules

MEANINGS = {
    "hat_noun": 'What explanations call the thing that each player has, if it is no hat, such as "wish".',
    "mode": '"strategy": the team agrees a plan beforehand. "deduction": players say only what they are certain of.',
    "params": "Named numbers. Other keys use them in quotes, and `-p name=value` overrides them.",
    "let": "Names of your own for expressions, which stand for them wherever they are used.",
    "players": "A count, or a list of names in seat order.",
    "colors": 'A count, or a list of names such as ["red", "blue"].',
    "numbers": "Numbers in place of colours: [low, high], or listed as in { from = [2, 3, 5] }.",
    "colors_each": "In place of `colors`: how many each player has, by seat.",
    "weights": "The relative chance of each colour, such as [2, 1].",
    "bag": "Hats are drawn without replacement: how many of each there are, such as [3, 2].",
    "unknowns": "Secrets that nobody wears: each name has [low, high], its values, or { from, length } for a list of them.",
    "told": "What each player learns before anyone speaks, besides what they see.",
    "where": 'A condition on the deal that everyone knows, such as "count(red) >= 1".',
    "sight": 'Whom each sees: "all", "line", "ring", "none", a table of names, or a condition in seats i and j.',
    "turns": 'Who speaks when: "together", "in-order", or a list of groups of names.',
    "rounds": "How often the turns are played.",
    "score": "The team's score in a deal, where true is 1. `right`, `wrong` and `passed` count players.",
    "objective": '"expected": the mean score. "worst": an adversary who knows the plan picks the deal.',
    "guarantee": "The score must reach this in every deal.",
    "may_pass": "Whether a player may pass: true or false.",
    "hearing": 'Whose earlier answers each hears: as `sight`, but not "line".',
    "actions": "What a player may say in place of a colour: a count, or a list of integers.",
    "guesses_each": "How many colours a player names. They are right if one is their own.",
    "right_when": "When an answer is right: a condition in `hat`, `guess` and the seat `me`.",
    "same_rule": 'All follow one rule, of what they see "clockwise" or of its "counts".',
    "shared_coins": "Whether the team draws its plan by coins that the adversary does not see.",
    "move": "Choices made in this order: each has a `name`, is made `by` a player or all, and has `options`.",
    "lies": "When a player lies in says(A, condition). Each knows whether they do.",
    "actual": "One deal to follow.",
    "dialogue": 'True statements, one after another, in place of turns. "knows(A)": A is certain.',
    "claim": "A condition to judge after the last statement.",
    "given": "A condition that the reader is told and the players are not.",
    "search_up_to": "With unbounded numbers, solutions are looked for up to this.",
}
MOVE_MEANINGS = {
    "name": "What later moves and the score call the choice.",
    "by": 'Who chooses: a player, or "all" at once.',
    "options": "What they choose from: a count (0 upward), or a sequence of numbers or tuples.",
    "sees": "What they learn just before they choose.",
    "heard_by": 'Who else learns the choice: "all", "none" or a list of names. If it is left out, nobody does.',
}
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n"}


def game_file(rules: Rules) -> str:
    return _keys(rules) + _moves(rules)


def _keys(rules: Rules) -> str:
    """All but the moves, which come last since TOML gives them every key that follows."""
    lines = [_comment(question(rules)), ""]
    for key in (key for key in GameFile.model_fields if key in rules.stored and key != "move"):
        if key in MEANINGS:
            lines += ["", _comment(MEANINGS[key])]
        lines.append(f"{key} = {_laid_out(rules.stored[key])}")
    return re.sub("\n\n+", "\n\n", "\n".join(lines)) + "\n"


def _moves(rules: Rules) -> str:
    """A table for each move. A key's meaning stands where the key first does."""
    lines, meanings = list[str](), dict(MOVE_MEANINGS)
    for move in rules.stored.get("move", ()):
        lines += ["", "[[move]]"] if lines else ["", _comment(MEANINGS["move"]), "[[move]]"]
        for key, value in move.items():
            if key in meanings:
                lines.append(_comment(meanings.pop(key)))
            lines.append(f"{key} = {_laid_out(value)}")
    return "".join(f"{line}\n" for line in lines)


def starter(rules: Rules) -> str:
    """The game's file, then the keys of its mode that it does not use."""
    foreign = MODE_KEYS["deduction" if rules.kind == "strategy" else "strategy"].split()
    unused = [f"#   {key:14}{text}\n" for key, text in MEANINGS.items() if key not in (*rules.stored, *foreign)]
    lead = "Edit this file. `hatopt solve FILE` answers it, and `hatopt show FILE` says what it then means. For now:"
    return f"{_comment(lead)}\n#\n{_keys(rules)}\n# Other keys:\n{''.join(unused)}{_moves(rules)}"


def _comment(text: str) -> str:
    return "\n".join(f"# {line}" for line in textwrap.wrap(printable(text), 116, break_on_hyphens=False))


def _laid_out(value: object) -> str:
    """A value on one line or, if that is long, on several."""
    if len(line := _inline(value)) > 100:
        if isinstance(value, str):
            # TOML drops the spaces after a backslash that ends a line, so each piece keeps those that follow it.
            return '"""\n' + "\\\n".join(re.findall(r".{1,100}[^ ]* *", line[1:-1])) + '"""'
        if isinstance(value, list):
            return "[\n" + "".join(f"  {_inline(item)},\n" for item in value) + "]"
    return line


def _inline(value: object) -> str:
    match value:
        case str():
            text = value.encode(errors="replace").decode()  # TOML has no way to write half a surrogate pair.
            return '"' + "".join(_ESCAPES.get(c, c if c.isprintable() else f"\\U{ord(c):08X}") for c in text) + '"'
        case list():
            return f"[{', '.join(map(_inline, value))}]"
        case dict():
            names = [name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _inline(name) for name in value]
            return "{ " + ", ".join(f"{name} = {_inline(item)}" for name, item in zip(names, value.values())) + " }"
    return str(value).lower()
