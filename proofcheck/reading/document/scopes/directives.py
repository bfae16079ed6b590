"""The sentences that have a meaning only in a context file."""

import re
from dataclasses import dataclass, field

from proofcheck.reading.prose.words.own_notions import OwnNotion, own_notion
from proofcheck.reading.prose.words.sentences import sentences
from proofcheck.reading.source.markup import SLOT, Page

_SLOTS = rf"{SLOT}(?:\s*(?:,|,?\s*and)\s*{SLOT})*"


@dataclass
class Directives:
    hidden: dict[str, str] = field(default_factory=dict)
    """From a symbol to the arguments that the text omits."""
    complete: list[str] = field(default_factory=list)
    notions: list[OwnNotion] = field(default_factory=list)

    def find_notions(self, page: Page) -> None:
        """These are found before any sentence is read, since they change what its words mean."""
        self.notions += filter(None, (own_notion(sentence.text.chars, page) for sentence in sentences(page)))

    def read(self, words: str, page: Page) -> bool:
        """Whether the sentence is a directive."""

        def listed(slots: str) -> list[str]:
            return [page.maths(slot).text.chars.strip(" .") for slot in re.findall(SLOT, slots)]

        if own_notion(words, page):
            return True
        before = len(self.hidden) + len(self.complete)
        for names, arguments in re.findall(rf"({_SLOTS})\s+(?:also\s+)?(?:depends?\s+)?on\s+({_SLOTS})", words):
            if re.search(r"(?<!not )\bdepends?\b", words):
                self.hidden |= dict.fromkeys(listed(names), ", ".join(slot.strip("()") for slot in listed(arguments)))
        for names in re.findall(rf"(?<!not )\bcomplete\s+for\s+({_SLOTS})", words):
            self.complete += listed(names)
        return len(self.hidden) + len(self.complete) > before
