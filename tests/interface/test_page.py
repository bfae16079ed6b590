"""The HTML report, in a real browser."""

import json
import re
import shutil
from fractions import Fraction

import pytest

from proofcheck import FileReport, check, check_file
from proofcheck.reports.html import Note, Section, report_page
from proofcheck.reports.markup import bullets, figure, table

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
MARKUP = "<img src=x onerror=alert(1)><script>alert(1)</script>"


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium was found on the path")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, write):
    """Open a page, and see that it asks for nothing else and raises no complaint."""
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    def visit(html):
        page.goto(write("page.html", html).resolve().as_uri())
        return page

    yield visit
    page.close()
    assert (len(requests), complaints) == (1, [])


@pytest.fixture
def page(visit, notes):
    return visit(report_page([check_file(notes)]))


def verdicts_shown(page):
    return [text.split()[-1] for text in page.locator("#steps .step:visible .verdict").all_inner_texts()]


def test_the_command_writes_a_page_with_the_summary_and_the_first_fault_on_top(run, visit, notes, tmp_path):
    run("check", notes, "--html", "out/report.html")
    page = visit((tmp_path / "out/report.html").read_text(encoding="utf-8"))
    assert page.locator("section").evaluate_all("all => all.map(s => s.id)") == ["summary", "first-fault", "steps"]
    assert "1 refuted" in page.inner_text("#summary")
    assert re.search(r"left side\s+1/4\s+right side\s+0", page.inner_text("#first-fault"))
    assert page.locator("#first-fault summary msup").first.is_visible()
    assert page.locator("#first-fault .region path.fails").is_visible()


def test_the_keyboard_filters_and_opens_steps(page):
    assert verdicts_shown(page)[-3:] == ["proved", "refuted", "unreadable"]
    page.focus("#show-refuted")
    page.keyboard.press("Space")
    assert verdicts_shown(page)[-2:] == ["proved", "unreadable"]
    body = page.locator(".is-proved .body")
    assert not body.is_visible()
    page.focus(".is-proved summary")
    page.keyboard.press("Enter")
    assert "rules" in body.inner_text()


def test_a_long_formula_does_not_widen_the_page_on_a_phone(visit, write):
    long = " + ".join(f"{n} x^{{{n}}}" for n in range(1, 20))
    page = visit(report_page([check_file(write("a" * 90 + ".md", f"Let $x > 0$. Then $${long} < 1.$$"))]))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_dark_mode_is_dark_and_print_is_light_and_shows_the_evidence(page):
    def brightness(of):
        return int(re.search(r"\d+", page.evaluate(f"getComputedStyle(document.documentElement).{of}"))[0])

    page.emulate_media(color_scheme="dark")
    assert brightness("backgroundColor") < 50 < 200 < brightness("color")
    page.emulate_media(media="print")
    assert brightness("color") < 50
    assert "counterexample" in page.inner_text("#steps .is-refuted")


def test_markup_in_any_text_stays_text(visit, write):
    cases = [{"id": MARKUP, "claim": claim} for claim in (MARKUP, rf"x_{{\text{{{MARKUP}}}}} > 0")]
    report = check_file(write("<img src=y>.jsonl", "\n".join(map(json.dumps, cases))))
    blocks = [table([MARKUP], [[f"${MARKUP}$"]]), bullets([f"`{MARKUP}`"])]
    notes, sections = {MARKUP: Note(MARKUP, [MARKUP])}, [Section(MARKUP, blocks)]
    page = visit(report_page([report], title=MARKUP, notes=notes, sections=sections))
    assert page.locator("img, script").count() == 0
    assert page.inner_text("h1") == MARKUP
    assert "<img src=y>.jsonl" in page.inner_text("h3")


def test_a_figure_is_held_in_the_page(visit):
    picture = b'<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
    page = visit(report_page([], sections=[Section("Plot", [figure(picture, 'A "plot"')])]))
    assert page.get_by_alt_text('A "plot"').evaluate("image => image.naturalWidth") == 7


def test_a_distribution_is_a_table_whose_probabilities_add_up(visit):
    step = check("E[X^2] = E[X]^2", [r"X \text{ is a random variable}"])
    page = visit(report_page([FileReport(path="claim", steps=(step,))]))
    header, *probabilities = page.locator(".step td:first-child").all_inner_texts()
    assert header == "probability"
    assert sum(map(Fraction, probabilities)) == 1
