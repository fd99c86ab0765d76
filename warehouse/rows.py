"""Move rows between Python and a connection."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import InputError
from .quoting import literal
from .sessions import Connection

Rows = list[dict[str, Any]]


def one_row(connection: Connection, query: str) -> tuple[Any, ...]:
    row = connection.execute(query).fetchone()
    if row is None:
        raise InputError("the warehouse is damaged: a table that cannot be empty is empty")
    return row


def column(connection: Connection, query: str) -> list[Any]:
    return [row[0] for row in connection.execute(query).fetchall()]


def records(connection: Connection, query: str) -> list[dict[str, Any]]:
    result = connection.execute(query)
    names = [described[0] for described in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def insert(connection: Connection, table: str, rows: Iterable[Mapping[str, Any]]) -> None:
    """Add rows to a table. One JSON value is far quicker than a statement for each row."""
    listed = list(rows)
    if listed:
        layout = {
            name: ["varchar"] if isinstance(v, list) else "varchar"
            for row in listed
            for name, v in row.items()
        }
        text = json.dumps(listed, ensure_ascii=False).encode(errors="replace").decode()
        connection.execute(
            f"insert into {table} by name select unnest("
            f"from_json({literal(text)}, {literal(json.dumps([layout]))}), recursive := true)"
        )
