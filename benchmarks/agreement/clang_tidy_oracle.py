"""Each C++ function's cognitive complexity according to clang-tidy."""

import json
import os
import re
import subprocess
from collections import Counter
from dataclasses import replace

from benchmarks.agreement.libclang.oracle import ask_libclang
from benchmarks.agreement.libclang.parsing import sampled_commands
from benchmarks.agreement.oracle import Findings, Subject
from faultrank_extractor.languages.clang.database import Command

_CHECK = "readability-function-cognitive-complexity"
_OPTIONS = {"Threshold": 0, "IgnoreMacros": True, "DescribeBasicIncrements": False}
_CONFIG = {
    "Checks": f"-*,{_CHECK}",
    "HeaderFilterRegex": ".*",
    "CheckOptions": {f"{_CHECK}.{name}": value for name, value in _OPTIONS.items()},
}
_WARNING = re.compile(r"^(.+):(\d+):\d+: warning: function .* complexity of (\d+)", re.MULTILINE)


def ask_clang_tidy(subject: Subject) -> Findings | None:
    """It is silent about a function of complexity 0, so libclang lists the functions."""
    if not (seen := ask_libclang(subject)):
        return None
    reported: Counter[tuple[str, int]] = Counter()
    for command in sampled_commands(subject):
        reported |= _complexities(command, subject)
    rows = [
        (key, {"cognitive": float(reported[key.path, key.line])})
        for key, _ in seen.rows
        if key.level == "function"
    ]
    return replace(seen, oracle="clang-tidy", rows=rows, notes=seen.notes[:1])


def _complexities(command: Command, subject: Subject) -> Counter[tuple[str, int]]:
    flags = [*command.flags.arguments, "-UNDEBUG", "-w"]
    arguments = ["clang-tidy", "--quiet", f"--config={json.dumps(_CONFIG)}", command.file, "--"]
    output = subprocess.run([*arguments, *flags], capture_output=True, text=True).stdout
    found: Counter[tuple[str, int]] = Counter()
    for path, line, complexity in _WARNING.findall(output):
        place = os.path.relpath(os.path.realpath(path), subject.root), int(line)
        # An instance of a template lacks the branches that `if constexpr` discards.
        found[place] = max(found[place], int(complexity))
    return found
