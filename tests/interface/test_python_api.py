import gc

import flint
import numpy as np
import pytest
import sympy
import z3

import proofcheck
from proofcheck import UserError, Verdict, assert_holds, check, check_chain, check_file

x, e = sympy.symbols("x e")
p = sympy.Symbol("p", positive=True)
k = sympy.Symbol("k", integer=True)
f, a = sympy.Function("f"), sympy.IndexedBase("a")


def test_every_exported_name_exists():
    assert all(getattr(proofcheck, name).__name__ == name for name in proofcheck.__all__)
    assert not hasattr(proofcheck, "nothing")


def test_a_chain_is_as_bad_as_its_worst_link():
    chain = r"0 \le x^2 \le x < x + 1"
    assert [step.verdict for step in check_chain(chain, ["x > 0"])] == ["proved", "refuted", "proved"]
    assert check(chain, ["x > 0"]).source == r"x^2 \le x"


def test_a_lone_given_needs_no_list():
    assert check("x^2 > 1", given="x > 1").verdict is Verdict.PROVED
    assert check(x**2 > 1, given=x > 1).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (p + 1 / p >= 2, [], "proved"),
        (k**2 >= k, [], "proved"),
        (x**2 >= x, [], "refuted"),
        (x**2 >= x, ["x > 1"], "proved"),
        (r"x^2 \ge x", [x > 1], "proved"),
        (a[k] <= a[0], [a[k + 1] <= a[k]], "proved"),
        (sympy.Eq(f(x + p), f(x) + f(p)), [], "refuted"),
        (e > 2, [], "unreadable"),
        (x > 2, [sympy.Eq(x, e)], "unreadable"),
    ],
    ids=str,
)
def test_sympy_relations_keep_their_meaning(claim, given, verdict):
    assert check(claim, given).verdict == verdict


def test_a_relation_that_sympy_has_settled_says_so():
    assert "evaluate=False" in check(p > 0).reason


@pytest.mark.parametrize(("claim", "message"), [(x == x + 1, "sympy.Eq"), (x + 1, "not a relation"), (None, "SymPy")])
def test_what_is_no_relation_is_refused(claim, message):
    with pytest.raises(UserError, match=message):
        check(claim)


@pytest.mark.parametrize(
    ("claim", "message"), [(r"x^2 \ge x", "x = 1/2"), (r"\frac{x}{x} = 1", "x ≠ 0"), ("x = (", "unr")]
)
def test_assert_holds_fails_with_evidence_unless_the_claim_is_proved(claim, message):
    assert_holds(r"x^2 \ge 0")
    with pytest.raises(AssertionError, match=message):
        assert_holds(claim)


def test_check_file_takes_documents_contexts_and_claim_lists(write):
    write("a.md", r"Then $$\sqrt{x^2} = x.$$")
    assert check_file("a.md", context=write("context.md", "Let $x > 0$.")).steps[-1].verdict is Verdict.PROVED
    (step,) = check_file(write("a.jsonl", '{"id": "one", "claim": "1 < 0"}')).steps
    assert (step.id, step.verdict) == ("one", Verdict.REFUTED)


@pytest.mark.parametrize("name", ["nowhere.md", "nowhere.jsonl"])
def test_a_missing_file_raises_and_never_looks_like_an_empty_pass(shell_environment, name):
    with pytest.raises(UserError, match=name):
        check_file(name)


def test_steps_and_reports_display_as_typeset_maths(notes):
    assert "<mfrac>" in check(r"\frac{1}{2} < 1")._repr_html_()
    shown = check_file(notes)._repr_html_()
    assert "<msup>" in shown
    assert "counterexample" in shown


def process_settings():
    parameters = [z3.get_param(name) for name in ("timeout", "rlimit", "unsat_core", "model", "smt.random_seed")]
    return parameters, flint.ctx.prec, np.geterr(), gc.isenabled(), gc.get_threshold()


@pytest.mark.parametrize("chosen", [{}, {"timeout": 70_000, "rlimit": 123_456_789}])
def test_checking_leaves_the_settings_of_the_process_as_they_were(request, chosen):
    z3.reset_params()
    request.addfinalizer(z3.reset_params)
    z3.set_param(**chosen)
    before = process_settings()
    assert "real arithmetic" in {line.rule for line in check(r"x^2 + y^2 + z^2 \ge xy + yz + zx").proof}
    assert check(r"\log 3 > 1.0986").verdict is Verdict.PROVED
    assert check(r"e^x \ge 1 + 2x").verdict is Verdict.REFUTED
    assert process_settings() == before


@pytest.mark.parametrize("bits", [40, 70])
def test_factors_may_have_large_coefficients(write, bits):
    first, second = f"({2**bits} x + 1)", f"({2 ** (bits + 1)} x + 1)"
    expanded = f"{2 ** (2 * bits + 1)} x^2 + {3 * 2**bits} x + 1"
    write("a.md", rf"Let $x > 0$. Then $$\frac{{{expanded}}}{{{first}}} = {second}.$$")
    assert check_file("a.md").steps[-1].verdict is Verdict.PROVED
    refuted = check(f"{expanded} < 0")
    assert (refuted.verdict, str(2**bits) in refuted.holds_when) == (Verdict.REFUTED, True)
