"""The cache on disk saves time, and changes nothing else."""

import os
import random
import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from proofcheck import judge
from proofcheck.judging.document.steps import check_opened
from proofcheck.judging.verdicts import Store
from proofcheck.judging.workers import cache
from proofcheck.judging.workers.cache import Cache, user_cache
from proofcheck.reading.document.opening import open_document
from proofcheck.reports.json import report_json


@pytest.fixture
def check(run):
    """The output and status, and whether the engine was needed."""

    def check(*arguments):
        done = run("-X", "importtime", "-m", "proofcheck", "check", "--explain", *arguments, command=sys.executable)
        return (done.stdout, done.returncode), "proofcheck.prove" in done.stderr

    return check


def test_unchanged_files_need_no_engine_and_give_the_same_output(check, notes, write, cache_folder):
    write("list.jsonl", '{"claim": "x^2 > 0"}')
    plain, _ = check(".", "--json", "--no-cache")
    assert not os.listdir(cache_folder)
    assert check(".", "--json") == (plain, True)
    assert check(".", "--json") == (plain, False)
    assert sorted(os.listdir()) == ["list.jsonl", "notes.md"]


def test_lines_that_moved_are_reported_where_they_now_are(check, notes, cache_folder):
    check(notes)
    notes.write_text("# Notes\n\n" + notes.read_text())
    moved, _ = check(notes)
    assert "notes.md:9:" in moved[0]
    assert moved == check(notes, "--no-cache")[0]


SECTIONS = r"""# One
Let $x > 1$. Then, as the wombat says of $x$, $$x^2 < x.$$

# Two
Let $x < 0$. Then $$x^3 < 0 \\
 < x^2.$$

# Three
Let $x = 2$. Then $$x + 1 = 4.$$
"""
EDITS = [
    ("x < 0$.", "x < 0 $."),
    ("x < 0 $.", "x < 0$."),
    ("x > 1", "x > 10 + 1"),
    ("says of $x$", "says of $y$"),
    ("Let $x < 0$. Then $$", "Let $x < 0$.  Then $$"),
    (" \\\\\n < x^2", "\n \\\\ < x^2"),
    ("# One", "<!-- proofcheck: assume -->\n# One"),
    ("= 4.$$", "= 4.$$ <!-- proofcheck: ignore -->"),
    ("x^3 <", "x^2 <"),
]


class Memory(dict):
    key, recall = staticmethod(repr), dict.get

    def keep(self, key, work):
        return self.setdefault(key, work())


def test_only_an_edited_part_is_judged_again_and_no_edit_is_missed(write):
    def report(text, store):
        path = write("notes.md", text)
        return report_json([check_opened(path, open_document(path), judge, store)], explain=True)

    store, text, sizes = Memory(), SECTIONS, []
    report(text, store)
    for old, new in EDITS:
        assert old in text
        text = text.replace(old, new)
        assert report(text, store) == report(text, Store())
        sizes.append(len(store))
    assert sizes[:2] == [4, 4]
    # The comment in the first part covers no formula of the second.
    steps = report(text, store)["files"][0]["steps"]
    assert [step["verdict"] == "assumed" for step in steps] == [True, True, True, False, False]


def test_a_change_in_any_file_that_is_read_counts(run, write, cache_folder):
    write(".git/HEAD", "")
    write("main.tex", r"\documentclass{book}\input{macros}\begin{document}\input{parts/one}\end{document}")
    write("parts/one.tex", r"We have \[ x \sign 1. \]")
    for sign, known, status in (">", "x > 2", 0), ("<", "x > 2", 1), ("<", "x < 0", 0):
        write("macros.tex", rf"\newcommand{{\sign}}{{{sign}}}")
        context = write("context.md", f"Let ${known}$.")
        assert run("check", "parts/one.tex", "--context", context).returncode == status


def test_a_folder_that_cannot_be_used_is_only_slower(run, notes, write, cache_folder, monkeypatch):
    monkeypatch.setenv("PROOFCHECK_CACHE_DIR", str(write("taken", "mine").absolute()))
    done = run("check", notes)
    assert (done.returncode, done.stderr) == (1, "")


def test_no_damage_gives_another_value_or_an_error(tmp_path):
    entries = {bytes([n]): bytes([n]) * 50 * n for n in range(1, 40)}
    for key, value in entries.items():
        Cache(tmp_path).put(key, value)
    (file,) = tmp_path.iterdir()
    whole, draw, misses = file.read_bytes(), random.Random(0), 0
    for _ in range(40):
        damaged = bytearray(whole[: draw.choice([len(whole), draw.randrange(1, len(whole))])])
        for _ in range(draw.choice([1, 10, 1000])):
            damaged[draw.randrange(len(damaged))] ^= 1 << draw.randrange(8)
        file.write_bytes(damaged)
        stored = Cache(tmp_path)
        assert all(stored.get(key) in (None, value) for key, value in entries.items())
        misses += stored.get(b"\x01") is None
    assert misses


def test_a_file_that_is_no_database_is_replaced(tmp_path):
    (tmp_path / "verdicts.sqlite").write_text("no database " * 100)
    stored = Cache(tmp_path)
    assert stored.get(b"key") is None
    stored.put(b"key", b"value")
    assert stored.get(b"key") == b"value"


def test_an_entry_under_another_key_is_a_miss(tmp_path):
    stored = Cache(tmp_path)
    stored.put(b"true claim", b"proved")
    stored.put(b"false claim", b"refuted")
    with closing(sqlite3.connect(tmp_path / "verdicts.sqlite")) as database, database:
        database.execute("UPDATE entries SET value = (SELECT value FROM entries WHERE rowid = 1)")
    assert (stored.get(b"true claim"), stored.get(b"false claim")) == (b"proved", None)


def test_entries_of_other_code_or_another_installation_are_misses(tmp_path, monkeypatch):
    library = tmp_path / "site" / "z3_solver-4.0.dist-info"
    library.mkdir(parents=True)
    monkeypatch.syspath_prepend(library.parent)
    Cache(tmp_path).put(b"key", b"value")
    assert Cache(tmp_path).get(b"key") == b"value"
    with monkeypatch.context() as patch:
        patch.setattr(cache, "source_digest", lambda: "edited")
        assert Cache(tmp_path).get(b"key") is None
    os.utime(library, (0, 0))
    assert Cache(tmp_path).get(b"key") is None


def test_the_oldest_entries_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 200_000)
    stored, draw = Cache(tmp_path), random.Random(0)
    for number in range(200):
        stored.put(bytes([number]), draw.randbytes(10_000))
    assert (tmp_path / "verdicts.sqlite").stat().st_size < 250_000
    assert stored.get(bytes([0])) is None
    assert stored.get(bytes([199]))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other folders")
def test_the_cache_is_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.delenv("PROOFCHECK_CACHE_DIR", raising=False)
    assert user_cache() is None  # As in every test.
    monkeypatch.delenv("PROOFCHECK_NO_CACHE")
    Cache(user_cache()).put(b"key", b"value")
    assert stat.S_IMODE((tmp_path / "proofcheck" / "verdicts.sqlite").stat().st_mode) == 0o600
    monkeypatch.setenv("PROOFCHECK_CACHE_DIR", ".cache")
    assert user_cache() is None
