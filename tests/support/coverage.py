"""Reports in each format, from `{path: {line: hits}}`."""

import json
from xml.sax.saxutils import escape, quoteattr


def lcov(files):
    parts = []
    for path, lines in files.items():
        parts += [f"SF:{path}", *(f"DA:{n},{hits}" for n, hits in lines.items()), "end_of_record"]
    return "\n".join(parts) + "\n"


def cobertura(files, sources=()):
    parts = ['<?xml version="1.0"?>\n<!DOCTYPE coverage SYSTEM "coverage-04.dtd">\n<coverage>']
    parts += ["<sources>", *(f"<source>{escape(one)}</source>" for one in sources), "</sources>"]
    parts.append("<packages><package><classes>")
    for path, lines in files.items():
        parts.append(f"<class filename={quoteattr(path)}><lines>")
        parts += [f'<line number="{n}" hits="{hits}"/>' for n, hits in lines.items()]
        parts.append("</lines></class>")
    return "\n".join([*parts, "</classes></package></packages></coverage>"])


def coverage_json(files):
    entries = {
        path: {
            "executed_lines": [n for n, hits in lines.items() if hits],
            "missing_lines": [n for n, hits in lines.items() if not hits],
        }
        for path, lines in files.items()
    }
    return json.dumps({"meta": {"format": 3}, "files": entries, "totals": {}}, indent=1)


def module(name):
    return (
        f"class {name}:\n"
        '    """A docstring."""\n'
        "\n"
        "    def used(self, value):\n"
        "        if value:\n"
        "            return 1\n"
        "        return 2\n"
        "\n"
        "    @staticmethod\n"
        "    def unused():\n"
        "        # a comment\n"
        "        value = 3\n"
        "\n"
        "        return value\n"
    )


PARTLY = {1: 1, 4: 1, 5: 7, 6: 0, 7: 7, 9: 1, 10: 1, 12: 0, 14: 0}  # of `module`
WHOLLY = dict.fromkeys(PARTLY, 1)
