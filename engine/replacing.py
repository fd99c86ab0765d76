"""Build beside the target and replace it in one step, so that nothing is ever lost."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError
from ..warehouse.opening import attached
from ..warehouse.rows import column, one_row

SUFFIX = ".loading"
SWEEPER = "import sys, shutil; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"


def refuse_to_replace(target: Path, release: str) -> None:
    """Only a warehouse of the same release, with nothing of the user's in it, may be replaced."""
    if not target.exists():
        return
    advice = "Choose another file with --db"
    try:
        with attached(warehouse=target) as connection:
            (held,) = one_row(connection, "select name from release")
            added = column(
                connection,
                """
                select name from (
                    select database_name, schema_name, table_name as name from duckdb_tables()
                    union all select database_name, schema_name, view_name from duckdb_views()
                    union all select database_name, schema_name, function_name
                    from duckdb_functions() where not internal
                )
                where database_name = 'warehouse'
                and (schema_name != 'main' or name not in (select name from relations))
                union all
                select concat(table_name, '.', column_name) from duckdb_columns()
                semi join duckdb_tables() using (table_oid) join relations on table_name = name
                where database_name = 'warehouse' and not list_contains(columns, column_name)
                order by name""",
            )
    except InputError as error:
        raise InputError(f"{error}, so it was not replaced. {advice}") from None
    if held != release:
        raise InputError(f"{target} holds the release {held!r}, not {release!r}. {advice}")
    if added:
        raise InputError(f"{target} holds work of yours ({', '.join(added[:5])}). {advice}")


def _sweep_abandoned(target: Path) -> None:
    """Remove the folders of loads that a power cut ended. A live load holds a lock on its own."""
    import fcntl

    for folder in target.parent.iterdir():
        if folder.name.startswith(f".{target.name}.") and folder.suffix == SUFFIX:
            with suppress(OSError), (folder / "lock").open("rb") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if lock.read():
                    shutil.rmtree(folder)


@contextmanager
def private_folder(target: Path) -> Iterator[Path]:
    """A folder beside the target that only its owner can read, and that outlives no load."""
    folder = Path(tempfile.mkdtemp(SUFFIX, f".{target.name}.", target.parent))
    # A killed load cannot remove its folder, which may hold gated text. This second process does,
    # as soon as the load ends and so closes the pipe between them.
    sweeper = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", SWEEPER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        with (folder / "lock").open("wb", buffering=0) as lock:
            if sys.platform != "win32":
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX)
                lock.write(b"locked")
                _sweep_abandoned(target)
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        sweeper.communicate()


@contextmanager
def replacing(target: Path, release: str, *, is_private: bool) -> Iterator[Path]:
    """A path to build at. If the block ends well, the file there becomes the target."""
    # A dangling link could come with a stranger's release and point anywhere, so it is replaced.
    target = target.resolve() if target.is_symlink() and target.exists() else target
    refuse_to_replace(target, release)
    before = target.stat() if target.exists() else None
    target.parent.mkdir(parents=True, exist_ok=True)
    with private_folder(target) as folder:
        built = folder / "warehouse.duckdb"
        yield built
        log = target.with_name(target.name + ".wal")
        # The user may have added a table meanwhile.
        if target.exists() and (
            log.exists() or not before or target.stat().st_mtime_ns != before.st_mtime_ns
        ):
            refuse_to_replace(target, release)
        if is_private or before:
            built.chmod(0o600 if is_private or not before else before.st_mode & 0o777)
        with built.open("rb+") as file:
            os.fsync(file.fileno())
        log.unlink(missing_ok=True)
        built.replace(target)
