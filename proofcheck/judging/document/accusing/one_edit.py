"""The commonest sign of a slip: one small edit makes the step true, under all its premises or under a few."""

from dataclasses import replace

from proofcheck.judging.advice.free_values import freed, restored, with_free_values
from proofcheck.judging.advice.near_misses import Latitude, NearMiss, near_miss, relates
from proofcheck.judging.advice.sieve import at_one_entry, sieve_for
from proofcheck.judging.advice.variants import REVERSED
from proofcheck.judging.document.accusing.chains import inner_rows
from proofcheck.judging.document.accusing.focus import in_focus
from proofcheck.judging.document.accusing.grounds import Grounds, Slip
from proofcheck.judging.document.accusing.usual_signs import with_usual_signs
from proofcheck.judging.document.obstacles import opaque_in
from proofcheck.prove.engine.relevance import marks
from proofcheck.prove.shapes import is_equation
from proofcheck.refute.definitions import peel
from proofcheck.terms import (
    INF,
    Big,
    Claim,
    Formula,
    Rel,
    Sym,
    Term,
    symbol_names,
    walk,
)


def one_edit_away(grounds: Grounds, *, closed: bool) -> Slip | None:
    """A step is `closed` if nothing shows that the text says more of its symbols than was read."""
    tried: list[Formula] = []
    found = _under_all(grounds, tried, closed=closed)
    return found if found and found.repair else _under_a_few(grounds, had_candidates=bool(tried)) or found


def _under_all(grounds: Grounds, tried: list[Formula], *, closed: bool) -> Slip | None:
    """The edits for which a proof is sought are added to `tried`."""
    claims = [at_one_entry(each) for each in ((grounds.sure,) if grounds.is_another_setting else _claims(grounds))]
    goal = claims[0].goal

    def proves(edit: Formula) -> bool:
        """Only the likeliest edit is worth more than a hasty search."""
        tried.append(edit)
        return any(grounds.holds(replace(claim, goal=restored(edit, goal)), len(tried) > 1) for claim in claims)

    found = near_miss(freed(goal), grounds.sieve, proves, Latitude(closed, _strays(grounds), _bounds(grounds, goal)))
    if found is None or (grounds.document.answer and not found.is_proved):
        return None
    # Lines that are only possible may tie two symbols in a way that the author does not mean here.
    rewrites = not closed and marks(found.goal) != marks(freed(goal))
    if found.is_exact and (rewrites or not found.is_proved) and not _is_identity(grounds, found.goal):
        return None
    if not closed and _is_a_further_statement(grounds, found):
        return None
    sign = "one small edit makes it " + ("true" if found.is_proved else "hold at every point that was tried")
    return Slip(sign, restored(found.goal, goal) if found.is_proved else None, found.is_exact)


def _under_a_few(grounds: Grounds, *, had_candidates: bool) -> Slip | None:
    body, sampled = peel(grounds.around.goal)[1], grounds.sieve
    if not isinstance(body, Rel) or (body.op != "=" and (grounds.seems_true or grounds.document.answer)):
        return None
    focus = _focus(grounds, body)
    claim = at_one_entry(focus)
    # What fails at every edit under some premises does so under fewer as well.
    is_fewer = all(freed(each) in sampled.claim.givens or not relates(each) for each in focus.givens)
    if is_fewer and sampled.screen.sees_failure and not had_candidates:
        return None
    goal, sure = claim.goal, set(at_one_entry(grounds.sure).givens)

    def proves(edit: Formula) -> bool:
        choices = dict.fromkeys((tuple(each for each in claim.givens if each in sure), claim.givens))
        return any(grounds.holds(replace(claim, goal=restored(edit, goal), givens=givens)) for givens in choices)

    latitude = Latitude(False, _strays(grounds), _bounds(grounds, goal))
    sieve = sieve_for(with_free_values(focus))
    unmet = (each for each in sure.intersection(claim.givens) if freed(each) not in sieve.claim.givens)
    found = near_miss(freed(goal), sieve, proves, latitude) if all(map(opaque_in, unmet)) else None
    if not (found and found.is_proved) or _is_a_further_statement(grounds, found) or grounds.holds(grounds.wider):
        return None
    return Slip("one small edit makes it true", restored(found.goal, goal), found.is_exact, focus)


def _focus(grounds: Grounds, goal: Rel) -> Claim:
    left, right = (symbol_names(side) for side in goal.children)
    named = [fact for fact in grounds.around.tied if fact.defines in left ^ right]
    named = [fact for fact in named if fact.names <= left | right] or named
    definitions = [each for fact in named for each in fact.formulas if each in grounds.sure.givens]
    # A premise that is not sure cannot tell against a step that the sure ones seem to give.
    is_given = grounds.seems_true and not sieve_for(with_free_values(grounds.sure)).screen.sees_failure
    pooled = replace(grounds.offered, givens=(*grounds.offered.givens, *grounds.wider.givens))
    whole = grounds.sure if is_given or grounds.is_another_setting or grounds.document.answer else pooled
    return with_usual_signs(in_focus(whole, definitions, grounds.sure.givens), grounds.around.unranged)


def _bounds(grounds: Grounds, goal: Formula) -> list[Term]:
    if not isinstance(goal, Rel) or goal.op not in REVERSED:
        return []
    lines = (peel(each)[1] for each in (*grounds.wider.givens, *grounds.wider.lemmas))
    return [freed(line.rhs) for line in lines if isinstance(line, Rel) and (line.op, line.lhs) == (goal.op, goal.lhs)]


def _is_a_further_statement(grounds: Grounds, found: NearMiss) -> bool:
    """Whether a step that stands alone may be meant to differ from the earlier line that its edit comes to.

    It may give a name a new formula, be the other half of an equality, or be one more condition on unknowns.
    """
    statement, edit = grounds.around.statement, found.goal
    if statement.before or statement.continued:
        return False
    earlier = [node for node in walk(*grounds.wider.givens, *grounds.wider.lemmas) if isinstance(node, Rel)]
    if edit.op == "=":
        given = (node.rhs for node in walk(*grounds.wider.givens) if isinstance(node, Rel) and node.op == "=")
        return isinstance(edit.lhs, Sym) and edit.rhs in given
    if Rel(REVERSED[edit.op], edit.lhs, edit.rhs) is freed(peel(grounds.around.goal)[1]):
        return any(freed(each) in (edit, Rel(REVERSED[edit.op], edit.rhs, edit.lhs)) for each in earlier)
    return not found.is_exact and symbol_names(grounds.around.goal) <= grounds.around.undeclared


def _claims(grounds: Grounds) -> list[Claim]:
    """A search among few premises finds what one among many misses, so the step's own are tried first."""
    own = symbol_names(grounds.around.goal)
    close = tuple(given for given in grounds.wider.givens if len(symbol_names(given) - own) <= 1)
    return [
        with_usual_signs(each, grounds.around.unranged)
        for each in (replace(grounds.wider, givens=close, lemmas=()), grounds.wider)
    ]


def _is_identity(grounds: Grounds, edit: Rel) -> bool:
    """Undecided lines may be misread, and samples cut a series short and give all inner sums one length.

    Each of these can make two terms agree that should not.
    """
    sieve = sieve_for(with_free_values(grounds.sure))
    sums = [node for node in walk(edit, *sieve.claim.givens) if isinstance(node, Big)]
    endless = any(each.upper is INF and symbol_names(each.body) & sieve.claim.domains.keys() for each in sums)
    ragged = any(isinstance(each.upper, Sym) and each.upper.args for each in sums)
    return not (endless or ragged) and bool(sieve.plausible([edit]))


def _strays(grounds: Grounds) -> frozenset[str]:
    """The letters that one inner row brings in among others, that the next drops, and that no equation has."""
    equated = symbol_names(*(each for each in grounds.sure.givens if is_equation(peel(each)[1])))
    rows = ((symbol_names(row.before.rhs), symbol_names(row.span)) for row in inner_rows(grounds.around.statement))
    return frozenset().union(*(own - ends for own, ends in rows if len(own & ends) > len(own - ends))) - equated
