"""Words around a formula that may be why it holds, or that say it does not hold exactly."""

import re

from proofcheck.reading.document.cues import beyond_joining

SPECIAL_CASE = re.compile(
    r"(?<!this )(?<!that )(?<!each )(?<!any )(?<!every )(?<!either )(?<!first )(?<!second )(?<!other )(?<!general )"
    r"(?<!base )(?<!\bin )(?<=\w )(?<!the )case\b|\bcase of\b|\b(?:regime|in the limit|asymptotic\w*|eventually"
    r"|with (?:\w+ )?probability|lower[- ]order|up to \w+ order|approximat\w+|roughly|nearly"
    r"|equilibrium|steady[- ]state|(?:large|small|big|tiny|high|low)(?= *,|\s*\Z)|for (?:\w+ )?(?:large|small)"
    r"|(?:tends?|goes|going|grows?) to|grows)\b"
)
"""In lower-case words that no rule has read: the sentence is about only some values of its symbols."""
TURNS_TO_A_CASE = re.compile(
    r"\b(?:consider|take|turn\w* to|look\w* at|speciali[sz]\w+|restrict\w*|focus\w*|stud(?:y|ies)|treat)\b.{0,60}"
    r"\b(?:case|situation|regime|limit)s?\b|\b(?:restrict\w*|confine) (?:ourselves|attention)|\bonly (?:look|consider)"
    r"|\b(?:from (?:now|here) on|henceforth|throughout|in what follows)\b.*\b(?:is|are|ha(?:s|ve))\b"
)
"""The same, for the sentences that follow."""
INEXACT = re.compile(
    r"\b(?:(?:to|at) (?:first|second|leading|lowest) order|neglect\w*|lineari[sz]\w+|roughly|approximately"
    r"|(?:dropp|ignor|omitt|discard)ing (?:\w+ ){0,3}(?:terms?|constants?|factors?)"
    r"|up to (?:\w+ ){0,2}(?:constants?|terms|factors?|sign)|not true that|(?:common|typical) (?:mistake|error)"
    r"|tempting to)\b",
    re.IGNORECASE,
)
"""The author says that the formula is not exactly true."""
AT_A_POINT = re.compile(r"\b(?:at|where|there|point|root|solution|satisf\w+|for some|exists?)\b", re.IGNORECASE)
"""An equation in `f(x)` may then be about one x."""
CHOICE = re.compile(r"\b(?:let|tak|choos|pick|consider|set|put|try|suppos|assum|say|example)", re.IGNORECASE)
"""A definition may then pick one function out of all those that a theorem is about."""
ABOUT_SYMBOLS = re.compile(r"(?:They|Their|Its|Both|These are|(?:\w+ ){0,2}\$[^$]*\$ \w+s)\b")
"""A sentence whose subject is a symbol, or stands for some."""
TAKES_BACK = re.compile(
    r"\W*(?:But |However,? |Of course,? )?(?:[Tt]his|[Tt]hat|[Tt]he (?:above|last))\b[^.,]{0,30}"
    r"\b(?:approximat\w+|only|false|wrong|incorrect|fails|not (?:true|exact|correct)|valid|assumes)\b"
)
"""A sentence that limits or denies the formula before it."""
UNIT = re.compile(
    r" +(?!(?:and|or|so|as|is|was|has|this|thus|hence|holds|follows|gives|yields|shows|implies|means|which|that|then"
    r"|since|because|by|for|from|if|in|to|with|when|where|while|but|we|too|again|exactly|here|there\w+)\b)[a-z]"
)
"""After a number, a word such as "bits" or "years": the number may be converted or rounded."""

_OPENING = re.compile(
    r"(?:(?:now|then|thus|so|hence|therefore|and|but|finally|next),? )*"
    r"((?:at|in|for|under|on|near|with|without|once|after|as|along|by|from|since|because|there(?=,)|\w{3,}ing)\b[^,;:]*)"
)
_REASON = re.compile(r"(.*)\b(?:so|then|hence|thus|therefore|which|whence)\b")
_MANIPULATIONS = (
    "add appl bound bring calculat cancel clear collect combin complet comput continu differentiat divid estimate"
    " evaluat expand exponentiat factor gather group insert integrat mov multipl open plug pull put rearrang regroup"
    " reindex rewrit separat simplif split squar substitut subtract sum tak telescop unfold work writ"
)
_PROOF_TALK = (
    "above after algebra all always am at below bernoulli binomial both bracket by can case cauchy chain chebyshev "
    "check claim common definition denominator derivative detail direct directly distributing each easily easy eq "
    "eqref equation everything example expectation expression fact find follow following formula fraction from "
    "general get gm hand here hölder identity immediately in indeed inequality instance into its jensen know last "
    "left lemma like line linearity log logarithm markov meanwhile notation numerator obtain of on one other our out "
    "over part particular power previous product proof prove quotient read real ref result right root rule s same "
    "schwarz second see short show side similarly step term theorem these third this those together triangle turn two "
    "under up used where which with word young "
)
_ROUTINE = re.compile(rf"\b(?:(?:{'|'.join(_MANIPULATIONS.split())})\w*|(?:{'|'.join(_PROOF_TALK.split())})s?)\b")


def circumstance(lead: str, *, plainly: bool) -> str | None:
    """An opening such as "Doubling the rate" or, `plainly` one, "At the median,"; not the name of a manipulation."""
    opening = _OPENING.match(re.sub(r"[*_]", "", lead).lower().strip())
    if opening is None or (plainly and not re.match(r"(?:at|under|near|after(?! \w+ing))\b", opening[1])):
        return None
    return lead if opening[1] == "there" or says_more(opening[1]) else None


def gives_reason(lead: str) -> bool:
    """As "the load is matched, so" does."""
    reason = _REASON.match(lead)
    return reason is not None and says_more(reason[1])


def says_more(words: str) -> bool:
    """Whether words do more than join formulas and name manipulations."""
    return bool(_ROUTINE.sub("", beyond_joining(re.sub(r"\\\w+\{.*?\}|\d", "", words.lower()))).strip())
