"""Claims that turn on what is defined, finite or integrable, through the public interface."""

from pathlib import Path

import pytest

from proofcheck import check, check_file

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


@pytest.mark.parametrize(
    "text",
    [
        r"The harmonic series converges: $\sum \frac{1}{n} < \infty$.",
        r"Let $S = \sum_{n=1}^\infty \frac{1}{n}$. Then $2 S + 1 < \infty$.",
        r"Let $S$ be the sum of the reciprocals of the primes. Then $S < \infty$.",
        r"Let $\tau$ be the first time that the walk hits $0$. Then $P(\tau < \infty) = 1$.",
        r"Let $X$ be a random variable with the Cauchy distribution. Then $E[X^2] < \infty$.",
    ],
)
def test_a_document_proves_nothing_finite_by_presuming_it(tmp_path, text):
    (path := tmp_path / "notes.md").write_text(text, encoding="utf-8")
    assert check_file(path).steps[-1].verdict in UNDECIDED
