"""Benchmarks inside one process, on one core, with start-up left out."""

import gc
import json
from collections.abc import Iterator
from fractions import Fraction
from statistics import median

import inputs
import peers
from measure import Bench, Row, timed
from proofcheck_derivations.q_learning.model.learner import Learner, Scheme
from proofcheck_derivations.q_learning.model.mdp import river
from proofcheck_derivations.q_learning.model.simulator import simulate

import proofcheck
from proofcheck.prove.search import proves
from proofcheck.reading.claims import read_claim
from proofcheck.refute.search.schedule import Effort, search


def _decide(case: dict) -> bool | None:
    return {"proved": True, "refuted": False}.get(proofcheck.check(case["claim"], case.get("given", [])).verdict)


def _warm_up(bench: Bench) -> None:
    for case in inputs.claims(inputs.SCALAR + inputs.STRUCTURED, 16, bench.draw):
        _decide(case)
    gc.collect()
    gc.freeze()  # Otherwise whoever triggers a collection pays for walking every library that the others imported.


def _score(name: str, answers: list[bool | None], cases: list[dict]) -> Row:
    right = sum(answer == case["truth"] for answer, case in zip(answers, cases, strict=True))
    return Row(f"  {name}: right", right, f"of {len(cases)}; {len(cases) - right - answers.count(None)} wrong")


def scalar(bench: Bench) -> Iterator[Row]:
    """Scalar claims through the Python API, against Hypothesis and SymPy."""
    cases = inputs.claims(inputs.SCALAR, 100, bench.draw)
    if bench.claims:
        cases = [json.loads(line) for line in bench.claims.read_text(encoding="utf-8").splitlines() if line.strip()]
    _warm_up(bench)
    ours, answers = timed(lambda: [_decide(case) for case in cases])
    yield Row("scalar claims", 1000 * ours / len(cases), "ms a claim")
    yield _score("proofcheck", answers, cases)
    problems = [peers.problem(case) for case in cases]
    for name, peer, target in (("Hypothesis", peers.with_hypothesis, 0.5), ("SymPy", peers.with_sympy, 0.04)):
        peers.patiently(peer, peers.problem({"claim": r"(t + 1)^2 \ge t"}))
        times, answers = zip(*(timed(peers.patiently, peer, problem) for problem in problems), strict=True)
        yield Row(f"scalar claims / {name}", ours / sum(times), "of its time", at_most=target)
        yield _score(name, list(answers), cases)


def structured(bench: Bench) -> Iterator[Row]:
    """Claims with sums, maxima, norms, expectations and recurrences, against a scalar query to z3."""
    _warm_up(bench)
    problems = [peers.problem(case) for case in inputs.claims(inputs.SCALAR[:5], 60, bench.draw)]
    query = median(timed(peers.with_z3, problem)[0] for problem in problems)
    cases = inputs.claims(inputs.STRUCTURED, 60, bench.draw)
    times, answers = zip(*(timed(_decide, case) for case in cases), strict=True)
    yield Row("median structured claim", median(times) / query, "z3 queries", at_most=50)
    yield _score("proofcheck", list(answers), cases)


def stress(bench: Bench) -> Iterator[Row]:
    """The search for a counterexample to the max inequality, against Hypothesis."""
    _warm_up(bench)
    claim = read_claim(r"|\max_i v_i - \max_i w_i| \le \max_i |v_i - w_i|")[0].claim
    ours, found = timed(lambda: search(claim, effort=Effort.THOROUGH, proves=proves))
    peers.max_inequality_with_hypothesis(20)
    theirs, _ = timed(peers.max_inequality_with_hypothesis, 1000)
    yield Row(
        "stress search / Hypothesis", (found.survived / ours) / (1000 / theirs), "x points a second", at_least=1000
    )


def simulator(bench: Bench) -> Iterator[Row]:
    """1,000 runs of Q-learning, against a plain loop."""
    mdp = river(Fraction(9, 10))
    learner = Learner(mdp, Fraction(1, 10), 50 * mdp.pairs, Scheme.FRESH)
    simulate(learner, steps=1, runs=2)
    ours, _ = timed(lambda: simulate(learner, steps=40, runs=1000))
    theirs, _ = timed(peers.simulate_in_a_loop, learner, 40, 1000)
    yield Row("simulator / plain loop", theirs / ours, "x as fast", at_least=50)
