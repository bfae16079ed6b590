"""Rows parsed into clauses. The words inside a formula ("where", "if", an arrow) act as those of the prose do."""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from proofcheck.reading import formula
from proofcheck.reading.formula.symbols.redefined import Usage
from proofcheck.reading.outline import Arrow, Connective, RemarkKind, Scope, ScopeKind
from proofcheck.reading.prose.clauses.grammar import SUPPOSING
from proofcheck.reading.prose.items import Draft, Footing, Note, Stance
from proofcheck.reading.prose.words.lexicon import Class, Cue
from proofcheck.reading.source.rows import RELATION
from proofcheck.terms import Opaque, chained, walk

_ARROWS: dict[str | None, Arrow] = {"implies": "=>", "implied_by": "<=", "iff": "<=>"}
_DECLARING = re.compile(r"(?:\\in|∈)\s*(?:\\mathbb\s*\{?[ZN]|[ℤℕ])|\\text\{ *(?:is|are)\b")
_ENDS_IN_DOTS = re.compile(rf"(?:{RELATION.pattern})[\s&]*(?:\\[lc]?dots[bc]?|\.\.\.|[…⋯])\s*\Z")
MAX_CONJUNCTS = 20

_RANGE = re.compile(r"dots|…")
_TWO_ARROWS = "the row may be one chain of arrows or two"
_MAY_BE_SUPPOSED = "the row before an arrow may be only supposed"
_ASSERTED = (Stance.PLAIN, Stance.ASSERT, Stance.GOAL)


@dataclass(eq=False)
class Clause:
    """One chain, declaration or bare expression of a row."""

    draft: Draft
    parsed: formula.Statement
    arrow: Arrow | None = None
    before: "Clause | None" = None
    """The clause whose last side this one continues, or from which its arrow starts."""
    joined: "Clause | None" = None
    """The clause before its "and" or comma. An arrow leads from or to them together."""
    after_dots: bool = False
    premise: bool = False
    continued: bool = False
    guards: list[formula.Statement] = field(default_factory=list)

    @property
    def continues(self) -> bool:
        return self.before is not None and self.arrow is None

    @property
    def problem(self) -> str | None:
        """Why its characters may not be the author's, or those of a condition on it or of the side that it takes up."""
        borrowed = [self.before.draft] if self.before and self.continues else []
        return next(filter(None, (each.maths.problem for each in (self.draft, *self.draft.guards, *borrowed))), None)

    @property
    def is_a_condition(self) -> bool:
        """Whether words in its own row, such as "for" or "if", bring it in."""
        defines = any(link.defines and link.sign in ("=", ":=") for link in self.parsed.links)
        return self.parsed.joiner in ("if", "where") and not defines

    @property
    def is_interpreted(self) -> bool:
        formulas = [link.formula for link in self.parsed.links]
        read = all(formulas) and not self.parsed.error
        return read and not any(isinstance(node, Opaque) for node in walk(*filter(None, formulas)))

    @property
    def conjuncts(self) -> "list[Clause]":
        """Itself and those joined before it, in the order of the text."""
        found = [self]
        while found[-1].joined and len(found) < MAX_CONJUNCTS:
            found.append(found[-1].joined)
        return found[::-1]


def symbols_of(items: Sequence[Draft | Note], hidden: Mapping[str, str], usage: Usage) -> formula.Symbols:
    """One table for the whole text. A claim that "n is an integer" must not make it one, so it declares nothing."""
    drafts = [item for item in items if isinstance(item, Draft) and not item.row.dots and not item.maths.problem]
    texts: list[str] = []
    claims: list[str] = []
    for draft in (*drafts, *(guard for limited in drafts for guard in limited.guards)):
        latex = draft.row.text.chars
        claimed = draft.stance in (Stance.ASSERT, Stance.GOAL) and _DECLARING.search(latex)
        (claims if claimed else texts).append(latex)
    supposed = {
        draft.row.text.chars
        for draft in drafts
        if draft.verb is Class.DEFINED_BY
        or (draft.stance not in (*_ASSERTED, Stance.MENTION) and draft.cue is not Cue.ALL)
    }
    unread = [item for item in items if isinstance(item, Note) and item.kind is RemarkKind.UNREAD]
    undescribed = [
        subject for note in unread for subject in (*note.subjects, *(note.untyped if note.cue in SUPPOSING else ()))
    ]
    return formula.Symbols(
        texts,
        goals=claims,
        steps=set(texts) - supposed,
        undescribed=undescribed,
        document=True,
        hidden=hidden,
        usage=usage,
    )


def clauses_of(items: Sequence[Draft | Note], symbols: formula.Symbols, *, answer: bool) -> list[Clause | Note]:
    found: list[Clause | Note] = []
    main: Clause | None = None
    shown: Clause | None = None
    dots = False
    for item in items:
        if isinstance(item, Note):
            found.append(item)
        elif item.annotates and answer:
            continue  # An answer is marked on its lines alone.
        elif item.row.dots:
            dots = True
        else:
            if (
                main
                and main.draft.scope not in item.scope.outwards()
                and main.draft.scope.kind is not ScopeKind.SUPPOSITION
            ):
                main = None
            row = _row_clauses(item, symbols, shown if _goes_on_from(item, shown, main) else main)
            for clause in row:
                if clause.draft.stance is item.stance and not (item.aside or item.worded):
                    shown = clause if item.maths.display else shown
                    if item.cue not in (Cue.WHERE, Cue.IF, Cue.FOR, Cue.ALL):
                        clause.after_dots, dots, main = dots, False, clause
                if clause.before and clause.continues:
                    clause.before.continued = True
                _mark_premise(clause, answer=answer)
            found += row
    return found


def _goes_on_from(row: Draft, shown: Clause | None, main: Clause | None) -> bool:
    """A displayed row that opens with a sign continues the row above it, and no formula in the words between."""
    if shown is None or not (row.maths.display and row.row.continues):
        return False
    if shown.draft.maths is row.maths:
        return True
    near = shown.draft.scope in row.scope.outwards() and row.paragraph - shown.draft.paragraph < 2
    after_words = not row.lead.rstrip(" ,").endswith("…")
    return near and after_words and main is not None and not (main.draft.maths.display or main.draft.row.continues)


def _row_clauses(draft: Draft, symbols: formula.Symbols, main: Clause | None) -> list[Clause]:
    continues = draft.row.continues and main is not None
    if (
        continues
        and main
        and main.draft.scope.kind is ScopeKind.SUPPOSITION
        and main.draft.paragraph == draft.paragraph
    ):
        draft.scope = main.draft.scope
    guards = [parsed for guard in draft.guards for parsed in symbols.read(guard.row.text.chars)]
    row: list[Clause] = []
    qualifying: Draft | None = None
    for parsed in symbols.read(draft.row.text.chars, main.parsed if continues and main else None):
        clause = Clause(
            draft, parsed, _ARROWS.get(parsed.joiner) or (None if row else draft.arrow), guards=list(guards)
        )
        clause.before = main if clause.arrow or (continues and not row) else None
        ranging = (
            bool(row) and parsed.kind == "declaration" and _RANGE.search(draft.row.text.chars, parsed.start, parsed.end)
        )
        joiner = "if" if ranging and parsed.joiner == "and" and draft.stance in _ASSERTED else parsed.joiner
        if joiner == "if" and row and draft.stance not in _ASSERTED:
            row[-1].guards.append(parsed)
            continue
        if joiner == "where":
            qualifying = replace(
                draft,
                stance=Stance.SET,
                cue=Cue.WHERE,
                verb=None,
                footing=max(draft.footing, Footing.IF_NEW),
                scope=_lasting(draft.scope),
            )
        elif joiner == "if":
            scope = row[-1].draft.scope if row else draft.scope
            if scope is draft.scope:
                scope = Scope(ScopeKind.SUPPOSITION, scope, lingers=draft.paragraph)
            qualifying = replace(draft, stance=Stance.ASSUME, cue=Cue.IF, scope=scope, footing=Footing.SURE)
            if row:
                row[-1].draft = replace(row[-1].draft, scope=scope)
        elif parsed.joiner != "and":
            qualifying = None
        if qualifying:
            clause.draft = qualifying
            row.insert(max(0, len(row) - 1), clause)
        elif parsed.joiner == "since":
            clause.draft = replace(
                draft, stance=Stance.MENTION if draft.stance is Stance.GOAL else Stance.ASSERT, aside=True
            )
            row.insert(max(0, len(row) - 1), clause)
        else:
            joins = parsed.joiner == "and" if row else bool(draft.joint)
            if joins and main and not clause.before and not clause.arrow and main.draft.stance is draft.stance:
                clause.joined = main
            row.append(main := clause)
    return row


def across_dots(links: Sequence[formula.Link]) -> list[tuple[formula.Link, bool]]:
    """`a < \\dots < b` is the one link `a < b`, flagged as spanning dots."""
    joined: list[tuple[formula.Link, bool]] = []
    for link in links:
        last = joined[-1][0] if joined else None
        if (
            last
            and last.formula
            and link.formula
            and _ENDS_IN_DOTS.search(last.source)
            and (whole := chained(last.formula, link.formula))
        ):
            joined[-1] = replace(link, start=last.start, readings=(whole,), lhs=last.lhs, defines=None), True
        else:
            joined.append((link, False))
    return joined


def _lasting(scope: Scope) -> Scope:
    return scope.parent if scope.kind is ScopeKind.SUPPOSITION and scope.parent else scope


def _mark_premise(clause: Clause, *, answer: bool) -> None:
    """What an arrow starts from is supposed for the length of the chain of arrows, unless the prose asserts it."""
    first = clause.before
    if clause.joined and clause.conjuncts[0].arrow:
        clause.draft = replace(clause.draft, scope=clause.joined.draft.scope)
    if clause.arrow is None or first is None or clause.draft.stance not in _ASSERTED:
        return
    if first.joined and first.conjuncts[0].arrow and first.draft.row is clause.draft.row:
        # "A iff B, C iff D" is one chain of arrows or two.
        earlier, first.joined = first.conjuncts, None
        first.draft = replace(first.draft, scope=clause.draft.scope)
        for each in (*earlier, clause):
            each.draft = replace(each.draft, doubt=_TWO_ARROWS)
    together = [each for each in first.conjuncts if not each.continues]
    first = together[0] if together else first
    if first.arrow or first.premise:
        if first.draft.scope.parent is clause.draft.scope and first.draft.scope.kind is ScopeKind.SUPPOSITION:
            clause.draft = replace(clause.draft, scope=first.draft.scope)
        return
    one_row = first.draft.row is clause.draft.row or clause.draft.arrow is not None
    one_display = first.draft.maths is clause.draft.maths
    supposed = one_display and not answer and (first.draft.stance is not Stance.ASSERT or clause.arrow != "=>")
    # After "expanding," or "hence", a display's first row is asserted, whatever follows from it.
    drawn = first.draft.stance is Stance.ASSERT and first.draft.maths.display and clause.arrow == "=>"
    asserted = drawn and first.draft.cue is not Cue.THEN and first.draft.connective is Connective.THEREFORE
    if (one_row or supposed) and not first.continues and first.draft.stance in _ASSERTED:
        if asserted and _is_an_equation(first):
            first.draft = replace(first.draft, doubt=_MAY_BE_SUPPOSED)
            return
        scope = Scope(ScopeKind.SUPPOSITION, first.draft.scope, lingers=first.draft.paragraph)
        for each in (*together, clause):
            each.draft, each.premise = replace(each.draft, scope=scope), each is not clause


def _is_an_equation(clause: Clause) -> bool:
    return any(link.sign == "=" and not link.defines for link in clause.parsed.links)


def lift_theorem_conditions(clauses: Sequence[Clause | Note]) -> None:
    """When a theorem is one "if ..., then ...", its proof may use the condition."""
    homes: dict[Scope, set[Scope]] = {}
    for clause in clauses:
        if isinstance(clause, Clause) and clause.draft.stance is Stance.GOAL and not clause.premise:
            scope = clause.draft.scope
            if clause.arrow not in (None, "=>"):
                scope = Scope(ScopeKind.SUPPOSITION, scope)
            theorem = next((outer for outer in scope.outwards() if outer.kind is not ScopeKind.SUPPOSITION), scope)
            if theorem.kind is ScopeKind.THEOREM:
                homes.setdefault(theorem, set()).add(scope)
    lifted = {scope: theorem for theorem, scopes in homes.items() if len(scopes) == 1 for scope in scopes}
    for scopes in homes.values():
        for scope in scopes - lifted.keys():
            scope.lingers = sys.maxsize
    for clause in clauses:
        if isinstance(clause, Note):
            clause.scope = lifted.get(clause.scope, clause.scope)
        elif clause.draft.scope in lifted:
            stance = Stance.ASSUME if clause.premise else clause.draft.stance
            clause.draft, clause.premise = replace(clause.draft, scope=lifted[clause.draft.scope], stance=stance), False
