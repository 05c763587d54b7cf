import pytest

from faultrank_extractor import Delta
from support import read_project, write_files

LEDGER = """
class Ledger:
    def post(self, entry, account):
        if entry.amount > account.limit:
            raise Overdrawn(account.owner, "over the limit")
        self.journal.append(entry)
        self.balance += entry.amount

    def close(self, period):
        totals = summarise(self.journal, period.start, period.end)
        self.archive.store(period, totals)

    def size(self):
        return 0
"""
PARSER = """
class Parser:
    def parse(self, text):
        for token in scan(text, self.grammar):
            self.stack.push(reduce(token.kind, token.lexeme, self.rules))
        return self.stack.pop()
"""
QUEUE = """
namespace io {
class Queue {
 public:
  Queue() {}
  void push(Job job) { if (closed) throw Closed(); jobs.push_back(job); signal.notify_one(); }
  Job pop(int timeout) { signal.wait_for(lock, timeout); return jobs.front(); }
  bool closed;
};
}
"""


@pytest.fixture
def match(tmp_path):
    """For each new row, its old one or None. Rows are spelled `path name(parameters)`."""

    def call(old, new, level="class"):
        projects = [
            read_project(write_files(tmp_path / side, files))
            for side, files in (("old", old), ("new", new))
        ]
        before, after = (spell(project.table(level)) for project in projects)
        rows = Delta(*projects).pairs(level).old_row.tolist()
        return {
            name: before[row] if row >= 0 else None for name, row in zip(after, rows, strict=True)
        }

    return call


def spell(table):
    names = table["path"] + " " + table["name"]
    return list(names + "(" + table["parameters"] + ")" if "parameters" in table else names)


def test_a_move_is_followed(match):
    found = match({"a.py": LEDGER + PARSER}, {"a.py": PARSER, "books/b.py": LEDGER})
    assert found == {"a.py Parser": "a.py Parser", "books/b.py Ledger": "a.py Ledger"}


def test_a_namespace_change_is_followed_by_every_method(match):
    found = match({"q.h": QUEUE}, {"net/q.h": QUEUE.replace("io", "net")}, "function")
    assert len(found) == 3
    assert all(old == new[4:].replace("net::", "io::") for new, old in found.items())


def test_a_rename_with_a_move_and_an_edit_is_followed(match):
    edited = LEDGER.replace("Ledger", "Book").replace("summarise", "add_up")
    edited += "\n    def audit(self, clerk):\n        return clerk.review(self.journal)\n"
    found = match({"a.py": LEDGER, "p.py": PARSER}, {"b.py": edited})
    assert found == {"b.py Book": "a.py Ledger"}


def test_tiny_methods_and_constructors_follow_their_renamed_class(match):
    found = match({"q.h": QUEUE}, {"f.h": QUEUE.replace("Queue", "Fifo")}, "function")
    assert found["f.h io::Fifo::Fifo()"] == "q.h io::Queue::Queue()"


def test_a_changed_signature_is_followed(match):
    found = match(
        {"a.py": LEDGER}, {"a.py": LEDGER.replace("period)", "period, force)")}, "function"
    )
    assert found["a.py Ledger.close(self, period, force)"] == "a.py Ledger.close(self, period)"


def test_a_copy_is_new_and_the_original_keeps_its_row(match):
    found = match({"b.py": LEDGER}, {"a.py": LEDGER, "b.py": LEDGER + "    limit = 5\n"})
    assert found == {"a.py Ledger": None, "b.py Ledger": "b.py Ledger"}


def test_duplicate_keys_are_told_apart_by_their_code(tmp_path):
    first = "if a:\n    def f():\n        return scan(left, right)\n"
    second = "if b:\n    def f():\n        return fetch(url, timeout, retries)\n"
    versions = first + second, second.replace("retries", "3") + first.replace("left", "0")
    old, new = (
        read_project(write_files(tmp_path / str(at), {"a.py": text}))
        for at, text in enumerate(versions)
    )
    assert Delta(old, new).pairs("function").old_row.tolist() == [1, 0]


@pytest.mark.parametrize("level", ["class", "function"])
def test_small_or_unrelated_rows_are_not_paired(match, level):
    small = "class {}(Exception):\n    def __init__(self):\n        pass\n"
    old = {"a.py": small.format("Timeout") + LEDGER}
    new = {"a.py": small.format("Refused") + PARSER}
    assert set(match(old, new, level).values()) == {None}


def test_files_follow_their_folder(match):
    old = {"a/__init__.py": "\n", "a/ledger.py": LEDGER, "c/__init__.py": "\n"}
    new = {"b/__init__.py": "x = 1\n", "b/book.py": LEDGER, "c/__init__.py": "\n"}
    found = match(old, new, "file")
    assert found["b/book.py b/book.py"] == "a/ledger.py a/ledger.py"
    assert found["b/__init__.py b/__init__.py"] == "a/__init__.py a/__init__.py"


def test_a_side_without_rows(match):
    assert match({"a.py": "x = 1\n"}, {"a.py": PARSER}) == {"a.py Parser": None}


def test_hundreds_of_renames_at_once(match):
    body = "class {name}{n}:\n    def run(self):\n        return {words}\n"

    def project(name):
        words = [" + ".join(f"w{n}_{k}" for k in range(12)) for n in range(300)]
        classes = (body.format(name=name, n=n, words=w) for n, w in enumerate(words))
        return {f"{name}.py": "".join(classes).replace("_0 ", f"_{name} ")}

    found = match(project("Old"), project("New"))
    assert found == {f"New.py New{n}": f"Old.py Old{n}" for n in range(300)}
