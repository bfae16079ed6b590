import json

import pytest
from click.testing import CliRunner

from proofcheck import Verdict, check_with_hints
from proofcheck.cli.app import proofcheck

LEDGER = r"""
title = "Mine <b>"
hypotheses.unit.given = ['0 < x < 1']

[[step]]
id = "a"
line = 3
title = "Squaring shrinks"
uses = ["unit"]
claim = 'x^2 < x'
"""


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *options):
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        return CliRunner().invoke(proofcheck, ["audit", "mine.toml", *options])

    return run


def row(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.output)["rows"][0]


def test_a_fault_is_reported_only_if_the_engine_refutes_the_step(audit):
    explained = LEDGER + "fault = {kind = 'slip', why = 'Backwards.'}\n"
    assert "Backwards" not in audit(explained).output
    assert "Slips of transcription\n  a  Backwards." in audit(explained.replace("x^2 < x", "x^2 > x")).output


def test_a_false_repair_is_not_called_proved(audit):
    text = LEDGER.replace("x^2 < x", "x^2 > x") + "repair.claim = 'x^2 = x'\n"
    assert "✗ refuted: x² = x" in audit(text).output


def test_a_lemma_that_is_not_proved_is_not_used(audit):
    text = (
        LEDGER.replace("x^2 < x", "x < 1/2") + "from = ['small']\n[[step.lemma]]\nname = 'small'\nclaim = 'x < 1/4'\n"
    )
    found = row(audit(text, "--json"))
    assert (found["verdict"], found["lemmas"][0]["verdict"]) == ("refuted", "refuted")


@pytest.mark.parametrize(
    ("given", "lemma", "claim"),
    [
        ([], "a_n = a_n", r"n^2 \ge n"),
        (["a_3 = 0", "k = 3"], "a_k = 0", "a_5 = 0"),
        ([r"a_k \ge k - 2", r"k \ge 2"], r"a_k \ge 0", r"a_0 \ge 0"),
        ([r"x_i \le 1"], r"\sum_{i=1}^2 x_i \le 2", r"\sum_i x_i \le 2"),
        ([r"x_i \le 1"], r"\sum_{i=1}^2 x_i \le 2", r"x_j j \le 2"),
    ],
)
def test_a_proved_lemma_never_changes_the_meaning_of_its_step(audit, given, lemma, claim):
    step = f"title = ''\n[[step]]\nid = 'a'\nline = 1\ntitle = ''\ngiven = {json.dumps(given)}\nclaim = '{claim}'\n"
    found = row(audit(step + f"[[step.lemma]]\nname = 'l'\nclaim = '{lemma}'\n", "--json"))
    assert found["lemmas"][0]["verdict"] == "proved"
    assert found["verdict"] != "proved"


def test_an_unreadable_row_leaves_the_others_judged(audit):
    broken = "[[step]]\nid = 'b'\nline = 4\ntitle = 'Broken'\nclaim = 'x^ = ('\n"
    result = audit(LEDGER + broken)
    assert (result.exit_code, "1 proved" in result.output, "1 unreadable" in result.output) == (0, True, True)


def test_markup_in_a_ledger_stays_text_on_the_page(audit, tmp_path):
    audit(LEDGER, "--html", "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "Mine &lt;b&gt;" in page
    assert "Mine <b>" not in page


def test_the_page_never_overwrites_the_ledger(audit, tmp_path):
    assert audit(LEDGER, "--html", "mine.toml").exit_code == 2
    assert (tmp_path / "mine.toml").read_text(encoding="utf-8") == LEDGER


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("uses", "use", "step number 1: unknown key 'use'"),
        ('["unit"]', '["units"]', "it uses 'units', which is not named above it"),
        ("line = 3", "line = 'three'", "line must be a whole number"),
        ("line = 3", "", "line is missing"),
        ("line = 3", "line = 3\nfault = {kind = 'typo', why = ''}", "fault.kind must be one of"),
        ("line = 3", "line = 3\nrepair.row = 'b'", "the row 'b', which does not exist"),
        ("'x^2 < x'", r'"\beta < 1"', "single quotes"),
        ("'x^2 < x'", r'"\alpha < 1"', "single quotes"),
    ],
)
def test_a_faulty_ledger_is_refused_by_naming_the_place(audit, old, new, message):
    result = audit(LEDGER.replace(old, new))
    assert result.exit_code == 2
    assert message in result.output


def test_an_unknown_row_is_refused_with_the_known_ids(audit):
    assert "the ids are a" in audit(LEDGER, "--only", "b").output


@pytest.mark.parametrize(
    "witness", [{"x": 2}, {"x": "1/2"}, {"x": "("}, {"x + 1": 0}, {"x": [1, 2]}, {"x": {}}, {"y": 1}]
)
def test_a_witness_that_breaks_a_given_or_nothing_refutes_nothing(witness):
    (step,) = check_with_hints("x^2 < x", ["0 < x < 1"], witness=witness)
    assert step.verdict is Verdict.PROVED
    assert "witness was not accepted" in step.reason


def test_a_witness_is_shown_as_it_was_proposed():
    given = [r"X \text{ is a random variable}"]
    (step,) = check_with_hints("E[X^2] = E[X]^2", given, witness={"probability": ["1/3", "2/3"], "X": [3, 6]})
    assert (step.verdict, step.counterexample.lhs, step.counterexample.rhs) == (Verdict.REFUTED, "27", "25")


@pytest.mark.parametrize("chances", [["1/2", "1/4"], ["3/2", "-1/2"]])
def test_a_witness_whose_probabilities_are_no_distribution_refutes_nothing(chances):
    given = [r"X \text{ is a random variable}", r"X \ge 1"]
    (step,) = check_with_hints(r"E[X] \ge 1", given, witness={"probability": chances, "X": [1, "3/2"]})
    assert step.verdict is Verdict.PROVED


def test_a_witness_may_not_choose_the_constant():
    given = [r"c > 0 \text{ for some } c"]
    (step,) = check_with_hints(r"\sin x \le c", given, witness={"x": 1, "c": "1/100"})
    assert step.verdict is not Verdict.REFUTED


def test_premises_that_are_too_few_or_not_given_change_no_verdict():
    assert check_with_hints("x > 0", ["x > 1"], premises=[])[0].verdict is Verdict.PROVED
    assert check_with_hints("x > 2", ["x > 1"], premises=["x > 3"])[0].verdict is Verdict.REFUTED
