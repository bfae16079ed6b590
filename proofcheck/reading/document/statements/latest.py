"""Names that count only in the sentence that has them, or in the one after it."""

from dataclasses import dataclass


@dataclass
class Latest:
    """The names that were added in the latest sentence to add any. All of a context counts as sentence -1."""

    sentence: int = -1
    names: frozenset[str] = frozenset()

    def add(self, sentence: int, names: frozenset[str]) -> None:
        self.sentence, self.names = sentence, names | self.of(sentence)

    def of(self, sentence: int) -> frozenset[str]:
        return self.names if sentence == self.sentence else frozenset()
