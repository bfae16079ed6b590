"""The engine is replaced by one that misbehaves on request. Workers inherit it, as they are forked."""

import gc
import multiprocessing
import os
import signal
import sys
import time
import weakref
from types import SimpleNamespace

import pytest

from proofcheck import Counterexample, Failure, Judgement, UserError, Verdict, run_tasks
from proofcheck.judging.verdicts import NoEvidence
from proofcheck.judging.workers import guard, pool
from proofcheck.prove.engine import work
from proofcheck.terms import ONE, ZERO, Claim, Rel, Sort, Sym, num

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in engine reaches workers only by a fork")

TROUBLE = {
    "spin": lambda: sum(range(10**15)),  # in C, where no Python signal handler would run
    "sleep": lambda: time.sleep(600),
    "die": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "babble": lambda: os.write(1, b"out of memory"),
    "hoard": lambda: bytearray(10**10),
    "raise": lambda: 1 / 0,
    "stall": lambda: setattr(work._Z3, "stalls", work.clock_stops() + 1),
}


def claim_about(name):
    return Claim(Rel("=", Sym(name), ZERO))


def judge_each(names, judge):
    return [judge(claim_about(name)) for name in names]


def misbehave(name, judge):
    if name == "refuse":
        raise UserError("this will not do")
    return TROUBLE.get(name, lambda: name)()


@pytest.fixture(autouse=True)
def judged(monkeypatch, tmp_path):
    """The names of the claims that have reached the engine."""
    log = tmp_path / "log"

    def judge(claim, **options):
        name = claim.goal.lhs.name
        with log.open("a") as lines:
            print(name, file=lines)
        TROUBLE.get(name, lambda: None)()
        return Judgement(
            evidence=Counterexample(values={}) if name.startswith("false") else NoEvidence.ASSUMED, reason=name
        )

    def with_advice(claim, refuted):
        TROUBLE[claim.goal.lhs.name.removeprefix("false ")]()

    monkeypatch.setitem(
        sys.modules, "proofcheck.judging.claim.judge", SimpleNamespace(judge=judge, with_advice=with_advice)
    )
    monkeypatch.setattr(pool, "STEP_SECONDS", 0.2)
    yield lambda: log.read_text().split()
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("trouble", ["spin", "die", "hoard"])
def test_trouble_with_advice_leaves_the_refutation(trouble):
    ((refuted, after),) = run_tasks(judge_each, [[f"false {trouble}", "b"]])
    assert (refuted.verdict, after.reason) == (Verdict.REFUTED, "b")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("trouble", "reason"),
    [("spin", "time limit"), ("die", "died"), ("hoard", "memory limit"), ("raise", "ZeroDivisionError")],
)
def test_trouble_in_the_engine_costs_one_step(trouble, reason, jobs):
    (before, lost, after), (other,) = run_tasks(judge_each, [["a", trouble, "b"], ["c"]], jobs=jobs)
    assert lost.verdict is Verdict.UNPROVED
    assert reason in lost.reason
    assert [before.reason, after.reason, other.reason] == ["a", "b", "c"]


def test_a_blocked_worker_is_stopped_by_the_clock():
    ((lost, after),) = run_tasks(judge_each, [["sleep", "a"]])
    assert "time limit" in lost.reason
    assert after.reason == "a"


def test_what_a_worker_prints_stays_out_of_standard_output(capfd):
    run_tasks(judge_each, [["babble"]])
    assert capfd.readouterr() == ("", "out of memory")


def test_no_step_is_judged_again_after_a_death(judged):
    run_tasks(judge_each, [["a", "die", "b", "spin", "c"]])
    assert judged() == ["a", "die", "b", "spin", "c"]


def test_trouble_outside_the_engine_fails_only_that_item():
    spun, died, refused, fine = run_tasks(misbehave, ["spin", "die", "refuse", "fine"], jobs=2, seconds=0.2)
    assert "time limit" in spun.reason
    assert "died" in died.reason
    assert refused == Failure("this will not do")
    assert fine == "fine"


def test_results_keep_their_order_and_each_is_announced_once():
    names, announced = [f"item{n}" for n in range(30)], []
    assert run_tasks(misbehave, names, jobs=3, on_done=lambda *pair: announced.append(pair)) == names
    assert sorted(announced) == list(enumerate(names))


def test_an_interruption_leaves_no_worker():
    def interrupt(index, result):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_tasks(misbehave, ["sleep", "fine"], jobs=2, on_done=interrupt)
    assert not multiprocessing.active_children()


def test_a_remembering_pool_judges_only_new_claims(judged):
    with pool.Workers(1, remember=True) as workers:
        workers.run(judge_each, [["a", "b"]])
        (second,) = workers.run(judge_each, [["new", "a", "b"]])
    assert [judgement.reason for judgement in second] == ["new", "a", "b"]
    assert judged() == ["a", "b", "new"]


def test_every_part_of_a_claim_changes_its_fingerprint():
    x, n = Sym("x"), Sym("x", sort=Sort.INTEGER)
    goal, fact = Rel("<", x, ONE), Rel("<", x, ZERO)
    claims = [
        Claim(goal),
        Claim(Rel("<=", x, ONE)),
        Claim(Rel("<", ONE, x)),
        Claim(Rel("<", n, ONE)),
        Claim(Rel("<", x, num(2))),
        Claim(goal, givens=(fact,)),
        Claim(goal, lemmas=(fact,)),
        Claim(goal, for_some=(x,)),
        Claim(goal, domains={"a": (None,)}),
        Claim(goal, domains={"a": ((ZERO, ONE),)}),
    ]
    assert len({guard.fingerprint(claim) for claim in claims}) == len(claims)
    assert guard.fingerprint(Claim(Rel("<", Sym("x"), num(1)))) == guard.fingerprint(claims[0])


def judge_cached(names, guard):
    return guard.cached(names, lambda: judge_each(names, guard))


def test_a_later_run_judges_only_new_claims(judged, cache_folder):
    for names in (["a", "b"], ["a", "b"], ["new", "a", "b"]):
        with pool.Workers(1, cache=cache_folder) as workers:
            (found,) = workers.run(judge_cached, [names])
        assert [judgement.reason for judgement in found] == names
    assert judged() == ["a", "b", "new"]


@pytest.mark.parametrize("trouble", ["spin", "die", "hoard", "raise", "stall", "false spin", "false hoard"])
def test_what_a_limit_cut_short_is_not_cached(trouble, judged, cache_folder):
    for _ in range(2):
        with pool.Workers(1, cache=cache_folder) as workers:
            workers.run(judge_cached, [["a", trouble]])
    assert judged() == ["a", *trouble.split() * 2]


def test_a_stale_task_ends_early_and_its_worker_goes_on(judged):
    with pool.Workers(1) as workers:
        (stale,) = workers.run(judge_each, [[f"a{n}" for n in range(100_000)]], stale=lambda: True)
        workers.run(judge_each, [["last"]], stale=lambda: True)
        ((fresh,),) = workers.run(judge_each, [["b"]])
    assert (stale, fresh.reason) == (Failure("cancelled"), "b")


def test_a_worker_frees_old_cycles_once_its_memory_has_grown(monkeypatch):
    class Samples:
        pass

    samples = Samples()
    samples.itself, alive = samples, weakref.ref(samples)
    gc.collect()  # It survives, and so joins the oldest generation.
    del samples
    monkeypatch.setattr(guard, "_peak_memory", lambda: guard.SMALL_MB + 2 * guard.GROWTH_MB)
    guard._Collector().collect()
    assert alive() is None
