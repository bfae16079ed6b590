"""What a user would do without proofcheck. Each peer gets a claim ready made, so its time has no reading in it.

A peer returns True, False, or None if it does not decide.
"""

import math
import operator
import random
import signal
import sys
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import hypothesis
import sympy
import z3
from hypothesis import strategies as st

from proofcheck.reading.claims import read_claim
from proofcheck.terms import conjuncts
from proofcheck.terms.sympy_bridge import Bridge

PATIENCE = 2.0
"""CPU seconds after which a peer has not decided. They count as its time."""
TOLERANCE = 1e-9
COMPARE = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
QUIET = hypothesis.settings(
    database=None, deadline=None, phases=[hypothesis.Phase.generate], suppress_health_check=list(hypothesis.HealthCheck)
)


class Problem(NamedTuple):
    goal: sympy.Rel
    givens: list[sympy.Rel]
    symbols: list[sympy.Symbol]
    sides: list[Callable]
    """For the goal and then each given, a function from floats to its two sides."""


def problem(case: dict) -> Problem:
    claim, bridge = read_claim(case["claim"], case.get("given", []))[0].claim, Bridge()
    formulas = [claim.goal, *(part for given in claim.givens for part in conjuncts(given))]
    goal, *givens = [bridge.to_sympy(formula) for formula in formulas]
    givens = [given for given in givens if given.is_Relational]
    symbols = sorted(goal.free_symbols.union(*(given.free_symbols for given in givens)), key=str)
    modules = [{"binomial": math.comb}, "math"]
    return Problem(goal, givens, symbols, [sympy.lambdify(symbols, r.args, modules) for r in (goal, *givens)])


class _OutOfPatience(BaseException):
    pass


def patiently(peer: Callable[[Problem], bool | None], problem: Problem) -> bool | None:
    def give_up(*_):
        raise _OutOfPatience

    sys.unraisablehook = lambda _: None  # The timer may go off in a callback of the collector.
    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, PATIENCE, 0.05)  # Again and again, since a peer may swallow it.
    try:
        return peer(problem)
    except (_OutOfPatience, Exception):
        return None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def with_sympy(problem: Problem) -> bool | None:
    """Simplify the difference of the sides, then ask for its sign under the givens."""
    gap = sympy.simplify(problem.goal.lhs - problem.goal.rhs)
    if problem.goal.rel_op == "==":
        return gap.equals(0)
    relation = sympy.simplify(sympy.Rel(gap, 0, problem.goal.rel_op))
    return sympy.ask(relation, sympy.And(*problem.givens)) if relation.is_Relational else bool(relation)


def with_z3(problem: Problem) -> bool | None:
    """Arithmetic and absolute values only."""

    def convert(term):
        if term.is_Symbol:
            return (z3.Int if term.is_integer else z3.Real)(term.name)
        if term.is_Rational:
            return z3.RatVal(term.p, term.q)
        args = [convert(arg) for arg in term.args]
        if term.is_Pow and term.exp.is_Integer:
            return args[0] ** int(term.exp) if term.exp > 0 else 1 / args[0] ** int(-term.exp)
        if term.is_Relational:
            return COMPARE[term.rel_op](*args)
        if isinstance(term, sympy.Abs):
            return z3.Abs(*args)
        return reduce({sympy.Add: operator.add, sympy.Mul: operator.mul}[term.func], args)

    solver = z3.Solver()
    solver.set(timeout=int(1000 * PATIENCE))
    solver.add(z3.Not(convert(problem.goal)), *map(convert, problem.givens))
    return {"unsat": True, "sat": False}.get(str(solver.check()))


def with_hypothesis(problem: Problem) -> bool | None:
    """A hundred examples in floats, drawn within the numeric bounds that the givens state."""

    @hypothesis.seed(0)
    @QUIET
    @hypothesis.given(st.tuples(*(_within_bounds(symbol, problem.givens) for symbol in problem.symbols)))
    def test(point):
        try:
            (lhs, rhs), *given_sides = [sides(*point) for sides in problem.sides]
            met = all(COMPARE[given.rel_op](*sides) for given, sides in zip(problem.givens, given_sides, strict=True))
            close = math.isclose(lhs, rhs, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
            hypothesis.assume(met and math.isfinite(lhs - rhs))
        except (ArithmeticError, ValueError, TypeError):
            hypothesis.reject()
        assert close or COMPARE[problem.goal.rel_op](lhs, rhs)

    try:
        test()
    except AssertionError:
        return False
    return True


def _within_bounds(symbol: sympy.Symbol, givens: list[sympy.Rel]) -> st.SearchStrategy:
    bounds = [given for given in givens if given.rel_op[0] in "<>"]
    low = max((float(given.lts) for given in bounds if given.gts == symbol and given.lts.is_number), default=-100.0)
    high = min((float(given.gts) for given in bounds if given.lts == symbol and given.gts.is_number), default=None)
    high = max(low, 0) + 100 if high is None else high
    low = min(low, high - 1e-9)
    return st.integers(math.ceil(low), math.floor(high)) if symbol.is_integer else st.floats(low, high)


def max_inequality_with_hypothesis(examples: int) -> None:
    @hypothesis.seed(0)
    @hypothesis.settings(QUIET, max_examples=examples)
    @hypothesis.given(st.lists(st.tuples(st.floats(-100, 100), st.floats(-100, 100)), min_size=1, max_size=5))
    def test(pairs):
        left, right = zip(*pairs, strict=True)
        assert abs(max(left) - max(right)) <= max(abs(u - v) for u, v in pairs) + TOLERANCE

    test()


def simulate_in_a_loop(learner, steps: int, runs: int) -> list[float]:
    """The mean squared sup error of each step, with fresh batches, one draw at a time."""
    mdp, draw = learner.mdp, random.Random(0)
    alpha, beta, draws = float(mdp.alpha), float(learner.beta), learner.size // mdp.pairs
    p, r, best, start = (exact.astype(float).tolist() for exact in (mdp.p, mdp.r, mdp.q_star, learner.q_0))
    pairs = [(state, action) for state in range(mdp.states) for action in range(mdp.actions)]
    errors = [0.0] * steps
    for _ in range(runs):
        q = [row[:] for row in start]
        for step in range(steps):
            values = [max(row) for row in q]
            for s, a in pairs:
                target = sum(draw.choices(values, p[s][a], k=draws)) / draws
                q[s][a] += beta * (r[s][a] + alpha * target - q[s][a])
            errors[step] += max((q[s][a] - best[s][a]) ** 2 for s, a in pairs) / runs
    return errors
