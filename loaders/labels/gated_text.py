"""Join text that must never be shown to its items."""

from ...errors import InputError
from ...manifest.sections import KeyedFile
from ..files.columns import Plan, Table
from ..files.reader import Reader
from . import shapes


def store_gated_text(reader: Reader, path: str) -> None:
    """Join gated text by item. Nothing from the file, not even an id, goes into a message."""
    manifest = reader.release.manifest
    items = manifest.item_file
    spec = KeyedFile(path=[path], item=items.item, encoding=items.encoding)
    texts = items.text or ["text"]

    def shape(table: Table) -> str:
        span = table.find(items.span) if items.span else None
        return (
            f"select {shapes.item_key(table, spec, manifest)} as item_id, "
            f"{joined_text([table.column(name) for name in texts])} as text, "
            f"nullif({span or 'cast(null as varchar)'}, '') as span from {table.sql}"
        )

    table = reader.store(Plan("_gated", spec, "gated text", [*items.item, *texts], shape))
    reader.connection.execute("""
        insert into gated_texts select g.* from _gated as g semi join items using (item_id)
        where g.text is not null
        qualify row_number() over (partition by g.item_id order by g.rowid) = 1""")
    n_stored = reader.count("from gated_texts")
    if not n_stored:
        raise InputError(f"{table.name}: no row has both text and the id of an item in the release")
    if n_left := reader.count("from _gated") - n_stored:
        note = "rows have no text, repeat an item or name none of the release's"
        reader.release.notes["unmatched", table.name] = (n_left, note)


def joined_text(fields: list[str]) -> str:
    """An item's text fields as one text; NULL if they are all blank."""
    if not fields:
        return "cast(null as varchar)"
    filled = [f"coalesce({field}, '')" for field in fields]
    # A record separator keeps the fields apart, for phrases and for duplicates.
    text = fields[0] if len(fields) == 1 else f"concat_ws(chr(30), {', '.join(filled)})"
    return f"case when {' or '.join(f'is_filled({field})' for field in fields)} then {text} end"
