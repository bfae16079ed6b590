import json
import os
import shlex
from pathlib import Path

import pytest
import yaml

from proofcheck import UserError, check_file
from proofcheck.reports.baseline import Baseline
from proofcheck.reports.json import report_json

GIVEN = "Let $0 < b < 1$."
TRUE = r"Then $$(1-b)^2 + b^3 \le 1 - b + b^3.$$"
FALSE = r"Also $$2b \le b.$$"
UNREADABLE = r"Finally $$b^2 \le (b + 1.$$"
BOOK = [GIVEN, TRUE, UNREADABLE, FALSE]


@pytest.fixture
def book(write):
    path = write("book/a.md", "\n\n".join(BOOK))
    write("baseline.json", json.dumps(report_json([check_file(path)])))
    return path


def worse(path, baseline="baseline.json"):
    found = Baseline(Path(baseline)).compare([check_file(path)]).regressions
    return [(one.step.verdict, one.was) for one in found]


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (["# A title", GIVEN, UNREADABLE, TRUE.replace(" + ", "+"), FALSE.replace("2b", r"2 \cdot b")], []),
        ([GIVEN, TRUE], []),
        ([*BOOK, r"Then $$b^3 \le (b^5 - 7.$$"], []),
        ([GIVEN, TRUE.replace("b^3", "b^4"), FALSE], []),
        ([GIVEN, TRUE, r"Also $$3b \le b.$$"], [("refuted", None)]),
        ([*BOOK, "# Again", GIVEN, FALSE], [("refuted", None)]),
        ([GIVEN, TRUE.replace("1 - b +", "1 - 3b +"), UNREADABLE], [("refuted", "proved")]),
        ([GIVEN, TRUE.replace("1 - b +", "(1 - b +"), UNREADABLE], [("unreadable", "proved")]),
        (["Let $1 < b$.", TRUE], [("refuted", "proved")]),
    ],
)
def test_only_a_new_alarm_or_a_lost_proof_is_worse(book, write, paragraphs, expected):
    assert worse(write(book, "\n\n".join(paragraphs))) == expected


def test_a_renamed_file_keeps_its_baseline_and_a_copy_does_not(book, write):
    assert worse(write("book/copy.md", book.read_text())) == [("refuted", None)]
    assert worse(book.rename("book/b.md")) == []


@pytest.mark.parametrize("stored", ["./book/a.md", "/elsewhere/book/a.md", r"C:\notes\book\a.md", "../book/a.md"])
def test_a_baseline_made_elsewhere_is_matched(book, write, stored):
    text = Path("baseline.json").read_text().replace('"book/a.md"', json.dumps(stored))
    Path("baseline.json").write_text(text, encoding="utf-16")  # As PowerShell's > saves it.
    assert worse(book) == []
    assert worse(write(book, "Let $1 < b$.\n\n" + TRUE)) == [("refuted", "proved")]


@pytest.mark.parametrize("text", ["[]", '{"schema": 1}', "4 steps: 1 refuted", '{"schema": 1, "files": [{"path": 1}]}'])
def test_what_is_no_baseline_is_refused(write, text):
    with pytest.raises(UserError, match="is not the JSON of a check"):
        Baseline(write("baseline.json", text))


def test_the_command_shows_and_annotates_only_what_is_worse(run, book, write):
    done = run("check", book, "--baseline", "baseline.json")
    assert (done.returncode, done.stdout.splitlines()[1:]) == (0, ["Worse than in the baseline: nothing"])
    write(book, book.read_text().replace("1 - b +", "(1 - b +"))
    done = run("check", book, "--baseline", "baseline.json", "--github", "--allow-undecided")
    assert done.returncode == 1
    assert [line.split(",")[0] for line in done.stdout.splitlines() if "::" in line] == ["::error file=book/a.md"]
    assert "baseline: it was proved" in done.stdout


def test_the_setting_serves_the_hook_and_pytest_and_can_be_renewed(run, book, write):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    command, *arguments = [*shlex.split(hook["entry"]), *hook["args"]]
    write("proofcheck.toml", 'baseline = "baseline.json"')
    write(book, book.read_text().replace("2b", "3b"))
    assert run(*arguments, book, command=command).returncode == 1
    assert run("-c", "proofcheck check book --json > baseline.json", command="sh").stderr == ""
    assert run(*arguments, book, command=command).returncode == 0
    assert "1 passed, 2 skipped" in run("--proofcheck", "book", command="pytest").stdout


def test_a_chapter_is_checked_within_the_book_that_the_baseline_had_it_in(run, write):
    write("book/main.tex", GIVEN + r" \input{parts/one}")
    chapter = write("book/parts/one.tex", TRUE)
    write("baseline.json", run("check", "book", "--json").stdout)
    assert run("check", chapter, "--baseline", "baseline.json").returncode == 0
    write(chapter, FALSE)
    assert run("check", "one.tex", "--baseline", "../../baseline.json", cwd=chapter.parent).returncode == 1


def test_annotations_start_from_the_root_of_the_repository_with_faults_first(run, book):
    os.mkdir(".git")
    shown = [line for line in run("check", "a.md", "--github", cwd="book").stdout.splitlines() if "::" in line]
    assert [line.split(",col")[0] for line in shown] == [
        "::error file=book/a.md,line=7",
        "::notice file=book/a.md,line=5",
    ]
