"""The values of its letters for which a hypothesis holds: all of them, or only the one that is in hand."""

from collections.abc import Sequence

from proofcheck.reading.document.statements.clauses import Clause
from proofcheck.reading.document.statements.latest import Latest
from proofcheck.reading.document.statements.roles import LOCAL, Roles, known
from proofcheck.reading.formula import Link, Quantified
from proofcheck.reading.formula.meaning.quantifiers.closure import is_a_point
from proofcheck.reading.formula.symbols.names import core
from proofcheck.reading.outline import Document, Role, Scope, ScopeKind, Statement
from proofcheck.reading.prose.items import Draft, Note, Stance
from proofcheck.reading.prose.words.lexicon import Class, Cue
from proofcheck.terms import (
    Forall,
    Formula,
    Rel,
    Size,
    Sort,
    Sym,
    symbol_names,
    variables,
    walk,
)


class Closure:
    def __init__(self, document: Document, roles: Roles) -> None:
        self._document, self._symbols, self._roles = document, document.symbols, roles
        self.fixed: dict[str, Scope] = {}
        """Where the text fixed each symbol, as "fix a state $s$" does."""
        self._singled_out = Latest()
        """The latest sentence that picks one value for a letter, and those letters."""
        self.goals: list[Statement] = []
        self.free_in: dict[Scope, set[str]] = {}
        """The letters that are free in the steps of each scope."""

    def single_out(self, note: Note, subjects: frozenset[str]) -> None:
        """As "let $k$ be such that ..." and "... for a given $k$" do."""
        one = note.cue is Cue.FOR and note.classes.startswith((Class.INDEFINITE, Class.DEFINITE))
        if one or note.cue in (Cue.LET, Cue.FIX, Cue.SET):
            self._singled_out.add(note.sentence, subjects)

    def singled_out_in(self, draft: Draft) -> frozenset[str]:
        return self._singled_out.of(draft.sentence) if draft.sentence >= 0 else frozenset()

    def closed(
        self, statement: Statement, clause: Clause, link: Link, domain: Sequence[Formula]
    ) -> tuple[Formula, ...]:
        """The hypothesis for every value of the symbols that it does not fix."""
        parsed, formula = clause.parsed, link.formula
        guards = [guard.formula for guard in clause.guards]
        if formula is None or None in guards:
            statement.formula, statement.problem = None, "the condition that limits it was not understood"
            return ()
        bound = self._roles.heads(clause.draft.bound) | {symbol.name for symbol in parsed.bound}
        conditions = [*filter(None, guards), *parsed.conditions, *domain]
        arguments = {v.name for node in walk(formula) if isinstance(node, Sym) for arg in node.args for v in arg.free}
        bound |= arguments & {v.name for condition in conditions for v in condition.free}
        if statement.role is Role.DEFINITION:
            bound |= self._parameters(formula, clause, link)
        single = self.at_one_value(statement, clause, link)
        bound -= single
        letters = tuple(v for v in variables(formula, *conditions) if v.name in bound and v.name != statement.defines)
        points = (node for node in walk(formula) if isinstance(node, Sym) and is_a_point(node) and not node.random)
        vectors = tuple(
            each for each in points if {each.name, f"{{{each.name}}}"} & bound and each.name != statement.defines
        )
        over = Quantified(tuple(conditions), letters, parsed.some, vectors)
        return self._symbols.asserted(
            formula, over, (self._kept(statement, formula) | self._roles.some(clause) | single) - bound
        )

    def at_one_value(self, statement: Statement, clause: Clause, link: Link) -> frozenset[str]:
        """Letters for all values of which a hypothesis would be read, but which the words may mean as one value."""
        draft, formula = clause.draft, link.formula
        if formula is None or draft.stance is Stance.DEFINE or link.sign == ":=":
            return frozenset()
        generalised = {letter.name for letter in formula.free - self._symbols.close(formula).free}
        if some := self._roles.some(clause) & symbol_names(formula):
            # The value that exists may be another for each value of the other letters.
            if draft.depends:
                return frozenset(generalised | self._roles.heads(draft.bound)) - some
            return frozenset(generalised if link.sign == "=" and not draft.bound and not clause.parsed.bound else ())
        picked_here = (self.singled_out_in(draft) & generalised) - self._roles.heads(draft.bound)
        if picked_here and statement.role is Role.HYPOTHESIS and not clause.parsed.bound:
            return picked_here
        chosen = draft.cue in (Cue.ASSUME, Cue.FIX) or draft.chosen
        if not chosen or draft.bound or clause.parsed.bound or clause.guards:
            return frozenset()
        running = statement.scope.kind not in LOCAL and not self._document.answer
        if draft.cue is Cue.ASSUME and running and self._repeats_a_goal(statement, formula):
            return frozenset(generalised)
        picked = {
            letter.name for letter in formula.free if letter.sort is Sort.REAL or self._symbols.is_in_a_subset(letter)
        }
        return frozenset(name for name in generalised & picked if known(self._roles.declared, name, draft.scope))

    def _repeats_a_goal(self, statement: Statement, formula: Formula) -> bool:
        """To suppose something of what is still to be shown is to start an induction, at one value of the index."""
        around = set(statement.scope.outwards())
        families = {node.name for node in walk(formula) if isinstance(node, Sym) and node.args}
        goals = (goal for goal in self.goals[-20:] if goal.sentence < statement.sentence and goal.names & families)
        return any(
            next(scope for scope in goal.scope.outwards() if scope.kind is not ScopeKind.SUPPOSITION) in around
            and statement.scope.kind is not ScopeKind.THEOREM
            for goal in goals
        )

    def _parameters(self, formula: Formula, clause: Clause, link: Link) -> set[str]:
        """Letters that may name one point, where the words show that a function is being defined."""
        points = {letter.name for letter in self._symbols.points(formula)}
        if clause.draft.stance is Stance.DEFINE or link.sign == ":=":
            return points
        plain = {
            name for name in points if core(name) == name and not known(self._roles.declared, name, clause.draft.scope)
        }
        return plain if clause.draft.cue is Cue.LET else set()

    def _kept(self, statement: Statement, formula: Formula) -> frozenset[str]:
        """The indices that stand for one value: the k of "suppose that it holds for k", or of "if a_k > 0"."""
        free, scope = frozenset(v.name for v in formula.free), statement.scope
        if statement.role is Role.DEFINITION:
            while isinstance(formula, Forall):  # An equation between vectors holds for each of their entries.
                formula = formula.body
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
