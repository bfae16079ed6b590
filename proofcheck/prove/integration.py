"""Working out an integral."""

from typing import TYPE_CHECKING

from proofcheck.kernel import integrals
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.antiderivatives import antiderivative
from proofcheck.terms import INF, NEG_INF, Big, Opaque, Sym, call, substitute, walk

if TYPE_CHECKING:
    from proofcheck.prove.context import Context


def integral_law(context: "Context", integral: Big) -> Theorem | None:
    """That the integral has a value in closed form, and that it exists."""
    limits = (integral.lower, integral.upper)
    unknown = (node for node in walk(integral.body) if isinstance(node, Sym | Opaque) and node.args)
    if any(integral.index in node.free for node in unknown) or any(isinstance(limit, Opaque) for limit in limits):
        return None
    if not {INF, NEG_INF}.isdisjoint(limits):
        return None
    x = context.fresh_index(call("min", *limits), call("max", *limits), integral, like=integral.index)
    guess = antiderivative(context, substitute(integral.body, {integral.index: x}), x)
    return guess and context.detach(integrals.fundamental_theorem(integral, substitute(guess, {x: integral.index})))
