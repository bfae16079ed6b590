"""One step of a document: the claims that are tried for it, in order, and the verdict that they add up to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.judging.claim.judge import OUT_OF_BUDGET
from proofcheck.judging.claim.other_numbers import allowing_for
from proofcheck.judging.document.accusation import Inquiry
from proofcheck.judging.document.certification import certified
from proofcheck.judging.document.facts import MAX_PREMISES, Fact, Facts, Kind, in_order
from proofcheck.judging.document.known_proofs import building_on
from proofcheck.judging.document.lemmas import under
from proofcheck.judging.document.obstacles import (
    Obstacle,
    Surroundings,
    obstacles_to_accusing,
    opaque_in,
    sides_of,
    surroundings,
)
from proofcheck.judging.document.outcome import Outcome
from proofcheck.judging.document.relevance import is_out_of_reach, nearest
from proofcheck.judging.document.selection import bearing_on, helpful
from proofcheck.judging.document.signs import unsaid_signs
from proofcheck.judging.verdicts import HOLDS, Cause, Judge, Judgement, Verdict
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import from_contradiction
from proofcheck.prove.shapes import contains, is_equation
from proofcheck.reading.document.sorts import is_independent_of
from proofcheck.reading.outline import Document, Role, ScopeKind, Statement
from proofcheck.terms import (
    Add,
    Big,
    Claim,
    Derivative,
    Formula,
    Num,
    Pow,
    Rel,
    Sort,
    Sym,
    chained,
    symbol_names,
    walk,
)

FEW_LINES, MANY_LINES, OPEN_LINES, SLIPS, THEOREMS = 3, 8, 4, 2, 3
"""How many earlier lines of each kind a claim is given, besides those that the step cites."""

_GIVEN = (Kind.HYPOTHESIS, Kind.DEFINITION)
_MEANT_TO_CLASH = (ScopeKind.CONTRADICTION, ScopeKind.CASE)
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
        """`without` are hypotheses that the step may not use, nor any line derived from them.

        `known` is a proof of the statement that is already at hand, from givens that its finder has seen to hold here.
        """
        self._granted = known.used if known else ()
        judge = building_on(known, statement.formula, judge) if known and statement.formula else judge
        judge = allowing_for(document.other_numbers, judge)
        self._statement, self._goal, self._facts, self._document, self._judge = statement, goal, facts, document, judge
        self._stands_out = stands_out
        self._beside, self._without = (*statement.ranges, *supposing), without
        self._own = symbol_names(goal, *self._beside)
        self._definitions, self._cone, _ = facts.tied_to(self._own, (Kind.DEFINITION,))
        self._tried: set[Formula] = set()
        self._cited = facts.labelled(statement.cites)
        self._rows = [
            fact
            for kind in Kind
            for fact in facts.about(kind, self._cone | self._premise_names(), 4)
            if fact.origin in statement.premises
        ]

    def _premise_names(self) -> frozenset[str]:
        return frozenset().union(*(premise.names for premise in self._statement.premises))

    def _may_use(self, fact: Fact) -> bool:
        return fact not in self._without and fact.support.isdisjoint(self._without)

    def _is_sure(self, fact: Fact) -> bool:
        """Whether it belongs to the least that the text certainly says at this step."""
        if not (fact.sure and self._may_use(fact)) or fact.kind is Kind.POSSIBLE:
            return False
        step = self._statement
        origins = (each.origin for each in (fact, *fact.support) if each.kind in _GIVEN)
        return all(
            origin.is_sure_at(step.sentence, step.scope)
            and (
                origin.role is not Role.HYPOTHESIS
                or origin.sentence <= step.sentence
                or origin.scope.kind is not ScopeKind.THEOREM
                or fact.kind not in _GIVEN
            )
            for origin in origins
            if isinstance(origin, Statement)
        )

    def _is_settled(self, fact: Fact) -> bool:
        """A theorem is proved only from what is proved or supposed. Any other step may rest on an open line."""
        is_open = fact.kind is Kind.OPEN or fact.owed
        return self._is_sure(fact) and not (is_open and self._statement.role is Role.GOAL)

    def _claim(self, premises: Sequence[Fact], goal: Formula | None = None) -> Claim:
        usable = in_order(premises)
        givens = [formula for fact in usable if fact.kind is not Kind.LEMMA for formula in fact.formulas]
        lemmas = [formula for fact in usable if fact.kind is Kind.LEMMA for formula in fact.formulas]
        some = [symbol for fact in usable if isinstance(fact.origin, Statement) for symbol in fact.origin.for_some]
        return self._document.symbols.claim(
            goal or self._goal,
            tuple(dict.fromkeys((*givens, *self._beside))),
            for_some=tuple(dict.fromkeys(some)),
            lemmas=tuple(dict.fromkeys(lemmas)),
        )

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
        usable = list(filter(self._may_use if possibly else self._is_sure, in_order(premises)))
        claim = self._claim(usable, goal)
        if not (refute or patient) and is_out_of_reach(claim, strict=claim.goal in self._tried):
            return Outcome(Judgement(reason=NO_PROOF), claim, tuple(usable))
        self._tried.add(claim.goal)
        # An equation that normal forms do not settle seldom yields to a long search.
        hasty = hasty or (is_equation(claim.goal) and not (refute or patient))
        return Outcome(self._judge(claim, refute=refute, advise=advise, hasty=hasty), claim, tuple(usable))

    def _lines(self, kind: Kind, most: int) -> list[Fact]:
        named = [fact for fact in (*self._cited, *self._rows) if fact.kind is kind]
        lines = [
            fact for fact in self._facts.about(kind, self._cone) if not (fact.identity and is_equation(self._goal))
        ]
        return in_order([*named, *nearest(lines, self._goal, self._cone, most)])

    def _helpful(self, *kinds: Kind) -> list[Fact]:
        """The lines that the step cites, the last one before its chain, and those that change what it changes."""
        named = [fact for fact in (*self._cited, *self._rows) if fact.kind in kinds]
        lines = in_order(fact for kind in kinds for fact in self._facts.about(kind, self._cone) if self._may_use(fact))
        lines = [fact for fact in lines if not (fact.identity and is_equation(self._goal))]
        chain = list(_links_before(self._statement))
        earlier = [fact for fact in lines if fact.origin not in chain]
        # Of its own chain, a step can use what that says so far: at another index, or against what else is known.
        so_far = [fact for fact in lines if fact.origin in chain][-1:]
        so_far = [
            fact for fact in so_far if fact.kind is Kind.LEMMA or _recurs(fact) or self._is_anchored(chain[-1], earlier)
        ]
        last = earlier[-1:] if not chain else []
        return in_order([*named, *last, *so_far, *helpful(earlier, self._goal, self._definitions, FEW_LINES)])

    def _is_anchored(self, start: Statement, lines: Sequence[Fact]) -> bool:
        """Whether the first side of a chain is a name, or something else speaks of it."""
        if not isinstance(start.formula, Rel):
            return False
        head, known = start.formula.lhs, (*lines, *self._facts.about(Kind.HYPOTHESIS, start.names))
        return isinstance(head, Sym | Num) or any(contains(each, head) for fact in known for each in fact.formulas)

    def _ranges(self, lines: Sequence[Fact]) -> list[Fact]:
        """What is known of the plain numbers in the step and some lines, without the definitions of families."""
        numbers = frozenset(
            v.name for formula in (self._goal, *(f for line in lines for f in line.formulas)) for v in formula.free
        )
        definitions, names, _ = self._facts.tied_to(numbers, (Kind.DEFINITION,))
        return [*definitions, *(fact for fact in self._facts.about(Kind.HYPOTHESIS, names) if fact.names <= names)]

    def quickly(self) -> Outcome:
        return self._certified(self._quickly(alone=True))

    def _certified(self, outcome: Outcome) -> Outcome:
        symbols, presumed = self._document.symbols, (*self._statement.presumes, *self._independent())
        presumed += symbols.presumed(self._goal, outcome.judgement.used)
        return certified(outcome, self._facts, self._is_settled, symbols, self._granted, presumed)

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
        near = [fact for fact in self._facts.about(Kind.HYPOTHESIS, self._cone) if fact.names <= self._cone]
        bare = self._try([fact for fact in near if fact.names <= self._own])
        if bare.verdict in (Verdict.PROVED, Verdict.VACUOUS):
            return bare
        if bare.judgement.conditions:
            return self._discharged(bare)
        if self._definitions and (named := self._lines(Kind.LEMMA, 0)):
            cited = self._try(
                [*bare.premises, *self._ranges(named), *named, *(f for f in self._cited if f.kind in _GIVEN)]
            )
            if cited.verdict is Verdict.PROVED:
                return cited
        continued = self._continuing(Kind.LEMMA, near) if self._definitions and bare.verdict not in HOLDS else None
        if continued and continued.verdict is Verdict.PROVED:
            return continued
        summed = self._from_the_last_line(Kind.LEMMA) if bare.verdict not in HOLDS else None
        if summed and (summed := self._discharged(summed)).verdict is Verdict.PROVED:
            return summed
        if bare.verdict not in HOLDS and not alone and self._helpful(Kind.OPEN):
            # The try with undecided lines will have all of these.
            return replace(bare, premises=(*near, *self._definitions))
        near += [*self._definitions, *(fact for fact in (*self._cited, *self._rows) if fact.kind in _GIVEN)]
        lines = self._lines(Kind.LEMMA, 0) if self._cited or bare.verdict in HOLDS else self._helpful(Kind.LEMMA)
        outcome = self._try([*near, *lines])
        return next((each for each in (outcome, bare, summed) if each and each.verdict in HOLDS), outcome)

    def _discharged(self, outcome: Outcome, *, hasty: bool = True) -> Outcome:
        """A conditional outcome, less the needs that more premises prove. Many steps share a need, and so its try."""
        named = [fact for fact in (*self._cited, *self._rows) if fact.kind is not Kind.SLIP]
        for condition in outcome.judgement.conditions:
            own = symbol_names(condition)
            tied, names, _ = self._facts.tied_to(own, _GIVEN)
            earlier = [fact for kind in (Kind.LEMMA, Kind.OPEN) for fact in self._facts.about(kind, own) if not hasty]
            lines = helpful(in_order(filter(self._is_settled, earlier)), condition, [], FEW_LINES)
            lines += [fact for fact in named if fact.names & names]
            premises = list(filter(self._is_settled, (*lines, *bearing_on(condition, lines, own, tied))))
            shown = self._try(premises, goal=condition, hasty=hasty) if premises else None
            if shown and shown.verdict is Verdict.PROVED:
                outcome = outcome.with_lemma(shown)
            elif not hasty:
                break  # The step stays conditional whatever becomes of the others.
        return outcome

    def _continuing(self, kind: Kind, near: list[Fact]) -> Outcome | None:
        """For `A <= C` after an earlier `A = B`, show `B <= C`, as the author meant the reader to."""
        goal = self._goal
        if not isinstance(goal, Rel):
            return None
        lines = [fact for fact in self._facts.about(kind, symbol_names(goal.lhs) or [None]) if self._may_use(fact)]
        earlier = next((fact for fact in lines[::-1] if isinstance(fact.line, Rel) and fact.line.lhs is goal.lhs), None)
        if earlier is None or not isinstance(earlier.line, Rel):
            return None
        rest = Rel(goal.op, earlier.line.rhs, goal.rhs)
        if chained(earlier.line, rest) is not goal:
            return None
        bridge = self._try(near, goal=rest)
        if bridge.verdict not in HOLDS:
            return None
        shown = Fact(Kind.LEMMA, (rest,), self._statement, self._statement.scope)
        whole = self._try([*bridge.used, earlier, shown], possibly=kind is Kind.OPEN)
        return whole.with_lemma(bridge, shown) if whole.verdict in HOLDS else None

    def _from_the_last_line(self, kind: Kind) -> Outcome | None:
        """Summing or unrolling a line needs no definition, and the search is far shorter without them."""
        lines = self._lines(kind, 1)[-1:]
        if self._statement.before or not any(map(_recurs, lines)) or not _accumulates(self._goal):
            return None
        outcome = self._try([*self._ranges(lines), *lines], possibly=kind is Kind.OPEN)
        return outcome if outcome.verdict in HOLDS else None

    def outcome(self) -> Outcome:
        first = self._quickly()
        outcome = first if first.verdict is Verdict.PROVED else self._with_everything(first)
        if outcome.judgement.conditions and outcome.verdict is Verdict.CONDITIONAL:
            outcome = self._discharged(outcome, hasty=False)
        return self._certified(self._inside_a_contradiction(outcome) if outcome.verdict is Verdict.VACUOUS else outcome)

    def _with_everything(self, first: Outcome) -> Outcome:
        lemmas = [*self._lines(Kind.LEMMA, MANY_LINES), *self._theorems()]
        tied, _, whole = self._facts.tied_to(self._own | self._premise_names() | self._supposed_names(), _GIVEN)
        given = (fact for fact in first.premises if fact.kind in _GIVEN)
        tied = in_order([*tied, *given, *self._facts.about(Kind.HYPOTHESIS, [None])])
        if first.verdict in HOLDS:
            further = not set(tied) <= set(first.premises) or self._cited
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
        sure = [fact for fact in (*tied, *lemmas) if self._is_sure(fact)]
        second = first if obstacles else self._try(sure, refute=True, advise=True)
        if second.verdict in (*HOLDS, Verdict.VACUOUS):
            return replace(second, context=quoted)
        undecided = self._lines(Kind.OPEN, OPEN_LINES)
        possible = self._possible(around)
        conditions = [*possible, *(fact for fact in undecided if fact.binding and not around.supplied)]
        doubtful = second.verdict is not Verdict.REFUTED or obstacles or conditions
        if doubtful and (
            rested := self._resting(first, around, list(filter(self._is_no_value_of_a_bound_letter, possible)))
        ):
            return rested
        inquiry = Inquiry(
            around,
            self._facts,
            self._document,
            self._judge,
            self._claim,
            self._is_sure,
            sure,
            conditions,
            [*sure, *undecided, *possible],
            self._stands_out,
        )
        if obstacles and not opaque_in(self._goal) and not inquiry.fails_at_samples:
            # So far it has had only hasty tries, or tries that doubtful premises may have led astray.
            lines = [*self._helpful(Kind.LEMMA), *self._theorems()]
            thorough = self._try([*lines, *bearing_on(self._goal, lines, self._cone, tied)], patient=True)
            left, right = sides_of(around, self._facts)
            if thorough.judgement.reason == OUT_OF_BUDGET and around.undeclared.isdisjoint(left ^ right):
                thorough = self._try(sure, refute=True)
            if thorough.verdict in HOLDS:
                return thorough
        outcome = inquiry.outcome(second, obstacles)
        return replace(outcome, context=quoted, follows_from=self._slip_behind(sure))

    def _supposed_names(self) -> frozenset[str]:
        """A step may follow from suppositions that clash, as `0 = 1` does, whatever their symbols are."""
        scopes = [scope for scope in self._statement.scope.outwards() if not self._own or scope.kind in _MEANT_TO_CLASH]
        supposed = (
            fact
            for scope in scopes
            for fact in self._facts.of_scope(scope)[-MANY_LINES:]
            if fact.kind is Kind.HYPOTHESIS
        )
        return frozenset().union(*(fact.names for fact in supposed))

    def _possible(self, around: Surroundings) -> list[Fact]:
        """What the text might put in force at the step, besides what it surely does."""
        lapsed = [fact for fact in around.tied if self._may_use(fact) and not self._is_sure(fact)]
        mentioned = self._facts.about(Kind.POSSIBLE, self._cone | self._premise_names(), FEW_LINES)
        families = (node for node in walk(self._goal) if isinstance(node, Sym))
        indices = symbol_names(*(arg for node in families for arg in node.args)) - {
            v.name for v in self._goal.free if v.sort is not Sort.INTEGER
        }
        indices -= {fact_name for fact in mentioned if len(fact.names) == 1 for fact_name in fact.names}
        if around.supplied and not self._document.answer:
            return lapsed
        own = (around.cone | self._premise_names()) - indices
        near = (fact for fact in mentioned if self._lingers(fact) and not fact.names.isdisjoint(own))
        return [*lapsed, *in_order(near)[-MANY_LINES:]]

    def _is_no_value_of_a_bound_letter(self, fact: Fact) -> bool:
        """A step "for all x" may mean those in an earlier range, but not the one x of "let x = 2"."""
        return not (isinstance(fact.origin, Statement) and fact.origin.defines in self._statement.bound)

    def _is_an_old_value(self, fact: Fact) -> bool:
        """As "t = 0" is once its paragraph and the next are past. A proof from it would be of that one case only."""
        origin = fact.origin
        if not isinstance(origin, Statement) or origin.paragraph >= self._statement.paragraph - 1:
            return False
        return isinstance(origin.formula, Rel) and is_equation(origin.formula) and not symbol_names(origin.formula.rhs)

    def _usual(self, around: Surroundings, premises: Sequence[Fact]) -> list[Fact]:
        signs = [] if self._document.answer else unsaid_signs(around, premises, self._facts, self._document.symbols)
        return [Fact(Kind.POSSIBLE, (sign,), self._statement, self._statement.scope) for sign in signs]

    def _resting(self, first: Outcome, around: Surroundings, possible: list[Fact]) -> Outcome | None:
        """A proof from undecided lines or from what is only possible. Most such tries fail, so all go in at once."""
        own = [fact for fact in first.premises if fact.kind in _GIVEN]
        resting = self._continuing(Kind.OPEN, own) or self._from_the_last_line(Kind.OPEN)
        lines = in_order([*self._helpful(Kind.LEMMA, Kind.OPEN), *self._theorems()])
        known = self._facts.tied_to(self._own.union(*(line.names for line in lines)), _GIVEN)[0]
        possible = [fact for fact in possible if not self._is_an_old_value(fact)]
        givens = in_order([*filter(self._is_sure, (*around.tied, *known)), *possible])
        premises = [*lines, *bearing_on(self._goal, lines, self._cone | self._supposed_names(), givens)]
        premises += (usual := self._usual(around, premises))
        resting = resting or self._try(premises, possibly=True)
        if resting.verdict is Verdict.VACUOUS:
            clashing = [fact for fact in resting.used if not self._is_sure(fact)]
            premises = [fact for fact in premises if fact not in clashing]
            resting = self._try(premises, possibly=True)
        if resting.verdict not in HOLDS:
            return None
        return self._firmest(resting, premises, usual)

    def _firmest(self, outcome: Outcome, premises: list[Fact], usual: list[Fact]) -> Outcome:
        """A proof may use more than it needs, so each kind of doubtful premise is taken away in turn."""
        doubtful = [fact for fact in premises if not self._is_sure(fact)]
        for unwanted in (doubtful, usual, [fact for fact in premises if fact.kind is Kind.OPEN]):
            if not set(unwanted).isdisjoint(outcome.used):
                fewer = [fact for fact in premises if fact not in unwanted]
                if (firmer := self._try(fewer, possibly=True)).verdict in HOLDS:
                    outcome, premises = firmer, fewer
        return outcome

    def _theorems(self) -> list[Fact]:
        """The latest that are proved. They may apply at other symbols, so no likeness to the step is asked of them."""
        return [fact for fact in list(self._facts.theorems)[-THEOREMS:] if fact.kind is Kind.LEMMA]

    def _lingers(self, doubt: Fact) -> bool:
        origin = doubt.origin
        if not isinstance(origin, Statement):
            return False
        around = list(self._statement.scope.outwards())
        # In a proof, "if x > 0" may head a part that runs over many paragraphs.
        proof = next((scope for scope in origin.scope.outwards() if scope.kind is ScopeKind.PROOF), None)
        return (
            origin.scope in around
            or (proof in around and not self._document.answer)
            or origin.scope.lingers >= self._statement.paragraph
        )

    def _slip_behind(self, premises: list[Fact]) -> int | None:
        """The earlier slip from which the step follows. The proof only points back: it never makes a verdict."""
        for slip in self._lines(Kind.SLIP, SLIPS)[::-1][:SLIPS]:
            verdict = self._try([*filter(self._is_sure, premises), slip], possibly=True).verdict
            if verdict is Verdict.VACUOUS:
                verdict = self._try([slip, *self._definitions], possibly=True).verdict
            if verdict in HOLDS:
                return slip.lines[0]
        return None

    def _inside_a_contradiction(self, clash: Outcome) -> Outcome:
        """There the suppositions are meant to clash, so the step is judged as following from them."""
        scopes = [scope for scope in self._statement.scope.outwards() if scope.kind in _MEANT_TO_CLASH]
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


def _links_before(statement: Statement) -> Iterator[Statement]:
    while statement.before:
        yield (statement := statement.before)


def _recurs(line: Fact) -> bool:
    """Whether it ties a sequence to its next entry."""
    places = (arg for node in walk(*line.formulas) if isinstance(node, Sym) for arg in node.args)
    return any(isinstance(place, Add) and place.free for place in places)


def _accumulates(goal: Formula) -> bool:
    return any(
        (isinstance(node, Big) and node.op in ("sum", "prod")) or (isinstance(node, Pow) and bool(node.exponent.free))
        for node in walk(goal)
    )
