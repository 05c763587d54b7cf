import pytest

from support.coverage import PARTLY, WHOLLY, cobertura, lcov, module

OURS = {"cart.py": PARTLY, "util.py": WHOLLY, "web/util.py": PARTLY}
SHARES = {"Cart": 0.67, "Util": 1, "WebUtil": 0.67}


def under(folder, files=OURS):
    return {folder + path: lines for path, lines in files.items()}


@pytest.mark.parametrize(
    "folder",
    [
        *("", "shop/", "./src/shop/", "../src/shop/", "/ci/shop/build/../src/shop/"),
        *("/ci/build/lib/shop/", "/app/", ".tox/py312/lib/python3.12/site-packages/shop/"),
    ],
)
def test_paths_of_another_machine_are_found(shares, folder):
    assert shares(lcov(under(folder)))[0] == SHARES


def test_windows_paths_may_differ_in_case(shares):
    files = {path.replace("/", "\\").upper(): lines for path, lines in OURS.items()}
    assert shares(cobertura(files, ["D:\\a\\shop\\src\\shop"]))[0] == SHARES


def test_a_source_folder_tells_namesakes_apart(shares):
    assert shares(cobertura({"util.py": WHOLLY}, ["/ci/src/shop/web"]))[0] == {"WebUtil": 1}


def test_neighbours_tell_namesakes_apart(shares):
    assert shares(lcov({"util.py": WHOLLY, "views.py": WHOLLY}))[0] == {"WebUtil": 1, "Views": 1}


def test_namesakes_that_nothing_tells_apart_stay_unknown(shares):
    known, notes = shares(lcov({"util.py": WHOLLY}))
    assert not known
    assert "Cannot tell which of several namesakes" in notes


def test_lines_tell_namesakes_apart(shop, shares):
    shop.write({"src/shop/util.py": "\n" + module("Util"), "tests/util.py": None})
    assert shares(lcov({"util.py": WHOLLY}))[0] == {"WebUtil": 1}


@pytest.mark.parametrize("stranger", ["/ci/tests/util.py", "/usr/lib/python3/json/order.py"])
def test_a_namesake_from_elsewhere_adds_nothing(shares, stranger):
    ours = under("/ci/src/shop/", {"cart.py": PARTLY, "util.py": PARTLY})
    assert shares(lcov(ours | {stranger: WHOLLY}))[0] == {"Cart": 0.67, "Util": 0.67}


def test_another_projects_report_matches_nothing(shares):
    names = ["app.py", "cli.py", "order.py", "price.py", "json/views.py"]
    known, notes = shares(lcov(under("src/flask/", dict.fromkeys(names, WHOLLY))))
    assert not known
    assert "none of its files (src/flask/app.py, src/flask/cli.py and 3 more) is in this" in notes


def test_a_folder_of_another_name_is_found_by_its_files(shares):
    files = under("/app/", {"cart.py": PARTLY, "util.py": WHOLLY})
    assert shares(lcov(files))[0] == {"Cart": 0.67, "Util": 1}


@pytest.mark.parametrize("edited", ["import os\n" + module("Cart"), module("Cart")[:-22]])
def test_a_file_edited_since_is_left_out_alone(shop, shares, edited):
    shop.write({"src/shop/cart.py": edited})
    known, notes = shares(lcov(under("src/shop/")))
    assert known == {"Util": 1, "WebUtil": 0.67}
    assert "No coverage for 1 file that changed since" in notes
    assert shares(lcov(under("src/shop/")), rev="HEAD")[0] == SHARES


def test_a_report_of_another_revision_is_left_out_whole(shop, shares):
    names = ["cart.py", "order.py", "price.py", "util.py"]
    shop.write(under("src/shop/", {name: "\n" + module("Moved") for name in names}))
    known, notes = shares(lcov(under("src/shop/", dict.fromkeys([*names, "web/views.py"], PARTLY))))
    assert not known
    assert "another revision than the working tree, as its lines do not fit 4 of 5 files" in notes


def test_a_tool_that_lists_blank_lines_too_is_not_taken_for_stale(shares):
    blocks = dict.fromkeys(range(1, 9), 1) | dict.fromkeys(range(9, 15), 0)
    known, _ = shares(lcov(under("src/shop/", dict.fromkeys(OURS, blocks))))
    assert known == dict.fromkeys(SHARES, 0.56)


def test_a_headers_lines_do_not_speak_for_a_class_whose_source_is_unknown(shop, shares):
    header = "struct Box {\n  int size() { return 1; }\n  int open();\n};\n"
    shop.write({"box.h": header, "box.cc": '#include "box.h"\nint Box::open() {\n return 1;\n}\n'})
    assert not shares(lcov({"box.h": {2: 1}}))[0]
    assert shares(lcov({"box.h": {2: 1}, "box.cc": {2: 0, 3: 0}}))[0] == {"Box": 0.33}
