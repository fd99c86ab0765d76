"""Records from JSON and JSON Lines."""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any, TextIO

from ...errors import InputError, unknown
from ...manifest.sections import File
from ...text import fold
from ..sources.folders import Located
from .decoding import MAX_ROW_BYTES, lines
from .headers import MAX_COLUMNS

MAX_DOCUMENT_BYTES = 1 << 30
MAX_NESTING = 100
Record = dict[str, Any]


class RepeatsKeys(Record):
    """An object that has a key twice. A plain dict would drop the first value unseen."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def _object(pairs: list[tuple[str, Any]]) -> Record:
    found = dict(pairs)
    return found if len(found) == len(pairs) else RepeatsKeys(pairs)


def _pairs(found: Record) -> Iterable[tuple[str, Any]]:
    return found.pairs if isinstance(found, RepeatsKeys) else found.items()


def _refuse_two_values(place: str, found: Any) -> None:
    if isinstance(found, RepeatsKeys) and any(found[key] != value for key, value in found.pairs):
        raise InputError(f"{place}: an object gives one key two different values")


# Numbers stay as written, so that the ids 1.1 and 1.10 stay apart.
DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, object_pairs_hook=_object
)


def _too_deep(file: Located) -> InputError:
    return InputError(f"{file.name}: nested deeper than the limit of {MAX_NESTING} levels")


def _values(file: Located, text: str, first_line: int) -> Iterator[Any]:
    """The JSON values that follow one another in a text."""
    position = 0
    try:
        while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # pyright: ignore
            value, position = DECODER.raw_decode(text, position)
            yield value
    except json.JSONDecodeError as error:
        line = first_line + text.rstrip().count("\n", 0, error.pos)
        raise InputError(f"{file.name}, line {line}: not valid JSON ({error.msg})") from None
    except RecursionError:
        raise _too_deep(file) from None


def _as_record(value: Any, spec: File) -> Any:
    """Without a header, an array or a plain value is a row too."""
    if spec.has_header or isinstance(value, dict):
        return value
    cells = value if isinstance(value, list) else [value]
    names = spec.header if isinstance(spec.header, list) else []
    names = [*names, *(f"column_{place + 1}" for place in range(len(names), len(cells)))]
    return dict(zip(names, cells, strict=False))


def line_records(
    file: Located, spec: File, numbers: list[int], *, keeps_blanks: bool
) -> Iterator[Record]:
    """Each line's object. `numbers` gets the line of each, and 0 for a blank line."""
    for number, line in enumerate(lines(file, spec.encoding), 1):
        if number == 1 and line.strip() == "[":
            raise InputError(
                f'{file.name} holds one JSON array: name it .json, or set format = "json"'
            )
        values = [_as_record(one, spec) for one in _values(file, line.lstrip("\ufeff"), number)]
        values = values or ([{}] if keeps_blanks else [])
        if not all(isinstance(value, dict) for value in values):
            raise InputError(f"{file.name}, line {number}: each line must be a JSON object")
        numbers += [number for _ in values] or [0]
        yield from values


def _transposed(found: Record, wanted: Collection[str]) -> list[Record]:
    """The rows of a document that has a list or object for each column, as pandas writes."""
    if "_key" in wanted or len(set(map(fold, found)) & set(map(fold, wanted))) < 2:
        return []
    columns = {k: dict(enumerate(v)) if isinstance(v, list) else v for k, v in found.items()}
    if not all(isinstance(cells, dict) for cells in columns.values()):
        return []
    rows = dict.fromkeys(row for cells in columns.values() for row in cells)
    return [{name: cells.get(row) for name, cells in columns.items()} for row in rows]


def _keyed(key: str, value: Any) -> Record:
    fields = value if isinstance(value, dict) else {"value": value}
    return fields if "_key" in fields else _object([("_key", key), *_pairs(fields)])


def document_records(file: Located, spec: File, wanted: Collection[str]) -> list[Record]:
    """The objects of an array, or the values of an object with their keys as `_key`."""
    parts, size = [], 0
    for line in lines(file, spec.encoding, MAX_DOCUMENT_BYTES):
        parts.append(line)
        if (size := size + len(line)) > MAX_DOCUMENT_BYTES:
            raise InputError(f"{file.name}: over the limit of 1 GB for JSON; use JSON Lines")
    values = list(_values(file, "".join(parts), 1))
    found: Any = values[0] if len(values) == 1 else values
    for key in spec.records.split(".") if spec.records else ():
        if not isinstance(found, dict) or key not in found:
            keys = found if isinstance(found, dict) else ()
            raise InputError(f"{file.name} has " + unknown("key", key, keys))
        found = found[key]
    if isinstance(found, dict):
        tables = [v for v in found.values() if v and isinstance(v, list) and isinstance(v[0], dict)]
        if rows := _transposed(found, wanted):
            for part in (found, *found.values()):
                _refuse_two_values(file.name, part)
            return rows
        if {fold(key) for key in found} & set(map(fold, wanted)) and "_key" not in wanted:
            return [found]
        if len(tables) != 1 or "_key" in wanted:
            return [_keyed(key, value) for key, value in _pairs(found)]
        _refuse_two_values(file.name, found)
        found = tables[0]
    if isinstance(found, list):
        found = [_as_record(value, spec) for value in found]
    if not isinstance(found, list) or not all(isinstance(record, dict) for record in found):
        raise InputError(f"{file.name}: expected JSON objects, in an array or under their keys")
    return found


def _is_too_deep(value: Any, levels: int = MAX_NESTING) -> bool:
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(
        _is_too_deep(part, levels - 1) for part in inner if isinstance(part, dict | list)
    )


def write_records(file: Located, found: Iterable[Record], out: TextIO) -> list[str]:
    """Write records as JSON Lines with one spelling of each key. Returns those keys."""
    usual: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for number, record in enumerate(found, 1):
        _refuse_two_values(f"{file.name}, record {number}", record)
        for key in record:
            if key not in spellings:
                spellings[key] = usual.setdefault(fold(key), key.strip() or "column_1")
        if len(usual) > MAX_COLUMNS:
            raise InputError(f"{file.name}: over the limit of {MAX_COLUMNS:,} columns")
        if _is_too_deep(record):
            raise _too_deep(file)
        renamed = {spellings[key]: value for key, value in record.items()}
        if len(renamed) < len(record):
            raise InputError(
                f"{file.name}, record {number}: two keys differ only in case or spaces"
            )
        line = json.dumps(renamed, ensure_ascii=False)
        if len(line) > MAX_ROW_BYTES:
            raise InputError(
                f"{file.name}, record {number}: over the limit of {MAX_ROW_BYTES >> 20} MB "
                "for one row"
            )
        out.write(line + "\n")
    return list(usual.values())
