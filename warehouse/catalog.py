"""The SQL files: their headers, what each one reads, and the order to build them in."""

import json
import re
import zlib
from dataclasses import dataclass, field
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

SQL = Path(__file__).parent.parent / "sql"
LAYERS = ("tables", "staging", "counts", "statistics")
PARSED = SQL / "reads.json"


@dataclass
class SqlFile:
    """A query and its header: a question, then `Key: value` and `.column: meaning` lines."""

    name: str
    topic: str
    question: str
    keys: dict[str, str]
    query: str
    layer: str = ""
    reads: set[str] = field(default_factory=set)
    needs: set[str] = field(default_factory=set)

    @property
    def build(self) -> str:
        """view, scratch (a table that lasts for one load) or stored."""
        return self.keys.get("Build", "stored" if self.layer in ("tables", "counts") else "view")

    @property
    def is_internal(self) -> bool:
        return self.layer in ("staging", "counts") and "rows" in self.needs

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.query.encode())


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


def relations_read(query: str) -> set[str]:
    """The tables and views that a query reads, without its own CTEs."""
    from sqlglot import exp, parse_one
    from sqlglot.optimizer.scope import traverse_scope

    return {
        table.name
        for scope in traverse_scope(parse_one(query, read="duckdb"))
        for table in scope.tables
        if isinstance(table.this, exp.Identifier) and table.name not in scope.cte_sources
    }


@cache
def catalog() -> dict[str, SqlFile]:
    """Every SQL file, each after those that it reads."""
    # Parsing them all takes half a second, so `make docs` saves the result. A changed file is
    # parsed again.
    parsed, files = json.loads(PARSED.read_text(encoding="utf-8")), {}
    for layer in LAYERS:
        for file in map(read_sql, sorted((SQL / layer).rglob("*.sql"))):
            file.layer, files[file.name] = layer, file
            if layer != "tables":
                checksum, *reads = parsed.get(file.name, [None])
                file.reads = set(reads) if checksum == file.checksum else relations_read(file.query)
    graph = {name: sorted(file.reads & files.keys()) for name, file in files.items()}
    # Input is refused before the long steps start.
    graph["coded_cells"].append("refusals")
    ordered = {name: files[name] for name in TopologicalSorter(graph).static_order()}
    for file in ordered.values():
        file.needs = set(file.keys.get("Needs", "").split())
        # A view has nothing when what it reads has nothing. A table can outlast its inputs.
        if file.build == "view":
            file.needs.update(*(files[name].needs for name in graph[file.name]))
    return ordered


def upstream(names: set[str], *, through_tables: bool) -> set[str]:
    """These names and all that they read, directly or not."""
    found = set(names)
    for file in reversed(catalog().values()):
        if file.name in found and (through_tables or file.build == "view"):
            found |= file.reads
    return found


@cache
def kept() -> set[str]:
    """What a warehouse holds: the stored tables, the statistics, and the views that those read."""
    wanted = {
        name
        for name, file in catalog().items()
        if file.build == "stored" or (file.layer == "statistics" and file.build == "view")
    }
    return upstream(wanted, through_tables=False)


@cache
def macros() -> dict[str, str]:
    """The statement that makes each macro, by name."""
    text = (SQL / "macros.sql").read_text(encoding="utf-8")
    found = re.findall(r'^(create macro "?(\w+).*?);$', text, re.DOTALL | re.MULTILINE)
    return {name: statement for statement, name in found}
