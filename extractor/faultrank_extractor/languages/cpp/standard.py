"""What the standard headers declare, where it matters: a project never holds them."""

_INTEGERS = [f"{sign}int{size}_t" for sign in ("", "u") for size in (8, 16, 32, 64, "ptr", "max")]
_MACROS = ["assert", "offsetof", "va_start", "va_arg", "va_copy", "va_end"]
STANDARD_FALSE_CALLS = frozenset([*_INTEGERS, *_MACROS, "size_t", "ssize_t", "ptrdiff_t"])
