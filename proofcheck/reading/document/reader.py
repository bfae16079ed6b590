"""From a file, with its context, to a `Document`."""

from collections.abc import Sequence
from pathlib import Path

from proofcheck.errors import UserError
from proofcheck.reading.document.clauses import symbols_of
from proofcheck.reading.document.statements import Builder
from proofcheck.reading.document.structure import Directives, Structure
from proofcheck.reading.formula import Symbols
from proofcheck.reading.other_numbers import other_numbers_in
from proofcheck.reading.outline import Document, Remark, RemarkKind, Scope, ScopeKind, Statement
from proofcheck.reading.prose.conventions import conventions_in, redefinitions_among, usage_in
from proofcheck.reading.prose.cues import Cue, Stance
from proofcheck.reading.prose.items import Draft, Note
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.marks import apply_marks
from proofcheck.reading.source.markup import SUFFIXES, Maths, Page, open_page, read_page
from proofcheck.reading.source.rows import Row, sides
from proofcheck.terms import TRUE

__all__ = ["SUFFIXES", "BadContext", "read_document", "read_text"]

_SIDE = r"(\\(?:text\w*|mathrm|operatorname)\{{ *)?(?<![A-Za-z]){letter}\.?H\.?S\b\.?(?(1) *\}})"


class BadContext(UserError):
    """The fault is in the context file, and so in every document checked with it."""


def read_document(
    path: Path,
    context: Path | None = None,
    *,
    within: Path | None = None,
    givens: Sequence[str] = (),
    targets: Sequence[str] = (),
    marks: bool = True,
) -> Document:
    sources = Sources()
    return _read(open_page(path, sources, within), sources, context, givens, targets, marks)


def read_text(
    text: str,
    suffix: str = ".md",
    *,
    folder: Path | None = None,
    context: Path | None = None,
    givens: Sequence[str] = (),
    targets: Sequence[str] = (),
    marks: bool = True,
) -> Document:
    """With `givens` or `targets` the text answers a closed problem: they say all that there is about their symbols."""
    sources = Sources()
    return _read(read_page(text, suffix, folder, sources), sources, context, givens, targets, marks)


def _read(
    page: Page, sources: Sources, context: Path | None, givens: Sequence[str], targets: Sequence[str], marks: bool
) -> Document:
    root, outside, text = Scope(ScopeKind.DOCUMENT), Sources(), page.content
    granted: list[Draft | Note] = [_supplied(given, Stance.ASSUME, root, outside) for given in givens]
    wanted: list[Draft | Note] = [_supplied(target, Stance.GOAL, root, outside) for target in targets]
    directives, context_page = Directives(), None
    if context is not None:
        try:
            context_page = open_page(context, outside)
            structure = Structure(context_page, root, supposing=True)
            granted, directives = granted + structure.read(), structure.directives
        except UserError as error:
            raise BadContext(f"the context {context}: {error}") from None
    items = Structure(page, root).read()

    granted += [_supplied(side, Stance.DEFINE, root, outside) for side in _named_sides(items, targets)]

    symbols = symbols_of([*granted, *wanted, *items], directives.hidden, usage_in(text))
    document = Document(symbols=symbols, answer=bool(givens or targets))
    builder = Builder(document)
    document.targets = [entry for entry in builder.build(wanted, outside, None) if isinstance(entry, Statement)]
    document.entries = builder.build(granted, outside, context_page)
    for entry in document.entries:
        _check_granted(entry, context)
    closed = [*_named_sides(items, targets), *givens, *targets, *directives.complete]
    document.complete = frozenset().union(*map(symbols.names, closed))
    document.entries += builder.build(items, sources, page, own=True)
    document.conventions, document.redefinitions = conventions_in(text), redefinitions_among(document.entries)
    others = symbols.other_numbers
    if document.answer:
        others = others.without(document.complete) | Symbols(givens, goals=targets).other_numbers
    document.other_numbers = others | other_numbers_in(" ; ".join([*givens, text]))
    if marks:
        apply_marks(document, page, sources)
    formulas = [entry.formula for entry in (*document.targets, *document.entries) if isinstance(entry, Statement)]
    document.domains = symbols.claim(TRUE, lemmas=filter(None, formulas)).domains
    document.notes = page.notes + [
        f"${name}$ is read as depending on ${arguments}$" for name, arguments in directives.hidden.items()
    ]
    document.notes += [
        f"${entry.source}$ has two readings, so it is not used: {entry.problem}"
        for entry in document.entries
        if isinstance(entry, Statement) and entry.external and entry.formula is None
    ]
    if directives.complete:
        listed = ", ".join(f"${name}$" for name in directives.complete)
        document.notes.append(f"the context replaces the document's prose about {listed}")
    return document


def _supplied(latex: str, stance: Stance, root: Scope, sources: Sources) -> Draft:
    text = sources.add(latex)
    return Draft(row=Row(text), maths=Maths(text), stance=stance, scope=root, paragraph=0, cue=Cue.GRANT)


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
        cause = f"cannot read {entry.source}: {entry.problem}"
    elif isinstance(entry, Remark) and entry.kind is RemarkKind.UNREAD and entry.supposed and entry.names:
        cause = f'"{entry.text}" was not understood; say it with a formula, or move the remark to a sentence of its own'
    else:
        return
    raise BadContext(f"the context {context}, line {entry.place.line}: {cause}" if context else cause)
