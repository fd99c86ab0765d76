"""Put together the files that are parts of one table: splits, batches, or a file for each rater."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from ..text import fold
from ..warehouse.quoting import identifier, literal
from ..warehouse.rows import column
from . import names
from .columns import Column
from .profiles import MADE, Sheet

MAX_COMPARED_ROWS = 200_000


def is_predictions(file: str) -> bool:
    return names.has(file, names.PREDICTION)


def _labels(sheet: Sheet) -> Column | None:
    """The column whose values say whether two files are about one task."""
    is_named = sheet.keys.get("header") is not False and "format" not in sheet.keys
    classes = [
        c
        for c in sheet.profile.own
        if c.could_be_labels and len(c.vocabulary) <= 30 and not c.is_text
        if not is_named or names.label_rank(c.name) <= 2
    ]
    return min(classes, key=lambda c: (names.label_rank(c.name), len(c.values)), default=None)


def _has_same_labels(sheet: Sheet, other: Sheet) -> bool:
    """Whether the labels that one lacks are rare enough in the other to be absent by chance."""
    ours = _labels(sheet)
    theirs = other.profile.columns.get(ours.name) if ours else None
    if not ours or not theirs or len(theirs.vocabulary) < 2 or ours.nested or ours.separator:
        return True
    for one, two in ((ours, theirs), (theirs, ours)):
        share = one.counts[[value not in two.values for value in one.values]].sum() / one.n_filled
        if share > 0.08 and share * two.n_filled > 8:
            return False
    return True


def _place(sheet: Sheet) -> str:
    """Its folder, without the part that names a split, a batch or a person."""
    parts = PurePosixPath(names.split_of(sheet.name)[1]).parent.parts
    is_numbered = names.PERSON | names.MAYBE_PERSON | {"batch", "round", "part"}
    return "/".join(
        "*" if names.has(part, is_numbered) and re.search(r"\d", part) else part for part in parts
    )


def _belong_together(sheet: Sheet, other: Sheet) -> bool:
    ours, theirs = set(map(fold, sheet.columns)), set(map(fold, other.columns))
    if sheet.keys != other.keys or is_predictions(sheet.name) or is_predictions(other.name):
        return False
    if names.split_of(sheet.name)[1] == names.split_of(other.name)[1]:
        # Splits may differ in their other columns, but one without labels is left out.
        has_same_tasks = all(names.label_rank(name) > 1 for name in ours ^ theirs)
        is_short = sheet.keys.get("header") is False or any(
            names.label_rank(name) == 2 for name in ours ^ theirs
        )
        return ours == theirs or (
            has_same_tasks and not is_short and len(ours ^ theirs) < len(ours & theirs) - 2
        )
    is_same_kind = (
        sheet.keys.get("header") is not False
        and "format" not in sheet.keys
        or all(
            (c.is_text, c.could_be_labels) == (d.is_text, d.could_be_labels)
            for c, d in zip(sheet.profile.own, other.profile.own, strict=False)
        )
    )
    # Batches of one study gain and lose a few columns.
    is_alike = ours == theirs or ("export" in sheet.keys and len(ours ^ theirs) < len(ours) / 10)
    return (
        is_alike
        and _place(sheet) == _place(other)
        and is_same_kind
        and _has_same_labels(sheet, other)
    )


def _row_hashes(sheet: Sheet) -> np.ndarray:
    """Rows as numbers. A bare column of labels is the same only in the same order."""
    own = sorted((name for name in sheet.columns if name not in MADE), key=fold)
    if len(own) == 1 and not sheet.profile[own[0]].is_text:
        own.append("_row")
    # Copies in two formats spell numbers and gaps differently.
    cells = (f"coalesce(label_key(left({identifier(name)}, 200)), '')" for name in own[:30])
    rows = f"select hash({', '.join(cells)}) from {sheet.sql} limit {MAX_COMPARED_ROWS}"
    return np.unique(np.array(column(sheet.connection, rows), dtype=np.uint64))


def _without_copies(sheets: list[Sheet]) -> list[Sheet]:
    """Drop the files whose rows others hold. Splits are kept before a file that has them all."""
    n_split = sum(sheet.n_rows for sheet in sheets if names.split_of(sheet.name)[0])
    has_all = n_split >= 0.98 * max(sheet.n_rows for sheet in sheets)
    kept, seen = [], np.array([], dtype=np.uint64)
    for sheet in sorted(
        sheets, key=lambda s: (not (has_all and names.split_of(s.name)[0]), -s.n_rows, len(s.name))
    ):
        rows = _row_hashes(sheet)
        is_own_work = names.has(PurePosixPath(sheet.name).stem, names.PERSON, names.MAYBE_PERSON)
        if is_own_work or np.isin(rows, seen).mean() < 0.98:
            kept.append(sheet)
            seen = np.union1d(seen, rows)
    return [sheet for sheet in sheets if sheet in kept]


def together(sheets: list[Sheet], splits: dict[str, str]) -> Sheet:
    """Several sheets as one. `splits` has those that a dataset card states."""
    files = {s.name: splits.get(s.name) or names.split_of(s.name)[0] for s in sheets}
    if None in files.values() or (len(set(files.values())) < 2 and not splits):
        if len(sheets) == 1:
            return sheets[0]
        files = dict.fromkeys(files)
    order = [word for own in names.SPLITS.values() for word in own.split()]
    files = dict(sorted(files.items(), key=lambda f: order.index(f[1]) if f[1] in order else 99))
    columns = {fold(name): name for sheet in sheets for name in sheet.columns}
    parts = []
    for sheet in sheets:
        own = {fold(name): identifier(name) for name in sheet.columns}
        if split := files[sheet.name]:
            own["split"], columns["split"] = literal(split), "split"
        listed = (f"{own.get(k, 'null::varchar')} as {identifier(n)}" for k, n in columns.items())
        parts.append(f"select {', '.join(listed)} from {sheet.sql}")
    return Sheet(
        sheets[0].connection,
        files,
        sheets[0].keys,
        f"({' union all '.join(parts)})",
        list(columns.values()),
        sum(sheet.n_rows for sheet in sheets),
    )


def _size_by_split(sheet: Sheet) -> list[tuple[str | None, int]]:
    split = "split" if sheet.has_splits else "null"
    sizes = f"select {split}, count(*) from {sheet.sql} group by all order by all"
    return sheet.connection.execute(sizes).fetchall()


def _is_bare(sheet: Sheet) -> bool:
    return sheet.columns == ["column_1", *MADE, *(["split"] if sheet.has_splits else [])]


def _with_text_beside(sheet: Sheet, others: list[Sheet]) -> Sheet:
    """A bare column of labels, with the one file of texts that has a row for each of them."""
    if not _is_bare(sheet) or not sheet.profile["column_1"].could_be_labels:
        return sheet
    renamed = f"(select * rename (column_1 as label) from {sheet.sql})"
    keys, columns = sheet.keys | {"header": ["label"]}, ["label", *sheet.columns[1:]]
    partners = [
        other
        for other in others
        if other.n_rows == sheet.n_rows
        and _place(other) == _place(sheet)
        and (len(other.files), other.profile.file_key) == (len(sheet.files), ())
        and any(c.is_text for c in other.profile.own)
        and not any(names.label_rank(name) <= 1 for name in other.columns)
        and _size_by_split(other) == _size_by_split(sheet)
    ]
    if len(partners) != 1 or is_predictions(sheet.name):
        return replace(sheet, keys=keys, sql=renamed, columns=columns)
    (other,) = partners
    added = {name: name for name in other.columns if name not in columns}
    joined = {"path": other.path, **other.keys}
    if _is_bare(other):
        added, joined["header"] = {"column_1": "text"}, ["text"]
    on = "split, _row" if sheet.has_splits else "_row"
    listed = ", ".join(f"{identifier(old)} as {identifier(new)}" for old, new in added.items())
    sql = f"(from {renamed} join (select {on}, {listed} from {other.sql}) using ({on}))"
    return replace(
        sheet, keys=keys | {"join": [joined]}, sql=sql, columns=[*columns, *added.values()]
    )


def families(sheets: list[Sheet], splits: dict[str, str]) -> list[Sheet]:
    groups: list[list[Sheet]] = []
    for sheet in sheets:
        for group in groups:
            is_stated = (
                sheet.name in splits and group[0].name in splits and sheet.keys == group[0].keys
            )
            if is_stated or any(
                _belong_together(sheet, other) for other in group[:3] if other.name != sheet.name
            ):
                group.append(sheet)
                break
        else:
            groups.append([sheet])
    found = [
        together(_without_copies(own) if len(own) > 1 and not splits else own, splits)
        for own in groups
    ]
    return [_with_text_beside(sheet, found) for sheet in found]
