"""Claims that turn on what is defined, finite or integrable, through the public interface."""

from pathlib import Path

import pytest

from proofcheck import check

LINES = [
    line
    for path in sorted(Path(__file__).with_name("claims").glob("*.txt"))
    for line in path.read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]
UNDECIDED = {"unproved", "suspect"}
ALLOWED = {
    "proved": {"proved"},
    "conditional": {"conditional"},
    "refuted": {"refuted"},
    "true": {"proved", "conditional", *UNDECIDED},
    "false": {"refuted", *UNDECIDED},
}


@pytest.mark.parametrize("line", LINES)
def test_a_claim_gets_no_verdict_that_its_label_rules_out(line):
    label, statement = line.split(": ", 1)
    givens, claim = statement.split("|- ")
    assert check(claim, [given for given in givens.split(" ; ") if given.strip()]).verdict in ALLOWED[label]
