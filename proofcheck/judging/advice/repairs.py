"""One small edit that makes a refuted step provable: a sign, a factor, an exponent, a limit, or the relation."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from proofcheck.judging.advice.regions import ADVICE_EFFORT, is_too_long
from proofcheck.judging.advice.sieve import sieve_for
from proofcheck.prove.search import proves
from proofcheck.refute.exact.values import as_term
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
    Operator,
    Pow,
    Rel,
    Relation,
    Sort,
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
# An edit that adds to the step must leave this many times less slack than one that only changes a number or sign.
GROWTH_PENALTY = 2
# An edit that leaves the sides this many times further apart than they were is true, but not what was meant.
MAX_LOOSENESS = 2.5

_WEAKER: dict[Relation, Relation] = {"<": "<=", ">": ">="}
_OPPOSITE: dict[Operator, Operator] = {"max": "min", "min": "max"}
_REVERSED: dict[Relation, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def suggest_repair(claim: Claim) -> Formula | None:
    """The goal after one edit, proved under the claim's givens; None if no such edit was found."""
    goal = claim.goal
    if not isinstance(goal, Rel) or is_too_long(goal):
        return None
    sieve = sieve_for(claim)
    screen = sieve.screen
    # A goal that fails only at a needle looks true after most edits, so sampling cannot choose among them.
    edits = islice(_edits(goal), MAX_EDITS) if screen.sees_failure else _weakened(goal)
    slack = sieve.plausible([edit for edit in dict.fromkeys(edits) if edit.lhs is not edit.rhs])

    def demerit(edit: Rel) -> tuple[bool, float, bool]:
        grows = len(edit.key) > len(goal.key) + 1
        return goal.lhs is not edit.children[0], round(slack[edit] * (GROWTH_PENALTY if grows else 1), 6), grows

    loosest = MAX_LOOSENESS * screen.mean_gap + 1e-6
    ranked = sorted((edit for edit in slack if slack[edit] <= loosest), key=demerit)[:MAX_PROOFS]
    return next((edit for edit in ranked if proves(replace(claim, goal=edit), ADVICE_EFFORT)), None)


def _weakened(goal: Rel) -> Iterator[Rel]:
    yield from [replace(goal, op=_WEAKER[goal.op])] if goal.op in _WEAKER else []


def _edits(goal: Rel) -> Iterator[Rel]:
    """In a chain the left side is the line before, so it is edited only as a last resort."""
    yield from _weakened(goal)
    if goal.op == "!=":
        return
    yield from [replace(goal, op=_REVERSED[goal.op])] if goal.op in _REVERSED else []
    # To bound another sum than the one stated is no repair.
    sides = {"rhs": goal.rhs} | ({"lhs": goal.lhs} if goal.op == "=" or not isinstance(goal.lhs, Add) else {})
    for side, term in sides.items():
        # Against zero, or in an inequality, some edits mend a step only by making it pointless.
        pointless = (square(term), call("sqrt", term)) if ZERO in (goal.lhs, goal.rhs) else ()
        edits = (*(_negated(term) if goal.op == "=" else []), *_of_sum(term))
        yield from (
            Rel(goal.op, goal.lhs, edit) if side == "rhs" else Rel(goal.op, edit, goal.rhs)
            for edit in edits
            if edit not in pointless
        )


def _of_sum(term: Term) -> Iterator[Term]:
    """Edits of a term that stands where a sum could."""
    summands = term.terms if isinstance(term, Add) else (term,)
    sizes = list(map(_unsigned, summands))
    for place, (summand, size) in enumerate(zip(summands, sizes, strict=True)):
        turned = [Neg(size)] if place else []
        edits = [size, *map(Neg, _of_product(size))] if size is not summand else [*turned, *_of_product(size)]
        # An edit that makes two summands cancel, or coincide, is not what an author meant to write.
        for edit in (edit for edit in edits if edit in (size, Neg(size)) or _unsigned(edit) not in sizes):
            inside = _spread(edit) if isinstance(size, Sym) else [edit]
            if len(inside) == 1 or not any(isinstance(part, Num) or part is Neg(ONE) for part in summands):
                yield add(*summands[:place], *inside, *summands[place + 1 :])


def _unsigned(term: Term) -> Term:
    return term.arg if isinstance(term, Neg) else term


def _spread(term: Term) -> list[Term]:
    """The summands of k + 1, or of -(k + 1)."""
    match term:
        case Add(terms):
            return list(terms)
        case Neg(Add(terms)):
            return [part.arg if isinstance(part, Neg) else Neg(part) for part in terms]
    return [term]


def _of_product(term: Term) -> Iterator[Term]:
    yield from _of_factors(term)
    if not isinstance(_factors(term)[0], Num | Div):
        yield from (mul(TWO, *_factors(term)), Div(term, TWO))


def _of_factors(term: Term) -> Iterator[Term]:
    factors = _factors(term)
    for place, factor in enumerate(factors):
        droppable = len(factors) > 1 and isinstance(factor, Num | Sym | Div)
        for edit in (*_of_factor(factor), *([ONE] if droppable else [])):
            yield mul(*(part for part in (*factors[:place], edit, *factors[place + 1 :]) if part is not ONE))


def _of_factor(term: Term) -> Iterator[Term]:
    match term:
        case Num(value) if value.denominator == 1:
            yield from (Num(n) for n in (value + 1, value - 1, 2 * value, value / 2) if n > 0 and n.denominator == 1)
        case Add():
            yield from _of_sum(term)
        case Div(top, bottom):
            yield from _of_quotient(top, bottom)
        case Pow(base, exponent):
            exponents = (*_of_sum(exponent), *_shifted(exponent), *_negated(exponent))
            yield from (base if edit is ONE else Pow(base, edit) for edit in exponents if edit is not ZERO)
            yield from (Pow(edit, exponent) for edit in (_of_sum(base) if isinstance(base, Add | Div | Mul) else ()))
        case Call(function, (arg,)):
            yield from [arg] if function == "sqrt" else []
            yield from (call(function, edit) for edit in _negated(arg) if function == "exp")
            yield from (call(function, edit) for edit in _of_sum(arg))
        case Big():
            yield from (replace(term, lower=edit) for edit in _shifted(term.lower))
            yield from (replace(term, upper=edit) for edit in _shifted(term.upper))
            yield from (replace(term, body=edit) for edit in _of_sum(term.body))
            yield from [replace(term, op=_OPPOSITE[term.op])] if term.op in _OPPOSITE else []
        case Expect():
            yield from (replace(term, body=edit) for edit in _of_sum(term.body))
    if isinstance(term, Sym | Add | Notation):
        yield from (square(term), call("sqrt", term))
    if term.free and all(variable.sort is Sort.INTEGER for variable in term.free):
        yield from _shifted(term)


def _of_quotient(top: Term, bottom: Term) -> Iterator[Term]:
    pairs = [(edit, bottom) for edit in _of_factors(top)] + [(top, edit) for edit in _of_factors(bottom)]
    if not any(isinstance(_factors(part)[0], Num) and part is not ONE for part in (top, bottom)):
        pairs += [(mul(TWO, *_factors(top)), bottom)] if top is not ONE else []
        pairs += [(top, mul(TWO, *_factors(bottom)))]
    for above, below in [*pairs, (bottom, top)]:
        if isinstance(above, Num) and isinstance(below, Num) and below.value:
            yield as_term(above.value / below.value)
        else:
            yield above if below is ONE else Div(above, below)


def _negated(term: Term) -> list[Term]:
    return [] if isinstance(term, Neg) else [Neg(term)]


def _factors(term: Term) -> tuple[Term, ...]:
    return term.factors if isinstance(term, Mul) else (term,)


def _shifted(term: Term) -> list[Term]:
    """The term plus one and minus one, as an author would write them."""
    match term:
        case Num(value):
            return [Num(n) for n in (value + 1, value - 1) if n >= 0]
        case Sym(args=()):
            return [add(term, ONE), sub(term, ONE)]
        case Add((Sym() as base, Num() | Neg(Num()))):
            return [base]
    return []
