"""Views that give a release's own columns the fixed names that the row-level SQL reads."""

from ...errors import InputError
from ...manifest.model import ANNOTATIONS, FIRST_PREDICTIONS, ITEM_FILE, Manifest
from ...manifest.sections import KeyedFile, Task
from ...text import fold
from ...warehouse.quoting import identifier, literal, literals
from . import shapes
from .gated_text import joined_text
from .ordering import order_key
from .store import Stored

NAMES = ("item_rows", "annotation_rows", "label_cells", "shared_cells")
NO_TEXT = "cast(null as varchar)"


def _cell(name: str, spec: KeyedFile, table: str = "") -> str:
    """A column, with the section's markers of a missing value turned into NULL."""
    cell = table + identifier(name)
    if not spec.missing:
        return cell
    markers = literals(marker.strip().lower() for marker in spec.missing)
    return f"case when lower(stripped({cell})) not in ({markers}) then {cell} end"


def _is_answer(task: Task, spec: KeyedFile) -> str:
    """Where an empty cell is an answer, a marker of a missing value must not become one."""
    if task.empty is None or not spec.missing:
        return "true"
    return f"({identifier(task.column)} is null or {_cell(task.column, spec)} is not null)"


def _item_rows(manifest: Manifest) -> str:
    spec, group = manifest.item_file, manifest.design.text_group
    parts = [f"coalesce({_cell(name, spec)}, '')" for name in spec.slice_columns]
    slice_values = f"concat_ws(chr(31), {', '.join(parts)})" if parts else "''"
    return f"""
        select
            {ITEM_FILE} as source_no,
            rowid as item_no,
            nullif(item_id, '') as item_id,
            {slice_values} as slice_values,
            {joined_text([_cell(name, spec) for name in spec.text])} as text,
            {_cell(spec.span, spec) if spec.span else NO_TEXT} as span,
            nullif({identifier(group) if group else NO_TEXT}, '') as text_group
        from items"""


def _annotation_rows(manifest: Manifest, stored: Stored, is_portable: bool) -> str:
    spec, table = manifest.annotations, stored.annotations
    order = confidence = "cast(null as double)"
    if spec and table:
        order = order_key(table, spec, is_portable=is_portable)
        if spec.confidence:
            cell = f"replace({_cell(spec.confidence, spec)}, '%', '')"
            confidence = f"as_number({cell})"
            if stray := table.first_unreadable(cell, confidence):
                raise InputError(
                    f"{table.name}: {spec.confidence!r} must hold numbers, and {stray}. "
                    "List markers such as NA under `missing`"
                )
    return (
        f"select rowid as row_no, {order} as order_key, {confidence} as confidence from annotations"
    )


def _label_cells(manifest: Manifest, stored: Stored) -> str:
    def cells(number: int, role: str, rater: str, spec: KeyedFile, tasks: list[Task]) -> list[str]:
        return [
            f"""select cast({number} as smallint) as source_no, '{role}' as role, rowid as row_no,
                nullif(item_id, '') as item_id, {rater} as rater,
                {manifest.tasks.index(task)} as question_no,
                coalesce({_cell(task.column, spec)}, '') as cell
            from {"items" if role == "gold" else role}
            where {f"source_no = {number}" if role == "predictions" else "true"}
                and {_is_answer(task, spec)}"""
            for task in tasks
        ]

    parts = cells(ITEM_FILE, "gold", "''", manifest.item_file, manifest.tasks_in("gold"))
    if spec := manifest.annotations:
        rater = "''" if spec.anonymous else "nullif(annotator, '')"
        parts += cells(ANNOTATIONS, "annotations", rater, spec, manifest.tasks_in("annotations"))
    entries = zip(manifest.predictions, stored.predictions, strict=True)
    for number, (entry, table) in enumerate(entries, FIRST_PREDICTIONS):
        tasks = [task for task in manifest.tasks if table.find(task.column)]
        parts += cells(number, "predictions", "nullif(system, '')", entry, tasks)
    return "\nunion all\n".join(parts)


def _shared_cells(manifest: Manifest, stored: Stored) -> str:
    """Each rating's value in a column that the item file also has, compared with the item's."""
    spec, marks, table = manifest.item_file, manifest.annotations, stored.annotations
    declared = set(map(fold, shapes.described_columns(manifest, spec)))
    pairs: dict[str, str] = {}
    if marks and table and (marks.path != spec.path or shapes.is_row_per_rating(manifest)):
        # Each rater has their own labels and evidence.
        own = {"item_id", "column_1", spec.span or "", *(task.column for task in manifest.tasks)}
        own |= {name for task in manifest.tasks for name in task.one_hot_columns.values()}
        own |= {*spec.columns.values(), *marks.columns.values(), *spec.item, *marks.item}
        skipped = set(map(fold, own)) - (declared - {fold(spec.span or "")})
        pairs = {n: n for n in stored.items.columns if fold(n) not in skipped and table.find(n)}
        if shapes.is_row_per_rating(manifest):
            for task in manifest.tasks_in("gold"):
                if (name := spec.columns.get(task.name)) and table.find(name):
                    pairs[name] = task.column
                    declared.add(fold(name))
    parts = []
    for name, item_column in pairs.items():
        ours, theirs = _cell(name, marks or spec, "a."), _cell(item_column, spec, "i.")
        parts.append(f"""
            select {ANNOTATIONS} as source_no, a.rowid as row_no, a.item_id,
                {literal(name)} as column_name, {fold(name) in declared} as is_declared,
                case when {ours} = {theirs} then true
                    else label_key({ours}) = label_key({theirs}) end as is_same
            from annotations as a inner join items as i on a.item_id = i.item_id
            where {ours} != '' and {theirs} != ''""")
    return "\nunion all\n".join(parts) or (
        "select 0 as source_no, 0 as row_no, '' as item_id, '' as column_name, "
        "true as is_declared, true as is_same where false"
    )


def adapter_views(manifest: Manifest, stored: Stored, *, is_portable: bool) -> dict[str, str]:
    queries = (
        _item_rows(manifest),
        _annotation_rows(manifest, stored, is_portable),
        _label_cells(manifest, stored),
        _shared_cells(manifest, stored),
    )
    return dict(zip(NAMES, queries, strict=True))
