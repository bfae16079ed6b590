"""From a file, with its context, to a `Document`."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import NamedTuple

from proofcheck.errors import UserError
from proofcheck.reading.document.content import content_of
from proofcheck.reading.document.marks import apply_comments, comments_in
from proofcheck.reading.document.opening import BadContext, Opened, with_context
from proofcheck.reading.document.parts import parts_of
from proofcheck.reading.document.scopes.directives import Directives
from proofcheck.reading.document.scopes.structure import Structure
from proofcheck.reading.document.statements.builder import Builder
from proofcheck.reading.document.statements.clauses import symbols_of
from proofcheck.reading.formula import Symbols
from proofcheck.reading.other_numbers import other_numbers_in
from proofcheck.reading.outline import Document, Remark, RemarkKind, Scope, ScopeKind, Statement, Weight
from proofcheck.reading.prose.conventions import usage_in
from proofcheck.reading.prose.items import Draft, Note, Stance
from proofcheck.reading.prose.unread.gist import hints_in, weight_of_reason
from proofcheck.reading.prose.words.lexicon import Cue
from proofcheck.reading.source.files import Place, Sources
from proofcheck.reading.source.markup import Maths, read_page
from proofcheck.reading.source.rows import Row, sides
from proofcheck.terms import TRUE

__all__ = ["BadContext", "Part", "read_parts", "read_text"]

_SIDE = r"(\\(?:text\w*|mathrm|operatorname)\{{ *)?(?<![A-Za-z]){letter}\.?H\.?S\b\.?(?(1) *\}})"


class Part(NamedTuple):
    """A part of a file, which has symbols of its own and is judged apart from the others."""

    content: object
    """Plain data on which alone the result of `read` depends."""
    read: Callable[[], Document]


def read_parts(opened: Opened) -> Iterator[Part]:
    reader = _Reader(opened, (), ())
    shared = content_of(reader.shared())
    for items in parts_of(reader.items):
        yield Part((shared, content_of(items, opened.page, opened.sources)), partial(reader.apart, items))


def read_text(
    text: str,
    suffix: str = ".md",
    *,
    folder: Path | None = None,
    context: Path | None = None,
    givens: Sequence[str] = (),
    targets: Sequence[str] = (),
    marks: bool = True,
    gives_examples: bool = False,
    places: Sequence[Place] = (),
) -> Document:
    """A text as one part. With `givens` or `targets` it answers a problem, which says all there is of its symbols."""
    sources = Sources()
    opened = with_context(read_page(text, suffix, folder, sources, places), sources, context)
    reader = _Reader(opened, givens, targets, gives_examples=gives_examples)
    return reader.document(reader.items, marks=marks)


class _Reader:
    def __init__(
        self, opened: Opened, givens: Sequence[str], targets: Sequence[str], *, gives_examples: bool = False
    ) -> None:
        page, sources, context = opened.page, opened.sources, opened.context
        root, self._outside = Scope(ScopeKind.DOCUMENT), opened.outside
        self._page, self._sources, self._context, self._givens, self._targets = page, sources, context, givens, targets
        self._granted: list[Draft | Note] = [_supplied(given, Stance.ASSUME, root, self._outside) for given in givens]
        self._wanted = [_supplied(target, Stance.GOAL, root, self._outside) for target in targets]
        self._directives, self._context_page = Directives(), opened.context_page
        if self._context_page is not None:
            try:
                self._directives.find_notions(self._context_page)
                self._granted += Structure(self._context_page, root, self._directives, supposing=True).read()
            except UserError as error:
                raise BadContext(f"the context {context}: {error}") from None
        self.items = Structure(page, root, self._directives).read()
        sides = _named_sides(self.items, targets)
        self._granted += [_supplied(side, Stance.DEFINE, root, self._outside) for side in sides]
        self._closed = [*sides, *givens, *targets, *self._directives.complete]
        usage = usage_in("\n\n".join(each.content for each in (self._context_page, page) if each))
        self._usage = usage._replace(gives_examples=gives_examples)
        self._comments = comments_in(page, sources, self.items)

    def shared(self) -> list[object]:
        """What the reading of every part depends on, besides its own items."""
        others = (value for name, value in vars(self).items() if name not in ("items", "_page", "_sources"))
        return [self._page.notes, *others]

    def apart(self, items: Sequence[Draft | Note]) -> Document:
        """Reading changes the scopes, which parts share. Each works on a copy, so that none depends on another."""
        own = copy(self)
        own._granted, items = pickle.loads(pickle.dumps((self._granted, items)))
        return own.document(items, marks=True)

    def document(self, items: Sequence[Draft | Note], *, marks: bool) -> Document:
        givens, targets = self._givens, self._targets
        symbols = symbols_of([*self._granted, *self._wanted, *items], self._directives.hidden, self._usage)
        document = Document(symbols=symbols, answer=bool(givens or targets))
        builder = Builder(document, self._usage)
        wanted = builder.build(self._wanted, self._outside, None)
        document.targets = [entry for entry in wanted if isinstance(entry, Statement)]
        document.entries = builder.build(self._granted, self._outside, self._context_page)
        for entry in document.entries:
            _check_granted(entry, self._context)
        document.complete = frozenset().union(*map(symbols.names, self._closed))
        document.entries += builder.build(items, self._sources, self._page, own=True)
        stated = [entry for entry in (*document.targets, *document.entries) if isinstance(entry, Statement)]
        document.other_numbers = symbols.other_numbers
        if document.answer:
            document.hints = hints_in(self._page)
            _drop_plain_doubts(document)
            own = symbols.other_numbers.without(document.complete) | Symbols(givens, goals=targets).other_numbers
            document.other_numbers = own | other_numbers_in(" ; ".join([*givens, self._page.content]))
        if marks:
            apply_comments(document, self._comments)
        document.domains = symbols.claim(TRUE, lemmas=(entry.formula for entry in stated if entry.formula)).domains
        document.notes = [*self._page.notes, *self._context_notes(stated)]
        return document

    def _context_notes(self, stated: Sequence[Statement]) -> Iterator[str]:
        for name, arguments in self._directives.hidden.items():
            yield f"${name}$ is read as depending on ${arguments}$"
        for entry in stated:
            if entry.external and entry.formula is None and entry.readings:
                yield f"${entry.source}$ has two readings, so it is not used: {entry.problem}"
        if listed := ", ".join(f"${name}$" for name in self._directives.complete):
            yield f"the context replaces the document's prose about {listed}"


def _drop_plain_doubts(document: Document) -> None:
    """Words that suppose nothing and take nothing back cast no doubt on the line beside them."""
    unread = [each for each in document.entries if isinstance(each, Remark) and each.kind is RemarkKind.UNREAD]
    weights = {remark.text: remark.weight for remark in sorted(unread, key=lambda remark: remark.weight)}
    for entry in document.entries:
        if isinstance(entry, Statement) and (words := entry.doubt):
            beside = weight_of_reason(entry.reason) if entry.reason else Weight.IDLE
            after = Weight.IDLE if words in entry.reason else weights.get(words, Weight.ANY)
            entry.doubt = words if max(beside, after) > Weight.PLAIN else None


def _supplied(latex: str, stance: Stance, root: Scope, sources: Sources) -> Draft:
    text = sources.add(latex)
    return Draft(row=Row(text), maths=Maths(text), stance=stance, scope=root, paragraph=0, sentence=-1, cue=Cue.GRANT)


def _named_sides(items: Sequence[Draft | Note], targets: Sequence[str]) -> list[str]:
    """Definitions of LHS and RHS as the sides of the problem's goal, for an answer that does not define them."""
    drafts = [item for item in items if isinstance(item, Draft)]
    for draft in drafts:
        # In an induction step they are the sides at the next index, which the answer's own line then defines.
        stepping = any(scope.kind is ScopeKind.INDUCTION for scope in draft.scope.outwards())
        for letter, word in ("L", "Left"), ("R", "Right"):
            pattern = _SIDE.format(letter=letter)
            draft.row.text = draft.row.text.sub(pattern, rf"\mathrm{{{word if stepping else letter + 'HS'}}}")
    definitions = []
    for letter, side in zip("LR", (sides(targets[0]) if targets else None) or (), strict=False):
        name = rf"\mathrm{{{letter}HS}}"
        uses = [draft for draft in drafts if name in draft.row.text.chars]
        if uses and uses[0].stance in (Stance.PLAIN, Stance.ASSERT, Stance.GOAL) and ":=" not in uses[0].row.text.chars:
            definitions.append(f"{name} := {side}")
    return definitions


def _check_granted(entry: Statement | Remark, context: Path | None) -> None:
    """A context exists to be understood, so what is not is an error and no quiet doubt."""
    if isinstance(entry, Statement) and entry.formula is None and not entry.readings:
        cause = f"cannot read {entry.source}: {entry.placed_problem}"
    elif isinstance(entry, Remark) and entry.kind is RemarkKind.UNREAD and entry.supposed and entry.names:
        cause = f'"{entry.text}" was not understood; say it with a formula, or move the remark to a sentence of its own'
    else:
        return
    raise BadContext(f"the context {context}, line {entry.place.line}: {cause}" if context else cause)
