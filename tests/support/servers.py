"""Clients of the real servers, for tests that wait for each answer."""

import os
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from lsprotocol import types as lsp
from mcp import Client, StdioServerParameters
from pygls.lsp.client import LanguageClient

from support import FAULTRANK, python_class, wait_for
from support.hook import function, python_project


def with_past(repo, folder=""):
    """`Hub` and `tangle` are the riskiest, and `tangle` has had three fixes."""
    repo.commit({folder + path: text for path, text in python_project().items()})
    for n in range(1, 13):
        repo.commit({f"{folder}app/part{n}.py": python_class(f"Part{n}", 4, 2)}, "Fix it", n * 30)
    for n in range(1, 4):
        files = {
            f"{folder}app/tangle.py": function("tangle", 60 + n),
            f"{folder}knots.txt": "x" * n,
        }
        repo.commit(files, f"Fix knot {n}", 400 + n)
    return repo


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, tool, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def __call__(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text


@contextmanager
def agent_for(folder, *options):
    program, *arguments = *FAULTRANK, "mcp", str(folder), *options
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield Agent(portal, client)


class Editor:
    """It keeps what the server sends unasked."""

    def __init__(self, portal):
        self._portal, self.client = portal, LanguageClient("test", "1")
        self._version, self.published, self.messages, self.refreshes = 0, {}, [], []
        on = self.client.feature
        on(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: self.published.update({p.uri: p}))
        on(lsp.WINDOW_SHOW_MESSAGE)(lambda p: self.messages.append(p.message))
        on(lsp.WINDOW_LOG_MESSAGE)(lambda p: None)
        on(lsp.WORKSPACE_CODE_LENS_REFRESH)(lambda p: self.refreshes.append(p))

    def send(self, name, params):
        return self._portal.call(getattr(self.client, name), params)

    def type(self, file, text=None):
        """Open the file or replace its text, and return the diagnostics of that text."""
        uri, self._version = file.as_uri(), self._version + 1
        text = file.read_bytes().decode() if text is None else text
        if uri in self.published:
            name = lsp.VersionedTextDocumentIdentifier(self._version, uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.send("text_document_did_change", lsp.DidChangeTextDocumentParams(name, [change]))
        else:
            self.open(file, text)
        wait_for(lambda: uri in self.published and self.published[uri].version == self._version)
        return list(self.published[uri].diagnostics)

    def open(self, file, text):
        item = lsp.TextDocumentItem(file.as_uri(), "", self._version, text)
        self.send("text_document_did_open", lsp.DidOpenTextDocumentParams(item))

    def close_all(self):
        for uri in list(self.published):
            name = lsp.TextDocumentIdentifier(uri)
            self.send("text_document_did_close", lsp.DidCloseTextDocumentParams(name))

    def lenses(self, file):
        """By line, from 0."""
        params = lsp.CodeLensParams(lsp.TextDocumentIdentifier(file.as_uri()))
        found = self.send("text_document_code_lens_async", params)
        return {lens.range.start.line: lens.command.title for lens in found}

    def hover(self, file, line, column=0):
        name = lsp.TextDocumentIdentifier(file.as_uri())
        params = lsp.HoverParams(name, lsp.Position(line, column))
        return self.send("text_document_hover_async", params)


@contextmanager
def editor_with(capabilities, root=None):
    with start_blocking_portal() as portal:
        editor = portal.call(Editor, portal)
        portal.call(editor.client.start_io, *FAULTRANK, "lsp")
        root_uri = root and root.as_uri()
        editor.send("initialize_async", lsp.InitializeParams(capabilities, root_uri=root_uri))
        editor.send("initialized", lsp.InitializedParams())
        try:
            yield editor
        finally:
            editor.send("shutdown_async", None)
            editor.send("exit", None)
            portal.call(editor.client.stop)
