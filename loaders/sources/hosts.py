"""What GitHub and Hugging Face say of a repository: its commits, files and licence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from ...manifest.sections import Remote
from . import services
from .cache import Origin
from .listings import MAX_FILES, too_many_files
from .services import quoted
from .transfers import DownloadError, NotFoundError, read_json, read_text

FULL_COMMIT = re.compile(r"[0-9a-f]{40,64}")
LINK_MODE = "120000"
Entry = dict[str, Any]


def _checked_commit(answer: object, url: str) -> str:
    if not (isinstance(answer, str) and FULL_COMMIT.fullmatch(answer.strip())):
        raise DownloadError(f"{url} did not answer with a commit")
    return answer.strip()


def _checked_entries(entries: object, url: str) -> list[Entry]:
    if isinstance(entries, list) and all(
        isinstance(entry, dict)
        and isinstance(entry.get("path"), str)
        and isinstance(entry.get("size", 0), int)
        for entry in entries
    ):
        return entries
    raise DownloadError(f"{url} did not answer with a list of files")


@dataclass
class GitHub:
    name: str
    default_revision = "HEAD"

    def origin(self, revision: str, path: str) -> Origin:
        place = quoted(f"{self.name}/{revision}/{path}")
        raw, lfs = services.github_raw(), services.github_lfs()
        return Origin(raw, raw.url(place), Origin(lfs, lfs.url(place)))

    def commit(self, revision: str) -> str:
        api = services.github_api_for_files()
        url = api.url("repos", quoted(self.name), "commits", quoted(revision))
        return _checked_commit(read_text(api, url, "application/vnd.github.sha"), url)

    def files(self, revision: str, folder: str) -> Iterator[tuple[str, int]]:
        """The files at any depth below a folder, by their paths from the root."""
        wanted = f"{folder}/" if folder else ""
        trees = [("", revision)]
        while trees:
            prefix, tree = trees.pop()
            entries, is_cut = self._tree(tree, "?recursive=1")
            if is_cut:
                # Too large for one reply: take this level alone, then each folder that matters.
                entries, is_still_cut = self._tree(tree, "")
                if is_still_cut:
                    raise too_many_files(f"{self.name}/{prefix}")
                inner = [
                    (f"{prefix}{entry['path']}/", str(entry.get("sha")))
                    for entry in entries
                    if entry.get("type") == "tree"
                ]
                trees += [
                    (p, sha) for p, sha in inner if p.startswith(wanted) or wanted.startswith(p)
                ]
            for name, size in self._blobs(entries):
                if (prefix + name).startswith(wanted):
                    yield prefix + name, size

    def top_files(self, revision: str) -> Iterator[tuple[str, int]]:
        return self._blobs(self._tree(revision, "")[0])

    def _tree(self, tree: str, query: str) -> tuple[list[Entry], bool]:
        api = services.github_api_for_files()
        url = api.url("repos", quoted(self.name), "git/trees", quoted(tree)) + query
        reply, _ = read_json(api, url, dict)
        return _checked_entries(reply.get("tree"), url), bool(reply.get("truncated"))

    @staticmethod
    def _blobs(entries: list[Entry]) -> Iterator[tuple[str, int]]:
        # A link would be downloaded as the text of its target's name.
        for entry in entries:
            if entry.get("type") == "blob" and entry.get("mode") != LINK_MODE:
                yield entry["path"], entry.get("size", 0)

    def licence(self, revision: str | None) -> Any:
        """The licence that GitHub sees at a revision, or else on the default branch."""
        api = services.github_api_for_files() if revision else services.github_api()
        url = api.url("repos", quoted(self.name))
        if revision:
            url += f"/license?ref={quoted(revision, safe='')}"
        try:
            return read_json(api, url, dict)[0].get("license")
        except NotFoundError:
            if not revision:
                raise
        # The answer is the same for no licence and for no such revision. This raises for the last.
        self.commit(revision)
        return None


@dataclass
class Hub:
    name: str
    default_revision = "main"

    def origin(self, revision: str, path: str) -> Origin:
        hub = services.hub()
        place = quoted(self.name), "resolve", quoted(revision, safe=""), quoted(path)
        return Origin(hub, hub.url("datasets", *place))

    def _api(self, *parts: str) -> str:
        return services.hub().url("api/datasets", quoted(self.name), *parts)

    def commit(self, revision: str) -> str:
        # Without `expand`, the reply also names every file.
        url = self._api("revision", quoted(revision, safe="")) + "?expand=sha"
        return _checked_commit(read_json(services.hub(), url, dict)[0].get("sha"), url)

    def files(self, revision: str, folder: str) -> Iterator[tuple[str, int]]:
        """The files at any depth below a folder, by their paths from the root."""
        return self._tree(revision, folder, "recursive=true")

    def top_files(self, revision: str) -> Iterator[tuple[str, int]]:
        return self._tree(revision, "", "recursive=false")

    def _tree(self, revision: str, folder: str, query: str) -> Iterator[tuple[str, int]]:
        url = self._api("tree", quoted(revision, safe=""), quoted(folder, safe=""))
        n_entries = 0
        while n_entries <= MAX_FILES:
            page, following = read_json(services.hub(), f"{url}?{query}", list)
            for entry in _checked_entries(page, url):
                if entry.get("type") == "file":
                    yield entry["path"], entry.get("size", 0)
            if not (page and following):
                return
            n_entries += len(page)
            # Only the cursor is taken, so that a reply cannot send the token elsewhere.
            query = urlsplit(following).query
        raise too_many_files(f"{self.name}/{folder}")

    def details(self, revision: str | None) -> dict[str, Any]:
        """The card and the gating at a revision, or else on the default branch."""
        url = self._api("revision", quoted(revision, safe="")) if revision else self._api()
        return read_json(services.hub(), url, dict)[0]


def host_of(remote: Remote) -> GitHub | Hub | None:
    if remote.github:
        return GitHub(remote.github)
    return Hub(remote.huggingface) if remote.huggingface else None
