"""Download a release's files, and its metadata, from GitHub, Hugging Face or a URL."""

import hashlib
import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

import requests
from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from ...errors import InputError
from ...manifest.model import Manifest
from .folders import LFS_POINTER, sha256

MAX_DOWNLOAD_BYTES = 20 << 30
MAX_METADATA_BYTES = 16 << 20
SLOWEST_BYTES_PER_SECOND = 1024
SERVICES = {
    "github_api": ("GITHUB_API_URL", "https://api.github.com", "GITHUB_TOKEN"),
    "github_raw": (
        "LABELAUDIT_GITHUB_RAW_URL",
        "https://raw.githubusercontent.com",
        "GITHUB_TOKEN",
    ),
    "github_lfs": (
        "LABELAUDIT_GITHUB_LFS_URL",
        "https://media.githubusercontent.com/media",
        "GITHUB_TOKEN",
    ),
    "huggingface": ("HF_ENDPOINT", "https://huggingface.co", "HF_TOKEN"),
}


class DownloadError(InputError):
    pass


def _timeout() -> float:
    try:
        return max(float(os.environ.get("LABELAUDIT_TIMEOUT", "30")), 0.001)
    except ValueError:
        raise InputError("LABELAUDIT_TIMEOUT must be a number of seconds") from None


def _address(service: str | None, path: str) -> str:
    if service is None:
        return path
    if ".." in path.split("/"):
        raise InputError(f"{path}: a remote path cannot leave its repository")
    variable, default, _ = SERVICES[service]
    return f"{os.environ.get(variable, default).rstrip('/')}/{quote(path)}"


def _refusal(reply: requests.Response, service: str | None) -> str:
    status = reply.status_code
    if reply.headers.get("X-Error-Code") == "GatedRepo":
        return "the dataset is gated. Ask for access on its page, then set HF_TOKEN"
    if status == 429 or (status == 403 and reply.headers.get("X-RateLimit-Remaining") == "0"):
        advice = f", or set {SERVICES[service][2]}" if service else ""
        return f"the rate limit was reached (HTTP {status}). Try later{advice}"
    if service and status in (401, 404):
        return (
            f"not found (HTTP {status}). Check the name and revision; "
            f"for a private repository set {SERVICES[service][2]}"
        )
    return f"HTTP {status}"


def _fetch(service: str | None, path: str, limit: int, write: Any) -> None:
    """Stream one address into `write`. A token goes only to its own service."""
    url = _address(service, path)
    headers = {"User-Agent": "labelaudit"}
    # requests drops this header when a redirect changes host.
    if service and (token := os.environ.get(SERVICES[service][2])):
        headers["Authorization"] = f"Bearer {token.strip()}"
    too_large = DownloadError(f"could not download {url}: over the limit of {limit:,} bytes")
    started, received = time.monotonic(), 0
    progress = Progress(
        *Progress.get_default_columns(),
        DownloadColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    try:
        # An `auth` of our own stops requests from sending ~/.netrc logins to a stranger's choice.
        with (
            requests.get(
                url, headers=headers, stream=True, timeout=_timeout(), auth=lambda r: r
            ) as reply,
            progress,
        ):
            if reply.status_code != 200:
                raise DownloadError(f"could not download {url}: {_refusal(reply, service)}")
            length = reply.headers.get("Content-Length", "")
            size = int(length) if length.isdigit() else None
            if size and size > limit:
                raise too_large
            bar = progress.add_task("Downloading", total=size)
            for chunk in reply.iter_content(1 << 14):
                received += len(chunk)
                if received > limit:
                    raise too_large
                if time.monotonic() - started > _timeout() + received / SLOWEST_BYTES_PER_SECOND:
                    raise requests.Timeout
                write(chunk)
                progress.advance(bar, len(chunk))
    except (requests.RequestException, ValueError) as error:
        timed_out = isinstance(error, requests.Timeout) or "timed out" in str(error)
        cause = "it timed out" if timed_out else f"the connection failed ({type(error).__name__})"
        raise DownloadError(f"could not download {url}: {cause}") from None


def metadata(service: str, path: str) -> dict[str, Any]:
    body = bytearray()
    _fetch(service, path, MAX_METADATA_BYTES, body.extend)
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError, RecursionError):
        raise DownloadError(f"{_address(service, path)} did not answer with JSON") from None


def _origin(manifest: Manifest, name: str, is_at_root: bool) -> tuple[str | None, str, bool]:
    """The service, the path there, and whether it names a branch or tag, which can move."""
    remote = manifest.remote
    if remote is None or "://" in name:
        return None, name, False
    if "*" in name:
        raise DownloadError(f"{name}: a pattern cannot be downloaded; list the files")
    path = PurePosixPath("" if is_at_root else remote.folder, name).as_posix()
    if remote.url:
        base = remote.url.replace("{revision}", quote(remote.revision or ""))
        return None, f"{base.rstrip('/')}/{quote(path)}", False
    can_move = not re.fullmatch(r"[0-9a-f]{40,64}|(?=.*[a-f])[0-9a-f]{7,}", remote.revision or "")
    if remote.github:
        return "github_raw", f"{remote.github}/{remote.revision}/{path}", can_move
    return (
        "huggingface",
        f"datasets/{remote.huggingface}/resolve/{remote.revision}/{path}",
        can_move,
    )


def download(manifest: Manifest, name: str, refresh: bool, is_at_root: bool) -> Path:
    """The cached copy of a file, fetched first if need be. Only a whole file is cached."""
    service, path, can_move = _origin(manifest, name, is_at_root)
    url, checksum = _address(service, path), manifest.sha256.get(name, "").lower()
    cache = Path(os.environ.get("LABELAUDIT_CACHE") or user_cache_path("labelaudit"))
    folder = cache / hashlib.sha256(url.encode()).hexdigest()[:32]
    target = folder / re.sub(r"[^\w.-]|^\.+$|^$", "_", url.split("?")[0].split("/")[-1][-100:])
    if target.exists() and (sha256(target) == checksum if checksum else not (can_move or refresh)):
        return target
    # A file behind a token may be gated, so the folder is its owner's alone.
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        part = Path(scratch, "part")
        with part.open("w+b") as file:
            _fetch(service, path, MAX_DOWNLOAD_BYTES, file.write)
            file.seek(0)
            opening = file.read(100)
            if opening.lstrip().lower().startswith((b"<!doctype html", b"<html")):
                raise DownloadError(f"{url} answered with a web page, such as a sign-in form")
            if opening.startswith(LFS_POINTER):
                if service != "github_raw":
                    raise DownloadError(f"{url} is a Git LFS pointer, not the file itself")
                file.seek(0)
                file.truncate()
                _fetch("github_lfs", path, MAX_DOWNLOAD_BYTES, file.write)
        if checksum and (found := sha256(part)) != checksum:
            raise InputError(f"{url} has SHA-256 {found}, but the manifest expects {checksum}")
        part.replace(target)
    return target
