"""The words by which a student says what kind of argument is meant. They permit a check, and never replace one."""

import re


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


BASE_CASE = _any_of(r"base|basis|initial (?:case|step)|anchor|[a-z] ?= ?[012]\b")
UNROLLING = _any_of(
    r"induct|iterat(?:e|ing|ion)|unroll|unfold|unwind|repeat|again and again|recursively|continu(?:e|ing)|and so on"
    r"|(?:in|de)creasing|monoton|in general|pattern|after \S+ steps|\S+ times|telescop|back.?substitut"
)
INDUCTIVE_STEP = _any_of(r"induct\w+ (?:hypothesis|step|assumption)|I\.?H\b|(?:holds|true) for \W*[a-z]\b")
REVERSIBLE = _any_of(r"revers|equivalen|iff\b|if and only if|backwards?|suffic|enough to|bottom to top")
BECAUSE = _any_of(r"because|since|as\b|indeed|for\b|us(?:es?|ing)|which|where|true|holds|follows|proof")
NORMALISING = _any_of(
    r"scal|shift|normali[sz]|translat|homogen|replac|subtract|divid|relabel|reorder|sort|cent(?:er|re)"
)
CAUCHY_SCHWARZ = _any_of(r"cauchy|schwarz")
NAMED_RULE = _any_of(
    r"cauchy|schwarz|jensen|convex|concav|am.{0,3}gm|arithmetic.{1,12}geometric|triangle|markov|chebysh|h[oö]e?lder"
    r"|minkowski|young|bernoulli|taylor|tangent|mean value|binomial|pascal|geometric|tower|iterated|total (?:exp|var)"
    r"|monoton|increasing|decreasing|(?:standard|known|usual|elementary|basic) (?:bound|inequality|estimate)"
)
BOUNDED = _any_of(r"between|lies? in|in \W*[(\[]\s*0|convex combination|weighted (?:average|mean)|shrink|unit interval")
COMPARING = re.compile(r"[<>≤≥∈]|\\(?:[lg]e|in)|positive|negative|below|less than")
OTHERWISE = _any_of(r"otherwise|else\b|if not|other case")
ASSUMING = _any_of(r"assum|suppos")
