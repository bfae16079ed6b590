"""Answers that are handed in as PDFs."""

import io
import json
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

HOMEWORK = (Path(__file__).parents[1] / "sources/printed/homework.pdf").read_bytes()


def rebuilt(pages, *, photo=False, scan=False):
    """These pages of the homework, with a photo under the last or on a page of its own."""
    document, out = pypdfium2.PdfDocument.new(), io.BytesIO()
    if pages:
        document.import_pages(pypdfium2.PdfDocument(HOMEWORK), pages)
    if photo or scan:
        page, picture = (
            document.new_page(612, 792) if scan else document[len(pages) - 1],
            pypdfium2.PdfImage.new(document),
        )
        picture.set_bitmap(pypdfium2.PdfBitmap.from_pil(Image.linear_gradient("L").convert("RGB")))
        picture.set_matrix(
            pypdfium2.PdfMatrix().scale(*(612, 792) if scan else (200, 100)).translate(0, 0 if scan else 300)
        )
        page.insert_obj(picture)
        page.gen_content()
    document.save(out)
    return out.getvalue()


@pytest.fixture
def graded(course):
    course.assignment.write_text(
        "[p1]\npoints = 5\ngoal = '(a+b)^2 \\ge 2ab'\n[p2]\npoints = 5\ngoal = '(a-b)^2 \\ge -2ab'\n"
    )

    def grade(files):
        course.hand_in(files)
        return {(each["student"], each["problem"]): each for each in json.loads(course.run("--json").stdout)["results"]}

    return grade


def test_a_pdf_is_graded_and_a_bad_one_costs_only_itself(graded, course):
    results = graded(
        {"a/hw.pdf": HOMEWORK, "b/hw.pdf": HOMEWORK[:5000], "c/hw.zip": course.packed({"hw.pdf": HOMEWORK})}
    )
    assert [each["outcome"] for each in results.values()] == [
        "complete",
        "flawed",
        "review",
        "review",
        "complete",
        "flawed",
    ]
    assert results["a", "p2"]["reason"].startswith("Line 3 of page 2 is false")
    assert "cut short" in results["b", "p1"]["reason"]
    assert '<img class="crop" alt="page 2' in (course.out / "feedback/a.html").read_text(encoding="utf-8")


def test_no_marks_are_lost_where_a_picture_may_hold_the_answer(graded):
    results = graded(
        {
            "photo/hw.pdf": rebuilt([0, 1], photo=True),
            "part/hw.pdf": rebuilt([0], scan=True),
            "scan/hw.pdf": rebuilt([], scan=True),
            "short/hw.pdf": rebuilt([0]),
        }
    )
    assert {each["outcome"] for (_, problem), each in results.items() if problem == "p2"} == {"review"}
    assert results["photo", "p1"]["outcome"] == "complete"
    assert "is a scan" in results["scan", "p1"]["reason"]


def test_a_typed_answer_comes_before_a_pdf(graded):
    results = graded({"a/output.pdf": HOMEWORK, "a/p2.md": "$(a-b)^2 = a^2 - 2ab + b^2 \\ge -2ab + b^2 \\ge -2ab$"})
    assert [each["outcome"] for each in results.values()] == ["complete", "complete"]
