"""python -m benchmarks.agreement CHECKOUT [--compile-commands PATH]"""

from pathlib import Path

import click

from benchmarks.agreement.clang_tidy_oracle import ask_clang_tidy
from benchmarks.agreement.comparison import compare
from benchmarks.agreement.complexipy_oracle import ask_complexipy
from benchmarks.agreement.cython_oracle import ask_cython
from benchmarks.agreement.engine import engine_rows, read_project
from benchmarks.agreement.libclang.oracle import ask_libclang
from benchmarks.agreement.lizard_oracle import ask_lizard
from benchmarks.agreement.oracle import Oracle, Subject
from benchmarks.agreement.python_ast.oracle import ask_ast
from benchmarks.agreement.radon_oracle import ask_radon
from benchmarks.agreement.report import report

ORACLES: dict[str, Oracle] = {
    "libclang": ask_libclang,
    "ast": ask_ast,
    "cython": ask_cython,
    "lizard": ask_lizard,
    "radon": ask_radon,
    "clang-tidy": ask_clang_tidy,
    "complexipy": ask_complexipy,
}


@click.command()
@click.argument("checkout", type=click.Path(True, file_okay=False, path_type=Path))
@click.option(
    "--compile-commands",
    type=click.Path(True, path_type=Path),
    help="The compilation database, without which libclang is not asked.",
)
@click.option("--oracle", "chosen", multiple=True, type=click.Choice(list(ORACLES)))
@click.option("--sample", type=click.IntRange(1), help="Parse only this many translation units.")
@click.option("--cache", type=click.Path(path_type=Path), help="A folder for libclang's results.")
@click.option("--list", "listed", default=10, help="Disagreements to list of each kind.")
@click.option("--no-default-excludes", is_flag=True, help="Read tests, examples and the like too.")
def main(
    checkout: Path,
    compile_commands: Path | None,
    chosen: tuple[str, ...],
    sample: int | None,
    cache: Path | None,
    listed: int,
    no_default_excludes: bool,
) -> None:
    """Compare faultrank's default engine with independent oracles."""
    root = checkout.resolve()
    project = read_project(root, not no_default_excludes)
    languages = {file.path: file.language for file in project.files}
    subject = Subject(root, languages, compile_commands, sample, cache)
    rows = engine_rows(project)
    for name in chosen or ORACLES:
        if findings := ORACLES[name](subject):
            click.echo("\n".join(report(findings, compare(rows, findings), listed)))


if __name__ == "__main__":
    main()
