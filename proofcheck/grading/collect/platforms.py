"""Whose file is it? The layouts of a folder for each student, and of Canvas, Moodle and Gradescope downloads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect.uploads import ANSWER_SUFFIXES, FOLDER_MARK, GRADESCOPE_METADATA, Upload

_CANVAS = re.compile(
    r"(?:(?P<name>.*?)_)??(?P<late>LATE_)?(?:(?P<anonymous>anon_[A-Za-z0-9]{5})|(?P<id>\d+))"
    r"_(?:\d+_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?")


class Platform(StrEnum):
    FOLDERS = "folders"
    CANVAS = "canvas"
    MOODLE = "moodle"
    GRADESCOPE = "gradescope"


@dataclass(frozen=True, order=True)
class Student:
    """`id` is the platform's own id for the student, or the name of their folder."""

    id: str
    name: str = ""
    email: str = ""
    late: bool = False


@dataclass(frozen=True)
class Roster:
    """Each student's files, with paths inside their own folder, and a note for each file that is nobody's."""

    platform: Platform
    files: dict[Student, list[Upload]]
    notes: tuple[str, ...]


_Owned: TypeAlias = Iterator[tuple[Student | None, Upload]]


def sort_by_student(uploads: Sequence[Upload], problems: Sequence[Problem]) -> Roster:
    uploads = _unwrapped(uploads, {problem.id.casefold() for problem in problems})
    platform = _platform(uploads)
    readers = {
        Platform.FOLDERS: _folders,
        Platform.CANVAS: _canvas,
        Platform.MOODLE: _moodle,
        Platform.GRADESCOPE: _gradescope,
    }
    students: dict[str, Student] = {}
    files: dict[Student, list[Upload]] = {}
    notes = []
    for owner, upload in readers[platform](uploads):
        if owner is not None:
            files.setdefault(students.setdefault(owner.id, owner), []).extend(opened(upload))
        elif upload.path.name != FOLDER_MARK:
            notes.append(f"{upload.path} was not graded: it {upload.fault or 'belongs to no student'}")
    if not files:
        raise UserError(
            "no submissions found: expected a folder for each student, or a Canvas, Moodle or Gradescope download"
        )
    return Roster(platform, dict(sorted(files.items())), tuple(notes))


def opened(upload: Upload) -> list[Upload]:
    """The file itself or, for a zip, the files in it."""
    inside = [member.at(*upload.path.with_suffix("").parts, *member.path.parts) for member in upload.members]
    return [file for file in inside or [upload] if file.path.name != FOLDER_MARK]


def _unwrapped(uploads: Sequence[Upload], problem_names: set[str]) -> Sequence[Upload]:
    """Without the folders that only wrap the class. A class of one student has a single folder too, which stays."""
    while len({upload.path.parts[0] for upload in uploads}) == 1 and _platform(uploads) is Platform.FOLDERS:
        inner = [
            upload.at(*upload.path.parts[1:]) for upload in uploads if upload.path.parts[1:] not in ((), (FOLDER_MARK,))
        ]
        folders = {upload.path.parts[0].casefold() for upload in inner if len(upload.path.parts) > 1}
        loose = [upload for upload in inner if len(upload.path.parts) == 1 and not upload.members]
        holds_answers = any(upload.path.suffix.lower() in ANSWER_SUFFIXES for upload in loose) and len(folders) < 2
        one_student = holds_answers or len(loose) == len(inner) or folders & problem_names
        if one_student and _platform(inner) is Platform.FOLDERS:
            break
        uploads = inner
    return uploads


def _platform(uploads: Sequence[Upload]) -> Platform:
    loose = [upload.path.name for upload in uploads if len(upload.path.parts) == 1]
    if GRADESCOPE_METADATA in loose:
        return Platform.GRADESCOPE
    if any(_MOODLE.fullmatch(upload.path.parts[0]) for upload in uploads):
        return Platform.MOODLE
    folders = {upload.path.parts[0] for upload in uploads if len(upload.path.parts) > 1}
    named_by_canvas = sum(bool(_CANVAS.fullmatch(name)) for name in loose)
    return Platform.CANVAS if named_by_canvas > len(folders) else Platform.FOLDERS


def _folders(uploads: Sequence[Upload]) -> _Owned:
    for upload in uploads:
        folder, *inside = upload.path.parts
        if inside:
            yield Student(folder), upload.at(*inside)
        elif upload.path.suffix.lower() == ".zip":
            yield Student(upload.path.stem), upload.at("submission.zip")
        else:
            yield None, upload


def _canvas(uploads: Sequence[Upload]) -> _Owned:
    for upload in uploads:
        if len(upload.path.parts) == 1 and (match := _CANVAS.fullmatch(upload.path.name)):
            student = Student(match["id"] or match["anonymous"], match["name"] or "", late=bool(match["late"]))
            yield student, upload.at(_file_name(match["file"] or match["typed"]))
        else:
            yield None, upload


def _moodle(uploads: Sequence[Upload]) -> _Owned:
    for upload in uploads:
        first, *inside = upload.path.parts
        if (match := _MOODLE.fullmatch(first)) and (inside or match["file"]):
            yield Student(match["id"], match["name"]), upload.at(*(inside or [_file_name(match["file"])]))
        else:
            yield None, upload


def _file_name(name: str) -> str:
    """What is left of a name once the platform's prefix is off may be `..`."""
    return name.lstrip(".") or "unnamed"


def _gradescope(uploads: Sequence[Upload]) -> _Owned:
    metadata = next(upload for upload in uploads if upload.path.parts == (GRADESCOPE_METADATA,))
    submitters = _submitters(metadata)
    for upload in uploads:
        folder, *inside = upload.path.parts
        if inside and inside != ["metadata.yml"]:
            yield from ((student, upload.at(*inside)) for student in submitters.get(folder) or [Student(folder)])
        elif not inside and upload is not metadata:
            yield None, upload


def _submitters(metadata: Upload) -> dict[str, list[Student]]:
    import yaml

    if metadata.text is None:
        raise UserError(f"{metadata.path} {metadata.fault}")
    # Real exports have a bare "..." between entries. The base loader keeps an id such as 007 as text.
    text = re.sub(r"(?m)^(\.\.\.|---)[ \t]*$", "", metadata.text)
    try:
        entries = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: [
                Student(str(who.get(":sid") or who[":email"]), str(who.get(":name", "")), str(who.get(":email", "")))
                for who in entry[":submitters"]
            ]
            for folder, entry in entries.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        cause = " ".join(str(error).split())
        raise UserError(f"{metadata.path} does not list each submission's :submitters ({cause})") from None
