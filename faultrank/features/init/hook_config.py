"""The hook as an entry in the configuration of pre-commit or prek."""

import json
import shutil
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from faultrank.features.init.yaml_edits import with_repo, with_skip
from faultrank.output.files import write
from faultrank_extractor import InputError

CONFIG_FILES = ("prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml")  # as prek looks
IF_INSTALLED = (
    'command -v faultrank >/dev/null && exec faultrank check "$@"; '
    "echo faultrank is not installed, so this commit is not checked"
)

# It names no stage, since pre-commit 3.0 refuses `pre-commit` and 4 warns of `commit`. It is kept
# from the others by their files: a commit's message, or none.
_HOOK = {
    "id": "faultrank",
    "name": "faultrank",
    "entry": f"sh -c '{IF_INSTALLED}' --",
    "language": "system",
    "exclude": "/[A-Z_]+MSG$",
    "pass_filenames": False,
    "verbose": True,
}
_COMMIT_STAGES = {"commit", "pre-commit"}
_UNREADABLE = (ValueError, RecursionError, yaml.YAMLError)

Config = dict[str, Any]


def add_hook(file: Path) -> tuple[str, list[str]]:
    """What was done, and what would still keep the hook from running."""
    parse: Callable[[str], Any] = tomllib.loads if file.suffix == ".toml" else yaml.safe_load
    try:
        text = file.read_bytes().decode()
        config = parse(text)
    except _UNREADABLE as error:
        raise InputError(f"cannot read {file.name}: {' '.join(str(error).split())}") from error
    if not (isinstance(config, dict) and isinstance(config.get("repos", 0), list | None)):
        raise InputError(f"{file.name} has no list of `repos`: see `pre-commit validate-config`")
    repos = config["repos"] or []
    if present := [(repo, hook) for repo in repos for hook in _hooks(repo) if _is_ours(hook)]:
        return f"{file.name} already runs faultrank.", _obstacles(config, *present[0])

    repo = {"repo": "local", "hooks": [_hook_for(config)]}
    edited = _with_toml_repo(text, repo) if file.suffix == ".toml" else with_repo(text, repo)
    config |= {"repos": [*repos, repo]}
    if not _means(edited, parse, config):
        raise InputError(f"cannot add to `repos` as {file.name} lays it out: add the hook by hand")
    # pre-commit.ci has no faultrank and stages nothing. Unskipped, the hook passes and says so.
    if isinstance(ci := config.get("ci"), dict) and isinstance(skip := ci.get("skip", []), list):
        with suppress(*_UNREADABLE):
            skipping, skipped = with_skip(edited, "faultrank"), {"skip": [*skip, "faultrank"]}
            edited = skipping if _means(skipping, parse, config | {"ci": ci | skipped}) else edited
    write([edited.encode()], file)
    done = f"Added the faultrank hook to {file.name}: stage that file and commit it."
    return done, _obstacles(config, repo, _hook_for(config))


def _hook_for(config: Config) -> Config:
    hook: Config = dict(_HOOK)
    if not _runs_on_commit(defaults := config.get("default_stages")):
        hook["stages"] = ["pre-commit" if "pre-" in str(defaults) else "commit", "manual"]
    return hook


def _obstacles(config: Config, repo: Config, hook: Config) -> list[str]:
    obstacles = []
    if not _runs_on_commit(hook.get("stages") or config.get("default_stages")):
        obstacles.append("The hook's `stages` leave out commits: add `pre-commit` to them.")
    if (files := config.get("files")) and not hook.get("always_run"):
        obstacles.append(f"Only commits to `files: {files}` run the hook: give it `always_run`.")
    is_system = repo.get("repo") == "local" and hook.get("language") in ("system", "unsupported")
    if is_system and not shutil.which("faultrank"):
        obstacles.append("The hook needs the `faultrank` command on your PATH, and it is not.")
    return obstacles


def _runs_on_commit(stages: Any) -> bool:
    return not (stages and isinstance(stages, list) and _COMMIT_STAGES.isdisjoint(map(str, stages)))


def _hooks(repo: Any) -> list[Config]:
    hooks = repo.get("hooks") if isinstance(repo, dict) else None
    return [hook for hook in hooks if isinstance(hook, dict)] if isinstance(hooks, list) else []


def _is_ours(hook: Config) -> bool:
    return hook.get("id") == "faultrank" or "faultrank check" in str(hook.get("entry"))


def _means(text: str, parse: Callable[[str], Any], config: Config) -> bool:
    with suppress(*_UNREADABLE):
        return bool(parse(text) == config)
    return False


def _with_toml_repo(text: str, repo: Config) -> str:
    settings = (f"{key} = {json.dumps(value)}" for key, value in repo["hooks"][0].items())
    lines = ["", "[[repos]]", 'repo = "local"', "", "[[repos.hooks]]", *settings, ""]
    newline = "\r\n" if "\r\n" in text else "\n"
    return text.replace("repos = []", "") + newline.join(lines)
