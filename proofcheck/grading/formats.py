"""The version that every stored file carries."""

from proofcheck.errors import UserError

FORMAT = 1
"""A later release may add keys and columns under this number. It must go on reading every earlier format."""
ASSIGNMENT_FORMAT = 2


def check_format(version: object, place: str, latest: int = FORMAT) -> None:
    if type(version) is not int or version < 1:
        raise UserError(f"{place}: format is {version!r}, but must be a whole number, such as {latest}")
    if version > latest:
        raise UserError(f"{place} is in format {version}, and this proofcheck reads up to {latest}: upgrade it")
