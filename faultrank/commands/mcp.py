"""`faultrank mcp`."""

from pathlib import Path
from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank_predictor.extras import require


@click.command("mcp")
@click.argument("folder", default=".", type=click.Path(True, file_okay=False, path_type=Path))
@shared.coverage_option
@shared.ranking_options
@shared.reading_options
def command(folder: Path, **options: Any) -> None:
    """Run an MCP server on standard input and output, for a coding agent to start.

    Its tools write nothing to the project, and read no file outside FOLDER.
    """
    require("mcp", "mcp", "the MCP server")
    from faultrank.servers.mcp.server import serve

    serve(folder.resolve(), options)
