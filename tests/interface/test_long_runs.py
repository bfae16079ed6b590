"""Commands that keep running: watching, and being stopped."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are found through /proc")


@pytest.fixture
def start(shell_environment):
    started = []

    def start(*arguments):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        started.append(subprocess.Popen(["proofcheck", *map(str, arguments)], process_group=0, **options))
        return started[-1]

    yield start
    for process in started:
        with process, suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def read_until(process, ending):
    shown = ""
    for line in process.stdout:
        shown += line
        if ending in line:
            return shown
    pytest.fail(f"the command ended after printing:\n{shown}")


def test_watch_rechecks_only_the_file_that_changed_and_outlives_bad_settings(start, write):
    write("other.md", r"Let $y > 0$. Then $$y^2 > 0.$$")
    write("a.md", r"Let $x > 1$. Then $$x^2 < x.$$")
    watcher = start("check", ".", "--watch")
    assert "1 refuted" in read_until(watcher, "Checked 2 files")

    write(".draft", r"Let $x > 1$. Then $$x^2 > x.$$").replace("a.md")
    shown = read_until(watcher, "Watching")
    assert "2 proved" in shown
    assert "Checked 1 file" in shown

    write(".draft", "oops = 1").replace("proofcheck.toml")
    assert "unknown setting" in read_until(watcher, "error")
    write(".draft", 'ignore = ["other.md"]').replace("proofcheck.toml")
    assert "1 proved" in read_until(watcher, "Watching")

    write(".draft", r"Let $x > 2$. Then $$x^2 < x.$$").replace("a.md")
    assert "a.md:1:25: refuted (still checking)" in read_until(watcher, "Watching")


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 130), (os.killpg, signal.SIGTERM, 130), (os.kill, signal.SIGKILL, -9)],
)
def test_a_stopped_run_leaves_no_worker_and_no_file(start, write, send, number, status):
    write("long.jsonl", "".join(json.dumps({"claim": rf"(x + {n})^2 \ge {n} x"}) + "\n" for n in range(4000)))
    process = start("check", "long.jsonl", "--jobs", 2, "--html", "page.html")
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    while len(children.read_text().split()) < 2:
        assert process.poll() is None
        time.sleep(0.01)
    send(process.pid, number)
    # The pipe closes only when every worker, each of which holds it too, has gone.
    shown, _ = process.communicate(timeout=30)
    assert process.returncode == status
    assert "Traceback" not in shown
    assert os.listdir() == ["long.jsonl"]
