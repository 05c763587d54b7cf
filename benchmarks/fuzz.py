"""python -m benchmarks.fuzz cpp|python|cython CORPUS_FOLDER [-max_total_time=SECONDS]

Fuzz a front end and its linker with atheris. Form feeds cut an input into files.
"""

import sys

import atheris

with atheris.instrument_imports(include=["faultrank_extractor"]):
    from faultrank_extractor.languages.catalogue import LANGUAGES
    from faultrank_extractor.metrics.registry import LEVELS, columns
    from faultrank_extractor.model.facts import decode
    from faultrank_extractor.model.units import SourceFile
    from faultrank_extractor.project.rows import Project

PATHS = {"cpp": ["a.h", "a.cpp", "b/b.h"], "python": ["a.py", "b/__init__.py", "b/c.py"]}
PATHS["cython"] = ["a.pyx", "a.pxd", "b.pxi"]


def check(kind: str, data: bytes) -> None:
    language, dialect = ("python", kind) if kind == "cython" else (kind, "")
    sources = data.split(b"\f", 2)
    found = list(map(decode, LANGUAGES[language].read(dialect, [*sources, sources[0]])))
    assert found[0] == found[-1], "facts depend on the neighbouring files"
    files = zip(PATHS[kind], found[:-1], strict=False)
    project = Project([SourceFile(path, language, facts) for path, facts in files])
    for level in LEVELS:
        table = project.table(level)
        for metric in columns(level):
            assert (table[metric] >= 0).all(), f"negative {metric}"


if __name__ == "__main__":
    chosen = sys.argv.pop(1)
    atheris.Setup(sys.argv, lambda data: check(chosen, data))
    atheris.Fuzz()
