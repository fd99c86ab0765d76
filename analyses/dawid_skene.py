"""Estimate each annotator's confusion, and from it each item's true label."""

from typing import Any

import numpy as np
from scipy import sparse

from ..warehouse.rows import records
from ..warehouse.sessions import Connection

MAX_ITERATIONS = 100
TOLERANCE = 1e-5
SMOOTHING = 4.0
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
    Each confusion row is shrunk towards the whole panel's by a few ratings' worth, so that someone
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


def _store(connection: Connection, table: str, query: str, columns: dict[str, Any]) -> None:
    connection.register("fitted", columns)
    connection.execute(f"insert into {table} by name {query}")
    connection.unregister("fitted")


def _fit_task(connection: Connection, task_no: int, n_labels: int) -> None:
    connection.execute(f"""
        create or replace temp table rated as
        select v.task_no, v.item_no, coalesce(g.gold_no, -1) as gold_no, v.n_ratings, v.ballots,
            m.n_top_votes < v.n_ratings or m.majority_no != g.gold_no as is_disputed
        from item_votes as v
        join vote_patterns as m using (task_no, pattern_no)
        left join item_gold as g on v.task_no = g.task_no and v.item_no = g.item_no
        where v.task_no = {task_no}""")
    found: Any = connection.execute("select item_no, gold_no, n_ratings from rated").fetchnumpy()
    ratings: Any = connection.execute("""
        select ballot_rater(ballot) as rater, ballot_label(ballot) as label
        from (select unnest(ballots) as ballot from rated)""").fetchnumpy()
    gold, places = found["gold_no"], np.arange(len(found["gold_no"]))
    # Ratings without an annotator are all rater 0, and so share one confusion.
    raters, labels = ratings["rater"].astype(np.int64), ratings["label"].astype(np.int64)
    truth, confusion = fit(np.repeat(places, found["n_ratings"]), raters, labels, n_labels)
    estimates = {
        "item_no": found["item_no"],
        "estimate_no": truth.argmax(axis=0),
        "doubt": 1 - truth[gold, places],
    }
    disputed = """
        select task_no, item_no, estimate_no, if(gold_no >= 0, doubt, null) as p_gold_wrong
        from fitted join rated using (item_no) where is_disputed"""
    _store(connection, "label_estimates", disputed, estimates)
    cells = np.indices(confusion.shape).reshape(3, -1)
    columns = dict(zip(("true_no", "rater_no", "label_no"), cells, strict=True))
    columns |= {"probability": confusion.ravel(), "n_rated": np.bincount(raters)[cells[1]]}
    seen = f"select {task_no} as task_no, * exclude (n_rated) from fitted where n_rated > 0"
    _store(connection, "confusion_estimates", seen, columns)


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
