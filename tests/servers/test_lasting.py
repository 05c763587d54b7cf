"""What a long life needs, seen from inside."""

import gc
import sqlite3
import sys
from contextlib import closing

import pytest

from faultrank.features.check.checking import Gate
from faultrank.features.explain import explain
from faultrank.workspace.fresh import Fresh
from faultrank_extractor import cache_folder
from support import sample_project, write_files
from support.hook import function


@pytest.mark.parametrize(("command", "library"), [("lsp", "pygls"), ("mcp", "mcp")])
def test_without_its_extra_a_command_says_how_to_get_it(cli, monkeypatch, command, library):
    monkeypatch.setitem(sys.modules, library, None)
    assert cli(command).refusal.endswith(f"install faultrank with its [{command}] extra")


def test_a_plain_folder_is_read_once_until_it_changes(tmp_path):
    with closing(Fresh(write_files(tmp_path, sample_project()), {})) as fresh:
        revision = fresh.workspace().now()
        assert explain(fresh.workspace(), "Part12").explanation.rank == 1
        assert fresh.workspace().now() is revision
        write_files(tmp_path, {"app/part12.py": None})
        assert explain(fresh.workspace(), "Part11").explanation.rank == 1


def test_unsaved_text_stays_neither_in_memory_nor_in_the_cache(lived):
    def after_edits(first, last):
        for n in range(first, last):
            assert gate.working_tree(edits={"app/new.py": function(f"f{n}", 40).encode()}).findings
        fresh.rest()
        gc.collect()
        with closing(sqlite3.connect(next(cache_folder().glob("*.sqlite3")))) as cache:
            return cache.execute("SELECT count(*) FROM entries").fetchone()[
                0
            ], sys.getallocatedblocks()

    with closing(Fresh(lived.path, {}, watches_files=False)) as fresh:
        gate = fresh.workspace().once(Gate)
        (entries, blocks), (later_entries, later_blocks) = after_edits(0, 20), after_edits(20, 40)
    assert later_entries == entries > 0
    assert later_blocks - blocks < 200
