"""Downloads and metadata, against a server on this machine."""

import datetime
import gzip
import hashlib
import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import labelaudit
import pytest
from labelaudit import InputError
from labelaudit.engine import pipeline
from labelaudit.loaders.sources import listings, services, transfers
from labelaudit.loaders.sources.addresses import is_address, pinned
from labelaudit.loaders.sources.folders import within
from labelaudit.loaders.sources.release import Release, find_manifest
from labelaudit.manifest.model import Manifest
from labelaudit.manifest.sections import Remote
from studies import BINARY, keyed, one

PIN, OTHER = "a" * 40, "b" * 40
GOLD = b"item_id,label\n1,yes\n2,no\n"
GITHUB = {"github": "o/r", "revision": PIN, "folder": "data"}
HUB = {"huggingface": "o/d", "revision": PIN}
MORE = b"item_id,label\n3,no\n"
LARGE = b"item_id,label\n" + b"".join(b"%d,no\n" % n for n in range(20_000))
KEYS = {"github": "github", "hub": "huggingface"}
on_both = pytest.mark.parametrize("service", KEYS)


@pytest.fixture
def server(monkeypatch):
    """`replies` maps a path to a body, or to (status, headers, body). `seen` lists the requests."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.seen.append((self.path, self.headers))
            reply = served.replies.get(self.path, (404, {}, b""))
            if reply == "hang":
                return time.sleep(1)
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    served = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    served.replies, served.seen, served.url = {}, [], f"http://127.0.0.1:{served.server_port}"
    for name, prefix in {
        "GITHUB_API_URL": "api",
        "LABELAUDIT_GITHUB_RAW_URL": "raw",
        "LABELAUDIT_GITHUB_LFS_URL": "lfs",
        "HF_ENDPOINT": "hf",
    }.items():
        monkeypatch.setenv(name, f"{served.url}/{prefix}")
    threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
    yield served
    served.shutdown()
    served.server_close()


def n_items(study, ref=None, path="g.csv", **keys):
    return one(
        labelaudit.load(study.save(gold={"path": path}, **keys), ref=ref),
        "select count(*) from items",
    )


def test_a_pinned_file_is_fetched_once_and_ref_fetches_another(server, study):
    server.replies = {
        f"/raw/o/r/{PIN}/data/g.csv": GOLD,
        f"/raw/o/r/{OTHER}/data/g.csv": GOLD + b"3,no\n",
    }
    keys = {"remote": GITHUB, "sha256": {"g.csv": hashlib.sha256(GOLD).hexdigest()}}
    assert [n_items(study, **keys), n_items(study, **keys), n_items(study, OTHER, **keys)] == [
        2,
        2,
        3,
    ]
    assert len(server.seen) == 2 and server.seen[0][1]["User-Agent"] == "labelaudit"
    assert one(labelaudit.open(), "select version from release") == OTHER


def test_a_branch_is_fetched_anew_when_its_commit_cannot_be_learnt(server, study):
    for body, expected in ((GOLD, 2), (GOLD + b"3,no\n", 3)):
        server.replies = {"/raw/o/r/main/data/g.csv": body}
        assert n_items(study, remote=GITHUB | {"revision": "main"}) == expected


def test_a_url_and_a_large_file_pointer(server, study):
    pointer = b"version https://git-lfs.github.com/spec/v1\n"
    server.replies = {
        "/x/g.csv": GOLD,
        f"/raw/o/r/{PIN}/data/g.csv": pointer,
        f"/lfs/o/r/{PIN}/data/g.csv": GOLD,
    }
    assert n_items(study, remote={"url": f"{server.url}/x"}) == n_items(study, remote=GITHUB) == 2


def test_the_token_does_not_follow_a_redirect_to_another_host(server, study, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    elsewhere = f"http://localhost:{server.server_port}/cdn"
    server.replies = {
        f"/hf/datasets/o/d/resolve/{PIN}/g.csv": (302, {"Location": elsewhere}, b""),
        "/cdn": GOLD,
    }
    assert n_items(study, remote=HUB) == 2
    assert [headers["Authorization"] for _, headers in server.seen] == ["Bearer made-up", None]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((403, {"X-Error-Code": "GatedRepo"}, b""), "gated.*HF_TOKEN"),
        ((401, {}, b""), "not found.*private"),
        ((429, {}, b""), "rate limit"),
        ((403, {"X-RateLimit-Remaining": 0}, b""), "rate limit"),
        ((200, {"Content-Length": 1 << 40}, b""), "over the limit"),
        ((200, {"Content-Length": 999}, GOLD), "connection failed"),
        ("hang", "timed out"),
        (b"<!DOCTYPE html><p>Sign in", "web page"),
        (GOLD + b"3,no\n", "the manifest expects"),
    ],
)
def test_failed_downloads_are_explained_and_not_cached(server, study, monkeypatch, reply, message):
    monkeypatch.setenv("LABELAUDIT_TIMEOUT", "0.3" if reply == "hang" else "30")
    server.replies = {f"/hf/datasets/o/d/resolve/{PIN}/g.csv": reply}
    with pytest.raises(InputError, match=message):
        n_items(study, remote=HUB, sha256={"g.csv": hashlib.sha256(GOLD).hexdigest()})
    assert not any(path.is_file() for path in Path("cache").rglob("*"))


def test_the_built_in_release_says_which_files_to_put_where(server, cli):
    result = cli("audit", "mh-stigma")
    assert (
        result.status == 2
        and "labels_gold.csv and labels_annotators.csv" in result.err
        and "--data" in result.err
    )
    assert (
        server.seen[0][0]
        == "/raw/jemimakang/mh_stigma/7783cb9c9282f8972310dc3850204c0bec13d81e/data/labels_gold.csv"
    )


@pytest.mark.parametrize(
    ("github", "hub", "expected"),
    [
        ({"license": None}, {}, ("none", "none", 0)),
        (
            {"license": {"spdx_id": "NOASSERTION"}},
            {"cardData": {"license": "other", "license_name": "ours"}, "gated": "manual"},
            ("unrecognised terms", "ours", 1),
        ),
        (
            {"license": {"spdx_id": "MIT"}},
            {"cardData": {"license": ["cc-by-4.0"]}, "gated": False},
            ("MIT", "CC-BY-4.0", 0),
        ),
    ],
)
def test_metadata_is_refreshed_only_on_request(server, study, cli, github, hub, expected):
    server.replies = {
        "/api/repos/o/r": json.dumps(github).encode(),
        "/hf/api/datasets/o/d": json.dumps(hub).encode(),
    }
    folder = study.gold(["no"]).save(
        licences=[{"github": "o/r", "licence": "Apache-2.0"}, {"huggingface": "o/d"}]
    )
    assert cli("load", folder).status == 0 and server.seen == []
    assert cli("load", folder, "--refresh").status == 0
    built = labelaudit.open()
    found = keyed(built, "select place, coalesce(spdx, stated) from licences")
    assert (
        found["GitHub"],
        found["Hugging Face"],
        one(built, "select count(*) from access_terms"),
    ) == expected
    assert one(built, "select distinct checked from licences") == datetime.date.today().isoformat()


def test_a_local_licence_file_and_card_conflict_only_within_a_scope(study):
    study.write("LICENSE", (Path(__file__).parent.parent / "LICENSE").read_text())
    study.write("README.md", "---\nlicense: cc-by-nc-sa-4.0\n---\n# Card\n")
    built = study.gold(["no"]).load(licences=[{"place": "paper", "licence": "CC-BY-4.0"}])
    assert keyed(built, "select scope, status from licence_scopes") == {
        "repository": "clear",
        "data": "conflict",
    }
    assert one(built, "select spdx from licences where place = 'LICENSE'") == "MIT"


def test_files_beside_the_manifest_come_before_the_pinned_ones(server, study):
    server.replies = {
        f"/raw/o/r/{OTHER}/data/g.csv": GOLD,
        f"/raw/o/r/{OTHER}/LICENSE": b"Apache License Version 2.0",
    }
    study.write("g.csv", GOLD + b"3,no\n")
    study.write("LICENSE", "MIT")
    for ref, expected in {None: (3, "MIT"), OTHER: (2, "Apache-2.0")}.items():
        found = n_items(study, ref, remote=GITHUB, licences=[{"file": "LICENSE"}])
        assert (found, one(labelaudit.open(), "select spdx from licences")) == expected


def hosted(hosts, service, files, **details):
    """A repository, and the `[remote]` that pins it."""
    repository = getattr(hosts, service)("o/r", files, **details)
    return repository, {KEYS[service]: "o/r", "revision": repository.refs["main"]}


def unread(remote=None, home=".", **keys):
    """A release as it is before a manifest has been drafted."""
    remote = Remote(**remote) if isinstance(remote, dict) else remote
    return Release(Manifest.model_construct(remote=remote, sha256={}), Path(home), **keys)


def version():
    return one(labelaudit.open(), "select version from release")


def tokens(hosts):
    return [headers["Authorization"] for _, headers in hosts.seen]


def go_offline(hosts):
    hosts.answer = lambda *_: (503, {}, b"")


def test_what_has_a_manifest(study):
    assert [
        find_manifest(s) for s in (study.folder, study.write("g.CSV.gz", ""), "hf.co/datasets/d")
    ] == [None] * 3
    own, other = study.write("labelaudit.toml", ""), study.write("manifest", "")
    assert [find_manifest(s) for s in (study.folder, own, other)] == [own, own, other]
    Path("example").mkdir()
    assert find_manifest("example").parts[-3:-1] == ("releases", "example")
    with pytest.raises(InputError, match="no such manifest.*Did you mean 'example'"):
        find_manifest("exampel")


def test_a_folder_named_after_a_host_is_no_address():
    assert is_address("github.com/o/r") and is_address(Path("https://github.com/o/r"))
    Path("github.com/o/r").mkdir(parents=True)
    assert not any(map(is_address, ("github.com/o/r", "github.community", "data", "C://data")))


@pytest.mark.parametrize(
    ("address", "ref", "folder", "file"),
    [
        ("https://github.com/o/r", "main", "", None),
        ("http://www.GitHub.com/o/r.git/", "main", "", None),
        ("github.com/o/r?tab=readme-ov-file#data", "main", "", None),
        ("https://github.com/o/r/tree/fix/labels", "fix/labels", "", None),
        ("https://github.com/o/r/tree/fix/labels/my%20data/v2/", "fix/labels", "my data/v2", None),
        ("https://github.com/o/r/blob/main/data/g%5B1%5D.csv?raw=true", "main", "data", "g[1].csv"),
        ("https://huggingface.co/datasets/o/r/", "main", "", None),
        ("hf.co/datasets/old", "main", "", None),
        ("hf.co/datasets/old/tree/main/data", "main", "data", None),
        ("hf.co/datasets/o/raw/tree/main/data", "main", "data", None),
        ("huggingface.co/datasets/o/r/tree/refs%2Fconvert%2Fparquet/en", "refs/convert/parquet", "en", None),
        ("huggingface.co/datasets/o/r/blob/refs/convert/parquet/en/0.parquet", "refs/convert/parquet", "en", "0.parquet"),
        ("huggingface.co/datasets/o/r/resolve/fix/labels/g.csv?download=true", "fix/labels", "", "g.csv"),
    ],
)  # fmt: skip
def test_an_address_is_pinned_to_its_commit(hosts, address, ref, folder, file):
    is_github = "github" in address.lower()
    name = next(name for name in ("old", "o/raw", "o/r") if f"/{name}" in address)
    repository = (hosts.github if is_github else hosts.hub)(name, {})
    for branch in ("main", "fix/labels", "refs/convert/parquet", "v2"):
        repository.commit({"branch": branch}, branch)
    keys = {"github" if is_github else "huggingface": name, "folder": folder}
    assert pinned(address, None) == (Remote(revision=repository.refs[ref], **keys), file)
    assert pinned(address, "v2") == (Remote(revision=repository.refs["v2"], **keys), file)


@on_both
def test_a_short_commit_is_completed_and_a_full_one_costs_no_request(hosts, service):
    repository, remote = hosted(hosts, service, {"g.csv": GOLD})
    assert pinned(f"{repository.address}/tree/{remote['revision']}", None) == (
        Remote(**remote),
        None,
    )
    assert hosts.seen == []
    assert pinned(repository.address, remote["revision"][:7]) == (Remote(**remote), None)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("https://gitlab.com/o/r", "cannot be read"),
        ("https://github.com.example/o/r", "cannot be read"),
        ("https://github.com/o", "cannot be read"),
        ("https://github.com/o/..", "cannot be read"),
        ("https://github.com/o/r/issues/1", "cannot be read"),
        ("https://huggingface.co/o/model", "cannot be read"),
        ("git@github.com:o/r.git", "cannot be read"),
        ("s3://bucket/data", "cannot be read"),
        ("https://github.com/o/r/tree/main/%2E%2E/x", "cannot leave"),
        ("https://github.com/o/r/tree/gone/data", "not found.*revision"),
        ("https://github.com/o/gone", "not found.*GITHUB_TOKEN"),
        ("https://huggingface.co/datasets/o/gone", "not found.*hf auth login"),
    ],
)
def test_other_addresses_are_refused(hosts, address, message):
    hosts.github("o/r", {"g.csv": GOLD})
    assert is_address(address)
    with pytest.raises(InputError, match=message):
        pinned(address, None)


def test_a_local_load_imports_no_http_library(study):
    folder = study.gold(["no"]).save()
    code = f"import sys, labelaudit; labelaudit.load({str(folder)!r}); print('requests' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


KEPT = ["a.csv", "b[1].csv", "b1.csv", "d/.hidden.csv", "d/_SUCCESS", "d/e/f.csv", "d/x.csv", "d[2]/y.csv", "venv/z.csv"]  # fmt: skip
PRUNED = [".git/a.csv", "d/.old/a.csv", "node_modules/a.json", "d/__pycache__/a", "env/pyvenv.cfg", "env/lib/a.csv", "conda/conda-meta/a.json", "conda/a.csv"]  # fmt: skip
TREE = {name: name for name in KEPT + PRUNED}


@pytest.mark.parametrize("service", ["local", "clone", *KEYS])
def test_every_listed_file_can_be_found(hosts, study, service):
    files = {f"data/{name}": text for name, text in TREE.items()} | {"data2/a.csv": "beside"}
    for name, text in files.items():
        study.write(name, text)
    if service == "local":
        release = unread(home=study.folder / "data")
    elif service == "clone":
        release = unread(GITHUB, data=study.folder)
    else:
        hosts.page_size = 4
        release = unread(hosted(hosts, service, files)[1] | {"folder": "data"})
    assert release.listing() == {name: len(name) for name in KEPT}
    assert [[f.path.read_text() for f in release.find(n, "gold")] for n in KEPT] == [
        [n] for n in KEPT
    ]


@pytest.mark.parametrize("pattern", ["d", "d/", ".", "d[2]", "*", "*.csv", "./d/*.csv", "**", "d/**", "**/*.csv", "**/e/**/f.csv", "*/?.csv", "b[0-9].csv", "b[1].csv", "d/.*", "a.csv/*", "none*"])  # fmt: skip
def test_a_pattern_matches_the_same_files_in_a_listing_as_on_disk(study, pattern):
    for name in TREE:
        study.write(name, "")
    on_disk = [Path(found.name).as_posix() for found in within(study.folder, pattern)]
    assert listings.matching(TREE, pattern) == on_disk


def test_a_truncated_tree_is_walked_only_where_it_matters(hosts):
    files = {
        f"{top}/{inner}/{n}.csv": "x"
        for top in ("code", "data")
        for inner in "ab"
        for n in range(3)
    }
    _, remote = hosted(hosts, "github", files | {"data/g.csv": "x"})
    hosts.tree_limit = 4
    names = [f"{inner}/{n}.csv" for inner in "ab" for n in range(3)]
    assert list(unread(remote | {"folder": "data"}).listing()) == [*names, "g.csv"]
    assert len(hosts.seen) == 6


def test_links_and_submodules_on_github_are_not_listed(hosts):
    tree = [{"path": "g.csv", "type": "blob", "mode": "100644", "size": 5}, {"path": "link.csv", "type": "blob", "mode": "120000", "size": 5}, {"path": "other", "type": "commit"}]  # fmt: skip
    hosts.replies[f"/api/repos/o/r/git/trees/{PIN}?recursive=1"] = json.dumps(
        {"tree": tree}
    ).encode()
    assert unread({"github": "o/r", "revision": PIN}).listing() == {"g.csv": 5}


@pytest.mark.parametrize("reply", [b"<html>", b"[]", b"{}", b'{"tree": [1]}', b'{"tree": [{"path": "a", "size": "1"}]}'])  # fmt: skip
def test_an_odd_listing_is_refused(hosts, reply):
    hosts.replies[f"/api/repos/o/r/git/trees/{PIN}?recursive=1"] = reply
    with pytest.raises(InputError, match="did not answer with"):
        unread(GITHUB).listing()


@pytest.mark.parametrize("service", ["local", *KEYS])
def test_too_many_files_are_refused(hosts, study, monkeypatch, service):
    for module in ("listings", "hosts", "remote"):
        monkeypatch.setattr(f"labelaudit.loaders.sources.{module}.MAX_FILES", 5)
    files, hosts.page_size = {f"{n}.csv": "x" for n in range(30)}, 2
    for name in files:
        study.write(name, "x")
    remote = None if service == "local" else hosted(hosts, service, files)[1]
    with pytest.raises(InputError, match="more than 5 files"):
        unread(remote, study.folder).listing()
    assert len(hosts.seen) <= 3


@on_both
def test_fetch_says_how_much_first_and_then_works_offline(hosts, service):
    _, remote = hosted(
        hosts, service, {"a.csv": "a" * 700, "d/b.csv": "b" * 800, "c.csv": "c", "big.bin": "x"}
    )
    said, source = [], f"o/r at commit {remote['revision']}"
    release = unread(remote)
    release.find("c.csv", "gold")
    release.fetch(["a.csv", "d", "c.csv"], lambda text: said.append((text, len(hosts.downloads))))
    assert said == [(f"Downloading 2 files (1.5 kB) from {source}.", 1)]
    assert len(hosts.downloads) == 3
    go_offline(hosts)
    again = unread(remote)
    again.fetch(["*.csv"], said.append)
    assert said[1] == f"Nothing to download from {source}: 2 files in the cache."
    assert again.file("d", "gold").read_text() == "b" * 800
    unread().fetch(["a.csv"], said.append)
    assert len(said) == 2


def test_one_failed_file_fails_a_fetch(hosts):
    _, remote = hosted(hosts, "github", {f"{n}.csv": GOLD for n in range(9)})
    hosts.replies[f"/raw/o/r/{remote['revision']}/3.csv"] = (403, {}, b"")
    with pytest.raises(InputError, match="3.csv: HTTP 403"):
        unread(remote).fetch(["*.csv"], print)


@on_both
@pytest.mark.parametrize("path", ["shards", "shards/", "shards/part-*.csv", "**/part-?.csv", "shards/part-[01].csv"])  # fmt: skip
def test_a_manifest_can_name_a_remote_folder_or_pattern(hosts, study, service, path):
    files = {"data/shards/part-0.csv": GOLD, "data/shards/part-1.csv": MORE, "data/shards/_SUCCESS": "", "shards/part-2.csv": GOLD}  # fmt: skip
    remote = hosted(hosts, service, files)[1] | {"folder": "data"}
    assert n_items(study, path=path, remote=remote) == 3
    assert keyed(labelaudit.open(), "select name, n_bytes from inputs where role = 'gold'") == {"shards/part-0.csv": len(GOLD), "shards/part-1.csv": len(MORE)}  # fmt: skip
    go_offline(hosts)
    assert len(unread(remote).find(path, "gold")) == 2


@on_both
@pytest.mark.parametrize(("path", "message"), [("gold*.csv", "no such file"), ("gone.csv", "not found"), ("../g.csv", "cannot leave")])  # fmt: skip
def test_a_remote_name_that_matches_nothing(hosts, service, path, message):
    with pytest.raises(InputError, match=message):
        unread(hosted(hosts, service, {"g.csv": GOLD})[1]).find(path, "gold")


@on_both
def test_a_branch_is_recorded_as_its_commit_and_claims_may_name_either(hosts, study, service):
    repository, remote = hosted(hosts, service, {})
    first = repository.commit({"g.csv": GOLD}, "refs/pr/1")
    assert (n_items(study, "refs/pr/1", remote=remote), version()) == (2, first)
    second = repository.commit({"g.csv": MORE}, "refs/pr/1")
    remote["revision"] = "refs/pr/1"
    assert (n_items(study, remote=remote), version()) == (1, second)
    release = unread(remote)
    release.find("g.csv", "gold")
    assert len(hosts.downloads) == 2
    others = [release.describes_another_version(v) for v in ("refs/pr/1", second[:7], first)]
    assert others == [False, False, True]


def test_a_checksum_keeps_a_file_and_its_commit_when_the_branch_moves(hosts, study):
    repository, remote = hosted(hosts, "github", {"g.csv": GOLD})
    keys = {
        "remote": remote | {"revision": "main"},
        "sha256": {"g.csv": hashlib.sha256(GOLD).hexdigest()},
    }
    assert (n_items(study, **keys), version()) == (2, remote["revision"])
    repository.commit({"g.csv": MORE})
    hosts.seen.clear()
    assert (n_items(study, **keys), version(), hosts.seen) == (2, remote["revision"], [])


def test_a_hub_revision_with_a_slash_is_one_part_of_the_address(hosts):
    repository, remote = hosted(hosts, "hub", {})
    repository.commit({"g.csv": GOLD}, "refs/pr/1")
    hosts.replies["/hf/api/datasets/o/r/revision/refs%2Fpr%2F1?expand=sha"] = (429, {}, b"")
    release = unread(remote | {"revision": "refs/pr/1"})
    assert (release.file("g.csv", "gold").read_bytes(), release.version) == (GOLD, "refs/pr/1")
    assert hosts.downloads == ["/hf/datasets/o/r/resolve/refs%2Fpr%2F1/g.csv"]


def cut(reply):
    status, headers, body = reply
    return status, headers | {"Content-Length": len(body)}, body[:40_000]


def changed(header, value):
    return lambda reply: (reply[0], reply[1] | {header: value}, b"x" * len(reply[2]))


def zipped(reply):
    return 200, reply[1] | {"Content-Encoding": "gzip"}, gzip.compress(reply[2], 0)


@on_both
@pytest.mark.parametrize(
    ("replies", "starts"),
    [
        ([(503, {}, b""), (429, {"Retry-After": 0}, b""), (502, {}, b"")], [0, 0, 0, 0]),
        ([cut, (500, {}, b""), cut], [0, 1, 1, 2]),
        ([cut, LARGE], [0, 1]),
        ([cut, changed("ETag", '"newer"')], [0, 1, 0]),
        ([cut, changed("Content-Range", f"bytes 7-{len(LARGE) - 1}/{len(LARGE)}")], [0, 1, 0]),
        ([lambda reply: cut((200, {}, reply[2]))], [0, 0]),
        ([lambda reply: cut(zipped(reply)), cut], [0, 0, 1]),
    ],
    ids=["busy", "resumed", "range ignored", "changed", "wrong range", "no etag", "compressed"],
)
def test_a_download_is_retried_and_resumed(hosts, service, replies, starts):
    _, remote = hosted(hosts, service, {"g.csv": LARGE})
    place = "/raw/o/r" if service == "github" else "/hf/datasets/o/r/resolve"
    hosts.replies[f"{place}/{remote['revision']}/g.csv"] = list(replies)
    assert unread(remote).file("g.csv", "gold").read_bytes() == LARGE
    asked = [int(headers.get("Range", "bytes=0-")[6:-1]) for _, headers in hosts.seen]
    assert [sorted(set(asked)).index(start) for start in asked] == starts


def test_only_tries_that_get_nowhere_are_counted(hosts, monkeypatch):
    monkeypatch.setattr(transfers, "HEADWAY_BYTES", 1000)
    _, remote = hosted(hosts, "github", {"g.csv": LARGE * 3, "h.csv": GOLD})
    place = f"/raw/o/r/{remote['revision']}"
    hosts.replies = {f"{place}/g.csv": cut, f"{place}/h.csv": (503, {}, b"")}
    assert unread(remote).file("g.csv", "gold").read_bytes() == LARGE * 3 and len(hosts.seen) > 8
    hosts.seen.clear()
    with pytest.raises(InputError, match="HTTP 503"):
        unread(remote).find("h.csv", "gold")
    assert len(hosts.seen) == 4


def test_a_long_wait_is_not_sat_out(hosts):
    hosts.replies[f"/raw/o/r/{PIN}/data/g.csv"] = (403, {"Retry-After": 3600}, b"")
    with pytest.raises(InputError, match="rate limit.*GITHUB_TOKEN"):
        unread(GITHUB).find("g.csv", "gold")
    assert len(hosts.seen) == 1


def test_the_size_limit_holds_for_what_a_reply_unpacks_to(hosts, monkeypatch):
    monkeypatch.setattr("labelaudit.loaders.sources.cache.MAX_DOWNLOAD_BYTES", 100_000)
    hosts.replies[f"/raw/o/r/{PIN}/data/g.csv"] = (
        200,
        {"Content-Encoding": "gzip"},
        gzip.compress(LARGE),
    )
    with pytest.raises(InputError, match="over the limit"):
        unread(GITHUB).find("g.csv", "gold")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "Bearer in-home"),
        ({"HF_TOKEN": "given"}, "Bearer given"),
        ({"HF_TOKEN_PATH": "elsewhere"}, "Bearer elsewhere"),
        ({"HF_HOME": "", "XDG_CACHE_HOME": "xdg"}, "Bearer in-xdg"),
        ({"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}, None),
        ({"HF_HOME": "empty"}, None),
    ],
)
def test_the_token_of_hf_auth_login_goes_to_the_hub_alone(hosts, monkeypatch, settings, expected):
    for path, token in {
        "huggingface/token": "in-home",
        "elsewhere": "elsewhere",
        "xdg/huggingface/token": "in-xdg",
    }.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(f"{token}\n")
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    for service in ("hub", "github"):
        unread(hosted(hosts, service, {"g.csv": GOLD})[1]).find("g.csv", "gold")
    assert tokens(hosts) == [expected, None]


@on_both
def test_an_expired_token_hides_only_what_is_private(hosts, monkeypatch, service):
    variable = "GITHUB_TOKEN" if service == "github" else "HF_TOKEN"
    repository, _ = hosted(hosts, service, {"g.csv": GOLD})

    def read():
        return unread(pinned(repository.address, None)[0]).file("*.csv", "gold").read_bytes()

    monkeypatch.setenv(variable, hosts.expired_token)
    assert read() == GOLD
    repository.token = "valid"
    repository.commit({"g.csv": MORE})
    with pytest.raises(InputError, match="token is still valid"):
        read()
    monkeypatch.setenv(variable, "valid")
    assert read() == MORE


@pytest.mark.parametrize(
    ("on_enterprise", "expected"),
    [
        ("", [("localhost", True)] * 3),
        ("API", [("localhost", False)] * 3),
        ("RAW", [("localhost", True), ("localhost", True), ("127.0.0.1", False)]),
        ("API RAW", [("127.0.0.1", True)] * 3),
    ],
)
def test_a_github_token_stays_with_the_github_that_issued_it(
    hosts, monkeypatch, on_enterprise, expected
):
    """The one server is the public GitHub as `localhost`, and an enterprise's as `127.0.0.1`."""
    for name in list(services.PUBLIC_GITHUB):
        monkeypatch.setitem(
            services.PUBLIC_GITHUB, name, os.environ[name].replace("127.0.0.1", "localhost")
        )
        if name.split("_")[-2] not in on_enterprise:
            monkeypatch.delenv(name)
    monkeypatch.setenv("GITHUB_TOKEN", "made-up")
    repository, _ = hosted(hosts, "github", {"g.csv": GOLD})
    unread(pinned(repository.address, None)[0]).find("*.csv", "gold")
    assert [(h["Host"].split(":")[0], "Authorization" in h) for _, h in hosts.seen] == expected


def test_no_netrc_login_is_sent_even_after_a_redirect(hosts):
    Path(os.environ["NETRC"]).write_text("default login made password up\n")
    hosts.replies = {"/g.csv": (302, {"Location": "/moved.csv"}, b""), "/moved.csv": GOLD}
    unread({"url": hosts.url}).find("g.csv", "gold")
    assert tokens(hosts) == [None, None]


def test_a_next_page_cannot_lead_to_another_host(hosts):
    _, remote = hosted(hosts, "hub", {"a.csv": "a", "b.csv": "b"})
    hosts.page_size, link = (
        1,
        f'<{hosts.url.replace("127.0.0.1", "localhost")}/x?recursive=true&cursor=1>; rel="next"',
    )
    hosts.replies[f"/hf/api/datasets/o/r/tree/{remote['revision']}?recursive=true"] = lambda r: (
        200,
        {"Link": link},
        r[2],
    )
    assert list(unread(remote).listing()) == ["a.csv", "b.csv"]
    assert {headers["Host"] for _, headers in hosts.seen} == {hosts.url.removeprefix("http://")}


@pytest.mark.parametrize(
    ("service", "then", "now", "expected"),
    [
        ("github", {"license": {"spdx_id": "MIT"}}, {"license": {"spdx_id": "GPL-3.0"}}, ("MIT", 0)),
        ("github", {}, {"license": {"spdx_id": "MIT"}}, ("none", 0)),
        ("hub", {"cardData": {"license": "mit"}, "gated": "auto"}, {"cardData": {"license": "odbl"}}, ("mit", 1)),
    ],
)  # fmt: skip
def test_the_licence_is_that_of_the_pinned_revision(
    hosts, study, cli, service, then, now, expected
):
    repository, remote = hosted(hosts, service, {"g.csv": GOLD}, **then)
    repository.commit({"g.csv": GOLD}, **now)
    assert cli("load", study.save(gold={"path": "g.csv"}, remote=remote), "--refresh").status == 0
    built = labelaudit.open()
    stated = one(built, "select stated from licences")
    assert (stated, one(built, "select count(*) from access_terms")) == expected


@on_both
@pytest.mark.parametrize(
    ("inner", "expected"),
    [
        ({"data/README.md": "<html>No card"}, {"LICENSE": "Apache-2.0", "dataset card": "MIT"}),
        ({"data/COPYING": "MIT", "data/README.md": "---\nlicense: odbl\n---\n"}, {"data/COPYING": "MIT", "dataset card": "ODbL-1.0"}),
    ],
)  # fmt: skip
def test_a_release_opened_by_address_has_its_own_licence_read(
    hosts, study, service, inner, expected
):
    top = {"LICENSE": "Apache License Version 2.0", "README.md": "---\nlicense: mit\n---\n"}
    remote = hosted(hosts, service, {"data/g.csv": GOLD} | top | inner)[1] | {"folder": "data"}
    assert n_items(study, remote=remote) == 2 and len(hosts.seen) == 1
    study.write("LICENSE", "This one is the user's own.")
    for _ in ("online", "offline"):
        manifest = Manifest.model_validate(
            {"name": "r", "remote": remote, "gold": {"path": "g.csv"}, "tasks": [BINARY]}
        )
        path = pipeline.load(
            Release(manifest, study.folder, by_address=True), None, pipeline.Options()
        )
        assert keyed(labelaudit.open(path), "select place, spdx from licences") == expected
        go_offline(hosts)


def snapshot(files, is_shared=False):
    """A dataset as `huggingface_hub` caches it."""
    repository = Path("hub/datasets--o--d").absolute()

    def link(path, target):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(os.path.relpath(target, path.parent))

    for name, content in files.items():
        digest = hashlib.sha256(content).hexdigest()
        blob = repository / "blobs" / digest
        stored = repository.parent / "blobs" / digest[:2] / digest if is_shared else blob
        stored.parent.mkdir(parents=True, exist_ok=True)
        stored.write_bytes(content)
        if is_shared:
            link(blob, stored)
        link(repository / "snapshots" / OTHER / name, blob)
    return repository / "snapshots" / OTHER


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_hub_cache_snapshot_is_read_like_any_folder(study, is_shared):
    folder = snapshot(
        {"data/a.csv": GOLD, "data/b.csv": MORE, "README.md": b"---\nlicense: mit\n---\n"},
        is_shared,
    )
    assert unread(home=folder / "data").listing() == {"a.csv": len(GOLD), "b.csv": len(MORE)}
    built = labelaudit.load(study.save(gold={"path": "data"}, remote=HUB), data=folder)
    assert (
        one(built, "select count(*) from items"),
        one(built, "select spdx from licences"),
        version(),
    ) == (3, "MIT", OTHER)
    assert keyed(built, "select name, n_bytes from inputs where role = 'gold'").keys() == {
        "data/a.csv",
        "data/b.csv",
    }
    found = built.validate()
    assert found[found.check == "unchanged"].status.tolist() == ["pass"]


@pytest.mark.parametrize("way", ["direct", "through a blob", "linked blobs", "another dataset", "no snapshot"])  # fmt: skip
def test_other_links_out_of_a_snapshot_are_refused(way):
    folder = snapshot({"g.csv": GOLD})
    blob, outside = (folder / "g.csv").resolve(), Path("hub/datasets--o--other/blobs").absolute()
    outside.mkdir(parents=True)
    (outside / blob.name).write_bytes(GOLD)
    if way == "no snapshot":
        folder = folder.rename(folder.with_name("copy"))
    elif way == "linked blobs":
        blob.parent.rename("old")
        blob.parent.symlink_to(outside)
    else:
        link = blob if way == "through a blob" else folder / "g.csv"
        link.unlink()
        link.symlink_to(
            outside / blob.name
            if way == "another dataset"
            else (outside / blob.name).rename("mine.csv").absolute()
        )
    assert unread(home=folder).listing() == {}
    for name in ("g.csv", "*.csv", "."):
        with pytest.raises(InputError, match="inside the release's folder"):
            unread(home=folder).find(name, "gold")
