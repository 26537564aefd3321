"""A seat's reasoning in a deduction: what its view allows, what rules out the rest, and what follows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from hatopt.deduction.stories.story import Ground, Hand, Link, Saying, StoryStep, Strike
from hatopt.game.facts import has_full_sight
from hatopt.game.game import Game
from hatopt.present.nouns import hat_noun, state_words, with_article
from hatopt.present.phrases import counted, listing, some
from hatopt.present.reasoning.ground_words import ground_sentences, misfit_lines, why_words
from hatopt.present.reasoning.names import answer, at_step, brief, deal_words, notation_words, step_noun, view_text
from hatopt.present.statement_words import announced_text, known_words
from hatopt.rules.rules import Deal
from hatopt.rules.syntax import place

_MOST_DEALS = 8
_MOST_STRIKES = 4


@dataclass(frozen=True)
class Working:
    """What the seat can work out just before one turn or statement, and nothing that it could not know by then."""

    game: Game
    seat: int
    hand: Hand
    number: int

    @cached_property
    def left(self) -> tuple[Deal, ...]:
        return self.hand.left(self.number)

    @cached_property
    def possible(self) -> dict[str, Deal]:
        """Each answer that may still be right, with a deal in which it is."""
        return {self.answer(deal): deal for deal in self.left}

    @property
    def at_end(self) -> bool:
        return not self.hand.steps and self.number > len(self.game.script.steps)

    @cached_property
    def _asked(self) -> Sequence[int]:
        """With no hats, the unknowns to be named: all or, at the end, those that the puzzle's claim is about."""
        rules = self.game.rules
        claimed = set(rules.claim.tree.walk()) if rules.claim and self.at_end else set()
        return [k for k in rules.shown if place(k) in claimed] or rules.shown

    @property
    def _is_state(self) -> bool:
        return not self.game.rules.hatless and hat_noun(self.game.rules) == "state"

    @property
    def secret(self) -> str:
        if self.game.rules.hatless:
            return self._unknowns(self._asked)
        return "what you are" if self._is_state else f"your {hat_noun(self.game.rules)}"

    def answer(self, deal: Deal) -> str:
        if self.game.rules.hatless:
            return listing(deal_words(self.game, deal, self._asked))
        return answer(self.game, self.seat, deal)

    @property
    def _owner(self) -> str:
        return "you" if self._is_state else self.secret

    def _named(self, own: str) -> str:
        return state_words(self.game.rules, own) if self._is_state else own

    @cached_property
    def _by_own_hat(self) -> bool:
        """Whether a case is named by one hat, as that is all that a player cannot see."""
        return has_full_sight(self.game) and not self.game.rules.unknowns

    def _unknowns(self, places: Sequence[int]) -> str:
        return listing(with_article(self.game.rules.parts[k].name) for k in places)

    def _cases(self, deals: Sequence[Deal], seat: int | None = None) -> str:
        seat, most = self.seat if seat is None else seat, _MOST_DEALS if len(deals) <= _MOST_DEALS else 4
        names = [answer(self.game, seat, deal) if self._by_own_hat else brief(self.game, deal) for deal in deals[:most]]
        return some(names, len(deals), most)

    def _step(self, number: int) -> str:
        return f"{step_noun(self.game)} {number}"

    def sifting(self, deal: Deal) -> list[str]:
        """Paragraphs on what the seat's view allows, and what has ruled out each of those since."""
        alike = self.hand.alike
        start, only = f"You {view_text(self.game, self.seat, deal, 'see', 'are')}.", "" if alike[1:] else "only "
        if not self.hand.whole:
            return [f"{start} That allows too many deals to go through here."]
        if self._by_own_hat:
            own = some([self._named(self.answer(each)) for each in alike], most=_MOST_DEALS, last="or")
            lines = [f"{start} By the rules, {self._owner} can {only}be {own}."]
        else:
            allowed = f"What you know at the start allows {only}{counted(len(alike), 'deal')}: {self._cases(alike)}."
            lines = [f"{start} {notation_words(self.game)} {allowed}"]
        strikes = [strike for strike in self.hand.strikes if strike.number < self.number]
        if not strikes and self.number > 1 and not only:
            lines.append("What you have heard rules out none of these.")
        if earlier := [deal for strike in strikes[:-_MOST_STRIKES] for deal in strike.deals]:
            when = self._step(strikes[-_MOST_STRIKES].number)
            lines.append(f"What was said before {when} rules out {self._cases(earlier)}.")
        return [*lines, *("\n".join(self._strike(strike, deal)) for strike in strikes[-_MOST_STRIKES:])]

    def _strike(self, strike: Strike, deal: Deal) -> Iterator[str]:
        head = f"{self._step(strike.number).capitalize()} rules out {self._cases(strike.deals)}"
        count = len(strike.deals)
        if not (reasons := list(self._reasons(strike, deal))):
            step = StoryStep(strike.number, (), count, count, grounds=strike.grounds, misfits=strike.misfits)
            why = " ".join(ground_sentences(self.game, step)) or "It would then be false."
            yield from (f"{head}.", *misfit_lines(self.game, step)) if strike.misfits else [f"{head}. {why}"]
        elif reasons == reasons[:1] * count:
            yield f"{head}: in {'those cases' if count > 1 else 'that case'} {reasons[0]}."
        else:
            yield f"{head}."
            way = "With" if self._by_own_hat else "In"
            yield from (f"- {way} {self._cases([each])}, {reason}." for each, reason in zip(strike.deals, reasons))
            if count > len(reasons):
                yield "- The others fall in the same way."
                return
        for depth, link in enumerate(strike.chain):
            where = f"In {brief(self.game, link.deal)}, " if count > 1 and not depth else ""
            yield f"- {where}{self.game.players[link.seat]} would have known {self._how(link)}."
        if strike.chain and strike.chain[-1].rivals and strike.chain[-1].rivals[-1].would_know:
            yield "- And so on, further and further back."

    def _reasons(self, strike: Strike, deal: Deal) -> Iterator[str]:
        """What would have gone otherwise in each of the first few deals."""
        game, number = self.game, strike.number
        for value in strike.values:
            yield f"you would have heard {announced_text(game, number, value)}"
        for count in strike.knowers:
            yield f"{counted(count, 'player') if count else 'nobody'} would have known"
        for rival in strike.rivals:
            assert rival.speaker is not None
            name = game.players[rival.speaker]
            would = f"{name} would have {view_text(game, rival.speaker, rival.deal, 'seen', 'been')}, and"
            if not self.hand.steps:
                yield f"{would} {'known' if rival.would_know else 'not known'}"
                continue
            spoke = rival.speaker in self.hand.steps[number - 1].named
            words = f'said "{answer(game, rival.speaker, rival.deal)}"' if rival.would_know else "passed"
            did = f'said "{answer(game, rival.speaker, deal)}"' if spoke else "passed"
            yield f"{would} {words}. But {name} {did}"

    def _how(self, link: Link) -> str:
        game = self.game
        if not link.rivals:
            return f"at once, as the rules allow only {answer(game, link.seat, link.deal)} with that view"
        rival, others = link.rivals[-1], self._cases([each.deal for each in link.rivals], seat=link.seat)
        more, when = f"{counted(link.unlisted, 'other case')}, then " if link.unlisted else "", self._step(rival.number)
        start = f"by ruling out {more}{others}: in {'the last' if link.rivals[1:] else 'that'} case"
        if rival.speaker is None:
            return f"{start} {when} would have been false"
        seen = view_text(game, rival.speaker, rival.deal, "seen", "been")
        known = "known" if rival.would_know else "not known"
        return f"{start} {game.players[rival.speaker]} would have {seen}, and {known} {at_step(game, rival.number)}"

    @property
    def _remaining(self) -> str:
        struck = len(self.left) < len(self.hand.alike)
        return f"That leaves {'' if self.left[1:] else 'only '}{self._cases(self.left)}. " if struck else ""

    def conclusion(self) -> str:
        """Whether the seat knows its secret."""
        (first, *others), left = self.possible, self.left
        if not self.hand.whole:
            return f"{self._cases(list(self.possible.values())[:2])} both still fit, so you cannot know {self.secret}."
        if self.game.rules.hatless:
            varying = [k for k in self._asked if len({deal[k] for deal in left}) > 1]
            words = f"So you cannot know {self._unknowns(varying)}" if others else f"So you know that {first}"
        elif others:
            either = "" if self._by_own_hat else f": it could be {some(list(self.possible), last='or')}"
            words = f"So you cannot know {self.secret}{either}"
        else:
            own = f"{self._owner} {'are' if self._is_state else 'is'} {self._named(first)}"
            words = f"In each of these {own}, so you know it" if left[1:] else f"So you know that {own}"
        return f"{self._remaining}{words}."

    def saying(self, saying: Saying) -> list[str]:
        """Paragraphs on whether the seat's own statement is true, and so whether they can make it."""
        if 0 < len(saying.true) < len(self.left):
            return [f"{self._remaining}The statement is true only with {self._cases(saying.true)}, so you cannot tell."]
        lines = [self.conclusion()] if saying.plain else [self._remaining.strip(), *map(self._own, saying.grounds)]
        where = "Whichever deal it is," if self.left[1:] else f"In the deal {brief(self.game, self.left[0])}"
        subject = "The statement" if saying.plain or saying.grounds else f"{where} the statement"
        truth, role = f"{subject} is {'true' if saying.true else 'false'}", "You"
        if "lies" in self.game.rules.stored:
            role = "You lie, so you" if saying.lying else "You are honest, so you"
        can = "can" if bool(saying.true) != saying.lying else "cannot"
        return [*filter(None, lines), f"{truth}. {role} {can} say it."]

    def _own(self, ground: Ground) -> str:
        """Why the seat does, or does not, know one thing that its statement speaks of."""
        said = self.game.script.steps[self.number - 1]
        known = known_words(self.game.rules, said, self.seat, ground.path)
        if ground.witness:
            return f"You {'did' if ground.at_start else 'do'} not know {known}: {why_words(self.game, said, ground)}."
        deals = f"the deals that you {'held possible at the start' if ground.at_start else 'hold possible'}"
        if known.startswith("that "):
            return f"Go through {deals}: in each of them, {known.removeprefix('that ')}."
        return f"{deals.capitalize()} {'agree' if ground.knows else 'differ'} on {known}."
