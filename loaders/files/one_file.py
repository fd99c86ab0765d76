"""One file, of any format, as a SQL relation whose columns are all text."""

import glob
import mmap
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import duckdb

from ...errors import InputError
from ...manifest.sections import File
from ...text import fold
from ...warehouse.quoting import identifier, literal
from ...warehouse.rows import column, records
from ...warehouse.sessions import Connection
from ..sources.folders import LFS_POINTER, Located
from . import exports
from .decoding import MAX_ROW_BYTES, is_gzip, is_utf8, lines
from .delimited import delimited_rows, sniff, write_regular
from .headers import (
    HEAD_ROWS,
    MAX_COLUMNS,
    SURVEY_MARK,
    Row,
    as_wanted,
    column_names,
    find_header,
    given_header,
    without_further_headers,
)
from .json_records import Record, document_records, line_records, write_records
from .pasted_tables import latex_rows, markdown_rows
from .workbooks import workbook_rows

SUFFIXES = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".xls": "xlsx",
    ".ods": "xlsx",
    ".md": "markdown",
    ".tex": "latex",
}
EMPTY_LINES = (b"\n\n", b"\n\r\n", b"\r\r")
LARGE_JSON_BYTES = 4 << 20


class Relation(NamedTuple):
    sql: str
    columns: list[str]
    lines: Callable[[], Iterable[int]] = tuple
    """The line on which each record starts, in a format that has lines."""
    n_header_lines: int | None = None
    """Set where DuckDB reads a text file in place, and so passes over its empty lines."""
    has_quoting: bool = False
    """Whether a cell of such a file may run over several lines."""
    n_above: int = 0
    n_empty: int = 0
    n_padded: int = 0
    part: str | None = None
    """Which of the file's tables it is."""
    is_rewritten: bool = False


@dataclass
class Request:
    """What to read. DuckDB reads a regular file in place; a careful read rewrites it first."""

    connection: Connection
    scratch: Path
    file: Located
    spec: File
    wanted: Collection[str]
    is_careful: bool


def _quoted_path(path: Path) -> str:
    # DuckDB reads every path as a pattern.
    return literal(glob.escape(str(path.absolute())))


def _as_text_columns(names: Iterable[str]) -> str:
    return "{" + ", ".join(f"{literal(name)}: 'varchar'" for name in names) + "}"


def _read_csv(path: Path, names: list[str], separator: str, options: str) -> str:
    return (
        f"read_csv({_quoted_path(path)}, auto_detect = false, header = false, "
        f"delim = {literal(separator)}, quote = '\"', escape = '\"', comment = '', "
        f"hive_partitioning = false, columns = {_as_text_columns(names)}, {options})"
    )


def _compression(path: Path) -> str:
    return f"compression = '{'gzip' if is_gzip(path) else 'uncompressed'}'"


def _longest_row(path: Path) -> int:
    """DuckDB sets this much aside for each file, so a small one must not ask for the limit."""
    return min(4 * MAX_ROW_BYTES, path.stat().st_size + (1 << 21))


def _rewritten(request: Request, header: Row, rows: Iterable[Row]) -> Relation:
    names = column_names(request.file, header[1], request.wanted)
    n_further, rows = without_further_headers(rows, request.spec)
    path = request.scratch / f"{uuid4().hex}.csv"
    with path.open("w", encoding="utf-8", newline="") as out:
        numbers, n_padded = write_regular(request.file, header[1], rows, out)
    sql = _read_csv(path, names, ",", f"max_line_size = {_longest_row(path)}")
    counts = {"n_above": max(header[0] - 1, 0) + n_further, "n_padded": n_padded}
    return Relation(sql, names, lambda: numbers, is_rewritten=True)._replace(**counts)


def _grid(request: Request, part: str | None, rows: list[Row]) -> Relation:
    if not rows:
        raise InputError(f"{request.file.name} holds no table")
    place, _ = find_header(rows[:HEAD_ROWS], request.wanted)
    header, body = (place + 1, rows[place][1]), rows[place + 1 :]
    if not request.spec.has_header:
        header, body = given_header(request.file, request.spec, len(header[1])), rows
    return _rewritten(request, header, body)._replace(part=part)


def _lines(request: Request) -> Relation:
    """A cell for each line. With several names, the last one takes the rest of the line."""
    spec = request.spec
    width = len(spec.header) if isinstance(spec.header, list) else 1

    def cells(line: str) -> list[str]:
        parts = line.rstrip("\r\n").split(spec.separator or " ", width - 1)
        return [*parts, *[""] * (width - len(parts))]

    rows = enumerate(map(cells, lines(request.file, spec.encoding)), 1)
    return _rewritten(request, given_header(request.file, spec, width), rows)


def _may_hold(path: Path, *needles: bytes) -> bool:
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return is_gzip(path) or any(content.find(needle) >= 0 for needle in needles)


def _delimited(request: Request) -> Relation:
    file, spec = request.file, request.spec
    dialect, header = sniff(file, spec, request.wanted)
    if (
        request.is_careful
        or not is_utf8(file.path, spec.encoding)
        or dialect.is_spaced
        or header[0] > 1
        or spec.header_rows > 1
        or any(SURVEY_MARK in line for line in islice(lines(file, spec.encoding), HEAD_ROWS))
        or (dialect.separator == "\t" and _may_hold(file.path, b'"'))
        # Where rows are known by their position, an empty line may hold one.
        or ("_row" in request.wanted and _may_hold(file.path, *EMPTY_LINES))
    ):
        return _rewritten(request, header, delimited_rows(file, spec, dialect, header))
    names = column_names(file, header[1], request.wanted)

    def starts() -> Iterator[int]:
        rows = delimited_rows(file, spec, dialect, header)
        return (line for line, cells in rows if len(names) == 1 or cells not in ([], [""]))

    options = f"skip = {header[0]}, {_compression(file.path)}"
    sql = _read_csv(file.path, names, dialect.separator, options)
    return Relation(sql, names, starts, n_header_lines=header[0], has_quoting=True)


def _read_json(path: Path, names: list[str], options: str) -> Relation:
    return Relation(
        f"read_json({_quoted_path(path)}, format = 'newline_delimited', records = true, "
        f"hive_partitioning = false, columns = {_as_text_columns(names)}, {options})",
        names,
    )


def _records(
    request: Request, found: Iterable[Record], starts: Callable[[], Iterable[int]] = tuple
) -> Relation:
    path = request.scratch / f"{uuid4().hex}.jsonl"
    with path.open("w", encoding="utf-8", errors="replace") as out:
        flattened = exports.flattened(request.file, request.spec, found, starts)
        names = write_records(request.file, flattened, out)
    if not names:
        raise InputError(f"{request.file.name} has no rows")
    relation = _read_json(path, names, f"maximum_object_size = {_longest_row(path)}")
    return relation._replace(part=request.spec.records)


def _json_lines(request: Request) -> Relation:
    path = request.file.path
    is_plain = is_utf8(path, request.spec.encoding) and not getattr(request.spec, "export", None)
    is_plain = is_plain and request.spec.has_header
    is_by_position = "_row" in request.wanted
    is_careful = request.is_careful or (is_by_position and _may_hold(path, *EMPTY_LINES))
    if is_plain and not is_careful and path.stat().st_size > LARGE_JSON_BYTES:
        layouts = column(
            request.connection,
            f"""select distinct json_keys(json) as names from read_ndjson_objects(
                {_quoted_path(path)}, hive_partitioning = false, {_compression(path)})
            order by len(names) desc, names limit {MAX_COLUMNS}""",
        )
        names = list(dict.fromkeys(name for layout in layouts for name in layout or []))
        if 0 < len(names) == len(set(map(fold, names)) - {""}) < MAX_COLUMNS:
            return _read_json(path, names, _compression(path))._replace(
                lines=lambda: (
                    n for n, x in enumerate(lines(request.file, "utf-8"), 1) if x.strip()
                ),
                n_header_lines=0,
            )
    numbers: list[int] = []
    found = line_records(request.file, request.spec, numbers, keeps_blanks=is_by_position)
    starts = partial(filter, None, numbers)
    return _records(request, found, starts)._replace(lines=starts, n_empty=numbers.count(0))


def _parquet(request: Request) -> Relation:
    source = f"read_parquet({_quoted_path(request.file.path)}, hive_partitioning = false)"
    try:
        described = request.connection.execute(f"describe from {source}").fetchall()
    except duckdb.Error:
        raise InputError(f"{request.file.name} is not a readable Parquet file") from None
    names = column_names(request.file, [row[0] for row in described], request.wanted)
    selected = []
    for name, (stored, kind, *_) in zip(names, described, strict=True):
        value = identifier(stored)
        if kind in ("DOUBLE", "FLOAT"):
            # A frame with gaps stores whole numbers as floats, and the gaps as NaN.
            value = f"nullif(regexp_replace(cast({value} as varchar), '\\.0$|^-?nan$', ''), '')"
        elif kind.endswith("]") or kind.startswith(("STRUCT", "MAP")):
            value = f"to_json({value})"
        selected.append(f"cast({value} as varchar) as {identifier(name)}")
    return Relation(f"(select {', '.join(selected)} from {source})", names)


READERS: dict[str, Callable[[Request], Relation]] = {
    "csv": _delimited,
    "tsv": _delimited,
    "lines": _lines,
    "jsonl": _json_lines,
    "parquet": _parquet,
    "json": lambda r: _records(r, document_records(r.file, r.spec, r.wanted)),
    "xlsx": lambda r: _grid(r, *workbook_rows(r.file, r.spec, r.wanted)),
    "markdown": lambda r: _grid(r, None, markdown_rows(lines(r.file, r.spec.encoding))),
    "latex": lambda r: _grid(r, None, latex_rows(lines(r.file, r.spec.encoding))),
}


def format_of(name: str, spec: File) -> str:
    suffix = Path(name.lower().split("?")[0].removesuffix(".gz")).suffix
    return spec.format or SUFFIXES.get(suffix, "csv")


def read(request: Request) -> Relation:
    file_format = format_of(request.file.name, request.spec)
    if file_format not in READERS:
        raise InputError(f"{request.file.name}: a catalog table needs --engine spark")
    with request.file.path.open("rb") as file:
        if file.read(len(LFS_POINTER)) == LFS_POINTER:
            raise InputError(
                f"{request.file.name} is a Git LFS pointer, not the file itself: run `git lfs pull`"
            )
    relation = READERS[file_format](request)
    if file_format not in ("json", "jsonl") and exports.is_nested(request.spec, relation.columns):
        rows = records(request.connection, f"from {relation.sql}")
        flat = _records(request, rows, relation.lines)
        relation = relation._replace(sql=flat.sql, columns=flat.columns)
    names = as_wanted(relation.columns, request.wanted)
    if names == relation.columns:
        return relation
    pairs = zip(map(identifier, relation.columns), map(identifier, names), strict=True)
    renamed = ", ".join(f"{old} as {new}" for old, new in pairs)
    return relation._replace(sql=f"(select {renamed} from {relation.sql})", columns=names)
