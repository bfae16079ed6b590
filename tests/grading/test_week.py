"""A week's work, through the command."""

import csv
import shutil
from pathlib import Path

import pytest

from proofcheck.errors import UserError
from proofcheck.grading import classroom
from proofcheck.grading.assess.assessment import assess
from proofcheck.grading.records.cache import Cache

STORED = Path(__file__).parent / "format_1"


def test_only_a_complete_proof_is_scored_without_staff(course):
    course.hand_in(
        {
            "a/p1.md": course.PROOF,
            "b/p1.md": course.SLIP,
            "c/p1.md": "Clearly $a^2 + b^2 \\ge 2ab$.",
            "d/p1.pdf": b"%PDF",
        }
    )
    results = course.grade()
    rows = [results[student, "p1"] for student in "abcd"] + [results["a", "p2"]]
    assert [(row["outcome"], row["score"], row["first_false_line"]) for row in rows] == [
        ("complete", 10, None),
        ("flawed", None, 2),
        ("incomplete", None, None),
        ("review", None, None),
        ("missing", None, None),
    ]
    assert 0 < rows[1]["suggested"] < 10 and rows[3]["suggested"] is None
    assert [row["total"] for row in course.sheet("totals.csv")] == [""] * 4


def test_one_decision_scores_the_answers_with_one_error(course):
    reworded = "Let $d = a - b$. Now $b^2 - 2ba + a^2 = (b+a)^2 \\ge 0$, hence $a^2 + b^2 \\ge 2ab$."
    other = course.SLIP.replace("(a+b)^2", "(a-2b)^2")
    course.hand_in({"a/p1.md": course.SLIP, "b/p1.md": reworded, "c/p1.md": other})
    course.grade()
    group = course.sheet("review.csv")[0]
    assert group["students"] == "a, b"
    course.decide(group, "6,5", comment="Mind the sign.")
    decisions = (course.out / "decisions.csv").read_bytes()
    results = course.grade()
    assert [results[student, "p1"]["score"] for student in "abc"] == [6.5, 6.5, None]
    assert (course.out / "decisions.csv").read_bytes() == decisions
    assert [row["cause"] for row in course.sheet("changes.csv")] == ["staff decision"] * 2
    assert "Mind the sign." in (course.out / "feedback/a.html").read_text(encoding="utf-8")


def test_a_students_own_decision_comes_before_the_groups(course):
    course.hand_in({"007/p1.md": course.SLIP, "8/p1.md": course.SLIP})
    course.grade()
    group = course.sheet("review.csv")[0]
    course.decide(group, 2, student="7")
    course.decide(group, 6)
    assert [result["score"] for result in course.grade().values() if result["problem"] == "p1"] == [2, 6]


def test_a_decision_lapses_when_the_work_changes_but_not_when_it_is_saved_again(course):
    course.hand_in({"a/p1.md": course.SLIP})
    course.grade()
    course.decide(course.sheet("review.csv")[0], 4)
    course.hand_in({"a/p1.md": course.SLIP.replace("\n", "\r\n").encode("utf-8-sig")})
    assert course.grade()["a", "p1"]["score"] == 4
    course.hand_in({"a/p1.md": course.PROOF})
    run = course.run()
    assert "flawed, scored 4 -> complete, scored 10 (the submission changed, so its decision lapsed)" in run.stdout
    assert "decisions.csv:2 was not applied" in run.stderr


def test_decisions_saved_by_a_spreadsheet_read_the_same(course):
    course.hand_in({"a/p1.md": course.SLIP})
    course.grade()
    row = course.sheet("review.csv")[0] | {"score": "7,5"}
    with (course.out / "decisions.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows([["Week 4"], [], map(str.title, row), row.values(), [""] * 5])
    assert course.grade()["a", "p1"]["score"] == 7.5


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"score": "11"}, "from 0 to 10"),
        ({"problem": "p9"}, "no problem 'p9'"),
        ({"submission": ""}, "copy it from"),
        ({"format": "2"}, "in format 2"),
    ],
)
def test_a_faulty_decision_stops_the_run_and_names_its_line(course, cells, message):
    course.hand_in({"a/p1.pdf": b"%PDF"})
    course.grade()
    course.decide(
        course.sheet("review.csv")[0], cells.get("score", 1), **{k: v for k, v in cells.items() if k != "score"}
    )
    with pytest.raises(UserError, match=f"decisions.csv:2.*{message}"):
        course.run()


def test_a_score_typed_into_the_queue_is_not_overwritten(course):
    course.hand_in({"a/p1.pdf": b"%PDF"})
    course.grade()
    queue = course.out / "review.csv"
    queue.write_text(queue.read_text().replace("p1,a,,", "p1,a,9,"))
    with pytest.raises(UserError, match="would overwrite"):
        course.run()
    shutil.copy(queue, course.out / "decisions.csv")
    assert course.grade()["a", "p1"]["score"] == 9


def test_files_stored_in_format_1_are_still_read(course):
    shutil.copytree(STORED, course.root, dirs_exist_ok=True)
    results = course.grade()
    assert {key: result["score"] for key, result in results.items()} == {
        ("a", "p1"): 6.5,
        ("a", "p2"): 0,
        ("b", "p1"): 6.5,
        ("b", "p2"): 0,
        ("c", "p1"): 9,
        ("c", "p2"): 5,
    }
    assert all(row["cause"] == "judged afresh" for row in course.sheet("changes.csv"))


def test_an_interrupted_run_resumes_where_it_stopped(course, monkeypatch):
    course.hand_in({"a/p1.md": course.PROOF, "b/p1.md": course.SLIP, "b/p2.md": course.SECOND})
    saved, add = [], Cache.add

    def interrupted(cache, key, assessment):
        add(cache, key, assessment)
        saved.append(key)
        if len(saved) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Cache, "add", interrupted)
    assert course.run().exit_code != 0
    with (course.out / "cache.jsonl").open("a") as file:
        file.write('\n{"format": 1, "key": "cut sho')
    assert course.grade()["b", "p2"]["outcome"] == "complete"
    assert len(saved) == len(set(saved)) == 3


def hangs_on_one_answer(task, judge):
    while "for ever" in task[1].text:
        pass
    return assess(task, judge)


def test_a_hanging_answer_goes_to_review_alone_and_is_tried_again(course, monkeypatch):
    course.hand_in({"a/p1.md": course.PROOF + "for ever", "b/p1.pdf": b"%PDF", "c/p1.md": course.PROOF})
    with monkeypatch.context() as patch:
        patch.setattr(classroom, "assess", hangs_on_one_answer)
        patch.setattr(classroom, "ANSWER_SECONDS", 1.0)
        results = course.grade()
    assert [(results[each, "p1"]["outcome"], results[each, "p1"]["suggested"]) for each in "ac"] == [
        ("review", None),
        ("complete", None),
    ]
    assert course.grade()["a", "p1"]["outcome"] == "complete"


def test_input_reaches_the_students_own_files_and_no_others(course):
    main = "\\documentclass{article}\\newcommand{\\sq}[1]{#1^2}\n\\begin{document}\n\\input{%s}\n\\end{document}"
    proof = course.PROOF.replace("(a-b)^2", "\\sq{(a-b)}")
    course.hand_in({"a/main.tex": main % "parts/p1", "a/parts/p1.tex": proof, "b/p1.tex": main % "../a/parts/p1"})
    results = course.grade()
    assert (results["a", "p1"]["outcome"], results["b", "p1"]["outcome"]) == ("complete", "review")


def test_names_and_text_stay_text(course):
    name = "=cmd<img src=x>"
    course.download(
        {f"{name}_5_assignsubmission_file/p1.md": course.SLIP + "<script>x</script> $\\text{<script>} = 1$"}
    )
    course.grade()
    assert course.sheet("grades.csv")[0]["name"] == f"'{name}"
    pages = [path.read_text(encoding="utf-8") for path in course.out.rglob("*.html")]
    assert len(pages) == 3 and not any("<script" in page or "<img" in page for page in pages)


def test_feedback_shows_the_slip_and_keeps_the_rubric_back(course):
    course.assignment.write_text(
        course.assignment.read_text().replace("[p2]", "partial = { '(a-b)^2 + 17 > 0' = 3 }\n[p2]")
    )
    course.hand_in({"a/p1.md": course.SLIP})
    course.grade()
    page = (course.out / "feedback/a.html").read_text(encoding="utf-8").split("<main>")[1]
    assert all(part in page for part in ("Line 2 is false", "counterexample", "read as"))
    assert not any(part in page for part in (">17<", "Suggested", "repaired", "<dt>fix", "<dt>rules"))


def test_every_file_is_the_same_with_any_number_of_workers(course):
    course.hand_in({"a/p1.md": course.PROOF, "a/p2.md": course.SECOND, "b/p1.md": course.SLIP})
    runs = []
    for jobs in (1, 2):
        course.run("--jobs", jobs)
        runs.append({path: path.read_bytes() for path in course.out.rglob("*.*")})
        shutil.rmtree(course.out)
    assert runs[0] == runs[1]
