"""Which formulas a range such as "for $i = 1, \\ldots, n$" belongs to."""

import re
from collections.abc import Sequence

from proofcheck.reading.prose.clauses.grammar import Clause
from proofcheck.reading.prose.items import Draft
from proofcheck.reading.prose.words.lexicon import Class, Cue
from proofcheck.reading.prose.words.tokens import Token
from proofcheck.reading.source.rows import setting_of, sides

_SUMMED = re.compile(r"\\(?:sum|prod|max|min)(?:\\limits)?_\{?\s*([a-z])")


def limited_by(guards: Sequence[Draft], drafts: list[Draft]) -> list[Draft]:
    """In "$S_0 = 0$ and $S_t = \\ldots$ for $t \\ge 1$" the range is that of the formula which has its index."""
    index = setting_of(guards[0].row.text.chars) if len(guards) == 1 and guards[0].cue is not Cue.IF else None
    if not (index and len(index) == 1):
        return drafts
    plain = {draft: re.sub(r"\\[A-Za-z]+", "", draft.row.text.chars) for draft in drafts}
    indexed = any(re.search(rf"_\{{?{re.escape(index)}", text) for text in plain.values())
    return [draft for draft, text in plain.items() if index in text or not indexed]


def ends_a_range(token: Token, before: Clause | None) -> bool:
    """As the second relation of "from $k = 1$ to $k = n$" does."""
    start = before.tokens[-1] if before and before.kinds.endswith(Class.SETTING) else None
    counter, *_ = sides(token.latex) or [""]
    return start is not None and counter.strip() == setting_of(start.latex)


def is_outside_the_range(clause: Clause, ranged: Draft) -> bool:
    """Whether its formulas have none of the indices of the range after `ranged`, or only sum over them."""
    indices = [*ranged.bound, *(setting_of(guard.row.text.chars) or "" for guard in ranged.guards)]
    latex = " ".join(each.latex for each in clause.tokens if each.maths)
    free = set(re.findall(r"\\?[A-Za-z]+", latex)) - set(_SUMMED.findall(latex))
    return bool(indices and latex) and all(len(each) == 1 and each not in free for each in indices)
