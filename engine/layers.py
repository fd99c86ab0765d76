"""Run the SQL files in DuckDB."""

from collections.abc import Collection, Iterator
from itertools import pairwise

import duckdb

from ..warehouse.catalog import catalog, kept
from ..warehouse.rows import one_row
from ..warehouse.sessions import Connection, lift_memory_limit

BATCH_ROWS = 3_000_000
MAX_BATCHES = 32


def _execute(connection: Connection, statement: str) -> None:
    try:
        connection.execute(statement)
    except duckdb.OutOfMemoryException:
        if not lift_memory_limit(connection):
            raise
        connection.execute(statement)


def _ranges(connection: Connection, key: str) -> list[str]:
    """Conditions that split the items into batches, for work that cannot spill to disk."""
    n_items, n_rows = one_row(
        connection,
        """
        select (select count(*) from items), (select count(*) from annotations) * count(*)
        from tasks
    """,
    )
    n_batches = min(n_rows // BATCH_ROWS + 1, max(MAX_BATCHES, n_rows // (4 * BATCH_ROWS)))
    edges = [-(1 << 62), *(n_items * step // n_batches for step in range(1, n_batches)), 1 << 62]
    return [f"{key} >= {low} and {key} < {high}" for low, high in pairwise(edges)]


def build_layers(
    connection: Connection, adapters: dict[str, str], analyses: Collection[str]
) -> Iterator[str]:
    """Make every table and view, naming each table before it is made.

    The tables of an analysis that is off are made empty.
    """
    lifetimes = dict.fromkeys(kept(), "")
    for name, query in adapters.items():
        connection.execute(f"create {lifetimes.get(name, 'temp')} view {name} as {query}")
    for file in (file for file in catalog().values() if file.layer != "tables"):
        create = f"create {lifetimes.get(file.name, 'temp')}"
        if file.build == "view":
            connection.execute(f"{create} view {file.name} as {file.query}")
            continue
        yield file.name
        conditions = _ranges(connection, file.keys["Batch"]) if "Batch" in file.keys else ["true"]
        opening = f"{create} table {file.name} as"
        for condition in conditions if file.needs <= {"rows", *analyses} else ["false"]:
            _execute(connection, f"{opening} from ({file.query}) where {condition}")
            opening = f"insert into {file.name}"
