"""The words by which a student says what kind of argument is meant. They permit a check, and never replace one."""

import re


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


BASE_CASE = _any_of(r"base|basis|initial (?:case|step)|anchor")
UNROLLING = _any_of(
    r"induct|iterat(?:e|ing|ion)|unroll|unfold|unwind|repeat|again and again|recursively|continu(?:e|ing)|and so on"
    r"|(?:in|de)creasing|monoton|in general|pattern|after \S+ steps|\S+ times|telescop|back.?substitut"
    r"|summing|sum (?:over|from|th)|add(?:ing)? (?:\w+ )?up"
)
INDUCTIVE_STEP = _any_of(r"induct\w+ (?:hypothesis|step|assumption)|I\.?H\b|(?:holds|true) for \W*[a-z]\b")
REVERSIBLE = _any_of(r"revers|equivalen|iff\b|if and only if|backwards?|suffic|enough (?:to|that)|bottom to top")
BECAUSE = _any_of(r"because|since|as\b|indeed|us(?:es?|ing)|where|true|holds|follows|proof|note|here")
_THEREFORE = _any_of(r"so\b|then|hence|thus|therefore|gives|implies|get|obtain|becomes|yields|simplif|dividing|leads")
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
CONCLUDING = _any_of(rf"{_THEREFORE.pattern}|we (?:have|know)|since|because")
TRYING = _any_of(r"check|test|try|example|instance|e\.g\.")
RANGING = _any_of(r"(?:over|from|to|up to|through|at|case|step|range|indices|index|times?|values?|terms?)\W*\Z")
ATTAINING = _any_of(r"attain|achiev|largest|biggest|greatest|smallest|m(?:ax|in)imi[sz]|arg\W*m(?:ax|in)|occurs")
SIDES = _any_of(r"[LR]\.?H\.?S|(?:left|right)(?:[- ]hand)? side|difference (?:of|between) the (?:two )?sides")
NAMES_A_SIDE = _any_of(rf"(?:{SIDES.pattern})[\s.*]*\Z")
ONLY_A_SIDE = re.compile(
    rf"(?:\A|[,:;]|{_THEREFORE.pattern}|\b(?:now|and|have))\s*(?:the )?{NAMES_A_SIDE.pattern}", re.IGNORECASE
)
EQUATION = _any_of(
    r"(?:solution|root|fixed.point)s? (?:of|to)(?: the equation)?\W*\Z|(?:roots|zeros) of [^,]* are(?: … and)?\Z"
)
MIRRORED = _any_of(r"roles|relabel|in place of|(?:letters|names|vectors) reversed|to the pair")
UNREAL = _any_of(r"would|if we had|were\b")
REGULARITY = _any_of(r"finite|integrab|well.defined|non-?empty|(?:moments|expectations)(?: \w+){0,2} exist")
SETTING = _any_of(r"(?:sett|tak|putt|choos|lett)ing\Z")
ASSUMING = _any_of(r"assum|suppos")


def last_words(lead: str) -> str:
    """Those between a formula and the one before it, which the reader marks with dots."""
    return lead.rpartition("…")[2]


def leads_on(lead: str) -> bool:
    """Whether a formula is offered as a consequence of the one before it."""
    return bool(_THEREFORE.search(last_words(lead))) and not BECAUSE.search(last_words(lead))


def draws_on(lead: str) -> bool:
    """The same, or as the result of doing something to it: "taking expectations"."""
    return bool(_THEREFORE.search(last_words(lead)) or re.match(r"\W*\w+ing\b", last_words(lead)))
