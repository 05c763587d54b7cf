"""Sizes past which input is refused by name. Each is well above what real code has."""

MAX_FILE_BYTES = 20_000_000  # SQLite's amalgamation, the whole library in a file, has 9 MB
MAX_LINES = 1_000_000
MAX_TOKENS = 4_000_000  # reading takes some 130 bytes of memory for each
MAX_FIELDS = 500_000  # of f-strings, which are scanned one at a time
MAX_NESTING = 200  # of brackets or of indentation; CPython stops at 200 and 100
MAX_STRAYS = 10_000  # brackets without a partner
MAX_GROUPS = 2**18 - 1  # definitions in a file; classes or files in a project

TOO_LARGE = f"larger than {MAX_FILE_BYTES // 10**6} MB"
NOT_TEXT = "binary, or UTF-16 without a byte-order mark"


class LimitError(Exception):
    """A file is past a limit. The message follows the file's name in a warning."""
