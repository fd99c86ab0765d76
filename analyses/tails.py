"""The p-values of the test statistics that the views compute."""

import math

from scipy import special

from ..warehouse.rows import insert, records
from ..warehouse.sessions import Connection

PAIRS = """
    with effects as (from design_effects where quantity = 'accuracy')
    select c.*, coalesce((a.design_effect + b.design_effect) / 2, 1) as effect
    from system_pair_counts as c
    left join effects as a
        on (c.task, c.dimension, c.slice, c.system_a) = (a.task, a.dimension, a.slice, a.subject)
    left join effects as b
        on (c.task, c.dimension, c.slice, c.system_b) = (b.task, b.dimension, b.slice, b.subject)"""


def run(connection: Connection) -> None:
    rows = []

    def add(
        test: str, row: dict[str, str], subject: str, other: str | None, p_value: float
    ) -> None:
        place = {key: row[key] for key in ("task", "dimension", "slice")}
        rows.append(
            place | {"test": test, "subject": subject, "other": other, "p_value": float(p_value)}
        )

    for row in records(connection, PAIRS):
        fewer, more = sorted(row[key] / row["effect"] for key in ("n_only_a", "n_only_b"))
        p_value = min(2 * special.betainc(more, fewer + 1, 0.5), 1) if more else 1
        add("mcnemar", row, row["system_a"], row["system_b"], p_value)
    for row in records(connection, "from scorer_association"):
        if row["chi_square"] is not None:
            add(
                "chi_square", row, row["scorer"], None, special.chdtrc(row["df"], row["chi_square"])
            )
        correlation, df = row["point_biserial"], row["n_items"] - 2
        if correlation is not None and df > 0:
            t = abs(correlation) * math.sqrt(df / max(1 - correlation**2, 1e-300))
            add("point_biserial", row, row["scorer"], None, 2 * special.stdtr(df, -t))
    insert(connection, "p_values", rows)
