from proofcheck.judging.claim.judge import judge
from proofcheck.judging.document.steps import judge_document
from proofcheck.reading.document.reader import read_text


def test_a_theorem_is_no_premise_of_its_own_proof(verdicts):
    text = r"**Theorem.** Let $x$ be real. Then $x^2 \ge x$." "\n\n" r"**Proof.** Clearly $x^2 - x \ge 0$."
    assert verdicts(text) == ["refuted", "refuted"]


def test_a_conclusion_after_given_and_a_display_is_no_hypothesis(verdicts):
    text = "**Theorem.** Given data\n\n$$y > 0 ,$$\n\nthe value is given by\n\n$$m = y + 1 .$$\n\n**Proof.** Omitted."
    assert verdicts(text) == ["unproved"]


def test_given_in_the_middle_of_a_theorem_does_not_suppose_it(verdicts):
    text = (
        r"**Theorem.** Let $X$ and $Y$ be random variables. The mean of $X$ given $Y$ is constant: $$E[X"
        r" \mid Y] = E[X].$$"
    )
    assert verdicts(text) in (["refuted"], ["suspect"], ["unproved"])


def test_an_event_that_is_named_is_not_supposed(verdicts):
    assert "proved" not in verdicts("Let $p$ be the probability of the event $Y = 1$. Then $Y^2 = 1$.")


def test_a_theorem_has_its_hypotheses_in_its_proof_and_nowhere_else(verdicts):
    text = r"""\begin{document}
\begin{lemma} If $x > 1$, then $x^2 > x$. \end{lemma}
\begin{proof} We have $x(x - 1) > 0$. \end{proof}
Let $x$ be real. Then $x(x - 1) > 0$.
\end{document}"""
    assert verdicts(text, "n.tex") == ["proved", "proved", "refuted"]


def test_what_a_proof_supposes_does_not_prove_its_theorem(verdicts):
    for supposed in ("Assume $x > 1$.", "Let $x = 2$.", "Let $x = y^2 + 1$.", "**Case 1:** $x > 1$."):
        text = f"**Theorem.** Let $x$ be real. Then $x^2 \\ge x$.\n\n**Proof.**\n\n{supposed} Then $x^2 \\ge x$."
        assert verdicts(text) == ["refuted", "proved"]


def test_a_definition_in_a_proof_cannot_smuggle_in_a_hypothesis(verdicts):
    assert verdicts("**Lemma.** Let $x$ be real. Then $x^2 > 0$.\n\n**Proof.** Define $y = 1/x$. Then $xy = 1$.") == [
        "refuted",
        "proved",
    ]


def test_a_lemma_is_used_later_at_other_terms(report):
    text = r"""**Lemma M.** Let $X$ and $Y$ be random variables and let $s > 0$ and $t > 0$.
If $E[X^2] \le s^2$ and $E[Y^2] \le t^2$, then $E[(X+Y)^2] \le (s+t)^2$.

**Proof.** Since $2stXY \le t^2 X^2 + s^2 Y^2$, we get $2st E[XY] \le t^2 E[X^2] + s^2 E[Y^2]$ and $E[XY] \le st$. ∎

Let $U$ and $V$ be random variables with $E[U^2] \le 4$ and $E[V^2] \le 9$. By Lemma M, $E[(U+V)^2] \le 25$."""
    assert {step.verdict.value for step in report(text).steps} == {"proved", "assumed"}


def test_an_undecided_lemma_does_not_outlive_a_hypothesis_that_was_not_understood(verdicts):
    text = (
        "**Lemma.** Let $m$ be the mean. Then $m \\le t$.\n\n**Proof.** Clear. ∎\n\nLet $a$, $b$ be real."
        " So $a \\le b$."
    )
    assert verdicts(text) == ["unproved", "refuted"]


def test_a_section_ends_its_hypotheses_but_a_setting_does_not(verdicts):
    text = (
        "## Setting\nLet $y > 0$.\n## Part 1\nLet $x > 0$. So $|x| = x$.\n## Part 2\nLet $x$ be real. So $|x| ="
        " x$ and $|y| = y$."
    )
    assert verdicts(text) == ["proved", "refuted", "proved"]


def test_each_case_has_its_own_hypothesis_and_the_conclusion_has_none(verdicts):
    text = (
        "Let $x$ be real.\n\nCase 1: $x \\ge 0$. Then $|x| = x$.\n\nCase 2: $x < 0$. Then $|x| ="
        " -x$.\n\nIn both cases $|x| \\ge x$ and $|x| = -x$."
    )
    assert verdicts(text) == ["proved", "proved", "proved", "refuted"]


def test_a_proof_by_contradiction_is_not_vacuous_and_does_not_leak(verdicts):
    text = (
        "Let $x > 0$. Suppose that $x + 1/x < 2$. Then $x^2 + 1 < 2x$, so $(x-1)^2 < 0$, a contradiction."
        " So $x + 1/x \\ge 2$. Also $x^2 < x$."
    )
    assert verdicts(text) == ["proved", "proved", "proved", "refuted"]


def test_an_induction_hypothesis_holds_for_one_index_only(verdicts):
    text = r"""Assume $a_{k+1} \le a_k + 1$. We use induction.

**Induction step.** Suppose that $a_k \le 0$. Then $a_{k+1} \le 1$ and $a_{k+1} \le 0$."""
    assert verdicts(text) == ["proved", "refuted"]


def test_an_induction_proves_its_conclusion_from_its_parts(verdicts):
    text = r"""**Claim.** Let $n \ge 0$ be an integer. Then $2^n \ge n + 1$.

**Proof.** **Base case** ($n = 0$). We have $2^n = n + 1$.

**Induction step.** Suppose that the claim holds for $n$. Then $2^{n+1} \ge 2(n+1) \ge n + 2$. ∎"""
    assert set(verdicts(text)) == {"proved"}


def test_rows_joined_by_arrows_are_implications(report):
    steps = report(
        "$$\\begin{aligned} & 2x + 3 = 7 \\\\\n\\implies & 2x = 4 \\\\\n\\implies & x = 3 \\end{aligned}$$"
    ).steps
    assert [step.verdict for step in steps] == ["assumed", "proved", "refuted"]
    assert steps[1].rests_on == (1,)


def test_iff_is_judged_in_both_directions(verdicts):
    assert verdicts(r"Let $x$ be real. $$x = 2 \iff 2x = 4 \iff x^2 = 4$$") == ["proved", "refuted"]


def test_a_premise_ends_with_its_arrows(verdicts):
    assert verdicts("Let $x$ be real. $$x > 1 \\implies x^2 > 1.$$\n\nNext, $x^2 > 1$.") == ["proved", "refuted"]


def test_a_line_that_uses_an_undecided_one_says_so(report):
    steps = report("$$\\sum_{i=1}^n x_i = n m.$$\nSo\n$$\\sum_{i=1}^n (x_i - m) = 0.$$").steps
    assert [(step.verdict, step.rests_on) for step in steps] == [("unproved", ()), ("proved", (1,))]


def test_a_slip_is_no_premise_and_lines_that_carry_it_point_back(report):
    text = "Let $a, b > 0$. Then\n$(a+b)^2 = a^2 + b^2$. So\n$2(a+b)^2 \\le 2a^2 + 2b^2$."
    assert [(step.verdict, step.follows_from) for step in report(text).steps[-2:]] == [
        ("refuted", None),
        ("refuted", 2),
    ]


def test_comments_mark_steps_as_assumed_or_ignored(report):
    text = (
        "Let $x$ be real.\n<!-- proofcheck: assume -->\n$$x^3 > 1$$\nSo $x > 1$.\nAnd $x < 0$. <!--"
        " proofcheck: ignore -->"
    )
    found = report(text)
    assert [(step.verdict, step.rests_on) for step in found.steps] == [("assumed", ()), ("proved", (3,))]
    assert [item.line for item in found.unchecked] == [5]


def test_a_mark_inside_a_display_covers_one_row(verdicts):
    text = "\\begin{align}\n2a &= 3a \\\\ % proofcheck: ignore\n&= 4a\n\\end{align}"
    assert verdicts(text, "n.tex") == ["refuted"]


def test_an_answer_cannot_mark_or_define_its_way_out():
    text = "$$x^2 \\le x$$ <!-- proofcheck: assume -->\n\n$$\\text{LHS} = x^2 + 1$$"
    document = read_text(text, givens=["x > 0"], targets=[r"(x+1)^2 \ge 1"], marks=False)
    assert [step.verdict for _, step in judge_document(document)] == ["refuted", "refuted"]


def long_document(lines):
    return "Let $x > 0$.\n\n" + "\n\n".join(f"So ${n} x + x \\ge {n} x$." for n in lines)


def claims_of(report, text):
    claims = []

    def recording(claim, **options):
        claims.append(claim)
        return judge(claim, **options)

    report(text, judge=recording)
    return claims


def test_a_claim_stays_small_however_long_the_document(report):
    assert max(len(claim.givens) + len(claim.lemmas) for claim in claims_of(report, long_document(range(60)))) <= 5


def test_an_edit_changes_only_the_claims_near_it(report):
    before = claims_of(report, long_document(range(60)))
    after = claims_of(report, long_document([*range(20), 99, *range(21, 60)]))
    assert 1 <= sum(claim not in before for claim in after) <= 5
