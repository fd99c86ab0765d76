"""Views that give a release's own columns the fixed names that the row-level SQL reads."""

from collections.abc import Iterator
from typing import NamedTuple

from ...errors import InputError
from ...manifest.model import ANNOTATIONS, FIRST_PREDICTIONS, ITEM_FILE, Manifest
from ...manifest.sections import KeyedFile, Task
from ...text import fold
from ...warehouse.quoting import identifier, literal, literals
from ..files.columns import StoredTable
from ..metadata.declarations import WITHHELD
from . import shapes
from .gated_text import joined_text
from .ordering import numbers_in, order_key, without_gaps
from .store import Stored

NO_TEXT = "cast(null as varchar)"


class Source(NamedTuple):
    number: int
    role: str
    table: StoredTable
    tasks: list[Task]
    offset: int
    """The number of its first row, as all predictions share one table."""


def sources(manifest: Manifest, stored: Stored) -> Iterator[Source]:
    yield Source(
        ITEM_FILE, "gold" if manifest.gold else "items", stored.items, manifest.tasks_in("gold"), 0
    )
    if stored.annotations:
        yield Source(
            ANNOTATIONS, "annotations", stored.annotations, manifest.tasks_in("annotations"), 0
        )
    offset = 0
    for number, table in enumerate(stored.predictions, FIRST_PREDICTIONS):
        tasks = [task for task in manifest.tasks if task.column in table.columns]
        yield Source(number, "predictions", table, tasks, offset)
        offset += table.n_rows


def _cell(name: str, spec: KeyedFile, table: str = "") -> str:
    """A column, with the section's markers of a missing value turned into NULL."""
    cell = table + identifier(name)
    if not spec.missing:
        return cell
    markers = literals(marker.strip().lower() for marker in spec.missing)
    return f"case when lower(stripped({cell})) not in ({markers}) then {cell} end"


def _id(name: str) -> str:
    """An id, or NULL if it is blank. The first test is cheap, and settles nearly every row."""
    return f"case when {name} >= '!' or is_filled({name}) then {name} end"


def _item_rows(manifest: Manifest) -> str:
    spec, group = manifest.item_file, manifest.design.text_group
    parts = [f"coalesce({_cell(name, spec)}, '')" for name in spec.slice_columns]
    slice_values = f"concat_ws(chr(31), {', '.join(parts)})" if parts else "''"
    return f"""
        select
            {ITEM_FILE} as source_no,
            rowid as item_no,
            {_id("item_id")} as item_id,
            {slice_values} as slice_values,
            {joined_text([_cell(name, spec) for name in spec.text])} as text,
            {_cell(spec.span, spec) if spec.span else NO_TEXT} as span,
            nullif({identifier(group) if group else NO_TEXT}, '') as text_group,
            {shapes.is_gathered(manifest)} as is_gathered
        from items"""


def _item_authors(manifest: Manifest) -> str:
    name = manifest.design.author
    author = _cell(name, manifest.item_file) if name else NO_TEXT
    return f"select rowid as item_no, {author} as author from items where {bool(name)}"


def _annotation_rows(manifest: Manifest, stored: Stored, is_portable: bool) -> str:
    spec, table = manifest.annotations, stored.annotations
    order = confidence = "cast(null as double)"
    if spec and table:
        order = order_key(table, spec, is_portable=is_portable)
        if spec.confidence:
            cell = f"replace({without_gaps(spec.confidence, spec)}, '%', '')"
            confidence = numbers_in(table, spec, cell)
            if stray := table.first_unreadable(cell, confidence):
                raise InputError(
                    f"{table.name}: {spec.confidence!r} must hold numbers, and {stray}. "
                    "List any marker of a missing value under `missing`"
                )
    return (
        f"select rowid as row_no, {order} as order_key, {confidence} as confidence from annotations"
    )


def _withheld(manifest: Manifest, table: StoredTable, task: Task) -> str:
    """SQL for the rows of a file or split in which a multi-valued column is wholly empty."""
    spec, cell = manifest.item_file, identifier(task.column)
    groups = {}
    if table.origins:
        groups["rowid"] = f"select row_no as member, file_no as part from ({table.origins})"
    if spec.split_column:
        split = f"label_key({identifier(spec.split_column)})"
        groups["item_id"] = f"select item_id as member, {split} as part from items"
    conditions = ["false"]
    for key, parts in groups.items():
        members = f"{table.sql} as t inner join ({parts}) as p on t.{key} = p.member"
        is_empty = f"not bool_or(coalesce(is_filled({cell}), false))"
        empty = f"select part from {members} group by part having {is_empty}"
        if table.first_row(empty):
            conditions.append(f"{key} in (select member from ({parts}) where part in ({empty}))")
    return " or ".join(conditions)


def _label_cells(manifest: Manifest, stored: Stored) -> str:
    # Files of predictions that give the same cell share one scan.
    scans: dict[tuple[str, int, str], list[int]] = {}
    for source in sources(manifest, stored):
        for task in source.tasks:
            cell = f"coalesce({identifier(task.column)}, '')"
            if task.multi and not task.when and task.empty is None:
                is_withheld = _withheld(manifest, source.table, task)
                if source.role == "predictions":
                    is_withheld = is_withheld.replace("rowid in", f"rowid - {source.offset} in")
                cell = f"if({is_withheld}, {literal(WITHHELD)}, {cell})"
            scans.setdefault((source.role, manifest.tasks.index(task), cell), []).append(
                source.number
            )
    is_anonymous = manifest.annotations and manifest.annotations.anonymous
    raters = {
        "annotations": "''" if is_anonymous else _id("annotator"),
        "predictions": _id("system"),
    }
    parts = []
    for (role, question_no, cell), numbers in scans.items():
        number = "source_no" if role == "predictions" else numbers[0]
        parts.append(f"""
            select cast({number} as integer) as source_no, '{role}' as role, rowid as row_no,
                {_id("item_id")} as item_id, {raters.get(role, "''")} as rater,
                {question_no} as question_no, {cell} as cell
            from {"items" if role == "gold" else role}
            where {number} in ({", ".join(map(str, numbers))})""")
    return "\nunion all\n".join(parts)


def _ledger_views(manifest: Manifest, stored: Stored) -> dict[str, str]:
    origins = ["select 0, 0, 0, 0, false, true where false"]
    dropped = ["select 0, 0, '', 0 where false"]
    others = (Source(-1, "", table, [], 0) for table in stored.others)
    for source in (*sources(manifest, stored), *others):
        # Items that are read off the annotations file leave its rows to be judged as ratings.
        is_counted = source.role != "items" or manifest.item_file.path != getattr(
            manifest.annotations, "path", None
        )
        if source.table.origins:
            origins.append(
                f"select {source.number}, row_no + {source.offset}, file_no, record, lacks_path, "
                f"{is_counted} from ({source.table.origins})"
            )
        if source.table.dropped and is_counted:
            n_cells = (
                f"if(outcome in ('blank', 'repeated header'), 0, n_rows * {len(source.tasks)})"
            )
            dropped.append(
                f"select file_no, record, outcome, {n_cells} from ({source.table.dropped})"
            )
    return {
        "row_origins": f"select * from ({' union all '.join(origins)}) "
        "as o (source_no, row_no, file_no, record, lacks_path, is_counted)",
        "dropped_rows": f"select * from ({' union all '.join(dropped)}) "
        "as d (file_no, record, outcome, n_cells)",
    }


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
        both = set(map(fold, table.columns)) - skipped
        pairs = {name: name for name in stored.items.columns if fold(name) in both}
        if shapes.is_row_per_rating(manifest):
            for task in manifest.tasks_in("gold"):
                if (name := spec.columns.get(task.name)) and fold(name) in map(fold, table.columns):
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
    return _ledger_views(manifest, stored) | {
        "item_rows": _item_rows(manifest),
        "item_authors": _item_authors(manifest),
        "annotation_rows": _annotation_rows(manifest, stored, is_portable),
        "label_cells": _label_cells(manifest, stored),
        "shared_cells": _shared_cells(manifest, stored),
    }
