"""A bare column of labels, and the files that have a line for each of its lines."""

from dataclasses import replace
from pathlib import PurePosixPath

from ..warehouse.quoting import identifier
from . import names
from .families import is_predictions, place, together
from .profiles import MADE, Sheet

MAX_PARTNERS = 4


def _own_columns(sheet: Sheet) -> list[str]:
    made = (*MADE, "split") if sheet.has_splits else MADE
    return [name for name in sheet.columns if name not in made]


def _sizes(sheet: Sheet) -> list[tuple[str | None, int]]:
    return sorted((sheet.files[part.name] or "", part.n_rows) for part in sheet.parts or [sheet])


def _partner(labels: Sheet, other: Sheet) -> Sheet | None:
    """The other's files for the labels' own splits, if they have as many lines."""
    if other is labels or place(other) != place(labels) or is_predictions(other.name):
        return None
    splits = {split or names.split_of(name)[0] for name, split in labels.files.items()}
    parts = [part for part in other.parts if names.split_of(part.name)[0] in splits]
    found = together(parts, {}) if parts else other
    if _sizes(found) != _sizes(labels) or found.profile.file_key or labels.profile.file_key:
        return None
    has_labels = any(names.label_rank(name) <= 1 for name in found.columns)
    return found if found.profile.has_text and not has_labels else None


def _names(other: Sheet, labels: Sheet, is_alone: bool) -> list[str]:
    """Names for a partner's columns. One without any is named after what its file's name adds."""
    own = _own_columns(other)
    if other.has_names:
        return own
    stems = (names.words(PurePosixPath(sheet.name).stem) for sheet in (other, labels))
    ours, theirs = stems
    stem = "text" if is_alone else "_".join(word for word in ours if word not in theirs) or "text"
    return [stem] if len(own) == 1 else [f"{stem}_{place}" for place in range(1, len(own) + 1)]


def with_texts_beside(sheet: Sheet, others: list[Sheet]) -> Sheet:
    if _own_columns(sheet) != ["column_1"]:
        return sheet
    column = sheet.profile["column_1"]
    # Many different whole numbers are the rows that make up a split.
    if not column.could_be_labels or (column.is_whole and not column.is_discrete):
        return sheet
    sql = f"(select * rename (column_1 as label) from {sheet.sql})"
    columns, joins = ["label", *sheet.columns[1:]], []
    partners = (
        [] if is_predictions(sheet.name) else [*filter(None, (_partner(sheet, o) for o in others))]
    )
    on = "split, _row" if sheet.has_splits else "_row"
    for other in partners[:MAX_PARTNERS]:
        new = _names(other, sheet, is_alone=len(partners) == 1)
        if set(new).isdisjoint(columns):
            pairs = zip(_own_columns(other), new, strict=True)
            listed = ", ".join(f"{identifier(old)} as {identifier(name)}" for old, name in pairs)
            sql = f"(from {sql} join (select {on}, {listed} from {other.sql}) using ({on}))"
            joins.append(
                {"path": other.path, **other.keys} | ({} if other.has_names else {"header": new})
            )
            columns += new
    keys = sheet.keys | {"header": ["label"]} | ({"join": joins} if joins else {})
    return replace(sheet, keys=keys, sql=sql, columns=columns)
