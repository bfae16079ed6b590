import json
import shlex
from pathlib import Path

import pytest
import yaml

from proofcheck import UserError
from proofcheck.settings import Settings, find_settings

NEEDS_CONTEXT = r"Then $$\sqrt{x^2} = x.$$"


@pytest.mark.parametrize(("name", "heading"), [("proofcheck.toml", ""), ("pyproject.toml", "\ufeff[tool.proofcheck]")])
def test_settings_give_the_context_the_ignored_paths_and_the_status(run, write, name, heading):
    write(f"book/{name}", f'{heading}\ncontext = "context.md"\nignore = ["drafts"]\nfail-undecided = false')
    write("book/context.md", "Let $x > 0$.")
    write("book/part/a.md", NEEDS_CONTEXT + "\n\nAlso $$x = (1.$$")
    write("book/part/drafts/b.md", "$$1 = 2$$")
    done = run("check", "book/part", "--json")
    (file,) = json.loads(done.stdout)["files"]
    assert [step["verdict"] for step in file["steps"]] == ["proved", "unreadable"]
    assert done.returncode == 0


def test_an_option_overrides_a_setting(run, write):
    write("proofcheck.toml", "fail-undecided = false")
    assert run("check", write("a.md", "$$x = (1.$$"), "--fail-undecided").returncode == 3


def test_an_unknown_key_is_named(run, notes, write):
    write("proofcheck.toml", 'contxt = "a.md"')
    done = run("check", notes)
    assert done.returncode == 2
    assert "unknown setting 'contxt'" in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('ignore = "drafts"', "ignore must be a list"),
        ("ignore = [1]", "ignore must be a list"),
        ('fail-undecided = "no"', "true or false"),
        ('context = "gone.md"', "gone.md is not a file"),
        ("context =", "not valid TOML"),
    ],
)
def test_a_bad_value_is_explained(write, text, message):
    with pytest.raises(UserError, match=message):
        find_settings([write("proofcheck.toml", text)])


@pytest.mark.parametrize(
    ("pattern", "ignored"),
    [("drafts", True), ("a/drafts/", True), ("*.old.md", True), ("**/drafts/*", True), ("./a", True), ("draft", False)],
)
def test_a_pattern_matches_a_name_or_a_path(tmp_path, pattern, ignored):
    assert Settings(tmp_path, ignore=(pattern,)).ignores(tmp_path / "a/drafts/x.old.md") is ignored


def test_the_pre_commit_hook_stops_only_faults_in_files_that_are_not_ignored(run, write, notes):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    command, *arguments = [*shlex.split(hook["entry"]), *hook["args"]]
    write("proofcheck.toml", 'ignore = ["drafts"]')
    harmless = [write("README.md", "No mathematics."), write("drafts/a.md", "Then $$1 + 1 = 3.$$")]
    assert run(*arguments, *harmless, command=command).returncode == 0
    assert run(*arguments, *harmless, notes, command=command).returncode == 1
