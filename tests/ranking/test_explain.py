import json

import pytest

import faultrank

SHOP = {
    "shop/cart.h": """namespace shop {
class Item { int price; };
class Cart {
 public:
  void add(Item item);
  int count() { return items; }
  void open() { state = 1; }
  void close() { state = 0; }
 private:
  int items;
  int state;
};
class Till { Cart cart; };
}
""",
    "shop/cart.cc": """#include "cart.h"
void shop::Cart::add(Item item) {
  if (items > 0 && items < 9) items++;
}
""",
}


@pytest.fixture
def shop(project):
    project.commit(SHOP, "Add \x1b[31mthe cart")
    return project


def test_explanation_holds_methods_coupling_groups_and_commits(shop):
    cart = faultrank.explain("Cart", shop.path)
    assert (cart.name, cart.path, cart.line, cart.out_of) == ("shop::Cart", "shop/cart.h", 3, 15)
    heaviest = cart.methods[0]
    assert (heaviest.name, heaviest.path, heaviest.cc) == ("shop::Cart::add", "shop/cart.cc", 3)
    assert [other.name for other in cart.uses + cart.used_by] == ["shop::Item", "shop::Till"]
    assert sorted(sorted(name[12:] for name in group) for group in cart.method_groups) == [
        ["add", "count"],
        ["close", "open"],
    ]
    assert [vote.predictor for vote in cart.votes] == ["clami", "clami+", "powerlaw"]
    assert len(cart.commits) == 1


def test_metric_stands_against_the_project(project):
    metrics = faultrank.explain("Part10", project.path).metrics
    nom = next(standing for standing in metrics if standing.metric == "nom")
    assert (nom.value, nom.percentile, nom.median, nom.thresholds["clami"]) == (10, 75, 6.5, 6.5)


def test_text_and_json(shop, cli):
    assert "Votes" not in cli("explain", "Cart", shop).out
    text = cli("explain", "Cart", shop, "--details").out
    for part in ("shop/cart.cc:2", "uses 1: shop::Item", "2 together", r"Add \x1b[31mthe cart"):
        assert part in text
    assert max(map(len, text.splitlines())) <= 100
    assert json.loads(cli("explain", "Cart", shop, "--format=json").out)["name"] == "shop::Cart"


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("shop::Cart", "shop::Cart"),
        ("cart", "shop::Cart"),
        ("shop/cart.h:3", "shop::Cart"),
        ("cart.h:Cart", "shop::Cart"),
        ("app.part03.Part03", "Part03"),
        ("Cart::add", "shop::Cart::add"),
        ("cart.cc", "shop/cart.cc"),
    ],
)
def test_ways_to_name_a_row(shop, query, name):
    assert faultrank.explain(query, shop.path).name == name


def test_ambiguous_or_mistyped_name_lists_the_candidates(shop, cli):
    shop.write({"web/cart.h": "namespace web { class Cart {}; }"})
    refusal = cli("explain", "Cart", shop).refusal
    assert "shop::Cart (shop/cart.h:3)" in refusal
    assert "web::Cart (web/cart.h:1)" in refusal
    assert "did you mean shop::Till?" in cli("explain", "Tilll", shop).refusal


def test_python_class_is_found_by_the_package_that_exports_it(repo, cli):
    scope = "class Scope: ...\n"
    repo.commit({"src/trio/_core/_run.py": scope, "tools/gen.py": scope})
    assert faultrank.explain("trio.Scope", repo.path).path == "src/trio/_core/_run.py"
    assert "no class, function or file is named" in cli("explain", "duo.Scope", repo).refusal


def test_any_line_of_a_class_names_it(shop, cli):
    assert faultrank.explain("cart.h:7", shop.path).name == "shop::Cart::open"  # defined there
    for place in ("shop/cart.h:10", "cart.cc:3"):
        assert faultrank.explain(place, shop.path).name == "shop::Cart"
    assert faultrank.explain("cart.cc:3", shop.path, level="function").name == "shop::Cart::add"
    assert "is named 'cart.cc:99'" in cli("explain", "cart.cc:99", shop).refusal


def test_a_line_of_a_file_with_namesakes_needs_enough_of_its_path(repo, cli):
    code = "class {}:\n    size = 1\n"
    repo.commit({"core/engine.py": code.format("Core"), "web/engine.py": code.format("Web")})
    assert "core/engine.py, web/engine.py" in cli("explain", "engine.py:2", repo).refusal
    assert faultrank.explain("web/engine.py:2", repo.path).name == "Web"
    repo.commit({"engine.py": code.format("Top")})
    assert faultrank.explain("engine.py:2", repo.path).name == "Top"


def test_what_exists_but_is_not_shown_is_not_called_unknown(shop, cli):
    shop.write({"web/page.py": "class Page: ...\n", "tests/test_page.py": ""})
    assert "Page (web/page.py:1) is outside" in cli("explain", "Page", shop.path / "shop").refusal
    assert "is left out (test)" in cli("explain", "tests/test_page.py", shop).refusal
    assert "`faultrank rank web`" in cli("explain", "web/", shop).refusal
