"""Each link within the manual leads to a file, and to a heading if it names one."""

import re

import pytest

from support import ROOT
from support.docs import PAGES, each_page, prose


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text())
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


@each_page
def test_readme_lists_the_page(page):
    readme = ROOT / "README.md"
    assert page in {readme, *(target for target, _ in links(readme))}


def test_source_names_pages_that_exist():
    folders = ("faultrank", "extractor", "predictor", "benchmarks", "examples")
    files = (file for folder in folders for file in (ROOT / folder).rglob("*.*"))
    text = "".join(file.read_text() for file in files if file.suffix in (".py", ".js", ".yml"))
    pages = set(re.findall(r"\bdocs/[\w/-]+\.md", text))
    assert pages
    assert {page for page in pages if not (ROOT / page).exists()} == set()
