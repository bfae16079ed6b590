"""Formulas that are printed with no break between them."""

from pathlib import Path

import pytest

from proofcheck.judging.document.steps import check_document


@pytest.mark.parametrize("name", ["joined.pdf", "joined.tex"])
def test_true_formulas_that_run_together_are_not_accused_and_a_slip_in_a_chain_is(name):
    steps = check_document(Path(__file__).parent / "printed" / name).steps
    assert [step.source for step in steps if step.counterexample] == ["22 + 2 = 25"]
