"""The built-in checks: one SQL file each, in a folder named after its suite."""

from functools import cache
from pathlib import Path

from ..warehouse.catalog import SqlFile, read_sql


@cache
def built_in_checks() -> dict[str, SqlFile]:
    """By id, most important first."""
    files = map(read_sql, sorted(Path(__file__).parent.glob("sql/*/*.sql")))
    return {f"{f.topic}.{f.name}": f for f in sorted(files, key=lambda f: int(f.keys["Rank"]))}
