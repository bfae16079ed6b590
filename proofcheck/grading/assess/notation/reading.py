"""Reading an answer together with its problem, so that both speak of the same symbols."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import dropwhile
from pathlib import Path, PurePosixPath

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.reading.document.reader import BadContext, read_text
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.habits import respelt, stand_ins, tidied, with_epsilon
from proofcheck.reading.outline import Document, Hint, Remark, RemarkKind, Role, Skipped, Statement, Weight
from proofcheck.reading.source.files import Sources
from proofcheck.reading.source.markup import read_page
from proofcheck.reading.source.rows import RELATION, has_relation
from proofcheck.reports.document import Written
from proofcheck.terms import (
    And,
    Big,
    Forall,
    Formula,
    Implies,
    Num,
    Rel,
    Sym,
    Term,
    all_of,
    substitute,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.latex import to_latex

REMEMBERED_PROBLEMS = 100
MAX_STEPS = 300
"""In one answer. Ten times a long homework proof, and few enough to judge in Gradescope's ten minutes."""
_IMPLIES = re.compile(r"\\(?:implies|Rightarrow|Longrightarrow)(?![A-Za-z])|⇒|⟹")
_COUNTING = re.compile(r" *[i-n] *= *(?:[i-n](?: *[-+] *1)?|\d+(?: *, *\d+)* *, *(?:\\[lc]?dots|\.\.\.)[ ,a-z]*) *")
"""As "n = k + 1" and "m = 1, 2, ..." do, which only say what an index stands for."""
_QUANTIFIED = re.compile(r"\\(?:forall|exists|iff|Leftrightarrow|Longleftrightarrow|text)|[∀∃⇔⟺]")


class UnreadProblem(UserError):
    """The fault is in the assignment. The message may quote what only staff may see."""


def read_answer(problem: Problem, answer: Answer) -> Document:
    with _unpacked(problem, answer) as (folder, context):
        try:
            return _read(problem, answer, folder, context)
        except BadContext as error:
            raise UnreadProblem(str(error)) from None


def fixes_a_size(problem: Problem, document: Document) -> bool:
    """Whether a declaration such as `v \\in \\mathbb{R}^2` has narrowed a goal that is set for every size."""

    def numbered(read: Document) -> int:
        goals = (unfold(each.formula) for each in read.targets[:1] if each.formula)
        return sum(isinstance(node, Big | Forall) and isinstance(node.upper, Num) for node in walk(*goals))

    return numbered(document) > 0 and numbered(document) > numbered(problem_alone(problem))


def unread_words(document: Document, harmless: Container[Weight] = (Weight.IDLE,)) -> list[Remark]:
    """The clauses of the answer that were not understood, but for a title. Any of them may change what it means."""
    own = [entry for entry in document.entries if not entry.external]
    body = dropwhile(lambda entry: isinstance(entry, Remark) and entry.heading, own)
    unread = (entry for entry in body if isinstance(entry, Remark) and entry.kind is RemarkKind.UNREAD)
    return [remark for remark in unread if remark.weight not in harmless]


def as_written(problem: Problem, answer: Answer) -> Written:
    sources = Sources()
    with _unpacked(problem, answer) as (folder, _):
        return Written(read_page(answer.text or "", _suffix(answer), folder, sources, answer.places), sources)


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
    *supposed, goal = _without_its_premise(problem)
    targets = [goal, *(milestone.statement for milestone in problem.milestones)]

    def read(text: str, spellings: dict[str, str], constants: Sequence[str] = ()) -> Document:
        declared = (rf"{each} \text{{ is a constant}}" for each in constants)
        stated = (*problem.givens, *problem.earlier, *supposed, *declared)
        givens, wanted = ([respelt(each, spellings) for each in group] for group in (stated, targets))
        document = read_text(
            text,
            _suffix(answer),
            folder=folder,
            context=context,
            givens=givens,
            targets=wanted,
            marks=False,
            gives_examples=problem.task == "disprove",
            places=answer.places,
        )
        _separate_witnesses(document, givens)
        _as_one_target(document, wanted[0])
        return document

    formulas = " ".join((problem.goal, *problem.givens))
    text = tidied(formulas, answer.text or "")
    document = read(text, {})
    own = document.own_statements()
    used = frozenset().union(*(each.names for each in own)) - {each.defines for each in own}
    constants = _constants_made_random(problem, document) if text else []
    if (meant := (with_epsilon(formulas, text, used), stand_ins(formulas, used), constants)) != (text, {}, []):
        document = read(*meant)
    _take_witnesses(document)
    _set_trials_aside(document)
    _account_for_formulas(document, meant[0], _suffix(answer), folder)
    if len(document.entries) > MAX_STEPS:
        raise UserError(f"it is over the limit of {MAX_STEPS} steps")
    return document


@lru_cache(maxsize=REMEMBERED_PROBLEMS)
def problem_alone(problem: Problem) -> Document:
    """As it is read with no answer. The document is shared, so nothing may change it."""
    return read_answer(problem, Answer(text=""))


def _constants_made_random(problem: Problem, document: Document) -> list[str]:
    """Students write E[b] = b, from which the reader would take the problem's b for a random variable."""
    random = {each.name for each in walk(*document.problem_formulas()) if isinstance(each, Sym) and each.random}
    symbols = walk(*problem_alone(problem).problem_formulas()) if random else ()
    constants = {each.name: each for each in symbols if isinstance(each, Sym) and not each.random}
    return [to_latex(each) for name, each in constants.items() if name in random]


def _without_its_premise(problem: Problem) -> list[str]:
    """To show that A implies B is to show B, given A."""
    parts = _IMPLIES.split(problem.statement)
    is_plain = problem.task == "goal" and len(parts) == 2 and not _QUANTIFIED.search(problem.statement)
    return parts if is_plain and parts[0].count("(") == parts[0].count(")") else [problem.statement]


def _as_one_target(document: Document, goal: str) -> None:
    """An equivalence or an existence is one formula, where a document would have several steps."""
    symbols, targets = document.symbols, document.targets
    statements = symbols.read(goal)
    own = targets[: sum(len(each.links) for each in statements)]
    try:
        if sought := tuple(symbol for each in statements for symbol in each.some):
            whole = symbols.existence(symbols.parts(goal))[0][0]
        elif [each.joiner for each in statements[1:]] == ["iff"]:
            one, other = (each.meaning() for each in statements)
            whole = And((Implies(one, other), Implies(other, one)))
        else:
            return
    except Unreadable as error:
        raise UnreadProblem(f"cannot read {goal}: {error}") from None
    targets[: len(own)] = [replace(each, formula=whole, for_some=sought, source=goal) for each in own[:1]]


def _take_witnesses(document: Document) -> None:
    """Where the goal asks for a value, the first equation for its letter chooses one."""
    sought = {symbol for each in document.targets[:1] for symbol in each.for_some}
    for entry in document.own_statements():
        match entry.formula:
            case Rel("=", Sym() as letter, value) if letter in sought and value.free.isdisjoint(sought):
                sought.remove(letter)
                entry.role, entry.defines, entry.doubt = Role.DEFINITION, letter.name, None
                entry.givens = (entry.formula,)


def _set_trials_aside(document: Document) -> None:
    """The a = b = 1 of a numerical check or of a base case is chosen, and not drawn from anything."""
    remarks = (each for each in document.entries if isinstance(each, Remark))
    trials = document.hints.get(Hint.TRIAL, set()) | {each.sentence for each in remarks if each.kind is RemarkKind.BASE}
    for each in (each for each in document.entries if isinstance(each, Statement) and each.role is Role.CLAIM):
        is_bare = not (each.arrow or each.connective or each.lead.strip("…,: "))
        if (is_bare or each.sentence in trials) and all(map(picks_values, each.side)):
            each.role, each.givens = Role.MENTION, ()


def picks_values(statement: Statement) -> bool:
    """As "a = 1" does, and the first link of "a = b = 1"."""
    match statement.formula:
        case Rel("=", Sym(args=(), random=False), value):
            return not symbol_names(value) or (isinstance(value, Sym) and statement.continued)
    return False


def may_state(latex: str) -> bool:
    """A sign inside brackets, as under a sum, states nothing, unless a bracket was left open by mistake."""
    is_open = len(re.findall(r"[(\[{]", latex)) != len(re.findall(r"[)\]}]", latex))
    return has_relation(latex) or (is_open and RELATION.search(latex) is not None)


def _account_for_formulas(document: Document, text: str, suffix: str, folder: Path | None) -> None:
    """List the formulas with a relation of which the reader says nothing. No marks are cut while there is one."""
    sources = Sources()
    own = document.own_statements()
    places = [each.place for each in own] + [each.place for each in document.skipped]
    displayed = set()
    page = read_page(text, suffix, folder, sources)
    if page.gaps:
        raise UserError(page.gaps[0])
    for maths in (each for each in page.formulas if each.text.chars.strip() and not each.listed):
        first, last = map(sources.place, maths.text.extent)
        lines = {(first.path, line) for line in range(first.line, last.line + 1)}
        displayed |= lines if maths.display else set()
        inside = (each for each in places if (each.path, each.line) in lines)
        spanned = any((first.line, first.column) <= (at.line, at.column) <= (last.line, last.column) for at in inside)
        if may_state(maths.text.chars) and not spanned and not _COUNTING.fullmatch(maths.text.chars):
            document.skipped.append(Skipped(first, maths.text.chars, _fault_in(document, maths.text.chars)))
    document.skipped = [
        replace(each, display=(each.place.path, each.place.line) in displayed) for each in document.skipped
    ]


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
