"""The rule that states each choice of a plan of moves exactly: a formula, an aim or else a table."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from hatopt.game.choices import Choice
from hatopt.game.game import Game
from hatopt.game.plays import width_of
from hatopt.present.moves.formulas import FormulaWords
from hatopt.present.outcomes import is_won_or_lost
from hatopt.strategies.kinds import Moves
from hatopt.strategies.move_formulas import Formula, Group, fitted, groups_of, is_plain, spans_rounds, split
from hatopt.strategies.move_plans import FormulaPlan
from hatopt.strategies.move_terms import Known
from hatopt.strategies.moves import MoveTrace, picks_of, play_moves

MOST_TRIED = 1 << 19
"""The most deals times options that are played out for one choice."""
_FEW_PLAYERS = 3
"""So many may each have a line, if it is plainer than the one that they could share."""


class Aim(Enum):
    """A choice that a player works out from the others' rules."""

    ENOUGH = auto()
    """Any option with which the deal, which the player knows, scores as much as the plan guarantees."""
    BEST = auto()
    """Any option with which it scores most."""
    OWN_HAT = auto()
    """The only hat that they can have."""


@dataclass(frozen=True, eq=False)
class Stated:
    trace: MoveTrace
    plan: FormulaPlan
    rules: list[tuple[Group, Formula | Aim | None]]
    """In the order of play. None stands for a table."""

    @cached_property
    def words(self) -> dict[Choice, FormulaWords]:
        """For each choice that has a formula."""
        groups = [group for group, _ in self.rules if group[0] in self.plan.formulas]
        each = [FormulaWords(self.plan.plays, group, self.plan.formulas[group[0]]) for group in groups]
        return {choice: own for own in each for choice in own.group}

    def rule_of(self, choice: Choice) -> Formula | Aim | None:
        return next(rule for group, rule in self.rules if choice in group)


_latest: list[tuple[Game, Moves, Stated]] = []


def stated(game: Game, moves: Moves) -> Stated:
    """The latest is kept, since the rule, its reason and the seat each ask for it."""
    for own_game, own_moves, found in _latest:
        if own_game is game and own_moves == moves:
            return found
    trace = play_moves(game, picks_of(game, moves))
    rules = sorted((own for group in groups_of(game) for own in _fitted(trace, group)), key=lambda r: r[0][0].number)
    plan = FormulaPlan(trace.plays, {each: rule for group, rule in rules if rule is not None for each in group})
    aims = _aims(plan, [group for group, rule in rules if rule is None])
    found = Stated(trace, plan, [(group, aims.get(group[0], rule)) for group, rule in rules])
    _latest[:] = [(game, moves, found)]
    return found


def _fitted(trace: MoveTrace, group: Group) -> list[tuple[Group, Formula | None]]:
    widths = [max(map(len, trace.situations[choice.number].options)) for choice in group]
    taken = [trace.positions[choice.number][:, None] == np.arange(width) for choice, width in zip(group, widths)]
    formula = fitted(trace.plays, group, taken)
    if formula is None or (not is_plain(formula) and (spans_rounds(group) or len(group) <= _FEW_PLAYERS)):
        parts = [own for part in split(group) for own in _fitted(trace, part)]
        if parts and (formula is None or all(_is_plainer(own, formula) for _, own in parts)):
            return parts
    return [(group, formula)]


def _is_plainer(own: Formula | None, shared: Formula) -> bool:
    return own is not None and (is_plain(own) or len(own.terms) < len(shared.terms))


def _aims(plan: FormulaPlan, tables: list[Group]) -> dict[Choice, Aim]:
    """Those of one player, or else those of the guessers, so that no two aims rest on each other."""
    rules, least = plan.plays.game.rules, plan.plays.scores().min()
    is_sure = least > 0 and not rules.shared_coins and (rules.objective == "worst" or is_won_or_lost(rules))
    informed = [group[0] for group in tables if not group[1:] and Known(plan.plays, group[0]).is_informed]
    if aiming := [choice for choice in informed if is_sure or _takes_best(plan, choice)]:
        return {choice: Aim.ENOUGH if is_sure else Aim.BEST for choice in aiming if choice.seat == aiming[0].seat}
    return {group[0]: Aim.OWN_HAT for group in tables if all(names_own_hat(plan, choice) for choice in group)}


def _takes_best(plan: FormulaPlan, choice: Choice) -> bool:
    """Where the plan does not cover an option, only a win is sure to be as good."""
    game, own = plan.plays.game, plan.plays.scores()
    if len(own) * width_of(game, choice) > MOST_TRIED:
        return False
    scores, covered = plan.outcomes(choice)
    won = own.astype(bool) & is_won_or_lost(game.rules)
    return bool((won | (covered & (scores <= own[:, None])).all(axis=1)).all())


def names_own_hat(plan: FormulaPlan, choice: Choice) -> bool:
    """Whether it is a guess that is the player's hat in every deal."""
    rules = plan.plays.game.rules
    if choice.act or rules.hatless or not rules.answers_name_hats:
        return False
    return plan.plays.made[choice].listed() == [hat + rules.low for hat in plan.plays.hats[:, choice.seat].tolist()]
