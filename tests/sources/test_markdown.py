"""What Markdown and its dialects become."""

import json

import pytest

from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.markup import read_page


@pytest.mark.parametrize(
    "text",
    [
        "- ```python\n  $n$\n  ```\n\n$y$",
        "````text\n```\n$n$ words\n````\n$y$",
        "> ~~~sh\n> echo $n$\n\n$y$",
        "``a ` $n$ word`` and $y$",
        "Text <!-- $n$\n\n$n$ --> $y$",
        "`<!-- opens` a comment, and $y$",
        "[//]: # (about $n$)\n\n$y$",
        "{% comment %} $n$ {% endcomment %}{% raw %}$y$ {% endraw %}",
        "It costs $5. Let $y$ be.",
        "- Price: $5\n- Cost: $y$",
        "From 5$ to 6$ a day, or ($7), and $y$.",
        "$$\ny\n$$",
        "- item\n\n    $$y$$",
        "(a) item\n\n    $$y$$",
        "<div>\n    $$y$$\n</div>",
        "!!! note\n\n    $y$",
        "```{note}\n$y$\n```\n```{code-cell} python\n$n$\n```\n% $n$",
        "{math}`y`",
        r"\\(y\\)",
        "[see $y$](http://example.org/a_(b))",
    ],
)
def test_only_printed_mathematics_is_read(printed, text):
    read = printed("notes.md", text)
    assert (read.formulas, read.page.notes) == (["y"], [])


def test_a_display_keeps_lines_that_look_like_markdown(printed):
    assert printed("notes.md", "So $$a\n+ b\n\n    - c\n=\n> d$$").formulas == ["a+b-c=>d"]


def test_indented_code_is_reported_and_does_not_hide_an_answer(printed):
    text = "Source:\n\n\t$$y$$"
    read = printed("notes.md", text)
    assert (read.formulas, read.page.notes[0][:24]) == ([], "line 3: this is indented")
    assert len(read_page(text, ".md", None, Sources()).prose.chars.split()) == 2


def test_a_comment_that_is_never_closed_is_reported(printed):
    assert printed("notes.md", "$y$\n\n<!-- $n$").text == "$y$ [gap]"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "$$y$$ (eq:a)"),
        ("a.md", "```{math}\n:label: eq:a\n\ny\n```"),
        ("a.md", "$$y$$\n:eqlabel:`eq:a`"),
        ("a.qmd", "$$\ny\n$$ {#eq:a}"),
        ("a.Rmd", r"$$y (\#eq:a)$$"),
    ],
)
def test_each_dialect_labels_an_equation(printed, name, text):
    assert printed(name, text).text == r"$y\label{eq:a}$"


@pytest.mark.parametrize("text", ["{eq}`eq-a`", ":eqref:`eq-a`", "@eq-a", r"\@ref(eq-a)"])
def test_each_dialect_refers_to_an_equation(printed, text):
    assert printed("a.md", f"By {text}, so.").text == r"By \ref{eq-a}, so."


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("a.md", "````{prf:lemma} Key\n:label: k\n\n```{math}\ny\n```\n````", r"Lemma (Key)\label{k}"),
        ("a.md", ":::{prf:theorem}\n$y$\n:::", "Theorem"),
        ("a.md", "```{admonition} Theorem 2\n$y$\n```", "Theorem (2)"),
        ("a.qmd", "::: {#lem-k}\n## Key\n::: {.box}\n$y$\n:::\n:::", r"Lemma (Key)\label{lem-k}"),
        ("a.Rmd", '```{theorem, name="Key"}\n$y$\n```\n```{r}\nx$n$\n```', "Theorem (Key)"),
        ("a.md", '<div class="lemma" markdown="1">\n$y$\n</div>', "Lemma"),
        ("a.md", "{: .theorem }\n> $y$", "Theorem"),
        ("a.md", "$y$\n{:.claim}", "Claim"),
    ],
)
def test_each_dialect_has_labelled_blocks(printed, name, text, label):
    assert printed(name, text).text == f"<**{label}.** $y$ [end]"


@pytest.mark.parametrize(
    ("name", "text", "others"),
    [
        ("a.md", "---\nmath:\n  '\\k': '2'\n---\n", {}),
        ("a.Rmd", "---\nheader-includes:\n  - \\newcommand{\\k}{2}\n---\n", {}),
        ("a.qmd", "{{< include _macros.qmd >}}\n", {"_macros.qmd": "::: {.hidden}\n$$\\def\\k{2}$$\n:::\n"}),
        ("a.qmd", "", {"_quarto.yml": "format: {pdf: {include-in-header: m.tex}}", "m.tex": r"\def\k{2}"}),
        ("part/a.md", "", {"_config.yml": "sphinx: {config: {mathjax3_config: {tex: {macros: {k: '2'}}}}}"}),
        (
            "part/a.md",
            "---\nlayout: post\n---\n",
            {
                "_layouts/post.html": "{% include head.html %}",
                "_includes/head.html": "MathJax = {tex: {macros: {\n\tj:['\\\\mathbb{#1}',1], // Bold\n k: \"2\",}}};",
            },
        ),
        ("part/a.md", "{% include macros.html %}\n", {"_includes/macros.html": r"<div>$\def\k{2}$</div>"}),
    ],
)
def test_each_dialect_defines_macros(printed, name, text, others):
    assert printed(name, f"{text}\n$\\k$", others).formulas[-1] == "2"


def test_a_missing_include_is_a_gap(printed):
    assert printed("a.qmd", "$x$\n\n{{< include _lost.qmd >}}\n\n$y$").text == "$x$ [gap] $y$"


def test_jekyll_s_double_dollars_are_inline_within_a_line(printed):
    read = printed("a.md", "---\nlayout: post\n---\nLet $$x$$ be\n\n$$y$$")
    assert [each.display for each in read.maths] == [False, True]


def test_blocks_come_out_in_one_form(printed):
    text = "Title\n=====\n\n> - one\n>     - two\n\n***\n\n<b>Bold</b>&nbsp;word[^1] ![picture](p.png)\n\n[^1]: If $y$."
    assert printed("a.md", text).lines == [
        "# Title",
        "- one",
        "  - two",
        "[end of list]",
        "**Bold** word[aside If $y$.]",
    ]


def test_tables_and_headings_list_their_formulas(printed):
    read = printed("a.md", "# On $n$\n\n| a | b |\n|---|---|\n| $|n|$ | 2 |\n\n$y$\n---")
    assert (len(read.maths), read.formulas) == (3, ["y"])


def test_each_cell_of_a_notebook_stands_alone_but_for_its_macros(printed):
    cells = [r"$\def\k{2}$ <!-- open -->", "```python\nopen", None, "Text\n$\\k$"]
    notebook = {"cells": [{"cell_type": "markdown" if cell else "code", "source": cell or ""} for cell in cells]}
    read = printed("a.ipynb", json.dumps(notebook, indent=1))
    assert (read.formulas[-1], read.places[-1].cell, read.places[-1].line) == ("2", 4, 17)
