import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from proofcheck_derivations import q_learning
from proofcheck_derivations.findings import judge_row
from proofcheck_derivations.q_learning.reports import SlidesReport

from proofcheck import Verdict, judge

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))["audit"]
FAULTY = [name for name, row in EXPECTED.items() if row["verdict"] == "refuted"]


@pytest.fixture(scope="module")
def report():
    return SlidesReport()


@pytest.fixture(scope="module")
def findings(report):
    return {finding.row.id: finding for finding in report.findings}


def edited(finding, old, new):
    statement = finding.row.statement
    assert old in statement.claim
    return judge_row(replace(finding.row, statement=replace(statement, claim=statement.claim.replace(old, new))), judge)


@pytest.mark.parametrize("name", EXPECTED)
def test_each_row_has_the_verdict_of_the_model_labelled_ledger(findings, name):
    assert {step.verdict for step in findings[name].steps} == {EXPECTED[name]["verdict"]}


def test_every_lemma_and_repair_is_proved_and_every_witness_accepted(findings):
    for finding in findings.values():
        assert all(step.verdict is Verdict.PROVED for step in (*finding.lemmas, *finding.repair))
        assert not finding.row.repair_row or findings[finding.row.repair_row].verdict is Verdict.PROVED
        assert [step.reason for step in finding.steps if step.reason] == []


@pytest.mark.parametrize(
    ("name", "sides"),
    [("120a", ("13/64", "5/32")), ("49-trajectory", ("3/4", "1/2")), ("57-trajectory", ("-1/16", "0"))],
)
def test_the_engine_and_exact_enumeration_agree_on_the_coin(findings, name, sides):
    witness = findings[name].steps[0].counterexample
    assert (witness.lhs, witness.rhs) == sides


@pytest.mark.parametrize("name", ["124-any-gamma", "theorem", "theorem-slips-repaired"])
def test_a_bound_for_some_c_is_refuted_by_a_batch_size_that_grows_with_c(findings, name):
    witness = findings[name].steps[0].counterexample
    assert witness.for_every == ("c",)
    assert "c" not in witness.values
    assert re.search(r"\bc\b", witness.values["N"])


@pytest.mark.parametrize(
    ("name", "old", "new", "verdict"),
    [
        ("55", "+ W(i,u)", "- W(i,u)", Verdict.REFUTED),
        ("101", r"\le", "=", Verdict.REFUTED),
        ("109", r"- 2(1-\beta)", r"+ 2(1-\beta)", Verdict.PROVED),
        ("111", "= E[W(j,v)^2]", r"\ge 0", Verdict.PROVED),
    ],
)
def test_the_verdict_follows_the_statement(findings, name, old, new, verdict):
    assert edited(findings[name], old, new).verdict is verdict


@pytest.mark.parametrize("name", ["47", "53", "57-fresh", "59", "79"])
def test_a_row_that_is_said_to_need_fresh_samples_is_not_proved_without_them(findings, name):
    row = findings[name].row
    assert row.omitted == ("fresh samples",)
    stale = replace(row, given=tuple(given for given in row.given if r"\mid Q" not in given))
    assert judge_row(stale, judge).verdict is Verdict.REFUTED


def test_the_terminal_report_fits_80_columns_and_ends_by_sorting_the_faults(report, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    report.print()
    text = capsys.readouterr().out
    assert max(map(len, text.splitlines())) <= 80
    assert not re.search(r"[\\$\x1b]", text)
    assert "64/81 ≤ 7/9, which is false" in text
    slips, gaps = text.partition("Slips of transcription")[2].split("Real gaps in the argument")
    assert (" 109 " in slips, " 120a " in slips, " 120a " in gaps) == (True, False, True)


def test_the_json_has_each_rows_givens_and_the_summary(report):
    data = json.loads(json.dumps(report.as_json()))
    assert sorted(name for names in data["summary"].values() for name in names) == sorted(FAULTY)
    row = next(row for row in data["rows"] if row["id"] == "120b")
    assert (row["given"], row["repair"]["verdict"]) == ([r"0 < \alpha < 1", r"0 < \beta < 1"], "proved")


def test_the_page_holds_the_derivations_and_the_plot(page_file):
    page = page_file.read_text(encoding="utf-8")
    assert all(part in page for part in ("Error decomposition", "The geometric series", "data:image/png;base64"))


def test_the_terminal_opens_with_the_conclusion_and_gives_a_step_one_remedy(report, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    report.print()
    opening, rows = capsys.readouterr().out.split("Every step\n")
    parts = ("✗ refuted  The final bound, as printed", "The main gap", "(H2)", "≤ λ^k e₀² + 2βS/g²")
    assert sorted(parts, key=opening.index) == list(parts)
    series = rows.partition("[142d]")[2].partition("\n\n")[0]
    assert (series.count("repair"), "holds if" in series) == (1, False)


def test_every_formula_of_the_stated_theorem_is_in_the_proof_that_is_checked(report):
    def bare(latex):
        return re.sub(r"\\(?:[Bb]ig|left|right)|[\s{}]", "", latex)

    proof = bare(q_learning.CORRECTED.read_text(encoding="utf-8"))
    formulas = re.findall(r"\$([^$]+)\$", " ".join(report.ledger.repaired))
    assert formulas and [formula for formula in formulas if bare(formula) not in proof] == []


@pytest.fixture(scope="module")
def page_file(report, tmp_path_factory):
    path = tmp_path_factory.mktemp("audit") / "audit.html"
    path.write_text(report.as_page(), encoding="utf-8")
    return path


def test_the_page_opens_with_the_conclusion_and_links_rows_to_their_repairs(page_file, tab, cut_off):
    tab.goto(page_file.as_uri())
    assert tab.locator("h2").all_inner_texts()[:2] == ["What fails", "What is true instead"]
    targets = "links => links.filter(link => !document.getElementById(link.hash.slice(1))).map(link => link.hash)"
    assert tab.locator("a").evaluate_all(targets) == []
    tab.click("#lead-1 a[href='#step-120a']")
    assert tab.inner_text(":target .kind") == "gap"
    tab.click(".step:has(:target) .remedy a")
    assert "proved" in tab.inner_text("#step-120a-pathwise:target .verdict")
    labels = tab.locator(".step:has(#step-142d) dt").all_inner_texts()
    assert [label for label in labels if label in ("repair", "repaired", "fix", "holds when")] == ["repair"]
    assert cut_off(tab) == [0, []]


def test_the_property_suite_closes_with_the_rows_that_the_audit_refutes():
    suite = Path(q_learning.__file__).parents[1] / "tests"
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", suite, "-k", "test_109 or test_130"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.findall(r"^(\d+): ", output.partition("2 steps of the slides fail")[2], re.M) == ["109", "130"]
    source = (suite / "test_slide_steps.py").read_text(encoding="utf-8")
    assert sorted(re.findall(r'@fails\("([^"]+)"', source)) == sorted(FAULTY)
