"""Rules that are looked up, or that give one answer whatever happens."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from hatopt.game.game import Game
from hatopt.present.phrases import counted, listing, seat_names, some
from hatopt.present.rules.telling import Telling
from hatopt.present.rules.terms import (
    EXPORT_PYTHON,
    answer_words,
    hat_words,
    long_table_words,
    order_of,
    saying_words,
)
from hatopt.strategies import kinds
from hatopt.strategies.kinds import Row, answer_key, view_key

MOST_ROWS = 24


class Constant(Telling[kinds.Fixed]):
    @property
    def is_for_one_round(self) -> bool:
        return not self.is_team

    def statement(self) -> str:
        return f"Always {saying_words(self.game.rules, self.plan.answer)}."

    def reason(self) -> str:
        game, answer, one = self.game, self.plan.answer, len(self.seats) == 1
        names = seat_names(game.players, sorted(self.seats))
        if answer is None:
            return f"By passing, {names} can never be wrong."
        color = answer_words(game.rules, answer, "or")
        if self.is_team and isinstance(answer, int) and sum(game.rules.bag or ()) == game.n:
            count = game.odds[0].get(answer, 0)
            return f"The whole bag is worn, with its {counted(count, f'{color} hat')}. So every deal has exactly {count} right."
        return f"{names} {'is' if one else 'are each'} right just when their own hat is {color}."

    def notes(self, row: Row) -> list[str]:
        return []


class Table(Telling[kinds.StrategyTable]):
    def statement(self) -> str:
        lines = list(islice(_rows(self.game, self.plan.players, self.seats), MOST_ROWS + 1))
        if len(lines) > MOST_ROWS:
            return long_table_words(sum(len(table.answers) for table in self.plan.players))
        if self.game.can_pass:
            lines.append("Otherwise pass." if lines else "Always pass.")
        return "\n".join(lines)

    def notes(self, row: Row) -> list[str]:
        sees, hears, _, told = self.plan.players[self.member(row)]
        return self.view(row, [self.seats[k] for k in sees], [self.seats[k] for k in hears], told)


def _rows(game: Game, tables: Sequence[kinds.PlayerTable], seats: Sequence[int]) -> Iterator[str]:
    """The rows that are no pass, without those that no play can look up."""
    rules, names = game.rules, [game.players[seat] for seat in seats]
    for name, seat, (sees, hears, answers, _) in zip(names, seats, tables):
        hats = [{str(hat): hat for hat in game.odds[seats[k]]} for k in sees]
        sayings = [{answer_key(said): said for said in game.answers(seats[k])} for k in hears]
        guesses = set(game.answers(seat))
        for view, answer in answers.items():
            words = view.replace("|", " ").split()
            seen = [own[word] for own, word in zip(hats, words) if word in own]
            heard = [own[word] for own, word in zip(sayings, words[len(sees) :]) if word in own]
            whole = len(seen) == len(sees) and len(heard) == len(hears) and view == view_key(seen, heard)
            if whole and type(answer) is int and answer in guesses:
                known = [f"{names[k]} wears {hat_words(rules, hat)}" for k, hat in zip(sees, seen)]
                known += [f"{names[k]} said {rules.answer_word(said)}" for k, said in zip(hears, heard)]
                yield f"{name} says {rules.answer_word(answer)}{f' if {listing(known)}' if known else ''}."


class Cells(Telling[kinds.Grouped]):
    def statement(self) -> str:
        size, cells = self.plan.cell_size, self.plan.cells
        spare = self.seats[size * cells :]
        left_over = f", leaving {seat_names(self.game.players, spare)} spare" if spare else ""
        return (
            f"In {order_of(self.seats)}, form {counted(cells, 'cell')} of {size}{left_over}. Note the hats in your own "
            f"cell{', the spare hats' if spare else ''} and how many other cells show each pattern, and look up your "
            f"answer among the {counted(len(self.plan.answers), 'row')} that {EXPORT_PYTHON} writes out."
        )


class Voter(Telling[Sequence[tuple[Sequence[int], int]]]):
    """One player follows a vote. The plan is its ballots: some seats, and the weight of their majority."""

    def statement(self) -> str:
        ballots = [
            f"{counted(weight, 'vote')} for the {'commoner colour among' if len(seats) > 1 else 'colour on'} "
            + seat_names(self.game.players, seats)
            for seats, weight in self.plan
        ]
        return (
            f"Count {some(ballots, most=MOST_ROWS)}. Guess the colour with more votes. Any tie goes to the hat of the "
            "first named."
        )

    def reason(self) -> str:
        return f"{self.game.players[self.seats[0]]} is in no group, and is right just when their hat has the colour that wins the vote."

    def notes(self, row: Row) -> list[str]:
        votes = Counter[int]()
        for seats, weight in self.plan:
            votes[Counter(row.view.seen[seat] for seat in seats).most_common(1)[0][0]] += weight
        return [f"count {listing(f'{votes[hat]} for {color}' for hat, color in zip(self.hats, self.colors))}"]
