"""Prose that no rule accounts for holds back a refutation. A step that one small edit makes true is then suspect."""

import pytest

SETTING = r"Let $a, b > 0$ and let $n \ge 1$ be an integer. Let $x_1, \ldots, x_n$ be real."
STORY = "Farmers in the valley trade by an old custom."


@pytest.mark.parametrize(
    "step",
    [
        "(a + b)^2 = 4ab",
        "(a + b)^2 = a^2 + b^2",
        "a (1 - a) = a^2",
        "a^2 + b = a + b",
        r"\frac{1}{a} + \frac{1}{b} = \frac{2}{a}",
        r"\sum_{i=1}^n (x_i - a)^2 = \sum_{i=1}^n x_i^2 + n a^2",
        r"\sum_{i=1}^n (x_i^2 + a) = \sum_{i=1}^n x_i + n a",
        r"\frac{ab}{a + b} = \frac{a^2}{2a}",
        r"\frac{a n (n + 1)}{2} = \frac{a n^2}{2}",
        "3 (a + 2) = 2a + 6",
        r"-a (1 - ab/2) \le -a/2",
    ],
)
@pytest.mark.parametrize(
    "layout", ["{story} Then $${step}.$$", "Then $${step}.$$ {story}", "The custom is $${step}.$$"]
)
def test_a_special_case_is_not_refuted_whatever_the_words(verdicts, step, layout):
    assert verdicts(f"{SETTING} Then $${step}.$$") == ["refuted"]
    assert verdicts(f"{SETTING} {layout.format(story=STORY, step=step)}") in (["suspect"], ["unproved"])


@pytest.mark.parametrize(
    "step",
    [
        "(a + b)^2 = a^2 - 2ab + b^2",
        "(a + b)^2 = a^2 + 3ab + b^2",
        "(a + b)(a - b) = a^2 - b",
        r"\frac{1}{a} + \frac{1}{b} = \frac{a + b}{2ab}",
        r"\sqrt{a} \sqrt{b} = ab",
        r"\sum_{i=1}^n (x_i + a) = \sum_{i=1}^n x_i + a",
        r"\frac{d}{da} \frac{b}{a} = -\frac{b}{a^3}",
    ],
)
def test_a_near_miss_is_suspect_whatever_the_words(verdicts, step):
    assert verdicts(f"{SETTING} {STORY} The harvest is $${step}.$$") == ["suspect"]


def test_a_near_miss_in_undeclared_symbols_is_only_suspect(verdicts):
    assert verdicts(f"{STORY} Then $$(u + jv)(u - jv) = u^2 + j^2 v^2.$$") == ["suspect"]


def test_a_defined_symbol_may_be_taken_at_another_scale(verdicts):
    text = r"Let $0 < a < b$ and define $r = a/b$. Now staff work twice as fast: $$\frac{r}{1-r} = \frac{a}{2b - a}.$$"
    assert verdicts(text) == ["suspect"]


@pytest.mark.parametrize(
    ("lead", "verdict"),
    [
        ("The sum can be written as", "refuted"),
        ("We now expand the square:", "refuted"),
        ("We expand, because one plot is barren:", "suspect"),
        ("For barren plots we can write", "suspect"),
    ],
)
def test_a_lead_that_only_names_a_manipulation_excuses_nothing(verdicts, lead, verdict):
    assert verdicts(f"{SETTING} {lead} $$(a + b)^2 = a^2 + b^2.$$") == [verdict]


def test_prose_lapses_with_its_section_for_symbols_that_are_declared_afresh(verdicts):
    step = "Then $$(a + b)^2 = a^2 + b^2.$$"
    assert verdicts(f"# Part 1\n\n{STORY}\n\n# Part 2\n\n{SETTING} {step}") == ["refuted"]
    assert verdicts(f"# Part 1\n\n{STORY}\n\n# Part 2\n\n{step}") == ["unproved"]


def test_a_law_in_different_symbols_is_not_even_suspect(verdicts):
    assert verdicts(f"Let $a, b, c > 0$. {STORY} Then $$a + 2b = a + c.$$") == ["unproved"]


@pytest.mark.parametrize(
    ("prose", "verdict"),
    [
        ("The area is", "refuted"),
        ("Since the cell is flat,", "suspect"),
        ("The cell is flat. Its area is", "suspect"),
        ("The frame dwarfs the cell. Consequently", "suspect"),
    ],
)
def test_a_chain_is_refuted_unless_the_prose_may_be_a_condition(verdicts, prose, verdict):
    chain = "(a + b)^2 - a^2 = a^2 + 2ab + b^2 - a^2 = ab + b^2"
    assert verdicts(f"Let $a, b > 0$. {prose} $${chain}.$$") == ["proved", verdict]


@pytest.mark.parametrize(
    "text",
    [
        "Let $v$ be real. Suppose $v = 1$. Then $2v = 2$.\n\nIn the experiments we changed the stride, so $2v = 20$.",
        r"Let $b$, $c$, $q$ and $g$ be constants, with $q > 0$. The learner draws an arm at random. "
        r"Then $$P[c = b] \cdot \frac{g}{q} = q \cdot \frac{g}{q} = g.$$",
    ],
)
def test_another_setting_or_an_event_with_nothing_random_in_it_is_no_slip(verdicts, text):
    assert {"suspect", "refuted"}.isdisjoint(verdicts(text))
