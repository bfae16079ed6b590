"""The one error that users see."""


class UserError(Exception):
    """Something that the user can put right. The message gives the place, the cause and, where there is one, a fix."""
