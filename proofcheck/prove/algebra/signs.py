"""The sign of a sum, product, maximum or expectation, from that of its body, and of a bound on absolute values."""

from collections.abc import Iterator

from proofcheck.kernel.rules import operators, probability
from proofcheck.kernel.sorts import is_finite
from proofcheck.kernel.theorem import Theorem, generalise, separate
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.universals import Universal
from proofcheck.prove.shapes import is_ordering
from proofcheck.terms import ONE, ZERO, Big, Call, Expect, If, Rel, Size, Sym, Term, substitute


def _bounded_by(context: Context, bound: Sym) -> Iterator[Universal]:
    """Statements such as `|r_t| <= R` for all t. Any one instance shows that the bound is not negative."""
    for universal in context.universals:
        match universal.body:
            case Rel("<=" | "<", Call("abs" | "sqrt") | Big("max", body=Call("abs")), upper) if upper is bound:
                yield universal


def operator_signs(context: Context, atom: Term) -> Iterator[Theorem]:
    match atom:
        case Size():
            yield operators.index_set_is_not_empty(atom)
        case Sym(args=()):
            yield from filter(None, (each.at(context, each.first_binding()) for each in _bounded_by(context, atom)))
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
