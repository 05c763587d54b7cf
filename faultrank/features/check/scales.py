"""The metric by which a language is judged."""

from typing import NamedTuple

from faultrank_extractor import LANGUAGES, Count, FileFacts, Ints, Project


class Scale(NamedTuple):
    metric: str
    source: Count
    least: int  # that a function with no branch has
    holds_inner_functions: bool

    def of_functions(self, facts: FileFacts) -> list[int]:
        values = facts.column(self.source)
        return [self.least + values[function.unit] for function in facts.functions]

    def of_units(self, project: Project) -> Ints:
        values: Ints = self.least + project.units.counts[self.source]
        return values


COGNITIVE = Scale("cognitive", Count.COGNITIVE, 0, holds_inner_functions=True)
CC = Scale("cc", Count.DECISIONS, 1, holds_inner_functions=False)


def scale_of(language: str) -> Scale:
    return CC if COGNITIVE.metric in LANGUAGES[language].gaps else COGNITIVE
