"""Notation that means something other than a real variable never earns a verdict about real variables."""

import pytest

from proofcheck import check, check_file


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (r"z^2 \ge 0", r"z \in \mathbb{C}", "unproved"),
        (r"|z|^2 = z^2", r"z \text{ is complex}", "unproved"),
        (r"\sqrt{z^2} = |z|", r"w, z \in \mathbb{C}", "unproved"),
        (r"(z + w)^2 = z^2 + 2 z w + w^2", r"z, w \in \mathbb{C}", "proved"),
        (r"x^2 \ge 0", r"z \in \mathbb{C}", "proved"),
        (r"p q = q p", r"p, q \in \mathbb{H}", "unproved"),
    ],
)
def test_a_proof_about_other_numbers_stands_only_if_it_holds_in_every_field(claim, given, verdict):
    assert check(claim, [given]).verdict == verdict


def test_an_equation_that_needs_the_order_of_the_reals_is_not_proved_of_complex_numbers():
    assert check("z = 0", ["z^2 + w^2 = 0"]).verdict == "proved"
    assert check("z = 0", ["z^2 + w^2 = 0", r"z, w \in \mathbb{C}"]).verdict == "unproved"


@pytest.mark.parametrize(
    ("opening", "verdict"),
    [
        ("Let $a, b$ be elements of a group.", "unproved"),
        ("Let $G$ be a finite group, and take $a, b \\in G$.", "unproved"),
        ("Let $a$ and $b$ be linear operators.", "unproved"),
        ("Let $a, b$ be quaternions.", "unproved"),
        ("Let $a, b$ be two prices.", "proved"),
    ],
)
def test_factors_are_commuted_only_where_the_text_allows(tmp_path, opening, verdict):
    (page := tmp_path / "page.md").write_text(f"{opening} Then $$(a + b)(a - b) = a^2 - b^2.$$")
    assert check_file(page).steps[-1].verdict in (verdict, verdict.replace("unproved", "conditional"))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\sum_{i=1}^n (x_i - \bar{x}) = 0", []),
        (r"\dot{x} = 2 t", ["x = t^2"]),
        (r"y' = 2 x", ["y = x^2"]),
        (r"x_{\min} \le x_{\max}", []),
        (r"\delta_{ij} = \delta_{ji}", []),
        (r"|e^{i t}| = 1", []),
        (r"\sigma(X)^2 = \operatorname{Var}(X)", []),
        (r"P(A B) \le P(A)", []),
        (r"P(A') = 1 - P(A)", []),
        (r"\sum_x P(X = x) = 1", []),
        (r"A A^{-1} = I", []),
        (r"E[E[X \mid \mathcal{F}_{k+1}] \mid \mathcal{F}_k] = E[X \mid \mathcal{F}_k]", []),
        (r"E[X Y] = Y E[X]", []),
    ],
)
def test_a_claim_that_a_custom_would_rescue_is_only_suspect(claim, given):
    assert check(claim, given).verdict == "suspect"


def test_a_custom_gives_way_to_a_given():
    mean = r"\bar{x} = \frac{1}{n} \sum_{i=1}^n x_i"
    assert check(r"\sum_{i=1}^n (x_i - \bar{x}) = 1", [mean]).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "holds"),
    [
        (r"E[X \mid \sigma(X)] = X", [], True),
        (r"E[X Y \mid \mathcal{G}] = X Y", [r"\mathcal{G} = \sigma(X, Y)"], True),
        (r"E[X Z \mid \mathcal{G}] = X Z", [r"\mathcal{G} = \sigma(X, Y)"], False),
        (r"E[Z \mid \mathcal{G}] = E[Z]", [r"\mathcal{G} = \sigma(X)"], False),
    ],
)
def test_a_sigma_algebra_holds_its_generators_and_no_more(claim, given, holds):
    assert (check(claim, given).verdict == "proved") is holds


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"E[Z \mid \mathcal{F}] = E[Z]", []),
        (r"(AB)^T = A^T B^T", []),
        (r"\operatorname{tr}(ABC) = \operatorname{tr}(BAC)", []),
        (r"\mathbf{A} \mathbf{B} = \mathbf{B} \mathbf{A}", []),
        (r"\vec{a} \times \vec{b} = \vec{b} \times \vec{a}", []),
        (r"A B = B A", [r"A, B \in SO(3)"]),
        (r"A B = B A", [r"A, B \succ 0"]),
        (r"(A - B) + B = A", [r"A, B \subseteq \Omega"]),
        (r"\frac{\Delta y}{\Delta x} = \frac{y}{x}", []),
        (r"E[X_T] = E[X_0]", ["E[X_k] = E[X_0]", r"T \text{ is a stopping time}"]),
        (r"e > 0", [r"e = y - \hat{y}"]),
        (r"\pi > 1", [r"\pi \in (0, 1)"]),
        (r"\pi > 1", [r"P(X = 1) = \pi"]),
    ],
)
def test_a_false_step_is_not_proved_by_taking_its_symbols_for_fixed_real_numbers(claim, given):
    assert check(claim, given).verdict in ("unproved", "suspect", "refuted")


def test_an_event_may_be_declared_a_subset():
    assert check(r"P(A \cap B) \le P(A)", [r"A, B \subseteq \Omega"]).verdict == "proved"


@pytest.mark.parametrize("text", [r"Let $0 < x < \pi$. Then $$\sin x > 0.$$", r"Let $x \ge e$. Then $$\log x \ge 1.$$"])
def test_a_constant_that_bounds_a_variable_stays_a_constant(tmp_path, text):
    (page := tmp_path / "page.md").write_text(text)
    assert check_file(page).steps[-1].verdict == "proved"


def test_a_maximum_over_t_is_not_taken_over_integers_unless_t_is_an_index():
    assert check(r"\max_{0 < t < 2} (t - t^2) \le 0").verdict == "unproved"
    assert check(r"\max_{1 \le t \le n} x_t \ge x_1", [r"n \ge 1"]).verdict == "proved"
