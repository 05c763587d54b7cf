"""Adding the hook to pre-commit's configuration by inserting lines, so all others stay as typed."""

import json
from typing import Any

import yaml

from faultrank_extractor import InputError

CONFIG_FILE = ".pre-commit-config.yaml"

# As in .pre-commit-hooks.yaml, but for a faultrank that is already installed.
_ENTRY = """\
- repo: local
  hooks:
    - id: faultrank
      name: faultrank
      entry: faultrank check
      language: system
      pass_filenames: false
      always_run: true
      verbose: true
      stages: [pre-commit, manual]
"""


def with_hook(content: bytes) -> bytes | None:
    """The configuration with the hook last, or None if it has the hook already."""
    try:
        text = content.decode()
        before = yaml.safe_load(text)
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        raise InputError(f"cannot read {CONFIG_FILE}: {' '.join(str(error).split())}") from error
    if not (isinstance(before, dict) and isinstance(before.get("repos", 0), list | None)):
        raise InputError(f"{CONFIG_FILE} has no list of `repos`: see `pre-commit validate-config`")
    repos = before["repos"] or []
    if any(map(_runs_faultrank, repos)):
        return None
    edited = _inserted(text)
    if _parsed(edited) != before | {"repos": repos + yaml.safe_load(_ENTRY)}:
        raise InputError(
            f"cannot add to `repos` as {CONFIG_FILE} lays it out: add the hook by hand"
        )
    return edited.encode()


def _runs_faultrank(repo: Any) -> bool:
    hooks = repo.get("hooks") if isinstance(repo, dict) else None
    return isinstance(hooks, list) and any(
        hook.get("id") == "faultrank" or "faultrank check" in str(hook.get("entry"))
        for hook in hooks
        if isinstance(hook, dict)
    )


def _parsed(text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        return None


def _inserted(text: str) -> str:
    root: Any = yaml.compose(text, yaml.SafeLoader)
    key, repos = next((pair for pair in root.value if pair[0].value == "repos"), root.value[-1])
    start, end = repos.start_mark.index, repos.end_mark.index
    if repos.value and isinstance(repos, yaml.SequenceNode) and not repos.flow_style:
        # The list's end lies past any comments that introduce what follows it.
        lines = text[:end].splitlines(keepends=True)
        column = text.rfind("-", start, repos.value[0].start_mark.index + 1)
        column -= text.rfind("\n", 0, column) + 1
        while not lines[-1].strip() or 0 <= _comment_column(lines[-1]) <= column:
            lines.pop()
        return _with_block(text, sum(map(len, lines)), column)
    if isinstance(repos, yaml.SequenceNode) and (repos.value or root.flow_style):
        entry = json.dumps(yaml.safe_load(_ENTRY)[0])
        at = repos.value[-1].end_mark.index if repos.value else start + 1
        return text[:at] + ", " * bool(repos.value) + entry + text[at:]
    head = text[:start].rstrip(" ")  # of `repos: []` or a bare `repos:`
    rest_of_line, newline, _ = text[end:].partition("\n")
    at = len(head + rest_of_line + newline)
    return _with_block(head + text[end:], at, key.start_mark.column + 2)


def _comment_column(line: str) -> int:
    return line.find("#") if line.lstrip().startswith("#") else -1


def _with_block(text: str, at: int, column: int) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    block = "".join(" " * column + line + newline for line in _ENTRY.splitlines())
    return text[:at] + newline * (text[at - 1] != "\n") + block + text[at:]
