"""The full strategy: every lemma, rewriter and tactic, cheapest first."""

from proofcheck.prove import (
    basic,
    chaining,
    elementary,
    expectations,
    extremes,
    induction,
    inequalities,
    lemmas,
    pointwise,
    signs,
    sums,
)
from proofcheck.prove.context import Strategy

FULL = Strategy(
    lemmas=(signs.operator_signs, elementary.elementary_signs),
    rewriters=(
        sums.last_terms,
        sums.one_term,
        sums.swapped,
        expectations.iterated,
        expectations.independent_parts,
        expectations.first_member,
    ),
    late_rewriters=(expectations.through_condition,),
    tactics=(
        basic.directly,
        basic.both_ways,
        sums.aligning_ranges,
        lemmas.by_lemma,
        extremes.opening_upper_bounds,
        pointwise.pointwise,
        extremes.by_witnesses,
        inequalities.by_standard_inequalities,
        extremes.choosing_lower_bounds,
        induction.by_induction,
        chaining.through_a_fact,
        chaining.by_cases,
        basic.at_length,
    ),
)
