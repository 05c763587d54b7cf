"""Each command and its function give the same rows and the same notes."""

import io

import pandas as pd
import pytest

import faultrank
from support.tables import sample_frame, saved


@pytest.mark.parametrize(
    ("name", "options", "keywords"),
    [
        ("predict", [], {}),
        ("predict", ["--cutoff=70", "--ignore=cbo"], {"cutoff": 70, "ignore": "cbo"}),
        ("evaluate", [], {}),
        ("evaluate", ["--methods=ldc", "--folds=2"], {"methods": "ldc", "folds": 2}),
        ("separability", ["--folds=3", "--metrics=loc"], {"folds": 3, "metrics": "loc"}),
    ],
)
def test_the_command_and_the_function_agree(cli, tmp_path, name, options, keywords):
    path = saved(tmp_path, sample_frame())
    outcome = cli(name, path, *options, "--format=csv")
    result = getattr(faultrank, name)(path, **keywords)
    printed, returned = (
        pd.read_csv(io.StringIO(text)) for text in (outcome.out, result.to_csv(index=False))
    )
    pd.testing.assert_frame_equal(printed, returned)
    notes = result.attrs["notes"]
    assert outcome.err.splitlines()[: len(notes)] == notes
