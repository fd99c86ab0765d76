"""Find the files that a name stands for in a folder, and never outside it."""

import glob
import hashlib
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...manifest.model import Manifest
from .snapshots import is_blob_link

LFS_POINTER = b"version https://git-lfs"


class Located(NamedTuple):
    name: str
    path: Path
    split: str | None = None


def in_checkout(folder: Path, name: str, manifest: Manifest) -> list[Located]:
    """The folder may hold the files themselves, or be a clone of the remote repository."""
    inner = Path(manifest.remote.folder if manifest.remote else "", name).as_posix()
    return within(folder, name) or [
        file._replace(name=name if file.name == inner else file.name)
        for file in within(folder, inner)
    ]


def confined(root: Path, path: Path) -> Path | None:
    """Where to read a path from, or None if it leads out of the resolved folder `root`."""
    if (resolved := path.resolve()).is_relative_to(root):
        return resolved
    # The link is kept, because a blob's own name has no suffix.
    link = path.parent.resolve() / path.name
    return link if link.is_relative_to(root) and is_blob_link(root, link) else None


def within(folder: Path, name: str) -> list[Located]:
    outside = InputError(
        f"{name}: a manifest can name only files inside the release's folder ({folder}). "
        "Use --data to say where that is"
    )
    root = folder.resolve()
    if not name:
        raise InputError("a `path` in the manifest is empty")
    if "\0" in name or not confined(root, root / name) or ".." in Path(name).parts:
        raise outside
    # A folder stands for its files, without the markers that Spark and editors leave there.
    pattern = str(Path(glob.escape(name), "**/[!._]*")) if (root / name).is_dir() else name
    matches = glob.glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207
    names = [name] if (root / name).is_file() else sorted(matches)
    paths = {match: confined(root, root / match) for match in names}
    if not all(paths.values()):
        raise outside
    return [
        Located(path.name if Path(match).is_absolute() else match, path)
        for match, path in paths.items()
        if path and path.is_file()
    ]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp(path: Path) -> str:
    """It differs after any write, even one that keeps the size and restores the modified time."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
