"""The words by which prose says what a formula is for."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import Literal


class Stance(Enum):
    PLAIN = auto()
    """No word says."""
    ASSERT = auto()
    ASSUME = auto()
    DEFINE = auto()
    SET = auto()
    """ "Set", "take", "where": a definition if it names something new, else a condition."""
    DESCRIBE = auto()
    """ "$X$ has mean $m$", with no word before it."""
    GOAL = auto()
    MENTION = auto()


class Cue(Enum):
    CONCLUDE = auto()
    """Ends any hypothesis: "then", "hence"."""
    STATE = auto()
    """ "We have": asserts, except inside "suppose that ... we have"."""
    GIVEN_BY = auto()
    """Asserts, except after "where" or straight after "suppose"."""
    LET = auto()
    ASSUME = auto()
    FIX = auto()
    GRANT = auto()
    """No word, but a place where hypotheses stand: after "H1.", or in a context file."""
    DEFINE = auto()
    SET = auto()
    SETTING = auto()
    """As SET, for the length of the sentence."""
    WHERE = auto()
    SUCH = auto()
    IF = auto()
    ALL = auto()
    SOME = auto()
    GOAL = auto()
    EQUALITY = auto()
    """ "With equality if ...": a remark on the step before, and no condition of it."""
    IMPLIES = auto()
    IFF = auto()


_NEXT = r"(?=(?: +(?:now|also|first|further|here)\b)*[ ,:]*[$¶]| +(?:an?|any|the|some)(?: +[a-z-]+){1,3} *\$)"
"""Everyday verbs are cues only just before the formula: not in "we put everything under one root"."""
_NOUN = (
    r"(?=(?: +(?!(?:the|this|these|that|which|example|instance|is|are|we|of|in|on|to|out|with|and)\b)[a-z-]+){0,4} *\$)"
)
_WORDS = {
    Cue.GOAL: r"(?:(?:want|need|wish|have|going|aim|remains?|suffices|enough|sufficient|is|goal is) to|will|shall"
    r"|must|now|let us|let's"
    r"|^ *(?:we|i|to)?) *(?:first |now )?(?:show|prove|verify|establish)\b|(?:we|i) claim|want that"
    r"|^ *(?:want|wts|goal|aim)(?= *:? *[$¶])",
    Cue.EQUALITY: r"(?:with )?equality (?:\w+ ){0,2}?(?:if and only if|only if|iff|if|when|for|at|needs?|requires?"
    r"|forces?|means?)",
    Cue.IFF: r"if and only if|iff|(?:is )?equivalent to(?=[ :]*[$¶])",
    Cue.IMPLIES: r"implies(?: that)?(?= *[$¶])",
    Cue.SOME: r"for some|for an? (?:suitable|certain)|there (?:is|are|exists?)(?! only)",
    Cue.ALL: r"for (?:all|any|every|each|arbitrary)",
    Cue.SUCH: r"such that|s\.t\.|satisfy(?:ing)?|subject to",
    Cue.CONCLUDE: r"then|so|thus|hence|therefore|consequently|whence|follows that|because|since|note|notice|observe"
    r"|recall|(?<=; )we (?:need|want)(?= *[$¶])"
    r"|clearly|obviously|gives?|yields?|becomes?|conclude|deduce|i\.e\.|that is|implies|but|us(?:ing|e[ds]?)",
    Cue.STATE: r"(?:we|i|one)(?: \w+){0,2}? (?:have|has|get|gets|obtain|find|see|know|arrive)|it holds|(?:^"
    r"|(?<=[,(])) *as(?= *[$¶])",
    Cue.GIVEN_BY: r"(?:is|are) given by|can be (?:written|expressed|\w+ed)(?= as| in)",
    Cue.LET: r"let(?! us|'s| me)",
    Cue.ASSUME: r"assume|assuming|suppose|supposing|wlog|w\.l\.o\.g\.?|without loss of generality|(?:may|can) take"
    r"|^ *given(?! that)|(?:^|(?<=,)) *say(?= *\$)"
    r"|(?:treat|handle|check|do|consider first) the (?:case|situation)(?: where| when| that)?(?= *\$)"
    r"|(?:re)?(?:name|label|order) (?:them|the [a-z]+) so that",
    Cue.FIX: rf"(?:fix|choose|pick|select)(?:{_NEXT}|{_NOUN})",
    Cue.DEFINE: r"defin(?:e|ing)|(?:is|are|be) defined (?:\w+ ){0,3}?(?:as|by)|denot(?:e|ing)|abbreviat(?:e|ing)"
    r"|introduc(?:e|ing)",
    Cue.SET: rf"(?:set|put|write|take|call|consider){_NEXT}|(?:take|consider){_NOUN}",
    Cue.SETTING: r"(?:setting|putting|writing|taking|letting|choosing|substituting|plugging in|inserting"
    rf"|evaluat\w+ at|at){_NEXT}",
    Cue.WHERE: rf"where(?:in)?|here(?=,? *\$)|with{_NEXT}"
    r"|with(?= +the(?: +[a-z]+)? +(?:(?:hyper)?parameters|abbreviations?)[ :]*¶)",
    Cue.IF: rf"(?:only )?if|when(?:ever)?|provided|as long as|given that|in (?:the )?case|for{_NOUN}",
}
_CUES = re.compile("|".join(rf"(?P<{cue.name}>(?<![\w-])(?:{words})(?![\w-]))" for cue, words in _WORDS.items()))
_JOINING = re.compile(
    r"\b(?:and|or|also|that|now|further(?:more)?|moreover|additionally|in addition|as well as|both|we|i"
    r"|us|may|can|first|next|throughout"
    r"|again|finally|the following|holds?|true|is|are|be|there|an?|by|as|to|it|have|has|for"
    r"|on the other hand|conversely|instead"
    r"|(?:the sake of |towards? |seeking )?(?:a )?contradiction|contrary|the|inductively|induction"
    r"|hypothesis|symmetry)\b|[^\w]"
)

ABSURD = re.compile(
    r"(?<!no )(?<!for )(?<!by )(?<!of )\b(?:contradict\w+|absurd|impossible|cannot (?:happen|occur))\b|[↯⊥]",
    re.IGNORECASE,
)
FOR_CONTRADICTION = re.compile(
    r"\b(?:(?:for|by|towards?|seeking)(?: the sake of| way of)?(?: a)? contradiction|(?:to"
    r"|on) the contrary|(?:suppose|assume) (?:not|otherwise))\b",
    re.IGNORECASE,
)
SUPPOSE = re.compile(r"\b(?:suppos|assum)(?:e|ing)\b", re.IGNORECASE)
ANNOUNCES_HYPOTHESES = re.compile(
    r"\b(?:suppose|assume|assumptions|let|such that|satisf\w+)\b[a-z ]*:?\s*\Z", re.IGNORECASE
)
WLOG = re.compile(
    r"\b(?:wlog|w\.l\.o\.g|without loss of generality|by symmetry,? (?:we (?:may|can) )?(?:take|assume|suppose)"
    r"|(?:re)?(?:name|label|order) (?:them|the [a-z]+) so that"
    r"|symmetr\w+[\w ,]{0,40} (?:suffices to|enough to|only(?: need to)?) (?:treat|handle|check|do|consider))\b",
    re.IGNORECASE,
)
SIMILARLY = re.compile(
    r"\b(?:similarly|likewise|analogous(?:ly)?|symmetr(?:y|ic(?:al(?:ly)?)?)(?! matri)|same (?:thing"
    r"|argument|way|reasoning|proof|steps)"
    r"|swap\w*|switch\w*|(?:ex|inter)chang\w+|vice versa)\b",
    re.IGNORECASE,
)
INDUCTION = re.compile(
    r"\b(?:induct\w+|iterat(?:e|ing)|unroll\w*|repeat\w*|again and again|recursively|continuing)\b", re.IGNORECASE
)
INDUCTION_ENDS = re.compile(
    r"\b(?:by (?:the principle of )?(?:mathematical )?induction(?! hypothesis| assumption)|(?:complet"
    r"|clos|finish|conclud)\w+ the (?:induction|proof)"
    r"|(?:holds|true|follows) for (?:all|every))\b",
    re.IGNORECASE,
)
CASES_END = re.compile(
    r"\b(?:(?:both|either|all|each|any|every|the two|the three|these) cases?|combining the cases)\b", re.IGNORECASE
)
CONCLUSION = re.compile(
    r"\W*(?:hence|thus|therefore|consequently|so|altogether|together|combining|finally|this (?:proves|shows))\b",
    re.IGNORECASE,
)
THE_CLAIM = re.compile(
    r"\bassum(?:e|ing) (?:it|this|the (?:claim|statement|result|bound)) for\b|"
    r"\b(?:the (?:claim|statement|result|bound|inequality|formula|identity|assertion)|it|this) (?:holds"
    r"|is true|is false|fails)\b|\bit['’]s true\b|(?:suppose|assume) (?:not|otherwise)",
    re.IGNORECASE,
)
UNASSERTED = re.compile(
    r"\b(?:solve|updat(?:e|es|ing)|assign\w*|increment\w*|either|roots of|equat(?:e|ing)|whether|false"
    r"|wrong\w*|incorrect\w*|mistake\w*|erroneous\w*"
    r"|fallac\w+|tempting|naively|unless"
    r"|(?:not|n't|never) (?:always |generally )?(?:true|hold|follow|have|the case|in general|write"
    r"|conclude|say)|cannot (?:write|conclude|say|have)"
    r"|until|as soon as|up to (?:\w+ ){0,2}(?:constants?|terms|factors?|sign)|lineari[sz]\w+"
    r"|approximat\w+|roughly|to (?:first|second|leading) order|neglect\w*|ignoring|(?:find"
    r"|determine) all|for which|counterexample"
    r"|(?:set\w*|put\w*) .{0,60}to (?:zero|0))\b"
    r"|\b(?:equations?|system|conditions?|constraints?|criterion|requires?|requirement"
    r"|must (?:\w+ )?(?:have|satisfy|hold)|we (?:want|need)"
    r"|satisf(?:y|ies)|solves|solutions? (?:of|to))(?: (?:is|are|that|reads?|becomes?))?[\s:,]*\Z",
    re.IGNORECASE,
)
"""Words before an equation that may be one to solve, or a warning, and not something that the author holds true."""
DENIED = re.compile(
    r"[\s,]*(?:which |this )?(?:(?:is|would be) (?:\w+ )?(?:false|wrong|incorrect|not|never|impossible"
    r"|solved|satisfied)"
    r"|(?:does not|doesn't|need not|cannot)|fails"
    r"|(?:has|have) (?:\w+ ){0,3}(?:solutions?|roots?)|(?:holds |is true )?(?:only|exactly"
    r"|precisely) (?:if|when|for)|unless|except|\?)",
    re.IGNORECASE,
)
"""The same, after it."""
LASTING = re.compile(
    r"\b(?:setting|set-?up|notations?|assumptions?|hypothes[ei]s|definitions?|preliminaries|model"
    r"|conventions?|declarations?)\b",
    re.IGNORECASE,
)
"""Titles of sections whose hypotheses are meant for the rest of the document."""


def cues_in(words: str, *, opening: bool, before: Literal["inline", "display", "end"]) -> list[tuple[Cue, int]]:
    """Each cue in lower-case words, with the offset at which it ends. Some count only when `opening` a sentence."""
    skipped = 0 if opening else 1
    found = _CUES.finditer(" " * skipped + words + {"inline": "$", "display": "¶", "end": ""}[before], skipped)
    return [(Cue[cue.lastgroup], cue.end() - skipped) for cue in found if cue.lastgroup]


@lru_cache(maxsize=1024)
def beyond_joining(words: str) -> str:
    """What is left of lower-case words without those that only join formulas or cue them."""
    return " ".join(_JOINING.sub(" ", _CUES.sub(" ", words + " $")).split())
