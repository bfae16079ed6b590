"""What stands under one sum or expectation in a goal, and in the facts tied to it."""

from collections.abc import Iterator, Sequence

from proofcheck.kernel.normal import polynomial as pl
from proofcheck.kernel.rules import operators
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.algebra.extremes import is_extreme
from proofcheck.prove.averages.operators import Average, averages_in, bodies
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import factors, has_operator, is_ordering, leaves
from proofcheck.terms import ONE, ZERO, Big, Call, Formula, Neg, Node, Rel, Size, Term, mul, substitute, symbol_names

MAX_AVERAGES = 3
MAX_CANDIDATES = 12
"""Of each kind of inequality, for one sum or expectation."""


class Integrands:
    def __init__(self, context: Context, average: Average, stated: list[Formula], normal: list[Formula]) -> None:
        self.context, self.average = context, average
        self.written = bodies(average, stated)
        self.monomials = bodies(average, normal)
        self.outside = [leaf for formula in normal for leaf in leaves(formula) if isinstance(leaf, Term)]

    def lifted(self, *candidates: Formula) -> Iterator[Theorem]:
        """Those of the pointwise relations that are quick to show, averaged."""
        for candidate in candidates:
            if proof := self.context.shows(candidate):
                yield self.average.lift(self.context, proof)

    def holds(self, body: Term) -> bool:
        """Whether the average of the body is made of averages that stand here."""
        plain = self.context.plain
        parts = [pl.monomial_term(tuple(f for f in each if self.average.moves(f[0]))) for each in plain.poly(body)]
        missing = [part for part in parts if part is not ONE and part not in self.monomials]
        atoms = (atom for part in missing for atom in pl.atoms(plain.poly(self.average.of(part))))
        return all(atom in self.outside or not has_operator(atom) for atom in atoms)

    def signs(self) -> Iterator[Theorem]:
        """The average of a body as written has its sign, and |average of f| <= average of |f|."""
        for body in self.written:
            if (sign := self.context.sign(body)) and is_ordering(sign.conclusion):
                yield self.average.lift(self.context, sign)
        for body in dict.fromkeys((*self.written, *self.monomials)):
            parts = factors(body)
            signed = mul(*[part.args[0] if is_size(part) and isinstance(part, Call) else part for part in parts])
            if signed is not mul(*parts):
                yield from self.lifted(Rel("<=", signed, body), Rel("<=", Neg(signed), body))


def is_size(term: Node) -> bool:
    return isinstance(term, Call) and term.function == "abs"


def stated_about(context: Context, goal: Formula) -> list[Formula]:
    """The goal and the known relations that share a symbol with it, as written, where they hold an operator."""
    names = symbol_names(context.plain.formula(goal), goal)
    known = [theorem.conclusion for theorem in context.known if isinstance(theorem.conclusion, Rel)]
    relations = [goal, *([] if goal.varies else dict.fromkeys(context.aims[:2])), *known]
    for universal in context.universals:
        if isinstance(universal.body, Rel) and has_operator(universal.body):
            relations += [substitute(universal.body, binding) for binding in universal.bindings(context, [goal])[:2]]
    return [formula for formula in relations if has_operator(formula) and symbol_names(formula) & names]


def integrands_in(context: Context, goal: Formula, more: Sequence[Formula] = ()) -> list[Integrands]:
    """Bodies are taken before equations remove them, as E[X] is by the given E[X] = 0."""
    stated = stated_about(context, goal)
    formulas = [*map(context.plain.formula, (*stated, goal)), *more]
    averages = averages_in(context, [*formulas, goal])
    if context.universals:
        ranged = [leaf for leaf in leaves(context.plain.formula(goal)) if isinstance(leaf, Big) and is_extreme(leaf)]
        summed = [operators.over(big, big.body, "sum") for big in ranged if not isinstance(big.upper, Size)]
        averages, formulas = averages or averages_in(context, summed), [*formulas, *(Rel("=", s, ZERO) for s in summed)]
    return [Integrands(context, average, stated, formulas) for average in averages[:MAX_AVERAGES]]
