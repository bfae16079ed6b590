"""The notation of Markov decision processes: a mean over one step, the return, and the operators of a policy."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofcheck.library.language import Scope
from proofcheck.library.rows import notion
from proofcheck.reading.formula.meaning.algebra import linear, maps
from proofcheck.reading.formula.meaning.analysis import masses
from proofcheck.reading.formula.meaning.parser import Parser
from proofcheck.reading.formula.meaning.standard.meanings import (
    StandardMeaning,
    needing,
    runs_over_all_values,
    value_of,
)
from proofcheck.reading.formula.symbols.table import Shape
from proofcheck.terms import (
    ALL,
    Big,
    Call,
    Expect,
    Measure,
    Node,
    Opaque,
    Rel,
    Sort,
    Sym,
    Term,
    add,
    call,
    map_children,
    mul,
    walk,
)
from proofcheck.terms.latex import to_latex
from proofcheck.terms.vectors import COLUMN_OF_ONES, ROWS, ShapeError, is_derived, origin_of

_CONDITION = re.compile(r"S_(\w)=s(,A_\1=a)?")
_DYNAMICS = {r"p(s',r\mids,a)": ("s'", "r"), r"p(s'\mids,a)": ("s'",), r"P(s'\mids,a)": ("s'",)}
_TRANSITIONS = re.compile(r"\{*P\}*[_^]\{?\\pi")
_BELLMAN = re.compile(r"(?:\\mathcal)?T(?:[_^](\\pi(?:'|_\w|\^\*)?|\*))?(?:\(\\cdot\))?")
_VALUE = re.compile(r"[vVqQ][_^](\\pi(?:'|_\w|\^\*)?|\*)(?:\([\\cdot,]*\))?")
_POLICY = r"\pi(a\mids)"


def _spelt(node: Node) -> str:
    return re.sub(r"[{} ]", "", to_latex(node))


def one_step(parser: Parser, relation: Node) -> Iterator[StandardMeaning]:
    """A mean given the state is a sum over what happens next, against the weights that the relation has beside it."""
    nodes = list(walk(relation)) if isinstance(relation, Rel) else []
    for mean in (node for node in nodes if isinstance(node, Expect) and node.given):
        *policy, condition = mean.given
        found = _CONDITION.fullmatch(_spelt(condition)) if isinstance(condition, Measure) else None
        if found is None or [_spelt(each) for each in policy] not in ([], [r"_\pi"]):
            continue
        weights = {_spelt(node): node for node in nodes if isinstance(node, Sym | Opaque) and node.args}
        dynamics = next((each for each in _DYNAMICS if each in weights), "")
        letters = (*([] if found[2] else ["a"]), *_DYNAMICS.get(dynamics, ()))
        needed = [dynamics] if found[2] else [_POLICY, dynamics]
        sums = {_spelt(node.index): node for node in nodes if isinstance(node, Big) and node.op == "sum"}
        if not (weights.keys() >= set(needed) and sums.keys() >= set(letters)):
            continue
        operators = [sums[letter] for letter in letters]
        values: dict[str, Term] = {_spelt(node): node for node in nodes if isinstance(node, Sym) and not node.args}
        values |= {letter: value_of(operator) for letter, operator in zip(letters, operators, strict=True)}
        now = found[1]
        drawn = {f"S_{now}": "s", f"A_{now}": "a", f"S_{now}+1": "s'", f"R_{now}+1": "r"}
        known = {name: values[letter] for name, letter in drawn.items() if letter in ("s", "a", *letters)}
        total = mul(*(weights[each] for each in needed), _put_in(mean.body, known))
        for operator in reversed(operators):
            total = replace(operator, body=total)
        whole = all(runs_over_all_values(parser.table, operator) for operator in operators)
        if whole and not total.varies and total.free <= relation.free:
            yield needing(dynamics[0], "gives the dynamics of the decision process", Rel("=", mean, total))


def _put_in(term: Term, values: dict[str, Term]) -> Term:
    if isinstance(term, Sym) and (value := values.get(_spelt(term))):
        return value
    return term if isinstance(term, Expect) else map_children(term, lambda child: _put_in(child, values))


def discounted_return(parser: Parser, relation: Node) -> Iterator[StandardMeaning]:
    """Where a relation has the returns from two times in a row, the reward between them and a discount."""
    symbols = [node for node in walk(relation) if isinstance(node, Sym)] if isinstance(relation, Rel) else []
    if any(symbol.name == "G" for symbol in symbols):
        named = {_spelt(symbol): symbol for symbol in symbols}
        now, later, reward, discount = map(named.get, ("G_t", "G_t+1", "R_t+1", r"\gamma"))
        if now and later and reward and discount and now.varies == (later.varies or reward.varies):
            yield needing("G_t", "is the discounted return", Rel("=", now, add(reward, mul(discount, later))))


def transition_matrix(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """A matrix P that is labelled with a policy is stochastic."""

    def is_labelled(matrix: Node) -> bool:
        return isinstance(matrix, Sym) and matrix.sort is Sort.MATRIX and _TRANSITIONS.match(matrix.name) is not None

    matrices = list(filter(is_labelled, walk(node.children[0]))) if isinstance(node, Call) and node.children else []
    if matrices and isinstance(matrix := matrices[0], Sym) and not masses.is_declared_stochastic(parser.table, matrix):
        facts = list(masses.averaging(node, is_labelled))
        facts += (
            [Rel("=", call("matmul", matrix, COLUMN_OF_ONES), COLUMN_OF_ONES), Rel(">=", *ROWS[::-1])] if facts else []
        )
        yield from (StandardMeaning(masses.is_stochastic(matrix), fact) for fact in facts)


def bellman_operator(parser: Parser, node: Node) -> Iterator[StandardMeaning]:
    """It is monotone and a contraction, `T_\\pi` fixes `v^\\pi`, and T fixes `v^*`."""
    table = parser.table
    shape = table.shapes.get(origin_of(node.name)) if isinstance(node, Sym) and is_derived(node) else None
    if not (isinstance(node, Sym) and shape and shape.name in table.bellman_operators):
        return
    points, value = maps.space(parser, maps.point(parser, shape.name)), node.args[-1]
    labels = node.args[node.name.endswith("^{#}") :][: shape.subscripts]
    operator, scope = table.symbol(shape.name, labels, (ALL,)), Scope({}, {}, points)
    facts = [scope.said(notion("order_preserving"), [operator])]
    if Shape(r"\gamma") in table.seen:
        facts.append(scope.said(notion("sup_contraction"), [operator, table.symbol(r"\gamma")]))
    own, of = _BELLMAN.fullmatch(_spelt(operator)), _VALUE.fullmatch(_spelt(value))
    if own and of and (own[1] or "*") == of[1]:
        with suppress(ShapeError):
            facts.append(linear.relate(parser, "=", points.image(operator, value), value))
    yield from (needing(shape.name, "is a Bellman operator", fact) for fact in facts)
