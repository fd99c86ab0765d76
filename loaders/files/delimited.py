"""Rows of cells from delimited text: the separator, quoting, and ragged rows."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TextIO

from ...errors import InputError
from ...manifest.sections import File
from ...text import counted
from ..sources.folders import Located
from .decoding import MAX_ROW_BYTES, lines
from .headers import HEAD_ROWS, Row, find_header, given_header

SEPARATORS = ",\t;|"


class Dialect(NamedTuple):
    separator: str
    is_spaced: bool


def _is_blank(cells: list[str]) -> bool:
    return not any(cell.strip() for cell in cells)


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
        place, score = find_header(rows, wanted if spec.has_header else ())
        width = len(rows[place][1])
        widths = Counter(len(cells) for _, cells in rows[place:] if len(cells) > 1)
        n_regular = max(widths.values(), default=0)
        choices.append(((score, width > 1, n_regular, width), separator, rows[place]))
    if not choices:
        raise InputError(f"{file.name}: a row is over the limit of {MAX_ROW_BYTES >> 20} MB")
    _, separator, header = max(choices, key=lambda choice: choice[0])
    line = head[header[0] - 1]
    is_spaced = separator == " " or 0 < line.count(separator) == line.count(separator + " ")
    if not spec.has_header:
        header = given_header(
            file, spec, len(header[1]) - (separator == " " == line.rstrip("\r\n")[-1:])
        )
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
            if len(cells) > n_tabs + 1:
                # A cell that holds a tab is quoted.
                cells = re.findall(r'(?:^|\t)("(?:[^"]|"")*"(?=\t|$)|[^\t]*)', line.rstrip("\r\n"))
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


def write_regular(
    file: Located, header: list[str], rows: Iterable[Row], out: TextIO
) -> tuple[Sequence[int], int]:
    """Write rows of the header's width. Returns the line of each, and how many were padded."""
    writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
    width = len(header)
    n_named = max((place for place, cell in enumerate(header, 1) if cell.strip()), default=width)
    first_lines: dict[int, int] = {}
    numbers, n_filled = array("q"), 0
    for number, cells in rows:
        numbers.append(number)
        if _is_blank(cells) or cells == ["```"]:
            writer.writerow([""] * width)
            continue
        found = len(cells)
        if found >= n_named and _is_blank(cells[width:]):
            found = width
        first_lines.setdefault(found, number)
        if found > width or len(first_lines) > 1:
            found = found if found > width else min(first_lines)
            raise InputError(
                f"{file.name}, line {first_lines[found]}: this row has {counted(found, 'field')}, "
                f"but the header has {width}"
            )
        writer.writerow([*cells[:width], *[""] * (width - len(cells))])
        n_filled += 1
    return numbers, 0 if width in first_lines else n_filled
