"""Keep downloaded files, and what was learnt of a repository. Only a whole file is kept."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from ...errors import InputError
from .folders import LFS_POINTER, sha256
from .services import Service
from .transfers import DownloadError, Transfer, Watcher

MAX_DOWNLOAD_BYTES = 20 << 30


class Origin(NamedTuple):
    service: Service | None
    url: str
    large: "Origin | None" = None
    """Where the content is, should `url` answer with a Git LFS pointer."""


def _folder(key: str) -> Path:
    cache = Path(os.environ.get("LABELAUDIT_CACHE") or user_cache_path("labelaudit"))
    return cache / hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]


def place_of(url: str) -> Path:
    name = url.split("?")[0].split("/")[-1][-100:]
    return _folder(url) / re.sub(r"[^\w.-]|^\.+$|^$", "_", name)


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    # A file behind a token may be gated, so the folder is its owner's alone.
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        part = Path(scratch, "part")
        yield part
        part.replace(target)


def _write(origin: Origin, part: Path, watch: Watcher) -> None:
    with part.open("w+b") as file:
        Transfer(origin.service, origin.url, file, MAX_DOWNLOAD_BYTES, watch).run()
        file.seek(0)
        opening = file.read(100)
    is_page = opening.lstrip().lower().startswith((b"<!doctype html", b"<html"))
    # A repository's own documents may well be written in HTML.
    if is_page and not (origin.service and origin.url.lower().endswith((".md", ".html"))):
        raise DownloadError(f"{origin.url} answered with a web page, such as a sign-in form")
    if opening.startswith(LFS_POINTER):
        if not origin.large:
            raise DownloadError(f"{origin.url} is a Git LFS pointer, not the file itself")
        _write(origin.large, part, watch)


def download(origin: Origin, target: Path, checksum: str, watch: Watcher) -> None:
    with _replacing(target) as part:
        _write(origin, part, watch)
        if checksum and (found := sha256(part)) != checksum:
            raise InputError(
                f"{origin.url} has SHA-256 {found}, but the manifest expects {checksum}"
            )


def remember(key: str, value: Any) -> None:
    with _replacing(_folder(key) / "known.json") as part:
        part.write_text(json.dumps(value), encoding="ascii")


def recall(key: str) -> Any:
    try:
        return json.loads((_folder(key) / "known.json").read_bytes())
    except (OSError, ValueError):
        return None
