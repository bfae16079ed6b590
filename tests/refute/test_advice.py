"""The condition under which a refuted step holds, its repair, and its picture."""

import pytest

from proofcheck.judging.advice.regions import holds_when
from proofcheck.judging.advice.repairs import suggest_repair
from proofcheck.reading.claims import read_claim
from proofcheck.refute.search.picture import sample_region
from proofcheck.terms.latex import to_latex

RATES = (r"0 < \alpha < 1", r"0 < \beta < 1")
RATE = r"(1-\beta)^2 + \alpha^2 \beta^2 + 2 (1-\beta) \alpha \beta"
INTEGER = (r"n \in \mathbb{Z}", r"n \ge 2")


def read(goal, *givens):
    return read_claim(goal, givens)[0].claim


def written(formula):
    return formula and to_latex(formula)


@pytest.mark.parametrize(
    ("claim", "condition"),
    [
        ((rf"{RATE} \le 1 - \beta + \beta^2", *RATES), r"\beta \ge \frac{2 \alpha - 1}{\alpha (2 - \alpha)}"),
        (
            (rf"({RATE}) E[X^2] + w \le (1 - \beta + \beta^2) E[X^2] + w", *RATES, r"X \text{ is a random variable}"),
            r"\beta \ge \frac{2 \alpha - 1}{\alpha (2 - \alpha)}",
        ),
        ((r"\frac{\beta^2}{1 - r} = \frac{\beta}{1 - \beta}", r"r = \beta + \beta^2", *RATES), r"\beta = \frac{1}{2}"),
        ((r"t (1 - \frac{L t}{2}) \ge \frac{t}{2}", "L > 0", "t > 0"), r"t \le \frac{1}{L}"),
        ((r"\frac{n}{n-1} \le \frac{3}{2}", *INTEGER), r"n \ge 3"),
        ((r"x^2 \ge x",), r"x \le 0 \lor x \ge 1"),
        (("49 x^2 - 42 x + 9 > 0",), r"x \ne \frac{3}{7}"),
        ((r"x^2 \le 2", "x > 0"), r"x \le \sqrt{2}"),
        ((r"\sqrt{x^2} = x",), r"x \ge 0"),
        (("(a + b)^2 = a^2 + b^2", "a > 0"), "b = 0"),
        ((r"\frac{1}{1 - t} \le 1 + t", r"0 < t < \frac{1}{2}"), None),
        (("a < b",), None),
        (("a_{30} < 1", "a_{0} = x", *(f"a_{{{n + 1}}} = a_{{{n}}} a_{{{n}}}" for n in range(30))), None),
    ],
)
def test_the_condition_is_exact_or_absent(claim, condition):
    assert written(holds_when(read(*claim))) == condition


@pytest.mark.parametrize(
    ("claim", "repair"),
    [
        (("(a - b)^2 = a^2 + 2 a b + b^2",), "(a - b)^2 = a^2 - 2 a b + b^2"),
        ((r"(a + b)^2 \le a^2 + b^2 + a b",), r"(a + b)^2 \le a^2 + b^2 + 2 a b"),
        ((r"\operatorname{Var}(a X) = a \operatorname{Var}(X)", r"X \text{ is a random variable}"), "a^2"),
        ((r"\sum_{k=1}^n k = \frac{n (n - 1)}{2}", *INTEGER), r"\frac{n (n + 1)}{2}"),
        ((r"\sum_{k=0}^n x_k = x_0 + \sum_{k=0}^n x_k", *INTEGER), r"x_0 + \sum_{k=1}^n x_k"),
        (("49 x^2 - 42 x + 9 > 0",), r"9 \ge 0"),
        ((r"\max_i (x_i + y_i) \ge \max_i x_i + \max_i y_i",), r"\le"),
    ],
)
def test_one_small_edit_is_suggested(claim, repair):
    assert repair in written(suggest_repair(read(*claim)))


@pytest.mark.parametrize(
    "claim",
    [
        (r"p \log \frac{p}{q} \ge 0", "0 < p < 1", "0 < q < 1"),
        (r"(a + b)^p \le a^p + b^p", "a, b, p > 0"),
        (r"x + 2 y \le x + y^2 - 7 x y",),
        (rf"{RATE} \le 1 - \beta + \beta^2", *RATES),
        (" + ".join(["x"] * 500) + " = x",),
    ],
)
def test_no_pointless_repair_is_suggested(claim):
    assert suggest_repair(read(*claim)) is None


def test_the_picture_of_two_parameters_matches_the_condition():
    region = sample_region(read(rf"{RATE} \le 1 - \beta + \beta^2", *RATES), 20)
    across, up = region.axes
    for row, y in zip(region.cells, up.values, strict=True):
        for state, x in zip(row, across.values, strict=True):
            alpha, beta = (x, y) if across.name == r"\alpha" else (y, x)
            assert state == ("holds" if beta * alpha * (2 - alpha) >= 2 * alpha - 1 else "fails")


def test_the_picture_marks_what_the_givens_exclude():
    region = sample_region(read(r"a \le 1", r"0 \le a \le b", r"0 \le b \le 2"))
    assert {state for row in region.cells for state in row} == {"holds", "fails", "outside"}


def test_an_integer_axis_takes_integer_values():
    region = sample_region(read(r"2^n \ge n^2", *INTEGER))
    states = dict(zip(region.axes[0].values, region.cells[0], strict=True))
    assert [n for n, state in states.items() if state == "fails"] == [3]


@pytest.mark.parametrize("goal", ["1 = 2", "a + b = c", r"\max_i x_i \le t"])
def test_other_steps_have_no_picture(goal):
    assert sample_region(read(goal)) is None
