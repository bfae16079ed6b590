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
