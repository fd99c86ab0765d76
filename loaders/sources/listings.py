"""List a release's files with their sizes, and pick from such a list as a pattern would."""

import os
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from ...errors import InputError
from .folders import confined

MAX_FILES = 50_000
TOOL_FOLDERS = ("node_modules", "__pycache__")
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")


def too_many_files(place: object) -> InputError:
    return InputError(
        f"{place} holds more than {MAX_FILES:,} files and folders. "
        "Name the folder within it that holds the labels"
    )


def _is_pruned(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name in TOOL_FOLDERS


def local_files(folder: Path) -> dict[str, int]:
    """Leaves out links to folders, and links that `within` would refuse."""
    root = folder.resolve()
    sizes: dict[str, int] = {}
    n_entries = 0
    for place, folders, names in os.walk(root):
        here = Path(place)
        if here != root and any(mark in names or mark in folders for mark in ENVIRONMENT_MARKERS):
            folders.clear()
            continue
        folders[:] = [name for name in folders if not _is_pruned(name)]
        n_entries += len(folders) + len(names)
        if n_entries > MAX_FILES:
            raise too_many_files(folder)
        prefix = "" if here == root else f"{here.relative_to(root).as_posix()}/"
        for name in names:
            path = here / name
            try:
                if path.is_file() and (not path.is_symlink() or confined(root, path)):
                    sizes[prefix + name] = path.stat().st_size
            except OSError:
                continue
    return dict(sorted(sizes.items()))


def pruned(sizes: dict[str, int]) -> dict[str, int]:
    """A repository's files, without the folders that `local_files` leaves out."""
    environments = tuple(
        name[: name.index(f"/{mark}") + 1]
        for name in sizes
        for mark in ENVIRONMENT_MARKERS
        if mark in name.split("/")[1:]
    )
    return {
        name: size
        for name, size in sorted(sizes.items())
        if not name.startswith(environments) and not any(map(_is_pruned, name.split("/")[:-1]))
    }


def _fits(name: Sequence[str], pattern: Sequence[str]) -> bool:
    """As with `glob`, a wildcard matches neither a slash nor a hidden name."""
    reached = {0}
    for place, wanted in enumerate(pattern, 1):
        if wanted == "**":
            # At the end it must reach a file; elsewhere it may stand for no folder at all.
            deeper = set()
            for depth, part in enumerate(name):
                if (depth in reached or depth in deeper) and not part.startswith("."):
                    deeper.add(depth + 1)
            reached = deeper if place == len(pattern) else reached | deeper
        else:
            reached = {
                depth + 1
                for depth in reached
                if depth < len(name)
                and fnmatchcase(name[depth], wanted)
                and (wanted.startswith(".") or not name[depth].startswith("."))
            }
    return len(name) in reached


def matching(names: Collection[str], wanted: str) -> list[str]:
    """The names that a file, a folder or a pattern stands for, by the rules of `within`."""
    parts = PurePosixPath(wanted).parts
    if (literal := "/".join(parts)) in names:
        return [literal]
    paths = {name: tuple(name.split("/")) for name in sorted(names)}
    inner = {
        name: path[len(parts) :] for name, path in paths.items() if path[: len(parts)] == parts
    }
    if inner:
        return [name for name, path in inner.items() if _fits(path, ("**", "[!._]*"))]
    return [name for name, path in paths.items() if _fits(path, parts)]
