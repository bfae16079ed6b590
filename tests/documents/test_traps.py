"""Model-written, model-labelled documents on which a reader that guesses gives a wrong verdict."""

import json
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("traps.jsonl").read_text(encoding="utf-8").splitlines()
TRAPS = [json.loads(line) for line in LINES]


def named(traps):
    return pytest.mark.parametrize("trap", traps, ids=[trap["name"] for trap in traps])


@named([trap for trap in TRAPS if "false" in trap])
def test_a_false_line_is_reported_and_does_not_pass(report, trap):
    there = {step.verdict for step in report(trap["text"], trap["name"]).steps if step.line == trap["false"]}
    assert there - {"proved", "assumed"}


@named([trap for trap in TRAPS if "false" not in trap])
def test_a_sound_text_is_not_called_false(report, trap):
    found = report(trap["text"], trap["name"])
    assert found.error is None
    assert {"refuted", "vacuous"}.isdisjoint(step.verdict for step in found.steps)
