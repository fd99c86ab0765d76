"""Make the relation _KIND for each kind of change: its item_id, subject, before and after."""

from pathlib import Path

from ..text import fold
from ..warehouse.catalog import read_sql
from ..warehouse.quoting import identifier, literals
from ..warehouse.rows import column
from ..warehouse.sessions import Connection
from .kinds import ITEM_CHANGES, ITEM_FACTS, SIDES, WAYS

SQL = Path(__file__).parent / "sql"
KEYS = {"items": ("item_id",), "annotations": ("item_id", "annotator")}
NO_CHANGES = "select '' as item_id, '' as subject, null as before, null as after where false"


def query(name: str) -> str:
    return read_sql(SQL / f"{name}.sql").query


def make_fact_changes(connection: Connection, facts: str) -> None:
    for side in SIDES:
        connection.execute(
            f"use {side}; create or replace temp table _{side}_facts as {query(f'facts/{facts}')}"
        )
    connection.execute(f"create temp table _{facts} as {query('fact_changes')}")
    for way, condition in WAYS.items():
        connection.execute(f"create temp view _{facts}_{way} as from _{facts} where {condition}")


def _is_id_column(connection: Connection, table: str, name: str, key: str) -> bool:
    """Whether the column is the file's own for an id or a part of one, in both versions."""
    cell = f"concat('|', parts_key({identifier(name)}::varchar, '|'), '|')"
    ids = f"concat('|', parts_key(concat_ws('|', {key}), '|'), '|')"
    is_other = f"is_filled(item_id) and not contains({ids}, {cell})"
    return not any(
        column(connection, f"select 1 from {side}.{table} where {is_other} limit 1")
        for side in SIDES
    )


def _changed_cells(connection: Connection, table: str) -> str:
    """The cells that no other kind covers. They may hold text, so their values are not shown."""
    old, new = (column(connection, f"describe {side}.{table}") for side in SIDES)
    interpreted = f"select column_name from {{}}.interpreted_columns where table_name = '{table}'"
    old_covered, new_covered = (
        set(map(fold, column(connection, interpreted.format(side)))) for side in SIDES
    )
    shared = [name for name in old if name in new]
    keys = [name for name in shared if name in KEYS[table]]
    others = [n for n in shared if n not in keys and fold(n) not in old_covered & new_covered]
    key = ", ".join(keys)
    if column(connection, "select 1 from _spellings limit 1"):
        # The ids' own columns would repeat each respelling as a changed cell.
        others = [name for name in others if not _is_id_column(connection, table, name, key)]
    if not others:
        return NO_CHANGES
    sums = ", ".join(f"sum(hash(nullif({identifier(name)}::varchar, '')))" for name in others)
    grouped = f"select {key}, count(*) as n_rows, [{sums}] as sums from"
    return f"""
        select item_id, concat_ws(' ', {key}, name) as subject, null as before, null as after
        from (
            select {key}, unnest([{literals(f"{table}.{name}" for name in others)}]) as name,
                unnest(o.sums) != unnest(n.sums) as does_differ
            from ({grouped} old.matched_{table} group by {key}) as o
            inner join ({grouped} new.matched_{table} group by {key}) as n using ({key}, n_rows)
            where o.sums != n.sums
        )
        where does_differ"""


def make_row_changes(connection: Connection) -> None:
    for name in ("stray_labels", "rating_changes", *(f"rows/{kind}" for kind in ITEM_CHANGES)):
        connection.execute(f"create temp table _{Path(name).name} as {query(name)}")
    # A rating that went off the scale has both changed and left the statistics.
    for way, condition in (WAYS | {"removed": "is_lost"}).items():
        connection.execute(
            f"create temp view _annotations_{way} as from _rating_changes where {condition}"
        )
    for facts in ITEM_FACTS:
        make_fact_changes(connection, facts)
    cells = " union all ".join(_changed_cells(connection, table) for table in KEYS)
    connection.execute(f"create temp table _cells_changed as {cells}")
