"""`faultrank cache`."""

import click

from faultrank.output.files import write_lines
from faultrank.output.terminal import align
from faultrank_extractor import InputError, cache_files, cache_folder, cache_limit


@click.command("cache")
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
def command(action: str) -> None:
    """Show where the cache is and how large, or clear it.

    FAULTRANK_CACHE_DIR moves it, and FAULTRANK_CACHE_LIMIT_MB sets its limit.
    """
    folder = cache_folder()
    try:
        files = cache_files(folder)
        size = _megabytes(sum(file.stat().st_size for file in files))
        if action == "clear":
            for file in files:
                file.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot {action} the cache in {folder}: {error.strerror}") from error
    last = ("cleared", size) if action == "clear" else ("size", size)
    write_lines(align([("folder", str(folder)), ("limit", _megabytes(cache_limit())), last]), None)


def _megabytes(size: int) -> str:
    return f"{size / 10**6:,.1f} MB"
