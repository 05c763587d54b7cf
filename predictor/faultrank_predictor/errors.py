"""The error that users are meant to see."""


class TableError(ValueError):
    """A table that cannot be read or scored. The message is one line that names the cause."""


class TrainingError(TableError):
    """The rows are too few or too alike for this classifier."""
