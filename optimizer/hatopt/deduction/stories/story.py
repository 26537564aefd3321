"""What an explanation says, with no words in it. Hats are colour indices or the numbers themselves."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hatopt.expressions.evaluate import Value
from hatopt.game.game import Game
from hatopt.rules.rules import Deal

Counts = tuple[int, ...]
"""How many hats there are of each colour, in one class after another."""

SAMPLE = 16
"""The most deals, or views, that a step lists."""
MOST_BRANCHES = 24
MOST_REASONS = 3
"""The most deals for which a strike gives a reason."""


@dataclass(frozen=True)
class Insight:
    """Any of these seats who sees this knows that they wear this hat."""

    seats: tuple[int, ...]
    hat: int
    seen: tuple[tuple[int, int], ...] | None = None
    """Seats and their hats, or None if only the counts matter."""
    seen_counts: Counts | None = None
    deal: Deal | None = None
    """Where more than hats matter, a deal that gives the one seat this view."""


@dataclass(frozen=True)
class Sign:
    """The seat knows that they wear the hat just when from `least` to `most` of these seats wear the colour."""

    seat: int
    hat: int
    among: tuple[int, ...] = ()
    """Empty if they know whatever they see."""
    color: int = 0
    least: int = 0
    most: int = 0


@dataclass(frozen=True)
class Ground:
    """What a seat holds possible in a deal, just before a turn or statement, and whether they know what is asked."""

    seat: int
    deal: Deal
    alike: tuple[Deal, ...]
    """The first of the `count` deals that they hold possible."""
    count: int
    knows: bool
    heard: bool = False
    """Whether a value has been given since the opening."""
    witness: Deal | None = None
    """One of those deals in which what they are said to know is false, for the `inner` reason if there is one."""
    inner: "Ground | None" = None
    path: tuple[int, ...] = ()
    """The arguments to follow down the statement's tree to the part that this is about."""
    struck: int = 0
    """How many deals with this view a statement strikes out."""
    at_start: bool = False
    """Whether it is about what they held possible before anybody spoke."""
    lying: bool = False
    """Whether the speaker lies in those deals, so that the statement falls by being true."""


@dataclass(frozen=True)
class Misfits:
    """The deals that a statement strikes out in which its speaker lies, or those in which they do not."""

    lying: bool
    count: int
    sample: tuple[Deal, ...]


@dataclass(frozen=True)
class Families:
    """Up to the search limit, the seat knows at a statement in just the multiples of these, of the deals then left."""

    seat: int
    knows: bool
    """What the statement says."""
    roots: tuple[Deal, ...]
    links: tuple["Link", ...] = ()
    """How they know in each of the roots."""


@dataclass(frozen=True)
class Outlook:
    """What any of these seats who wears this hat can tell of it, in the deals with these counts."""

    seats: tuple[int, ...]
    hat: int
    counts: Counts
    seen: Counts
    others: tuple[tuple[int, int | None], ...]
    """Each other hat, with the statement that ruled it out for them: 0 for the rules, and None if none has."""

    @property
    def knows(self) -> bool:
        return all(number is not None for _, number in self.others)


@dataclass(frozen=True)
class StoryStep:
    """What one turn or statement rules out."""

    number: int
    speakers: tuple[int, ...]
    before: int
    fallen: int
    deals: tuple[Deal, ...] = ()
    """The first of the deals that were possible before it."""
    falling: tuple[Deal, ...] = ()
    insights: tuple[Insight, ...] = ()
    signs: tuple[Sign, ...] = ()
    """Where one speaker has several insights, these cover them all."""
    named: dict[int, int] = field(default_factory=dict)
    """The hats that are named aloud, by seat."""
    heard: bool = False
    """Whether an earlier statement has given a value."""
    values: tuple[Value, ...] = ()
    """The first of the values that it may give, if it gives one."""
    classes: tuple[tuple[int, ...], ...] = ()
    """The seats of each class, if it is by counts."""
    grounds: tuple[Ground, ...] = ()
    """Why a statement is false where it is or, at a turn of the actual deal, what each speaker holds possible."""
    kept: tuple[Deal, ...] = ()
    """The deals that are left after it, if they are few."""
    misfits: tuple[Misfits, ...] = ()
    """Empty unless its speaker may lie."""
    outlooks: tuple[Outlook, ...] = ()
    """For a statement by counts about who knows their hat, those just before it in the first counts that it rules out."""

    @property
    def left(self) -> int:
        return self.before - self.fallen

    @property
    def by_counts(self) -> bool:
        """Whether `before` and `fallen` count colour counts, and `deals` and `falling` hold those, instead of deals."""
        return bool(self.classes)

    @property
    def unit(self) -> str:
        return "colour count" if self.by_counts else "deal"


@dataclass(frozen=True)
class Rival:
    """A deal that a player cannot rule out by sight, and the turn or statement that does rule it out."""

    deal: Deal
    number: int
    speaker: int | None = None
    """Somebody who would have spoken otherwise."""
    would_know: bool = False
    ground: Ground | None = None
    """Without a speaker, what a player would have known that goes against the statement."""


@dataclass(frozen=True)
class Link:
    """How a seat knows their hat in a deal, before a turn or statement."""

    seat: int
    deal: Deal
    number: int
    rivals: tuple[Rival, ...]
    """Those that fall last, in order of falling. The next link of a chain is about the final one."""
    unlisted: int = 0


@dataclass(frozen=True)
class Doubt:
    """Two deals that a seat never tells apart, with different hats for them."""

    seat: int
    deal: Deal
    other: Deal


@dataclass(frozen=True)
class Position:
    """What a seat has heard by the end of a dialogue in one deal, and what they then hold possible."""

    seat: int
    deal: Deal
    heard: dict[int, Value]
    """By the statement's number."""
    possible: int
    sample: tuple[Deal, ...]


class Floor(NamedTuple):
    """All see all and speak together, and know just that at least so many of these seats have the colour."""

    seats: tuple[int, ...]
    color: int
    least: int


class Secrecy(NamedTuple):
    """What a seat can tell, at the end, of the places that do not cancel."""

    seat: int
    no_more: bool
    """Whether they can rule out only what the total and their view at the start rule out."""
    deals: tuple[Deal, ...] = ()
    """Two that differ in those places and that they cannot tell apart, if there are any."""
    always: bool = False
    """Whether the change from one to the other keeps their view, whatever the other places hold."""


class Cancelling(NamedTuple):
    """A total of announced values that does not depend on some places of the deal, though the values do."""

    signs: dict[int, int]
    """By the statement's number, 1 to add its value and -1 to subtract it."""
    modulus: int | None
    """0 for a plain sum, and None for XOR."""
    cancelled: dict[int, int]
    """For each place that cancels, how many of the values depend on it."""
    kept: tuple[int, ...]
    """The places on which the total depends."""
    totals: dict[Deal, int] | None = None
    """If those can be filled in few ways, a deal for each with its total."""
    is_their_sum: bool = False
    """Whether adding those places in the same way gives the total."""
    wraps: bool = False
    """Whether the modulus ever matters to that."""
    secrecy: tuple[Secrecy, ...] = ()


@dataclass(frozen=True)
class Story:
    game: Game
    steps: tuple[StoryStep, ...]
    actual: Deal | None = None
    """The deal that the turns follow."""
    chain: tuple[Link, ...] = ()
    doubt: Doubt | None = None
    doubts: tuple[Doubt, ...] = ()
    """In turns, those of the first few players who never know."""
    floor: Floor | None = None
    cancelling: Cancelling | None = None
    stuck: Deal | None = None
    """A deal in which nobody ever knows."""
    up_to: int | None = None
    """With unbounded numbers, the steps cover only the deals up to this."""
    listed: bool = True
    """False if the deals are too many to list, so that the steps give only how many fall as all pass."""
    positions: tuple[Position, ...] = ()
    branches: dict[Rival, Link] = field(default_factory=dict)
    """How whoever would have known in a rival would have known, for the rivals of the chain, theirs, and so on."""
    families: tuple[Families, ...] = ()
    falls: dict[Deal, int | None] = field(default_factory=dict)
    """If the deals are few, each with the number of the step that rules it out."""
    announced: dict[Deal, tuple[Value, ...]] = field(default_factory=dict)
    """If a dialogue gives values to all and leaves few deals, each with those values."""
    outlooks: tuple[Outlook, ...] = ()
    """In a dialogue by counts, those in one solution just before statement `outlooks_at`, which may be past the last."""
    outlooks_at: int = 0
    bags: tuple["Story", ...] = ()
    """In a search for bags, the story of each bag that is shown."""


@dataclass(frozen=True)
class Strike:
    """The deals that one turn or statement rules out for a seat, with one kind of reason for the first few."""

    number: int
    deals: tuple[Deal, ...]
    rivals: tuple[Rival, ...] = ()
    chain: tuple[Link, ...] = ()
    """The first links of how somebody would have known in one of the rivals."""
    values: tuple[Value, ...] = ()
    """What the seat would have heard."""
    knowers: tuple[int, ...] = ()
    """How many players would have known."""
    grounds: tuple[Ground, ...] = ()
    misfits: tuple[Misfits, ...] = ()


@dataclass(frozen=True)
class Saying:
    """How a seat's own statement stands in the deals that they hold possible."""

    lying: bool
    true: tuple[Deal, ...]
    plain: bool
    """Whether it says just that they do, or do not, know their secret."""
    own: bool
    """Whether it is all about what they know."""
    grounds: tuple[Ground, ...]
    """For each thing that it says they know, or do not."""


@dataclass(frozen=True)
class SeatVerdict:
    """A turn or statement before which a seat is asked whether they know their secret, or can say it."""

    number: int
    saying: Saying | None = None


@dataclass(frozen=True)
class Hand:
    """What one seat holds possible in one deal, as it is played."""

    alike: tuple[Deal, ...]
    """The deals that look the same at the start, or the first of them unless `whole`."""
    whole: bool
    strikes: tuple[Strike, ...] = ()
    verdicts: tuple[SeatVerdict, ...] = ()
    steps: tuple[StoryStep, ...] = ()
    """The turns, with what is answered in this deal."""
    values: dict[int, Value] = field(default_factory=dict)
    """The values that statements give them, by the statement's number."""
    ends: int | None = None
    """The first statement that cannot be made in this deal."""

    def left(self, number: int) -> tuple[Deal, ...]:
        """The deals that the seat holds possible just before that turn or statement."""
        struck = {deal for strike in self.strikes if strike.number < number for deal in strike.deals}
        return tuple(deal for deal in self.alike if deal not in struck)


Hands = dict[tuple[Deal, int], Hand]
"""By deal and seat."""
