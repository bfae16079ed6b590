"""Model-written, model-labelled answers, each with the outcome that it deserves. Set CI=1 to run them all."""

import json
import os
import re
from pathlib import Path, PurePosixPath

import pytest

from proofcheck.grading.assess.assessment import assess
from proofcheck.grading.assignment import read_assignment
from proofcheck.grading.collect.answers import Answer, find_answers
from proofcheck.grading.collect.uploads import Upload
from proofcheck.judging.claim.judge import judge

HERE = Path(__file__).parent
PROBLEMS = {problem.id: problem for problem in read_assignment(HERE / "answers/assignment.toml").problems}
CLASS_PROBLEMS = {"p1": "max", "p2": "recursion", "p3": "noise", "p4": "rate"}
CLASS_OUTCOMES = {"correct": "complete", "no_proof": "incomplete", "false_step": "flawed"}


def handed_in(problem, suffix, text):
    return find_answers([Upload(PurePosixPath(problem + suffix), "", text)], [PROBLEMS[problem]])[problem]


def labelled():
    """An answer starts with a line `==== OUTCOME SUFFIX TITLE`; a flawed one has its first false line after a colon.

    A title that ends in "(known gap)" marks a sound answer that goes to review today. One that ends in "(or review)"
    marks a faulty answer that a person may have to see, as when some of its words are not read. A sound answer that
    holds a false formula, as a remark or under a hypothesis in words, deserves review.
    """
    for path in sorted((HERE / "answers").glob("*.txt")):
        for case in re.split(r"(?m)^==== ", path.read_text(encoding="utf-8"))[1:]:
            heading, text = case.split("\n", 1)
            expected, suffix, title = heading.split(" ", 2)
            yield f"{path.stem}: {title}", PROBLEMS[path.stem], handed_in(path.stem, suffix, text), expected
    for row in json.loads((HERE / "class/expected.json").read_text(encoding="utf-8")):
        (path,) = (HERE / "class" / row["student"]).glob(f"{row['problem']}.*")
        expected = ":".join(map(str, filter(None, (CLASS_OUTCOMES[row["class"]], row["first_false_line"]))))
        answer = handed_in(CLASS_PROBLEMS[row["problem"]], path.suffix, path.read_text(encoding="utf-8"))
        title = f"class: {row['student']}/{row['problem']}" + " (or review)" * row.get("or_review", False)
        yield title, PROBLEMS[CLASS_PROBLEMS[row["problem"]]], answer, expected


def outcome_of(assessment):
    return ":".join(map(str, filter(None, (assessment.outcome, assessment.first_false_line))))


KNOWN_GAP = pytest.mark.xfail(raises=AssertionError)
CASES = [
    pytest.param(*case, "(or review)" in title, id=title, marks=[KNOWN_GAP] * ("(known gap)" in title))
    for position, (title, *case) in enumerate(labelled())
    if "CI" in os.environ or title.startswith("class") or position % 4 == 0
]


@pytest.mark.parametrize(("problem", "answer", "expected", "or_review"), CASES)
def test_an_answer_gets_the_outcome_that_it_deserves(problem, answer, expected, or_review):
    found = assess((problem, answer), judge)
    if outcome_of(found) not in (expected, "review"):
        pytest.fail(f"unjust, which no known gap excuses: {outcome_of(found)}, {found.reason}")
    assert outcome_of(found) == expected or or_review, found.reason


PROOF = "$a^2 + b^2 + c^2 - ab - bc - ca = \\frac{(a-b)^2 + (b-c)^2 + (c-a)^2}{2} \\ge 0$.\n"
SLIP = "We have $(a+b)^2 = a^2 + b^2$, so $a^2 + b^2 + c^2 \\ge ab + bc + ca$.\n"


def test_the_students_page_refutes_a_line_only_if_the_outcome_does():
    for text, accused in (SLIP, True), (f"{SLIP}Oops.\n{PROOF}", False):
        found = assess((PROBLEMS["squares"], Answer(file="a.md", text=text)), judge)
        assert (found.outcome == "flawed") is accused
        assert ("refuted" in found.steps_html) is accused


@pytest.mark.parametrize(("included", "expected"), [(SLIP, "flawed"), (f"{SLIP}Oops.\n", "review")])
def test_the_prose_of_an_included_file_counts(included, expected):
    answer = Answer(file="a.tex", text="\\input{b}\n", includes=(("b.tex", f"Let $d = a - b$. {included}"),))
    assert assess((PROBLEMS["squares"], answer), judge).outcome == expected
