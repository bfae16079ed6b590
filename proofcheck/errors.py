"""The one error that users see."""

COULD_NOT_RUN = 2
"""The exit status after an error."""


class UserError(Exception):
    """Something that the user can put right. The message gives the place, the cause and, where there is one, a fix."""


def describe(error: Exception) -> str:
    """One line for the user, in place of a traceback."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"internal error, which is a fault in proofcheck ({type(error).__name__}: {error})"
