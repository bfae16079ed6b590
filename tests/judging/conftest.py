import json
from pathlib import Path

import pytest

CASES = [
    json.loads(line)
    for path in sorted((Path(__file__).parent / "claims").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


def pytest_generate_tests(metafunc):
    if "labelled" in metafunc.fixturenames:
        # A wrong verdict ends the test with `pytest.fail`, which this does not excuse.
        gap = pytest.mark.xfail(reason="no method decides it yet", raises=AssertionError)
        rows = [pytest.param(case, id=case["id"], marks=[gap] if case.get("gap") else []) for case in CASES]
        metafunc.parametrize("labelled", rows)


@pytest.fixture(scope="session")
def true_cases():
    return [case for case in CASES if case["expect"] == "proved"]
