"""Join text that must never be shown to its items."""

from ...errors import InputError
from ...manifest.sections import KeyedFile
from ..files.columns import Table, tags
from ..files.reader import Reader
from . import shapes
from .joined import joined
from .store import Stored, keyed_plan


def store_gated_text(reader: Reader, stored: Stored, path: str) -> None:
    """Join gated text by item. Nothing from the file, not even an id, goes into a message."""
    manifest = reader.release.manifest
    items = manifest.item_file
    spec = KeyedFile(path=[path], item=items.item, encoding=items.encoding)
    texts = items.text or ["text"]

    def shape(table: Table) -> str:
        span = table.find(items.span) if items.span else None
        rows = (
            f"select {shapes.item_key(table, spec, manifest)} as item_id, "
            f"{joined_text([table.column(name) for name in texts])} as text, "
            f"nullif({span or 'cast(null as varchar)'}, '') as span, {tags()} from {table.sql}"
        )
        return joined(rows, "text, span", "text is null")

    plan = keyed_plan(reader.release, "_gated", spec, "gated text", shape, stored.shared_ids)
    table = reader.store(plan._replace(wanted=[*items.item, *texts]))
    stored.others.append(table)
    reader.connection.execute("insert into gated_texts from _gated")
    if not table.n_rows:
        raise InputError(f"{table.name}: no row has both text and the id of an item in the release")
    if n_left := reader.count(
        f"from ({table.dropped}) where outcome not in ('blank', 'repeated header')"
    ):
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
