"""Match the ids of two versions, so that one that is spelt another way is still compared."""

from collections.abc import Set
from dataclasses import replace

from ..checks.findings import Finding
from ..warehouse.catalog import macros
from ..warehouse.rows import column
from ..warehouse.sessions import Connection, new_session
from .kinds import SIDES
from .tables import query

ITEM, ANNOTATOR = {"item_id": "item"}, {"annotator": "annotator"}
ID_COLUMNS = {
    "item_rows": ITEM,
    "items": ITEM,
    "item_slices": ITEM,
    "gated_texts": ITEM,
    "gold_labels": ITEM,
    "ratings": ITEM | ANNOTATOR,
    "annotations": ITEM | ANNOTATOR,
    "annotator_attributes": ANNOTATOR,
    "predictions": ITEM | {"system": "system"},
    "scorer_outputs": ITEM | {"scorer": "system"},
    "printed_results": {"system": "system"},
}
"""For each relation, the kind of id that its columns hold."""


def _matched(side: str, relation: str, kinds: dict[str, str]) -> str:
    """The relation, with these columns' ids under the spelling that they are compared by."""
    rows = f"from {side}.{relation}"
    for name, kind in kinds.items():
        rows = f"""
            select r.* replace (coalesce(s.name, r.{name}) as {name})
            from ({rows}) as r
            left join (from _spellings where side = '{side}' and kind = '{kind}') as s
                on r.{name} = s.written"""
    return rows


def match_ids(connection: Connection) -> None:
    """Make `_ids_respelt`, the macro `matched_slice`, and each side's views matched_RELATION."""
    connection.execute(query("ids/macros"))
    for side in SIDES:
        for name in ("items", "names"):
            connection.execute(
                f"use {side}; create temp table _{side}_{name} as {query(f'ids/{name}')}"
            )
    for name in ("item_pairs", "spellings", "ids_respelt"):
        connection.execute(f"create temp table _{name} as {query(f'ids/{name}')}")
    connection.execute(query("ids/matched_slice"))
    for side in SIDES:
        connection.execute(f"drop table _{side}_items")
        respelt = column(connection, f"select distinct kind from _spellings where side = '{side}'")
        for relation, kinds in ID_COLUMNS.items():
            held = column(connection, f"describe {side}.{relation}")
            # Most versions respell nothing, and then pay for no join.
            needed = {n: kind for n, kind in kinds.items() if kind in respelt and n in held}
            connection.execute(
                f"create view {side}.matched_{relation} as {_matched(side, relation, needed)}"
            )


def _respellings(connection: Connection, before: Set[str], after: Set[str]) -> dict[str, str]:
    """Pair the texts that only one side has, where they differ only in how an id is spelt."""
    lost, gained = sorted(before - after), sorted(after - before)
    if not lost or not gained:
        return {}
    texts = "create or replace temp table _texts as select unnest(?) as text"
    connection.execute(texts, [lost + gained])
    keys = dict(connection.execute(query("ids/word_keys")).fetchall())
    by_key = {keys[text]: text for text in gained}
    return {text: by_key.pop(keys[text]) for text in lost if keys[text] in by_key}


def spelt_as_after(before: list[Finding], after: list[Finding]) -> list[Finding]:
    """The earlier findings, with their keys and subjects as the later ones spell them."""
    later, respelt = {finding.key: finding.subjects for finding in after}, []
    with new_session() as connection:
        connection.execute(";".join([*macros().values(), query("ids/macros")]))
        keys = _respellings(connection, {finding.key for finding in before}, later.keys())
        for finding in before:
            key, subjects = keys.get(finding.key, finding.key), finding.subjects
            if subjects:
                names = _respellings(connection, subjects, later.get(key) or set())
                subjects = frozenset(names.get(subject, subject) for subject in subjects)
            respelt.append(replace(finding, key=key, subjects=subjects))
    return respelt
