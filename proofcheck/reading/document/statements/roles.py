"""What each link is for, given the symbols already met."""

import re
from collections.abc import Iterable, Sequence

from proofcheck.reading.document.statements.clauses import Clause
from proofcheck.reading.document.statements.latest import Latest
from proofcheck.reading.errors import Unreadable
from proofcheck.reading.formula import Link
from proofcheck.reading.formula.syntax.vocabulary import COMPARISONS
from proofcheck.reading.outline import Document, Role, Scope, ScopeKind, Statement
from proofcheck.reading.prose.items import Draft, Footing, Note, Stance
from proofcheck.reading.prose.words.lexicon import Class, Cue
from proofcheck.reading.source.rows import setting_of
from proofcheck.terms import (
    ALL,
    Add,
    Call,
    Mul,
    Node,
    Notation,
    Num,
    Opaque,
    Rel,
    Sym,
    Term,
    symbol_names,
    walk,
)
from proofcheck.terms.vectors import namesakes

LOCAL = (
    ScopeKind.CASE,
    ScopeKind.CONTRADICTION,
    ScopeKind.WLOG,
    ScopeKind.BASE,
    ScopeKind.INDUCTION,
    ScopeKind.SUPPOSITION,
)
_DERIVED = (r"\nabla", r"\partial")
"""A name that starts so is that of a derivative, whose value follows from the function."""
SUPPOSED = (Stance.ASSUME, Stance.DEFINE, Stance.SET)


class Roles:
    """Keeps, from one clause to the next, which symbols the open scopes already know."""

    def __init__(self, document: Document) -> None:
        self._document, self._symbols = document, document.symbols
        self.used: dict[str, Scope] = {}
        """Where each symbol first stood in a formula that was no goal."""
        self.declared: dict[str, Scope] = {}
        self.mentioned: dict[str, Scope] = {}
        """Where words that were not read first spoke of each symbol."""
        self._met_in: dict[str, int] = {}
        """The sentence in which each known symbol was new."""
        self.definitions: dict[str, list[Term]] = {}
        self.entries: dict[str, set[Sym]] = {}
        """Each symbol in all the forms in which formulas have had it."""
        self._latest_defined = Latest()
        """The latest sentence that defines anything, and the names that it defines."""
        self.ranging: set[str] = set()
        """The symbols that a "for ..." before a main clause brought in, and for which a value may yet be chosen."""
        self._chosen_in: dict[str, list[str]] = {}
        self._terms: dict[str, Term | None] = {}

    def heads(self, subjects: Sequence[str]) -> frozenset[str]:
        """The symbols that are named, without the indices and sizes that their names hold."""
        parts = [part for subject in subjects for part in ([subject] if self.term(subject) else subject.split(","))]
        return frozenset(term.name for term in map(self.term, parts) if isinstance(term, Sym))

    def letters(self, formulas: Sequence[str], *, whole: bool = False) -> frozenset[str]:
        """The numbers that stand alone as formulas, and with `whole` also the functions and vectors."""
        symbols = (term for term in map(self.term, formulas) if isinstance(term, Sym))
        names = frozenset(each.name for each in symbols if all(whole and arg is ALL for arg in each.args))
        # A function's letter, written without its argument, is named in braces.
        return names | {name[1:-1] for name in names if whole and name.startswith("{")}

    def term(self, latex: str) -> Term | None:
        if latex not in self._terms:
            try:
                self._terms[latex] = self._symbols.term(latex)
            except Unreadable:
                self._terms[latex] = None
        return self._terms[latex]

    def is_new(self, name: str, item: Draft | Note) -> bool:
        """Whether no earlier sentence in scope has the symbol."""
        met = any(known(where, name, item.scope) for where in (self.used, self.declared, self.mentioned))
        return name not in self._document.complete and (not met or self._met_in.get(name) == item.sentence >= 0)

    def meet(self, where: dict[str, Scope], names: Iterable[str], item: Draft | Note) -> None:
        self._met_in |= {name: item.sentence for name in names if self.is_new(name, item)}
        learn(where, set(names), item.scope)

    def role(self, clause: Clause, link: Link, before: Statement | None) -> Role:
        draft = clause.draft
        name = link.defines.name if link.defines and link.sign in ("=", ":=", "<-") else None
        if clause.premise:
            return Role.PREMISE
        if draft.stance is Stance.MENTION:
            return Role.MENTION
        if before:
            return self._later_link(clause, link, before)
        if draft.worked_out and draft.stance is Stance.PLAIN and _gives_a_value(link) and not self._document.answer:
            return Role.MENTION
        chosen = link.sign == "in" and "arg" in link.source and draft.stance in SUPPOSED
        if chosen or (name and self._is_definition(clause, link, name)):
            if self._can_define(draft, link, name):
                return Role.DEFINITION
            if draft.stance in SUPPOSED and link.sign == "=" and not draft.limited:
                return self._supposed(clause, link)
            announced = draft.stance is Stance.GOAL and draft.apposed
            if draft.stance in SUPPOSED or announced or not (draft.maths.display or self._is_predicated(draft, name)):
                return Role.MENTION
        if link.sign == "<-":
            return Role.MENTION if clause.parsed.links[-1] is link else Role.DEFINITION
        return self._supposed(clause, link) if draft.stance in SUPPOSED else self._asserted(clause, link)

    def _is_predicated(self, draft: Draft, name: str | None) -> bool:
        return draft.predicated and not (self._document.answer or (name and self._has_a_new_letter(name, draft)))

    def _later_link(self, clause: Clause, link: Link, before: Statement) -> Role:
        draft = clause.draft
        if link.defines and link.sign == ":=" and not known(self.used, link.defines.name, draft.scope):
            return Role.DEFINITION
        bare = isinstance(link.lhs, Sym) and link.lhs.name not in self.definitions and not link.lhs.args
        if before.role is Role.DEFINITION and bare and draft.stance in SUPPOSED and link.sign == "=":
            return Role.HYPOTHESIS
        if link.sign == "<-":
            return Role.MENTION
        left, right = (symbol_names(*filter(None, [side])) for side in (link.lhs, link.rhs))
        names_a_value = isinstance(link.lhs, Sym) or bool(left and not right and not draft.maths.display)
        if before.role is Role.MENTION and (draft.stance in SUPPOSED or link.sign != "=" or names_a_value):
            return Role.MENTION
        if before.role in (Role.HYPOTHESIS, Role.PREMISE) and not (clause.continues and draft.stance not in SUPPOSED):
            return Role.HYPOTHESIS
        return Role.GOAL if before.role is Role.GOAL else self._claimed(clause, link)

    def subjects(self, clause: Clause) -> frozenset[str]:
        """The symbols to which the clause gives a range or a sort. None, if it does more."""
        source = clause.draft.row.text.chars[clause.parsed.start : clause.parsed.end]
        subject = (
            re.split(r"\\text|\\in\b|[<>=]|\\[lg]e|\\ne", source)[0] if clause.draft.worded else setting_of(source)
        )
        return (self.heads([subject]) or self._symbols.names(subject)) if subject else frozenset()

    def may_be_asserted(self, clause: Clause, link: Link) -> bool:
        """Whether a mention stands where a claim would, and only words that were not read make it something else."""
        draft = clause.draft
        if self._document.answer or draft.worded or link.formula is None or link.sign not in COMPARISONS:
            return False
        if self._follows_from_a_choice(draft, symbol_names(link.formula)):
            return True
        name = link.defines.name if link.defines and link.defines.name not in self._just_defined(draft) else None
        names = name is not None and self._has_a_new_letter(name, draft)
        if draft.reported and draft.worked_out and _gives_a_value(link):
            return True
        if draft.reported:
            subjects, first = self.subjects(clause), clause.parsed.links[0]
            new = names or any(self._has_a_new_letter(name, draft) for name in subjects)
            again = first.defines is None or first.defines.name in self._just_defined(draft)
            sets = first.sign == "=" and not (again or _gives_a_value(first))
            opaque = any(isinstance(node, Opaque) for node in walk(link.formula))
            return not (new or sets or opaque or (draft.stance in SUPPOSED and subjects and not draft.limited))
        doubted = draft.stance in SUPPOSED and draft.footing is not Footing.SURE
        plain = self.subjects(clause) - self._just_defined(draft)
        return doubted and draft.maths.display and not (plain or names)

    def _follows_from_a_choice(self, draft: Draft, names: frozenset[str]) -> bool:
        """In "choose $h = 1/L$ so that $h L < 2$" nothing is left to choose."""
        defined = self._just_defined(draft) if draft.cue in (Cue.FIX, Cue.SET) and draft.chosen else frozenset()
        is_free = any(self.is_new(name, draft) for name in names - defined)
        return bool(names & defined) and not (is_free or self._document.answer)

    def _just_defined(self, draft: Draft) -> frozenset[str]:
        return self._latest_defined.of(draft.sentence) if draft.sentence >= 0 else frozenset()

    def define(self, name: str, draft: Draft) -> None:
        self._latest_defined.add(draft.sentence, frozenset({name}))
        self.meet(self.declared, {name}, draft)

    def brings_in(self, clause: Clause, link: Link) -> bool:
        """Whether it only gives new symbols their range."""
        subjects = self.subjects(clause) or (self._symbols.names(link.source) if clause.draft.worded else frozenset())
        valued = link.sign == "=" and not clause.draft.worded and clause.parsed.kind != "declaration"
        return bool(subjects) and not valued and all(self._has_a_new_letter(name, clause.draft) for name in subjects)

    def _is_a_setting(self, clause: Clause, link: Link) -> bool:
        """Whether it tells what a new symbol is, so that it cannot be a claim about what was known."""
        draft = clause.draft
        indices = indices_in(*link.readings)
        if self.subjects(clause) & self._just_defined(draft):
            return False  # What is said of a symbol after its definition may be meant to follow from it.
        if draft.limited and indices:
            return False
        if (draft.chosen or draft.cue is Cue.WHERE) and self._may_pick_indices(draft, link, indices):
            return False
        if self.brings_in(clause, link):
            return True
        if draft.denied or draft.worded or draft.maths.display or link.formula is None or self._document.answer:
            return False
        if self.subjects(clause) and not (link.defines and link.defines.args):
            return False
        new = {name for name in symbol_names(link.formula) - indices if self._has_a_new_letter(name, draft)}
        condition = draft.bare and (draft.chosen or draft.cue is Cue.WHERE)
        if draft.stance in SUPPOSED and (condition or draft.cue is Cue.ASSUME):
            return bool(new)
        if draft.bound or len(clause.parsed.links) > 2 or link.lhs is None or link.rhs is None:
            return False
        if link.sign == "=":
            return draft.verb is Class.SATISFIES and link.defines is not None and link.defines.name in new
        return _measured(link.lhs) in new and isinstance(link.rhs, Sym | Num)

    def _may_pick_indices(self, draft: Draft, link: Link, indices: frozenset[str]) -> bool:
        """As "every state has an action with $Q(s, a) > 0$" does, and "points $x_i$ with $|x_i| < 1$" does not."""
        families = {node.name for node in walk(*link.readings) if isinstance(node, Sym) and symbol_names(*node.args)}
        named = any(name in self.mentioned and self._met_in.get(name) == draft.sentence for name in indices)
        return named or (link.sign not in ("in", "is") and any(name not in self._met_in for name in families))

    def _is_unspoken(self, name: str, draft: Draft) -> bool:
        """A formula for what an earlier sentence described in words may be a claim about it."""
        spoken = (each for each in namesakes(name) if known(self.mentioned, each, draft.scope))
        return self.is_new(name, draft) and all(self.is_new(each, draft) for each in spoken)

    def _has_a_new_letter(self, name: str, draft: Draft) -> bool:
        return all(self.is_new(each, draft) for each in namesakes(name))

    def _can_define(self, draft: Draft, link: Link, name: str | None) -> bool:
        if draft.footing is Footing.SURE or (link.sign == ":=" and not draft.denied):
            return True
        if name is None or (draft.limited and link.defines and symbol_names(*link.defines.args)):
            return False
        if draft.footing is Footing.POSSIBLE:
            return draft.apposed and not draft.denied and self.is_new(name, draft) and _is_compound(link.rhs)
        worded = draft.verb is not None or draft.stance is Stance.DEFINE or self._starts_a_recurrence(draft, link)
        return worded or (self._has_a_new_letter(name, draft) and bool(link.rhs is None or symbol_names(link.rhs)))

    def _starts_a_recurrence(self, draft: Draft, link: Link) -> bool:
        """ "The learner plays $w_{t+1} = w_t - g_t$" defines w, if no equation has yet tied its entries together."""
        subject = link.defines
        if not (subject and _is_a_step(subject)) or self._document.answer:
            return False
        led = draft.verb is Class.IS or draft.footing is not Footing.SURE
        told = led and draft.footing is not Footing.POSSIBLE and draft.stance in (Stance.PLAIN, Stance.SET)
        told |= draft.verb is Class.DEFINED_BY and not draft.denied
        if draft.verb is Class.SATISFIES and draft.stance is Stance.PLAIN and self.is_new(subject.name, draft):
            return not draft.denied  # A trailing "where" may have had the sequence first.
        if not told and not (subject.name in self.definitions and self.is_new(subject.name, draft)):
            return False
        if any(symbol_names(*side.children) for side in self.definitions.get(subject.name, ())):
            return False
        entries = (node for node in walk(*link.readings) if isinstance(node, Sym) and node.name == subject.name)
        return not any(map(_is_a_step, self.entries.get(subject.name, ()))) and not all(map(_is_a_step, entries))

    def _supposed(self, clause: Clause, link: Link) -> Role:
        draft, names = clause.draft, self._symbols.names(link.source)
        new = any(self.is_new(name, draft) for name in names)
        plain = draft.worded or bool(self.subjects(clause))
        valued = _gives_a_value(link) and link.defines and link.defines.args and link.defines.name in self.definitions
        if (valued or not plain) and not new and not self._document.answer and draft.cue is Cue.WHERE:
            return Role.CLAIM
        if draft.stance is Stance.SET and draft.cue is Cue.SET and link.sign == "=" and not plain and not link.defines:
            return Role.CLAIM
        if self._follows_from_a_choice(draft, names):
            return Role.MENTION
        if draft.footing is not Footing.SURE:
            return (
                Role.HYPOTHESIS
                if draft.footing is Footing.IF_NEW and self._is_a_setting(clause, link)
                else Role.MENTION
            )
        if draft.cue is Cue.SET and link.sign == "=" and not new and (draft.maths.display or not plain):
            return Role.CLAIM
        if draft.stance is Stance.DEFINE and not plain and not link.defines and not self._document.answer:
            return Role.PREMISE if link.sign in ("=", ":=") else Role.MENTION
        # There surely is an N with N > 1.
        trivial = not draft.chosen and names <= self.subjects(clause) and len(clause.parsed.links) == 1 and new
        return Role.EXISTS if draft.cue is Cue.SOME and not (draft.supposing or trivial) else Role.HYPOTHESIS

    def _asserted(self, clause: Clause, link: Link) -> Role:
        draft, answer = clause.draft, self._document.answer
        inline = not draft.maths.display and not clause.arrow
        if draft.worded:
            return self._claimed(clause, link) if r"\text" not in link.source and not answer else Role.MENTION
        plain = bool(self.subjects(clause))
        named = draft.footing is Footing.IF_NEW and not draft.bare
        introduces = (draft.stance is not Stance.ASSERT or named) and self.subjects(clause).isdisjoint(self.definitions)
        introduces |= link.sign in ("in", "is")
        if plain and introduces and draft.footing >= Footing.IF_NEW and self.brings_in(clause, link):
            typed = link.sign in ("in", "is") and (draft.stance is Stance.PLAIN or r"\mathbb" in link.source)
            if (typed and draft.stance is not Stance.GOAL) or (
                inline and not (answer or clause.before or draft.bound) and draft.cue in (None, Cue.STATE)
            ):
                return Role.HYPOTHESIS
        told = draft.footing is Footing.IF_NEW or (draft.footing is Footing.SURE and (draft.apposed or draft.verb))
        if told and not plain and draft.stance is Stance.PLAIN and inline and self._is_a_setting(clause, link):
            return Role.HYPOTHESIS
        concluded = draft.stance is Stance.GOAL and draft.cue in (Cue.THEN, Cue.STATE)
        drawn = (draft.stance is Stance.ASSERT or concluded) and (answer or not draft.denied)
        drawn |= draft.predicated and not answer and not self.brings_in(clause, link)
        if plain and inline and draft.footing is not Footing.SURE and not drawn:
            return Role.MENTION
        return self._claimed(clause, link)

    def _claimed(self, clause: Clause, link: Link) -> Role:
        if clause.draft.stance is Stance.GOAL:
            return Role.GOAL
        return Role.EXISTS if self.some(clause) & symbol_names(*link.readings) else Role.CLAIM

    def _is_definition(self, clause: Clause, link: Link, name: str) -> bool:
        draft, subject = clause.draft, link.defines
        if subject and not all(map(_is_a_place, subject.args)):
            return False
        if name.startswith(_DERIVED) and draft.stance not in SUPPOSED and link.sign != ":=":
            return False
        told = draft.stance in SUPPOSED or link.sign == ":=" or draft.verb is Class.DEFINED_BY
        if (
            subject
            and draft.stance is Stance.ASSERT
            and not told
            and self._symbols.standard_meanings(Rel("=", subject, subject))
        ):
            return False  # A name such as that of a marginal density has a meaning already.
        if link.rhs is not None and any(node is subject for node in walk(link.rhs)):
            return draft.verb is Class.SATISFIES and draft.stance is not Stance.GOAL and self.is_new(name, draft)
        if draft.apposed and "recursion" in draft.rules and subject and _is_a_step(subject):
            return True  # "With the update rule ..." names the iteration that the sentence is about.
        if draft.stance is Stance.GOAL:
            described = draft.apposed or (draft.chosen and draft.maths.display)
            return link.sign == ":=" or draft.verb is Class.DEFINED_BY or (described and self.is_new(name, draft))
        if draft.scope.kind in LOCAL and draft.cue in (Cue.IF, Cue.FOR, Cue.ALL, Cue.ASSUME):
            return False
        if name in self.some(clause) or self.some(clause) & symbol_names(*link.readings):
            return False
        used, sides = (
            known(self.used, name, draft.scope) or name in self._document.complete,
            self.definitions.get(name, []),
        )
        free = name in self.ranging and not sides and _is_compound(link.rhs) and not (subject and subject.args)
        if (free or not used) and draft.stance in SUPPOSED:
            return True
        new = self.is_new(name, draft) if draft.verb or draft.apposed else self._is_unspoken(name, draft)
        if (draft.apposed or not used) and new and clause.arrow is None:
            # "So x = 5" may end the solving of an equation, and "hence S = n^2" draws on what words said of S.
            valued = link.rhs is not None and not symbol_names(link.rhs) and len(clause.parsed.links) == 1
            valued |= draft.worked_out and draft.verb is Class.IS
            drawn = draft.stance is Stance.ASSERT and (draft.verb is None or (valued and not self._document.answer))
            kin = any(_letter(name) == _letter(other) for other in self.definitions if ":" in other)
            kin |= len({node for node in walk(*link.readings) if isinstance(node, Sym) and node.name == name}) > 1
            others = symbol_names(*link.readings) - {name, _letter(name)} - self.definitions.keys()
            kin |= any(_letter(name) == _letter(other) for other in others if name != _letter(name))
            spoken = any(known(self.mentioned, each, draft.scope) for each in namesakes(name))
            return draft.verb is Class.DEFINED_BY or not (drawn and (valued or kin or spoken))
        if self._starts_a_recurrence(draft, link):
            return True
        if subject and self._is_a_further_entry(subject) and link.rhs is not None and symbol_names(link.rhs):
            return not self._document.answer
        if draft.cue is Cue.WHERE and subject not in sides and any(map(_is_at_every_argument, sides)):
            return False
        defining = draft.stance in SUPPOSED or draft.verb is Class.DEFINED_BY
        if subject and subject.args and subject not in sides and defining and (sides or draft.verb is Class.DEFINED_BY):
            return True
        given = self._document.answer and name in self._document.complete
        explicit = draft.stance is Stance.DEFINE or link.sign == ":=" or draft.cue is Cue.LET
        first = not sides and (draft.cue in (Cue.WHERE, Cue.GRANT) or draft.verb is Class.DEFINED_BY)
        return not given and (explicit or (defining and first))

    def _is_a_further_entry(self, subject: Sym) -> bool:
        """As G_0 is, when all that the text has had of G is its definition of G_1."""
        met = self.entries.get(subject.name, set())
        numbered = all(entry.args and not symbol_names(*entry.args) for entry in (subject, *met))
        return numbered and subject not in met and met <= set(self.definitions.get(subject.name, [])) and bool(met)

    def some(self, clause: Clause) -> frozenset[str]:
        return self.heads(clause.draft.some) | {symbol.name for symbol in clause.parsed.some}

    def chosen_again(self, clause: Clause) -> frozenset[str]:
        """The names after "for some" that an earlier clause also chose. The drafts of a sentence share `some`."""
        names, sentence = self.some(clause), clause.draft.some
        twice = {name for name in names if clause.parsed.some or sentence.count(name) > 1}
        known_here = (name for name in names if name in self._chosen_in)
        again = frozenset(name for name in known_here if name in twice or self._chosen_in[name] is not sentence)
        self._chosen_in |= dict.fromkeys(names, sentence)
        return again


def _letter(name: str) -> str:
    return re.split("[_^]", name)[0]


def _gives_a_value(link: Link) -> bool:
    return link.defines is not None and link.sign == "=" and link.rhs is not None and not symbol_names(link.rhs)


def _is_compound(term: Term | None) -> bool:
    """A number or another letter may be one value that is tried, and no meaning."""
    return term is not None and not isinstance(term, Sym) and bool(symbol_names(term))


def indices_in(*nodes: Node) -> frozenset[str]:
    """The symbols in subscripts and arguments."""
    return symbol_names(*(arg for node in walk(*nodes) if isinstance(node, Sym) for arg in node.args))


def _measured(term: Node) -> str | None:
    """The name of a symbol that stands alone, or in an absolute value or a norm."""
    if isinstance(term, Call) and term.function == "abs":
        term = term.args[0]
    elif isinstance(term, Notation) and term.kind.startswith("norm"):
        term = term.operands[0]
    return term.name if isinstance(term, Sym) else None


def _is_at_every_argument(side: Term) -> bool:
    arguments = side.args[side.subscripts :] if isinstance(side, Sym) else ()
    return bool(arguments) and all(isinstance(each, Sym) and not each.args for each in arguments)


def _is_a_step(entry: Sym) -> bool:
    return any(isinstance(arg, Add) and len(arg.free) == 1 for arg in entry.args)


def _is_a_place(argument: Term) -> bool:
    """As the `k + 1` of `a_{k+1} = ...` is, and the `u + v` of `T(u + v) = ...` is not."""
    return not isinstance(argument, Add | Mul) or len(argument.free) < 2


def known(where: dict[str, Scope], name: str, scope: Scope) -> bool:
    """Only the end of a theorem or section makes a symbol new again."""
    home = where.get(name)
    while home is not None and home.kind not in (ScopeKind.THEOREM, ScopeKind.SECTION) and home.parent:
        home = home.parent
    return home is not None and home in scope.outwards()


def learn(where: dict[str, Scope], names: frozenset[str] | set[str], scope: Scope) -> None:
    where.update((name, scope) for name in names if not known(where, name, scope))
