"""Rows of cells from a workbook."""

from collections.abc import Collection

from ...errors import InputError, unknown
from ...manifest.sections import File
from ..sources.folders import Located
from .headers import HEAD_ROWS, Row, find_header

MAX_WORKBOOK_BYTES = 2 << 30


def workbook_rows(file: Located, spec: File, wanted: Collection[str]) -> tuple[str, list[Row]]:
    """The named sheet, or the one with the most wanted columns, and its rows."""
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    # The library cannot see merged cells in an OpenDocument file.
    has_merges = not file.name.lower().endswith(".ods")

    def shown(cell: object) -> str:
        if isinstance(cell, float):
            # A spreadsheet keeps 15 digits, so a longer number must not pass for a whole id.
            return f"{cell:.15g}"
        return str(cell).lower() if isinstance(cell, bool) else str(cell)

    def rows_of(book: CalamineWorkbook, name: str) -> list[Row]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        grid = [[shown(cell) for cell in cells] for cells in sheet.to_python(skip_empty_area=False)]
        # A cell that is merged downwards holds for each of its rows.
        for (top, left), (bottom, _) in (has_merges and sheet.merged_cell_ranges) or ():
            for cells in grid[top + 1 : bottom + 1]:
                cells[left : left + 1] = grid[top][left : left + 1]
        return list(enumerate(grid, 1))

    try:
        n_bytes = file.path.stat().st_size
        # The old .xls format is not packed.
        if zipfile.is_zipfile(file.path):
            with zipfile.ZipFile(file.path) as archive:
                n_bytes = sum(member.file_size for member in archive.infolist())
        if n_bytes > MAX_WORKBOOK_BYTES:
            raise InputError(f"{file.name}: over the limit of 2 GB for an unpacked workbook")
        with file.path.open("rb") as binary:
            book = CalamineWorkbook.from_filelike(binary)
        if spec.sheet and spec.sheet not in book.sheet_names:
            raise InputError(f"{file.name} has " + unknown("sheet", spec.sheet, book.sheet_names))
        sheets = [
            rows_of(book, name) for name in ([spec.sheet] if spec.sheet else book.sheet_names)
        ]
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(f"{file.name} is not a readable xlsx workbook") from None
    scores = [(find_header(rows[:HEAD_ROWS], wanted)[1], bool(rows)) for rows in sheets]
    best = [place for place, score in enumerate(scores) if score == max(scores)]
    if len(best) > 1 and max(scores)[0]:
        names = ", ".join(book.sheet_names[place] for place in best)
        raise InputError(f"{file.name}: several sheets fit ({names}); choose one with `sheet`")
    return spec.sheet or book.sheet_names[best[0]], sheets[best[0]]
