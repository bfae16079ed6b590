"""The moves between lines that authors leave to the reader, and the premises that each try is given."""

import pytest

from proofcheck.judging.claim.judge import judge

BOUND = r"Let $a, b > 0$. For any $u > 0$, $2ab \le u a^2 + b^2 / u$. "
NOISY = r"""Let $\eta > 0$ and $T \ge 1$. Let $d_t \ge 0$ and $h_t$ be random variables, and
$\mathcal{F}_t$ a filtration.
Suppose that $\mathbb{E}[d_{t+1} \mid \mathcal{F}_t] \le d_t - \eta h_t$ for every $t \ge 1$. Then """


def test_a_line_for_every_value_serves_at_the_one_that_is_chosen(verdicts):
    text = r"""**Lemma.** Let $X$ be a random variable with $E[X] = 0$ and $E[X^2] = 1$, and let $a > 0$.
Then $P(X \ge a) \le \frac{1}{1 + a^2}$.

*Proof.* Let $u \ge 0$. Then $P(X \ge a) \le \frac{E[(X+u)^2]}{(a+u)^2} = \frac{1 + u^2}{(a+u)^2}$.
Let $u = 1/a$. ∎"""
    assert verdicts(text) == ["proved"] * 3


@pytest.mark.parametrize("choice", ["Let $u = -1$.", "This is least for $u = -1$."])
def test_a_chosen_value_must_lie_in_the_range_of_the_line(verdicts, choice):
    assert verdicts(BOUND + choice + r" Then $2ab \le -a^2 - b^2$.")[-1] not in ("proved", "conditional")


def test_no_value_can_be_chosen_for_a_letter_that_a_hypothesis_ties_down(verdicts):
    text = r"Let $u > 0$ and suppose that $r \le u$. This is least for $u = 1$. Hence $r \le 1$."
    assert verdicts(text)[-1] != "proved"


def test_a_recurrence_of_conditional_means_is_averaged_and_summed(verdicts):
    assert verdicts(NOISY + r"$\sum_{t=1}^T \mathbb{E}[h_t] \le \mathbb{E}[d_1] / \eta$.") == ["proved"]
    assert verdicts(NOISY + r"$\sum_{t=1}^T \mathbb{E}[h_t] \le \mathbb{E}[d_T] / \eta$.") != ["proved"]


def test_a_sequence_of_step_sizes_is_taken_as_positive_only_as_a_need(report):
    (step,) = report(r"The descent is monotone, as $a_t - \eta_t g_t^2 \le a_t$.").steps
    assert step.verdict == "conditional"
    assert any(r"\eta_t > 0" in need for need in step.needs)


@pytest.mark.parametrize("said", [r"Let $\eta$ be real.", r"Let $\eta < 0$.", r"Let $\eta > -1$."])
def test_no_sign_is_supposed_of_a_number_whose_range_is_stated(verdicts, said):
    assert verdicts(said + r" The descent is monotone, as $a - \eta g^2 \le a$.")[-1] not in ("proved", "conditional")


def test_a_try_is_given_the_line_that_changes_what_the_step_changes_and_not_all_since(report):
    others = [rf"Next, $\eta\, {name}(x) \le {name}(y)$." for name in "pqrsw"]
    text = "\n\n".join([r"Let $\eta > 0$. Hence $f(x) \le g(x)$.", *others, r"So $\eta f(x) \le \eta g(x)$."])
    claims = []

    def recording(claim, **options):
        claims.append((claim, options))
        return judge(claim, **options)

    last = report(text, judge=recording).steps[-1]
    assert (last.verdict, last.rests_on) == ("proved", (1,))
    assert all(len(claim.givens) < 6 for claim, _ in claims if claim.goal is last.claim.goal)


def test_a_bound_on_a_symbol_of_doubtful_sort_is_conditional_and_commuting_it_is_not(verdicts):
    text = "Suppose that $A B = -B A$. Then "
    assert verdicts(text + r"$\|A + B\|^2 \ge 0$.") != ["unproved"]
    assert verdicts(text + "$(A + B)^2 = A^2 + 2 A B + B^2$.") == ["unproved"]


@pytest.mark.parametrize(
    ("bound", "verdict"), [(r"\|x_{k+1} - x_k\|^2", "conditional"), (r"\|x_{k+1}\|^2", "unproved")]
)
def test_an_undecided_lemma_for_all_vectors_serves_at_others(verdicts, bound, verdict):
    text = rf"""**Lemma 1.** Let $h : \mathbb{{R}}^d \to \mathbb{{R}}$ be the potential of the last lecture.
For all $u, v \in \mathbb{{R}}^d$, $$h(u) - h(v) \le \|u - v\|^2.$$

Let $x_k \in \mathbb{{R}}^d$. By Lemma 1, $$h(x_{{k+1}}) - h(x_k) \le {bound}.$$"""
    assert verdicts(text) == ["unproved", verdict]


@pytest.mark.parametrize("more", [r"$d_{i+1} = 2 d_i$ for all $i \ge 0$", r"$d_0 = 1$ and $d_1 = 2$"])
def test_a_second_equation_for_a_defined_sequence_constrains_what_it_is_defined_from(verdicts, more):
    text = r"Let $h_0, h_1, \ldots$ be real numbers with $h_0 = 0$. Define $d_i = h_{i+1} - h_i$. Suppose that "
    assert verdicts(f"{text}{more}. Then $h_2 = 3 h_1$.") == ["proved"]
