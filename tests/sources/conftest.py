import re
from dataclasses import dataclass

import pytest

from proofcheck.reading.source import markup
from proofcheck.reading.source.files import Sources

MARKS = {
    markup.BEGIN_STATEMENT: "<",
    markup.END_STATEMENT: "[end]",
    markup.END_PROOF: "[qed]",
    markup.GAP: "[gap]",
    markup.BEGIN_ASIDE: "[aside ",
    markup.END_ASIDE: "]",
    markup.END_LIST: "[end of list]",
}


@dataclass
class Printed:
    page: markup.Page
    sources: Sources

    @property
    def maths(self):
        return [self.page.maths(slot) for slot in re.findall(markup.SLOT, self.page.prose.chars)]

    @property
    def formulas(self):
        """Those that may assert something, without their spaces."""
        return ["".join(each.text.chars.split()) for each in self.maths if not each.listed]

    @property
    def places(self):
        return [self.sources.place(each.text.strip().extent[0]) for each in self.maths]

    @property
    def lines(self):
        """The lines of the prose that are not blank, with formulas between dollars and marks in brackets."""
        text = self.page.prose.chars.translate(str.maketrans(MARKS))
        text = re.sub(markup.SLOT, lambda slot: f"${''.join(self.page.maths(slot[0]).text.chars.split())}$", text)
        return [re.sub(r"(?<=\S) +", " ", line.rstrip()) for line in text.split("\n") if line.strip()]

    @property
    def text(self):
        return " ".join(" ".join(self.lines).split())


@pytest.fixture
def project(tmp_path):
    """The root of a repository."""
    (tmp_path / "project/.git").mkdir(parents=True)
    return tmp_path / "project"


@pytest.fixture
def printed(project):
    """Write a file and others beside it, and read the first."""

    def read(name, content, others=(), **options):
        for path, text in {name: content, **dict(others)}.items():
            (project / path).parent.mkdir(parents=True, exist_ok=True)
            (project / path).write_bytes(text if isinstance(text, bytes) else text.encode())
        sources = Sources()
        return Printed(markup.open_page(project / name, sources, **options), sources)

    return read


@pytest.fixture
def latex(printed):
    def read(body, preamble="", others=(), name="main.tex"):
        return printed(
            name, f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}", others
        )

    return read
