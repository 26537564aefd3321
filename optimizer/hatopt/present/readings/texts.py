"""An expression as it was typed, which keeps the names that its resolved tree has lost."""

import ast
import warnings
from collections.abc import Callable, Iterator

from hatopt.expressions.evaluate import KNOWLEDGE
from hatopt.rules.rules import Rules
from hatopt.rules.syntax import TALK, Node, one_line


def parsed(text: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text, mode="eval").body


def is_talk(tree: Node) -> bool:
    """Whether it asks who knows what, or is a line such as `announce(...)`."""
    return any(node.op in TALK for node in tree.walk())


def needs_context(tree: Node) -> bool:
    """Whether it is talk, or uses the variable of a generator around it."""
    used = {node.value for node in tree.walk() if node.op == "var" and node.value.startswith("$")}
    return is_talk(tree) or bool(used - {node.value for node in tree.walk() if node.op == "for"})


def let_texts(rules: Rules) -> dict[str, str]:
    return {name.strip(): one_line(str(text)) for name, text in rules.stored.get("let", {}).items()}


def free_names(node: ast.AST, bound: frozenset[str] = frozenset()) -> Iterator[ast.Name]:
    """The names in it, but for functions and the variables of its own generators."""
    match node:
        case ast.Name() if node.id not in bound:
            yield node
        case ast.GeneratorExp() | ast.ListComp():
            for each in node.generators:
                yield from free_names(each.iter, bound)
                bound |= {name.id for name in free_names(each.target)}
                for test in each.ifs:
                    yield from free_names(test, bound)
            yield from free_names(node.elt, bound)
        case _:
            for part in node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node):
                yield from free_names(part, bound)


def written_out(text: str, meaning_of: Callable[[str], str | None]) -> str:
    """The text with each name that has a meaning replaced by it."""
    source = text.encode()
    for name in sorted(free_names(parsed(text)), key=lambda name: -name.col_offset):
        if meaning := meaning_of(name.id):
            inner = f"({written_out(meaning, meaning_of)})".encode()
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


def calculated_with(node: ast.AST) -> list[ast.expr]:
    """Its operands, if it takes them as numbers."""
    match node:
        case ast.BinOp(left=left, right=right):
            return [left, right]
        case ast.Compare(left=left, ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE(), *_], comparators=rest):
            return [left, *rest]
        case ast.Call(args=args) if call_of(node)[0] in ("sum", "prod", "max", "min", "xor", "sorted"):
            return args
    return []


def bits_of(node: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """The number and the place in each shift of `(a >> j) & (b >> k) & 1`."""
    parts = operands(node, ast.BitAnd)
    shifts = [(part.left, part.right) for part in parts if isinstance(part, ast.BinOp) and type(part.op) is ast.RShift]
    has_one = any(isinstance(part, ast.Constant) and part.value == 1 for part in parts)
    return shifts if has_one and len(shifts) == len(parts) - 1 else []


def without_if(node: ast.IfExp) -> ast.expr | None:
    """The same condition by `and`, `or` and `not`, if a branch is a constant."""
    denied = ast.UnaryOp(ast.Not(), node.test)
    match node.body, node.orelse:
        case ast.Constant(value=then), ast.Constant(value=otherwise) if bool(then) != bool(otherwise):
            return node.test if then else denied
        case ast.Constant(value=then), other:
            return ast.BoolOp(ast.Or(), [node.test, other]) if then else ast.BoolOp(ast.And(), [denied, other])
        case other, ast.Constant(value=otherwise):
            return ast.BoolOp(ast.Or(), [denied, other]) if otherwise else ast.BoolOp(ast.And(), [node.test, other])
    return None


def halved(node: ast.expr) -> ast.expr | None:
    """The `x` of `x % 2`."""
    match node:
        case ast.BinOp(left=left, op=ast.Mod(), right=ast.Constant(value=2)):
            return left
    return None
