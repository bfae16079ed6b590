"""The kinds of labelled block, and the names by which authors call them."""

import re

from proofcheck.reading.source.page import STATEMENTS

PROOFS = ("proof", "solution")
_KINDS = f"{STATEMENTS}|definition|assumption|hypothesis|example|remark|exercise|problem|question|proof|solution"
_OTHER_NAMES = {
    "theorem": "thm theo",
    "lemma": "lem lm",
    "proposition": "prop prp property",
    "corollary": "cor coro",
    "claim": "clm observation",
    "conjecture": "conj cnj",
    "definition": "def defn defi dfn notation",
    "assumption": "assume assump asm axiom condition",
    "example": "exm",
    "remark": "rem rmk",
    "exercise": "exr exer",
    "proof": "pf prf",
    "solution": "sol soln answer",
}
KIND_OF = {kind: kind for kind in _KINDS.split("|")} | {
    name: kind for kind, names in _OTHER_NAMES.items() for name in names.split()
}


def kind_in(title: str) -> str | None:
    """The first kind that the title names: "Main Theorem" is a theorem, and "Proof of Lemma 2" a proof."""
    words = re.findall(r"(?<![\\A-Za-z])[A-Za-z]{4,}", title)
    return next((KIND_OF[word.lower()] for word in words if word.lower() in KIND_OF), None)
