"""The conversation with the editor. One document is checked at a time, in a worker, the last edited first."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from proofcheck import __version__
from proofcheck.cli.lsp.marks import SOURCE, Marks, file_diagnostic
from proofcheck.errors import UserError, describe
from proofcheck.judging.batch import check_unsaved
from proofcheck.judging.verdicts import FileReport, Step
from proofcheck.judging.workers.cache import user_cache
from proofcheck.judging.workers.pool import Workers
from proofcheck.project import Project
from proofcheck.reading.source.files import load
from proofcheck.reading.source.markup import SUFFIXES

PAUSE_SECONDS = 0.05
"""Edits that come closer together than this, as when text is pasted or replaced, are checked once."""
INTERIM_SECONDS = 0.1
"""A check after an edit shows what it has found so far this often."""

_SUFFIXES = {"latex": ".tex", "tex": ".tex", "markdown": ".md", "quarto": ".qmd", "rmd": ".rmd"}
"""By the editor's name for the language, for a buffer that has no file yet."""


def serve() -> None:
    with Workers(jobs=1, remember=True, cache=user_cache(), threaded=True) as pool, TemporaryDirectory() as empty:
        _Server(pool, Path(empty)).start_io()


class _Server(LanguageServer):
    def __init__(self, pool: Workers, empty: Path) -> None:
        """A buffer that has no file is taken to lie in the `empty` folder, so that it reaches no other file."""
        super().__init__(SOURCE, __version__, types.TextDocumentSyncKind.Full)
        self._pool, self._empty = pool, empty
        self._edits = 0
        self._waiting: list[str] = []
        self._checking: asyncio.Task[None] | None = None
        self._marks: dict[str, Marks] = {}
        self._shown: dict[str, list[types.Diagnostic]] = {}
        self._included: dict[str, set[str]] = {}
        """For each open document, the closed files that it includes and that are marked for it."""
        for event in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_SAVE):
            self.feature(event)(lambda params: self._changed(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._closed(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_HOVER)(lambda params: self._hover(params))
        offered = types.CodeActionOptions([types.CodeActionKind.QuickFix])
        self.feature(types.TEXT_DOCUMENT_CODE_ACTION, offered)(lambda params: self._fixes(params))

    @property
    def _open(self) -> dict[str, TextDocument]:
        return {document.uri: document for document in self.workspace.text_documents.values()}

    def _changed(self, uri: str) -> None:
        """The other open documents follow, since they may take macros or a context from this one."""
        self._edits += 1
        self._waiting = sorted(self._open, key=lambda other: other != uri)
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._check_waiting())

    def _closed(self, uri: str) -> None:
        self._marks.pop(uri, None)
        for each in (uri, *(self._included.pop(uri, set()) - self._open.keys())):
            self._publish(each, [])
        self._changed(uri)

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        marks = self._current(params.text_document.uri)
        return marks.hover(params.position) if marks else None

    def _fixes(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        marks = self._current(params.text_document.uri)
        return marks.fixes(params.range) if marks else []

    def _current(self, uri: str) -> Marks | None:
        """Marks on text that has since been edited would describe, or change, the wrong place."""
        marks = self._marks.get(uri)
        return marks if marks and marks.text == self._open[uri].source else None

    async def _check_waiting(self) -> None:
        try:
            while self._waiting:
                edits = self._edits
                await asyncio.sleep(PAUSE_SECONDS)
                while self._waiting and edits == self._edits:
                    await self._check(self._open[self._waiting.pop(0)])
        finally:
            self._edits += 1  # When the server stops, this ends the check that is running.

    async def _check(self, document: TextDocument) -> None:
        edits, path = self._edits, self._path(document)
        unsaved = {os.path.realpath(self._path(each)): each.source for each in self._open.values()}
        report = FileReport(path=str(path))
        try:
            project = Project([path], force_ignore=True)
            if project.files and path.suffix.lower() in SUFFIXES:
                steps: list[Step] = []
                arguments = path, project.settings.context, unsaved, self._pool, lambda: edits != self._edits
                checking = asyncio.create_task(asyncio.to_thread(check_unsaved, *arguments, steps.append))
                while not (await asyncio.wait([checking], timeout=INTERIM_SECONDS))[0]:
                    if steps and edits == self._edits:
                        self._show_so_far(document, steps[:])
                report = checking.result()
        except (UserError, OSError) as error:
            report = FileReport(path=str(path), error=describe(error))
        if edits == self._edits:
            self._show(document, report)

    def _show_so_far(self, document: TextDocument, steps: list[Step]) -> None:
        """These diagnostics carry no version, since those of the steps not yet reached are from an earlier one."""
        if earlier := self._marks.get(document.uri):
            diagnostics = earlier.updated(document.source, [step for step in steps if not step.path]).diagnostics()
            if diagnostics != self._shown.get(document.uri):
                self._publish(document.uri, diagnostics)

    def _show(self, document: TextDocument, report: FileReport) -> None:
        by_file: dict[str | None, list[Step]] = {}
        for step in report.steps:
            by_file.setdefault(step.path, []).append(step)
        codec = self.workspace.position_codec
        marks = self._marks[document.uri] = Marks(document.uri, document.source, by_file.pop(None, []), codec)
        diagnostics = [file_diagnostic(report.error)] if report.error else marks.diagnostics()
        self._publish(document.uri, diagnostics, document.version)
        # A file that is open is checked by itself.
        own = {os.path.realpath(self._path(each)) for each in self._open.values()}
        closed = {Path(name): steps for name, steps in by_file.items() if name and os.path.realpath(name) not in own}
        for path, steps in closed.items():
            with suppress(UserError):
                included = Marks(path.as_uri(), load(path, strict=False), steps, codec)
                self._publish(path.as_uri(), included.diagnostics(slips_only=True))
        before, self._included[document.uri] = self._included.get(document.uri, set()), set(map(Path.as_uri, closed))
        for uri in before - self._included[document.uri]:
            if os.path.realpath(to_fs_path(uri) or "") not in own:
                self._publish(uri, [])

    def _path(self, document: TextDocument) -> Path:
        if document.uri.startswith("file:"):
            return Path(document.path)
        return self._empty / f"{hash(document.uri):x}{_SUFFIXES.get(document.language_id or '', '')}"

    def _publish(self, uri: str, diagnostics: list[types.Diagnostic], version: int | None = None) -> None:
        self._shown[uri] = diagnostics
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))
