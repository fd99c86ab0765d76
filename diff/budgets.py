"""How many changes of each kind a new version may have."""

import re
from typing import NamedTuple

from ..errors import InputError, unknown
from ..warehouse.quoting import literal
from ..warehouse.rows import column, one_row
from ..warehouse.sessions import Connection
from .kinds import KINDS, ROW_CHANGES


class Budget(NamedTuple):
    text: str
    kind: str
    slice: str | None
    most: int


def parse_budget(text: str) -> Budget:
    found = re.fullmatch(r"\s*([\w-]+)(?:\[(.+?)=(.+)\])?\s*=\s*(\d{1,18})\s*", text)
    if not found:
        raise InputError(f"--max {text!r}: write KIND=N, or 'labels_flipped[split=test]=0'")
    kind = found[1].replace("-", "_")
    if kind not in KINDS:
        raise InputError(unknown("kind of change", kind, KINDS))
    if found[2] and kind not in ROW_CHANGES:
        raise InputError(f"{kind} cannot be limited to a slice")
    where = found[2] and f"{found[2].strip()}={found[3].strip()}"
    return Budget(text, kind, where, int(found[4]))


def _items_in(connection: Connection, named: str) -> str:
    """SQL for the items of DIMENSION=SLICE, however either version spells the slice."""
    dimension, _, value = named.partition("=")
    slices = "(from old.slices union from new.slices)"
    spellings = f"""
        select dimension, slice from {slices}
        where lower(dimension) = lower({literal(dimension)})
            and parts_key(slice, '*') = parts_key({literal(value)}, '*')"""
    if not column(connection, spellings):
        names = f"select distinct concat(dimension, '=', slice) from {slices} order by 1"
        raise InputError(unknown("slice", named, column(connection, names)))
    return f"""
        select item_id from (from old.matched_item_slices union all from new.matched_item_slices)
        semi join ({spellings}) using (dimension, slice)"""


def n_spent(connection: Connection, budget: Budget) -> int:
    """Changes of the budget's kind, on items that are in its slice in either version."""
    gone = column(connection, "select task from old.tasks anti join new.tasks using (task)")
    if gone and budget.kind in ("labels_flipped", "annotations_changed"):
        raise InputError(
            f"{budget.text} cannot be checked: the new version has no task {gone[0]!r}"
        )
    where = f"where item_id in ({_items_in(connection, budget.slice)})" if budget.slice else ""
    return one_row(connection, f"select count(*) from _{budget.kind} {where}")[0]
