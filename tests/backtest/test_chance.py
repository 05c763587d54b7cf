import numpy as np
import pytest

import faultrank
from faultrank.features.backtest.calibration import Band, bands_of
from support import python_class
from support.backtest import change


@pytest.fixture
def seasoned(project):
    """Part05 is fixed four times in the year before v1.0, and Part08 twice."""
    for month, number in enumerate([5, 8, 5, 5, 8, 5], 1):
        change(project, [number], day=60 * month)
    project.git("tag", "v1.0")
    return project


@pytest.mark.parametrize("level", ["class", "function", "file"])
def test_past_fixes_raise_the_chance(seasoned, level):
    ranked = faultrank.rank(seasoned.path, level=level).sort_values("chance", ascending=False)
    assert ranked.past_fixes[:2].tolist() == [4, 2]
    assert ranked.chance.between(0, 1, inclusive="neither").all()
    assert 1 < ranked.chance.sum() < 6  # no more rows can be expected than fixes come in a year


def test_chances_fade_when_fixes_stop(seasoned):
    before = faultrank.rank(seasoned.path).chance.sum()
    change(seasoned, [1], "Add an option", day=1000)
    assert faultrank.rank(seasoned.path).chance.sum() < before / 4


def why_no_chance(cli, project):
    outcome = cli("rank", project, "--format", "csv")
    assert set(outcome.column("chance")) == {""}
    return " ".join(outcome.err.split())


def test_no_chance_in_a_young_project(project, cli):
    for day in range(1, 7):
        change(project, [day], day=day)
    assert "under half a year old" in why_no_chance(cli, project)


def test_no_chance_from_a_few_fixes(project, cli):
    change(project, [1], day=400)
    assert "fewer than 5 commits" in why_no_chance(cli, project)


def test_no_chance_from_bulk_imports(repo, cli):
    for year in (1, 2):
        files = {f"p{n}.py": python_class(f"P{n}", year) for n in range(101)}
        repo.commit(files, "Import a release with bug fixes", day=365 * year)
    assert "bulk imports" in why_no_chance(cli, repo)


def test_no_chance_in_a_shallow_clone(seasoned, cli, tmp_path):
    assert "shallow" in why_no_chance(cli, seasoned.clone(tmp_path / "clone", "--depth=6"))


def test_bands_hold_their_lower_edge_and_no_unknown_chance():
    chance, fixes = np.array([0.0, 0.1, 0.2, 0.5, 1.0, np.nan]), np.array([0, 3, 0, 1, 1, 1])
    assert bands_of(chance, fixes) == [
        Band(0.0, 0.1, rows=1, fixed=0, said=0.0, happened=0.0),
        Band(0.1, 0.3, rows=2, fixed=1, said=0.15, happened=0.5),
        Band(0.5, 1.0, rows=2, fixed=2, said=0.75, happened=1.0),
    ]


def test_a_backtest_shows_and_exports_what_was_said_and_what_happened(seasoned, cli, tmp_path):
    said = faultrank.rank(seasoned.path).chance
    change(seasoned, [5, 12], day=400)
    seasoned.commit(day=800)
    result = faultrank.backtest(seasoned.path)
    assert result.labelled.chance.tolist() == said.tolist()
    assert result.calibration[["rows", "fixed"]].sum().tolist() == [12, 2]

    export, top = tmp_path / "fixes.csv", result.bands[-1]
    lines = [
        line.split() for line in cli("backtest", seasoned, "--export", export).out.splitlines()
    ]
    assert [
        "50-100%",
        *map(str, (top.rows, top.fixed)),
        f"{top.said:.0%}",
        f"{top.happened:.0%}",
    ] in lines
    headings = export.read_text().splitlines()[0]
    assert ",reasons,fixes," in headings
    assert headings.endswith(",full_year")


@pytest.mark.parametrize(("last_day", "fix_days"), [(700, 365), (800, 180)])
def test_only_a_full_year_is_held_against_a_chance(seasoned, cli, last_day, fix_days):
    change(seasoned, [5], day=last_day)
    result = faultrank.backtest(seasoned.path, fix_days=fix_days)
    assert result.calibration.empty
    assert not result.labelled.full_year.any()
    assert "No chance to check" in cli("backtest", seasoned, "--fix-days", fix_days).out
