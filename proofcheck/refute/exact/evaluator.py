"""The exact value of a term, and the truth of a formula, in a finite model."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import product as combinations
from typing import TypeGuard

from proofcheck.refute.exact import calculus, distributions
from proofcheck.refute.exact.errors import Undecided, Undefined
from proofcheck.refute.exact.functions import (
    HALF_TURN,
    E,
    Truth,
    apply,
    compare,
    divide,
    every,
    negation,
    power,
    some,
    whole,
)
from proofcheck.refute.exact.model import Assigned, Model, Scope
from proofcheck.refute.exact.tables import Family, families
from proofcheck.refute.exact.values import (
    ANY_SIGN,
    Signs,
    Symbolic,
    Value,
    as_term,
    atom,
    is_integer,
    product,
    signs,
    total,
)
from proofcheck.terms import (
    ALL,
    EULER,
    INF,
    NEG_INF,
    PI,
    Add,
    And,
    Big,
    Call,
    Derivative,
    Determined,
    Div,
    Domains,
    Expect,
    Forall,
    Formula,
    If,
    Implies,
    Independent,
    IndependentFamily,
    IsInteger,
    Mul,
    Neg,
    Node,
    Not,
    Notation,
    Num,
    Or,
    Pow,
    Rel,
    Size,
    Sort,
    Sym,
    Term,
    conjuncts,
    fresh,
    provided,
)

# About half a second of evaluation.
MAX_STEPS = 150_000
# A longer sum is enclosed and not added up: the 500th harmonic number already has over 200 digits.
MAX_SUMMANDS = 500
# A recurrence is worked out this many steps at a time, which keeps Python's stack short.
STRIDE = 16


def evaluate(term: Term, model: Model, domains: Domains | None = None, outcome: int | None = None) -> Value:
    """The value of a term; of a random one, at `outcome`. Raises `Undefined` or `Undecided`."""
    evaluator = Evaluator(model, domains or {})
    with evaluator.settled():
        return evaluator.value(term, {}, outcome)


def holds(formula: Formula, model: Model, domains: Domains | None = None) -> bool:
    """Whether a formula is true almost surely. Raises `Undefined` or `Undecided`."""
    evaluator = Evaluator(model, domains or {})
    with evaluator.settled():
        truth = evaluator.surely(formula, {})
    if not isinstance(truth, bool):
        raise Undecided("the two sides could not be told apart")
    return truth


class Evaluator:
    """Evaluation in one model, in which the symbols in `unknowns` may stay symbolic.

    Every result is right provided that the formulas gathered in `conditions` hold.
    """

    def __init__(self, model: Model, domains: Domains, unknowns: Mapping[Sym, Value] | None = None) -> None:
        self.model, self.domains = model, domains
        self.families = families(model)
        self.unknowns = dict(unknowns or {})
        self.conditions: list[Formula] = []
        self._assumed: list[Formula] = []
        self._known: dict[tuple[object, ...], Value] = {}
        self._steps = 0
        self.weights: dict[int, Value] = {}
        for outcome, probability in enumerate(model.probabilities):
            if (weight := self._assigned(probability, {}, None)) != 0:
                self.require(compare(">", weight))
                self.weights[outcome] = weight
        self.require(compare("=", total(self.weights.values()), Fraction(1)))

    def require(self, condition: Truth) -> None:
        if condition is False:
            raise (Undecided if self._assumed else Undefined)("a term is outside its domain")
        if condition is not True and not any(condition in conjuncts(fact) for fact in self._assumed):
            self.conditions.append(provided(self._assumed, condition))

    @contextmanager
    def settled(self) -> Iterator[None]:
        """A block that must leave no condition open."""
        try:
            yield
        except RecursionError:
            raise Undecided("a definition is circular, or too deep") from None
        if self.conditions:
            raise Undecided("a term may be outside its domain")

    @contextmanager
    def assuming(self, truth: Truth) -> Iterator[None]:
        """A block whose terms need only be defined where `truth` holds."""
        depth = len(self._assumed)
        self._assumed.extend([] if isinstance(truth, bool) else [truth])
        try:
            yield
        finally:
            del self._assumed[depth:]

    @contextmanager
    def unknown(self, like: Sym, known: Signs = ANY_SIGN) -> Iterator[Symbolic]:
        """A new symbol that, within the block, stands for any number of its sort with one of these signs."""
        symbol = fresh(Sym(like.name, sort=like.sort), *self.unknowns, *self.model.values)
        self.unknowns[symbol] = value = atom(symbol, known, integer=like.sort is Sort.INTEGER)
        try:
            yield value
        finally:
            del self.unknowns[symbol]

    def outcomes(self, node: Node) -> Sequence[int | None]:
        return list(self.weights) if node.varies else [None]

    def surely(self, formula: Formula, scope: Scope) -> Truth:
        return every(self.truth(formula, scope, outcome) for outcome in self.outcomes(formula))

    def value(self, term: Term, scope: Scope, outcome: int | None) -> Value:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise Undecided(f"exact evaluation takes more than {MAX_STEPS} steps")
        match term:
            case Num(number):
                return number
            case Sym(_, args) if args:
                return self.entry(term, tuple([self.value(arg, scope, outcome) for arg in args]), outcome)
            case Sym() if term in scope:
                return scope[term]
            case Sym() if term in self.unknowns:
                return self.unknowns[term]
            case Add(terms):
                return total([self.value(part, scope, outcome) for part in terms])
            case Mul(factors):
                return product([self.value(part, scope, outcome) for part in factors])
            case Neg(arg):
                return -self.value(arg, scope, outcome)
            case Div(top, bottom):
                return divide(self.value(top, scope, outcome), self.value(bottom, scope, outcome), self.require)
            case Pow(base, exponent):
                return power(self.value(base, scope, outcome), self.value(exponent, scope, outcome), self.require)
            case Call(function, args):
                return apply(function, [self.value(arg, scope, outcome) for arg in args], self.require)
        outcome = outcome if term.varies else None
        key = (term, outcome, *[scope.get(variable) for variable in term.free])
        return self._known[key] if key in self._known else self._keep(key, self._compound(term, scope, outcome))

    def truth(self, formula: Formula, scope: Scope, outcome: int | None) -> Truth:
        """Every part must be defined, but for those of an `Or` that holds, and what follows a false premise."""
        match formula:
            case Rel("<" | "<=", finite, _) if formula.rhs is INF:
                self.value(finite, scope, outcome)
                return True
            case Rel(op, lhs, rhs):
                return compare(op, self.value(lhs, scope, outcome), self.value(rhs, scope, outcome))
            case And(parts):
                return every(self.truth(part, scope, outcome) for part in parts)
            case Or(parts):
                return self._some_case(parts, scope, outcome)
            case Not(arg):
                return negation(self.truth(arg, scope, outcome))
            case Implies(premise, conclusion):
                if (met := self.truth(premise, scope, outcome)) is False:
                    return True
                with self.assuming(met):
                    return some([negation(met), self.truth(conclusion, scope, outcome)])
            case IsInteger(arg):
                return whole(self.value(arg, scope, outcome))
            case Forall(index, lower, upper, body) if index.sort is Sort.INTEGER:
                points = self.indices(lower, upper, scope, outcome)
                return every(self.truth(body, {**scope, index: point}, outcome) for point in points)
            case Independent(members, identical):
                return distributions.independent([self.vector([m], scope) for m in members], self.weights, identical)
            case IndependentFamily(identical, index, lower, upper, body):
                vectors = [self.vector([body], {**scope, index: i}) for i in self.indices(lower, upper, scope, None)]
                return distributions.independent(vectors, self.weights, identical)
            case Determined(term, by):
                return distributions.determined(self.vector([term], scope), self.vector(by, scope))
        raise Undecided("a formula has no finite check")

    def _some_case(self, cases: Sequence[Formula], scope: Scope, outcome: int | None) -> Truth:
        truths: list[Truth] = []
        undefined: Undefined | None = None
        for case in cases:
            try:
                truths.append(self.truth(case, scope, outcome))
            except Undefined as error:
                undefined = error
        if undefined and some(truths) is not True:
            raise undefined
        return some(truths)

    def indices(self, lower: Term, upper: Term, scope: Scope, outcome: int | None) -> list[Fraction]:
        if lower is NEG_INF or upper is INF:
            raise Undecided("a range is infinite")
        first, last = self.value(lower, scope, outcome), self.value(upper, scope, outcome)
        self.require(every([whole(first), whole(last)]))
        if not (isinstance(first, Fraction) and isinstance(last, Fraction) and last - first < MAX_STEPS // 10):
            raise Undecided("a range is too long")
        return [Fraction(point) for point in range(int(first), int(last) + 1)]

    def vector(self, terms: Sequence[Term], scope: Scope) -> distributions.Vector:
        """The values of some terms at each outcome, with `ALL` standing for every index of its slot."""
        return {at: tuple(value for term in terms for value in self._spread(term, scope, at)) for at in self.weights}

    def entry(self, symbol: Sym, args: tuple[Value, ...], outcome: int | None) -> Value:
        outcome = outcome if symbol.random else None
        key = (symbol.name, outcome, args)
        if key in self._known:
            return self._known[key]
        for arg, slot in zip(args, self.domains.get(symbol.name, ()), strict=False):
            if slot is not None:
                self.require(whole(arg))
                self.require(slot[0] is NEG_INF or compare(">=", arg, self.value(slot[0], {}, None)))
                self.require(slot[1] is INF or compare("<=", arg, self.value(slot[1], {}, None)))
        if symbol.name not in self.families:
            raise Undecided(f"{symbol.name} has no value")
        return self._keep(key, self._of_sort(symbol, self._look_up(symbol, self.families[symbol.name], args, outcome)))

    def entries_read(self) -> dict[str, list[tuple[Value, ...]]]:
        """For each family, the arguments at which it has been evaluated so far."""
        found: dict[str, list[tuple[Value, ...]]] = {}
        for key in self._known:
            if isinstance(key[0], str) and isinstance(key[2], tuple):
                found.setdefault(key[0], []).append(key[2])
        return found

    def _look_up(self, symbol: Sym, family: Family, args: tuple[Value, ...], outcome: int | None) -> Value:
        if symbol.name in self.model.held:
            args = family.clamped(args, self.domains.get(symbol.name, ()))
        if args in family.table:
            return self._assigned(family.table[args], {}, outcome)
        if family.rule is None or symbol.name in self.model.copied or not family.excludes(args):
            raise Undecided(f"an entry of {symbol.name} has no value")
        if family.recursive and not self._unfolds(args):
            raise Undecided(f"{symbol.name} has no closed form")
        for slot, arg in enumerate(args) if family.recursive and family.table else ():
            if isinstance(arg, Fraction) and arg > family.last[slot] + STRIDE:
                self.entry(symbol, (*args[:slot], arg - STRIDE, *args[slot + 1 :]), outcome)
        return self._assigned(family.rule, dict(zip(family.parameters, args, strict=True)), outcome)

    def _unfolds(self, args: tuple[Value, ...]) -> bool:
        """Whether following a recurrence down from this entry comes to an end."""
        return all(isinstance(arg, Fraction) for arg in args)

    def _keep(self, key: tuple[object, ...], value: Value) -> Value:
        # Under an assumption its conditions were only half recorded, so the value must be worked out again elsewhere.
        if not self._assumed:
            self._known[key] = value
        return value

    def _of_sort(self, symbol: Sym, value: Value) -> Value:
        if symbol.sort is Sort.MATRIX:
            raise Undecided("matrices have no finite model")
        self.require(symbol.sort is not Sort.INTEGER or whole(value))
        return value

    def _assigned(self, assigned: Assigned, scope: Scope, outcome: int | None) -> Value:
        if isinstance(assigned, tuple):
            if outcome is None or len(assigned) != len(self.model.probabilities):
                raise Undecided("only a random symbol takes a list of values, one for each outcome")
            assigned = assigned[outcome]
        if isinstance(assigned, Term):
            return self.value(assigned, scope, outcome)
        return Fraction(assigned) if isinstance(assigned, int) else assigned

    def _compound(self, term: Term, scope: Scope, outcome: int | None) -> Value:
        match term:
            case Sym() | Size() if term not in self.model.values:
                raise Undecided(f"{term.name} has no value")
            case Sym():
                return self._of_sort(term, self._assigned(self.model.values[term], {}, outcome))
            case Size():
                size = self._assigned(self.model.values[term], {}, None)
                self.require(every([whole(size), compare(">", size)]))
                return size
            case If(condition, then, otherwise):
                met = self.truth(condition, scope, outcome)
                if isinstance(met, bool):
                    return self.value(then if met else otherwise, scope, outcome)
                with self.assuming(met):
                    first = self.value(then, scope, outcome)
                with self.assuming(negation(met)):
                    second = self.value(otherwise, scope, outcome)
                return atom(If(met, as_term(first), as_term(second)), signs(first) | signs(second))
            case Expect(body, given):
                values = {at: self.value(body, scope, at) for at in self.weights}
                return distributions.mean(values, self.vector(given, scope), self.weights, outcome)
            case Big():
                return self._big(term, scope, outcome)
            case Derivative():
                return calculus.derivative(self, term, scope, outcome)
            case Notation(meaning=meaning):
                return self.value(meaning, scope, outcome)
        if term is EULER or term is PI:
            return E if term is EULER else HALF_TURN
        raise Undecided("a term has no finite model")

    def _big(self, term: Big, scope: Scope, outcome: int | None) -> Value:
        if term.op == "integral":
            return calculus.integral(self, term, scope, outcome)
        if term.op == "sum" and term.lower is not NEG_INF:
            first = self.value(term.lower, scope, outcome)
            last = None if term.upper is INF else self.value(term.upper, scope, outcome)
            if _integer(first) and (last is None or _is_far(last, first)):
                return calculus.series(self, term, scope, outcome, first, last)
        points = self.indices(term.lower, term.upper, scope, outcome)
        values = [self.value(term.body, {**scope, term.index: point}, outcome) for point in points]
        if term.op == "sum" or term.op == "prod":
            return total(values) if term.op == "sum" else product(values)
        self.require(bool(values))
        extreme = apply("max" if term.op.endswith("max") else "min", values, self.require)
        if not term.op.startswith("arg"):
            return extreme
        for point, value in zip(points, values, strict=True):
            if (attained := compare("=", value, extreme)) is not False:
                if attained is True:
                    return point
                break
        raise Undecided("the place of an extreme is not known")

    def _spread(self, term: Term, scope: Scope, outcome: int) -> list[Value]:
        if not (isinstance(term, Sym) and ALL in term.args):
            return [self.value(term, scope, outcome)]
        choices: list[Sequence[Value]] = []
        for arg, slot in zip(term.args, self.domains.get(term.name) or [None] * len(term.args), strict=True):
            if arg is ALL and slot is None:
                raise Undecided("a range is infinite")
            choices.append(self.indices(*slot, {}, None) if slot and arg is ALL else [self.value(arg, scope, outcome)])
        return [self.entry(term, args, outcome) for args in combinations(*choices)]


def _is_far(last: Value, first: Fraction) -> bool:
    return is_integer(last) and (isinstance(last, Symbolic) or last - first > MAX_SUMMANDS)


def _integer(value: Value) -> TypeGuard[Fraction]:
    return isinstance(value, Fraction) and value.denominator == 1
