"""The SQL files: their headers, what each one reads, and the order to build them in."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from graphlib import TopologicalSorter
from itertools import pairwise
from pathlib import Path

SQL = Path(__file__).parent.parent / "sql"
STORED_TOPICS = ("counts", "details")


@dataclass
class SqlFile:
    """A query and its header: a question, then `Key: value` and `.column: meaning` lines."""

    name: str
    topic: str
    question: str
    keys: dict[str, str]
    query: str
    reads: set[str] = field(default_factory=set)
    needs: set[str] = field(default_factory=set)

    @property
    def is_table(self) -> bool:
        return self.topic in ("tables", *STORED_TOPICS) or self.keys.get("Build") == "table"


def read_sql(path: Path) -> SqlFile:
    lines = path.read_text(encoding="utf-8").splitlines()
    n_header = next(place for place, line in enumerate(lines) if not line.startswith("--"))
    keys, key = {"": ""}, ""
    for line in lines[:n_header]:
        text = line[2:].strip()
        if start := re.match(r"([A-Z][a-z]+|\.\w+): (.*)", text):
            key, text = start.groups()
        keys[key] = f"{keys.get(key, '')} {text}".strip()
    return SqlFile(path.stem, path.parent.name, keys.pop(""), keys, "\n".join(lines[n_header:]))


def _tables_read(query: str) -> set[str]:
    """The names after FROM and JOIN. Tokens are enough, and take a fraction of a parse."""
    from sqlglot import TokenType
    from sqlglot.dialects.duckdb import DuckDB

    pairs = pairwise(DuckDB().tokenize(query))
    return {
        name.text for word, name in pairs if word.token_type in (TokenType.FROM, TokenType.JOIN)
    }


@cache
def catalog() -> dict[str, SqlFile]:
    """Every SQL file, each after those that it reads."""
    files = {path.stem: read_sql(path) for path in sorted(SQL.glob("*/*.sql"))}
    for file in files.values():
        if file.topic != "tables":
            file.reads = _tables_read(file.query) - {file.name}
    graph = {name: sorted(file.reads & files.keys()) for name, file in files.items()}
    order = list(TopologicalSorter(graph).static_order())
    for file in map(files.__getitem__, order):
        file.needs = {file.keys["Needs"]} if "Needs" in file.keys else set()
        if file.topic == "details":
            file.needs.add("rows")
        # Counts are what is left when the rows stay elsewhere.
        if file.topic != "counts":
            file.needs.update(*(files[name].needs for name in graph[file.name]))
    return {name: files[name] for name in order}


def upstream(names: set[str], *, through_tables: bool) -> set[str]:
    """These names and all that they read, directly or not."""
    found = set(names)
    for file in reversed(catalog().values()):
        if file.name in found and (through_tables or not file.is_table):
            found |= file.reads
    return found


def macros() -> str:
    return (SQL / "macros.sql").read_text(encoding="utf-8")


@cache
def _glossary() -> dict[str, str]:
    return tomllib.loads((SQL / "columns.toml").read_text(encoding="utf-8"))


def meaning(relation: str, column: str) -> str | None:
    """A column's comment: from its file's header, the shared list, or a file that it reads."""
    file = catalog().get(relation)
    keys = file.keys if file else {}
    found = keys.get(f".{column}") or _glossary().get(column)
    inherited = (meaning(name, column) for name in sorted(file.reads if file else ()))
    return found or next(filter(None, inherited), None)
