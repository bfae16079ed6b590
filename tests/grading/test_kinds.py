"""A mixed homework: parts, values, counterexamples and problems marked by hand, and what students may see of it."""

import pytest
from click.testing import CliRunner

from proofcheck.errors import UserError
from proofcheck.grading.commands import handout, preview

MIXED = r"""
format = 2
title = "Mixed"
context = 'Throughout, $0 < q < 1$.'  # Say 4321 in class.

[p1]
given = ['x > 0']
[p1.a]
points = 2
goal = 'q x < x'
[p1.b]
points = 3
goal = 'q^2 x < x'
partial = { 'q^2 x < q x + 4321 - 4321' = 1 }

[p2]
points = 4
find = '\sum_{k=0}^\infty 3 q^k'
answer = '\frac{3}{1-q} + 4321 - 4321'
solution = 'model-4321.md'

[p3]
points = 5
given = ['t > 0']
disprove = 't^2 \ge t'

[p4]
points = 6
by_hand = true
"""
HOMEWORK = r"""# Problem 1
(a) Multiplying $q < 1$ by $x > 0$ gives $q x < x$.

(b) We have $q^2 x < q x < x$.
# Problem 2
$\sum_{k=0}^\infty 3 q^k = \frac{3}{1-q}$.
# Problem 3
Take $t = \frac12$.
# Problem 4
The curves look alike.
"""


@pytest.fixture
def mixed(course):
    course.assignment.write_text(MIXED)
    (course.root / "model-4321.md").write_text(HOMEWORK)
    return course


def test_a_mixed_homework_gets_one_total(mixed):
    mixed.hand_in({"a/homework.md": HOMEWORK})
    results = mixed.grade()
    assert {problem: result["score"] for (_, problem), result in results.items()} == {
        "p1a": 2,
        "p1b": 3,
        "p2": 4,
        "p3": 5,
        "p4": None,
    }
    mixed.decide(mixed.sheet("review.csv")[0], 6)
    mixed.run()
    assert [(row["total"], row["out of"]) for row in mixed.sheet("totals.csv")] == [("20", "20")]
    assert "4321" not in (mixed.out / "feedback/a.html").read_text(encoding="utf-8")


ANSWERS = {
    "p2": [
        ("complete", r"$\sum_{k=0}^\infty 3 q^k = -\frac{6}{2q - 2}$"),
        ("complete", r"The sum is $\frac{3}{1-q}$."),
        ("complete", r"Let $S = \sum_{k=0}^\infty 3 q^k$. Then $S = 3 + q S$, so $S = \frac{3}{1-q}$."),
        ("flawed", r"$\sum_{k=0}^\infty 3 q^k = \frac{3q}{1-q}$"),
        ("flawed", r"$\frac{3q}{1-q}$"),
        ("review", r"$\sum_{k=0}^\infty 3 q^k = 3 \sum_{k=0}^\infty q^k$"),
        ("review", r"It is $\frac{1}{1-q}$ times $3$."),
        ("review", r"It is either $\frac{3q}{1-q}$ or $\frac{3}{1-q}$."),
    ],
    "p3": [
        ("complete", r"Counterexample: $t = 0.1$, where $t^2 = 0.01 < t$."),
        ("flawed", r"Take $t = 2$."),
        ("flawed", r"Take $t = 0$."),
        ("review", r"Take $t = 2$. Take $t = \frac12$."),
        ("review", r"Take $t = \frac12$. Then $t^2 = 1$."),
        ("review", r"Any small number will do."),
    ],
}


def test_values_and_counterexamples_are_checked(mixed):
    mixed.hand_in({f"s{at}/{name}.md": text for name, own in ANSWERS.items() for at, (_, text) in enumerate(own)})
    results = mixed.grade()
    for name, own in ANSWERS.items():
        assert [(results[f"s{at}", name]["outcome"], text) for at, (_, text) in enumerate(own)] == own


def test_a_part_does_not_get_a_goal_that_needed_another_parts_givens(course):
    course.assignment.write_text("[p1.a]\npoints=1\ngiven='x > 1'\ngoal='x > 0'\n[p1.b]\npoints=1\ngoal='x > -1'")
    course.hand_in({"a/p1b.md": "$x > 0 > -1$"})
    with pytest.raises(UserError, match=r"\[p1b\] the goal is false"):
        course.run()


def test_a_goal_that_is_not_read_is_reported_so_and_the_rest_is_graded(course):
    course.assignment.write_text(course.assignment.read_text().replace("'x + ", "'(x + "))
    course.hand_in({"a/p1.md": course.PROOF, "a/p2.md": course.SECOND})
    assert "[p2] was not read, so all its answers go to review: cannot read" in course.run().stderr
    assert [result["outcome"] for result in course.grade().values()] == ["complete", "review"]


def run(command, *arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def test_the_students_copy_hides_everything_and_previews_as_staffs_does(mixed):
    copy, homework = mixed.root / "copy.toml", mixed.root / "model-4321.md"
    for _ in range(2):
        run(handout, mixed.assignment, "-o", copy)
    assert "4321" not in copy.read_text()
    shown = run(preview, copy, homework)
    assert shown.exit_code == 0 and "from line 6" in shown.output
    assert shown.output == run(preview, mixed.assignment, homework).output
    with pytest.raises(UserError, match="would be overwritten"):
        run(handout, mixed.assignment, "-o", homework)


def test_a_preview_shows_what_was_not_found_or_read_and_no_verdict(mixed):
    def shown(text):
        return run(preview, mixed.assignment, mixed.hand_in({"p2.md": text}))

    right, wrong = (shown(rf"$\sum_{{k=0}}^\infty 3 q^k = \frac{{{top}}}{{1-q}}$").output for top in (3, 7))
    assert right != wrong and right == wrong.replace("7", "3") and "NOT FOUND" in right
    unclosed = shown("First,\n$3 (1 + q = 3 + 3q$")
    assert unclosed.exit_code == 1 and "line 2: NOT READ: this ( is never closed" in unclosed.output


@pytest.mark.parametrize(("name", "picture"), [("p1.md", "![](rest.png)"), ("p1.tex", r"\includegraphics{rest}")])
def test_an_answer_with_a_picture_is_not_marked_down(course, name, picture):
    course.hand_in({f"a/{name}": "$a^2 + b^2 \\ge 2ab$\n", f"b/{name}": f"$a^2 + b^2 \\ge 2ab$\n{picture}"})
    results = course.grade()
    assert [results[student, "p1"]["outcome"] for student in "ab"] == ["incomplete", "review"]


PROPERTIES = r"""
format = 2
context = 'Throughout, $0 < q < 1$. Norms are sup norms.'
[p1]
points = 1
given = ['g(x) = x^4 + x^2']
goal = 'g \text{ is convex}'
[p2]
points = 1
given = ['X \in \mathbb{R}^{m \times n}', 'M = X^\top X']
goal = 'M \succeq 0'
[p3]
points = 1
given = ['|e_{k+1}| \le q |e_k|']
goal = '\lim_{k \to \infty} e_k = 0'
[p4]
points = 1
given = ['p_j \ge 0', '\sum_j p_j = 1']
goal = '|\sum_j p_j u_j| \le \|u\|'
[p5]
points = 1
disprove = '\max_i u_i + \max_i w_i = \max_i (u_i + w_i)'
[p6]
points = 1
given = ['D_t = c_t + q D_{t+1}', 'D_T = 0', '0 \le t < T']
goal = 'D_t = \sum_{k=t}^{T-1} q^{k-t} c_k'
"""
PROPERTY_ANSWERS = {
    "p1": [
        ("complete", r"We have $g''(x) = 12 x^2 + 2 > 0$, so $g$ is convex."),
        ("incomplete", r"We have $g(x) \ge 0$, so $g$ is convex."),
        ("review", r"We have $g''(0) = 2 > 0$, so $g$ is convex."),
    ],
    "p2": [
        ("complete", r"For any $v \in \mathbb{R}^n$, $v^\top M v = v^\top X^\top X v = (Xv)^\top (Xv) \ge 0$."),
        ("incomplete", r"Hence $M \succeq 0$."),
    ],
    "p3": [
        (
            "complete",
            r"Iterating, $|e_k| \le q^k |e_0|$. Since $\lim_{k \to \infty} q^k |e_0| = 0$,"
            r" we get $\lim_{k \to \infty} e_k = 0$.",
        ),
        ("review", r"We have $|e_k| \le q^k |e_0|$. Hence $\lim_{k \to \infty} e_k = 0$."),
        ("incomplete", r"Hence $\lim_{k \to \infty} e_k = 0$."),
    ],
    "p4": [
        ("complete", r"$|\sum_j p_j u_j| \le \sum_j p_j |u_j| \le \|u\|$"),
        ("incomplete", r"$|\sum_j p_j u_j| \le \|u\|$"),
        ("review", r"Let $p, u \in \mathbb{R}^2$. Then $|\sum_j p_j u_j| \le \sum_j p_j |u_j| \le \|u\|$."),
    ],
    "p5": [
        ("complete", r"Take $u = (1, 0)$ and $w = (0, 1)$."),
        ("flawed", r"Take $u = (1, 0)$ and $w = (1, 0)$."),
    ],
    "p6": [
        (
            "complete",
            r"$$D_t = c_t + q D_{t+1} = c_t + q c_{t+1} + q^2 D_{t+2}"
            r" = c_t + q c_{t+1} + q^2 c_{t+2} + \dots + q^{T-t-1} c_{T-1} + q^{T-t} D_T"
            r" = \sum_{k=t}^{T-1} q^{k-t} c_k$$",
        )
    ],
}


def test_a_property_needs_its_definition_or_test_and_a_long_step_costs_no_marks(course):
    course.assignment.write_text(PROPERTIES)
    answers = PROPERTY_ANSWERS.items()
    course.hand_in({f"s{at}/{name}.md": text for name, own in answers for at, (_, text) in enumerate(own)})
    results = course.grade()
    for name, own in answers:
        assert [(results[f"s{at}", name]["outcome"], text) for at, (_, text) in enumerate(own)] == own
