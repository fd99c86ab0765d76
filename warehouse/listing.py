"""What `sql --list` shows."""

from .comments import meaning
from .queries import LOAD_AGAIN, columns_of, select
from .quoting import identifier
from .sessions import Connection


def relations(connection: Connection) -> list[tuple[str, str]]:
    """The documented tables and views with their columns: the files first, then by topic."""
    listed = connection.execute("""
        select name, columns, list_contains(needs, 'a later format') from relations
        where topic not in ('macros', 'internal')
        order by topic != 'files', topic in ('counts', 'tables'), topic, name""").fetchall()
    return [
        (name, LOAD_AGAIN if is_lacking else ", ".join(own or columns_of(connection, name)))
        for name, own, is_lacking in listed
    ]


def columns(connection: Connection, name: str) -> list[tuple[str, str, str | None]]:
    """Each column of a table or view, with its type and meaning."""
    described = select(connection, f"describe {identifier(name)}").fetchall()
    return [(own, kind.lower(), meaning(name.lower(), own)) for own, kind, *_ in described]
