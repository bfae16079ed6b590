"""The repaired proof passes, and stops passing when a hypothesis is dropped or a constant is made false."""

import re
from functools import cache
from pathlib import Path

import pytest
from proofcheck_derivations.q_learning import COIN, CORRECTED, FRESH_SAMPLES
from proofcheck_derivations.q_learning.reports import CorrectedReport

from proofcheck import Verdict, check_file, judge
from proofcheck.judging.workers.guard import fingerprint

SETTLED = {Verdict.PROVED, Verdict.ASSUMED}
JUDGED = {}


def remembering(claim, *, refute=True, advise=True, hasty=False):
    """The engine, asked once for each claim: a mutant shares most of its steps with the original."""
    key = fingerprint(claim), refute
    if key not in JUDGED:
        JUDGED[key] = judge(claim, refute=refute, hasty=hasty, advise=False)
    return JUDGED[key]


@cache
def steps_of(path):
    return check_file(path, judge=remembering).steps


def open_steps(folder, path, pattern, replacement, through):
    """The labels of the steps that are not settled in the mutant, which is cut off after the display `through`."""
    text, count = re.subn(pattern, lambda _: replacement, path.read_text(encoding="utf-8"), count=1)
    assert count == 1
    end = text.index("$$", text.index(rf"\tag{{{through}}}")) + 2
    (folder / "mutant.md").write_text(text[:end] + "\n", encoding="utf-8")
    return [step.id for step in steps_of(folder / "mutant.md") if step.verdict not in SETTLED]


@pytest.mark.parametrize(
    ("path", "results"),
    [(CORRECTED, {"A", "B"}), (FRESH_SAMPLES, {"H1", "H2", "H3"}), (COIN, {"Bellman", "H1", "H2", "H3", "H4"})],
    ids=["theorems", "fresh samples", "coin"],
)
def test_every_step_is_settled_and_the_results_are_not_assumed(path, results):
    steps = steps_of(path)
    assert [step.line for step in steps if step.verdict not in SETTLED] == []
    assert {(step.id, step.verdict) for step in steps if step.id in results} == {(r, Verdict.PROVED) for r in results}


@pytest.mark.parametrize(
    ("path", "pattern", "replacement", "victim"),
    [
        pytest.param(CORRECTED, r"\$\\hat p_\{kij\}\(u\) \\ge 0\$ and ", "", "4", id="H1"),
        pytest.param(CORRECTED, r"\*\*H2\.\*\*.*", "", "9", id="H2"),
        pytest.param(CORRECTED, r"\$\\alpha\^2 \\sum_i.* \\le S\$ and ", "", "11", id="H3"),
        pytest.param(CORRECTED, r"Assume Bellman's equation,\s+\$\$.*", "", "1", id="Bellman"),
        pytest.param(FRESH_SAMPLES, r"Assume that .* are independent\}\$\. ", "", "3", id="independence"),
    ],
)
def test_dropping_a_hypothesis_leaves_open_the_step_that_uses_it(tmp_path, path, pattern, replacement, victim):
    assert open_steps(tmp_path, path, pattern, replacement, victim)[:1] == [victim]


def test_dropping_h4_leaves_the_induction_without_its_base(tmp_path):
    assert "D" in open_steps(tmp_path, CORRECTED, r"\$E\[\\\|\\Delta_0.*?\$ and ", "", "18")


@pytest.mark.parametrize(
    ("path", "old", "new", "victim"),
    [
        (CORRECTED, r"\le (s + t)^2. \tag{M}", r"\le s^2 + t^2. \tag{M}", "M"),
        (CORRECTED, r"\le \lambda \|D_k\|_\infty +", r"\le (1-\beta) \|D_k\|_\infty +", "7"),
        (CORRECTED, r"w_k \le q^2.", r"w_k \le \frac{q^2}{2}.", "13"),
        (CORRECTED, r"\frac{q}{g} \Big)^2. \tag{A}", r"\frac{q}{2} \Big)^2. \tag{A}", "A"),
        (COIN, r"\frac{1}{8}", r"\frac{1}{9}", "H3"),
    ],
    ids=["M", "7", "13", "A", "coin"],
)
def test_a_false_constant_leaves_its_step_open(tmp_path, path, old, new, victim):
    assert open_steps(tmp_path, path, re.escape(old), new, victim) == [victim]


def test_the_report_lists_what_is_assumed(capsys, monkeypatch):
    monkeypatch.setattr(CorrectedReport, "DOCUMENTS", (COIN,))
    report = CorrectedReport()
    report.print()
    assumed, results = capsys.readouterr().out.split("Results")
    assert "E[C_i ∣ F] = 1/2" in assumed
    assert "✓ proved   (H3)" in results
    assert "assumes only these" in report.as_page()
    assert report.as_json()["files"][0]["path"] == "coin.md"


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_the_page_leads_with_the_theorem_which_does_not_rest_on_itself(run, tab):
    assert "✓ proved   Theorem A" in run("audit", "--corrected", "--html", "page.html").stdout.split("Assumed")[0]
    tab.goto(Path("page.html").resolve().as_uri())
    assert tab.inner_text("h2") == "The theorem"
    tab.click("#lead-1 a:has-text('Theorem B')")
    tab.click(":target")
    shown = tab.locator(".mark:has(> :target) dl").evaluate(
        "list => Object.fromEntries([...list.querySelectorAll('dt')].map(t => [t.innerText,t.nextSibling.textContent]))"
    )
    assert "from" in shown and shown["read as"] not in shown.get("uses", "")
