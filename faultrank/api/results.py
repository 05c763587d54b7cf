"""How a function takes a command's options, and hands over what the command would print."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from faultrank.features.report import model
from faultrank.workspace.notices import Notice, Unread
from faultrank.workspace.settings import READING
from faultrank_extractor import InputError as InputError
from faultrank_predictor.errors import TableError as TableError

if TYPE_CHECKING:
    import pandas as pd


class SourceWarning(UserWarning):
    """A source file was not read, or not in full."""


class Report(model.Report):
    __doc__ = model.Report.__doc__

    def write(self, output: Path | str, format: str | None = None) -> None:
        """Replace the file `output`. Without a `format`, its extension decides."""
        from faultrank.render.report.formats import write_report

        write_report(self, Path(output).expanduser(), format)


def only(options: Mapping[str, Any], *own: str) -> Mapping[str, Any]:
    """Refuse an option that would have no effect."""
    known = (*own, *READING)
    for name in options:
        if name.replace("-", "_") not in known:
            raise InputError(f"unknown option {name!r}: this function takes {', '.join(known)}")
    return options


def warn_of(notices: Iterable[Notice], depth: int = 0) -> None:
    """The warnings point at the user's line, which is `depth` calls above our caller's caller."""
    for notice in notices:
        if isinstance(notice, Unread):
            warnings.warn(str(notice), SourceWarning, stacklevel=depth + 3)


def as_frame(columns: Mapping[str, Any], notices: list[Notice]) -> "pd.DataFrame":
    import pandas as pd

    warn_of(notices, depth=1)
    frame = pd.DataFrame(dict(columns))
    frame.attrs["notes"] = list(map(str, notices))
    return frame
