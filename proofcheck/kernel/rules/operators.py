"""Rules for sums, products, maxima and minima over a range of any size."""

from proofcheck.kernel.definedness import exists
from proofcheck.kernel.sorts import is_finite, is_integer, is_matrix, is_series
from proofcheck.kernel.theorem import RuleError, Theorem, at, derive, require
from proofcheck.terms import (
    INF,
    NEG_INF,
    ONE,
    ZERO,
    And,
    Big,
    Forall,
    Implies,
    Operator,
    Rel,
    Size,
    Sym,
    Term,
    add,
    call,
    fresh,
    indicator,
    mul,
    provided,
    square,
    sub,
    substitute,
    walk,
    within,
)


def over(big: Big, body: Term, op: Operator | None = None) -> Big:
    """The same range and index around another body."""
    return Big(op or big.op, big.index, big.lower, big.upper, body)


def _finite(big: Big, *ops: Operator) -> None:
    require(big.op in ops and is_finite(big), f"the rule is for a finite {' or '.join(ops)}")


def _everywhere(theorem: Theorem) -> tuple[Big, Rel]:
    match theorem.conclusion:
        case Forall(index, lower, upper, Rel() as relation) if is_integer(index):
            return Big("sum", index, lower, upper, ZERO), relation
    raise RuleError("the premise is not a relation for every index")


def index_set_is_not_empty(size: Size) -> Theorem:
    require(isinstance(size, Size), "the rule is for the size of an index set")
    return derive("an index set is not empty", Rel(">=", size, ONE))


def termwise(theorem: Theorem, op: Operator = "sum") -> Theorem:
    """From a_i R b_i for every i, the same between the sums, maxima or minima. Any operator keeps an equation."""
    shape, relation = _everywhere(theorem)
    require(relation.op != "!=" and op != "integral", "terms that differ can have equal sums")
    lifted = Rel(relation.op, over(shape, relation.lhs, op), over(shape, relation.rhs, op))
    if relation.op != "=" and is_series(lifted.lhs):
        return derive("term by term", provided((exists(lifted.lhs), exists(lifted.rhs)), lifted), (theorem,))
    if relation.op != "=":
        _finite(over(shape, ZERO, op), "sum", "max", "min")
    needs_a_term = relation.op in ("<", ">") or (relation.op != "=" and op != "sum")
    conditions = [Rel("<=", shape.lower, shape.upper)] if needs_a_term else []
    return derive("term by term", provided(conditions, lifted), (theorem,))


def term_at_most_sum(nonnegative: Theorem, point: Term) -> Theorem:
    """From a_i >= 0 for every i, a_point <= the sum."""
    shape, relation = _everywhere(nonnegative)
    require(relation.op in (">=", ">") and relation.rhs is ZERO, "the terms must be shown to be at least 0")
    _finite(shape, "sum")
    bound = Rel("<=", at(relation.lhs, shape.index, point), over(shape, relation.lhs))
    return derive("a term is at most the sum", provided(within(point, shape.lower, shape.upper), bound), (nonnegative,))


def product_keeps_sign(signed: Theorem) -> Theorem:
    """From a_i > 0 (or >= 0, or != 0) for every i, the same of the product."""
    shape, relation = _everywhere(signed)
    require(relation.op in (">", ">=", "!=") and relation.rhs is ZERO, "the factors must be compared with 0")
    _finite(shape, "sum")
    return derive("sign of a product", Rel(relation.op, over(shape, relation.lhs, "prod"), ZERO), (signed,))


def factorwise(theorem: Theorem) -> Theorem:
    """From a_i <= b_i for every i, the same between the products, if no a_i is negative."""
    shape, relation = _everywhere(theorem)
    require(relation.op == "<=", "the premise must bound each factor from above")
    _finite(shape, "sum")
    nonnegative = Forall(shape.index, shape.lower, shape.upper, Rel(">=", relation.lhs, ZERO))
    lifted = Rel("<=", over(shape, relation.lhs, "prod"), over(shape, relation.rhs, "prod"))
    return derive("factor by factor", Implies(nonnegative, lifted), (theorem,))


def extreme_bounds_entries(big: Big, point: Term) -> Theorem:
    """Each entry is at most the maximum, and at least the minimum."""
    _finite(big, "max", "min")
    bound = Rel("<=" if big.op == "max" else ">=", at(big.body, big.index, point), big)
    return derive(f"the {big.op} bounds each entry", provided(within(point, big.lower, big.upper), bound))


def witness(big: Big) -> Big:
    return over(big, big.body, "argmax" if big.op == "max" else "argmin")


def extreme_is_attained(big: Big) -> Theorem:
    """Over a non-empty range, the maximum is the entry at an index in that range; so is the minimum."""
    _finite(big, "max", "min")
    point = witness(big)
    facts = And((*within(point, big.lower, big.upper), Rel("=", big, at(big.body, big.index, point))))
    return derive(f"the {big.op} is attained", Implies(Rel("<=", big.lower, big.upper), facts))


def split_range(big: Big, last: Term) -> Theorem:
    """A sum or product is its part up to `last` with its part after that. Either part may be empty."""
    require(is_integer(last) and is_integer(big.lower), "a range is split at an integer")
    require((big.op == "prod" and is_finite(big)) or big.op == "sum", "the rule is for a sum or a finite product")
    parts = [Big(big.op, big.index, *ends, big.body) for ends in ((big.lower, last), (add(last, ONE), big.upper))]
    joined = add(*parts) if big.op == "sum" else mul(*parts)
    return derive("splitting a range", provided(within(last, sub(big.lower, ONE), big.upper), Rel("=", big, joined)))


def split_extreme(big: Big, last: Term) -> Theorem:
    """A maximum is the larger of that up to `last` and that after it; a minimum the smaller. Neither may be empty."""
    _finite(big, "max", "min")
    require(is_integer(last), "a range is split at an integer")
    parts = [Big(big.op, big.index, *ends, big.body) for ends in ((big.lower, last), (add(last, ONE), big.upper))]
    equation = Rel("=", big, call("max" if big.op == "max" else "min", *parts))
    return derive("splitting a range", provided(within(last, big.lower, sub(big.upper, ONE)), equation))


def swap_sums(outer: Big, factor: Term, inner: Big) -> Theorem:
    """sum_i (factor * sum_j b) = sum_j sum_i (factor * b), where i and its range are those of `outer`."""
    _finite(outer, "sum")
    _finite(inner, "sum")
    require(outer.index not in inner.lower.free | inner.upper.free, "the inner range depends on the outer index")
    index = fresh(inner.index, outer.index, factor, inner, outer.lower, outer.upper)
    body = mul(factor, substitute(inner.body, {inner.index: index}))
    swapped = Big("sum", index, inner.lower, inner.upper, over(outer, body))
    return derive("swapping sums", Rel("=", over(outer, mul(factor, inner)), swapped))


def single_term(big: Big, point: Term) -> Theorem:
    """sum_i [i = point] a_i = a_point, where a_i is the body of `big`."""
    _finite(big, "sum")
    require(big.index not in point.free, "the point depends on the index")
    picked = over(big, mul(indicator(Rel("=", big.index, point)), big.body))
    equation = Rel("=", picked, at(big.body, big.index, point))
    return derive("a sum with one term", provided(within(point, big.lower, big.upper), equation))


def telescope(big: Big) -> Theorem:
    """sum_i (F(i + 1) - F(i)) = F(upper + 1) - F(lower), where F is the body of `big`."""
    _finite(big, "sum")
    following, last, first = (
        at(big.body, big.index, point) for point in (add(big.index, ONE), add(big.upper, ONE), big.lower)
    )
    equation = Rel("=", over(big, sub(following, big.body)), sub(last, first))
    return derive("telescoping", Implies(Rel("<=", big.lower, add(big.upper, ONE)), equation))


def telescope_product(big: Big, partial: Term) -> Theorem:
    """F(lower) * prod_i a_i = F(upper + 1), if F(i) a_i = F(i + 1) for every i. F is `partial`."""
    _finite(big, "prod")
    require(not (big.lower.varies or big.upper.varies), "the limits must be fixed")
    following, last, first = (
        at(partial, big.index, point) for point in (add(big.index, ONE), add(big.upper, ONE), big.lower)
    )
    steps = Forall(big.index, big.lower, big.upper, Rel("=", mul(partial, big.body), following))
    conditions = (Rel("<=", big.lower, add(big.upper, ONE)), steps)
    return derive("telescoping product", provided(conditions, Rel("=", mul(first, big), last)))


def cauchy_schwarz(weights: Theorem, first: Term, second: Term) -> Theorem:
    """From w_i >= 0 for every i, (sum w a b)^2 <= (sum w a^2)(sum w b^2)."""
    shape, relation = _everywhere(weights)
    require(relation.op in (">=", ">") and relation.rhs is ZERO, "the weights must be shown to be at least 0")
    _finite(shape, "sum")
    pairs = ((first, second), (first, first), (second, second))
    mixed, left, right = (over(shape, mul(relation.lhs, *pair)) for pair in pairs)
    return derive("Cauchy-Schwarz", Rel("<=", square(mixed), mul(left, right)), (weights,))


def equal_arguments(template: Term, hole: Sym, first: Term, second: Term) -> Theorem:
    """Equal values give equal results."""
    require(not hole.random, "variables that agree at one outcome need not have equal means")
    # Sizes are not tracked, so two identities are equal matrices although their traces may differ.
    around = (node for node in walk(template) if hole in node.children)
    sized = all(isinstance(node, Term) and is_matrix(node) for node in around)
    require(sized or not is_matrix(hole), "a function of a matrix may depend on its size")
    results = Rel("=", at(template, hole, first), at(template, hole, second))
    require(first not in (INF, NEG_INF) and second not in (INF, NEG_INF), "infinity is not a value")
    return derive("equal arguments", Implies(Rel("=", first, second), results))
