"""A relation that a sentence may assert is a step, and one that it only sets or names is none."""

import pytest


@pytest.mark.parametrize(
    "relation", [r"a_n \to 0", r"a \lesssim b", r"A \supseteq B", r"A \preccurlyeq B", r"a \nleq b", r"Z \sim \chi^2_k"]
)
def test_an_asserted_relation_that_is_not_interpreted_is_an_undecided_step(verdicts, relation):
    assert verdicts(f"Hence ${relation}$.") == ["unproved"]


@pytest.mark.parametrize("words", [r"As $n \to \infty$ nothing changes.", r"It maps $\mathbb{R}^n \to \mathbb{R}$."])
def test_an_arrow_that_only_qualifies_is_no_step(verdicts, words):
    assert verdicts(words) == []


def test_a_dotted_equals_sign_defines_in_running_text(verdicts):
    assert verdicts(r"Write $d \doteq a - b$. Then $d + b = a$.") == ["proved"]


@pytest.mark.parametrize(
    "words",
    [
        "The mean wait works out to $w = 3$.",
        "The best value turns out to be $w = 3$.",
        "Balancing the flows, the share of the first state is $w = 1/3$.",
    ],
)
def test_a_value_that_is_worked_out_is_not_assumed(report, words):
    assert [step.verdict for step in report(words).steps] == ["unproved"]


@pytest.mark.parametrize(
    "words",
    [
        "The step size is $w = 3$.",
        "The step size is chosen to be $w = 3$.",
        "For illustration we pick the curve $f(x) = x^2$.",
        "The other arm has been pulled $n \\ge 1$ times.",
        "There are $k$ arms, with losses $y_1, \\dots, y_k \\in [0,1]$.",
    ],
)
def test_a_setting_is_no_step(verdicts, words):
    assert verdicts(words) == []


@pytest.mark.parametrize(
    ("convention", "step"),
    [
        ("Indices wrap around.", r"\sum_{i=1}^n (x_{i+1} - x_i) = 0"),
        ("Square brackets denote the floor.", "[n + 1/2] = n"),
    ],
)
def test_a_step_is_not_accused_after_words_on_its_notation(verdicts, convention, step):
    assert verdicts(rf"{convention} Let $n \ge 1$ be an integer. Then $${step}.$$") == ["unproved"]


@pytest.mark.parametrize(
    "formula",
    [
        "{a = a + 1}",
        r"\boxed{a = a + 1}",
        r"\displaystyle{a = a + 1}",
        r"\mathbf{a = a + 1}",
        r"\color{red}{a = a + 1}",
        r"\underline{a = a + 1}",
        r"\begin{aligned} a &= a + 1 \end{aligned}",
    ],
)
@pytest.mark.parametrize("dollars", ["$", "$$"])
def test_a_relation_is_checked_inside_whatever_dresses_it(verdicts, formula, dollars):
    assert verdicts(f"Let $a$ be real. Then {dollars}{formula}{dollars}.") == ["refuted"]


def test_an_inline_relation_with_an_unclosed_bracket_is_unreadable(verdicts):
    assert verdicts("Hence $2 (a + 1 = 2a + 2$.") == ["unreadable"]


@pytest.mark.parametrize("system", [r"\begin{cases} # \end{cases}", r"\left\{ \begin{array}{l} # \end{array} \right."])
def test_the_rows_of_a_system_are_read_and_never_accused(verdicts, system):
    rows = system.replace("#", r"x + y = 3 \\ x - y = 1")
    assert verdicts(f"Suppose $${rows}$$ Then $x = 2$.") == ["proved"]
    assert verdicts(f"Let $x$ and $y$ be real. We get $${rows}$$") == ["unproved", "unproved"]


def test_a_relation_in_brackets_is_the_same_inside_the_dollars_and_outside(report):
    inside, outside = (report(f"Then $|x| = x$ {aside}.") for aside in ("$(x > 0)$", "($x > 0$)"))
    assert [step.verdict for step in inside.steps] == [step.verdict for step in outside.steps] == ["conditional"]


@pytest.mark.parametrize(
    "sentence",
    [
        r"Then {} $t \ge 1$, $t^2 \ge t$.",
        r"Then $t^2 \ge t$, {} $t \ge 1$.",
        r"Suppose $a_i > 0$ {} $i$. Then $a_1 a_2 > 0$.",
        r"Let $x > 1$. Then $x^2 \ge x$ {} $x$.",
    ],
)
def test_a_formula_that_is_only_a_quantifier_reads_as_its_words_do(verdicts, sentence):
    assert verdicts(sentence.replace("{} $", r"$\forall ")) == verdicts(sentence.format("for all"))


def test_a_name_with_a_standard_meaning_is_not_defined_by_a_claim(report):
    (step,) = report(r"Let $X$ be a random variable and $a$ a real number. Then $$\sigma_{aX} = a \sigma_X$$").steps
    assert step.verdict not in ("assumed", "proved")


def test_a_greek_word_before_its_noun_is_no_symbol(verdicts):
    assert verdicts(r"We need the beta function. Then $\beta (1 + 1) = 2 \beta$.") == ["proved"]


def test_an_index_may_be_drawn_uniformly(verdicts):
    text = r"Let $I$ be drawn uniformly from $\{1, \ldots, n\}$. Then $E[I] \ge 1$."
    assert verdicts(text)[-1] in ("proved", "conditional")


@pytest.mark.parametrize(("part", "verdict"), [("x^2", "proved"), ("2xy", "unproved")])
def test_what_a_brace_says_of_a_part_is_a_step(verdicts, part, verdict):
    row = rf"{part} + 1 = \underbrace{{{part}}}_{{\ge 0}} + 1"
    assert sorted(verdicts(f"Let $x$ and $y$ be real. Then $${row}.$$")) == sorted(["proved", verdict])


@pytest.mark.parametrize(("label", "verdict"), [("=: A", "proved"), ("A", "conditional")])
def test_a_brace_may_name_a_part(verdicts, label, verdict):
    text = rf"Let $x$ be real. Then $$x^2 + 1 = \underbrace{{x^2}}_{{{label}}} + 1.$$ Hence $A \ge 0$."
    assert verdicts(text) == ["proved", verdict]


@pytest.mark.parametrize("words", ["which by construction obeys", "which satisfies", "obeying"])
def test_what_is_said_of_a_symbol_after_its_definition_is_not_assumed(report, words):
    text = rf"Let $a$ be real. Define the clipped value $$J := \min(a, 1)$$ {words} $$J \ge a.$$"
    assert report(text).steps[-1].verdict not in ("assumed", "proved")


def test_a_relation_in_a_heading_is_listed_and_may_be_meant_below(report):
    found = report("## The case $x > 0$\n\nWe have $|x| = x$.")
    assert [each.source for each in found.unchecked] == ["x > 0"]
    assert [step.verdict for step in found.steps] == ["conditional"]


def test_a_function_may_be_defined_on_an_interval(verdicts):
    inside, outside = verdicts("Let $f(x) = x (1 - x)$ on $[0, 1]$. Then $f(1/2) = 1/4$. Also $f(2) = -2$.")
    assert inside == "proved" != outside


def test_two_brackets_may_be_redefined_in_one_sentence(verdicts):
    text = r"Write $\{x\}$ for the fractional part and $[x]$ for the integer part. Then $[7/2] = 3$."
    assert verdicts(text) == ["unproved"]
