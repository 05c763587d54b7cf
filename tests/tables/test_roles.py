import numpy as np
import pytest

from faultrank import TableError
from faultrank.study.tables.roles import Choices
from faultrank.study.tables.table import load_table
from support.tables import expected, needs_data, public_paths, sample_frame

FRAME = sample_frame()
METRICS = ["loc", "wmc", "cbo", "effort"]
NOISE = np.random.default_rng(1).integers(0, 500, len(FRAME))
DEFECTIVE = FRAME["bug"] > 0


def with_column(name, values=NOISE):
    frame = FRAME.copy()
    frame.insert(1, name, values)
    return frame


@pytest.mark.parametrize(
    "heading",
    [
        *("version", "Release", "line", "Line Number", "startLine", "end_line", "lineno", "row"),
        *("id", "module_id", "FileID", "#", "No.", "Unnamed: 0", "year", "rank", "risk"),
        *("defect_num", "majorBugs", "NONTRIVIALBUGS", "bug density", "post_release_defects"),
    ],
)
def test_these_never_reach_a_predictor(heading):
    assert load_table(with_column(heading)).metric_names == METRICS


@pytest.mark.parametrize(
    "heading",
    [
        *(
            "lines",
            "CountLine",
            "h_bugs",
            "HALSTEAD_ERROR_EST",
            "Halstead delivered bugs",
            "fan_in",
        ),
        *(
            "numberOfVersionsUntil:",
            "numberOfFixesUntil:",
            "previous_bugs",
            "default_args",
            "#methods",
        ),
        *("debug_calls", "prefixes", "commits per release", "n", "v", "b", "parameters", "行数"),
    ],
)
def test_these_are_metrics(heading):
    assert load_table(with_column(heading)).metric_names == [heading, *METRICS]


@pytest.mark.parametrize(
    "values",
    [
        np.arange(len(FRAME)),
        np.random.default_rng(0).permutation(len(FRAME)) + 1,
        FRAME["bug"] * 2.5,
        (~DEFECTIVE).astype(int),
        (NOISE + 1.0) * DEFECTIVE.where(DEFECTIVE),
    ],
    ids=["row number", "shuffled row number", "scaled label", "opposite", "only where defective"],
)
def test_values_betray_a_column_whatever_its_heading(values):
    assert load_table(with_column("x", np.asarray(values, dtype=float))).metric_names == METRICS


@pytest.mark.parametrize(
    ("heading", "yes", "no"),
    [
        ("Defective", "Y", "N"),
        ("isDefective", "buggy", "clean"),
        ("problems", "YES", "no"),
        ("defects", True, False),
        ("number of bugs", 3, 0),
        ("fixes", 2.0, 0.0),
        ("class", 1, -1),
        ("state", "buggy", "clean"),
        ("label", "b'true'", "b'false'"),
    ],
)
def test_labels_as_people_write_them(heading, yes, no):
    table = load_table(FRAME.drop(columns="bug").assign(**{heading: np.where(DEFECTIVE, yes, no)}))
    assert table.metric_names == METRICS
    assert table.labels().tolist() == DEFECTIVE.tolist()


def test_a_last_column_of_two_values_is_held_back_but_not_trusted():
    frame = FRAME.drop(columns="bug").assign(Fehler=DEFECTIVE.astype(int))
    assert load_table(frame).metric_names == METRICS
    with pytest.raises(TableError, match="'Fehler' may be the label"):
        load_table(frame).labels()
    assert load_table(frame, Choices(label="fehler")).labels().tolist() == DEFECTIVE.tolist()


def test_a_label_column_of_names_is_a_name():
    table = load_table(FRAME.rename(columns={"name": "label"}))
    assert [column.name for column in table.roles.names] == ["label"]
    assert table.labels().tolist() == DEFECTIVE.tolist()


def test_an_unknown_verdict_needs_explaining():
    frame = FRAME.assign(bug=np.where(DEFECTIVE, "ja", "nein"))
    with pytest.raises(TableError, match="row 1, column 'bug': cannot tell whether"):
        load_table(frame).labels()
    assert load_table(frame, Choices(defective="Ja")).labels().tolist() == DEFECTIVE.tolist()


def test_two_labels_that_disagree_need_a_choice():
    frame = with_column("defects", NOISE % 2)
    with pytest.raises(TableError, match="disagrees with 'defects'"):
        load_table(frame).labels()
    table = load_table(frame, Choices(label="bug"))
    assert (table.metric_names, table.labels().tolist()) == (METRICS, DEFECTIVE.tolist())


def test_options_override_the_roles():
    frame = with_column("version")
    assert load_table(frame, Choices(names=["WMC"], ignore=["cbo"])).metric_names == [
        "loc",
        "effort",
    ]
    table = load_table(frame, Choices(metrics=["version", "cbo"], size="effort"))
    assert (table.metric_names, table.roles.size.name) == (["version", "cbo"], "effort")
    assert load_table(frame, Choices(label="cbo")).metric_names == ["loc", "wmc", "effort"]


def test_options_are_checked():
    with pytest.raises(TableError, match="no column 'efort'; is it 'effort'"):
        load_table(FRAME, Choices(ignore=["efort"]))
    with pytest.raises(TableError, match="the label 'bug' cannot be a metric"):
        load_table(FRAME, Choices(metrics=["loc", "bug"]))


@needs_data
def test_all_98_public_tables_load_with_their_label_and_no_leak():
    known = expected("reproduced_benchmark").groupby("dataset").first()
    paths = public_paths()
    assert len(paths) == 98
    for name, path in paths.items():
        table = load_table(path)
        labels = table.labels()
        assert (len(labels), labels.sum()) == (known["n"][name], known["n_defective"][name])
        others = [column.name for column in table.sheet.columns]
        others = {name.lower() for name in others if name not in table.metric_names}
        others.remove(table.roles.label.name.lower())
        assert others == {
            "promise": {"name", "version"} | ({"name_2"} & others),
            "aeeem": {
                "classname",
                "nontrivialbugs",
                "majorbugs",
                "criticalbugs",
                "highprioritybugs",
            },
        }.get(path.parent.name, {"defect_num"} if name == "eclipse34_debug" else set())
