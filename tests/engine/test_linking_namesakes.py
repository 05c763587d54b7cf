"""Which of several classes of one name a file means."""

import pytest

from support.engine import project_of, rows

NAMESAKES = {"near/item.h": "class Item {};", "far/item.h": "class Item {};"}


def paths_with_subclasses(sources):
    return [row["path"] for row in rows(project_of(NAMESAKES | sources), "class") if row["noc"]]


@pytest.mark.parametrize("removes", [0, 1, 2, 5])
def test_an_included_class_wins_over_a_nearer_one_at_any_depth(removes):
    names = [f"via{n}.h" for n in range(removes)] + ["far/item.h"]
    chain = {name: f'#include "{names[n + 1]}"' for n, name in enumerate(names[:-1])}
    user = {"near/user.cc": f'#include "{names[0]}"\nclass Box : Item {{}};'}
    assert paths_with_subclasses(chain | user) == ["far/item.h"]


def test_without_an_include_the_nearest_wins():
    assert paths_with_subclasses({"near/deep/user.cc": "class Box : Item {};"}) == ["near/item.h"]


def bases_of_views(sources):
    return [row["path"] for row in rows(project_of(sources), "class") if row["noc"]]


def test_each_python_service_means_its_own_package():
    service = {
        "app/__init__.py": "",
        "app/models.py": "class Model: pass",
        "app/views.py": "from app.models import Model\nclass View(Model): pass",
    }
    sources = {f"p{n}/{path}": text for n in (1, 10, 2) for path, text in service.items()}
    assert bases_of_views(sources) == [f"p{n}/app/models.py" for n in (1, 10, 2)]


def test_a_nearer_python_package_is_passed_over_if_the_import_ends_in_a_mere_folder():
    sources = {
        "far/app/__init__.py": "",
        "far/app/models.py": "class Model: pass",
        "near/app/__init__.py": "",
        "near/app/models/other.py": "",
        "near/views.py": "from app.models import Model\nclass View(Model): pass",
    }
    assert bases_of_views(sources) == ["far/app/models.py"]


def test_files_of_one_folder_each_include_their_own_nearest_header():
    sources = {}
    for side, body in (("client", "return 0;"), ("server", "return x ? 1 : 0;")):
        sources[f"src/{side}/config.h"] = "class Config { int load(int x); };"
        sources[f"src/{side}.cpp"] = f'#include "config.h"\nint Config::load(int x) {{ {body} }}'
    found = {row["path"]: row["wmc"] for row in rows(project_of(sources), "class")}
    assert found == {"src/client/config.h": 1, "src/server/config.h": 2}


def test_an_imported_class_wins_over_a_nearer_one():
    sources = {
        "far/item.cppm": "export module far;\nexport class Item {};",
        "near/user.cc": "import far;\nclass Box : Item {};",
    }
    assert paths_with_subclasses(sources) == ["far/item.cppm"]
