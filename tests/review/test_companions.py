"""The files that a change may lack."""

from faultrank.signals.companions import Companions
from faultrank.workspace.workspace import Workspace
from support.review import replaced

CART = "app/cart.py"


def warnings(review):
    return {one["path"]: one["reason"] for one in review["companions"] if one["warn"]}


def test_a_habit_is_warned_of_with_its_evidence_and_through_a_move(shop, review):
    for number in range(12):
        edit = replaced(shop, CART, f"amount = {number}", f"amount = {number + 1}")
        shop.commit(edit | {"schema.sql": str(number), "NEWS": str(number // 6)})
    shop.commit({"schema.sql": None, "db/schema.sql": "11"})
    shop.write(replaced(shop, CART, "amount = 12", "amount = 12  # a dozen"))
    assert review()["companions"] == []
    shop.write(replaced(shop, CART, "amount = 12", "amount = 13"))
    assert warnings(review()) == {"db/schema.sql": "changed with cart.py 12 of the last 13 times"}
    shop.write({"db/schema.sql": "13"})
    assert warnings(review()) == {}
    with Workspace(shop.path) as workspace:
        first = Companions(workspace, workspace.now()).of_file(CART)[0]
    assert (first.path, first.warn) == ("db/schema.sql", False)


def test_callers_and_overrides_of_a_changed_signature(shop, review):
    shop.commit(
        {
            "app/gift.py": "from app.cart import Cart\nclass Gift(Cart):\n def total(s, p): 0\n",
            "app/till.py": "from app.cart import Cart\ndef ring(p):\n    return Cart().total(p)\n",
            "app/stats.py": "def count(counter):\n    return counter.total()\n",
            "tests/test_money.py": "from app.cart import Cart\ndef test():\n    Cart().total([])\n",
        }
    )
    shop.write(replaced(shop, CART, "prices):", "prices, tax=0):"))
    assert warnings(review()) == {}
    assert {one["path"]: one["is_test"] for one in review()["companions"]}["tests/test_money.py"]
    shop.write(replaced(shop, CART, "tax=0", "tax"))
    assert warnings(review()) == {
        "app/gift.py": "Gift.total overrides Cart.total, whose parameters change",
        "app/till.py": "calls Cart.total, whose parameters change",
        "tests/test_money.py": "calls Cart.total, whose parameters change",
    }


def test_a_removed_name_that_is_still_used(shop, review):
    tool = "def round_price(p):\n    return round(p, 2)\n"
    shop.commit({"app/tool.py": tool, "app/till.py": "from app.tool import round_price\n"})
    shop.write({"app/tool.py": tool.replace("round_price", "rounded")})
    assert warnings(review()) == {"app/till.py": "names round_price, which this change removes"}
    shop.write({"app/tool.py": tool.replace("round_price", "rounded") + "round_price = rounded\n"})
    assert warnings(review()) == {}


def test_header_and_source(repo, review):
    source = '#include "pump.h"\nint Pump::rate() { return 1; }\n'
    repo.commit({"include/pump.h": "class Pump {\n  int rate();\n};\n", "src/pump.cc": source})
    repo.write({"src/pump.cc": source.replace("1", "2")})
    assert warnings(review()) == {}
    assert "the header of pump.cc" in review()["companions"][0]["reason"]
    repo.write({"src/pump.cc": source + "int Pump::flow() { return 2; }\n"})
    assert warnings(review())["include/pump.h"].startswith("does not declare the new Pump::flow")


def test_a_file_by_itself_has_no_edited_code(shop):
    rare = "def {}():\n    return rebate_ceiling\n"
    shop.commit({"app/one.py": rare.format("first"), "lib/two.py": rare.format("second")})
    with Workspace(shop.path) as workspace:
        found = Companions(workspace, workspace.now()).of_file("app/one.py")
    assert "shares rebate_ceiling with this file" in [one.reason for one in found]


def test_a_keyword_that_goes_concerns_only_the_calls_that_give_it(shop, review):
    call = "from app.cart import Cart\ndef ring(p):\n    return Cart().total({})\n"
    shop.commit(replaced(shop, CART, "prices):", "prices, *, tax: int = 0, rebate=0):"))
    shop.commit({"app/till.py": call.format("p, tax=1"), "app/sale.py": call.format("p, rebate=1")})
    shop.write(replaced(shop, CART, ", rebate=0", ""))
    assert list(warnings(review())) == ["app/sale.py"]
    shop.write(replaced(shop, CART, "int = 0", "int = 0, **others"))
    assert warnings(review()) == {}
