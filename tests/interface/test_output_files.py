"""No output option loses a file."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "format_1"
PROOF = "Let $x > 0$. Then $$x + 1 > 0.$$"
LEDGER = "title = 'Mine'\n[[step]]\nid = 'a'\nline = 1\ntitle = 'A'\nclaim = 'x = x'\n"
SIMULATE = ("simulate", "--steps", "2", "--runs", "2", "--plot")
COMMANDS = {
    "check.html": ("check", "a.md", "--html"),
    "claim.html": ("claim", "x = x", "--html"),
    "audit.html": ("audit", "ledger.toml", "--html"),
    "plot.png": SIMULATE,
    "plot.svg": SIMULATE,
}
OTHERS = {
    ".html": b"<!doctype html>\n<p>My own page, about proofcheck.",
    ".png": (Path(__file__).parents[2] / "docs/images/report.png").read_bytes(),
    ".svg": b'<?xml version="1.0"?><svg/>',
}
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes, links and devices")


@pytest.fixture(autouse=True)
def inputs(write):
    write("a.md", PROOF)
    write("ledger.toml", LEDGER)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_file_of_the_users_own_stops_the_command_before_the_work(run, name):
    own = Path(name)
    own.write_bytes(OTHERS[own.suffix])
    done = run(*COMMANDS[name], name)
    assert (done.returncode, done.stdout, own.read_bytes()) == (2, "", OTHERS[own.suffix])
    assert f"{name} is not " in done.stderr


def test_a_glob_after_the_option_costs_no_document(run, write):
    write("b.md", PROOF)
    assert (run("check", "--html", "a.md", "b.md").returncode, Path("a.md").read_text()) == (2, PROOF)


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_is_judged_by_what_it_leads_to(run, link):
    link("a.md", "page.html")
    assert (run("claim", "x = x", "--html", "page.html").returncode, Path("a.md").read_text()) == (2, PROOF)


def test_an_earlier_output_that_is_now_an_input_is_kept(run):
    run("claim", "x = x", "--html", "page.txt")
    assert "page.txt is read by this run" in run("check", ".", "--html", "page.txt").stderr


@posix
@pytest.mark.parametrize("name", COMMANDS)
def test_the_file_is_written_and_named_when_the_pipe_is_closed_and_may_be_written_again(run, name):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as closed:
        done = subprocess.run(["proofcheck", *COMMANDS[name], name], stdout=closed, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr, Path(name).exists()) == (2, f"Wrote {name}.\n", True)
    assert run(*COMMANDS[name], name).returncode == 0


@pytest.mark.parametrize(("name", "stored"), [("claim.html", "report.html"), ("plot.png", "plot.png")])
def test_an_output_of_the_first_release_may_be_replaced(run, name, stored):
    shutil.copy(STORED / stored, name)
    assert run(*COMMANDS[name], name).stderr == f"Wrote {name}.\n"


def test_standard_output_stays_json(run, write):
    done = run("check", "a.md", "--json", "--html", write("empty.html", ""))
    assert (json.loads(done.stdout)["schema"], done.stderr) == (1, "Wrote empty.html.\n")


@pytest.mark.parametrize("place", [".", os.path.join("a.md", "page.html"), "x" * 300, "/dev/full"])
def test_a_failed_write_names_its_file(run, place):
    if place == "/dev/full" and not os.path.exists(place):
        pytest.skip("needs a device that is always full")
    done = run("claim", "x = x", "--html", place)
    assert done.returncode == 2 and done.stderr.startswith(f"error: cannot write {place}: ")
