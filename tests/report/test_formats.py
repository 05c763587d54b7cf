import json
from xml.etree import ElementTree

import jsonschema
import pytest
from cmarkgfm import Options, github_flavored_markdown_to_html
from hypothesis import given, settings
from hypothesis import strategies as st

from faultrank.render.report.markdown import code, prose
from support import python_class
from support.report import ODD_PATH, add_odd_names
from support.tables import DATA, needs_data

MARKUP = st.text("ab1 `|\\<>&;#@*_~[]()!:$/.w-\"'", min_size=1, max_size=20)


def rendered(markdown):
    """As GitHub's own parser reads it, before any sanitising."""
    html = github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE)
    return ElementTree.fromstring(f"<div>{html}</div>")


def outside_code(node):
    inside = "" if node.tag == "code" else (node.text or "") + "".join(map(outside_code, node))
    return inside + (node.tail or "")


@given(MARKUP | st.sampled_from(["www.example.org/_", "http://a.example/|", "a|@b.example"]))
@settings(derandomize=True, deadline=None, max_examples=300)
def test_any_text_stays_text_in_markdown(text):
    text = text.strip() or "a"
    page = rendered(f"| a |\n| - |\n| {code(text)} |\n\nSay {prose(text)}")
    (cell,) = page.iter("td")
    assert [(node.tag, node.text or "") for node in cell.iter()][1:] == [("code", text)]
    assert {node.tag for node in page.find("p").iter()} <= {"p", "code"}
    assert not {"@", "#", "$"} & set(outside_code(page))


def test_markdown_with_odd_names(released, cli):
    add_odd_names(released).git("remote", "add", "origin", "https://github.com/o/r")
    options = ("--format", "markdown", "--level", "file", "--since", "<b>@octocat</b>|`x`")
    page = rendered(cli("report", released, *options).out)
    first_row = page.find("table/tbody/tr")
    assert ["".join(cell.itertext()) for cell in first_row][:3] == ["1", ODD_PATH, f"{ODD_PATH}:1"]
    assert not {"img", "script", "b", "em"} & {node.tag for node in page.iter()}
    assert all(a.get("href").startswith("https://github.com/o/r/blob/") for a in page.iter("a"))
    assert "@" not in outside_code(page)


def test_markdown_fits_a_comment(repo, cli):
    repo.commit({"a.py": "".join(python_class(f"{'Größe' * 25}{n}") for n in range(600))})
    text = cli("report", repo, "--format", "markdown", "--top", 0).out
    assert 30_000 < len(text.encode()) < 65_536
    assert f"And {600 - len(rendered(text).findall('table/tbody/tr'))} more." in text
    assert "What was left out" in text


@needs_data
def test_sarif_follows_the_schema(released, cli):
    log = cli("report", add_odd_names(released), "--format", "sarif").json
    schema = json.loads((DATA / "sarif-schema-2.1.0.json").read_text())
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
    assert log["runs"][0]["results"][0]["level"] == "warning"


@pytest.mark.parametrize("level", ["class", "function"])
def test_findings_are_the_flagged_rows_and_keep_their_identity(released, cli, level):
    def issues():
        return cli("report", released, "--level", level, "--format", "gitlab").json

    ranked = cli("rank", released, "--level", level, "--format", "json").json
    before = issues()
    assert [(i["location"]["path"], i["location"]["lines"]["begin"]) for i in before] == [
        (row["path"], row["line"]) for row in ranked if row["flagged"]
    ]
    released.write({"app/part11.py": "\n\n" + python_class("Part11", 13, 13)})
    assert [i["fingerprint"] for i in issues()] == [i["fingerprint"] for i in before]


def test_name_of_another_format_is_refused_before_anything_is_written(project, cli, tmp_path):
    page = tmp_path / "report.html"
    assert "as pdf" in cli("report", project, "-o", page, "-o", tmp_path / "report.pdf").refusal
    assert not page.exists()
