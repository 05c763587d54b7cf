"""`faultrank init`."""

import click

from faultrank.features.init.install import install
from faultrank.output.files import write_lines
from faultrank.output.terminal import safe
from faultrank.workspace.workspace import Workspace


@click.command("init")
@click.argument("path", default=".")
def command(path: str) -> None:
    """Run `faultrank check` before each commit in the repository at PATH.

    Adds it to .pre-commit-config.yaml if there is one, and otherwise installs a plain git hook.
    """
    write_lines(map(safe, install(Workspace(path))), None)
