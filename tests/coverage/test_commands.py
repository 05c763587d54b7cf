import pytest

import faultrank
from support import write_files
from support.coverage import PARTLY, WHOLLY, lcov

REPORT = lcov({"src/shop/cart.py": PARTLY, "src/shop/order.py": WHOLLY})


@pytest.fixture
def report(tmp_path):
    return write_files(tmp_path, {"lcov.info": REPORT}) / "lcov.info"


def test_coverage_is_the_last_column_and_a_reason_but_no_part_of_the_order(shop, cli, report):
    plain = cli("rank", shop, "--format=csv").rows
    rows = cli("rank", shop, "--coverage", report, "--format=csv").rows
    assert list(rows[0]) == [*plain[0], "coverage"]
    assert [(r["name"], r["risk"]) for r in rows] == [(r["name"], r["risk"]) for r in plain]
    assert [r["name"] for r in rows if "tests run 67% of its lines" in r["reasons"]] == ["Cart"]
    assert cli("rank", shop, "--coverage", report).out.count("tests run") == 1


def test_a_def_line_does_not_make_its_function_covered(shares):
    known, _ = shares(lcov({"src/shop/cart.py": PARTLY}), level="function")
    assert known == {"Cart.used": 0.67, "Cart.unused": 0}


def test_explain_names_the_methods_and_lines_that_no_test_runs(shop, cli, report):
    text = cli("explain", "Cart", shop, "--coverage", report).out
    assert "tests run 67% of its lines" in text
    assert "  unused  never run, 2 lines\n    src/shop/cart.py:12-14\n" in text
    assert "  used  1 of 3 lines\n    src/shop/cart.py:6\n" in text
    explanation = faultrank.explain("Cart", shop.path, coverage=report)
    assert explanation.coverage == 0.6667
    assert [gap.ranges for gap in explanation.gaps] == [[(12, 14)], [(6, 6)]]


def test_explain_says_so_when_the_report_lacks_the_class(shop, cli, report):
    outcome = cli("explain", "Price", shop, "--coverage", report)
    assert "tests run" not in outcome.out
    assert "The coverage of Price is unknown" in outcome.err


def test_folders_sum_their_lines(shop, cli, report):
    rows = cli("rank", shop, "--by=folder", "--coverage", report, "--format=csv").rows
    assert {r["folder"]: r["coverage"] for r in rows} == {"src/shop": "0.8333", "src/shop/web": ""}


def test_the_setting_starts_from_its_file_and_may_name_what_is_not_made_yet(shop, cli):
    shop.write({"faultrank.toml": 'coverage = "out/lcov.info"'})
    outcome = cli("rank", shop, "--format=csv")
    assert set(outcome.column("coverage")) == {""}
    assert "the settings name it, but it is not there" in outcome.err
    shop.write({"out/lcov.info": REPORT})
    assert "0.6667" in cli("rank", shop.path / "src", "--format=csv").column("coverage")


def test_a_missing_report_is_refused_and_none_is_overwritten(shop, cli, report):
    assert "No such file" in cli("rank", shop, "--coverage", report.with_name("gone")).refusal
    assert "this command reads" in cli("rank", shop, "--coverage", report, "-o", report).refusal
    assert report.read_text() == REPORT
