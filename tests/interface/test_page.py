"""The HTML report, in real browsers."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from proofcheck import FileReport, check, check_file
from proofcheck.judging.verdicts import Edit
from proofcheck.reports.html import Note, Section, report_page
from proofcheck.reports.markup import bullets, figure, table

MARKUP = "<img src=x onerror=alert(1)><script>alert(1)</script>"
PAPER = r"""\documentclass{article}\newcommand{\sq}[1]{\left(#1\right)^2}
\newcommand{\shown}[1]{\begin{equation} #1 \end{equation}}
\begin{document}
\section{Setting}
Let $0 < b < 1$. Expanding the square,
\begin{align}
\sq{1-b} &= 1 - 2b + b^2 \\
  &= 1 - b(2 + b) \tag{7}
\end{align}
\input{part}
Also \shown{b^2 \le b \le 1.}
\[ z \Bumpeq \oint \mathfrak{g} \]
Then
\[ \left\| \frac{u + v + w + 2u + 3v + 4w + 5u + 6v + 7w + 8u + 9v + 10w + 11u}{2} \right\| \ge 0 \]
\end{document}
"""


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    """The page that the installed command writes."""
    folder = tmp_path_factory.mktemp("paper")
    (folder / "paper.tex").write_text(PAPER)
    (folder / "part.tex").write_text("We rearrange the terms. Then $b > 0$.\n")
    command = [Path(sys.executable).with_name("proofcheck"), "check", "paper.tex", "--html", "out/report.html"]
    assert subprocess.run(command, cwd=folder, capture_output=True).returncode == 1
    return (folder / "out/report.html").read_text(encoding="utf-8")


@pytest.fixture
def visit(tab, write):
    """Open a page, and see that it asks for nothing else and raises no complaint."""
    requests, complaints = set(), []
    tab.on("request", lambda request: requests.add(request.url.partition(":")[0]))
    tab.on("console", lambda message: complaints.append(message.text))

    def visit(html):
        tab.goto(write("page.html", html).resolve().as_uri())
        return tab

    yield visit
    assert (requests - {"file", "data"}, complaints) == (set(), [])


def squeezed(locator):
    return re.sub(r"[\s\u2060]", "", locator.text_content())


def test_the_text_is_shown_in_order_with_its_macros_and_a_verdict_on_each_step(visit, paper):
    page = visit(paper)
    assert page.inner_text(".text h3, .text h4") == "Setting"
    text = squeezed(page.locator(".text"))
    places = [text.index(part) for part in ("Expandingthesquare", "(1−b)2", "(7)", "Werearrangetheterms", "Also", "∮")]
    assert places == sorted(places)
    marks = page.locator(".mark > summary").evaluate_all("all => Object.fromEntries(all.map(s => [s.id, s.title]))")
    assert [marks[name] for name in ("line-5", "line-7", "step-7", "line-11", "line-11.2")] == [
        "assumed",
        "proved",
        "refuted",
        "proved",
        "proved",
    ]
    assert squeezed(page.locator('[id="line-11.2"] .piece')) == "≤1."
    assert page.locator(".step, script").count() == 0


def test_the_list_of_slips_links_to_the_evidence_in_the_text(visit, paper):
    page = visit(paper)
    page.click("#slips a")
    evidence = page.locator(".mark:has(> :target) .evidence")
    assert "inforce0<b;b<1counterexampleb=12reads14=−14,whichisfalse" in squeezed(evidence)
    assert evidence.locator("dd mfrac").first.is_visible()


def test_a_slip_that_holds_in_part_is_pictured(visit):
    page = visit(report_page([FileReport(path="<claim>", steps=(check(r"b^2 \le b", given=["0 < b < 2"]),))]))
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert page.locator(".region path.fails").is_visible()


def test_the_keyboard_opens_a_step_in_place(visit, paper):
    page = visit(paper)
    evidence = page.locator(".mark:has(> #line-7) .evidence")
    assert not evidence.is_visible()
    page.focus("#line-7")
    page.keyboard.press("Enter")
    assert "rules" in evidence.inner_text()
    assert page.locator("#line-7").bounding_box()["y"] < evidence.bounding_box()["y"]
    assert evidence.bounding_box()["y"] < page.locator("#step-7").bounding_box()["y"]


def test_a_phone_cuts_nothing_off_without_a_sign(visit, paper, cut_off):
    assert cut_off(visit(paper.replace("paper.tex", "a" * 90))) == [0, []]


def test_an_edit_is_shown_with_its_change_marked(visit, write):
    report = check_file(write("a.md", "Let $b > 0$. Then\n\n$$(1-b)^2 = 1 + 2b + b^2.$$\n"))
    edited = replace(report.steps[-1], edit=Edit((3, 15, 3, 16), "-", "+"))
    page = visit(report_page([replace(report, steps=(edited,))]))
    assert page.inner_html(".edit code") == "$$(1-b)^2 = 1 <del>+</del><ins>-</ins> 2b + b^2.$$"


def test_inline_code_is_shown_as_text(write):
    report = check_file(write("notes.md", "Run `plot <b>` … and see that $1 < 2$.\n"))
    assert "Run <code>plot &lt;b&gt;</code> … and" in report_page([report])


def test_the_keyboard_filters_a_list_of_claims(visit, write):
    claims = "\n".join(json.dumps({"id": claim[0], "claim": claim}) for claim in ("x^2 > -1", "y > 1"))
    page = visit(report_page([check_file(write("a.jsonl", claims))]))
    page.focus("#show-refuted")
    page.keyboard.press("Space")
    assert page.locator("#steps .step:visible .id").all_inner_texts() == ["x"]


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # Firefox cannot be told to print, or to be dark.
def test_dark_mode_is_dark_and_print_is_light_and_shows_the_evidence(visit, paper):
    def brightness(of):
        return int(re.search(r"\d+", page.evaluate(f"getComputedStyle(document.documentElement).{of}"))[0])

    page = visit(paper)
    page.emulate_media(color_scheme="dark")
    assert brightness("backgroundColor") < 50 < 200 < brightness("color")
    page.emulate_media(media="print")
    assert brightness("color") < 50
    assert "counterexample" in page.inner_text(".mark.bad")


def test_markup_in_any_text_stays_text(visit, write):
    cases = [{"id": MARKUP, "claim": claim} for claim in (MARKUP, rf"x_{{\text{{{MARKUP}}}}} > 0")]
    report = check_file(write("<img src=y>.jsonl", "\n".join(map(json.dumps, cases))))
    prose = (
        rf"# {MARKUP} [a](javascript:b) <iframe>"
        + "\n\n"
        + rf"$\text{{{MARKUP}}} \href{{//b}}{{c}} = 1$ <!--verdict-->"
    )
    blocks = [table([MARKUP], [[f"${MARKUP}$"]]), bullets([f"`{MARKUP}`"])]
    notes, sections = {MARKUP: Note(MARKUP, [MARKUP])}, [Section(MARKUP, blocks)]
    page = visit(report_page([report, check_file(write("a.md", prose))], title=MARKUP, notes=notes, sections=sections))
    assert page.locator("body :is(img, script, iframe, [href]:not([href^='#']))").count() == 0
    assert page.inner_text("h1") == MARKUP
    assert "<img src=y>.jsonl" in page.inner_text("#file-1")


def test_a_figure_is_held_in_the_page_and_a_distribution_is_a_table(visit):
    picture = b'<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
    step = check("E[X^2] = E[X]^2", [r"X \text{ is a random variable}"])
    plot = Section("Plot", [figure(picture, 'A "plot"')])
    page = visit(report_page([FileReport(path="claim", steps=(step,))], sections=[plot]))
    assert page.get_by_alt_text('A "plot"').evaluate("image => image.naturalWidth") == 7
    parts = "cells => cells.map(cell => [...cell.querySelectorAll('mn')].map(n => n.textContent).join('/'))"
    assert sum(map(Fraction, page.locator(".step tr + tr td:first-child").evaluate_all(parts))) == 1
