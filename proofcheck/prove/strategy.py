"""The full strategy: every lemma, rewriter and tactic, cheapest first."""

from proofcheck.prove import standard_inequalities
from proofcheck.prove.algebra import (
    basic,
    chaining,
    elementary,
    extremes,
    induction,
    lemmas,
    matrix_equations,
    polynomials,
    recurrences,
    roots,
    signs,
    trigonometry,
)
from proofcheck.prove.averages import cauchy_schwarz, jensen, pointwise, weighted_means
from proofcheck.prove.calculus import tactics as calculus
from proofcheck.prove.engine.context import Strategy
from proofcheck.prove.existence import show_existence
from proofcheck.prove.probability import expectations, tail_bounds
from proofcheck.prove.probability.measurability import show_determined
from proofcheck.prove.scalar.search import by_analysis, by_analysis_of_roots
from proofcheck.prove.sums import binomial_sums, closed_forms, products, ranges, series, sum_bounds

FULL = Strategy(
    spares_mentioned=True,
    conditions=(show_determined, show_existence),
    lemmas=(
        signs.operator_signs,
        series.series_signs,
        sum_bounds.discounted_sums,
        products.product_sizes,
        calculus.gamma_sign,
        elementary.elementary_signs,
        elementary.constant_bounds,
        trigonometry.angle_facts,
    ),
    rewriters=(
        closed_forms.closed_form,
        products.product_of_integers,
        calculus.calculus_value,
        matrix_equations.known_product,
        elementary.factorials,
        trigonometry.angles,
        ranges.last_terms,
        ranges.one_term,
        ranges.swapped,
        expectations.iterated,
        expectations.independent_parts,
        expectations.first_member,
        products.mean_of_product,
    ),
    late_rewriters=(expectations.through_condition,),
    tactics=(
        trigonometry.by_pythagoras,
        sum_bounds.by_integral_at_once,
        by_analysis,
        basic.directly,
        induction.by_stated_step,
    ),
    costly_tactics=(
        basic.both_ways,
        chaining.by_ratio,
        ranges.aligning_ranges,
        series.aligning_series,
        calculus.splitting_integrals,
        calculus.ordering_integrals,
        calculus.comparing_integrands,
        matrix_equations.by_cancelling,
        binomial_sums.by_binomial_theorem,
        lemmas.by_lemma,
        extremes.opening_upper_bounds,
        pointwise.pointwise_at_once,
        cauchy_schwarz.by_cauchy_schwarz,
        roots.squaring,
        weighted_means.by_bounded_means,
        pointwise.pointwise,
        pointwise.as_written,
        jensen.positive_mean,
        jensen.by_jensen,
        extremes.choosing_lower_bounds,
        extremes.by_witnesses,
        standard_inequalities.by_standard_inequalities,
        weighted_means.at_a_fixed_point,
        tail_bounds.by_union_bound,
        tail_bounds.by_zero_mean,
        sum_bounds.bounding_sums,
        products.comparing_products,
        induction.by_induction,
        induction.with_invariant_signs,
        recurrences.by_solving,
        chaining.through_a_fact,
        chaining.by_cases,
        polynomials.in_whole_numbers,
        polynomials.by_squares,
        basic.at_length,
        by_analysis_of_roots,
    ),
)
