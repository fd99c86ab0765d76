"""Put together the files that are parts of one table: splits, batches, or a file for each rater."""

import re
from pathlib import PurePosixPath

import numpy as np

from ..text import fold
from ..warehouse.quoting import identifier, literal
from ..warehouse.rows import column
from . import names
from .columns import Column
from .profiles import MADE, Sheet

MAX_COMPARED_ROWS = 200_000
MIN_OWN_COLUMNS = 4
WHOLE = frozenset({"full", "complete"})
MAX_ROLE_WORDS = 5
"""A longer name is a title, whose words say nothing of who labelled the file."""


def is_predictions(file: str) -> bool:
    is_output = names.has(PurePosixPath(file).stem, frozenset({"output"}))
    return names.has(file, names.PREDICTION) or (is_output and file.endswith((".txt", ".output")))


def _labels(sheet: Sheet) -> Column | None:
    """The column whose values say whether two files are about one task."""
    classes = [
        c
        for c in sheet.profile.own
        if c.could_be_labels and len(c.vocabulary) <= 30 and not c.is_text
        if not sheet.has_names or names.label_rank(c.name) <= 2
    ]
    return min(classes, key=lambda c: (names.label_rank(c.name), len(c.values)), default=None)


def _has_same_labels(sheet: Sheet, other: Sheet) -> bool:
    """Whether the labels that one lacks are rare enough in the other to be absent by chance."""
    ours = _labels(sheet)
    theirs = other.profile.columns.get(ours.name) if ours else None
    if not ours or not theirs or len(theirs.vocabulary) < 2 or ours.nested or ours.separator:
        return True
    # Short files, such as one for each document, each show part of a scheme of named classes.
    if ours.numbers is None and min(len(ours.values), len(theirs.values)) > 3:
        return ours.shares_scale(theirs)
    for one, two in ((ours, theirs), (theirs, ours)):
        share = one.counts[[value not in two.values for value in one.values]].sum() / one.n_filled
        if share > 0.08 and share * two.n_filled > 8:
            return False
    return True


def place(sheet: Sheet) -> str:
    """Its folder, without the parts that name a split, a batch or a person."""
    parts = PurePosixPath(names.split_of(sheet.name)[1]).parent.parts
    numbered = names.PERSON | names.MAYBE_PERSON | {"batch", "round", "part"}
    return "/".join(
        part
        for part in parts
        if "*" not in part and not (names.has(part, numbered) and re.search(r"\d", part))
    )


def are_neighbours(sheet: Sheet, other: Sheet) -> bool:
    """Whether they lie in one folder, or in folders whose paths differ in one step."""
    ours, theirs = place(sheet).split("/"), place(other).split("/")
    if len(ours) != len(theirs) or ("" in ours) != ("" in theirs):
        return False
    differing = [f"{a} {b}" for a, b in zip(ours, theirs, strict=True) if a != b]
    return len(differing) <= 1 and not names.has("".join(differing), names.ASIDE, names.VERSION)


def _role(sheet: Sheet) -> str:
    """Annotators' own files are never merged with the gold that was made from them."""
    own = PurePosixPath(sheet.name).stem
    if names.has(own, frozenset({"copy", "backup", "bak", "old", "sample", "example"})):
        return "aside"
    if names.has(own, frozenset({"human"})) and len(names.words(own)) <= MAX_ROLE_WORDS:
        return "human"
    if re.fullmatch(r"[a-z]\W?\d+", " ".join(names.words(own)[:2])):
        # As in a1_data and a2_data. Whatever else the name says must match too.
        return " ".join(["annotator", *names.words(own)[2:]])
    has_own_people = any(map(names.is_person, sheet.columns))
    if names.has(own, names.PERSON) and not has_own_people:
        return "annotator"
    is_split = names.split_of(sheet.name)[0]
    if names.has(own, WHOLE) and not is_split:
        return "whole"
    return "gold" if names.has(own, names.GOLD - {"true"}) and not is_split else ""


def stem(sheet: Sheet) -> str:
    """What the names of a table's splits, batches or annotators' files have in common."""
    return re.sub(r"\d+", "0", names.split_of(sheet.name)[1])


def _is_same_split_set(sheet: Sheet, other: Sheet) -> bool:
    return names.split_of(sheet.name)[1] == names.split_of(other.name)[1]


def _kinds(sheet: Sheet) -> list[tuple[object, ...]]:
    """What must match where the columns have no names of their own."""
    if sheet.has_names and "value" not in sheet.columns[:2]:
        return []
    return [
        (
            c.is_text,
            c.could_be_labels,
            c.is_whole or c.numbers is None,
            c.nested and {type(x) for own in c.lists for x in own},
        )
        for c in sheet.profile.own
    ]


def _form(sheet: Sheet) -> set[str]:
    """What a Mechanical Turk batch showed, and which questions everyone answered."""
    answers = {c.name for c in sheet.profile.own if c.name.startswith("Answer.") and c.fill > 0.9}
    shown = {name for name in sheet.columns if name.startswith("Input.")}
    return {re.sub(r"\d+", "0", name) for name in answers | shown}


def _belong_together(sheet: Sheet, other: Sheet) -> bool:
    if sheet.keys != other.keys or is_predictions(sheet.name) or is_predictions(other.name):
        return False
    ours, theirs = set(map(fold, sheet.columns)), set(map(fold, other.columns))
    # Splits and batches gain and lose a few columns, but one without its labels is left out.
    lasts = {fold(one.columns[-len(MADE) - 1]) for one in (sheet, other)}
    has_same_tasks = all(names.label_rank(name) > 2 and name not in lasts for name in ours ^ theirs)
    is_close = (
        sheet.has_names and has_same_tasks and len(ours ^ theirs) < len(ours & theirs) / 2 - 1
    )
    if _is_same_split_set(sheet, other):
        ranks = [
            min(map(names.label_rank, own), default=4) for own in (ours & theirs, ours ^ theirs)
        ]
        return ours == theirs or is_close or (sheet.has_names and ranks[0] < min(2, ranks[1]))
    is_same_stem = stem(sheet) == stem(other)
    if sheet.keys.get("export") == "mturk":
        # The same form, wherever its batches are kept.
        return _form(sheet) == _form(other)
    # Several named columns that match are one study's, even in a folder for each of its sources.
    is_one_study = sheet.has_names and ours == theirs and len(ours) >= MIN_OWN_COLUMNS + len(MADE)
    is_near = place(sheet) == place(other) or (is_one_study and are_neighbours(sheet, other))
    if not is_near or _role(sheet) != _role(other):
        return False
    is_namesake = is_same_stem or PurePosixPath(sheet.name).name == PurePosixPath(other.name).name
    is_batch = "export" in sheet.keys or (is_namesake and any(map(names.is_person, sheet.columns)))
    if is_batch:
        return len(ours ^ theirs) < len(ours & theirs) / 2
    are_splits = names.split_of(sheet.name)[0] and names.split_of(other.name)[0]
    if ours != theirs and not (is_close and (is_same_stem or are_splits)):
        return False
    return _kinds(sheet) == _kinds(other) and _has_same_labels(sheet, other)


def _telling_columns(sheet: Sheet) -> list[str]:
    """What two versions of a file share: ids and labels if it has them, and otherwise all."""
    own = [name for name in sheet.columns if name not in MADE]
    profile, labels = sheet.profile, _labels(sheet)
    ids = [name for name in own if names.is_id(name) and profile[name].uniqueness == 1]
    if ids and labels and labels.name in own and labels.counts.max() < 0.9 * labels.n_filled:
        return [ids[0], *(n for n in own if profile[n].could_be_labels or names.is_person(n))]
    # A bare column of labels is the same only in the same order.
    return (
        [*own, "_row"] if len(own) == 1 and not profile[own[0]].is_text else sorted(own, key=fold)
    )


def _row_hashes(sheet: Sheet, columns: list[str]) -> np.ndarray:
    # Copies in two formats spell numbers and gaps differently.
    own = [name for name in columns if fold(name) in map(fold, sheet.columns)][:30]
    cells = (
        f"coalesce(try_cast({n} as double)::varchar, lower(left({n}, 200)), '')"
        for n in map(identifier, own)
    )
    rows = f"select hash(0, {', '.join(cells)}) from {sheet.sql} limit {MAX_COMPARED_ROWS}"
    return np.unique(np.array(column(sheet.connection, rows), dtype=np.uint64))


def _without_variants(sheets: list[Sheet]) -> list[Sheet]:
    """Beside train.csv, a train_noisy.csv that holds its rows and more is not the release."""
    by_stem = {PurePosixPath(sheet.name).with_suffix(""): sheet for sheet in sheets}

    def is_variant(sheet: Sheet, plain: Sheet) -> bool:
        columns = _telling_columns(plain)
        share = np.isin(_row_hashes(plain, columns), _row_hashes(sheet, columns)).mean()
        # As many rows, unless that is a round number, are the same rows cleaned in another way.
        return share > 0.9 or (sheet.n_rows == plain.n_rows and sheet.n_rows % 50 != 0)

    variants = [
        sheet
        for stem, sheet in by_stem.items()
        for start, plain in by_stem.items()
        if (added := re.fullmatch(rf"{re.escape(str(start))}([\W_].+)", str(stem)))
        and not names.has(added[1], frozenset({"all", "final"}), WHOLE)
        and is_variant(sheet, plain)
    ]
    return [sheet for sheet in sheets if sheet not in variants]


def _without_copies(sheets: list[Sheet]) -> list[Sheet]:
    """Drop the files whose rows others hold. Splits are kept before a file that has them all."""
    sheets = _without_variants(sheets)
    splits = {sheet: names.split_of(sheet.name)[0] for sheet in sheets}
    largest = max(sheets, key=lambda sheet: sheet.n_rows)
    have_all = sum(sheet.n_rows for sheet in sheets if splits[sheet]) >= 0.98 * largest.n_rows
    columns, kept = _telling_columns(largest), {}
    for sheet in sorted(
        sheets, key=lambda s: (not (have_all and splits[s]), -s.n_rows, len(s.name))
    ):
        rows = _row_hashes(sheet, columns)
        seen = [
            own
            for other, own in kept.items()
            if not splits[sheet] or splits[other] in (None, splits[sheet])
        ]
        is_own_work = names.has(PurePosixPath(sheet.name).stem, names.PERSON, names.MAYBE_PERSON)
        if is_own_work or not seen or np.isin(rows, np.concatenate(seen)).mean() < 0.98:
            kept[sheet] = rows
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
        parts=sheets,
    )


def _are_other_splits(group: list[Sheet], other: list[Sheet]) -> bool:
    """Whether one table has the splits that another lacks, as test_data/ beside data/ has."""

    def splits(sheets: list[Sheet]) -> set[str | None]:
        return {names.split_of(sheet.name)[0] for sheet in sheets}

    def title(sheet: Sheet) -> list[str]:
        words = names.words(names.split_of(PurePosixPath(sheet.name).name)[1])
        return [word for word in words if not names.has(word, names.GOLD, names.LABEL)]

    ours, theirs = group[0], other[0]
    return (
        splits(group).isdisjoint(splits(other))
        and None not in splits(group + other)
        and (ours.keys, ours.columns, title(ours)) == (theirs.keys, theirs.columns, title(theirs))
        and not (is_predictions(ours.name) or is_predictions(theirs.name))
        and _kinds(ours) == _kinds(theirs)
        and _has_same_labels(ours, theirs)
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
    for group in list(groups):
        if len(others := [own for own in groups if _are_other_splits(group, own)]) == 1:
            others[0] += group
            groups.remove(group)
    return [
        together(_without_copies(own) if len(own) > 1 and not splits else own, splits)
        for own in groups
    ]
