"""The shapes of English around a formula: verbs, noun phrases, ends of clauses, citations."""

import re

from proofcheck.reading.document.descriptions import PROPERTY
from proofcheck.reading.document.markup import SLOT
from proofcheck.reading.document.rows import references

LIST_JOINT = re.compile(r"\s*(?:,|,?\s*and)\s*")
VERB = re.compile(
    r"\s*(?P<which>,?\s*(?:which|that)\s+)?(?:(?:both|all|each|also)\s+)?"
    r"(?:(?:to )?be|is|are|denotes?|represents?|stands? for|(?=ha(?:s|ve)\b|follow(?:s|ing)? an?\b)"
    r"|lies?|belongs? to|(?=m(?:ax|in)imi[sz]e)|(?=tak(?:es?|ing) values))\b"
)
NEW_CLAUSE = re.compile(r"[,;](?! *(?:and|with|that|or)\b)[^,;]+,? *\Z")
STATED_PROPERTY = re.compile(
    rf"(?:\b(?:they|these|both) (?:are|form)\b.{{0,40}}?|\b(?:is|are|be) (?:\w+ ){{0,2}}|(?=\b(?:sum"
    rf"|add))){PROPERTY.pattern}"
)
APPOSITION = re.compile(r"\s+(?:as\s+)?(?=(?:the|an?|with)\s)")
CLAUSE_END = re.compile(
    r"[;:()]|\.\s*\Z|,?\s*(?:\band\s+)?\b(?:let|assume|suppose|define|put|write|fix|take|consider"
    r"|denote|set(?! of)|then|so|hence|thus|therefore|such that|satisfying|we|it|if|for|since|because)\b"
    r"|(?<!index )(?<!point )(?<! at )\b(?:where|which)\b|(?:,|\band)\s+that\b|,\s*(?:the|and)\b"
    rf"|(?:,|\band)\s+{SLOT}(?:(?:,|,? and) +{SLOT})*\s+(?:be|is|are|ha(?:s|ve)|denotes?|the|an?)\b"
)
NOUN_PHRASE = re.compile(
    r"(?:\A|[,;:(]|\b(?:of|and|to|in|on|by|from|that|be|is|are|between|over|about)\b)(?!.*[,;:(]"
    r"|.*\b(?:of|and|to|in|on|by|from|that|be|is|are|between|over|about)\b)(.*)\Z"
)
LONE_SIDE = re.compile(
    r"\s*(?:\\?[A-Za-z]+|[^\W\d]|\\[a-z]+ ?\{?\\?\w+\}?)(?:[_^](?:\w|\*|\{[^{}]*\}))*\s*(?:[=<>≤≥≠]"
    r"|\\(?:[lg]eq?|neq?|in)\b)"
)
NUMBERED = re.compile(
    r"\(([A-Z]?\d+[a-z]?(?:\.\d+)*|[A-Z]|[ivx]+|\*+)\)|\b((?:Lemma|Theorem|Proposition|Corollary"
    r"|Claim) [A-Z\d][\d.]*(?<!\.)|H\d+)"
)
SUBJECT = re.compile(
    r"(?s)\s*(?:[-\d.]+\s*(?:<|≤|\\leq?\b))?\s*([^=<>≤≥≠∈]+?)\s*(?:[=<>≤≥≠∈]|\\(?:[lg]eq?|neq?|in|sim)\b).*"
)
"""What a relation is about: the x of `x > 0` or `0 < x < 1`."""
EVENT = re.compile(
    r"\b(?:event|(?:probability|chance) (?:that|of)|null hypothesis|alternative(?: hypothesis)?)(?: that)?\s*\Z"
)
GOES_ON = re.compile(r"[\s,;]*(?:and )?(?:so|hence|thus|therefore|because|since|which|that is|i\.e)\b")
SIDE = re.compile(r"\b([lr]\.?h\.?s\.?|(?:left|right)(?:[- ]hand)? side)(?: is)?\s*\Z")
ALIAS = re.compile(rf"\s+(?:for|instead of|in place of)\s+({SLOT})")
LEADS_TO_FORMULA = re.compile(
    r"\s*(?:(?:\w+ly|then|also|thus) )?(?:given|defined|equal|obtained|written|expressed|as)\b|\s*\Z"
)
"""After "x is", words that announce a formula and describe nothing."""


def citations(words: str) -> tuple[str, ...]:
    return (*references(words), *(number or name for number, name in NUMBERED.findall(words)))
