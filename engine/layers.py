"""Run the SQL files in DuckDB."""

from collections.abc import Callable, Collection
from itertools import pairwise

import duckdb

from ..warehouse.catalog import SqlFile, catalog, upstream
from ..warehouse.rows import one_row
from ..warehouse.sessions import Connection

BATCH_ROWS = 3_000_000
MAX_BATCHES = 32


def _execute(connection: Connection, statement: str) -> None:
    """Run a statement. If it cannot spill its way under the default memory limit, lift that."""
    try:
        connection.execute(statement)
    except duckdb.OutOfMemoryException:
        if not one_row(connection, "select getvariable('may_lift_memory_limit')")[0]:
            raise
        connection.execute("reset memory_limit; reset variable may_lift_memory_limit")
        connection.execute(statement)


def _ranges(connection: Connection, key: str) -> list[str]:
    """Lists cannot spill to disk, so they are gathered for a range of items at a time."""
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


def _build_table(connection: Connection, file: SqlFile, lifetime: str, *, is_empty: bool) -> None:
    conditions = (
        ["false"]
        if is_empty
        else _ranges(connection, file.keys["Batch"])
        if "Batch" in file.keys
        else ["true"]
    )
    opening = f"create or replace {lifetime} table {file.name} as"
    for condition in conditions:
        _execute(connection, f"{opening} from ({file.query}) where {condition}")
        opening = f"insert into {file.name}"


def build_layers(
    connection: Connection,
    adapters: dict[str, str],
    analyses: Collection[str],
    progress: Callable[[str], None],
) -> None:
    """Make every table and view. Those of an analysis that is off are made empty."""
    files = catalog()
    # The warehouse keeps a row-level step only if one of its views reads it.
    kept = upstream(
        {name for name, file in files.items() if file.topic != "rows"}, through_tables=False
    )
    for name, query in adapters.items():
        connection.execute(f"create {'' if name in kept else 'temp'} view {name} as {query}")
    assumed_empty = {file.keys["Unless"]: file for file in files.values() if "Unless" in file.keys}
    built: list[SqlFile] = []

    def build(file: SqlFile, *, is_empty: bool) -> None:
        lifetime = "" if file.name in kept else "temp"
        is_off = bool(file.needs - {"rows", *analyses})
        if file.is_table and not (is_off and lifetime):
            progress(file.name.replace("_", " "))
            _build_table(connection, file, lifetime, is_empty=is_empty or is_off)
        elif file not in built:
            connection.execute(f"create {lifetime} view {file.name} as {file.query}")

    # An assumption is tested as early as it can be, so that little has to be built again.
    early = upstream(set(assumed_empty), through_tables=True)
    for file in sorted(
        (f for f in files.values() if f.topic != "tables"), key=lambda f: f.name not in early
    ):
        build(file, is_empty="Unless" in file.keys)
        built.append(file)
        if file.name in assumed_empty and not one_row(connection, f"from {file.name}")[0]:
            for stale in built:
                if assumed_empty[file.name].name in upstream({stale.name}, through_tables=True):
                    build(stale, is_empty=False)
