"""The names of the formats, and which one a file's name asks for."""

from pathlib import Path

from faultrank_extractor import InputError

TABLE_FORMATS = ("table", "csv", "json")
FILE_FORMATS = ("csv", "json", "arff", "parquet")
DATA_FORMATS = ("table", *FILE_FORMATS)
_FORMAT_OF_EXTENSION = {".md": "markdown", ".htm": "html"}
# Other programs open these by their extension, and would choke on anything else inside.
_STRICT_FORMATS = {*FILE_FORMATS, "html", "sarif", "tsv", "xlsx", "xls", "ods", "pdf", "png", "svg"}


def format_of(output: Path | None, formats: tuple[str, ...]) -> str:
    """The format that a file's extension names, and failing that the first of `formats`."""
    extension = output.suffix.lower() if output else ""
    implied = _FORMAT_OF_EXTENSION.get(extension, extension[1:])
    if implied in formats:
        return implied
    if implied in _STRICT_FORMATS:
        raise InputError(f"cannot write {output} as {implied}: choose from {', '.join(formats)}")
    return formats[0]
