"""Steps of the kinds that lecture notes are full of, each beside a slip that must not pass."""

from pathlib import Path

import pytest

LINES = Path(__file__).with_name("everyday_steps.txt").read_text().splitlines()
CASES = [line.split(" :: ") for line in LINES if line and not line.startswith("#")]


@pytest.mark.parametrize(("verdict", "setting", "step"), [case[:3] for case in CASES], ids=[case[2] for case in CASES])
def test_the_step_holds(verdicts, verdict, setting, step):
    assert verdicts(f"{setting} Then\n$${step}$$")[-1] == verdict


@pytest.mark.parametrize(("setting", "step", "slip"), [case[1:] for case in CASES], ids=[case[2] for case in CASES])
def test_its_slip_does_not(verdicts, setting, step, slip):
    old, new = slip.split(" -> ")
    assert old in step
    assert verdicts(f"{setting} Then\n$${step.replace(old, new, 1)}$$")[-1] not in ("proved", "conditional")


@pytest.mark.parametrize(
    ("setting", "step"),
    [
        ("Let $X$ be a random variable with $P(X=1) = P(X=-1) = 1/3$.", "E[X] = 0"),
        ("Let $X$ be a random variable with $P(X=a) = P(X=b) = 1/2$.", "E[X] = (a+b)/2"),
        (r"Suppose that $\sum_{k=0}^{K} a_k \le C$ for all $K \ge 0$.", r"\lim_{k \to \infty} a_k = 0"),
        (r"Suppose that $a \le b + \epsilon$ for all $\epsilon > 1$.", r"a \le b"),
        (r"Suppose that $a \le b + 1/n$ for $n = 1, \dots, 10$.", r"a \le b"),
    ],
)
def test_a_step_whose_setting_falls_short_is_not_proved(verdicts, setting, step):
    assert verdicts(f"{setting} Then\n$${step}$$")[-1] != "proved"
