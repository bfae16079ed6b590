"""Each way of writing is held against a plain spelling of what it means."""

import pytest

from proofcheck.reading.claims import read_claim
from proofcheck.reading.formula import Symbols, Unreadable
from proofcheck.terms import Opaque, Sym, symbol_names, unfold, variables, walk
from proofcheck.terms.latex import to_latex

RANDOM = r"X, Y \text{ are random variables}"
VECTORS = r"x, y \in \mathbb{R}^n"


def meaning(latex, *context, **options):
    return to_latex(unfold(Symbols([*context, latex], **options).term(latex)))


def readings(latex, *given):
    (link,) = read_claim(f"{latex} = 0", given)
    return [to_latex(claim.goal.lhs) for claim in link.claims]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\tfrac12\bigl(a \cdot b\bigr)", r"\frac{1}{2} (a b)"),
        (r"t^\frac{3}{2}", r"t^{\frac{3}{2}}"),
        (r"-a^2", r"-a^2"),
        (r"k(k+1) + a(1-b)^2 + a", r"k (k + 1) + a (1 - b)^2 + a"),
        (r"{n \choose k} + {a \over b}", r"\binom{n}{k} + \frac{a}{b}"),
        (r"{b_0}^{a}", r"b_0^a"),
        (r"\log^2 N \log_2 n", r"\log^2(N) \frac{\log(n)}{\log(2)}"),
        (r"\sin 2x \cos y", r"\sin(2 x) \cos(y)"),
        (r"\ln x \, y", r"\log(x) y"),
        (r"\log (n-1)!", r"\log((n - 1)!)"),
        (r"\mathrm{exp}\left[x\right] + \exp{x + 1}", r"\exp(x) + \exp(x + 1)"),
        (r"\sin^{-1} x", r"\arcsin(x)"),
        (r"|a| b |c|", r"|a| b |c|"),
        (r"||a| - |b||", r"\left| |a| - |b| \right|"),
        (r"|x - 2|y||", r"\left| x - 2 |y| \right|"),
        (r"\min\{1, u\} + (u)_+", r"\min(1, u) + \max(u, 0)"),
        (r"\sum_{k=1}^n 2k + 3", r"\sum_{k=1}^n 2 k + 3"),
        (r"\sum\limits_{k \ge 0} q^k", r"\sum_{k=0}^\infty q^k"),
        (r"\sum_{1 \le i < j \le n} a_{ij}", r"\sum_{i=1}^n \sum_{j=i + 1}^n a_{ij}"),
        (r"\prod_i a_i \prod_i b_i", r"\left( \prod_i a_i \right) \prod_i b_i"),
        (r"\sum_{\substack{j=1 \\ j \ne K}}^n 1", r"\sum_{j=1}^n \mathbb{1}(j \ne K)"),
        (r"{\rm exp}(x)", r"\exp(x)"),
        (r"\max v", r"\max_i v_i"),
        (r"\max v_i", r"\max_i v_i"),
        (r"\underset{j}{\max} \, v_j", r"\max_j v_j"),
        (r"1 + \rho + \cdots + \rho^{k-1}", r"\sum_{i=0}^{k - 1} \rho^i"),
        (r"c + x_1 + \dots + x_n", r"c + \sum_{i=1}^n x_i"),
        (r"1 + 3 + \ldots + (2n-1)", r"\sum_{i=1}^n (2 i - 1)"),
        (r"1 \cdot 2 \cdots n", r"\prod_{i=1}^n i"),
        (r"1 + x + x^2 + \cdots", r"\sum_{i=0}^\infty x^i"),
        (r"\underbrace{(1 - b)}_{\text{small}} c", r"(1 - b) c"),
        (r"\int_0^1 x + t \, dt", r"\int_0^1 (x + t) \, \mathrm{d}t"),
        (r"\varepsilon", r"\epsilon"),
        ("α·β² − √(x+1) + ½ xᵢ", r"\alpha \beta^2 - \sqrt{x + 1} + \frac{1}{2} x_i"),
        ("p\u0302 + \u1e7d + v\u0303", r"\hat{p} + \tilde{v} + \tilde{v}"),
        ("a*b**2 + sqrt(x) + alpha + x^(k+1) + e^-x", r"a b^2 + \sqrt{x} + \alpha + x^{k + 1} + e^{-x}"),
        ("max_i |v_i − w_i|", r"\max_i |v_i - w_i|"),
    ],
)
def test_scalar_notation(written, meant):
    assert meaning(written) == meant


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("𝔼[(X+Y)²]", r"\mathbb{E}[(X + Y)^2]"),
        (r"\mathbb{E}X^2 + \mathbb{E}(X+Y)^2", r"\mathbb{E}[X^2] + \mathbb{E}[(X + Y)^2]"),
        (r"\mathrm{E}(X)^2", r"\mathbb{E}[X]^2"),
        (r"E[|X| | Y]", r"\mathbb{E}[|X| \mid Y]"),
        (r"E\left[\left. X \right| Y\right]", r"\mathbb{E}[X \mid Y]"),
        (r"Var(X)", r"\mathbb{E}[(X - \mathbb{E}[X])^2]"),
        (r"\Pr(|X| > a | Y)", r"\mathbb{E}[\mathbb{1}(|X| > a) \mid Y]"),
        (r"\mathbf{1}_{X = j}", r"\mathbb{1}(X = j)"),
        (r"I^2 + E^2", r"I^2 + E^2"),
    ],
)
def test_chance_notation(written, meant):
    assert meaning(written, RANDOM) == meant


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\|x - c y\|_1", r"\sum_{i=1}^n |x_i - c y_i|"),
        (r"||x||_2", r"\sqrt{\sum_{i=1}^n x_i^2}"),
        (r"2 x^T y", r"2 \sum_{i=1}^n x_i y_i"),
        (r"|x^\top y|", r"\left| \sum_{i=1}^n x_i y_i \right|"),
        (r"\| \|y\|_1 x \|_\infty", r"\max_{1 \le i \le n} \left| \left( \sum_{i=1}^n |y_i| \right) x_i \right|"),
        (r"\|x_i y\|_1", r"\sum_{j=1}^n |x_i y_j|"),
    ],
)
def test_vectors_become_their_entries(written, meant):
    assert meaning(written, VECTORS) == meant


def test_a_sup_norm_runs_over_every_slot_left_out():
    assert meaning(r"\|Q_k - Q^*\|_\infty", "Q_k(s,a) = Q^*(s,a)") == r"\max_i \max_j |Q_k(i, j) - Q^*(i, j)|"


@pytest.mark.parametrize(
    ("written", "both"),
    [
        ("a/bc", [r"\frac{a}{b} c", r"\frac{a}{b c}"]),
        (r"\log x y", [r"\log(x) y", r"\log(x y)"]),
        ("f(x+1)", ["f(x + 1)", r"f \cdot (x + 1)"]),
        (r"\prod_i x_i c", [r"\prod_i (x_i c)", r"\left( \prod_i x_i \right) c"]),
        (r"\|x\|", [r"\|x\|_2", r"\|x\|_\infty"]),
        (r"2\frac12", [r"2 \cdot \frac{1}{2}", r"2 + \frac{1}{2}"]),
        (r"\log(x+1)^2", [r"\log^2(x + 1)", r"\log((x + 1)^2)"]),
    ],
)
def test_real_ambiguity_gives_both_readings(written, both):
    assert readings(written) == both


def test_use_elsewhere_settles_call_or_product():
    assert readings("f(x+1)", "f(0) = 1") == ["f(x + 1)"]
    assert readings("f(x+1)", "2 f > x") == [r"f \cdot (x + 1)"]


@pytest.mark.parametrize(
    "written",
    [r"1 + 2 + 4 + \dots + n", r"x_1 + x_3 + \dots + x_n", r"\lim_{n \to \infty} a_n", r"\prod_{i \ne j} a_{ij}",
     r"\mathrm{KL}[P || Q]", r"A \cup B", r"\sup_\theta \theta^2", r"\frac{dy}{dx}"],
)  # fmt: skip
def test_what_is_not_plain_is_opaque(written):
    assert isinstance(Symbols([written]).term(written), Opaque)


def test_a_mean_given_a_value_is_one_under_another_distribution():
    (condition,) = Symbols([r"E[X \mid Y = y]"]).term(r"E[X \mid Y = y]").given
    assert isinstance(condition, Opaque)


def test_equal_opaque_notation_is_equal_and_shows_what_it_depends_on():
    texts = [r"p(y_i | \theta)", r"p\left( y_i \mid \theta \right)", r"p(\theta | y_i)"]
    first, second, third = map(Symbols(texts, document=True).term, texts)
    assert first is second
    assert first.args[-1] is not third.args[-1]
    assert {"y", "i", r"\theta"} <= symbol_names(first)


def test_a_script_on_a_sign_is_not_dropped():
    (link,) = read_claim(r"x \le_{\mathrm{st}} x")
    assert r"\mathrm{st}" in link.claim.goal.lhs.template


def test_policies_and_transitions_are_families():
    (link,) = read_claim(r"\sum_{s'} P(s' \mid s, a) \pi(a|s) = \pi(a|s)", [r"\sum_{s'} P(s'|s,a) = 1"])
    assert to_latex(link.claim.givens[0]) == r"\forall s: \forall a: \sum_{s'} P(s' \mid s, a) = 1"
    assert isinstance(link.claim.goal.rhs, Sym)


def test_a_member_of_a_set_is_not_its_number():
    term = Symbols([text := r"\sum_{x \in \mathcal{X}} x \, p_x"]).term(text)
    member, weight = term.body.factors
    assert isinstance(member, Opaque)
    assert weight.args == (term.index,)


def test_a_derivative_is_opaque_where_a_symbol_depends_on_its_variable():
    text = r"\frac{d}{dx} (x y)"
    assert not isinstance(Symbols([text], document=True).term(text), Opaque)
    assert isinstance(Symbols([text, "y = z^2", "z = x + 1"], document=True).term(text), Opaque)


@pytest.mark.parametrize(
    ("context", "first", "second"),
    [
        (r"A, B \in \mathbb{R}^{n \times n}", "A B", "B A"),
        (r"X^\mathrm{T} X", "U V", "V U"),
        (r"\mathbf{A} = \mathbf{B}", r"\mathbf{A} \mathbf{B}", r"\mathbf{B} \mathbf{A}"),
        (r"X^\top X", r"(A \otimes B) X", r"X (A \otimes B)"),
        (r"X^\top X", "A(t) B(t)", "B(t) A(t)"),
        (r"X^\top X", r"\mathbf{P} X", r"X \mathbf{P}"),
        (r"\operatorname{tr}(A)", "x y^T", "y^T x"),
    ],
)
def test_matrices_never_commute(context, first, second):
    symbols = Symbols([context, first, second], document=True)
    for text in (first, second):
        assert "matmul" in {getattr(node, "function", None) for node in walk(symbols.term(text))}


def test_norms_of_what_is_not_understood_stay_apart():
    assert meaning(r"\|x \odot y\|_1", VECTORS) != meaning(r"\|x \odot y\|_2", VECTORS)


def test_b_is_the_beta_function_only_beside_gamma():
    assert meaning("B(a,b)") == "B(a, b)"
    assert meaning("B(a,b)", r"\Gamma(a)") == r"\frac{\Gamma(a) \Gamma(b)}{\Gamma(a + b)}"


def test_bars_around_a_matrix_are_its_determinant():
    assert meaning(r"|\Sigma|", r"x^\top \Sigma^{-1} x", document=True) == r"\det(\Sigma)"


def random_names(*texts):
    symbols = Symbols(texts, document=True)
    formula = symbols.read(texts[-1])[0].formula
    return {node.name for node in walk(formula) if isinstance(node, Sym) and node.random}, symbols.guessed


def test_in_a_document_what_is_averaged_is_random_unless_known_to_be_constant():
    assert random_names("E[X] = 0", "E[X w] + w = 0") == ({"X", "w"}, {"w"})
    assert random_names("w > 0", "E[X w] + w = 0") == ({"X"}, set())
    assert random_names("E[aX + b] = a E[X] + b") == ({"X"}, set())
    assert random_names("m = E[X]", "E[X - m] + m = 0") == ({"X"}, set())
    assert random_names("E[X] = 0", "Y = X + 1", "Y > 0")[0] == {"Y"}


def test_hidden_arguments_are_filled_in_and_may_be_written_out():
    symbols = Symbols(["W_k = r(i,u)", "W_k(i,u)"], document=True, hidden={"W_k": "i, u"})
    assert symbols.term("W_k") is symbols.term("W_k(i,u)")
    assert [letter.name for letter in variables(symbols.term("W_k"))] == ["i", "u", "k"]


def test_two_epsilons_differ_when_both_are_declared_or_stand_in_one_formula():
    assert readings(r"\varepsilon", r"\epsilon > 0") == [r"\epsilon"]
    assert readings(r"\varepsilon", r"\epsilon > 0", r"\varepsilon > 0") == [r"\varepsilon"]
    assert readings(r"\epsilon - \varepsilon") == [r"\epsilon - \varepsilon"]


@pytest.mark.parametrize(
    ("written", "offset", "cause"),
    [
        ("a = (1 + b", 4, "never closed"),
        (r"3 = 3\sqrt(5)", 10, "braces"),
        (r"a = \foo b", 4, r"\foo is not known"),
        ("a = b +", 6, "missing after"),
        ("a = 1 000", 6, "two numbers"),
        ("a = x^2^3", 7, "second ^"),
        ("a = |b", 4, "do not pair"),
        ("a = 1e-3", 4, "10^{-3}"),
        ("a = loss", 4, "looks like a word"),
        ("a < 1,000", 5, "comma between digits"),
        (r"a = 0,5 \le b", 5, "comma between digits"),
        ("a = b @ c", 6, "'@'"),
        ("a + b", 0, "no relation"),
        (r"a = 1 \quad \text{(if a is odd)}", 0, "state a condition as a given"),
    ],
)
def test_a_fault_has_a_place_and_a_cause(written, offset, cause):
    with pytest.raises(Unreadable) as caught:
        read_claim(written)
    assert (caught.value.offset, cause in caught.value.reason) == (offset, True)


@pytest.mark.parametrize(
    "written",
    ["(" * 5000 + "x" + ")" * 5000, "|" * 60 + "x" + "|" * 60, "|" * 60, "|x" * 3000, "-" * 5000 + "x", "9" * 5000,
     r"\log" * 4000 + " x", "x" + "/x" * 5000, "x^{" * 500 + "x" + "}" * 500, r"\hat" * 500 + " x",
     r"\sum_i " * 500 + "x", "Var(" * 40 + "X" + ")" * 40, "x + " * 20_000 + "x",
     r"\mathrm{" * 2000, "a," * 5000 + "a", r"\neg " * 3000 + "x", "(f)" + "(x)" * 3000],
    ids=lambda text: text[:8],
)  # fmt: skip
def test_input_past_a_limit_is_refused_by_name(written):
    with pytest.raises(Unreadable, match=r"the limit|at most \d+|is not known"):
        read_claim(f"{written} = 1")
