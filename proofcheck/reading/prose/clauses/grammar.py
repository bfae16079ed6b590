"""The grammar of a clause, over the classes of its tokens. A clause is read only if a production takes all of it.

The productions are regular expressions in which each class is named in angle brackets. None is recursive, and a
sentence is cut into clauses at its cues, its punctuation and its relations, so a parse takes microseconds.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from proofcheck.reading.prose.words.lexicon import Class, Cue, Mark
from proofcheck.reading.prose.words.phrases import settled
from proofcheck.reading.prose.words.tokens import Token

SUPPOSING = (Cue.LET, Cue.ASSUME, Cue.FIX, Cue.GRANT, Cue.DEFINE, Cue.SET)
QUALIFYING = (Cue.IF, Cue.FOR, Cue.ALL, Cue.SOME, Cue.WHERE, Cue.SETTING)
"""Cues of a clause that qualifies the main one."""
LONGEST_CLAUSE = 60
"""Tokens. No production is tried on more, so that no sentence can make matching slow."""

_PRODUCTIONS = {
    "determiner": "<INDEFINITE DEFINITE>",
    "relation": "<RELATION SETTING>",
    "copula": "<IS ARE BE>",
    "quality": "<ADJECTIVE NOUN LABEL QUANTITY>",
    "comma_or_and": "(?:<COMMA>?<AND>|<COMMA>)",
    "end": r"(?=<CUE COMMA COLON SEMICOLON AND OR BUT HAS>|\Z)",
    # Words that do no more than name the parts of a formula, and what is done with them.
    "noun": "<PART QUANTITY LABEL NOUN RULE REFERENCE>",
    "noun_phrase": "(?:{determiner}*<ORDINAL>*{noun}+<TERM>?|<TERM PRONOUN>|<DEFINITE>+<ORDINAL INDEFINITE>*)"
    "(?:<OF><DEFINITE>?<ORDINAL>*(?:{noun}|<TERM>)+)*",
    "object": "(?:{determiner}|{noun}|<ORDINAL TERM NUMBER PREPOSITION OF PRONOUN MANIPULATION BY HAS>)",
    "action": "(?:{noun_phrase}<MODAL>?{copula}|<PRONOUN>?<MODAL PREPOSITION>?)<MANIPULATION>{object}*",
    "reason": "(?:{noun_phrase}{copula}?)?(?:<BY>{object}*|{determiner}*<RULE>{object}*)",
    "place": "(?:<CIRCUMSTANCE PREPOSITION HAS><DEFINITE>?(?:<ORDINAL>+<PART>*|<REFERENCE RULE>+<PART>?)"
    "|<PREPOSITION><DEFINITE><PART>)",
    "routine": "{place}?(?:{action}|{reason}|{noun_phrase}|<PRONOUN>?<MODAL>)?{place}?",
    "verb": "<MODAL>?(?P<verb><IS ARE BE DEFINED_BY SATISFIES>)",
    # What is said of symbols.
    "symbols": "<TERM>(?:{comma_or_and}<TERM>)*",
    "property": "(?:{quality}|<HAS>{determiner}*<POSSESSED>|(?<=<AND COMMA>)<POSSESSED>)",
    "predicate": "{determiner}*<TERM NUMBER>??{property}(?:{comma_or_and}?{determiner}*{property})*",
    "modifiers": "(?P<modifiers>{determiner}*(?:<NUMBER TERM>(?={quality}+<TERM>))?{quality}*"
    "(?:<PART>(?=<TERM SETTING><BE>))?)",
    # Any words that can only be part of a name, as "Their Kullback-Leibler divergence" is.
    "name": "(?:{determiner}|{quality}|{noun}|<UNKNOWN ORDINAL TERM NUMBER OF PREPOSITION MANIPULATION OTHER_OBJECTS"
    " POSSESSED PRONOUN CIRCUMSTANCE>)",
    "word": "[^<:CUE COMMA COLON SEMICOLON AND OR BUT RELATION SETTING>]",
}


def _compiled(production: str) -> re.Pattern[str]:
    while "{" in production:
        production = production.format_map(_PRODUCTIONS)

    def classes(names: re.Match[str]) -> str:
        letters = "".join(Class[name] for name in names[2].split())
        return letters if names[1] else f"[{letters}]"

    return re.compile(re.sub(r"<(:?)([A-Z][A-Z_ ]*)>", classes, production))


class Form(Enum):
    DESCRIPTION = auto()
    """Symbols with what they are: "a positive integer $n$", "$X$ has mean $m$"."""
    FORMULA = auto()
    """A relation, with the words that lead to it."""
    ROUTINE = auto()


_SUBJECT = "{modifiers}(?P<subjects>{symbols}(?!<IS>)|<TERM SETTING>)"
_DESCRIBED = "(?:<MODAL>?(?P<verb>{copula})|(?<!<SETTING>)|(?={determiner}|<HAS>))"
_READ = [
    (
        Form.DESCRIPTION,
        _compiled(f"{_SUBJECT}(?:{_DESCRIBED}(?P<predicate>{{predicate}}))?(?:{{end}}|(?=<SATISFIES DEFINED_BY>))"),
    ),
    (Form.DESCRIPTION, _compiled("(?P<predicate><DESCRIPTION>){end}")),
    (Form.FORMULA, _compiled("(?:{routine}|(?:{noun_phrase}|(?=<DEFINED_BY>)){verb})(?<!<OF>){relation}")),
    (Form.FORMULA, _compiled("<PREPOSITION><SETTING>")),
    (Form.ROUTINE, _compiled("(?:{routine}|{noun_phrase}{verb}){end}")),
]
_SETTINGS = _compiled(
    "(?P<modifiers>)(?P<subjects><SETTING>(?:{comma_or_and}<SETTING>)+)"
    "(?P<verb><ARE BE>)(?P<predicate>{predicate}){end}"
)
_BEFORE_ITS_MAIN_CLAUSE = _compiled("{modifiers}(?P<subjects>{symbols}|<SETTING>)(?=<DEFINITE PRONOUN RELATION>)")
EVERY_ONE = _compiled("(?:<OF><DEFINITE>?<TERM NUMBER>?)?<LABEL>(?=<DEFINITE PRONOUN RELATION CUE COMMA>|\\Z)")
"""After "for each": "round", "of $K$ arms". It names no symbol, and puts no condition on one."""
_MAIN_CLAUSE = _compiled("<RELATION PRONOUN>|{name}+{verb}")
_READ_IN_PART = [
    (Form.FORMULA, _compiled("{name}+{verb}{relation}")),
    (Form.ROUTINE, _compiled("{name}+{verb}(?=<COLON>)")),
    (
        Form.DESCRIPTION,
        _compiled(
            "(?P<modifiers>{determiner}*(?:{quality}|<UNKNOWN PART OTHER_OBJECTS ADVERB>)*)"
            "(?P<subjects>{symbols}(?!<IS>)|<TERM>|<SETTING>(?=<BE>|{determiner}))"
            "(?P<verb>{copula})?(?P<predicate>(?:(?!<HAS SATISFIES>{name}*{relation}){word})*)(?!{relation})"
            "(?:{end}|(?=<SATISFIES>))"
        ),
    ),
]
_UNREAD = _compiled("(?:(?!<HAS>{name}*{relation}){word})*{relation}?")
_INTRODUCES = {
    Cue.SET: _compiled("<RELATION DESCRIPTION>|{determiner}*(?:{quality}|<UNKNOWN>)*<TERM SETTING>"),
    Cue.SETTING: _compiled("{relation}|{determiner}*{quality}+<SETTING>"),
    Cue.FOR: _compiled("<RELATION>|{determiner}*(?:{quality}|<UNKNOWN ADVERB>)*<TERM SETTING>"),
    Cue.GIVEN: _compiled("{name}*(?:<TERM>|{relation})"),
    Cue.BECAUSE: _compiled("{relation}|<TERM><IS ARE>"),
}
"""What must follow a word such as "take" or "for", if it is to be a cue."""
_JOINTS = _compiled("<COMMA COLON SEMICOLON AND OR BUT>*")


@dataclass(kw_only=True)
class Clause:
    joint: str
    """The classes of the punctuation and conjunctions before it."""
    cues: list[Cue]
    form: Form = Form.ROUTINE
    read: bool = True
    given: bool = False
    """Its cue is the word "given", which fixes a symbol or conditions on it."""
    tokens: list[Token] = field(default_factory=list)
    modifiers: list[Token] = field(default_factory=list)
    subjects: list[Token] = field(default_factory=list)
    verb: Class | None = None
    predicate: list[Token] = field(default_factory=list)
    marks: set[Mark] = field(default_factory=set)
    asides: list[Token] = field(default_factory=list)
    start: int = 0
    end: int = 0

    @property
    def kinds(self) -> str:
        return "".join(token.kind for token in self.tokens)

    @property
    def relations(self) -> list[Token]:
        return [token for token in self.tokens if token.kind in (Class.RELATION, Class.SETTING)]


def clauses_of(sentence: Sequence[Token], opening: Cue | None = None) -> list[Clause]:
    """`opening` is the cue that the sentence's place gives it."""
    passing = (Class.IDLE, Class.MARK, Class.ASIDE)
    sentence = settled(sentence)
    tokens = _with_cues([token for token in sentence if token.kind not in passing])
    found = list(_clauses(tokens, opening)) or [Clause(joint="", cues=[])]
    at = 0
    for token in (token for token in sentence if token.kind in passing):
        # An aside belongs to what it follows. A mark after a clause's last token belongs to the next, if there is one.
        while at + 1 < len(found) and token.start >= (found[at + 1].start if token.inside else found[at].end):
            at += 1
        found[at].asides += [token] if token.inside else []
        found[at].marks |= {token.entry.mark} if token.entry.mark else set()
    return found


def _with_cues(tokens: list[Token]) -> list[Token]:
    kinds = "".join(token.kind for token in tokens)
    for at, token in enumerate(tokens):
        cue, before = token.entry.cue, kinds[at - 1 : at]
        if cue is None or token.kind is Class.CUE or not _INTRODUCES[cue].match(kinds, at + 1, at + 8):
            continue
        # In "summing from $k = 1$" and "we rewrite this as ...", the word belongs to the manipulation.
        governed = cue is Cue.BECAUSE and Class.MANIPULATION in re.split("[c,;:JFB]", kinds[:at])[-1]
        if not governed and not (cue is Cue.GIVEN and before not in ("", Class.CUE, Class.COMMA)):
            tokens[at] = replace(token, entry=replace(token.entry, kind=Class.CUE))
    return tokens


def _clauses(tokens: list[Token], opening: Cue | None) -> Iterator[Clause]:
    kinds, at, latest = "".join(token.kind for token in tokens), 0, opening
    while at < len(kinds):
        joint = (_JOINTS.match(kinds, at) or [""])[0]
        first = at = at + len(joint)
        clause = Clause(joint=joint, cues=[])
        while at < len(kinds) and (cue := _cue_at(tokens, kinds, at, latest, clause)):
            clause.cues.append(latest := cue)
            clause.given |= tokens[at].entry.cue is Cue.GIVEN
            at += 1
        end = _parse(clause, tokens, kinds, at, latest)
        if end > first:
            clause.start, clause.end = tokens[first].start, tokens[end - 1].end
        else:
            clause.start = clause.end = tokens[end - 1].end
        at = end
        yield clause


def _cue_at(tokens: list[Token], kinds: str, at: int, latest: Cue | None, clause: Clause) -> Cue | None:
    kind = kinds[at]
    if kind == Class.CUE:
        cue = tokens[at].entry.cue
        choosing = latest in (Cue.FIX, Cue.LET, Cue.SET) and at and not clause.joint and tokens[at].words == "so"
        return Cue.SUCH if choosing else Cue.FIX if cue is Cue.GIVEN else cue
    if kind == Class.HAS and tokens[at].words == "with" and clause.cues[-1:] != [Cue.WHERE]:
        return (
            None
            if kinds[at + 1 :].lstrip("at")[:1] in (Class.RULE, Class.REFERENCE)
            else Cue.WHERE
            if at
            else Cue.SETTING
        )
    described = at and not clause.cues and latest in (*SUPPOSING, *QUALIFYING, Cue.SUCH)
    return Cue.SUCH if described and kind in (Class.SATISFIES, Class.DEFINED_BY) else None


def _is_a_main_clause(kinds: str, at: int) -> bool:
    return _MAIN_CLAUSE.match(kinds, at, at + LONGEST_CLAUSE) is not None


def _is_misread(clause: Clause, *, after_a_relation: bool) -> bool:
    """A production takes it, but it may go on the relation before it, limit that one, or set an equation to solve."""
    if after_a_relation and not clause.joint and clause.kinds.startswith(Class.TERM):
        return True
    if clause.verb is Class.SATISFIES:
        return clause.kinds.startswith(Class.PRONOUN) or clause.kinds.startswith(Class.SATISFIES)
    return (
        clause.cues == [Cue.WHERE]
        and not clause.joint
        and any(each.kind is Class.QUANTITY for each in clause.modifiers)
    )


def _parse(clause: Clause, tokens: list[Token], kinds: str, at: int, cue: Cue | None) -> int:
    """Fill in the clause that starts here, and return where it ends."""
    limit, supposing = at + LONGEST_CLAUSE, cue in (*SUPPOSING, *QUALIFYING, Cue.SUCH)
    tried = [
        *_READ,
        *([(Form.DESCRIPTION, _BEFORE_ITS_MAIN_CLAUSE)] if cue in (Cue.FOR, Cue.ALL) and clause.cues else []),
        *([(Form.ROUTINE, EVERY_ONE)] if clause.cues[-1:] == [Cue.ALL] else []),
    ]
    matches = [(form, found) for form, production in tried if (found := production.match(kinds, at, limit))]
    if (listed := _SETTINGS.match(kinds, at, limit)) and any(each.entry.plural for each in tokens[at : listed.end()]):
        matches.append((Form.DESCRIPTION, listed))
    in_part = [(form, found) for form, production in _READ_IN_PART if (found := production.match(kinds, at, limit))]

    def rank(match: tuple[Form, re.Match[str]]) -> tuple[int, bool]:
        """The longest wins. Of two as long, a bare name is a description only where symbols are being introduced."""
        form, found = match
        describes = found[0] != Class.SETTING and (supposing or Class.SETTING in found[0])
        return found.end(), (form is Form.DESCRIPTION) == describes

    # In "for $k > 0$ the error satisfies ..." the error is no description of k.
    fronted = [
        each for each in matches if each[1].re is _BEFORE_ITS_MAIN_CLAUSE and _is_a_main_clause(kinds, each[1].end())
    ]
    form, found = max(fronted or matches, key=rank, default=(Form.ROUTINE, None))
    ends_clause = at == len(kinds) or kinds[at] in "c,:;JOu"
    for other, longer in [] if fronted else in_part:
        # A list of symbols that is cut short at a comma would lose the words that are about all of it.
        goes_on = (
            found and supposing and form is Form.DESCRIPTION and kinds[found.end() : found.end() + 1] in ("Y", "V")
        )
        if found is None or (
            not goes_on and longer.end() > found.end() and (not found[0] or set(found[0]) <= set("atQSLZT,JB"))
        ):
            form, found, clause.read = other, longer, False
            break
    if found is None or (not found[0] and not ends_clause):
        end = max((_UNREAD.match(kinds, at) or [""])[0].__len__() + at, at + 1)
        clause.tokens, clause.read = tokens[at:end], False
        clause.form = Form.FORMULA if clause.relations else Form.ROUTINE
        return end
    groups = {name: tokens[slice(*found.span(name))] for name, text in found.groupdict().items() if text}
    clause.form, clause.tokens = form, tokens[at : found.end()]
    clause.modifiers, clause.predicate = groups.get("modifiers", []), groups.get("predicate", [])
    clause.subjects = [token for token in groups.get("subjects", []) if token.maths]
    clause.verb = groups["verb"][0].kind if "verb" in groups else None
    clause.read &= not _is_misread(clause, after_a_relation=kinds[at - 1 : at] in ("F", "B"))
    return found.end()
