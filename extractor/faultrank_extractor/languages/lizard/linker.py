"""lizard finds no classes and no imports, so its files have nothing to link."""

from collections.abc import Iterable

from faultrank_extractor.languages.linker import LinkedClass, Linker
from faultrank_extractor.model.arrays import Ints
from faultrank_extractor.model.facts import FunctionFacts


class LizardLinker(Linker):
    def link(self) -> None:
        pass

    def class_words(self) -> Iterable[str]:
        return ()

    def classes_named(self, unit: int, name: str) -> list[LinkedClass]:
        return []

    def function_name(self, unit: int, function: FunctionFacts) -> str:
        return function.name

    def imported_files(self, file: int) -> Iterable[int]:
        return ()

    def share_lookups(self, stand_in: Ints) -> None:
        pass


LINKER = LizardLinker
