"""Whose file is it? The layouts of a folder for each student, and of Canvas, Moodle and Gradescope downloads."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import TypeAlias

from proofcheck.errors import UserError
from proofcheck.grading.assignment import Problem
from proofcheck.grading.collect import canvas
from proofcheck.grading.collect.students import Student
from proofcheck.grading.collect.uploads import ANSWER_SUFFIXES, FOLDER_MARK, GRADESCOPE_METADATA, Upload

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?")


class Platform(StrEnum):
    FOLDERS = "folders"
    CANVAS = "canvas"
    MOODLE = "moodle"
    GRADESCOPE = "gradescope"


@dataclass(frozen=True)
class Roster:
    """Each student's files, with paths inside their own folder, and notes on files that are nobody's or in doubt."""

    platform: Platform
    files: dict[Student, list[Upload]]
    notes: tuple[str, ...]


_Owned: TypeAlias = Iterator[tuple[Student | None, Upload]]


def sort_by_student(uploads: Sequence[Upload], problems: Sequence[Problem], canvas_users: Mapping[str, str]) -> Roster:
    """`canvas_users` gives the name for each user id, if a gradebook lists them."""
    uploads = _unwrapped(uploads, {problem.id.casefold() for problem in problems})
    platform = _platform(uploads)
    readers: dict[Platform, Callable[[Sequence[Upload]], _Owned]] = {
        Platform.FOLDERS: _folders,
        Platform.CANVAS: partial(_canvas, users=canvas_users),
        Platform.MOODLE: _moodle,
        Platform.GRADESCOPE: _gradescope,
    }
    owned: dict[tuple[str, str, str], list[tuple[Student, Upload]]] = {}
    notes = []
    for owner, upload in readers[platform](uploads):
        if owner is not None:
            owned.setdefault((owner.id, owner.email, owner.name), []).append((owner, upload))
        elif upload.path.name != FOLDER_MARK:
            notes.append(f"{upload.path} was not graded: it {upload.fault or 'belongs to no student'}")
    if not owned:
        raise UserError(
            "no submissions found: expected a folder for each student, or a Canvas, Moodle or Gradescope download"
        )
    files: dict[Student, list[Upload]] = {}
    sharing = Counter(key[0] for key in owned)
    for own in owned.values():
        aliases = tuple(dict.fromkeys(alias for owner, _ in own for alias in owner.aliases))
        student = replace(own[0][0], late=any(owner.late for owner, _ in own), aliases=aliases)
        if sharing[student.id] > 1:
            student = _set_apart(student, " ".join(filter(None, (student.name, student.email))))
            notes.append(f"{student.id} shares an id with someone else, and is graded apart")
        elif platform is Platform.CANVAS and canvas.EITHER in student.id:
            notes.append(
                f"{student.id}: the file's name can be read as either user's, so no gradebook gets its grade; "
                "pass --gradebook with the whole class, or take the extra number out of NAME_USER_ATTACHMENT_FILE"
            )
        files[student] = [file for _, upload in own for file in opened(upload)]
    return Roster(platform, dict(sorted(files.items())), tuple(notes))


def opened(upload: Upload) -> list[Upload]:
    """The file itself or, for a zip, the files in it."""
    folder = upload.path.with_suffix("")
    inside = [replace(member, path=folder / member.path, from_canvas=upload.from_canvas) for member in upload.members]
    return [file for file in inside or [upload] if file.path.name != FOLDER_MARK]


def _set_apart(student: Student, by: str) -> Student:
    return replace(student, id=f"{student.id} ({by})", aliases=(student.id, *student.aliases))


def _unwrapped(uploads: Sequence[Upload], problem_names: set[str]) -> Sequence[Upload]:
    """Without the folders that only wrap the class. A class of one student has a single folder too, which stays."""
    while len({upload.path.parts[0] for upload in uploads}) == 1 and _platform(uploads) is Platform.FOLDERS:
        inner = [
            upload.at(*upload.path.parts[1:]) for upload in uploads if upload.path.parts[1:] not in ((), (FOLDER_MARK,))
        ]
        folders = {upload.path.parts[0].casefold() for upload in inner if len(upload.path.parts) > 1}
        loose = [upload for upload in inner if len(upload.path.parts) == 1 and not upload.members]
        holds_answers = any(upload.path.suffix.lower() in ANSWER_SUFFIXES for upload in loose) and len(folders) < 2
        holds_answers |= any(
            r"\documentclass" in upload.text and r"\input" in upload.text for upload in loose if upload.text
        )
        one_student = holds_answers or len(loose) == len(inner) or folders & problem_names
        if one_student and _platform(inner) is Platform.FOLDERS:
            break
        uploads = inner
    return uploads


def _platform(uploads: Sequence[Upload]) -> Platform:
    loose = [upload.path.name for upload in uploads if len(upload.path.parts) == 1]
    if GRADESCOPE_METADATA in loose:
        return Platform.GRADESCOPE
    # A student may hand in a file that another platform named, so it takes the greater number to decide.
    named_by_moodle = {upload.path.parts[0] for upload in uploads if _MOODLE.fullmatch(upload.path.parts[0])}
    named_by_canvas = {name for name in loose if canvas.readings(name)}
    if named_by_moodle and len(named_by_moodle) >= len(named_by_canvas):
        return Platform.MOODLE
    folders = {upload.path.parts[0] for upload in uploads if len(upload.path.parts) > 1}
    return Platform.CANVAS if len(named_by_canvas) > len(folders) else Platform.FOLDERS


def _folders(uploads: Sequence[Upload]) -> _Owned:
    for upload in uploads:
        folder, *inside = upload.path.parts
        if inside:
            yield Student(folder), upload.at(*inside)
        elif upload.path.suffix.lower() == ".zip":
            yield Student(upload.path.stem), upload.at("submission.zip")
        else:
            yield None, upload


def _canvas(uploads: Sequence[Upload], users: Mapping[str, str]) -> _Owned:
    owners = canvas.owners((upload.path.name for upload in uploads if len(upload.path.parts) == 1), users)
    for upload in uploads:
        if owned := owners.get(upload.path.as_posix()):
            yield owned[0], replace(upload.at(_file_name(owned[1])), from_canvas=True)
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
    handed_in = Counter(student for students in submitters.values() for student in set(students))
    for folder, students in submitters.items():
        submitters[folder] = [_set_apart(one, folder) if handed_in[one] > 1 else one for one in dict.fromkeys(students)]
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
