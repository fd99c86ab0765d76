"""Store the release's items, annotations and predictions."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from ...errors import InputError
from ...manifest.model import FIRST_PREDICTIONS, Manifest
from ...manifest.sections import KeyedFile
from ..files.columns import Plan, Table
from ..sources.release import Release
from . import shapes

Keyed = TypeVar("Keyed", bound=KeyedFile)


@dataclass
class Stored:
    items: Table
    annotations: Table | None = None
    predictions: list[Table] = field(default_factory=list)


def keyed_plan(
    release: Release, name: str, spec: KeyedFile, role: str, shape: Callable[[Table], str]
) -> Plan:
    """Shape a section after exploding its lists and leaving out, with a note, the rows it skips."""

    def prepared(table: Table) -> str:
        table = shapes.exploded(table, spec)
        if skipped := shapes.skip_condition(table, spec):
            (n_rows,) = table.first_row(f"select count(*) from {table.sql} where {skipped}") or [0]
            if n_rows:
                rule = " or ".join(f"{k} is {' or '.join(v)}" for k, v in spec.skip.items())
                release.notes["skipped", table.name] = (n_rows, f"rows were left out where {rule}")
            table = replace(table, sql=f"(select * from {table.sql} where not ({skipped}))")
        return shape(table)

    wanted = [*shapes.wanted_columns(release.manifest, spec), *getattr(spec, "scorers", [])]
    return Plan(name, spec, role, wanted, prepared)


def with_default_key(spec: Keyed, manifest: Manifest) -> Keyed:
    """A section that names no item column uses the item file's."""
    if "item" in spec.model_fields_set:
        return spec
    return spec.model_copy(update={"item": manifest.item_file.item})


def store_labels(release: Release, run: Callable[[Plan], Table]) -> Stored:
    """Make the tables of labels. `run` carries out each plan, in DuckDB or on Spark."""
    manifest = release.manifest

    def store(name: str, spec: KeyedFile, role: str, shape: Callable[[Table], str]) -> Table:
        return run(keyed_plan(release, name, spec, role, shape))

    spec = manifest.item_file
    role = "gold" if manifest.gold else "items"
    if spec is manifest.annotations:
        # An item stays one even if its ratings are skipped, or its list of them is empty.
        kept = spec.explode if shapes.is_row_per_rating(manifest) else []
        spec = spec.model_copy(update={"skip": {}, "explode": kept})
    stored = Stored(store("items", spec, role, lambda t: shapes.items(t, manifest)))
    if manifest.annotations:
        manifest.annotations = with_default_key(manifest.annotations, manifest)
        _refuse_gold_as_ratings(manifest)
        stored.annotations = store(
            "annotations",
            manifest.annotations,
            "annotations",
            lambda table: shapes.annotations(table, manifest),
        )
    for number, entry in enumerate(manifest.predictions, FIRST_PREDICTIONS):
        keyed = with_default_key(entry, manifest)

        def shape(table: Table, keyed: Any = keyed) -> str:
            if not all(map(table.find, keyed.item)) and table.find("item_id"):
                keyed = keyed.model_copy(update={"item": ["item_id"]})
            return shapes.predictions(table, keyed, manifest, Path(table.name).stem)

        stored.predictions.append(store(f"_predictions_{number}", keyed, "predictions", shape))
    return stored


def _refuse_gold_as_ratings(manifest: Manifest) -> None:
    gold, marks = manifest.gold, manifest.annotations
    if gold and marks and shapes.is_row_per_rating(manifest):
        for task in manifest.tasks_in("gold"):
            sources = {section.columns.get(task.name, task.column) for section in (gold, marks)}
            if "annotations" in task.files and len(sources) == 1:
                raise InputError(
                    f"[gold] and [annotations] both read column {task.column!r} of one file. "
                    f'Name the gold column in [gold]: columns = {{ {task.name} = "..." }}'
                )
