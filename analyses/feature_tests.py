"""Test whether features and words are tied to the label by more than chance."""

from typing import Any

import numpy as np
from scipy import stats

from ..warehouse.rows import insert, one_row, records
from ..warehouse.sessions import Connection

MAX_VALUES = 100
MAX_CELLS_AT_ONCE = 2_000_000


def permutation_p(table: Any, n_permutations: int) -> float:
    """The share of label shuffles whose chi-square is at least the table's.

    A shuffle is drawn as a table with the same margins, so its cost does not grow with the items.
    Drawing stops at the tenth such shuffle (Besag and Clifford's sequential test).
    """
    table = table[table.sum(axis=1) > 0][:, table.sum(axis=0) > 0]
    if min(table.shape) < 2:
        return 1.0
    if len(table) > MAX_VALUES:
        by_size = table[np.argsort(-table.sum(axis=1), kind="stable")]
        table = np.vstack([by_size[:MAX_VALUES], by_size[MAX_VALUES:].sum(axis=0)])
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    weights = 1 / np.outer(rows.astype(float), columns)
    observed = (table.astype(float) ** 2 * weights).sum()
    shuffles: Any = stats.random_table(rows, columns, seed=np.random.default_rng(0))
    n_drawn = n_extreme = 0
    while n_drawn < n_permutations and n_extreme < 10:
        size = min(max(100, n_drawn), n_permutations - n_drawn, MAX_CELLS_AT_ONCE // table.size + 1)
        drawn = shuffles.rvs(size).astype(float)
        n_extreme += int(((drawn**2 * weights).sum(axis=(1, 2)) >= observed * (1 - 1e-12)).sum())
        n_drawn += size
    return (n_extreme + 1) / (n_drawn + 1)


def run(connection: Connection) -> None:
    features = records(
        connection,
        """
        select task, kind, feature, list(value_no) as values, list(label_no) as labels,
            list(n) as counts
        from (
            select
                c.task, kind, feature, l.label_no, cast(sum(n_independent) as bigint) as n,
                dense_rank() over (partition by c.task, kind, feature
                    order by value) - 1 as value_no
            from feature_counts as c join task_labels as l using (task, label)
            group by c.task, kind, feature, value, l.label_no
        )
        group by all""",
    )
    (level,) = one_row(connection, "select max_shortcut_p from settings")
    # Enough shuffles for the smallest possible p-value to pass the correction four times over.
    n_permutations = int(4 * len(features) / level)
    rows = []
    for feature in features:
        values, labels = feature.pop("values"), feature.pop("labels")
        table = np.zeros((max(values) + 1, max(labels) + 1), dtype=np.int64)
        table[values, labels] = feature.pop("counts")
        rows.append(feature | {"p_value": permutation_p(table, n_permutations)})
    insert(connection, "feature_tests", rows)
    if words := records(connection, "from word_counts"):
        n_label, n_all, n_all_label, n_texts = (
            np.array([word[name] for word in words])
            for name in ("n_label", "n_all", "n_all_label", "n_texts")
        )
        tails: Any = stats.hypergeom.sf(n_label - 1, n_all, n_all_label, n_texts)
        insert(
            connection,
            "word_tests",
            (
                {
                    "task": word["task"],
                    "label": word["label"],
                    "word": word["word"],
                    "p_value": p_value,
                }
                for word, p_value in zip(words, tails.tolist(), strict=True)
            ),
        )
