"""What the other columns say about the items, or about the annotators."""

from typing import Any

import numpy as np

from . import names
from .columns import Column
from .evidence import constancy, is_recoding
from .profiles import Key, Profile
from .readings import Reading

MAX_TEXTS = 4
MAX_SLICES = 6
MAX_SLICE_VALUES = 30
MAX_GROUPS = 12


def _gives_labels_away(column: Column, labels: Column) -> bool:
    """Whether its values all but fix the label, as those of a column made from it would."""
    is_filled = (column.codes >= 0) & (labels.codes >= 0)
    if not is_filled.any():
        return False
    table = np.zeros((len(column.values), len(labels.values)))
    np.add.at(table, (column.codes[is_filled], labels.codes[is_filled]), 1)
    by_chance = table.sum(axis=0).max()
    return table.max(axis=1).sum() - by_chance > 0.6 * (table.sum() - by_chance)


def item_keys(
    profile: Profile, key: Key, labels: Column | None, taken: set[str]
) -> tuple[dict[str, Any], list[str]]:
    """The keys `text` and `slices`, and those of the slices that are tied to the labels."""
    items = profile.key(*key)
    own = [
        c
        for c in profile.own
        if c.name not in taken and c.fill > 0.5 and constancy(c.codes, items) == 1
    ]
    texts = [
        c
        for c in own
        if c.is_text
        and not names.has(names.leaf(c.name), names.REMARK - names.HEADING, names.PERSON)
    ]
    texts = [c for c in texts if names.label_rank(c.name) > 1]
    texts = sorted(texts, key=lambda c: (not names.has(c.name, names.TEXT), -c.uniqueness))[
        :MAX_TEXTS
    ]
    slices, tied = (
        [
            profile[name]
            for name in profile.file_key
            if name in key or constancy(profile[name].codes, items) == 1
        ],
        [],
    )
    # The shards of a split are no slices.
    are_shards = len({names.split_of(file)[1] for file in profile.sheet.files}) == 1
    slices = [
        c
        for c in slices
        if not are_shards and c.name not in taken and len(c.values) <= 3 * MAX_SLICE_VALUES
    ]
    for column in sorted(own, key=lambda c: not names.has(c.name, names.SLICE, names.SYSTEM)):
        leaf = names.leaf(column.name)
        is_named = (
            names.has(leaf, names.SLICE)
            or column.name == "_key"
            or (column.name in key and names.has(leaf, names.SYSTEM))
        )
        is_fit = 1 < len(column.values) <= min(MAX_SLICE_VALUES, profile.n_keys(*key) / 5)
        is_plain = not (column.is_text or column.is_time or column.nested or column.separator)
        is_other = names.label_rank(leaf) <= 2 or names.has(
            leaf, names.BY_PRODUCT, names.AVERAGE, names.PERSON, names.PREDICTION, names.ID
        )
        if (
            not is_fit
            or not is_plain
            or not (is_named or (column.numbers is None and not is_other))
        ):
            continue
        if any(is_recoding(column, kept) for kept in slices) or (
            profile.sheet.has_splits and is_recoding(column, profile["split"])
        ):
            continue
        if is_named or not (labels and _gives_labels_away(column, labels)):
            slices.append(column)
    slices = slices[:MAX_SLICES]
    tied = [c.name for c in slices if labels and _gives_labels_away(c, labels)]
    # A key that is listed as text is hashed, so that no id shows it.
    found: dict[str, Any] = {
        "text": [c.name for c in profile.own if c in texts or (c.is_text and c.name in key)],
        "slices": [c.name for c in slices],
    }
    for column in slices if not profile.sheet.has_splits and "split" not in found["slices"] else ():
        if all(names.split_of(value)[0] for value in column.values):
            found["split"] = column.name
    return {name: value for name, value in found.items() if value}, tied


def annotator_groups(reading: Reading) -> list[str]:
    """Columns that are constant for each annotator, and so are attributes of theirs."""
    profile, who = reading.profile, (reading.rated or {}).get("annotator")
    if not who or who == "_row" or profile[who].uniqueness > 0.6:
        return []
    people = profile[who]
    return [
        c.name
        for c in profile.own
        if c is not people
        and 1 < len(c.values) <= min(MAX_GROUPS, len(people.values) / 2)
        and not (c.is_time or c.nested or names.has(c.name, names.BY_PRODUCT - {"age"}))
        and constancy(c.codes, people.codes) == 1
        and not reading.describes_item(c)
    ][:MAX_SLICES]
