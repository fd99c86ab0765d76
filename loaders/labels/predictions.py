"""Store the systems' predictions and the scorers' outputs."""

from ...manifest.model import FIRST_PREDICTIONS
from ...manifest.sections import KeyedFile
from ...warehouse.quoting import identifier, literals
from ..files.columns import Table
from ..files.reader import Reader
from . import shapes
from .store import Stored, keyed_plan, with_default_key

NO_ANNOTATIONS = "select '' as item_id, '' as annotator where false"


def predictions_query(stored: Stored) -> str:
    """Every predictions entry as one table, with the columns that any of them has."""
    names = {
        name: None for table in stored.predictions for name in table.columns if name != "_score"
    }
    parts = []
    for number, table in enumerate(stored.predictions, FIRST_PREDICTIONS):
        cells = [
            f"{table.find(name) or 'cast(null as varchar)'} as {identifier(name)}" for name in names
        ]
        parts.append(f"select {', '.join(cells)}, {number} as source_no from {table.sql}")
    return " union all ".join(parts) or (
        "select '' as item_id, '' as system, 0 as source_no where false"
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

        reader.store(keyed_plan(reader.release, "_scorers", spec, "scorers", shape))
        reader.connection.execute("insert into scorer_outputs from _scorers")
    unplaced = "from scorer_outputs anti join items using (item_id)"
    if (manifest.scorers or stored.predictions) and (n_rows := reader.count(unplaced)):
        reader.release.notes["unmatched", "scorers"] = (
            n_rows,
            "outputs name no item of the release",
        )
