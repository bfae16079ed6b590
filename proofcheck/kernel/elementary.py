"""Laws of exp, log and powers."""

from proofcheck.kernel.theorem import Theorem, derive, require
from proofcheck.terms import EULER, ONE, PI, ZERO, And, Call, Implies, Pow, Rel, Term, call


def is_positive(term: Term) -> Theorem:
    require(term in (EULER, PI) or (isinstance(term, Call) and term.function == "exp"), "not e, pi or an exponential")
    return derive("positivity", Rel(">", term, ZERO))


def log_sign(x: Term) -> Theorem:
    cases = (
        Implies(And((Rel(">", x, ZERO), Rel(op, x, ONE))), Rel(op, call("log", x), ZERO)) for op in ("<", "=", ">")
    )
    return derive("sign of a logarithm", And(tuple(cases)))


def power_sign(base: Term, exponent: Term) -> Theorem:
    power, forward = Pow(base, exponent), Rel(">=", exponent, ZERO)
    laws = (
        Implies(Rel(">", base, ZERO), Rel(">", power, ZERO)),
        Implies(And((Rel(">=", base, ZERO), forward)), Rel(">=", power, ZERO)),
        Implies(And((Rel(">=", base, ZERO), Rel("<=", base, ONE), forward)), Rel("<=", power, ONE)),
        Implies(And((Rel(">=", base, ONE), forward)), Rel(">=", power, ONE)),
    )
    return derive("size of a power", And(laws))
