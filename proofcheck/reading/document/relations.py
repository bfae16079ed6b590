"""Joining the links of a chain."""

from proofcheck.terms import Formula, Rel, Relation


def chained(first: Formula | None, second: Formula | None) -> Formula | None:
    """`a < c` from `a < b` and `b <= c`; None if the two do not join, or point opposite ways."""
    if not isinstance(first, Rel) or not isinstance(second, Rel) or first.rhs is not second.lhs:
        return None
    signs = {first.op, second.op} - {"="}
    joined: list[tuple[set[str], Relation]] = [
        (set(), "="),
        ({"<="}, "<="),
        ({">="}, ">="),
        ({"<", "<="}, "<"),
        ({">", ">="}, ">"),
    ]
    return next((Rel(sign, first.lhs, second.rhs) for allowed, sign in joined if signs <= allowed), None)
