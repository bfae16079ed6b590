"""`proofcheck lsp`, driven over its standard input and output by pygls's client, and by Neovim."""

import asyncio
import json
import os
import shutil
import subprocess
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.workspace import PositionCodec

from proofcheck.cli.lsp.marks import Marks
from proofcheck.judging.verdicts import Edit, NoEvidence, Step, Suspicion
from proofcheck.refute.counterexample import Counterexample

PATIENCE = 120
TRUE, FALSE = "Let $x > 1$. Then $$x^2 > x.$$", "Let $x > 1$. Then $$x^2 < x.$$"
ERROR = types.DiagnosticSeverity.Error


class Editor(LanguageClient):
    def __init__(self):
        super().__init__("editor", "1")
        self.published, self.versions = asyncio.Queue(), {}
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))

    def type(self, uri, text):
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            item = types.TextDocumentItem(uri, "markdown", version, text)
            self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version, uri)
            self.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, uri):
        del self.versions[uri]
        self.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

    async def diagnostics(self, uri, *, so_far=False):
        """Those of an open document that carry no version are what a check has found so far."""
        while True:
            found = await self.published.get()
            if found.uri == uri and (found.version or so_far or uri not in self.versions):
                break
        assert found.version in (None, self.versions.get(uri))
        return list(found.diagnostics)

    async def hover(self, uri, line, character):
        params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(line, character))
        found = await self.text_document_hover_async(params)
        return found and found.contents.value

    async def fixes(self, uri, diagnostic):
        context = types.CodeActionContext([diagnostic])
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), diagnostic.range, context)
        return await self.text_document_code_action_async(params)


@asynccontextmanager
async def editing():
    editor = Editor()
    await editor.start_io("proofcheck", "lsp")
    try:
        async with asyncio.timeout(PATIENCE):
            await editor.initialize_async(types.InitializeParams(types.ClientCapabilities()))
            editor.initialized(types.InitializedParams())
            yield editor
            await editor.shutdown_async(None)
            editor.exit(None)
            assert await editor._server.wait() == 0
    finally:
        if editor._server.returncode is None:
            editor._server.kill()
        await editor.stop()


def uri_of(path):
    return Path(path).absolute().as_uri()


def test_the_unsaved_text_is_checked_as_it_is_typed(write):
    async def session():
        uri = uri_of(write("my nötes.md", TRUE))
        async with editing() as editor:
            editor.type(uri, f"<!-- 𝔸 -->\r\n\r\n<!-- a -->\r\n\r\n{FALSE}\r\n\r\n# B\r\n\r\nThen $$y \\le (y.$$")
            slip, unread = await editor.diagnostics(uri)
            assert (slip.code, slip.severity, str(slip.range)) == ("refuted", ERROR, "4:20-4:27")
            assert "counterexample: x = " in slip.message
            assert (unread.code, unread.range.start.line) == ("unreadable", 8)
            assert "read as: x² < x" in await editor.hover(uri, 4, 22)
            assert await editor.hover(uri, 2, 0) is None

            editor.type(uri, TRUE)
            assert await editor.diagnostics(uri) == []
            assert (await editor.hover(uri, 0, 22)).startswith("proved")

            # Minutes of work, which the next edit makes stale. Nothing is ever shown for it.
            editor.type(uri, "\n\n".join(rf"Then $$e^{{{n} x}} + \sin x \ge {n} x.$$" for n in range(2, 6000)))
            assert await editor.hover(uri, 0, 22) is None
            await asyncio.sleep(0.3)
            editor.type(uri, FALSE)
            assert [each.code for each in await editor.diagnostics(uri)] == ["refuted"]
            editor.close(uri)
            assert await editor.diagnostics(uri) == []

            editor.type("untitled:Untitled-1", FALSE)
            assert [each.code for each in await editor.diagnostics("untitled:Untitled-1")] == ["refuted"]

    asyncio.run(session())


def test_a_slip_is_shown_while_the_later_steps_are_still_being_checked(write):
    async def session():
        uri = uri_of(write("long.md", TRUE))
        async with editing() as editor:
            editor.type(uri, TRUE)
            assert await editor.diagnostics(uri) == []
            later = (rf"Then $$e^{{{n} y}} + \sin y + 1 \ge {n} y.$$" for n in range(2, 600))
            editor.type(uri, "\n\n".join([FALSE, *later]))
            slip, *_ = await editor.diagnostics(uri, so_far=True)
            assert (slip.code, slip.range.start.line) == ("refuted", 0)
            assert await editor.hover(uri, 0, 22) is None

    asyncio.run(session())


def test_steps_that_are_not_yet_judged_again_move_with_their_lines():
    def open_step(line):
        return Step(source="x", line=line, column=1, span=(line, 1, line, 2), reason="none found")

    marks = Marks("file:///a.md", "a\nb\nc", [open_step(1), open_step(2), open_step(3)], PositionCodec())
    edited = "a\nnew\nchanged\nc"
    assert [each.range.start.line for each in marks.updated(edited, []).diagnostics()] == [0, 3]
    assumed = replace(open_step(4), evidence=NoEvidence.ASSUMED)
    assert [each.range.start.line for each in marks.updated(edited, [open_step(3), assumed]).diagnostics()] == [0, 2]


def test_other_files_and_the_settings_count(write):
    write(".git/HEAD", "")
    write("proofcheck.toml", 'context = "context.md"\nignore = ["drafts"]')
    root = r"\documentclass{book}\begin{document}\input{chapter}\end{document}"
    main, chapter = uri_of(write("main.tex", root)), uri_of(write("chapter.tex", r"Then \[ x > 1. \]"))
    context = uri_of(write("context.md", "Let $x < 0$."))

    async def session():
        async with editing() as editor:
            editor.type(main, root)
            assert await editor.diagnostics(main) == []
            assert [each.code for each in await editor.diagnostics(chapter)] == ["refuted"]
            editor.type(context, "Let $x > 2$.")
            assert await editor.diagnostics(chapter) == []

            editor.type(uri_of("drafts/old.md"), FALSE)
            assert await editor.diagnostics(uri_of("drafts/old.md")) == []
            editor.type(uri_of("new.tex"), r"Then \[ x < 1. \]")
            assert [each.code for each in await editor.diagnostics(uri_of("new.tex"))] == ["refuted"]

            write("proofcheck.toml", "oops = 1")
            editor.type(uri_of("another.md"), TRUE)
            (complaint,) = await editor.diagnostics(uri_of("another.md"))
            assert "unknown setting" in complaint.message

    asyncio.run(session())


def test_a_fix_is_placed_in_the_clients_units():
    edit = Edit((1, 6, 1, 7), ">", "<")
    step = Step(evidence=Suspicion(Counterexample(values={})), source="x < 1", span=(1, 4, 1, 9), edit=edit)
    marks = Marks("file:///a.md", "\ufeff𝔸 $x < 1$", [step], PositionCodec())
    (diagnostic,) = marks.diagnostics()
    assert diagnostic.severity == types.DiagnosticSeverity.Warning
    (fix,) = marks.fixes(diagnostic.range)
    (change,) = fix.edit.changes["file:///a.md"]
    assert (str(change.range), change.new_text) == ("0:7-0:8", ">")


def test_the_server_ends_when_the_editor_goes_away(run):
    assert run("lsp", "--stdio", input="", timeout=PATIENCE).stdout == ""


NEOVIM = """
local function finish(result) io.stdout:write(vim.fn.json_encode(result)); vim.cmd("qa!") end
local client = vim.lsp.start_client({ cmd = { "proofcheck", "lsp" } })
vim.lsp.buf_attach_client(0, client)
vim.api.nvim_buf_set_lines(0, 0, -1, false, { "", "", vim.env.TYPED })
vim.wait(100000, function() return #vim.diagnostic.get(0) > 0 end)
finish(vim.diagnostic.get(0))
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not installed")
def test_neovim_shows_the_slip(write, tmp_path):
    command = ["nvim", "--clean", "--headless", "-n", write("a.md", TRUE), "-S", write("session.lua", NEOVIM)]
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CACHE", "DATA", "STATE")}
    done = subprocess.run(command, capture_output=True, env={**os.environ, **homes, "TYPED": FALSE}, timeout=PATIENCE)
    (shown,) = json.loads(done.stdout)
    assert (shown["code"], shown["lnum"], shown["col"]) == ("refuted", 2, 20)
