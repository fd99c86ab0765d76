"""Estimate each annotator's confusion, and from it each item's true label."""

from typing import Any

import numpy as np
from scipy import sparse

from ..warehouse import Connection, records

MAX_ITERATIONS = 100
TOLERANCE = 1e-5
SMOOTHING = 1.0
MAX_CELLS = 200_000_000


def fit(
    items: Any,
    raters: Any,
    labels: Any,
    n_labels: int,
    n_iterations: int = MAX_ITERATIONS,
    tolerance: float = TOLERANCE,
) -> tuple[Any, Any]:
    """Expectation-maximisation from the vote shares, on ratings numbered from 0.

    Returns probabilities by [true label, item], and confusions by [true label, rater, answer].
    Each confusion row is shrunk towards the whole panel's by one rating's worth, so that someone
    with few ratings is taken to be ordinary, and no probability is ever zero.
    """
    n_items, n_raters = items.max() + 1, raters.max() + 1
    answers = sparse.csr_array(
        (np.ones(len(items)), (items, raters * n_labels + labels)), (n_items, n_raters * n_labels)
    )
    votes = np.bincount(labels * n_items + items, minlength=n_labels * n_items).reshape(
        n_labels, -1
    )
    truth = votes / votes.sum(axis=0)
    confusion, likelihood = np.empty(0), -np.inf
    for _ in range(n_iterations):
        counts = np.stack([row @ answers for row in truth]).reshape(n_labels, n_raters, n_labels)
        panel = counts.sum(axis=1, keepdims=True) + 1 / n_labels
        counts += SMOOTHING * panel / panel.sum(axis=2, keepdims=True)
        confusion = counts / counts.sum(axis=2, keepdims=True)
        priors = np.log((truth.sum(axis=1) + 1) / (n_items + n_labels))
        for label in range(n_labels):
            truth[label] = answers @ np.log(confusion[label]).ravel() + priors[label]
        peaks = truth.max(axis=0)
        truth -= peaks
        totals = np.exp(truth, out=truth).sum(axis=0)
        truth /= totals
        before, likelihood = likelihood, (peaks.sum() + np.log(totals).sum()) / len(items)
        if abs(likelihood - before) < tolerance:
            break
    return truth, confusion


def _store(connection: Connection, table: str, query: str, **columns: Any) -> None:
    connection.register("_fitted", columns)
    connection.execute(f"insert into {table} by name {query}")
    connection.unregister("_fitted")


def _fit_task(connection: Connection, task_no: int, n_labels: int) -> None:
    rated = f"from item_votes where task_no = {task_no} and n_ratings > 0"
    found = connection.execute(
        f"select item_no, coalesce(gold_no, -1) as gold_no, n_ratings {rated}"
    ).fetchnumpy()
    item_nos, gold = np.asarray(found["item_no"]), np.asarray(found["gold_no"])
    ballots = np.asarray(
        connection.execute(f"select unnest(ballots) as b {rated}").fetchnumpy()["b"]
    )
    items = np.repeat(np.arange(len(gold)), np.asarray(found["n_ratings"]))
    # Gold takes part as rater 0, a number that no annotator has.
    has_gold = np.flatnonzero(gold >= 0)
    raters, labels = np.divmod(np.r_[ballots, gold[has_gold]], n_labels)
    truth, confusion = fit(np.r_[items, has_gold], raters, labels, n_labels)
    estimates = {"item_no": item_nos, "estimate_no": truth.argmax(axis=0)}
    reference = connection.execute(
        f"select item_no, gold_no from item_gold where task_no = {task_no}"
    ).fetchnumpy()
    _, ours, theirs = np.intersect1d(item_nos, reference["item_no"], True, return_indices=True)
    doubt = np.full(len(gold), np.nan)
    doubt[ours] = 1 - truth[np.asarray(reference["gold_no"])[theirs], ours]
    _store(
        connection,
        "label_estimates",
        f"""select v.task_no, f.item_no, f.estimate_no,
            if(isnan(f.doubt), null, f.doubt) as p_gold_wrong
        from _fitted as f
        join item_votes as v on v.task_no = {task_no} and f.item_no = v.item_no
        join profile_majorities as m on v.task_no = m.task_no and v.profile_no = m.profile_no
        where m.n_top_votes < v.n_ratings or m.majority_no != v.gold_no""",
        doubt=doubt,
        **estimates,
    )
    true_no, rater_no, label_no = np.indices(confusion.shape).reshape(3, -1)
    is_present = np.bincount(raters)[rater_no] > 0
    _store(
        connection,
        "confusion_estimates",
        f"select {task_no} as task_no, * exclude (is_present) from _fitted where is_present and "
        "rater_no > 0",
        true_no=true_no,
        rater_no=rater_no,
        label_no=label_no,
        probability=confusion.ravel(),
        is_present=is_present,
    )


def run(connection: Connection) -> None:
    tasks = records(
        connection,
        """
        select task_no, n_labels, n_labels * greatest(
            n_annotators * n_labels, (select count(*) from item_votes as v
                where v.task_no = t.task_no)
        ) as n_cells
        from tasks as t join task_sizes using (task_no)
        where is_primary and not is_continuous and n_ratings > 0 and n_labels > 1""",
    )
    if any(task["n_cells"] > MAX_CELLS for task in tasks):
        connection.execute(f"""
            update analyses set has_run = false, note = 'was skipped: the Dawid-Skene model would '
                || 'have over {MAX_CELLS:,} cells' where analysis = 'dawid_skene'""")
        return
    for task in tasks:
        _fit_task(connection, task["task_no"], task["n_labels"])
