"""The one list of metrics: what papers call each, and how a binary confusion matrix gives it.

The formulas take numbers or NumPy arrays, for the search over matrices. Each metric is also a
column of the view `system_scores`, and a test holds the two to each other.
"""

from collections.abc import Callable
from typing import Any, NamedTuple


class Matrix(NamedTuple):
    tp: Any
    fp: Any
    fn: Any
    tn: Any
    positives: Any
    negatives: Any
    n: int

    def flipped(self) -> "Matrix":
        return Matrix(self.tn, self.fn, self.fp, self.tp, self.negatives, self.positives, self.n)


Formula = Callable[[Matrix], Any]
BETTER, WORSE, MORE_POSITIVE = (1, -1, -1, 1), (-1, 1, 1, -1), (1, 1, -1, -1)


class Metric(NamedTuple):
    formula: Formula
    aliases: str = ""
    signs: tuple[int, ...] = BETTER
    """Whether it rises (1) or falls (-1) with each of tp, fp, fn and tn."""
    is_rate: bool = True


def _share(part: Any, whole: Any) -> Any:
    # Papers print 0 for a score with nothing to divide by, as scikit-learn does.
    return part / (whole + (whole == 0))


def _precision(m: Matrix) -> Any:
    return _share(m.tp, m.tp + m.fp)


def _recall(m: Matrix) -> Any:
    return _share(m.tp, m.tp + m.fn)


def _f1(m: Matrix) -> Any:
    return _share(2 * m.tp, 2 * m.tp + m.fp + m.fn)


def _mcc(m: Matrix) -> Any:
    margins = (m.tp + m.fp) * (m.tp + m.fn) * (m.tn + m.fp) * (m.tn + m.fn)
    return _share(m.tp * m.tn - m.fp * m.fn, margins**0.5)


def macro(score: Formula) -> Formula:
    return lambda m: (score(m) + score(m.flipped())) / 2


def weighted(score: Formula) -> Formula:
    return lambda m: (m.positives * score(m) + m.negatives * score(m.flipped())) / m.n


def of_negatives(score: Formula) -> Formula:
    return lambda m: score(m.flipped())


METRICS = {
    "accuracy": Metric(lambda m: 1 - (m.fp + m.fn) / m.n, "acc"),
    "precision": Metric(_precision, "p prec ppv"),
    "recall": Metric(_recall, "r rec sensitivity tpr"),
    "f1": Metric(_f1, "f1score binaryf1 f1binary fscore fmeasure"),
    "macro_f1": Metric(macro(_f1), "f1macro mf1"),
    "macro_precision": Metric(macro(_precision), "precisionmacro macrop"),
    "macro_recall": Metric(macro(_recall), "recallmacro macror balancedaccuracy bacc"),
    "weighted_f1": Metric(weighted(_f1), "f1weighted wf1"),
    "specificity": Metric(of_negatives(_recall), "tnr spec"),
    "npv": Metric(of_negatives(_precision)),
    "false_positive_rate": Metric(lambda m: _share(m.fp, m.fp + m.tn), "fpr", WORSE),
    "false_negative_rate": Metric(lambda m: _share(m.fn, m.fn + m.tp), "fnr", WORSE),
    "mcc": Metric(_mcc),
    "bias": Metric(lambda m: (m.fp - m.fn) / m.n, signs=MORE_POSITIVE),
    "predicted_rate": Metric(lambda m: (m.tp + m.fp) / m.n, signs=MORE_POSITIVE),
    "tp": Metric(lambda m: m.tp, "truepositives", is_rate=False),
    "fp": Metric(lambda m: m.fp, "falsepositives", WORSE, is_rate=False),
    "fn": Metric(lambda m: m.fn, "falsenegatives", WORSE, is_rate=False),
    "tn": Metric(lambda m: m.tn, "truenegatives", is_rate=False),
}
