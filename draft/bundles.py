"""Runs of 0-or-1 columns, which together hold one label or one set of labels."""

import numpy as np

from . import names
from .columns import NO, YES, Column
from .evidence import combined
from .profiles import Profile
from .readings import Answers

MIN_CATEGORIES = 3


def _bundle(name: str, members: dict[str, Column]) -> Column:
    """Columns of 0 and 1 as one column that lists those which are on."""
    on = np.array(
        [
            np.isin(c.codes, [c.values.index(v) for v in YES & set(c.values)])
            for c in members.values()
        ]
    )
    is_filled = np.any([c.codes >= 0 for c in members.values()], axis=0)
    patterns, labels = combined(*on.astype(int)), np.array(list(members))
    first_rows = np.unique(patterns, return_index=True)[1]
    spelt = np.array(
        [" & ".join(labels[on[:, row]]) or "none of them" for row in first_rows], dtype=object
    )
    cells = np.where(is_filled, spelt[patterns], np.array(None)).tolist()
    is_multi = bool((on.sum(axis=0)[is_filled] != 1).mean() > 0.01)
    keys = {"labels": list(members), "one_hot": {label: c.name for label, c in members.items()}}
    return Column(name, cells, keys | ({"multi": True} if is_multi else {}))


def with_bundles(columns: list[Column]) -> list[Column]:
    """The columns, with each run of 0-or-1 columns as one task in the place of its first."""
    groups: dict[str, dict[str, Column]] = {}
    for column in columns:
        if column.is_binary and names.label_rank(column.name) > 0:
            prefix, _, rest = column.name.rpartition("." if "." in column.name else "_")
            groups.setdefault(prefix, {})[rest] = column
    loose = groups.pop("", {})
    for prefix in [
        prefix for prefix, own in groups.items() if len(own) < 2 or prefix in ("is", "has")
    ]:
        loose |= {column.name: column for column in groups.pop(prefix).values()}
    if len(loose) >= MIN_CATEGORIES and not groups:
        is_alike = all(set(column.values) - NO <= {"1"} for column in loose.values())
        # The name that we give them must not outrank a column that the release has named.
        is_rivalled = any(names.label_rank(c.name) <= 2 for c in columns if c not in loose.values())
        members = {c.name: c for c in columns if c in loose.values()}
        groups = {"marks" if is_rivalled else "labels": members} if is_alike else {}
    found = list(columns)
    for name, members in groups.items():
        found[found.index(next(iter(members.values())))] = _bundle(name, members)
        found = [column for column in found if column not in members.values()]
    return found


def answered_labels(candidates: list[Column], profile: Profile, answers: Answers) -> list[Column]:
    """The columns that --label names, which may be a run of columns by the name that we gave it."""
    bundles = {column.name: column for column in candidates if column.task_keys}
    if all(name in bundles for name in answers.label):
        return [bundles[name] for name in answers.label]
    return [profile[name] for name in answers.columns("label", profile) or ()]
