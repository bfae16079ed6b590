"""Benchmarks of whole processes, as a user runs them."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, urlopen

import inputs
from measure import PROOFCHECK, Bench, Cost, Row, memory


def _growth(name: str, small: Cost, large: Cost) -> Iterator[Row]:
    yield Row(f"ten times the {name}: time", large.seconds / small.seconds, "x", at_most=12, cost=large)
    yield Row(f"ten times the {name}: memory", large.megabytes / small.megabytes, "x", at_most=12)


def startup(bench: Bench) -> Iterator[Row]:
    """--help, and a single claim."""
    yield bench.in_imports("--help", bench.proofcheck("--help", repeat=7), 0.5)
    true, false = ([claim, "--given", "0 < b < 1"] for claim in (r"(1-b)^2 \le 1-b", r"(1-b)^2 \le 1 - a b"))
    yield bench.in_imports("a true claim", bench.proofcheck("claim", *true, repeat=7), 1)
    yield bench.in_imports("a false claim, with its fix", bench.proofcheck("claim", *false, repeat=3))
    script = r"import proofcheck; proofcheck.assert_holds(r'(1-b)^2 \le 1-b', ['0 < b < 1'])"
    yield bench.in_imports("a true claim from Python", bench.process(sys.executable, "-c", script, repeat=3))


def audit(bench: Bench) -> Iterator[Row]:
    """audit, audit --corrected, derive and simulate."""
    cost = bench.proofcheck("audit")
    yield bench.in_imports("audit", cost, 10)
    yield memory("audit", cost)
    yield bench.in_imports("audit --corrected", bench.proofcheck("audit", "--corrected"), 30)
    yield bench.in_imports("derive", bench.proofcheck("derive"))
    yield bench.in_imports("simulate, with its plots", bench.proofcheck("simulate"))


def formats(bench: Bench) -> Iterator[Row]:
    """check on each format, and the pytest plugin."""
    for suffix in (".md", ".tex", ".ipynb"):
        document = inputs.write_document(bench.folder / f"format{suffix}", 100, bench.draw)
        yield bench.in_imports(f"check, 100 steps of {suffix}", bench.proofcheck("check", document))
    listed = inputs.write_claims(bench.folder / "format.jsonl", inputs.claims(inputs.SCALAR, 100, bench.draw))
    yield bench.in_imports("check, 100 claims of .jsonl", bench.proofcheck("check", listed))
    plugin = bench.process(sys.executable, "-m", "pytest", "--proofcheck", "format.md")
    yield bench.in_imports("pytest --proofcheck, 100 steps", plugin)


def documents(bench: Bench) -> Iterator[Row]:
    """A folder of 100 pages, with one worker and with two."""
    folder = bench.documents or bench.folder / "pages"
    for number in range(0 if bench.documents else 100):
        inputs.write_document(folder / f"{number}.md", 16, bench.draw)
    two = bench.proofcheck("check", folder, "--jobs", 2)
    yield bench.in_imports("100 pages, 2 workers", two, 150)
    yield memory("100 pages", two)
    if not bench.cpu:
        one = bench.proofcheck("check", folder, "--jobs", 1)
        yield Row("2 workers / 1 worker", one.seconds / two.seconds, "x as fast", at_least=1.7, cost=one)


def steps(bench: Bench) -> Iterator[Row]:
    """A document of 100 steps and one of 1,000, and the page for that."""
    small, large = (inputs.write_document(bench.folder / f"{size}.md", size, bench.draw) for size in (100, 1000))
    plain = bench.proofcheck("check", large, repeat=2)
    yield from _growth("steps", bench.proofcheck("check", small, repeat=2), plain)
    page = bench.proofcheck("check", large, "--html", "page.html", repeat=2)
    yield Row(
        "the page for 1,000 steps adds", page.seconds / plain.seconds - 1, "of the check", at_most=0.25, cost=page
    )


def grading(bench: Bench) -> Iterator[Row]:
    """Classes of 30 and 300 students, with 4 problems."""
    costs = []
    for size in (30, 300):
        assignment, submissions = inputs.write_class(bench.folder / f"class{size}", size, bench.draw)
        costs.append(bench.proofcheck("grade", assignment, submissions, "--out", f"grades{size}", "--jobs", 2))
    yield bench.in_imports("grade, 300 students, 2 workers", costs[1], 200)
    yield memory("grade", costs[1])
    yield from _growth("students", *costs)


def review(bench: Bench) -> Iterator[Row]:
    """From saving a decision to the next answer's page, in a class of 300."""
    assignment, submissions = inputs.write_class(bench.folder / "reviewed", 300, bench.draw)
    bench.proofcheck("grade", assignment, submissions, "--out", "marked")
    command = [PROOFCHECK, "review", bench.folder / "marked", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.stdout.readline()
            response, times = urlopen(server.stdout.readline().strip()), []
            while len(times) < 20 and "/answer" in response.url:
                seen = re.search(r'name="seen" value="(\w+)"', response.read().decode())[1]
                form = urlencode({"seen": seen, "alone": "", "score": "1", "comment": ""}).encode()
                time.sleep(bench.draw.uniform(0.2, 1))  # So that some come while the folder is being rewritten.
                start = time.perf_counter()
                response = urlopen(Request(response.url, form, {"Origin": f"http://{urlsplit(response.url).netloc}"}))
                times.append(time.perf_counter() - start)
        finally:
            server.terminate()
    for name, seconds in (("median", statistics.median(times)), ("slowest", max(times))):
        yield Row(f"review: the next answer, {name} of {len(times)}", seconds / bench.sympy_import, "SymPy imports", 1)
