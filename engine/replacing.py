"""Build beside the target and replace it in one step, so that nothing is ever lost."""

import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import duckdb

from ..errors import InputError
from ..text import first_few
from ..warehouse.opening import attached
from ..warehouse.rows import one_row
from .edits import find_edits

SUFFIX = ".loading"
SWEEPER = "import sys, shutil; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"


def refuse_to_replace(target: Path, release: str) -> bool:
    """Only an unedited warehouse of the same release may be replaced.

    Returns whether it could hold edits that cannot be seen.
    """
    if not target.exists():
        return False
    advice = "Choose another file with --db"
    try:
        with attached(warehouse=target) as connection:
            (held,) = one_row(connection, "select name from release")
            edits = find_edits(connection)
    except InputError as error:
        raise InputError(f"{error}, so it was not replaced. {advice}") from None
    except duckdb.Error:
        raise InputError(
            f"{target} is edited or damaged, so it was not replaced. {advice}"
        ) from None
    if held != release:
        raise InputError(f"{target} holds the release {held!r}, not {release!r}. {advice}")
    if edits.found:
        files = f"it and {_log(target).name}" if _log(target).exists() else "it"
        raise InputError(
            f"{target} holds work of yours ({first_few(edits.found, 5)}), so it was not replaced. "
            f"{advice}, or move or delete {files}"
        )
    return not edits.is_certain


def _log(warehouse: Path) -> Path:
    return warehouse.with_name(warehouse.name + ".wal")


def _keep_copy(target: Path, scratch: Path) -> None:
    names = (target.with_name(f"{target.name}.{number}.bak") for number in count(1))
    kept = next(name for name in names if not os.path.lexists(name))
    for source, copy in ((_log(target), _log(kept)), (target, kept)):
        if source.exists():
            # Copied in private, as the file gets its permissions last.
            Path(shutil.copy2(source, scratch / "kept")).replace(copy)
    warnings.warn(
        f"the earlier {target.name} cannot be checked for edits, so it is kept as {kept}. "
        "Delete that if you made none.",
        stacklevel=1,
    )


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
    before = target.stat() if target.exists() else None
    may_hide_edits = refuse_to_replace(target, release)
    target.parent.mkdir(parents=True, exist_ok=True)
    with private_folder(target) as folder:
        built = folder / "warehouse.duckdb"
        yield built
        log = _log(target)
        # The user may have edited it meanwhile.
        if target.exists() and (
            log.exists() or not before or target.stat().st_mtime_ns != before.st_mtime_ns
        ):
            may_hide_edits = refuse_to_replace(target, release)
        if may_hide_edits and target.exists():
            _keep_copy(target, folder)
        if is_private or before:
            built.chmod(0o600 if is_private or not before else before.st_mode & 0o777)
        with built.open("rb+") as file:
            os.fsync(file.fileno())
        log.unlink(missing_ok=True)
        built.replace(target)
