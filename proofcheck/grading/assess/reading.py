"""Reading an answer together with its problem, so that both speak of the same symbols."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from proofcheck.errors import UserError
from proofcheck.grading.assess import wording
from proofcheck.grading.assess.moves import is_about_indices
from proofcheck.grading.assess.passages import Passage, passages_of
from proofcheck.grading.assess.respelling import named_sides, respelt, stand_ins, tidied, with_epsilon
from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.reading.document.reader import BadContext, read_text
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.outline import Document, Remark, RemarkKind, Role, Skipped, Statement
from proofcheck.reading.prose.descriptions import PROPERTY
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.markup import read_page
from proofcheck.reading.source.rows import RELATION
from proofcheck.reports.document import Written
from proofcheck.terms import Formula, Rel, Sym, Term, all_of, substitute, symbol_names

MAX_STEPS = 300
"""In one answer. Ten times a long homework proof, and few enough to judge in Gradescope's ten minutes."""


class UnreadProblem(UserError):
    """The fault is in the assignment. The message may quote what only staff may see."""


def read_answer(problem: Problem, answer: Answer) -> Document:
    with _unpacked(problem, answer) as (folder, context):
        try:
            return _read(problem, answer, folder, context)
        except BadContext as error:
            raise UnreadProblem(str(error)) from None


def read_passages(problem: Problem, answer: Answer) -> list[Passage]:
    sources = Sources()
    with _unpacked(problem, answer) as (folder, _):
        return passages_of(read_page(tidied(problem, answer.text or ""), _suffix(answer), folder, sources), sources)


def as_written(problem: Problem, answer: Answer) -> Written:
    sources = Sources()
    with _unpacked(problem, answer) as (folder, _):
        return Written(read_page(answer.text or "", _suffix(answer), folder, sources), sources)


def formulas_of(problem: Problem, answer: Answer) -> list[tuple[int, str]]:
    """The line and the source of each."""
    page, sources = as_written(problem, answer)
    texts = [each.text for each in page.formulas]
    return [(sources.place(text.extent[0]).line, text.chars) for text in texts if text.chars.strip()]


@contextmanager
def _unpacked(problem: Problem, answer: Answer) -> Iterator[tuple[Path | None, Path | None]]:
    """The answer's folder and the course's context. Only the student's own files are put within reach of \\input."""
    if not answer.includes and not problem.context:
        yield None, None
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder, context = Path(temporary, "answer"), Path(temporary, "context.md")
        folder.mkdir()
        context.write_text(problem.context, encoding="utf-8")
        for name, text in answer.includes:
            path = folder / PurePosixPath(name).relative_to(PurePosixPath(answer.file).parent)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        try:
            yield folder if answer.includes else None, context if problem.context else None
        except UserError as error:
            raise type(error)(str(error).replace(f" {context}", "").replace(f"{folder}{os.sep}", "")) from None


def _suffix(answer: Answer) -> str:
    return PurePosixPath(answer.file).suffix.lower().replace(".ipynb", "") or ".md"  # A notebook is Markdown by now.


def _read(problem: Problem, answer: Answer, folder: Path | None, context: Path | None) -> Document:
    targets = [problem.statement, *(milestone.statement for milestone in problem.milestones)]

    def read(text: str, spellings: dict[str, str]) -> Document:
        stated = (*problem.givens, *problem.earlier, *named_sides(problem, text))
        givens, wanted = ([respelt(each, spellings) for each in group] for group in (stated, targets))
        document = read_text(
            text, _suffix(answer), folder=folder, context=context, givens=givens, targets=wanted, marks=False
        )
        _separate_witnesses(document, givens)
        return document

    text = tidied(problem, answer.text or "")
    document = read(text, {})
    own = [entry for entry in document.entries if isinstance(entry, Statement) and not entry.external]
    used = frozenset().union(*(each.names for each in own)) - {each.defines for each in own}
    if (meant := (with_epsilon(problem, text, used), stand_ins(problem, used))) != (text, {}):
        document = read(*meant)
    document.skipped += _dropped(document, meant[0], _suffix(answer), folder)
    document.entries = [entry for entry in document.entries if not _says_nothing(entry)]
    if len(document.entries) > MAX_STEPS:
        raise UserError(f"it is over the limit of {MAX_STEPS} steps")
    return document


def _dropped(document: Document, text: str, suffix: str, folder: Path | None) -> Iterator[Skipped]:
    """The formulas with a relation of which the reader says nothing. No marks are cut while there is one."""
    sources = Sources()
    own = [each for each in document.entries if isinstance(each, Statement) and not each.external]
    places = [each.place for each in own] + [each.place for each in document.skipped]
    seen = {(place.path, place.line) for place in places}
    page = read_page(text, suffix, folder, sources)
    if page.gaps:
        raise UserError(page.gaps[0])
    for maths in page.formulas:
        if RELATION.search(maths.text.chars) and not maths.listed:
            first, last = map(sources.place, maths.text.extent)
            if seen.isdisjoint((first.path, line) for line in range(first.line, last.line + 1)):
                yield Skipped(first, maths.text.chars, _fault_in(document, maths.text.chars))


def _fault_in(document: Document, latex: str) -> str:
    try:
        errors = [each.error for each in document.symbols.read(latex) if each.error]
    except Unreadable as error:
        errors = [error]
    return str(errors[0]) if errors else "no statement was found in it"


def _separate_witnesses(document: Document, givens: Sequence[str]) -> None:
    """Givens that each say "for some k" have a k each. None keeps the name, since an answer's k may mean either."""
    chosen = {given: {k for each in document.symbols.read(given) for k in each.some} for given in givens}
    uses = Counter(k for some in chosen.values() for k in some)
    supplied = [each for each in document.entries if isinstance(each, Statement) and each.external]
    for position, (given, some) in enumerate(chosen.items(), 1):
        own: dict[Sym, Term] = {k: replace(k, name=k.name + "'" * position) for k in some if uses[k] > 1}
        for statement in supplied if own else ():
            if statement.formula and statement.source in given:
                statement.formula = substitute(statement.formula, own)
                statement.givens = tuple(substitute(each, own) for each in statement.givens)
                statement.names = symbol_names(statement.formula)
                statement.for_some = tuple(each for each in statement.for_some if each not in own)


def _says_nothing(entry: Statement | Remark) -> bool:
    """ "Add up over j = 0, ..., k" and "the root of x = f(x)" claim nothing; "all moments are finite" adds nothing."""
    if isinstance(entry, Remark):
        vague = entry.kind in (RemarkKind.UNREAD, RemarkKind.TOPIC) and not PROPERTY.search(entry.text)
        return vague and bool(wording.REGULARITY.search(entry.text)) and not wording.ATTAINING.search(entry.text)
    if entry.role is not Role.CLAIM or entry.formula is None:
        return False
    if entry.before is None and wording.EQUATION.search(entry.lead):
        return True
    if wording.TRYING.search(entry.lead) and _sets_a_value(entry):
        return True
    return is_about_indices(entry.formula) and bool(wording.RANGING.search(entry.lead))


def _sets_a_value(statement: Statement) -> bool:
    """The a = b = 1 of a numerical check, which is chosen and not drawn from anything."""
    match statement.formula:
        case Rel("=", Sym(args=(), random=False), value) if not wording.CONCLUDING.search(statement.lead):
            return not symbol_names(value) or (isinstance(value, Sym) and statement.continued)
    return False


def targets_of(document: Document, problem: Problem) -> list[Formula]:
    """The goal, then each milestone. A chain is all of its links."""
    groups: list[list[Statement]] = []
    for target in document.targets:
        if target.formula is None:
            raise UnreadProblem(f"cannot read {target.source}: {target.problem}")
        if groups and target.before:
            groups[-1].append(target)
        else:
            groups.append([target])
    if len(groups) != 1 + len(problem.milestones):
        raise UnreadProblem("the goal and each milestone must be one relation, or one chain of them")
    return [all_of(target.formula for target in group if target.formula) for group in groups]
