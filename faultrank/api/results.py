"""How a function hands over what a command would print."""

import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


class SourceWarning(UserWarning):
    """A source file was not read, or not in full."""


def warn_of(problems: Iterable[object], stacklevel: int = 1) -> None:
    """The warnings point at the user's line, which is `stacklevel` calls above our caller."""
    for problem in problems:
        warnings.warn(str(problem), SourceWarning, stacklevel=stacklevel + 2)


def as_frame(columns: Mapping[str, Any], notes: list[str]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(dict(columns))
    frame.attrs["notes"] = notes
    return frame
