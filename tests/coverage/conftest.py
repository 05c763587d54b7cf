import pytest

import faultrank
from support import write_files
from support.coverage import module

CLASSES = {
    "src/shop/cart.py": "Cart",
    "src/shop/order.py": "Order",
    "src/shop/price.py": "Price",
    "src/shop/util.py": "Util",
    "src/shop/web/util.py": "WebUtil",
    "src/shop/web/views.py": "Views",
    "tests/util.py": "Helper",
}


@pytest.fixture
def shop(repo):
    repo.commit({path: module(name) for path, name in CLASSES.items()})
    return repo


@pytest.fixture
def shares(shop, tmp_path):
    """The known shares by name, and the notices, given the contents of reports."""

    def call(*reports, **options):
        named = {f"report{at}": report for at, report in enumerate(reports)}
        files = [write_files(tmp_path, named) / name for name in named]
        frame = faultrank.rank(shop.path, coverage=files, history=False, **options)
        known = frame.set_index("name")["coverage"].dropna().round(2).to_dict()
        return known, "\n".join(frame.attrs["notes"])

    return call
