"""What each link is for, given the symbols already met, and the indices that a hypothesis holds for."""

import re
from collections.abc import Sequence

from proofcheck.reading.document.clauses import Clause
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula import Link
from proofcheck.reading.formula.meaning.closure import Quantified
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.outline import Document, Role, Scope, ScopeKind, Statement
from proofcheck.reading.prose import phrases
from proofcheck.reading.prose.cues import Cue, Stance
from proofcheck.reading.prose.hedges import says_more
from proofcheck.terms import (
    Formula,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
    symbol_names,
    variables,
    walk,
)

LOCAL = (
    ScopeKind.CASE,
    ScopeKind.CONTRADICTION,
    ScopeKind.WLOG,
    ScopeKind.BASE,
    ScopeKind.INDUCTION,
    ScopeKind.SUPPOSITION,
)
SUPPOSED = (Stance.ASSUME, Stance.DEFINE, Stance.SET)


class Roles:
    """Keeps, from one clause to the next, which symbols the open scopes already know."""

    def __init__(self, document: Document) -> None:
        self._document, self._symbols = document, document.symbols
        self.used: dict[str, Scope] = {}
        """Where each symbol first stood in a formula that was no goal."""
        self.declared: dict[str, Scope] = {}
        self.fixed: dict[str, Scope] = {}
        self.definitions: dict[str, list[Term]] = {}
        self._chosen_in: dict[str, list[str]] = {}
        self._terms: dict[str, Term | None] = {}
        self.free_in: dict[Scope, set[str]] = {}

    def heads(self, subjects: Sequence[str]) -> frozenset[str]:
        """The symbols that are named, without the indices and sizes that their names hold."""
        parts = [part for subject in subjects for part in ([subject] if self.term(subject) else subject.split(","))]
        return frozenset(term.name for term in map(self.term, parts) if isinstance(term, Sym))

    def term(self, latex: str) -> Term | None:
        if latex not in self._terms:
            try:
                self._terms[latex] = self._symbols.term(latex)
            except Unreadable:
                self._terms[latex] = None
        return self._terms[latex]

    def role(self, clause: Clause, link: Link, before: Statement | None) -> Role:
        draft, stance = clause.draft, clause.draft.stance
        name = link.defines.name if link.defines and link.sign in ("=", ":=", "<-") else None
        chosen = link.sign == "in" and "arg" in link.source
        if clause.premise:
            return Role.PREMISE
        if stance is Stance.MENTION:
            return Role.DEFINITION if name and not before and self._is_named(clause, link, name) else Role.MENTION
        if before and name and link.sign == ":=" and not known(self.used, name, draft.scope):
            return Role.DEFINITION
        bare = isinstance(link.lhs, Sym) and link.lhs.name not in self.definitions and not link.lhs.args
        if before and before.role is Role.DEFINITION and bare and stance in SUPPOSED and link.sign == "=":
            return Role.HYPOTHESIS
        if before and before.role in (Role.DEFINITION, Role.CLAIM, Role.GOAL) and stance is not Stance.GOAL:
            return Role.GOAL if before.role is Role.GOAL else Role.CLAIM
        if stance is Stance.DESCRIBE:
            inside_proof = any(scope.kind is ScopeKind.PROOF for scope in draft.scope.outwards())
            new = not all(known(self.used, found, draft.scope) for found in self._symbols.names(link.source))
            return Role.HYPOTHESIS if new or not (inside_proof or self._document.answer) else Role.MENTION
        if (chosen and stance in SUPPOSED) or (name and before is None and self._is_definition(clause, link, name)):
            return Role.DEFINITION
        if link.sign == "<-":
            return Role.MENTION if clause.parsed.links[-1] is link else Role.DEFINITION
        if link.sign == "=" and (role := self._equation(clause, link, before)):
            return role
        declares = (
            link.sign in ("is", "in")
            and (stance is Stance.PLAIN or (draft.cue is Cue.STATE and r"\mathbb{R}" in link.source))
            and not any(known(self.used, n, draft.scope) for n in self._symbols.names(link.source))
        )
        if (
            stance in SUPPOSED
            or declares
            or (before.role is Role.HYPOTHESIS if before else self._bounds_a_new_name(clause))
        ):
            return Role.HYPOTHESIS
        if stance is Stance.GOAL:
            return Role.GOAL
        some = self.some(clause) & symbol_names(*link.readings)
        return Role.CITED if some else Role.CLAIM

    def _equation(self, clause: Clause, link: Link, before: Statement | None) -> Role | None:
        """An equation after "write", "where" or "is defined as" that names nothing new."""
        draft = clause.draft
        if draft.stance is Stance.SET and draft.cue is not Cue.WHERE:
            new = not all(known(self.used, name, draft.scope) for name in self._symbols.names(link.source))
            rewrites = draft.maths.display or "writ" in draft.lead[-20:].lower()
            return Role.CLAIM if rewrites and not (new and link.defines) else None
        if (draft.stance is Stance.DEFINE or draft.cue is Cue.WHERE) and not self._document.answer and not link.defines:
            return Role.CLAIM if before else Role.PREMISE
        return None

    def _is_named(self, clause: Clause, link: Link, name: str) -> bool:
        """ "The sum $s = a + b$" defines a new s in passing, as "the case $s = a + b$" does not."""
        draft, value = clause.draft, symbol_names(*filter(None, [link.rhs]))
        new = not any(known(met, name, draft.scope) for met in (self.used, self.declared))
        named = phrases.QUANTITY.search(draft.lead) is not None and not self._document.answer
        return named and new and bool(value) and name not in {*value, *self._document.complete}

    def _bounds_a_new_name(self, clause: Clause) -> bool:
        """ "Throughout, $0 < g < 1$" brings g in with its range, although no word says "let"."""
        draft, links = clause.draft, clause.parsed.links
        if draft.stance is not Stance.PLAIN or draft.maths.display or clause.before or self._document.answer:
            return False
        if draft.unasserted or says_more(re.split("[,:;]", draft.lead)[-1]):
            return False
        sides = [side for link in links for side in (link.lhs, link.rhs) if side is None or symbol_names(side)]
        if not sides or any(side is not sides[0] for side in sides) or not isinstance(sides[0], Sym):
            return False
        return not any(known(met, sides[0].name, draft.scope) for met in (self.used, self.declared))

    def _is_definition(self, clause: Clause, link: Link, name: str) -> bool:
        draft, subject = clause.draft, link.defines
        if link.rhs is not None and any(node is subject for node in walk(link.rhs)):
            return False
        if draft.stance is Stance.GOAL:
            return link.sign == ":="
        new = not known(self.used, name, draft.scope) and name not in self._document.complete
        if draft.scope.kind in LOCAL and draft.cue in (Cue.IF, Cue.ALL, Cue.ASSUME):
            return False
        if new:
            return draft.stance in SUPPOSED or (clause.arrow is None and not known(self.declared, name, draft.scope))
        sides = self.definitions.get(name, [])
        if subject and subject.args and sides and subject not in sides and draft.stance in SUPPOSED:
            return True
        given = self._document.answer and name in self._document.complete
        explicit = draft.stance is Stance.DEFINE or link.sign == ":=" or draft.cue is Cue.LET
        return not given and (
            explicit or (draft.stance in SUPPOSED and not sides and draft.cue in (Cue.WHERE, Cue.GRANT))
        )

    def some(self, clause: Clause) -> frozenset[str]:
        return self.heads(clause.draft.some) | {symbol.name for symbol in clause.parsed.some}

    def chosen_again(self, clause: Clause) -> frozenset[str]:
        """The names after "for some" that an earlier clause also chose. The drafts of a sentence share `some`."""
        names, sentence = self.some(clause), clause.draft.some
        twice = {name for name in names if clause.parsed.some or sentence.count(name) > 1}
        known_here = (name for name in names if name in self._chosen_in)
        again = frozenset(name for name in known_here if name in twice or self._chosen_in[name] is not sentence)
        self._chosen_in |= dict.fromkeys(names, sentence)
        return again

    def closed(self, statement: Statement, clause: Clause, link: Link) -> tuple[Formula, ...]:
        """The hypothesis for every value of the symbols that it does not fix."""
        parsed, formula = clause.parsed, link.formula
        guards = [guard.formula for guard in clause.guards]
        if formula is None or None in guards:
            statement.formula, statement.problem = None, "the condition that limits it was not understood"
            return ()
        bound = self.heads(clause.draft.bound) | {symbol.name for symbol in parsed.bound}
        conditions = [*filter(None, guards), *parsed.conditions]
        arguments = {v.name for node in walk(formula) if isinstance(node, Sym) for arg in node.args for v in arg.free}
        bound |= arguments & {v.name for condition in conditions for v in condition.free}
        if statement.role is Role.DEFINITION:
            bound |= self._parameters(formula, clause, link)
        single = self.at_one_value(statement, clause, link)
        bound -= single
        letters = tuple(v for v in variables(formula, *conditions) if v.name in bound and v.name != statement.defines)
        over = Quantified(tuple(conditions), letters, parsed.some)
        return self._symbols.asserted(
            formula, over, (self._kept(statement, formula) | self.some(clause) | single) - bound
        )

    def at_one_value(self, statement: Statement, clause: Clause, link: Link) -> frozenset[str]:
        """Letters for all values of which a hypothesis would be read, but which the words may mean as one value."""
        draft, formula = clause.draft, link.formula
        if formula is None or draft.stance is Stance.DEFINE or link.sign == ":=":
            return frozenset()
        generalised = {letter.name for letter in formula.free - self._symbols.close(formula).free}
        if some := self.some(clause) & symbol_names(formula):
            # The value that exists may be another for each value of the other letters.
            if phrases.EACH_HAS_ITS_OWN.search(draft.lead):
                return frozenset(generalised | self.heads(draft.bound)) - some
            return frozenset(generalised if link.sign == "=" and not draft.bound and not clause.parsed.bound else ())
        chosen = draft.cue in (Cue.ASSUME, Cue.FIX) or phrases.SUCH_THAT.search(draft.lead)
        if not chosen or draft.bound or clause.parsed.bound or clause.guards:
            return frozenset()
        picked = {
            letter.name for letter in formula.free if letter.sort is Sort.REAL or self._symbols.is_in_a_subset(letter)
        }
        return frozenset(name for name in generalised & picked if known(self.declared, name, draft.scope))

    def _parameters(self, formula: Formula, clause: Clause, link: Link) -> set[str]:
        """Letters that may name one point, where the words show that a function is being defined."""
        points = {letter.name for letter in self._symbols.points(formula)}
        if clause.draft.stance is Stance.DEFINE or link.sign == ":=":
            return points
        plain = {name for name in points if core(name) == name and not known(self.declared, name, clause.draft.scope)}
        return plain if clause.draft.cue is Cue.LET else set()

    def _kept(self, statement: Statement, formula: Formula) -> frozenset[str]:
        """The indices that stand for one value: the k of "suppose that it holds for k", or of "if a_k > 0"."""
        free, scope = frozenset(v.name for v in formula.free), statement.scope
        if statement.role is Role.DEFINITION:
            named = formula.lhs if isinstance(formula, Rel) and formula.op == "=" else formula
            return free - {v.name for v in named.free if named is not formula}
        if scope.kind is ScopeKind.SUPPOSITION:
            return free & self.free_in.get(scope, set())
        if scope.kind is ScopeKind.INDUCTION:
            ranges = self._symbols.claim(formula).givens
            finite = {
                v.name
                for r in ranges
                if isinstance(r, Rel) and any(isinstance(n, Size) for n in walk(r))
                for v in r.free
            }
            return free - finite
        return free if scope.kind in LOCAL else frozenset(name for name in free if known(self.fixed, name, scope))


def known(where: dict[str, Scope], name: str, scope: Scope) -> bool:
    """Only the end of a theorem or section makes a symbol new again."""
    home = where.get(name)
    while home is not None and home.kind not in (ScopeKind.THEOREM, ScopeKind.SECTION) and home.parent:
        home = home.parent
    return home is not None and home in scope.outwards()


def learn(where: dict[str, Scope], names: frozenset[str] | set[str], scope: Scope) -> None:
    where.update((name, scope) for name in names if not known(where, name, scope))
