"""The ways in which a term can lack a value, and a witness can fail."""

from proofcheck.terms import Formula


class NoValue(Exception):
    """A term has no value that can be given exactly."""


class Undefined(NoValue):
    """The term is not defined at this point."""


class Undecided(NoValue):
    """The term may be defined, but its value or sign could not be established."""


class Rejected(Exception):
    """A model was not shown to meet a given, or to break the goal. `formula` is that given or goal."""

    GOAL_HOLDS, UNSETTLED = "the goal holds there", "the kernel did not settle what was left"

    def __init__(self, reason: str, formula: Formula) -> None:
        super().__init__(reason, formula)
        self.reason, self.formula = reason, formula

    def __str__(self) -> str:
        from proofcheck.terms.latex import to_latex

        return f"the witness was not confirmed at {to_latex(self.formula)}: {self.reason}"
