"""Each function's complexity according to lizard, in either language."""

import re
from itertools import takewhile

import lizard

from benchmarks.agreement.oracle import Findings, Key, Rows, Subject

# Where lizard's rules differ from ours, a function is left out.
_OTHER_RULES = {
    "python": re.compile(r"^\s*(?:finally\s*:|case\s+\w+\s*:|case\b.*\bif\b)", re.MULTILINE),
    "cpp": re.compile(r"^\s*#\s*(?:if|el)|\brequires\b", re.MULTILINE),
}
_FILE_NAMES = {"python": "source.py", "cpp": "source.cpp"}  # lizard knows fewer extensions


def ask_lizard(subject: Subject) -> Findings:
    rows: Rows = []
    read = {path: language for language in _FILE_NAMES for path in subject.paths(language)}
    for path, language in read.items():
        text = (subject.root / path).read_text("utf-8-sig", "replace")
        lines = text.split("\n")
        found = lizard.analyze_file.analyze_source_code(_FILE_NAMES[language], text)
        for function in found.function_list:
            if _follows_overload(lines, function.start_line):
                continue
            source = "\n".join(lines[function.start_line - 1 : function.end_line])
            is_comparable = not _OTHER_RULES[language].search(source)
            values = {"cc": function.cyclomatic_complexity} if is_comparable else {}
            rows.append((Key("function", path, function.start_line, ""), values))
    note = (
        f"cc leaves out {sum(not values for _, values in rows):,} functions with what lizard counts"
        " and we do not: finally, a catch-all case, a case guard, #if or a requires-clause."
    )
    return Findings(f"lizard {lizard.version}", rows, lambda key: key.path in read, [note])


def _follows_overload(lines: list[str], line: int) -> bool:
    above = (lines[index].strip() for index in reversed(range(line - 1)))
    decorators = takewhile(lambda text: text.startswith("@"), above)
    return any(re.match(r"@(?:\w+\.)?overload\b", decorator) for decorator in decorators)
