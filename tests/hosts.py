"""GitHub and Hugging Face, played by a server on this machine.

def test_it(hosts):
    repository = hosts.github("o/r", {"data/gold.csv": "item_id,label\\n1,no\\n"})
    pinned(repository.address, None)  # at repository.refs["main"]
"""

import hashlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

PREFIXES = {
    "GITHUB_API_URL": "api",
    "LABELAUDIT_GITHUB_RAW_URL": "raw",
    "LABELAUDIT_GITHUB_LFS_URL": "lfs",
    "HF_ENDPOINT": "hf",
}
NOT_FOUND = (404, {}, b"")


def _hash(value):
    return hashlib.sha1(repr(value).encode()).hexdigest()


def _json(value, headers=None):
    return 200, headers or {}, json.dumps(value).encode()


def _file(files, path):
    return (200, {"ETag": f'"{_hash(files[path])}"'}, files[path]) if path in files else NOT_FOUND


def _entries(files, folder, is_recursive):
    """What is below a folder, by its path from there: a file's size, or None for a folder."""
    prefix, entries = f"{folder}/" if folder else "", {}
    for path, content in files.items():
        if path.startswith(prefix):
            parts = path.removeprefix(prefix).split("/")
            for depth in range(1, len(parts) + 1 if is_recursive else 2):
                entries["/".join(parts[:depth])] = len(content) if depth == len(parts) else None
    return entries


@dataclass
class Repository:
    address: str
    refs: dict = field(default_factory=dict)
    commits: dict = field(default_factory=dict)
    details: dict = field(default_factory=dict)
    """By commit, what the service's API says: `license`, or `cardData` and `gated`."""
    token: str | None = None
    """Set it to make the repository private."""

    def commit(self, files, ref="main", **details):
        """Point a branch or tag at these files, given as text or bytes. Returns the commit."""
        files = {name: c.encode() if isinstance(c, str) else c for name, c in files.items()}
        commit = self.refs[ref] = _hash((files, details))
        self.commits[commit], self.details[commit] = files, details
        return commit

    def resolve(self, revision):
        named = self.refs.get("main" if revision == "HEAD" else revision)
        return named or next((c for c in self.commits if c.startswith(revision)), None)


class Hosts:
    """`seen` lists each request's path and headers.

    `replies` maps a path to what is sent in place of the true reply: a body, (status, headers,
    body), a function of the true reply, or a list of these that is used up one request at a time.
    """

    def __init__(self, url):
        self.url, self.seen, self.replies = url, [], {}
        self.on_github, self.on_hub, self._trees = {}, {}, {}
        self.expired_token = "expired"
        self.tree_limit, self.page_size = 100_000, 1000

    def github(self, name, files, **details):
        self.on_github[name] = Repository(f"https://github.com/{name}")
        self.on_github[name].commit(files, **details)
        return self.on_github[name]

    def hub(self, name, files, **details):
        self.on_hub[name] = Repository(f"https://huggingface.co/datasets/{name}")
        self.on_hub[name].commit(files, **details)
        return self.on_hub[name]

    @property
    def downloads(self):
        """The paths of the requests for files."""
        return [p for p, _ in self.seen if p.startswith(("/raw/", "/lfs/", "/hf/datasets/"))]

    def answer(self, path, headers):
        self.seen.append((path, headers))
        reply = self._true_reply(path, headers)
        start = headers.get("Range", "").removeprefix("bytes=").rstrip("-")
        if start and reply[0] == 200 and headers["If-Range"] == reply[1].get("ETag"):
            span = {"Content-Range": f"bytes {start}-{len(reply[2]) - 1}/{len(reply[2])}"}
            reply = 206, reply[1] | span, reply[2][int(start) :]
        instead = self.replies.get(path, reply)
        if isinstance(instead, list):
            instead = instead.pop(0) if instead else reply
        instead = instead(reply) if callable(instead) else instead
        return instead if isinstance(instead, tuple) else (200, {}, instead)

    def _true_reply(self, path, headers):
        url = urlsplit(path)
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        token = headers.get("Authorization", "").removeprefix("Bearer ")
        routes = (
            ("/api/repos/", self.on_github, self._github_api, 401, 404),
            ("/raw/", self.on_github, self._github_raw, 404, 404),
            ("/hf/api/datasets/", self.on_hub, self._hub_api, 401, 401),
            ("/hf/datasets/", self.on_hub, self._hub_file, 401, 401),
        )
        for prefix, repositories, route, if_expired, if_hidden in routes:
            if not url.path.startswith(prefix):
                continue
            if token == self.expired_token:
                return if_expired, {}, b""
            for name, repository in repositories.items():
                if f"{url.path}/".startswith(f"{prefix}{name}/") and repository.token in (
                    None,
                    token,
                ):
                    parts = url.path.removeprefix(prefix + name).split("/")[1:]
                    return route(repository, [unquote(part) for part in parts], query, url.path)
            return if_hidden, {}, b""
        return NOT_FOUND

    def _github_raw(self, repository, parts, *_):
        for n in range(1, len(parts)):
            if commit := repository.resolve("/".join(parts[:n])):
                return _file(repository.commits[commit], "/".join(parts[n:]))
        return NOT_FOUND

    def _github_api(self, repository, parts, query, _):
        match parts:
            case []:
                return _json({"license": None} | repository.details[repository.refs["main"]])
            case ["license"]:
                details = repository.details.get(repository.resolve(query.get("ref", "HEAD")), {})
                return _json(details) if details.get("license") else NOT_FOUND
            case ["commits", *ref]:
                commit = repository.resolve("/".join(ref))
                return (200, {}, commit.encode()) if commit else (422, {}, b"")
            case ["git", "trees", *ref]:
                ref = "/".join(ref)
                commit, folder = self._trees.get(ref) or (repository.resolve(ref), "")
                if commit:
                    return self._github_tree(repository, commit, folder, "recursive" in query)
        return NOT_FOUND

    def _github_tree(self, repository, commit, folder, is_recursive):
        tree = []
        for path, size in _entries(repository.commits[commit], folder, is_recursive).items():
            place = commit, f"{folder}/{path}".lstrip("/")
            self._trees[_hash(place)] = place
            kind = {"type": "tree"} if size is None else {"type": "blob", "size": size}
            tree.append({"path": path, "sha": _hash(place)} | kind)
        return _json({"tree": tree[: self.tree_limit], "truncated": len(tree) > self.tree_limit})

    def _hub_file(self, repository, parts, *_):
        commit = parts[0] == "resolve" and repository.resolve(parts[1])
        return _file(repository.commits[commit], "/".join(parts[2:])) if commit else NOT_FOUND

    def _hub_api(self, repository, parts, query, path):
        kind, revision, *folder = parts or ["revision", "main"]
        if not (commit := repository.resolve(revision)):
            return NOT_FOUND
        if kind == "revision":
            return NOT_FOUND if folder else _json({"sha": commit} | repository.details[commit])
        folder, start = "/".join(folder), int(query.get("cursor", 0))
        found = _entries(repository.commits[commit], folder, query["recursive"] == "true")
        entries = [
            {"path": f"{folder}/{name}".lstrip("/"), "size": size or 0}
            | {"type": "directory" if size is None else "file"}
            for name, size in found.items()
        ]
        end = start + self.page_size
        following = f'<{self.url}{path}?recursive={query["recursive"]}&cursor={end}>; rel="next"'
        link = {"Link": following} if end < len(entries) else {}
        return _json(entries[start:end], link) if entries else NOT_FOUND


@pytest.fixture
def hosts(monkeypatch):
    """Both services, with no repositories yet. Every address of theirs now leads here."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = played.answer(self.path, self.headers)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    played = Hosts(f"http://127.0.0.1:{server.server_port}")
    for name, prefix in PREFIXES.items():
        monkeypatch.setenv(name, f"{played.url}/{prefix}")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield played
    server.shutdown()
    server.server_close()
