"""When a hypothesis stops being sure, although its scope is still open. From then on it is only possible.

A lapse costs a step at most one level: `proved` becomes `conditional`. So each rule here errs towards lapsing.
"""

import operator
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from proofcheck.reading.outline import Lapse, Role, Scope, ScopeKind, Statement
from proofcheck.reading.prose.items import Draft, Item, Note, Reach
from proofcheck.reading.prose.words.lexicon import Class, Cue, Mark
from proofcheck.terms import (
    Distributed,
    Distributional,
    Expect,
    Forall,
    Formula,
    Independent,
    IndependentFamily,
    Node,
    Num,
    Rel,
    Sort,
    Sym,
    Term,
    symbol_names,
    unfold,
    walk,
)

_CHOOSING = (Cue.FIX, Cue.SET, Cue.SETTING, Cue.LET)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}
_UPPER = {"<": True, "<=": True, ">": False, ">=": False}


@dataclass(eq=False)
class _Hypothesis:
    statement: Statement
    draft: Draft
    narrows: bool
    """It picks a special case of symbols that were known, and brings in none."""
    firm: bool
    """It is a theorem's, a labelled one, or one whose argument has a marked end. Only a quantifier sets it aside."""
    picked: frozenset[str] = frozenset()
    """The symbols that it chooses. It takes for granted that there is such a choice."""
    is_an_event: bool = False
    """It is conditioned on, or limits a variable whose distribution is given, so it holds of some outcomes only."""
    used: bool = False
    argued: bool = False
    """A step of its own paragraph has used it, so that paragraph is an argument and no setting."""
    carried: bool = False
    """It is the range of an earlier sentence, and gives way to anything else that is supposed of its symbols."""

    @property
    def supposed(self) -> bool:
        """As opposed to a declaration or a definition."""
        return self.narrows or (self.draft.cue is Cue.ASSUME and self.statement.role is Role.HYPOTHESIS)


class Lapses:
    def __init__(self, *, answer: bool) -> None:
        """Grading closes an answer's arguments itself, so there only a quantifier makes a hypothesis lapse."""
        self._answer = answer
        self._by_name: dict[str, dict[_Hypothesis, None]] = {}
        self._running: dict[_Hypothesis, None] = {}
        """The hypotheses of running text that are still sure."""
        self._paragraph = -1
        self._conditioned: int | None = None
        """The latest sentence that fixes a random variable."""

    def enter(self, item: Item) -> None:
        """A supposition that has served ends with its paragraph or item."""
        if item.paragraph != self._paragraph:
            self._paragraph = item.paragraph
            for each in self._sure(item.scope):
                provisional = Mark.PROVISIONAL in each.draft.marks and each.used
                open_ended = not each.statement.scope.delimited and each.used
                if each.carried or provisional or open_ended or (each.argued and (each.narrows or each.draft.listed)):
                    self._end(each, item)

    def suppose(self, statement: Statement, draft: Draft, *, new: frozenset[str], counts: bool = False) -> None:
        """It brings in the symbols in `new`. With `counts` it says that some are integers, which takes no given."""
        if not (statement.givens or counts) or (self._answer and statement.external):
            return
        for each in self._about(_numbers(statement, indices=True), draft) if not (new or statement.defines) else ():
            if each.carried and statement.names <= each.statement.names:
                self._end(each, draft)
        if statement.role is Role.HYPOTHESIS and Mark.FURTHER not in draft.marks and not self._answer:
            self._suppose_again(statement, draft)
        if draft.cue in _CHOOSING and not self._answer and (letter := _letter_set(statement.formula)):
            # "Take z = p here and z = q there" makes two choices, and does not say that p is q.
            for each in self._about(statement.names, draft, earlier=False):
                if each.draft.cue in _CHOOSING and _letter_set(each.statement.formula) is letter and not each.firm:
                    self._end(each, draft)
        scope, valued = statement.scope, _sets_a_value(statement.formula)
        narrows = not new and (valued or (draft.cue in (Cue.ASSUME, Cue.SET, Cue.WHERE) and not statement.defines))
        stated = scope.kind is ScopeKind.THEOREM and not draft.listed
        argument = scope.delimited and scope.kind not in (
            ScopeKind.DOCUMENT,
            ScopeKind.SECTION,
            ScopeKind.PROOF,
            ScopeKind.THEOREM,
        )
        standing = statement.external or draft.cue is Cue.GRANT or Mark.THROUGHOUT in draft.marks
        firm = stated or argument or standing or (bool(statement.defines) and not valued) or self._answer
        hypothesis = _Hypothesis(statement, draft, narrows, firm)
        if not (standing or self._answer):
            hypothesis.picked = new if draft.cue is Cue.FIX and not statement.defines else frozenset()
            hypothesis.is_an_event = self._is_an_event(statement, draft)
        for name in statement.names:
            self._by_name.setdefault(name, {})[hypothesis] = None
        if self.is_conditioned(draft) and any(map(_is_of_a_distribution, statement.givens)):
            self._end(hypothesis, draft)
        elif narrows and draft.cue is Cue.WHERE and not firm:
            statement.lapses.append(Lapse(draft.sentence + 1, sys.maxsize, _outermost(scope)))
        elif not firm:
            self._running[hypothesis] = None

    def condition(self, words: Item) -> None:
        """After "given $S$", what the sentence says of distributions may hold only at each value of S."""
        self._conditioned = words.sentence

    def is_conditioned(self, item: Item) -> bool:
        return item.sentence == self._conditioned

    def _is_an_event(self, statement: Statement, draft: Draft) -> bool:
        formula = statement.formula
        if not isinstance(formula, Rel) or statement.defines or _is_of_a_distribution(formula):
            return False
        random = {node.name for node in walk(formula) if isinstance(node, Sym) and node.random}
        said = walk(*(given for each in self._about(random, draft) for given in each.statement.givens))
        distributed = any(isinstance(node, Distributed) and random & symbol_names(node) for node in said)
        return distributed or (bool(random) and self.is_conditioned(draft))

    def carry(self, statement: Statement, draft: Draft) -> None:
        hypothesis = _Hypothesis(statement, draft, narrows=False, firm=False, carried=True)
        self._running[hypothesis] = None
        for name in statement.names:
            self._by_name.setdefault(name, {})[hypothesis] = None

    def _suppose_again(self, statement: Statement, draft: Draft) -> None:
        own = _numbers(statement)
        for each in self._about(own, draft):
            if each.used and not each.firm and (each.statement.scope is statement.scope or draft.cue is Cue.IF):
                if draft.cue is Cue.IF and each.narrows:
                    each.statement.lapses.append(Lapse(draft.sentence, draft.sentence, statement.scope))
                elif draft.cue is Cue.ASSUME and (
                    each.supposed or _bound_alike(each.statement.formula, statement.formula)
                ):
                    self._end(each, draft)

    def step(self, statement: Statement, draft: Draft) -> None:
        for each in self._about(self._with_dependents(statement.bound, draft), draft):
            own = each.statement
            if (own.defines in statement.bound) if own.defines else _numbers(own, indices=True):
                passing = each.firm or own.scope.kind is ScopeKind.SUPPOSITION
                own.lapses.append(Lapse(draft.sentence, draft.sentence if passing else sys.maxsize, _home(draft.scope)))
        for each in self._sure(draft.scope) if Mark.GENERAL in draft.marks else []:
            passing = each.supposed or Mark.PROVISIONAL in each.draft.marks or _sets_a_value(each.statement.formula)
            if each.carried or (each.used and passing):
                self._end(each, draft)
        in_use = self._about(self._with_sources(statement.names, draft), draft, earlier=False)
        averages = statement.formula is not None and _is_of_a_distribution(statement.formula)
        choices = [each for each in in_use if each.picked]
        limits = frozenset().union(*(each.statement.names - each.picked for each in choices))
        for each in in_use:
            # To choose $x$ between $a$ and $b$ does not show that $a < b$.
            circular = each.picked and each.picked.isdisjoint(statement.names) and statement.names <= limits
            if circular or (each.is_an_event and averages):
                each.statement.lapses.append(Lapse(draft.sentence, draft.sentence, _home(draft.scope)))
            each.used, each.argued = True, each.argued or each.draft.paragraph == draft.paragraph

    def introduce(self, names: frozenset[str], item: Item) -> None:
        """ "Let x ..." starts afresh: what was said of x in a scope around this one was said of another x."""
        inside = any(scope.kind is ScopeKind.PROOF for scope in item.scope.outwards())
        for each in self._about(names, item):
            own = each.statement
            if (
                own.external
                or (inside and own.scope.kind is ScopeKind.THEOREM)
                or names.isdisjoint(_numbers(own, indices=True))
            ):
                continue
            ended = own.scope not in item.scope.outwards()
            if ended or (each.used and own.scope is not item.scope):
                own.lapses.append(Lapse(item.sentence, sys.maxsize, _home(item.scope)))

    def doubt(self, item: Note, denied: frozenset[str], spoken: frozenset[str]) -> None:
        """Words that were not read speak of the symbols in `spoken`, and may deny a relation on those in `denied`."""
        for each in self._sure(item.scope):
            names = each.statement.names
            named = not spoken.isdisjoint(names)
            if each.draft.sentence != item.sentence and (
                _has_served(each, item, named=named)
                or _is_within_reach(each, item)
                or _is_disclaimed(each, item)
                or (each.used and not denied.isdisjoint(names))
            ):
                self._end(each, item)

    def cite(self, labels: Sequence[str], item: Item) -> None:
        """Words that were not read, and that name a hypothesis by its label, may set it aside."""
        for each in dict.fromkeys(each for known in self._by_name.values() for each in known) if labels else ():
            if not (self._answer or set(labels).isdisjoint(each.statement.labels)):
                self._end(each, item)

    def admit(self, value: Formula | None, item: Item) -> None:
        """A value that the text names, and that a range excludes, may be meant to widen the range."""
        if not (isinstance(value, Rel) and _sets_a_value(value) and isinstance(value.rhs, Num)) or self._answer:
            return
        for each in self._about(symbol_names(value), item):
            ends = (node for node in walk(*each.statement.givens) if isinstance(node, Rel) and node.op in _ORDERS)
            if not each.firm and any(_excludes(end, value.lhs, value.rhs) for end in ends):
                self._end(each, item)

    def act_on(self, names: frozenset[str], item: Item) -> None:
        """Words that were not read may give these symbols other values."""
        for each in self._sure(item.scope):
            if each.draft.sentence < item.sentence and not names.isdisjoint(_numbers(each.statement)):
                self._end(each, item)

    def speak_of(self, names: frozenset[str], item: Item) -> None:
        """Words that were not read may use these letters for something else from here on."""
        for each in self._about(names, item) if not self._answer else ():
            own = each.statement
            about = own.defines in names if own.defines else not names.isdisjoint(_numbers(own))
            if about and (not each.firm or (own.defines and not own.external)):
                self._end(each, item)

    def _sure(self, scope: Scope) -> list[_Hypothesis]:
        around = set(scope.outwards())
        self._running = {each: None for each in self._running if each.statement.scope in around}
        return list(self._running)

    def _end(self, hypothesis: _Hypothesis, item: Item) -> None:
        self._running.pop(hypothesis, None)
        hypothesis.statement.lapses.append(Lapse(item.sentence, sys.maxsize, _outermost(item.scope)))

    def _about(self, names: Iterable[str], item: Item, *, earlier: bool = True) -> list[_Hypothesis]:
        found = dict.fromkeys(each for name in sorted(names) for each in self._in_force(name, item))
        return [each for each in found if not earlier or each.draft.sentence < item.sentence or each.statement.external]

    def _in_force(self, name: str, item: Item) -> Iterator[_Hypothesis]:
        around, known = set(item.scope.outwards()), self._by_name.get(name, {})
        for each in list(known):
            own = each.statement
            if own.scope not in around and not (own.defines and (own.lasting or own.scope.kind is ScopeKind.PROOF)):
                del known[each]
            elif own.is_sure_at(item.sentence, item.scope):
                yield each

    def _with_dependents(self, names: frozenset[str], item: Item) -> frozenset[str]:
        """With y defined from x, a hypothesis on y is one on x."""
        defined = (each.statement for each in self._about(names, item) if each.statement.defines)
        return names | {each.defines for each in defined if each.defines and names & _numbers(each)}

    def _with_sources(self, names: frozenset[str], item: Item) -> frozenset[str]:
        defined = (each.statement for each in self._about(names, item) if each.statement.defines in names)
        return names.union(*(each.names for each in defined))


def names_a_random_variable(nodes: Iterable[Node | None], new: frozenset[str]) -> bool:
    """Whether one of the symbols is random, and not among the `new`."""
    symbols = (node for node in walk(*filter(None, nodes)) if isinstance(node, Sym))
    return any(symbol.random and symbol.name not in new for symbol in symbols)


def _has_served(hypothesis: _Hypothesis, words: Note, *, named: bool) -> bool:
    """Whether it was for one argument or example, which the words may leave. They have its symbol if it is `named`."""
    draft, scope = hypothesis.draft, hypothesis.statement.scope
    # A range outlasts only a remark on some other symbol.
    elsewhere = words.comments or (bool(words.mentions) and Class.NEGATION not in words.classes)
    if hypothesis.carried and (named or not elsewhere):
        return True
    if _sets_a_value(hypothesis.statement.formula):
        tried = hypothesis.argued and draft.paragraph < words.paragraph
        if tried and (Class.UNKNOWN in words.classes or not words.comments):
            return True
        if draft.cue is not Cue.ASSUME and (named or not words.comments):
            return True
    elif words.argues and draft.paragraph == words.paragraph and scope.delimited:
        return False
    passing = hypothesis.narrows or not scope.delimited
    return (hypothesis.used and passing) or (hypothesis.argued and hypothesis.supposed and not words.comments)


def _is_within_reach(hypothesis: _Hypothesis, words: Note) -> bool:
    if hypothesis.statement.defines and not (hypothesis.narrows or hypothesis.draft.cue is Cue.ASSUME):
        return False
    # A solution argues from what its exercise supposes, as a proof does from its theorem.
    proof = next((scope for scope in words.scope.outwards() if scope.kind is ScopeKind.PROOF), None)
    argued_from = proof is not None and proof not in hypothesis.statement.scope.outwards()
    reached = words.reach >= (Reach.USED if hypothesis.used else Reach.HYPOTHESES)
    return reached and (Class.ABOUT_HYPOTHESES in words.classes or not argued_from)


def _is_disclaimed(hypothesis: _Hypothesis, words: Note) -> bool:
    """To drop one property may be to drop a stronger one, as i.i.d. or strongly convex is."""
    if words.disclaims == "independent":
        return any(isinstance(node, Independent | IndependentFamily) for node in walk(*hypothesis.statement.givens))
    return bool(words.disclaims) and r"\text" in hypothesis.statement.source


def _is_of_a_distribution(formula: Formula) -> bool:
    return any(isinstance(node, Expect | Distributional) for node in walk(unfold(formula)))


def _home(scope: Scope) -> Scope:
    return next(each for each in scope.outwards() if each.kind is not ScopeKind.SUPPOSITION)


def _outermost(scope: Scope) -> Scope:
    return list(scope.outwards())[-1]


def _numbers(statement: Statement, *, indices: bool = False) -> frozenset[str]:
    """The symbols that a hypothesis restricts. It restricts no letter for all values of which it holds."""
    letters = {letter for given in statement.givens for letter in given.free}
    if indices:
        return frozenset(letter.name for letter in letters)
    counters = {letter.name for letter in letters if letter.sort is Sort.INTEGER}
    return symbol_names(*statement.givens) - counters or frozenset(counters)


def _sets_a_value(formula: Formula | None) -> bool:
    if not isinstance(formula, Rel) or formula.op != "=":
        return False
    return isinstance(formula.lhs, Sym) and not formula.lhs.args and not symbol_names(formula.rhs)


def _excludes(bound: Rel, letter: Term, value: Num) -> bool:
    left, right = (value if side is letter else side for side in (bound.lhs, bound.rhs))
    return isinstance(left, Num) and isinstance(right, Num) and not _ORDERS[bound.op](left.value, right.value)


def _letter_set(formula: Formula | None) -> Sym | None:
    """The left side of an equation that gives a symbol, or each entry of a vector, its value."""
    while isinstance(formula, Forall):
        formula = formula.body
    return formula.lhs if isinstance(formula, Rel) and formula.op == "=" and isinstance(formula.lhs, Sym) else None


def _bound_alike(first: Formula | None, second: Formula | None) -> bool:
    """Whether both bound one symbol from the same side, so that the second may be meant to replace the first."""

    def side(formula: Formula | None) -> tuple[Sym, bool] | None:
        if not isinstance(formula, Rel) or formula.op not in _UPPER:
            return None
        if isinstance(formula.lhs, Sym):
            return formula.lhs, _UPPER[formula.op]
        return (formula.rhs, not _UPPER[formula.op]) if isinstance(formula.rhs, Sym) else None

    return side(first) is not None and side(first) == side(second)
