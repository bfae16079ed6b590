"""Answers are found in the file as it was handed in, and the problem's own text is no claim of the student's."""

import pytest

PROOF = "$a^2 + b^2 - 2ab = (a-b)^2 \\ge 0$, so $a^2 + b^2 \\ge 2ab$."
SLIP = "$x + \\frac1x - 2 = \\frac{(x+1)^2}{x} \\ge 0$, so $x + \\frac1x \\ge 2$."
FIRST = "(10 points) Gauss thought that $1 = 2$. Prove that $a^2 + b^2 \\ge 2ab$."
SECOND = "Show that $x + \\frac1x \\ge 2$. Is $x = 7$?"
PLEDGE = "I did not look at anyone's work, and skip nothing."

TEX = {
    "exam class": r"""\begin{questions}
        \question[2] FIRST
        \begin{solution} PROOF \end{solution}
        \question[1] SECOND
        \begin{solution}
        SLIP
        \end{solution}
        \end{questions}""",
    "a list, after the rules": r"""\begin{enumerate} \item PLEDGE \item Staple it. \item Be brief. \end{enumerate}
        \begin{enumerate}
        \item FIRST
        \begin{answer} PROOF \end{answer}
        \item SECOND
        \begin{answer}
        SLIP
        \end{answer}
        \end{enumerate}""",
    "the problem in an environment": r"""\begin{problem}{1} FIRST \end{problem}
        \begin{proof} PROOF \end{proof}
        \begin{problem}{2} SECOND \end{problem}
        SLIP
        \section*{Honour code} PLEDGE""",
    "a counter": r"""\newcommand{\nextone}{\stepcounter{n}\textbf{Task \then}}
        \nextone FIRST

        \textbf{Solution.} PROOF
        % \nextone
        \nextone SECOND

        {\bf Answer:}
        SLIP""",
    "a title that a macro sets": r"""\newcommand{\sheet}[1]{\textbf{Problem Set #1}}
        \sheet{2}
        \begin{problem} FIRST \end{problem} \begin{solution} PROOF \end{solution}
        \begin{problem} SECOND \end{problem} \begin{solution}
        SLIP
        \end{solution}""",
    "a title for a number": r"""\begin{problem}[Gauss] FIRST \end{problem} \begin{solution} PROOF \end{solution}
        \begin{problem}[2] SECOND \end{problem} \begin{solution}
        SLIP
        \end{solution}""",
    "a frame": r"""\begin{enumerate}
        \item Prove that $a^2 + b^2 \ge 2ab$, as $1 = 2$. \begin{mdframed} PROOF \end{mdframed}
        \item SECOND \begin{mdframed}
        SLIP
        \end{mdframed}
        \end{enumerate}""",
    "numbered by chapter": r"""\subsection*{Solution 3.1} PROOF
        \subsection*{Solution 3.2}
        SLIP""",
    "Q and A": r"""\subsection{Exercise 1} \subsubsection*{Q} FIRST \subsubsection*{A} PROOF
        \subsection{Exercise 2} \subsubsection*{Q} SECOND \subsubsection*{A}
        SLIP""",
    "the answer as an argument": r"""\section{Squares} FIRST
        \solution{PROOF}
        \section{Reciprocals} SECOND
        \solution{
        SLIP}""",
}
MARKDOWN = {
    "bold": "# Homework 1\nPLEDGE\n\n## Exercise 1\nFIRST\n\n**My answer:**\n\nPROOF\n"
    "## Exercise 2\nSECOND\n\n*Solution*\nSLIP",
    "subheadings": "# Q1\n## Question\nFIRST\n## Answer\nPROOF\n"
    "# Q2\n## Question\nSECOND\n## Answer\nSLIP\n# Pledge\nPLEDGE",
    "numbers kept from becoming a list": "1\\. FIRST\n\n*Solution*\nPROOF\n\n2\\. SECOND\n\n*Solution*\nSLIP",
    "code": "## Problem 1\nPROOF\n```python\n# Problem 2\n```\n## Problem 2\nSLIP",
}


def filled(template):
    for name in ("FIRST", "SECOND", "PROOF", "SLIP", "PLEDGE"):
        template = template.replace(name, globals()[name])
    return template


def document(body):
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def outcomes(course, files):
    course.hand_in({f"a/{name}": filled(text) for name, text in files.items()})
    return [result["outcome"] for result in course.grade().values()]


@pytest.mark.parametrize("layout", [*TEX, *MARKDOWN])
def test_a_template_is_graded_as_its_answers_alone_would_be(course, layout):
    name, text = ("hw.tex", document(TEX[layout])) if layout in TEX else ("hw.md", MARKDOWN[layout])
    assert outcomes(course, {name: text}) == ["complete", "flawed"]
    assert course.grade()["a", "p2"]["first_false_line"] == text[: text.index("SLIP")].count("\n") + 1


def test_a_project_is_followed_through_its_inputs(course):
    main = "\\input{macros}\\begin{enumerate}\n\\input{sq/main}\n\\input{rec/main}\n\\end{enumerate}"
    files = {"main.tex": document(main), "macros.tex": "\\newcommand{\\sq}[1]{#1^2}"}
    for folder, asked, answer in ("sq", "FIRST", PROOF.replace("a^2", "\\sq{a}")), ("rec", "SECOND", "SLIP"):
        files[f"{folder}/main.tex"] = f"\\item {asked}\n\\ifnum\\solutions=1 {{\n\\input{{{folder}/sol}}\n}} \\fi"
        files[f"{folder}/sol.tex"] = f"\\begin{{answer}}\n{answer}\n\\end{{answer}}"
    assert outcomes(course, files) == ["complete", "flawed"]
    assert "Line 2 of rec/sol.tex" in course.grade()["a", "p2"]["reason"]


@pytest.mark.parametrize(
    "files",
    [
        {"hw.md": "## Problem 1\n(a) PROOF\n\n(b) SLIP"},
        {"hw.md": "## Problem 1(a)\nPROOF\n## 1b\nSLIP"},
        {"hw.md": "## Problem 1\n### Part a\nPROOF\n### Part b\nSLIP"},
        {"hw.md": "# Question 1.1\nPROOF\n# Question 1.2\nSLIP"},
        {"p1.tex": "\\begin{enumerate}\n\\item PROOF\n\\item SLIP\n\\end{enumerate}"},
        {"p1.tex": "\\begin{itemize}\n\\item[(b)] SLIP\n\\item[(a)] PROOF\n\\end{itemize}"},
        {"p1a.md": "PROOF", "p1b.md": "SLIP"},
        {"p1.tex": "\\begin{enumerate}[(a)]\n\\item PROOF\n\\item SLIP\n\\item An essay.\n\\end{enumerate}"},
        {"hw.md": "## Problem 1\n### a.\nPROOF\n## 1.1 Reciprocals\n### b.\nSLIP"},
        {
            "hw.tex": "\\section*{Problem 1}\n{\\Large\n\\subsection*{a.}\nPROOF\n"
            + "% padding\n" * 30
            + "(b).\\\\\nSLIP\n}"
        },
        {
            "hw.tex": "\\begin{problem}[1] \\begin{enumerate} \\item So $1 = 2$. \\item Also $1 = 3$. \\end{enumerate}"
            "\\end{problem}\n\\begin{solution}"
            "\\begin{enumerate}\n\\item PROOF\n\\item SLIP\n\\end{enumerate} \\end{solution}"
        },
        {
            "p1.tex": "\\begin{enumerate} \\item Prove that $1 = 2$. \\item Now show $1 = 3$. \\end{enumerate}\n"
            "\\begin{enumerate}\n\\item PROOF\n\\item SLIP\n\\end{enumerate}"
        },
        {"hw.md": "# Question: 1\n(a) FIRST\n\n(b) SECOND\n## Answer (a):\nPROOF\n## Answer (b):\nSLIP"},
    ],
)
def test_parts_are_found(course, files):
    course.assignment.write_text(course.assignment.read_text().replace("[p1]", "[p1.a]").replace("[p2]", "[p1.b]"))
    assert outcomes(course, files) == ["complete", "flawed"]


@pytest.mark.parametrize(
    "text",
    [
        "## Squares\nPROOF\n## Reciprocals\nSLIP",
        "## Exercise 7\nPROOF\n## Exercise 9\nSLIP",
        "## Problem 1\nPROOF\n## Problem 12\nSLIP",
    ],
)
def test_a_guess_at_the_place_awards_marks_but_never_accuses_or_calls_missing(course, text):
    assert outcomes(course, {"hw.md": text}) == ["complete", "review"]
    page = (course.out / "review.html").read_text(encoding="utf-8")
    assert "(a-b)^2" in page and "It may be in hw.md, from line 4" in page


def test_answers_under_each_others_numbers_are_not_marked_down(course):
    assert outcomes(course, {"hw.md": "# Problem 1\nSLIP\n# Problem 2\nPROOF"}) == ["complete", "review"]


def test_work_before_a_final_answer_is_the_students(course):
    assert outcomes(course, {"p2.md": "SLIP\n\n**Answer:** so it holds."})[1] != "incomplete"
    assert outcomes(course, {"p1.md": "PROOF\n\n**Answer:** $a^2 + b^2 \\ge 2ab$."})[0] == "complete"


@pytest.mark.parametrize(
    "text",
    [
        "\\section{A.1} $1 = 2$\n\\section{A.2} PROOF\n\\section{A.3} $1 = 3$\n\\section{B.2}\nSLIP",
        "A.1 Is $1 = 2$?\n\nA.2 PROOF\n\nA.3 $1 = 3$\n\nB.2\nSLIP",
        "\\section*{Problem A2} PROOF\n\\section*{Problem B1} $1 = 3$\n\\section*{B2}\nSLIP",
    ],
)
def test_problems_numbered_by_a_letter_are_found(course, text):
    course.assignment.write_text(course.assignment.read_text().replace("[p1]", "[A2]").replace("[p2]", "[B2]"))
    assert outcomes(course, {"hw.tex": document(text)}) == ["complete", "flawed"]


def test_a_letter_with_a_number_ends_no_answer_where_problems_have_no_letters(course):
    assert outcomes(course, {"hw.md": "# Q1\nA1. PROOF\n# Q2\nA2. SLIP"})[0] != "missing"


def test_a_name_of_the_students_own_may_also_be_the_index_of_a_sum(course):
    course.hand_in({"a/p1.md": r"Assume $c_k > 0$ for all $k$. Hence $k = a + b$, and $\sum_{k=1}^3 k = 6$."})
    assert "internal error" not in course.grade()["a", "p1"]["reason"]


def test_the_problems_text_may_end_with_the_line_that_asks(course):
    text = "# Problem 1\nLet $g(t) = h(t)$, and so $g = 1$. Prove that $a^2 + b^2 \\ge 2ab$.\nPROOF"
    assert outcomes(course, {"hw.md": text})[0] == "complete"


def test_no_answer_is_missing_from_a_file_whose_headings_number_nothing(course):
    text = "\\section{Squares}\nPROOF\n\\paragraph{The other one} It follows from $t \\ge 0$."
    course.assignment.write_text(course.assignment.read_text() + "[p3]\npoints = 1\nby_hand = true\n")
    assert outcomes(course, {"hw.tex": document(text)})[1] == "review"


def test_no_answer_is_missing_while_one_stands_before_the_first_number(course):
    assert outcomes(course, {"hw.md": "## Warming up\nClearly $t^2 \\ge 0$.\n## Problem 2\nSLIP"})[0] == "review"


def test_a_section_that_is_found_by_its_title_ends_at_the_next_topic(course):
    course.assignment.write_text(course.assignment.read_text().replace("[p1]", '[p1]\ntitle = "Squares"'))
    text = "\\section{Squares}\nPROOF\n\\section{Coins}\nThe chance is $$(u+v)^2 = u^2 + v^2.$$"
    assert outcomes(course, {"hw.tex": document(text)})[0] == "complete"


def test_a_section_that_answers_an_ungraded_problem_is_no_part_of_a_later_answer(course):
    course.assignment.write_text("[p2]\ntitle = 'Squares'\npoints = 1\ngoal = 'a^2 + b^2 \\ge 2ab'\n")
    text = "\\section{Coins}\nThe chance is $$(u+v)^2 = u^2 + v^2.$$\n\\section{Squares}\nPROOF"
    assert outcomes(course, {"hw.tex": document(text)}) == ["complete"]


@pytest.mark.parametrize(
    "text",
    [
        "To get $(a+b)^2 = a^2 + b^2$, expand. PROOF",
        "The claim holds if and only if $(a+b)^2 = a^2 + b^2$. PROOF",
        "One of these is right.\n\n- $(a+b)^2 = a^2 + b^2$\n\nPROOF",
        "PROOF This is wrong.",
        "~~PROOF~~ So $a^2 + b^2 \\ge 2ab$.",
    ],
)
def test_a_proof_that_is_withdrawn_or_offers_a_false_line_does_not_pass(course, text):
    assert outcomes(course, {"p1.md": text})[0] == "review"
