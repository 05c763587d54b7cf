"""`files`: each source file, with whether it is read, or why not."""

from dataclasses import dataclass

from faultrank.workspace.notices import Notice
from faultrank.workspace.workspace import Workspace

_COLUMNS = ("path", "status", "reason")


@dataclass(frozen=True)
class Files:
    table: dict[str, list[str]]
    notices: list[Notice]


def files(workspace: Workspace) -> Files:
    """It lists them even if none is read, which is when a user most wants to know why."""
    read, notices = workspace.account()
    rows = {file.path: ("read", read.admitted.get(file.path, "")) for file in read.project.files}
    for kind, paths in read.omitted.items():
        rows |= {path: (kind.value, evidence) for path, evidence in paths.items()}
    for problem in read.problems:
        rows[problem.path] = (
            "partly-read" if problem.is_partly_read else "unreadable",
            problem.reason,
        )
    shown = [(path, *rows[path]) for path in sorted(rows) if workspace.location.shows(path)]
    return Files({name: [row[at] for row in shown] for at, name in enumerate(_COLUMNS)}, notices)
