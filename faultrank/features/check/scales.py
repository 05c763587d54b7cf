"""The metric by which a language is judged."""

from typing import NamedTuple

from faultrank_extractor import LANGUAGES, Count, Ints, Project


class Scale(NamedTuple):
    metric: str
    column: Count
    least: int  # that a function with no branch has
    holds_inner_functions: bool

    def of_units(self, project: Project) -> Ints:
        values: Ints = self.least + project.units.counts[self.column]
        return values


COGNITIVE = Scale("cognitive", Count.COGNITIVE, 0, holds_inner_functions=True)
CC = Scale("cc", Count.DECISIONS, 1, holds_inner_functions=False)


def scale_of(language: str) -> Scale:
    return CC if COGNITIVE.metric in LANGUAGES[language].gaps else COGNITIVE
