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

    Adds it to the configuration of pre-commit or prek if there is one, and otherwise installs a
    plain git hook.
    """
    with Workspace(path) as workspace:
        lines = install(workspace)
    write_lines(map(safe, lines), None)
