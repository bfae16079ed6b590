import pytest

from proofcheck.judging.document.steps import check_document


@pytest.fixture
def report(tmp_path):
    """Check a text as a file, with an optional context."""

    def check(text, name="notes.md", context=None, **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        if context is not None:
            (tmp_path / "context.md").write_text(context, encoding="utf-8")
        return check_document(path, None if context is None else tmp_path / "context.md", **options)

    return check


@pytest.fixture
def verdicts(report):
    """The verdicts of the steps that are not assumed, in order."""

    def judged(*args, **options):
        found = report(*args, **options)
        assert found.error is None
        return [step.verdict.value for step in found.steps if step.verdict != "assumed"]

    return judged
