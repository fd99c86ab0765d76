"""Read the files inside a zip or tar archive, which a path names as if it were a folder."""

import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO

from ...errors import InputError
from .folders import Located

SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
INSIDE = re.compile(rf"(.+?(?:{'|'.join(map(re.escape, SUFFIXES))}))/(.+)", re.IGNORECASE)
MAX_MEMBERS = 50_000
MAX_UNPACKED_BYTES = 4 << 30
DAMAGED = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError)


def is_archive(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


class Archive:
    """Its files are unpacked when they are asked for, into a private folder that goes with it."""

    def __init__(self, file: Located) -> None:
        self.file = file
        self.unpacked: dict[str, Path] = {}

    @cached_property
    def _folder(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory()

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile | tarfile.TarFile]:
        is_zip = self.file.name.lower().endswith(".zip")
        try:
            with zipfile.ZipFile(self.file.path) if is_zip else tarfile.open(self.file.path) as own:
                yield own
        except DAMAGED:
            raise InputError(f"{self.file.name}: the archive is damaged or locked") from None

    @cached_property
    def _members(self) -> dict[str, tuple[str, int]]:
        """For each plain file's tidy name: its name in the archive, and its size."""
        found, n_bytes = {}, 0
        with self._opened() as own:
            members = (
                ((m.filename, m.file_size, not m.is_dir()) for m in own.infolist())
                if isinstance(own, zipfile.ZipFile)
                else ((m.name, m.size, m.isfile()) for m in own)
            )
            for number, (name, size, is_file) in enumerate(members):
                if number >= MAX_MEMBERS or (n_bytes := n_bytes + size) > MAX_UNPACKED_BYTES:
                    raise InputError(
                        f"{self.file.name}: over the limit of {MAX_MEMBERS:,} files or "
                        f"{MAX_UNPACKED_BYTES >> 30} GB for an archive. Unpack it first"
                    )
                if is_file:
                    found[PurePosixPath(name).as_posix().lstrip("/")] = (name, size)
        return found

    def listing(self) -> dict[str, int]:
        return {f"{self.file.name}/{name}": size for name, (_, size) in self._members.items()}

    def _unpack(self, name: str) -> Path:
        if name not in self.unpacked:
            # The archive's own names never become paths, so none can lead out of the folder.
            target = Path(self._folder.name, str(len(self.unpacked)))
            stored = self._members[name][0]
            with self._opened() as own, target.open("wb") as out:
                member: IO[bytes] | None = (
                    own.open(stored)
                    if isinstance(own, zipfile.ZipFile)
                    else own.extractfile(stored)
                )
                assert member is not None
                shutil.copyfileobj(member, out)
            self.unpacked[name] = target
        return self.unpacked[name]

    def find(self, pattern: str) -> list[Located]:
        is_whole = pattern in self._members
        names = (
            [pattern] if is_whole else sorted(n for n in self._members if fnmatchcase(n, pattern))
        )
        if not names:
            raise InputError(f"{self.file.name} holds no file {pattern!r}")
        return [Located(f"{self.file.name}/{name}", self._unpack(name)) for name in names]
