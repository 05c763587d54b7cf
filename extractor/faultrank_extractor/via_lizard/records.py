"""What lizard saw in a file, as plain data."""

import msgspec


class Request(msgspec.Struct, array_like=True):
    extension: str
    texts: list[str]
    seconds: list[float]  # that each text may take


class Body(msgspec.Struct, array_like=True):
    """A function, or the code outside all functions. Nested functions are no part of it."""

    name: str
    long_name: str
    parameters: str
    parameter_count: int
    first_line: int
    last_line: int
    code_lines: int
    cc: int
    nesting: int
    operators: dict[str, int]  # how often each occurs
    operands: dict[str, int]


class FileReport(msgspec.Struct, array_like=True):
    bodies: list[Body] = []  # the top level, then the functions; none if lizard failed
    banner: str = ""  # the comments that open the file
    are_markers_in_comments: list[bool] = []  # for each `faultrank: ignore`, in order
    problem: str = ""
