"""Guesses at a student's own names and habits of notation. Each may earn an answer its marks, and none accuses."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, islice, pairwise, permutations, product

from proofcheck.grading.assess.notation.reading import problem_alone, unread_words
from proofcheck.grading.assess.script.moves import SUPPOSED_ROLES, indices_of, sides_of
from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.grading.collect.resemblance import resemblance
from proofcheck.prove.algebra.extremes import is_extreme
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.habits import NAME, as_variances, in_the_problems_notation, names_in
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
    variables,
    walk,
)
from proofcheck.terms.traverse import N

MAX_RENAMINGS = 2  # Of the problem's letters. Each costs as much as the answer does.
MAX_CHOICES = 200  # The renamings that are compared with the answer, which costs little.

_SIDE = re.compile(r"(?<![A-Za-z\\{])([LR])(?![A-Za-z.])")


def respellings(problem: Problem, answer: Answer, formulas: Sequence[str]) -> Iterator[tuple[Problem, Answer]]:
    """The answer in the problem's notation, with the problem as it is and in the answer's letters."""
    stated = " ".join((problem.statement, *problem.givens))
    respelt = partial(in_the_problems_notation, stated, problem_alone(problem).symbols.events)
    text, includes = respelt(answer.text or ""), tuple((name, respelt(each)) for name, each in answer.includes)
    answer, written = replace(answer, text=text, includes=includes), as_variances(stated, " ".join(formulas))
    if {"L", "R"} <= set(names_in(written)) - set(names_in(stated)):
        yield problem, replace(answer, text=_SIDE.sub(r"\\mathrm{\1HS}", text))
    yield problem, answer
    for renamed in _in_the_answers_letters(problem, written)[:MAX_RENAMINGS]:
        yield renamed, answer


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
    swapped = {name: name.swapcase() for name in unused if name.swapcase() in foreign and len(name) == 1}
    scored += [(math.inf, _renamed(problem, swapped))] if swapped else []
    return [each for score, each in sorted(scored, key=lambda pair: -pair[0]) if score >= least]


def _renamed(problem: Problem, names: dict[str, str]) -> Problem:
    """Different letters stay different, so it is the same problem."""
    spaced = {old: f" {new} " if "\\" in old + new else new for old, new in names.items()}

    def respelt(found: re.Match[str]) -> str:
        letter, mark, index = (found["name"] or "").partition("_")
        is_an_entry = letter in names and f"{letter}_" in problem.goal
        entry = names[letter] + mark + index if is_an_entry else found[0]
        return spaced.get(re.sub("[{}]", "", found["name"] or ""), entry)

    def renamed(latex: str) -> str:
        return NAME.sub(respelt, latex)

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
    stated, own = document.problem_formulas(), document.own_statements()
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
    own = document.own_statements()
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
    own = [each for each in document.own_statements() if each.formula]
    chosen = (part for each in own if each.role in SUPPOSED_ROLES for part in conjuncts(each.formula or TRUE))
    equations = (each for each in chosen if isinstance(each, Rel) and each.op == "=" and each.lhs.children)
    taken: list[Node] = [side for each in equations for side in each.children]
    written = [each for each in walk(*(each.formula or TRUE for each in own)) if isinstance(each, Sym) and each.args]
    before = len(taken)
    for remark, entry, extreme in product(_about_extremes(document), written, extremes):
        (index, *_), known = entry.args, document.complete | symbol_names(*taken)
        is_new = isinstance(index, Sym) and index.name in remark.names - known and extreme not in taken
        is_of_another = entry.name not in remark.names and any(each.name in remark.names for each in written)
        if is_new and not is_of_another and substitute(extreme.body, {extreme.index: index}) is entry:
            formula = Rel("=", entry, extreme)
            said = Statement(role=Role.HYPOTHESIS, scope=remark.scope, place=remark.place, span=None, source="")
            said = replace(said, formula=formula, givens=(formula,), names=symbol_names(formula), silent=True)
            worded = [each for each in own if _is_a_notion(each) and each.sentence == remark.sentence]
            document.entries = [each for each in document.entries if each not in worded]
            document.entries.insert(document.entries.index(remark), said)
            taken += formula.children
    return len(taken) > before


def choose_maximisers(document: Document) -> bool:
    """Take "max v = v_k" for the choice of k, if it is the first that is said of k. True if there is such a line."""
    known, found = set(document.complete), False
    for each in document.own_statements():
        sides = sides_of(each.formula) if each.formula and is_equation(each.formula) else ()
        for extreme, entry in permutations(sides) if sides and not (each.before or each.continued) else ():
            new = [index for index in variables(entry) if index.name not in known] if isinstance(entry, Sym) else []
            if len(new) == 1 and isinstance(extreme, Big) and is_extreme(extreme) and each.role is Role.CLAIM:
                each.role, each.givens, found = Role.HYPOTHESIS, (Rel("=", entry, extreme),), True
        known |= symbol_names(*variables(each.formula)) if each.formula else each.names
    return found


def suppose_of_names(document: Document) -> bool:
    """Take a second equation for the student's own sequence for an inductive hypothesis. True if there is one."""
    defined, found = set(), False
    for each in (each for each in document.own_statements() if each.role is Role.DEFINITION and each.formula):
        if each.defines in defined and indices_of(each.formula or TRUE):
            each.role, each.defines, each.givens, found = Role.HYPOTHESIS, None, (each.formula or TRUE,), True
        defined.add(each.defines)
    return found


def chain_the_rows(document: Document) -> bool:
    """Read A = B, A = C as the chain A = B = C, which says the same. True if there are such rows."""
    found = False
    for above, row in pairwise(each for each in document.own_statements() if each.role is Role.CLAIM):
        links = [each.formula or TRUE for each in above.chain]
        is_next = above.scope is row.scope and above.ranges == row.ranges and not (above.continued or row.arrow)
        if not (is_next and isinstance(row.formula, Rel) and all(map(is_equation, links))) or row.before:
            continue
        if sides_of(links[0])[:1] == (row.formula.lhs,) and (ends := sides_of(links[-1])):
            row.formula, row.before, above.continued, found = replace(row.formula, lhs=ends[1]), above, True, True
            side = list(dict.fromkeys((*above.side, *row.side)))
            for each in side:
                each.side = side
    return found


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
            return name not in taken and not name.startswith(r"\nabla")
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
