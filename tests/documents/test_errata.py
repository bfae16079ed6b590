import json
from pathlib import Path

import pytest

from proofcheck.judging.document.steps import check_document

FOLDER = Path(__file__).parent / "errata"
SLIPS = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_flagged_on_exactly_its_lines(name):
    steps = check_document(FOLDER / f"{name}.md").steps
    assert sorted({step.line for step in steps if step.verdict in ("refuted", "suspect")}) == SLIPS[name]


@pytest.mark.parametrize("name", SLIPS)
def test_its_repaired_twin_is_proved(name):
    steps = check_document(FOLDER / f"{name}.fixed.md").steps
    assert {step.verdict.value for step in steps} - {"assumed"} == {"proved"}
