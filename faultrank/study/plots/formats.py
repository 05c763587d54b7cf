"""What can be checked about a plot before matplotlib is loaded and the work is done."""

from pathlib import Path

from faultrank_predictor.errors import TableError
from faultrank_predictor.extras import require

PLOT_FORMATS = ("png", "svg", "pdf")


def require_plotting() -> None:
    for module in ("matplotlib", "scikit_posthocs"):
        require(module, "papers", "plotting")


def plot_format(path: Path) -> str:
    extension = path.suffix.lower().removeprefix(".")
    if extension not in PLOT_FORMATS:
        raise TableError(f"cannot draw {path}: its name must end in .png, .svg or .pdf")
    require_plotting()
    return extension
