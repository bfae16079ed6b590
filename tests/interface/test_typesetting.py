"""Anyone's LaTeX becomes MathML and nothing else, and is cut only where a reader would cut it."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck import Step
from proofcheck.reports.layout import rows_of
from proofcheck.reports.mathml import typeset

PIECES = [
    *(r"\text{", r"\href{javascript:a}{", r"\style{color:red}{", r"\class{a}{", r"\frac", r"\left(", r"\right)"),
    *(r"\hspace{-99em}", r"\color{white}", r"\begin{matrix}", r"\end{matrix}", r"\|", r"\\", r"\operatorname{"),
    *("<script>", "&lt;b&gt;", "&#x3c;i>", '"', "}", "{", "^", "_", "&", "$", "x", "+", "=", "'", " "),
]
TERMS = " + ".join(f"x_{n}" for n in range(20))


def tree(html):
    return ElementTree.fromstring(f"<p>{html}</p>".replace("<wbr>", ""))


def lines(latex):
    return ["".join(each.itertext()) for each in tree(typeset(latex, display=True)).iter("math")]


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_only_mathml_comes_out(latex):
    for element in list(tree(typeset(latex)).iter())[1:]:
        assert re.fullmatch(r"m[a-z]+|code", element.tag)
        assert {"href", "style", "class", "mathcolor"}.isdisjoint(element.attrib)
        assert all(re.fullmatch(r"[a-z0-9.][a-z0-9.-]*", value) for value in element.attrib.values())


@pytest.mark.parametrize("latex", [r"\left( a < b", r"\def\a{\a\a}\a", "{" * 3000, "x" * 30_000])
def test_what_cannot_be_typeset_is_shown_as_typed(latex):
    assert tree(typeset(latex)).find("code").text == latex


def test_a_long_formula_is_broken_but_never_inside_a_norm():
    assert len(lines(rf"\left( {TERMS} \right)^{{}} + E[{TERMS}]")) > 19
    assert [line.count("‖") for line in lines(rf"\|{TERMS}\|_\infty^2 \le \lVert {TERMS} \rVert")] == [2, 2]


def test_maths_within_words_is_typeset():
    assert [each.tag for each in tree(typeset(r"\text{if $x$ is}")).iter() if each.text] == ["mtext", "mi", "mtext"]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"a = P(b = c)| \le d|, \quad e", [["a = P(b = c)|", r"\le d|, \quad e"]]),
        (
            r"\begin{align} a &= b \label{x} \\ &+ c| && \text{why} \end{align}",
            [["a", "= b"], [r"+ c| \qquad \text{why}"]],
        ),
        (r"f = \begin{cases} a & b \\ c & d \end{cases}|", [[r"f = \begin{cases} a & b \\ c & d \end{cases}|"]]),
    ],
)
def test_a_formula_is_cut_into_rows_and_at_the_end_of_each_step(latex, expected):
    ends = [(bar.end(), Step(source="")) for bar in re.finditer(r"\|", latex)]
    rows = [[*row.left, *row.right] for row in rows_of(latex, ends)]
    assert [[" ".join(piece.latex.split()) for piece in row] for row in rows] == expected
    assert all(len(piece.steps) == piece.latex.count("|") for row in rows for piece in row)
