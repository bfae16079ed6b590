"""What a search leaves out to save work, and that it still finds what it should."""

from proofcheck.judging.claim.sampling import Sampler
from proofcheck.kernel.theorem import assume
from proofcheck.prove.engine.relevance import has_stray_product
from proofcheck.prove.engine.work import Prospect, Work
from proofcheck.reading.claims import read_claim
from proofcheck.terms import Claim, unfold

CONVEX = [r"f: \mathbb{R} \to \mathbb{R}", r"f \text{ is convex}"]


def claim(latex, given=()):
    found = read_claim(latex, given)[0].claim
    return Claim(unfold(found.goal), tuple(map(unfold, found.givens)), found.domains)


def test_a_goal_about_a_notion_is_hopeless_only_if_it_fails_in_a_model():
    true, false = (claim(rf"2 f(\frac{{x + y}}{{2}}) {op} f(x) + f(y)", CONVEX) for op in (r"\le", r"\ge"))
    assert Sampler(true).prospect(true.goal) is Prospect.OPEN
    assert Sampler(false).prospect(false.goal) is Prospect.HOPELESS


def test_a_given_for_all_reals_inside_another_quantifier_is_not_met_by_samples():
    general = claim(r"g_1(a) \le g_1(b)", [r"\forall t \ge 1: \forall u: g_t(a) \le g_t(u)"])
    assert Sampler(general).prospect(general.goal) is not Prospect.HOPELESS


def test_a_product_is_stray_unless_a_premise_or_another_summand_has_it():
    goal = claim(r"2 x y + 1 \ge 0").goal
    assert has_stray_product(goal, [assume(claim("x > 0").goal)])
    assert not has_stray_product(goal, [assume(claim("3 x y > 0").goal)])
    assert not has_stray_product(claim(r"|x y| - x y \ge 0").goal, [])


def test_a_costly_premise_leaves_work_for_the_goal():
    work = Work(10_000)
    with work.for_premise(claim("x > 0").goal):
        while True:
            work.spend(10)
    assert work.cut_short
    assert work.left > 8_000
