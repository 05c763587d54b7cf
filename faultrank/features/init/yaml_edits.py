"""Adding to pre-commit's YAML by inserting text, so that all else stays as it was typed."""

import json
from typing import Any

import yaml


def with_repo(text: str, repo: dict[str, Any]) -> str:
    """With one more of `repos`, last."""
    block = yaml.dump([repo], Dumper=_Indenting, sort_keys=False, width=80)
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
        return _with_block(text, block, sum(map(len, lines)), column)
    if isinstance(repos, yaml.SequenceNode) and (repos.value or root.flow_style):
        return _with_flow_item(text, repos, json.dumps(repo))
    head = text[:start].rstrip(" ")  # of `repos: []` or a bare `repos:`
    rest_of_line, newline, _ = text[end:].partition("\n")
    at = len(head + rest_of_line + newline)
    return _with_block(head + text[end:], block, at, key.start_mark.column + 2)


def with_skip(text: str, hook_id: str) -> str:
    """With one more hook under `ci: skip`."""
    root: Any = yaml.compose(text, yaml.SafeLoader)
    ci = _child(root, "ci")
    if not (ci and ci.value):
        return text
    skip = _child(ci, "skip")
    if not skip:
        first = ci.value[0][0].start_mark
        entry = f'"skip": ["{hook_id}"], ' if ci.flow_style else f"skip: [{hook_id}]"
        if ci.flow_style:
            return text[: first.index] + entry + text[first.index :]
        return _with_block(text, entry, first.index - first.column, first.column)
    if skip.flow_style:
        return _with_flow_item(text, skip, json.dumps(hook_id) if root.flow_style else hook_id)
    last = skip.value[-1]
    at = text.find("\n", last.end_mark.index) + 1 or len(text)
    return _with_block(text, f"- {hook_id}", at, skip.start_mark.column)


class _Indenting(yaml.SafeDumper):
    """Indents a list under its key, as yamllint and prettier want."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _child(mapping: Any, name: str) -> Any:
    return next((value for key, value in mapping.value if key.value == name), None)


def _with_flow_item(text: str, items: Any, item: str) -> str:
    at = items.value[-1].end_mark.index if items.value else items.start_mark.index + 1
    return text[:at] + ", " * bool(items.value) + item + text[at:]


def _comment_column(line: str) -> int:
    return line.find("#") if line.lstrip().startswith("#") else -1


def _with_block(text: str, block: str, at: int, column: int) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    block = "".join(" " * column + line + newline for line in block.splitlines())
    return text[:at] + newline * (text[at - 1] != "\n") + block + text[at:]
