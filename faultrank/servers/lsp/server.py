"""The protocol: which messages lead to which questions, and when to ask them again."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from faultrank.output.terminal import safe
from faultrank.render.ci.finding import Finding
from faultrank.servers.lsp import words
from faultrank.servers.lsp.buffers import Buffer
from faultrank.servers.lsp.checkout import Checkout, Mark
from faultrank.servers.worker import Result, Worker
from faultrank.workspace.fresh import Fresh
from faultrank_extractor import InputError, locate

_SECONDS_BETWEEN_LOOKS = 2  # for a commit or a checkout, of which no editor tells
_SECONDS_OF_A_PAUSE = 2


class Server(LanguageServer):
    def __init__(self, options: Mapping[str, Any]) -> None:
        # Whole texts, since pygls would misplace an edit that follows a form feed.
        super().__init__("faultrank", version("faultrank"), lsp.TextDocumentSyncKind.Full)
        self._options = options
        self._projects: dict[Path, Fresh] = {}
        self._project_of: dict[str, Fresh | None] = {}  # by the URI of each open document
        self.worker = Worker(lambda: list(self._projects.values()))
        self._is_due = asyncio.Event()  # diagnostics are
        self._disk_is_due = True
        self._pause: asyncio.TimerHandle | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._complaint = ""

    def begin(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._tasks = [*map(asyncio.create_task, (self._keep_judging(), self._keep_looking()))]

    def opened(self, uri: str) -> None:
        self._project_of[uri] = self._find_project(uri)
        self._judge_afresh()

    def edited(self) -> None:
        """To look at every file would take as long as the rest, so that waits for a pause."""
        self._is_due.set()
        if self._pause:
            self._pause.cancel()
        self._pause = self._loop.call_later(_SECONDS_OF_A_PAUSE, self._judge_afresh)

    def _judge_afresh(self) -> None:
        self._disk_is_due = True
        self._is_due.set()

    def closed(self, uri: str) -> None:
        if self._project_of.pop(uri, None):
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))
            self._judge_afresh()  # its edits may have counted towards a class in another file

    async def marks(self, uri: str) -> list[Mark]:
        return await self.ask(uri, Checkout.marks) or []

    async def ask(self, uri: str, question: Callable[[Checkout, Buffer], Result]) -> Result | None:
        if not (project := self._project_of.get(uri)):
            return None
        buffer = self._buffer(uri)
        return await self._with(project, lambda checkout: question(checkout, buffer))

    def _find_project(self, uri: str) -> Fresh | None:
        """That of its checkout, unless the editor has folders open and it is in none of them."""
        if not (file := _path(uri)) or ".git" in file.parts:
            return None
        uris = [one.uri for one in self.workspace.folders.values()] or [self.workspace.root_uri]
        folders = [folder for one in uris if one and (folder := _path(one))]
        around = [folder for folder in folders if file.is_relative_to(folder)]
        try:
            repository = locate(file, in_history=True).in_git()
        except InputError as error:
            self._log(str(error))
            return None
        if repository.is_bare or (folders and not around):
            return None
        top = max([repository.root, *around], key=lambda folder: len(folder.parts))
        return self._projects.setdefault(top, Fresh(top, self._options, watches_files=False))

    def _buffer(self, uri: str) -> Buffer:
        document, codec = self.workspace.get_text_document(uri), self.workspace.position_codec
        return Buffer(uri, _path(uri) or Path(), document.source, document.version, codec)

    async def _with(self, project: Fresh, question: Callable[[Checkout], Result]) -> Result | None:
        try:
            return await self.worker.run(lambda: question(self._checkout(project)))
        except (InputError, OSError) as error:
            self._complain(str(error))
            return None

    def _checkout(self, project: Fresh) -> Checkout:
        return project.workspace().once(Checkout, self._log)

    async def _keep_judging(self) -> None:
        """Edits that come while it works are judged together, so it never falls behind."""
        while await self._is_due.wait():
            self._is_due.clear()
            looks_again, self._disk_is_due = self._disk_is_due, False
            for project, uris in self._open_uris().items():
                buffers = [self._buffer(uri) for uri in uris if uri in self._project_of]
                question = partial(Checkout.findings, buffers=buffers, looks_again=looks_again)
                try:
                    found = await self._with(project, question) or {}
                except Exception as error:  # or there would be no diagnostics ever again
                    self._complain(f"cannot check: {error!r}")
                    found = {}
                for buffer in buffers:
                    if buffer.uri in self._project_of:
                        self._publish(buffer, found.get(buffer.uri, []))

    def _publish(self, buffer: Buffer, findings: list[Finding]) -> None:
        levels = lsp.DiagnosticSeverity
        diagnostics = [
            lsp.Diagnostic(
                buffer.range_of(finding.line),
                safe(finding.message),
                levels.Warning if finding.severity == "error" else levels.Information,
                finding.rule.id,
                source="faultrank",
            )
            for finding in findings
        ]
        self.text_document_publish_diagnostics(
            lsp.PublishDiagnosticsParams(buffer.uri, diagnostics, buffer.version)
        )

    async def _keep_looking(self) -> None:
        seen: dict[Fresh, object] = {}
        while True:
            for project in self._open_uris():
                state = await self.worker.glance(partial(_state, project))
                if seen.get(project, 1) != state:  # the first opening is no news
                    seen[project] = state
                    self._refresh()
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    def _refresh(self) -> None:
        self._judge_afresh()
        able = self.client_capabilities.workspace
        if able and able.code_lens and able.code_lens.refresh_support:
            self.workspace_code_lens_refresh(None)
        elif able and able.inlay_hint and able.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)

    def _open_uris(self) -> dict[Fresh, list[str]]:
        uris = defaultdict(list)
        for uri, project in self._project_of.items():
            if project:
                uris[project].append(uri)
        return uris

    def _complain(self, text: str) -> None:
        if text != self._complaint:
            self._complaint = text
            shown = lsp.ShowMessageParams(lsp.MessageType.Warning, safe(f"faultrank: {text}"))
            self.window_show_message(shown)

    def _log(self, text: str) -> None:
        """From either thread."""
        message = lsp.LogMessageParams(lsp.MessageType.Info, safe(text))
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.window_log_message, message)


def _state(project: Fresh) -> object:
    try:
        project.workspace()
    except (InputError, OSError) as error:
        return str(error)
    return project.openings


def _path(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(os.path.realpath(path)) if path else None


def serve(options: Mapping[str, Any]) -> None:
    server = Server(options)

    @server.feature(lsp.INITIALIZED)
    def begin(params: lsp.InitializedParams) -> None:
        server.begin()

    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        server.opened(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def edited(params: lsp.DidChangeTextDocumentParams) -> None:
        server.edited()

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        server.closed(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_CODE_LENS)
    async def lenses(params: lsp.CodeLensParams) -> list[lsp.CodeLens]:
        marks = await server.marks(params.text_document.uri)
        return [lsp.CodeLens(mark.line, lsp.Command(mark.lens, "")) for mark in marks]

    @server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT)
    async def hints(params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
        """In place of lenses, for an editor that has none."""
        able, wanted = server.client_capabilities.text_document, params.range
        marks = [] if able and able.code_lens else await server.marks(params.text_document.uri)
        return [
            lsp.InlayHint(mark.line.end, mark.lens, padding_left=True)
            for mark in marks
            if wanted.start.line <= mark.line.end.line <= wanted.end.line
        ]

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    async def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        question = partial(Checkout.story, position=params.position)
        if not (found := await server.ask(params.text_document.uri, question)):
            return None
        able, text = server.client_capabilities.text_document, "\n".join(found[1])
        if able and able.hover and lsp.MarkupKind.Markdown in (able.hover.content_format or ()):
            content = lsp.MarkupContent(lsp.MarkupKind.Markdown, words.fenced(text))
        else:
            content = lsp.MarkupContent(lsp.MarkupKind.PlainText, text)
        return lsp.Hover(content, found[0])

    with server.worker:
        server.start_io()
