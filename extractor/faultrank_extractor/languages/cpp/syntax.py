"""The kinds of C++ token. The patterns in this package are written in these characters.

Every language also has `n` (a name), `M` (a name in capitals), `0` (a number), `"` (a string),
`+` (any other operator) and `$` (the edge of a file).
"""

from dataclasses import replace

from faultrank_extractor.tokens.batch import Batch
from faultrank_extractor.tokens.lexer import Lexer, Spans
from faultrank_extractor.tokens.stream import Tokens

KINDS = {
    **{sign: sign for sign in "()[]{};,:<>=*&~?."},
    "/": "::",
    "-": "->",
    "_": "...",
    "G": ">>",
    "A": "&&",
    "|": "|| or and",
    "+": "++ -- += -= *= /= %= &= |= ^= << <<= >>= <= >= == != <=> ->* .*",
    "0": "true false nullptr",
    "t": "void bool char wchar_t char8_t char16_t char32_t short int long float double signed"
    " unsigned auto _Bool __int64 __int128",
    "q": "const volatile __restrict __restrict__",
    "s": "static inline virtual explicit constexpr consteval constinit extern mutable register"
    " thread_local typename __inline __inline__ __forceinline __extension__ __cdecl __stdcall"
    " __fastcall __host__ __device__ __global__",
    "f": "final override",
    "a": "__attribute__ __attribute __declspec alignas _Alignas noexcept throw static_assert"
    " _Static_assert asm __asm __asm__ _Pragma __pragma",
    "d": "decltype typeof __typeof __typeof__ sizeof alignof typeid",
    "c": "class",
    "u": "struct union",
    "e": "enum",
    "N": "namespace",
    "U": "using",
    "Y": "typedef",
    "F": "friend",
    "T": "template",
    "O": "operator",
    "R": "requires",
    "P": "public",
    "p": "private protected",
    "D": "default",
    "X": "delete",
    "i": "if",
    "E": "else",
    "l": "for while",
    "o": "do",
    "w": "switch",
    "k": "case",
    "y": "try",
    "h": "catch",
    "z": "this",
    "x": "export import module each interface __interface MIDL_INTERFACE DECLARE_INTERFACE"
    " DECLARE_INTERFACE_ DECLARE_INTERFACE_IID DECLARE_INTERFACE_IID_",  # see soft_keywords.py
    "K": "return break continue goto new not xor compl bitand bitor concept co_await co_return"
    " co_yield static_cast dynamic_cast const_cast reinterpret_cast",
}

DECISIONS = "ilkh?|A"

_LEXER = Lexer(KINDS, string_prefixes="(?:u8|[uUL])?R?")


def tokenize(batch: Batch, spans: Spans) -> Tokens:
    """`final` and `override` are no keywords where they name a function."""
    tokens = _LEXER(batch, spans)
    return replace(tokens, shape=tokens.shape.replace(b"f(", b"n("))


def count_decisions(shape: bytes) -> int:
    """Roughly, since a `&&` may be a reference: enough to tell a stub from the real thing."""
    return sum(map(shape.count, DECISIONS.encode()))
