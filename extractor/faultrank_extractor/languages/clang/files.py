"""The files that a parsed unit is made of."""

import os
import re
from functools import cache
from pathlib import PurePath

from clang.cindex import TranslationUnit

from faultrank_extractor.git.blobs import blob_id
from faultrank_extractor.languages.clang import kinds, native
from faultrank_extractor.languages.clang.native import File
from faultrank_extractor.languages.clang.records import Inputs, digest_of

_HAS_INCLUDE = re.compile(rb'__has_include(?:_next)?\s*\(\s*["<]([^">\n\0]+)')


class UnitFiles:
    def __init__(self, unit: TranslationUnit, root: str) -> None:
        self.includes: list[tuple[File, File]] = []  # includer and included
        self._sought: set[str] = set()
        self._found_as: dict[str, File] = {unit.spelling: unit.spelling}
        real_path = cache(os.path.realpath)
        for directive in native.gather(unit.cursor, kinds.INCLUDE, leaves=None):
            self._sought.add(directive.spelling)
            if name := native.included_name(directive):
                self._found_as[name] = real_path(name)
                self.includes.append((native.place_of(directive.location)[0], real_path(name)))
        self.contents = {file: native.contents_of(unit, file) for file in self._found_as.values()}
        self.in_project = {  # the path from the root
            file: PurePath(file).relative_to(root).as_posix()
            for file in self.contents
            if PurePath(file).is_relative_to(root)
        }

    def inputs(self) -> Inputs:
        names = sorted(self._found_as)
        tested = [name for text in self.contents.values() for name in _HAS_INCLUDE.findall(text)]
        return Inputs(
            names,
            digest_of(blob_id(self.contents[self._found_as[name]]) for name in names),
            sorted(self._sought.union(map(os.fsdecode, tested))),
            sorted(self.in_project.values()),
        )
