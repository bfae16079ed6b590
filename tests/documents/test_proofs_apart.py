"""A proof that stands apart from its theorem, as it does when a lemma comes between."""

THEOREM = r"""
\begin{theorem}\label{main}
Let $0 < q < 1$ and $n \ge 1$, and let $a_{k+1} = q a_k$ for $k \ge 1$. Then
\[ %s \]
\end{theorem}
%s
\begin{proof}[Proof of Theorem \ref{main}]
%s
\end{proof}
"""
ASIDE = r"\begin{lemma} $(1 + y)^2 \ge 4 y$. \end{lemma}"


def steps(report, claim, between, proof):
    found = report(THEOREM % (claim, between, proof), name="notes.tex").steps
    return [step for step in found if step.verdict != "assumed"]


def test_the_theorem_is_judged_from_its_proof(report):
    claim = r"\sum_{k=1}^n a_k^2 \le \frac{a_1^2}{1 - q^2}"
    proof = r"We have \[ a_k = q^{k-1} a_1, \] and so"
    proof += r"\[ \sum_{k=1}^n a_k^2 = a_1^2 \sum_{k=1}^n q^{2k-2} \le \frac{a_1^2}{1 - q^2}. \]"
    found = steps(report, claim, ASIDE, proof)
    assert [step.verdict for step in found] == ["proved"] * 5
    assert found[-1].line in found[0].uses_lines


def test_what_is_supposed_after_the_theorem_does_not_prove_it(report):
    claim = r"b_n \le c_n"
    for between, proof in [
        (r"Suppose that $b_n \le c_n - 1$.", r"We have \[ b_n \le c_n. \]"),
        (ASIDE, r"Suppose that $b_n \le c_n - 1$. Then \[ b_n \le c_n. \]"),
        (ASIDE, r"Let $c_n = b_n + 1$. Then \[ b_n \le c_n. \]"),
    ]:
        assert steps(report, claim, between, proof)[0].verdict != "proved"


def test_a_theorem_is_not_proved_by_its_own_corollary(report):
    corollary = r"\begin{corollary}\label{twice} \[ 2 b_n \le 2 c_n \] \end{corollary}"
    found = steps(report, r"b_n \le c_n", corollary, r"By Corollary \ref{twice}, \[ b_n \le c_n. \]")
    assert found[0].verdict != "proved"


def test_a_lemma_for_all_vectors_keeps_its_definition_in_its_proof(verdicts):
    text = r"""
\begin{lemma}
Then $\forall x, g \in \mathbb{R}^n$ and an update of the form $z = x - g$,
\[ \|z - x\|^2 \le 2 \|g\|^2 \]
\end{lemma}
\begin{proof}
\[ \|z - x\|^2 = \|g\|^2 \]
\end{proof}
"""
    assert verdicts(text, name="notes.tex") == ["proved", "proved"]


def test_a_chain_through_later_entries_still_gives_the_first(verdicts):
    text = r"""
\begin{theorem}
Let $0 < q < 1$ and $a_1 \ge 0$. Suppose that $a_{t+1} \le (1 - q) a_t$ for $t \ge 1$. Then
\[ a_{t+1} \le e^{-t q} a_1 \]
\end{theorem}
\begin{proof}
\[ a_{t+1} \le (1 - q) a_t \le (1 - q)^t a_1 \le e^{-t q} a_1 \]
\end{proof}
"""
    assert set(verdicts(text, name="notes.tex")) == {"proved"}
