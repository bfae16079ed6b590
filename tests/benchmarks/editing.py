"""Benchmarks of an author's day: the first check of a file, a second one, and a check after a one-line edit."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import inputs
from lsprotocol import types
from measure import PROOFCHECK, Bench, Row, memory
from pygls.lsp.client import LanguageClient

SHIPPED = Path(__file__).parents[2] / "derivations" / "q_learning"
STEPS_A_PAGE = 8


def _files(bench: Bench) -> list[Path]:
    return list(bench.files) or [SHIPPED / name for name in ("corrected.md", "coin.md", "fresh_samples.md")]


def files(bench: Bench) -> Iterator[Row]:
    """check with one worker on each file, with an empty cache and then again."""
    costs = []
    for path in _files(bench):
        cached = bench.with_new_cache()
        costs.append([bench.process(PROOFCHECK, "check", path, "--jobs", 1, env=cached) for _ in range(2)])
    for name, own, target in zip(("first check", "unchanged"), zip(*costs, strict=True), (12, 1.5), strict=True):
        mean = max(own)._replace(seconds=fmean(cost.seconds for cost in own))
        yield bench.in_imports(f"a file, {name}, mean of {len(own)}", mean, target)
        yield bench.in_imports("  the slowest", max(own))


class _Wait(NamedTuple):
    shown: float | None
    """Until the edited step is flagged. An edit may leave it true or undecided, and then it never is."""
    ended: float


def edits(bench: Bench) -> Iterator[Row]:
    """An edit between the formulas and then three slips, in a copy of each file's project."""
    waits = {"--watch": [], "the editor": []}
    for original in _files(bench):
        root = next((folder for folder in original.parents if bench.files and (folder / ".git").exists()), None)
        copy = bench.folder / "edited"
        shutil.copytree(root or original.parent, copy, ignore=shutil.ignore_patterns(".git"))
        (copy / ".git").mkdir()
        path = copy / original.relative_to(root or original.parent)
        versions = _versions(path, bench)
        waits["the editor"].append(asyncio.run(_in_editor(path, versions, bench)))
        waits["--watch"].append(_watched(path, versions, bench))
        shutil.rmtree(copy)
    for name, runs in waits.items():
        first = sum(run[0].ended for run in runs)
        ended = sum(fmean(wait.ended for wait in run[2:]) for run in runs)
        flagged = [(wait.shown, run[0].ended) for run in runs for wait in run[2:] if wait.shown is not None]
        between = sum(run[1].ended for run in runs)
        yield Row(f"after a new line in {name} / first run", between / first, "of its time", at_most=0.1)
        yield Row(f"after a slip in {name} / first run", ended / first, "of its time", at_most=0.1)
        if flagged:
            shown, whole = map(sum, zip(*flagged, strict=True))
            yield Row(f"  until it is shown, {len(flagged)} that are flagged", shown / whole, "of its time")


def _versions(path: Path, bench: Bench) -> list[tuple[str, range]]:
    """Each text, with the lines of the step that was edited for it.

    In the second, a blank line moves every step down. The others add "+ 1" to one more step each, at the quarters.
    """
    done = subprocess.run([PROOFCHECK, "check", path, "--json"], capture_output=True, env=bench.with_new_cache())
    steps = json.loads(done.stdout)["files"][0]["steps"]
    spans = [step["span"] for step in steps if "span" in step and "path" not in step and step["verdict"] != "assumed"]
    text = path.read_text(encoding="utf-8-sig")
    lines = text.split("\n")
    versions = [(text, range(0)), (text.replace("\n\n", "\n\n\n", 1), range(0))]
    for quarter in (3, 2, 1):
        start, _, line, column = spans[quarter * len(spans) // 4]
        lines[line - 1] = f"{lines[line - 1][: column - 1]} + 1{lines[line - 1][column - 1 :]}"
        versions.append(("\n".join(lines), range(start, line + 1)))
    return versions


def _clock(bench: Bench, pid: int) -> float:
    """Seconds on the wall or, on Linux with --cpu, the CPU time of a running process and its workers."""
    if not bench.cpu:
        return time.perf_counter()
    threads = list(Path(f"/proc/{pid}/task").iterdir())
    children = (int(child) for thread in threads for child in (thread / "children").read_text().split())
    ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK") + sum(_clock(bench, child) for child in children)


def _watched(path: Path, versions: list[tuple[str, range]], bench: Bench) -> list[_Wait]:
    waits, start = [], 0 if bench.cpu else time.perf_counter()
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "env": bench.with_new_cache()}
    with subprocess.Popen([PROOFCHECK, "check", path, "--watch"], text=True, **options) as watcher:
        try:
            for text, edited in versions:
                if waits:
                    path.with_suffix(".new").write_text(text, encoding="utf-8")
                    start = _clock(bench, watcher.pid)
                    path.with_suffix(".new").replace(path)
                times = []
                for line in watcher.stderr:
                    ended = line.startswith("Checked")
                    if ended or any(f"{path.name}:{number}:" in line for number in edited):
                        times.append(_clock(bench, watcher.pid) - start)
                    if ended:
                        break
                waits.append(_Wait(times[0] if len(times) > 1 else None, times[-1]))
        finally:
            watcher.terminate()
    return waits


async def _in_editor(path: Path, versions: list[tuple[str, range]], bench: Bench) -> list[_Wait]:
    editor, published, uri = LanguageClient("benchmark", "1"), asyncio.Queue(), path.as_uri()
    editor.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    await editor.start_io(str(PROOFCHECK), "lsp", env=bench.with_new_cache())
    await editor.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    waits = []
    for version, (text, edited) in enumerate(versions):
        start = _clock(bench, editor._server.pid)
        if version:
            document = types.VersionedTextDocumentIdentifier(version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            editor.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            editor.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "", 0, text)))
        shown, ended = None, False
        while not ended:
            if (found := await published.get()).uri == uri:
                ended = found.version == version
                slips = (each for each in found.diagnostics if each.severity <= types.DiagnosticSeverity.Warning)
                if shown is None and any(each.range.start.line + 1 in edited for each in slips):
                    shown = _clock(bench, editor._server.pid) - start
        waits.append(_Wait(shown, _clock(bench, editor._server.pid) - start))
    await editor.shutdown_async(None)
    editor.exit(None)
    await editor._server.wait()
    await editor.stop()
    return waits


def book(bench: Bench) -> Iterator[Row]:
    """A book in one file, against the mean of its ten parts, each checked alone."""
    whole = bench.book or inputs.write_document(bench.folder / "book.md", 300 * STEPS_A_PAGE, bench.draw)
    sections = re.split(r"(?m)^(?=##? )", whole.read_text(encoding="utf-8"))
    tenths = []
    for number in range(10):
        chosen = sections[number * len(sections) // 10 : (number + 1) * len(sections) // 10]
        (bench.folder / "tenth.md").write_text("".join(chosen), encoding="utf-8")
        tenths.append(bench.proofcheck("check", "tenth.md").seconds)
    cost = bench.proofcheck("check", whole)
    yield Row("a book / a tenth of it", cost.seconds / fmean(tenths), "x", at_most=12, cost=cost)
    yield memory("a book", cost, at_most=500)
