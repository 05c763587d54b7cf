"""The kinds of cursor that matter here, by number."""

from clang.cindex import CursorKind


def _numbers(names: str) -> frozenset[int]:
    return frozenset(getattr(CursorKind, name).value for name in names.split())


CLASSES = _numbers(
    "CLASS_DECL STRUCT_DECL UNION_DECL CLASS_TEMPLATE CLASS_TEMPLATE_PARTIAL_SPECIALIZATION"
)
FUNCTIONS = _numbers(
    "FUNCTION_DECL FUNCTION_TEMPLATE CXX_METHOD CONSTRUCTOR DESTRUCTOR CONVERSION_FUNCTION"
)
NAMESPACE = _numbers("NAMESPACE")
BLOCKS = NAMESPACE | _numbers("LINKAGE_SPEC UNEXPOSED_DECL")
FIELDS = _numbers("FIELD_DECL VAR_DECL")
ALIASES = _numbers("TYPEDEF_DECL TYPE_ALIAS_DECL")
ALIAS_TEMPLATE = _numbers("TYPE_ALIAS_TEMPLATE_DECL")
BASE = _numbers("CXX_BASE_SPECIFIER")
FRIEND = _numbers("FRIEND_DECL")
PARAMETER = _numbers("PARM_DECL")
INCLUDE = _numbers("INCLUSION_DIRECTIVE")
TYPE_NAMES = _numbers("TYPE_REF TEMPLATE_REF")
VALUE_NAMES = _numbers("DECL_REF_EXPR MEMBER_REF_EXPR")
MENTIONS = TYPE_NAMES | VALUE_NAMES | _numbers("MEMBER_REF")
STATEMENTS = range(CursorKind.UNEXPOSED_STMT.value, CursorKind.TRANSLATION_UNIT.value)
NOT_PREPROCESSING = frozenset(kind.value for kind in CursorKind if not kind.is_preprocessing())
