"""Store the release's items, annotations and predictions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from ...errors import InputError
from ...manifest.model import Manifest
from ...manifest.sections import EXPORT_DEFAULTS, KeyedFile, Predictions
from ...warehouse.sessions import Connection
from ..files.columns import LEFT_OUT, Plan, StoredTable, Table, left_out
from ..sources.release import Release
from . import shapes
from .answers import answer_names, each_system_file, with_answer_columns
from .nesting import unnested
from .splits import SharedIds, shared_ids

Keyed = TypeVar("Keyed", bound=KeyedFile)


@dataclass
class Stored:
    items: StoredTable
    annotations: StoredTable | None = None
    predictions: list[StoredTable] = field(default_factory=list)
    others: list[StoredTable] = field(default_factory=list)
    """Scorers and gated text, which hold no labels."""
    shared_ids: SharedIds | None = None


def keyed_plan(
    release: Release,
    name: str,
    spec: KeyedFile,
    role: str,
    shape: Callable[[Table], str],
    shared: SharedIds | None,
) -> Plan:
    """Shape a section after exploding its lists and marking, with a note, the rows it skips."""
    manifest = release.manifest

    def prepared(table: Table) -> str:
        if spec.export and "item" not in spec.model_fields_set and role not in ("gold", "items"):
            # An export joins on the item file's key if its data has that, else on the tool's own.
            own = manifest.item_file.item
            spec.item = own if all(map(table.find, own)) else [EXPORT_DEFAULTS[spec.export]["item"]]
        table = unnested(table, spec)
        if skipped := shapes.skip_condition(table, spec):
            query = f"select count(*) from {table.sql} where {LEFT_OUT} is null and ({skipped})"
            if n_rows := (table.first_row(query) or [0])[0]:
                rule = " or ".join(f"{k} is {' or '.join(v)}" for k, v in spec.skip.items())
                release.notes["skipped", table.name] = (n_rows, f"rows were left out where {rule}")
            table = table.adding({}, left_out((skipped, "skipped")))
        return shape(shared.rekeyed(table, _own_key(table, spec)) if shared else table)

    wanted = [*shapes.wanted_columns(manifest, spec), *getattr(spec, "scorers", [])]
    if isinstance(spec, Predictions):
        wanted += ["item_id", *(name for own in answer_names(manifest).values() for name in own)]
    if role in ("gold", "items") and shapes.is_gathered(manifest):
        return Plan(name, spec, role, wanted, prepared, "gathered rows")
    keys = ["join", "stack", "explode", "systems", "scorers"]
    keys += ["annotators", "counts", "spread"] if role == "annotations" else []
    is_reshaped = shared or role == "gated text" or any(getattr(spec, key, None) for key in keys)
    return Plan(
        name, spec, role, wanted, prepared, "any number" if is_reshaped else "a row for each"
    )


def _own_key(table: Table, spec: Keyed) -> Keyed:
    """Predictions may use `item_id` whatever the item file calls its key."""
    if isinstance(spec, Predictions) and not all(map(table.find, spec.item)):
        return spec.model_copy(update={"item": ["item_id"]}) if table.find("item_id") else spec
    return spec


def with_default_key(spec: Keyed, manifest: Manifest) -> Keyed:
    """A section that names no item column uses the item file's."""
    if "item" in spec.model_fields_set or spec.export:
        return spec
    return spec.model_copy(update={"item": manifest.item_file.item})


def store_labels(
    release: Release, run: Callable[[Plan], StoredTable], connection: Connection | None = None
) -> Stored:
    """Make the tables of labels. `run` carries out each plan, in this connection or on Spark."""
    manifest, shared = release.manifest, None

    def store(name: str, spec: KeyedFile, role: str, shape: Callable[[Table], str]) -> StoredTable:
        return run(keyed_plan(release, name, spec, role, shape, shared))

    spec = manifest.item_file
    if spec is manifest.annotations:
        # An item stays one even if its ratings are skipped, or its list of them is empty.
        nesting = {} if shapes.is_row_per_rating(manifest) else {"stack": {}, "explode": []}
        spec = spec.model_copy(update={"skip": {}, **nesting})
    items = (
        "items",
        spec,
        "gold" if manifest.gold else "items",
        partial(shapes.items, manifest=manifest),
    )
    stored = Stored(store(*items))
    _refuse_clashing_projects(manifest, stored.items)
    if connection and (shared := shared_ids(connection, release, stored.items)):
        stored = Stored(store(*items), shared_ids=shared)
    if manifest.annotations:
        manifest.annotations = with_default_key(manifest.annotations, manifest)
        _refuse_gold_as_ratings(manifest)
        shape = partial(shapes.annotations, manifest=manifest)
        stored.annotations = store("annotations", manifest.annotations, "annotations", shape)
    files = each_system_file(release, splits_folders=bool(connection))
    manifest.predictions = [with_default_key(entry, manifest) for entry, _ in files]
    for place, (_, system) in enumerate(files):

        def answers(table: Table, place: int = place, system: str = system) -> str:
            entry = _own_key(table, manifest.predictions[place])
            manifest.predictions[place] = with_answer_columns(table, entry, manifest)
            return shapes.predictions(table, manifest.predictions[place], manifest, system)

        entry = manifest.predictions[place]
        stored.predictions.append(store(f"_predictions_{place}", entry, "predictions", answers))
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


def _refuse_clashing_projects(manifest: Manifest, items: StoredTable) -> None:
    """Each project numbers its own tasks, so one number may stand for two different texts."""
    spec = manifest.item_file
    is_tools_key = spec.export == "label-studio" and "item" not in spec.model_fields_set
    repeated = "select item_id from items where item_id != '' group by all having count(*) > 1"
    if spec is manifest.annotations and is_tools_key and (clash := items.first_row(repeated)):
        raise InputError(
            f"{items.name}: the task number {clash[0]!r} stands for different items. Set `item` "
            "to a field of your own data, such as its text"
        )
