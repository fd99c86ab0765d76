"""Other files about the same items. Two files join only if what they share agrees."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from . import names
from .columns import Column, plain
from .evidence import likeness
from .families import is_predictions
from .gold import Gold, as_gold, best_gold
from .profiles import MADE, Key, Profile, Sheet
from .readings import Reading

MIN_SHARED = 5
MAX_KEYS_TRIED = 4


class Link(NamedTuple):
    """Another table's rows, matched to a reading's items."""

    profile: Profile
    key: Key
    rows: list[tuple[int, int]]
    """For each shared item, one of our rows and one of theirs."""
    share_of_ours: float
    share_of_theirs: float
    is_proven: bool
    """Whether the ids, or the texts beside them, could not match by accident."""

    def paired(self, ours: Any, theirs: Any) -> tuple[list[str | None], list[str | None]]:
        return [ours[row] for row, _ in self.rows], [theirs[row] for _, row in self.rows]


def _their_keys(reading: Reading, other: Profile) -> list[Key]:
    same = tuple(other.find(names.leaf(name)) or other.find(name) or "" for name in reading.item)
    if any(name in MADE for name in reading.item):
        return []
    if len(reading.item) > 1:
        return [same] if all(same) else []
    ours = {value for name in reading.item for value in reading.profile[name].values}
    sharing = sorted(
        other.own, key=lambda c: (c.name != same[0], -len(ours.intersection(c.values)))
    )
    return [(c.name,) for c in sharing[:MAX_KEYS_TRIED] if len(c.values) >= MIN_SHARED]


def _beginnings(cells: list[str | None]) -> list[str]:
    return ["".join(filter(str.isalnum, cell or "")).lower()[:25] for cell in cells]


def link(reading: Reading, other: Profile) -> Link | None:
    profile = reading.profile
    splits = ("split",) if profile.sheet.has_splits and other.sheet.has_splits else ()
    ours = profile.rows_by_key((*splits, *reading.item))
    for key in _their_keys(reading, other):
        theirs = other.rows_by_key((*splits, *key))
        rows = [(ours[shared], theirs[shared]) for shared in ours if shared in theirs]
        shares = (
            len(rows) / (len(ours) * other.sheet.share_sampled),
            len(rows) / (max(len(theirs), 1) * profile.sheet.share_sampled),
        )
        if len(rows) < MIN_SHARED or max(shares) < 0.5:
            continue
        found = Link(other, key, rows, *shares, is_proven=False)
        sames = []
        for text in (c for c in profile.own if c.is_text and reading.describes_item(c)):
            if name := other.find(text.name):
                pairs = zip(
                    *map(_beginnings, found.paired(text.cells, other[name].cells)), strict=True
                )
                filled = [one == two for one, two in pairs if one and two]
                sames += [sum(filled) > 0.5 * len(filled)] if filled else []
        if all(sames):
            is_counter = all(
                other[name].is_whole and np.nanmin(other[name].row_numbers) < 100 for name in key
            )
            return found._replace(is_proven=bool(sames) or not is_counter)
    return None


def _gold_in(reading: Reading, found: Link) -> Gold | None:
    other = found.profile
    if other.uniqueness(*found.key) < 0.95 or is_predictions(other.sheet.name):
        return None
    golds = []
    for column in other.own:
        is_a_rater = names.has(column.name, names.PERSON) and not names.has(column.name, names.GOLD)
        is_named = (
            names.label_rank(column.name) <= 2
            or column.name.startswith("column_")
            or column.name == reading.labels[0].name
        )
        if column.name not in found.key and is_named and not is_a_rater:
            verdicts, cells = found.paired(reading.verdicts, column.cells)
            golds.append(as_gold(column, cells, verdicts, reading.labels[0]))
    return best_gold(golds)


def gold_file(reading: Reading, links: list[Link]) -> tuple[Link, Gold] | None:
    found = [
        (one, gold)
        for one in links
        if not names.has(one.profile.sheet.name, names.SYSTEM) and (gold := _gold_in(reading, one))
    ]

    def rank(pair: tuple[Link, Gold]) -> tuple[object, ...]:
        one, gold = pair
        is_named = names.has(one.profile.sheet.name, names.GOLD) or names.has(
            gold.column.name, names.GOLD
        )
        return (
            not is_named,
            -round(one.share_of_ours, 2),
            -round(one.share_of_theirs, 2),
            -len(one.profile.own),
        )

    return min(found, key=rank, default=None)


def item_file(reading: Reading, links: list[Link]) -> Link | None:
    """A table that describes the same items, and no others."""
    found = [
        one
        for one in links
        if min(one.share_of_ours, one.share_of_theirs) >= 0.99
        and one.profile.uniqueness(*one.key) >= 0.99
        and (one.is_proven or [*map(names.words, one.key)] == [*map(names.words, reading.item)])
        and not is_predictions(one.profile.sheet.name)
    ]
    return max(found, key=lambda one: sum(c.is_text for c in one.profile.own), default=None)


def answer_columns(
    profile: Profile, labels: Column, taken: set[str], is_named: bool
) -> list[Column]:
    """Columns that hold a system's answers: on the labels' scale, under a name that says so."""
    return [
        c
        for c in profile.own
        if c.name not in taken
        and c.values
        and sum(n for v, n in zip(c.values, c.counts, strict=True) if v in labels.vocabulary)
        >= 0.7 * c.n_filled
        and (is_named or names.has(c.name, names.PREDICTION, names.SYSTEM, frozenset({"result"})))
        and not names.has(c.name, names.GOLD, names.BY_PRODUCT)
    ]


def _by_position(reading: Reading, sheet: Sheet) -> Iterator[dict[str, Any]]:
    """A bare column of answers, as long as the release or as one of its splits."""
    profile, (column, *others) = reading.profile, sheet.profile.own
    if others or reading.item != ("_row",) or profile.sheet.share_sampled < 1:
        return
    splits = profile["split"].cells if profile.sheet.has_splits else [None] * profile.n_rows
    for split in dict.fromkeys(splits):
        rows = sorted(
            (int(row or 0), verdict)
            for row, verdict, own in zip(
                profile["_row"].cells, reading.verdicts, splits, strict=True
            )
            if own == split
        )
        said = [cell and plain(cell) for cell in column.cells]
        if len(rows) == len(said) and likeness([v for _, v in rows], said).is_above_chance:
            path = {split: sheet.name} if split else sheet.name
            yield {"path": path, **sheet.keys, "item": "_row", "columns": column.name}
            return


def prediction_files(reading: Reading, sheets: list[Sheet]) -> Iterator[dict[str, Any]]:
    """An entry of [[predictions]] for each file of answers. `columns` is the one that has them."""
    for sheet in sheets:
        profile, is_named = (
            sheet.profile,
            is_predictions(sheet.name) or names.has(sheet.name, names.SYSTEM),
        )
        if not answer_columns(profile, reading.labels[0], set(), is_named):
            continue
        if not (found := link(reading, profile)):
            yield from _by_position(reading, sheet) if len(sheet.files) == 1 else ()
            continue
        columns = answer_columns(profile, reading.labels[0], set(found.key), is_named=False)
        columns = columns or answer_columns(profile, reading.labels[0], set(found.key), is_named)
        system = next(
            (c.name for c in profile.own if names.is_system(c.name) and c not in columns),
            None,
        )
        is_once = profile.uniqueness(*found.key, *filter(None, [system]), *profile.file_key) > 0.98
        # A bare counter matches any other, so the answers themselves must follow the labels.
        columns = [
            c
            for c in columns
            if found.is_proven or likeness(*found.paired(reading.verdicts, c.cells)).is_above_chance
        ]
        if columns and is_once and found.share_of_theirs > 0.9:
            entry = {"path": sheet.path, **sheet.keys, "item": list(found.key)}
            if len(columns) > 1 and not system:
                yield entry | {"systems": [c.name for c in columns]}
            else:
                yield entry | {"columns": columns[0].name} | ({"system": system} if system else {})


def people_file(reading: Reading, sheets: list[Sheet]) -> dict[str, Any] | None:
    """The section [annotators], from a table that has a row for each of them."""
    who = (reading.rated or {}).get("annotator")
    people = set(reading.profile[who].vocabulary) if who else set()
    for sheet in sheets if people else ():
        for key in sheet.profile.own[:3]:
            is_named = names.is_person(key.name) or names.has(
                sheet.name, names.PERSON, frozenset({"demographic"})
            )
            if (
                is_named
                and key.uniqueness == 1
                and people <= set(key.values)
                and len(sheet.files) == 1
            ):
                groups = [
                    c.name
                    for c in sheet.profile.own
                    if 1 < len(c.values) <= min(12, sheet.n_rows / 2) and c.name in sheet.columns
                ]
                if groups and "export" not in sheet.keys:
                    return {
                        "path": sheet.name,
                        **sheet.keys,
                        "annotator": key.name,
                        "groups": groups[:6],
                    }
    return None
