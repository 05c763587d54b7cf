import pytest
from lsprotocol import types as lsp

from support import python_class, wait_for
from support.hook import cpp_function, cpp_methods, cpp_project, function
from support.servers import editor_with

ABLE = lsp.ClientCapabilities(
    workspace=lsp.WorkspaceClientCapabilities(
        code_lens=lsp.CodeLensWorkspaceClientCapabilities(True)
    ),
    text_document=lsp.TextDocumentClientCapabilities(
        code_lens=lsp.CodeLensClientCapabilities(),
        hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown]),
    ),
)
TANGLE = function("tangle", 63)


@pytest.fixture(scope="module")
def running(lasting):
    with editor_with(ABLE) as editor:
        yield editor


@pytest.fixture
def editor(running):
    running.messages.clear()
    yield running
    running.close_all()


def span(place):
    assert place.start.line == place.end.line
    return place.start.line, place.start.character, place.end.character


def test_a_lens_and_a_hover_say_what_the_commands_do(editor, lived, cli):
    file = lived.path / "app/tangle.py"
    assert editor.type(file) == []
    known = cli("explain", "tangle", lived, "--level=function", "--format=json").json
    assert editor.lenses(file) == {
        0: f"rank 1 of {known['out_of']} functions · {known['chance']:.0%} chance of a fix "
        "within a year · 3 past fixes"
    }
    hover = editor.hover(file, 0)
    assert span(hover.range) == (0, 4, 10)
    for part in (*known["reasons"], "Fix knot 3", "Tester: 4 commits", "knots.txt"):
        assert part in hover.contents.value
    assert editor.hover(file, 1) is None


def test_it_says_nothing_of_ordinary_ignored_or_other_files(editor, lived):
    lived.commit({".gitignore": "venv/\n"})
    lived.write({"venv/lib.py": TANGLE, "notes.md": TANGLE})
    for name in ("app/part20.py", "venv/lib.py", "notes.md"):
        file = lived.path / name
        assert (editor.type(file), editor.lenses(file), editor.hover(file, 0)) == ([], {}, None)
    loose = lived.path.parent / "loose.py"
    editor.open(loose, TANGLE)
    assert editor.lenses(loose) == {}
    assert editor.messages == []


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("import os\n\n\n" + TANGLE, 3),
        ("\f\n# \u2028 \x85\n" + TANGLE, 2),
        (("\n" + TANGLE).replace("\n", "\r\n"), 1),
        (("\n" + TANGLE).replace("\n", "\r"), 1),
        ("# coding: cp1252\n# Ý\n" + TANGLE, 2),
        ("@cache\n" + TANGLE.replace("def tangle(value)", "def knot(value, more)"), 1),
        ('x = (\n"""half\n' + TANGLE, 2),
        ("def half(\n" + TANGLE, 1),
        ("\0\n" + TANGLE, 1),
        (f'"""\n{TANGLE}"""\n', None),
        ("", None),
    ],
    ids=lambda value: repr(str(value)[:14]),
)
def test_marks_follow_an_unsaved_buffer(editor, lasting, text, line):
    file = lasting.path / "app/tangle.py"
    editor.published.pop(file.as_uri(), None)
    assert editor.type(file, text) == []
    assert list(editor.lenses(file)) == [line] * (line is not None)
    assert line is None or "Fix knot 3" in editor.hover(file, line).contents.value
    assert editor.messages == []


def test_findings_come_and_go_with_the_buffer(editor, lived):
    file, grown = lived.path / "app/new.py", function("grown", 40)
    (found,) = editor.type(file, "\n" + grown)
    assert found.message.startswith("New function grown has cognitive complexity 40")
    assert (found.code, found.severity) == ("function-complexity", lsp.DiagnosticSeverity.Warning)
    assert editor.type(file, "def (\n" + grown[:-30] + "(") == []
    assert editor.type(file, function("grown", 40, head="  # faultrank: ignore")) == []
    assert editor.type(file, grown)
    editor.close_all()
    wait_for(lambda: not editor.published[file.as_uri()].diagnostics)


def test_code_cut_from_a_file_on_disk_is_found_to_have_moved(editor, lived):
    file = lived.path / "app/new.py"
    assert editor.type(file, TANGLE)
    lived.write({"app/tangle.py": None})
    editor.type(file, "\n" + TANGLE)
    wait_for(lambda: not editor.published[file.as_uri()].diagnostics)


def test_cpp_columns_count_utf16_and_a_class_spans_buffers(editor, repo):
    heavy = "/* 😀é */ " + cpp_function("Größe", 30, "size")
    repo.commit(cpp_project() | {"src/size.cc": heavy})
    file = repo.path / "src/size.cc"
    editor.type(file, ("\n" + heavy).replace("\n", "\r\n"))
    assert span(editor.hover(file, 1).range) == (1, 14, 19)
    header, source = repo.path / "include/store/builder.h", repo.path / "src/store/builder.cc"
    editor.type(header)
    assert editor.lenses(header) == {1: "rank 1 of 31 classes"}
    text = source.read_text() + cpp_methods("Builder", 12, 9)
    (found,) = editor.type(source, text.replace("{\n", "{  // 😀\r\n"))
    assert found.message.startswith("Class store::Builder grew")
    line = text.replace("{\n", "{  // 😀\n").split("\n")[found.range.start.line]
    assert found.range.end.character == len(line.encode("utf-16-le")) // 2
    editor.type(source, "void half() { if (\n" + source.read_text())
    assert list(editor.lenses(source)) == [3, 15, 27, 39]


def test_nothing_is_stale_after_a_commit_or_a_checkout(editor, lived):
    file, grown = lived.path / "app/tangle.py", function("tangle", 99)
    assert editor.type(file, grown)
    assert editor.lenses(file)[0].endswith("3 past fixes")
    editor.refreshes.clear()
    lived.commit({"app/tangle.py": grown}, "Fix ``` ![x](y) \x1b[31m")
    assert editor.lenses(file)[0].endswith("4 past fixes")
    wait_for(lambda: editor.refreshes and not editor.published[file.as_uri()].diagnostics)
    hover = editor.hover(file, 0).contents.value
    assert hover.startswith("````text\n")
    assert r"Fix ``` ![x](y) \x1b[31m" in hover
    lived.git("checkout", "--quiet", "HEAD~3")
    assert editor.lenses(file)[0].endswith("1 past fix")


def test_bad_settings_are_told_once_and_may_be_mended(editor, lived):
    file = lived.path / "app/tangle.py"
    lived.write({"faultrank.toml": "colour = 1\n"})
    assert (editor.type(file), editor.lenses(file)) == ([], {})
    (message,) = editor.messages
    assert "unknown setting 'colour'" in message
    lived.write({"faultrank.toml": "history = false\n"})
    assert editor.lenses(file) == {0: "rank 1 of 133 functions"}


def test_a_young_repository_is_no_error(editor, repo):
    file = repo.path / "one.py"
    assert (editor.type(file, python_class("One")), editor.lenses(file)) == ([], {})
    repo.commit({"one.py": python_class("One")})
    assert (editor.lenses(file), editor.messages) == ({}, [])


def test_an_editor_without_lenses_gets_hints_for_its_own_folder(lived, lasting):
    with editor_with(lsp.ClientCapabilities(), lived.path) as plain:
        file, other = lived.path / "app/tangle.py", lasting.path / "app/tangle.py"
        plain.type(file)
        whole = lsp.Range(lsp.Position(0, 0), lsp.Position(200, 0))
        params = lsp.InlayHintParams(lsp.TextDocumentIdentifier(file.as_uri()), whole)
        (hint,) = plain.send("text_document_inlay_hint_async", params)
        assert (hint.position, hint.label[:7]) == (lsp.Position(0, 18), "rank 1 ")
        assert plain.hover(file, 0).contents.value.startswith("tangle: rank 1")
        plain.open(other, TANGLE)
        assert plain.hover(other, 0) is None
