"""From an argument to a finding: a proof, no proof, or something that a person must look at."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Literal, NamedTuple

from proofcheck.grading.assess.derivation.argument import Argument, names_a_rule
from proofcheck.grading.assess.derivation.goals import directions_shown, is_a_property
from proofcheck.grading.assess.derivation.inductions import has_dots, is_the_goal
from proofcheck.grading.assess.derivation.limits import works_out_the_limit
from proofcheck.grading.assess.script.moves import (
    CLOSABLE,
    Move,
    Script,
    Supposition,
    indices_of,
    is_about_indices,
    is_range,
    sides_of,
    sides_of_equivalence,
)
from proofcheck.grading.assess.small.forms import outline, terms_in
from proofcheck.grading.assess.small.lines import Line
from proofcheck.grading.assess.small.rules import extreme_of
from proofcheck.grading.outcomes import Outcome
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.definedness import conditions
from proofcheck.kernel.sequent import cut, discharge, from_theorems
from proofcheck.kernel.theorem import RuleError, Theorem
from proofcheck.kernel.theorem import discharge as discharge_hypothesis
from proofcheck.prove.search import Prover
from proofcheck.prove.shapes import entries, has_operator, is_equation
from proofcheck.reading.outline import Connective, Hint, RemarkKind, Role, ScopeKind, Weight
from proofcheck.terms import (
    Big,
    Call,
    Claim,
    Distributional,
    Forall,
    Formula,
    Implies,
    IndependentFamily,
    Rel,
    Sort,
    Sym,
    Tends,
    Term,
    all_of,
    num,
    square,
    sub,
    substitute,
    symbol_names,
    variables,
    walk,
)

MAX_LONG_STEPS = 2
MIN_SMALL_STEPS = 2
"""An answer that has this many small steps, and would be a proof but for so few long ones, may well be one."""
MAX_TERMS_AT_A_GLANCE = 3
"""In a goal of plain algebra. A marker may grant one this short after a single line of work."""

_FINISHING = (Hint.SYMMETRY, Hint.UNROLLING, Hint.EXTREME)
_CLOSING = (RemarkKind.DONE, RemarkKind.ABSURD, RemarkKind.SIMILARLY)

LAST_UNSAID_INDEX = 4
"""An argument that is only defined from a later index than this has to say so."""


class Doubt(NamedTuple):
    text: str
    line: int | None = None


@dataclass(frozen=True)
class Finding:
    evidence: Certificate | Literal[Outcome.REVIEW, Outcome.INCOMPLETE]
    reason: str
    line: int | None = None
    likeness: str = ""
    """What an incomplete answer lacks, in a few words."""

    @property
    def outcome(self) -> Outcome:
        """The one door to full marks: the kernel has the goal, from the givens and nothing else."""
        found = self.evidence
        if isinstance(found, Certificate) and not (found.needs or found.is_contradiction):
            return Outcome.COMPLETE
        return Outcome.INCOMPLETE if found is Outcome.INCOMPLETE else Outcome.REVIEW


def is_proof(argument: Argument, theorem: Theorem | None) -> bool:
    return _certificate(argument, theorem) is not None


def _problem(argument: Argument) -> Claim:
    """By setting the goal, staff assert that it is defined."""
    script = argument.script
    return Claim(script.goal, (*script.givens, *conditions(script.goal, {})))


def _certificate(argument: Argument, theorem: Theorem | None, unsaid: Sequence[Formula] = ()) -> Certificate | None:
    """The goal from the givens and the `unsaid` conditions, if that is what the theorem states."""
    problem = _problem(argument)
    with suppress(RuleError):
        return Certificate(problem, from_theorems(problem, theorem, (), unsaid)) if theorem else None
    return None


def certificate_of(argument: Argument, theorem: Theorem | None) -> Certificate | None:
    return _certificate(argument, theorem) or _with_first_indices(argument)


def finding_of(argument: Argument, theorem: Theorem | None) -> Finding:
    """For an answer with no false line. It may grant moves, so the argument is of no use afterwards."""
    if certificate := certificate_of(argument, theorem):
        if doubt := next(_doubts(argument), None):
            return Finding(Outcome.REVIEW, f"The steps reach the goal, but {doubt.text}.", doubt.line)
        return Finding(certificate, "Small steps lead from the givens to the goal.")
    if sides_of_equivalence(argument.script.goal):
        return _short_of_an_equivalence(argument)
    for each in filter(partial(_follows_a_name, argument.script), argument.script.suppositions):
        return Finding(Outcome.REVIEW, f"Line {_line(each)} may be meant as a step or as a hypothesis.", _line(each))
    if circle := _assumed_goal(argument):
        reason = f"Line {circle} takes the goal for granted, and works from it."
        return Finding(Outcome.INCOMPLETE, reason, circle, "assumes the goal")
    kind, line, reason = _fault(argument)
    if hope := next(_hopes(argument), None):
        return Finding(Outcome.REVIEW, f"Every line is true, but {hope.text}.", hope.line)
    return Finding(Outcome.INCOMPLETE, reason, line, kind)


def _follows_a_name(script: Script, supposed: Supposition) -> bool:
    """In "with u = 1/x, A <= B" only a comma says where the definition ends and the claim begins."""
    own = supposed.statement
    is_compound = all(side.children for side in sides_of(supposed.formula))
    return own.role is Role.HYPOTHESIS and own.sentence in script.naming and is_compound and not own.conjoined


def _short_of_an_equivalence(argument: Argument) -> Finding:
    script = argument.script
    shown = list(directions_shown(argument.root, script, argument.derived))
    supposed = {each.formula for each in script.suppositions} - argument.needless
    one_way = not script.reverses and not any(move.statement.arrow in ("<=", "<=>") for move in script.moves)
    if (
        len(shown) == len(supposed) == 1
        and one_way
        and all(move.hypotheses for move in script.moves if move.is_asserted)
    ):
        return Finding(Outcome.INCOMPLETE, "Only one direction is shown.", None, "one direction")
    return Finding(Outcome.REVIEW, "Every line is true, but both directions could not be traced through them.")


def _line(move: Move | Supposition) -> int:
    return move.statement.place.line


def _with_first_indices(argument: Argument) -> Certificate | None:
    """A line with a_{k-2} needs k >= 2. A reader lets that go unsaid, so the engine supplies the earlier indices."""
    goal = argument.script.goal
    needs = (each for move in argument.derived for each in move.unsaid)
    unsaid = tuple(
        dict.fromkeys(each for each in needs if is_range(each) and len(each.free) == 1 and each.free <= goal.free)
    )
    unsaid = tuple(each for each in unsaid if not argument.root.shows(each) and _is_met_early(argument, each))
    theorem = argument.reached(argument.crux, unsaid) if unsaid else None
    if (later := _certificate(argument, theorem, unsaid)) is None:
        return None
    lemma = discharge(later.sequent, all_of(unsaid))
    for lemmas in ((lemma.goal,), ()):
        if whole := Prover(replace(later.claim, lemmas=lemmas)).prove():
            return Certificate(later.claim, cut(whole.sequent, lemma))
    return None


def _is_met_early(argument: Argument, condition: Formula) -> bool:
    (index,) = condition.free
    return argument.setting((Rel(">=", index, num(LAST_UNSAID_INDEX)),)).shows(condition) is not None


def _added(argument: Argument) -> list[Supposition | Move]:
    """The hypotheses that narrow the problem, and that no kind of argument is meant to close."""
    own = symbol_names(argument.script.goal, *argument.script.givens)
    supposed = [
        each
        for each in argument.script.suppositions
        if each.statement.scope.kind not in (*CLOSABLE, ScopeKind.SUPPOSITION)
        and not each.statement.external
        and symbol_names(each.formula) & own
        and not is_about_indices(each.formula)
        and each.formula not in argument.inductive
        and each.formula not in argument.needless
        and not _repeats_a_given(argument, each.formula)
        and each.formula not in sides_of_equivalence(argument.script.goal)
        and not any(map(each.is_opposed_to, argument.script.suppositions))
        and not argument.loses_no_generality(each.formula)
        and not argument.attempt(partial(argument.root.shows, each.formula))
    ]
    said = (move for move in argument.gaps() if isinstance(move.formula, Distributional))
    return [*supposed, *(move for move in said if not _repeats_a_given(argument, move.formula))]


def _repeats_a_given(argument: Argument, formula: Formula) -> bool:
    """Words such as "i.i.d." may give a family another range than the problem does, and say nothing new by it."""
    givens = argument.script.givens
    if isinstance(formula, IndependentFamily):
        families = (each for each in givens if isinstance(each, IndependentFamily))
        alike = (each for each in families if each.identical >= formula.identical)
        return any(substitute(each.body, {each.index: formula.index}) is formula.body for each in alike)
    return formula in givens


def _assumed_goal(argument: Argument) -> int | None:
    """The line on which the goal is supposed, or is what an arrow starts from."""
    script, crux = argument.script, argument.crux
    harmless = {*argument.inductive, *argument.needless}
    if any(is_the_goal(argument.root, each, script.goal) for each in argument.closed_inductions):
        return None  # The goal was supposed in order to name it, or as the hypothesis of the step.
    for each in script.suppositions:
        is_open = each.statement.scope.kind not in CLOSABLE and each.formula not in harmless
        if is_open and any(isinstance(part, Rel) and crux.is_restated_by(part) for part in walk(each.formula)):
            return _line(each)
    starts = {each for move in script.moves if move.statement.arrow == "=>" for each in move.statement.premises}
    for move in argument.gaps():
        if move.statement in starts and move.formula not in harmless and crux.is_carried_by(move.formula):
            return _line(move)
    return None


def _doubts(argument: Argument) -> Iterator[Doubt]:
    """Reasons for a person to look, although a proof can be made of the student's lines."""
    if circle := _assumed_goal(argument):
        yield Doubt(
            f"line {circle} starts from the goal, and the text does not say that its steps can be reversed", circle
        )
    ends = [_line(move) for move in argument.derived if argument.crux.is_carried_by(move.whole or move.formula)]
    for added in _added(argument):
        if not ends or _line(added) <= max(ends):
            yield Doubt(f"line {_line(added)} assumes more than is given", _line(added))
    for move in _narrowing_mentions(argument):
        if not ends or _line(move) <= max(ends):
            yield Doubt(f"line {_line(move)} may narrow what is shown", _line(move))
    for move in (each for each in argument.derived if _is_used_out_of_range(argument, each)):
        yield Doubt(f"line {_line(move)} is stated for fewer values than it is used for", _line(move))
    for move in (*argument.backwards, *argument.gaps()):
        if _heads_bare_rows(argument, move):
            yield Doubt(
                f"line {_line(move)} starts from the goal, and nothing says which way the rows lead", _line(move)
            )
    if not _arrives(argument) or _trails_off(argument):
        yield Doubt("the answer never says so")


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


def _arrives(argument: Argument) -> bool:
    """Whether each side of the goal is written somewhere, in some form or term by term, or is named in words."""
    goal, root = argument.script.goal, argument.root
    if works_out_the_limit(argument.root, argument.script, argument.derived):
        return True
    if not isinstance(goal, Rel) or any(is_the_goal(root, each, goal) for each in argument.closed_inductions):
        return True
    carried = any(argument.crux.is_carried_by(move.whole or move.formula) for move in argument.derived)
    said = argument.script.says(RemarkKind.DONE) or Hint.AGREEMENT in argument.script.hints
    if argument.script.says(RemarkKind.ABSURD) or (carried and said):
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


def _hopes(argument: Argument) -> Iterator[Doubt]:
    """Reasons to think that the answer may be a proof which the small steps are too weak for."""
    crux = argument.crux
    own = symbol_names(argument.script.goal, *argument.script.givens)
    for each in argument.script.suppositions:
        head = each.formula.body if isinstance(each.formula, Forall) else each.formula
        if isinstance(head, Rel) and head.op == "=" and isinstance(head.lhs, Sym) and head.lhs.name not in own:
            yield Doubt(
                f"the meaning that line {_line(each)} gives to ${head.lhs.name}$ could not be used", _line(each)
            )
    if _added(argument):
        return
    work = [move for move in argument.script.moves if move.formula is not crux.goal]
    last = max((move.statement.sentence for move in argument.derived), default=None)
    said = (sentence for hint in _FINISHING for sentence in argument.script.hints.get(hint, ()))
    if last is not None and any(sentence > last for sentence in said) and not _trails_off(argument):
        yield Doubt("the last steps are only said in words")
    if is_a_property(crux.goal) and len(work) > MIN_SMALL_STEPS:
        yield Doubt("the property may follow from them by a criterion that the checker does not know")
    for index in (each for each in variables(crux.goal) if each.sort is Sort.INTEGER):
        if argument.reached(crux, (Rel(">=", index, num(LAST_UNSAID_INDEX)),)):
            yield Doubt(f"the argument leaves out the first values of ${index.name}$")
    gaps = [move for move in argument.gaps() if move.statement.role is Role.CLAIM]
    for move in gaps:
        if names_a_rule(move) and not crux.is_restated_by(move.formula):
            yield Doubt(f"line {_line(move)} cites a rule for much of the goal at once", _line(move))
        # Whichever link of an identity is more than algebra says as much as the goal, however fair a step it is.
        links = len(move.statement.side) + bool(argument.open_inductions)
        is_worked = is_equation(crux.goal) and links > MIN_SMALL_STEPS
        if is_worked and crux.is_carried_by(move.formula) and not crux.is_restated_by(move.formula):
            yield Doubt(f"the step on line {_line(move)} is longer than the checker can vouch for", _line(move))
        if move.statement.before and has_dots(move.statement.formula) and len(argument.derived) >= MIN_SMALL_STEPS:
            yield Doubt(f"line {_line(move)} continues a pattern with dots", _line(move))
    for move in _fair_gaps(argument, gaps):
        yield Doubt(f"the step on line {_line(move)} is longer than the checker can vouch for", _line(move))
    if not argument.told and any(crux.is_carried_by(move.formula) for move in gaps):
        argument.told = True
        if argument.reached(crux):
            yield Doubt("a factor is bounded with no reason given")
    long = [
        move for move in gaps if not crux.is_carried_by(move.formula) and not crux.is_half(argument.root, move.formula)
    ]
    granted: list[str] = []
    for move in long if len(argument.derived) >= MIN_SMALL_STEPS or is_a_property(crux.goal) else ():
        if move not in argument.derived and len(granted) < MAX_LONG_STEPS:
            granted.append(str(_line(move)))
            argument.grant(move)
            if argument.run():
                lines = " and ".join(dict.fromkeys(granted))
                yield Doubt(f"the step on line {lines} is longer than the checker can vouch for", _line(move))


def _fair_gaps(argument: Argument, gaps: Sequence[Move]) -> Iterable[Move]:
    """The steps that a marker may grant. Only in plain algebra is the list of small ones long enough to say no."""
    script, crux = argument.script, argument.crux
    is_algebra = not has_operator(script.goal) and not any(entries(script.goal))
    if is_algebra and isinstance(script.goal, Rel) and terms_in(argument.root, script.goal) > MAX_TERMS_AT_A_GLANCE:
        return ()
    lemmas = [move for move in gaps if not crux.is_carried_by(move.formula)]
    worked = (move for move in argument.derived if move.is_asserted and not _is_padding(argument, move))
    if len(lemmas) >= MIN_SMALL_STEPS or any(worked):
        return gaps
    others = (move for move in gaps if move.is_a_link or not crux.is_restated_by(move.formula))
    return filter(argument.is_small_but_for_the_goal, others)


def _is_padding(argument: Argument, move: Move) -> bool:
    """Whether it only bounds a term of the problem's by a number, as anyone would see."""
    script = argument.script
    bounds = not is_equation(move.formula) and not all(map(symbol_names, sides_of(move.formula)))
    is_own = symbol_names(move.formula) <= symbol_names(script.goal, *script.givens, *indices_of(move.formula))
    return bounds and is_own and argument.attempt(partial(argument.root.shows, move.formula)) is not None


def _fault(argument: Argument) -> tuple[str, int | None, str]:
    """What kind of thing the answer lacks, where, and that in a sentence."""
    if added := _added(argument):
        return "an added hypothesis", _line(added[0]), f"Line {_line(added[0])} assumes more than is given."
    if any(each in line.theorem.hypotheses for each in argument.open_inductions for line in argument.lines):
        return "an unfinished induction", None, "The induction lacks its base case, or a step that is worked out."
    if gap := next((move for move in argument.gaps() if move.statement.role is Role.CLAIM), None):
        if argument.crux.is_carried_by(gap.formula):
            return (
                "a jump to the goal",
                _line(gap),
                f"Line {_line(gap)} says as much as the goal, and does not follow from what was derived.",
            )
        return "a bare assertion", _line(gap), f"Line {_line(gap)} is true, but is asserted and not derived."
    supposed = (each for each in argument.script.suppositions if not is_range(each.formula))
    if any(each.statement.scope.kind in CLOSABLE for each in supposed):
        return "a missing case", None, "What is supposed along the way does not cover every case."
    return "stops short", None, "Every line is true, but they stop short of the goal."
