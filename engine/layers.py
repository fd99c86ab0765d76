"""Run the SQL files in DuckDB, and comment what they made."""

from collections.abc import Callable, Collection

import duckdb

from ..loaders.reader import insert
from ..quoting import identifier, literal
from ..warehouse import Connection, one_row, records
from .catalog import SqlFile, catalog, meaning, upstream

BATCH_ROWS = 4_000_000
OWN_TABLES = {
    "items": "The item file, with its own columns. Row: one row of that file.",
    "annotations": "The annotators' labels, with the file's own columns. Row: one rating.",
    "predictions": "The systems' labels. Row: one system's answer for one item.",
    "item_rows": "The item file under fixed column names. Row: one row of that file.",
}


def kept_relations() -> set[str]:
    """What the warehouse holds: all but the row-level steps that no view reads."""
    return upstream(
        {name for name, file in catalog().items() if file.topic != "rows"}, through_tables=False
    )


def _in_batches(connection: Connection, file: SqlFile, n_batches: int) -> None:
    """Lists cannot spill to disk, so a query that gathers them runs on a range of items at a time."""
    key = file.keys["Batch"]
    (n_items,) = one_row(connection, "select count(*) from items")
    connection.execute(f"create table {file.name} as from ({file.query}) limit 0")
    edges = [-(1 << 62), *(n_items * step // n_batches for step in range(1, n_batches)), 1 << 62]
    for low, high in zip(edges, edges[1:], strict=False):
        execute(
            connection,
            f"insert into {file.name} from ({file.query}) where {key} >= {low} and {key} < {high}",
        )


def execute(connection: Connection, statement: str) -> None:
    """Run a statement. If it cannot spill its way under the default memory limit, lift that."""
    try:
        connection.execute(statement)
    except duckdb.OutOfMemoryException:
        if not one_row(connection, "select getvariable('may_lift_memory_limit')")[0]:
            raise
        connection.execute("reset memory_limit; reset variable may_lift_memory_limit")
        connection.execute(statement)


def build_layers(
    connection: Connection,
    adapters: dict[str, str],
    analyses: Collection[str],
    progress: Callable[[str], None],
) -> None:
    """Make every table and view. Those of an analysis that is off are made empty."""
    kept = kept_relations()
    for name, query in adapters.items():
        connection.execute(f"create {'' if name in kept else 'temp'} view {name} as {query}")
    for file in catalog().values():
        if file.topic == "tables":
            continue
        lifetime = "" if file.name in kept else "temp"
        is_off = bool(file.needs - {"rows", *analyses})
        if not file.is_table or (is_off and lifetime):
            connection.execute(f"create {lifetime} view {file.name} as {file.query}")
            continue
        progress(file.name.replace("_", " "))
        n_batches = 1
        if "Batch" in file.keys:
            n_batches += one_row(connection, "select count(*) from answers")[0] // BATCH_ROWS
        if n_batches > 1:
            _in_batches(connection, file, n_batches)
        else:
            query = f"from ({file.query}) where false" if is_off else file.query
            execute(connection, f"create {lifetime} table {file.name} as {query}")


def describe(connection: Connection) -> None:
    """Comment every table, view and column, and record which relations are ours."""
    relations = records(connection, """
        select
            c.table_name as name, any_value(t.table_name) is null as is_view,
            list(c.column_name order by c.column_index) as columns
        from duckdb_columns() as c left join duckdb_tables() as t using (table_oid)
        where c.database_name = current_database() and not c.internal
        group by c.table_name order by c.table_name""")  # fmt: skip
    statements, listed = [], []
    for relation in relations:
        name, file = relation["name"], catalog().get(relation["name"])
        comment = f"{file.question} Row: {file.keys['Row']}" if file else OWN_TABLES[name]
        kind = "view" if relation["is_view"] else "table"
        statements.append(f"comment on {kind} {name} is {literal(comment)}")
        for column in relation["columns"]:
            is_own = not file and name != "item_rows" and column not in ("item_id", "source_no")
            text = "as the release's file has it" if is_own else meaning(name, column)
            statements.append(f"comment on column {name}.{identifier(column)} is {literal(text)}")
        topic = file.topic if file else "rows" if name == "item_rows" else "files"
        listed.append({"name": name, "topic": topic, "needs": sorted(file.needs) if file else ["rows"]})
    connection.execute(";".join(["begin", *statements, "commit"]))
    insert(connection, "relations", listed)
