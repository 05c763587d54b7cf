"""What a front end learns from one file's bytes, whatever the language.

A file is cut into *units*: unit 0 is its top level, and each class and function body is one more,
in source order. Every token belongs to the innermost unit around it.
"""

from enum import IntEnum

import msgspec

IGNORE_MARKER = r"faultrank: ?ignore\b"
EMPTIED_STRING = '"…"'
UNKNOWN_BASE = "?"  # a base that is computed, not named
CIMPORT, INCLUDE = "cimport ", "include "  # open those of Cython's `imports` that are not plain


class Count(IntEnum):
    """The columns of `FileFacts.counts`, which has a row for each unit."""

    LOC = 0
    SLOC = 1
    BLANK_LINES = 2
    STATEMENTS = 3
    DECISIONS = 4
    NESTING = 5
    OPERATORS = 6
    OPERANDS = 7
    DISTINCT_OPERATORS = 8
    DISTINCT_OPERANDS = 9
    FINGERPRINT = 10  # of the unit's tokens, so blind to layout and comments
    LINE = 11  # where its name stands
    FIRST_LINE = 12
    LAST_LINE = 13
    PARENT = 14  # the unit around it
    VOCABULARY = 15  # how many of the file's vocabulary entries are its own
    COGNITIVE = 16  # a function's includes those in it; unit 0's is of the code in no function


class Line(IntEnum):
    """The values of `FileFacts.lines`."""

    NO_CODE = 0
    CODE = 1
    DOCSTRING = 2


class Cause(IntEnum):
    """Why a file was not read in full."""

    CONTENT = 0
    MISSING_OBJECT = 1
    STOPPED = 2  # by a timeout or a crash, which another run may not meet
    LFS_POINTER = 3


class Record(msgspec.Struct, array_like=True, gc=False):
    """Facts hold no cycles, and a large project has millions: spare the collector."""


class Scope(Record):
    """A stretch of C++ code in one namespace. Scope 0 is the global namespace."""

    parent: int
    # A namespace's name, or a macro call that may turn out to open or close one.
    name: str
    is_macro: bool = False
    is_inline: bool = False


class ClassFacts(Record):
    unit: int
    name: str  # as written, without template arguments: `Route::Detour`
    scope: int
    bases: list[str]
    public_methods: list[str] = []
    other_methods: list[str] = []
    is_specialisation: bool = False


class FunctionFacts(Record):
    unit: int
    name: str
    parameters: str  # as written
    parameter_count: int
    scope: int = 0
    qualifier: str = ""  # `io::Queue` in `int io::Queue::pop() {}`
    is_method: bool = False  # written in its class's body
    is_specialisation: bool = False
    public_parameters: str = ""  # with each string emptied, if it has any


class Alias(Record):
    """A name for something else: a typedef, a `using`, an import.

    The name `*` brings in all of the target's names. An empty target is not a class, but still
    hides the classes of that name further out.
    """

    unit: int
    scope: int  # in Python, the last unit that begins above it
    name: str
    target: str
    is_import: bool = False  # the target starts with a module's name


class Ignore(Record):
    """A `faultrank: ignore` comment."""

    line: int
    code_line: int  # the first from there on that holds code
    is_above_decorator: bool


class FileFacts(Record):
    counts: bytes = b""  # int32
    vocabulary: bytes = b""  # int64: see vocabulary.py
    classes: list[ClassFacts] = []
    functions: list[FunctionFacts] = []
    # Qualified names, each with the unit that mentions it. Bare names are in the vocabulary,
    # unless they are written in a string.
    references: list[tuple[int, str]] = []
    aliases: list[Alias] = []
    imports: list[str] = []  # included files or imported Python modules
    scopes: list[Scope] = []
    macros: dict[str, str] = {}  # only those that may name a scope, or open or close a namespace
    function_macros: list[str] = []  # those with lower case, whose calls look like any other
    # Methods defined `= default` outside their class, as scope, qualifier and name.
    defaulted: list[tuple[int, str, str]] = []
    ignores: list[Ignore] = []
    is_generated: bool = False  # its opening comment says so
    problem: str = ""  # why it was not read in full; without counts, it was not read at all
    cause: Cause = Cause.CONTENT
    lines: bytes = b""  # a `Line` for each; empty if the front end cannot tell
    engine: str = "tokens"
    exports: list[str] | None = None  # Python's `__all__`, if it is a plain list
    module: str = ""  # the C++ module or `module:partition` by which others import the file
    imported_modules: list[str] = []

    def column(self, count: Count) -> memoryview:
        """One count of each unit."""
        return memoryview(self.counts).cast("i")[count :: len(Count)]


class Fleeting(bytes):
    """Encoded facts that depend on more than the file, such as a timeout. They are not cached."""


encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(FileFacts).decode
