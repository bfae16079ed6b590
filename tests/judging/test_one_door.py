"""Only the kernel can say "proved", and only exact confirmation "refuted"."""

import ast
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import proofcheck
from proofcheck import Judgement, Verdict, check, check_file, check_with_hints, judge
from proofcheck.grading.assess.marking.findings import Finding
from proofcheck.grading.outcomes import Outcome
from proofcheck.judging.document.scopes import Scopes
from proofcheck.judging.verdicts import NoEvidence
from proofcheck.kernel import sequent, theorem
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.theorem import RuleError
from proofcheck.terms import TRUE
from proofcheck.terms.latex import to_latex

ROOT = Path(proofcheck.__file__).parent
SOURCES = [*ROOT.rglob("*.py"), *(ROOT.parent / "derivations").rglob("*.py")]


def files_with(is_wanted):
    trees = ((path, ast.parse(path.read_text(encoding="utf-8"))) for path in SOURCES)
    return {path.relative_to(ROOT.parent).as_posix() for path, tree in trees if any(map(is_wanted, ast.walk(tree)))}


def name_of(node):
    return getattr(node, {ast.Name: "id", ast.Attribute: "attr", ast.alias: "name"}.get(type(node), ""), None)


def test_nothing_outside_the_kernel_reaches_its_makers():
    def reaches(node):
        imported = isinstance(node, ast.ImportFrom) and "kernel" in (node.module or "")
        if imported and any(each.name == "derive" or each.name.startswith("_") for each in node.names):
            return True
        owner = name_of(node.value) if isinstance(node, ast.Attribute) else None
        if owner in ("theorem", "sequent", "rules"):
            return node.attr == "derive" or node.attr.startswith("_")
        return owner == "object" and node.attr in ("__new__", "__setattr__")

    found = files_with(reaches)
    assert "proofcheck/kernel/sequent.py" in found
    assert {path for path in found if not path.startswith("proofcheck/kernel/")} == {"proofcheck/terms/nodes.py"}


def test_only_exact_confirmation_makes_counterexamples():
    makers = files_with(lambda node: isinstance(node, ast.Call) and name_of(node.func) == "Counterexample")
    assert makers == {"proofcheck/refute/confirm.py"}


def test_full_marks_are_written_in_one_place():
    def writes(node):
        values = node.args if isinstance(node, ast.Call) else []
        values = [node.value] if isinstance(node, ast.Return | ast.keyword | ast.Assign) else values
        return any(name_of(value) == "COMPLETE" for value in values)

    assert files_with(writes) == {"proofcheck/grading/assess/marking/findings.py"}


@pytest.mark.parametrize("made", [theorem.assume(TRUE), sequent.assume(TRUE)])
def test_what_the_kernel_makes_cannot_be_built_or_edited(made):
    with pytest.raises(TypeError, match="only a rule"):
        type(made)(*vars(made).values())
    with pytest.raises(TypeError, match="only a rule"):
        replace(made, hypotheses=())


def test_a_verdict_cannot_be_written():
    step = check("x > 0")
    for write in (lambda: Judgement(verdict=Verdict.PROVED), lambda: replace(step, verdict=Verdict.PROVED)):
        with pytest.raises(TypeError):
            write()
    with pytest.raises(AttributeError):
        step.verdict = Verdict.PROVED
    with pytest.raises(TypeError, match="no evidence"):
        assert Judgement(evidence=Verdict.PROVED).verdict
    with pytest.raises(ValueError, match="not a valid"):
        NoEvidence(Verdict.PROVED)
    with pytest.raises(RuleError, match="only the kernel"):
        Certificate(step.claim, SimpleNamespace(goal=step.claim.goal, hypotheses=()))


def test_a_need_cannot_be_struck_out():
    step = check(r"\frac{x}{x} = 1")
    assert replace(step, needs=(), conditions=()).verdict == "conditional"
    assert Finding(step.certificate, "").outcome is Outcome.REVIEW
    assert Finding(Outcome.COMPLETE, "").outcome is Outcome.REVIEW
    assert Finding(check("x = x").certificate, "").outcome is Outcome.COMPLETE


def test_the_proof_of_another_claim_is_refused(tmp_path):
    other = judge(check("x = x").claim)
    (tmp_path / "notes.md").write_text("Then $x > 0$.")
    with pytest.raises(ValueError, match="another claim"):
        check("x > 0", judge=lambda claim, **_: other)
    with pytest.raises(RuleError, match="another goal"):
        check_file(tmp_path / "notes.md", judge=lambda claim, **_: other)


def test_a_proof_from_a_given_that_the_step_lacks_is_refused(tmp_path):
    def generous(claim, **options):
        return judge(replace(claim, givens=(claim.goal,)), **options)

    (tmp_path / "notes.md").write_text("Then $x > 0$.")
    with pytest.raises(ValueError, match="does not have"):
        check("x > 0", judge=generous)
    assert [step.verdict for step in check_file(tmp_path / "notes.md", judge=generous).steps] == ["conditional"]


def test_a_lemma_that_leaks_from_its_scope_proves_nothing(tmp_path, monkeypatch):
    def leaking(scopes, scope, into=None):
        for fact in scopes.facts.of_scope(scope):
            scopes.facts.move(fact, scope.parent) if fact.proofs else scopes.facts.remove(fact)

    monkeypatch.setattr(Scopes, "close", leaking)
    path = tmp_path / "notes.md"
    path.write_text("# One\n\nSuppose $x > 2$. Then $x^2 > 4$.\n\n# Two\n\nWe have $x^2 > 1$.\n")
    first, second = (step for step in check_file(path).steps if step.verdict != "assumed")
    assert first.verdict == "proved"
    assert (second.verdict, second.needs) == ("conditional", ("x > 2",))


def test_a_documents_certificate_rests_on_its_hypotheses_and_on_no_lemma(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(
        "Let $0 < q < 1$. Then\n$$\\frac{1}{1-q} = 1 + \\frac{q}{1-q} > 1.$$\nHence $\\frac{1}{(1-q)^2} > 1$.\n"
    )
    steps = check_file(path).steps
    supposed = {step.reading for step in steps if step.verdict == "assumed"}
    proved = [step for step in steps if step.verdict != "assumed"]
    assert len(proved) == 3
    for step in proved:
        assert step.verdict == "proved" and step.certificate.claim.lemmas == ()
        assert set(map(to_latex, step.certificate.used)) <= supposed


def test_an_iff_lists_the_needs_of_both_directions(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text("We have $$\\frac{ac}{c} = b \\iff a = \\frac{bd}{d}.$$\n")
    assert set(check_file(path).steps[-1].needs) == {r"c \ne 0", r"d \ne 0"}


def test_a_hinted_lemma_counts_only_as_far_as_its_certificate_goes():
    given, lemma = ["x > 2"], "x^2 > 4"
    (step,) = check_with_hints("x^2 > 3", given, premises=[lemma], lemmas={lemma: [check(lemma, given)]})
    assert list(map(to_latex, step.used)) == [lemma]
    assert list(map(to_latex, step.certificate.used)) == given
    for steps in ([check(lemma, given)], [check("x^2 \\ge 0")], [check(lemma)]):
        assert check_with_hints("x^2 > 3", ["x > 1"], lemmas={lemma: steps})[0].verdict == "refuted"
