"""The one way in which reading a formula fails."""


class Unreadable(Exception):
    """`reason` gives the cause and, where there is one, a way to rewrite; `offset` is the place in the string read."""

    def __init__(self, reason: str, offset: int = 0) -> None:
        super().__init__(reason, offset)
        self.reason = reason
        self.offset = offset

    def __str__(self) -> str:
        return self.reason
