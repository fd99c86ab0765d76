"""Rows of cells from delimited text and workbooks: the separator, the header, and ragged rows."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from ..errors import InputError, unknown
from ..sections import File, fold
from .release import Located

MAX_ROW_BYTES = 16 << 20
MAX_COLUMNS = 20_000
MAX_WORKBOOK_BYTES = 2 << 30
HEAD_ROWS = 60
WORKBOOK_OPENINGS = ("PK\x03\x04", "\udcd0\udccf\x11")
SEPARATORS = ",\t;|"

Row = tuple[int, list[str]]
"""A line number, and the cells that start on it."""


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def lines(file: Located, encoding: str, limit: int = MAX_ROW_BYTES) -> Iterator[str]:
    """A text file's lines. No error quotes them, as they may be gated."""
    opener = gzip.open if is_gzip(file.path) else open
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    number = 0
    try:
        with opener(file.path, "rt", encoding=codec, errors="surrogateescape", newline="") as text:
            while line := text.readline(limit + 1):
                number += 1
                if len(line) > limit:
                    raise InputError(
                        f"{file.name}, line {number}: over the limit of {limit >> 20} MB "
                        "for one row"
                    )
                if number == 1 and line.startswith(WORKBOOK_OPENINGS):
                    raise InputError(
                        f"{file.name} is a workbook or archive; give it as .xlsx, or as text"
                    )
                if number == 1 and "\0" in line:
                    raise UnicodeError
                if not line.isascii():
                    line.encode()
                yield line
    except UnicodeError:
        raise InputError(
            f"{file.name}, line {max(number, 1)}: not {encoding.upper()} text. Files are read as "
            'UTF-8 unless the manifest gives an `encoding`, such as "cp1252" or "utf-16"'
        ) from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(f"{file.name}: the gzip file is cut short or damaged") from None


class Dialect(NamedTuple):
    separator: str
    is_spaced: bool


def _is_blank(cells: list[str]) -> bool:
    return not any(cell.strip() for cell in cells)


def find_header(rows: list[Row], wanted: Collection[str]) -> tuple[int, int]:
    """The header's place among a file's first rows, and how many wanted columns it has."""
    folded = {fold(name) for name in wanted} - {""}
    scores = [len(folded.intersection(map(fold, cells))) for _, cells in rows]
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    best = max(scores, default=0)
    if best:
        # A title can be one wanted word, and so can a later value: prefer the first wide row.
        matches = [place for place, score in enumerate(scores) if score == best]
        return next((place for place in matches if widths[place] > 1), matches[0]), best
    usual = Counter(width for width in widths if width).most_common(1)
    enough = max(usual[0][0] - 1, min(usual[0][0], 2)) if usual else 0
    return next((place for place, width in enumerate(widths) if width >= enough), 0), 0


def sniff(file: Located, spec: File, wanted: Collection[str]) -> tuple[Dialect, Row]:
    return find_dialect(file, list(islice(lines(file, spec.encoding), HEAD_ROWS)), spec, wanted)


def find_dialect(
    file: Located, head: list[str], spec: File, wanted: Collection[str]
) -> tuple[Dialect, Row]:
    """The separator that best explains a file's first lines, and the header row."""
    csv.field_size_limit(MAX_ROW_BYTES)
    if not "".join(head).strip():
        raise InputError(f"{file.name} is empty")
    choices = []
    for separator in spec.separator or SEPARATORS:
        reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
        try:
            rows = [(reader.line_num, cells) for cells in reader]
        except csv.Error:
            continue
        place, score = find_header(rows, wanted)
        width = len(rows[place][1])
        widths = Counter(len(cells) for _, cells in rows[place:] if len(cells) > 1)
        n_regular = max(widths.values(), default=0)
        choices.append(((score, n_regular, width), separator, rows[place]))
    if not choices:
        raise InputError(f"{file.name}: a row is over the limit of {MAX_ROW_BYTES >> 20} MB")
    _, separator, header = max(choices, key=lambda choice: choice[0])
    line = head[header[0] - 1]
    is_spaced = 0 < line.count(separator) == line.count(separator + " ")
    return Dialect(separator, is_spaced), header


def _swallows_a_row(cells: list[str]) -> bool:
    """Whether a quoted row of a TSV would also read as several whole rows."""
    parts = "\t".join(cells).split("\n")
    return len(parts) > 1 and all(part.count("\t") == len(cells) - 1 for part in parts)


def delimited_rows(file: Located, spec: File, dialect: Dialect, header: Row) -> Iterator[Row]:
    """The rows under the header."""

    def body() -> Iterator[str]:
        return islice(lines(file, spec.encoding), header[0], None)

    # TSV is often written without quoting, and then a stray quote would swallow the rows below.
    n_tabs = len(header[1]) - 1
    is_tsv = dialect.separator == "\t"
    if is_tsv and all(line.count("\t") >= n_tabs for line in body() if line.strip()):
        quoted = re.compile(r'"((?:[^"]|"")*)"')
        for number, line in enumerate(body(), header[0] + 1):
            cells = line.rstrip("\r\n").split("\t")
            yield number, [c[1:-1].replace('""', '"') if quoted.fullmatch(c) else c for c in cells]
        return
    reader = csv.reader(
        body(), delimiter=dialect.separator, skipinitialspace=dialect.is_spaced, strict=True
    )
    number = header[0] + 1
    try:
        for cells in reader:
            if is_tsv and _swallows_a_row(cells):
                raise csv.Error
            yield number, cells
            number = header[0] + reader.line_num + 1
    except csv.Error as error:
        cause = "a quote is not closed, or text follows a closing quote"
        if "limit" in str(error):
            cause = f"a quote is not closed, or a row is over the limit of {MAX_ROW_BYTES >> 20} MB"
        raise InputError(f"{file.name}, line {number}: {cause}") from None


def workbook_rows(file: Located, spec: File, wanted: Collection[str]) -> list[Row]:
    """The rows of the named sheet, or of the one with the most wanted columns."""
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    def shown(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
        return str(cell).lower() if isinstance(cell, bool) else str(cell)

    def rows_of(book: CalamineWorkbook, name: str) -> list[Row]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        grid = [[shown(cell) for cell in cells] for cells in sheet.to_python(skip_empty_area=False)]
        # A cell that is merged downwards holds for each of its rows.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            for cells in grid[top + 1 : bottom + 1]:
                cells[left : left + 1] = grid[top][left : left + 1]
        return list(enumerate(grid, 1))

    try:
        with zipfile.ZipFile(file.path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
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
    return sheets[best[0]]


def column_names(file: Located, header: list[str], wanted: Collection[str]) -> list[str]:
    """Distinct names for a header's cells. One without a name is column_N."""
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{file.name}: over the limit of {MAX_COLUMNS:,} columns")
    folded = {fold(name) for name in wanted}
    names: dict[str, str] = {}
    for place, cell in enumerate(header, 1):
        name = cell.replace("\ufeff", "").strip() or f"column_{place}"
        if fold(name) in names and fold(name) in folded:
            raise InputError(f"{file.name}: two columns are named {name!r}")
        while fold(name) in names:
            name = f"{name}_{place}"
        names[fold(name)] = name
    return list(names.values())


def write_regular(file: Located, header: list[str], rows: Iterable[Row], out: TextIO) -> int:
    """Write rows of the header's width, each after its line number, and count the padded."""
    writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
    width = len(header)
    n_named = max((place for place, cell in enumerate(header, 1) if cell.strip()), default=width)
    first_lines: dict[int, int] = {}
    n_rows = 0
    for number, cells in rows:
        if _is_blank(cells) or cells == ["```"]:
            continue
        found = len(cells)
        if found >= n_named and _is_blank(cells[width:]):
            found = width
        first_lines.setdefault(found, number)
        if found > width or len(first_lines) > 1:
            found = found if found > width else min(first_lines)
            raise InputError(
                f"{file.name}, line {first_lines[found]}: this row has {found} "
                f"field{'s' * (found != 1)}, but the header has {width}"
            )
        writer.writerow([number, *cells[:width], *[""] * (width - len(cells))])
        n_rows += 1
    return 0 if width in first_lines else n_rows
