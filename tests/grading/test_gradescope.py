import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest
from click.testing import CliRunner

from proofcheck.errors import UserError
from proofcheck.grading.commands import gradescope

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's scripts are for Linux")


def unpacked(course, *options):
    """A folder laid out as /autograder, with a submission in it."""
    archive, root = course.root / "autograder.zip", course.root / "autograder"
    CliRunner().invoke(gradescope, list(map(str, [course.assignment, "-o", archive, *options])), catch_exceptions=False)
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(root / "source")
        assert packed.getinfo("run_autograder").external_attr >> 16 & 0o111
    shutil.copy(root / "source/run_autograder", root)
    shutil.copytree(course.hand_in({"a/p1.md": course.SLIP, "a/p2.md": course.SECOND}) / "a", root / "submission")
    (root / "submission_metadata.json").write_text('{"users": [{"email": "a@example.org", "id": 1}]}')
    return root


def install_wheel_alone(root):
    """What setup.sh leaves, but with this Python's copies of the dependencies, so that it needs no network."""
    private = root / "proofcheck/venv"
    venv.create(private, symlinks=True)
    (packages,) = private.glob("lib/python*/site-packages")
    shutil.unpack_archive(next((root / "source").glob("*.whl")), packages, "zip")
    (packages / "dependencies.pth").write_text("\n".join(path for path in sys.path if "-packages" in path))


def results(root):
    subprocess.run(["bash", "run_autograder"], cwd=root, check=True, timeout=300)
    return json.loads((root / "results/results.json").read_text())


def test_students_see_readings_at_once_and_verdicts_only_when_published(course):
    root = unpacked(course)
    install_wheel_alone(root)
    found = results(root)
    visible = json.dumps([test for test in found["tests"] if test["visibility"] == "visible"])
    assert "not a grade" in found["output"] and found["output_format"] == "text"
    assert "line 2:" in visible and not any(word in visible for word in ("score", "false", "flawed", "complete"))
    hidden = [test for test in found["tests"] if test["visibility"] == "after_published"]
    assert [test.get("score") for test in hidden] == [None, 5] and found["score"] == 5


def test_decisions_in_the_zip_are_applied(course):
    course.hand_in({"a/p1.md": course.SLIP})
    course.grade()
    course.decide(course.sheet("review.csv")[0], 7, email="a@example.org")
    root = unpacked(course, "--decisions", course.out / "decisions.csv")
    install_wheel_alone(root)
    assert results(root)["score"] == 12


def test_a_valid_result_is_left_when_proofcheck_cannot_start(course):
    found = results(unpacked(course))
    assert "not a grade" in found["output"]
    assert [(test.get("score"), test["visibility"]) for test in found["tests"]] == [(None, "after_published")]


@pytest.mark.skipif("CI" not in os.environ, reason="it downloads the dependencies; set CI=1 to run it")
def test_both_scripts_run_and_the_installed_copy_can_build_an_autograder_too(course):
    root = unpacked(course)
    subprocess.run(["bash", root / "source/setup.sh"], check=True, timeout=900)
    assert results(root)["score"] == 5
    again = course.root / "again.zip"
    subprocess.run([root / "proofcheck/venv/bin/proofcheck", "gradescope", course.assignment, "-o", again], check=True)
    assert zipfile.ZipFile(again).namelist() == zipfile.ZipFile(course.root / "autograder.zip").namelist()


@pytest.mark.parametrize("cells", [{}, {"student": "", "email": ""}], ids=["as in the queue", "naming nobody"])
def test_a_decision_in_the_zip_reaches_only_those_it_was_made_for(course, cells):
    who = "s{0}:\n  :submitters:\n  - :sid: {0}\n    :email: {0}@example.org\n"
    metadata = who.format("a") + who.format("b")
    export = course.download({"submission_metadata.yml": metadata, "sa/p1.md": course.PROOF, "sb/p1.md": course.PROOF})
    course.grade()
    course.decide(course.sheet("review.csv")[0], 2, **cells)
    course.submissions = export.parent / "class"
    root = unpacked(course, "--decisions", course.out / "decisions.csv")
    install_wheel_alone(root)
    (root / "submission/p2.md").unlink()
    for team, score in (("ba", 2), ("z", 0), ("az", 0)):
        users = [{"email": f"{member}@example.org"} for member in team]
        (root / "submission_metadata.json").write_text(json.dumps({"users": users}))
        assert results(root)["score"] == score


def test_the_zip_replaces_an_earlier_autograder_and_no_other_zip(course):
    def build(path):
        return CliRunner().invoke(gradescope, [str(course.assignment), "-o", str(path)], catch_exceptions=False)

    for _ in range(2):
        assert build(course.root / "autograder.zip").stderr == f"Wrote {course.root / 'autograder.zip'}.\n"
    download = course.download({"a/p1.md": course.PROOF})
    with pytest.raises(UserError, match=r"download\.zip is not an autograder"):
        build(download)
    assert zipfile.ZipFile(download).namelist() == ["a/p1.md"]
