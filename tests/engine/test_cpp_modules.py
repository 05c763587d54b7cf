"""C++20 modules: what they declare, and which files they import."""

import pytest

from support.engine import by_name, project_of

SOURCES = {
    "units.cpp": "export module app.units;\nexport struct Metre {};",
    "tile.ixx": "export module app.map:tile;\nimport app.units;\nexport class Tile : Metre {};",
    "cache.cc": "module app.map:cache;\nimport :tile;",
    "map.cppm": """
        module;
        #include "old.h"
        export module app.map [[deprecated]];
        export import :tile;
        import :cache;
        import std;
        #if 0
        import app.units;
        #endif
        export namespace old { using old::Pin; }
        export namespace map { struct Map {}; }
        module :private;
        struct Hidden {};
    """,
    "map.cpp": "module;\n#include <vector>\nmodule app.map;\nimport :cache;",
    "old.h": "namespace old { struct Pin {}; }",
    "main.cpp": "import app.map;\nstruct Flag : old::Pin {};\nstruct Mile : Metre {};",
    "header_unit.cpp": 'import "old.h";\nimport <old.h>;',
    "no_module.cpp": "struct module {};\nmodule app;",
}


def test_imports_count_as_includes_do():
    files = by_name(project_of(SOURCES), "file")
    assert {path: (row["fan_in"], row["fan_out"]) for path, row in files.items()} == {
        "units.cpp": (1, 0),
        "tile.ixx": (2, 1),
        "cache.cc": (2, 1),
        "map.cppm": (2, 3),
        "map.cpp": (0, 2),
        "old.h": (2, 0),
        "main.cpp": (0, 1),
        "header_unit.cpp": (0, 1),
        "no_module.cpp": (0, 0),
    }


def test_exported_classes_are_seen_from_other_files():
    classes = by_name(project_of(SOURCES), "class")
    assert (classes["Metre"]["noc"], classes["old::Pin"]["noc"]) == (2, 1)
    assert {"map::Map", "Hidden"} <= classes.keys()


@pytest.mark.parametrize("extension", ["cppm", "ccm", "cxxm", "c++m", "ixx", "mpp", "mxx"])
def test_an_export_block_hides_nothing(extension):
    source = (
        "export module m;\nnamespace m { export { template <class T> class A {}; } class B {}; }"
    )
    assert by_name(project_of({f"m.{extension}": source}), "class").keys() == {"m::A", "m::B"}
