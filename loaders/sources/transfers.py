"""Read one web address: within limits, trying again, and resuming where it was cut."""

import io
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, Any, TypeVar

import requests
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from ...errors import InputError
from .services import Service

MAX_METADATA_BYTES = 16 << 20
SLOWEST_BYTES_PER_SECOND = 1024
PAUSES = (0.5, 1, 2)
LONGEST_RETRY_AFTER = 30
HEADWAY_BYTES = 1 << 20
PASSING_STATUSES = (408, 500, 502, 503, 504)
BROKEN_CONNECTION = (
    requests.ConnectionError,
    requests.Timeout,
    requests.exceptions.ChunkedEncodingError,
)
Watcher = Callable[[int, int | None], None]
"""Is told how many bytes have arrived so far, and of how many."""
Json = TypeVar("Json", dict[str, Any], list[Any])


class DownloadError(InputError):
    pass


class NotFoundError(DownloadError):
    """There is nothing at the address, or nothing that we may see."""


class _PassingError(DownloadError):
    """Another try may work."""

    def __init__(self, message: str, pause: int = 0) -> None:
        super().__init__(message)
        self.pause = pause


class _Session(requests.Session):
    """Never sends a ~/.netrc login, as requests would to any host that a stranger names."""

    def __init__(self) -> None:
        super().__init__()
        self.auth = lambda request: request

    def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
        if self.should_strip_auth(response.request.url, prepared_request.url):
            prepared_request.headers.pop("Authorization", None)


def _timeout() -> float:
    try:
        return max(float(os.environ.get("LABELAUDIT_TIMEOUT", "30")), 0.001)
    except ValueError:
        raise InputError("LABELAUDIT_TIMEOUT must be a number of seconds") from None


def _number(reply: requests.Response, header: str) -> int | None:
    text = reply.headers.get(header, "")
    return int(text) if text.isdecimal() else None


def _is_rate_limited(reply: requests.Response) -> bool:
    is_spent = _number(reply, "X-RateLimit-Remaining") == 0 or "Retry-After" in reply.headers
    return reply.status_code == 429 or (reply.status_code == 403 and is_spent)


@dataclass
class Transfer:
    """One address, read into `file`. The token of `service` goes to no other host."""

    service: Service | None
    url: str
    file: IO[bytes]
    limit: int
    watch: Watcher = lambda n_received, size: None
    accept: str = "*/*"
    _etag: str | None = field(default=None, init=False)
    """Names the content that `file` holds the start of, if the rest can be asked for."""

    def run(self) -> requests.Response:
        """Returns the last reply, for its headers."""
        n_failures = furthest = 0
        with _Session() as session:
            session.headers.update({"User-Agent": "labelaudit", "Accept": self.accept})
            while True:
                try:
                    return self._attempt(session)
                except _PassingError as error:
                    # A large file may be cut many times, so only tries that get nowhere count.
                    if self.file.tell() >= furthest + HEADWAY_BYTES:
                        n_failures, furthest = 0, self.file.tell()
                    if n_failures == len(PAUSES):
                        raise
                    time.sleep(max(PAUSES[n_failures], error.pause))
                    n_failures += 1
                    # A compressed reply cannot be resumed.
                    session.headers["Accept-Encoding"] = "identity"

    def _message(self, cause: str) -> str:
        return f"could not download {self.url}: {cause}"

    def _attempt(self, session: requests.Session) -> requests.Response:
        try:
            with self._ask(session) as reply:
                self._receive(reply, self._place(reply))
                return reply
        except (requests.RequestException, ValueError) as error:
            cause = f"the connection failed ({type(error).__name__})"
            if isinstance(error, requests.Timeout) or "timed out" in str(error):
                cause = "it timed out"
            kind = _PassingError if isinstance(error, BROKEN_CONNECTION) else DownloadError
            raise kind(self._message(cause)) from None

    def _ask(self, session: requests.Session) -> requests.Response:
        rest = {"Range": f"bytes={self.file.tell()}-", "If-Range": self._etag} if self._etag else {}

        def get(headers: dict[str, str]) -> requests.Response:
            return session.get(self.url, headers=rest | headers, stream=True, timeout=_timeout())

        if not (self.service and self.service.token):
            return get({})
        reply = get({"Authorization": f"Bearer {self.service.token}"})
        if reply.status_code not in (401, 403, 404) or _is_rate_limited(reply):
            return reply
        # An expired token is refused even what is public; GitHub then answers 404.
        reply.close()
        anonymous = get({})
        if anonymous.ok or anonymous.status_code in PASSING_STATUSES:
            return anonymous
        anonymous.close()
        return reply

    def _place(self, reply: requests.Response) -> int | None:
        """Make `file` ready for this reply's bytes, and return the whole file's size if known."""
        etag = reply.headers.get("ETag", "")
        if self._etag and reply.status_code in (206, 416):
            part = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", reply.headers.get("Content-Range", ""))
            if part and int(part[1]) == self.file.tell() and etag == self._etag:
                return int(part[2])
            self._etag = None
            raise _PassingError(self._message("the server could not resume it"))
        if reply.status_code != 200:
            raise self._refusal(reply)
        self.file.seek(0)
        self.file.truncate()
        is_plain = reply.headers.get("Content-Encoding", "identity") == "identity"
        self._etag = etag if is_plain and etag.startswith('"') else None
        return _number(reply, "Content-Length") if is_plain else None

    def _receive(self, reply: requests.Response, size: int | None) -> None:
        too_large = DownloadError(self._message(f"over the limit of {self.limit:,} bytes"))
        if size and size > self.limit:
            raise too_large
        deadline = time.monotonic() + _timeout()
        for chunk in reply.iter_content(1 << 14):
            if self.file.tell() + len(chunk) > self.limit:
                raise too_large
            deadline += len(chunk) / SLOWEST_BYTES_PER_SECOND
            if time.monotonic() > deadline:
                raise DownloadError(self._message("it timed out"))
            self.file.write(chunk)
            self.watch(self.file.tell(), size)
        if size and self.file.tell() < size:
            raise _PassingError(self._message("the connection failed before the end"))

    def _refusal(self, reply: requests.Response) -> DownloadError:
        status, service = reply.status_code, self.service
        pause = _number(reply, "Retry-After")
        is_brief = pause is not None and pause <= LONGEST_RETRY_AFTER
        if service and reply.headers.get("X-Error-Code") == "GatedRepo":
            cause = f"the dataset is gated. Ask for access on its page, then {service.sign_in}"
            return DownloadError(self._message(cause))
        if _is_rate_limited(reply):
            advice = f", or {service.sign_in}" if service and not service.token else ""
            message = self._message(
                f"the rate limit was reached (HTTP {status}). Try later{advice}"
            )
            return _PassingError(message, pause or 0) if is_brief else DownloadError(message)
        if status in PASSING_STATUSES and (pause is None or is_brief):
            return _PassingError(self._message(f"HTTP {status}"), pause or 0)
        # GitHub answers 422 for a revision that a repository does not have.
        if service and status in (401, 404, 422):
            advice = "check that the token is still valid" if service.token else service.sign_in
            cause = f"not found (HTTP {status}). Check the name and revision"
            return NotFoundError(self._message(f"{cause}; for a private repository {advice}"))
        return DownloadError(self._message(f"HTTP {status}"))


def read_text(service: Service, url: str, accept: str) -> str:
    body = io.BytesIO()
    Transfer(service, url, body, MAX_METADATA_BYTES, accept=accept).run()
    return body.getvalue().decode(errors="replace")


def read_json(service: Service, url: str, kind: type[Json]) -> tuple[Json, str | None]:
    """A reply, and the address of its next page."""
    body = io.BytesIO()
    reply = Transfer(service, url, body, MAX_METADATA_BYTES).run()
    try:
        content = json.loads(body.getvalue())
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, kind):
        raise DownloadError(f"{url} did not answer with the JSON that was expected")
    return content, reply.links.get("next", {}).get("url")


@contextmanager
def progress_bar() -> Iterator[Watcher]:
    with Progress(
        *Progress.get_default_columns(),
        DownloadColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    ) as progress:
        bar = progress.add_task("Downloading", total=None)
        yield lambda n_received, size: progress.update(bar, completed=n_received, total=size)
