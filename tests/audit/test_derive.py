import shutil
import subprocess

import pytest
import sympy
from click.testing import CliRunner
from proofcheck_derivations.derivation import Chain, Derivation
from proofcheck_derivations.derivation_formats import as_latex, as_markdown, as_text
from proofcheck_derivations.q_learning import symbolic

from proofcheck import Verdict
from proofcheck.cli.app import proofcheck


@pytest.fixture(scope="module")
def derivations():
    return [symbolic.derive(name) for name in symbolic.NAMES]


def lines(derivations):
    return [line for derivation in derivations for chain in derivation.chains for line in chain.lines]


def test_the_engine_proves_every_link(derivations):
    assert [line.rule for line in lines(derivations) if line.step.verdict is not Verdict.PROVED] == []


def test_every_line_differs_from_the_one_before(derivations):
    for chain in (chain for derivation in derivations for chain in derivation.chains):
        shown = [chain.start, *(line.latex for line in chain.lines)]
        assert len(set(shown)) == len(shown)


def test_the_differences_from_the_slides_are_those_of_the_faulty_lines(derivations):
    compared = [comparison for line in lines(derivations) for comparison in line.comparisons]
    differences = {each.place.removesuffix(" of the slides"): each.difference for each in compared if each.difference}
    assert list(differences) == [
        "lines 105 to 109",
        "line 114",
        "the bound on line 120",
        "line 130",
        r"the $\rho$ of line 140",
        "the third row of line 142",
        "the last row of line 142",
    ]
    assert differences["line 114"] == r"-\alpha \, \beta \, (1 - \beta) \, E[\|D\|_\infty^{2}]"
    assert len(compared) - len(differences) == 8


def test_a_wrong_computation_is_shown_as_refuted():
    x = sympy.Symbol("x")
    chain = Chain((x + 1) ** 2).then("Square each term", lambda line: sympy.Add(*(t**2 for t in line.base.args)))
    assert "✗ Square each term (refuted)" in as_text([Derivation("Wrong", "", [chain])])


def test_the_text_fits_80_columns_and_has_no_latex_left(derivations):
    text = as_text(derivations)
    assert max(map(len, text.splitlines())) <= 80
    assert "\\" not in text


def test_markdown_has_a_heading_and_closed_displays_for_each_derivation(derivations):
    text = as_markdown(derivations)
    assert text.count("## ") == 4
    assert text.count("$$") == 2 * sum(len(derivation.chains) for derivation in derivations)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_and_fits_the_page(derivations, tmp_path):
    (tmp_path / "all.tex").write_text(as_latex(derivations), encoding="utf-8")
    run = subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert run.returncode == 0, run.stdout
    assert b"Overfull" not in run.stdout


def test_a_derivation_is_typeset_in_a_notebook(derivations):
    assert "<math" in derivations[2]._repr_html_()


def test_the_command_prints_the_named_derivation_alone(derivations):
    result = CliRunner().invoke(proofcheck, ["derive", "rho-algebra", "--format", "markdown"])
    assert (result.exit_code, result.output) == (0, as_markdown(derivations[2:3]) + "\n")


def test_an_unknown_name_is_refused_with_the_known_ones():
    result = CliRunner().invoke(proofcheck, ["derive", "rho"])
    assert result.exit_code == 2
    assert "geometric-series" in result.output
