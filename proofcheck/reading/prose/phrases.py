"""The shapes of English around a formula: verbs, noun phrases, ends of clauses, citations."""

import re

from proofcheck.reading.prose.descriptions import PROPERTY
from proofcheck.reading.source.markup import SLOT
from proofcheck.reading.source.rows import references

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
SOME_CONSTANT = re.compile(r"\s*(?:some|another|a (?:different|new|suitable|certain))(?: [a-z]+)? constants?\b")
QUANTITY = re.compile(
    r"\b(?:combination|sum|difference|product|ratio|quantity|variable|matrix|vector|statistic|transformation|average"
    r"|precision|residual|gain|rate|score|weight|mean|variance|error|factor|constant|estimat(?:e|or))s?\Z"
)
GOES_ON = re.compile(r"[\s,;]*(?:and )?(?:so|hence|thus|therefore|because|since|which|that is|i\.e)\b")
SIDE = re.compile(r"\b([lr]\.?h\.?s\.?|(?:left|right)(?:[- ]hand)? side)(?: is)?\s*\Z")
IN_A_SET = re.compile(rf"\s+(?:in|from)\s+(?:the \w+\s+)?({SLOT})")
SUCH_THAT = re.compile(r"\b(?:such that|with|satisf\w+|for which)\s*\Z")
EACH_HAS_ITS_OWN = re.compile(r"\bfor (?:all|any|each|every)\b.*\bthere (?:is|are|exists?)\b", re.IGNORECASE)
ALIAS = re.compile(rf"\s+(?:for|instead of|in place of)\s+({SLOT})")
LEADS_TO_FORMULA = re.compile(
    r"\s*(?:(?:\w+ly|then|also|thus) )?(?:given|defined|equal|obtained|written|expressed|as)\b|\s*\Z"
)
"""After "x is", words that announce a formula and describe nothing."""

CHOOSING = re.compile(r"\s*(?:say|suppose|assume|let|pick|choose|fix|now|then|the max\w*|the min\w*)\b")
_PLACE = rf"\s+at (?:the |some |an )?(?:(?:index|position|coordinate),? )?(?:call it |say )?(?P<point>{SLOT})"
ATTAINED = [
    re.compile(rf"(?:,? and )?the (?P<op>max|min)(?:imum)? of (?P<of>{SLOT})(?: (?:is|be) \w+ed| occurs?)?{_PLACE}"),
    re.compile(rf"(?:,? and )?(?P<of>{SLOT}) (?:\w+ its|(?:is|be)) (?P<op>max|min)\w*{_PLACE}"),
    re.compile(rf"(?P<point>{SLOT}) be where (?P<of>{SLOT}) (?:\w+ its|is) (?P<op>max|min|larg|small)\w*"),
    re.compile(rf"(?P<point>{SLOT}) (?:attain|achieve|reali[sz]e) the (?P<op>max|min)\w* (?:of|in) (?P<of>{SLOT})"),
    re.compile(
        rf"(?P<point>{SLOT}) (?:be )?(?:(?:an|the) index )?(?:such that|so that|with|for which) (?P<of>{SLOT}) "
        r"(?:is )?(?:the )?(?P<op>max|min|larg|small)\w*"
    ),
]
"""After a word of `CHOOSING`, these give a name to where an extreme is."""
RESPECTIVELY = re.compile(
    rf"(?P<point>{SLOT})(?:,| and) (?P<second>{SLOT}) (?:be|denote) (?=[a-z ]*(?:indices|arg ?m|imi[sz]ers))"
    rf"(?=[^.]*?(?P<op>max|min|larg|small))[a-z ]+(?P<of>{SLOT})(?:,| and) (?P<other>{SLOT})[a-z ,()]*(?=\.|\Z)"
)
TAKE_ONE = re.compile(rf"\btake(?= (?:an index )?{SLOT} (?:with|such that|so that))")
SO_THAT = re.compile(rf"(\b(?:choose|pick|select|fix|let) (?:an index )?{SLOT} (?:be chosen )?)so that")
MAXIMISER = re.compile(
    rf"(?:at )?(?:the|an?) (?P<op>max|min)imi[sz](?:er|ing index) (?P<point>{SLOT}) of (?P<of>{SLOT})"
)
INDEX = re.compile(r"[abi-np-s](?![A-Za-z(]).{0,8}|\\(?:ell|hat|bar|tilde)\b.{0,10}")
"""What may name an entry of a family, as x and t^* in "the maximiser x of f" do not."""
NAMES_A_STATEMENT = re.compile(
    rf"\b(?:let|define|write) +{SLOT} +(?:be|denote|as|to be|for) "
    r"the (?:statement|claim|proposition|assertion|predicate)\b"
)
ONE_PLACE = re.compile(r"\bbe (?:the (?:first|last|smallest|largest|least)|(?:an|the) index)\b")
IN_OTHER_WORDS = re.compile(r"(?:\bi\.e\.|\bthat is)\Z")


def citations(words: str) -> tuple[str, ...]:
    return (*references(words), *(number or name for number, name in NUMBERED.findall(words)))
