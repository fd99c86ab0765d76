"""Store the systems' predictions as one table."""

from ...manifest.model import FIRST_PREDICTIONS
from ...warehouse.quoting import identifier
from .store import Stored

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
