import json
import os
import re
import sys
from pathlib import Path

import pytest

import proofcheck

TRUE = r"Let $x > 0$. Then $$x^2 + x > 0.$$"
FALSE = r"Let $x > 0$. Then $$x^2 \ge x.$$"
UNREADABLE = r"Let $x > 0$. Then $$x^2 \ge (x.$$"


def files_of(done):
    report = json.loads(done.stdout)
    assert report["schema"] == 1
    return report["files"]


@pytest.mark.parametrize(
    ("arguments", "verdicts", "status"),
    [
        ([r"-x^2 \le 0"], ["proved"], 0),
        ([r"0 \le x^2 \le x", "--given", "x > 0"], ["proved", "refuted"], 1),
        (["x = 5", "--given", "x > 1", "--given", "x < 0"], ["vacuous"], 1),
        ([r"\frac{x}{x} = 1"], ["conditional"], 3),
        (["x = (1"], ["unreadable"], 3),
        ([""], ["unreadable"], 3),
    ],
)
def test_a_claim_gives_its_verdicts_and_exit_status(run, arguments, verdicts, status):
    done = run("claim", *arguments, "--json")
    assert [step["verdict"] for step in files_of(done)[0]["steps"]] == verdicts
    assert done.returncode == status


def test_a_mistyped_option_is_not_taken_for_the_claim(run):
    assert run("claim", "--jsn").returncode == 2


def test_the_condition_of_a_refuted_claim_can_be_given_back(run):
    claim = [r"(1-b)^2 \le 1 - a b", "--given", "0 < b < 1"]
    (step,) = files_of(run("claim", *claim, "--json"))[0]["steps"]
    assert set(step["counterexample"]) == {"values", "lhs", "rhs"}
    assert run("claim", *claim, "--given", step["holds_when"]).returncode == 0


def test_explain_prints_the_rules_of_the_proof(run):
    (step,) = files_of(run("claim", r"x^2 \ge 0", "--explain", "--json"))[0]["steps"]
    shown = " ".join(run("claim", r"x^2 \ge 0", "--explain").stdout.split())
    assert step["proof"]
    assert all(f"[{line['rule'].replace('_', ' ')}" in shown for line in step["proof"])


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (TRUE, [], 0),
        (FALSE, [], 1),
        (UNREADABLE, [], 3),
        ("Let $x > 0$.", [], 3),
        (UNREADABLE, ["--allow-undecided"], 0),
        (FALSE, ["--allow-undecided"], 1),
    ],
)
def test_a_document_gives_its_exit_status(run, write, text, options, status):
    assert run("check", write("a.md", text), *options).returncode == status


def test_a_missing_file_is_one_line(run):
    done = run("check", "nowhere.md")
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "error: nowhere.md: no such file or folder\n")


def test_a_file_that_cannot_be_read_is_no_pass_and_stops_no_other(run, write):
    done = run("check", write("a.pdf", "%PDF-1.4"), write("b.md", TRUE), "--json", "--allow-undecided")
    unread, read = files_of(done)
    assert "PDF" in unread["error"]
    assert unread["steps"] == []
    assert read["steps"][-1]["verdict"] == "proved"
    assert done.returncode == 2


def test_faults_come_first_and_are_underlined_and_proved_steps_are_counted(run, notes):
    shown = run("check", notes).stdout
    assert re.findall(r"^notes.md:(\d+):\d+: (\w+)", shown, re.MULTILINE) == [("7", "refuted"), ("9", "unreadable")]
    source, underline = shown.splitlines()[1:3]
    assert source[underline.index("^") : len(underline)].rstrip(".") == r"(1-b)^2 \le 1 - 2b"
    assert "counterexample: b = 1/2" in shown
    assert "1 proved" in shown.splitlines()[-1]
    assert "\x1b" not in shown
    assert "notes.md:5:" in run("check", notes, "--all").stdout


def test_colour_is_given_when_forced_and_dropped_under_no_color(run, notes):
    forced = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm"}
    assert "31m" in run("check", notes, env=forced).stdout
    assert "31m" not in run("check", notes, env=forced | {"NO_COLOR": "1"}).stdout


def test_a_document_cannot_give_orders_to_the_terminal(run, write):
    shown = run("check", write("[red]a.md", "\x1b[2J " + FALSE)).stdout
    assert shown.startswith("[red]a.md:1:")
    assert "\x1b" not in shown


def test_an_ascii_terminal_still_gets_the_report(run, notes):
    done = run("check", notes, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (1, "")


def test_github_annotations_name_the_place_and_stay_on_one_line(run, notes):
    commands = [line for line in run("check", notes.rename("a,b.md"), "--github").stdout.split("\n") if "::" in line]
    assert [line.split(",col=")[0] for line in commands] == [
        "::error file=a%2Cb.md,line=7",
        "::notice file=a%2Cb.md,line=9",
    ]
    assert "%0A  counterexample: " in commands[0]


def test_output_is_the_same_for_any_jobs_and_hash_seed(run, notes, write):
    claims = [rf"(x + {n})^2 \ge {4 * n + n % 2} x" for n in range(1, 21)]
    write("list.jsonl", "".join(json.dumps({"id": f"c{n}", "claim": claim}) + "\n" for n, claim in enumerate(claims)))
    outputs = []
    for n in "13":
        done = run(
            "check", ".", "--json", "--explain", "--html", "a.html", "-j", n, env=os.environ | {"PYTHONHASHSEED": n}
        )
        outputs.append((done.stdout, Path("a.html").read_bytes()))
    assert outputs[0] == outputs[1]
    assert [step["id"] for step in files_of(done)[0]["steps"]] == [f"c{n}" for n in range(20)]


def test_a_folder_gives_its_documents_but_not_hidden_installed_or_included_ones(run, write):
    for name in ("b.MD", "sub folder/a.txt", ".git/x.md", "env/x.md", "env/pyvenv.cfg", "plot.py", "part.tex"):
        write(name, TRUE)
    write("main.tex", r"\input{part}")
    assert [file["path"] for file in files_of(run("check", ".", "b.MD", "--json"))] == [
        "b.MD",
        "main.tex",
        os.path.join("sub folder", "a.txt"),
    ]


def test_the_page_never_replaces_a_document(run, notes):
    before = notes.read_text()
    assert run("check", notes, "--html", notes).returncode == 2
    assert notes.read_text() == before


def test_a_drafted_context_is_accepted(run, write):
    write("a.md", r"Let $x > 0$ and let $y$ be real. Then $$x y / y > 0.$$")
    draft = run("context", "a.md").stdout
    assert run("check", "a.md", "--context", write("context.md", draft)).returncode == 3
    uncommented = draft.replace(r"<!-- Assume $y \ne 0$. -->", r"Assume $y \ne 0$.")
    assert run("check", "a.md", "--context", write("context.md", uncommented)).returncode == 0


def test_help_shows_examples_and_imports_no_engine(run):
    done = run("-X", "importtime", "-m", "proofcheck", "--help", command=sys.executable)
    assert "Examples:" in done.stdout
    assert all(f"\n  {name} " in done.stdout for name in ("claim", "check", "audit", "derive", "grade", "review"))
    assert not re.findall(r"\| +(sympy|numpy|z3|rich|jinja2|flask|proofcheck.terms)$", done.stderr, re.MULTILINE)


def test_version(run):
    assert run("--version").stdout == f"proofcheck {proofcheck.__version__}\n"
