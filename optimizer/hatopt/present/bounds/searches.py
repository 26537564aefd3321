"""What kind of check stands behind a bound that has no short argument, and how long it is."""

from hatopt.game.game import Game
from hatopt.present.phrases import counted, seat_names
from hatopt.verifier import certificates as kinds
from hatopt.verifier.certificates import Certificate, Copy, Leaf, Nodes

_SEARCH = "an exhaustive search"
_CHECKS: dict[type[Certificate], str] = {
    kinds.Levels: "a weighted count of right and wrong guesses, by the number of hats of each colour",
    kinds.Hall: "a weighted count of the right guesses in every deal",
    kinds.Signals: "a count of the deals that one player's options can serve",
    kinds.Sight: "a split of the team into groups, in each of which all can be wrong at once",
    kinds.Refuges: f"{_SEARCH} of the deals in which some chosen players are wrong",
    kinds.Entropy: "a sum of Shannon's inequalities, about what the hats tell of one another when everybody is right",
    kinds.Squares: "a sum of squares, which cannot be negative",
    kinds.Subcubes: f"{_SEARCH} of the ways to choose the lost deals",
    kinds.EvenSubcubes: f"{_SEARCH} of the ways to choose the lost deals",
    kinds.EveryPlan: "a trial of every plan in every deal",
    kinds.Replies: f"{_SEARCH}, in which the last player replies as well as possible to each plan of the others",
    kinds.Norms: f"{_SEARCH}, in which one player replies as well as possible to each promising plan of the other",
}
_COVERING = (
    "Every won deal is one hat away from a lost one. The search spreads fewer lost deals over halves, quarters and ever "
    "smaller parts of all the deals, and each way leaves too few next to some deal."
)
_IDEAS: dict[type[Certificate], str] = {
    kinds.Signals: "That player takes one option in each view, and it suits only so many deals, whatever the others do.",
    kinds.Sight: "A player who sees nobody or is seen by nobody cannot help, nor with three colours one who has a single "
    "neighbour. Each group that is left falls to counting, the local lemma or a search of its own.",
    kinds.Refuges: "The adversary gives some players hats with which they are wrong in most of their views, and keeps to "
    "those views. Whichever views that leaves, all the others can be wrong as well.",
    kinds.Entropy: "Where everybody is right, each hat follows from those that its wearer sees, which limits how many such "
    "deals there can be.",
    kinds.Squares: "Each won deal is credited to one player who is right in it, and the squares are in those credits.",
    kinds.Hints: "Any plan can still be played there, and those players may answer knowing the whole deal, so it can only help.",
    kinds.Subcubes: _COVERING,
    kinds.EvenSubcubes: _COVERING,
}


def search_words(game: Game, certificate: Certificate, claim: str, brief: bool) -> str:
    """That the claim rests on a computation, which the verifier checked."""
    count, unit = (1, "") if brief else _size(certificate)
    checked = "The verifier checked it." if count == 1 else f"The verifier checked all {counted(count, unit)}."
    shown = f"No short reason was found. A computer showed that {claim}, by {_check(game, certificate)}."
    return " ".join(filter(None, [shown, None if brief else _IDEAS.get(type(certificate)), checked]))


def _check(game: Game, certificate: Certificate) -> str:
    if isinstance(certificate, kinds.Hints):
        others = seat_names(game.players, [seat for seat in range(game.n) if seat not in certificate.kept])
        return f"{_SEARCH} of an easier game, in which we tell everybody the hats of {others}"
    return _CHECKS.get(type(certificate), _SEARCH)


def _size(certificate: Certificate) -> tuple[int, str]:
    """How many parts it has, and what they are called."""
    match certificate:
        case kinds.Entropy(pairs=pairs, steps=steps):
            return len(pairs) + len(steps), "term"
        case kinds.Signals(deals=deals):
            return len(deals), "deal"
        case kinds.Squares(blocks=blocks):
            return sum(len(block.credit) + len(block.slack) for block in blocks), "square"
        case kinds.EveryPlan(plans=plans):
            return plans, "plan"
        case kinds.Lrat(proof=proof):
            return _steps(proof), "step"
        case kinds.Cases():
            return sum(_steps(case.proof) for case in certificate.cases), "step"
        case kinds.Slices():
            return sum(_leaves(case.nodes) for case in certificate.cases), "case"
        case kinds.Tree(nodes=nodes):
            return _leaves(nodes), "case"
        case kinds.Hints(parts=parts):
            return sum(not isinstance(part, Copy) for part in parts), "case"
    return 1, "part"


def _leaves(nodes: Nodes) -> int:
    return sum(isinstance(node, Leaf) for node in nodes)


def _steps(proof: str) -> int:
    return sum(words[1] != "d" for words in (line.split(None, 2) for line in proof.splitlines()) if len(words) > 1)
