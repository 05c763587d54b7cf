"""Libraries that are installed only with one of the package's extras."""

from importlib.util import find_spec

from faultrank_predictor.errors import TableError


def require(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise TableError(f"{purpose} needs {module}: install faultrank with its [{extra}] extra")
