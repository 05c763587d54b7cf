"""What the installed compilers say of themselves. Those that a database names are never run."""

import os
import re
import shutil
import subprocess
import sysconfig
from functools import cache


@cache
def builtin_folders() -> list[str]:
    """Where `stddef.h` and its like are. Clang's come first, as they suit libclang best."""
    answers = (_ask(name, "-print-file-name=include").strip() for name in ("clang", "gcc"))
    return [os.path.realpath(f) for f in answers if os.path.isabs(f) and os.path.isdir(f)]


@cache
def search_folders() -> list[str]:
    """The C++ compiler's whole search path, in order."""
    listed = re.findall(r"(?m)^ (\S.*?)\r?$", _ask("c++", "-xc++", "-E", "-v", "-"))
    return [line for line in listed if os.path.isdir(line)]


@cache
def gcc_version() -> str:
    """Empty without GCC. Where `gcc` is Clang, as on macOS, it knows no such flag."""
    answer = _ask("gcc", "-dumpfullversion").strip()
    return answer if re.fullmatch(r"[\d.]+", answer) else ""


def _ask(name: str, *arguments: str) -> str:
    # Only absolute folders, since the working folder may be the analysed project.
    file = name + sysconfig.get_config_var("EXE")
    paths = (os.path.join(folder, file) for folder in os.get_exec_path() if os.path.isabs(folder))
    if not (program := next(filter(shutil.which, paths), None)):
        return ""
    done = subprocess.run([program, *arguments], input=b"", capture_output=True)
    return os.fsdecode(done.stdout + done.stderr)
