"""Reads an expression's text as words. A part with no plain reading is quoted."""

import ast
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from hatopt.expressions.evaluate import KNOWLEDGE
from hatopt.present.nouns import hat_noun
from hatopt.present.phrases import listing
from hatopt.rules.names import Names, spelling
from hatopt.rules.numbers import exact_text
from hatopt.rules.rules import Rules
from hatopt.rules.syntax import TALK, Expression, Node, one_line
from hatopt.runtime.errors import InputError

_RELATIONS: dict[type, tuple[str, str]] = {
    **dict.fromkeys((ast.Eq, ast.Is), ("is", "is not")),
    **dict.fromkeys((ast.NotEq, ast.IsNot), ("is not", "is")),
    **{ast.Lt: ("is less than", "is at least"), ast.GtE: ("is at least", "is less than")},
    **{ast.Gt: ("is more than", "is at most"), ast.LtE: ("is at most", "is more than")},
    **{ast.In: ("is one of", "is none of"), ast.NotIn: ("is none of", "is one of")},
}
_SIGNS: dict[type, tuple[str, int]] = {ast.Add: ("+", 1), ast.Sub: ("-", 1), ast.Mult: ("\xd7", 2)}
_KNOWING = ("knows", "knows_value")
_FUNCTIONS = {
    **{("sum", 1): "the sum of {}", ("prod", 1): "the product of {}", ("len", 1): "the length of {}"},
    **{("max", 1): "the largest of {}", ("min", 1): "the smallest of {}", ("sorted", 1): "{} in rising order"},
    **{("gcd", 1): "the greatest common divisor of {}", ("isqrt", 1): "the whole part of the square root of {}"},
    **{("digits", 1): "the digits of {}", ("permutations", 1): "the orderings of {}"},
    **{("permutations", 2): "the ordered choices of {1} from {0}", ("combinations", 2): "the choices of {1} from {0}"},
}
"""By name and number of arguments."""
_HOW_MANY = {"is": "exactly", "is less than": "fewer than", "is not": "not exactly"}


def parsed(text: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text, mode="eval").body


def is_talk(tree: Node) -> bool:
    """Whether it asks who knows what, or is a line such as `announce(...)`."""
    return any(node.op in TALK for node in tree.walk())


def let_texts(rules: Rules) -> dict[str, str]:
    return {name.strip(): one_line(str(text)) for name, text in rules.stored.get("let", {}).items()}


def _written_out(text: str, meanings: Mapping[str, str]) -> str:
    """The text with these names replaced by their meanings."""
    nodes, source = list(ast.walk(parsed(text))), text.encode()
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for name in sorted(names, key=lambda name: -name.col_offset):
        if name.id not in bound and (meaning := meanings.get(name.id.casefold())):
            inner = f"({_written_out(meaning, meanings)})".encode()
            source = source[: name.col_offset] + inner + source[name.end_col_offset :]
    return source.decode()


def call_of(node: ast.expr) -> tuple[str, list[ast.expr]]:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return node.func.id.casefold(), node.args
    return "", []


def is_condition(node: ast.expr) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.BoolOp():
            return all(map(is_condition, node.values))
    return call_of(node)[0] in (*KNOWLEDGE, "prime", "distinct")


def _halved(node: ast.expr) -> ast.expr | None:
    """The `x` of `x % 2`."""
    match node:
        case ast.BinOp(left=left, op=ast.Mod(), right=ast.Constant(value=2)):
            return left
    return None


def _terms(node: ast.expr) -> list[ast.expr]:
    return [*_terms(node.left), node.right] if isinstance(node, ast.BinOp) and type(node.op) is ast.Add else [node]


@dataclass(frozen=True)
class Reading:
    rules: Rules
    text: str
    speaker: int | None = None
    """Who is "I"."""
    me: int | None = None
    """The seat that `me` stands for."""
    past: bool = False
    """Whether it is about the time before anybody spoke."""
    dated: bool = False
    """Whether the sentence has already said so."""
    spoken: bool = False
    """Whether it is put as people talk: "I don't know the numbers"."""

    @classmethod
    def of(cls, rules: Rules, expression: Expression) -> Self:
        """A name from `let` is kept as a word, unless it is talk, whose meaning changes from line to line."""
        changing = [name for name, tree in expression.lets.items() if is_talk(tree)]
        texts = let_texts(rules)
        meanings = {spelling(name).casefold(): texts[name] for name in changing}
        return cls(rules, _written_out(expression.text, meanings) if meanings else expression.text)

    @property
    def tree(self) -> ast.expr:
        return parsed(self.text)

    @property
    def noun(self) -> str:
        return hat_noun(self.rules)

    def seat(self, node: ast.expr) -> int | None:
        match node:
            case ast.Name(id=name):
                names = [spelling(player) for player in self.rules.players]
                return names.index(name) if name in names else None
            case ast.Subscript(value=ast.Name(id="hats"), slice=ast.Constant(value=int(seat))):
                return seat if seat < len(self.rules.players) else None
        return None

    def _own(self, node: ast.expr) -> bool:
        """Whether it is the hat of whoever observes."""
        return ast.unparse(node) in ("hat", "hats[me]") and self._has_own_names()

    def _has_own_names(self) -> bool:
        """Whether the file leaves `hat` and `me` their built-in meanings."""
        taken = {*self.rules.params, *self.rules.players, *self.rules.colors, *(p.name for p in self.rules.unknowns)}
        taken.update(label for part in self.rules.unknowns for label in part.labels)
        return not {"hat", "me"} & {name.casefold() for name in (*taken, *let_texts(self.rules))}

    def _code(self, node: ast.expr) -> str:
        code = f"`{ast.get_source_segment(self.text, node)}`"
        return re.sub(r"\bme\b", str(self.me), code) if self.me is not None and self._has_own_names() else code

    def term(self, node: ast.expr, rank: int = 0) -> str:
        """A value. `rank` is how tightly the sign beside it binds."""
        if self._own(node):
            return f"their own {self.noun}" if self.me is None else f"{self.rules.players[self.me]}'s {self.noun}"
        if (seat := self.seat(node)) is not None:
            return f"my {self.noun}" if seat == self.speaker else self.rules.players[seat]
        match node, *call_of(node):
            case ast.Name(id="me"), _, _ if self.me is not None and self._has_own_names():
                return str(self.me)
            case ast.Name(id=name), _, _:
                return exact_text(self.rules.params[name]) if name in self.rules.params else name
            case ast.Constant(value=value), _, _:
                return "nothing" if value is None else str(ast.get_source_segment(self.text, node))
            case ((ast.Tuple(elts=parts) | ast.List(elts=parts)), _, _):
                return f"({', '.join(map(self.term, parts))})"
            case ast.BinOp(left=left, op=ast.Add(), right=right), _, _ if self._is_tuple(node):
                words = f"{self.term(left)} followed by {self.term(right)}"
            case ast.BinOp(left=left, op=op, right=right), _, _ if type(op) in _SIGNS:
                sign, own = _SIGNS[type(op)]
                words = f"{self.term(left, own)} {sign} {self.term(right, own + 1)}"
                return f"({words})" if rank > own else words
            case ast.BinOp(left=left, op=ast.Mod(), right=right), _, _:
                words = f"the remainder of {self.term(left, 3)} divided by {self.term(right, 3)}"
            case ast.IfExp(test=test, body=body, orelse=other), _, _:
                return f"({self.term(body)} if {self.clause(test, inner=True)}, else {self.term(other)})"
            case _, "count", [color]:
                words = f"the number of players with {self.term(color, 3)}"
            case _, "sum", [each] if self._each_knows(each):
                words = f"the number of players who {self._each_knows(each)}"
            case _, "sum", [ast.GeneratorExp(elt=test) as each] if is_condition(test) and self._loop(each):
                words = f"the number of values of {self._loop(each)} for which {self.clause(test, inner=True)}"
            case _, name, args if applied := self._function(name, args):
                words = applied
            case _ if is_condition(node):
                return (
                    f"(1 if {self.clause(node, inner=True)}, else 0)"
                    if rank
                    else f"whether {self.clause(node, inner=True)}"
                )
            case _:
                return self._code(node)
        return f"({words})" if rank else words

    def value_of(self, node: ast.expr) -> str:
        """A term as the object of a verb, where a bare name of a player or from `let` would not read."""
        if self.seat(node) not in (None, self.speaker):
            return f"{self.term(node)}'s {self.noun}"
        named = isinstance(node, ast.Name) and node.id in let_texts(self.rules)
        return f"the value of {self.term(node)}" if named else self.term(node)

    def _is_tuple(self, node: ast.expr) -> bool:
        match node:
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                return self._is_tuple(left) or self._is_tuple(right)
            case ast.Name(id=name):
                held = (part.values[0] for part in self.rules.unknowns if part.name == name and part.values)
                return name == "hats" or isinstance(next(held, None), tuple)
        return isinstance(node, ast.Tuple | ast.List) or call_of(node)[0] in ("digits", "sorted", "tuple")

    def _function(self, name: str, args: list[ast.expr]) -> str | None:
        """A function of these arguments, if all have plain words."""
        several = name in ("gcd", "max", "min") and len(args) > 1
        if not (pattern := _FUNCTIONS.get((name, 1 if several else len(args)))):
            return None
        words = [self.term(arg, 3 if several or isinstance(arg, ast.BinOp) else 0) for arg in args]
        if any("`" in each for each in words) or ("hats" in words and self.rules.colors):
            return None
        words = ["all the numbers" if each == "hats" else each for each in words]
        return pattern.format(listing(words)) if several else pattern.format(*words)

    def _whole(self, node: ast.expr) -> int | None:
        """The value of a plain number, a param or `len(hats)`."""
        if ast.unparse(node) == "len(hats)":
            return len(self.rules.players)
        value = self.rules.params.get(node.id) if isinstance(node, ast.Name) else getattr(node, "value", None)
        return value if type(value) is int else None

    def _loop(self, each: ast.GeneratorExp) -> str | None:
        """`c from 0 to 4`, if the generator has one variable that runs over such a range."""
        match each.generators:
            case [ast.comprehension(target=ast.Name(id=name), iter=items, ifs=[])] if call_of(items)[0] == "range":
                match list(map(self._whole, call_of(items)[1])):
                    case [int(stop)] if name not in self.rules.params:
                        return f"{name} from 0 to {stop - 1}"
        return None

    def _each_knows(self, each: ast.expr, plural: bool = True) -> str | None:
        """`know their hat`, if the generator asks that of every player."""
        match each:
            case ast.GeneratorExp(
                elt=test, generators=[ast.comprehension(target=ast.Name(id=name), iter=items, ifs=[])]
            ) if ast.unparse(items) == "hats" or self._loop(each) == f"{name} from 0 to {len(self.rules.players) - 1}":
                return self._one_knows(test, name, True, plural)
        return None

    def _one_knows(self, test: ast.expr, variable: str, truth: bool, plural: bool) -> str | None:
        match test, *call_of(test):
            case ast.UnaryOp(op=ast.Not(), operand=operand), _, _:
                return self._one_knows(operand, variable, not truth, plural)
            case _, "at_start", [about]:
                return replace(self, past=True, dated=False)._one_knows(about, variable, truth, plural)
            case _, "knows", [who] if ast.unparse(who) in (variable, f"hats[{variable}]"):
                return self._knowing(None, "knows", [], truth, plural)
        return None

    def clause(self, node: ast.expr, truth: bool = True, inner: bool = False) -> str:
        """That the condition is true, or false. An `inner` one is bracketed if it has several parts."""
        match node, *call_of(node):
            case ast.UnaryOp(op=ast.Not(), operand=operand), _, _:
                return self.clause(operand, not truth, inner)
            case ast.BoolOp(op=op, values=parts), _, _:
                joint = ", and " if isinstance(op, ast.And) == truth else ", or "
                words = joint.join(self.clause(part, truth, True) for part in parts)
            case ast.IfExp(test=test, body=body, orelse=other), _, _:
                then, otherwise = self.clause(body, truth, True), self.clause(other, truth, True)
                words = f"if {self.clause(test, inner=True)}, then {then}; otherwise {otherwise}"
            case ast.Compare(left=left, ops=[op], comparators=[right]), _, _:
                return self._comparison(left, op, right, truth)
            case ast.Compare(left=left, ops=ops, comparators=rest), _, _:
                links = (self._comparison(a, op, b, truth) for a, op, b in zip([left, *rest], ops, rest))
                words = (", and " if truth else ", or ").join(links)
            case _, "knows" | "knows_value" as name, [who, *about] if (seat := self.seat(who)) is not None:
                mine = seat == self.speaker
                return f"{'I' if mine else self.rules.players[seat]} {self._knowing(seat, name, about, truth, mine)}"
            case _, "common", [about]:
                verb, known = "was" if self.past else "is", replace(self, dated=True).clause(about, inner=True)
                return f"it {verb}{'' if truth else ' not'} common knowledge{self._when(truth)} that {known}"
            case _, "at_start", [about]:
                return replace(self, past=True, dated=self.past and self.dated).clause(about, truth, inner)
            case _, "any" | "all" as name, [each] if knows := self._each_knows(each, plural=False):
                subjects = ("nobody", "somebody") if name == "any" else ("not everybody", "everybody")
                return f"{subjects[truth]} {knows}"
            case _, "any" | "all" as name, [ast.GeneratorExp(elt=test) as each] if self._loop(each):
                which = "every" if (name == "all") == truth else "some"
                words = f"for {which} {self._loop(each)}, {self.clause(test, truth, True)}"
            case _, "prime", [about]:
                return f"{self.term(about)} {'is' if truth else 'is not'} prime"
            case _:
                return f"{self._code(node)} {'holds' if truth else 'fails'}"
        return f"({words})" if inner else words

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr, truth: bool) -> str:
        relation, parts = _RELATIONS[type(op)][not truth], _terms(left)
        if isinstance(op, ast.In | ast.NotIn):
            items = listing(map(self.term, right.elts)) if isinstance(right, ast.Tuple | ast.List) else self.term(right)
            return f"{self.term(left, is_condition(left))} {relation} {items}"
        if (halved := _halved(left)) and relation in ("is", "is not") and self._whole(right) in (0, 1):
            return f"{self.term(halved)} is {'even' if (relation == 'is') == (self._whole(right) == 0) else 'odd'}"
        if (count := self._whole(right)) is not None and (counting := self._counting(left, relation, count)):
            return counting
        if parts[1:] and all(map(is_condition, parts)):
            clauses = "; ".join(self.clause(part, inner=True) for part in parts)
            return f"the number of true statements among ({clauses}) {relation} {self.term(right, 1)}"
        return f"{self.term(left, is_condition(left))} {relation} {self.term(right, is_condition(right))}"

    def _counting(self, total: ast.expr, relation: str, count: int) -> str | None:
        """`exactly 4 players know their hat`, if the total counts something."""
        how_many = f"{_HOW_MANY.get(relation, relation.removeprefix('is '))} {count}"
        if one := self._counted(total, plural=False):
            if (relation, count) in (("is", 0), ("is at most", 0), ("is less than", 1)):
                return f"nobody {one}"
            if (relation, count) in (("is not", 0), ("is more than", 0), ("is at least", 1)):
                return f"somebody {one}"
            return f"{how_many} player {one}" if count == 1 else f"{how_many} players {self._counted(total, True)}"
        match call_of(total):
            case "sum", [ast.GeneratorExp(elt=test) as each] if is_condition(test) and (loop := self._loop(each)):
                return f"for {how_many} of the values of {loop}, {self.clause(test, inner=True)}"
        return None

    def _counted(self, total: ast.expr, plural: bool) -> str | None:
        """What is true of each player whom the total counts, such as `is red`."""
        match call_of(total):
            case "sum", [each]:
                return self._each_knows(each, plural)
            case "count", [ast.Name(id=name)] if name in map(spelling, self.rules.colors):
                return f"{'are' if plural else 'is'} {name}"
            case "count", [hat]:
                return (
                    f"{'have' if plural else 'has'} {'colour' if self.rules.colors else 'number'} {self.term(hat, 3)}"
                )
        return None

    def _when(self, truth: bool) -> str:
        return "" if self.dated or not self.past else " from the start" if truth else " at the start"

    def _knowing(self, seat: int | None, name: str, about: list[ast.expr], truth: bool, plural: bool) -> str:
        """`knows their hat`, to follow a subject. "I" takes the plural's verb."""
        verbs = (
            ("did not know", "knew") if self.past else ("do not know", "know") if plural else ("does not know", "knows")
        )
        verb, known, when = verbs[truth], self.known(seat, name, about), self._when(truth)
        if self.spoken and not truth:
            verb = verb.replace(" not", "n't")
            if about and name == "knows":
                # "I don't know that it is even" would suggest that it is.
                verb = "couldn't be sure" if self.past else "can't be sure"
        return f"{verb}{when} {known}" if about else f"{verb} {known}{when}"

    def known(self, seat: int | None, name: str, about: list[ast.expr]) -> str:
        if about:
            inner = replace(self, dated=True)
            if name == "knows_value" and (halved := _halved(about[0])):
                return f"whether {inner.value_of(halved)} is even"
            return f"that {inner.clause(about[0], inner=True)}" if name == "knows" else inner.value_of(about[0])
        if not self.rules.hatless:
            return f"{'my' if seat is not None and seat == self.speaker else 'their'} {self.noun}"
        parts = [self.rules.parts[place] for place in self.rules.shown]
        names = [part.name for part in parts]
        if self.spoken and parts[1:] and not any(len(part.name) > 2 or part.labels or part.tuples for part in parts):
            return "the numbers"
        return f"the {listing(names)}" if all(len(name) > 2 for name in names) else listing(names)

    def question_at(self, node: ast.expr, path: Sequence[int]) -> tuple[Self, str, list[ast.expr]] | None:
        """The `knows` or `knows_value` that these operands lead to: its reading, its name and what it is about."""
        if isinstance(node, ast.Name):
            with suppress(InputError):
                meant = replace(self, text=Names("name", let_texts(self.rules))[node.id])
                return meant.question_at(meant.tree, path)
        name, args = call_of(node)
        if not path:
            return (self, name, args[1:]) if name in _KNOWING else None
        operands = args or [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        reading = replace(self, past=True) if name == "at_start" else self
        return reading.question_at(operands[path[0]], path[1:]) if path[0] < len(operands) else None

    def knower(self, node: ast.expr) -> int | None:
        """The one player whose knowledge it is all about, and who can therefore say it."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.knower(node.operand)
        if not isinstance(node, ast.BoolOp):
            name, args = call_of(node)
            if name == "at_start":
                return self.knower(args[0])
            return self.seat(args[0]) if name in _KNOWING else None
        seats = set(map(self.knower, node.values))
        match node.op, node.values:
            case ast.And(), [ast.Call(args=[_]) as first, ast.Compare(left=left, comparators=[ast.Constant()])]:
                seats = {self.knower(first), self.seat(left)}
        return seats.pop() if len(seats) == 1 else None
