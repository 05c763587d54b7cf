"""Changes that write no new branches pass, however complex the code that they touch."""

import pytest

import faultrank
from support.hook import (
    LEGACY_CLASS,
    LEGACY_FUNCTION,
    branches,
    cpp_class,
    cpp_function,
    cpp_methods,
    function,
    method,
    stage,
)

ROUTES = [method(f"route{n}", 10) for n in range(12)]
FIRST_HALF = "def first(value):\n" + branches(30, "tangle")
SECOND_HALF = "def second(value):\n" + branches(30, "tangle", start=30)
HELPERS = "".join(
    f"    def route{n}(self):\n        self.part{n}_0()\n"
    + "".join(f"    def part{n}_{k}(self):\n{branches(3, f'route{n}', 8, 3 * k)}" for k in range(3))
    for n in range(12)
)
LOOP = "def run():\n    for value in values:\n"
SCRIPT = branches(40, "script", indent=0)

# Each is what to commit first, and what to stage.
CHANGES = {
    "code beside it": ({}, {"app/tangle.py": function("small", 12) + LEGACY_FUNCTION}),
    "comments and layout": (
        {},
        {"app/tangle.py": LEGACY_FUNCTION.replace("():\n", "(\n):  # if or while\n\n")},
    ),
    "line endings": ({}, {"app/hub.py": LEGACY_CLASS.replace("\n", "\r\n")}),
    "file moved": ({}, {"app/hub.py": None, "lib/büro.py": LEGACY_CLASS}),
    "class moved and renamed": (
        {},
        {"app/hub.py": None, "lib/centre.py": LEGACY_CLASS.replace("Hub", "Centre")},
    ),
    "function renamed": ({}, {"app/tangle.py": function("knot", 60, "tangle")}),
    "every name in it changed": ({}, {"app/tangle.py": function("tangle", 60, "other")}),
    "function split over two files": ({}, {"app/tangle.py": FIRST_HALF, "app/b.py": SECOND_HALF}),
    "function extracted": (
        {},
        {"app/tangle.py": function("tangle", 30) + SECOND_HALF},
    ),
    "function split and then extended": (
        {},
        {"app/tangle.py": FIRST_HALF + branches(12, "check") + SECOND_HALF + branches(12, "log")},
    ),
    "function inlined": (
        {"app/tangle.py": function("tangle", 30) + SECOND_HALF},
        {"app/tangle.py": LEGACY_FUNCTION},
    ),
    "function inlined into a loop": (
        {"app/tangle.py": LOOP + "        tangle(value)\n" + LEGACY_FUNCTION},
        {"app/tangle.py": LOOP + branches(60, "tangle", 8)},
    ),
    "function made an inner one": (
        {},
        {"app/tangle.py": "def run():\n" + method("tangle", 60) + "    return 1\n"},
    ),
    "function made a method": (
        {},
        {"app/tangle.py": None, "app/hub.py": LEGACY_CLASS + method("untangle", 60, "tangle")},
    ),
    "many helpers extracted": ({}, {"app/hub.py": "class Hub:\n" + HELPERS}),
    "base class extracted": (
        {},
        {
            "app/base.py": "class Base:\n" + "".join(ROUTES[:8]),
            "app/hub.py": "class Hub(Base):\n" + "".join(ROUTES[8:]),
        },
    ),
    "script wrapped in main": (
        {"run.py": SCRIPT},
        {"run.py": "def main():\n" + branches(40, "script")},
    ),
    "moved in from an excluded folder": (
        {"vendor/parse.py": function("parse", 70)},
        {"vendor/parse.py": None, "app/parse.py": "import os\n" + function("parse", 71)},
    ),
    "moved out of a test file": (
        {"tests/helpers.py": function("parse", 70) + function("other", 1)},
        {"tests/helpers.py": function("other", 1), "app/parse.py": function("parse", 70)},
    ),
    "given an extension": (
        {"bin/parse": function("parse", 70)},
        {"bin/parse": None, "bin/parse.py": function("parse", 70)},
    ),
    "no longer marked as vendored": (
        {".gitattributes": "lib/** linguist-vendored", "lib/parse.py": function("parse", 70)},
        {".gitattributes": "", "lib/parse.py": "import os\n" + function("parse", 70)},
    ),
    "generated from now on": (
        {},
        {"app/tangle.py": "# @generated\n" + LEGACY_FUNCTION, "app/template.py": LEGACY_FUNCTION},
    ),
    "no longer generated": (
        {"app/parse.py": "# @generated\n" + function("parse", 70)},
        {"app/parse.py": function("parse", 70)},
    ),
}


@pytest.mark.parametrize(("committed", "staged"), CHANGES.values(), ids=CHANGES)
def test_passes(app, committed, staged):
    app.commit(committed)
    stage(app, staged)
    verdict = faultrank.check(app.path)
    assert verdict.files
    assert verdict.findings == []


def test_deletion_passes(app, cli):
    stage(app, {"app/hub.py": None})
    outcome = cli("check", app)
    assert (outcome.code, outcome.out.count("\n")) == (0, 1)


def test_cpp_methods_moved_to_another_file_class_and_namespace(store):
    store.commit({"src/a.cc": "namespace store {\n" + cpp_methods("Builder", 4, 40) + "}\n"})
    moved = "namespace net {\n" + cpp_methods("Sender", 4, 40) + "}\n"
    stage(store, cpp_class("Sender", "net") | {"src/a.cc": None, "src/b.cc": moved})
    assert faultrank.check(store.path).findings == []


WHOLE = "".join(cpp_function(f"Step{n}", 15) for n in range(6))
BROKEN = {
    "unclosed brace": WHOLE.replace("}\n", "\n"),
    "unclosed comment": "/*\n" + cpp_function("Big", 50),
    "binary": "\0" + cpp_function("Big", 50),
}


@pytest.mark.parametrize("broken", BROKEN.values(), ids=BROKEN)
def test_file_not_read_whole_is_named_and_gives_no_finding_on_either_side(store, cli, broken):
    mended = WHOLE + cpp_function("Big", 50)
    store.commit({"src/steps.cc": mended})
    for files in ({"src/steps.cc": broken}, {"src/steps.cc": None, "src/mended.cc": mended}):
        stage(store, files)
        outcome = cli("check", store)
        assert (outcome.code, outcome.out.count("\n")) == (0, 1)
        assert f"not checked: {list(files)[-1]} (" in outcome.out
        store.commit()


def test_broken_file_does_not_excuse_another(store, cli):
    stage(store, {"src/broken.cc": "void Open() {", "src/new.cc": cpp_function("Parse", 40)})
    assert cli("check", store).code == 1
