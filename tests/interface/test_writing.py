"""The parts of the writers whose corners the commands' tests do not reach."""

import os
from pathlib import Path

import pytest

from proofcheck import Step, UserError
from proofcheck.reports.excerpts import excerpt
from proofcheck.reports.files import write_atomically


def test_an_interrupted_write_keeps_the_old_file_and_leaves_no_other(write, monkeypatch):
    def interrupt(descriptor):
        assert len(os.listdir()) == 2
        raise KeyboardInterrupt

    page = write("page.html", "old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(page, "half", durable=True)
    assert (os.listdir(), page.read_text()) == (["page.html"], "old")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")
def test_a_private_file_stays_private_and_a_link_stays_a_link(write):
    grades = write("grades.csv", "old")
    grades.chmod(0o600)
    Path("link.csv").symlink_to(grades)
    write_atomically(Path("link.csv"), "new")
    assert (grades.read_text(), grades.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_place_that_cannot_be_written_is_named(write):
    with pytest.raises(UserError, match=r"cannot write a.md.page\.html"):
        write_atomically(write("a.md", "") / "page.html", "")


@pytest.mark.parametrize("before", [0, 3, 30, 200])
@pytest.mark.parametrize("length", [1, 38, 39, 200])
@pytest.mark.parametrize("after", [0, 3, 200])
def test_a_long_line_is_cut_around_the_step(before, length, after):
    step = Step(source="", span=(1, before + 1, 1, before + length + 1))
    (row,) = excerpt(step, ["a" * before + "x" * length + "b" * after], 40)
    assert len(row.before + row.marked + row.after) <= 40
    assert row.marked in ("x" * length, "x" * 38)
