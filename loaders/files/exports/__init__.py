"""Read the exports of annotation tools.

Each file's records are flattened one for one and in order. An annotation that does not count is
marked, and the section's `skip` leaves it out. What depends on all the files is settled last.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ....errors import InputError
from ....manifest.sections import File
from ...sources.folders import Located
from ..columns import Table
from ..json_records import Record
from . import label_studio, mturk, prodigy


def _tool(spec: File) -> str | None:
    return getattr(spec, "export", None)


def is_nested(spec: File, columns: list[str]) -> bool:
    """Whether a file that is already a table still needs flattening."""
    if _tool(spec) == "mturk":
        return mturk.FORM in columns
    return bool(_tool(spec))


def _is_filler(record: Record) -> bool:
    """A blank row or a repeat of the header, which the reader must still know as one."""
    return all(
        cell is None or (isinstance(cell, str) and cell.strip("\ufeff ") in ("", name))
        for name, cell in record.items()
    )


def flattened(
    file: Located, spec: File, records: Iterable[Record], lines: Callable[[], Iterable[int]]
) -> Iterator[Record]:
    tool = _tool(spec)
    if not tool:
        yield from records
        return
    if tool == "label-studio":
        records = list(records)
        with_predictions = "predictions" in getattr(spec, "explode", ())
        flatten = label_studio.Project(Path(file.name), records, with_predictions).flatten
    else:
        flatten = {"prodigy": prodigy.flatten, "mturk": mturk.flatten}[tool]
    for number, record in enumerate(records, 1):
        try:
            yield record if _is_filler(record) else flatten(record)
        except (KeyError, TypeError, AttributeError, ValueError, RecursionError) as error:
            line = next(islice(lines(), number - 1, None), None)
            place = f"line {line}" if line else f"record {number}"
            cause = f" ({error})" if isinstance(error, ValueError) else ""
            raise InputError(
                f"{file.name}, {place}: not laid out as a {tool} export{cause}"
            ) from None


def combined(table: Table, spec: File) -> Table:
    """The table of all a section's files, with the columns that depend on all of them."""
    if not (tool := _tool(spec)):
        return table
    module = {"label-studio": label_studio, "prodigy": prodigy, "mturk": mturk}[tool]
    for name, value in module.settled_columns(table).items():
        if own := table.find(name):
            table = replace(table, sql=f"(select * replace ({value} as {own}) from {table.sql})")
        else:
            sql = f"(select *, {value} as {name} from {table.sql})"
            table = replace(table, sql=sql, columns=[*table.columns, name])
    return replace(table, prefixes=mturk.PREFIXES) if tool == "mturk" else table
