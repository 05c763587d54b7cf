"""A doubtful name is settled by the code and its history, alike on disk and at a revision."""

import pytest

from support import python_class

A = python_class("A")
SHOP = {"shop/__init__.py": "", "shop/money.py": "# Copyright 2020 Shop Ltd\n" + A}
ENGINE = {"src/core.h": "// Copyright (c) 2020 Engine Works\nclass Core {};"}


@pytest.fixture
def status(repo, cli):
    def of_each_file(files=None):
        if files:
            repo.commit(files)
        rows = cli("files", repo, "--format=csv").rows
        assert rows == cli("files", repo, "--format=csv", "--rev=HEAD").rows
        return {row["path"]: row["status"] for row in rows}

    return of_each_file


def expect(status, project, files):
    """`files` has each path's text and status."""
    found = status(project | {path: text for path, (text, _) in files.items()})
    assert {path: found[path] for path in files} == {p: kind for p, (_, kind) in files.items()}


def test_apps_are_the_projects_own_if_it_installs_them(status):
    settings = {"shop/settings.py": 'INSTALLED_APPS = ["samples", "docs.apps.Config"]'}
    files = {
        "vendor/apps.py": (A, "read"),
        "vendor/api/views.py": (A, "read"),
        "vendor/tests.py": (A, "test"),
        "vendor/migrations/0001_initial.py": (A, "migration"),
        "vendor/six.py": ('__version__ = "1.16"', "vendored"),
        "samples/models.py": (A, "read"),
        "docs/views.py": (A, "read"),
        "demo/models.py": ("import shop.money", "example"),
    }
    expect(status, SHOP | settings, files)


def test_a_subpackage_is_own_if_it_uses_the_product_or_is_used_by_it(status):
    files = {
        "shop/cart.py": ("from . import money, samples\nfrom .vendor import yaml", "read"),
        "shop/samples/blood.py": (A, "read"),
        "shop/examples/first.py": ("import shop", "example"),
        "dependencies/auth.py": ("from shop.money import A", "read"),
        "shop/vendor/yaml.py": ("import money\n" + A, "vendored"),
        "vendor/patched.py": ("# Copyright 2011 Kay Other\nimport shop.money", "vendored"),
        "shop/external/client.py": (A, "read"),
        "shop/external/arff.py": ("# Copyright (c) 2011 Kay Other\n" + A, "vendored"),
    }
    expect(status, SHOP, files)


def test_a_package_that_is_imported_is_own_from_when_the_project_changes_it(repo, cli, status):
    user = {"shop/cart.py": "from shop.vendor.rates import A"}
    assert status(SHOP | user | {"shop/vendor/rates.py": A})["shop/vendor/rates.py"] == "vendored"
    for rate in (1, 2):
        repo.commit({"shop/vendor/rates.py": f"{A}\nrate = {rate}\n"})
    assert status()["shop/vendor/rates.py"] == "read"
    assert "shop/cart.py uses shop/vendor/, and the project changes it" in cli("files", repo).out
    assert "shop/vendor/rates.py" not in cli("metrics", repo, "--rev=HEAD~").column("path")


def test_libraries_among_the_sources(status):
    files = {
        "src/dependencies/json/json.h": ("class J {};", "vendored"),
        "src/externals/zlib/zlib.h": ("/* Copyright (C) 1995 Kay Other */", "vendored"),
        "src/externals/tools/a.h": ('#include "core.h"', "vendored"),
        "src/dependencies/resolver.h": ("class R {};", "read"),
        "src/dependencies/graph/graph.h": ('#include "../../core.h"', "read"),
        "src/externals/ours/a.h": ("// Copyright 2021 Engine Works", "read"),
        "src/demo/recorder.cpp": ("void record() {}", "read"),
        "src/samples/hello.cpp": ("int main() {}", "example"),
    }
    expect(status, ENGINE | {"src/externals/tools/tools.license": ""}, files)


def test_migrations_are_told_from_the_code_that_runs_them(status):
    files = {
        "shop/migrations/__init__.py": ("", "migration"),
        "shop/migrations/0002_fill_prices.py": (A, "migration"),
        "alembic/env.py": ("", "read"),
        "alembic/versions/add_users.py": (A, "migration"),
        "db/migrations/__init__.py": ("", "read"),
        "db/migrations/executor.py": (A, "read"),
        "api/versions/v100.py": (A, "read"),
    }
    expect(status, SHOP, files)


def test_tests_are_known_by_their_cases(status):
    files = {
        "test.py": ("class T(unittest.TestCase): ...", "test"),
        "tool/test.py": ("def test_sum():\n    assert 1", "test"),
        "tool/test.cpp": ("TEST(Sum, Works) {}", "test"),
        "shop/test.py": ("class Client:\n    def get(self):\n        assert self", "read"),
        "shop/tests.py": ("def test_odd(n):\n    return n in env.tests", "read"),
        "shop/filters.py": ("from .tests import test_odd", "read"),
        "t/helpers.py": (A, "test"),
        "t/unit/test_a.py": (A, "test"),
        "t/unit/test_b.py": (A, "test"),
        "spec/grammar.py": (A, "read"),
    }
    expect(status, SHOP, files)
