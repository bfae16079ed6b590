"""One step of a document: the claims that are tried for it, in order, and the verdict that they add up to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse

from proofcheck.judging.advice.free_values import with_free_values
from proofcheck.judging.advice.sieve import sieve_for
from proofcheck.judging.claim.judge import OUT_OF_BUDGET
from proofcheck.judging.claim.other_numbers import allowing_for
from proofcheck.judging.document.accusing.accusation import Inquiry
from proofcheck.judging.document.certification import certified
from proofcheck.judging.document.facts import MAX_PREMISES, Fact, Facts, Kind, in_order
from proofcheck.judging.document.known_proofs import building_on
from proofcheck.judging.document.obstacles import (
    Obstacle,
    Surroundings,
    obstacles_to_accusing,
    opaque_in,
    surroundings,
)
from proofcheck.judging.document.outcome import Outcome
from proofcheck.judging.document.premises.doubtful import Doubtful
from proofcheck.judging.document.premises.in_force import GIVEN, MANY_LINES, MEANT_TO_CLASH, Premises
from proofcheck.judging.document.premises.lemmas import under
from proofcheck.judging.document.premises.moves import accumulates, averaged, recurs, remainder
from proofcheck.judging.document.premises.relevance import is_out_of_reach, unexplained
from proofcheck.judging.document.premises.selection import without_dead_ends
from proofcheck.judging.document.rewriting import Rewriter
from proofcheck.judging.verdicts import ACCUSED, HOLDS, Cause, Judge, Judgement, Verdict
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import from_contradiction
from proofcheck.prove.shapes import entries, is_equation
from proofcheck.reading.document.statements.sorts import is_independent_of
from proofcheck.reading.outline import Document, Statement
from proofcheck.terms import (
    Derivative,
    Formula,
    Rel,
    Sym,
    symbol_names,
    walk,
)

OPEN_LINES, SLIPS = 4, 2
"""How many undecided lines a counterexample must meet, and how many earlier slips a step is traced back to."""
NEAR = 12
"""An undecided step is traced back only to a slip within this many sentences."""

NO_PROOF = "no proof was found from the hypotheses and earlier lines"


class Attempt:
    """The cheapest claim comes first, so that most steps depend on nothing but their own text and its definitions."""

    def __init__(
        self,
        statement: Statement,
        goal: Formula,
        facts: Facts,
        document: Document,
        judge: Judge,
        *,
        supposing: Sequence[Formula] = (),
        without: frozenset[Fact] = frozenset(),
        known: Certificate | None = None,
        stands_out: bool = False,
    ) -> None:
        """`known` is a proof of the statement from givens that its finder has seen to hold here."""
        self._granted = known.used if known else ()
        judge = building_on(known, statement.formula, judge) if known and statement.formula else judge
        judge = allowing_for(document.other_numbers, judge, presuming=not document.answer)
        self._statement, self._goal, self._facts, self._document, self._judge = statement, goal, facts, document, judge
        self._stands_out = stands_out
        self._premises = Premises(statement, goal, facts, document, supposing, without)
        self._doubtful = Doubtful(statement, goal, facts, document, self._premises)
        self._tried: set[Formula] = set()
        self._exhausted = False
        self._offered: list[Fact] = []

    def _try(
        self,
        premises: Sequence[Fact],
        *,
        refute: bool = False,
        advise: bool = False,
        goal: Formula | None = None,
        hasty: bool = False,
        patient: bool = False,
        possibly: bool = False,
    ) -> Outcome:
        usable = list(filter(self._premises.may_use if possibly else self._premises.is_sure, in_order(premises)))
        claim = self._premises.claim(usable, goal)
        left, right = (0, 0) if refute else unexplained(claim)
        again = claim.goal in self._tried
        hopeless = left + right if patient else is_out_of_reach(claim, strict=again) or (again and left and right)
        if hopeless and not refute:
            return Outcome(Judgement(reason=NO_PROOF), claim, tuple(usable))
        self._tried.add(claim.goal)
        # An equation that normal forms do not settle seldom yields to a long search.
        hasty = hasty or bool(left + right) or (is_equation(claim.goal) and not (refute or patient))
        judgement = self._judge(claim, refute=refute, advise=advise, hasty=hasty)
        self._exhausted |= judgement.reason == OUT_OF_BUDGET and not hasty and goal is None
        return Outcome(judgement, claim, tuple(usable))

    def quickly(self) -> Outcome:
        return self._certified(self._quickly(alone=True))

    def _certified(self, outcome: Outcome) -> Outcome:
        symbols, presumed = self._document.symbols, (*self._statement.presumes, *self._independent())
        presumed += symbols.presumed(self._goal, outcome.judgement.used)
        return certified(outcome, self._facts, self._premises.is_settled, symbols, self._granted, presumed)

    def _independent(self) -> Iterator[Formula]:
        """An unproved equation between the letters under a derivative may make one a function of the other."""
        for node in (node for node in walk(self._goal) if isinstance(node, Derivative) and isinstance(node.at, Sym)):
            ties = (
                fact for kind in (Kind.OPEN, Kind.POSSIBLE) for fact in self._facts.about(kind, symbol_names(node.at))
            )
            for line in (each.origin.formula for each in ties if isinstance(each.origin, Statement)):
                if line and is_equation(line) and node.at in line.free and line.free <= node.free:
                    plain = not any(
                        isinstance(each, Derivative) or (isinstance(each, Sym) and each.args) for each in walk(line)
                    )
                    others = sorted(line.free - {node.at}, key=lambda each: each.name) if plain else []
                    yield from (is_independent_of(each, node.at) for each in others)

    def _quickly(self, *, alone: bool = False) -> Outcome:
        """From the step's own symbols, then from the lines it cites, then with definitions and the nearest lines.

        `alone`: no further tries will follow.
        """
        premises = self._premises
        near, definitions = premises.near(), premises.definitions
        bare = self._try([fact for fact in near if fact.names <= premises.own])
        if bare.verdict in (Verdict.PROVED, Verdict.VACUOUS):
            return bare
        if bare.judgement.conditions:
            return self._discharged(bare)
        if definitions and (named := premises.named(Kind.LEMMA)):
            cited = self._try([*bare.premises, *premises.ranges(named), *named, *premises.named(*GIVEN)])
            if cited.verdict is Verdict.PROVED:
                return cited
        continued = self._continuing(Kind.LEMMA, near) if definitions and bare.verdict not in HOLDS else None
        if continued and continued.verdict is Verdict.PROVED:
            return continued
        summed = self._accumulating(Kind.LEMMA) if bare.verdict not in HOLDS else None
        if summed and (summed := self._discharged(summed)).verdict is Verdict.PROVED:
            return summed
        if bare.verdict not in HOLDS and not (alone or summed) and premises.helpful(Kind.OPEN):
            # The try with undecided lines will have all of these.
            return replace(bare, premises=(*near, *definitions))
        only_named = premises.cited or bare.verdict in HOLDS
        lines = premises.named(Kind.LEMMA) if only_named else premises.helpful(Kind.LEMMA)
        outcome = self._try([*near, *definitions, *premises.named(*GIVEN), *lines])
        return next((each for each in (outcome, bare, summed) if each and each.verdict in HOLDS), outcome)

    def _discharged(self, outcome: Outcome, *, hasty: bool = True) -> Outcome:
        """A conditional outcome, less the needs that more premises prove. Many steps share a need, and so its try."""
        for condition in outcome.judgement.conditions:
            premises = self._premises.for_need(condition, with_lines=not hasty)
            shown = self._try(premises, goal=condition, hasty=hasty) if premises else None
            if shown and shown.verdict is Verdict.PROVED:
                outcome = outcome.with_lemma(shown)
            elif not hasty:
                break  # The step stays conditional whatever becomes of the others.
        return outcome

    def _through(
        self, between: Formula, grounds: Sequence[Fact], others: Sequence[Fact], *, fully: bool = False
    ) -> Outcome | None:
        """By way of a line that the author left out, which follows from `grounds` and gives the step with `others`."""
        bridge = self._try(grounds, goal=between, refute=fully, possibly=True)
        if bridge.verdict not in HOLDS:
            return None
        shown = Fact(Kind.LEMMA, (between,), self._statement, self._statement.scope)
        whole = self._try([*others, shown], possibly=True)
        return whole.with_lemma(bridge, shown) if whole.verdict in HOLDS else None

    def _continuing(self, kind: Kind, near: list[Fact], *, fully: bool = False) -> Outcome | None:
        """From the latest line that starts as the step does."""
        if not isinstance(goal := self._goal, Rel):
            return None
        lines = filter(self._premises.may_use, self._facts.about(kind, symbol_names(goal.lhs) or [None])[::-1])
        earlier = next((fact for fact in lines if isinstance(fact.line, Rel) and fact.line.lhs is goal.lhs), None)
        if earlier is None or not (kind is Kind.OPEN or self._premises.is_sure(earlier)):
            return None
        rest, sure = remainder(earlier.line, goal), list(filter(self._premises.is_sure, near))
        others = [earlier, *(fact for fact in sure if fact.names <= earlier.names)]
        return self._through(rest, sure, others, fully=fully) if rest else None

    def _accumulating(self, kind: Kind, doubtful: Sequence[Fact] = ()) -> Outcome | None:
        """Summing or unrolling a line needs no definition, and the search is far shorter without them."""
        premises = self._premises
        before = self._statement.before
        if not accumulates(self._goal) or (before and before.formula and accumulates(before.formula)):
            return None
        supposed = [fact for fact in premises.tied()[0] if fact.kind is Kind.HYPOTHESIS and kind is Kind.LEMMA]
        random = [fact for fact in supposed if fact.formulas[-1].varies and not self._goal.varies]
        lines = [fact for fact in in_order([*random, *premises.helpful(kind)]) if recurs(fact)][-1:]
        if not lines or not (kind is Kind.OPEN or premises.is_sure(lines[0])):
            return None
        ranges = [*filter(premises.is_sure, premises.ranges(lines)), *doubtful]
        if not self._goal.varies and (mean := averaged(lines[0].formulas[-1])):
            bounds = [fact for fact in premises.around(lines) if fact.kind is Kind.HYPOTHESIS and not recurs(fact)]
            return self._through(mean, [*lines, *ranges], [*ranges, *bounds])
        outcome = self._try([*ranges, *lines], possibly=True)
        return outcome if outcome.verdict in HOLDS else None

    def outcome(self) -> Outcome:
        first = self._quickly()
        outcome = first if first.verdict is Verdict.PROVED else self._with_everything(first)
        if outcome.judgement.conditions and outcome.verdict is Verdict.CONDITIONAL:
            outcome = self._discharged(outcome, hasty=False)
        return self._certified(self._inside_a_contradiction(outcome) if outcome.verdict is Verdict.VACUOUS else outcome)

    def _with_everything(self, first: Outcome) -> Outcome:
        lemmas = [*self._premises.recent(Kind.LEMMA, MANY_LINES), *self._premises.theorems()]
        tied, whole = self._premises.tied()
        tied = in_order([*tied, *(fact for fact in first.premises if fact.kind in GIVEN)])
        if first.verdict in HOLDS:
            further = not set(tied) <= set(first.premises) or self._premises.cited
            second = self._try([*tied, *lemmas]) if further and not first.judgement.conditions else first
            return second if second.verdict in HOLDS else first
        around = surroundings(self._statement, self._goal, tied, self._facts, self._document)
        obstacles = obstacles_to_accusing(around, self._facts, self._document)
        if not whole:
            obstacles.append(
                Obstacle(Cause(f"it is tied to more than {MAX_PREMISES} hypotheses, the limit for one step"))
            )
        quoted = tuple(obstacle.cause.missing for obstacle in obstacles if obstacle.quoted)
        if first.verdict is Verdict.VACUOUS:
            return replace(first, context=quoted)
        sure = [fact for fact in (*tied, *lemmas) if self._premises.is_sure(fact)]
        deserving = self._exhausted and not obstacles
        continued = self._continuing(Kind.LEMMA, self._premises.near(), fully=True) if deserving else None
        second = continued or (first if obstacles else self._try(sure, refute=True, advise=True))
        if second.verdict in (*HOLDS, Verdict.VACUOUS):
            return replace(second, context=quoted)
        undecided = self._premises.recent(Kind.OPEN, OPEN_LINES)
        possible = self._doubtful.possible(around)
        conditions = [*possible, *(fact for fact in undecided if fact.binding and not around.supplied)]
        doubtful = second.verdict is not Verdict.REFUTED or obstacles or conditions
        if doubtful and (rested := self._resting(first, around, possible)):
            return rested
        inquiry = Inquiry(
            around,
            self._facts,
            self._document,
            self._judge,
            self._premises.claim,
            self._premises.is_sure,
            sure,
            conditions,
            [*sure, *undecided, *possible],
            self._stands_out,
            self._offered,
        )
        if obstacles and (thorough := self._thoroughly(around, inquiry, sure)):
            return thorough
        outcome = inquiry.outcome(second, obstacles)
        return replace(
            outcome, context=quoted, follows_from=self._slip_behind(sure, accused=outcome.verdict in ACCUSED)
        )

    def _thoroughly(self, around: Surroundings, inquiry: Inquiry, sure: list[Fact]) -> Outcome | None:
        """The full budget is for a step with every symbol declared."""
        if around.undeclared or opaque_in(self._goal) or not self._exhausted or inquiry.fails_at_samples:
            return None
        outcome = self._try(sure, refute=True)
        return outcome if outcome.verdict in HOLDS else None

    def _resting(self, first: Outcome, around: Surroundings, possible: list[Fact]) -> Outcome | None:
        """A proof from undecided lines or from what is only possible. Most such tries fail, so all go in at once."""
        own = [fact for fact in first.premises if fact.kind in GIVEN]
        lines = [*self._premises.helpful(Kind.LEMMA, Kind.OPEN), *self._premises.theorems()]
        premises = self._premises.around(lines, list(filterfalse(self._doubtful.is_a_special_case, possible)))
        self._offered = [*premises, *(usual := self._doubtful.usual(around, premises))]
        premises = without_dead_ends(self._goal, self._offered, self._premises.cited)
        signs = [fact for fact in premises if fact.kind is Kind.POSSIBLE and not entries(fact.formulas[-1])]
        resting = self._continuing(Kind.OPEN, own) or self._accumulating(Kind.OPEN, signs)
        resting = resting or self._try(premises, possibly=True)
        if resting.verdict is Verdict.VACUOUS:
            clashing = list(filterfalse(self._premises.is_sure, resting.used))
            premises = [fact for fact in premises if fact not in clashing]
            resting = self._try(premises, possibly=True)
        if resting.verdict in HOLDS:
            return self._firmest(resting, premises, usual)
        offered = premises if resting.judgement.reason == OUT_OF_BUDGET else []
        return self._by_precedent(around) or self._rewritten(around) or self._patiently(offered)

    def _by_precedent(self, around: Surroundings) -> Outcome | None:
        for premises, usual in self._doubtful.narrow_settings(around):
            if (outcome := self._try(premises, possibly=True, hasty=is_equation(self._goal))).verdict in HOLDS:
                return self._firmest(outcome, premises, usual)
        return None

    def _rewritten(self, around: Surroundings) -> Outcome | None:
        if self._document.answer:
            return None
        rewriter = Rewriter(around, self._facts, self._document.symbols, self._premises.may_use)
        return rewriter.outcome(lambda premises, goal: self._try(premises, goal=goal, possibly=True, patient=True))

    def _patiently(self, offered: list[Fact]) -> Outcome | None:
        """So far an equation has had only hasty tries. It gets one more, from the firmest premises that may give it."""
        if not is_equation(self._goal) or opaque_in(self._goal):
            return None
        proved = self._premises.around([*self._premises.helpful(Kind.LEMMA), *self._premises.theorems()])
        for premises in (proved, offered) if offered else (proved,):
            claim = self._premises.claim(in_order(filter(self._premises.may_use, premises)))
            if any(unexplained(claim)):
                continue
            screen = sieve_for(with_free_values(claim), narrowing=False).screen
            if not screen.sees_failure and (screen.has_points or premises is proved):
                outcome = self._try(premises, possibly=premises is offered, patient=True)
                return outcome if outcome.verdict in HOLDS else None
        return None

    def _firmest(self, outcome: Outcome, premises: list[Fact], usual: list[Fact]) -> Outcome:
        """A proof may use more than it needs, so each kind of doubtful premise is taken away in turn."""
        doubtful = [fact for fact in premises if not self._premises.is_sure(fact)]
        open_ = [fact for fact in premises if fact.kind is Kind.OPEN]
        for unwanted in (doubtful, usual, open_):
            # Only a try that may change the verdict is worth more than a short search.
            hasty = unwanted is not doubtful and not set(doubtful).isdisjoint(outcome.used)
            hasty |= bool(self._statement.presumes)
            if not set(unwanted).isdisjoint(outcome.used) and not (hasty and unwanted is open_):
                fewer = [fact for fact in premises if fact not in unwanted]
                if (firmer := self._try(fewer, hasty=hasty, possibly=True)).verdict in HOLDS:
                    outcome, premises = firmer, fewer
        return outcome

    def _slip_behind(self, sure: list[Fact], *, accused: bool) -> int | None:
        """The earlier slip from which the step follows. The proof only points back: it never makes a verdict."""
        premises = self._premises
        # A wrong row spoils the two links beside it. A false link further up the chain would imply anything.
        remote = [each for each in self._statement.side if each is not self._statement.before]
        slips = [slip for slip in premises.recent(Kind.SLIP, SLIPS) if slip.origin not in remote]
        if not accused:
            alike, since = premises.helpful(Kind.SLIP), self._statement.sentence - NEAR
            slips = [slip for slip in slips if slip in alike and slip.origin.sentence >= since]
        for slip in slips[::-1][:SLIPS]:
            given = sure if accused else premises.around(premises.helpful(Kind.LEMMA))
            verdict = self._try([*given, slip], possibly=True).verdict
            if verdict is Verdict.VACUOUS:
                verdict = self._try([slip, *premises.definitions], possibly=True).verdict
            if verdict in HOLDS:
                return slip.lines[0]
        return None

    def _inside_a_contradiction(self, clash: Outcome) -> Outcome:
        """There the suppositions are meant to clash, so the step is judged as following from them."""
        scopes = [scope for scope in self._statement.scope.outwards() if scope.kind in MEANT_TO_CLASH]
        supposed = [fact for fact in clash.premises if fact.kind is Kind.HYPOTHESIS and fact.scope in scopes]
        if not scopes:
            return clash
        rest = [fact for fact in clash.premises if fact not in supposed and fact.support.isdisjoint(supposed)]
        derived = [fact for fact in clash.premises if fact not in rest]
        formulas = [formula for fact in derived for formula in fact.formulas]
        found = clash.judgement.certificate
        if not derived or found is None:
            return clash
        outcome = self._try(rest, goal=under(formulas, self._goal))
        if outcome.verdict not in HOLDS and outcome.verdict is not Verdict.VACUOUS:
            return replace(outcome, premises=clash.premises, context=clash.context)
        used = (*outcome.judgement.used, *formulas, *found.used)
        if outcome.verdict is Verdict.VACUOUS:
            return replace(clash, judgement=replace(outcome.judgement, used=used))
        certificate = Certificate(clash.claim, from_contradiction(found.sequent, clash.claim.goal))
        return replace(clash, judgement=Judgement(evidence=certificate, proof=outcome.judgement.proof, used=used))
