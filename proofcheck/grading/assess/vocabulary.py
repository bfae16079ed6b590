"""The words of plain argument, and the words that doubt a formula or make it a special case.

No word is plain that can deny, doubt, quote, try out or take back a formula: not "not", "but", "would", "try",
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
    about above after again all along already alright also altogether always am an and another any are as back be
    because been before being below between both by can consequently do does done down each either else every
    everything finally first from further furthermore has have hence here how i'll i'm ie in indeed inside into is it
    it's its itself just last latter least left let's likewise me meanwhile more moreover most much my next nothing
    now of off ok okay on once one other our out outside over own per qed right same second since so than that that's
    the their them then there thereby therefore these they third this those three through throughout thus to together
    too twice two under up us via we we'll we're we've well what whence which while whole will you
"""
_ARGUING = """
    accord analogous answer argue argument arrive ask assumption backward base basis become begin better claim class
    clear close come complete conclude conclusion conversely deduce definition derive desire direct direction easy end
    enough equals equivalence equivalent establish even exact fact find finish follow found general get give given go
    goal goes got gotten half halves hand hold hypothesis iff ih immediate imply induct induction inductive keep know
    known lead lecture lemma line make mean must need note notice observe obtain obvious parameter part precise
    previous problem proof prove proven put question reach recall remain remember require result reversible said say
    see seen show shown similar simple slight solution start state statement step suffice symmetric symmetry tell
    theorem thing time trivial true turn use usual verify want way whole work write written wts yield
"""
_CALCULATING = """
    absolute achieve add addition algebra apply argmax attain average bar bottom bound bracket bring calculate
    calculation calculus cancel chain closed coefficient collect combine common compare computation compute condition
    conditional continue convert covariance cross cube denominator deviation difference distribute divide division
    drop easiest element eliminate entry equation error estimate evaluate exchange expand expansion expect expectation
    exponent express expression extra factor factorise factorize finite flip foil form formula fraction function group
    identity index indices inequality infinite inner insert integer interval isolate iterate iteration key leave lhs
    linear linearity log logarithm lower main max maxima maximal maximise maximiser maximize maximizer maximum middle
    min minimum minus moment move multiple multiplication multiply noise norm number numerator open optimal original
    outer parentheses perfect piece plug plus power probability product property pull quantity random ratio real
    rearrange reciprocal recurrence recursion recursive reduce regroup repeat replace rest rewrite rhs role root rule
    run separate sequence series shift shortcut side sign simplest simplify split square standard substitute
    substitution subtract subtraction sum swap switch telescope term top total transform trick unfold unit unroll
    upper value variable variance vector
"""
_EXPLAINING = """
    across actually almost amount apart appear arbitrary away basically behave belong book build carry change
    combination commute consist contain continuity continuous contraction contribute converge corresponding count
    course cover crucial deal decay decompose decomposition depend develop disappear distance double drive due earlier
    eq eventually evident exercise exist explicit exponentiate familiar famous fine force four full fundamental gather
    grow halve handle happen help hint homework hw important increment inspect integrable integral integrate introduce
    involve justify kill later letter lie look manipulate manipulation map match matter measurable merge method mix
    natural neat necessarily nice occur operation operator pair pass pattern play point preserve procedure proceed
    process produce provide raise range read reader reason recitation recognise recognize relation rely remove
    represent respect respectively return rid routine satisfy save section settle shrink signal size slide spread
    stand stay still straightforward strategy strict structure suit sup sure survive tend textbook think throw toward
    unchanged until useful weight why word
"""
_RULES = """
    arithmetic bernoulli bilinearity binomial cauchy chebyshev convexity geometric gm harmonic hölder jensen law
    lipschitz markov monotonicity pythagoras reverse schwarz tower triangle young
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
    _forms(f"{_ARGUING} {_CALCULATING} {_EXPLAINING}"), _RULES.split(), RESTRICTING, PROPERTIES, SUPPOSING
) | {"contradiction"}
_DOUBTING = _forms("""
    absurd actually although approximate attempt believe blunder bogus break but careful check correction could
    counterexample dead disregard doubt dream erroneous example fail false faulty flaw forget guess heuristic hmm hope
    however idea ignore illegal imagine impossible incorrect initially instead intuition invalid lost may maybe might
    mind misleading mistake mistaken naive naively nonsense nope oops originally perhaps pretend probably properly
    redo restart rough sanity scrap scratch seem sorry stuck suspect tempt test though thought trap try typo
    unfortunately untrue useless wait wish would wrong wrote yet
""")
SPECIALISING = _forms("""
    arrange boundary center centering centre degenerate dominate exceed extreme freeze frozen instance normalise
    normalize order particular relabel rename reorder rescale restrict scale simplicity situation sort special
    standardise standardize toy warm
""")
"""Like `SUPPOSING`, for a hypothesis that is put as an instruction or a description."""
_DENIAL = re.compile(
    r"(?:\bnot|n['’]t|\bnever)(?: \w+)? (?:true|right|correct|valid|hold|work|follow|help|enough|allowed|it|so|quite|"
    r"general|the case|justified|good|sure)\b|\b(?:no|not)\W*$|\bno[,:!]|\bno good\b",
    re.IGNORECASE,
)
_MARKUP = re.compile(
    r"\\(?:label|eqref|ref|tag|qed\w*|noindent|quad|qquad|(?:black)?square|Box|[ ,;!\\])(?:\{[^{}]*\})?"
)
_TOKEN = re.compile(r"\\?[^\W\d_]+(?:'[a-z]+)?|[?\"“”~✗✘×❌]|``|''|<(?:s|del|strike)>")


def words_of(prose: str) -> list[str]:
    """In lower case, with the marks that query, quote or strike out. A single letter is passed over."""
    tokens = _TOKEN.findall(_MARKUP.sub(" ", prose).replace("’", "'"))
    return [each.lower() for each in tokens if len(each) > 1 or not each.isalpha()]


def not_plain(prose: str) -> list[str]:
    return [word for word in words_of(prose) if word not in _PLAIN and word.removesuffix("'s") not in _PLAIN]


def doubting(prose: str) -> list[str]:
    """The words and marks that plainly cast doubt."""
    words = [word for word in words_of(prose) if word in _DOUBTING or not word[-1].isalpha()]
    return words + _DENIAL.findall(prose)
