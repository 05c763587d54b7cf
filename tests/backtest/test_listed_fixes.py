import pytest

from support.backtest import change, fixes_of


@pytest.fixture
def listing(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "fixes.csv").write_bytes(text.encode(encoding))
        return tmp_path / "fixes.csv"

    return write


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("release,class\nv1.0,Part01\nv1.0,Part01\nv1.0,Part02\n", "utf-8"),
        (
            "Class Name;Version;Bugs\r\nPart01;1.0;2\r\n\r\nPart02;1.0;1\r\nPart03;1.0;0\r\n",
            "utf-16",
        ),
        ("name\ttag\tfixes\napp.part01.Part01\tv1.0\t2\n Part02 \tv1.0\t\n", "utf-8-sig"),
        (
            "class,date\nPart01,2020-10-01\nPart01,2021/09/01\nPart02,2021-01-05 10:00\n"
            "Part03,2020-09-01\nPart04,2021-10-01\n",
            "utf-8",
        ),
    ],
)
def test_classes_by_release_or_date(released, listing, text, encoding):
    assert fixes_of(released, fixes=listing(text, encoding)) == {"Part01": 2, "Part02": 1}


def test_commits_whatever_their_messages(released, listing):
    plain = change(released, [1], "Look again")
    change(released, [2], "Fix something that the list leaves out")
    released.git("switch", "--quiet", "--create", "topic")
    change(released, [3], "Try")
    released.git("switch", "--quiet", "main")
    released.git("merge", "--quiet", "--no-ff", "--message", "Merge", "topic")
    merge = released.git("rev-parse", "HEAD")
    fixes = listing(f"Fixes by class\n\nSHA,Name,Date\n{plain[:9]},Ann,1 May\n{merge},Bo,2 May\n")
    assert fixes_of(released, fixes=fixes) == {"Part01": 1, "Part03": 1}


def test_what_matches_nothing_is_named(released, listing, cli):
    fixes = listing("release,class,commit\nv1.0,Part01,\nv1.0,Nothing,\n,,abcdef123\n")
    outcome = cli("backtest", released, "--fixes", fixes)
    assert "matching no class: Nothing" in outcome.err
    assert "no such commit: abcdef123" in outcome.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ticket,owner\n1,ann\n", "a column `commit`, or a column `class`"),
        ("class,fixes\nPart01,1\n", "line 2: Part01 needs a `release` or a `date`"),
        ("class,date\nPart01,03/04/2021\n", "line 2: write the date '03/04/2021' as YYYY-MM-DD"),
        ("class,release\nPart01,v9\n", "line 2: no release is 'v9'"),
    ],
)
def test_a_list_that_cannot_be_used(released, listing, cli, text, cause):
    assert cause in cli("backtest", released, "--fixes", listing(text)).refusal
