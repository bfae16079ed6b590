import pytest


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
