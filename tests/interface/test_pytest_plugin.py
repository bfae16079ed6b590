import re
import sys

import pytest


@pytest.fixture
def run_pytest(run):
    return lambda *arguments: run("-m", "pytest", "-p", "no:hypothesispytest", *arguments, command=sys.executable)


def outcomes(done):
    return re.findall(r"^(\S+::\S+) ([A-Z]+)", done.stdout, re.MULTILINE)


def test_each_step_is_a_test_named_by_file_and_line(run_pytest, notes, write):
    write("scan.md", "%PDF-1.4")
    done = run_pytest("--proofcheck", ".", "-v", "-rs")
    assert outcomes(done) == [
        ("notes.md::line-5", "PASSED"),
        ("notes.md::line-7", "FAILED"),
        ("notes.md::line-9", "SKIPPED"),
        ("scan.md::file", "FAILED"),
    ]
    assert "counterexample: b = 1/2" in done.stdout
    assert re.search(r"SKIPPED .*notes.md.*unreadable: ", done.stdout)


def test_strict_mode_fails_an_undecided_step_and_one_step_can_be_chosen(run_pytest, notes):
    done = run_pytest("--proofcheck-strict", "notes.md::line-9", "-v")
    assert outcomes(done) == [("notes.md::line-9", "FAILED")]


def test_settings_apply_and_links_on_one_line_get_their_own_names(run_pytest, write):
    write("proofcheck.toml", 'context = "context.md"\nignore = ["old.md"]')
    write("context.md", "Let $x > 1$.")
    write("old.md", "Then $$1 + 1 = 3.$$")
    write("a.md", "Then $$x^3 > x^2 > x.$$")
    assert outcomes(run_pytest("--proofcheck", "-v")) == [("a.md::line-1", "PASSED"), ("a.md::line-1.2", "PASSED")]


def test_without_the_flag_nothing_is_collected_or_imported(run_pytest, notes, write):
    loaded = "sorted(name for name in sys.modules if name.startswith('proofcheck'))"
    write("test_a.py", f"import sys\ndef test_a(): assert {loaded} == ['proofcheck', 'proofcheck.pytest_plugin']")
    assert outcomes(run_pytest("-v")) == [("test_a.py::test_a", "PASSED")]
