"""The solutions of a dialogue: how many they are, and what they have in common."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import chain, combinations

from hatopt.expressions import evaluate
from hatopt.game.game import Game
from hatopt.present.nouns import with_article
from hatopt.present.outcomes import is_truth
from hatopt.present.phrases import abridged, listing
from hatopt.present.readings.reading import Reading
from hatopt.present.readings.texts import call_of, is_talk, let_texts
from hatopt.present.reasoning.names import counts_text, deal_words
from hatopt.present.statement_words import statement
from hatopt.present.values import value_text
from hatopt.results.counted import classes_of, deals_with
from hatopt.results.kinds import DialogueResult
from hatopt.rules import syntax
from hatopt.rules.rules import Deal
from hatopt.rules.syntax import Expression
from hatopt.runtime.errors import InputError


def counted_solutions(game: Game, result: DialogueResult, most: int) -> list[str]:
    """For the first solutions by counts, phrases such as "60 muddy and 40 clean, in any order"."""
    by_counts = result.solutions_by_counts
    assert by_counts
    classes, entries = classes_of(game, by_counts), by_counts["counts"]
    if shapes := _shapes(entries):
        shown = [f"{listing(filter(None, shape))} of any different colours, in any order" for shape in shapes]
        return abridged(shown, most, "one of {} more such counts")
    order = "in any order within each group" if classes[1:] else "in any order"
    shown = [f"{counts_text(game, tuple(chain(*entry)), classes)}, {order}" for entry in entries[:most]]
    return abridged(shown, most, "one of {} more such counts", len(entries))


def _shapes(entries: Sequence[Sequence[Sequence[int]]]) -> list[tuple[int, ...]]:
    """The counts in descending order, if there is one class and it does not matter which of many colours has which."""
    if len(entries[0]) > 1 or len(entries[0][0]) < 3:
        return []
    shapes = Counter(tuple(sorted(counts, reverse=True)) for (counts,) in entries)
    whole = all(found == deals_with([list(Counter(shape).values())]) for shape, found in shapes.items())
    return sorted(shapes, reverse=True) if whole and all(shape[1] for shape in shapes) else []


def solution_count_words(result: DialogueResult) -> str:
    """The number of solutions in full, however long it is."""
    return f"{Decimal(result.solution_count):,} deal{'' if result.solution_count == 1 else 's'}"


def failure_words(game: Game, number: int, quoted: bool = True) -> str:
    """A sentence, without a full stop, about the statement with this number from 1, which leaves no deal."""
    rules = game.rules
    line = f", `{statement(game.script.steps[number - 1]).text}`," if quoted else ""
    start = f"Statement {number}{line} is the first that"
    if rules.sizes:
        return f"{start} cannot be true"
    return f"{start} no deal with numbers up to {rules.search_up_to:,} fits; a higher `search_up_to` may find one"


def shared_facts(game: Game, solutions: Sequence[Deal]) -> list[str]:
    """Clauses that are true in every solution, such as "C wears red". Only if none gives a value, weaker ones."""
    parts = game.rules.parts
    columns = {place: [deal[place] for deal in solutions] for place in game.rules.shown}
    fixed = [place for place, column in columns.items() if len(set(column)) == 1]
    if found := [*deal_words(game, solutions[0], fixed), *settled_facts(game, solutions)]:
        return found
    labels = {place: () if parts[place].tuples else parts[place].labels for place in columns}
    for place, column in columns.items():
        if 0 < len(never := [label for k, label in enumerate(labels[place]) if k not in column]) <= 3:
            found.append(f"{parts[place].name} is never {listing(never, 'or')}")
    for a, b in combinations(columns, 2) if len(columns) <= 12 else ():
        same = {parts[a].label(x) == parts[b].label(y) for x, y in zip(columns[a], columns[b])}
        if labels[a] == labels[b] and (same == {True} or (same == {False} and labels[a] and len(columns) <= 4)):
            found.append(f"{parts[a].name} and {parts[b].name} {'match' if True in same else 'differ'}")
    return found


def settled_facts(game: Game, solutions: Sequence[Deal]) -> list[str]:
    """Clauses on the names from `let`, and what the last statement says is known, where all solutions agree."""
    found = []
    for words, term in _named_terms(game).items():
        if term.variables == {"hats"} and not is_talk(term.tree):
            with suppress(InputError):
                call = evaluate.function(term)
                value = call(hats=solutions[0])
                if all(call(hats=deal) == value for deal in solutions):
                    found.append(f"{words} is {value_text(game, term.tree, value)}")
    return found


def _named_terms(game: Game) -> dict[str, Expression]:
    """By its words. A name that differs from seat to seat is left out."""
    lets = {(name, tree): each for each in game.rules.expressions for name, tree in each.lets.items()}
    uses = Counter(name for name, _ in lets)
    terms = {name: replace(each, tree=tree) for (name, tree), each in lets.items() if uses[name] == 1}
    named = {term.tree for term in terms.values()} | set(map(syntax.place, game.rules.shown))
    found = {with_article(name): terms[name] for name in let_texts(game.rules) if name in terms}
    for last in map(statement, game.script.steps[-1:]):
        reading = Reading.of(game.rules, last)
        name, args = call_of(reading.tree)
        if name == last.tree.op == "knows_value" and last.tree.args[1] not in named:
            found[reading.term(args[1])] = replace(last, tree=last.tree.args[1])
    return {words: term for words, term in found.items() if "`" not in words and not is_truth(term.tree)}
