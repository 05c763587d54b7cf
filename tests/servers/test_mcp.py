import json

import pytest

from support import python_class, write_files
from support.hook import function
from support.servers import agent_for, with_past

SECRET = {"secret.py": python_class("Secret", 30, 30)}
LCOV = "SF:{}\nDA:1,1\nDA:2,0\nend_of_record\n"


@pytest.fixture(scope="module")
def running(lasting):
    with agent_for(lasting.path) as agent:
        yield agent


@pytest.fixture
def agent(running, lasting):
    """Its repository is `lasting`, which is put back as it was."""
    head = lasting.git("rev-parse", "HEAD")
    yield running
    lasting.git("checkout", "--quiet", "--force", "-B", "main", head)
    lasting.git("clean", "--quiet", "-fdx")


def names(result):
    return [row["name"] for row in result["rows"]]


def test_tools_are_typed_and_read_only(agent):
    tools = agent.portal.call(agent.client.list_tools).tools
    assert [tool.name for tool in tools] == ["rank", "explain", "log", "review", "plan", "check"]
    for tool in tools:
        assert tool.annotations.read_only_hint
        assert "next_offset" in tool.output_schema["properties"]


def test_answers_are_those_of_the_commands(agent, lasting, cli):
    def printed(*arguments):
        return cli(*arguments, "--format=json").json

    assert (
        names(agent("rank"))
        == [r["name"] for r in printed("rank", lasting)][: len(names(agent("rank")))]
    )
    assert names(agent("rank", path="app/tangle.py")) == ["tangle"]
    assert agent("rank", level="file")["level"] == "file"
    found, known = agent("explain", name="tangle"), printed("explain", "tangle", lasting)
    assert all(found[key] == known[key] for key in ("rank", "chance", "reasons", "past_fixes"))
    assert [fix["subject"] for fix in found["fixes"]] == [f"Fix knot {n}" for n in (3, 2, 1)]
    assert agent("log", name="tangle", fixes=True)["commits"] == found["fixes"]
    assert agent("log", since="HEAD~2")["commit_count"] == 2
    twin = function("tangle", 63).replace("def tangle", "def twin")
    for n in range(2):
        lasting.commit({"app/twin.py": twin.replace("return value", f"return {n}")})
    actions = agent("plan")["actions"]
    assert actions
    assert actions == printed("plan", lasting)["actions"]
    lasting.write({"app/new.py": function("grown", 40)})
    (finding,), (row,) = agent("check")["findings"], printed("check", lasting)
    assert finding.items() <= row.items()
    reviewed = agent("review")
    assert reviewed["findings"] == [finding]
    assert reviewed["definitions"] == printed("review", lasting)["definitions"]
    lasting.commit()
    assert agent("check")["passed"]
    assert agent("check", from_ref="HEAD~1")["findings"] == [finding]


def test_pages_are_small_and_leave_nothing_out(agent, lasting):
    long = "Fix " + "長い話" * 5000
    lasting.commit({"app/tangle.py": function("tangle", 70)}, long)
    (commit, *_) = agent("log")["commits"]
    assert commit["subject"] == long[:169] + "..."
    seen, offset = [], 0
    while offset is not None:
        result = agent.call("rank", level="function", offset=offset)
        assert len(result.content[0].text.encode()) < 4400
        page = result.structured_content
        seen += page["rows"]
        assert page["left_out"].get("rows", 0) == page["out_of"] - len(seen)
        offset = page["next_offset"]
    assert [row["rank"] for row in seen] == list(range(1, 134))
    assert agent("rank", level="function", max_tokens=50_000)["rows"] == seen


def test_no_answer_is_stale(agent, lasting):
    assert "Secret" not in names(agent("rank"))
    lasting.write(SECRET)
    assert agent("explain", name="Secret")["metrics"]["wmc"] == 930
    lasting.write({"secret.py": SECRET["secret.py"].replace("Secret", "Sacred")})
    assert "no class" in agent.refusal("explain", name="Secret")
    lasting.commit(message="Fix what is sacred")
    assert agent("explain", name="Sacred")["own_commits"] == 1
    lasting.write({".gitignore": "*.info\nfaultrank.toml\n", "lcov.info": LCOV.format("a")})
    assert agent("explain", name="tangle")["coverage"] is None
    lasting.write({"faultrank.toml": 'coverage = "lcov.info"\nexclude = "secret.py"\n'})
    assert "Sacred" not in names(agent("rank"))
    lasting.write({"lcov.info": LCOV.format("app/tangle.py")})
    assert agent("explain", name="tangle")["coverage"] is not None
    lasting.git("checkout", "--quiet", "HEAD~2")
    assert agent("explain", name="tangle")["past_fixes"] == 2


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("rank", {"path": "nowhere"}, "no such file or folder"),
        ("rank", {"path": "a\0"}, "should match pattern"),
        ("rank", {"offset": -1}, "greater than or equal to 0"),
        ("explain", {"name": "step0"}, "is ambiguous"),
        ("log", {"since": "--output=x"}, "is no revision"),
        ("check", {"from_ref": "HEAD:../app"}, "unknown revision"),
        ("check", {"to_ref": "HEAD"}, "needs --from-ref"),
    ],
)
def test_bad_input_is_refused_with_its_cause(agent, tool, arguments, cause):
    assert cause in agent.refusal(tool, **arguments)


def test_nothing_leads_outside_the_folder(agent, lasting, tmp_path):
    outside = write_files(tmp_path, SECRET | {"lcov.info": "", "mine.toml": "top = 1\n"})
    lasting.commit({"inner/secret.py": "x = 1\n"})
    (lasting.path / "inner/secret.py").unlink()
    (lasting.path / "inner").rmdir()
    (lasting.path / "inner").symlink_to(outside)
    (lasting.path / "link.py").symlink_to(outside / "secret.py")
    for path in ("..", "app/../..", str(outside), "inner", "link.py", "inner/absent"):
        assert "leads outside" in agent.refusal("rank", path=path)
    assert "no class" in agent.refusal("explain", name="Secret")
    assert agent("check")["findings"] == agent("review")["definitions"] == []
    for setting in (f'coverage = "{outside}/lcov.info"', 'train = "inner/labels.csv"'):
        lasting.write({"faultrank.toml": setting})
        assert "leads outside" in agent.refusal("rank")
    lasting.write({"faultrank.toml": None, "app/new.py": function("grown", 40)})
    (lasting.path / "app/faultrank.toml").symlink_to(outside / "mine.toml")
    assert "leads outside" in agent.refusal("check")
    assert "leads outside" in agent.refusal("rank", path="app")


def test_a_subfolder_is_all_that_is_known_of_its_repository(repo, cli):
    with_past(repo, "[a]pkg/")
    repo.commit(SECRET | {"faultrank.toml": "exclude = 'tangle.py'"}, "Fix the secret")
    notes = {"CHANGELOG.md": "## Fixed\n- The secret leak\n"}
    repo.commit(notes | {"[a]pkg/app/tangle.py": function("tangle", 64)}, "Go on")
    assert cli("log", "--path", repo, "--format=csv").column("fix")[0] == "1"  # and is now cached
    repo.write({"secret2.py": function("secret", 80), "apkg/secret.py": function("secret", 80)})
    with agent_for(repo.path / "[a]pkg") as agent:
        answers = [
            agent("rank"),
            agent("rank", path="app"),
            agent("rank", path="[a]pkg/app"),
            agent("explain", name="tangle"),
            agent("log"),
            agent("plan", since="HEAD~1"),
            agent("check"),
            agent("review", from_ref="HEAD~3"),
            agent("check", from_ref="HEAD~3"),
        ]
        assert "leads outside" in agent.refusal("log", path="../secret.py")
    assert "secret" not in json.dumps(answers).lower().replace(str(repo).lower(), "")
    assert [answer["out_of"] for answer in answers[:3]] == [31] * 3
    assert answers[3]["past_fixes"] == 3
