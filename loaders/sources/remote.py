"""A release's files on GitHub, Hugging Face or a web server, all from one revision."""

import glob
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, takewhile
from pathlib import Path, PurePosixPath
from threading import Event
from urllib.parse import quote

from rich.filesize import decimal

from ...errors import InputError, nearest
from ...manifest.sections import Remote
from ...text import counted
from . import cache
from .cache import Origin
from .folders import Located, sha256
from .hosts import GitHub, Hub, host_of
from .listings import MAX_FILES, matching, pruned, too_many_files
from .transfers import DownloadError, NotFoundError, Watcher, progress_bar

COMMIT = re.compile(r"[0-9a-f]{40,64}|(?=.*[a-f])[0-9a-f]{7,}")
DOWNLOADS_AT_ONCE = 4


def _joined(*parts: str) -> str:
    return "/".join(PurePosixPath(*parts).parts)


def _below(folder: str, sizes: dict[str, int]) -> dict[str, int]:
    prefix = f"{folder}/" if folder else ""
    return {path[len(prefix) :]: size for path, size in sizes.items() if path.startswith(prefix)}


def _is_cached(target: Path, checksum: str, is_trusted: bool) -> bool:
    return target.exists() and (sha256(target) == checksum if checksum else is_trusted)


def download_url(url: str, checksum: str, refresh: bool) -> Path:
    target = cache.place_of(url)
    if not _is_cached(target, checksum, not refresh):
        with progress_bar() as watch:
            cache.download(Origin(None, url), target, checksum, watch)
    return target


def download_from_site(remote: Remote, path: str, checksum: str, refresh: bool) -> Path:
    """A file of a `[remote]` that is a plain URL."""
    if "*" in path:
        raise DownloadError(f"{path}: a plain URL cannot be searched for a pattern; list the files")
    base = (remote.url or "").replace("{revision}", quote(remote.revision or ""))
    return download_url(f"{base.rstrip('/')}/{quote(path)}", checksum, refresh)


class Repository:
    """A path runs from the repository's root, and a name from a folder in it."""

    def __init__(self, host: GitHub | Hub, revision: str, refresh: bool) -> None:
        self.host, self.named_revision, self.refresh = host, revision, refresh
        self._downloaded: dict[str, Path] = {}
        self._listings: dict[str, dict[str, int]] = {}
        self._revisions_read: set[str] = set()

    @classmethod
    def of(cls, remote: Remote, refresh: bool) -> "Repository | None":
        host = host_of(remote)
        return host and cls(host, remote.revision or host.default_revision, refresh)

    @cached_property
    def revision(self) -> str:
        """The commit, asked for once so that a branch cannot move between two files."""
        if not COMMIT.fullmatch(self.named_revision):
            # The files can still be had by the branch's name when the API's rate limit is spent.
            with suppress(DownloadError):
                return self.host.commit(self.named_revision)
        return self.named_revision

    @property
    def revision_read(self) -> str:
        """The commit of the files that were handed out, if they are known to share one."""
        revisions = self._revisions_read
        return next(iter(revisions)) if len(revisions) == 1 else self.named_revision

    @property
    def _is_cache_trusted(self) -> bool:
        return bool(COMMIT.fullmatch(self.revision)) and not self.refresh

    def _cached(self, path: str, checksum: str) -> tuple[Path, bool]:
        """Where a file is kept, and whether it is there."""
        if path in self._downloaded:
            return self._downloaded[path], True
        # A checksum pins a file by itself, wherever its branch has moved to.
        revision = self.named_revision if checksum else self.revision
        target = cache.place_of(self.host.origin(revision, path).url)
        return target, _is_cached(target, checksum, not checksum and self._is_cache_trusted)

    def file(self, path: str, checksum: str = "", watch: Watcher | None = None) -> Path:
        if path in self._downloaded:
            return self._downloaded[path]
        target, is_there = self._cached(path, checksum)
        key = f"revision of {target.parent.name} {checksum}"
        if not is_there:
            origin = self.host.origin(self.revision, path)
            if watch:
                cache.download(origin, target, checksum, watch)
            else:
                with progress_bar() as bar:
                    cache.download(origin, target, checksum, bar)
            if checksum and self.revision != self.named_revision:
                cache.remember(key, self.revision)
        revision = (cache.recall(key) or self.named_revision) if checksum else self.revision
        self._revisions_read.add(revision)
        self._downloaded[path] = target
        return target

    def _key(self, what: str) -> str:
        return f"{what} of {self.host.origin(self.revision, '').url}"

    def _recalled(self, what: str) -> dict[str, int] | None:
        if what not in self._listings and self._is_cache_trusted:
            known = cache.recall(self._key(what))
            if isinstance(known, dict):
                self._listings[what] = known
        return self._listings.get(what)

    def _listed(self, what: str, files: Iterator[tuple[str, int]], place: str) -> dict[str, int]:
        sizes = dict(islice(files, MAX_FILES + 1))
        if len(sizes) > MAX_FILES:
            raise too_many_files(_joined(self.host.name, place))
        if COMMIT.fullmatch(self.revision):
            cache.remember(self._key(what), sizes)
        self._listings[what] = sizes
        return sizes

    def _known_files(self, folder: str) -> dict[str, int] | None:
        """The files below a folder, if it or a folder above it has been listed before."""
        parts = PurePosixPath(folder).parts
        for depth in range(len(parts) + 1):
            if (sizes := self._recalled(f"files below /{_joined(*parts[:depth])}")) is not None:
                return _below(folder, sizes)
        return None

    def _files(self, folder: str) -> dict[str, int]:
        if (known := self._known_files(folder)) is not None:
            return known
        files = self.host.files(self.revision, folder)
        return _below(folder, self._listed(f"files below /{folder}", files, folder))

    def listing(self, folder: str) -> dict[str, int]:
        if sizes := self._files(_joined(folder)):
            return pruned(sizes)
        raise InputError(f"{self.host.name} has no files in {folder or '/'} at {self.revision}")

    def top_files(self) -> Iterable[str]:
        """The files at the root, found without listing the whole repository."""
        if (known := self._known_files("")) is not None:
            return [name for name in known if "/" not in name]
        if (known := self._recalled("top files")) is not None:
            return known
        return self._listed("top files", self.host.top_files(self.revision), "")

    def _names(self, folder: str, name: str, checksum: str) -> list[str]:
        """What a file, folder or pattern stands for. A plain file costs no listing."""
        path = _joined(folder, name)
        if path in self._downloaded or (checksum and self._cached(path, checksum)[1]):
            return [name]
        parent, _, leaf = path.rpartition("/")
        if leaf in (self._known_files(parent) or ()):
            return [name]
        parts = PurePosixPath(name).parts
        # Listing starts at the deepest folder that is sure to hold every match.
        fixed = _joined(*takewhile(lambda part: not glob.has_magic(part), parts))
        start = _joined(folder, fixed)
        is_listed = any(self._known_files(place) is not None for place in (folder, start))
        missing = None
        if parts and "*" not in name and not is_listed:
            try:
                self.file(path, checksum)
                return [name]
            except NotFoundError as error:
                missing = error
        try:
            names = self._known_files(folder) or [_joined(fixed, n) for n in self._files(start)]
        except NotFoundError as error:
            raise missing or error from None
        if found := matching(names, name):
            return [name] if found == [_joined(name)] else found
        raise missing or NotFoundError(
            f"{path}: no such file in {self.host.name} at {self.revision}.{nearest(name, names)}"
        )

    def find(self, folder: str, name: str, checksums: Mapping[str, str]) -> list[Located]:
        names = self._names(_joined(folder), name, checksums.get(name, ""))
        paths = {name: _joined(folder, name) for name in names}
        if len(paths) > 1:
            sizes = self._known_files(_joined(folder)) or {}
            self._download_all(folder, {name: sizes.get(name) for name in names}, checksums)
        return [Located(n, self.file(path, checksums.get(n, ""))) for n, path in paths.items()]

    def fetch(
        self,
        folder: str,
        names: Iterable[str],
        checksums: Mapping[str, str],
        say: Callable[[str], object],
    ) -> None:
        sizes = self._files(_joined(folder))
        wanted = dict.fromkeys(
            found
            for name in names
            for found in ([name] if name in sizes else matching(sizes, name))
        )
        missing = {
            name: sizes[name]
            for name in wanted
            if not self._cached(_joined(folder, name), checksums.get(name, ""))[1]
        }
        kind = "commit " if COMMIT.fullmatch(self.revision) else ""
        source = f"{self.host.name} at {kind}{self.revision}"
        if missing:
            amount = f"{counted(len(missing), 'file')} ({decimal(sum(missing.values()))})"
            say(f"Downloading {amount} from {source}.")
            self._download_all(folder, missing, checksums)
        else:
            say(f"Nothing to download from {source}: {counted(len(wanted), 'file')} in the cache.")

    def _download_all(
        self, folder: str, sizes: Mapping[str, int | None], checksums: Mapping[str, str]
    ) -> None:
        received = dict.fromkeys(sizes, 0)
        total = sum(size or 0 for size in sizes.values()) or None
        is_over = Event()

        def watch(name: str, n_received: int, _size: int | None) -> None:
            if is_over.is_set():
                raise DownloadError(f"{name}: the download was abandoned")
            received[name] = n_received
            bar(sum(received.values()), total)

        def download(name: str) -> None:
            self.file(_joined(folder, name), checksums.get(name, ""), partial(watch, name))

        with progress_bar() as bar, ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
            try:
                for done in as_completed([pool.submit(download, name) for name in sizes]):
                    done.result()
            finally:
                # After a failure or Ctrl-C, nobody should wait for the other files.
                is_over.set()
                pool.shutdown(cancel_futures=True)
