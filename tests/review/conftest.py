import csv
import io
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from matplotlib.figure import Figure

PROOFCHECK = Path(sys.executable).with_name("proofcheck")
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
PROOF = r"$a^2 + b^2 - 2ab = (a-b)^2 \ge 0$, so $a^2 + b^2 \ge 2ab$."
SLIP = "We expand.\n$a^2 + b^2 - 2ab = (a+b)^2$\n$\\ge 0$, so $a^2 + b^2 \\ge 2ab$.\n"
SECOND = r"$x + \frac1x - 2 = \frac{(x-1)^2}{x} \ge 0$, so $x + \frac1x \ge 2$."
MARKUP = "<script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">"


def _drawing(kind):
    image = io.BytesIO()
    Figure(figsize=(1, 1)).savefig(image, format=kind, dpi=30)
    return image.getvalue()


def _zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture(scope="session")
def _graded(tmp_path_factory):
    """Open: p1 of ann, bob and cy, who slip alike; p1 of eve, fay and gus, which are not text; and p2 of ann."""
    root = tmp_path_factory.mktemp("course")
    files = {f"{name}/p1.md": SLIP for name in ("ann", "bob", "cy")}
    files |= {f"{name}/p2.md": SECOND for name in ("bob", "cy", "dee", "eve", "fay", "gus")}
    files |= {
        "ann/p2.md": f"It is plain that\n$x + \\frac1x \\ge 2$.\n\n`{MARKUP}`\n",
        "dee/p1.tex": "% A remark for staff.\n\\input{body}\n",
        "dee/body.tex": PROOF,
        "eve/work.zip": _zipped({"p1.png": _drawing("png")}),
        "fay/p1.pdf": _drawing("pdf"),
        "gus/p1.pdf": MARKUP,
    }
    (root / "class.zip").write_bytes(_zipped(files))
    (root / "quiz.toml").write_text(ASSIGNMENT)
    rows = "".join(f"{name},{n},{name},A,\n" for n, name in enumerate(("ann", "bob", "cy", "dee", "eve", "fay", "gus")))
    (root / "canvas.csv").write_text(f"Student,ID,SIS User ID,Section,Quiz (1)\nPoints Possible,,,,15\n{rows}")
    command = [PROOFCHECK, "grade", "quiz.toml", "class.zip", "--out", "out", "--gradebook", "canvas.csv", "-j", "1"]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    return root


class Course:
    """A graded class in a folder of its own. It has been moved, and its cache is gone."""

    def __init__(self, root):
        self.root, self.out, self.decisions = root, root / "out", root / "out/decisions.csv"
        self.servers = []
        (self.out / "cache.jsonl").unlink()

    def review(self):
        """Start the installed command, and return its link."""
        command = [PROOFCHECK, "review", self.out, "--no-browser"]
        self.servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        self.servers[-1].stdout.readline()
        return self.servers[-1].stdout.readline().strip()

    def stop(self):
        self.servers[-1].terminate()
        said, complaints = self.servers[-1].communicate()
        assert (self.servers[-1].returncode, "Traceback" in complaints) == (0, False)
        return said

    def sheet(self, name):
        return list(csv.DictReader(io.StringIO((self.out / name).read_text(encoding="utf-8"))))

    def scores(self, problem):
        return {row["student"]: row["score"] for row in self.sheet("grades.csv") if row["problem"] == problem}


@pytest.fixture
def course(_graded, tmp_path):
    made = Course(shutil.copytree(_graded, tmp_path / "course"))
    yield made
    for server in made.servers:
        server.kill()
        server.communicate()
