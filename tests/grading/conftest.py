import csv
import io
import json
import zipfile

import pytest
from click.testing import CliRunner

from proofcheck.grading.commands import grade

ASSIGNMENT = r"""
title = "Quiz"

[p1]
points = 10
goal = 'a^2 + b^2 \ge 2ab'

[p2]
points = 5
given = ['x > 0']
goal = 'x + \frac{1}{x} \ge 2'
"""


class Course:
    """A folder with an assignment, in which a class can be handed in and graded."""

    PROOF = "$a^2 + b^2 - 2ab = (a-b)^2 \\ge 0$, so $a^2 + b^2 \\ge 2ab$.\n"
    SLIP = "We expand.\n$a^2 + b^2 - 2ab = (a+b)^2$\n$\\ge 0$, so $a^2 + b^2 \\ge 2ab$.\n"
    SECOND = "$x + \\frac1x - 2 = \\frac{(x-1)^2}{x} \\ge 0$, so $x + \\frac1x \\ge 2$.\n"

    def __init__(self, root):
        self.root, self.out, self.submissions = root, root / "out", root / "class"
        self.assignment = root / "quiz.toml"
        self.assignment.write_text(ASSIGNMENT)

    def hand_in(self, files):
        for name, content in files.items():
            path = self.submissions / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.submissions

    @staticmethod
    def packed(files):
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return out.getvalue()

    def download(self, files):
        self.submissions = self.root / "download.zip"
        self.submissions.write_bytes(self.packed(files))
        return self.submissions

    def run(self, *options):
        arguments = [self.assignment, self.submissions, "--out", self.out, "--jobs", "1", *options]
        return CliRunner().invoke(grade, list(map(str, arguments)), catch_exceptions=False)

    def grade(self, *options):
        results = json.loads(self.run("--json", *options).stdout)["results"]
        return {(result["student"], result["problem"]): result for result in results}

    def sheet(self, name):
        return list(csv.DictReader(io.StringIO((self.out / name).read_text(encoding="utf-8"))))

    def decide(self, row, score, **cells):
        with (self.out / "decisions.csv").open("a", newline="", encoding="utf-8") as file:
            csv.writer(file).writerow((row | {"score": score} | cells).values())


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)
