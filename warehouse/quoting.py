"""Put users' text into SQL as text."""

from collections.abc import Iterable


def literal(value: object) -> str:
    if value is None:
        return "null"
    return "'" + str(value).replace("'", "''").replace("\0", "\ufffd") + "'"


def literals(values: Iterable[object]) -> str:
    return ", ".join(map(literal, values))


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", "\ufffd") + '"'
