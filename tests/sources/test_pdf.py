"""PDFs that TeX and Typst printed. `printed/build.sh` makes them from the sources beside them."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from proofcheck.judging.document.steps import check_document
from proofcheck.reading.claims import read_links
from proofcheck.reading.source import markup
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.pdf.document import inks_of
from proofcheck.reading.source.pdf.flow import written
from proofcheck.reading.source.pdf.lines import lines_of
from proofcheck.reading.source.pdf.nodes import Kind
from proofcheck.reading.source.rows import RELATION, split_rows
from proofcheck.reports.html import report_page

PRINTED = Path(__file__).parent / "printed"
PRODUCERS = ["pdftex-no-unicode", "pdftex-times", "xetex", "luatex-unicode", "typst"]


def opened(name):
    return markup.open_page(PRINTED / name, Sources())


def tight(maths):
    return "".join(maths.text.chars.split())


def readings(page):
    links = [link for maths in page.formulas for link in read_links(maths.text.chars)]
    return [link.claim.goal for link in links]


@pytest.mark.parametrize("producer", PRODUCERS)
def test_each_formula_reads_as_its_source_does(producer):
    page = opened(f"{producer}.pdf")
    assert [maths.problem for maths in page.formulas] == [None] * 11
    assert readings(page) == readings(opened("formulas.tex"))


def test_what_differs_only_in_spacing_is_told_apart():
    def rows(name):
        asserted = (maths for maths in opened(name).formulas if not maths.listed)
        found = [row.text.chars.replace(r"rm{I\!R", "bb{R") for maths in asserted for row in split_rows(maths.text)]
        return [[link.claim.goal for link in read_links(row)] for row in found]

    assert not any(maths.problem for maths in opened("habits.pdf").formulas if not maths.listed)
    assert rows("habits.pdf") == rows("habits.tex")


def readable(nodes, strokes):
    page = markup.read_page(written(lines_of(nodes, strokes, 1), []).text, ".pdf", None, Sources())
    return {tight(maths) for maths in page.formulas if not maths.problem and RELATION.search(maths.text.chars)}


@pytest.mark.parametrize("producer", ["xetex", "pdftex-times"])
@pytest.mark.parametrize("change", ["drawn", "nameless"])
def test_a_sign_that_is_not_recognised_never_leaves_another_formula(producer, change):
    (ink,) = inks_of((PRINTED / f"{producer}.pdf").read_bytes())
    whole = readable(ink.nodes, [])
    signs = [at for at, node in enumerate(ink.nodes) if node.kind in (Kind.MATHS, Kind.RULE, Kind.ACCENT)]
    for at in random.Random(0).sample(signs, 30):
        node = ink.nodes[at]
        nameless = [replace(node, kind=Kind.MATHS, text="", latex="", size=node.size or 10, fault="not known")]
        nodes = [*ink.nodes[:at], *nameless * (change == "nameless"), *ink.nodes[at + 1 :]]
        found = readable(nodes, [node.box] * (change == "drawn"))
        assert found < whole or (found == whole and node.centred), node  # One piece of a tall bar needs no name.


def test_glyphs_in_any_place_and_order_are_read_without_an_error():
    (ink,), chance = inks_of((PRINTED / "xetex.pdf").read_bytes()), random.Random(0)
    for _ in range(40):
        start = chance.randrange(len(ink.nodes))
        nodes = [node for node in ink.nodes[start : start + 120] if chance.random() > 0.1]
        for at in chance.choices(range(len(nodes)), k=8) if nodes else ():
            other = chance.choice(nodes)
            nodes[at] = chance.choice([other, replace(nodes[at], box=other.box, axis=other.axis)])
        converted = written(lines_of(nodes, [], 1), [])
        page = markup.read_page(converted.text, ".pdf", None, Sources(), converted.places)
        assert "$" not in page.prose.chars
        assert len(converted.places) == converted.text.count("\n") + bool(nodes)


def test_what_cannot_be_rebuilt_is_unreadable_and_listings_assert_nothing():
    formulas = [maths for maths in opened("traps.pdf").formulas if RELATION.search(maths.text.chars)]
    assert [bool(maths.problem or read_links(maths.text.chars)[0].error) for maths in formulas[:17]] == [True] * 17
    assert [(tight(maths), maths.listed, maths.problem) for maths in formulas[17:]] == [
        ("x=x+1", True, None),
        (r"(a+b)^{2}=a^{2}+b^{2}\quada^{1}=a", True, None),
        ("x>0", False, None),
        ("-x<0", False, None),
        (r"{y^{*}}^{2}\ge0", False, None),
        (r"x\ley&&\text{byLemma1}\\&\lez", False, None),
    ]


@pytest.fixture(scope="module")
def paper():
    return check_document(PRINTED / "paper.pdf")


def test_two_columns_and_a_page_break_give_the_verdicts_of_the_source(paper):
    def verdicts(report):
        return [(step.verdict, step.reading, bool(step.theorem)) for step in report.steps]

    assert verdicts(paper) == verdicts(check_document(PRINTED / "paper.tex"))
    assert {step.page for step in paper.steps} == {1, 2}
    assert (bool(paper.steps[-1].counterexample), paper.steps[-1].page) == (True, 2)
    assert "Notes on squares" not in opened("paper.pdf").prose.chars


def test_the_report_shows_each_step_as_it_is_printed(paper):
    left, bottom, right, top = paper.steps[-1].box
    assert 0 < left < right < 425 and 0 < top - bottom < 12
    crops = re.findall(r'<img class="crop" alt="(page \d)', report_page([paper]))
    assert len(crops) >= len(paper.steps)
    assert set(crops) == {"page 1", "page 2"}


def test_a_slide_that_is_uncovered_in_turns_is_read_once():
    steps = check_document(PRINTED / "slides.pdf").steps
    assert [(step.verdict, step.page) for step in steps if step.verdict != "assumed"] == [
        ("proved", 3),
        ("proved", 3),
        ("refuted", 3),
    ]


def test_a_formula_that_is_not_read_is_one_unreadable_step():
    formulas, steps = opened("traps.pdf").formulas, check_document(PRINTED / "traps.pdf").steps
    spoilt = {tight(each) for each in formulas if each.problem} - {tight(each) for each in formulas if not each.problem}
    assert {step.verdict for step in steps if "".join(step.source.split()) in spoilt} == {"unreadable"}


def test_print_that_two_sources_would_give_is_unreadable_and_its_near_misses_are_proved():
    verdicts = [step.verdict for step in check_document(PRINTED / "doubts.pdf").steps]
    assert set(verdicts[:-11]) == {"unreadable"}
    assert verdicts[-11:] == ["proved"] * 11


def test_a_formula_is_read_only_if_its_edges_are_sure():
    printed, source = (
        [maths for maths in opened(name).formulas if RELATION.search(maths.text.chars)]
        for name in ("edges.pdf", "edges.tex")
    )
    assert [bool(maths.problem) for maths in printed] == [True] * 12 + [False] * 16
    assert not any(maths.listed for maths in printed)

    def goals(formulas):
        rows = (row.text.chars for maths in formulas for row in split_rows(maths.text))
        return [link.claim.goal for row in rows for link in read_links(row)]

    assert goals(printed[12:]) == goals(source[12:])


def test_a_spoilt_row_spoils_only_the_rows_that_it_may_belong_to_or_limit():
    verdicts = [step.verdict for step in check_document(PRINTED / "rows.pdf").steps]
    chain, broken, limited = verdicts[:5], verdicts[5:7], verdicts[7:]
    assert chain[:4] == ["proved", "unreadable", "unreadable", "proved"]
    assert chain[4] in ("suspect", "refuted")
    assert (broken, limited) == (["unreadable", "proved"], ["unreadable"])


def test_a_typed_relation_is_read_only_if_its_edges_are_sure():
    relations = [maths for maths in opened("typed.pdf").formulas if RELATION.search(maths.text.chars)]
    assert [None if maths.problem else tight(maths) for maths in relations] == [None] * 4 + ["x+x=2x"]


def test_no_step_is_accused_that_may_follow_from_a_line_that_was_not_read():
    steps = check_document(PRINTED / "lost.pdf").steps
    reasons = {step.reason for step in steps if step.verdict != "unreadable"}
    assert reasons == {"it may need a formula on page 1 that was not read"}
