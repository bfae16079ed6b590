"""Guesses at a student's own names and habits of notation. Each may earn an answer its marks, and none accuses."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import combinations, islice, permutations, product

from proofcheck.grading.assess.notation.reading import read_answer, unread_words
from proofcheck.grading.assess.notation.respelling import NAME, as_variances, in_the_problems_notation, names_in
from proofcheck.grading.assess.script.moves import SUPPOSED_ROLES
from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.grading.collect.resemblance import resemblance
from proofcheck.prove.algebra.extremes import is_extreme
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.outline import Document, Hint, Remark, Role, Statement
from proofcheck.terms import (
    TRUE,
    Big,
    Node,
    Notation,
    Opaque,
    Pow,
    Rel,
    Sym,
    Term,
    conjuncts,
    map_children,
    substitute,
    symbol_names,
    unfold,
    walk,
)
from proofcheck.terms.traverse import N

MAX_RENAMINGS = 2  # Of the problem's letters. Each costs as much as the answer does.
MAX_CHOICES = 200  # The renamings that are compared with the answer, which costs little.
REMEMBERED_PROBLEMS = 100

_SIDE = re.compile(r"(?<![A-Za-z\\{])([LR])(?![A-Za-z.])")


def respellings(problem: Problem, answer: Answer, formulas: Sequence[str]) -> Iterator[tuple[Problem, Answer]]:
    """The answer in the problem's notation, with the problem as it is and in the answer's letters."""
    stated = " ".join((problem.statement, *problem.givens))
    text, formulas = (
        in_the_problems_notation(stated, _events_of(problem), answer.text or ""),
        [as_variances(stated, each) for each in formulas],
    )
    if {"L", "R"} <= set(names_in(" ".join(formulas))) - set(names_in(stated)):
        yield problem, replace(answer, text=_SIDE.sub(r"\\mathrm{\1HS}", text))
    yield problem, replace(answer, text=text)
    for renamed in _in_the_answers_letters(problem, " ".join(formulas))[:MAX_RENAMINGS]:
        yield renamed, replace(answer, text=text)


@lru_cache(maxsize=REMEMBERED_PROBLEMS)
def _events_of(problem: Problem) -> frozenset[str]:
    return read_answer(problem, Answer()).symbols.events


def _in_the_answers_letters(problem: Problem, written: str) -> list[Problem]:
    """The problem with the answer's letters for those of its own that the answer lacks, the likeliest first."""
    own, used = names_in(" ".join((problem.statement, *problem.givens))), names_in(written)
    unused = [name for name in names_in(problem.goal) if name not in used]
    foreign = [name for name in used if name not in own]
    sizes = range(min(len(unused), len(foreign)), 0, -1)
    choices = (
        dict(zip(old, new, strict=True))
        for size in sizes
        for old in combinations(unused, size)
        for new in permutations(foreign, size)
    )
    renamed = (_renamed(problem, names) for names in islice(choices, MAX_CHOICES))
    scored = [(resemblance(each, written), each) for each in renamed]
    least = resemblance(problem, written)
    return [each for score, each in sorted(scored, key=lambda pair: -pair[0]) if score >= least]


def _renamed(problem: Problem, names: dict[str, str]) -> Problem:
    """Different letters stay different, so it is the same problem."""
    spaced = {old: f" {new} " if "\\" in old + new else new for old, new in names.items()}

    def renamed(latex: str) -> str:
        return NAME.sub(lambda each: spaced.get(re.sub("[{}]", "", each["name"] or ""), each[0]), latex)

    givens, earlier = (tuple(map(renamed, group)) for group in (problem.givens, problem.earlier))
    if not set(names_in(problem.context)).isdisjoint([*names, *names.values()]) and "$" in problem.context:
        context = re.sub(r"\$[^$]+\$", lambda each: renamed(each[0]), problem.context)
        problem = replace(problem, context=context)
    goal, answer = renamed(problem.goal), renamed(problem.answer)
    return replace(problem, goal=goal, answer=answer, givens=givens, earlier=earlier, milestones=())


def fill_in_names(document: Document, formulas: Sequence[str]) -> bool:
    """Take the first equation of each name that the problem lacks as its meaning, in every line. True if there is one.

    What is left is in the problem's terms alone, so a wrong guess cannot make a proof.
    """
    statements = [each for each in document.entries if isinstance(each, Statement)]
    stated = [each.formula for each in (*document.targets, *statements) if each.formula and each.external]
    stated += [each.formula for each in document.targets if each.formula]
    own = [each for each in statements if not each.external]
    taken, present = symbol_names(*stated) | {each.defines for each in own}, set(walk(*stated))
    filled = False
    for statement in own:
        match statement.formula:
            case Rel("=", head, value) if not statement.before and head not in present and head not in walk(value):
                # The x of "equality holds at x = 1" is no name for 1, which would hide what is said of other values.
                if symbol_names(value) and _is_a_name(head, taken, document, formulas):
                    filled = True
                    for each in own:
                        each.formula = each.formula and _with(each.formula, head, value)
                        each.givens = tuple(_with(given, head, value) for given in each.givens)
                        each.readings = tuple(_with(reading, head, value) for reading in each.readings)
                        each.names = symbol_names(each.formula) if each.formula else each.names
    return filled


def take_usual_readings(document: Document) -> bool:
    """Read a line that has two readings as the problem itself is read. True if there is one."""
    own = (each for each in document.entries if isinstance(each, Statement) and not each.external)
    doubtful = [each for each in own if each.readings and each.role is not Role.DEFINITION]
    for each in doubtful:
        each.formula, each.readings, each.problem = each.readings[0], (), None
        each.givens = (each.formula,) if each.role in (Role.HYPOTHESIS, Role.PREMISE) else ()
    return bool(doubtful)


def name_maximisers(document: Document) -> bool:
    """Take a new index that unread words tie to a maximum for where the goal's is attained. True if there is one.

    Such an index exists, so a wrong guess cannot make a proof.
    """
    goals = [unfold(each.formula) for each in document.targets[:1] if each.formula]
    extremes = [each for each in dict.fromkeys(walk(*goals)) if isinstance(each, Big) and is_extreme(each)]
    own = [each for each in document.entries if isinstance(each, Statement) and each.formula and not each.external]
    chosen = (part for each in own if each.role in SUPPOSED_ROLES for part in conjuncts(each.formula or TRUE))
    equations = (each for each in chosen if isinstance(each, Rel) and each.op == "=" and each.lhs.children)
    taken: list[Node] = [side for each in equations for side in each.children]
    written = [each for each in walk(*(each.formula or TRUE for each in own)) if isinstance(each, Sym) and each.args]
    before = len(taken)
    for remark, entry, extreme in product(_about_extremes(document), written, extremes):
        (index, *_), known = entry.args, document.complete | symbol_names(*taken)
        is_new = isinstance(index, Sym) and index.name in remark.names - known and extreme not in taken
        if is_new and substitute(extreme.body, {extreme.index: index}) is entry:
            formula = Rel("=", entry, extreme)
            said = Statement(role=Role.HYPOTHESIS, scope=remark.scope, place=remark.place, span=None, source="")
            said = replace(said, formula=formula, givens=(formula,), names=symbol_names(formula), silent=True)
            worded = [each for each in own if _is_a_notion(each) and each.sentence == remark.sentence]
            document.entries = [each for each in document.entries if each not in worded]
            document.entries.insert(document.entries.index(remark), said)
            taken += formula.children
    return len(taken) > before


def _about_extremes(document: Document) -> list[Remark]:
    vague = [*unread_words(document), *(each for each in document.entries if _is_a_notion(each))]
    sentences = document.hints.get(Hint.EXTREME, set()) & {each.sentence for each in vague}
    return [each for each in document.entries if isinstance(each, Remark) and each.sentence in sentences]


def _is_a_notion(entry: Statement | Remark) -> bool:
    """As "a maximiser of v" is. It is read as said of a function, which a list of numbers is not."""
    return isinstance(entry, Statement) and entry.silent and isinstance(entry.formula, Notation)


def _is_a_name(head: Term, taken: frozenset[str | None], document: Document, formulas: Sequence[str]) -> bool:
    match head:
        case Sym(name):
            return name not in taken
        case Opaque(template):
            return re.match(r"[A-Za-z]|\\(?:mathrm|mathcal|operatorname)", template) is not None
        case Pow(Sym(), Sym()):  # A decorated letter, such as G^c, which the prose must have named by itself.
            for formula in formulas:
                with suppress(Unreadable):
                    if "^" in formula and "=" not in formula and document.symbols.term(formula) is head:
                        return True
    return False


def _parameters(name: Sym) -> list[Sym]:
    """Of a function such as g(x), which then has its meaning at every argument."""
    letters = [each for each in dict.fromkeys(name.args) if isinstance(each, Sym) and not (each.args or each.random)]
    return letters if len(letters) == len(name.args) else []


def _with(node: N, name: Term, meaning: Term) -> N:
    def filled(each: Node) -> Node:
        if isinstance(each, Sym) and parameters and (each.name, len(each.args)) == (head, len(parameters)):
            return substitute(
                meaning, dict(zip(parameters, map(partial(_with, name=name, meaning=meaning), each.args), strict=True))
            )
        return meaning if each is name else map_children(each, filled)

    head, parameters = (name.name, _parameters(name)) if isinstance(name, Sym) else ("", [])

    if isinstance(name, Sym) and not name.args:
        return substitute(node, {name: meaning})  # It spares a sum that binds the same letter.
    return map_children(node, filled)
