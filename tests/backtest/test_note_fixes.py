import pytest

from support import python_class
from support.backtest import fixes_of

PATCH = """
List of features and fixes included since release 1.0:
  o Geometry:
    --------
    + Part01: fixed a crash in step0(). Also tidied Part02.
    + Fix in Part03::step0() and
      Part04.py for empty input.
    + Part05: faster. Addressing problem report #12.
    + Part06:
      o Corrected a sign.
    + Part07: fixed compilation warnings.
    + Added an option to Part08.
"""


def release(repo, tag, files):
    repo.commit(files, "Import", day=0)
    repo.git("tag", tag)


def test_classes_named_beside_a_fix(released):
    release(released, "v1.0.1", {"ReleaseNotes/Patch1.0-1.txt": PATCH})
    fixed = fixes_of(released, fixes="notes")
    assert sorted(fixed) == ["Part01", "Part03", "Part04", "Part05", "Part06"]


def test_only_entries_added_up_to_the_next_feature_release_count(project):
    old = "- Fixed a leak in Part01\n  at exit.\n"
    release(project, "v1.0", {"app/History": old})
    project.git("switch", "--quiet", "--create", "patches")
    release(project, "v1.0.1", {"app/History": "- Fixed Part02.\n" + old})
    project.git("switch", "--quiet", "main")
    laid_out_anew = "* Fixed Part03.\n* Fixed Part02.\n* Fixed a leak in `Part01` at exit\n"
    release(project, "v1.1", {"app/History": None, "app/History.md": laid_out_anew})
    release(project, "v1.2", {"app/History.md": "* Fixed Part04.\n" + laid_out_anew})
    assert fixes_of(project, fixes="notes") == {"Part02": 1, "Part03": 1}
    assert fixes_of(project, "v1.1", fixes="notes") == {"Part04": 1}


@pytest.mark.parametrize("title", ["### {}\n", "{}\n--------\n\n"])
def test_a_section_of_fixes(released, title):
    sections = {"Bug fixes": "Part01 closes its file", "Added": "An option for Part02"}
    notes = "".join(f"{title.format(name)}- {entry}\n\n" for name, entry in sections.items())
    release(released, "v1.1", {"CHANGELOG.md": notes})
    assert fixes_of(released, fixes="notes") == {"Part01": 1}


def test_a_plain_word_names_a_class_only_as_code(repo):
    names = ("Request", "Cache", "Spider", "Meta")
    source = "".join(map(python_class, names))
    release(repo, "v1.0", {"a.py": source, "b.py": python_class("Meta")})
    notes = "- Request handling: fix `Cache` and Spider.close\n- Fix `Meta`\n- Fix a.Meta\n"
    release(repo, "v1.1", {"CHANGES.rst": notes})
    assert fixes_of(repo, fixes="notes") == {"Cache": 1, "Spider": 1, "Meta": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_notes_by_pattern_and_outside_the_analysed_folder(released, encoding):
    log = "- Fixed Part01, by José.\r\n".encode(encoding)
    release(released, "v1.1", {"log/1.1.text": log, "NEWS": "- Fixed Part02."})
    assert fixes_of(released.path / "app", notes="log/*.text") == {"Part01": 1}


def test_a_project_without_notes(released, cli):
    assert "--notes PATTERN" in cli("backtest", released, "--fixes", "notes").refusal
