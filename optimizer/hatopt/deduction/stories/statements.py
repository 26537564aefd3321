"""The record of a dialogue: who is said to know what, and where each deal falls."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from hatopt.deduction.listed import Listed
from hatopt.deduction.stories.chains import MOST_RIVALS
from hatopt.deduction.stories.grounds import reasons
from hatopt.deduction.stories.story import Rival
from hatopt.deduction.trace import Trace
from hatopt.deduction.worlds import DialogueWorlds
from hatopt.game.game import Game
from hatopt.rules.rules import Deal
from hatopt.rules.script import Assert
from hatopt.rules.syntax import Node, const, place, var
from hatopt.runtime.errors import InputError, TooLarge


def claims_in(game: Game, node: Node, truth: bool = True) -> dict[int, bool]:
    if node.op == "not":
        return claims_in(game, node.args[0], not truth)
    if node.op == ("and" if truth else "or"):
        return {seat: knows for part in node.args for seat, knows in claims_in(game, part, truth).items()}
    if _says_nobody_knows(game, node, truth):
        return dict.fromkeys(range(game.n), False)
    plain = node.op == "knows" and len(node.args) == 1
    if node.op == "knows_value" and game.rules.hatless:
        plain = set(node.args[1].args) == set(map(place, game.rules.shown)) and node.args[1].op == "tuple"
    plain = plain and node.args[0].op == "const"
    return {node.args[0].value % game.n: truth} if plain and isinstance(node.args[0].value, int) else {}


def _says_nobody_knows(game: Game, node: Node, truth: bool) -> bool:
    """Whether it is `sum(...) == 0` or `not any(...)`, with `knows` asked of every seat."""
    if truth and node.op == "compare" and node.value == ("==",) and node.args[1] == const(0):
        node, truth = node.args[0], False
    if truth or node.op not in ("sum", "any") or (loop := node.args[0]).op != "for":
        return False
    seats, seat = Node("range", (const(game.n),)), var(loop.value)
    return loop.args in [(seats, const(True), Node("knows", (who,))) for who in (seat, Node("index", (seats, seat)))]


class DialogueRecord:
    def __init__(self, trace: Trace[DialogueWorlds]) -> None:
        self.game = game = trace.start.game
        self.stages = trace.stages
        self.claims = [claims_in(game, s.condition.tree) if isinstance(s, Assert) else {} for s in game.script.steps]
        """For each statement, the seats that it plainly says do, or do not, know their secrets."""

    def rivals(self, seat: int, deal: Deal) -> Iterator[Deal]:
        for count, other in enumerate(self.stages[0].with_view(seat, deal)):
            if count > 4 * MOST_RIVALS:
                raise TooLarge("a player has too many rivals to go through")
            if other != deal if self.game.rules.hatless else other[seat] != deal[seat]:
                yield other

    def falls_at(self, deal: Deal) -> int | None:
        number = bisect_left(self.stages, True, key=lambda stage: deal not in stage)
        return number if number < len(self.stages) else None

    def objection(self, deal: Deal, number: int) -> Rival:
        for seat, claimed in self.claims[number - 1].items():
            if (knows := self._knows(seat, deal, number)) is not None and knows != claimed:
                return Rival(deal, number, seat, knows)
        before, said = self.stages[number - 1], self.game.script.steps[number - 1]
        if not (isinstance(before, Listed) and isinstance(said, Assert)):
            return Rival(deal, number)
        grounds, _ = reasons(before, said, np.array([before.listing.row(deal)]))
        return Rival(deal, number, ground=next(iter(grounds), None))

    def _knows(self, seat: int, deal: Deal, number: int) -> bool | None:
        try:
            return not any(other in self.stages[number - 1] for other in self.rivals(seat, deal))
        except InputError:
            return None
