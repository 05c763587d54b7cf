"""Rank the classes most likely to need a bug fix, from a git checkout alone.

Exports load on first use, since pandas and scikit-learn take over a second to import.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from faultrank_extractor.errors import InputError as InputError

_MODULE_OF = {
    "InputError": "faultrank_extractor.errors",
}

__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'faultrank' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
