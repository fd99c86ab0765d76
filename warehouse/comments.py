"""Comment every table, view and column, and record which relations are ours."""

from .catalog import catalog, meaning
from .quoting import identifier, literal
from .rows import insert, records
from .sessions import Connection

# The relations that the loaders shape to each release, which therefore have no SQL file.
OWN_TABLES = {
    "items": "The item file, with its own columns. Row: one row of that file.",
    "annotations": "The annotators' labels, with the file's own columns. Row: one rating.",
    "predictions": "The systems' labels. Row: one system's answer for one item.",
    "item_rows": "The item file under fixed column names. Row: one row of that file.",
}


def describe(connection: Connection) -> None:
    relations = records(
        connection,
        """
        select
            c.table_name as name, any_value(t.table_name) is null as is_view,
            list(c.column_name order by c.column_index) as columns
        from duckdb_columns() as c left join duckdb_tables() as t using (table_oid)
        where c.database_name = current_database() and not c.internal
        group by c.table_name order by c.table_name""",
    )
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
        needs = sorted(file.needs) if file else ["rows"]
        listed.append(
            {"name": name, "topic": topic, "needs": needs, "columns": relation["columns"]}
        )
    connection.execute(";".join(["begin", *statements, "commit"]))
    insert(connection, "relations", listed)
