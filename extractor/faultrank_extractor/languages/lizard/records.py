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


class Marker(msgspec.Struct, array_like=True):
    """One occurrence of `faultrank: ignore`."""

    is_in_comment: bool
    lines_to_code: int = 0
    is_above_decorator: bool = False


class FileReport(msgspec.Struct, array_like=True):
    bodies: list[Body] = []  # the top level, then the functions; none if lizard failed
    banner: str = ""  # the comments that open the file
    markers: list[Marker] = []
    problem: str = ""
