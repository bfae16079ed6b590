"""What keeps a line that fails as read from being called false. If there is any such obstacle, a person must look.

The answer must have been read whole, its letters must be explained, and the line must be one that the student asserts
as a part of the argument.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.marking.findings import is_proof
from proofcheck.grading.assess.notation.reading import unread_words
from proofcheck.grading.assess.script.moves import Script, denial, indices_of, is_about_indices, sides_of
from proofcheck.grading.assess.script.symmetries import is_a_choice_of_order
from proofcheck.reading.outline import Connective, Document, Hint, RemarkKind, Role, ScopeKind, Statement, Weight
from proofcheck.terms import ONE, TRUE, Rel, Sort, Sym, Tends, Term, symbol_names, variables, walk
from proofcheck.terms.vectors import letter_of


def obstacles_to_accusing(statement: Statement, argument: Argument, document: Document) -> Iterator[str]:
    script = argument.script
    for remark in unread_words(document, (Weight.IDLE, Weight.PLAIN)):
        yield f"the words on line {remark.place.line} were not all understood"
    if statement.doubt or statement.denied:
        yield "the words beside it were not all understood"
    for name in _unexplained(statement, script):
        yield f"what ${name}$ stands for was not understood"
    for entry in document.entries[: document.entries.index(statement)]:
        if isinstance(entry, Statement) and entry.formula is None and entry.role is not Role.CLAIM:
            yield f"line {entry.place.line}, which may be its hypothesis, could not be read"
    for name in sorted(statement.names & document.symbols.events & _not_events(script)):
        yield f"the probability of ${name}$, which is no event, may mean its distribution"
    for limit in (each for each in walk(script.goal) if isinstance(each, Tends)):
        if letter_of(limit.index.name) in statement.names:
            yield "may be meant only near the limit"
    if _may_go_on_from_above(statement, argument):
        yield "may go on from an earlier row"
    if _only_picks_values(statement):
        yield "may only pick out values"
    if _may_name_a_case(statement, script):
        yield "may name a case"
    if _denies_the_goal(statement, argument):
        yield "may open a proof by contradiction"
    if _comes_before_the_step(statement, argument):
        yield "may be about the base case alone"
    if _follows_an_idle_symmetry(statement, argument, document):
        yield "a symmetry may have been used to suppose something"
    own = (move for move in script.moves if move.statement is statement)
    incidental = _follows_the_conclusion(statement, argument) or any(map(argument.holds_in_one_case, own))
    needless = is_proof(argument, argument.run())
    tied_in = _is_tied_in(statement, script)
    if needless and (incidental or not (tied_in or statement.display)):
        yield "the other lines make a proof without it"


def _may_go_on_from_above(statement: Statement, argument: Argument) -> bool:
    """A remark between two rows of a chain may hold a formula, from which the second row then seems to start."""
    moves = argument.script.moves
    if statement.before and len({move.statement for move in moves if move.statement.before is statement.before}) > 1:
        return True
    for above, remark, own in zip(moves, moves[1:], moves[2:], strict=False) if statement.display else ():
        if own.statement is statement and statement.before is remark.statement and not remark.statement.before:
            ends = sides_of(above.formula)[1:]
            links = (replace(own.formula, lhs=each) for each in ends if isinstance(own.formula, Rel))
            return any(argument.is_small_but_for_the_goal(replace(own, formula=each)) for each in links)
    return False


def _not_events(script: Script) -> frozenset[str]:
    """The problem's symbols, but for those that it tests as an event is tested."""
    stated = (script.goal, *script.givens)
    tested = (node.lhs for node in walk(*stated) if isinstance(node, Rel) and node.op == "=" and node.rhs is ONE)
    return symbol_names(*stated) - symbol_names(*tested)


def _denies_the_goal(statement: Statement, argument: Argument) -> bool:
    formulas = (move.formula for move in argument.script.moves if move.statement is statement and not statement.before)
    return any(argument.crux.is_restated_by(denial(each)) for each in formulas if isinstance(each, Rel))


def _comes_before_the_step(statement: Statement, argument: Argument) -> bool:
    """In an induction, whether it has a free index although no inductive hypothesis has been opened yet."""
    inducts = argument.open_inductions or argument.closed_inductions
    if not inducts or any(scope.kind is ScopeKind.INDUCTION for scope in statement.scope.outwards()):
        return False
    for move in argument.script.moves:
        if not all(map(is_about_indices, move.hypotheses)):
            break
        if move.statement is statement:
            return bool(indices_of(move.formula))
    return False


def _follows_an_idle_symmetry(statement: Statement, argument: Argument, document: Document) -> bool:
    """One that is named before there is any line to mirror is a "without loss of generality" in other words."""
    if any(each.statement.scope.kind is ScopeKind.WLOG for each in argument.script.suppositions):
        return False
    first = min(each.sentence for each in (statement, *(move.statement for move in argument.derived)))
    remarks = (each.sentence for each in argument.script.remarks if each.kind is RemarkKind.SIMILARLY)
    return any(sentence <= first for sentence in (*remarks, *document.hints.get(Hint.SYMMETRY, ())))


def _follows_the_conclusion(statement: Statement, argument: Argument) -> bool:
    """Whether it starts afresh after the goal has been derived and written down."""
    earlier = takewhile(lambda move: move.statement is not statement, argument.script.moves)
    derived = (move.whole or move.formula for move in earlier if move in argument.derived)
    return not statement.before and any(map(argument.crux.is_restated_by, derived))


def _is_tied_in(statement: Statement, script: Script) -> bool:
    """Whether it is a link of a chain or a base case, or it or the next line is drawn from the line before."""
    if statement.before or statement.continued or statement.scope.kind is ScopeKind.BASE:
        return True
    following = (script.following(move) for move in script.moves if move.statement is statement)
    drawn = [statement, *(move.statement for move in following if move)]
    return any(each.arrow or each.connective is Connective.THEREFORE for each in drawn)


def _may_name_a_case(statement: Statement, script: Script) -> bool:
    formulas = (move.formula for move in script.moves if move.statement is statement and not statement.before)
    return any(is_a_choice_of_order(each, script.goal) for each in formulas)


def _unexplained(statement: Statement, script: Script) -> Iterator[str]:
    """The letters of a line that the student may have given a meaning, which a counterexample would ignore."""
    stated = symbol_names(script.goal, *script.givens)
    written = symbol_names(*(move.formula for move in script.moves))
    for move in (each for each in script.moves if each.statement is statement):
        known = stated | statement.bound | symbol_names(*move.hypotheses)
        # A line in new letters alone is a lemma about any numbers, unless the whole answer is in them.
        is_lemma = stated.isdisjoint(symbol_names(move.formula)) and not stated.isdisjoint(written)
        for symbol in variables(move.formula):
            if symbol.name not in known and symbol.sort is not Sort.INTEGER and not is_lemma:
                yield symbol.name
        # A letter that is applied to a random variable may be an operator, such as the V of a variance.
        for node in walk(move.formula):
            if isinstance(node, Sym) and node.name not in stated and any(each.varies for each in node.args):
                yield node.name


def _only_picks_values(statement: Statement) -> bool:
    """As "a = b = 1" and "k > 1" do, unless a word or an arrow offers the first as a consequence."""
    picks = [node for node in walk(statement.formula or TRUE) if isinstance(node, Rel)]
    if is_about_indices(statement.formula or TRUE):
        return all(isinstance(each.lhs, Sym) or isinstance(each.rhs, Sym) for each in picks)
    values = all(isinstance(each.lhs, Sym) and not each.lhs.args and _is_a_value(each.rhs) for each in picks)
    return values and not (statement.arrow or statement.connective)


def _is_a_value(term: Term) -> bool:
    return isinstance(term, Sym) or not symbol_names(term)
