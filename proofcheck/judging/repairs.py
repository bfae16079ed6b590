"""One small edit that makes a refuted step provable: a sign, a factor, an exponent, a limit, or the relation."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from proofcheck.prove.search import proves
from proofcheck.refute.screen import plausible
from proofcheck.terms import (
    ONE,
    TWO,
    ZERO,
    Add,
    Big,
    Call,
    Claim,
    Div,
    Expect,
    Formula,
    Mul,
    Neg,
    Notation,
    Num,
    Pow,
    Rel,
    Relation,
    Sym,
    Term,
    add,
    call,
    mul,
    square,
    sub,
)

# Enough for every edit of a step that fills two lines.
MAX_EDITS = 250
# The kernel is asked about this many of the edits that survive sampling, the tightest first.
MAX_PROOFS = 2

_WEAKER: dict[Relation, Relation] = {"<": "<=", ">": ">="}
_REVERSED: dict[Relation, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def suggest_repair(claim: Claim) -> Formula | None:
    """The goal after one edit, proved under the claim's givens; None if no such edit was found."""
    goal = claim.goal
    if not isinstance(goal, Rel):
        return None
    edits = [edit for edit in dict.fromkeys(islice(_edits(goal), MAX_EDITS)) if edit.lhs is not edit.rhs]
    survivors = plausible(claim, edits)[:MAX_PROOFS]
    return next((edit for edit in survivors if proves(replace(claim, goal=edit))), None)


def _edits(goal: Rel) -> Iterator[Rel]:
    """Among equally tight repairs the earliest wins, so the right side, which the author worked out, comes first."""
    yield from (replace(goal, op=table[goal.op]) for table in (_WEAKER, _REVERSED) if goal.op in table)
    yield from (replace(goal, rhs=edit) for edit in _of_sum(goal.rhs))
    yield from (replace(goal, lhs=edit) for edit in _of_sum(goal.lhs))


def _of_sum(term: Term) -> Iterator[Term]:
    """Edits of a term that stands where a sum could."""
    summands = term.terms if isinstance(term, Add) else (term,)
    for place, summand in enumerate(summands):
        for edit in _of_summand(summand):
            kept = [part for part in (*summands[:place], edit, *summands[place + 1 :]) if part not in (ZERO, Neg(ZERO))]
            yield add(*kept)


def _of_summand(term: Term) -> Iterator[Term]:
    if isinstance(term, Neg):
        yield term.arg
        yield from map(Neg, _of_product(term.arg))
    else:
        yield Neg(term)
        yield from _of_product(term)


def _of_product(term: Term) -> Iterator[Term]:
    factors = term.factors if isinstance(term, Mul) else (term,)
    for place, factor in enumerate(factors):
        for edit in (*_of_factor(factor), *([ONE] if len(factors) > 1 else [])):
            yield mul(*(part for part in (*factors[:place], edit, *factors[place + 1 :]) if part is not ONE))
    if not isinstance(factors[0], Num | Div):
        yield mul(TWO, *factors)
        yield Div(term, TWO)


def _of_factor(term: Term) -> Iterator[Term]:
    match term:
        case Num(value):
            nearby = (value + 1, value - 1, 2 * value, value / 2) if value.denominator == 1 else (2 * value, value / 2)
            yield from (Num(n) for n in nearby if n >= 0 and (n.denominator == 1 or value.denominator > 1))
        case Add():
            yield from _of_sum(term)
        case Div(top, bottom):
            yield from (Div(edit, bottom) for edit in _of_sum(top))
            yield from (top if edit is ONE else Div(top, edit) for edit in _of_sum(bottom))
            yield Div(bottom, top)
        case Pow(base, exponent):
            exponents = (*_of_sum(exponent), *_shifted(exponent))
            yield from (base if edit is ONE else Pow(base, edit) for edit in exponents if edit is not ZERO)
            yield from (Pow(edit, exponent) for edit in (_of_sum(base) if isinstance(base, Add | Div | Mul) else ()))
        case Call(function, (arg,)):
            yield from [arg] if function == "sqrt" else []
            yield from (call(function, edit) for edit in _of_sum(arg))
        case Big():
            yield from (replace(term, lower=edit) for edit in _shifted(term.lower))
            yield from (replace(term, upper=edit) for edit in _shifted(term.upper))
            yield from (replace(term, body=edit) for edit in _of_sum(term.body))
        case Expect():
            yield from (replace(term, body=edit) for edit in _of_sum(term.body))
    if isinstance(term, Sym | Add | Notation):
        yield square(term)
        yield call("sqrt", term)


def _shifted(term: Term) -> list[Term]:
    """The term plus one and minus one, as an author would write them."""
    match term:
        case Num(value):
            return [Num(n) for n in (value + 1, value - 1) if n >= 0]
        case Sym():
            return [add(term, ONE), sub(term, ONE)]
        case Add((Sym() as base, Num() | Neg(Num()))):
            return [base]
    return []
