"""Assessments saved as they are made, so that an interrupted run resumes and a regrade judges only what changed.

An entry's key covers the answer, the problem and proofcheck's own source. So no release ever uses another's entries,
and the file may be deleted at any time.
"""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.answers import Answer
from proofcheck.grading.formats import FORMAT
from proofcheck.grading.outcomes import Assessment, Outcome
from proofcheck.judging.workers.cache import source_digest
from proofcheck.reports.files import Outputs, kind


class Cache:
    def __init__(self, path: Path, outputs: Outputs) -> None:
        outputs.reserve(path, kind("a cache of assessments", _is_cache))
        self._path, self._outputs = path, outputs
        self.entries: dict[str, Assessment] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            # A run that was killed may have left half a line.
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                fields = entry["assessment"]
                fields |= {"outcome": Outcome(fields["outcome"])}
                self.entries[entry["key"]] = Assessment(**fields)

    def add(self, key: str, assessment: Assessment) -> None:
        self.entries[key] = assessment
        if assessment.lasting:
            self._outputs.append(self._path, "\n" + _line(key, assessment))

    def keep_only(self, keys: set[str]) -> None:
        kept = [_line(key, self.entries[key]) for key in sorted(keys) if self.entries[key].lasting]
        self._outputs.write(self._path, "\n".join(kept))


def cache_key(problem: Problem, answer: Answer) -> str:
    described = (
        source_digest(),
        problem,
        Path(answer.file).suffix.lower(),
        answer.text,
        answer.includes,
        answer.fault,
        answer.guesses,
        answer.places and answer.hash,
    )
    return hashlib.sha256(repr(described).encode()).hexdigest()


def _is_cache(path: Path) -> bool:
    return re.search(rb'(?m)^\{"format": \d+, "key": "', path.read_bytes()) is not None


def _line(key: str, assessment: Assessment) -> str:
    return json.dumps({"format": FORMAT, "key": key, "assessment": asdict(assessment)})
