"""Find the files that may hold labels, and work out how each one is laid out."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import PurePosixPath
from typing import Any

from ..errors import InputError
from ..loaders.files.columns import Plan
from ..loaders.files.decoding import lines
from ..loaders.files.json_records import MAX_DOCUMENT_BYTES
from ..loaders.files.reader import Reader
from ..manifest.sections import KeyedFile
from ..warehouse.quoting import identifier, literal
from . import names
from .columns import GAPS, NUMBER, Column, parsed, plain
from .inventory import format_named
from .profiles import MADE, Profile, Sheet

EXPORTS = (
    ("mturk", {"HITId", "WorkerId"}),
    ("prodigy", {"_input_hash", "answer"}),
    ("label-studio", {"annotations", "data"}),
    ("label-studio", {"annotation_id", "annotator", "lead_time"}),
)
TOP_ROWS = 500
_TABLE_NUMBERS = count()


def stored(reader: Reader, name: str, keys: dict[str, Any], wanted: tuple[str, ...] = ()) -> Sheet:
    spec = KeyedFile(path=[name], **keys)
    table = reader.store(Plan(f"_sheet_{next(_TABLE_NUMBERS)}", spec, "data", wanted))
    own = [column for column in table.columns if column.lower() not in (*MADE, "rowid")]
    path = PurePosixPath(name.removesuffix(".gz"))
    sql = f"""(
        select {"".join(f"{identifier(column)}, " for column in own)} {literal(path.stem)} as _file,
            {literal(path.parent)} as _folder, cast(rowid + 1 as varchar) as _row
        from {table.sql})"""
    sheet = Sheet(reader.connection, {name: None}, keys, sql, [*own, *MADE], table.n_rows)
    repeats = f"from ({table.dropped}) where outcome = 'repeated header'"
    sheet.repeats_its_header = bool(table.dropped and reader.count(repeats))
    return sheet


def _form(value: str) -> str:
    return re.sub(r"\d+", "#", value)


def _fit(cell: str, column: Column) -> int:
    """1 if a cell is like those of a column, -1 if it is not, and 0 if there is no telling."""
    value = plain(cell)
    if value in GAPS or not column.values:
        return 0
    if column.numbers is not None:
        return 1 if NUMBER.fullmatch(value) else -1
    if column.nested:
        return 1 if parsed(cell) is not None else -1
    if column.is_text:
        return int(len(value) > 40 or value.count(" ") > 3)
    if value in column.values and column.counts[column.values.index(value)] > 1:
        return 1
    forms = Counter(map(_form, column.values))
    if _form(value) != value and _form(value) in forms:
        return 1
    # Where few values occur just once, a new one is unlikely.
    is_closed = (column.counts == 1).sum() < 0.02 * column.n_filled or len(forms) == 1
    return -int(is_closed and not column.separator)


def _header_is_data(sheet: Sheet, top: Profile) -> bool:
    own = [name for name in sheet.columns if name not in MADE]
    fits = Counter()
    for place, name in enumerate(own, 1):
        cell = "" if name == f"column_{place}" else name.removesuffix(f"_{place}")
        fit = _fit(cell, top[name])
        is_heading = names.only(cell, names.ID, names.ITEM, names.LABEL, names.PERSON, names.TEXT)
        # Rows that equal the first were dropped as its repeats, so its values look new.
        is_dropped = sheet.repeats_its_header and not is_heading and top[name].numbers is None
        fits[
            1 if is_dropped and len(own) <= 3 and names.label_rank(cell) > 1 else fit or -is_heading
        ] += 1
    if len(own) == 1 and not fits[-1]:
        return True
    is_counted_off = own == [str(number) for number in range(len(own))] and len(own) > 2
    has_index = own[0] == "column_1" and top[own[0]].uniqueness == 1
    return not is_counted_off and not has_index and fits[1] > 0 and not fits[-1]


def _has_second_header(top: Profile) -> bool:
    """Survey tools put each question's wording under its name."""
    columns = [c for c in top.own if c.cells[0] and len(c.cells) > 3]
    fits = Counter(_fit(c.cells[0] or "", Column(c.name, c.cells[1:])) for c in columns)
    return fits[-1] >= max(3, len(columns) / 2) and not fits[1]


def _layouts(reader: Reader, name: str, encoding: str) -> Iterator[dict[str, Any]]:
    """The ways in which a file might be split into cells, likeliest first."""
    kind = format_named(name)
    if kind in ("parquet", "xlsx"):
        yield {}
        return
    head = [
        line.strip()
        for line in islice(
            lines(reader.release.find(name, "data")[0], encoding, MAX_DOCUMENT_BYTES), 200
        )
    ]
    head = [line for line in head if line]
    if kind in ("json", "jsonl") or (head and isinstance(parsed(head[0]), dict)):
        keys = {} if kind in ("json", "jsonl") else {"format": "jsonl"}
        yield from (keys, keys | {"header": False}, {"format": "json"})
        return
    has_separator = any(sum(mark in line for line in head) > 0.8 * len(head) for mark in ",\t;|")
    if has_separator or kind:
        yield {}
    widths = {len(line.split()) for line in head}
    is_marked = all(line.startswith("__label__") for line in head)
    if len(widths) == 1 and widths != {1} and not (has_separator or is_marked):
        yield {"separator": " "}
    # Some corpora open each line with its class, as "__label__2" or "1".
    firsts = {line.split()[0] for line in head}
    is_coded = all(re.fullmatch(r"[+-]?\d\d?|\w*[_:]\w+", first) for first in firsts)
    if (
        is_coded
        and not any("\t" in line for line in head[:1])
        and len(firsts) <= len(head) / 3
        and 1 not in widths
    ):
        yield {"format": "lines", "header": ["label", "text"]}
    # A table with a broken row is still a table, and its error must be heard.
    usual = (Counter(line.count(mark) for line in head).most_common(1) for mark in ",\t;|")
    is_table = any(n_marks and n > 0.9 * len(head) for own in usual for n_marks, n in own)
    if not is_table and not (kind and has_separator):
        yield {"format": "lines"}


def _settled(reader: Reader, sheet: Sheet) -> Sheet:
    """The sheet, read again if its first reading shows how it is laid out."""
    name, keys, own = sheet.name, sheet.keys, set(sheet.columns)
    for tool, marks in EXPORTS:
        if marks <= own:
            return stored(reader, name, keys | {"export": tool})
    if "_key" in own and sheet.n_rows < 100 and {"0", "1", "2"} <= own:
        # pandas writes an object for each column.
        fields = tuple(cell for cell in sheet.profile["_key"].cells if cell)
        if not names.looks_like_people(sheet.profile["_key"].values):
            return stored(reader, name, keys, fields)
    kind = keys.get("format") or format_named(name)
    if kind in ("json", "jsonl", "parquet", "lines"):
        return sheet
    # The first rows, and some from all through the file, which may be sorted by its labels.
    step = sheet.n_rows // TOP_ROWS + 1
    rows = (
        f"(from {sheet.sql} where cast(_row as bigint) <= 20 or cast(_row as bigint) % {step} = 0)"
    )
    top = replace(sheet, sql=rows, n_rows=min(sheet.n_rows, TOP_ROWS)).profile
    if _header_is_data(sheet, top):
        return stored(reader, name, keys | {"header": False})
    return stored(reader, name, keys | {"header_rows": 2}) if _has_second_header(top) else sheet


def _sheet_names(reader: Reader, name: str) -> list[str]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with reader.release.file(name, "data").open("rb") as file:
            return CalamineWorkbook.from_filelike(file).sheet_names
    except CalamineError:
        return []


def read_sheets(reader: Reader, name: str, given: dict[str, Any]) -> list[Sheet]:
    """A file's tables. If no layout fits, the error is that of the likeliest."""
    tabs = _sheet_names(reader, name) if format_named(name) == "xlsx" else []
    found, errors = [], []
    for tab in [{"sheet": tab} for tab in tabs] if len(tabs) > 1 else [{}]:
        for keys in _layouts(reader, name, given.get("encoding", "utf-8")):
            try:
                found.append(_settled(reader, stored(reader, name, given | keys | tab)))
                break
            except InputError as error:
                errors.append(error)
    if not found:
        raise errors[0]
    return found
