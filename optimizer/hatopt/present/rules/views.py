"""A strategy in words, a line for each view. One rule for all is stated once, for everyone."""

from collections import Counter
from collections.abc import Iterable

from hatopt.game.game import Game
from hatopt.present.phrases import counted, is_told, listing
from hatopt.present.rules.telling import Telling
from hatopt.present.rules.terms import (
    answer_words,
    hat_words,
    long_table_words,
    observed_words,
)
from hatopt.rules.rules import Answer
from hatopt.rules.script import Sharing
from hatopt.strategies.kinds import Row, Strategy
from hatopt.strategies.playing import rows_of
from hatopt.strategies.sharing import ViewByCounts, ViewByPlace, rule_cases, shared_view
from hatopt.strategies.views import anyone_observes, rounds_heard

_MOST_LINES = 64
_ONE_RULE = {
    Sharing.COUNTS: "Everyone follows one rule, by counts.",
    Sharing.CLOCKWISE: "Everyone follows one rule, by how many seats further on round the table the others are.",
}


class ByViews(Telling[Strategy]):
    is_for_one_round = False

    def statement(self) -> str:
        game, rows = self.game, rows_of(self.game, self.plan)
        sharing, cases = game.script.sharing, rule_cases(game, rows)
        spoken = sorted((row for row in cases if row.answer is not None), key=lambda row: row.view.round)
        if not spoken:
            return "Always pass."
        if len(spoken) > _MOST_LINES:
            table = long_table_words(len(rows))
            return f"{_ONE_RULE[sharing]} {table}" if sharing else table
        lines = [f"{_ONE_RULE[sharing]} A line applies if it lists all that you know."] if sharing else []
        lines += [_line(game, row) for row in spoken]
        if len(spoken) < len(cases):
            lines.append("Otherwise pass.")
        return "\n".join(lines)


def _line(game: Game, row: Row) -> str:
    word, has_rounds = answer_words(game.rules, row.answer), game.script.rounds > 1
    if game.script.sharing:
        act, known = f"say {word}" if has_rounds else f"Say {word}", _shared_conditions(game, row)
    else:
        act, known = f"{game.players[row.seat]} says {word}", _own_conditions(game, row)
    start = f"In round {row.view.round}, {act}" if has_rounds else act
    return f"{start} if {listing(known)}." if known else f"{start}."


def _own_conditions(game: Game, row: Row) -> list[str]:
    (seat, view, _), names = row, game.players
    known = [f"{names[other]} wears {hat_words(game.rules, hat)}" for other, hat in sorted(view.seen.items())]
    known += [f"{names[other]} {_said(game, said)}" for other, said in sorted(rounds_heard(game, seat, view).items())]
    if game.script.observed(seat):
        known.append(is_told(f"{names[seat]} is", observed_words(game, seat, view.observed)))
    return known


def _shared_conditions(game: Game, row: Row) -> list[str]:
    view = shared_view(game, row.seat, row.view)
    known = _by_counts(game, view) if isinstance(view, ViewByCounts) else _by_place(game, view)
    if anyone_observes(game):
        known.append(is_told("you are", observed_words(game, row.seat, view.observed)))
    return known


def _said(game: Game, by_round: tuple[Answer, ...]) -> str:
    word = answer_words(game.rules, by_round[-1])
    if game.script.rounds == 1:
        return f"said {word}"
    if by_round[-1] is None:
        return f"passed in rounds 1 to {len(by_round)}" if by_round[1:] else "passed in round 1"
    return f"said {word} in round {len(by_round)}"


def _by_place(game: Game, view: ViewByPlace) -> list[str]:
    hats = [(place, f"wears {hat_words(game.rules, hat)}") for place, hat in sorted(view.seen)]
    answers = [(place, _said(game, said)) for place, said in sorted(view.heard)]
    return [f"the player {counted(place, 'seat')} on {does}" for place, does in hats + answers]


def _by_counts(game: Game, view: ViewByCounts) -> list[str]:
    def tallied(counts: Iterable[tuple[object, int]]) -> str:
        return listing(f"{count} × {word}" for word, count in counts)

    rules = game.rules
    known = [f"you see {tallied(Counter(map(rules.hat_name, view.seen)).items())}"] if view.seen else []
    for past in range(view.round):
        if counts := sorted((answer_words(rules, said), count) for (when, said), count in view.heard if when == past):
            known.append(f"you heard {tallied(counts)}" + (f" in round {past + 1}" if game.script.rounds > 1 else ""))
    return known
