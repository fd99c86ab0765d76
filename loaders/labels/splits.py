"""Keep apart the items that have one id in several splits."""

from dataclasses import dataclass

from ...errors import InputError
from ...manifest.model import Manifest
from ...manifest.sections import KeyedFile
from ...text import first_few
from ...warehouse.quoting import identifier, literal
from ...warehouse.rows import column, one_row
from ...warehouse.sessions import Connection
from ..files.columns import LEFT_OUT, StoredTable, Table
from ..sources.release import Release
from .shapes import SPLIT_KEY, item_key


@dataclass
class SharedIds:
    """An id's first split keeps it. In each later one it becomes `split|id`."""

    connection: Connection
    manifest: Manifest

    def _split_of(self, table: Table, key: str) -> str:
        """SQL for the split of a file's rows: its own column, or the one split that its ids fit."""
        for name in (self.manifest.item_file.split_column or "", "split"):
            if found := table.find(name):
                return f"label_key({found})"
        fitting = self.connection.execute(f"""
            with named as (
                select distinct {key} as id from {table.sql} where {LEFT_OUT} is null
                and {key} in (select id from _split_ids)
            )
            select split, count(*) = count(named.id) as is_whole
            from _split_ids left join named using (id)
            group by split
            having count(named.id) = (select count(*) from named) and count(named.id) > 0
            order by split""").fetchall()
        splits = [split for split, is_whole in fitting if is_whole] or [s for s, _ in fitting]
        if len(splits) > 1:
            raise InputError(
                f"{table.name}: its ids are in several splits ({first_few(splits, 5)}). "
                "Add a column `split` that says which one each row is about"
            )
        return literal(splits[0] if splits else None)

    def rekeyed(self, table: Table, spec: KeyedFile) -> Table:
        key = item_key(table, spec, self.manifest)
        own = f"concat({self._split_of(table, key)}, '|', {key})"
        later = "select concat(split, '|', id) from _split_ids where is_later"
        return table.adding({SPLIT_KEY: f"if({own} in ({later}), {own}, {key})"})


def shared_ids(connection: Connection, release: Release, items: StoredTable) -> SharedIds | None:
    """Note the ids that the item file's splits share, if there are any."""
    spec = release.manifest.item_file
    if not spec.split_column:
        return None
    split = f"label_key({identifier(spec.split_column)})"
    texts = f"hash({', '.join(map(identifier, spec.text))})" if spec.text else "0"
    n_shared, n_alike = one_row(
        connection,
        f"""select count(*), count(*) filter (is_alike) from (
            select count(distinct {texts}) < count(*) as is_alike from items
            where {split} != '' and item_id in (
                select item_id from items where item_id != '' group by all having count(*) > 1)
            group by item_id having count(distinct {split}) > 1)""",
    )
    if not n_shared:
        return None
    connection.execute(f"""
        create temp table _split_ids as
        select {split} as split, item_id as id,
            min(rowid) > min(min(rowid)) over (partition by item_id) as is_later
        from items where {split} != '' group by {split}, item_id""")
    splits = column(
        connection,
        """select distinct split from _split_ids
        where id in (select id from _split_ids where is_later) order by all""",
    )
    note = f"ids are in more than one split ({first_few(splits, 5)}), and count as separate items"
    # Where the texts all differ, the ids merely start again.
    release.notes["shared" if n_alike else "restarted", items.name] = (n_shared, note)
    return SharedIds(connection, release.manifest)
