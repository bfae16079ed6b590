"""Remembered answers to questions that can lead back to themselves."""

from collections.abc import Callable, Hashable
from itertools import islice
from typing import Any, TypeVar

from proofcheck.kernel.theorem import Theorem

T = TypeVar("T")


class Memory:
    """A question that is asked again while it is being answered gets no answer for now.

    Whatever was worked out under that false "no" is dropped once the true answer turns out to be "yes".
    """

    def __init__(self) -> None:
        self.answers: dict[Hashable, Any] = {}
        self.tables: list[dict[Any, Any]] = [self.answers]
        """Caches that depend on the answers. Each keeps its order of insertion."""
        self._open: dict[Hashable, bool] = {}

    def recall(self, question: Hashable, answer: Callable[[], T]) -> T | None:
        if question in self.answers:
            known: T = self.answers[question]
            return known
        if question in self._open:
            self._open[question] = True
            return None
        sizes = list(map(len, self.tables))
        self._open[question] = False
        try:
            result = answer()
        finally:
            asked_again = self._open.pop(question)
        if asked_again and result:
            self._drop_after(sizes)
        self.answers[question] = result
        return result

    def _drop_after(self, sizes: list[int]) -> None:
        for table, size in zip(self.tables, sizes, strict=True):
            for key in list(islice(reversed(table), max(len(table) - size, 0))):
                if not _is_final(key, table[key]):
                    del table[key]

    def proofs(self) -> list[Theorem]:
        return [answer for question, answer in self.answers.items() if _is_final(question, answer)]

    def forget(self) -> None:
        """Drop every answer that more knowledge could improve."""
        self._drop_after([0] * len(self.tables))


def _is_final(question: Hashable, answer: object) -> bool:
    """A proof of the very formula that was asked for cannot be bettered."""
    return isinstance(answer, Theorem) and answer.conclusion is question
