"""Words around a formula that may be why it holds, or that say it does not hold exactly."""

import re

from proofcheck.reading.prose.cues import beyond_joining

SPECIAL_CASE = re.compile(
    r"(?<!this )(?<!that )(?<!each )(?<!any )(?<!every )(?<!either )(?<!first )(?<!second )(?<!other )(?<!general )"
    r"(?<!base )(?<!\bin )(?<=\w )(?<!the )case\b|\bcase of\b|\b(?:regime|in the limit|asymptotic\w*|eventually"
    r"|with (?:\w+ )?probability|lower[- ]order|up to \w+ order|approximat\w+|roughly|nearly"
    r"|equilibrium|steady[- ]state|(?:large|small|big|tiny|high|low)(?= *,|\s*\Z)|for (?:\w+ )?(?:large|small)"
    r"|(?:tends?|goes|going|grows?) to|grows)\b"
)
"""In lower-case words that no rule has read: the sentence is about only some values of its symbols."""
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
TAKES_BACK = re.compile(
    r"\W*(?:But |However,? |Of course,? )?(?:[Tt]his|[Tt]hat|[Tt]he (?:above|last))\b[^.,]{0,30}"
    r"\b(?:approximat\w+|only|false|wrong|incorrect|fails|not (?:true|exact|correct)|valid|assumes)\b"
    r"|\W*Here,? we (?:have )?(?:used?|assumed?|need(?:ed)?) that\b|\W*Or (?!equiv|in other)"
)
"""A sentence that limits or denies the formula before it."""
UNIT = re.compile(
    r" +(?!(?:and|or|so|as|is|was|has|this|thus|hence|holds|follows|gives|yields|shows|implies|means|which|that|then"
    r"|since|because|by|for|from|if|in|to|with|when|where|while|but|we|too|again|exactly|here|there\w+)\b)[a-z]"
)
"""After a number, a word such as "bits" or "years": the number may be converted or rounded."""

_REWRITINGS = (
    "add break broken bring brought cancel clear collect combin complet decompos differentiat distribut divid expand"
    " express factor factoris factoriz gather group integrat merg mov multipl pull put rearrang regroup reindex rewrit"
    " separat split squar subtract telescop unfold writ"
)
_REWRITE = rf"(?:{'|'.join(_REWRITINGS.split())})(?:e|es|ed|s|y|ies|ied|ten|t?ing|ying)?\b"
_REASON = r"(?:since|because|as(?! [$…]| follows| an? )|using|by(?! \$| parts)|at|for(?! \$)|when|so|thanks)"
_REWRITES = re.compile(
    r"(?:for [a-z ]*\$,? )?(?:(?:now|then|thus|so|hence|therefore|finally|next|first|after|by),? )*"
    rf"(?:(?:(?:we|let us|one)(?: \w+)? )?|(?:the|this|its|each) [\w$ -]*? (?:(?:can|may) (?:\w+ )?be |is |are ))"
    rf"{_REWRITE}(?:(?!\b{_REASON}\b)[^…])*…\W*"
)
_CIRCUMSTANCE = re.compile(
    r"\b(?:since|because|when(?:ever)?|once|if|unless|provided|without|with no|now|only|same|equal\w*|identical|alike"
    r"|(?:at|under|near|on|along) (?!once|one root|both|each|the (?:left|right|other))\w+"
    r"|for (?!\$|all|any|every|each|real|example)"
    r"|(?:in|with) (?:an?|this|that|our|such) (?!inner|common)|there,|no|zero|coincides?|agrees?|match\w*)\b"
)
_BEFORE_A_CONCLUSION = re.compile(r"([^…]*), (?:so|hence|thus|whence|which)\b")
_COMMONPLACE = re.compile(r"\b(?:squares?|never|non-?negative|negative)\b")
_STATE = re.compile(
    r"(?<!\$ )\b(?:is|are|was|were|ha(?:s|ve)|all|both|every|each)\b"
    r"|\$ (?:is|are|ha(?:s|ve)) (?!the |an? )"
)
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
    "appendix chapter discuss discussed figure graph later picture plot plotted section shown sketch table "
)
_ROUTINE = re.compile(rf"\b(?:(?:{'|'.join(_MANIPULATIONS.split())})\w*|(?:{'|'.join(_PROOF_TALK.split())})s?)\b")


def _bare(sentence: str) -> str:
    """Its opening in lower case, without emphasis, and with one "$" for each symbol."""
    return " ".join(re.sub(r"\$[^$]*\$", "$", sentence[:400]).replace("*", "").lower().split())


def only_rewrites(sentence: str) -> bool:
    """Whether it leads into a display by naming a manipulation, as "The scale can be pulled out of the sum" does."""
    return _REWRITES.fullmatch(_bare(sentence)) is not None


def only_mentions(sentence: str) -> bool:
    """Whether it names a symbol and leads into no formula. It may still be a condition."""
    return "$" in sentence and "…" not in sentence


def may_be_a_condition(sentence: str) -> bool:
    """Whether it gives a reason or a circumstance, or says how things are without leading into a formula."""
    words = _bare(sentence)
    reason = _BEFORE_A_CONCLUSION.match(words)
    if "?" in words or _CIRCUMSTANCE.search(words) or (reason and says_more(_COMMONPLACE.sub("", reason[1]))):
        return True
    return "…" not in words and _STATE.search(words) is not None


def says_more(words: str) -> bool:
    """Whether words do more than join formulas and name manipulations."""
    return bool(_ROUTINE.sub("", beyond_joining(re.sub(r"\\\w+\{.*?\}|\d", "", words.lower()))).strip())
