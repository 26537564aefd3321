"""Other plans that an explanation sets beside a result's own. The verifier has given each its value."""

from fractions import Fraction
from typing import NamedTuple

from hatopt.strategies.kinds import Strategy, StrategyTable


class Alternative(NamedTuple):
    plan: Strategy
    value: Fraction


class Rotation(NamedTuple):
    """A plan for guess-or-pass, after everyone has swapped the first two colours of the first seat's hat."""

    table: StrategyTable
    value: Fraction
