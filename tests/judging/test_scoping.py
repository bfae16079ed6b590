"""What is fixed, random or quantified is never guessed into a verdict. The cases are model-labelled."""

from pathlib import Path

import pytest

from proofcheck import check, check_chain, check_file

WRONG = {"T": {"refuted", "vacuous"}, "F": {"proved", "conditional", "vacuous"}}
RANDOM = r"X_i \text{ are random variables}"


def cases(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [(line[0], line[2:]) for line in lines if line[0] != "#"]


def verdicts(line):
    givens, claim = line.split("|- ")
    return {step.verdict for step in check_chain(claim, [given for given in givens.split(" ; ") if given.strip()])}


@pytest.fixture
def last_verdict(tmp_path):
    def judged(text):
        path = tmp_path / "notes.md"
        path.write_text(text.replace(" // ", "\n\n"), encoding="utf-8")
        return check_file(path).steps[-1].verdict

    return judged


@pytest.mark.parametrize(("truth", "line"), cases("scoping_claims.txt"))
def test_a_claim_gets_the_right_verdict_or_none(truth, line):
    found = verdicts(line)
    # A chain is false if one link is.
    assert found.isdisjoint(WRONG["T"]) if truth == "T" else found - WRONG["F"]


@pytest.mark.parametrize(("truth", "text"), cases("scoping_documents.txt"))
def test_a_step_of_a_document_gets_the_right_verdict_or_none(last_verdict, truth, text):
    # A need may be a supposition that has lapsed, so a false step of a document may be conditional.
    assert last_verdict(text) not in WRONG[truth] - {"conditional"}


@pytest.mark.parametrize(
    ("verdict", "line"),
    [
        ("refuted", rf"{RANDOM} ; m \in \arg\max_i X_i |- E[\max_i X_i] \le \max_i E[X_i]"),
        ("proved", rf"{RANDOM} ; m \in \arg\max_i X_i |- E[X_m] \ge \max_i E[X_i]"),
        ("proved", rf"{RANDOM} ; E[X_i] = \mu_i ; m \in \arg\max_i \mu_i |- E[X_m] = \max_i \mu_i"),
        ("proved", r"X \text{ is a random variable} ; |X| \le M |- E[X^2] \le M^2"),
        ("proved", r"X, Y \text{ are random variables} ; X + Y = Z ; Z \text{ is a constant} |- E[X + Y] = Z"),
        ("proved", r"f(x) = x^2 |- f(3) = 9"),
        ("proved", r"0 \le x \le y |- \frac{d}{dx} (x y) = y"),
        ("proved", r"X = T Y ; T \text{ is a constant} |- E[X] = T E[Y]"),
        ("proved", r"x_i = 2 y_i \text{ where } y_i = i^2 |- x_2 = 8"),
        ("proved", r"n = 2m |- \sum_{k=1}^m 2 = n"),
        ("proved", r"f(x) = x^2 ; x > 0 |- f(2x) = 4 f(x)"),
        ("proved", r"f(c) = 2c \text{ for all } c |- f(3) = 6"),
        ("proved", r"u = x + y |- \frac{\partial}{\partial x} (x y) = y"),
        ("proved", r"x_i \ge 0 |- \sum_{i \in I} x_i \ge 0"),
        ("proved", r"p(s) > 0 |- \sum_{s \in \mathcal{S}} p(s) > 0"),
        ("proved", r"x_i = 1 \text{ for } i \in S ; j \in S |- x_j = 1"),
        ("proved", r"x \in \mathbb{Z} ; x > 1 |- \sum_{1 \le n \le x} 1 = x"),
        ("proved", r"|- x_i \ge 0 \text{ for all } i \implies \sum_i x_i \ge 0"),
        ("proved", r"\forall k: u_k \le C + \sum_{j=0}^{k-1} u_j |- u_1 \le 2C"),
        ("refuted", r"u_k \le C + \sum_{j=0}^{k-1} u_j ; k \text{ is fixed} |- u_1 \le 2C"),
    ],
)
def test_a_claim_that_leaves_no_doubt_is_decided(verdict, line):
    assert verdicts(line) == {verdict}


@pytest.mark.parametrize(
    ("claim", "given", "advice"),
    [
        (r"u_1 \le 2C", [r"u_k \le C + \sum_{j=0}^{k-1} u_j"], r"add \forall k, or k \text{ is fixed}"),
        ("f(3) = 6", ["f(c) = 2c"], r"add \forall c, or c \text{ is fixed}"),
        (r"\forall x: x^2 = 4", ["x = 2"], "drop it, or use another letter"),
        ("n = m", [r"n = 2k \text{ for some } k", r"m = 2k \text{ for some } k"], "use another letter"),
    ],
)
def test_readings_that_disagree_come_with_a_way_to_settle_them(claim, given, advice):
    step = check(claim, given)
    assert step.verdict == "unreadable"
    assert advice in step.reason
