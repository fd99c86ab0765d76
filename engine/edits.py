"""Record what a finished warehouse holds, and later find what a user has changed in it."""

import hashlib
from typing import NamedTuple

from ..warehouse.catalog import macros
from ..warehouse.quoting import identifier, literal
from ..warehouse.rows import column, insert, one_row
from ..warehouse.sessions import Connection

OBJECTS = """
    select if(schema_name = 'main', name, concat(schema_name, '.', name)), kind, comment from (
        select database_name, schema_name, table_name as name, 'table' as kind, comment
        from duckdb_tables()
        union all select database_name, schema_name, view_name, 'view', comment from duckdb_views()
        union all select database_name, schema_name, function_name, 'macro', comment
        from duckdb_functions() where not internal
        union all select database_name, schema_name, index_name, 'index', comment
        from duckdb_indexes()
        union all select database_name, schema_name, sequence_name, 'sequence', comment
        from duckdb_sequences()
        union all select database_name, schema_name, type_name, 'type', comment
        from duckdb_types() where not internal
    )
    where database_name = 'warehouse'"""
TABLE_COLUMNS = """
    select table_name, list([column_name, comment] order by column_index)
    from duckdb_columns() semi join duckdb_tables() using (table_oid)
    where database_name = 'warehouse' and schema_name = 'main'
    group by table_name"""
# DuckDB's hash is ten times as quick as MD5, but may change from one version to the next.
HASH_PROBE = """
    select cast(hash(
        'a', 'more than twelve bytes', 1::smallint, 1, 1::bigint, 1::hugeint, 0.1::double, true,
        [1::bigint], ['a'], null
    ) as varchar)"""


class Edits(NamedTuple):
    found: list[str]
    is_certain: bool
    """Whether the rows were compared, so that no edit can have gone unseen."""


def _checksums(connection: Connection, objects: list[tuple[str, str, str]]) -> dict[str, str]:
    """A view's SQL is reworded when it is stored, but one that is replaced loses its comment."""
    columns = dict(connection.execute(TABLE_COLUMNS).fetchall())
    sums = " union all ".join(
        f"select {literal(name)}, sum(hash(*columns(*))) from {identifier(name)}"
        for name in columns
        if name != "checksums"
    )
    rows = dict(connection.execute(sums).fetchall())
    contents = {n: (kind, comment, columns.get(n), rows.get(n)) for n, kind, comment in objects}
    return {name: hashlib.sha256(ascii(own).encode()).hexdigest() for name, own in contents.items()}


def store_checksums(connection: Connection) -> None:
    """The last step of a load."""
    comments = (
        f"comment on macro {identifier(name)} is 'Made by labelaudit.'" for name in macros()
    )
    connection.execute(";".join(["begin", *comments, "commit"]))
    (probe,) = one_row(connection, HASH_PROBE)
    checksums = _checksums(connection, connection.execute(OBJECTS).fetchall())
    insert(
        connection,
        "checksums",
        ({"name": name, "checksum": own, "hash_probe": probe} for name, own in checksums.items()),
    )


def find_edits(connection: Connection) -> Edits:
    objects = connection.execute(OBJECTS).fetchall()
    held = {name for name, _, _ in objects}
    if "relations" not in held:
        return Edits(["relations was dropped"], is_certain=False)
    made = dict(connection.execute("select name, columns from relations").fetchall())
    found = dict.fromkeys(held - made.keys(), "added")
    found |= dict.fromkeys(made.keys() - held, "dropped")
    is_certain = "checksums" in held and column(connection, HASH_PROBE) == column(
        connection, "select distinct hash_probe from checksums"
    )
    if is_certain:
        loaded = dict(connection.execute("select name, checksum from checksums").fetchall())
        for name, checksum in _checksums(connection, objects).items():
            if checksum != loaded.get(name):
                found.setdefault(name, "edited")
    for name, kind, comment in objects:
        if kind == "view" and name in made and not comment:
            found[name] = "replaced"
    for table, columns in connection.execute(TABLE_COLUMNS).fetchall():
        if before := set(made.get(table) or ()):
            for name in before ^ {name for name, _ in columns}:
                found[f"{table}.{name}"] = "dropped" if name in before else "added"
    return Edits([f"{name} was {what}" for name, what in sorted(found.items())], is_certain)
