"""What changed between two warehouses, and whether that is within a budget."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..checks.runner import validate
from ..errors import InputError, unknown
from ..quoting import literal
from ..warehouse import Connection, column, one_row, reading
from . import terminal


class Change(NamedTuple):
    section: str
    change: str
    subject: str
    old: Any = None
    new: Any = None


def _only_in(side: str, other: str, relation: str, keys: str) -> str:
    return f"select {keys} from {side}.{relation} except all select {keys} from {other}.{relation}"


IDS = "(select distinct item_id from {}.item_rows where item_id is not null)"
RATED = "task, item_id, annotator"
# Each returns item_id, subject, old and new. Item text is compared, and never shown.
ROW_CHANGES = {
    "items_added": f"select item_id, item_id, null, null from {IDS.format('new')} anti join {IDS.format('old')} using (item_id)",
    "items_removed": f"select item_id, item_id, null, null from {IDS.format('old')} anti join {IDS.format('new')} using (item_id)",
    "labels_flipped": """
        select item_id, concat(item_id, ' ', task), o.label, n.label
        from old.gold_labels as o join new.gold_labels as n using (task, item_id) where o.label != n.label""",
    "labels_added": """
        select item_id, concat(item_id, ' ', task), null, label from new.gold_labels
        semi join old.item_rows using (item_id) anti join old.gold_labels using (task, item_id)""",
    "labels_removed": """
        select item_id, concat(item_id, ' ', task), label, null from old.gold_labels
        semi join new.item_rows using (item_id) anti join new.gold_labels using (task, item_id)""",
    "texts_changed": """
        select distinct item_id, item_id, null, null
        from (select item_id, min(hash(text)) as text from old.item_rows group by all) as o
        join (select item_id, min(hash(text)) as text from new.item_rows group by all) as n using (item_id)
        where o.text != n.text""",
    "slices_changed": """
        select item_id, concat(item_id, ' ', dimension), o.slice, n.slice
        from old.item_slices as o join new.item_slices as n using (item_id, dimension)
        semi join old.item_rows using (item_id) semi join new.item_rows using (item_id)
        where o.slice != n.slice
        and dimension in (select dimension from new.dimensions where dimension_no > 0 and second_column is null)""",
    "annotations_changed": """
        select item_id, concat_ws(' ', item_id, task, annotator), o.label, n.label
        from _ratings_gone as o join _ratings_new as n using (task, item_id, annotator)""",
    "annotations_added": f"""
        select item_id, concat_ws(' ', item_id, task, annotator), null, label
        from _ratings_new anti join _ratings_gone using ({RATED})""",
    "annotations_removed": f"""
        select item_id, concat_ws(' ', item_id, task, annotator), label, null
        from _ratings_gone anti join _ratings_new using ({RATED})""",
}
# Each gives a subject and its value in one warehouse, written {0}.
VALUES = {
    "columns": """
        select concat(table_name, '.', column_name), 'present' from duckdb_columns()
        where database_name = '{0}' and table_name in ('items', 'annotations')""",
    "licence": """
        select concat(scope, ': ', place), string_agg(coalesce(spdx, stated), ', ' order by stated) from {0}.licences group by 1
        union all select concat('access: ', dimension, '=', slice), string_agg(access, ', ' order by access)
        from {0}.access_terms group by 1""",
    "rates": """
        select concat(task, ' = ', label, in_slice(dimension, slice)), rate from {0}.base_rates
        where is_positive is not false and task in (select task from {0}.tasks where is_primary)""",
    "floors": """
        select concat(task, ' ', metric, in_slice(dimension, slice)), floor from {0}.floors
        where task in (select task from {0}.tasks where is_primary)""",
    "agreement": """
        select concat(task, ' ', coefficient, in_slice(dimension, slice)), value from {0}.agreement
        where task in (select task from {0}.tasks where is_primary)""",
}
BUDGETS = (*ROW_CHANGES, "new_findings")


class Budget(NamedTuple):
    text: str
    kind: str
    dimension: str | None
    slice: str | None
    most: int


def parse_budget(text: str) -> Budget:
    found = re.fullmatch(r"\s*([\w-]+)(?:\[(.+?)=(.+)\])?\s*=\s*(\d{1,18})\s*", text)
    if not found:
        raise InputError(
            f"--max {text!r}: write it as labels_flipped=0 or 'labels_flipped[split=test]=0'"
        )
    kind = found[1].replace("-", "_")
    if kind not in BUDGETS:
        raise InputError(unknown("kind of change", kind, BUDGETS))
    if found[2] and kind not in ROW_CHANGES:
        raise InputError(f"{kind} cannot be limited to a slice")
    return Budget(text, kind, found[2], found[3], int(found[4]))


def _spent(connection: Connection, budget: Budget) -> int:
    """Changes of the budget's kind, on items that are in its slice in either version."""
    where = ""
    if budget.dimension:
        slices = column(
            connection,
            "select concat(dimension, '=', slice) from (from old.slices union from new.slices) order by 1",
        )
        wanted = f"{budget.dimension.strip()}={(budget.slice or '').strip()}"
        if wanted.lower() not in map(str.lower, slices):
            raise InputError(unknown("slice", wanted, dict.fromkeys(slices)))
        where = f"""where item_id in (
            select item_id from (from old.item_slices union all from new.item_slices)
            where lower(concat(dimension, '=', slice)) = lower({literal(wanted)}))"""
    return one_row(connection, f"select count(*) from _{budget.kind} {where}")[0]


def _moved(connection: Connection, section: str) -> Iterator[Change]:
    old, new = (
        dict(connection.execute(VALUES[section].format(side)).fetchall()) for side in ("old", "new")
    )
    for subject in sorted(
        old.keys() | new.keys(), key=lambda subject: (" in " in subject, subject)
    ):
        before, after = old.get(subject), new.get(subject)
        if before != after and not (
            isinstance(before, float) and isinstance(after, float) and abs(before - after) < 1e-9
        ):
            change = (
                "added" if subject not in old else "removed" if subject not in new else "changed"
            )
            yield Change(section, change, subject, before, after)


def _findings(old: Path, new: Path) -> Iterator[Change]:
    sides = []
    for path in (old, new):
        with reading(warehouse=path) as connection:
            sides.append(validate(connection))
    before, after = ({f.key: f for f in side if f.status == "fail"} for side in sides)
    skipped_before, skipped_after = (
        {f.key for f in side if f.status == "skipped"} for side in sides
    )
    for key, finding in after.items():
        if key not in before:
            change = "first checked" if {key, finding.check_id} & skipped_before else "new"
            yield Change("findings", change, key, None, finding.message)
        elif finding.message != before[key].message:
            yield Change("findings", "changed", key, before[key].message, finding.message)
    for key, finding in before.items():
        if key not in after:
            change = "no longer checked" if {key, finding.check_id} & skipped_after else "gone"
            yield Change("findings", change, key, finding.message, None)


def compare(old: Path, new: Path, budgets: list[Budget], limit: int | None) -> list[Change]:
    """The changes, starting with a count of each kind. `limit` caps the items listed for each."""
    counts, listed = [], []
    with reading(old=old, new=new) as connection:
        has_rows = all(
            column(
                connection,
                "select has_run from (from old.analyses union from new.analyses) where analysis = 'rows'",
            )
        )
        if not has_rows and any(budget.kind in ROW_CHANGES for budget in budgets):
            raise InputError("a budget on rows cannot be checked: the rows stayed in the cluster")
        if not has_rows:
            counts.append(
                Change("summary", "skipped", "items and labels: the rows stayed in the cluster")
            )
        for name, sides in {
            "_ratings_gone": ("old", "new"),
            "_ratings_new": ("new", "old"),
        }.items():
            connection.execute(
                f"create temp table {name} as {_only_in(*sides, 'ratings', f'{RATED}, label')}"
            )
        for kind, query in ROW_CHANGES.items() if has_rows else ():
            (n_rows,) = one_row(
                connection, f"create temp table _{kind} (item_id, subject, old, new) as {query}"
            )
            if n_rows:
                counts.append(Change("summary", "count", kind, None, n_rows))
                section, change = kind.split("_")
                rows = connection.execute(
                    f"select subject, old, new from _{kind} order by all limit {limit or n_rows}"
                )
                listed += [Change(section, change, *row) for row in rows.fetchall()]
        listed += [change for section in VALUES for change in _moved(connection, section)]
        spent = {
            budget: _spent(connection, budget) for budget in budgets if budget.kind in ROW_CHANGES
        }
    findings = list(_findings(old, new))
    n_new = sum(change.change in ("new", "first checked") for change in findings)
    judged = [
        Change(
            "budget",
            "exceeded" if spent.get(b, n_new) > b.most else "kept",
            b.text,
            b.most,
            spent.get(b, n_new),
        )
        for b in budgets
    ]
    return [*judged, *counts, *listed, *findings]


def summary(changes: list[Change], n_shown: int = 8) -> str:
    """The changes by section, for a terminal."""
    sections: dict[str, list[Change]] = {}
    for change in changes:
        sections.setdefault(change.section, []).append(change)
    blocks = []
    for section, own in sections.items():
        first = (
            own
            if section in ("budget", "summary", "findings", "labels", "items", "annotations")
            else own[:n_shown]
        )
        if section == "summary":
            block = terminal.table(
                ["change", "count"], [(c.subject.replace("_", " "), c.new) for c in first]
            )
        elif section == "findings":
            block = terminal.table(
                [section, "message"], [(c.change, c.new or c.old) for c in first[:20]]
            )
            first = first[:20]
        else:
            headings = ["allowed", "found"] if section == "budget" else ["old", "new"]
            width = 4 if any(c.old is not None or c.new is not None for c in first) else 2
            block = terminal.table(
                [section, "", *headings][:width], [c[1 : width + 1] for c in first]
            )
        blocks.append(block + f"\n... and {len(own) - len(first):,} more" * (len(own) > len(first)))
    return (
        "\n\n".join([*blocks, "--format csv lists every change."]) if blocks else "Nothing changed."
    )
