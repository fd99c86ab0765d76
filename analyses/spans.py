"""Parse each evidence cell, and look for its spans in the item's text."""

import ast
import json
import re
import warnings

from ..warehouse.rows import insert
from ..warehouse.sessions import Connection

MAX_LITERAL_LENGTH = 1 << 20


def parse_spans(cell: str) -> tuple[str, list[str]]:
    """The cell's format and its spans. A cell that is no list is one span."""
    cell = cell.strip()
    if not cell.startswith("["):
        return ("plain", [cell]) if cell else ("empty", [])
    for name, parse in (("json", json.loads), ("python", ast.literal_eval)):
        try:
            # A warning about an escape would quote the cell, which may be gated.
            with warnings.catch_warnings(action="ignore"):
                spans = parse(cell[:MAX_LITERAL_LENGTH])
        except (ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
            continue
        if isinstance(spans, list) and all(isinstance(span, str) for span in spans):
            spans = [span for span in spans if span.strip()]
            return (name if spans else "empty"), spans
    return "unparsable", []


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def text_match(spans: list[str], text: str) -> str | None:
    if not spans:
        return None
    if all(span in text for span in spans):
        return "exact"
    letters = _letters(text)
    is_loose = all(span in text or (_letters(span) or span) in letters for span in spans)
    return "loose" if is_loose else "absent"


def run(connection: Connection) -> None:
    result = connection.execute("""
        select x.item_no, x.item_id, x.text, coalesce(x.span, ''),
            coalesce(l.label = t.positive, false) as is_positive
        from item_texts as x
        left join item_gold as g on x.item_no = g.item_no and g.task_no = 0
        left join task_labels as l on g.task_no = l.task_no and g.gold_no = l.label_no
        left join tasks as t on g.task_no = t.task_no
        where x.span is not null
            -- A gated file may come without its spans.
            or is_positive and x.is_gated in (select is_gated from item_texts
                where span is not null)
        order by x.item_no""")
    rows = []
    while batch := result.fetchmany(10_000):
        for item_no, item_id, text, cell, is_positive in batch:
            cell_format, spans = parse_spans(cell)
            if is_positive or cell_format != "empty":
                rows.append(
                    {
                        "item_no": item_no,
                        "item_id": item_id,
                        "cell_format": cell_format,
                        "text_match": text_match(spans, text),
                    }
                )
    insert(connection, "span_checks", rows)
