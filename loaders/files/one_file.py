"""One file, of any format, as a SQL relation whose columns are all text."""

import glob
import mmap
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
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
from ..sources.folders import Located
from . import exports
from .decoding import MAX_ROW_BYTES, is_gzip, lines
from .delimited import delimited_rows, sniff, write_regular
from .headers import HEAD_ROWS, MAX_COLUMNS, Row, column_names, find_header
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
    ".md": "markdown",
    ".tex": "latex",
}
LARGE_JSON_BYTES = 4 << 20
LINE = "_line"


class Relation(NamedTuple):
    sql: str
    columns: list[str]
    has_lines: bool = False
    n_padded: int = 0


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


def _rewritten(request: Request, header: list[str], rows: Iterable[Row]) -> Relation:
    names = column_names(request.file, [*header, LINE], request.wanted)[:-1]
    path = request.scratch / f"{uuid4().hex}.csv"
    with path.open("w", encoding="utf-8", newline="") as out:
        n_padded = write_regular(request.file, header, rows, out)
    has_lines = LINE not in map(fold, names)
    options = f"max_line_size = {min(4 * MAX_ROW_BYTES, path.stat().st_size + (1 << 21))}"
    sql = _read_csv(path, [LINE if has_lines else uuid4().hex, *names], ",", options)
    return Relation(sql, names, has_lines, n_padded)


def _grid(request: Request, rows: list[Row]) -> Relation:
    if not rows:
        raise InputError(f"{request.file.name} holds no table")
    place, _ = find_header(rows[:HEAD_ROWS], request.wanted)
    return _rewritten(request, rows[place][1], rows[place + 1 :])


def _may_have_quotes(path: Path) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return is_gzip(path) or content.find(b'"') >= 0


def _delimited(request: Request) -> Relation:
    file, spec = request.file, request.spec
    dialect, header = sniff(file, spec, request.wanted)
    if (
        request.is_careful
        or spec.encoding != "utf-8"
        or dialect.is_spaced
        or header[0] > 1
        or (dialect.separator == "\t" and _may_have_quotes(file.path))
    ):
        return _rewritten(request, header[1], delimited_rows(file, spec, dialect, header))
    names = column_names(file, header[1], request.wanted)
    options = f"skip = 1, {_compression(file.path)}"
    return Relation(_read_csv(file.path, names, dialect.separator, options), names)


def _read_json(path: Path, names: list[str], options: str) -> Relation:
    return Relation(
        f"read_json({_quoted_path(path)}, format = 'newline_delimited', records = true, "
        f"hive_partitioning = false, columns = {_as_text_columns(names)}, {options})",
        names,
    )


def _records(request: Request, found: Iterable[Record]) -> Relation:
    path = request.scratch / f"{uuid4().hex}.jsonl"
    with path.open("w", encoding="utf-8", errors="replace") as out:
        flattened = exports.flattened(request.file, request.spec, found)
        names = write_records(request.file, flattened, out)
    if not names:
        raise InputError(f"{request.file.name} has no rows")
    return _read_json(path, names, f"maximum_object_size = {4 * MAX_ROW_BYTES}")


def _json_lines(request: Request) -> Relation:
    path = request.file.path
    is_plain = request.spec.encoding == "utf-8" and not getattr(request.spec, "export", None)
    if is_plain and not request.is_careful and path.stat().st_size > LARGE_JSON_BYTES:
        layouts = column(
            request.connection,
            f"""select distinct json_keys(json) as names from read_ndjson_objects(
                {_quoted_path(path)}, hive_partitioning = false, {_compression(path)})
            order by len(names) desc, names limit {MAX_COLUMNS}""",
        )
        names = list(dict.fromkeys(name for layout in layouts for name in layout or []))
        if 0 < len(names) == len(set(map(fold, names)) - {""}) < MAX_COLUMNS:
            return _read_json(path, names, _compression(path))
    return _records(request, line_records(request.file, request.spec))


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
    "jsonl": _json_lines,
    "parquet": _parquet,
    "json": lambda r: _records(r, document_records(r.file, r.spec, r.wanted)),
    "xlsx": lambda r: _grid(r, workbook_rows(r.file, r.spec, r.wanted)),
    "markdown": lambda r: _grid(r, markdown_rows(lines(r.file, r.spec.encoding))),
    "latex": lambda r: _grid(r, latex_rows(lines(r.file, r.spec.encoding))),
}


def format_of(name: str, spec: File) -> str:
    suffix = Path(name.lower().split("?")[0].removesuffix(".gz")).suffix
    return spec.format or SUFFIXES.get(suffix, "csv")


def read(request: Request) -> Relation:
    file_format = format_of(request.file.name, request.spec)
    if file_format not in READERS:
        raise InputError(f"{request.file.name}: a catalog table needs --engine spark")
    relation = READERS[file_format](request)
    if file_format in ("json", "jsonl") or not exports.is_nested(request.spec, relation.columns):
        return relation
    flat = _records(request, records(request.connection, f"from {relation.sql}"))
    return relation._replace(sql=flat.sql, columns=[name for name in flat.columns if name != LINE])
