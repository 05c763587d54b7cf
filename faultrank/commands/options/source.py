"""Options of the commands that read source. Each reaches its command under its setting's name.

An option that was not given is None or empty, so that the settings file can speak.
"""

from typing import Any

import click

from faultrank.commands.options.numbers import Integer
from faultrank.commands.options.output import Callback, Decorator
from faultrank.workspace.settings import RANKERS
from faultrank_extractor import LEVELS


def together(*decorators: Decorator) -> Decorator:
    def decorate(callback: Callback) -> Callback:
        for decorator in reversed(decorators):
            callback = decorator(callback)
        return callback

    return decorate


def _switch_off(setting: str, help_text: str) -> Decorator:
    def off_or_unset(ctx: click.Context, option: click.Parameter, is_given: bool) -> bool | None:
        return False if is_given else None

    flag = "--no-" + setting.replace("_", "-")
    return click.option(flag, setting, is_flag=True, callback=off_or_unset, help=help_text)


def _choice(choices: tuple[str, ...]) -> click.Choice[Any]:
    return click.Choice(choices, case_sensitive=False)


paths_argument = click.argument("paths", nargs=-1, metavar="[PATH]...")
rev_option = click.option("--rev", metavar="REV", help="Read this revision, not the working tree.")
compile_commands_option = click.option(
    "--compile-commands",
    metavar="PATH",
    help="Resolve C++ names with libclang, given compile_commands.json or its folder.",
)
coverage_option = click.option(
    "--coverage",
    metavar="FILE",
    multiple=True,
    help="Which lines the tests run: Cobertura XML, LCOV or coverage.py's JSON.",
)
level_option = click.option("--level", type=_choice(LEVELS), help="[default: class]")

history_option = _switch_off("history", "Rank by the code alone, not by recent commits too.")

predicting_options = together(
    click.option("--predictor", type=_choice(RANKERS), help="[default: consensus]"),
    click.option(
        "--train", metavar="TABLE", help="Labels for kdc, such as `backtest --export` writes."
    ),
    click.option(
        "--cutoff",
        type=Integer(10, 90),
        metavar="Q",
        help="The percentile that CLA and CLAMI take as a threshold.  [default: 50]",
    ),
)
ranking_options = together(predicting_options, history_option)

fix_rule_options = together(
    click.option("--fix-pattern", metavar="REGEX", help="What marks a message or a note as a fix."),
    click.option(
        "--not-fix-pattern", metavar="REGEX", help="What rules a subject or a sentence out."
    ),
)
fix_source_options = together(
    click.option(
        "--fixes",
        metavar="commits|notes|FILE",
        help="Find fixes in commit messages, in release notes or in your list.  [default: commits]",
    ),
    click.option(
        "--fix-days", type=int, metavar="N", help="Count fixes for this long.  [default: 365]"
    ),
    fix_rule_options,
    click.option(
        "--notes",
        metavar="PATTERN",
        multiple=True,
        help="The files of release notes; implies --fixes notes.  [default: the usual names]",
    ),
)
reading_options = together(
    click.option(
        "--language",
        metavar="NAME",
        multiple=True,
        help="Such as java, c#, js, ts, go, rust, or all.  [default: cpp,python, if it has them]",
    ),
    click.option("--include", metavar="PATTERN", multiple=True, help="Read only these paths."),
    click.option("--exclude", metavar="PATTERN", multiple=True, help="Leave these paths out."),
    _switch_off("default_excludes", "Also read tests, examples, vendored and generated files."),
    click.option("-j", "--jobs", type=int, metavar="N", help="Processes.  [default: one a core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster."),
    _switch_off("cache", "Neither read nor write the cache."),
)
