"""The manual's pages, and the code in them."""

import re
import shlex

import pytest

from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def prose(page):
    return _BLOCK.sub("", page.read_text())


def spans(text):
    """What stands between backticks."""
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", text)]


def blocks(page, language):
    return [code for kind, code in _BLOCK.findall(page.read_text()) if kind == language]


def command_lines(page):
    """The words of each line to type: in a shell block, or after the prompt of a transcript."""
    lines = []
    for kind, code in _BLOCK.findall(page.read_text()):
        joined = code.replace("\\\n", " ")
        lines += re.findall(r"^(.+)" if kind == "sh" else r"^\$ (.+)", joined, re.MULTILINE)
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def table_rows(text):
    """The cells of each row that begins with code."""
    return [line[1:-1].split(" | ") for line in re.findall(r"^\| \[?`.*", text, re.MULTILINE)]
