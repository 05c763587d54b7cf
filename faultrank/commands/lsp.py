"""`faultrank lsp`."""

from typing import Any

import click

from faultrank.commands.options import source as shared
from faultrank_predictor.extras import require


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
@shared.ranking_options
@shared.reading_options
def command(**options: Any) -> None:
    """Run a language server on standard input and output, for an editor to start.

    It marks flagged classes and functions, and shows what `check` finds as you type.
    """
    require("pygls", "lsp", "the language server")
    from faultrank.servers.lsp.server import serve

    serve(options)
