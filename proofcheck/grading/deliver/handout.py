"""The students' copy of an assignment. It is written afresh from the data, so no comment of staff's comes along."""

import tomllib
from pathlib import Path

import tomli_w

from proofcheck.grading.assignment import assignment_text, read_assignment, without_hidden
from proofcheck.reports.files import holds, kind

_FIRST_LINE = "# The students' copy, for proofcheck preview.\n"

HANDOUT = kind("a students' copy of an assignment", lambda path: holds(path, _FIRST_LINE.encode()))


def handout_of(path: Path) -> str:
    title = read_assignment(path).title
    return _FIRST_LINE + tomli_w.dumps({"title": title} | without_hidden(tomllib.loads(assignment_text(path))))
