"""An answer as a list of assertions, each with the hypotheses that are open where it stands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

from proofcheck.grading.assess.script.names import Names, recursions
from proofcheck.grading.assess.script.symmetries import Renaming
from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.normal.normaliser import is_about_infinity
from proofcheck.kernel.sequent import assumptions
from proofcheck.prove.shapes import outermost
from proofcheck.reading.outline import Connective, Document, Hint, Remark, RemarkKind, Role, ScopeKind, Statement
from proofcheck.terms import (
    INF,
    NEGATED,
    TRUE,
    ZERO,
    And,
    Big,
    Call,
    Determined,
    Expect,
    Forall,
    Formula,
    Implies,
    Node,
    Num,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
    chained,
    conjuncts,
    substitute,
    symbol_names,
    unfold,
    variables,
    walk,
)
from proofcheck.terms.traverse import N
from proofcheck.terms.vectors import origin_of

CLOSABLE = (ScopeKind.CASE, ScopeKind.CONTRADICTION, ScopeKind.WLOG, ScopeKind.BASE, ScopeKind.INDUCTION)
"""The kinds of argument that are meant to close their hypotheses."""
SUPPOSED_ROLES = (Role.DEFINITION, Role.HYPOTHESIS)


@dataclass(frozen=True, eq=False)
class Supposition:
    statement: Statement
    formula: Formula

    @property
    def line(self) -> int:
        return self.statement.place.line

    def is_opposed_to(self, other: "Supposition") -> bool:
        """As "now suppose a < b" is to "first suppose a >= b": two cases, although no word says so."""
        match self.formula, other.formula:
            case Rel(op, lhs, rhs), Rel(other_op, left, right) if {op[0], other_op[0]} <= {"<", ">"}:
                return (left, right) == ((rhs, lhs) if op[0] == other_op[0] else (lhs, rhs))
        return False


@dataclass(frozen=True, eq=False, kw_only=True)
class Move:
    statement: Statement
    formula: Formula
    hypotheses: tuple[Formula, ...]
    ranges: tuple[Formula, ...]
    """The ranges of its indices, and conditions that are written beside it."""
    unsaid: tuple[Formula, ...]
    """What else its indices must meet for it to be defined, as k >= 2 for a_{k-2}."""
    whole: Formula | None
    """What its chain says from the first side up to this link, if it is not the first."""
    rules: frozenset[str]
    """Those that are cited for it, for its chain, or in a sentence of words next to that."""
    guesses: tuple[Formula, ...]
    """Hypotheses that the student may mean to be open. What is derived under one still has to have it closed."""

    @property
    def line(self) -> int:
        return self.statement.place.line

    @property
    def is_asserted(self) -> bool:
        return self.statement.role in (Role.CLAIM, Role.GOAL)

    @property
    def is_a_link(self) -> bool:
        """Of a chain that has others."""
        return self.statement.before is not None or self.statement.continued

    def renamed(self, rename: Renaming) -> "Move":
        return replace(
            self,
            formula=rename(self.formula),
            hypotheses=tuple(map(rename, self.hypotheses)),
            ranges=tuple(map(rename, self.ranges)),
            unsaid=tuple(map(rename, self.unsaid)),
            whole=self.whole and rename(self.whole),
        )


@dataclass
class Script:
    remarks: Sequence[Remark]
    """What the answer's own words were read to say, besides its formulas."""
    rules: frozenset[str]
    """All that it cites anywhere, by their keys in the lexicon."""
    scopes: frozenset[ScopeKind]
    hints: Mapping[Hint, set[int]]
    givens: tuple[Formula, ...]
    goal: Formula
    written_goal: Formula
    """With its variances, norms and the like not yet unfolded."""
    spelt_goal: Formula
    """With what the problem's own names stand for."""
    milestones: tuple[Formula, ...]
    moves: list[Move] = field(default_factory=list)
    suppositions: list[Supposition] = field(default_factory=list)
    defined: list[Term] = field(default_factory=list)
    """What the student's own names stand for."""
    naming: set[int] = field(default_factory=set)
    """The sentences in which they are given."""
    sequences: frozenset[str] = frozenset()
    """Those that the student defines by a recursion, which is then among the givens."""
    witnesses: tuple[Term, ...] = ()
    """The values that the student offers for what the goal says exists."""

    def says(self, *kinds: RemarkKind) -> bool:
        return any(remark.kind in kinds for remark in self.remarks)

    @property
    def unrolls(self) -> bool:
        cited = not self.rules.isdisjoint(("telescoping", "monotonicity"))
        return cited or self.says(RemarkKind.INDUCTION) or Hint.UNROLLING in self.hints

    @property
    def mirrors(self) -> bool:
        return self.says(RemarkKind.SIMILARLY) or ScopeKind.WLOG in self.scopes or Hint.SYMMETRY in self.hints

    @property
    def reverses(self) -> bool:
        """Whether it says that its steps also lead the other way."""
        is_said = self.says(RemarkKind.REVERSIBLE) or Hint.REVERSAL in self.hints
        return is_said or Connective.SUFFICES in self.connectives

    @property
    def connectives(self) -> set[Connective | None]:
        return {each.connective for each in self.remarks} | {each.statement.connective for each in self.moves}

    def following(self, move: Move) -> Move | None:
        """The next move that is no link of the same chain."""
        later = self.moves[self.moves.index(move) + 1 :]
        return next((each for each in later if each.statement.before is None), None)


def script_of(document: Document, targets: Sequence[Formula]) -> Script:
    statements = [entry for entry in document.entries if isinstance(entry, Statement) and entry.formula]
    supplied = document.complete | {name.strip("{}") for name in document.complete}
    external = (each for each in statements if each.external)
    given = [each for each in external if not each.defines or origin_of(each.defines).strip("{}") in supplied]
    recursive = recursions(statements, document.complete)
    given += [*recursive, *_new_algebras(statements, document.complete)]
    stated = (*(formula for statement in given for formula in statement.givens), *_ranges_of_goal(document))
    assumed = assumptions(document.symbols.claim(targets[0], (*stated, *_members_in_range(document, statements))))
    goal, *milestones = map(unfold, targets)
    defined = filter(_goes_without_saying, conditions(goal, document.domains))
    own = [entry for entry in document.entries if not entry.external]
    definitions = Names(frozenset())
    for each in (each for each in given if each.role is Role.DEFINITION):
        definitions.define(each, unfold(each.formula or TRUE))
    script = Script(
        remarks=[entry for entry in own if isinstance(entry, Remark)],
        rules=frozenset().union(*(entry.rules for entry in own)),
        scopes=frozenset(scope.kind for entry in own for scope in entry.scope.outwards()),
        hints=document.hints,
        givens=tuple(dict.fromkeys(part for each in (*assumed, *defined) for part in conjuncts(each))),
        goal=goal,
        written_goal=targets[0],
        spelt_goal=definitions.expanded(goal),
        milestones=tuple(milestones),
    )
    script.sequences = frozenset(each.defines for each in recursive if each.defines)
    writer = _Writer(script, document)
    arrows = ("=>", "<=>") if sides_of_equivalence(goal) else ("=>",)
    starts = {premise for each in statements if each.arrow in arrows for premise in each.premises}
    for statement in statements:
        if statement not in given:
            writer.add(
                statement,
                supposed=statement.role in SUPPOSED_ROLES or (statement.role is Role.PREMISE and statement in starts),
            )
    sought = document.targets[0].for_some
    script.witnesses = tuple(value for each in sought if (value := writer.names.expanded(each)) is not each)
    return script


def _goes_without_saying(condition: Formula) -> bool:
    """By setting a goal, staff assert that its indices are in range, and that its means and inverses exist."""
    match condition:
        case Rel("<", Expect(), bound) if bound is INF:
            return True
        case Rel("!=", Call("det"), _):
            return True
    return is_range(condition)


def _ranges_of_goal(document: Document) -> tuple[Formula, ...]:
    """Those of what is to be found are part of the goal, and so no givens."""
    goal = document.targets[0]
    return tuple(each for each in goal.ranges if each.free.isdisjoint(goal.for_some))


def _members_in_range(document: Document, statements: Sequence[Statement]) -> list[Formula]:
    """That the members of a set are indices of what is summed over it. It is about notation, and supposes nothing."""
    unsaid = document.symbols.claim(TRUE, lemmas=(each.formula for each in statements if each.formula)).givens
    over_sets = (each for each in unsaid if isinstance(each, Forall) and isinstance(each.upper, Size))
    return [each for each in over_sets if not each.free and is_about_indices(each)]


def sides_of_equivalence(goal: Formula) -> tuple[Formula, ...]:
    match goal:
        case And((Implies(one, other), Implies(start, end))) if (start, end) == (other, one):
            return one, other
    return ()


def _new_algebras(statements: Sequence[Statement], taken: frozenset[str]) -> Iterator[Statement]:
    """ "Let F = sigma(X)" supposes nothing if F is a new name."""
    for statement in statements:
        match statement.formula:
            case And((Determined(Sym(name), members), Determined(first, _), *_)) if first is members[0]:
                yield from [statement] if name not in taken and statement.role in SUPPOSED_ROLES else []
        taken |= statement.names


class _Writer:
    def __init__(self, script: Script, document: Document) -> None:
        self._script, self._document = script, document
        sought = symbol_names(*document.targets[0].for_some)
        self.names = Names(symbol_names(*script.givens, script.goal) - sought)
        self._wholes: dict[Statement | None, Formula] = {}

    def _meant(self, formula: Formula | None) -> Formula:
        return self.names.expanded(unfold(formula or TRUE))

    def add(self, statement: Statement, *, supposed: bool) -> None:
        script = self._script
        if statement.role in SUPPOSED_ROLES and (
            value := self.names.define(statement, unfold(statement.formula or TRUE))
        ):
            script.defined.append(value)
            script.naming.add(statement.sentence)
            self._wholes[statement] = self._meant(statement.formula)
            # "For any g, ... Taking g(x) = 2x" repeats what was said of g, and each repeat is checked afresh.
            general = [move for move in script.moves if self._meant(move.formula) is not move.formula]
            script.moves += [move.renamed(self._meant) for move in general]
            return
        if statement.role is Role.HYPOTHESIS and statement.scope.kind is ScopeKind.INDUCTION:
            self.names.count_by(statement.formula or TRUE, script.goal)
        # Prose can make a claim look like a hypothesis. If it can be derived, that makes no difference.
        may_be_claim = statement.scope.kind not in CLOSABLE and not is_about_indices(self._meant(statement.formula))
        if statement.role not in SUPPOSED_ROLES or may_be_claim:
            script.moves.append(self._move(statement))
        if statement.arrow == "<=>" and sides_of_equivalence(script.goal):
            script.moves += self._converses(script.moves[-1])
        for given in statement.givens if supposed else ():
            parts = conjuncts(self._meant(self._at_the_steps_index(statement, given)))
            supposable = (_as_a_hypothesis(part, statement.scope.kind) for part in parts)
            script.suppositions += [Supposition(statement, part) for part in supposable if part]

    def _converses(self, move: Move) -> Iterator[Move]:
        """A row after "iff" also leads back to the row before it."""
        for premise in move.statement.premises[-1:]:
            formula = self._wholes.get(premise) or self._meant(premise.formula)
            yield replace(move, formula=formula, hypotheses=(move.formula,), whole=None, guesses=())

    def _at_the_steps_index(self, statement: Statement, given: Formula) -> Formula:
        """ "Assume P(k)" is read as the claim in the problem's own index, although the step is worked in k."""
        if not statement.silent or statement.scope.kind is not ScopeKind.INDUCTION:
            return given
        later = self._document.entries[self._document.entries.index(statement) + 1 :]
        step = (each.formula for each in later if isinstance(each, Statement) and each.scope is statement.scope)
        return in_the_index_of(next(step, None) or TRUE, given)

    def _move(self, statement: Statement) -> Move:
        earlier, formula = self._wholes.get(statement.before), self._meant(statement.formula)
        whole = chained(earlier, formula) if earlier else None
        self._wholes[statement] = whole or formula
        open_scopes = list(statement.scope.outwards())
        held = [each for each in self._script.suppositions if each.statement.scope in open_scopes]
        held = [each for at, each in enumerate(held) if not any(map(each.is_opposed_to, held[at + 1 :]))]
        # "Let n = 1" ends where something else is supposed of n, as the hypothesis of an induction is.
        supposed = [*held, *[Supposition(statement, formula)] * (statement.role is Role.HYPOTHESIS)]
        held = [each for each in held if not any(map(partial(_ends_a_choice, each), supposed))]
        # "Conversely, suppose ..." ends the supposition of the other side.
        sides = [each for each in held if each.formula in sides_of_equivalence(self._script.goal)]
        held = [each for each in held if each not in sides[:-1]]
        ranges = tuple(
            map(self._meant, self._document.symbols.claim(statement.formula or TRUE, statement.ranges).givens)
        )
        values = dict(filter(None, map(_chosen_value, held)))
        move = Move(
            statement=statement,
            formula=formula,
            hypotheses=tuple(each.formula for each in held if not _chosen_value(each)),
            ranges=ranges,
            unsaid=tuple(
                each for each in conditions(formula, self._document.domains) if is_range(each) and each not in ranges
            ),
            whole=whole,
            rules=self._rules(statement),
            guesses=tuple(self._guesses(statement, held)),
        )
        return move.renamed(partial(substitute, values=values))

    def _rules(self, statement: Statement) -> frozenset[str]:
        entries = self._document.entries
        at = entries.index(statement)

        def is_near(entry: Statement | Remark) -> bool:
            return isinstance(entry, Remark) or entry.sentence == statement.sentence

        near = (*takewhile(is_near, reversed(entries[:at])), *takewhile(is_near, entries[at + 1 :]))
        return statement.rules.union(*(each.rules for each in near if isinstance(each, Remark)))

    def _guesses(self, statement: Statement, held: Sequence[Supposition]) -> Iterator[Formula]:
        """What unread words may suppose, and the sign that a "without loss of generality" in words fixes."""
        mentioned = (move.formula for move in self._script.moves if move.statement.role is Role.MENTION)
        yield from [each for each in mentioned if isinstance(each, Rel) and each.op != "=" and not is_range(each)][-2:]
        kinds = [scope.kind for scope in statement.scope.outwards()]
        if ScopeKind.WLOG in kinds and all(each.statement.scope.kind is not ScopeKind.WLOG for each in held):
            yield from signs_of_bars(self._script.goal)


def signs_of_bars(goal: Formula) -> Iterator[Rel]:
    for node in outermost(goal):
        if isinstance(node, Call) and node.function == "abs":
            yield from (Rel(">=", node.args[0], ZERO), Rel("<=", node.args[0], ZERO))


def sides_of(formula: Formula) -> tuple[Term, ...]:
    """None, unless it compares two finite terms."""
    return (formula.lhs, formula.rhs) if isinstance(formula, Rel) and not is_about_infinity(formula) else ()


def denial(relation: Rel) -> Rel:
    return Rel(NEGATED[relation.op], relation.lhs, relation.rhs)


def indices_of(node: Node) -> list[Sym]:
    return [each for each in variables(node) if each.sort is Sort.INTEGER]


def in_the_index_of(step: Formula, claim: N) -> N:
    """The claim in the step's letter, if each has one index."""
    own, used = indices_of(claim), indices_of(step)
    return substitute(claim, {own[0]: used[0]}) if len(own) == len(used) == 1 else claim


def is_about_indices(formula: Formula) -> bool:
    """Whether it speaks only of integer variables, and of no power or sum of them."""
    nodes = list(walk(formula))
    integers = all(node.sort is Sort.INTEGER and not node.args for node in nodes if isinstance(node, Sym))
    return integers and not any(isinstance(node, Big | Call | Pow) and node.free for node in nodes)


def is_range(formula: Formula) -> bool:
    return isinstance(formula, Rel) and formula.op != "=" and bool(formula.free) and is_about_indices(formula)


def _as_a_hypothesis(formula: Formula, kind: ScopeKind) -> Formula | None:
    """Without the words of an induction that only count its cases. A step is offered what it needs of earlier ones."""
    match formula:
        case Implies(Rel("=", Sym(), Sym()) as case, claim) if is_about_indices(case):
            return claim  # "It holds for n = k, that is, ..."
        case Rel("=", one, other) if is_about_indices(formula) and one.free and one.free == other.free:
            return None  # "For n = k + 1", where k stands for n.
        case Rel(_, Num(), Num()) if kind is not ScopeKind.CONTRADICTION:
            return None  # If it is false, it was misread, and would make any line follow.
        case Forall() if kind is ScopeKind.INDUCTION and indices_of(formula):
            return None  # "It holds for every j up to k."
    return formula


def _ends_a_choice(choice: Supposition, later: Supposition) -> bool:
    chosen = _chosen_value(choice)
    is_about_it = chosen is not None and chosen[0] in indices_of(later.formula)
    return is_about_it and later.statement.sentence > choice.statement.sentence


def _chosen_value(supposition: Supposition) -> tuple[Sym, Term] | None:
    """What follows "for k = 0" or "take x = 1/2" is about that value alone. In a case, it stays a hypothesis."""
    match supposition.formula:
        case Rel("=", Sym(args=(), random=False) as symbol, value) if not symbol_names(value) or (
            is_about_indices(supposition.formula) and supposition.statement.scope.kind is ScopeKind.SUPPOSITION
        ):
            return (
                None
                if supposition.statement.scope.kind in (ScopeKind.CASE, ScopeKind.CONTRADICTION)
                else (symbol, value)
            )
    return None
