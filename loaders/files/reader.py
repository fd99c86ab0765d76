"""Read the files of one manifest section into the warehouse."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

import duckdb

from ...errors import InputError
from ...manifest.sections import File
from ...text import first_few, fold
from ...warehouse.quoting import identifier, literal
from ...warehouse.rows import one_row, records
from ...warehouse.sessions import Connection
from ..sources.folders import Located
from ..sources.release import Release
from . import exports
from .columns import Plan, Table
from .one_file import LINE, Relation, Request, read

REFUSAL = "labelaudit: "
"""Marks an error that our own SQL raises for a user to read."""


def is_data(columns: list[str]) -> str:
    """SQL that is false on a blank row, and on the header of a second file joined to the first."""
    cells = [identifier(name) for name in columns]
    is_header = " and ".join(
        f"label_key(replace({cell}, chr(65279), '')) = label_key({literal(name)})"
        for cell, name in list(zip(cells, columns, strict=True))[:3]
    )
    # Normalising every cell is slow. A filled cell without the last letters of its column's name
    # cannot be a blank or a header, and that settles nearly every row.
    looks_like_data = " or ".join(
        f"{cell} >= '!' and not contains({cell}, {literal(name[-3:].lower())}) "
        f"and not contains({cell}, {literal(name[-3:].upper())}) and {cell} != {literal(name)}"
        for cell, name in list(zip(cells, columns, strict=True))[:2]
    )
    return (
        f"case when {looks_like_data} then true "
        f"else is_filled(concat({', '.join(cells)})) and ({is_header}) is not true end"
    )


@dataclass
class Reader:
    connection: Connection
    release: Release
    scratch: Path
    relations: dict[Path, Relation] = field(default_factory=dict)

    def count(self, query: str) -> int:
        return one_row(self.connection, f"select count(*) from ({query})")[0]

    def store(self, plan: Plan) -> Table:
        """Make a plan's table. If DuckDB cannot read the files as they are, tidy them first."""
        name, spec, role, wanted, shape = plan
        for is_careful in (False, True):
            try:
                table = self.open(spec, role, wanted, is_careful)
                kind = "temp table" if name.startswith("_") else "table"
                created = f"create or replace {kind} {name} as {shape(table)}"
                if not one_row(self.connection, created)[0]:
                    raise InputError(f"{table.name} has no rows of {role}")
                described = self.connection.execute(f"describe {name}").fetchall()
                return replace(table, sql=name, columns=[row[0] for row in described], prefixes=[])
            except (
                duckdb.InvalidInputException,
                duckdb.ConversionException,
                duckdb.IOException,
            ) as error:
                if isinstance(error, duckdb.IOException) and "GZIP" not in str(error):
                    raise
                if REFUSAL in str(error):
                    raise InputError(str(error).split(REFUSAL, 1)[1].split("\n")[0]) from None
        names = ", ".join(file.name for file in self.release.files(spec, role))
        raise InputError(
            f"{names}: the file is damaged, or is not in the format that its name says"
        )

    def rows(
        self, spec: File, role: str, wanted: Collection[str]
    ) -> list[tuple[str, dict[str, str]]]:
        """A small table's rows, each with its place for messages."""
        found = []
        for file in self.release.files(spec, role):
            relation = self._read(file, spec, wanted, is_careful=True)
            for number, row in enumerate(records(self.connection, f"from {relation.sql}"), 1):
                place = f"line {row[LINE]}" if relation.has_lines else f"record {number}"
                cells = {name: (row[name] or "").strip() for name in relation.columns}
                found.append((f"{file.name}, {place}", cells))
            if not found:
                raise InputError(f"{file.name} has no rows")
        return found

    def _read(
        self, file: Located, spec: File, wanted: Collection[str], is_careful: bool
    ) -> Relation:
        request = Request(self.connection, self.scratch, file, spec, wanted, is_careful)
        relation = self.relations[file.path] = read(request)
        if relation.n_padded:
            note = "rows are all short of the header's last fields, which were left empty"
            self.release.notes["padded", file.name] = (relation.n_padded, note)
        return relation

    def open(self, spec: File, role: str, wanted: Collection[str], is_careful: bool) -> Table:
        """A section's files as one table, without blank rows or repeats of the header."""
        files = self.release.files(spec, role)
        relations = [self._read(file, spec, wanted, is_careful) for file in files]
        columns = {fold(name): name for relation in relations for name in relation.columns}
        needed = [name for name in wanted if fold(name) in columns]
        made = [name for name in ("_file", "_row") if name in wanted and name not in columns]
        if isinstance(spec.path, dict):
            made.append(split := getattr(spec, "split", None) or "split")
            if fold(split) in columns:
                columns[fold(split)] += "_1"
        parts = []
        for file, relation in zip(files, relations, strict=True):
            own = {fold(name): identifier(name) for name in relation.columns}
            # A test split often has no labels, so one file of several may lack a column.
            if lacking := [name for name in needed if fold(name) not in own and name not in made]:
                note = f"of the other {role} files' columns are absent: {', '.join(lacking)}"
                self.release.notes["absent", file.name] = (len(lacking), note)
            if len(files) > 1 and not self.count(f"from {relation.sql} limit 1"):
                raise InputError(f"{file.name} has no rows")
            prefix = literal(f"{file.name}:" if len(files) > 1 else "")
            values = {
                "_file": literal(Path(file.name.removesuffix(".gz")).stem),
                "_row": f"concat({prefix}, row_number() over ())",
            }
            selected = {name: own.get(key, "null") for key, name in columns.items()}
            selected |= {name: values.get(name, literal(file.split)) for name in made}
            listed = ", ".join(f"{value} as {identifier(name)}" for name, value in selected.items())
            parts.append(f"select {listed} from {relation.sql} where {is_data(relation.columns)}")
        table = Table(
            name=first_few([file.name for file in files], 3),
            sql="(" + " union all ".join(parts) + ")",
            columns=[*columns.values(), *made],
            first_row=lambda query: self.connection.execute(query).fetchone(),
            is_gated=role == "gated text",
        )
        return exports.combined(table, spec)
