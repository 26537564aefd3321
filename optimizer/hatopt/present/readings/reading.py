"""Reads an expression's text as words. A part with no plain reading is quoted."""

import ast
import re
from dataclasses import replace

from hatopt.present.nouns import having, is_plural
from hatopt.present.phrases import listing
from hatopt.present.readings.counts import count_clause, counted_players, quantified
from hatopt.present.readings.knowing import knowing, since
from hatopt.present.readings.lists import choice_words, item_words, list_words, place_words
from hatopt.present.readings.loops import loop_of, span_words
from hatopt.present.readings.scope import Scope
from hatopt.present.readings.texts import bits_of, call_of, halved, is_condition, without_if
from hatopt.rules.numbers import exact_text

_RELATIONS: dict[type, tuple[str, str]] = {
    **dict.fromkeys((ast.Eq, ast.Is), ("is", "is not")),
    **dict.fromkeys((ast.NotEq, ast.IsNot), ("is not", "is")),
    **{ast.Lt: ("is less than", "is at least"), ast.GtE: ("is at least", "is less than")},
    **{ast.Gt: ("is more than", "is at most"), ast.LtE: ("is at most", "is more than")},
    **{ast.In: ("is in", "is not in"), ast.NotIn: ("is not in", "is in")},
}
_MIRRORED: dict[type, ast.cmpop] = {ast.Lt: ast.Gt(), ast.Gt: ast.Lt(), ast.LtE: ast.GtE(), ast.GtE: ast.LtE()}
_SIGNS: dict[type, tuple[str, int]] = {ast.Add: ("+", 1), ast.Sub: ("-", 1), ast.Mult: ("\xd7", 2), ast.Div: ("/", 2)}
_OPERATORS = {
    **{ast.Mod: "the remainder of {} divided by {}", ast.FloorDiv: "{} / {}, rounded down"},
    **{ast.Pow: "{} to the power {}", ast.BitXor: "the XOR of {} and {}"},
}
_FUNCTIONS = {
    **{("sum", 1): "the sum of {}", ("prod", 1): "the product of {}", ("len", 1): "the length of {}"},
    **{("max", 1): "the largest of {}", ("min", 1): "the smallest of {}", ("sorted", 1): "{} in rising order"},
    **{("gcd", 1): "the greatest common divisor of {}", ("isqrt", 1): "the whole part of the square root of {}"},
    **{("digits", 1): "the digits of {}", ("permutations", 1): "the orderings of {}", ("xor", 1): "the XOR of {}"},
    **{("permutations", 2): "the ordered choices of {1} from {0}", ("combinations", 2): "the choices of {1} from {0}"},
    **{("abs", 1): "{} without its sign", ("tuple", 1): "{}"},
}
"""By name and number of arguments."""
_MOST_ALTERNATIVES = 6
_LONG = re.compile(r"[,;(]| (and|or|that|if) |know|.{45}")
"""What makes a clause need a comma before the next."""
_OPEN_ENDED = re.compile(r" of |\d$")
"""What makes an item need brackets beside a sign."""
_DOUBT = re.compile(r"((?! that )[^(])+? (cannot|could not) rule out ")
"""The start of a clause on what somebody cannot rule out, outside any other."""


class Reading(Scope):
    def term(self, node: ast.expr, rank: int = 0) -> str:
        """A value. `rank` is how tightly the sign beside it binds."""
        if (number := self.number(node)) is not None and not isinstance(node, ast.Constant):
            return exact_text(number) if rank < 2 or exact_text(number).isdecimal() else f"({exact_text(number)})"
        if (seat := self.seat(node)) is not None and self.rules.kind != "strategy" and seat != self.me:
            return f"my {self.noun}" if seat == self.speaker else self.rules.players[seat]
        match node, *call_of(node):
            case _ if who := counted_players(self, node, plural=True):
                words = f"the number of players who {who}"
            case ast.Name() as name, _, _:
                return self._name(name)
            case ast.Constant(value=value), _, _:
                return "nothing" if value is None else self.typed(node)
            case ((ast.Tuple(elts=parts) | ast.List(elts=parts)), _, _):
                words = ", ".join(ast.unparse(part) if self.unknown(part) else self.term(part) for part in parts)
                return f"({words})"
            case ast.Subscript(value=whole, slice=place), _, _ if item := item_words(self, whole, place):
                words, rank = item, rank if _OPEN_ENDED.search(item) else 0
            case _ if is_condition(node):
                return (
                    f"(1 if {self.clause(node, inner=True)}, else 0)"
                    if rank
                    else f"whether {self.clause(node, inner=True)}"
                )
            case ast.BinOp(left=left, op=ast.Add(), right=right), _, _ if self.is_tuple(node):
                words = f"{self.term(left)} followed by {self.term(right)}"
            case ast.BinOp(left=left, op=op, right=right), _, _ if type(op) in _SIGNS:
                sign, own = _SIGNS[type(op)]
                words, rank = f"{self.term(left, own)} {sign} {self.term(right, own + 1)}", rank > own
            case ast.BinOp(left=left, op=ast.Pow(), right=ast.Constant(value=2)), _, _:
                return f"{self.term(left, 3)} squared"
            case ast.BinOp(left=left, op=op, right=right), _, _ if type(op) in _OPERATORS:
                words = _OPERATORS[type(op)].format(self.term(left, 3), self.term(right, 3))
            case ast.UnaryOp(op=ast.USub(), operand=operand), _, _:
                words = f"minus {self.term(operand, 3)}"
            case ast.IfExp(test=test, body=body, orelse=other), _, _:
                return f"({self.term(body)} if {self.clause(test, inner=True)}, else {self.term(other)})"
            case _ if loop := loop_of(self, node):
                words = list_words(self, loop, node)
            case _, name, args if applied := self._function(node, name, args):
                words = applied
            case _:
                return self.code(node)
        return f"({words})" if rank else words

    def _name(self, node: ast.Name) -> str:
        if node.id in self.variables:
            return self.variables[node.id].words
        if act := self.move(node):
            return choice_words(self, act, plural=act.by_all or bool(act.round))
        if self.seat(node) is not None:
            return f"{self.own_name(node)}'s {self.noun}"
        if name := self.own_name(node):
            return self.with_article(name)
        own = "their own" if self.me is None else f"{self.rules.players[self.me]}'s"
        words = {"me": "their seat number", "hat": f"{own} {self.noun}", "guess": "their answer"}
        return (words | {"hats": f"all the {self.noun}s", "guesses": "the guesses"}).get(node.id.casefold(), node.id)

    def value_of(self, node: ast.expr) -> str:
        """A term as the object of a verb, where the bare name of a player would not read."""
        words = self.term(node)
        if number := halved(node):
            return f"whether {self.term(number)} is even (0) or odd (1)"
        return f"{words}'s {self.noun}" if self.seat(node) is not None and words in self.rules.players else words

    def is_tuple(self, node: ast.expr) -> bool:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            return self.is_tuple(node.left) or self.is_tuple(node.right)
        if (part := self.unknown(node)) and part.tuples:
            return True
        is_made = call_of(node)[0] in ("digits", "sorted", "tuple") or isinstance(getattr(node, "slice", 0), ast.Slice)
        return is_made or isinstance(node, ast.Tuple | ast.List | ast.ListComp) or self.built_in(node) == "hats"

    def _function(self, node: ast.expr, name: str, args: list[ast.expr]) -> str | None:
        match name, args:
            case "len", [items] if (part := self.unknown(items)) and is_plural(part):
                return f"the number of {part.name}"
            case "range", _ if span := span_words(self, node):
                return f"the numbers {span}"
            case "abs", [ast.BinOp(left=left, op=ast.Sub(), right=right)]:
                return f"the difference between {self.term(left, 1)} and {self.term(right, 2)}"
            case "sum" | "prod" | "max" | "min" | "xor", [each] if loop := loop_of(self, each):
                if name == "sum" and is_condition(loop.element):
                    return f"the number of {loop.plural} for which {loop.inner.clause(loop.element, inner=True)}"
                return _FUNCTIONS[name, 1].format(f"{loop.inner.term(loop.element, 3)} over every {loop.over}")
        several = name in ("gcd", "max", "min", "xor") and len(args) > 1
        if not (pattern := _FUNCTIONS.get((name, 1 if several else len(args)))):
            return None
        words = [self.term(arg, 3 if several or isinstance(arg, ast.BinOp) else 0) for arg in args]
        if any("`" in each for each in words) or ("hats" in map(self.built_in, args) and self.rules.colors):
            return None
        return pattern.format(listing(words)) if several else pattern.format(*words)

    def clause(self, node: ast.expr, truth: bool = True, inner: bool = False) -> str:
        """That the condition is true, or false. An `inner` one is bracketed if it has several parts."""
        match node, *call_of(node):
            case ast.UnaryOp(op=ast.Not(), operand=operand), _, _:
                return self.clause(operand, not truth, inner)
            case ast.BoolOp(op=op, values=parts), _, _:
                words = _joined([self.clause(part, truth, True) for part in parts], isinstance(op, ast.And) == truth)
            case ast.IfExp() as choice, _, _ if plainer := without_if(choice):
                return self.clause(plainer, truth, inner)
            case ast.IfExp(test=test, body=body, orelse=other), _, _:
                is_last = not isinstance(other, ast.IfExp)
                rest = f"otherwise{',' if is_last else ''} {self.clause(other, truth, is_last)}"
                words = f"if {self.clause(test, inner=True)}, then {self.clause(body, truth, True)}; {rest}"
            case ast.Compare(left=left, ops=[op], comparators=[right]), _, _:
                return self._comparison(left, op, right, truth)
            case ast.Compare(left=left, ops=ops, comparators=rest), _, _ if {*map(type, ops)} == {ast.Eq}:
                return f"{listing(map(self.value_of, [left, *rest]))} are {'' if truth else 'not '}all the same"
            case ast.Compare(left=left, ops=ops, comparators=rest), _, _:
                words = _joined([self._comparison(*link, truth) for link in zip([left, *rest], ops, rest)], truth)
            case _ if bits := bits_of(node):
                each = [
                    f"{self.value_of(number)} has a binary {int(truth)} at {place_words(self, place)}"
                    for number, place in bits
                ]
                words, inner = _joined(each, truth), inner and len(each) > 1
            case _, "knows" | "knows_value" as name, [who, *about] if (seat := self.seat(who)) is not None:
                mine = seat == self.speaker
                return f"{'I' if mine else self.rules.players[seat]} {knowing(self, seat, name, about, truth, mine)}"
            case _, "knows" | "knows_value" as name, [who, *about] if self.counts(who) in ("player", "hats"):
                return f"that player {knowing(self, None, name, about, truth, False)}"
            case _, "common", [about]:
                verb, known = "was" if self.past else "is", replace(self, dated=True).clause(about, inner=True)
                return f"it {verb}{'' if truth else ' not'} common knowledge{since(self, truth)} that {known}"
            case _, "at_start", [about]:
                return replace(self, past=True, dated=self.past and self.dated).clause(about, truth, inner)
            case _, "any" | "all" as name, [each] if loop := loop_of(self, each):
                words = quantified(loop, name == "all", truth)
                inner = inner and words.startswith("for ")
            case _, "prime", [about]:
                return f"{self.term(about)} {'is' if truth else 'is not'} prime"
            case _, "distinct", parts:
                return f"{listing(map(self.value_of, parts))} are {'' if truth else 'not '}all different"
            case _ if self.is_named_condition(node):
                return f"{self.own_name(node)} {'holds' if truth else 'fails'}"
            case _ if not is_condition(node):
                return self._comparison(node, ast.NotEq(), ast.Constant(0), truth)
            case _:
                return f"{self.code(node)} {'holds' if truth else 'fails'}"
        return f"({words})" if inner else words

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr, truth: bool) -> str:
        relation = _RELATIONS[type(op)][not truth]
        if isinstance(op, ast.In | ast.NotIn):
            return self._membership(left, relation, right)
        if self._is_fixed(left) and not self._is_fixed(right):
            return self._comparison(right, _MIRRORED.get(type(op), op), left, truth)
        if relation in ("is", "is not") and (equality := self._equality(left, right, relation == "is")):
            return equality
        if counting := count_clause(self, left, relation, right):
            return counting
        other = "0" if self.whole(right) == 0 else self.term(right, is_condition(right))
        return f"{self.term(left, is_condition(left))} {relation} {other}"

    def _is_fixed(self, node: ast.expr) -> bool:
        return self.number(node) is not None or self.own_name(node) in self.rules.colors

    def _membership(self, item: ast.expr, relation: str, items: ast.expr) -> str:
        subject = self.term(item, is_condition(item))
        if not isinstance(items, ast.Tuple | ast.List):
            are_several = self.built_in(items) or call_of(items)[0] == "range"
            return f"{subject} {relation.replace(' in', ' among') if are_several else relation} {self.term(items)}"
        words = [self.label(each, self.labels(item)) or self.term(each) for each in items.elts]
        if relation == "is in" and len(words) <= _MOST_ALTERNATIVES:
            return f"{subject} is {listing(words, 'or')}"
        return f"{subject} is {'one' if relation == 'is in' else 'none'} of {listing(words)}"

    def _equality(self, left: ast.expr, right: ast.expr, equal: bool) -> str | None:
        """The readings of `==` that are plainer than "is"."""
        if (number := halved(left)) and self.whole(right) in (0, 1):
            return f"{self.term(number)} is {'even' if equal == (self.whole(right) == 0) else 'odd'}"
        seats = self.seat(left), self.seat(right)
        if None not in seats:
            return f"{self.value_of(left)} {'matches' if equal else 'differs from'} {self.value_of(right)}"
        verb = "is" if equal else "is not"
        if isinstance(right, ast.Constant) and right.value is None and self.one_of(left) == "guesses":
            return f"{self.term(left)} {verb} a pass"
        if not (name := self.label(right, self.labels(left))):
            return None
        seat = self.me if (is_own := self.built_in(left) == "hat") else seats[0]
        if seat is not None and seat != self.speaker:
            return f"{self.rules.players[seat]} {having(self.rules, name, truth=equal)}"
        return f"that player {having(self.rules, name, truth=equal)}" if is_own else f"{self.term(left)} {verb} {name}"


def _joined(clauses: list[str], every: bool) -> str:
    if every and (doubt := _DOUBT.match(clauses[0])) and all(clause.startswith(doubt[0]) for clause in clauses):
        return doubt[0] + ", nor ".join(clause.removeprefix(doubt[0]) for clause in clauses)
    comma = "," if clauses[2:] or any(map(_LONG.search, clauses)) else ""
    return f"{comma} {'and' if every else 'or'} ".join(clauses)
