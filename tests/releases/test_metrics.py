import gc
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import faultrank
from faultrank_extractor import ReleaseChoice
from faultrank_extractor.git.tags import find_releases
from faultrank_extractor.languages.catalogue import Language
from faultrank_extractor.model.units import UnitTable
from faultrank_extractor.releases import series
from faultrank_extractor.running.cache import Cache
from faultrank_extractor.running.pool import Pool
from faultrank_extractor.running.reader import Reader
from faultrank_extractor.sources.location import locate
from faultrank_extractor.sources.selection import Rules

TAGS = ["v1.9", "v1.10", "v2.0"]
CSV = ("--format", "csv")


@pytest.mark.parametrize("level", ["class", "function", "file"])
def test_the_rows_are_those_of_each_revision_cold_and_warm(cli, released, level):
    expected = [
        {"release": tag, **row}
        for tag in TAGS
        for row in cli("metrics", released, "--rev", tag, "--level", level, "--no-cache", *CSV).rows
    ]
    for _ in ("cold", "warm"):
        assert cli("metrics", released, "--releases", "--level", level, *CSV).rows == expected


def test_cached_tables_do_not_leak_between_settings(cli, released):
    cli("metrics", released, "--releases", *CSV)
    for narrowed in ([released, "--exclude", "app"], [released.path / "books"]):
        outcome = cli("metrics", *narrowed, "--releases", *CSV)
        assert outcome.column("name") == ["Book", "Book"]
        assert "Skipped for want of source files: v1.9" in outcome.err


def test_common_follows_renames_and_numbers_the_rows(cli, released):
    rows = cli("metrics", released, "--releases", "--common", *CSV).rows
    assert len(rows) == 3 * 12
    assert not {"Part02", "Late"} & {row["name"] for row in rows}
    (ledger,) = (row["id"] for row in rows if row["name"] == "Ledger")
    assert [row["name"] for row in rows if row["id"] == ledger] == ["Ledger", "Book", "Book"]


def test_every_format_holds_the_same_rows(cli, released, tmp_path):
    frame = faultrank.metrics(released.path, releases=True, last=2)
    assert list(frame["release"].unique()) == TAGS[1:]
    for name in ("all.parquet", "all.json", "all.txt"):
        assert cli("metrics", released, "--last", 2, "-o", tmp_path / name).code == 0
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "all.parquet"), frame)
    assert json.loads((tmp_path / "all.json").read_text()) == frame.to_dict("records")
    assert (tmp_path / "all.txt").read_text().count(",python,") == len(frame)


def test_linked_releases_do_not_pile_up(cli, repo):
    for number in range(5):
        repo.commit({"a.h": f"namespace n {{ struct A {{}}; struct B : A {{ int b{number}; }}; }}"})
        repo.git("tag", f"v{number}")
    gc.collect()
    gc.disable()
    try:
        assert len(cli("metrics", repo, "--releases", *CSV).rows) == 10
        assert sum(type(kept) is UnitTable for kept in gc.get_objects()) <= 1
    finally:
        gc.enable()


class Courier(ThreadPoolExecutor):
    """Pickles each task, as a cluster would, and keeps it."""

    def __init__(self):
        super().__init__(2)
        self.tasks = []

    def submit(self, *task):
        self.tasks.append(pickle.loads(pickle.dumps(task)))
        return super().submit(*self.tasks[-1])


def test_any_executor_links_releases_and_parses_each_blob_once(released, monkeypatch):
    monkeypatch.setattr(series, "_FACT_BYTES_WORTH_SENDING", 0)
    location = locate(released.path)
    releases = find_releases(location.repository, ReleaseChoice()).releases
    with Courier() as courier:
        reader = Reader(Cache(None), Pool(2, courier))
        measured = list(
            series.Series(location, Rules(["python"]), "class", reader).measure(releases)
        )
    assert [(r.tag, m.totals["classes"]) for r, m in measured] == list(
        zip(TAGS, [13, 12, 13], strict=True)
    )
    parsed = [source for task in courier.tasks if task[0] is Language.read for source in task[3]]
    assert len(parsed) == len(set(parsed)) == 13 + 1 + 2
    assert sum(task[0] is series.measure for task in courier.tasks) == 2


def test_an_interrupted_run_keeps_the_old_file_and_resumes(cli, released, tmp_path, monkeypatch):
    output = tmp_path / "all.csv"
    output.write_text("last night's")
    measure, linked = series.measure, []

    def interrupt_the_third(*task):
        linked.append(task)
        if len(linked) == 3:
            raise KeyboardInterrupt
        return measure(*task)

    monkeypatch.setattr(series, "measure", interrupt_the_third)
    with pytest.raises(KeyboardInterrupt):
        cli("metrics", released, "--releases", "-o", output)
    assert output.read_text() == "last night's"
    assert cli("metrics", released, "--releases", "-o", output).code == 0
    assert len(linked) == 4
    assert output.read_text() == cli("metrics", released, "--releases", "--no-cache", *CSV).out


def test_choosing_releases_in_python_implies_reading_them(released):
    assert set(faultrank.metrics(released.path, last=2).release) == {"v1.10", "v2.0"}
