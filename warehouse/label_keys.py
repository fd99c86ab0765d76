"""Python's way to the macro `label_key`, the one rule for when two values are spelt alike."""

from collections.abc import Iterable
from functools import cache

from .catalog import macros
from .quoting import literals
from .rows import one_row
from .sessions import Connection, new_session


@cache
def _session() -> Connection:
    connection = new_session(threads=1, memory_limit="1GB")
    connection.execute(";".join(macros()[name] for name in ("composed", "label_key")))
    return connection


def label_keys(values: Iterable[str]) -> dict[str, str]:
    """The key of each value. Ask for many at once, as each call runs a query."""
    listed = list(values)
    if not listed:
        return {}
    query = f"select list_transform([{literals(listed)}], lambda v: label_key(v))"
    return dict(zip(listed, one_row(_session().cursor(), query)[0], strict=True))
