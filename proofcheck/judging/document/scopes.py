"""How facts enter and leave: what a judged line adds, and what outlives the scope that it stood in."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from proofcheck.judging.claim.restating import implied, without_definitions
from proofcheck.judging.document.facts import Fact, Facts, Kind, in_order
from proofcheck.judging.document.outcome import Outcome
from proofcheck.judging.document.premises.lemmas import (
    backed,
    discharged,
    for_all_of,
    for_every_vector,
    generalised,
    limited,
    restrictions,
    under,
)
from proofcheck.judging.verdicts import HOLDS, Verdict
from proofcheck.kernel import sequent
from proofcheck.kernel.sequent import Sequent
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.formula import Quantified, Symbols
from proofcheck.reading.outline import Remark, RemarkKind, Role, Scope, ScopeKind, Statement
from proofcheck.terms import (
    TRUE,
    Call,
    Derivative,
    Div,
    Formula,
    Node,
    Num,
    Pow,
    Rel,
    Sort,
    Sym,
    all_of,
    chained,
    symbol_names,
    walk,
)

LINES_KEPT = 4
"""Of a scope with hypotheses of its own, the last lines that outlive it, besides its goals and labelled lines."""

_GIVEN = (Kind.HYPOTHESIS, Kind.DEFINITION)
_DERIVED = (Kind.LEMMA, Kind.OPEN)
_TOTAL = ("abs", "sign", "floor", "ceil", "max", "min", "exp", "sin", "cos", "matmul", "transpose", "trace")


class Scopes:
    def __init__(self, symbols: Symbols) -> None:
        self.facts, self._symbols = Facts(), symbols
        self.latest = -1
        self._last_use: dict[str, int] = {}
        """For each symbol, the latest fact that was known when a step last used it."""
        self._statements: dict[Scope, list[Fact]] = {}
        """What each theorem that has ended supposed."""
        self._set_aside: dict[Scope, list[Fact]] = {}
        self._chains: dict[Statement, Fact] = {}
        """For each link, what its chain says from its first side up to this link."""

    def _add(self, fact: Fact) -> Fact:
        self.latest = max(self.latest, fact.serial)
        return self.facts.add(fact)

    def note(self, remark: Remark) -> None:
        if remark.kind is RemarkKind.DECLARATION and remark.names and not remark.labelled:
            self._add(Fact(Kind.DECLARATION, (), remark, remark.scope, remark.names))
        if remark.kind is RemarkKind.UNREAD and remark.names:
            self._add(Fact(Kind.UNREAD, (), remark, remark.scope, remark.names))
        if remark.kind is RemarkKind.UNREAD and not remark.external:
            self._add(Fact(Kind.UNREAD, (), remark, remark.scope))

    def doubt(self, statement: Statement) -> None:
        if statement.givens:
            self._add(Fact(Kind.POSSIBLE, statement.givens, statement, statement.scope))
        elif statement.denied and statement.names:
            self._add(Fact(Kind.UNREAD, (), statement, statement.scope, statement.names))

    @contextmanager
    def allowing_for(self, reasons: Sequence[Statement]) -> Iterator[None]:
        """In the block, a counterexample must meet the reasons, which have yet to be judged."""
        added = [
            self.facts.add(Fact(Kind.POSSIBLE, (each.formula,), each, each.scope)) for each in reasons if each.formula
        ]
        yield
        for fact in added:
            self.facts.remove(fact)

    def assume(self, statement: Statement, *, conservative: bool) -> None:
        others = self.facts.about(Kind.DEFINITION, [statement.defines]) if statement.defines else []
        # A second equation for the same entries says something of the symbols that the two are written in.
        conservative &= not any(_overlap(other.line, statement.formula) for other in others)
        kind = Kind.DEFINITION if statement.defines and conservative else Kind.HYPOTHESIS
        names = statement.names
        if statement.formula is None:
            kind, names = Kind.UNREAD, frozenset({statement.defines}) if statement.defines else names
        elif not statement.givens:
            kind = Kind.DECLARATION
        lines = () if statement.external else (statement.place.line,)
        fact = Fact(kind, statement.givens, statement, statement.scope, names, lines=lines, labels=statement.labels)
        fact.rests_on = frozenset(() if statement.silent else lines)
        fact.owed = statement.role is Role.EXISTS
        self._add(fact)
        self.facts.redefinitions += [fact] if statement.redefines else []
        if statement.defines and statement.formula:
            fact.line, self._chains[statement] = statement.formula, fact

    @staticmethod
    def is_partial(node: Node) -> bool:
        return any(
            (isinstance(part, Div) and not isinstance(part.denominator, Num))
            or (isinstance(part, Pow) and not isinstance(part.exponent, Num))
            or (isinstance(part, Call) and part.function not in _TOTAL)
            for part in walk(node)
        )

    def conclude(self, statement: Statement, outcome: Outcome) -> None:
        """Keep a judged line for the steps after it."""
        if statement.formula is None or outcome.verdict is Verdict.VACUOUS:
            return
        self._last_use |= dict.fromkeys(statement.names, self.latest)
        line, here = statement.formula, statement.place.line
        if outcome.verdict is Verdict.PROVED:
            fact = self._proved(self._as_stated(statement, line), statement, outcome)
        else:
            slip = outcome.verdict in (Verdict.REFUTED, Verdict.SUSPECT) or outcome.follows_from is not None
            local = self._suppositions(statement)
            fact = self._derived(
                self._as_stated(statement, line), statement, [], local, Kind.SLIP if slip else Kind.OPEN
            )
            fact.rests_on, fact.binding = frozenset({here}), outcome.binding
            fact.lines, fact.sure = (outcome.follows_from or here,), statement.sure and outcome.verdict not in HOLDS
        fact.identity = is_equation(line) and not outcome.used and outcome.verdict in HOLDS
        self._add(fact)
        self._extend_chain(statement, fact)
        if outcome.verdict is Verdict.SUSPECT and not (statement.before or statement.continued):
            # It may be a law or a constraint, and then what follows from it is no slip.
            self._add(Fact(Kind.POSSIBLE, fact.formulas, statement, statement.scope))

    def recall(self, statement: Statement) -> None:
        """A step of an earlier part was judged with other symbols, so here it is only a possible premise."""
        if statement.formula and not (statement.readings or statement.denied or statement.arrow in ("<=", "<=>")):
            fact = self._derived(
                self._as_stated(statement, statement.formula), statement, [], self._suppositions(statement), Kind.OPEN
            )
            fact.rests_on, fact.sure = frozenset(fact.lines), False
            self._extend_chain(statement, self._add(fact))

    def _as_stated(self, statement: Statement, line: Formula) -> Formula:
        usual = self._symbols.claim(line).givens if statement.ranges else ()
        return under((given for given in statement.ranges if given not in usual), line)

    def _suppositions(self, statement: Statement) -> list[Fact]:
        """An undecided line has no proof to say what it needs, so it is taken to need all that is tied to it."""
        local = [
            scope
            for scope in statement.scope.outwards()
            if scope.kind not in (ScopeKind.DOCUMENT, ScopeKind.SECTION, ScopeKind.THEOREM, ScopeKind.PROOF)
        ]
        supposed = [fact for scope in local for fact in self.facts.of_scope(scope) if fact.kind is Kind.HYPOTHESIS]
        return [*supposed, *self.facts.tied_to(statement.names, _GIVEN)[0]]

    def _proved(self, line: Formula, origin: Statement, outcome: Outcome) -> Fact:
        claim = outcome.claim
        self.facts.standing.update(self._symbols.claim(TRUE, lemmas=(claim.goal, *claim.givens, *claim.lemmas)).givens)
        return backed(self._derived(line, origin, outcome.used, outcome.premises), outcome.certificate.sequent)

    def _derived(
        self, line: Formula, origin: Statement, used: Sequence[Fact], premises: Iterable[Fact], kind: Kind | None = None
    ) -> Fact:
        given = [
            fact
            for fact in premises
            if fact.kind in _GIVEN and (kind is not None or fact in used or _limits_range(fact))
        ]
        support = frozenset(given).union(*(fact.support for fact in used))
        general = generalised(line, support, self._symbols)
        formulas = (line, general) if general is not line and restrictions(line, support, self._symbols) else (general,)
        fact = Fact(
            kind or (Kind.OPEN if any(fact.kind is Kind.OPEN for fact in used) else Kind.LEMMA),
            (*formulas, *self._at_every_argument(line, origin, support)),
            origin,
            origin.scope,
            symbol_names(general),
            support,
            rests_on=frozenset().union(*(fact.rests_on for fact in used)),
            lines=(origin.place.line,),
            labels=origin.labels,
            binding=any(fact.binding for fact in used),
            sure=all(fact.sure for fact in used),
        )
        fact.line = line
        return fact

    def _at_every_argument(self, line: Formula, origin: Statement, support: frozenset[Fact]) -> list[Formula]:
        """`f(x) = x^2` is about every x, unless something has been said of x."""
        if not isinstance(line, Rel) or line.op != "=" or not isinstance(line.lhs, Sym | Derivative):
            return []
        places = [line.lhs.at] if isinstance(line.lhs, Derivative) else self._symbols.arguments([line])
        letters = [x for x in places if isinstance(x, Sym) and x in line.lhs.free & line.rhs.free and _is_generic(x)]
        if not letters or origin.denied:
            return []
        names = [letter.name for letter in letters]
        said = [*support, *(fact for kind in _GIVEN for fact in self.facts.about(kind, names, None))]
        described = any(fact.names <= set(names) for fact in self.facts.about(Kind.UNREAD, names))
        if described or any(not formula.free.isdisjoint(letters) for fact in said for formula in fact.formulas):
            return []
        others = [letter.name for letter in line.free.difference(letters)]
        return [*self._symbols.asserted(line, Quantified(bound=tuple(letters)), others)]

    def _extend_chain(self, statement: Statement, link: Fact) -> None:
        self._chains[statement] = link
        earlier = self._chains.get(statement.before) if statement.before else None
        if earlier is None or not self.facts.holds(earlier) or not (whole := chained(earlier.line, link.line)):
            return
        slip = next((part for part in (earlier, link) if part.kind is Kind.SLIP), None)
        summary = self._derived(whole, statement, [earlier, link], [earlier], Kind.SLIP if slip else None)
        if summary.kind is Kind.LEMMA:
            first, second = self._proof_of_line(earlier), self._proof_of_line(link)
            if first is None or second is None:
                return
            proof = sequent.transitivity(first, second)
            summary.formulas += self._from_later_on(whole, proof, summary.support)
            summary = backed(summary, proof)
        summary.lines = slip.lines if slip else link.lines
        summary.identity = earlier.identity and link.identity
        summary.labels = (*earlier.labels, *link.labels)
        if statement.before and statement.before.before:
            self.facts.remove(earlier)
        self._chains[statement] = self._add(summary)

    def _from_later_on(self, line: Formula, proof: Sequent, support: frozenset[Fact]) -> tuple[Formula, ...]:
        """The middle of a chain may have entries only from a later index on than its ends have."""
        indices, usual = set(self._symbols.free_indices(line)), self._symbols.claim(line).givens
        ranges = [each for each in proof.hypotheses if isinstance(each, Rel) and each.free and each.free <= indices]
        later = [each for each in ranges if each not in usual]
        return limited(line, later, self._symbols) if later and not restrictions(line, support, self._symbols) else ()

    def _proof_of_line(self, fact: Fact) -> Sequent | None:
        """A chain may start with a definition, whose line is an instance of what it supposes."""
        if fact.line is None or fact.kind is Kind.LEMMA:
            return fact.proof
        if fact.line in fact.formulas:
            return sequent.assume(fact.line)
        return implied(fact.line, self._symbols.claim(fact.line, fact.formulas).givens)

    def connect(
        self, statement: Statement, directions: Sequence[tuple[Formula, Formula]], outcomes: Sequence[Outcome]
    ) -> None:
        """Keep proved implications between rows."""
        for (start, goal), outcome in zip(directions, outcomes, strict=True):
            self._add(self._proved(under([start], goal), statement, outcome))

    def is_being_set_up(self, name: str) -> bool:
        """Whether a sequence has only been given first values, so that "let" goes on to say more of the same one."""
        definitions = self.facts.about(Kind.DEFINITION, [name])
        heads = [fact.line.lhs for fact in definitions if isinstance(fact.line, Rel)]
        first = all(isinstance(head, Sym) and head.args and not symbol_names(*head.args) for head in heads)
        return bool(heads) and first and name not in self._last_use

    def is_reused(self, names: frozenset[str], scope: Scope) -> bool:
        return bool(self._earlier(names, scope))

    def _earlier(self, names: frozenset[str], scope: Scope) -> list[Fact]:
        """What was said of the names up to their last use. A proof cannot rename its theorem's symbols."""
        free = scope.kind in (ScopeKind.DOCUMENT, ScopeKind.SECTION, ScopeKind.THEOREM)
        return in_order(
            fact
            for name in names
            for fact in self.facts.mentioning(name)
            if not fact.origin.external
            and not fact.theorem
            and (fact.scope is scope or fact.kind is Kind.POSSIBLE or (free and _gives_way(fact, name)))
            and (
                fact.serial <= self._last_use.get(name, -1)
                or fact.kind not in (Kind.HYPOTHESIS, Kind.DECLARATION, Kind.UNREAD)
            )
        )

    def forget(self, names: frozenset[str], scope: Scope, *, chosen: bool) -> None:
        """The names now mean something else, and so does whatever was defined from them.

        If a value is `chosen` for a name that had none, what was shown of every value still serves.
        """
        earlier, before = self._earlier(names, scope), self.facts.of_scope(scope)
        # A vector and its entries may have two names, of which braces mark the second.
        namesakes = {other for name in names for other in (f"{{{name}}}", name.strip("{}"))} - names
        self._retire([*earlier, *self.facts.about(Kind.OPEN, namesakes, None)], scope)
        gone = [fact for fact in before if not self.facts.holds(fact)]
        if chosen and not any(fact.defines in names for fact in earlier):
            local = frozenset(fact for fact in (*earlier, *gone) if fact.kind in _GIVEN)
            for line in [fact for fact in gone if fact.kind in _DERIVED][-LINES_KEPT:]:
                kept = self._add(self._exported(line, local, scope, scope))
                kept.sure &= kept.kind is Kind.LEMMA
        for fact in (fact for fact in earlier if fact.defines and fact.serial > self._last_use.get(fact.defines, -1)):
            # No step has used it, so the new words may only say more of the same thing.
            self._add(Fact(Kind.POSSIBLE, fact.formulas, fact.origin, scope))

    def choose_again(self, names: frozenset[str]) -> None:
        """What was said of the earlier constants is no premise now, but it may still be why a step holds."""
        for fact in self.facts.holding(names) if names else []:
            if fact.formulas and not fact.origin.external and not fact.theorem:
                self.facts.remove(fact)
                if fact.kind in _GIVEN and (others := fact.names - names):
                    self._add(Fact(Kind.UNREAD, (), fact.origin, fact.scope, others))

    def _retire(self, facts: Sequence[Fact], scope: Scope) -> None:
        gone = set(facts)
        names = frozenset(fact.defines for fact in facts if fact.defines)
        for fact in self.facts.of_scope(scope):
            if fact in gone or not fact.support.isdisjoint(gone) or (fact.defines and fact.names & names):
                gone.add(fact)
                names |= {fact.defines} if fact.defines else set()
        for fact in in_order(gone):
            self.facts.remove(fact)

    def supersede(self, clash: Sequence[Fact]) -> bool:
        """ "Suppose x > 0. ... Now suppose x < 0": a hypothesis that steps have used gives way to a later one."""
        given = [fact for fact in clash if fact.kind in _GIVEN]
        for fact in given[-2::-1]:
            used = any(fact.serial <= self._last_use.get(name, -1) for name in fact.names)
            derived = any(
                fact.serial < line.serial < given[-1].serial
                for kind in (*_DERIVED, Kind.SLIP)
                for line in self.facts.about(kind, fact.names, None)
            )
            if used and derived and fact.scope is given[-1].scope and not fact.origin.external:
                self._retire([fact], fact.scope)
                return True
        return False

    def reopen(self, supposed: Iterable[Fact]) -> None:
        for fact in supposed:
            if not self.facts.holds(fact) and isinstance(fact.origin, Statement | Remark):
                fact.scope = fact.origin.scope
                self.facts.add(fact)

    def close(self, scope: Scope, into: Scope | None = None) -> None:
        """Hand on what still holds outside the scope, as following from its hypotheses where it needs them."""
        parent = into or scope.parent
        if parent is None:
            return
        own = self.facts.of_scope(scope)
        for fact in self._set_aside.pop(scope, []):
            self.facts.add(fact)
        local = frozenset(fact for fact in own if fact.kind in _GIVEN and not self._outlives(fact, scope))
        local |= {
            fact for fact in own if fact.kind is Kind.DEFINITION and any(other.defines in fact.names for other in local)
        }
        for fact in own if scope.kind is ScopeKind.PROOF else []:
            if fact.kind is Kind.OPEN:
                fact.support -= {given for given in local if _only_names(given, fact)}
        unread = any(_is_an_unread_hypothesis(fact) and not self._repeats_outer(fact) for fact in own)
        doubted = scope.kind is not ScopeKind.PROOF and any(fact.kind is Kind.UNREAD for fact in own)
        for fact in own if doubted else []:
            fact.sure &= fact.kind is not Kind.OPEN
        tied = [fact for fact in own if fact.kind in _DERIVED and not fact.support.isdisjoint(local)]
        kept = [fact for fact in tied if fact.labels or fact.theorem or _is_goal(fact)]
        kept += tied[-LINES_KEPT:] if scope.kind is not ScopeKind.THEOREM else []
        for fact in own:
            if fact.kind in _DERIVED and fact.support.isdisjoint(local) and not self._is_theorem(fact, scope):
                stays = fact.kind is Kind.LEMMA or scope.kind is ScopeKind.PROOF or not unread
                self.facts.move(fact, parent) if stays else self.facts.remove(fact)
            elif fact not in local and fact.kind not in _DERIVED and self._outlives(fact, scope):
                self.facts.move(fact, parent)
            else:
                self.facts.remove(fact)
                kept += [fact] if fact.kind in _DERIVED and self._is_theorem(fact, scope) else []
        if scope.kind is ScopeKind.SUPPOSITION:
            self._keep_limited(in_order(local), parent)
        if scope.kind is not ScopeKind.PROOF and unread:
            # An undecided line may need the hypothesis that was not understood. A theorem stays, but is not sure.
            kept = [fact for fact in kept if fact.kind is Kind.LEMMA or self._is_theorem(fact, scope)]
        for fact in in_order(kept):
            self._add(self._exported(fact, local, scope, parent))
        for fact in own if scope.lingers >= 0 else []:
            if fact in local:
                self._linger(fact, parent)
        prose = [fact for fact in own if fact.kind is Kind.UNREAD and not fact.names]
        for fact in prose[-1:] if scope.kind is ScopeKind.SECTION else []:
            self._add(Fact(Kind.DISTANT, (), fact.origin, parent))
        if scope.kind is ScopeKind.THEOREM:
            self._statements[scope] = [fact for fact in own if fact.kind not in (*_DERIVED, Kind.SLIP)]

    def resume(self, theorem: Scope, proof: Scope) -> None:
        """Put a theorem's hypotheses in force for a proof that stands apart from it, and take its conclusions away."""
        for fact in [fact for fact in self.facts.theorems if theorem in fact.origin.scope.outwards()]:
            self.facts.remove(fact)
            self._set_aside.setdefault(proof, []).append(fact)
        for fact in self._statements.get(theorem, []):
            self._add(replace(fact, scope=proof, reach=frozenset()))

    def _repeats_outer(self, unread: Fact) -> bool:
        """As `X \\sim D \\implies E[X] = m` does, under a theorem that supposes `X \\sim D`."""
        origin, around = unread.origin, list(unread.scope.outwards())[1:]
        return isinstance(origin, Remark) and any(
            isinstance(other.origin, Remark) and other.origin.text == origin.text and other.scope in around
            for other in self.facts.about(Kind.UNREAD, unread.names)
        )

    def _keep_limited(self, local: Sequence[Fact], parent: Scope) -> None:
        """What is defined or assumed under "for k > 1" stays in force for those k."""
        stated = [(fact, fact.origin) for fact in local if isinstance(fact.origin, Statement)]
        lasting = {
            fact: origin.formula for fact, origin in stated if origin.formula and (origin.defines or origin.lasting)
        }
        conditions = [given for fact in local if fact not in lasting for given in fact.formulas]
        for fact, formula in lasting.items():
            formulas = limited(formula, conditions, self._symbols) if conditions else fact.formulas
            self._add(replace(fact, formulas=formulas, scope=parent, names=symbol_names(*formulas), reach=frozenset()))

    def _linger(self, fact: Fact, parent: Scope) -> None:
        for earlier in self.facts.about(Kind.POSSIBLE, fact.names):
            if earlier.origin.scope is not fact.origin.scope and earlier.origin.scope.lingers >= 0:
                self.facts.remove(earlier)
        self.facts.add(Fact(Kind.POSSIBLE, fact.formulas, fact.origin, parent))

    @staticmethod
    def _is_theorem(fact: Fact, scope: Scope) -> bool:
        return scope.kind is ScopeKind.THEOREM and _is_goal(fact)

    @staticmethod
    def _outlives(fact: Fact, scope: Scope) -> bool:
        if scope.kind is ScopeKind.THEOREM or scope.proves:
            return False
        if fact.kind is Kind.DEFINITION and isinstance(fact.origin, Statement):
            return fact.origin.lasting if scope.kind is ScopeKind.SECTION else scope.kind is ScopeKind.PROOF
        if fact.kind is Kind.HYPOTHESIS:
            cited = isinstance(fact.origin, Statement) and fact.origin.role is Role.CITED
            return (cited or fact.owed) and scope.kind is ScopeKind.PROOF
        if fact.kind is Kind.UNREAD:
            return scope.kind is not ScopeKind.SECTION or bool(fact.names)
        return fact.kind in (Kind.POSSIBLE, Kind.DISTANT) or (scope.kind is ScopeKind.PROOF and fact.kind is Kind.SLIP)

    def _exported(self, fact: Fact, local: frozenset[Fact], scope: Scope, parent: Scope) -> Fact:
        outer = fact.support - local
        line = discharged(fact.line or all_of(fact.formulas), in_order(fact.support & local))
        general = generalised(line, outer, self._symbols)
        theorem = self._is_theorem(fact, scope)
        if theorem or scope.kind is ScopeKind.INDUCTION:
            outside = symbol_names(*(given for known in outer for given in known.formulas))
            free = [v for v in general.free if theorem or v.sort is Sort.INTEGER]
            own = frozenset(
                v.name
                for v in free
                if not theorem or not any(self.facts.about(kind, [v.name], 1) for kind in (*_GIVEN, Kind.DECLARATION))
            )
            general = for_all_of(general, own - outside, self._symbols)
        exported = Fact(fact.kind, (general,), fact.origin, parent, support=outer, lines=fact.lines, sure=fact.sure)
        exported.rests_on = fact.rests_on - {
            line for known in local if known.kind is Kind.HYPOTHESIS for line in known.lines
        }
        exported.labels, exported.theorem = (*fact.labels, *(scope.labels if theorem else ())), theorem or fact.theorem
        exported.line = general
        proof = fact.proof
        if proof is None:
            exported.formulas += self._at_other_points(line, fact, outer)
            return exported
        unnamed = [known for known in in_order(local) if known.defines and known.defines not in exported.names]
        return backed(exported, without_definitions(proof, [each for known in unnamed for each in known.formulas]))

    def _at_other_points(self, line: Formula, fact: Fact, outer: frozenset[Fact]) -> tuple[Formula, ...]:
        """An undecided line that is stated "for all x and y" serves at other vectors, unless more is said of these."""
        if not isinstance(origin := fact.origin, Statement) or fact.kind is not Kind.OPEN:
            return ()
        said = frozenset().union(*(symbol_names(*known.formulas) for known in outer))
        names = frozenset(name for name in origin.bound if said.isdisjoint((name, name.strip("{}"))))
        return tuple(for_every_vector(line, names, self._symbols)) if names else ()


def _overlap(first: Formula | None, second: Formula | None) -> bool:
    """Whether two definitions of one family give some entry twice. A first value and a recurrence do not."""
    match first, second:
        case Rel("=", Sym(args=one), _), Rel("=", Sym(args=other), _) if first is not second and len(one) == len(other):
            return all(
                a is b or isinstance(a, Sym) or isinstance(b, Sym) or bool(a.free and b.free)
                for a, b in zip(one, other, strict=True)
            )
    return False


def _gives_way(fact: Fact, name: str) -> bool:
    """To a new use of the name in an inner scope: its definition does, and so does a step of an earlier part."""
    recalled = fact.kind is Kind.OPEN and isinstance(fact.origin, Statement) and fact.origin.carried
    return recalled or fact.defines == name


def _is_an_unread_hypothesis(fact: Fact) -> bool:
    origin = fact.origin
    return fact.kind is Kind.UNREAD and (not origin.denied if isinstance(origin, Statement) else origin.supposed)


def _is_generic(letter: Sym) -> bool:
    """A hat, a star or a subscript marks one particular value."""
    return letter.sort is Sort.REAL and not letter.random and letter.name.lstrip("\\").isalpha()


def _only_names(given: Fact, line: Fact) -> bool:
    """Whether a proof's hypothesis is a definition that cannot have narrowed an undecided line to one case."""
    origin = given.origin
    if not isinstance(origin, Statement):
        return False
    if origin.role is Role.PREMISE:
        return origin.redefines
    function = any(
        isinstance(node, Sym) and node.name == origin.defines and len(node.args) > node.subscripts
        for node in walk(*given.formulas)
    )
    recalled = function and not origin.chooses
    return origin.role is Role.DEFINITION and (recalled or origin.defines not in line.names)


def _is_goal(fact: Fact) -> bool:
    return isinstance(fact.origin, Statement) and fact.origin.role is Role.GOAL


def _limits_range(fact: Fact) -> bool:
    """A given about an integer may be what makes an index valid, whether or not a proof lists it."""
    return any(variable.sort is Sort.INTEGER for formula in fact.formulas for variable in formula.free)
