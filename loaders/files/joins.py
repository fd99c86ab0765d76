"""Put the columns of another file beside a section's own, by position or by a shared key."""

from collections import Counter
from dataclasses import replace

from ...errors import InputError
from ...manifest.sections import Joined
from ...text import fold
from ...warehouse.quoting import identifier
from ...warehouse.rows import one_row
from ...warehouse.sessions import Connection
from .columns import FILE_NO, LEFT_OUT, RECORD, StoredTable, Table


def _key(table: Table, spec: Joined) -> str:
    parts = [f"nullif(label_key({table.column(name)}), '')" for name in spec.on]
    return " || chr(31) || ".join(parts)


def beside(table: Table, other: StoredTable, spec: Joined) -> Table:
    """The table with the other's columns. Where both have a name, the table's own column stays."""
    own = set(map(fold, table.columns))
    added = [name for name in other.columns if fold(name) not in own]
    if not added:
        raise InputError(
            f"{other.name} has no column that {table.name} lacks. If neither has a header, name "
            'the columns of one, as in header = ["text"]'
        )
    listed = ", ".join(map(identifier, added))
    first_rows = f"""
        select * exclude (_turn)
        from (select {_key(other, spec)} as _their_key, {listed}, rowid as _turn from {other.sql})
        qualify row_number() over (partition by _their_key order by _turn) = 1"""
    sql = f"""(
        select * exclude (_our_key, _their_key)
        from (select *, {_key(table, spec)} as _our_key from {table.sql})
        left join ({first_rows}) on _our_key = _their_key
        order by {FILE_NO}, {RECORD})"""
    return replace(table, sql=sql, columns=[*table.columns, *added])


def unjoined_rows(
    connection: Connection, table: Table, other: StoredTable, spec: Joined
) -> dict[int, Counter[str]]:
    """For each of the other's files, how many rows were left out, and why."""
    keys = f"select {_key(table, spec)} as key from {table.sql} where {LEFT_OUT} is null"
    if spec.on == ["_row"]:
        theirs = f"select {_key(other, spec)} from {other.sql}"
        n_ours, n_shared = one_row(
            connection,
            f"select count(*), count(*) filter (key in ({theirs})) from ({keys})",
        )
        if not n_ours == n_shared == other.n_rows:
            raise InputError(
                f"{table.name} ({n_ours:,} rows) and {other.name} ({other.n_rows:,}) are joined "
                "by position, so each file needs as many rows as its partner"
            )
    dropped = f"union all select file_no, outcome, n_rows from ({other.dropped})"
    counts = connection.execute(f"""
        select file_no, case
            when key is null then 'no id'
            when key not in (from ({keys}) where key is not null) then 'unknown item'
            when row_number() over (partition by key order by row_no) > 1 then 'repeated'
            end as outcome, 1 as n_rows
        from (select rowid as row_no, {_key(other, spec)} as key from {other.sql})
        join ({other.origins}) using (row_no)
        qualify outcome is not null
        {dropped if other.dropped else ""}""").fetchall()
    found: dict[int, Counter[str]] = {}
    for file_no, outcome, n_rows in counts:
        found.setdefault(file_no, Counter())[outcome] += n_rows
    return found
