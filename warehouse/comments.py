"""What each table, view and column means, as comments and as the table `relations`."""

import tomllib
from functools import cache
from typing import Any

from .catalog import SQL, catalog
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


@cache
def _glossary() -> dict[str, str]:
    return tomllib.loads((SQL / "columns.toml").read_text(encoding="utf-8"))


def meaning(relation: str, column: str) -> str | None:
    """A column's comment: from its file's header, the shared list, or a file that it reads."""
    if relation in ("items", "annotations", "predictions") and column != "item_id":
        return "as the release's file has it"
    file = catalog().get(relation)
    keys = file.keys if file else {}
    found = keys.get(f".{column}") or _glossary().get(column)
    inherited = (meaning(name, column) for name in sorted(file.reads if file else ()))
    return found or next(filter(None, inherited), None)


def relation_row(name: str) -> dict[str, Any]:
    """A row of `relations`, without its columns."""
    if file := catalog().get(name):
        topic = "internal" if file.is_internal else file.topic
        return {"name": name, "topic": topic, "needs": sorted(file.needs)}
    return {
        "name": name,
        "topic": "internal" if name == "item_rows" else "files",
        "needs": ["rows"],
    }


def describe(connection: Connection) -> None:
    relations = records(
        connection,
        """
        select
            c.table_name as name, if(any_value(t.table_name) is null, 'view', 'table') as kind,
            list(c.column_name order by c.column_index) as columns
        from duckdb_columns() as c left join duckdb_tables() as t using (table_oid)
        where c.database_name = current_database() and not c.internal
        group by c.table_name order by c.table_name""",
    )
    statements = []
    for relation in relations:
        name, file = relation["name"], catalog().get(relation["name"])
        comment = f"{file.question} Row: {file.keys['Row']}" if file else OWN_TABLES[name]
        statements.append(f"comment on {relation['kind']} {name} is {literal(comment)}")
        statements += [
            f"comment on column {name}.{identifier(column)} is {literal(meaning(name, column))}"
            for column in relation["columns"]
        ]
    connection.execute(";".join(["begin", *statements, "commit"]))
    listed = (relation_row(one["name"]) | {"columns": one["columns"]} for one in relations)
    insert(connection, "relations", listed)
