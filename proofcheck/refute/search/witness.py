"""Confirming a witness that someone proposes, for the claims that no search would refute."""

from dataclasses import replace
from functools import partial

from proofcheck.refute.confirm import confirm
from proofcheck.refute.counterexample import Counterexample
from proofcheck.refute.exact.all_indices import Proves
from proofcheck.refute.exact.errors import Rejected
from proofcheck.refute.exact.model import Assigned, Model
from proofcheck.refute.problem import prepare
from proofcheck.refute.search.schedule import Effort, has_instance
from proofcheck.refute.search.sequence_tails import with_tails
from proofcheck.terms import Claim, Sym, Term


def confirm_witness(claim: Claim, model: Model, *, proves: Proves) -> Counterexample:
    """The counterexample that a model is. Raises `Rejected`, which names the given or goal at fault.

    The model may leave out the symbols that the givens define, and the tails of sequences.
    """
    problem = prepare(claim)
    for group in problem.apart:
        if group.interpreted and not has_instance(group, proves):
            raise Rejected("no values were found that meet it", group.givens[0])
    stated = {key.name for key in model.values if isinstance(key, Sym) and all(arg.free for arg in key.args)}
    defined: dict[Term, Assigned] = dict(
        definition.rule for name, definition in problem.definitions.items() if name not in stated
    )
    completed = replace(model, values={**defined, **model.values})
    return with_tails(problem, completed, partial(confirm, proves=proves), Effort.THOROUGH.value.tails)
