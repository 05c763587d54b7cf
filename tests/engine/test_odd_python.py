"""Files that CPython imports, however they are written, give the same rows."""

import pytest

from support.engine import facts_of, project_of, rows

PLAIN = b"class A:\n    def f(self, x):\n        return 1 if x else 2\n    def g(self): pass\n"
ODD = {
    "latin-1 on the coding line": b"# caf\xe9, coding: latin-1\n" + PLAIN,
    "latin-1 above it": b"# caf\xe9\n# coding: latin-1\n" + PLAIN,
    "latin-1 in a comment": PLAIN + b"# caf\xe9\n",
    "after a byte-order mark": b"\xef\xbb\xbf# caf\xe9\n" + PLAIN,
    "an editor's suffix": b"# -*- coding: iso-latin-1-unix -*-\n" + PLAIN + b"s = '\xe9'\n",
    "carriage returns": (b"#!\n# coding: cp1252\n" + PLAIN + b"s = '\xe9'").replace(b"\n", b"\r"),
    "a coding line too late": (b"#\n#\n# coding: klingon\n" + PLAIN).replace(b"\n", b"\r"),
    "backslash before the margin": PLAIN.replace(b"    def g", b"\\\n    def g"),
    "backslash after the margin": PLAIN.replace(b"    def g", b"    \\\n\\\ndef g"),
    "keyword on an integer": PLAIN.replace(b"1 if", b"1if"),
    "keyword on a float": PLAIN.replace(b"1 if x else 2", b"1.5e3and x"),
    "keyword on a hexadecimal": PLAIN.replace(b"1 if x else 2", b"0xfor x"),
}
OLD = {
    "latin-1 in a string": b"# coding: utf-8\n" + PLAIN + b"s = 'caf\xe9'\n",
    "named async": PLAIN.replace(b"def g", b"def async"),
    "named await": PLAIN.replace(b"def g", b"def await"),
}


@pytest.mark.filterwarnings("ignore:invalid .* literal")
@pytest.mark.parametrize("name", ODD | OLD)
def test_odd_file_is_read_in_full(name):
    source = (ODD | OLD)[name]
    if name in ODD:
        compile(source, "a.py", "exec")
    assert facts_of("a.py", source).problem == ""
    found = rows(project_of({"a.py": source}), "class")
    assert [(row["name"], row["nom"], row["wmc"]) for row in found] == [("A", 2, 3)]


def test_a_keyword_on_a_number_counts_as_if_it_stood_apart():
    glued = facts_of("a.py", "y = [1for x in z if 0x1in x or 2.else 3]")
    assert glued == facts_of("a.py", "y = [1 for x in z if 0x1 in x or 2. else 3]")


def test_lazy_is_a_name_except_before_an_import():
    assert facts_of("a.py", "lazy\nimport a\nlazy import b.c\nlazy = 1").imports == ["a", "b.c"]
