"""PDFs that hide their text, are scans or are broken. Each is written here, operator by operator."""

import io
import random
import zlib
from pathlib import Path

import pytest
from PIL import Image

from proofcheck.errors import UserError
from proofcheck.judging.document.steps import check_document
from proofcheck.reading.source.markup import convert
from proofcheck.reading.source.pdf import document, ink
from proofcheck.reports.html import report_page

PRINTED = Path(__file__).parent / "printed"
FONTS = {"R": "Times-Roman", "I": "Times-Italic", "C": "Courier", "W": "CambriaMath", "K": "KaTeX_Main-Regular"}
SCAN = b"q 612 0 0 792 0 0 cm BI /W 2 /H 2 /CS /G /BPC 8 ID \x20\xe0\xe0\x20 EI Q"


def pdf(*pages, producer="test"):
    def metrics(name):
        widths = (" 600" if name == "Courier" else " 500") * 128
        return f"/Encoding/WinAnsiEncoding/Widths[{widths}]/FontDescriptor <</FontName/{name}>>"

    fonts = " ".join(f"/{key} <</Subtype/Type1/BaseFont/{name}{metrics(name)}>>" for key, name in FONTS.items())
    resources = f"<</Font <<{fonts}>> /ExtGState <</Clear <</ca 0>>>>>>"
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
        f"<</Producer({producer})>>".encode(),
    ]
    for content in map(zlib.compress, pages):
        page = (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources {resources}/Contents {len(objects) + 2} 0 R>>"
        )
        objects += [
            page.encode(),
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (len(content), content),
        ]
    data, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    return data + b"xref\n0 %d\n%btrailer\n<</Size %d/Root 1 0 R/Info 3 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (
        size,
        table,
        size,
        len(data),
    )


def line(text, y=700, font="R", size=12, x=72):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n".encode("cp1252")


def equation(y=600, size=12, x=72, signs="R"):
    return f"BT /R {size} Tf {x} {y} Td (Hence ) Tj /I {size} Tf (z) Tj /{signs} {size} Tf ( = 7) Tj ET\n".encode()


SEEN = line("We begin with words that anyone can see.")


def test_an_equation_in_the_standard_fonts_is_read(printed):
    read = printed("a.pdf", pdf(SEEN + equation()))
    assert (read.formulas, read.places[0].page, read.page.notes) == (["z=7"], 1, [])


@pytest.mark.parametrize(
    "hidden",
    [
        pytest.param(b"1 g " + equation(), id="white"),
        pytest.param(b"0 0 0 0 k " + equation(), id="no ink"),
        pytest.param(b"3 Tr " + equation(), id="neither filled nor stroked"),
        pytest.param(b"/Clear gs " + equation(), id="transparent"),
        pytest.param(equation(size=1), id="tiny"),
        pytest.param(equation(x=700), id="off the page"),
        pytest.param(b"0 0 9 9 re W n " + equation(), id="clipped"),
        pytest.param(equation() + b"1 g 60 590 200 30 re f", id="covered"),
        pytest.param(b"60 590 200 30 re f " + equation(), id="black on black"),
        pytest.param(
            equation() + b"q 200 0 0 30 60 590 cm BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI Q", id="under a picture"
        ),
    ],
)
def test_text_that_cannot_be_seen_is_not_read(printed, hidden):
    assert printed("a.pdf", pdf(SEEN + hidden)).text == "We begin with words that anyone can see."


def test_a_formula_that_runs_off_the_page_is_not_read_without_its_end(printed):
    (maths,) = printed("a.pdf", pdf(equation(x=550).replace(b"7)", b"777)"))).maths
    assert "not accounted for" in maths.problem


def test_white_text_on_a_dark_ground_is_read(printed):
    assert printed("a.pdf", pdf(b"60 590 200 30 re f 1 g " + equation())).formulas == ["z=7"]


def scribble(y, count):
    return b"".join(
        b"%d %d m %d %d %d %d %d %d c S\n" % (x, y, x + 1, y + 9, x + 3, y - 2, x + 4, y + 6)
        for x in range(72, 72 + 6 * count, 6)
    )


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (SCAN, "it is a scan"),
        (SCAN + b" 3 Tr " + equation(), "it is a scan"),
        (equation() + SCAN, "it is a scan"),
        (line("Problem 1") + scribble(500, 60), "handwriting"),
        (SEEN + scribble(700, 10), "drawn or written within its lines"),
        (b"0 1 -1 0 800 0 cm " + SEEN, "turned on its side"),
    ],
)
def test_a_page_that_is_not_typeset_is_a_gap_that_costs_no_other_page(printed, page, cause):
    read = printed("a.pdf", pdf(page, equation()))
    assert read.formulas == ["z=7"]
    assert read.places[-1].page == 2
    assert cause in read.page.gaps[0]


def test_a_scan_does_not_pass_and_the_report_shows_it(tmp_path):
    Image.effect_noise((120, 160), 60).save(tmp_path / "scan.pdf")
    report = check_document(tmp_path / "scan.pdf")
    assert [(step.verdict, step.page) for step in report.steps] == [("unreadable", 1)]
    assert '<img class="crop" alt="page 1' in report_page([report])


@pytest.mark.parametrize(("font", "program"), [("W", "Word"), ("K", "a browser")])
def test_formulas_that_word_or_a_browser_printed_are_not_trusted(printed, font, program):
    (maths,) = printed("a.pdf", pdf(equation(signs=font))).maths
    assert program in maths.problem


@pytest.mark.parametrize("font", ["R", "C"])
def test_formulas_typed_as_plain_text_are_read_as_in_a_text_file(printed, font):
    lines = ["We expand the square.", "\\(x + y\\)^2 = x^2 + 2xy + y^2", ">= 4xy", "Then x +", "y = 3"]
    read = printed("a.pdf", pdf(b"".join(line(text, 700 - 14 * at, font) for at, text in enumerate(lines))))
    assert read.formulas[:2] == ["(x+y)^2=x^2+2xy+y^2", ">=4xy"]
    assert [bool(maths.problem) for maths in read.maths] == [False, False, True]


def test_printed_markup_stays_text(printed):
    read = printed("a.pdf", pdf(line(r"We typed \\iffalse and $ and % here.") + equation()))
    assert (read.formulas, read.page.gaps) == (["z=7"], [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "cut short"),
        (b"Just words.", "no PDF"),
        (pdf(SEEN)[:-200], "cut short"),
        (b"%PDF-1.4\n%%EOF", "damaged"),
        ((PRINTED / "encrypted.pdf").read_bytes(), "encrypted"),
        (pdf(*[b""] * (document.MAX_PAGES + 1)), "limit of 300 pages"),
        (pdf(b" " * (document.MAX_CONTENT_BYTES + 1)), "unpacks to more than"),
        (
            pdf(SEEN)
            .replace(b"/MediaBox[0 0 612 792]", b"/MediaBox 3 0 R       ")
            .replace(b"<</Producer(test)>>", b"3 0 R" + b" " * 14),
            "damaged",
        ),
        (pdf(SEEN, producer="OCRmyPDF 15"), "OCR"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        convert(data, ".pdf")


def test_a_crowded_page_is_refused(monkeypatch):
    monkeypatch.setattr(ink, "MAX_OBJECTS", 30)
    with pytest.raises(UserError, match="limit of 30 glyphs"):
        convert(pdf(SEEN), ".pdf")


def test_a_file_with_random_damage_is_read_or_refused():
    chance, outcomes = random.Random(0), set()
    for _ in range(40):
        content = bytearray(SEEN + equation() + scribble(500, 3))
        data = content if chance.random() < 0.5 else bytearray((PRINTED / "homework.pdf").read_bytes())
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.choice(b"0159 -./()[<\xff")
        try:
            converted = convert(pdf(bytes(data)) if data is content else bytes(data), ".pdf", crops=True)
            assert all(Image.open(io.BytesIO(place.crop)).width for place in converted.places if place.crop)
            outcomes.add("read")
        except UserError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
