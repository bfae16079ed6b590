"""The examples of README.md and docs/ run, page by page, in an empty folder.

A fence with a `title="NAME"` writes that file. In a `console` fence, each `$` command must print what is shown,
where `...` stands for anything. In an `sh` fence, each `proofcheck` command must be able to run. `python` fences are
run, and `pycon` fences are doctests. A fence marked `skip` is left alone.
"""

import doctest
import re
import shutil
import subprocess
from importlib import import_module
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from proofcheck.library.rows import PLACEHOLDER, notions

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
COMMAND = r"((?:.*\\\n)*.*)\n"


def run_command(command, shown=""):
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    assert "Traceback" not in done.stdout, command
    if shown.strip():
        assert doctest.OutputChecker().check_output(shown, done.stdout, LOOSELY), f"{command}\n{done.stdout}"
    else:
        assert done.returncode in (0, 1, 3), f"{command}\n{done.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, write):
    for folder in ("derivations", "examples"):
        if (ROOT / folder).is_dir():
            shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    names = {"__name__": "example"}
    for fence in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        words = fence.info.split()
        if fence.type != "fence" or not words or "skip" in words:
            continue
        if title := re.search(r'title="([^"]+)"', fence.info):
            write(title[1], fence.content)
        elif words[0] == "console":
            for command, shown in re.findall(rf"^\$ {COMMAND}((?:(?!\$ ).*\n)*)", fence.content, re.MULTILINE):
                run_command(command, shown)
        elif words[0] == "sh":
            for command in re.findall(rf"^(?=proofcheck ){COMMAND}", fence.content, re.MULTILINE):
                run_command(command)
        elif words[0] == "python":
            exec(compile(fence.content, page.name, "exec"), names)
        elif words[0] == "pycon":
            session = doctest.DocTestParser().get_doctest(fence.content, names, page.name, str(page), fence.map[0])
            assert doctest.DocTestRunner(optionflags=LOOSELY).run(session, clear_globs=False).failed == 0
            names = session.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    tokens = [child for block in MarkdownIt().parse(page.read_text(encoding="utf-8")) for child in block.children or ()]
    targets = [token.attrGet("href") or token.attrGet("src") or "" for token in tokens]
    assert [link for link in targets if "://" not in link and not (page.parent / link.partition("#")[0]).exists()] == []


@pytest.mark.parametrize(
    ("row", "module", "name"),
    [
        ("Text of a document", "reading.source.files", "MAX_CHARACTERS"),
        ("Included files", "reading.source.inputs", "MAX_INCLUDED_FILES"),
        ("Pages of a PDF", "reading.source.pdf.document", "MAX_PAGES"),
        ("Glyphs and strokes", "reading.source.pdf.ink", "MAX_OBJECTS"),
        ("Time for pandoc", "reading.source.word.document", "PANDOC_SECONDS"),
        ("Formulas in a document", "reading.source.page", "MAX_FORMULAS"),
        ("Steps and hypotheses", "reading.document.statements.builder", "MAX_STATEMENTS"),
        ("Scopes within", "reading.document.scopes.structure", "MAX_SCOPE_DEPTH"),
        ("Macros within", "reading.source.tex.expander", "MAX_MACRO_DEPTH"),
        ("Macro calls", "reading.source.tex.expander", "MAX_EXPANSIONS"),
        ("Text written by macros", "reading.source.tex.expander", "MAX_EXPANDED_CHARACTERS"),
        ("Length", "reading.formula.syntax.limits", "MAX_CHARACTERS"),
        ("Nesting", "reading.formula.syntax.limits", "MAX_NESTING"),
        ("Members", "reading.formula.syntax.limits", "MAX_SEPARATORS"),
        ("Digits", "reading.formula.syntax.tokens", "MAX_DIGITS"),
        ("Bars", "reading.formula.syntax.bars", "MAX_OPEN_BARS"),
        ("Readings", "reading.claims", "MAX_READINGS"),
        ("Givens", "judging.claim.typed", "MAX_GIVENS"),
        ("An exact number in a proof", "kernel.normal.ring", "MAX_NUMBER_BITS"),
        ("An exact number in a counterexample", "refute.exact.values", "MAX_BITS"),
        ("Power", "kernel.normal.ring", "MAX_EXPANDED_POWER"),
        ("Terms of an expansion", "kernel.normal.ring", "MAX_EXPANDED_TERMS"),
        ("Terms of a sum that a proof", "kernel.normal.binders", "MAX_WRITTEN_OUT"),
        ("Terms of a sum that a counterexample", "refute.exact.evaluator", "MAX_SUMMANDS"),
        ("CPU time for one", "judging.workers.pool", "STEP_SECONDS"),
        ("CPU time for reading", "judging.workers.pool", "READING_SECONDS"),
        ("Memory", "judging.workers.guard", "MEMORY_MB"),
    ],
)
def test_the_stated_limits_are_the_real_ones(row, module, name):
    stated = re.search(
        rf"^\| {row}[^|]*\| ([\d,]+)", (ROOT / "docs/limits.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert stated[1] == f"{getattr(import_module(f'proofcheck.{module}'), name):,.0f}"


def test_the_table_of_notions_lists_the_whole_library():
    page = (ROOT / "docs/notions.md").read_text(encoding="utf-8")
    phrases = [PLACEHOLDER.sub(r"`\1`", row.words[0]) for row in notions()]
    assert [phrase for phrase in phrases if not re.search(rf"[|;] {re.escape(phrase)}(?:;| \|)", page)] == []
