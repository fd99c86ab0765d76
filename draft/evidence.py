"""Quick tests of a reading on a sample. They only rank readings, and no report shows them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from .columns import Column


def combined(*codes: np.ndarray) -> np.ndarray:
    """One code, counted from 0, for each combination of these."""
    found = np.zeros(len(codes[0]), dtype=np.int64)
    for own in codes:
        found = pd.factorize(found * (own.max(initial=0) + 2) + own + 1)[0]
    return found


def n_groups(codes: np.ndarray) -> int:
    return int(codes.max(initial=-1)) + 1


def constancy(values: np.ndarray, groups: np.ndarray) -> float:
    """Among groups with several filled rows, the share that have one value. 1 if there are none."""
    is_filled = (values >= 0) & (groups >= 0)
    groups, values = groups[is_filled], values[is_filled]
    sizes = np.bincount(groups)
    last = np.zeros(len(sizes), dtype=values.dtype)
    last[groups] = values
    n_others = np.bincount(groups, values != last[groups], minlength=len(sizes))
    return float(np.mean(n_others[sizes > 1] == 0)) if (sizes > 1).any() else 1.0


def determines(column: Column, other: Column) -> bool:
    """Whether each of a column's values goes with just one of the other's."""
    is_filled = (column.codes >= 0) & (other.codes >= 0)
    is_repeated = bool(is_filled.sum() >= 2 * len(column.values))
    return is_repeated and constancy(other.codes[is_filled], column.codes[is_filled]) == 1


def is_recoding(column: Column, other: Column) -> bool:
    """Whether two columns say the same thing in other words, as `label` and `label_text` do."""
    return len(column.values) == len(other.values) and determines(column, other)


class Concord(NamedTuple):
    """How much more alike the labels of one item are than any two: 1 at most, and 0 by chance."""

    nominal: float = 0.0
    numeric: float = -1.0
    n_pairs: int = 0

    @property
    def best(self) -> float:
        return max(self.nominal, self.numeric)

    @property
    def is_above_chance(self) -> bool:
        return self.best > min(max(0.03, 2.5 / max(self.n_pairs, 1) ** 0.5), 0.6)


def concord(items: np.ndarray, labels: Column) -> Concord:
    codes, numbers = labels.codes, labels.row_numbers
    sizes = np.bincount(items[codes >= 0], minlength=n_groups(items))
    kept = (codes >= 0) & (sizes[items] > 1)
    items, codes, numbers, n = items[kept], codes[kept], numbers[kept], int(kept.sum())
    totals = np.bincount(codes)
    if np.count_nonzero(totals) < 2:
        return Concord()
    cells = combined(items, codes)
    observed = np.mean((np.bincount(cells)[cells] - 1) / (sizes[items] - 1))
    expected = float((totals * (totals - 1)).sum()) / (n * (n - 1))
    numeric, is_number = -1.0, ~np.isnan(numbers)
    if is_number.any() and (spread := numbers[is_number].var()) > 0:
        items, numbers = items[is_number], numbers[is_number]
        means = np.bincount(items, numbers)[items] / np.bincount(items)[items]
        within = ((numbers - means) ** 2).sum() / max(len(items) - len(np.unique(items)), 1)
        numeric = 1 - within / spread
    n_pairs = int((sizes * (sizes - 1) // 2).sum())
    return Concord(float((observed - expected) / (1 - expected)), float(numeric), n_pairs)


def majority(items: np.ndarray, labels: Column) -> np.ndarray:
    """For each item, the code of its commonest label, or -1."""
    is_filled = labels.codes >= 0
    found = np.full(n_groups(items), -1)
    items, codes = items[is_filled], labels.codes[is_filled]
    cells = combined(items, codes)
    order = np.argsort(np.bincount(cells)[cells], kind="stable")
    found[items[order]] = codes[order]
    return found


def likeness(ours: list[str | None], theirs: list[str | None]) -> Concord:
    """How well two lists of labels for the same items agree."""
    return concord(np.tile(np.arange(len(ours)), 2), Column("", [*ours, *theirs]))
