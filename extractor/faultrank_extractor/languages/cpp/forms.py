"""The forms of declaration, and what a head tells of one."""

from enum import IntEnum, auto

from msgspec import Struct

from faultrank_extractor.languages.cpp.plain_head import Offsets

MACRO_CALL = r"M(?:\(\))?"
QUALIFIER = r"(?P<qualifier>/?(?:[nM]/T?)*)"


class Form(IntEnum):
    NOTHING = auto()  # that matters here; a block after it is skipped
    LABEL = auto()
    NAMESPACE = auto()
    LINKAGE = auto()  # extern "C" { or export {
    CLASS = auto()
    ENUM = auto()
    ALIAS = auto()
    USING_NAMESPACE = auto()
    FUNCTION = auto()
    OLD_STYLE_FUNCTION = auto()  # C's f(a) int a; {
    PARENTHESISED = auto()  # void (*callback)(int); or T (max)();
    VARIABLES = auto()
    MENTION = auto()  # a friend or a forward declaration, which is not a use


class Head(Struct):
    """Positions are offsets into the head."""

    form: Form
    names: Offsets = ()  # what it declares, or the candidates for that
    qualifier: Offsets = ()
    targets: tuple[Offsets, ...] = ()  # a class's bases, or what an alias stands for
    aliases: Offsets = ()  # the `Point` of `using Point = struct {`
    parameters: int = 0  # a function's `(`
    value: int = 0  # a variable's `=` or `{`
    macros: Offsets = ()  # the macro calls before it, which lack a semicolon
    first: int = 0  # where it begins, after those
    template_parameters: Offsets = ()
    has_type: bool = True  # a function without is a constructor or a macro call
    is_plain_name: bool = True  # not an operator or a destructor
    is_friend: bool = False
    is_removed: bool = False  # = default or = delete
    is_specialisation: bool = False
    is_typedef: bool = False
    is_public: bool = False  # a label's access, or a class's default one
    is_inline: bool = False
    earlier_call: int = 0  # a `(` before a function's name, which may be an annotation on that
    may_go_on: bool = False  # its `{` may be within template arguments
