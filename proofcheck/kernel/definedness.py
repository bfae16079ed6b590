"""What a goal needs in order to be defined, and what a given asserts by being defined.

The two lists differ. A goal must stay where the kernel's rules give its terms their meaning, so `conditions` are
sufficient. A given may mean its terms in any usual sense, so what is `asserted` is necessary.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from proofcheck.kernel.moments import has_all_moments
from proofcheck.kernel.sorts import is_finite, is_integer
from proofcheck.terms import (
    ALL,
    EULER,
    INF,
    NEG_INF,
    ONE,
    PI,
    ZERO,
    Add,
    And,
    Big,
    Call,
    Derivative,
    Distributional,
    Div,
    Domains,
    Expect,
    Extended,
    Forall,
    Formula,
    ForVectors,
    If,
    Implies,
    IsInteger,
    Mul,
    Neg,
    Node,
    Not,
    Num,
    Opaque,
    Or,
    Pow,
    Rel,
    Sym,
    Tends,
    Term,
    add,
    all_of,
    call,
    conjuncts,
    indicator,
    num,
    provided,
    substitute,
    surely,
    symbol_names,
    within,
)
from proofcheck.terms.functions import REAL_FUNCTIONS

MAX_LISTED = 12
"""Conditions on fewer entries than this are stated one by one."""


def conditions(node: Node, domains: Domains) -> list[Formula]:
    """Conditions that together say that the node is defined. Each is itself defined once those before it hold."""
    return list(dict.fromkeys(_sufficient(node, domains)))


def asserted(formula: Formula) -> list[Formula]:
    """What follows from the formula's being true and defined, in the widest sense that a textbook gives its terms."""
    return list(dict.fromkeys(_necessary(formula, True)))


def guarded(formula: Formula, known: tuple[Formula, ...] = ()) -> Formula:
    """A given with "is defined" added to each "if": it says nothing of points at which its premise has no value."""
    match formula:
        case Implies(premise, conclusion):
            stated = (*known, *conjuncts(premise))
            missing = [need for need in conditions(premise, {}) if need not in stated and surely(need) not in stated]
            whole = And((*missing, *conjuncts(premise))) if missing else premise
            return Implies(whole, guarded(conclusion, (*stated, *missing)))
        case Forall(index, lower, upper, body):
            return Forall(index, lower, upper, guarded(body, tuple(each for each in known if index not in each.free)))
        case ForVectors(points, body):
            return ForVectors(points, guarded(body, known))
        case And(parts) | Or(parts):
            return type(formula)(tuple(guarded(part, known) for part in parts))
    return formula


def _sufficient(node: Node, domains: Domains, presuming: bool = True) -> Iterator[Formula]:
    """Unless `presuming`, a mean, uninterpreted notation or an extended symbol must also be shown to be finite."""
    of = partial(_sufficient, domains=domains, presuming=presuming)
    match node:
        case Implies(premise, conclusion):
            yield from of(premise)
            yield from (Implies(premise, need) for need in of(conclusion))
        case Or((first, *others)):
            yield from of(first)
            yield from (Or((first, need)) for need in of(Or(tuple(others))))
        case If(condition):
            yield from of(condition)
            yield from _of_parts(node, of)
        case Rel(_, lhs, rhs) if not {lhs, rhs}.isdisjoint((INF, NEG_INF)):
            # Whether a side is finite is what this relation is about.
            for side in (lhs, rhs):
                operator = isinstance(side, Big | Expect | Derivative)
                own = [*_own_conditions(side, domains), *_presumed(side)] if operator else []
                yield from (need for need in _sufficient(side, domains, not operator) if need not in own)
        case Tends(_, index, target, value, body):
            # The rules for limits see to it that the body is defined near the target, and those for a witness at it.
            yield from (
                *of(target),
                *of(value),
                *(need for need in of(body) if index not in need.free and not isinstance(need, Forall)),
            )
        case Not(Forall(index, lower, upper, Not(body))):
            yield from (*of(lower), *of(upper), *(need for need in of(body) if index not in need.free))
        case Opaque():
            yield from _of_parts(node, partial(_sufficient, domains=domains))
        case Big("integral", index, lower, upper, body):
            # The integrand need have no value at the limits.
            ends = [end for end in (lower, upper) if end not in (INF, NEG_INF) and not isinstance(end, Opaque)]
            inside = [Rel("!=", index, end) for end in ends]
            yield from (*of(lower), *of(upper))
            for need in of(body):
                yield Forall(index, lower, upper, provided(inside, need)) if index in need.free else need
        case _:
            yield from _of_parts(node, of)
    yield from _own_conditions(node, domains)
    yield from () if presuming else _presumed(node)


def _presumed(node: Node) -> list[Formula]:
    """What is taken for granted of the node, except in a statement about finiteness."""
    match node:
        case Expect(body):
            return [exists(Expect(call("abs", body)))]
        case Opaque() | Extended() if not (node.varies or is_integer(node)):
            return [exists(node), exists(Neg(node))]
    return []


def _necessary(node: Node, truth: bool | None = None) -> Iterator[Formula]:
    """For a formula to have this truth value, or either if it is None; for a term, to have a value.

    A connective has a value as soon as one part settles it: "x = 0 or 1/x > 1" is true at 0.
    """
    of = partial(_necessary, truth=truth)
    match node:
        case Formula() if truth is None:
            if_false = list(_necessary(node, False))
            yield from (need for need in _necessary(node, True) if need in if_false)
        case Not(arg):
            yield from _necessary(arg, not truth)
        case Implies(premise, conclusion) if truth:
            yield from (Implies(premise, need) for need in of(conclusion))
        case Implies(premise, conclusion):
            yield from (*_necessary(premise, True), *of(conclusion))
        case Or(parts) if truth:
            yield from _of_some_case(parts)
        case And(parts) if not truth:
            yield from _of_some_case([Not(part) for part in parts])
        case Forall() if not truth:
            return
        case And() | Or() | Forall():
            yield from _of_parts(node, of)
        case Rel(_, lhs, rhs) if not {lhs, rhs}.isdisjoint((INF, NEG_INF)):
            for side in (lhs, rhs):
                own = _own_conditions(side, {}) if isinstance(side, Big | Expect | Derivative) else []
                yield from (need for need in _necessary(side) if need not in own)
        case _:
            yield from _of_term(node)


def _of_term(node: Node) -> Iterator[Formula]:
    match node:
        case If(condition):
            yield from _necessary(condition)
            yield from _of_parts(node, _necessary)
        case Big("integral", index, lower, upper, body):
            # An integral survives points at which the integrand has no value.
            yield from (*_necessary(lower), *_necessary(upper))
            yield from (need for need in _necessary(body) if index not in need.free)
        case Mul() | Div() if events := _indicated(node):
            # Off its event, a product with an indicator is taken to be 0 whatever the other factors are.
            needs = (*_of_parts(node, _necessary), *_own_conditions(node, {}))
            yield from (provided(events, need) for need in needs)
            return
        case Mul(factors) if weights := [each for each in factors if not _is_logarithm(each)]:
            # In an entropy, 0 log 0 is taken to be 0.
            nonzero = [Rel("!=", weight, ZERO) for weight in weights if symbol_names(weight)]
            for factor in factors:
                yield from (provided(nonzero if _is_logarithm(factor) else (), need) for need in _necessary(factor))
        case _:
            yield from _of_parts(node, _necessary)
    if not _has_a_wider_domain(node):
        yield from _own_conditions(node, {})


def _of_some_case(cases: Sequence[Formula]) -> Iterator[Formula]:
    """One of the cases is true and defined. Only what all of them assert holds outright."""
    each = [asserted(case) for case in cases]
    shared = [need for needs in each[:1] for need in needs if all(need in others for others in each)]
    yield from shared
    if any(len(needs) > len(shared) for needs in each):
        yield Or(tuple(all_of([*needs, case]) for needs, case in zip(each, cases, strict=True)))


def _indicated(term: Term) -> list[Formula]:
    """The events whose indicators are factors of the term."""
    match term:
        case If(event) if term is indicator(event):
            return [event]
        case Mul(factors):
            return [event for factor in factors for event in _indicated(factor)]
        case Div(inner, _) | Neg(inner):
            return _indicated(inner)
    return []


def _is_logarithm(term: Term) -> bool:
    """To any base, and with either sign."""
    match term:
        case Neg(inner) | Div(inner, _):
            return _is_logarithm(inner)
        case Add(parts):
            return all(map(_is_logarithm, parts))
    return isinstance(term, Call) and term.function == "log"


def _has_a_wider_domain(node: Node) -> bool:
    """Whether textbooks give the term a value where the kernel gives it none, as in (1/2)! and (-8)^(1/3)."""
    match node:
        case Call("gamma" | "factorial", (arg,)) | Call("root", (_, arg)):
            return not is_integer(arg)
        case Call("binom"):
            return True
        case Pow(_, exponent):
            return not is_integer(exponent) and not _has_even_denominator(exponent)
    return False


def _has_even_denominator(term: Term) -> bool:
    match term:
        case Neg(inner):
            return _has_even_denominator(inner)
        case Div(Num(top), Num(bottom)) if bottom:
            return (top / bottom).denominator % 2 == 0
    return isinstance(term, Num) and term.value.denominator % 2 == 0


def _of_parts(node: Node, of: Callable[[Node], Iterator[Formula]]) -> Iterator[Formula]:
    """The conditions that `of` gives for each part, stated for wherever that part is used."""
    match node:
        case If(condition, then, otherwise):
            yield from (Implies(condition, need) for need in of(then))
            yield from (Implies(Not(condition), need) for need in of(otherwise))
        case Distributional() | ForVectors() | Tends():
            return
        case Derivative(index, point, body):
            yield from of(point)
            yield from (substitute(need, {index: point}) for need in of(body))
        case Big(_, index, lower, upper, body) | Forall(index, lower, upper, body):
            yield from (*of(lower), *of(upper))
            endless = isinstance(node, Big) and (upper is INF or lower is NEG_INF)
            for need in of(body):
                if points := _few_points(node):
                    yield from (substitute(need, {index: point}) for point in points)
                else:
                    yield need if endless and index not in need.free else Forall(index, lower, upper, need)
        case _:
            for child in node.children:
                yield from of(child)


def _few_points(node: Node) -> list[Term]:
    """The indices of an operator over a short range of numbers."""
    match node:
        case Big(_, _, Num(lower), Num(upper)) if is_finite(node) and upper - lower < MAX_LISTED:
            return [num(point) for point in range(int(lower), int(upper) + 1)]
    return []


def _own_conditions(node: Node, domains: Domains) -> list[Formula]:
    match node:
        case Div(_, Num(value)) if value:
            return []
        case Div(_, denominator):
            return [Rel("!=", denominator, ZERO)]
        case Pow(base, exponent):
            return _power_conditions(base, exponent)
        case Call(function, (arg,)) if function in REAL_FUNCTIONS:
            return REAL_FUNCTIONS[function].domain(arg)
        case Call("root", (_, Num(degree))) if degree > 0 and degree % 2 == 1:
            return []
        case Call("root", (arg, Num(degree))) if degree > 0:
            return [Rel(">=", arg, ZERO)]
        case Call("root", (arg, degree)):
            return [Rel(">", degree, ZERO), Or((Rel(">=", arg, ZERO), IsInteger(Div(add(degree, ONE), num(2)))))]
        case Call("factorial" | "binom", args):
            return [*(IsInteger(arg) for arg in args if not is_integer(arg)), Rel(">=", args[0], ZERO)]
        case Call("inverse", (arg,)):
            return [Rel("!=", call("det", arg), ZERO)]
        case Big("max" | "min" | "argmax" | "argmin") if is_finite(node):
            return [Rel("<=", node.lower, node.upper)]
        case Big("sum" | "prod" | "max" | "min" | "integral") if not is_finite(node):
            return [exists(node)]
        case Derivative():
            return [exists(node)]
        case Expect(body) if not has_all_moments(body):
            return [exists(Expect(call("abs", body)))]
        case Sym(name, args) if name in domains:
            slots = zip(args, domains[name], strict=False)
            return [need for arg, ends in slots if ends and arg is not ALL for need in within(arg, *ends)]
    return []


def _power_conditions(base: Term, exponent: Term) -> list[Formula]:
    if base in (EULER, PI) or (isinstance(base, Num) and base.value > 0):
        return []
    match exponent:
        case Num(value):
            pass
        case Neg(Num(size)):
            value = -size
        case _:
            usual = (Rel(">", base, ZERO), And((Rel("=", base, ZERO), Rel(">=", exponent, ZERO))))
            if is_integer(exponent):
                return [Or((Rel("!=", base, ZERO), Rel(">=", exponent, ZERO)))]
            return [Or((*usual, And((Rel("<", base, ZERO), IsInteger(exponent)))))]
    if value.denominator == 1:
        return [Rel("!=", base, ZERO)] if value < 0 else []
    return [Rel(">" if value < 0 else ">=", base, ZERO)]


def exists(term: Term) -> Formula:
    """The statement that a series or integral converges, a derivative exists, or an expectation is finite."""
    return Rel("<", term, INF)
