"""The facts of a file that libclang read: the usual ones, and what its names were found to mean."""

from faultrank_extractor.languages.clang.records import Target
from faultrank_extractor.model.facts import FileFacts

ENGINE = "libclang"


class ExactFacts(FileFacts, kw_only=True):
    """Each entry begins with a unit. Units in inactive branches have none."""

    exact_units: list[int]
    owners: list[tuple[int, Target]]  # of methods written outside their class
    bases: list[tuple[int, Target | None]]
    uses: list[tuple[int, Target]]
