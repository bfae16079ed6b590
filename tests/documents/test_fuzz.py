"""Any text gives a report or a clear error. Set PROOFCHECK_FUZZ to a number of examples for a longer run."""

import os
from dataclasses import replace
from pathlib import Path

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from proofcheck import Counterexample
from proofcheck.errors import UserError
from proofcheck.judging.document.steps import judge_document
from proofcheck.judging.verdicts import Judgement, NoEvidence
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.sequent import assume
from proofcheck.reading.document.reader import read_text
from proofcheck.terms import FALSE

PIECES = [
    *[
        r"$",
        r"$$",
        r"\[",
        r"\]",
        r"\(",
        r"\)",
        r"{",
        r"}",
        r"(",
        r")",
        r"[",
        r"]",
        r"&",
        r"\\",
        r"=",
        r"<",
        r"\le",
        r":=",
        r"\in",
        r"\sim",
        r"\implies",
        r"\iff",
        r"+",
        r"-",
        r"^",
        r"_",
        r"|",
        r",",
        r".",
        r":",
        r";",
        r"%",
        r"`",
        r"```",
        r"#",
        r"**",
        r"<!--",
        r"-->",
        r"x",
        r"a_k",
        r"1",
        r"0.33",
        r"β",
        r"≤",
        r"⇒",
        r"∎",
    ],
    *[
        r"\begin{align}",
        r"\end{align}",
        r"\begin{proof}",
        r"\end{proof}",
        r"\begin{lemma}",
        r"\end{lemma}",
        r"\begin{cases}",
        r"\end{cases}",
        r"\underbrace{x}_{\ge 0}",
        r"\boxed{",
        r"\forall",
        r"\to",
        r"\text{(since $x > 0$)}",
        r" takes the value $1$ with probability $p$ ",
        r" on $[0, 1]$ ",
        r", which ",
        r"\section",
        r"\item",
    ],
    *[
        r"\newcommand",
        r"\def",
        r"\let",
        r"\f",
        r"#1",
        r"\text",
        r"\text{",
        r"\tag",
        r"\label",
        r"\vdots",
        r"\input",
        r"\frac",
        r"\sum_i",
        r"E[X]",
        r"\textbf",
        r"\footnote",
        r"LHS",
    ],
    *[
        "Let",
        "be",
        "an integer",
        "the mean",
        "where",
        "for all",
        "for some",
        "If",
        "then",
        "and",
        "or",
        "so",
        "Define",
        "Suppose",
        "such that",
        "is",
        "implies",
        "with",
    ],
    *[
        "**Lemma.**",
        "**Proof.**",
        "Case 1:",
        "Base case.",
        "Induction step.",
        "WLOG",
        "a contradiction",
        "we want to show",
        "the claim holds",
        "H1.",
    ],
    *[
        r"$x > 0$",
        r"$x$",
        r"$y = x$",
        r"$a_k \le a_{k+1}$",
        r"$= 2x$",
        r"$$x^2 \ge 0$$",
        r"$\iff x < 1$",
        r"$\implies y > 0$",
        r"$f(t) = t$",
        r"$i^*$",
    ],
    *[
        "\n",
        "\n\n",
        "\n## A\n",
        "<!-- proofcheck: assume -->",
        "% proofcheck: ignore\n",
        "\ufeff",
        "e\u0301",
        "\U000f0001",
    ],
]
SAMPLES = [path.read_text(encoding="utf-8") for path in sorted((Path(__file__).parent / "errata").glob("*.md"))]
scraps = st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SAMPLES))
    at = draw(st.integers(0, len(text)))
    return text[:at] + draw(scraps) + text[at + draw(st.integers(0, 20)) :]


@seed(int(os.environ.get("PROOFCHECK_FUZZ", 1)))
@settings(
    max_examples=int(os.environ.get("PROOFCHECK_FUZZ", 100)),
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(scraps | damaged(), st.sampled_from([".md", ".tex"]), st.booleans(), st.randoms(use_true_random=False))
def test_any_text_gives_steps_in_place_or_a_clear_error(text, suffix, answer, random):
    def any_verdict(claim, **_):
        stated = (*claim.givens, *claim.lemmas)
        certificates = [
            Certificate(replace(claim, givens=(*claim.givens, *granted)), assume(goal))
            for goal, granted in [(claim.goal, [claim.goal]), (FALSE, [FALSE]), (claim.goal, [])]
            if goal is not FALSE or granted
        ]
        evidence = random.choice([*certificates, Counterexample(values={}), NoEvidence.UNPROVED])
        return Judgement(evidence=evidence, used=stated)

    try:
        document = read_text(text, suffix, targets=["x > 0"] * answer)
    except UserError:
        return
    for _, step in judge_document(document, judge=any_verdict):
        assert 1 <= step.line <= text.count("\n") + 1
