"""The `faultrank` command: its list of subcommands, and the boundary where errors become exits."""

import os
import sys
from importlib import import_module

import click

from faultrank.output.files import forget_files
from faultrank.output.terminal import note
from faultrank_extractor import InputError
from faultrank_predictor.errors import TableError

# Each name is a module of faultrank.commands. The summaries stand here so that `--help` has
# nothing to import.
COMMANDS = {
    "rank": "List the classes most likely to need a bug fix, and why.",
    "explain": "Show what lies behind one class's rank.",
    "plan": "List the few things to do that buy most for the least work.",
    "copies": "List the functions that are copies of each other.",
    "log": "List the commits and fixes of the project, or of one definition.",
    "metrics": "Measure every class, function or file.",
    "files": "List the source files, and why any is left out.",
    "review": "Show what to read first in a change, and what it may lack.",
    "check": "Stop a change that makes code one of the project's most complex.",
    "init": "Run that check before each commit.",
    "backtest": "See whether the ranking would have foretold past bug fixes.",
    "diff": "Show what got worse or better between two revisions.",
    "trend": "Follow the project or one class over its releases.",
    "report": "Write a page that shows where the risk is and what changed.",
    "predict": "Rank the rows of any metric table.",
    "evaluate": "Compare predictors on labelled tables.",
    "separability": "See how far a table's defective and clean rows lie apart.",
    "lsp": "Show risk and the check's findings in an editor.",
    "mcp": "Answer a coding agent's questions about a folder.",
    "cache": "Show or clear the cache.",
}

EXIT_BAD_INPUT = 2
EXIT_CRASHED = 3  # not Python's own 1, which says that `check` found something
EXIT_PIPE_CLOSED = 141


class LazyGroup(click.Group):
    """Imports a subcommand only when it is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"faultrank.commands.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-"):
            from difflib import get_close_matches

            close = get_close_matches(args[0], COMMANDS, n=1)
            hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(COMMANDS)}"
            ctx.fail(f"unknown command {args[0]!r}: {hint}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="faultrank", message="faultrank %(version)s")
def cli() -> None:
    """Find the classes most likely to need a bug fix, from a git checkout alone."""


def run(arguments: list[str]) -> int:
    """Run one command line and return its exit code."""
    try:
        with cli.make_context("faultrank", arguments or ["--help"]) as context:
            cli.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        return _refuse(error.format_message())
    except (InputError, TableError) as error:
        return _refuse(str(error))
    except BrokenPipeError:
        # Python flushes standard output as it exits, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_PIPE_CLOSED
    except OSError as error:  # such as a full disk, or no folder for temporary files
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    finally:
        forget_files()
    return 0


def _refuse(message: str) -> int:
    note("faultrank: " + " ".join(line.strip() for line in message.splitlines()))
    return EXIT_BAD_INPUT


def run_program() -> int:
    # BLAS threads cost start-up time, gain nothing on tables this narrow, and make fork unsafe.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Beside busy Python code, a thread of numpy's waits this long after each of its operations.
    sys.setswitchinterval(0.0002)
    try:
        return run(sys.argv[1:])
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        return EXIT_CRASHED
