"""A relation of text columns, and the names by which a manifest may ask for them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...errors import InputError, nearest
from ...manifest.sections import File
from ...text import fold
from ...warehouse.quoting import identifier, literal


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

    def find(self, name: str, *, inner_first: bool = False) -> str | None:
        """The SQL for a column, or for a dotted path into one that holds JSON.

        A bare name is also looked for inside exploded objects; `inner_first` looks there first.
        """
        inner = [prefix + name for prefix in self.prefixes]
        names = [*inner, name] if inner_first else [name or "column_1", *inner]
        return next(filter(None, map(self._resolve, names)), None)

    def _resolve(self, name: str) -> str | None:
        by_fold = {fold(own): identifier(own) for own in self.columns}
        if fold(name) in by_fold:
            return by_fold[fold(name)]
        parts = name.split(".")
        for cut in range(len(parts) - 1, 0, -1):
            if outer := by_fold.get(fold(".".join(parts[:cut]))):
                steps = "".join("/" + p.replace("~", "~0").replace("/", "~1") for p in parts[cut:])
                value = f"json_extract_string(try_cast({outer} as json), {literal(steps)})"
                if self.first_row(f"select 1 from {self.sql} where {value} is not null limit 1"):
                    return value
        return None

    def first_unreadable(self, cell: str, reading: str) -> str | None:
        """Where a stored table first has a filled cell whose reading is NULL, in words."""
        row = self.first_row(
            f"select data_row(rowid), item_id, left({cell}, 40) from {self.sql} "
            f"where is_filled({cell}) and {reading} is null order by rowid limit 1"
        )
        if not row:
            return None
        return f"item {row[1]!r} has {row[2]!r}" + (f" in data row {row[0]}" if row[0] else "")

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
