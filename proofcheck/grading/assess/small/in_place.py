"""A step that copies a term and changes one part of it, by a given, a hypothesis or a small step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.grading.assess.small.forms import restates
from proofcheck.grading.assess.small.lines import Line
from proofcheck.grading.assess.small.setting import Setting, relation_of
from proofcheck.grading.assess.small.steps import Crux, by_the_engine, small_step
from proofcheck.kernel.theorem import Theorem, assume
from proofcheck.terms import (
    Add,
    Big,
    Call,
    Div,
    Expect,
    Formula,
    Mul,
    Neg,
    Pow,
    Rel,
    Relation,
    Term,
    add,
    call,
    mul,
    substitute,
    symbol_names,
    walk,
    within,
)

_Change = tuple[Term, Term, tuple[Formula, ...]]
"""A part of each side, and the ranges of the indices that are bound around it."""


def changed_in_place(crux: Crux, setting: Setting, step: Formula, lines: Sequence[Line]) -> Theorem | None:
    """The parts only show that the step is small. The engine proves it."""
    if not isinstance(step, Rel) or step.op == "!=":
        return None
    signs: tuple[Relation, ...] = ("=",) if step.op == "=" else ("<=", ">=")
    known = [each for fact in setting.known if (each := relation_of(fact)) and (step.op != "=" or each.op == "=")]
    for old, new, ranges in _changes(step.lhs, step.rhs, (), ordered=step.op != "="):
        inside = Setting(setting.work, [*setting.known, *map(assume, ranges)]) if ranges else setting
        for part in (Rel(sign, old, new) for sign in signs if symbol_names(old, new)):
            is_given = any(restates(setting, part, each) for each in known)
            if is_given or (not crux.is_carried_by(part) and small_step(inside, part, lines)):
                return by_the_engine(setting, step, lines)
    return None


def _changes(one: Term, other: Term, ranges: tuple[Formula, ...], *, ordered: bool) -> Iterator[_Change]:
    """From the outermost part that holds all the difference, to the innermost."""
    if (parts := _parts_that_differ(one, other, ordered=ordered)) and parts != (one, other):
        ranges += tuple(within(one.index, one.lower, one.upper)) if isinstance(one, Big) else ()
        yield *parts, ranges
        yield from _changes(*parts, ranges, ordered=ordered)


def _parts_that_differ(one: Term, other: Term, *, ordered: bool) -> tuple[Term, Term] | None:
    """In an inequality, what multiplies the part may not hold a sum, whose sign could be all that is to be shown."""
    match one, other:
        case Add(left), Add(right):
            old, new, _ = _middles(left, right)
            return (add(*old), add(*new)) if old and new else None
        case Mul(left), Mul(right):
            old, new, kept = _middles(left, right)
            return (mul(*old), mul(*new)) if old and new and not (ordered and _holds_a_sum(*kept)) else None
        case Div(old_part, below), Div(new_part, same) if below is same and not (ordered and _holds_a_sum(below)):
            return old_part, new_part
        case Call("matmul", left), Call("matmul", right) if not ordered:
            old, new, _ = _middles(left, right)
            return _product(old), _product(new)
        case Call(function, left), Call(same_function, right) if function == same_function != "matmul":
            old, new, _ = _middles(left, right)
            return (old[0], new[0]) if len(old) == len(new) == 1 else None
        case Pow(old_part, exponent), Pow(new_part, same) if exponent is same:
            return old_part, new_part
        case Big(), Big() if replace(other, index=one.index, body=one.body) is one:
            return one.body, substitute(other.body, {other.index: one.index})
        case (Neg(old_part), Neg(new_part)) | (Expect(old_part, ()), Expect(new_part, ())):
            return old_part, new_part
    return None


def _middles(left: Sequence[Term], right: Sequence[Term]) -> tuple[list[Term], list[Term], list[Term]]:
    """What is left of each once their common start and end are taken off, and those."""
    old, new, kept = list(left), list(right), []
    for end in (0, -1):
        while old and new and old[end] is new[end]:
            kept.append(old.pop(end))
            new.pop(end)
    return old, new, kept


def _product(factors: Sequence[Term]) -> Term:
    return factors[0] if len(factors) == 1 else call("matmul", *factors) if factors else call("identity")


def _holds_a_sum(*terms: Term) -> bool:
    return any(isinstance(node, Add) for node in walk(*terms))
