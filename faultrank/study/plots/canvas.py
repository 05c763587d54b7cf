"""One style for all plots, and files that are the same from run to run."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from faultrank.output import files

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#666666"
_NO_DATE = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def canvas(size: tuple[float, float], image_format: str, output: Path | None) -> Iterator[Figure]:
    """A figure of `size` inches, written when the block ends."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        matplotlib.rcParams.update(
            {
                "axes.spines.right": False,
                "axes.spines.top": False,
                "svg.hashsalt": "faultrank",
                "text.parse_math": False,  # a $ in a column's name is only a $
            }
        )
        figure = Figure(size, dpi=130, layout="constrained")
        yield figure
        image = io.BytesIO()
        figure.savefig(image, format=image_format, metadata=_NO_DATE[image_format])
    files.write([image.getvalue()], output)
