"""What a file is written in, where its extension does not say, or names no language of ours."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from faultrank_extractor.git.trees import Entry
from faultrank_extractor.languages.catalogue import language_of
from faultrank_extractor.sources.conventions import Kind, Reason
from faultrank_extractor.sources.snapshots import Snapshot

_UNSUPPORTED = {
    "a Python stub": "pyi",
    "a fragment to be included": "inc",
    "a grammar": "y yy l ll lpp ypp rl",
    "an interface definition": "i swg sip idl proto thrift",
    "a shader or kernel": "glsl hlsl wgsl vert frag comp metal cl hip ispc",
    "a shell script": "sh bash zsh ksh csh fish ps1 psm1 bat cmd",
    "assembly": "s asm",
    "hardware design": "v sv svh vhd vhdl",
    "Ada": "adb ads",
    "Astro": "astro",
    "Clojure": "clj cljs cljc",
    "CoffeeScript": "coffee",
    "Crystal": "cr",
    "D": "d",
    "Elixir": "ex exs",
    "Elm": "elm",
    "Fortran 77": "f77",
    "Haskell": "hs lhs",
    "Haxe": "hx",
    "Julia": "jl",
    "Lisp": "lisp el scm rkt",
    "Mojo": "mojo",
    "Nim": "nim",
    "Pascal": "pas dpr",
    "Processing": "pde",
    "QML": "qml",
    "Sage": "sage",
    "Tcl": "tcl",
    "Vala": "vala",
    "Visual Basic": "vb vbs bas",
}
_BY_EXTENSION = {
    **{
        extension: Reason(Kind.UNSUPPORTED, what)
        for what, extensions in _UNSUPPORTED.items()
        for extension in extensions.split()
    },
    "ipynb": Reason(Kind.NOTEBOOK, "a Jupyter notebook"),
    **dict.fromkeys(("rmd", "qmd"), Reason(Kind.NOTEBOOK, "a Markdown notebook")),
}
_TEMPLATES = ("in", "tp", "j2", "jinja", "jinja2", "tmpl", "template", "mako")  # as in config.h.in
# Projects have thousands of these, so they are not opened. The last is a fuzzer's corpus.
_NO_SCRIPT = re.compile(
    r"""(?i:(gnu)?makefile | dockerfile | kconfig | kbuild) | README | LICEN[CS]E | COPYING
    | AUTHORS | NOTICE | OWNERS | BUILD | BUCK | History | Change[Ll]og | (\w+-)?[0-9a-f]{20,}""",
    re.VERBOSE,
)
_PYTHON = re.compile(
    rb"(\xef\xbb\xbf)?#!(.*[/ \t])?((python|pypy)[\d.]*[wt]?(?![^\s])|uv run\b.*--script)"
)
_OTHER_SCRIPT = re.compile(rb"#! ?/\S*/(?:env +(?:-\S+ +)*)?([\w.-]+)")
_CPP_OPENING = re.compile(rb"//|/\*|#(ifndef|pragma|include) ")
_LOCALE = re.compile(r"(^|[-_.])([a-z]{2}|ast|ckb|fil|kab|ltg)([-_@][A-Za-z0-9]{2,8}){0,2}\.ts$")
_TYPESCRIPT_PROJECT = ("package.json", "tsconfig.json", "deno.json")
_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE TS|TS\b)")


def languages_of(
    snapshot: Snapshot, entries: Iterable[Entry], *, scripts: bool = True
) -> dict[Entry, str]:
    """Those of the entries that are in a language of ours: by extension, or else by shebang."""
    languages, nameless = {}, []
    for entry in entries:
        if language := language_of(entry.path):
            languages[entry] = language
        elif scripts and _may_run(entry):
            nameless.append(entry)
    lines = snapshot.first_lines(nameless)
    found = {entry: "python" for entry, line in lines.items() if _PYTHON.match(line)}
    return dict(sorted((languages | found).items())) if found else languages


def is_source_name(name: str) -> bool:
    """In any language, whether or not we read it."""
    return bool(language_of(name) or _unsupported(name))


def unreadable_source(snapshot: Snapshot, others: list[Entry]) -> Iterator[tuple[str, Reason]]:
    """The source among files that are in no language of ours, and what is not a file at all."""
    yield from ((path, reason) for path, _ in others if (reason := _unsupported(path)))
    for (path, _), line in snapshot.first_lines(list(filter(_may_run, others))).items():
        if script := _OTHER_SCRIPT.match(line):
            yield path, Reason(Kind.UNSUPPORTED, f"a script for {script[1].decode()}")
        elif _CPP_OPENING.match(line) and not path.endswith("file"):  # such as a Jenkinsfile
            yield path, Reason(Kind.UNSUPPORTED, "it looks like a C++ header, with no extension")
    for path in snapshot.submodules:
        yield path, Reason(Kind.SUBMODULE, "a repository of its own: give it as PATH")
    for path in filter(is_source_name, snapshot.links):
        yield path, Reason(Kind.LINK, "links are not followed")


def translations(snapshot: Snapshot, entries: Iterable[Entry]) -> set[Entry]:
    """Qt's `.ts` files. They are large, so one speaks for its like in all other locales."""
    if not (candidates := [entry for entry in entries if entry.path.endswith(".ts")]):
        return set()
    projects = tuple(
        path[: path.rfind("/") + 1]
        for path, _ in snapshot.entries
        if path.endswith(_TYPESCRIPT_PROJECT)
    )
    alike = defaultdict(list)
    for entry in candidates:
        folder, _, name = entry.path.rpartition("/")
        catalogue = _LOCALE.sub("", name)
        if catalogue != name or not entry.path.startswith(projects):
            alike[folder, catalogue].append(entry)
    lines = snapshot.first_lines([group[0] for group in alike.values()])
    return {entry for group in alike.values() if _XML.match(lines[group[0]]) for entry in group}


def _may_run(entry: Entry) -> bool:
    name = entry.path.rpartition("/")[2]
    return "." not in name and not _NO_SCRIPT.fullmatch(name)


def _unsupported(path: str) -> Reason | None:
    stem, dot, extension = path.rpartition(".")
    if extension in _TEMPLATES and is_source_name(stem):
        return Reason(Kind.UNSUPPORTED, f"a template for a {PurePosixPath(stem).suffix} file")
    return _BY_EXTENSION.get(extension.lower()) if dot else None
