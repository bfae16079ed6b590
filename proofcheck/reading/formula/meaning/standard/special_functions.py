"""The error function, which the kernel knows only as an integral."""

import re
from collections.abc import Iterator

from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import StandardMeaning, needing
from proofcheck.terms import ONE, PI, TWO, ZERO, Big, Div, Neg, Node, Opaque, Rel, Sym, Term, call, fresh, mul, square

_ERF = r"\mathrm{erf}"
_AT_INFINITY = re.compile(r"\\lim_\{(\S+) \\to (?:\+ )?\\infty\} \\mathrm\{erf\}\( \1 \)")


def error_function(_: Parser, node: Node) -> Iterator[StandardMeaning]:
    if not isinstance(node, Opaque):
        return
    value: Term
    if node.template == f"{_ERF}(#1)":
        t = fresh(Sym("t"), node)
        value = mul(Div(TWO, call("sqrt", PI)), Big("integral", t, ZERO, node.args[0], call("exp", Neg(square(t)))))
    elif _AT_INFINITY.fullmatch(node.template):
        value = ONE
    elif node.template.startswith(f"{_ERF}^{{- 1}}(") and node.args[-2] is ZERO:
        value = ZERO
    else:
        return
    yield needing(_ERF, "is the error function", Rel("=", node, value))
