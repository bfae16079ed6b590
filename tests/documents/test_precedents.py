"""A step may rest on a line that is long out of sight, or on a plain property that was left unsaid."""

import pytest

HOLDS = ("proved", "conditional")
ELSEWHERE = "\n\n## Later\n\nThe weather turns. Then\n"


@pytest.mark.parametrize(
    ("earlier", "step", "slip"),
    [
        (
            r"The walker moves by $$u_{k+1} = u_k - h g_k.$$ The pace is $h = 1/c$.",
            r"(u_{j+1} - z)^2 = (u_j - g_j / c - z)^2",
            r"(u_{j+1} - z)^2 = (u_j + g_j / c - z)^2",
        ),
        (
            r"A guess is $$y_n = 5^n.$$ The general shape is $$y_n = C \cdot 4^n + D.$$",
            r"4 C + D = y_1",
            r"4 C - D = y_1",
        ),
        (r"The shares obey $$u + w = 1.$$", r"(u + w) u = u", r"(u + w) u = w"),
    ],
)
def test_a_line_of_an_earlier_section_makes_a_step_hold(verdicts, earlier, step, slip):
    assert verdicts(f"## First\n\n{earlier}{ELSEWHERE}$${step}$$")[-1] in HOLDS
    assert verdicts(f"## First\n\n{earlier}{ELSEWHERE}$${slip}$$")[-1] not in HOLDS


def test_a_line_that_is_out_of_force_is_a_need(report):
    text = "**Lemma.** Let $m_i \\le Z_i$. Then $m_i - Z_i \\le 0$.\n\n**Lemma.** Let $w > 0$. Then $2 w > 0$."
    step = report(f"{text}{ELSEWHERE}$$m_i^3 \\le Z_i^3$$").steps[-1]
    assert step.verdict == "conditional"
    assert any("Z_i" in need and "^3" not in need for need in step.needs)


@pytest.mark.parametrize(
    "earlier",
    [
        "Case 1: $w = 3 z$. Then $2 w = 6 z$.\n\nCase 2: $w = 5 z$. Then $2 w = 10 z$.",
        "**Example.** Let $w = 3$ and $z = 1$. Then $w z = 3$.\n\n**Example.** Let $c > 0$. Then $2 c > 0$.",
    ],
)
def test_a_case_or_an_example_that_has_ended_serves_no_later_step(verdicts, earlier):
    assert verdicts(f"## First\n\n{earlier}{ELSEWHERE}$$w + z = 4 z$$")[-1] not in HOLDS


def test_a_property_is_not_supposed_of_variables_that_are_fully_described(verdicts):
    assert verdicts("Let $X$ and $Y$ be random variables. Then $$E[X Y] = E[X] E[Y].$$")[-1] not in HOLDS


def test_an_earlier_definition_gives_way_to_the_one_in_force(verdicts):
    text = "## First\n\nThe pace is $h = 2 c$.\n\n## Later\n\nIt rains, and the pace is $h = 3 c$. Then $$h^2 = 4 c^2$$"
    assert verdicts(text)[-1] not in HOLDS


def test_a_recurrence_of_an_earlier_section_is_unrolled_from_its_first_value(verdicts):
    text = f"## First\n\nThe stock starts at $$u_0 = 3$$ and grows by $$u_{{k+1}} = c u_k.$${ELSEWHERE}"
    assert verdicts(f"{text}$$3 c^n = u_n$$")[-1] in HOLDS
    assert verdicts(f"{text}$$2 c^n = u_n$$")[-1] not in HOLDS


def test_an_iteration_of_an_earlier_section_is_unrolled_towards_its_fixed_point(verdicts):
    text = (
        r"Let $T$ be a $c$-contraction in the sup norm."
        "\n\n## First\n\n"
        r"The limit obeys $$T w = w.$$ The iterates obey $$v_{k+1} = T v_k.$$"
        f"{ELSEWHERE}"
    )
    assert verdicts(text + r"$$\|v_k - w\|_\infty \le c^k \|v_0 - w\|_\infty$$")[-1] in HOLDS
    assert verdicts(text + r"$$\|v_k - w\|_\infty \le c^{k+1} \|v_0 - w\|_\infty$$")[-1] not in HOLDS


def test_what_followed_from_a_passing_condition_is_no_need_of_a_later_step(report):
    step = report(f"## First\n\nIf $u > 5$, then $u^2 > 5 u$.{ELSEWHERE}$$u^2 + 1 > 5 u + 1$$").steps[-1]
    assert not any("u^2" in need for need in step.needs)
