"""The two sentences that have a meaning only in a context file."""

import re
from dataclasses import dataclass, field

from proofcheck.reading.source.markup import SLOT, Page

_SLOTS = rf"{SLOT}(?:\s*(?:,|,?\s*and)\s*{SLOT})*"


@dataclass
class Directives:
    hidden: dict[str, str] = field(default_factory=dict)
    """From a symbol to the arguments that the text omits."""
    complete: list[str] = field(default_factory=list)

    def read(self, words: str, page: Page) -> bool:
        """Whether the sentence is a directive."""

        def listed(slots: str) -> list[str]:
            return [page.maths(slot).text.chars.strip(" .") for slot in re.findall(SLOT, slots)]

        before = len(self.hidden) + len(self.complete)
        for names, arguments in re.findall(rf"({_SLOTS})\s+(?:also\s+)?(?:depends?\s+)?on\s+({_SLOTS})", words):
            if re.search(r"(?<!not )\bdepends?\b", words):
                self.hidden |= dict.fromkeys(listed(names), ", ".join(slot.strip("()") for slot in listed(arguments)))
        for names in re.findall(rf"(?<!not )\bcomplete\s+for\s+({_SLOTS})", words):
            self.complete += listed(names)
        return len(self.hidden) + len(self.complete) > before
