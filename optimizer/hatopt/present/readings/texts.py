"""An expression as it was typed, which keeps the names that its resolved tree has lost."""

import ast
import warnings
from collections.abc import Mapping

from hatopt.expressions.evaluate import KNOWLEDGE
from hatopt.rules.rules import Rules
from hatopt.rules.syntax import TALK, Node, one_line


def parsed(text: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text, mode="eval").body


def is_talk(tree: Node) -> bool:
    """Whether it asks who knows what, or is a line such as `announce(...)`."""
    return any(node.op in TALK for node in tree.walk())


def let_texts(rules: Rules) -> dict[str, str]:
    return {name.strip(): one_line(str(text)) for name, text in rules.stored.get("let", {}).items()}


def written_out(text: str, meanings: Mapping[str, str]) -> str:
    """The text with these names replaced by their meanings."""
    nodes, source = list(ast.walk(parsed(text))), text.encode()
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for name in sorted(names, key=lambda name: -name.col_offset):
        if name.id not in bound and (meaning := meanings.get(name.id.casefold())):
            inner = f"({written_out(meaning, meanings)})".encode()
            source = source[: name.col_offset] + inner + source[name.end_col_offset :]
    return source.decode()


def call_of(node: ast.expr) -> tuple[str, list[ast.expr]]:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return node.func.id.casefold(), node.args
    return "", []


def is_name(node: ast.AST | None, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def is_condition(node: ast.expr) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.BoolOp(op=ast.And()):
            return is_condition(node.values[-1])
        case ast.BoolOp():
            return all(map(is_condition, node.values))
    return call_of(node)[0] in (*KNOWLEDGE, "prime", "distinct", "any", "all") or bool(bits_of(node))


def operands(node: ast.expr, op: type[ast.operator]) -> list[ast.expr]:
    """The `a`, `b` and `c` of `a + b + c`."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, op):
        return [*operands(node.left, op), *operands(node.right, op)]
    return [node]


def bits_of(node: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """The number and the place in each shift of `(a >> j) & (b >> k) & 1`."""
    parts = operands(node, ast.BitAnd)
    shifts = [(part.left, part.right) for part in parts if isinstance(part, ast.BinOp) and type(part.op) is ast.RShift]
    return shifts if len(shifts) == len(parts) - 1 and "1" in map(ast.unparse, parts) else []


def halved(node: ast.expr) -> ast.expr | None:
    """The `x` of `x % 2`."""
    match node:
        case ast.BinOp(left=left, op=ast.Mod(), right=ast.Constant(value=2)):
            return left
    return None
