"""What the reader of one part keeps from clause to clause."""

from proofcheck.reading.document.statements.closure import Closure
from proofcheck.reading.document.statements.lapses import Lapses
from proofcheck.reading.document.statements.meanings import Meanings
from proofcheck.reading.document.statements.roles import Roles
from proofcheck.reading.document.statements.sorts import Sorts
from proofcheck.reading.formula.symbols.redefined import Usage
from proofcheck.reading.outline import (
    Document,
    Remark,
    Statement,
)
from proofcheck.reading.source.files import Sources


class State:
    def __init__(self, document: Document, usage: Usage) -> None:
        self.document, self.symbols = document, document.symbols
        self.roles, self.lapses = Roles(document), Lapses(answer=document.answer)
        self.closure, self.sorts = Closure(document, self.roles), Sorts()
        self.meanings = Meanings(usage)
        self.entries: list[Statement | Remark] = []
        self.sources = Sources()
        self.own = False
        """Set while the document's text is read, and not its context, givens or targets."""
