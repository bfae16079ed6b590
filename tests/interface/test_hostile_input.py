"""Input that is past all reason ends quickly, in little memory, and never as a pass."""

import json
import sys

import pytest

from proofcheck.judging.workers.guard import MEMORY_MB

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")

CLAIMS = {
    "tower of powers": "9^{9^{9^{9^9}}} < 5",
    "nested brackets": "(" * 5000 + "x" + ")" * 5000 + " = x + 1",
    "huge expansion": "(a+b+c+d+f+g)^{400} = a^{400} + b^{400}",
    "huge sum": r"\sum_{k=1}^{10^{12}} \frac{1}{k} < 20",
    "sixty bars": "|" * 60 + " = 1",
    "sixty bars that pair in many ways": "|x" * 60 + " < 0",
    "huge factorial": "(10^9)! < 10^9",
    "long number": "1" * 50_000 + " < 2",
    "long sum": "+".join(["x"] * 20_000) + " = x",
    "long run of signs": "-" * 5000 + "x = x + 1",
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def assert_handled_before_the_last_resort(done):
    assert done.returncode in (1, 2, 3)
    for last_resort in ("time limit", f"{MEMORY_MB} MB", "internal error"):
        assert last_resort not in done.stdout + done.stderr


@pytest.mark.parametrize("name", CLAIMS)
def test_a_hostile_claim_is_handled(run, name):
    assert_handled_before_the_last_resort(run("claim", CLAIMS[name], "--html", "a.html", preexec_fn=cap_memory))


def test_hostile_formulas_cost_a_document_only_their_own_steps(run, write):
    text = "".join(f"Then $${claim}$$\n\n" for claim in [*CLAIMS.values(), r"(y+1)^2 \ge 0"])
    done = run("check", write("a.md", text), "--json", preexec_fn=cap_memory)
    assert_handled_before_the_last_resort(done)
    assert json.loads(done.stdout)["files"][0]["steps"][-1]["verdict"] == "proved"


@pytest.mark.parametrize("definition", [r"\newcommand{\f}{\f + 1}", r"\def\f{\f\f}"])
def test_a_macro_that_calls_itself_names_the_limit(run, write, definition):
    done = run("check", write("a.tex", definition + r" Then \[ \f = 1 \]"), preexec_fn=cap_memory)
    assert_handled_before_the_last_resort(done)
    assert "limit" in done.stdout + done.stderr


@pytest.mark.parametrize("suffix", [".md", ".jsonl"])
def test_an_empty_file_is_no_pass_and_a_huge_one_names_the_limit(run, write, suffix):
    assert run("check", write(f"empty{suffix}", "")).returncode == 3
    with open(f"huge{suffix}", "wb") as file:
        file.truncate(70 * 10**6)
    done = run("check", f"huge{suffix}", write("fine.md", "Then $$1 + 1 = 2.$$"), preexec_fn=cap_memory)
    assert done.returncode == 2
    assert "limit" in done.stderr
