"""Which random terms have all moments. A plain symbol has, and so has a fixed entry of a family."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from proofcheck.kernel.sorts import is_finite, is_integer
from proofcheck.terms import (
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Expect,
    Extended,
    Forall,
    Formula,
    If,
    Mul,
    Neg,
    Num,
    Opaque,
    Pow,
    Rel,
    Sym,
    Term,
    call,
    mul,
)
from proofcheck.terms.functions import REAL_FUNCTIONS
from proofcheck.terms.traverse import REMEMBERED

Ceiling: TypeAlias = Callable[[Term, Sequence[Big]], Term | None]
"""The untrusted side: a fixed upper bound for a random term under these operators, if it knows one."""

_BOUNDED = [name for name, row in REAL_FUNCTIONS.items() if row.bounded]
_SLOW = ("abs", "max", "min", "floor", "ceil", "sqrt", "matmul", "transpose", "trace", "det")


def moment_conditions(term: Term, ceiling: Ceiling, *, bounded: bool = False) -> list[Formula] | None:
    """Bounds under which the term has all moments or, if asked, is `bounded`. None if the ceilings are not enough."""
    found = list(_needs(term, bounded, ceiling, ()))
    return None if None in found else [need for need in found if need]


@lru_cache(maxsize=REMEMBERED)
def has_all_moments(term: Term) -> bool:
    return moment_conditions(term, lambda *_: None) == []


def _needs(term: Term, bounded: bool, ceiling: Ceiling, around: tuple[Big, ...]) -> Iterator[Formula | None]:
    """For the term to have all moments or, if `bounded`, to be bounded."""

    def capped(part: Term) -> Formula | None:
        bound = ceiling(part, around)
        return None if bound is None or bound.varies else Rel("<=", part, bound)

    def of(*parts: Term, bounded: bool = bounded) -> Iterator[Formula | None]:
        for part in parts:
            yield from _needs(part, bounded, ceiling, around)

    if not term.varies or (isinstance(term, Call) and term.function in _BOUNDED):
        return
    match term:
        case Extended():
            yield capped(call("abs", term))
        case Sym(_, args) | Opaque(_, args) if not bounded and all(is_integer(arg) for arg in args if arg.varies):
            # A bounded index picks one of finitely many entries.
            yield from of(*args, bounded=True)
        case Add(parts) | Mul(parts):
            yield from of(*parts)
        case Call(function, parts) if function in _SLOW:
            yield from of(*parts)
        case Neg(inner) | Expect(inner):
            yield from of(inner)
        case If(_, then, otherwise):
            yield from of(then, otherwise)
        case Div(top, bottom):
            yield from of(top)
            yield from [capped(Div(ONE, call("abs", bottom)))] if bottom.varies else []
        case Pow(base, Num(value)) | Call("root", (base, Num(value))) if value >= 0:
            yield from of(base)
        case Pow(base, exponent) if not exponent.varies:
            yield from of(base)
            yield capped(Div(ONE, call("abs", base))) or Rel(">=", exponent, ZERO)
        case Pow(base, exponent) if not base.varies:
            yield from of(call("exp", mul(exponent, call("log", call("abs", base)))))
        case Call("log", (arg,)):
            yield from of(arg)
            yield capped(Div(ONE, call("abs", arg)))
        case Call("exp", (arg,)) if one_sided := capped(arg):
            yield one_sided
        case Call("exp" | "sinh" | "cosh", (arg,)):
            yield from of(arg, bounded=True)
        case Big() if is_finite(term) and not (term.lower.varies or term.upper.varies):
            inside = () if term.op in ("argmax", "argmin") else _needs(term.body, bounded, ceiling, (*around, term))
            yield from (need and Forall(term.index, term.lower, term.upper, need) for need in inside)
        case _:
            yield capped(call("abs", term))
