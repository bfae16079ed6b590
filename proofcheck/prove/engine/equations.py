"""Known equations, turned into rules that rewrite one atom wherever it stands, under binders too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.normal.polynomial import Poly
from proofcheck.kernel.normal.ring import NONZERO
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.kernel.theorem import RuleError, Theorem
from proofcheck.prove.engine.knowledge import Knowledge
from proofcheck.prove.engine.universals import Universal
from proofcheck.prove.shapes import coefficient_of, contains, entries, has_operator, leaves
from proofcheck.terms import (
    ONE,
    Big,
    Determined,
    Div,
    Expect,
    Independent,
    IndependentFamily,
    Node,
    Num,
    Opaque,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    mul,
    sub,
    substitute,
    symbol_names,
    walk,
)
from proofcheck.terms.vectors import is_derived

MAX_RULE_TERMS = 5
"""Solving a longer equation for one of its atoms only hides that atom from other facts."""
MAX_UNROLLED = 12
"""A recurrence is unfolded no more often than this for one entry."""


@dataclass(frozen=True)
class Rewriting:
    """Which equations a search may turn into rules."""

    unfolds_definitions: bool = True
    spares_mentioned: bool = False
    """Whether a family stays folded if another fact speaks of it, so that the fact still applies."""
    uses_equations: bool = True
    keeps_parameters: bool = False
    """Whether an equation such as `E[X] = m` must rewrite the mean, and not the parameter."""


class Equations:
    """Definitions (`x = ...`, `a_{k+1} = ...`) unfold their left side. Other equations eliminate one atom."""

    def __init__(self, context: Knowledge, universals: Sequence[Universal], rewriting: Rewriting) -> None:
        self._context, self._universals, self._rewriting = context, universals, rewriting
        self.definitions: dict[str, list[tuple[Sym, Universal]]] = {}
        self._rules: list[tuple[Term, Universal]] = []
        self.applied: set[Theorem] = set()
        """The equations that became definitions or rules."""
        self.folded = False
        """Whether the strategy kept a definition from being unfolded."""
        self.spared = False
        """Whether some definition was left folded for the sake of another fact."""
        self._needs: dict[str, frozenset[str]] = {}

    @property
    def has_rules(self) -> bool:
        return bool(self._rules)

    def collect(self) -> bool:
        """Orient the context's equations, and say whether any became a rule."""
        context = self._context
        ground = [Universal(theorem) for theorem in context.known if isinstance(theorem.conclusion, Rel)]
        equations = [
            each for each in (*ground, *self._universals) if isinstance(each.body, Rel) and each.body.op == "="
        ]
        if not equations:
            return False
        # Of two definitions of one name, that in interpreted notation is the one to unfold.
        equations.sort(key=lambda each: any(isinstance(node, Opaque) for node in walk(each.body)))
        protected = _conditioned_on([theorem.conclusion for theorem in context.known])
        others = [equation for equation in equations if not self._define(equation, protected)]
        if self.definitions:
            context.forget()
        for equation in others if self._rewriting.uses_equations else ():
            atom = None
            with context.work.for_premise(equation.body):
                atom = self._choose(equation, protected)
            if atom is not None:
                self._rules.append((atom, equation))
                self.applied.add(equation.theorem)
                equation.absorbed = not equation.recurring_slots and not equation.guards and isinstance(atom, Sym)
                context.forget()
        eliminated = {atom.name for atom, _ in self._rules if isinstance(atom, Sym) and atom.args}
        for universal in self._universals if eliminated else ():
            if not universal.absorbed and universal.families & eliminated:
                self._add_triggers(universal)
        return bool(self.definitions or self._rules)

    def _add_triggers(self, universal: Universal) -> None:
        """A statement about a family that is rewritten away is now about what stands in its place."""
        points = self._generic(universal)
        triggers = list(universal.triggers)
        # The equation that rewrites the family may hold only from the second index on.
        for shift in (0, 1) if len(points) == 1 and all(map(is_integer, points)) else (0,):
            moved = {variable: add(point, ONE) if shift else point for variable, point in points.items()}
            back = {point: sub(variable, ONE) if shift else variable for variable, point in points.items()}
            normal = self._context.full.formula(substitute(universal.body, moved))
            triggers += universal.triggers_in(self._context.bare.entries_normalised(substitute(normal, back)))
            if len(set(triggers)) > len(universal.triggers):
                break
        universal.trigger_on(triggers)

    def _define(self, equation: Universal, protected: frozenset[str]) -> bool:
        """Whether the equation has the shape of a definition."""
        body = equation.body
        if not isinstance(body, Rel) or not isinstance(head := body.lhs, Sym) or not _can_stand_for(body.rhs, head):
            return False
        if not head.free.issuperset(equation.variables) or head in equation.variables:
            return False
        again = [entry for entry, _ in entries(body.rhs) if entry.name == head.name]
        advances = any(map(self._offset, head.args)) and all(self._is_earlier(entry, head) for entry in again)
        mentioned = symbol_names(body.rhs)
        if not advances and head.name in mentioned.union(*(self._needs.get(name, ()) for name in mentioned)):
            return False
        if any(old is head for old, _ in self.definitions.get(head.name, ())):
            return False
        if head.name in protected and not head.args:
            return True
        # The image of a fixed point is that point: this hides nothing that another fact could need.
        always = is_derived(head) and isinstance(body.rhs, Sym) and not is_derived(body.rhs)
        if not (always or self._rewriting.unfolds_definitions):
            self.folded = True
        elif not always and self._rewriting.spares_mentioned and self._is_mentioned(head, equation, advances):
            self.spared = True
        else:
            self.definitions.setdefault(head.name, []).append((head, equation))
            self.applied.add(equation.theorem)
            equation.absorbed = not advances and not equation.guards and set(head.args) == set(equation.variables)
            if not advances:
                needs = mentioned.union(self._needs.get(head.name, ()), *(self._needs.get(n, ()) for n in mentioned))
                self._needs = {name: old | needs if head.name in old else old for name, old in self._needs.items()}
                self._needs[head.name] = needs
        return True

    def _is_mentioned(self, head: Sym, definition: Universal, advances: bool) -> bool:
        """Whether a fact other than a definition has, under an operator, an entry that this one would unfold."""
        for theorem in self._context.known:
            statement = Universal(theorem).body
            if theorem is definition.theorem or not isinstance(statement, Rel):
                continue
            if statement.op == "=" and isinstance(statement.lhs, Sym) and statement.lhs.name != head.name:
                continue
            is_plain_number = not head.args and not has_operator(definition.body)
            if is_plain_number and head in statement.free and statement.op != "=" and has_operator(statement):
                return True
            for entry, _ in entries(statement) if has_operator(statement) else ():
                if (
                    entry.name == head.name
                    and definition.variables
                    and (not advances or any(map(self._offset, entry.args)))
                ):
                    return True
        return False

    def _offset(self, index: Term) -> pl.Rational:
        return max(self._context.bare.poly(index).get((), 0), 0) if is_integer(index) else 0

    def _is_earlier(self, entry: Sym, head: Sym) -> bool:
        steps = (
            pl.as_constant(self._context.bare.poly(sub(new, old)))
            for new, old in zip(head.args, entry.args, strict=False)
        )
        return any(step is not None and step > 0 for step in steps)

    def _choose(self, equation: Universal, protected: frozenset[str]) -> Term | None:
        """The atom to eliminate: a plain symbol if there is one, else the largest operator."""
        context = self._context
        points = self._generic(equation)
        body = substitute(equation.body, points)
        if not isinstance(body, Rel):
            return None
        if (
            not isinstance(body.lhs, Big | Expect | Sym)
            and len(context.bare.poly(sub(body.lhs, body.rhs))) > MAX_RULE_TERMS
        ):
            return None
        poly = context.gap(body)
        if equation.variables and _count_operators(pl.to_term(poly)) > max(
            _count_operators(context.bare.formula(body)), 1
        ):
            return None  # Other rules have brought in more sums, and solving for one would tangle it with the rest.
        averaged = any(isinstance(atom, Expect) for atom in pl.atoms(poly))
        moving = pl.to_term(poly).free.intersection(points.values())
        candidates = [atom for atom in pl.atoms(poly) if atom.free >= moving and self._isolable(poly, atom)]
        names = [atom.name for atom in walk(pl.to_term(poly)) if isinstance(atom, Sym)]

        def rank(atom: Term) -> tuple[int, int]:
            if isinstance(atom, Sym):
                usable = atom.name not in protected and names.count(atom.name) == 1 and atom not in points.values()
                usable = usable and not (averaged and (atom.args or self._rewriting.keeps_parameters))
                usable = usable and atom.sort is not Sort.INTEGER and (atom.varies or not pl.to_term(poly).varies)
                return (2 if usable and pl.as_constant(coefficient_of(poly, atom) or {}) else -1), 0
            return (1 if isinstance(atom, Big | Expect | Opaque) else -1), len(atom.key)

        best = max(candidates, key=rank, default=None)
        if best is None or rank(best)[0] < 0:
            return None
        pattern = substitute(best, {point: variable for variable, point in points.items()})
        equation.trigger_on((*equation.triggers_in(pattern), *equation.triggers))
        return pattern

    def _generic(self, equation: Universal) -> dict[Sym, Sym]:
        points: dict[Sym, Sym] = {}
        for variable, ends in zip(equation.variables, equation.ranges, strict=True):
            lower, upper = (substitute(end, points) for end in ends)
            points[variable] = self._context.fresh_index(lower, upper, equation.body, *points.values(), like=variable)
        return points

    def _isolable(self, poly: Poly, atom: Term) -> bool:
        factor = coefficient_of(poly, atom)
        if factor is None or any(other is not atom and contains(other, atom) for other in pl.atoms(poly)):
            return False
        simple = len(factor) == 1 and all(isinstance(base, Sym) for base in pl.atoms(factor))
        return pl.as_constant(factor) is not None or (simple and self._context.signs(factor) <= NONZERO)

    def eliminates(self, atom: Node) -> bool:
        return (
            isinstance(atom, Term)
            and bool(self.definitions or self._rules)
            and self._context.full.term(atom) is not atom
        )

    def unfolding(self, atom: Term) -> Theorem | None:
        """The definition of a symbol or entry. A recurrence unfolds a_{k+1}, and leaves a_k."""
        if not isinstance(atom, Sym):
            return None
        context = self._context
        for head, equation in self.definitions.get(atom.name, ()):
            binding = equation.match(context, head, frozenset(), atom, frozenset())
            if binding is None or len(binding) < len(equation.variables):
                continue
            shifted = [binding[variable] for variable in equation.variables if variable not in head.args]
            if not all(0 <= context.bare.poly(index).get((), 0) <= MAX_UNROLLED for index in shifted):
                continue
            if context.bare.term(substitute(head, binding)) is atom and (instance := equation.at(context, binding)):
                return instance
        return None

    def solved_for(self, atom: Term) -> Theorem | None:
        """`atom = ...`, from an instance of an equation that was oriented to eliminate atoms like it."""
        if not self._rules:
            return None
        return self._context.memory.recall(("solved", atom), lambda: next(self._solutions(atom), None))

    def _solutions(self, atom: Term) -> Iterator[Theorem]:
        context = self._context
        for pattern, equation in self._rules:
            if not (_is_like(pattern, atom) if equation.variables else pattern is atom):
                continue
            for binding in equation.bindings(context, [atom]):
                if isinstance(atom, Sym) and context.bare.term(substitute(pattern, binding)) is not atom:
                    continue
                instance = equation.at(context, binding)
                if instance is None or not isinstance(instance.conclusion, Rel):
                    continue
                poly = context.plain.poly(sub(instance.conclusion.lhs, instance.conclusion.rhs))
                if self._isolable(poly, atom):
                    multiplier = Div(ONE, pl.to_term(coefficient_of(poly, atom) or {}))
                    value = context.plain.term(sub(atom, mul(multiplier, pl.to_term(poly))))
                    try:
                        yield context.plain.combine(Rel("=", atom, value), [(multiplier, instance)])
                    except RuleError:
                        continue


def _count_operators(node: Node) -> int:
    return sum(map(has_operator, leaves(node)))


def _can_stand_for(value: Term, symbol: Sym) -> bool:
    if symbol.sort is Sort.INTEGER and not is_integer(value):
        return False
    return (symbol.varies or not value.varies) and (is_matrix(symbol) or not is_matrix(value))


def _conditioned_on(formulas: Sequence[Node]) -> frozenset[str]:
    """Names that must stay visible, because independence or conditioning is stated in them."""
    named: list[Node] = []
    for node in walk(*formulas):
        match node:
            case Expect(_, terms) | Independent(terms) | Determined(_, terms):
                named += terms
            case IndependentFamily(body=body):
                named.append(body)
    return frozenset(node.name for node in named if isinstance(node, Sym))


def _is_like(pattern: Term, atom: Term) -> bool:
    """A quick test that the atom may be an instance of the pattern: the same operators on the same families."""
    return type(pattern) is type(atom) and _skeleton(pattern) == _skeleton(atom)


def _skeleton(node: Node) -> list[str]:
    match node:
        case Sym(name, args):
            return [name] if args or node.random else []
        case Num():
            return []
        case Big(op, body=body):
            return sorted([op, *_skeleton(body)])
    return sorted([type(node).__name__, *(label for child in node.children for label in _skeleton(child))])
