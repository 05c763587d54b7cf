"""Each kind of action: when it is advised, and that doing it as written makes it done."""

import json
from textwrap import indent

import msgspec
import pytest

import faultrank

CHECKS = "".join(
    f"if item.{name}:\n    for part in item.{name}:\n"
    f"        if part > {n}:\n            total += part\n"
    for n, name in enumerate(["fees", "taxes"])
)


def tangled(version, name="bill", body=CHECKS):
    return (
        f"def {name}(items, rate):\n    total = {version}\n    for item in items:\n"
        + indent(body, " " * 8)
        + "    if rate:\n        total *= rate\n    audit(total)\n    return total\n"
    )


def live(repo, make, messages=("Add", "Change", "Fix a wrong total")):
    for version, message in enumerate(messages):
        repo.commit(make(version), message, day=repo.day + 10)
    repo.git("tag", "then")


def only(repo, **options):
    (action,) = faultrank.plan(repo.path, **options).actions
    return action


def status(repo, **options):
    return only(repo, since="then", **options).outcome.status


@pytest.fixture
def billing(repo):
    repo.commit({"old.py": tangled(0, "still", CHECKS.replace("part >", "g(part, 1) <") * 2)})
    live(repo, lambda version: {"bill.py": tangled(version)})
    return repo


def test_simplify_names_the_block_and_leaves_still_code_alone(billing):
    action = only(billing)
    assert (action.kind, action.name, action.line, action.end_line) == (
        "simplify",
        "bill",
        4,
        11,
    )
    assert "from 20 to 2" in action.evidence[0]
    assert "takes item and total; returns total; has a complexity of 12" in action.evidence[1]
    assert "1 fix" in action.evidence[2]


def test_an_extraction_is_done_and_its_fixes_are_followed(billing):
    assert status(billing) == "open"
    helper = f"def add(item, total):\n{indent(CHECKS, '    ')}    return total\n"
    rest = tangled(2, body="total = add(item, total)\n")
    billing.commit({"bill.py": helper + rest}, "Extract add", day=60)
    billing.commit({"bill.py": helper.replace("> 0", ">= 0") + rest}, "Fix a crash", day=70)
    outcome = only(billing, since="then").outcome
    assert (outcome.status, outcome.fixes_before, outcome.fixes_after) == ("done", 1, 1)


def test_moving_it_all_under_another_name_is_not_done(billing):
    wrapper = "def bill(items, rate):\n    return inner(items, rate)\n"
    billing.write({"bill.py": wrapper + tangled(2, "inner")})
    assert status(billing) == "open"
    billing.write({"bill.py": None})
    assert status(billing) == "gone"


def test_an_ignore_comment_and_a_path_leave_code_out(billing):
    assert faultrank.plan(billing.path / "old.py").actions == []
    billing.write({"bill.py": "# faultrank: ignore\n" + tangled(2)})
    assert faultrank.plan(billing.path).actions == []


def test_a_long_flat_function_is_cut_into_sections(repo):
    def source(version):
        sections = ["".join(f"  set{n}(item{n}_{k});\n" for k in range(40)) for n in range(6)]
        return {"a.cpp": f"void build() {{\n  go({version});\n\n" + "\n".join(sections) + "}\n"}

    live(repo, source)
    action = only(repo)
    assert [place.end_line - place.line for place in action.places] == [39] * 5
    assert action.evidence[0] == "its lines of code fall from 243 to 48"


def method(name, *lines):
    return f"    def {name}(self, key):\n" + "".join(f"        {line}\n" for line in lines)


def test_split_names_a_group_that_hangs_together(repo):
    cache = "".join(
        method(f"{verb}_cache", *[f"self.cache_{f}.{verb}{n}(key)" for n in range(7) for f in "ab"])
        for verb in ("fill", "drop", "read", "age")
    )
    fields = method("__init__", "self.cache_a = self.cache_b = self.socket = key")

    def server(version, own):
        rest = (method(f"op{n}", *[f"self.socket.op{n}({version})"] * 9) for n in range(26))
        return "class Server:\n" + own + "".join(rest)

    live(repo, lambda version: {"server.py": server(version, fields + cache)})
    action = only(repo)
    assert "the 4 'cache' methods of Server, with 2 fields" in action.advice
    assert [place.name.rpartition(".")[2] for place in action.places][::3] == [
        "fill_cache",
        "age_cache",
    ]
    assert status(repo) == "open"
    own = method("__init__", "self.socket = key", "self.cache = Cache(key)")
    repo.write({"server.py": server(2, own), "cache.py": "class Cache:\n" + fields + cache})
    assert status(repo) == "done"


def loader(name, limit="size"):
    return f"""
def {name}(path, size):
    with open(path) as file:
        header = file.readline().strip().split(",")
        rows = [line.split(",") for line in file if line]
    if len(rows) > {limit}:
        raise ValueError(f"too many rows in {{path}}")
    names = {{at: name.lower() for at, name in enumerate(header)}}
    table = dict.fromkeys(names.values(), 0)
    for row in rows:
        table[names[len(row) - 1]] += sum(map(int, row))
    widest = max(table, key=table.get)
    report(widest, table[widest] / len(rows), path)
    return sorted(table.items())[:size]
"""


@pytest.mark.parametrize("renamed", ["rows", "records"])
def test_merge_tells_of_a_fix_that_reached_one_copy(repo, renamed):
    repo.commit({"a.py": loader("load"), "b.py": loader("read").replace("rows", renamed)})
    fix = repo.commit({"a.py": loader("load", "size + 1")}, "Fix an off-by-one error", day=9)
    repo.git("tag", "then")
    action = only(repo)
    assert (action.kind, [place.path for place in action.places]) == ("merge", ["a.py", "b.py"])
    assert f"{fix[:8]} on 2020-09-22 reached only the first, at line 6" in action.evidence[1]
    assert status(repo) == "open"
    repo.write({"b.py": "def read(path, size):\n    return load(path, size)\n"})
    assert status(repo) == "done"


def parser(version):
    lines = f"    if text == {version}:\n        return {version}\n    return text or {version}\n"
    return {"parser.py": f"def parse(text):\n    text = clean(text)\n{lines}"}


def test_without_coverage_only_names_are_told(repo):
    repo.commit({"tests/test_parser.py": "import parser\n"})
    live(repo, parser)
    action = only(repo)
    assert (action.kind, action.line, action.end_line) == ("test", 3, 5)
    assert "no test file names parse; parser is named in tests/test_parser.py" in action.evidence
    assert status(repo) == "open"
    repo.write({"tests/test_parser.py": "import parser\nassert parser.parse(2) == 2\n"})
    assert status(repo) == "done"
    assert faultrank.plan(repo.path).actions == []


def test_with_coverage_the_fixed_lines_that_never_ran(repo, tmp_path):
    def report(name, *missed, shift=0):
        lines = "".join(f"DA:{n + shift},{int(n not in missed)}\n" for n in range(1, 6))
        (tmp_path / name).write_text(f"SF:parser.py\n{lines}end_of_record\n")
        return tmp_path / name

    live(repo, parser)
    then = report("then.info", 4)
    action = only(repo, coverage=[then])
    assert (action.kind, action.line, action.end_line) == ("test", 4, 4)
    assert "no test runs it, and the fix" in action.evidence[0]
    repo.write({"parser.py": "\n\n" + parser(2)["parser.py"]})
    assert status(repo, coverage_then=then) == "unknown"
    assert status(repo, coverage_then=then, coverage=[report("a.info", 4, shift=2)]) == "open"
    assert status(repo, coverage_then=then, coverage=[report("b.info", 5, shift=2)]) == "done"


def test_share_keeps_names_in_a_field_of_their_own(repo):
    def commit(files, message, day, author):
        repo.commit(files, message, day)
        repo.git("commit", "--quiet", "--amend", "--no-edit", f"--author={author} <{author}@x.org>")

    def ledger(version):
        methods = (method(f"op{n}", f"return key + {n * version}") for n in range(45))
        return {"ledger.py": "class Ledger:\n" + "".join(methods)}

    for version, message in enumerate(["Add", "Change", "Fix a crash", "Fix a leak"]):
        commit(ledger(version), message, version, "Ada")
    commit({"other.py": "x = 1\n"}, "Add", 500, "Bo")
    repo.git("tag", "then")
    action = only(repo)
    assert (action.kind, action.name) == ("share", "Ledger")
    assert [(one.name, one.role) for one in action.people] == [
        ("Ada", "author"),
        ("Bo", "successor"),
    ]
    assert "Ada" not in str([action.advice, action.evidence, action.done_when])
    commit(ledger(5), "Change", 510, "Bo")
    assert status(repo) == "open"
    commit(ledger(6), "Change", 520, "Bo")
    assert status(repo) == "done"


def test_the_command_and_the_function_agree(billing, cli):
    printed = cli("plan", billing, "--format=json", "--since=then").json
    assert printed == json.loads(msgspec.json.encode(faultrank.plan(billing.path, since="then")))
    assert "bill.py:4-11" in cli("plan", billing).out
    assert "OPEN: cognitive complexity 20, now 20" in cli("plan", billing, "--since=then").out
    assert "no revision" in cli("plan", billing, "--since=never").refusal
    assert "add --since" in cli("plan", billing, "--coverage-then=x").refusal


def test_without_history_it_goes_by_size_and_says_so(tmp_path, cli):
    (tmp_path / "bill.py").write_text(tangled(0))
    outcome = cli("plan", tmp_path)
    assert "Extract lines 4-11" in outcome.out
    assert "by size alone" in outcome.err
