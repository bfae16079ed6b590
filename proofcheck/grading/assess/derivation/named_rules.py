"""A rule that a student names lets a longer step pass only if the step has the shape of that rule."""

from collections import Counter
from collections.abc import Callable, Iterable
from enum import Enum, auto

from proofcheck.grading.assess.small.forms import PIECEWISE
from proofcheck.terms import (
    Add,
    Big,
    Call,
    Derivative,
    Expect,
    Forall,
    Formula,
    If,
    Mul,
    Node,
    Notation,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    map_children,
    walk,
)


def fits(rules: Iterable[str], step: Formula) -> bool:
    """`rules` are keys of the lexicon."""
    return isinstance(step, Rel) and any(_SHAPES[rule](step) for rule in rules if rule in _SHAPES)


class Law(Enum):
    TRIANGLE = auto()
    VARIANCE_OF_A_SUM = auto()
    DIFFERENTIATION = auto()
    JENSEN = auto()
    MEAN_OF_A_PRODUCT = auto()


def law_of(written: Formula | None) -> Law | None:
    """The law that a step has the very form of, so that a reader knows it without its name."""
    match written:
        case Rel("<=" | ">=", one, other) if _is_moved_inside(one, other) or _is_moved_inside(other, one):
            return Law.JENSEN
        case Rel("<=", whole, Add((first, second))) | Rel(">=", Add((first, second)), whole):
            total, *parts = (Counter(_summands(_inside_bars(each))) for each in (whole, first, second))
            if all(parts) and total == parts[0] + parts[1]:
                return Law.TRIANGLE
        case Rel("=", whole, parts) if _has(whole, _is_a_variance) and _has(parts, _adds_variances):
            return Law.VARIANCE_OF_A_SUM
        case Rel("=", Expect(Mul(factors), ()), Mul(means)) if means == tuple(map(Expect, factors)):
            return Law.MEAN_OF_A_PRODUCT
        case Rel("=", Derivative() | Notation("partial" | "gradient"), _):
            return Law.DIFFERENTIATION
        case Rel("=", Sym(name), _) if name.startswith(r"\nabla"):
            return Law.DIFFERENTIATION
        case Forall(body=entry) if law_of(entry) is Law.DIFFERENTIATION:
            return Law.DIFFERENTIATION
    return None


def _is_moved_inside(outer: Term, inner: Term) -> bool:
    """Whether they are f of a mean, and the same mean of f."""
    match outer:
        case Call(function, (Big("sum") | Expect() as mean,)):
            applied = [each for each in walk(inner) if isinstance(each, Call) and each.function == function]
            return len(applied) == 1 and _without(inner, applied[0]) is _flat(mean)
        case Pow(Expect(body, given), exponent):
            return inner is Expect(Pow(body, exponent), given)
    return False


def _without(node: Node, applied: Call) -> Node:
    def unwrapped(each: Node) -> Node:
        return applied.args[0] if each is applied else map_children(each, unwrapped)

    return _flat(unwrapped(node))


def _flat(node: Node) -> Node:
    """With no brackets left inside a product."""
    node = map_children(node, _flat)
    parts = (part for each in node.children for part in (each.children if isinstance(each, Mul) else (each,)))
    return Mul(tuple(each for each in parts if isinstance(each, Term))) if isinstance(node, Mul) else node


def _inside_bars(term: Term) -> Node | None:
    match term:
        case Notation(kind, (inside, *_)) if "norm" in kind:
            return inside
        case Call("abs", (inside,)):
            return inside
    return None


def _summands(term: Node | None) -> list[Node]:
    return (
        [each for part in term.terms for each in _summands(part)] if isinstance(term, Add) else [term] if term else []
    )


def _is_a_variance(node: Node) -> bool:
    return isinstance(node, Notation) and node.kind == "variance" and len(node.operands) == 1


def _adds_variances(node: Node) -> bool:
    terms = node.terms if isinstance(node, Add) else [node.body] if isinstance(node, Big) and node.op == "sum" else []
    return bool(terms) and all(_has(term, _is_a_variance) for term in terms)


def _has(node: Node, test: Callable[[Node], bool]) -> bool:
    return any(map(test, walk(node)))


def _is_a_total(node: Node) -> bool:
    return isinstance(node, Add | Expect) or (isinstance(node, Big) and node.op in ("sum", "integral"))


def _is_an_extreme(node: Node) -> bool:
    return (isinstance(node, Big) and node.op in ("max", "min", "argmax", "argmin")) or (
        isinstance(node, Call) and node.function in ("max", "min")
    )


def _is_curved(node: Node) -> bool:
    return isinstance(node, Call) or (isinstance(node, Pow) and bool(node.free or node.varies))


def _is_transcendental(node: Node) -> bool:
    return (isinstance(node, Call) and node.function not in PIECEWISE) or (
        isinstance(node, Pow) and not isinstance(node.exponent, Num)
    )


def _compares_means(step: Rel) -> bool:
    """As the inequalities of Cauchy and Schwarz, Hoelder, Young and the means do. None speaks of a maximum."""
    return step.op != "=" and _has(step, _is_a_total) and not _has(step, _is_an_extreme)


def _moves_a_function_through_a_mean(step: Rel) -> bool:
    def outside(node: Node) -> bool:
        return _is_curved(node) and any(_has(child, _is_a_total) for child in node.children)

    def inside(node: Node) -> bool:
        return _is_a_total(node) and any(_has(child, _is_curved) for child in node.children)

    return step.op != "=" and _has(step, outside) and _has(step, inside)


def _splits_a_size(step: Rel) -> bool:
    """The larger side is, or is the largest of, a total of sizes."""
    larger: Term = step.rhs if step.op in ("<", "<=") else step.lhs

    def is_a_size(node: Node) -> bool:
        return isinstance(node, Call) and node.function in ("abs", "sqrt")

    return step.op != "=" and _has(larger, lambda node: _is_a_total(node) and _has(node, is_a_size))


def _applies_one_function(step: Rel) -> bool:
    return _has(step, _is_transcendental) or all(_has(side, _is_curved) for side in step.children)


def _about(test: Callable[[Node], bool]) -> Callable[[Rel], bool]:
    return lambda step: _has(step, test)


_SHAPES: dict[str, Callable[[Rel], bool]] = {
    **dict.fromkeys(("cauchy-schwarz", "holder", "young", "am-gm"), _compares_means),
    **dict.fromkeys(("jensen", "convexity"), _moves_a_function_through_a_mean),
    **dict.fromkeys(("markov", "chebyshev", "union-bound", "hoeffding"), _about(lambda node: isinstance(node, If))),
    **dict.fromkeys(("bernoulli", "binomial", "geometric-series", "tangent"), _about(_is_transcendental)),
    **dict.fromkeys(("tower", "total-variance"), _about(lambda node: isinstance(node, Expect) and bool(node.given))),
    "triangle": _splits_a_size,
    "monotonicity": _applies_one_function,
    "calculus": _about(lambda node: isinstance(node, Derivative) or (isinstance(node, Big) and node.op == "integral")),
}
