from fractions import Fraction
from xml.etree import ElementTree

import pytest
import sympy

from proofcheck.reading.formula import read_formula
from proofcheck.terms import Opaque, Sort, Sym, num
from proofcheck.terms.latex import to_latex
from proofcheck.terms.mathml import to_mathml
from proofcheck.terms.sympy_bridge import Bridge, from_sympy, to_sympy
from proofcheck.terms.text import to_text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"(1-\beta)^2 \le 1 - \alpha\beta", "(1 − β)² ≤ 1 − αβ"),
        (r"\frac{a+b}{2c} \cdot d", "((a + b)/(2c)) d"),
        (r"\frac{1}{2} |x|", "(1/2) |x|"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"\sqrt{x^2} + \sqrt{2}", "√(x²) + √2"),
        (r"\sum_{m=0}^{k} \rho^{m+1}", "∑_(m=0..k) ρ^(m+1)"),
        (r"E[\|Q_{k+1} - Q^*\|_\infty^2]", "E[‖Q_(k+1) − Q*‖∞²]"),
        ("Q'(i,u) + x'", "Q′(i, u) + x′"),
        (r"|-x| - |y|", "|−x| − |y|"),
        (r"\hat{p}_{ij}(u)", "p\u0302_ij(u)"),
    ],
)
def test_text_is_unambiguous_terminal_maths(latex, text):
    assert to_text(read_formula(latex)) == text


@pytest.mark.parametrize(
    ("value", "latex"), [("-2/3", r"-\frac{2}{3}"), ("0.99", "0.99"), ("1e-20", "0." + "0" * 19 + "1")]
)
def test_numbers_print_exactly(value, latex):
    assert to_latex(num(Fraction(value))) == latex


def test_a_huge_integer_prints():
    assert to_latex(num(10**5000)) == "1" + "0" * 5000


def test_mathml_has_the_structure_of_the_term():
    root = ElementTree.fromstring(to_mathml(read_formula(r"\frac{x_i^2}{\sqrt{n}}")))
    assert [element.tag for element in root.iter()] == ["math", "mfrac", "msubsup", "mi", "mi", "mn", "msqrt", "mi"]


@pytest.mark.parametrize("name", ["<script>a</script>", r'\text{<img src="x">}', r"\mathrm{</math>&}"])
def test_markup_in_a_name_stays_text(name):
    for node in (Sym(name), Opaque(name)):
        root = ElementTree.fromstring(to_mathml(node))
        assert all(element.tag.startswith("m") for element in root.iter())
        assert "<" in "".join(root.itertext())


def test_sympy_works_on_a_term_and_gives_back_its_symbols():
    bridge, term = Bridge(), read_formula(r"(E[X] + \alpha)^2 - E[X]^2")
    expanded = bridge.from_sympy(sympy.expand(bridge.to_sympy(term)))
    assert expanded is read_formula(r"2 \cdot E[X] \alpha + \alpha^2")


def test_a_maximum_under_a_sum_keeps_its_index():
    bridge = Bridge()
    total = bridge.to_sympy(read_formula(r"\sum_{j=1}^2 \max_v Q(j,v)")).doit()
    assert to_latex(bridge.from_sympy(total)) == r"\max_v Q(1, v) + \max_v Q(2, v)"


def test_sympy_relations_and_assumptions_become_formulas():
    x, k, n = sympy.Symbol("alpha_1", positive=True), *sympy.symbols("k n")
    bridge, relation = Bridge(), sympy.Le(sympy.Sum(k / 2, (k, 1, n)), 0.1 - 1 / x)
    formula = bridge.from_sympy(relation)
    assert to_latex(formula) == r"\sum_{k=1}^n \frac{k}{2} \le 0.1 - \frac{1}{\alpha_1}"
    assert formula.lhs.upper.sort is Sort.INTEGER
    assert list(map(to_latex, bridge.assumptions(relation))) == [r"\alpha_1 > 0"]


def test_matrices_do_not_commute_in_sympy():
    first, second = (to_sympy(Sym(name, sort=Sort.MATRIX)) for name in "AB")
    assert first * second != second * first


def test_a_tower_of_powers_is_not_worked_out():
    assert to_sympy(read_formula("9^{9^{9^9}}")).is_Pow


@pytest.mark.parametrize("value", ["x + 1", sympy.I, sympy.zeta(sympy.Symbol("s"))])
def test_text_and_unsupported_expressions_are_refused(value):
    with pytest.raises(ValueError, match=r"not a SymPy expression|not supported"):
        from_sympy(value)
