"""Walk a parsed unit, and report on the wanted files. No report depends on what else is wanted."""

import re
from collections.abc import Collection
from typing import NamedTuple

from clang.cindex import AccessSpecifier, Cursor, TranslationUnit

from faultrank_extractor.languages.clang import kinds, native
from faultrank_extractor.languages.clang.files import UnitFiles
from faultrank_extractor.languages.clang.meanings import (
    Meanings,
    can_be_constructed,
    classes_around,
    fields_in_reach,
    is_local,
    is_named_class,
    plain_name,
)
from faultrank_extractor.languages.clang.native import File, gather, identity_of, kind_of, place_of
from faultrank_extractor.languages.clang.records import Definition, FileReport, Target

_SOUGHT_IN_CODE = kinds.MENTIONS | kinds.CLASSES
_AFTER_ARROW = re.compile(rb"->\s*+(\w++)\Z")
_QUALIFIER = re.compile(rb"(?:\w++\s*+(?:<(?:[^<>]|<[^<>]*+>)*+>\s*+)?::\s*+)+")


class _Within(NamedTuple):
    """The innermost definition around a cursor."""

    file: File = ""
    definition: Definition | None = None
    owner: Target | None = None  # the class whose fields are its own


class Walk:
    def __init__(self, unit: TranslationUnit, files: UnitFiles, wanted: Collection[str]) -> None:
        self._files, self._meanings = files, Meanings(files)
        self._reports: dict[File, FileReport] = {
            file: FileReport(files.contents[file], native.inactive_ranges(unit, file))
            for file, path in files.in_project.items()
            if path in wanted
        }
        # A wanted file may be included in the middle of another file's class.
        hosts = {includer for includer, included in files.includes if included in self._reports}
        self._worth_entering = hosts | self._reports.keys()
        self._seen_classes: set[int] = set()
        self._block(unit.cursor)

    def reports(self) -> dict[str, FileReport]:
        return {self._files.in_project[file]: report for file, report in self._reports.items()}

    def _block(self, block: Cursor) -> None:
        for cursor in gather(block, kinds.NOT_PREPROCESSING, leaves=None):
            file, kind = place_of(cursor.location)[0], kind_of(cursor)
            if kind in kinds.BLOCKS:
                if file in self._files.in_project or file in self._worth_entering:
                    self._block(cursor)
            elif file in self._worth_entering:
                self._declaration(cursor, _Within())

    def _declaration(self, cursor: Cursor, within: _Within) -> None:
        file, kind = place_of(cursor.location)[0], kind_of(cursor)
        if kind in kinds.CLASSES:
            self._class(cursor, within)
        elif file not in self._reports:
            return
        elif kind in kinds.FUNCTIONS:
            self._function(cursor, within)
        elif kind in kinds.FRIEND:
            for function in gather(cursor, kinds.FUNCTIONS, leaves=None):
                self._function(function, within)
        elif kind in kinds.MENTIONS:
            self._mention(cursor, within)
        else:
            self._code(cursor, within)

    def _class(self, cursor: Cursor, within: _Within) -> None:
        # `struct A {} a;` leads here twice.
        if not cursor.is_definition() or identity_of(cursor) in self._seen_classes:
            return
        self._seen_classes.add(identity_of(cursor))
        file = place_of(cursor.location)[0]
        definition = self._class_definition(cursor)
        if definition:
            within = _Within(file, definition, self._meanings.target(cursor))
        has_fields = bool(definition) or bool(native.is_anonymous_member(cursor))
        for member in gather(cursor, kinds.NOT_PREPROCESSING, leaves=None):
            kind = kind_of(member)
            if kind in kinds.FIELDS and has_fields and file in self._reports:
                self._reports[file].fields += self._written_name(member, file)
            elif kind in kinds.FUNCTIONS and definition:
                self._method(member, file, definition)
            elif kind in kinds.BASE and definition:
                definition.bases.append(self._meanings.target_of_type(member.type))
            if not (definition and self._is_in_qualifier(member, definition)):
                self._declaration(member, within)

    def _class_definition(self, cursor: Cursor) -> Definition | None:
        report = self._reports.get(place_of(cursor.location)[0])
        if report is None or cursor.is_anonymous() or self._is_foreign(cursor):
            return None
        definition = self._definition(cursor, report, is_class=True)
        definition.qualifier = classes_around(cursor)
        definition.is_specialisation = native.template_of(cursor) is not None
        has_no_braces = not report.source.endswith(b"}", 0, definition.end)
        if has_no_braces and (definition.is_specialisation or is_local(cursor)):
            return None  # an explicit instantiation, or a macro's helper
        report.definitions.append(definition)
        return definition

    def _method(self, cursor: Cursor, file: File, owner: Definition) -> None:
        name = plain_name(cursor)
        is_removed = cursor.is_default_method() or cursor.is_deleted_method()
        if name and not is_removed and not self._is_foreign(cursor):  # a deduction guide has none
            is_public = cursor.access_specifier == AccessSpecifier.PUBLIC
            (owner.public_methods if is_public else owner.other_methods).append(name)
            self._reports[file].methods += self._written_name(cursor, file)

    def _function(self, cursor: Cursor, within: _Within) -> None:
        file = place_of(cursor.location)[0]
        report = self._reports.get(file)
        bodies = gather(cursor, kinds.STATEMENTS, leaves=None)
        body_file, body_at = place_of(bodies[-1].extent.start) if bodies else ("", 0)
        if report and body_file == file and report.source.startswith((b"{", b"try"), body_at):
            definition = self._definition(cursor, report, is_class=False)
            definition.body_at = body_at
            definition.parameter_count = len(gather(cursor, kinds.PARAMETER, leaves=None))
            definition.owner = self._owner(cursor, file, definition)
            report.definitions.append(definition)
            within = _Within(file, definition, definition.owner)
        self._code(cursor, within)

    def _owner(self, cursor: Cursor, file: File, found: Definition) -> Target | None:
        """A test macro makes a class only to hold the body that follows. That is no owner."""
        parent = cursor.semantic_parent
        if parent is None or not is_named_class(parent):
            return None
        parent_file, offset = place_of(parent.location)
        if parent_file == file and found.start <= offset < found.body_at:
            return None
        return self._meanings.target(parent) or Target(self._meanings.qualified_name(parent))

    def _code(self, cursor: Cursor, within: _Within) -> None:
        """Note the names below a cursor, and the classes defined there."""
        definition = within.definition
        for found in gather(cursor, _SOUGHT_IN_CODE, leaves=kinds.CLASSES):
            if kind_of(found) in kinds.CLASSES:
                if place_of(found.location)[0] == place_of(cursor.location)[0]:
                    self._class(found, within)
            elif definition and not self._is_in_qualifier(found, definition):
                self._mention(found, within)

    def _mention(self, cursor: Cursor, within: _Within) -> None:
        file, offset = place_of(cursor.location)
        if not within.definition or file != within.file:
            return
        report, kind, meant = self._reports[file], kind_of(cursor), cursor.referenced
        if kind in kinds.VALUE_NAMES:
            end = place_of(cursor.extent.end)[1]
            report.value_ends.append(end)
            # In a template, libclang 18 leaves `this->field` unresolved.
            name = _AFTER_ARROW.search(report.source, offset, end) if meant is None else None
            if name and name[1].decode() in fields_in_reach(cursor):
                report.own_field_uses.append(name.start(1))
        if meant is None:
            return
        if kind in kinds.TYPE_NAMES:
            if _is_written(meant, report, offset) and can_be_constructed(meant):
                report.type_names.append(offset)
            if target := self._meanings.target(meant):
                within.definition.uses.add(target)
        elif kind_of(meant) in kinds.FIELDS and self._meanings.owner(meant) == within.owner:
            report.own_field_uses += [offset] if within.owner else []

    def _definition(self, cursor: Cursor, report: FileReport, *, is_class: bool) -> Definition:
        file, name_at = place_of(cursor.location)
        start, end = (
            offset if edge_file == file else name_at
            for edge_file, offset in map(place_of, (cursor.extent.start, cursor.extent.end))
        )
        return Definition(
            is_class,
            plain_name(cursor),
            self._meanings.namespaces(cursor),
            min(start, name_at),
            name_at,
            max(end, name_at + 1),
            is_named_by_macro=not _is_written(cursor, report, name_at),
        )

    def _written_name(self, cursor: Cursor, file: File) -> list[int]:
        """The offset of a declaration's name, if that stands in the file."""
        name_file, offset = place_of(cursor.location)
        is_there = name_file == file and _is_written(cursor, self._reports[file], offset)
        return [offset] if is_there else []

    def _is_in_qualifier(self, cursor: Cursor, definition: Definition) -> bool:
        """`Outer` in `void Outer::Inner::run() {}` says where it is defined, and is no use."""
        if kind_of(cursor) not in kinds.TYPE_NAMES:
            return False
        file, offset = place_of(cursor.location)
        report = self._reports.get(file)
        return bool(report and _QUALIFIER.fullmatch(report.source, offset, definition.name_at))

    def _is_foreign(self, cursor: Cursor) -> bool:
        """Whether another project's macro, such as Q_OBJECT, declared it."""
        file = native.file_of(native.spelling_of(cursor.translation_unit, cursor.location))
        return bool(file) and file not in self._files.in_project


def _is_written(declaration: Cursor, report: FileReport, offset: int) -> bool:
    name = plain_name(declaration)
    start = "operator" if name.startswith("operator") else "~" if name.startswith("~") else name
    return bool(start) and report.source.startswith(start.encode(), offset)
