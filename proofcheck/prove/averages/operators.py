"""Finite sums and expectations as one thing: a linear map that keeps order."""

from collections.abc import Iterable
from dataclasses import dataclass

from proofcheck.kernel.rules import operators, probability
from proofcheck.kernel.sorts import is_finite, is_series
from proofcheck.kernel.theorem import Theorem, generalise
from proofcheck.prove.engine.context import Context
from proofcheck.prove.shapes import factors, outermost
from proofcheck.terms import INF, ONE, ZERO, Big, Expect, Node, Rel, Sym, Term, mul, substitute


@dataclass(frozen=True)
class Summation:
    """The sum over one range. Bodies are written in `index`, which stands for any member of it."""

    index: Sym
    lower: Term
    upper: Term

    def of(self, body: Term) -> Term:
        return Big("sum", self.index, self.lower, self.upper, body)

    def body(self, term: Node) -> Term | None:
        if isinstance(term, Big) and term.op == "sum" and (term.lower, term.upper) == (self.lower, self.upper):
            return substitute(term.body, {term.index: self.index})
        return None

    def moves(self, term: Node) -> bool:
        return self.index in term.free

    def everywhere(self, theorem: Theorem) -> Theorem:
        return generalise(theorem, self.index, self.lower, self.upper)

    def lift(self, context: Context, theorem: Theorem) -> Theorem:
        """The relation between the sums. A strict one keeps its condition if the range may be empty."""
        lifted = operators.termwise(self.everywhere(theorem))
        return context.detach(lifted) or lifted

    def cauchy_schwarz(self, context: Context, weight: Term, first: Term, second: Term) -> Theorem | None:
        sign = context.shows(Rel(">=", weight, ZERO)) if self.upper is not INF else None
        return sign and operators.cauchy_schwarz(self.everywhere(sign), first, second)


@dataclass(frozen=True)
class Expectation:
    given: tuple[Term, ...]

    def of(self, body: Term) -> Term:
        return Expect(body, self.given)

    def body(self, term: Node) -> Term | None:
        """Normal forms hold expectations inside sums, so a sum of them has a body too."""
        match term:
            case Expect(body, given) if given == self.given:
                return body
            case Big("sum") if is_finite(term):
                parts = factors(term.body)
                for place, part in enumerate(parts):
                    if (inner := self.body(part)) is not None:
                        return operators.over(term, mul(*parts[:place], inner, *parts[place + 1 :]))
        return None

    def moves(self, term: Node) -> bool:
        return term.varies

    def lift(self, context: Context, theorem: Theorem) -> Theorem:
        """The relation between the means. It keeps its condition if they may not exist."""
        lifted = probability.expectation_is_monotone(theorem, self.given)
        return context.detach(lifted) or lifted

    def cauchy_schwarz(self, context: Context, weight: Term, first: Term, second: Term) -> Theorem | None:
        sign = context.shows(Rel(">=", weight, ZERO))
        return sign and context.detach(probability.cauchy_schwarz(sign, first, second, self.given))


Average = Summation | Expectation


def averages_in(context: Context, nodes: Iterable[Node]) -> list[Average]:
    """The sums and expectations that stand outermost in the nodes, expectations first."""
    listed = list(nodes)
    found: dict[Average, None] = {}
    for node in (part for whole in listed for part in outermost(whole)):
        inner: Node = node
        while isinstance(inner, Big) and inner.op == "sum":
            inner = next((part for part in factors(inner.body) if isinstance(part, Expect | Big)), ONE)
        if isinstance(inner, Expect):
            found[Expectation(inner.given)] = None
        if (
            isinstance(node, Big)
            and node.op == "sum"
            and (is_finite(node) or is_series(node))
            and not (node.lower.varies or node.upper.varies)
        ):
            found[Summation(context.fresh_index(node.lower, node.upper, *listed), node.lower, node.upper)] = None
    return sorted(found, key=lambda average: isinstance(average, Summation))


def bodies(average: Average, nodes: Iterable[Node]) -> list[Term]:
    """What this average is taken of, wherever it stands outermost."""
    found = (average.body(part) for node in nodes for part in outermost(node))
    return list(dict.fromkeys(body for body in found if body is not None))
