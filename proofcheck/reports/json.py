"""The JSON that other programs read. Keys without a value are left out."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from proofcheck.judging.verdicts import FileReport, Step
from proofcheck.reports.evidence import rules_used
from proofcheck.terms.latex import to_latex

SCHEMA = 1


def dumps(data: object) -> str:
    """ASCII, so that the bytes do not depend on the terminal's encoding."""
    return json.dumps(data, indent=1)


def report_json(files: Sequence[FileReport], *, explain: bool = False) -> dict[str, Any]:
    return {"schema": SCHEMA, "files": [_file_json(file, explain) for file in files]}


def _file_json(file: FileReport, explain: bool) -> dict[str, Any]:
    return {
        "path": file.path,
        "steps": [step_json(step, explain=explain) for step in file.steps],
        **_filled(
            error=file.error,
            unchecked=[asdict(unchecked) for unchecked in file.unchecked],
            context_notes=file.context_notes,
        ),
    }


def step_json(step: Step, *, explain: bool = False) -> dict[str, Any]:
    witness = step.counterexample
    return {
        "id": step.id,
        "line": step.line,
        "column": step.column,
        "source": step.source,
        "reading": step.reading,
        "verdict": step.verdict.value,
        **_filled(
            path=step.path,
            span=step.span,
            cell=step.cell,
            page=step.page,
            box=step.box and [round(edge, 1) for edge in step.box],
            paragraph=step.paragraph,
            theorem=step.theorem and _filled(**asdict(step.theorem), stated=step.states_theorem or None),
            reason=step.reason,
            cause=step.cause and _filled(**asdict(step.cause)),
            counterexample=witness
            and {
                "values": dict(witness.values),
                "lhs": witness.lhs,
                "rhs": witness.rhs,
                **_filled(for_every=witness.for_every, distribution=[dict(row) for row in witness.distribution]),
            },
            holds_when=step.holds_when,
            repair=step.repair,
            edit=step.edit and _filled(**asdict(step.edit)),
            needs=step.needs,
            follows_from=step.follows_from,
            follows_from_path=step.follows_from_path,
            context=step.context,
            survived=step.survived,
            rules=rules_used(step),
            used=[to_latex(given) for given in step.used],
            uses_lines=step.uses_lines,
            rests_on=step.rests_on,
            proof=[
                {"rule": line.rule, "statement": to_latex(line.statement), "premises": list(line.premises)}
                for line in (step.proof if explain else ())
            ],
        ),
    }


def _filled(**fields: object) -> dict[str, Any]:
    listed = {key: list(value) if isinstance(value, tuple) else value for key, value in fields.items()}
    return {key: value for key, value in listed.items() if value is not None and value != []}
