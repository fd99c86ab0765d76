"""Private DuckDB instances, and their limits."""

import os
from typing import Any

import duckdb

from ..errors import InputError
from .interrupts import SESSIONS

MOST_MEMORY_MB = 3000
Connection = duckdb.DuckDBPyConnection


def new_session(threads: int | None = None, memory_limit: str | None = None) -> Connection:
    """A private DuckDB instance that downloads nothing and sees no Python variables."""
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
        "temp_directory": "",
    }
    for setting, value in (
        ("threads", threads or os.environ.get("LABELAUDIT_THREADS")),
        ("memory_limit", memory_limit or os.environ.get("LABELAUDIT_MEMORY_LIMIT")),
    ):
        if value:
            config[setting] = value
    try:
        connection = duckdb.connect(config=config)
    except duckdb.Error as error:
        raise InputError(f"bad threads or memory limit: {error}") from None
    SESSIONS.add(connection)
    connection.execute("set enable_progress_bar = false")
    return connection


def limit_memory(connection: Connection, megabytes: int) -> bool:
    """Lower the limit to a default, unless the user has set one. Spilling to disk costs little.

    It is never raised: DuckDB's own choice allows for a container's or Slurm's limit.
    """
    if hasattr(os, "sysconf"):
        megabytes = min(megabytes, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 21)
    chosen = "select parse_formatted_bytes(current_setting('memory_limit'))"
    ((n_bytes,),) = connection.execute(chosen).fetchall()
    if os.environ.get("LABELAUDIT_MEMORY_LIMIT") or n_bytes <= megabytes << 20:
        return False
    connection.execute(f"set memory_limit = '{megabytes}MiB'")
    return True


def lift_memory_limit(connection: Connection) -> bool:
    """Drop a load's default limit, once work cannot spill its way under it. A user's own stays."""
    ((may_lift,),) = connection.execute("select getvariable('may_lift_memory_limit')").fetchall()
    if may_lift:
        connection.execute("reset memory_limit; reset variable may_lift_memory_limit")
    return bool(may_lift)


def seal(connection: Connection) -> None:
    """From here on, no SQL can touch a file outside the attached databases."""
    connection.execute("set enable_external_access = false; set lock_configuration = true")
