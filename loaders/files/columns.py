"""A relation of text columns, and the names by which a manifest may ask for them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from ...errors import InputError, nearest
from ...manifest.sections import File
from ...text import fold
from ...warehouse.quoting import identifier, literal
from .python_cells import as_json, is_python

# Every row carries these columns from its file to its table, so that it can be accounted for. A
# shape never drops a row: it gives the reason in LEFT_OUT.
FILE_NO, RECORD = '"labelaudit file"', '"labelaudit record"'
LEFT_OUT, N_LEFT_OUT = '"labelaudit left out"', '"labelaudit number left out"'
LACKS_PATH = '"labelaudit lacks path"'
TAGS = {
    FILE_NO: "0",
    RECORD: "cast(null as bigint)",
    LEFT_OUT: "cast(null as varchar)",
    N_LEFT_OUT: "1",
    LACKS_PATH: "false",
}
REFUSAL = "labelaudit refuses "


def tags(changed: Mapping[str, str] = {}) -> str:
    """The tags for a SELECT list, some with new values."""
    return ", ".join(f"{changed.get(tag, tag)} as {tag}" for tag in TAGS)


def left_out(*reasons: tuple[str, str]) -> dict[str, str]:
    """The tag for a row that meets one of these conditions. An earlier reason holds."""
    cases = " ".join(f"when {condition} then '{outcome}'" for condition, outcome in reasons)
    return {LEFT_OUT: f"coalesce({LEFT_OUT}, case {cases} end)"}


def refuse(message: str, *details: str) -> str:
    """SQL that stops the load at this row."""
    parts = [literal(REFUSAL), FILE_NO, "' '", RECORD, literal(f" {message}"), *details]
    return f"error(concat({', '.join(parts)}))"


@dataclass
class Table:
    name: str
    sql: str
    columns: list[str]
    first_row: Callable[[str], Sequence[Any] | None]
    """Runs a query, and gives its first row if it has one."""
    prefixes: list[str] = field(default_factory=list)
    is_gated: bool = False
    keeps_own_columns: bool = True
    paths: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For the SQL of each dotted path that was found: its outer column, and its last key."""

    def adding(self, added: Mapping[str, str], changed: Mapping[str, str] = {}) -> "Table":
        """This table with more columns, which replace any of the same name, or with new tags."""
        kept = [own for own in self.columns if fold(own) not in set(map(fold, added))]
        new = (f"{value} as {identifier(name)}" for name, value in added.items())
        listed = ", ".join([*map(identifier, kept), *new, tags(changed)])
        return replace(self, sql=f"(select {listed} from {self.sql})", columns=[*kept, *added])

    def find(self, name: str, *, inner_first: bool = False) -> str | None:
        """The SQL for a column, or for a dotted path into one that holds JSON.

        A bare name is also looked for inside exploded objects; `inner_first` looks there first.
        """
        inner = [prefix + name for prefix in self.prefixes]
        names = [*inner, name] if inner_first else [name or "column_1", *inner]
        return next(filter(None, map(self._resolve, names)), None)

    def as_json(self, cell: str) -> str:
        """SQL for a column of lists or objects, which its first cells may show to be Python's."""
        first = f"(select {cell} as cell from {self.sql} where {cell} != '' limit 2000)"
        is_python_column = self.first_row(
            f"select 1 from {first} where {is_python('cell')} limit 1"
        )
        return as_json(cell) if is_python_column else cell

    def _resolve(self, name: str) -> str | None:
        by_fold = {fold(own): identifier(own) for own in self.columns}
        if fold(name) in by_fold:
            return by_fold[fold(name)]
        parts = name.split(".")
        for cut in range(len(parts) - 1, 0, -1):
            if outer := by_fold.get(fold(".".join(parts[:cut]))):
                steps = "".join("/" + p.replace("~", "~0").replace("/", "~1") for p in parts[cut:])
                document = f"try_cast({self.as_json(outer)} as json)"
                value = f"json_extract_string({document}, {literal(steps)})"
                if self.first_row(f"select 1 from {self.sql} where {value} is not null limit 1"):
                    self.paths[value] = (outer, parts[-1])
                    return value
        return None

    def column(self, name: str, *, inner_first: bool = False, hint: str = "") -> str:
        if found := self.find(name, inner_first=inner_first):
            return found
        # In a gated file without a header, the "names" would be its text.
        own = [] if self.is_gated else [column[:40] for column in self.columns[:25]]
        choices = own and (nearest(name, self.columns) or f" It has: {', '.join(own)}.")
        raise InputError(f"{self.name} has no column {name!r}.{choices or ''}{hint}")


class Plan(NamedTuple):
    """How the files of one manifest section become a table."""

    name: str
    spec: File
    role: str
    wanted: Collection[str]
    """The columns that the manifest names, by which the header is recognised."""
    shape: Callable[[Table], str] = lambda table: f"from {table.sql}"
    """Writes the SELECT over the files' rows."""
    gives: Literal["a row for each", "any number", "gathered rows"] = "a row for each"


@dataclass
class StoredTable(Table):
    """A table that a plan made, and what became of its files' rows."""

    n_rows: int = 0
    origins: str | None = None
    """A query for the row_no, file_no, record and lacks_path of each stored row."""
    dropped: str | None = None
    """A query for the file_no, record, outcome and n_rows of what was not stored."""
    place: Callable[[int], str | None] = lambda row_no: None
    """A stored row's file and line."""

    def first_unreadable(self, cell: str, reading: str) -> str | None:
        """Where the table first has a filled cell whose reading is NULL, in words."""
        row = self.first_row(
            f"select rowid, item_id, left({cell}, 40) from {self.sql} "
            f"where is_filled({cell}) and {reading} is null order by rowid limit 1"
        )
        if not row:
            return None
        return f"item {row[1]!r} has {row[2]!r} ({self.place(row[0]) or self.name})"
