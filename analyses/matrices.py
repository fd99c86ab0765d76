"""Find the whole-number confusion matrices that fit a set of printed metrics.

Each metric rises or falls with each entry, so its range over a box of matrices is read off two
corners. Boxes that cannot fit are dropped, boxes that wholly fit are counted, and the rest are
halved. The work follows the edge of the answer, not the number of matrices.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..loaders.paper.metrics import Matrix, Metric

SLACK = 1e-12
BATCH = 1 << 15
MAX_BOXES = 30_000_000
Bounds = Mapping[str, tuple[Metric, float, float]]
"""For each printed cell of a row: its metric, and the least and greatest value it stands for."""


class Solutions(NamedTuple):
    n_found: int
    example: tuple[int, int, int, int] | None
    """One that fits, as (tp, fp, fn, tn)."""
    is_exhaustive: bool


def _classify(low: Any, high: Any, bounds: Bounds, n: int) -> tuple[Any, Any]:
    """For boxes over (positives, tp, fp): which may hold a fit, and which hold nothing else."""
    least = np.array([low[1], low[2], low[0] - high[1], n - high[0] - high[2]], dtype=float)
    most = np.array([high[1], high[2], high[0] - low[1], n - low[0] - low[2]], dtype=float)
    may_fit, all_fit = (most >= 0).all(axis=0), (least >= 0).all(axis=0)
    least, most = least.clip(0), most.clip(0)
    for (metric, _, signs, _), floor, ceiling in bounds.values():
        top = [(most if sign > 0 else least)[entry] for entry, sign in enumerate(signs)]
        bottom = [(least if sign > 0 else most)[entry] for entry, sign in enumerate(signs)]
        highest = metric(Matrix(top[0], top[1], top[2], top[3], high[0], n - low[0], n))
        lowest = metric(Matrix(bottom[0], bottom[1], bottom[2], bottom[3], low[0], n - high[0], n))
        may_fit &= (highest >= floor - SLACK) & (lowest <= ceiling + SLACK)
        all_fit &= (lowest >= floor - SLACK) & (highest <= ceiling + SLACK)
    return may_fit, may_fit & all_fit


def search(
    bounds: Bounds, n_positives: int, n_negatives: int, n: int, *, stop_at_first: bool = False
) -> Solutions:
    """The matrices on any n of the items whose metrics all lie within their bounds."""
    fewest, most = max(0, n - n_negatives), min(n_positives, n)
    stack = [(np.array([[fewest], [0], [0]]), np.array([[most], [most], [n - fewest]]))]
    count, example, n_boxes = 0, None, 0
    while stack:
        if (stop_at_first and count) or n_boxes > MAX_BOXES:
            return Solutions(count, example, False)
        low, high = stack.pop()
        n_boxes += low.shape[1]
        may_fit, all_fit = _classify(low, high, bounds, n)
        if all_fit.any():
            count += int((high - low + 1)[:, all_fit].prod(axis=0).sum())
            positives, tp, fp = map(int, low[:, all_fit.argmax()])
            example = (tp, fp, positives - tp, n - positives - fp)
        low, high = low[:, may_fit & ~all_fit], high[:, may_fit & ~all_fit]
        is_longest = np.arange(3)[:, None] == (high - low).argmax(axis=0)
        middle = (low + high) // 2
        lows = np.hstack([low, np.where(is_longest, middle + 1, low)])
        highs = np.hstack([np.where(is_longest, middle, high), high])
        stack += [
            (lows[:, s : s + BATCH], highs[:, s : s + BATCH])
            for s in range(0, lows.shape[1], BATCH)
        ]
    return Solutions(count, example, True)
