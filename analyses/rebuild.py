"""Judge each row of a printed table by the confusion matrices that fit it."""

from typing import Any

from ..loaders.paper.metrics import METRICS, Metric, macro, of_negatives, weighted
from ..text import first_few
from ..warehouse.rows import insert, records
from ..warehouse.sessions import Connection
from .matrices import Bounds, search

MAX_UNSCORED = 25
AVERAGED = ("precision", "recall", "f1")
AVERAGINGS = {
    "macro averages": macro,
    "weighted averages": weighted,
    "micro averages": lambda score: METRICS["accuracy"].formula,
    "scores of the negative class": of_negatives,
}


def _diagnose(
    bounds: Bounds, positives: int, negatives: int, n: int, has_own_n: bool
) -> dict[str, Any]:
    """What would make a row fit. These are possibilities to check, not causes."""

    def fits(changed: Bounds, size: int = n) -> bool:
        return search(changed, positives, negatives, size, stop_at_first=True).n_found > 0

    doubted = [name for name in bounds if fits({k: v for k, v in bounds.items() if k != name})]
    notes = []
    averaged = [name for name in AVERAGED if name in bounds]
    for words, average in AVERAGINGS.items():
        for names in [averaged, *([["f1"]] if "f1" in averaged and len(averaged) > 1 else [])]:
            reread = {k: (Metric(average(METRICS[k].formula)), *bounds[k][1:]) for k in names}
            # A row that also prints the average cannot mean that average by the plain name.
            is_printed = any(f"{words.split()[0]}_{name}" in bounds for name in names)
            if names and not is_printed and fits({**bounds, **reread}):
                notes.append(f"it fits with {', '.join(names)} read as {words}")
                break
    if not has_own_n:
        most = min(max(5, n // 50), MAX_UNSCORED, n - 1)
        sizes = [size for size in range(n - 1, n - most - 1, -1) if fits(bounds, size)]
        if sizes:
            listed = first_few(sizes, 8)
            notes.append(
                f"it fits a slightly smaller n ({listed}), as if some items were not scored"
            )
    return {"doubt": ", ".join(doubted) or None, "note": "; ".join(notes) or None}


def _obstacle(row: dict[str, Any], bounds: Bounds) -> str | None:
    if row["aggregation"] != "pooled":
        return "a mean over runs or folds has no single matrix"
    if row["n_items"] is None:
        return "the release has no gold labels in this slice"
    if row["n_positives"] is None:
        return "only binary tasks with a positive label can be rebuilt"
    if row["n"] is not None and not 0 < row["n"] <= row["n_items"]:
        return f"its n is {row['n']:,}, and the release has {row['n_items']:,} such items"
    if row["has_off_scale"]:
        return "its predictions have answers off the scale, which no two-by-two matrix holds"
    return None if bounds else "none of its metrics is known"


def judge(row: dict[str, Any], bounds: Bounds, splits: list[dict[str, Any]]) -> dict[str, Any]:
    if obstacle := _obstacle(row, bounds):
        return {"status": "untestable", "note": obstacle}
    positives, negatives = row["n_positives"], row["n_items"] - row["n_positives"]
    n = row["n"] or row["n_items"]
    found = search(bounds, positives, negatives, n)
    if not found.is_exhaustive:
        status = "consistent" if found.n_found else "untestable"
        return {"status": status, "note": "too many matrices to count"}
    if not found.n_found:
        # Most papers score on one split, and their tables do not say so.
        for split in splits if row["dimension"] == "all" else ():
            yes, size = split["n_label"], split["n_items"]
            if (
                split["task"] == row["task"]
                and row["n"] in (None, size)
                and search(bounds, yes, size - yes, size, stop_at_first=True).n_found
            ):
                note = f"it fits {split['dimension']}={split['slice']}; give the row that slice"
                return {"status": "untestable", "note": note}
        diagnosis = _diagnose(bounds, positives, negatives, n, row["n"] is not None)
        return {"status": "inconsistent", "n_solutions": 0} | diagnosis
    cells = found.example if found.n_found == 1 and found.example else ()
    matrix = dict(zip(("tp", "fp", "fn", "tn"), cells, strict=False))
    return {"status": "consistent", "n_solutions": found.n_found} | matrix


def run(connection: Connection) -> None:
    bounds: dict[int, dict[str, tuple[Metric, float, float]]] = {}
    for cell in records(connection, "from printed_results where value is not null order by rowid"):
        name, value, half_unit = cell["metric"], cell["value"], cell["half_unit"]
        row = bounds.setdefault(cell["result_no"], {})
        row[name] = (METRICS[name], value - half_unit, value + half_unit)
    splits = records(
        connection,
        """
        from base_rates join dimensions using (dimension) where is_split and is_positive
        order by slice != 'test', slice""",
    )
    printed = records(
        connection,
        """
        select *, (task, system) in (
            select (task, system) from system_confusion where predicted is null
        ) as has_off_scale
        from printed_rows order by result_no""",
    )
    rows = [
        {"result_no": row["result_no"]} | judge(row, bounds.get(row["result_no"], {}), splits)
        for row in printed
    ]
    insert(connection, "rebuilds", rows)
