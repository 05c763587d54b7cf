"""Which language a file is written in, going by its name."""

_EXTENSIONS = {
    "cpp": "h hh hp hpp hxx h++ c cc cp cpp cxx c++ icc inl ipp tcc tpp txx cppm ixx cu cuh",
    "python": "py pyw",
}
_LANGUAGE_OF = {
    extension: language
    for language, extensions in _EXTENSIONS.items()
    for extension in extensions.split()
}

LANGUAGES = tuple(_EXTENSIONS)


def language_of(path: str) -> str | None:
    _, dot, extension = path.rpartition(".")
    return _LANGUAGE_OF.get(extension.lower()) if dot else None
