"""The error that users are meant to see."""


class TableError(ValueError):
    """A table that cannot be read or scored. The message is one line that names the cause."""
