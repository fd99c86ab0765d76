"""Find the whole-number confusion matrices that fit a set of printed metrics.

Each metric rises or falls with each cell, so its range over a box of matrices is read off two
corners. Boxes that cannot fit are dropped, boxes that wholly fit are counted, and the rest are
halved. The work follows the edge of the answer, not the number of matrices.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

SLACK = 1e-12
BATCH = 1 << 15
MAX_BOXES = 30_000_000
Bounds = Mapping[str, tuple[float, float]]


class Corner(NamedTuple):
    tp: Any
    fp: Any
    fn: Any
    tn: Any
    positives: Any
    negatives: Any
    n: int


def _share(part: Any, whole: Any) -> Any:
    # Papers print 0 for a score with nothing to divide by, as scikit-learn does.
    return part / np.maximum(whole, 1)


def _flipped(c: Corner) -> Corner:
    return Corner(c.tn, c.fn, c.fp, c.tp, c.negatives, c.positives, c.n)


def _precision(c: Corner) -> Any:
    return _share(c.tp, c.tp + c.fp)


def _recall(c: Corner) -> Any:
    return _share(c.tp, c.tp + c.fn)


def _f1(c: Corner) -> Any:
    return _share(2 * c.tp, 2 * c.tp + c.fp + c.fn)


def _mcc(c: Corner) -> Any:
    margins = (c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn)
    return _share(c.tp * c.tn - c.fp * c.fn, np.sqrt(margins))


Metric = Callable[[Corner], Any]
BETTER = (1, -1, -1, 1)
"""Whether a metric rises (1) or falls (-1) with tp, fp, fn and tn."""
WORSE = (-1, 1, 1, -1)
METRICS: dict[str, tuple[Metric, tuple[int, int, int, int]]] = {
    "tp": (lambda c: c.tp, BETTER),
    "tn": (lambda c: c.tn, BETTER),
    "fp": (lambda c: c.fp, WORSE),
    "fn": (lambda c: c.fn, WORSE),
    "accuracy": (lambda c: 1 - (c.fp + c.fn) / c.n, BETTER),
    "mcc": (_mcc, BETTER),
    "false_positive_rate": (lambda c: _share(c.fp, c.fp + c.tn), WORSE),
    "false_negative_rate": (lambda c: _share(c.fn, c.fn + c.tp), WORSE),
    "bias": (lambda c: (c.fp - c.fn) / c.n, (1, 1, -1, -1)),
    "predicted_rate": (lambda c: (c.tp + c.fp) / c.n, (1, 1, -1, -1)),
}
for _name, _score in {"precision": _precision, "recall": _recall, "f1": _f1}.items():
    _forms: dict[str, Metric] = {
        "": _score,
        "negative_": lambda c, score=_score: score(_flipped(c)),
        "macro_": lambda c, score=_score: (score(c) + score(_flipped(c))) / 2,
        "weighted_": lambda c, score=_score: (
            (c.positives * score(c) + c.negatives * score(_flipped(c))) / c.n
        ),
        "micro_": METRICS["accuracy"][0],
    }
    METRICS |= {prefix + _name: (form, BETTER) for prefix, form in _forms.items()}
METRICS |= {"specificity": METRICS["negative_recall"], "npv": METRICS["negative_precision"]}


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
    for name, (floor, ceiling) in bounds.items():
        metric, signs = METRICS[name]
        top = [(most if sign > 0 else least)[cell] for cell, sign in enumerate(signs)]
        bottom = [(least if sign > 0 else most)[cell] for cell, sign in enumerate(signs)]
        highest = metric(Corner(top[0], top[1], top[2], top[3], high[0], n - low[0], n))
        lowest = metric(Corner(bottom[0], bottom[1], bottom[2], bottom[3], low[0], n - high[0], n))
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
