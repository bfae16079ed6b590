"""Facts about exp, log, powers, trigonometric functions and factorials."""

from collections.abc import Iterator

from proofcheck.kernel import elementary
from proofcheck.kernel.theorem import Theorem
from proofcheck.prove.context import Context
from proofcheck.terms import EULER, PI, Call, Pow, Term


def elementary_signs(context: Context, atom: Term) -> Iterator[Theorem]:
    if atom in (EULER, PI) or (isinstance(atom, Call) and atom.function == "exp"):
        yield elementary.is_positive(atom)
    elif isinstance(atom, Call) and atom.function == "log":
        yield elementary.log_sign(atom.args[0])
    elif isinstance(atom, Pow):
        yield elementary.power_sign(atom.base, atom.exponent)
