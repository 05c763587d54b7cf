"""Small C++ projects with a compilation database."""

import json

from support import write_files


def write_database(folder, units, flags=""):
    """Paths are relative to the build folder, as Meson and Bear write them."""
    entries = [
        {"directory": ".", "file": f"../{unit}", "command": f"c++ {flags} -c ../{unit}"}
        for unit in units
    ]
    write_files(folder, {"build/compile_commands.json": json.dumps(entries)})


def write_project(folder, files, flags=""):
    write_files(folder, files)
    write_database(folder, [name for name in files if name.endswith((".cc", ".c"))], flags)
    return folder


def exact_metrics(cli, folder, *options):
    return cli("metrics", folder, "--compile-commands", folder / "build", "--format=csv", *options)


def pick(outcome, *columns):
    """The values of some columns, by the row's name."""
    values = {}
    for row in outcome.rows:
        assert row["name"] not in values
        found = [int(row[column]) if row[column].isdigit() else row[column] for column in columns]
        values[row["name"]] = tuple(found) if len(found) > 1 else found[0]
    return values
