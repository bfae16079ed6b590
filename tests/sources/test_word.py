import io
import random
import zipfile

import pytest

from proofcheck.errors import UserError
from proofcheck.judging.document.steps import check_document
from proofcheck.reading.source.markup import convert
from proofcheck.reading.source.word import document, package
from proofcheck.reading.source.word.equations import as_typed

needs_pandoc = pytest.mark.skipif(document.pandoc() is None, reason="the word extra is not installed")

SCHEMAS = "http://schemas.openxmlformats.org"
NAMESPACES = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:m="{SCHEMAS}/officeDocument/2006/math"'
STYLES = (
    '<w:style w:type="character" w:styleId="Ghost"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:type="character" w:styleId="Heir"><w:basedOn w:val="Ghost"/></w:style>'
)


def docx(*paragraphs, **parts):
    body = "".join(f"<w:p>{each}</w:p>" for each in paragraphs)
    kind = f"{SCHEMAS}/officeDocument/2006/relationships/officeDocument"
    main = f'<Relationship Id="a" Type="{kind}" Target="word/document.xml"/>'
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "_rels/.rels", f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{main}</Relationships>'
        )
        archive.writestr("word/document.xml", f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/styles.xml", f"<w:styles {NAMESPACES}>{STYLES}</w:styles>")
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", content)
    return packed.getvalue()


def words(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def signs(text, look=""):
    return f"<m:r><w:rPr>{look}</w:rPr><m:t>{text}</m:t></m:r>"


def square(text):
    return f"<m:sSup><m:e>{signs(text)}</m:e><m:sup>{signs('2')}</m:sup></m:sSup>"


def equation(*parts):
    return f"<m:oMath>{''.join(parts)}</m:oMath>"


@needs_pandoc
def test_equations_and_typed_formulas_are_judged_by_paragraph(tmp_path):
    raised = words("2", '<w:vertAlign w:val="superscript"/>')
    paragraphs = [
        words("Let ") + equation(signs("x")) + words(" be real."),
        words("Then ") + equation(square("x"), signs("+1≥2x")) + words("."),
        words("Hence x") + raised + words(" + 1 ≥ 3x."),
    ]
    (tmp_path / "a.docx").write_bytes(docx(*paragraphs))
    steps = [step for step in check_document(tmp_path / "a.docx").steps if step.verdict != "assumed"]
    assert [(step.verdict, step.paragraph) for step in steps] == [("proved", 2), ("refuted", 3)]


@pytest.mark.parametrize(
    "look",
    [
        "<w:vanish/>",
        '<w:color w:val="FEFEFE"/>',
        '<w:sz w:val="2"/>',
        '<w:rStyle w:val="Heir"/>',
        '<w:color w:val="000080"/><w:shd w:fill="000080"/>',
        '<w:highlight w:val="black"/>',
        "<w:strike/>",
    ],
)
def test_pandoc_is_not_given_what_cannot_be_seen_or_is_struck_out(look):
    shown = package.as_shown(
        docx(words("seen", '<w:vanish w:val="0"/>') + words("secret", look) + equation(signs("secret", look)))
    )
    xml = zipfile.ZipFile(io.BytesIO(shown)).read("word/document.xml")
    assert b"seen" in xml
    assert b"secret" not in xml


@needs_pandoc
def test_what_pandoc_would_drop_is_reported(printed):
    paragraphs = [
        equation(signs("x=1"), signs("+1", "<w:strike/>")),
        "<w:r><w:object/></w:r>",
        "<w:r><w:pict><w:txbxContent/></w:pict></w:r>",
        words("A photo: ") + "<w:r><w:drawing/></w:r>",
        words("&lt;!-- $ \\iffalse ") + equation(signs("y=2")),
    ]
    read = printed("a.docx", docx(*paragraphs))
    assert [(maths.problem or "read")[:16] for maths in read.maths] == ["a part of this e", "read"]
    assert [gap[:11] for gap in read.page.gaps] == ["an embedded", "a text box "]
    assert "paragraph 4: a picture or a drawing is not read" in read.page.notes


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        (r"\sum_{i = 1}^{n}{\sum_{j}^{}a_{i}}b_{j}", r"\sum_{i=1}^{n}\sum_{j}a_{i}b_{j}"),
        (r"x\mathbb{\in R}", r"x\in\mathbb{R}"),
        (r"\parallel x \parallel_{2}", r"\|x\|_{2}"),
        (r"\begin{array}{r} a = b\#(1) \end{array}", r"\begin{aligned}a=b\tag{1}\end{aligned}"),
        (r"\left\{ \begin{matrix} 1 & x > 0 \end{matrix} \right.", r"\begin{cases}1&x>0\end{cases}"),
    ],
)
def test_an_equation_is_spelt_as_the_page_shows_it(written, typed):
    assert as_typed(written).replace(" ", "") == typed


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "damaged"),
        (docx(words("a"))[:-40], "damaged"),
        (docx("<w:r>"), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(500), "encrypted"),
        (docx(bomb=" " * package.MAX_XML_BYTES), "limit of 10 MB"),
        (docx(footnotes='<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        convert(data, ".docx")


def test_without_pandoc_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setattr(document, "find_spec", lambda _: None)
    with pytest.raises(UserError, match="its `word` extra"):
        convert(docx(words("a")), ".docx")


@needs_pandoc
def test_a_file_with_random_damage_is_read_or_refused():
    chance, outcomes = random.Random(0), set()
    body = words("We have " * 20) + equation(square("x"), signs("≥0"))
    for _ in range(12):
        in_the_zip = chance.random() < 0.4
        data = bytearray(docx(body) if in_the_zip else body.encode())
        data[chance.randrange(len(data))] = chance.choice(b"01ew $\\<")
        try:
            convert(bytes(data) if in_the_zip else docx(data.decode(errors="replace")), ".docx")
            outcomes.add("read")
        except UserError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
