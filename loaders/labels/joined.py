"""Join a file that holds no labels to the items, and mark the rows that cannot be used."""

from ..files.columns import FILE_NO, LEFT_OUT, RECORD, left_out, tags


def with_known_ids(query: str) -> str:
    """Rows with `known_id`: the item that has their id, or the only one whose id is spelt alike."""
    return f"""(
        select given.*, coalesce(same.item_id, alike.item_id) as known_id
        from ({query}) as given
        left join (select distinct item_id from items) as same using (item_id)
        left join (
            select label_key(item_id) as item_key, min(item_id) as item_id from items
            group by all having count(distinct item_id) = 1
        ) as alike on label_key(given.item_id) = alike.item_key)"""


def joined(query: str, columns: str, is_missing: str, once_for: str = "known_id") -> str:
    """The item's id and these columns of a tagged query. An item's first usable row is the one."""
    unusable = left_out(
        ("not coalesce(is_filled(item_id), false)", "no id"),
        ("known_id is null", "unknown item"),
        (is_missing, "missing"),
    )
    turn = f"row_number() over (partition by {once_for}, {LEFT_OUT} order by {FILE_NO}, {RECORD})"
    return f"""
        select known_id as item_id, {columns}, {tags(left_out((f"{turn} > 1", "repeated")))}
        from (select known_id, {columns}, {tags(unusable)} from {with_known_ids(query)})"""
