"""Keeping the sheets and pages in step with the decisions, in the background, so that no marker waits for them."""

import threading
from collections.abc import Sequence

from proofcheck.errors import describe
from proofcheck.grading.publish import folder_lock, republish
from proofcheck.grading.review.marking import Marking, State

POLL_SECONDS = 1.0
"""How soon an edit by hand, or a failure that has been put right, is followed."""
PAUSE_SECONDS = 0.3
"""After a decision, so that the next page is drawn first."""


class Follower:
    """On leaving, it waits until the folder has followed the last decision."""

    def __init__(self, marking: Marking) -> None:
        self.notes: Sequence[str] = ()
        self.failure = ""
        """Why the folder is behind the decisions, if it is."""
        self._marking = marking
        self._published: State | None = None
        self._due, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> "Follower":
        self._due.set()  # The last session may have been killed between a decision and its sheets.
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._due.set()
        self._thread.join()
        self._follow()

    def wake(self) -> None:
        self._due.set()

    def _run(self) -> None:
        while True:
            self._due.wait(POLL_SECONDS)
            if self._stopping.wait(PAUSE_SECONDS):
                return
            self._due.clear()
            self._follow()

    def _follow(self) -> None:
        try:
            if self._marking.state() is not self._published:
                with folder_lock(self._marking.out):
                    state = self._marking.state()  # `grade` may have run while the lock was awaited.
                    self.notes = republish(self._marking.out, state.stored)
                self._published = state
            self.failure = ""
        except Exception as error:  # Whatever it is, the marker must learn that the folder is behind.
            self.failure = describe(error)
