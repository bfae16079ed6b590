import json
import unicodedata

import pytest

TRUE, FALSE = "(a+b)^2 = a^2 + 2ab + b^2", "(a+b)^2 = a^2 + b^2"


def latex(body, preamble=""):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


@pytest.mark.parametrize(
    "wrapper",
    [
        "$%s$",
        "$$%s$$",
        r"\(%s\)",
        r"\[%s\]",
        "```math\n%s\n```",
        "So $$%s$$ holds.",
        "$`%s`$",
        "> $$\n> %s\n> $$",
        "So %s here.",
    ],
)
def test_each_markdown_delimiter_is_read(verdicts, wrapper):
    assert verdicts(wrapper % TRUE + "\n\n" + wrapper % FALSE) == ["proved", "refuted"]


@pytest.mark.parametrize("name", ["align", "align*", "eqnarray", "gather", "multline", "alignat}{2", "flalign"])
def test_each_environment_gives_a_step_for_each_sign(report, name):
    rows = "(a+b)^2 &= (a+b)(a+b) \\\\\n&= a^2 + ab \\\\\n&\\quad + b^2"
    steps = report(latex(f"\\begin{{{name}}}\n{rows}\n\\end{{{name.split('}')[0]}}}"), "n.tex").steps
    assert [(step.line, step.verdict) for step in steps] == [(5, "proved"), (6, "refuted")]


def test_columns_of_an_alignment_are_separate_statements(verdicts):
    assert verdicts(r"\begin{align} a+a &= 2a & b b &= b^2 \end{align}") == ["proved", "proved"]


def test_a_chain_runs_on_across_displays_and_inline_formulas(verdicts):
    assert (
        verdicts("$$(a+b)^2$$\n\n$$= a^2 +$$\n\n$$2ab + b^2$$\n$\\ge 2ab$ (as squares are not negative) $= 2ba$")
        == ["proved"] * 3
    )


def test_reasons_and_decorations_are_no_part_of_a_formula(verdicts):
    rows = (
        r"(a+b)^2 &\overset{(1)}{=} \underbrace{a^2 + b^2}_{s} + 2ab && \text{(since } ab = ba \text{)} \\"
        r" &\ge 2ab & \text{by squares}"
    )
    assert verdicts(rf"$$\begin{{aligned}}{rows}\end{{aligned}}$$") == ["proved", "proved"]


def test_tags_and_labels_name_steps(report):
    steps = report(rf"$${TRUE} \label{{eq:square}}$$ $$a - a = 0 \label{{zero}} \tag{{A}}$$").steps
    assert [step.id for step in steps] == ["eq:square", "A"]


def test_front_matter_comments_code_and_prices_are_not_mathematics(verdicts):
    text = (
        f"---\ntitle: ${FALSE}$\n---\n<!-- ${FALSE}$ -->\n```python\nx = x + 1\n```\nIt costs $5 or $10."
        f" Use `${FALSE}$`.\n\n${TRUE}$"
    )
    assert verdicts(text) == ["proved"]


def test_an_assignment_set_as_code_is_never_refuted(verdicts):
    assert "refuted" not in verdicts("```\ni = i + 1\n```")


def test_latex_comments_and_the_preamble_are_skipped(verdicts):
    body = f"% ${FALSE}$\n50\\% of ${TRUE}$ % ${FALSE}$\n\\begin{{verbatim}}${FALSE}$\\end{{verbatim}}"
    assert verdicts(latex(body, f"\\title{{${FALSE}$}}"), "n.tex") == ["proved"]


@pytest.mark.parametrize(
    ("preamble", "formula"),
    [
        (r"\newcommand{\sq}[1]{\left(#1\right)^2}", r"\sq{a+b} = a^2 + 2ab + b^2"),
        (r"\newcommand*\pw[2][2]{#2^{#1}}", r"\pw{a} a = \pw[3]{a}"),
        (r"\def\half#1{\frac{#1}{2}}", r"\half a + \half a = a"),
        (r"\DeclareMathOperator{\V}{Var}", r"\V(2X) = 4\V(X)"),
        (r"\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}", r"\abs*{a} \ge a"),
        (r"\let\old\alpha \renewcommand{\alpha}{2\old}", r"\alpha = \old + \old"),
        (r"\newcommand{\by}[1]{\alpha#1}", r"\by{x} = x\alpha"),
    ],
)
def test_macros_are_expanded(verdicts, preamble, formula):
    assert verdicts(latex(f"${formula}$", preamble), "n.tex") == ["proved"]


def test_a_macro_means_what_it_meant_where_it_was_used(verdicts):
    assert verdicts(
        latex(r"$\k a = a + a$ \renewcommand{\k}{3} and $\k a = a + a$", r"\newcommand{\k}{2}"), "n.tex"
    ) == ["proved", "refuted"]


def test_a_step_keeps_its_place_and_spelling_through_macros(report):
    (step,) = report(latex(r"So $\sq{a} = \sq{-a}$.", r"\newcommand{\sq}[1]{(#1)^2}"), "n.tex").steps
    assert (step.line, step.column, step.span, step.source) == (4, 12, (4, 5, 4, 21), r"\sq{a} = \sq{-a}")


def test_an_included_file_is_checked_under_its_own_name(report, tmp_path):
    (tmp_path / "part.tex").write_text(f"\n${FALSE}$")
    (step,) = report(latex(r"\input{part}"), "n.tex").steps
    assert (step.path, step.line, step.verdict) == (str(tmp_path / "part.tex"), 2, "refuted")


def test_a_notebook_step_has_its_line_in_the_file(report):
    cells = [
        {"cell_type": "code", "source": [f"# ${FALSE}$"]},
        {"cell_type": "markdown", "source": ["Let $x > 0$.\n", r"$\sqrt{x^2} = x$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    step = report(text, "n.ipynb").steps[-1]
    assert (step.verdict, step.source) == ("proved", r"\sqrt{x^2} = x")
    assert "sqrt" in text.split("\n")[step.line - 1]


NOTES = "<!-- Théorème -->\n\nLet $0 < β < 1$ and let $n$ be an integer.\nThen\n$$β^2 ≤ β ≤ β^3$$\n"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("\ufeff" + NOTES, "n.md"),
        (NOTES.replace("\n", "\r\n"), "n.md"),
        (NOTES.replace("\n", "\r"), "n.txt"),
        (NOTES.replace(" ", "\xa0"), "n.md"),
        (unicodedata.normalize("NFD", NOTES), "my notes.MD"),
    ],
)
def test_files_as_people_save_them_read_the_same(report, text, name):
    assert [(step.line, step.verdict) for step in report(text, name).steps][-2:] == [(5, "proved"), (5, "refuted")]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"%PDF-1.7\n", "n.md", "PDF"),
        (b"\x89PNG\xff\xfe", "n.md", "not UTF-8"),
        ("$a=a$".encode("utf-16-le"), "n.md", "not UTF-8"),
        ("{", "n.ipynb", "not a Jupyter notebook"),
        ('{"cells": [3]}', "n.ipynb", "not a Jupyter notebook"),
        (latex(r"\input{n}"), "n.tex", "includes itself"),
        (latex(r"$\f$", r"\def\f{x\f}"), "n.tex", "calls itself"),
        (latex(r"$\f{x}$", r"\def\f#1{\f{#1#1#1}}"), "n.tex", "limit"),
        ("x" * 2_000_001, "n.md", "limit of 2,000,000 characters"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_checked_says_why(report, content, name, cause):
    found = report(content, name)
    assert cause in found.error
    assert not found.steps


def test_an_unreadable_formula_costs_only_its_own_step(report):
    steps = report(f"$$a + = 2$$\n\n$${TRUE}$$\n\n\\[ a").steps
    assert [step.verdict for step in steps] == ["unreadable", "proved", "unreadable"]
    assert "line 1, column" in steps[0].reason


def test_mathematics_that_is_no_step_is_listed(report):
    found = report("$$x^2 + 1$$\n\nAlso $\\pi \\approx 3.1$ and\n$$X \\sim \\mathcal{D}.$$")
    assert [item.line for item in found.unchecked] == [1, 3, 4]


@pytest.mark.parametrize(
    ("name", "struck"),
    [("a.md", "~~%s~~"), ("a.md", "<del>%s</del>"), ("a.md", "<s>%s</s>"), ("a.tex", r"\sout{%s}")],
)
def test_what_is_struck_out_is_listed_and_neither_judged_nor_assumed(report, verdicts, name, struck):
    found = report(f"Then {struck % f'${FALSE}$'} ${TRUE}$.", name)
    assert [step.verdict for step in found.steps] == ["proved"]
    assert [each.source for each in found.unchecked] == [FALSE]
    for hypothesis in ("Assume $x > 0$.", "Assume that $x$ is positive."):
        assert verdicts(f"Let $x$ be real. {struck % hypothesis} Then $|x| = x$.", name) != ["proved"]
