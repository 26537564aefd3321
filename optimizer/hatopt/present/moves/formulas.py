"""A formula for a move in words, and its working in one play."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from hatopt.game.choices import Choice
from hatopt.game.plays import Plays
from hatopt.present.moves.values import spelt
from hatopt.present.moves.views import (
    choice_noun,
    for_move,
    item_name,
    item_noun,
    owned,
    piece_of,
    seats_on,
    seen_name,
    seen_words,
    taken_words,
)
from hatopt.present.phrases import capitalized, counted, listing, ordinal, parity
from hatopt.present.rules.terms import XOR
from hatopt.strategies.move_formulas import Always, Comparison, Formula, Group, Total, is_copy
from hatopt.strategies.move_terms import Known, Source, Term, sources_of

_MOST_CASES = 4
_XOR_OF = "the XOR of "
_AGGREGATES = {"sum": "sum", "max": "largest", "min": "smallest"}


def doing(choice: Choice, option: str) -> str:
    """`choose 3`, `say red` or `pass`."""
    return f"choose {option}" if choice.act else "pass" if option == "pass" else f"say {option}"


def sentence(words: str) -> str:
    """The puzzle's own names keep their case."""
    plain = words.split()[0] in ("the", "you", "your", "what", "choose", "say", "pass", "pass,")
    return f"{capitalized(words) if plain else words}."


class FormulaWords:
    """For the choices of a group, which are spoken to as "you"."""

    def __init__(self, plays: Plays, group: Group, formula: Formula) -> None:
        self.game, self.group, self.formula, self.choice = plays.game, group, formula, group[0]
        self.knowns = {choice: Known(plays, choice) for choice in group}

    @cached_property
    def rule(self) -> str:
        words = " ".join([*self._numberings(), self._rule()])
        return XOR + words if _XOR_OF in words else words

    def _rule(self) -> str:
        match self.formula:
            case Always(position) if isinstance(self.choice.options, tuple) and self._has_one_menu():
                return f"Always {self._at(position)}."
            case Always():
                return "Choose the lowest of your options."
            case Comparison(term, equal, other, then, otherwise):
                than = self.value(term, other) if isinstance(other, int) else self.name(other)
                relation = "is more than" if not equal else "is" if isinstance(other, int) else "equals"
                test = f"{self.name(term)} {relation} {than}"
                return sentence(f"{self._at(then)} if {test}, and otherwise {self._at(otherwise)}")
        terms, signs, constant, within = self.formula
        if cases := self._cases():
            return sentence(cases)
        if not signs:
            names = [*(self.name(term).removeprefix(_XOR_OF) for term in terms), *([constant] if constant else [])]
            return sentence(doing(self.choice, _XOR_OF + listing(names)))
        total = _signed([self.name(term) for term in terms], self.formula, ", plus ", ", minus ")
        if not within:
            is_choice = terms[0].source.kind == "chosen" and terms[0].reading in ("value", "on", "seat")
            return f"Copy {total}." if is_choice else sentence(doing(self.choice, total))
        if len(within) == 2:
            even, odd = (self._do(own) for own in sorted(within, key=lambda own: (own - constant) % 2))
            if terms[0].equals is not None:
                return sentence(
                    f"{odd} if just one of these is so, and otherwise {even}: {'; '.join(map(self.name, terms))}"
                )
            if terms[1:]:
                return f"Add up {listing(map(self.name, terms))}. If that is even, {even}; if it is odd, {odd}."
            return sentence(f"{even} if {self.name(terms[0])} is even, and {odd} if it is odd")
        if within.start == 0 and min(*signs, constant) >= 0:
            return f"Take {total}. " + sentence(doing(self.choice, f"the remainder on division by {len(within)}"))
        steps = f"Add or subtract {len(within)} until it is from {within[0]} to {within[-1]}"
        return f"Take {total}. {steps}, and {doing(self.choice, 'that')}."

    def _has_one_menu(self) -> bool:
        return len({choice.options for choice in self.group}) == 1

    def _at(self, position: int) -> str:
        assert isinstance(self.choice.options, tuple)
        return doing(self.choice, spelt(taken_words(self.game, self.choice, self.choice.options[position])))

    def _option(self, number: int) -> str:
        return spelt(taken_words(self.game, self.choice, number))

    def _do(self, number: int) -> str:
        return doing(self.choice, self._option(number))

    def _values(self, term: Term) -> list[int]:
        return [int(value) for value in np.unique([known[term] for known in self.knowns.values()])]

    def _cases(self) -> str:
        """A case for each value of the only term, where those are few and it is no plain copy."""
        if not isinstance(total := self.formula, Total) or total.terms[1:] or self._is_copy():
            return ""
        values, cases = self._values(term := total.terms[0]), dict[int, list[str]]()
        is_named = any(self.value(term, value) != str(value) for value in values)
        if len(values) > (_MOST_CASES if is_named or not total.within else 2):
            return ""
        for value in values:
            cases.setdefault(total.wrapped(total.signs[0] * value + total.constant), []).append(self.value(term, value))
        subjects = [self.name(term), *["it"] * len(cases)]
        *most, last = (f"{self._do(own)} if {it} is {listing(cases[own], 'or')}" for own, it in zip(cases, subjects))
        return ", ".join([*most, f"and {last}"])

    def _is_copy(self) -> bool:
        """Whether the option has the very name of the only term's value."""
        terms = self.formula.terms
        return is_copy(self.formula) and all(self.value(terms[0], v) == self._option(v) for v in self._values(terms[0]))

    def _numberings(self) -> Iterator[str]:
        """How the seats, the places and the named values count, where the rule needs that."""
        terms, players = self.formula.terms, self.game.players
        if any(term.source.kind == "seat" or (term.reading == "xor" and self._seats(term)) for term in terms):
            yield f"Number the seats from 0, so that {players[0]} has 0 and {players[-1]} has {len(players) - 1}."
        if any(term.reading == "xor" and not self._seats(term) for term in terms):
            yield "Number the places from 0."
        counts: dict[str, int] = {}
        is_sum = isinstance(self.formula, Total) and not (self._is_copy() or self._cases())
        for term in terms:
            is_ordered = isinstance(self.formula, Comparison) and not self.formula.equal
            if term.reading in ("sum", "max", "min"):
                counts |= {self._label(term.source, own): own for own in self._held(term.source)}
            elif is_sum or is_ordered or self._compares_unlike():
                counts |= {self.value(term, own): own for own in self._values(term)}
        if is_sum and isinstance(self.formula, Total) and len(self.formula.within or ()) != 2:
            numbers = self.formula.within or np.unique([self.formula.total(own) for own in self.knowns.values()])
            counts |= {self._option(int(own)): int(own) for own in numbers}
        if named := [f"{name} as {number}" for name, number in counts.items() if name != str(number)]:
            yield f"Count {listing(named)}."

    def _compares_unlike(self) -> bool:
        """Whether it compares two terms that name their values differently."""
        if not isinstance(test := self.formula, Comparison) or isinstance(other := test.other, int):
            return False
        shared = set(self._values(test.term)) & set(self._values(other))
        return any(self.value(test.term, own) != self.value(other, own) for own in shared)

    def _seats(self, term: Term) -> bool:
        numbers = self.knowns[self.choice].numbers(term.source)
        return bool(numbers and numbers.seats)

    def _held(self, source: Source) -> list[int]:
        every = [numbers.rows.ravel() for known in self.knowns.values() if (numbers := known.numbers(source))]
        return [int(value) for value in np.unique(np.concatenate(every))]

    def _label(self, source: Source, number: int) -> str:
        if source.kind in ("seat", "hats"):
            return str(number if source.kind == "seat" else self.game.rules.hat_name(number))
        if isinstance(made := sources_of(self.choice)[source], list):
            return spelt(taken_words(self.game, made[0], number))
        return spelt(seen_words(self.game, self.choice, source, number))

    def value(self, term: Term, number: int) -> str:
        is_count = term.equals is not None or term.reading in ("count", "sum", "xor")
        return str(number) if is_count else self._label(term.source, number)

    def name(self, term: Term) -> str:
        if term.equals is not None:
            return f"{self.name(plain := term._replace(equals=None))} is {self.value(plain, term.equals)}"
        if term.source.kind == "seat":
            return "your seat number"
        return self._of_seats(term) if self._seats(term) else self._of_list(term)

    def _noun(self, source: Source) -> str:
        """For one player's hat or choice."""
        if source.kind == "hats":
            return "hat"
        acts = [made[0].act for each in self.group if isinstance(made := sources_of(each)[source], list)]
        if not acts[0] or all(act is acts[0] for act in acts):
            return choice_noun(self.game, acts[0])
        return f"{f'{ordinal(source.ago)} ' if source.ago else ''}latest choice{for_move(self.game, acts[0])}"

    def _player(self, seat: int) -> str:
        return "you" if all(each.seat == seat for each in self.group) else self.game.players[seat]

    def _of_seats(self, term: Term) -> str:
        noun, one = self._noun(term.source), self._label(term.source, term.at if term.reading == "count" else 1)
        if term.reading in ("seat", "on"):
            player = self._player(term.at) if term.reading == "seat" else seats_on(term.at) if term.at else "you"
            return owned(player, noun)
        if term.source.kind == "hats":
            every, having = "the hats that you see", f"on whom you see {one}"
        else:
            every, having = f"every {noun} that you know, with any of your own", f"whose {noun} you know to be {one}"
        if term.reading == "count":
            if term.source.kind == "hats":
                return f"the number of {one} hats that you see"
            return f"the number of players{', yourself included,' if term.source.move else ''} {having}"
        if term.reading == "xor":
            return f"{_XOR_OF}the seats of the players {having}"
        return f"the {_AGGREGATES[term.reading]} of {every}"

    def _whole(self, source: Source) -> str:
        if isinstance(made := sources_of(self.choice)[source], list):
            return owned(self._player(made[0].seat), self._noun(source))
        if len(names := {seen_name(self.game, each, source) for each in self.group}) == 1:
            return names.pop()
        ago = f" {counted(source.ago, 'round')} before that" if source.ago else ""
        whole = f'what you saw before the latest "{source.move}"{ago}' if source.move else "what you are told"
        return piece_of(f"the {ordinal(source.part)} thing", whole) if source.part else whole

    def _of_list(self, term: Term) -> str:
        whole, labels = self._whole(term.source), {self._label(term.source, own) for own in self._held(term.source)}
        noun = item_noun(labels)
        match term.reading:
            case "value":
                return whole
            case "last":
                return piece_of(f"the last {noun}", whole)
            case "item":
                return item_name(f"the {ordinal(term.at)} {noun}", whole)
            case "count":
                label = self._label(term.source, term.at)
                return f"the number of {f'{label}s' if label.isdigit() else f'places that hold {label}'} in {whole}"
            case "xor":
                return f"{_XOR_OF}the places that hold {self._label(term.source, 1)} in {whole}"
        return f"the {_AGGREGATES[term.reading]} of {whole}"

    def working(self, choice: Choice, row: int) -> list[str]:
        """What each term comes to in one play, and then their total."""
        known, formula = self.knowns[choice], self.formula
        lines = [self._term_working(known, term, row) for term in formula.terms]
        if isinstance(formula, Total) and (formula.terms[1:] or formula.within) and not self._cases():
            numbers, total = [str(known[term][row]) for term in formula.terms], int(formula.total(known)[row])
            if not formula.signs:
                numbers += [str(formula.constant)] if formula.constant else []
                return [*lines, f"{' XOR '.join(numbers)} = {total}."]
            if len(formula.within or ()) == 2:
                total -= formula.constant
                sums = f"{' + '.join(numbers)} = {total}, which" if numbers[1:] else "That"
                return [*lines, f"{sums} is {parity(total)}."]
            wrap = "" if total == formula.wrapped(total) else f", which comes round to {formula.wrapped(total)}"
            lines.append(f"{_signed(numbers, formula, ' + ', ' - ')} = {total}{wrap}.")
        return lines

    def _term_working(self, known: Known, term: Term, row: int) -> str:
        plain = term._replace(equals=None)
        words = f"{self.name(plain)} is {self.value(plain, int(known[plain][row]))}"
        if term.reading == "xor" and (numbers := known.numbers(term.source)):
            held = numbers.rows[row].tolist()
            places = [str(place) for place, own in zip(numbers.seats or range(len(held)), held) if own == 1]
            words += f", from {' XOR '.join(places)}" if places[1:] else "" if places else ", as there are none"
        return sentence(words if term.equals is None else f"{words}, so that counts {known[term][row]}")


def _signed(names: list[str], total: Total, plus: str, minus: str) -> str:
    """The sum written out, with what is added before what is taken away."""
    terms = [
        *zip(total.signs, names),
        *([(np.sign(total.constant), str(abs(total.constant)))] if total.constant else []),
    ]
    added, taken = ([name for sign, name in terms if sign == wanted] for wanted in (1, -1))
    return minus.join([plus.join(added or ["0"]), *taken])
