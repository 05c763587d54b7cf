"""Spreadsheets: xlsx, xls and ods."""

import io
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from faultrank.study.tables.grid import sheet_from_rows
from faultrank.study.tables.sheet import Sheet, cell_text, check_size
from faultrank_predictor.errors import TableError


def read_workbook(data: bytes, sheet_name: str | None) -> Sheet:
    """The named sheet, or the only one that holds a table."""
    try:
        if data.startswith(b"PK"):
            check_size(size=sum(part.file_size for part in ZipFile(io.BytesIO(data)).filelist))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet_name is None:
            return _only_table(workbook)
        if sheet_name not in workbook.sheet_names:
            known = ", ".join(workbook.sheet_names)
            raise TableError(f"it has no sheet named {sheet_name!r}, only {known}")
        return _read_sheet(workbook.get_sheet_by_name(sheet_name, load_merged_cells=False))
    except (CalamineError, BadZipFile) as error:
        raise TableError(f"it is not a spreadsheet that can be read: {error}") from error


def _only_table(workbook: CalamineWorkbook) -> Sheet:
    tables, refusals = {}, []
    for about in workbook.sheets_metadata:
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        if about.visible == SheetVisibleEnum.Visible and sheet.height:
            try:
                tables[about.name] = _read_sheet(sheet)
            except TableError as error:
                refusals.append(f"sheet {about.name!r}: {error}")
    if len(tables) > 1:
        raise TableError(f"sheets {', '.join(tables)} each hold a table: choose one with --sheet")
    if not tables:
        raise TableError(refusals[0] if refusals else "it is empty")
    (table,) = tables.values()
    table.notes.extend(f"passed over {refusal}" for refusal in refusals)
    return table


def _read_sheet(sheet: CalamineSheet) -> Sheet:
    check_size(sheet.height, sheet.width)
    rows = (list(map(cell_text, cells)) for cells in sheet.to_python(skip_empty_area=False))
    return sheet_from_rows(enumerate(rows, start=1), line_word="row")
