"""The files that a parsed unit is made of."""

import os
import re
from pathlib import PurePath

from clang.cindex import TranslationUnit

from faultrank_extractor.clang import kinds, native
from faultrank_extractor.clang.native import FileHandle
from faultrank_extractor.clang.records import Inputs, digest_of
from faultrank_extractor.sources.blobs import blob_id

_HAS_INCLUDE = re.compile(rb'__has_include(?:_next)?\s*\(\s*["<]([^">\n\0]+)')


class UnitFiles:
    def __init__(self, unit: TranslationUnit, root: str) -> None:
        self.includes: list[tuple[FileHandle | None, FileHandle]] = []  # includer and included
        self._sought: set[str] = set()
        for directive in native.gather(unit.cursor, kinds.INCLUDE, leaves=None):
            self._sought.add(directive.spelling)
            if included := native.included_file(directive):
                self.includes.append((native.place_of(directive.location)[0], included))
        main = native.file_named(unit, os.fsencode(unit.spelling))
        handles = {main, *(included for _, included in self.includes)}
        self.contents = {file: native.contents_of(unit, file) for file in handles}
        self._names = {file: native.name_of(file) for file in handles}
        self.in_project: dict[FileHandle | None, str] = {}  # the path from the root
        for file, name in self._names.items():
            if (real := PurePath(os.path.realpath(name))).is_relative_to(root):
                self.in_project[file] = real.relative_to(root).as_posix()

    def inputs(self) -> Inputs:
        files = sorted(self._names, key=self._names.__getitem__)
        tested = {
            os.fsdecode(name)
            for file in files
            for name in _HAS_INCLUDE.findall(self.contents[file])
        }
        return Inputs(
            [self._names[file] for file in files],
            digest_of(blob_id(self.contents[file]) for file in files),
            sorted(self._sought | tested),
            sorted(set(self.in_project.values())),
        )
