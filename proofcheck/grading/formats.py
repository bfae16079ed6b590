"""The version that every stored file carries."""

from proofcheck.errors import UserError

FORMAT = 1
"""A later release may add keys and columns under this number. It must go on reading every earlier format."""


def check_format(version: object, place: str) -> None:
    if type(version) is not int or version < 1:
        raise UserError(f"{place}: format is {version!r}, but must be a whole number, such as {FORMAT}")
    if version > FORMAT:
        raise UserError(f"{place} is in format {version}, and this proofcheck reads up to {FORMAT}: upgrade it")
