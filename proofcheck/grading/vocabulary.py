"""The words of plain argument. An answer is accused only if it uses no others, so a word left out costs no marks.

No word belongs here that can deny, doubt, quote, try out or take back a formula: not "not", "but", "would", "try",
"check", "example", "attempt", "only" or "instead".
"""

import re


def _forms(stems: str) -> frozenset[str]:
    """Each word with every regular ending. Many of the results are no words, which does no harm."""
    return frozenset(
        base + ending
        for stem in stems.split()
        for base, endings in (
            (stem, ("", "s", "es", "d", "ed", "ing", "ly")),
            (stem.removesuffix("e"), ("ing",)),
            (stem + stem[-1], ("ed", "ing")),
            (stem.removesuffix("y"), ("ies", "ied", "ily")),
        )
        for ending in endings
    )


_JOINING = """
    a about above after again all along already also altogether always am an and another any are as back be because
    been before being below between both by can consequently do does done down each either else every everything finally
    first from further furthermore has have hence here how i in indeed inside into is it its itself just last latter
    least left let's likewise me meanwhile more moreover most much my next nothing now of off on once one other our out
    outside over own per right same second since so than that that's the their them then there thereby therefore these
    they third this those three through throughout thus to together too twice two under up us via we we'll we're we've
    what whence which while whole will you it's i'll i'm e ie i.e ok okay alright well qed
"""
_ARGUING = """
    accord analogous answer argue argument ask base basis better claim clear close complete conclude conclusion deduce
    definition derive desire direct easy end establish even exact fact find finish follow found get give given go goal
    goes got gotten hand hold hypothesis immediate imply induct induction inductive know known lead lecture lemma line
    mean need note notice observe obtain obvious part precise previous problem proof prove proven question reach recall
    remain remember require result said say see seen show shown similar simple slight solution start thing parameter state statement
    step tell theorem trivial true use usual verify want way whole work yield class begin assumption become come make
    keep arrive must turn put write written equivalent equivalence iff suffice enough reversible backward
    symmetry symmetric direction half halves conversely general time q p ih wts equals
"""
_CALCULATING = """
    absolute add addition algebra apply average bar bound bracket bring calculate calculation cancel chain coefficient
    collect combine common compare computation compute condition conditional continue covariance cross denominator
    difference distribute divide division drop element entry equation error estimate evaluate expand expansion expect
    expectation exponent expression factor factorise factorize finite flip form formula fraction function group identity
    index indices inequality infinite inner insert iterate iteration leave lhs linear linearity log logarithm lower max
    maxima maximal maximise maximiser maximize maximizer maximum argmax middle min minimum minus moment move multiple
    multiplication multiply noise norm number numerator open outer parentheses perfect piece plug plus power product
    property pull quantity ratio rearrange reciprocal recurrence recursion recursive reduce regroup repeat replace rest
    rewrite rhs root rule run separate sequence series shift side sign simplify split square substitute substitution
    subtract sum swap switch telescope term total unfold unroll upper value variable variance vector attain achieve
    optimal role exchange random real integer cube closed top bottom calculus shortcut easiest simplest standard key main extra
    original convert transform isolate solution eliminate express denominators deviation probability unit interval
"""
_RULES = """
    gm arithmetic bernoulli binomial cauchy chebyshev geometric harmonic hölder jensen law markov schwarz tower triangle
    young bilinearity reverse convexity monotonicity
"""
RESTRICTING = _forms(
    "at for on take taken with where set fix pick choose consider make put keep say start begin work swap switch"
)
"""Before one of the `PROPERTIES`, each may narrow the problem: "for positive entries"."""
PROPERTIES = _forms(
    "big bigger biggest constant convex decrease equal great greater greatest increase independent independence large "
    "larger largest less monotone negative non nonnegative nonzero positive small smaller smallest vanish zero"
) - {"equals"}
SUPPOSING = _forms("assume suppose if when whenever case let wlog without loss generality define denote call such")
"""These are plain only in a sentence whose hypothesis or definition was read."""

_PLAIN = frozenset(_JOINING.split()).union(
    _forms(_ARGUING), _forms(_CALCULATING), _RULES.split(), RESTRICTING, PROPERTIES, SUPPOSING, ["contradiction"]
)
_MARKUP = re.compile(
    r"\\(?:label|eqref|ref|tag|qed\w*|noindent|quad|qquad|(?:black)?square|Box|[ ,;!\\])(?:\{[^{}]*\})?"
)
_TOKEN = re.compile(r"\\?[^\W\d_]+(?:'[a-z]+)?|[?\"“”~✗✘×❌]|``|''|<(?:s|del|strike)>")


def words_of(prose: str) -> list[str]:
    """In lower case, with the marks that query, quote or strike out. A capital or Greek letter is a symbol."""
    tokens = _TOKEN.findall(_MARKUP.sub(" ", prose).replace("’", "'"))
    return [each.lower() for each in tokens if len(each) > 1 or not each.isalpha()]


def is_plain(word: str) -> bool:
    return word in _PLAIN or word.removesuffix("'s") in _PLAIN
