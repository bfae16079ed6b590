"""What LaTeX's structure becomes in a page's prose."""

import pytest


@pytest.mark.parametrize(
    ("preamble", "name", "arguments", "label"),
    [
        ("", "lemma", r"[Descent]\label{l:d}", r"Lemma (Descent)\label{l:d}"),
        (r"\newtheorem{main}[equation]{Main Theorem}", "main", "", "Theorem"),
        (r"\newtheorem*{aside}{Digression}", "aside", "", "Remark (Digression)"),
        (r"\declaretheorem[name=Corollary]{next}", "next", "", "Corollary"),
        (r"\newtcbtheorem{boxed}{Lemma}{colback=red}{lem}", "boxed", "{Key}{k}", r"Lemma (Key)\label{lem:k}"),
        (r"\newenvironment{ex}[1]{\par\noindent{\bf Exercise #1.}}{\par}", "ex", "{4}", "Exercise (4)"),
        (r"\newenvironment{wrapped}{\begin{claim}}{\end{claim}}", "wrapped", "", "Claim"),
        ("", "restatable", "[Rate]{theorem}{rate}", "Theorem (Rate)"),
        ("", "block", "{Lemma 2}", "Lemma (2)"),
    ],
)
def test_each_theorem_like_environment_is_a_labelled_block(latex, preamble, name, arguments, label):
    read = latex(rf"\begin{{{name}}}{arguments} $x$ \end{{{name}}}", preamble)
    assert read.lines == [f"<**{label}.** $x$", "[end]"]


def test_an_author_s_own_proof_ends_as_a_proof(latex):
    read = latex(r"\begin{why}$x$\end{why}", r"\newenvironment{why}{\emph{Proof:}}{\hfill$\Box$}")
    assert read.lines == ["<**Proof.** $x$", "[qed]"]


def test_an_unknown_environment_or_command_keeps_its_text(latex):
    read = latex(r"\begin{fancy}[wide] Caf\'e~\shout{loud} $x$ \end{fancy} by \eqref{e:1}")
    assert read.text == r"Café \shout loud $x$ by \eqref{e:1}"


def test_headings_keep_their_level_when_a_class_restyles_them(latex):
    read = latex(
        r"\chapter{A} \section*[b]{On\\ $x$} \subsection{C}", r"\renewcommand\section{\@startsection{section}}"
    )
    assert (read.lines, read.formulas) == (["# A", "## On $x$", "### C"], [])


def test_a_frame_is_a_heading(latex):
    body = r"\begin{frame}[t]{One} a \end{frame} \begin{frame}\frametitle{Two} b\pause \end{frame} \frame{c}"
    assert latex(body).lines == ["##### One", "a", "##### Two", "b", "##### Frame", "c"]


def test_lists_show_their_nesting_and_their_end(latex):
    body = r"\begin{itemize}\item<2-> a \begin{enumerate}[(i)]\item[(b)] c\end{enumerate}\item d\end{itemize} e"
    assert latex(body).lines == ["- a", "  - **(b)** c", "- d", "[end of list]", "e"]


def test_footnotes_and_captions_are_asides(latex):
    assert latex(r"So\footnote{If $x$.} it is. \caption[s]{Of $y$}").text == "So[aside If $x$.] it is. [aside Of $y$]"


@pytest.mark.parametrize(
    "body",
    [
        r"\begin{tabular}{c|c} $n$ & b \\ \hline \end{tabular}",
        r"\begin{algorithmic}[1] \State $n$ \end{algorithmic}",
        r"\begin{tikzpicture} \node at (0,0) {$n$}; \end{tikzpicture}",
    ],
)
def test_tables_programs_and_pictures_list_their_formulas(latex, body):
    read = latex(f"{body} $y$")
    assert [(each.text.chars, each.listed) for each in read.maths] == [("n", True), ("y", False)]


def test_words_between_rows_are_prose(latex):
    read = latex(r"\begin{align} a &= b \intertext{and if $c$,} &= d \end{align}")
    assert read.text == r"$\begin{align}a&=b$ and if $c$, $&=d\end{align}$"


def test_a_dollar_inside_text_does_not_end_a_formula(latex):
    assert latex(r"$a \text{ if {\bf so} $b$}$ and $c$").formulas == [r"a\text{if{\bfso}$b$}", "c"]
