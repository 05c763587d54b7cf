"""The facts of a file that libclang read: the usual ones, and what its names were found to mean."""

from faultrank_extractor.clang.records import Target
from faultrank_extractor.facts import FileFacts

# Part of the cache key, with ENGINE_VERSION: raise it whenever a unit would give other facts.
EXACT_VERSION = 1
ENGINE = "libclang"


class ExactFacts(FileFacts, kw_only=True):
    """Each entry begins with a unit. Units in inactive branches have none."""

    exact_units: list[int]
    owners: list[tuple[int, Target]]  # of methods written outside their class
    bases: list[tuple[int, Target | None]]
    uses: list[tuple[int, Target]]
