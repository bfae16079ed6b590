"""The sign of a sum, product, maximum or expectation, from that of its body, and of a bound on absolute values."""

from collections.abc import Iterator

from proofcheck.kernel.rules import operators, probability
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, generalise, separate
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import has_operator, is_ordering
from proofcheck.terms import ONE, ZERO, Big, Call, Expect, Formula, If, Rel, Size, Sym, Term, substitute


def _bounds_a_size(statement: Formula, bound: Sym) -> bool:
    """Whether it is like `|r_t| <= R`, which shows that the bound is not negative."""
    match statement:
        case Rel("<=" | "<", Call("abs" | "sqrt") | Big("max" | "sum", body=Call("abs")), upper):
            return upper is bound
    return False


def _sign_of_a_bound(context: Context, bound: Sym) -> Iterator[Theorem]:
    general = (each for each in context.universals if _bounds_a_size(each.body, bound))
    yield from filter(None, (each.at(context, each.first_binding()) for each in general))
    for theorem in context.known:
        if _bounds_a_size(theorem.conclusion, bound) and has_operator(theorem.conclusion):
            size = context.shows(Rel(">=", sides(theorem)[0], ZERO))
            yield from [context.bare.combine(Rel(">=", bound, ZERO), [[theorem], [size]])] if size else []


def operator_signs(context: Context, atom: Term) -> Iterator[Theorem]:
    match atom:
        case Size():
            yield operators.index_set_is_not_empty(atom)
        case Sym(args=()):
            yield from _sign_of_a_bound(context, atom)
        case Expect(body, given):
            bounds = (context.sign(body), context.shows(Rel("<=", body, ONE)) if isinstance(body, If) else None)
            for bound in bounds:
                if bound and is_ordering(bound.conclusion):
                    yield from filter(None, [context.detach(probability.expectation_is_monotone(bound, given))])
        case Big("argmax" | "argmin" as op) if is_finite(atom):
            attained = operators.extreme_is_attained(
                operators.over(atom, atom.body, "max" if op == "argmax" else "min")
            )
            if facts := context.detach(attained):
                yield from separate(facts)[:-1]
        case Big(op, index, lower, upper, body) if is_finite(atom) and not (lower.varies or upper.varies):
            arbitrary = context.fresh_index(lower, upper, atom)
            entry = substitute(body, {index: arbitrary})
            sign = context.sign(entry)
            if sign is None or not isinstance(sign.conclusion, Rel):
                return
            everywhere = generalise(sign, arbitrary, lower, upper)
            if op == "prod" and sign.conclusion.op in (">", ">=", "!="):
                yield operators.product_keeps_sign(everywhere)
            elif op != "prod" and is_ordering(sign.conclusion):
                yield operators.termwise(everywhere, op)
                if op == "sum" and sign.conclusion.op == ">" and (weak := context.shows(Rel(">=", entry, ZERO))):
                    yield operators.termwise(generalise(weak, arbitrary, lower, upper))
