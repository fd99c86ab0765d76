"""Read the files of one manifest section into the warehouse."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

import duckdb

from ...errors import InputError
from ...manifest.sections import File, KeyedFile
from ...text import first_few, fold
from ...warehouse.quoting import identifier, literal
from ...warehouse.rows import column, one_row, records
from ...warehouse.sessions import Connection, lift_memory_limit
from ..sources.folders import Located
from ..sources.release import Release
from . import exports
from .columns import (
    FILE_NO,
    LACKS_PATH,
    LEFT_OUT,
    N_LEFT_OUT,
    RECORD,
    REFUSAL,
    TAGS,
    Plan,
    StoredTable,
    Table,
    tags,
)
from .exports import mturk
from .joins import beside, unjoined_rows
from .ledger import FileAccount
from .one_file import Relation, Request, read
from .positions import Positions

READ_ERRORS = (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException)
MADE_COLUMNS = ("_file", "_folder", "_row")
NEEDS_NUMBERS = "labelaudit needs numbered rows"


def _is_plainly_data(cell: str, name: str) -> str:
    """SQL that settles nearly every row without normalising it, which is slow.

    A filled cell without the last letters of its column's name cannot be a blank or a header.
    """
    end = re.split("[ _.-]", name)[-1][-3:]
    spellings = dict.fromkeys((end, end.lower(), end.upper(), end.capitalize()))
    return f"{cell} >= '!'" + "".join(f" and not contains({cell}, {literal(s)})" for s in spellings)


def why_not_data(columns: list[str], has_header: bool = True) -> str:
    """SQL that marks a blank row, and the header of a second file joined to the first."""
    cells = [identifier(name) for name in columns]
    pairs = list(zip(cells, columns, strict=True))
    # The header may have been renamed, from "Item Id" to item_id.
    letters = "regexp_replace(label_key({}), '[ _.-]', '', 'g')".format
    is_header = " and ".join(
        f"{letters(cell)} = {letters(literal(name))}" for cell, name in pairs[:3]
    )
    looks_like_data = " or ".join(_is_plainly_data(cell, name) for cell, name in pairs[:2])
    return f"""case when {looks_like_data} then null
        when not is_filled(concat({", ".join(cells)})) then 'blank'
        when {has_header} and {is_header} then 'repeated header' end"""


@dataclass
class Reader:
    connection: Connection
    release: Release
    scratch: Path
    accounts: dict[tuple[Path, str | None], FileAccount] = field(default_factory=dict)
    relations: dict[Path, Relation] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.positions = Positions(self.connection)

    def count(self, query: str) -> int:
        return one_row(self.connection, f"select count(*) from ({query})")[0]

    def account(self, file_no: int) -> FileAccount:
        return list(self.accounts.values())[file_no]

    def store(self, plan: Plan) -> StoredTable:
        """Make a plan's table, in the quickest way that its files allow.

        Numbering the rows takes DuckDB off all its cores but one, and tidying a file takes Python.
        """
        is_numbered, is_careful = plan.gives == "any number", False
        while True:
            try:
                return self._store(plan, is_numbered, is_careful)
            except duckdb.OutOfMemoryException:
                if not lift_memory_limit(self.connection):
                    raise
            except READ_ERRORS as error:
                if isinstance(error, duckdb.IOException) and "GZIP" not in str(error):
                    raise
                refusal = re.search(rf"{REFUSAL}(\d+) (\d*) (.*)", str(error))
                if refusal and refusal[2]:
                    place = self.account(int(refusal[1])).place(int(refusal[2]))
                    raise InputError(f"{place}: {refusal[3]}") from None
                if refusal or NEEDS_NUMBERS in str(error):
                    is_numbered = True
                elif not is_careful:
                    is_careful = True
                else:
                    names = [file.name for file in self.release.files(plan.spec, plan.role)]
                    raise InputError(
                        f"{first_few(names, 3)}: the file is damaged, or is not in the format "
                        "that its name says"
                    ) from None

    def _store(self, plan: Plan, is_numbered: bool, is_careful: bool) -> StoredTable:
        table, accounts = self.open(plan, is_numbered, is_careful)
        for place, entry in enumerate(plan.spec.join if isinstance(plan.spec, KeyedFile) else []):
            wanted = [*entry.on, *(name for name in plan.wanted if name not in MADE_COLUMNS)]
            other = self.store(Plan(f"_joined_{place}", entry, "joined", wanted))
            for file_no, counts in unjoined_rows(self.connection, table, other, entry).items():
                self.account(file_no).left_out = counts
            table = beside(table, other, entry)
        name, run, query = plan.name, self.connection.execute, plan.shape(table)
        stored = StoredTable(table.name, name, [], table.first_row)
        if is_numbered:
            run(f"create or replace temp table _shaped as {query}")
            rows = f"_shaped where {LEFT_OUT} is null"
        else:
            is_whole = f"{LEFT_OUT} is null and not {LACKS_PATH}"
            rows = f"({query}) where if({is_whole}, true, error('{NEEDS_NUMBERS}'))"
        kind = "temp table" if name.startswith("_") else "table"
        made = (
            f"create or replace {kind} {name} as select * exclude ({', '.join(TAGS)}) from {rows}"
        )
        (stored.n_rows,) = one_row(self.connection, made)
        stored.columns = column(self.connection, f"describe {name}")
        if not stored.n_rows and plan.role not in ("scorers", "gated text"):
            raise InputError(f"{table.name} has no rows of {plan.role}")
        if plan.gives != "gathered rows":
            if is_numbered:
                self._trace_numbered(stored, accounts)
            else:
                self._trace_in_order(stored, accounts)
            stored.place = lambda row_no: self._place(stored, row_no)
        run("drop table if exists _shaped")
        return stored

    def _trace_numbered(self, stored: StoredTable, accounts: list[FileAccount]) -> None:
        stored.origins, stored.dropped = (
            f"from _origins_{stored.sql}",
            f"from _dropped_{stored.sql}",
        )
        self.connection.execute(f"""
            create or replace temp table _origins_{stored.sql} as
            select row_number() over () - 1 as row_no, {FILE_NO} as file_no, {RECORD} as record,
                {LACKS_PATH} as lacks_path
            from _shaped where {LEFT_OUT} is null;
            create or replace temp table _dropped_{stored.sql} as
            select {FILE_NO} as file_no, {RECORD} as record, {LEFT_OUT} as outcome,
                sum({N_LEFT_OUT}) as n_rows
            from _shaped where {LEFT_OUT} is not null group by all""")
        last = self.connection.execute(f"select {FILE_NO}, max({RECORD}) from _shaped group by 1")
        n_records = dict(last.fetchall())
        for account in accounts:
            account.n_records = n_records[account.file_no]

    def _trace_in_order(self, stored: StoredTable, accounts: list[FileAccount]) -> None:
        """Every record became one row, so a row's number says where it came from."""
        sizes = [self.count(f"from {account.relation.sql}") for account in accounts[:-1]]
        sizes.append(stored.n_rows - sum(sizes))
        parts = []
        for account, size, end in zip(accounts, sizes, accumulate(sizes), strict=True):
            account.n_records = size
            parts.append(f"""
                select range + {end - size} as row_no, {account.file_no} as file_no,
                    range + 1 as record, false as lacks_path
                from range({size})""")
        stored.origins = " union all ".join(parts)

    def _place(self, stored: StoredTable, row_no: int) -> str:
        query = f"select file_no, record from ({stored.origins}) where row_no = {row_no}"
        file_no, record = one_row(self.connection, query)
        return self.account(file_no).place(record)

    def rows(
        self, spec: File, role: str, wanted: Collection[str]
    ) -> list[tuple[str, dict[str, str], FileAccount]]:
        """A small table's rows that are not blank, each with its place for messages."""
        found = []
        for file in self.release.files(spec, role):
            account = self._read(file, spec, wanted, is_careful=True)
            relation = account.relation
            read_rows = records(self.connection, f"from {relation.sql}")
            account.n_records, lines = len(read_rows), list(relation.lines())
            for index, row in enumerate(read_rows):
                place = f"line {lines[index]}" if lines else f"record {index + 1}"
                cells = {name: (row[name] or "").strip() for name in relation.columns}
                if any(cells.values()):
                    found.append((f"{file.name}, {place}", cells, account))
                else:
                    account.left_out["blank"] += 1
            if not found:
                raise InputError(f"{file.name} has no rows")
        return found

    def new_account(self, file: Located, relation: Relation) -> FileAccount:
        """The first section to finish reading a table keeps its account; later ones get a copy."""
        kept = self.accounts.get((file.path, relation.part))
        account = FileAccount(kept.file_no if kept else len(self.accounts), file, relation)
        if not (kept and kept.n_records):
            self.accounts[file.path, relation.part] = account
        return account

    def _read(
        self, file: Located, spec: File, wanted: Collection[str], is_careful: bool
    ) -> FileAccount:
        request = Request(self.connection, self.scratch, file, spec, wanted, is_careful)
        relation = self.relations[file.path] = read(request)
        if relation.n_padded and relation.columns[-2:] != mturk.LEFT_OFF_ROWS:
            note = "rows are all short of the header's last fields, which were left empty"
            self.release.notes["padded", file.name] = (relation.n_padded, note)
        return self.new_account(file, relation)

    def open(
        self, plan: Plan, is_numbered: bool, is_careful: bool
    ) -> tuple[Table, list[FileAccount]]:
        """A section's files as one table, with blank rows and repeats of the header tagged."""
        spec, role, wanted = plan.spec, plan.role, plan.wanted
        files = self.release.files(spec, role)
        accounts = [self._read(file, spec, wanted, is_careful) for file in files]
        columns = {fold(name): name for one in accounts for name in one.relation.columns}
        needed = [name for name in wanted if fold(name) in columns]
        made = [name for name in MADE_COLUMNS if name in wanted and name not in columns]
        if isinstance(spec.path, dict):
            made.append(split := getattr(spec, "split", None) or "split")
            if fold(split) in columns:
                columns[fold(split)] += "_1"
        parts = []
        for file, account in zip(files, accounts, strict=True):
            relation = account.relation
            own = {fold(name): identifier(name) for name in relation.columns}
            # A test split often has no labels, so one file of several may lack a column.
            if lacking := [name for name in needed if fold(name) not in own and name not in made]:
                note = f"of the other {role} files' columns are absent: {', '.join(lacking)}"
                self.release.notes["absent", file.name] = (len(lacking), note)
            if not self.count(f"from {relation.sql} limit 1"):
                raise InputError(f"{file.name} has no rows of {role}")
            tagged = TAGS | {
                FILE_NO: str(account.file_no),
                LEFT_OUT: why_not_data(relation.columns, spec.has_header),
            }
            if is_numbered or "_row" in made:
                tagged[RECORD] = "row_number() over ()"
            rows = f"(select *, {tags(tagged)} from {relation.sql})"
            # Files follow one another, unless each is one annotator's answers to the same items.
            do_follow = len(files) > 1 and not {"_file", "_folder"} & set(made)
            prefix = self.positions.prefix(file, files, role, do_follow)
            if "_row" in made:
                is_by_row = getattr(spec, "item", None) == ["_row"] and not prefix
                is_joined = is_by_row and role not in ("gold", "items")
                n_items = self.count("from items") if is_joined else None
                rows = self.positions.numbered(rows, account, n_items)
            values = {
                "_file": literal(Path(file.name.removesuffix(".gz")).stem),
                "_folder": literal(Path(file.name).parent.as_posix()),
                "_row": f"concat({literal(prefix)}, _position)",
            }
            selected = {name: own.get(key, "null::varchar") for key, name in columns.items()}
            selected |= {name: values.get(name, literal(file.split)) for name in made}
            listed = ", ".join(f"{value} as {identifier(name)}" for name, value in selected.items())
            parts.append(f"select {listed}, {tags()} from {rows}")
        table = Table(
            name=first_few([file.name for file in files], 3),
            sql="(" + " union all ".join(parts) + ")",
            columns=[*columns.values(), *made],
            first_row=lambda query: self.connection.execute(query).fetchone(),
            is_gated=role == "gated text",
        )
        return exports.combined(table, spec), accounts
