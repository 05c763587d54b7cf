import pytest

import faultrank


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("faultrank.toml", 'top = 2\nexclude = ["part12.py"]'),
        ("faultrank.toml", '\ufeff[tool.faultrank]\r\ntop = 2\r\nexclude = "part12.py"'),
        ("pyproject.toml", '[tool.other]\nx = 1\n[tool.faultrank]\ntop = 2\nexclude = ["part12*"]'),
    ],
)
def test_settings_apply_below_their_folder_and_options_win(project, cli, name, text):
    project.write({name: text})
    rank = ("rank", project.path / "app", "--format=csv")
    assert cli(*rank).column("name") == ["Part11", "Part10"]
    assert cli(*rank, "--top=1", "--exclude=part11.py").column("name") == ["Part10"]


def test_switches_that_are_not_given_leave_the_settings_alone(project, cli):
    project.write({"faultrank.toml": "default-excludes = false", "tests/a.py": "x = 1"})
    assert "Read 13 files." in cli("metrics", project).err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exlude = []", "unknown setting 'exlude': did you mean exclude?"),
        ('top = "many"', "top cannot be 'many'"),
        ("cutoff = 5", "cutoff cannot be 5"),
        ('language = ["klingon"]', "unknown language 'klingon'"),
        ("top = ", "cannot read"),
    ],
)
def test_bad_setting_is_refused_by_name(project, cli, text, cause):
    project.write({"faultrank.toml": text})
    refusal = cli("rank", project).refusal
    assert cause in refusal
    assert "faultrank.toml" in refusal


def test_other_tools_mistakes_are_ignored(project, cli):
    project.write({"pyproject.toml": "[tool.other\n"})
    assert cli("rank", project).code == 0


def test_api_options_are_checked_like_settings(project):
    with pytest.raises(faultrank.InputError, match="unknown option 'levle'"):
        faultrank.metrics(project.path, levle="file")
