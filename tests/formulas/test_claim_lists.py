import json

import pytest

from proofcheck.judging.claim.typed import judge_claim, judge_claim_list


def verdicts(claim, *given):
    return [step.verdict for step in judge_claim(claim, given)]


def listed(tmp_path, text, **options):
    path = tmp_path / "claims.jsonl"
    path.write_bytes(text.encode(**options))
    return judge_claim_list(path)


def test_each_link_is_a_step_at_its_sign():
    steps = judge_claim("x = x + 0\n < x")
    assert [(step.verdict, step.line, step.column) for step in steps] == [("proved", 1, 3), ("refuted", 2, 2)]


def test_an_unread_given_blocks_a_refutation_but_not_a_proof():
    (step,) = judge_claim("x > 1", [r"x \text{ is prime}"])
    assert step.verdict == "suspect"
    assert "is prime" in step.context[0]
    assert verdicts(r"x^2 \ge 0", r"x \text{ is prime}") == ["proved"]


def test_readings_must_agree():
    (step,) = judge_claim(r"1/2x = \frac{x}{2}", ["x > 0"])
    assert step.verdict == "unreadable"
    assert r"\frac" in step.reason
    assert verdicts("1/2x > 0", "x > 0") == ["proved"]


def test_a_bad_line_costs_only_itself(tmp_path):
    good = json.dumps({"id": 7, "claim": "1 < 2"})
    lines = ["{", "", good, "[1]", '{"id": "c"}', '{"claim": "1 = 1", "given": [1]}', "[" * 100_000]
    steps = listed(tmp_path, "\n".join(lines)).steps
    assert [(step.line, step.id) for step in steps] == [(1, None), (3, "7"), (4, None), (5, "c"), (6, None), (7, None)]
    assert [step.verdict for step in steps] == ["unreadable", "proved", *["unreadable"] * 4]


@pytest.mark.parametrize(
    ("line", "cause"),
    [(r'{"claim": "\beta > 0"}', "lost its backslash"), ('{"claim": "x > 0", "givens": ["x > 1"]}', 'call it "given"')],
)
def test_a_slip_that_would_change_the_claim_is_named(tmp_path, line, cause):
    (step,) = listed(tmp_path, line).steps
    assert step.verdict == "unreadable"
    assert cause in step.reason


def test_a_list_saved_on_windows_reads_the_same(tmp_path):
    report = listed(tmp_path, '{"claim": "α ≤ α"}\r\n', encoding="utf-8-sig")
    assert [step.verdict for step in report.steps] == ["proved"]


def test_another_encoding_is_named(tmp_path):
    assert "UTF-8" in listed(tmp_path, '{"claim": "1 = 1"}', encoding="utf-16").error


def test_a_series_equal_to_infinity_is_not_taken_to_converge():
    series = r"\sum_{k=0}^\infty a_k"
    assert verdicts(rf"{series} < \infty", rf"{series} = \infty") == ["unproved"]
    assert verdicts(r"\infty - \infty = 0") == ["unproved"]


def test_a_sum_over_an_unknown_range_is_linear_and_no_more():
    assert verdicts(r"\sum_{i<j} 2 c a_{ij} = 2 c \sum_{i<j} a_{ij}") == ["proved"]
    assert verdicts(r"\sum_{i<j} b_j a_{ij} = b_j \sum_{i<j} a_{ij}") == ["unproved"]
    assert verdicts(r"\sum_{i<j} a_{ij} = \sum_{i>j} a_{ij}") == ["unproved"]


def test_a_capital_that_is_averaged_alone_is_constant_only_if_declared_so():
    assert verdicts("E[K] E[X] = E[K X]") == ["refuted"]
    assert verdicts("E[K] E[X] = E[K X]", r"X \text{ is a random variable}") == ["suspect"]
    assert verdicts("E[K] E[X] = E[K X]", r"K \text{ is a constant}") == ["proved"]


def test_a_declared_integer_may_be_negative_even_as_a_limit():
    assert verdicts(r"\sum_{k=1}^n 1 = n") == ["proved"]
    assert verdicts(r"\sum_{k=1}^n 1 = n", r"n \in \mathbb{Z}") == ["conditional"]
