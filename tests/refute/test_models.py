"""The families of `models.toml` are trusted, so each is held against the definitions of the notions that it meets."""

from dataclasses import replace

import pytest

from proofcheck import check
from proofcheck.library import members
from proofcheck.library.rows import notion
from proofcheck.reading.claims import read_claim
from proofcheck.refute import models
from proofcheck.refute.search.screen import Screen
from proofcheck.terms import unfold

FUNCTION = [r"f : \mathbb{R}^d \to \mathbb{R}", r"x, y \in \mathbb{R}^d", r"0 \le t \le 1"]
OPERATOR = [r"T : \mathbb{R}^d \to \mathbb{R}^d", r"x, y \in \mathbb{R}^d"]
LINE = [r"f : \mathbb{R} \to \mathbb{R}", r"x \le y"]
SET = [r"C \subseteq \mathbb{R}^d", r"C \text{ is a closed convex set}", r"u \in C"]
PROJECTION = [*OPERATOR, *SET, r"T \text{ is the projection onto } C"]
CHORD = r"f(t x + (1-t) y) {} t f(x) + (1-t) f(y)"
TANGENT = r"f(x) + \langle \nabla f(x), y - x \rangle"
MOVED = r"\|T(x) - T(y)\| \le"

DEFINITIONS = {
    "convex": ([*FUNCTION, r"f \text{ is convex}"], CHORD.format(r"\le")),
    "concave": ([*FUNCTION, r"f \text{ is concave}"], CHORD.format(r"\ge")),
    "strongly_convex": (
        [*FUNCTION, r"f \text{ is } m\text{-strongly convex}"],
        rf"f(y) \ge {TANGENT} + \frac{{m}}{{2}} \|y - x\|^2",
    ),
    "smooth": ([*FUNCTION, r"f \text{ is } L\text{-smooth}"], r"\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|"),
    "lipschitz": ([*FUNCTION, r"f \text{ is } G\text{-Lipschitz}"], r"|f(x) - f(y)| \le G \|x - y\|"),
    "nondecreasing": ([*LINE, r"f \text{ is non-decreasing}"], r"f(x) \le f(y)"),
    "nonincreasing": ([*LINE, r"f \text{ is non-increasing}"], r"f(x) \ge f(y)"),
    "minimiser": ([*FUNCTION, r"x \text{ is a minimiser of } f"], r"f(x) \le f(y)"),
    "subgradient": ([*FUNCTION, r"g \in \partial f(x)"], r"f(y) \ge f(x) + \langle g, y - x \rangle"),
    "contraction": (
        [*OPERATOR, r"T \text{ is a } c\text{-contraction in the Euclidean norm}"],
        rf"{MOVED} c \|x - y\|",
    ),
    "nonexpansive": ([*OPERATOR, r"T \text{ is non-expansive}"], rf"{MOVED} \|x - y\|"),
    "projection": (PROJECTION, r"\langle x - T(x), u - T(x) \rangle \le 0"),
}


@pytest.mark.parametrize("name", DEFINITIONS)
def test_every_family_meets_the_definition_at_every_sample(name):
    given, definition = DEFINITIONS[name]
    claim = read_claim(definition, given)[0].claim
    claim = replace(claim, goal=unfold(claim.goal), givens=tuple(map(unfold, claim.givens)))
    screens = [Screen(instance.claim) for instance in models.instances(claim)]
    assert len(screens) == sum(name in member.meets for member in members())
    assert all(screen.has_points and not screen.sees_failure for screen in screens)


def test_every_family_names_notions_that_exist():
    assert all(notion(name).name == name for member in members() for name in member.meets)


def test_a_slip_about_a_projection_gets_a_real_projection():
    step = check(r"\langle x - T(x), u - T(x) \rangle \ge 0", given=PROJECTION)
    assert step.verdict == "refuted"
    assert step.counterexample.values["T(x)"].startswith(r"\max(x, ")
    assert step.counterexample.values["C"].endswith(r"\infty)")


@pytest.mark.parametrize(
    ("given", "false", "true"),
    [
        (["t > 0"], r"\int_t^\infty x e^{-x^2/2} dx = e^{-t^2}", r"\int_t^\infty x e^{-x^2/2} dx = e^{-t^2/2}"),
        ([], r"\int_{-\infty}^\infty e^{-x^2} dx > 1.773", r"\int_{-\infty}^\infty e^{-x^2} dx > 1.772"),
        ([], r"\int_{-\infty}^1 e^{x} dx < 2.71", r"\int_{-\infty}^1 e^{x} dx < 2.72"),
        ([r"X \sim \mathrm{Bin}(n, p)"], "P(X = 0) = p^n", "P(X = 0) = (1 - p)^n"),
    ],
)
def test_tails_of_distributions_are_evaluated(given, false, true):
    assert check(false, given=given).verdict == "refuted"
    assert check(true, given=given).verdict != "refuted"
