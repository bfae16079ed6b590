"""A ledger: the steps of someone's proof, restated as claims with their hypotheses. It holds no verdicts."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from proofcheck import UserError

from .toml_file import QUOTING, check_keys, read_toml

# Between double quotes, TOML reads \beta as a backspace and "eta", and likewise \frac, \rho, \tau and \ne.
_LOST_COMMAND = re.compile(r"[\b\f\r]|(?<![\t\n])\t[a-z]|\n(?:eq?|u|abla)\b")


class Kind(StrEnum):
    SLIP = "slip"
    """The author miscopied something."""
    CONSEQUENCE = "consequence"
    """It fails because another step does."""
    GAP = "gap"
    """The argument itself is wrong."""
    CONCLUSION = "conclusion"


@dataclass(frozen=True)
class Hypothesis:
    given: tuple[str, ...] = ()
    omitted: tuple[str, ...] = ()
    """Names for what the audited text leaves unsaid."""


@dataclass(frozen=True)
class Fault:
    """How to read a refutation of the step, should the engine find one."""

    kind: Kind
    why: str
    of: str | None = None
    main: bool = False
    """The report opens with it."""

    @property
    def label(self) -> str:
        return f"{self.kind} of {self.of}" if self.of else self.kind

    @property
    def gist(self) -> str:
        """The first sentence of the explanation, for the summary."""
        return self.why.split(". ")[0].removesuffix(".") + "."


@dataclass(frozen=True)
class Statement:
    """A step, a lemma or a repair, with hints for `proofcheck.check_with_hints`."""

    claim: str
    given: tuple[str, ...] = ()
    """Hypotheses that a repair adds to those of its row."""
    premises: tuple[str, ...] | None = None
    witness: Mapping[str, Any] | None = None

    @property
    def words(self) -> str:
        return f"${self.claim}$" + "".join(f", given ${given}$" for given in self.given)


@dataclass(frozen=True, kw_only=True)
class Row:
    id: str
    line: int
    title: str
    statement: Statement
    where: str | None = None
    given: tuple[str, ...] = ()
    omitted: tuple[str, ...] = ()
    lemmas: tuple[Statement, ...] = ()
    """Stages of the proof. Each is judged in turn and, only if it is proved, may be used by those after it."""
    fault: Fault | None = None
    repair: Statement | None = None
    repair_row: str | None = None


@dataclass(frozen=True, kw_only=True)
class Ledger:
    title: str
    about: tuple[str, ...]
    repaired: tuple[str, ...]
    """Paragraphs that state what is true instead."""
    closing: str | None
    hypotheses: Mapping[str, Hypothesis]
    rows: tuple[Row, ...]

    def givens(self, names: Iterable[str]) -> tuple[str, ...]:
        return _gather(self.hypotheses, {"uses": list(names)}).given

    def only(self, ids: Iterable[str]) -> "Ledger":
        """These rows, with those that repair them."""
        known = {row.id: row for row in self.rows}
        wanted: set[str | None] = set()
        for name in ids:
            if name not in known:
                raise UserError(f"no row has the id {name!r}; the ids are {', '.join(known)}")
            wanted |= {name, known[name].repair_row}
        return replace(self, rows=tuple(row for row in self.rows if row.id in wanted))


def read_ledger(path: Path) -> Ledger:
    data = read_toml(path)
    place = ""
    try:
        check_keys(data, required=("title", "step"), optional=("about", "repaired", "closing", "hypotheses"))
        title, about, closing = _get(data, "title", str), _texts(data, "about"), _get(data, "closing", str)
        repaired = _texts(data, "repaired")
        hypotheses: dict[str, Hypothesis] = {}
        for name, entry in (_get(data, "hypotheses", dict) or {}).items():
            place = f"hypotheses.{name}: "
            check_keys(entry, optional=("uses", "given", "omitted"))
            hypotheses[name] = _gather(hypotheses, entry)
        rows: dict[str, Row] = {}
        for number, entry in enumerate(_get(data, "step", list), 1):
            place = f"step number {number}: "
            row = _row(hypotheses, entry)
            if rows.setdefault(row.id, row) is not row:
                raise UserError(f"the id {row.id!r} is used twice")
        for row in rows.values():
            place = f"step {row.id}: "
            for other in (row.repair_row, row.fault and row.fault.of):
                if other and other not in rows:
                    raise UserError(f"it names the row {other!r}, which does not exist")
    except UserError as error:
        raise UserError(f"{path}: {place}{error}") from None
    return Ledger(
        title=title, about=about, repaired=repaired, closing=closing, hypotheses=hypotheses, rows=tuple(rows.values())
    )


def _row(hypotheses: Mapping[str, Hypothesis], entry: Any) -> Row:
    optional = ("where", "uses", "given", "omitted", "lemma", "from", "witness", "fault", "repair")
    check_keys(entry, required=("id", "line", "title", "claim"), optional=optional)
    assumed, claim = _gather(hypotheses, entry), _get(entry, "claim", str)
    citable, lemmas = dict(hypotheses), []
    for lemma in _get(entry, "lemma", list) or []:
        check_keys(lemma, required=("name", "claim"), optional=("from",))
        lemmas.append(Statement(_get(lemma, "claim", str), premises=_cited(citable, lemma)))
        citable[_get(lemma, "name", str)] = Hypothesis((lemmas[-1].claim,))
    repair = _get(entry, "repair", dict) or {}
    check_keys(repair, optional=("row",) if "row" in repair else ("claim", "given", "from", "row"))
    added, cited = _texts(repair, "given"), _cited(citable, repair)
    mended = Statement(_get(repair, "claim", str) or claim, added, None if cited is None else (*cited, *added))
    return Row(
        id=_get(entry, "id", str),
        line=_get(entry, "line", int),
        title=_get(entry, "title", str),
        statement=Statement(claim, premises=_cited(citable, entry), witness=_get(entry, "witness", dict)),
        where=_get(entry, "where", str),
        given=assumed.given,
        omitted=assumed.omitted,
        lemmas=tuple(lemmas),
        fault=_fault(entry["fault"]) if "fault" in entry else None,
        repair=mended if repair and "row" not in repair else None,
        repair_row=_get(repair, "row", str),
    )


def _cited(citable: Mapping[str, Hypothesis], entry: Mapping[str, Any]) -> tuple[str, ...] | None:
    return _gather(citable, {"uses": list(_texts(entry, "from"))}).given if "from" in entry else None


def _fault(entry: Any) -> Fault:
    check_keys(entry, required=("kind", "why"), optional=("of", "main"))
    if entry["kind"] not in list(Kind):
        raise UserError(f"fault.kind must be one of {', '.join(Kind)}")
    return Fault(Kind(entry["kind"]), _get(entry, "why", str), _get(entry, "of", str), bool(_get(entry, "main", bool)))


def _gather(hypotheses: Mapping[str, Hypothesis], entry: Mapping[str, Any]) -> Hypothesis:
    """What an entry states itself, after the hypotheses that it uses."""
    parts = []
    for name in _texts(entry, "uses"):
        if name not in hypotheses:
            raise UserError(f"it uses {name!r}, which is not named above it")
        parts.append(hypotheses[name])
    parts.append(Hypothesis(_texts(entry, "given"), _texts(entry, "omitted")))
    return Hypothesis(
        tuple(dict.fromkeys(given for part in parts for given in part.given)),
        tuple(dict.fromkeys(name for part in parts for name in part.omitted)),
    )


def _get(entry: Mapping[str, Any], key: str, kind: type) -> Any:
    if key in entry and not isinstance(entry[key], kind):
        wanted = {str: "text in quotes", int: "a whole number", list: "a list", dict: "a table", bool: "true or false"}[
            kind
        ]
        raise UserError(f"{key} must be {wanted}")
    if key in entry and kind is str:
        _check_escapes(key, entry[key])
    return entry.get(key)


def _texts(entry: Mapping[str, Any], key: str) -> tuple[str, ...]:
    value = entry.get(key, [])
    listed = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in listed):
        raise UserError(f"{key} must be text in quotes, or a list of such texts")
    for item in listed:
        _check_escapes(key, item)
    return tuple(listed)


def _check_escapes(key: str, text: str) -> None:
    if _LOST_COMMAND.search(text):
        raise UserError(f"a command in {key} has lost its backslash; {QUOTING}")
