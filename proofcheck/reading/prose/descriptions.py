"""What words say about a symbol ("a positive integer", "has mean m"), put into the notation of givens."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from proofcheck.reading.source.markup import SLOT

PROPERTY = re.compile(
    r"\b(?:(?:in)?dependen\w+|uncorrelated|ortho\w+|perpendicular|symmetric|idempotent|definite"
    r"|invertible|singular|diagonal"
    r"|distributed|normali[sz]ed|stationar\w+|martingale|unbiased|optim(?:al|ality|um)|(?:non-?)?(?:in"
    r"|de)creasing|monotone"
    r"|even(?! (?:get|if|though|more|when))|odd|prime|divisible|multiple of|unit|cent(?:e?red)|disjoint"
    r"|exclusive|exhaustive"
    r"|complementary|conjugates?(?! prior)|coprime|consecutive|reciprocals"
    r"|sorted|ordered|(?:sums?|adds?|summing|adding)(?: up)? to (?:one|zero|unity|[01])"
    r"|equally|null hypothesis|right[- ]angled?|right triangle|modulo"
    r"|(?:anti-?)?commut(?:es?|ing)|sufficiently|(?:large|small) enough|negligible|vanish\w*|binary"
    r"|boolean|indicators?)\b",
    re.IGNORECASE,
)
"""Words that state a condition. Where one stands that no rule below has read, a hypothesis may have been missed."""
TOPIC = re.compile(
    r"\b(?:distributions?|densit\w+|probabilit\w+|likel\w+|posterior|prior|gaussian|uniform\w*|bernoulli|poisson|markov"
    r"|binomial(?! (?:theorem|formula|coefficient|expansion))|estimat\w+|(?:max|min)imi[sz]\w+|convex"
    r"|concave|lipschitz|eigen\w+"
    r"|divisors?|models?|regression|triangles?(?! inequality)|circles?|angles?|complex|quaternions?"
    r"|operators?|matri(?:x|ces)"
    r"|vectors?|groups?|rings?|fields?|sets|correlat\w+|entrop\w+|samples?|sei(?:en)?|gilt|soi(?:t|ent)"
    r"|alors|sean?|entonces|sia(?:no)?|sejam?|[^\0-\u03ff\W]{2,}|statistics?|moments?)\b",
    re.IGNORECASE,
)
"""Words from fields in which symbols carry conventions that nobody writes down, or from other languages."""

_DERIVED = re.compile(
    r"\b(?:means?|averages?|varian\w+|covarian\w+|deviations?|residuals?|sums?|totals?|products?"
    r"|ratios?|differences?|norms?"
    r"|(?:max|min)im\w+|largest|smallest|larger|smaller|roots?|zeros?|solutions?|limits?|inverses?"
    r"|derivatives?|weights?"
    r"|fractions?|proportions?|frequenc\w+|counts?)\b"
)
"""Nouns that tie a symbol to others: "the mean". "A mean" and "real weights" only say what it is called."""
_RESTRICTING = re.compile(r"\b(?:distinct|equal|same|small|large|bounded|not|no|that|which|whose|satisf\w+)\b")
_STRUCTURED = re.compile(
    r"\b(?:distribut|densit|probabilit|estimat|eigen|complex|operator|correlat|convex|concave|gaussian|normal)"
)
_KIND = re.compile(r"\b(?:random|matri(?:x|ces)|vectors?|functions?|events?|sequences?|integers?|numbers?)\b")
_ROLE = re.compile(
    r"\b(?:discrete|finite|infinite|real|valued|scalar|other|further|several|such|data|design|feature|input|output"
    r"|response|parameter|weight|coefficient|noise|smooth|twice|continuously|differentiable|quantity|more|new)\b|-"
)
"""Beside a word of `_KIND` only these are idle: "a design matrix" is any matrix, and "a rotation matrix" is not."""
_FILLER = re.compile(
    r"\b(?:an?|any|some|all|each|both|two|three|four|and|also|again|arbitrary|given|known|unknown|be|is"
    r"|are|has|have|with"
    r"|strictly|the following|still|now|just)\b|[,*()]"
)
_OF_SOMETHING_ELSE = re.compile(
    r"(?<!sequence )(?<!family )(?<!pair )(?<!collection )\b(?:of|for|from|under|over|in the)\b"
)
"""After "the dimensions of", the words "a matrix" are not about the subject."""
_QUALIFIED = re.compile(rf"{SLOT}|\b(?:not|or|nor|neither|either|respectively)\b")
_ADJECTIVE = re.compile(r"(?:\w+ly )?(?:(?:non-?)?(?:positive|negative|zero)|integer|constant|independent)\Z")
_HEDGING = re.compile(r"\b(?:(?!strictly|mutually|jointly)\w+ly|almost|often|called|gaussian|algebraic)(?: an?)? \Z")
_MOMENT = re.compile(r"(?:common )?(?:mean|expectation|expected value|variance|standard deviation) ")
_BEFORE_A_MOMENT = re.compile(r"(?:\A|,|\b(?:with|ha(?:s|ve|ving)|and|of|an?|the|same|finite|true|(?:un)?known))\s*\Z")
_COMPARISON = re.compile(r"at (?:least|most)|(?:no )?(?:less|more|greater|larger|smaller) than|above|below")
_MEASURED = re.compile(r" (?:in|away|apart|from|times|more|less)\b")
_OWN_VALUES = ("values", "entries", "components", "coordinates", "terms", "elements", "real", "integer")
""" "With positive entries" says that the subject is positive, and "with positive variance" does not."""
_BOUNDED = re.compile(r"\b(?:real|numbers?|reals|values?|points?|parameters?|scalars?|lie|lying|somewhere)\b")
_SPANNING = re.compile(r"\b(?:area|distance|difference|gap|integral|mass|count|height|angle|length)s?\b")
_VALUE = rf"({SLOT}|-?\d+(?:\.\d+)?|zero|one)"
_LIST = rf"({SLOT}(?:(?: *,| and|, and) +{SLOT})*)"
_MOMENTS = re.compile(rf"(?:\b(?:with|ha(?:ve|ving))|\band) (means|variances) {_LIST}(?:,? respectively)?")
_NUMBERS = {"zero": "0", "one": "1"}
_EXTREME = r"(?:the |an? |any )?(?:index|point|position|coordinate)"
_REACHES = r"(?:attain|achiev|reach|reali[sz]|tak|giv)(?:s|es|ing)"
_IS_MOST = rf"(?:is(?: the)?|(?:has|{_REACHES}) its)"
_ENTRY = r"(?: (?:entry|element|component|coordinate|value))?"


def _are(what: str) -> str:
    return rf"<all> \text{{ are {what}}}"


_RANDOM = _are("random variables")
_RULES: list[tuple[str, tuple[str, ...]]] = [
    (rf"(?:the |an? )?arg ?(max|min) of {_VALUE}", (r"<each> \in \arg\<1> <2>",)),
    (rf"(?:the |an? )?(max|min)imi[sz](?:er of|e) {_VALUE}", (r"<each> \in \arg\<1> <2>",)),
    (rf"{_EXTREME} (?:that |which )?(max|min)imi[sz](?:es|ing) {_VALUE}", (r"<each> \in \arg\<1> <2>",)),
    (
        rf"{_EXTREME} (?:where|at which) {_VALUE} {_IS_MOST} (?:largest|greatest|biggest|max\w*){_ENTRY}",
        (r"<each> \in \arg\max <1>",),
    ),
    (
        rf"{_EXTREME} (?:where|at which) {_VALUE} {_IS_MOST} (?:smallest|least|min\w*){_ENTRY}",
        (r"<each> \in \arg\min <1>",),
    ),
    (
        rf"{_EXTREME} (?:that |which )?{_REACHES} the (max|min)(?:imum)? (?:of|in|for) {_VALUE}",
        (r"<each> \in \arg\<1> <2>",),
    ),
    (
        rf"{_EXTREME} (?:of|with|for) (?:the|an?) (?:largest|greatest|biggest|max\w*){_ENTRY} (?:of|in) {_VALUE}",
        (r"<each> \in \arg\max <1>",),
    ),
    (
        rf"{_EXTREME} (?:of|with|for) (?:the|an?) (?:smallest|least|min\w*){_ENTRY} (?:of|in) {_VALUE}",
        (r"<each> \in \arg\min <1>",),
    ),
    (
        rf"{_EXTREME} (?:where|at which) the (max|min)(?:imum)? (?:of|in) {_VALUE} (?:is \w+ed|occurs)",
        (r"<each> \in \arg\<1> <2>",),
    ),
    (rf"(?:the |an? )?(max|min)imi[sz](?:ing index|er) (?:of|for) {_VALUE}", (r"<each> \in \arg\<1> <2>",)),
    (r"constants? independent of .*", (_are("constants"),)),
    (r"i\.?i\.?d\b\.?|independent(?: and|,)? identically distributed", (_RANDOM, _are("i.i.d."))),
    (rf"independent of {_LIST}", (r"<all> \text{ are independent of } <1>",)),
    (
        r"(?:(?:mutual|statistical|stochastical|joint)ly |(?<!ly )(?<!wise )(?<!not )(?<!almost )(?<!mean ))"
        r"independent",
        (_RANDOM, _are("independent")),
    ),
    (
        rf"(?:determined by|(?:^|(?<=^a ))functions? of|measurable with respect to) {_LIST}",
        (r"<each> \text{ is determined by } <1>",),
    ),
    (rf"{_VALUE}-measurable", (r"<each> \text{ is determined by } <1>",)),
    (r"(?:non-?random|deterministic|constants?)\b", (_are("constants"),)),
    (r"random vectors?", (_are("random vectors"),)),
    (r"random matri(?:x|ces)", (_are("random matrices"),)),
    (r"(?:(?:square[- ])?integrable |real(?:-valued)? |scalar )*random(?: variables?)?", (_RANDOM,)),
    (
        r"(?:defined )?on (?:the same|a common|one) probability space|finite (?:means?|variances?"
        r"|(?:second )?moments?)",
        (),
    ),
    (rf"the (?:expectation|expected value) of ({SLOT})(?= *$)", ("<each> = E[<1>]",)),
    (r"zero[- ]mean|mean-zero", (_RANDOM, "E[<each>] = 0")),
    (r"unit variance", (_RANDOM, r"\operatorname{Var}(<each>) = 1")),
    (rf"(?:common )?(?:mean|expectation|expected value) {_VALUE}", (_RANDOM, "E[<each>] = <1>")),
    (rf"(?:common )?variance {_VALUE}", (_RANDOM, r"\operatorname{Var}(<each>) = <1>")),
    (rf"standard deviation {_VALUE}", (_RANDOM, r"\operatorname{Var}(<each>) = (<1>)^2", r"<1> \ge 0")),
    (r"a (?:success )?probability$", (r"0 \le <each> \le 1",)),
    (r"natural numbers?", (r"<all> \in \mathbb{N}",)),
    (r"(?:the )?number of [a-z ]+$|whole numbers?", (r"<all> \in \mathbb{Z}", r"<each> \ge 0")),
    (r"integers?", (r"<all> \in \mathbb{Z}",)),
    (r"non-?negative", (r"<each> \ge 0",)),
    (r"non-?positive", (r"<each> \le 0",)),
    (r"non-?zero", (r"<each> \ne 0",)),
    (r"positive(?![- ](?:semi|def|(?:real |imaginary )?part))", ("<each> > 0",)),
    (
        r"(?<!the )negative(?![- ](?:semi|def|(?:real |imaginary )?part|binomial|hyper|multinomial|log|expon))",
        ("<each> < 0",),
    ),
    (rf"strictly between {_VALUE} and {_VALUE}", ("<1> < <each> < <2>",)),
    (rf"between {_VALUE} and {_VALUE}", (r"<1> \le <each> \le <2>",)),
    (rf"(?:at least|no less than|greater than or equal to) {_VALUE}", (r"<each> \ge <1>",)),
    (rf"(?:at most|no more than|less than or equal to) {_VALUE}", (r"<each> \le <1>",)),
    (rf"(?:(?:greater|larger|more) than|above) {_VALUE}", ("<each> > <1>",)),
    (rf"(?:(?:less|smaller) than|below) {_VALUE}", ("<each> < <1>",)),
    (rf"(?:vectors? |points? |(?:with |tak\w+ )?values )?\bin (?:the interval )?{_VALUE}", (r"<each> \in <1>",)),
    (rf"(?:the )?(?:components|entries|coordinates|elements) {SLOT}", ()),
    (r"symmetric matri(?:x|ces)", (_are("symmetric matrices"),)),
    (r"(?:real |square )*matri(?:x|ces)", (_are("matrices"),)),
    (r"(?:real |column )*vectors?", (_are("vectors"),)),
    (r"(?:real(?:-valued)? |differentiable )*functions?", (_are("functions"),)),
    (r"events?", (_are("events"),)),
    (r"(?:real )?sequences?(?: of(?: real numbers| reals)?)?|ind(?:ex|ices)|fixed", ()),
    (r"real numbers?|reals", (_are("real"), _are("constants"))),
    (r"numbers?", (_are("scalars"), _are("constants"))),
    (r"real(?:-valued)?", (_are("real"),)),
    (r"scalars?", (_are("scalars"),)),
]
_COMPILED = [(re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])"), givens) for pattern, givens in _RULES]


@dataclass(frozen=True)
class Description:
    givens: tuple[str, ...]
    understood: bool
    """Whether the givens hold all that the words say."""


def describe(
    subjects: Sequence[str], words: str, latex_of: Callable[[str], str], *, typed: bool = False
) -> Description:
    """`typed` is set when a formula has already said what the subjects are, as in "let $s > 0$ be a width"."""
    givens: list[str] = []
    rest = " ".join(words.lower().split())
    if attained := re.fullmatch(
        rf"{_EXTREME} (?:(?:that |which )?{_REACHES}|where|at which) ({SLOT})(?: is \w+ed)?", rest
    ):
        extreme = latex_of(attained[1])
        if re.match(r"\\m(?:ax|in)(?![a-z])", extreme):
            return Description(tuple(rf"{subject} \in \arg{extreme}" for subject in subjects), True)
    if (count := re.match(SLOT, rest)) and re.search(rf"_\{{?{re.escape(latex_of(count[0]))}\}}?\Z", subjects[-1]):
        rest = rest[1:]
    # The mean of a capital is an expectation. That of a small letter is a sample's.
    rest = re.sub(
        rf"mean(?= of ({SLOT}))", lambda mean: "expectation" if latex_of(mean[1]).isupper() else mean[0], rest
    )
    while (moments := _MOMENTS.search(rest)) and not _OF_SOMETHING_ELSE.search(rest, 0, moments.start()):
        values = [latex_of(slot) for slot in re.findall(SLOT, moments[2])]
        paired = len(values) == len(subjects) and not any("," in name for name in (*values, *subjects))
        if not paired or "random variables" not in rest:
            break
        operator = "E[{}]" if moments[1] == "means" else r"\operatorname{{Var}}({})"
        givens += _filled(_RANDOM, subjects, ())
        givens += [f"{operator.format(name)} = {value}" for name, value in zip(subjects, values, strict=True)]
        typed, rest = True, rest.replace(moments[0], " ")
    for pattern, templates in _COMPILED:
        if (found := pattern.search(rest)) and not _is_of_something_else(found, latex_of):
            typed, rest = True, f"{rest[: found.start()]} {rest[found.end() :]}"
            values = [
                _NUMBERS.get(value) or re.sub(SLOT, lambda slot: latex_of(slot[0]), re.sub(",? and ", ", ", value))
                for value in found.groups()
            ]
            givens += [given for template in templates for given in _filled(template, subjects, values)]
    # In "independent variables with densities f_i", what follows "with" does not qualify the independence.
    apart = not _QUALIFIED.search(rest.partition(" with ")[0]) and not re.search(r"given|condition|respect ", rest)
    rest = _FILLER.sub(" ", rest)
    if _QUALIFIED.search(rest):
        kept = r"\{ are (?:random|vectors|matrices" + (r"|independent\}|i\.i\.d)" if apart else ")")
        givens = [given for given in givens if re.search(kept, given)]
    harmless = len(rest.split()) <= 3 and not re.search(rf"{SLOT}|\d|\b(?:of|between|from|to|or|in|on)\b", rest)
    harmless &= not (_KIND.search(words) and _ROLE.sub("", rest).strip())
    called = re.match(r"\s*(?:an?|real)\b", words) is not None and "the" not in words.split()
    understood = not rest.strip() or (typed and harmless and not is_telling(_DERIVED.sub("", rest) if called else rest))
    return Description(tuple(dict.fromkeys(givens)), understood)


def _is_of_something_else(found: re.Match[str], latex_of: Callable[[str], str]) -> bool:
    """ "A rate between 0 and 1" is bounded by them, but "the distance between a and b" is not."""
    before = found.string[: found.start()]
    if _OF_SOMETHING_ELSE.search(before) or _is_modified(before, found[0], found.string[found.end() :]):
        return True
    if _ADJECTIVE.match(found[0]) and re.search(r"\b(?:with|ha(?:s|ve|ving)|whose)\b", before):
        noun = re.match(r" +(?!and\b)([a-z]+)", found.string[found.end() :])
        return noun is not None and (noun[1] not in _OWN_VALUES or "independent" in found[0])
    if not found[0].startswith(("between", "above", "below")):
        return False
    lettered = any(re.search("[A-Za-z]", latex_of(slot)) for slot in re.findall(SLOT, found[0]))
    return bool(_BOUNDED.sub("", _FILLER.sub("", before)).strip()) and (lettered or bool(_SPANNING.search(before)))


def _is_modified(before: str, phrase: str, after: str) -> bool:
    """As "positive" is in "mostly positive", "mean m" in "sample mean m", and "at most 1" in "variance at most 1"."""
    if _MOMENT.match(phrase):
        return not _BEFORE_A_MOMENT.search(before)
    if _COMPARISON.match(phrase):
        of_a_part = re.search(r"\b(?:with|ha(?:s|ve|ving)|whose) (?!values|entries)\w", before)
        return bool(of_a_part or _MEASURED.match(after))
    return bool(_ADJECTIVE.match(phrase) and (_HEDGING.search(before) or re.search(r"\b(?:minus|plus)\b", after)))


def is_telling(words: str) -> bool:
    """Whether words that describe a symbol say more than what it is called."""
    return any(vocabulary.search(words) for vocabulary in (PROPERTY, _DERIVED, _RESTRICTING, _STRUCTURED))


def _filled(template: str, subjects: Sequence[str], values: Sequence[str]) -> list[str]:
    if "arg" in template and re.search("[-+]", values[-1]):
        values = [*values[:-1], f"({values[-1]})"]

    def fill(subject: str) -> str:
        return re.sub(
            r"<(all|each|\d)>", lambda hole: values[int(hole[1]) - 1] if hole[1].isdigit() else subject, template
        )

    if "<each>" not in template:
        return [fill(", ".join(subjects))]
    return [fill(member) for subject in subjects for member in _members(subject)]


def _members(subject: str) -> list[str]:
    """`a, b` is two symbols, and `x_1, \\ldots, x_n` is every entry of one family."""
    if family := re.fullmatch(r"\s*(.+?)_\{?\d\}?\s*,.*(?:dots|…).*", subject, re.DOTALL):
        return [f"{family[1]}_{'j' if 'i' in subject.replace(family[1], '') else 'i'}"]
    return [subject] if re.search(r"[({][^)}]*,", subject) else [name.strip() for name in subject.split(",")]
