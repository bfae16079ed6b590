"""Powers and determinants of matrices, and what an equation between columns says of inner products."""

from collections.abc import Iterator

from proofcheck.kernel.rules.operators import equal_arguments
from proofcheck.kernel.sorts import is_integer, is_matrix
from proofcheck.kernel.theorem import Theorem, modus_ponens, separate
from proofcheck.library.language import MATRIX_POWER
from proofcheck.prove.algebra.extremes import is_extreme
from proofcheck.prove.algebra.matrix_equations import HOLE, is_matrix_equation
from proofcheck.prove.algebra.summands import sides
from proofcheck.prove.engine.arithmetic import by_arithmetic
from proofcheck.prove.engine.context import Context
from proofcheck.prove.notions.applying import applied, law
from proofcheck.prove.notions.norms import MAX_VECTORS, by_norm_laws
from proofcheck.prove.shapes import factors, is_call, leaves, outermost
from proofcheck.terms import TRUE, ZERO, Add, Call, Column, Expect, Formula, Opaque, Rel, Sort, Term, add, mul, walk
from proofcheck.terms.vectors import Space, side

MAX_PEELED = 4
"""A power to k + c is written by that to k, for c up to this."""
_COLUMNS = Space(columns=True)


def matrix_power(context: Context, atom: Term) -> Theorem | None:
    match atom:
        case Opaque(template, (matrix, count), Sort.MATRIX) if template == MATRIX_POWER and is_integer(count):
            values = {"A": matrix, "k": count}
            if count is ZERO:
                return applied(context, law("a matrix to the power 0 is the identity"), values)
            if 0 < context.bare.poly(count).get((), 0) <= MAX_PEELED:
                return (found := applied(context, law("the powers of a matrix"), values)) and separate(found)[0]
    return None


def _rank_one_updates(context: Context, goal: Formula) -> Iterator[Theorem | None]:
    stated = (goal, context.full.formula(goal))
    for node in (part for whole in stated for part in outermost(whole) if is_call(part, "det")):
        matrix = node.children[0]
        for update in matrix.terms if isinstance(matrix, Add) else ():
            match factors(update):
                case (*scale, Call("matmul", (x, Call("transpose", (y,))))) if isinstance(matrix, Add):
                    values = {
                        "A": add(*[term for term in matrix.terms if term is not update]),
                        "x": mul(*scale, x),
                        "y": y,
                    }
                    yield applied(context, law("the matrix determinant lemma"), values, space=_COLUMNS)


def by_determinant_lemma(context: Context, goal: Formula, depth: int) -> Theorem | None:
    if depth < 2 or not any(is_call(part, "det") for part in outermost(goal)):
        return None
    known = {theorem.conclusion for theorem in context.known}
    updates = [update for update in _rank_one_updates(context, goal) if update and update.conclusion not in known]
    return context.knowing(*updates).prove(goal, depth - 2) if updates else None


def _between_columns(formula: Formula) -> bool:
    return is_matrix_equation(formula) and side(formula.children[0]) == "column"


def by_inner_products(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """Multiply each equation between columns by each column in sight.

    As rules, two such equations rewrite one product in different ways, and a goal may need both.
    """
    equations = [theorem for theorem in context.known if _between_columns(theorem.conclusion)]
    if depth < context.strategy.depth or not equations or not isinstance(goal, Rel) or is_matrix(goal.lhs):
        return None
    equations = [each for each in equations if context.bare.formula(each.conclusion) is not TRUE]
    if not equations or any(map(is_extreme, outermost(goal))):
        return None
    columns = [node for node in walk(goal, *(each.conclusion for each in equations)) if isinstance(node, Column)]
    products = [
        modus_ponens(equal_arguments(_COLUMNS.dot(column, HOLE), HOLE, *sides(equation)), equation)
        for equation in equations
        for column in columns[:MAX_VECTORS]
    ]
    plain = context.without(_between_columns)
    return by_arithmetic(plain, goal, products) or by_norm_laws(plain, goal, depth - 1, products)


def by_second_moments(context: Context, goal: Formula, depth: int) -> Theorem | None:
    """A quadratic form in a covariance matrix is a mean of products of inner products."""
    found = []
    for leaf in leaves(context.full.formula(goal)) if depth > 1 else ():
        word = leaf.children[0].children if is_call(leaf, "trace") else ()
        for turned in (word[place:] + word[:place] for place in range(len(word))):
            match turned:
                case (Call("transpose", (u,)), Expect(Call("matmul", (x, Call("transpose", (y,)))), ()), Term() as v):
                    named = law("a quadratic form in a matrix of second moments")
                    found.append(applied(context, named, {"x": x, "y": y, "u": u, "v": v}, space=_COLUMNS))
    return by_arithmetic(context, goal, filter(None, found)) if any(found) else None
