"""Which libclang is used: the `libclang` package's own, or the one that the environment names."""

import os
from ctypes import CDLL
from typing import Any

from faultrank_extractor.errors import InputError

# Workers must match these. libclang-ng writes over libclang's files where both are installed.
PACKAGES = ("libclang", "libclang-ng")

_VARIABLE = "LIBCLANG_LIBRARY_FILE"
_REMEDY = "pip install --force-reinstall libclang"


def identity() -> str:
    """What tells one library from another, without the cost of loading it."""
    file = _bindings().conf.get_filename()
    if not os.path.isfile(file):  # the system's loader will look for it
        return str(file)
    status = os.stat(file)
    return f"{os.path.realpath(file)} {status.st_size} {status.st_mtime_ns}"


def load() -> CDLL:
    cindex = _bindings()
    try:
        library: CDLL = cindex.conf.lib
    except cindex.LibclangError as error:
        remedy = f"set {_VARIABLE} to libclang 18 or later"
        remedy += ", or unset it" if os.getenv(_VARIABLE) else f", or run: {_REMEDY}"
        raise InputError(f"cannot load libclang ({error.__context__}): {remedy}") from None
    return library


def _bindings() -> Any:
    try:
        import clang.cindex
    except ImportError:  # also after another package that shared its files was uninstalled
        raise InputError(f"--compile-commands needs the [clang] extra: {_REMEDY}") from None
    clang.cindex.Config.library_file = os.getenv(_VARIABLE)
    # libclang-ng would add its libc++ to the system's library, and fields would become `int`.
    clang.cindex.Config.libcxx_dir = None
    return clang.cindex
