"""What the installed compilers say of themselves. Those that a database names are never run."""

import os
import re
import subprocess
from functools import cached_property
from pathlib import Path

from faultrank_extractor.git.process import find_program


class Compilers:
    def __init__(self, analysed: Path) -> None:
        self._analysed = analysed

    @cached_property
    def builtin_folders(self) -> list[str]:
        """Where `stddef.h` and its like are. Clang's come first, as they suit libclang best."""
        answers = (self._ask(name, "-print-file-name=include") for name in ("clang", "gcc"))
        return [os.path.realpath(f) for f in answers if os.path.isabs(f) and os.path.isdir(f)]

    @cached_property
    def search_folders(self) -> list[str]:
        """The C++ compiler's whole search path, in order."""
        listed = re.findall(r"(?m)^ (\S.*?)\r?$", self._ask("c++", "-xc++", "-E", "-v", "-"))
        return [line for line in listed if os.path.isdir(line)]

    @cached_property
    def gcc_version(self) -> str:
        """Empty without GCC."""
        answer = self._ask("gcc", "-dumpfullversion")
        return answer if re.fullmatch(r"[\d.]+", answer) else ""

    def _ask(self, name: str, *arguments: str) -> str:
        if not (program := find_program(name, os.getenv("PATH", os.defpath), self._analysed)):
            return ""
        done = subprocess.run([program, *arguments], input=b"", capture_output=True)
        return os.fsdecode(done.stdout + done.stderr).strip()
