"""The signs that an author takes for granted, under which the edits of a step are sampled and proved."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.prove.shapes import is_equation
from proofcheck.refute.definitions import peel
from proofcheck.terms import ZERO, Call, Claim, Forall, Formula, Notation, Pow, Rel, Sort, Sym, Term, variables, walk


def with_usual_signs(claim: Claim, unranged: Collection[str]) -> Claim:
    """A letter with no stated range is taken for positive in an inequality, a logarithm or a real power's base."""
    powers = (node.base for node in walk(claim.goal) if isinstance(node, Pow) and not is_integer(node.exponent))
    logarithms = (node for node in walk(claim.goal) if isinstance(node, Call) and node.function == "log")
    compared = () if is_equation(peel(claim.goal)[1]) else (claim.goal, *claim.givens)
    letters = (each for each in variables(*powers, *logarithms, *compared) if _is_a_scale(each, claim, compared))
    positive = [Rel(">", each, ZERO) for each in letters if each.name in unranged]
    # Samples meet a bound on every term of a sequence only as far as the step reads the sequence.
    bounds = (peel(each)[1] for each in claim.givens if isinstance(each, Forall))
    sizes = (each for each in bounds if isinstance(each, Rel) and each.op == "<=" and _is_a_size(each.lhs))
    positive += [Rel(">=", each.rhs, ZERO) for each in sizes if each.rhs in claim.goal.free]
    return replace(claim, givens=(*claim.givens, *positive))


def _is_a_scale(letter: Sym, claim: Claim, compared: Sequence[Formula]) -> bool:
    """An integer that is only compared may be an index, which may be 0."""
    is_number = not (letter.random or is_matrix(letter))
    return is_number and (letter.sort is Sort.REAL if compared else letter in claim.goal.free)


def _is_a_size(term: Term) -> bool:
    return (isinstance(term, Call) and term.function == "abs") or (isinstance(term, Notation) and "norm" in term.kind)
