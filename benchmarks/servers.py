"""python -m benchmarks.servers CHECKOUT [--edits N] [--burst N]. Linux only."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median
from typing import Any

import click
from lsprotocol import types as lsp
from mcp import Client, StdioServerParameters
from pygls.lsp.client import LanguageClient

from benchmarks.cost import FAULTRANK

_ROUNDS = 15
_MEMORY_SAMPLES = 5


def server_pid() -> int:
    lists = Path("/proc/self/task").glob("*/children")
    (pid,) = (int(child) for listed in lists for child in listed.read_text().split())
    return pid


def cpu_seconds(pid: int) -> float:
    """Its own, and that of the git commands that it has run."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


async def timed(
    label: str, request: Callable[[int], Awaitable[Any]], rounds: int = _ROUNDS
) -> None:
    pid, walls = server_pid(), []
    before = cpu_seconds(pid)
    for count in range(rounds):
        started = time.perf_counter()
        if not await request(count):
            raise click.ClickException(f"no answer to: {label}")
        walls.append(time.perf_counter() - started)
    figures = median(walls), max(walls), (cpu_seconds(pid) - before) / rounds
    click.echo(f"| {label} | " + " | ".join(f"{seconds:.2f}" for seconds in figures) + " |")


async def as_agent(checkout: Path) -> dict[str, Any]:
    """Returns the riskiest method of the riskiest class."""
    program, *arguments = *FAULTRANK, "mcp", str(checkout)
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    async with Client(server) as client:

        async def ask(tool: str, **arguments: Any) -> Any:
            return (await client.call_tool(tool, arguments)).structured_content

        await timed("First `rank`", lambda _: ask("rank"), rounds=1)
        for level in ("function", "class"):
            rows = (await ask("rank", level=level, max_tokens=4000))["rows"]

            def explain(count: int, rows: Any = rows) -> Any:
                return ask("explain", name="{path}:{line}".format(**rows[count]))

            method = (await explain(0))["parts"][:1]
            await timed(f"`explain` a {level}", explain)
    return method[0]


async def as_editor(checkout: Path, method: dict[str, Any], edits: int, burst: int) -> None:
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue[Any]()
    client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
        lambda params: published.put_nowait(params)
    )
    client.feature(lsp.WINDOW_LOG_MESSAGE)(lambda params: None)
    await client.start_io(*FAULTRANK, "lsp")
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    client.initialized(lsp.InitializedParams())
    file = checkout / method["path"]
    saved, uri, version = file.read_text(errors="replace"), file.as_uri(), 0
    document = lsp.TextDocumentIdentifier(uri)
    client.text_document_did_open(
        lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "", version, saved))
    )

    async def edit(branches: int, times: int = 1) -> bool:
        nonlocal version
        for _ in range(times):
            version += 1
            text = saved + added_function(method, branches, version)
            client.text_document_did_change(
                lsp.DidChangeTextDocumentParams(
                    lsp.VersionedTextDocumentIdentifier(version, uri),
                    [lsp.TextDocumentContentChangeWholeDocument(text)],
                )
            )
        while (found := await published.get()).version != version:
            pass
        return bool(found.diagnostics) == (branches > 1)

    def lenses(count: int) -> Any:
        return client.text_document_code_lens_async(lsp.CodeLensParams(document))

    await timed("First lenses", lenses, rounds=1)
    place = lsp.HoverParams(document, (await lenses(0))[0].range.start)
    await timed("First hover", lambda _: client.text_document_hover_async(place), rounds=1)
    await edit(100)
    await timed("Diagnostics, with no finding", lambda _: edit(1))
    await timed("Diagnostics, with a finding", lambda _: edit(100))
    await timed("Hover", lambda _: client.text_document_hover_async(place))

    sizes = [megabytes(server_pid())]
    for _ in range(_MEMORY_SAMPLES):
        for _ in range(edits // _MEMORY_SAMPLES // burst):
            await edit(100, burst)
            await lenses(0)
        sizes.append(megabytes(server_pid()))
    every = f"every {edits // _MEMORY_SAMPLES} of {edits:,} edits, in bursts of {burst}"
    click.echo(f"\nMB before, and after {every}: " + ", ".join(f"{size:.0f}" for size in sizes))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


def added_function(beside: dict[str, Any], branches: int, number: int) -> str:
    """In C++, it is one more out-of-line method of the same class."""
    if beside["path"].endswith(".py"):
        body = "".join(f"    if value == {n}:\n        return {number}\n" for n in range(branches))
        return f"\n\ndef added(value):\n{body}"
    body = "".join(f"  if (value == {n}) return {number};\n" for n in range(branches))
    owner = "".join(beside["name"].rpartition("::")[:2])
    return f"\nint {owner}Added(int value) {{\n{body}  return -1;\n}}\n"


@click.command()
@click.argument("checkout", type=click.Path(True, resolve_path=True, path_type=Path))
@click.option("--edits", default=1000, show_default=True, help="For the memory.")
@click.option(
    "--burst", default=10, show_default=True, help="Edits before each wait for an answer."
)
def main(checkout: Path, edits: int, burst: int) -> None:
    """Time both servers through their protocols. Only an unsaved buffer is edited."""
    click.echo("| Request | Median s | Slowest s | Server's CPU s |\n" + "|---" * 4 + "|")
    method = asyncio.run(as_agent(checkout))
    asyncio.run(as_editor(checkout, method, edits, burst))


if __name__ == "__main__":
    main()
