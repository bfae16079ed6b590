"""class.json: the answers of a class and what was made of them, so that marking goes on with nothing judged again."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from cattrs import BaseValidationError, Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override
from cattrs.preconf.json import make_converter

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.collect.answers import Answer
from proofcheck.grading.collect.platforms import Platform
from proofcheck.grading.collect.students import Student
from proofcheck.grading.formats import FORMAT, check_format
from proofcheck.grading.outcomes import Assessment
from proofcheck.grading.records.decisions import Decision
from proofcheck.grading.records.marks import Mark
from proofcheck.grading.records.results import Change
from proofcheck.reports.files import holds, kind

CLASS = "class.json"
CLASS_RECORD = kind("a record of a class", lambda path: holds(path, b'{"format": ', b'"works": '))


@dataclass(frozen=True)
class Work:
    """One student's answers, in the order of the problems."""

    student: Student
    answers: Sequence[Answer]
    assessments: Sequence[Assessment]
    digests: Mapping[str, str]
    """Of each file that an answer names, as it was handed in."""


@dataclass(frozen=True, kw_only=True)
class StoredClass:
    """Paths start from the grade folder, so that it may be moved together with what lies beside it."""

    format: int = FORMAT
    assignment: Assignment
    submissions: str
    decisions: str
    platform: Platform
    gradebook: str = ""
    column: str = ""
    changes: Sequence[Change] = ()
    works: Sequence[Work]

    def answers(self) -> dict[tuple[Student, str], Answer]:
        problems = self.assignment.problems
        return {
            (work.student, problem.id): answer
            for work in self.works
            for problem, answer in zip(problems, work.answers, strict=True)
        }

    def marks(self, decided: Mapping[tuple[Student, str], Decision]) -> list[Mark]:
        problems = self.assignment.problems
        return [
            Mark(work.student, problem, answer, assessment, decided.get((work.student, problem.id)))
            for work in self.works
            for problem, answer, assessment in zip(problems, work.answers, work.assessments, strict=True)
        ]

    def digests(self, student: str) -> Mapping[str, str]:
        return next((work.digests for work in self.works if work.student.id == student), {})

    def to_json(self) -> str:
        return json.dumps(_converter().unstructure(self)) + "\n"


def from_folder(out: Path, path: Path) -> str:
    """The path as `StoredClass` keeps it."""
    return Path(os.path.relpath(path.parent.resolve() / path.name, out.resolve())).as_posix()


def read_class(out: Path) -> StoredClass:
    path = out / CLASS
    if not out.is_dir():
        raise UserError(f"{out} is not a folder; name the one that you gave to `proofcheck grade --out`")
    if not path.is_file():
        raise UserError(f"{out} has no {CLASS}; run `proofcheck grade` into it first, which keeps all decisions")
    try:
        stored: Any = json.loads(path.read_bytes())
        check_format(stored["format"], str(path))
        found = _converter().structure(stored, StoredClass)
        found.marks({})
    except (ValueError, KeyError, TypeError, BaseValidationError):
        raise UserError(f"{path} is damaged; delete it, and run `proofcheck grade` again") from None
    return found


@cache
def _converter() -> Converter:
    converter = make_converter()
    converter.register_structure_hook(float, _number)
    unkept = override(omit=True)  # They serve only for judging.
    converter.register_structure_hook(Answer, make_dict_structure_fn(Answer, converter, guesses=unkept, places=unkept))
    converter.register_unstructure_hook(
        Answer, make_dict_unstructure_fn(Answer, converter, guesses=unkept, places=unkept)
    )
    return converter


def _number(value: object, _: type) -> float:
    """A whole number stays whole, since the name of a group is a hash of how its score prints."""
    if not isinstance(value, int | float):
        raise TypeError(value)
    return value
