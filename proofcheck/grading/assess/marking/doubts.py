"""Why a person should look at an answer, although a proof can be made of its lines."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from proofcheck.grading.assess.derivation.argument import Argument
from proofcheck.grading.assess.derivation.goals import is_a_property
from proofcheck.grading.assess.derivation.inductions import is_the_goal
from proofcheck.grading.assess.derivation.limits import works_out_the_limit
from proofcheck.grading.assess.marking.hypotheses import added_hypotheses, assumed_goal
from proofcheck.grading.assess.script.moves import (
    Move,
    Supposition,
    is_range,
)
from proofcheck.grading.assess.small.forms import outline
from proofcheck.grading.assess.small.lines import Line
from proofcheck.grading.assess.small.rules import extreme_of
from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.theorem import discharge as discharge_hypothesis
from proofcheck.prove.shapes import is_equation
from proofcheck.reading.outline import Connective, Hint, RemarkKind, Role, ScopeKind, Weight
from proofcheck.terms import (
    Big,
    Call,
    Implies,
    Rel,
    Tends,
    Term,
    square,
    sub,
    symbol_names,
    variables,
)

_CLOSING = (RemarkKind.DONE, RemarkKind.ABSURD, RemarkKind.SIMILARLY)


class Doubt(NamedTuple):
    text: str
    line: int | None = None


def doubts_about(argument: Argument) -> Iterator[Doubt]:
    if circle := assumed_goal(argument):
        yield Doubt(
            f"line {circle} starts from the goal, and the text does not say that its steps can be reversed", circle
        )
    ends = [move.line for move in argument.derived if argument.crux.is_carried_by(move.whole or move.formula)]
    for added in added_hypotheses(argument):
        if not ends or added.line <= max(ends):
            yield Doubt(f"line {added.line} assumes more than is given", added.line)
    for move in _narrowing_mentions(argument):
        if not ends or move.line <= max(ends):
            yield Doubt(f"line {move.line} may narrow what is shown", move.line)
    for move in (each for each in argument.derived if _is_used_out_of_range(argument, each)):
        yield Doubt(f"line {move.line} is stated for fewer values than it is used for", move.line)
    for move in (*argument.backwards, *argument.gaps()):
        if _heads_bare_rows(argument, move):
            yield Doubt(f"line {move.line} starts from the goal, and nothing says which way the rows lead", move.line)
    for move in (each for each in argument.derived if _is_withdrawn(argument, each)):
        yield Doubt(f"line {move.line} may be struck out or taken back", move.line)
    if not _arrives(argument) or _trails_off(argument):
        yield Doubt("the answer never says so")


def _is_withdrawn(argument: Argument, move: Move) -> bool:
    """What is struck out is read as a mention in an aside."""
    own = move.statement
    if own.role is Role.MENTION and own.scope.kind is ScopeKind.ASIDE:
        return True
    return own.denied and argument.crux.is_said_by(move.whole or move.formula)


def _narrowing_mentions(argument: Argument) -> list[Move]:
    """The bounds that words only name and some line needs, in an answer with no argument that would close them."""
    script = argument.script
    if argument.closed_inductions or script.says(RemarkKind.ABSURD) or script.mirrors:
        return []
    needed = {each for move, proof in argument.derived.items() for each in proof.hypotheses & set(move.guesses)}
    bounds = [move for move in argument.gaps() if move.statement.role is Role.MENTION]
    cases = [Supposition(move.statement, move.formula) for move in bounds] + script.suppositions
    alone = (move for move, case in zip(bounds, cases, strict=False) if not any(map(case.is_opposed_to, cases)))
    return [move for move in alone if move.formula in needed]


def _is_used_out_of_range(argument: Argument, lemma: Move) -> bool:
    """Whether it is about any number in a range, and fits other lines only at terms that may lie outside that."""
    script, root = argument.script, argument.root
    bounds = [each for each in lemma.hypotheses if not each.free.isdisjoint(lemma.formula.free) and not is_range(each)]
    if isinstance(script.goal, Tends) or not bounds:
        return False
    own = symbol_names(script.goal, *script.givens)
    if not own.isdisjoint(symbol_names(lemma.formula, *bounds)):
        return False
    if all(map(argument.setting(tuple(conditions(lemma.formula, {}))).shows, bounds)):
        return False
    # The bounds are held against each use, although the checker's own proof of the lemma may not have needed them.
    stated = reduce(discharge_hypothesis, bounds, argument.derived[lemma])
    line = Line(stated, frozenset(script.givens), variables(lemma.formula))
    others = [move.formula for move in argument.derived if not own.isdisjoint(symbol_names(move.formula))]
    instances = (each.conclusion for each in line.uses(root, others))
    unmet = [isinstance(each, Implies) for each in instances if each.free.isdisjoint(lemma.formula.free)]
    return bool(unmet) and all(unmet)


def _trails_off(argument: Argument) -> bool:
    """Whether the last step is left to the reader, and the words in its place may as well be giving up."""
    script, crux = argument.script, argument.crux
    last = max((move.statement.sentence for move in argument.derived), default=0)
    if any(sentence >= last for sentence in script.hints.get(Hint.GIVING_UP, ())):
        return True
    said = (move.whole or move.formula for move in argument.derived)
    if argument.closed_inductions or any(map(crux.is_carried_by, said)):
        return False
    after = [remark for remark in script.remarks if remark.sentence >= last]
    if is_a_property(script.goal):  # Its criterion has been shown, and words only name what that gives.
        unread = (each for each in after if each.kind is RemarkKind.UNREAD and each.weight > Weight.PLAIN)
        return any(each.connective is not Connective.THEREFORE for each in unread)
    if after and after[-1].sentence > last and after[-1].connective is Connective.THEREFORE:
        return not argument.is_one_step_from_the_end()
    hints = (Hint.SYMMETRY, Hint.AGREEMENT) if is_equation(script.goal) else (Hint.SYMMETRY,)
    hinted = (sentence for hint in hints for sentence in script.hints.get(hint, ()))
    if any(each.kind in _CLOSING for each in after) or any(sentence >= last for sentence in hinted):
        return False
    return any(each.kind is RemarkKind.UNREAD and each.weight > Weight.IDLE for each in after)


def _heads_bare_rows(argument: Argument, move: Move) -> bool:
    """Whether the goal, in some form, comes before what it rests on, with no word or arrow to say so."""
    script, crux, own = argument.script, argument.crux, move.statement
    following = script.following(move)
    if following is None or own.role is not Role.CLAIM or own.before or not crux.is_carried_by(move.formula):
        return False
    announces = move not in argument.derived and not crux.is_carried_by(following.formula)
    said = following.statement.arrow or following.statement.connective is Connective.BECAUSE or own.reason or move.rules
    return not (announces or said or script.reverses)


def _is_drawn_in_words(argument: Argument) -> bool:
    """By an "it suffices" before the work, or by a "so" after it where one of the last lines gives the goal."""
    script = argument.script
    last = max((move.statement.sentence for move in argument.derived), default=0)
    if Connective.SUFFICES in script.connectives:
        return True
    after = (each for each in script.remarks if each.sentence >= last)
    closing = (each for each in after if each.kind is not RemarkKind.UNREAD or each.weight <= Weight.PLAIN)
    is_closed = any(each.connective is Connective.THEREFORE or each.kind in _CLOSING for each in closing)
    return is_closed and argument.is_one_step_from_the_end()


def _arrives(argument: Argument) -> bool:
    """Whether each side of the goal is written somewhere, in some form or term by term, or is named in words."""
    goal, root = argument.script.goal, argument.root
    if works_out_the_limit(argument.root, argument.script, argument.derived):
        return True
    if not isinstance(goal, Rel) or any(is_the_goal(root, each, goal) for each in argument.closed_inductions):
        return True
    carried = any(argument.crux.is_carried_by(move.whole or move.formula) for move in argument.derived)
    said = argument.script.says(RemarkKind.DONE) or Hint.AGREEMENT in argument.script.hints
    if argument.script.says(RemarkKind.ABSURD) or (carried and said) or _is_drawn_in_words(argument):
        return True
    relations = [move.formula for move in argument.script.moves]
    relations += [each.formula for each in argument.script.suppositions]
    sides = [side for each in relations if isinstance(each, Rel) for side in (each.lhs, each.rhs)]
    sides += argument.script.defined
    sides += [extreme_of(each) for each in argument.script.defined if isinstance(each, Big) and "arg" in each.op]
    written = {monomial for side in sides for monomial in outline(root, side)}

    def is_written(side: Term) -> bool:
        if isinstance(side, Call) and side.function == "abs" and is_written(side.args[0]):
            return True
        return written.issuperset(filter(None, outline(root, side))) or any(
            not root.full.poly(sub(side, each)) for each in sides
        )

    differences = (sub(goal.lhs, goal.rhs), sub(goal.rhs, goal.lhs)) if goal.op != "=" else ()
    subtracted = any(not root.full.poly(sub(difference, each)) for difference in differences for each in sides)
    squared = any(isinstance(side, Call) and side.function == "sqrt" for side in goal.children)
    forms = [(goal.lhs, goal.rhs), *[(square(goal.lhs), square(goal.rhs))] * squared]
    return subtracted or any(all(map(is_written, pair)) for pair in forms)
