"""Steps that put earlier equations in as they are written."""

import pytest

from proofcheck.api import check_file
from proofcheck.kernel.sequent import assume, detach, replaced, replacement
from proofcheck.kernel.theorem import RuleError
from proofcheck.reading.formula import read_formula
from proofcheck.terms import Neg, Sort, Sym

DENSITY = r"""Let $S \in \mathbb{R}^{n \times n}$ and $T \in \mathbb{R}^{m \times m}$. It turns out that
$$g(u \mid S) = \sqrt{\frac{|S|^m |T|^n}{(2\pi)^{nm}}} \exp\left(-\frac{1}{2} \operatorname{tr}(S U^\top T U)\right).$$
Hence
$$\log g(u \mid S) = \frac{m}{2} \log|S| + \frac{n}{2} \log|T|
- \frac{nm}{2} \log(2\pi) SIGN \frac{1}{2} \operatorname{tr}(S U^\top T U).$$
"""


@pytest.fixture
def last_step(tmp_path):
    def judge(text):
        (tmp_path / "notes.md").write_text(text, encoding="utf-8")
        return check_file(tmp_path / "notes.md").steps[-1]

    return judge


@pytest.mark.parametrize(("sign", "holds"), [("-", True), ("+", False)])
def test_a_long_product_is_put_in_under_a_logarithm(last_step, sign, holds):
    assert (last_step(DENSITY.replace("SIGN", sign)).verdict == "conditional") == holds


def test_exponents_are_put_over_one_denominator(last_step):
    assert last_step(r"Let $z < 1$. Then $$e^{w} e^{\frac{zw}{1-z}} = e^{\frac{w}{1-z}}.$$").verdict == "proved"


def test_an_equation_is_put_in_either_way():
    equation, before, after = map(read_formula, ("y = x^2", r"\sqrt{y} + 1 > z", r"\sqrt{x^2} + 1 > z"))
    assert replacement(assume(after), assume(equation), before).hypotheses == (after, equation)
    assert replacement(assume(before), assume(equation), after).goal is after


@pytest.mark.parametrize(
    ("equation", "before", "after"),
    [
        ("y < x", "y > 1", "x > 1"),
        ("y = x", r"\int_0^1 y \, dx = 1", r"\int_0^1 x \, dx = 1"),
        ("y = x", r"y < \infty", r"x < \infty"),
        ("Y = X", r"E[Y \mid Z] = 1", r"E[X \mid Z] = 1"),
        ("y = x", r"\frac{d}{dx} y = 1", r"\frac{d}{dx} x = 1"),
    ],
)
def test_an_equation_is_not_put_in_where_more_than_the_value_matters(equation, before, after):
    with pytest.raises(RuleError):
        replacement(assume(read_formula(after)), assume(read_formula(equation)), read_formula(before))


def test_a_matrix_is_not_put_in_for_a_number():
    number, matrix = Sym("c"), Sym("A", sort=Sort.MATRIX)
    assert replaced(Neg(number), number, matrix) is Neg(number)


def test_only_its_own_premise_detaches_a_conclusion():
    implication = assume(read_formula(r"x > 1 \implies y > 1"))
    assert detach(implication, assume(read_formula("x > 1"))).goal is read_formula("y > 1")
    with pytest.raises(RuleError):
        detach(implication, assume(read_formula("x > 0")))


@pytest.mark.parametrize(("row", "holds"), [(r"3 - 2 \hat{a}", True), (r"3 + 2 \hat{a}", False)])
def test_a_derivative_that_is_set_to_zero_is_spelt_out_at_the_estimate(last_step, row, holds):
    text = r"We have $$\frac{dL(a)}{da} = 3 - 2a$$ and so $$\frac{dL(\hat{a})}{da} = 0$$ $$0 = ROW$$"
    assert (last_step(text.replace("ROW", row)).verdict == "conditional") == holds
