"""Downloads and metadata, against a server on this machine."""

import datetime
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import labelaudit
import pytest
from labelaudit import InputError
from studies import keyed, one

PIN, OTHER = "a" * 40, "b" * 40
GOLD = b"item_id,label\n1,yes\n2,no\n"
GITHUB = {"github": "o/r", "revision": PIN, "folder": "data"}
HUB = {"huggingface": "o/d", "revision": PIN}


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


def n_items(study, ref=None, **keys):
    return one(
        labelaudit.load(study.save(gold={"path": "g.csv"}, **keys), ref=ref),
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
