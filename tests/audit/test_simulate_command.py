from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from proofcheck.cli.app import proofcheck

COIN = 'alpha = 0.5\nrewards = [[1], [0]]\ntransitions = [[[0.5, 0.5]], [["1/2", "1/2"]]]\n'
QUICK = ("--steps", "20", "--runs", "20", "--no-plot")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulate(*options):
    return CliRunner().invoke(proofcheck, ["simulate", *options])


def numbers(result):
    assert result.exit_code == 0, result.output
    return result.output.split("\n", 1)[1]


def test_the_default_crosses_the_slides_bound_and_not_the_repaired_one(tmp_path):
    (tmp_path / "simulation.png").write_text("mine")
    output = simulate().output
    assert "as printed (c = 1): crossed" in output
    assert "slips mended: crossed" in output
    assert "(theorem A): not crossed" in output
    assert max(map(len, output.splitlines())) <= 80
    assert (tmp_path / "simulation.png").read_text() == "mine"
    assert (tmp_path / "simulation-2.png").read_bytes().startswith(b"\x89PNG")


def test_a_seed_fixes_the_numbers_and_the_picture(tmp_path):
    for name in ("a.svg", "b.SVG"):
        simulate("--mdp", "random", "--seed", "3", "--steps", "5", "--plot", name)
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.SVG").read_bytes()
    assert simulate(*QUICK, "--seed", "1").output == simulate(*QUICK, "--seed", "1").output != simulate(*QUICK).output


@pytest.mark.parametrize("options", [("--mdp", "loop"), ("--mdp", "coin", "--alpha", "0"), ("--beta", "1")])
def test_rounding_never_passes_for_a_crossing_of_theorem_a(options):
    assert "(theorem A): not crossed" in simulate(*options, "--no-plot", "--runs", "5").output


def test_a_trajectory_comes_with_the_warning_that_theorem_a_does_not_apply():
    assert "assumes fresh batches" in simulate(*QUICK, "--scheme", "trajectory").output


@pytest.mark.parametrize(
    "saved",
    [
        COIN.encode(),
        COIN.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        COIN.replace("\n", "\r\n").encode("utf-8-sig"),
        COIN.replace("0.5, 0.5", "0.5000000000000001, 5.000000000000001e-1").replace("1/2", "1 / 2").encode(),
    ],
)
def test_a_file_gives_the_same_run_as_the_built_in_mdp(tmp_path, saved):
    (tmp_path / "my mdp.toml").write_bytes(saved)
    built_in = simulate(*QUICK, "--mdp", "coin", "--alpha", "1/2")
    assert numbers(simulate(*QUICK, "--mdp", "my mdp.toml")) == numbers(built_in)


def test_a_file_may_give_the_first_table_and_leave_alpha_to_the_option(tmp_path):
    (tmp_path / "m.toml").write_text(COIN.replace("alpha = 0.5", "initial = [[4.5], [0]]"))
    assert "9 to 9" in numbers(simulate(*QUICK, "--mdp", "m.toml", "--alpha", "1/2"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5, 0.5", "0.5, 0.4", "transitions[0][0] must sum to 1, but sums to 0.9"),
        ("0.5, 0.5", "1.5, -0.5", "transitions[0][0] has a negative probability"),
        ("0.5, 0.5", "1", "transitions[0][0] needs one probability for each of 2 states"),
        ("[[0.5, 0.5]]", "[0.5, 0.5]", "transitions[0][0] must be a list"),
        ('"1/2"]', '"1/0"]', "transitions[1][0][1] must be a number"),
        ("alpha = 0.5", "alpha = 1", "alpha must be at least 0 and below 1"),
        ("alpha = 0.5", "alpha = nan", "alpha must be a number"),
        ("alpha = 0.5", "alpha = true", "alpha must be a number"),
        ("alpha = 0.5", "alpha = 1e999999999", "alpha must be a number"),
        ("alpha = 0.5", "gamma = 0.5", "unknown key 'gamma'"),
        ("alpha = 0.5", "", "alpha is missing"),
        ("alpha = 0.5", "alpha = 1/2", "not valid TOML"),
        ("[[1], [0]]", "[[1]]", "rewards needs one row for each of 2 states"),
        ("[[1], [0]]", "[[1e300], [0]]", "rewards[0][0] is past the limit"),
        ("rewards", "initial = [[1, 2], [3, 4]]\nrewards", "initial[0] needs one entry for each of 1 actions"),
    ],
)
def test_a_faulty_file_is_refused_by_naming_the_field(tmp_path, old, new, message):
    (tmp_path / "m.toml").write_text(COIN.replace(old, new))
    result = simulate("--mdp", "m.toml")
    assert result.exit_code == 2
    assert result.output.startswith("error: m.toml: ")
    assert message in result.output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--alpha 1", "alpha must be at least 0 and below 1"),
        ("--alpha -0.1", "alpha must be at least 0 and below 1"),
        ("--alpha 0,9", "alpha must be a number"),
        ("--beta 0", "beta must be above 0"),
        ("-N 5", "N must be at least the number of state-action pairs, 6"),
        ("-N 100000000000000000000", "N is past the limit"),
        ("-c 0", "c must be above 0"),
        ("--runs 1", "runs must be at least 2"),
        ("--steps 0", "steps must be from 1"),
        ("--runs 1000000000000", "more than the limit"),
        ("--mdp random --states 0", "states must number from 1"),
        ("--states 3", "go with --mdp random"),
        ("--mdp missing.toml", "there is no file missing.toml"),
        ("--plot a.jpg", ".png or .svg"),
    ],
)
def test_a_faulty_option_is_refused_by_name(tmp_path, options, message):
    result = simulate(*options.split())
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.output
