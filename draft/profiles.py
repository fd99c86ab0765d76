"""A table as some manifest keys would shape it, with a sample of its rows to test readings on."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..loaders.files.columns import LEFT_OUT, TAGS, Table, left_out, tags
from ..loaders.labels.nesting import unnested
from ..loaders.labels.shapes import skip_condition
from ..manifest.sections import KeyedFile
from ..text import fold
from ..warehouse.quoting import identifier
from ..warehouse.rows import one_row
from ..warehouse.sessions import Connection
from . import names
from .columns import Column, as_cell, parsed
from .evidence import combined, n_groups

MAX_ROWS = 50_000
MAX_CELLS = 800_000
MAX_FIELDS = 60
MAX_DEPTH = 4
MAX_NESTED_COLUMNS = 200
MADE = ("_file", "_folder", "_row")
TOOLS_OWN = ("_form", "Answer.taskAnswers", "_data_hash", "_export_file", "_task_id", "data.")
"""What an export holds twice, or holds only for the loader."""
MAX_OUTER_CHARACTERS = 5000
Key = tuple[str, ...]


def listed(value: Any) -> list[Any]:
    """The names in a key such as `path`, however they are grouped."""
    own = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    )
    return [part for one in own for part in (one if isinstance(one, list) else [one])]


@dataclass(eq=False)
class Sheet:
    """One file, or several that are laid out alike, as a stored table."""

    connection: Connection
    files: dict[str, str | None]
    """Each file's split, if the files are splits."""
    keys: dict[str, Any]
    """The manifest's keys that read it, besides `path`."""
    sql: str
    columns: list[str]
    n_rows: int
    repeats_its_header: bool = False
    parts: list["Sheet"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return next(iter(self.files))

    @property
    def has_splits(self) -> bool:
        return None not in self.files.values()

    @property
    def has_names(self) -> bool:
        return "header" not in self.keys and self.keys.get("format") != "lines"

    @property
    def path(self) -> Any:
        if not self.has_splits:
            return list(self.files) if len(self.files) > 1 else self.name
        by_split: dict[str | None, list[str]] = {}
        for file, split in self.files.items():
            by_split.setdefault(split, []).append(file)
        return {split: own if len(own) > 1 else own[0] for split, own in by_split.items()}

    @property
    def share_sampled(self) -> float:
        return min(1.0, MAX_ROWS / self.n_rows, MAX_CELLS / (self.n_rows * len(self.columns)))

    @cached_property
    def sample(self) -> str:
        """The rows to test on. They are drawn by a likely id, to keep an item's rows together."""
        if self.share_sampled == 1:
            return self.sql
        own = [name for name in self.columns if name not in MADE][:MAX_FIELDS]
        counts = ", ".join(f"approx_count_distinct({identifier(name)})" for name in own)
        sizes = dict(
            zip(own, one_row(self.connection, f"select {counts} from {self.sql}"), strict=True)
        )
        drawn_by = max(
            (name for name in own if sizes[name] * self.share_sampled > 100),
            key=lambda name: (
                not names.is_person(name) and not names.has(name, names.TIME),
                sizes[name] < 0.7 * self.n_rows,
                names.is_id(name),
                sizes[name],
            ),
            default="_row",
        )
        table = f"_sample_{id(self)}"
        self.connection.execute(f"""
            create or replace temp table {table} as from {self.sql}
            where hash({identifier(drawn_by)}) % 1000003 < {self.share_sampled * 1000003}
            limit {4 * MAX_ROWS}""")
        return table

    @cached_property
    def profile(self) -> "Profile":
        return Profile(self)


def _fields(column: Column, own_names: Collection[str], depth: int = 0) -> Iterator[Column]:
    """A column, and a column for each field of its objects."""
    yield column
    if column.nested is None or depth == MAX_DEPTH:
        return
    # A list of one length whose places mean different things, such as [text, label], is a row.
    lengths = {len(own) for own in column.lists}
    if column.nested is list and not (len(lengths) == 1 and 1 < max(lengths) <= 12):
        return
    by_cell = {cell: parsed(cell) if cell else None for cell in set(column.cells)}
    objects = {
        cell: {str(k): v for k, v in (x.items() if isinstance(x, dict) else enumerate(x or ()))}
        for cell, x in by_cell.items()
    }
    keys = Counter(key for cell in dict.fromkeys(column.cells) for key in objects[cell])
    for key in keys if len(keys) <= MAX_FIELDS else ():
        if key and "." not in key and f"{column.name}.{key}" not in own_names:
            own = {cell: as_cell(fields.get(key)) for cell, fields in objects.items()}
            path = Column(f"{column.name}.{key}", [own[cell] for cell in column.cells])
            yield from _fields(path, own_names, depth + 1)


@dataclass(eq=False)
class Profile:
    sheet: Sheet
    shape: dict[str, Any] = field(default_factory=dict)
    """The manifest's keys that reshape the sheet: `stack`, `explode`, `skip` and their like."""
    _keys: dict[Key, np.ndarray] = field(default_factory=dict)

    def table(self, sql: str) -> Table:
        """These rows of the sheet, shaped by the loader's own steps."""
        connection = self.sheet.connection
        rows = Table(
            self.sheet.name,
            f"(select *, {tags(TAGS)} from {sql})",
            self.sheet.columns,
            lambda query: connection.execute(query).fetchone(),
        )
        spec = KeyedFile(path=[self.sheet.name], **self.shape)
        rows = unnested(rows, spec)
        skipped = skip_condition(rows, spec)
        return rows.adding({}, left_out((skipped, "skipped"))) if skipped else rows

    @cached_property
    def columns(self) -> dict[str, Column]:
        table = self.table(self.sheet.sample)
        most = min(max(4 * MAX_CELLS // len(table.columns), 100), 4 * MAX_ROWS)
        # What stands beside a list is repeated for each of its elements.
        selected = ", ".join(
            f"left({identifier(name)}, {MAX_OUTER_CHARACTERS})"
            if "explode" in self.shape and not self.is_inner(name)
            else f"cast({identifier(name)} as varchar)"
            for name in table.columns
        )
        rows = self.sheet.connection.execute(
            f"select {selected} from {table.sql} where {LEFT_OUT} is null limit {most}"
        ).fetchnumpy()
        cells = [np.ma.asarray(own, dtype=object).tolist() for own in rows.values()]
        own = {name: Column(name, one) for name, one in zip(table.columns, cells, strict=True)}
        # Each path is parsed on its own, so those of a great many columns would take minutes.
        if sum(column.nested is not None for column in own.values()) > MAX_NESTED_COLUMNS:
            return own
        return {one.name: one for column in own.values() for one in _fields(column, own)}

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    @cached_property
    def own(self) -> list[Column]:
        """The filled columns that the files themselves hold."""
        made = (*MADE, "split") if self.sheet.has_splits else MADE
        return [
            column
            for name, column in self.columns.items()
            if name not in (*made, *listed(self.shape.get("stack", [])))
            and not name.endswith("._column")
            and not (name.startswith(TOOLS_OWN) and "export" in self.sheet.keys)
            and not self._is_place_in_list(name)
            and column.n_filled
        ]

    def _is_place_in_list(self, name: str) -> bool:
        """Whether it is one element of a list of like things, rather than a field of a row."""
        outer, _, step = name.rpartition(".")
        if name in self.sheet.columns or outer not in self.columns:
            return False
        if not step.isdecimal() or self[outer].nested is not list:
            return self._is_place_in_list(outer)
        places = [c for n, c in self.columns.items() if n.rpartition(".")[0] == outer]
        return len({column.is_text for column in places}) == 1 or self._is_place_in_list(outer)

    def find(self, name: str) -> str | None:
        """The column that a user means."""

        def letters(text: str) -> str:
            return re.sub(r"[\W_]", "", fold(text))

        for spelling in (fold, letters, lambda text: letters(names.leaf(text))):
            for own in self.columns:
                if spelling(own) == (fold(name) if spelling is fold else letters(name)):
                    return own
        return None

    def is_inner(self, name: str) -> bool:
        """Whether a column came from stacking or exploding."""
        made = [*self.shape.get("stack", ()), *self.shape.get("explode", ())]
        return any(f"{name}.".startswith(f"{outer}.") for outer in made)

    @property
    def has_text(self) -> bool:
        return any(column.is_text for column in self.own)

    @property
    def is_reshaped(self) -> bool:
        return "stack" in self.shape or "explode" in self.shape

    @property
    def n_rows(self) -> int:
        return len(self["_row"].cells)

    @cached_property
    def file_key(self) -> Key:
        """The made columns that tell its files apart, where their splits do not."""
        is_varied = [name for name in MADE[:2] if len(self[name].values) > 1]
        n_files = len(self.sheet.files)
        if n_files == 1 or (
            self.sheet.has_splits and n_files == len(set(self.sheet.files.values()))
        ):
            return ()
        alone = [name for name in is_varied if self.n_keys(name) >= n_files]
        return tuple(alone[:1] or is_varied)

    @property
    def position(self) -> Key:
        return (*self.file_key, "_row")

    def key(self, *parts: str) -> np.ndarray:
        """A code for each row's key. An id that stands in two splits is two items."""
        if parts not in self._keys:
            split = ["split"] if self.sheet.has_splits else []
            self._keys[parts] = combined(*(self[name].codes for name in (*split, *parts)))
        return self._keys[parts]

    def n_keys(self, *parts: str) -> int:
        return n_groups(self.key(*parts))

    def uniqueness(self, *parts: str) -> float:
        is_filled = np.all([self[name].codes >= 0 for name in parts], axis=0)
        return np.count_nonzero(np.bincount(self.key(*parts)[is_filled])) / max(
            int(is_filled.sum()), 1
        )

    def rows_by_key(self, parts: Key) -> dict[Key, int]:
        """One row for each key, spelt as any other file would be."""
        spelt = (
            np.array([*self[name].values, ""], dtype=object)[self[name].codes] for name in parts
        )
        return {key: row for row, key in enumerate(zip(*spelt, strict=True)) if all(key)}
