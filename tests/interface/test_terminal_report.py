"""What the terminal report leads with, and how it keeps undecided steps to a screenful."""

import re
from dataclasses import replace

import pytest

from proofcheck import FileReport, Step, check
from proofcheck.judging.verdicts import Cause, Edit, Heading, Suspicion
from proofcheck.reports.json import step_json
from proofcheck.reports.terminal import SCREENFUL, print_report

LEMMA, THEOREM, COROLLARY = Heading("Lemma 1", 1), Heading("Theorem 2", 10), Heading("Corollary 3", 20)
SORT = Cause("Nothing says what $T$ is.", "Let $T$ be a matrix.")


@pytest.fixture
def printed(capsys, shell_environment):
    def printed(steps, **options):
        print_report([FileReport(path="a.md", steps=tuple(steps))], **options)
        return capsys.readouterr().out

    return printed


def undecided(line, **fields):
    return Step(source="a = b", line=line, **fields)


def test_slips_lead_then_theorems_then_causes(printed):
    proved, refuted = check("x^2 + 1 > 0"), check("x > 1")
    steps = [
        replace(proved, line=2, theorem=LEMMA, states_theorem=True),
        undecided(11, theorem=THEOREM, states_theorem=True, rests_on=(5,), cause=SORT),
        undecided(5, cause=SORT),
        replace(refuted, line=21, theorem=COROLLARY, evidence=Suspicion(refuted.counterexample)),
        replace(refuted, line=25, follows_from=3, follows_from_path="b.tex"),
        replace(refuted, line=30),
        *(undecided(line, reason="it is too long") for line in range(40, 50)),
    ]
    shown = printed(steps)
    assert re.findall(r"^a.md:(\d+):\d+: (\w+)", shown, re.M) == [
        ("21", "suspect"),
        ("30", "refuted"),
        ("25", "refuted"),
    ]
    assert "the slip on line 3 of `b.tex`" in shown
    assert shown.split("\n\n")[3:5] == [
        "a.md:1: ✓ Lemma 1 is checked whole\n"
        "a.md:10: ? Theorem 2 is open on lines 11, 5\n"
        "a.md:20: ! Corollary 3 has a likely slip on line 21",
        "12 steps undecided, by cause:\n"
        "    2 Nothing says what T is.\n"
        "      at a.md:11, 5\n"
        "      context line: Let $T$ be a matrix.\n"
        "   10 It is too long.\n"
        "      at a.md:40, 41, 42, 43, 44, 45 and 4 more",
    ]


def test_a_theorem_with_an_open_line_or_no_statement_is_not_checked_whole(printed):
    proved = check("x^2 + 1 > 0")
    steps = [replace(proved, theorem=LEMMA, states_theorem=True), undecided(3, theorem=LEMMA)]
    assert "checked whole" not in printed([*steps, replace(proved, theorem=THEOREM)])


def test_many_causes_take_a_screenful_unless_all_are_asked_for(printed):
    steps = [undecided(line, reason=f"cause {line % 40}") for line in range(1, 101)]
    shown = printed(steps)
    assert len(shown.split("\n\n")[0].splitlines()) <= SCREENFUL
    assert "and 67 steps with 29 other causes" in shown
    assert len(re.findall(r"^a.md:\d+:1: unproved", printed(steps, show_undecided=True), re.M)) == 100


def test_an_edit_shows_the_line_as_it_would_be(printed, write):
    write("a.md", "So $2x = x - x$.")
    step = replace(check("2x = x - x"), edit=Edit((1, 12, 1, 13), "+", "-"), cell=4)
    shown = printed([step])
    assert "(cell 4)" in shown
    assert "fix: change `-` to `+`\n    1 | So $2x = x + x$.\n      |            +\n" in shown
    assert step_json(step)["edit"] == {"span": [1, 12, 1, 13], "text": "+", "old": "-"}
