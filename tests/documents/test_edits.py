"""An edit that is offered can be applied as it stands, and leaves the whole file true."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "errata"
SLIPS = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
CHAIN = "Let $a, b > 0$. Then\n$$\\begin{{aligned}}\n(a + b)^2 - a^2 &= {} \\\\\n  &= {}\n\\end{{aligned}}$$\n"


def applied(text, edit):
    lines = text.split("\n")
    first, start, last, end = edit.span
    assert "\n".join(lines[first - 1 : last])[start - 1 :].startswith(edit.old)
    lines[first - 1 : last] = [lines[first - 1][: start - 1] + edit.text + lines[last - 1][end - 1 :]]
    return "\n".join(lines)


def edits(found):
    return [step.edit for step in found.steps if step.edit]


def test_every_edit_that_is_offered_for_the_errata_mends_its_file(report, verdicts):
    texts = [(FOLDER / f"{name}.md").read_text(encoding="utf-8") for name in SLIPS]
    mended = [applied(text, edit) for text in texts for edit in edits(report(text))]
    assert len(mended) > len(texts) / 2
    for text in mended:
        assert set(verdicts(text)) == {"proved"}, text


def test_a_wrong_row_gets_one_edit_that_mends_both_of_its_links(report):
    text = CHAIN.format("a^2 + 2ab - b^2 - a^2", "2ab + b^2")
    (edit,) = edits(report(text))
    assert applied(text, edit) == CHAIN.format("a^2 + 2ab + b^2 - a^2", "2ab + b^2")


def test_no_edit_breaks_the_link_that_carries_a_slip_forward(report):
    found = report(CHAIN.format("a^2 + 3ab + b^2 - a^2", "3ab + b^2"))
    assert [(step.verdict, step.edit, step.repair) for step in found.steps[-2:]] == [
        ("refuted", None, None),
        ("proved", None, None),
    ]


def test_a_row_that_is_only_too_generous_is_mended_where_the_next_link_fails(report):
    text = "Let $n \\ge 1$. Then $$\\frac{1}{n^3} \\le \\frac{1}{n} = \\frac{n}{n^3} = n^{-2}.$$"
    (edit,) = edits(report(text))
    assert applied(text, edit) == text.replace(r"\frac{1}{n} =", r"\frac{1}{n^2} =")


def test_no_edit_holds_only_at_a_value_that_has_lapsed(report):
    text = "Let $t$ be real. Suppose $t = 1$. Then $2t = 2$.\n\nFarmers know that $$(t + 3)^2 = t^2 + 7t + 9.$$"
    assert [applied(text, edit) for edit in edits(report(text))] == [text.replace("7t", "6t")]


def test_an_edit_keeps_the_authors_macros(report):
    text = "\\newcommand{\\sq}[1]{#1^2}\nLet $a, b > 0$. Then\n\\[ \\sq{(a + b)} = \\sq{a} + 3ab + \\sq{b} \\]\n"
    (edit,) = edits(report(text, "notes.tex"))
    assert applied(text, edit) == text.replace("3ab", "2ab")


def test_no_edit_reaches_into_the_definition_of_a_macro(report):
    text = "\\newcommand{\\cross}{3ab}\nLet $a, b > 0$. Then\n\\[ (a + b)^2 = a^2 + \\cross + b^2 \\]\n"
    assert all(edit.span[0] == 3 and edit.old != "3" for edit in edits(report(text, "notes.tex")))


@pytest.mark.parametrize(("words", "verdict"), [("Then", "refuted"), ("The crop of one season weighs", "suspect")])
def test_wrong_arithmetic_is_flagged_with_its_result(report, words, verdict):
    (step,) = report(rf"{words} $0.5 \cdot 100 = 55$.").steps
    assert (step.verdict, step.edit.text) == (verdict, "50")


def test_a_step_that_follows_from_a_slip_in_another_file_names_it(report, tmp_path):
    (tmp_path / "part.tex").write_text("Let $a > 0$ and define $s = (a + 1)^2$. Then $s = a^2 + 1$.\n")
    last = report("\\input{part}\n\nHence $s - 1 = a^2$.\n", "main.tex").steps[-1]
    assert (last.follows_from, Path(last.follows_from_path).name, last.edit) == (1, "part.tex", None)
