"""Store what is joined to the labels: predictions, scorers, gated text and annotator groups."""

from ..errors import InputError, unknown
from ..quoting import identifier, literal, literals
from ..sections import KeyedFile, fold
from . import shapes
from .labels import Stored, store_keyed, with_default_key
from .reader import Reader, insert
from .table import Table


def predictions_query(stored: Stored) -> str:
    """Every predictions entry as one table, with the columns that any of them has."""
    names = {
        name: None for table in stored.predictions for name in table.columns if name != "_score"
    }
    parts = []
    for number, table in enumerate(stored.predictions, 2):
        cells = [
            f"{table.find(name) or 'cast(null as varchar)'} as {identifier(name)}" for name in names
        ]
        parts.append(f"select {', '.join(cells)}, {number} as source_no from {table.sql}")
    return " union all ".join(parts) or (
        "select '' as item_id, '' as system, 2 as source_no where false"
    )


def store_scorers(reader: Reader, stored: Stored) -> None:
    manifest = reader.release.manifest
    for table in stored.predictions:
        if "_score" in table.columns:
            reader.connection.execute(
                f"insert into scorer_outputs select item_id, system, _score from {table.sql} "
                "where system != ''"
            )
    for entry in manifest.scorers:
        spec = with_default_key(entry, manifest)

        def shape(table: Table, spec: KeyedFile = spec, names: list[str] = entry.scorers) -> str:
            return (
                f"select {shapes.item_key(table, spec, manifest)}, unnest([{literals(names)}]), "
                f"unnest([{', '.join(map(table.column, names))}]) from {table.sql}"
            )

        store_keyed(reader, "_scorers", spec, "scorers", shape)
        reader.connection.execute("insert into scorer_outputs from _scorers")
    unplaced = "from scorer_outputs anti join items using (item_id)"
    if (manifest.scorers or stored.predictions) and (n_rows := reader.count(unplaced)):
        reader.notes["unmatched", "scorers"] = (n_rows, "outputs name no item of the release")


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

    table = reader.store("_gated", spec, "gated text", [*items.item, *texts], shape)
    reader.connection.execute("""
        insert into gated_texts select g.* from _gated as g semi join items using (item_id)
        where g.text is not null
        qualify row_number() over (partition by g.item_id order by g.rowid) = 1""")
    n_stored = reader.count("from gated_texts")
    if not n_stored:
        raise InputError(f"{table.name}: no row has both text and the id of an item in the release")
    if n_left := reader.count("from _gated") - n_stored:
        note = "rows have no text, repeat an item or name none of the release's"
        reader.notes["unmatched", table.name] = (n_left, note)


def joined_text(fields: list[str]) -> str:
    """An item's text fields as one text; NULL if they are all blank."""
    if not fields:
        return "cast(null as varchar)"
    filled = [f"coalesce({field}, '')" for field in fields]
    # A record separator keeps the fields apart, for phrases and for duplicates.
    text = fields[0] if len(fields) == 1 else f"concat_ws(chr(30), {', '.join(filled)})"
    return f"case when {' or '.join(f'is_filled({field})' for field in fields)} then {text} end"


def store_annotator_attributes(reader: Reader, stored: Stored) -> None:
    manifest = reader.release.manifest
    spec = manifest.annotators
    values: dict[tuple[str, str], str] = {}
    if spec:
        found = [(who, k, v) for who, own in spec.attributes.items() for k, v in own.items()]
        table, key = stored.annotations, "annotator"
        if spec.path:
            wanted = [spec.annotator, *spec.groups]
            table = reader.store("_people", spec, "annotators", wanted, lambda t: f"from {t.sql}")
            key = spec.annotator
        if table:
            others = [name for name in table.columns if fold(name) != fold(key)]
            for name in spec.groups or (others if spec.path else []):
                found += reader.connection.execute(
                    f"select distinct {table.column(key)}, {literal(name)}, "
                    f"stripped({table.column(name)}) as value from {table.sql} where value != ''"
                ).fetchall()
        for who, name, value in found:
            if fold(values.setdefault((who, name), value)) != fold(value):
                raise InputError(f"annotator {who!r} has more than one value of {name!r}")
    names = {name for _, name in values}
    for name in manifest.design.groups_differ:
        if name not in names:
            raise InputError("design.groups_differ: " + unknown("attribute", name, sorted(names)))
    spellings: dict[str, str] = {}
    insert(
        reader.connection,
        "annotator_attributes",
        (
            {
                "annotator": who,
                "attribute": name,
                "group_name": spellings.setdefault(fold(value), value),
                "is_meant_to_differ": name in manifest.design.groups_differ,
            }
            for (who, name), value in sorted(values.items(), key=str)
        ),
    )
