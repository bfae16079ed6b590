"""The rules of differentiation, which both the kernel and the confirmation of counterexamples trust."""

from collections.abc import Iterator

from proofcheck.terms.build import add, call, mul, sub
from proofcheck.terms.functions import REAL_FUNCTIONS
from proofcheck.terms.nodes import (
    INF,
    ONE,
    TWO,
    ZERO,
    Add,
    And,
    Big,
    Call,
    Derivative,
    Div,
    Forall,
    Formula,
    Function,
    If,
    Implies,
    IsInteger,
    Mul,
    Neg,
    Not,
    Num,
    Opaque,
    Or,
    Pow,
    Rel,
    Sort,
    Sym,
    Term,
)
from proofcheck.terms.traverse import map_children, walk


def differentiate(term: Term, x: Sym) -> Term:
    """The derivative in x, wherever `smoothness` holds. A part that no rule fits stays a `Derivative`."""
    return _slope(term, x, [])


def smoothness(term: Term, x: Sym) -> list[Formula]:
    """Conditions on x under which the term has a derivative there. `D < inf` says that the `Derivative` D exists."""
    needs: list[Formula] = []
    _slope(term, x, needs)
    return list(dict.fromkeys(needs))


def _slope(term: Term, x: Sym, needs: list[Formula]) -> Term:
    def of(part: Term) -> Term:
        return _slope(part, x, needs)

    if x not in term.free:
        return ZERO
    match term:
        case Sym(args=()):
            return ONE
        case Add(terms):
            return add(*(of(part) for part in terms if x in part.free))
        case Neg(arg):
            return Neg(of(arg))
        case Mul(factors):
            return add(*(mul(*parts) for parts in _one_at_a_time(factors, x, needs)))
        case Call("matmul", factors):
            return add(*(call("matmul", *parts) for parts in _one_at_a_time(factors, x, needs)))
        case Call("transpose" | "trace" as function, (arg,)):
            return call(function, of(arg))
        case Div(top, bottom) if x not in bottom.free:
            return Div(of(top), bottom)
        case Div(top, bottom):
            slope: Term = Div(sub(of(top), mul(term, of(bottom))), bottom)
            needs.append(Rel("!=", bottom, ZERO))
            return slope
        case Pow(base, exponent) if not _has_moving_matrix(base, x):
            return _power_slope(base, exponent, x, needs)
        case Call("root", (arg, degree)) if x not in degree.free:
            needs += [Rel(">", arg, ZERO), Rel(">", degree, ZERO)]
            return Div(mul(term, of(arg)), mul(degree, arg))
        case Call("max" | "min" as function, (first, *others)):
            rest = call(function, *others) if len(others) > 1 else others[0]
            spread = call("abs", sub(first, rest))
            return of(Div(add(first, rest, spread if function == "max" else Neg(spread)), TWO))
        case Call(function, (arg,)) if not _has_moving_matrix(arg, x) and (outer := _outer(function, arg)):
            slope = mul(outer[0], of(arg))
            needs += outer[1]
            return slope
        case If(condition, then, otherwise) if x not in condition.free or isinstance(condition, Rel):
            if isinstance(condition, Rel) and x in condition.free:
                needs += [*smoothness(sub(condition.lhs, condition.rhs), x), Rel("!=", condition.lhs, condition.rhs)]
            needs += [Implies(condition, need) for need in smoothness(then, x)]
            needs += [Implies(Not(condition), need) for need in smoothness(otherwise, x)]
            return If(condition, differentiate(then, x), differentiate(otherwise, x))
        case Big("sum" | "prod" as op, index, lower, upper, body) if _has_fixed_terms(term, x):
            inner = [*smoothness(body, x), *([Rel("!=", body, ZERO)] if op == "prod" else [])]
            needs += [Forall(index, lower, upper, need) for need in inner]
            if op == "sum":
                return Big("sum", index, lower, upper, differentiate(body, x))
            return mul(term, Big("sum", index, lower, upper, Div(differentiate(body, x), body)))
        case Sym(_, args) | Opaque(_, args) | Call("gamma", args) if x not in args:
            inside, *others = dict.fromkeys(arg for arg in args if x in arg.free)
            if not others and not inside.varies and not _has_moving_matrix(inside, x):
                return mul(
                    _unknown(map_children(term, lambda arg: x if arg is inside else arg), x, inside, needs), of(inside)
                )
    return _unknown(term, x, x, needs)


def _unknown(term: Term, x: Sym, point: Term, needs: list[Formula]) -> Term:
    needs.append(Rel("<", Derivative(x, point, term), INF))
    return Derivative(x, point, term)


def _one_at_a_time(factors: tuple[Term, ...], x: Sym, needs: list[Formula]) -> Iterator[tuple[Term, ...]]:
    for place, factor in enumerate(factors):
        if x in factor.free:
            yield *factors[:place], _slope(factor, x, needs), *factors[place + 1 :]


def _has_moving_matrix(term: Term, x: Sym) -> bool:
    """Whether the term may be a matrix that changes with x, to which no rule for numbers applies."""
    if x not in term.free:
        return False
    return any(getattr(node, "sort", None) is Sort.MATRIX or node is call("identity") for node in _bare_parts(term))


def _bare_parts(term: Term) -> Iterator[Term]:
    """The subterms that no trace or determinant makes into a number."""
    if not (isinstance(term, Call) and term.function in ("trace", "det")):
        yield term
        for child in term.children:
            yield from _bare_parts(child) if isinstance(child, Term) else ()


def _has_fixed_terms(big: Big, x: Sym) -> bool:
    limits = list(walk(big.lower, big.upper))
    return INF not in limits and x not in limits and not (big.op == "prod" and _has_moving_matrix(big.body, x))


def _power_slope(base: Term, exponent: Term, x: Sym, needs: list[Formula]) -> Term:
    if x in exponent.free:
        needs.append(Rel(">", base, ZERO))
        return mul(Pow(base, exponent), _slope(mul(exponent, call("log", base)), x, needs))
    inner = _slope(base, x, needs)
    if not isinstance(exponent, Num):
        whole = And((IsInteger(exponent), Or((Rel("!=", base, ZERO), Rel(">=", exponent, ZERO)))))
        needs.append(Or((Rel(">", base, ZERO), whole)))
        return mul(exponent, Pow(base, sub(exponent, ONE)), inner)
    if exponent.value.denominator > 1 or exponent.value < 0:
        needs.append(Rel("!=" if exponent.value.denominator == 1 else ">", base, ZERO))
    return mul(exponent, Pow(base, Num(exponent.value - 1)), inner)


def _outer(function: Function, u: Term) -> tuple[Term, list[Formula]] | None:
    """A function's derivative at u, and where it has one."""
    row = REAL_FUNCTIONS.get(function)
    return (row.derivative(u), (row.differentiable or row.domain)(u)) if row and row.derivative else None
