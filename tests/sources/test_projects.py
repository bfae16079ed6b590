"""Which files a document reaches, and what it takes from them."""

import pytest

from proofcheck.errors import UserError
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.markup import open_page, read_page

TWO = r"\newcommand\k{2}"


def document(body, preamble=""):
    return f"\\documentclass{{book}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


@pytest.mark.parametrize(
    ("preamble", "others"),
    [
        (r"\usepackage{amsmath, own}", {"notes/own.sty": TWO}),
        (r"\usepackage{../style/own}", {"style/own.sty": r"\RequirePackage{more}", "style/more.sty": TWO}),
        (r"\LoadClass{own}", {"notes/own.cls": TWO + r"\endinput\def\k{3}"}),
        (r"\usepackage[b]{own}", {"own.sty": r"\DeclareOption{b}{\def\k{2}}\DeclareOption{c}{\def\k{3}}"}),
        (r"\input ../shared ", {"shared.tex": b"% caf\xe9\n" + TWO.encode()}),
        (r"\input{/home/author/course/tex/shared}", {"tex/shared.tex": TWO}),
        (r"\IfFileExists{local}{\def\k{3}}{\def\k{2}}", {}),
    ],
)
def test_macros_come_from_anywhere_in_the_project(latex, preamble, others):
    read = latex(r"$\k$", preamble, others, name="notes/main.tex")
    assert (read.formulas, read.page.notes) == (["2"], [])


@pytest.mark.parametrize(
    ("body", "others"),
    [
        (r"\include{parts/b}", {}),
        (r"\newcommand\load[1]{\input{parts/#1}} \load{b}", {}),
        (r"\import{parts/}{a}", {"parts/a.tex": r"\input{b}", "b.tex": "$n$"}),
        (r"\subfile{parts/a}", {"parts/a.tex": document(r"\input{b}", "$n$") + "$n$"}),
    ],
)
def test_an_included_file_is_read_at_its_place(latex, project, body, others):
    read = latex(f"{body} $z$", others={"parts/b.tex": "\n$y$ \\endinput\n$n$", **others})
    assert read.formulas == ["y", "z"]
    assert [(place.path, place.line) for place in read.places] == [(str(project / "parts/b.tex"), 2), (None, 3)]


@pytest.mark.parametrize(
    ("first_line", "others"),
    [
        ("% !TEX root = ../book.tex", {"book.tex": document("", TWO)}),
        ("", {"book.tex": document(r"\input{all}", TWO), "all.tex": r"\input{parts/one}"}),
        ("", {"a.tex": document(r"\input{x}", r"\def\k{3}"), "b.tex": document(r"\input{parts/one}", TWO)}),
        ("", {"main/book.tex": document(r"\def\k{2} $n$ \input{../parts/one} \def\k{3}")}),
        ("", {"book.tex": document("% \\input{parts/one}\n", TWO)}),
        (r"\documentclass[../book]{subfiles}\begin{document}", {"book.tex": document(r"\subfile{parts/one}", TWO)}),
    ],
)
def test_a_chapter_takes_the_macros_of_its_root(printed, first_line, others):
    read = printed("parts/one.tex", f"{first_line}\n$\\k$", others)
    assert (read.formulas, [(place.path, place.line) for place in read.places]) == (["2"], [(None, 2)])


def test_a_chapter_takes_nothing_from_a_document_that_does_not_name_it(printed):
    assert printed("one.tex", r"$\k$", {"other.tex": document(r"\input{two}", TWO)}).formulas == [r"\k"]


def test_a_missing_input_is_a_gap_in_the_body_and_a_note_in_the_preamble(latex):
    read = latex(r"$x$ \input{lost} $y$", r"\input{glyphtounicode}\usepackage{amsmath}")
    assert read.text == "$x$ [gap] $y$"
    assert [note.split(" is missing")[0] for note in read.page.notes] == [
        r"line 1: \input{glyphtounicode}",
        r"line 3: \input{lost}",
    ]


@pytest.mark.parametrize(
    "call",
    [r"\input{../secret}", r"\input{link}", r"\input{ABOVE/secret}", r"\import{../}{secret}", r"\input{up/secret}"],
)
def test_nothing_outside_the_project_is_read(latex, project, call):
    (project.parent / "secret.tex").write_text("$n$")
    (project / "link.tex").symlink_to(project.parent / "secret.tex")
    (project / "up").symlink_to(project.parent)
    read = latex(call.replace("ABOVE", str(project.parent)))
    assert read.text == "[gap]"
    assert "outside the project" in read.page.notes[0]


def test_outside_a_repository_the_project_is_the_folder_that_was_named(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "part.tex").write_text("$y$")
    (path := tmp_path / "notes/main.tex").write_text(document(r"\input{../part}"))
    assert [len(open_page(path, Sources(), within).formulas) for within in (tmp_path, None)] == [1, 0]


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        (document(r"\input{../other/answer} \input{answer} \subimport{../other/}{answer}"), ".tex"),
        (document(r"$\k$", r"\usepackage{../other/own}\usepackage{own}"), ".tex"),
        ("% !TEX root = ../root.tex\n$\\k$", ".tex"),
        ("{{< include ../other/answer.tex >}}\n\n```{include} answer.tex\n```\n$\\k$", ".md"),
    ],
)
def test_a_text_that_was_handed_in_reaches_only_its_own_folder(project, text, suffix):
    files = {"answer.tex": "$2$", "own.sty": TWO, "root.tex": document("", TWO), "myst.yml": "math: {k: '2'}"}
    for folder in (project / "mine", project / "other"):
        folder.mkdir()
    for name, content in files.items():
        (project / name).write_text(content)
        (project / "other" / name).write_text(content)
    page = read_page(text, suffix, project / "mine", Sources())
    assert "2" not in "".join(maths.text.chars for maths in page.formulas)


def test_a_file_that_includes_itself_is_refused(latex):
    with pytest.raises(UserError, match="includes itself"):
        latex(r"\input{a}", others={"a.tex": r"\input{a}\input{a}"})


def test_a_file_that_declares_latin_1_is_read_in_it(printed):
    content = document("Café $y$", r"\usepackage[latin1]{inputenc}").encode("latin-1")
    assert printed("main.tex", content).text == "Café $y$"
