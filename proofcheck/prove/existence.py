"""The conditions that a series or integral converges, a derivative exists, or an expectation is finite."""

from contextlib import suppress

from proofcheck.kernel.rules import derivatives
from proofcheck.kernel.rules.integrability import by_name
from proofcheck.kernel.sorts import is_series
from proofcheck.kernel.theorem import RuleError, Theorem, separate
from proofcheck.prove.calculus.differentiation import derivative_law, domain_of
from proofcheck.prove.calculus.integration import integral_exists
from proofcheck.prove.engine.context import Context
from proofcheck.prove.probability import integrability
from proofcheck.prove.sums import convergence
from proofcheck.terms import INF, Big, Derivative, Expect, Extended, Formula, Not, Rel, Term, substitute


def _subject(condition: Formula) -> Term | None:
    return condition.lhs if isinstance(condition, Rel) and condition.op == "<" and condition.rhs is INF else None


def is_existence(condition: Formula) -> bool:
    return _subject(condition) is not None


def show_existence(context: Context, condition: Formula) -> Theorem | None:
    with suppress(RuleError):
        match term := _subject(condition):
            case Big() if is_series(term):
                return convergence.converges(context, term)
            case Big("integral"):
                return integral_exists(context, term)
            case Expect():
                return integrability.has_mean(context, term)
            case Derivative():
                return (law := derivative_law(context, term)) and separate(law)[-1]
            case Extended():
                return _through_its_value(context, term)
    return None


def _through_its_value(context: Context, name: Extended) -> Theorem | None:
    for theorem in context.known:
        match theorem.conclusion:
            case Rel("=", lhs, rhs) if name in (lhs, rhs) and theorem.hypotheses == {theorem.conclusion}:
                if proof := context.detach(by_name(theorem, name)):
                    return proof
    return None


def plainer(context: Context, condition: Formula) -> list[Formula]:
    """Conditions that an author would state instead, such as |q| < 1. Whether they are enough is not yet known."""
    found: list[Formula] = []
    with suppress(RuleError):
        match term := _subject(condition):
            case Big() if is_series(term):
                found = convergence.plain_conditions(context, term)
            case Derivative(index, point, body):
                found = [*domain_of(context, substitute(body, {index: point}))]
                found = found or derivatives.slope(body, index, point)[0]
    found = [need for need in dict.fromkeys(found) if not context.shows(need)]
    return [] if condition in found or any(context.shows(Not(need)) for need in found) else found
