"""Setting the hook up, without disturbing what a repository already has."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from faultrank.features.init.pre_commit_config import CONFIG_FILE, with_hook
from faultrank.output.files import write
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import InputError, Repository

# Editors run git without the PATH of a virtual environment. -P keeps the repository's own
# modules from being imported in place of ours.
_SCRIPT = """#!/bin/sh
# Written by `faultrank init`. Delete this file to remove the hook.
python={python}
if [ -x "$python" ]; then
    exec "$python" -P -m faultrank check
fi
exec faultrank check
"""


def install(workspace: Workspace) -> list[str]:
    """Returns what to tell the user."""
    location = workspace.location
    repository = location.repository
    if repository is None or repository.is_bare:
        raise InputError(f"{location} is not in the working tree of a git repository")
    config, hook = repository.root / CONFIG_FILE, repository.git_path("hooks") / "pre-commit"
    try:
        return _add_to_config(config, hook) if config.exists() else _add_script(repository, hook)
    except OSError as error:
        raise InputError(f"cannot use {error.filename}: {error.strerror}") from error


def _add_to_config(config: Path, hook: Path) -> list[str]:
    edited = with_hook(config.read_bytes())
    if edited is None:
        lines = [f"{CONFIG_FILE} already runs faultrank."]
    else:
        write([edited], config)
        lines = [f"Added the faultrank hook to {CONFIG_FILE}: stage that file and commit it."]
        if not shutil.which("faultrank"):
            lines.append("The hook needs the `faultrank` command on your PATH, and it is not.")
    if not hook.exists():
        lines.append("Run `pre-commit install` to switch the hooks on.")
    return lines


def _add_script(repository: Repository, hook: Path) -> list[str]:
    if os.path.lexists(hook):
        lines = hook.read_bytes().splitlines() if hook.is_file() else []
        if any(b"faultrank check" in line.partition(b"#")[0] for line in lines):
            return [f"{hook} already runs faultrank."]
        raise InputError(f"{hook} exists and was left alone: add `faultrank check || exit 1` to it")
    own_folders = repository.root, repository.git_path("config").resolve().parent
    if not any(hook.resolve().is_relative_to(folder) for folder in own_folders):
        raise InputError(
            f"core.hooksPath is {hook.parent}, which other repositories may share: "
            "put `faultrank check` in a pre-commit hook there yourself"
        )
    hook.parent.mkdir(parents=True, exist_ok=True)
    write([os.fsencode(_SCRIPT.format(python=shlex.quote(sys.executable)))], hook)
    hook.chmod(0o755)
    return [f"Installed {hook}: each commit now runs `faultrank check`."]
