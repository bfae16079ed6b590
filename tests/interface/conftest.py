import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def shell_environment(monkeypatch, tmp_path):
    """An empty working folder, an 80-column pipe, and the installed commands on the path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("PYTHONUTF8", "1")
    for name in ("NO_COLOR", "FORCE_COLOR", "PYTEST_ADDOPTS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def run(shell_environment):
    """Run the real command. No input may end in a traceback."""

    def run(*arguments, command="proofcheck", **options):
        done = subprocess.run([command, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def write(shell_environment):
    def write(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def notes(write):
    """A definition on line 3, a true step on line 5, a false one on line 7 and an unreadable one on line 9."""
    lines = [
        "Let $0 < b < 1$.",
        "Define $c = 1 - b$. Then",
        r"$$c^2 \le c.$$",
        r"Also $$(1-b)^2 \le 1 - 2b.$$",
        r"Finally $$b^2 \le (b + 1.$$",
    ]
    return write("notes.md", "\n\n".join(lines) + "\n")
