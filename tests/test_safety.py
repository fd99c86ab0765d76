"""Nothing is lost, nothing gated is shown, and users' text stays text."""

import csv
import io
import json
import resource
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import labelaudit
import pytest
from labelaudit import InputError
from labelaudit.reports.definitions import REPORTS
from studies import COMMAND, Study, clean_rows, one

CANARY = "zqcanary"


def leftovers(folder):
    return [path for path in folder.iterdir() if path.name.startswith(".")]


@pytest.fixture
def gated(study):
    gold, marks = clean_rows(n_items=90)
    secret = [
        {
            "item_id": row["item_id"],
            "text": f"{CANARY} " * (row["label"] == "yes") + f"risk of {CANARY}s here",
            "span": f"['{CANARY}\\d",
        }
        for row in gold[45:]
    ]
    public = [row | {"span": ""} | ({"text": ""} if n >= 45 else {}) for n, row in enumerate(gold)]
    Study(Path("private")).write("gated.csv", [*secret, {"item_id": CANARY, "text": CANARY}])
    study.write("suite.json", json.dumps({"expectations": [
        {"type": "expect_column_distinct_values_to_be_in_set", "kwargs": {"column": "text", "value_set": ["x"]}},
        {"type": "expect_column_mean_to_be_between", "kwargs": {"column": "text", "min_value": 0}},
    ]}))  # fmt: skip
    study.add("gold", public, text="text", span="span", slices=["batch"]).add("annotations", marks)
    study.save(lexicons=[{"name": "l", "terms": ["risk", "zqc*"]}], checks=[
        {"name": "rows", "sql": "select text as item_id from gated_texts"},
        {"name": "cast", "sql": "select text::int from gated_texts"},
        {"name": "suite", "sql": "from gated_texts", "suite": "suite.json"},
    ])  # fmt: skip
    return study


def test_gated_text_reaches_only_the_users_own_query(gated, cli, tmp_path, caplog):
    shown = [cli("load", gated.folder, "--db", "without.db", "--analyse")]
    shown.append(
        cli("audit", gated.folder, "--gated-text", "private/gated.csv", "--html", "page.html")
    )
    shown += [cli("report", name, "--format", "json") for name in REPORTS]
    shown += [
        cli(
            "validate",
            "--format",
            "csv",
            "--junit",
            "out.xml",
            "--accepted",
            "ok.toml",
            "--accept",
            "known",
        )
    ]
    shown += [cli("validate"), cli("diff", "without.db", "study.duckdb", "--format", "json")]
    assert CANARY not in repr(shown) + caplog.text
    holders = {
        path.name
        for path in tmp_path.rglob("*")
        if path.is_file() and CANARY.encode() in path.read_bytes()
    }
    assert holders - {"study.duckdb"} == {"gated.csv"} and Path("page.html").exists()
    assert Path("study.duckdb").stat().st_mode & 0o777 == 0o600
    assert CANARY in cli("sql", "select text from gated_texts").out
    assert cli("report", "lexicons", "--format", "json").json[0]["n_texts"] == 90
    assert len(cli("report", "spans", "--format", "json").json) == 45


@pytest.mark.parametrize(
    "content",
    [f"item_id,text\ni50,{CANARY},extra\n", f'item_id,text\ni50,"{CANARY}\n', f"i50,{CANARY}\ni51,{CANARY}\n", f"{CANARY},{CANARY}\n",
     f"item_id,text\n{CANARY},i50\n", f"item_id,text\ni50,{CANARY}é\n".encode("cp1252")],
)  # fmt: skip
def test_errors_do_not_quote_a_gated_file(gated, cli, content):
    result = cli(
        "load", gated.folder, "--gated-text", Study(Path("private")).write("gated.csv", content)
    )
    assert result.status == 2 and "gated.csv" in result.err and CANARY not in result.err


@pytest.mark.parametrize(
    "query", ["select min(text) from gated_texts", "select min(text)::int from gated_texts"]
)
def test_a_claim_cannot_quote_gated_text(gated, cli, query):
    result = cli(
        "load",
        gated.save(claims=[{"id": "c", "printed": "1", "sql": query}]),
        "--gated-text",
        "private/gated.csv",
    )
    assert result.status == 2 and CANARY not in result.err


@pytest.mark.parametrize(
    "query",
    ["copy items to 'out.csv'", "select * from read_text('secret.txt')", "attach 'out.csv' as x", "create temp table t as select 1",
     "explain analyze copy items to 'out.csv'", "set enable_external_access = true", "from glob('*')", "install httpfs"],
)  # fmt: skip
def test_sql_cannot_touch_files(study, cli, query):
    Path("secret.txt").write_text(CANARY)
    built = study.gold(["no"]).load(checks=[{"name": "c", "sql": query}])
    found = built.validate()
    assert found[found.suite == "custom"].status.tolist() == ["crashed"]
    results = [
        cli("sql", query, "--db", built.path),
        cli("load", study.save(claims=[{"id": "c", "printed": "1", "sql": query}])),
    ]
    assert [result.status for result in results] == [2, 2]
    assert CANARY not in repr(results) and not Path("out.csv").exists()


def test_a_view_in_a_strangers_warehouse_cannot_read_files(study, cli):
    Path("secret.txt").write_text(CANARY)
    built = study.gold(["no"]).load()
    with duckdb.connect(built.path) as connection:
        connection.execute(
            "create view leak as select content as claim, * exclude (content) from read_text('secret.txt')"
        )
    result = cli("sql", "from leak", "--db", built.path)
    assert result.status == 2 and CANARY not in result.out


def test_a_suite_cannot_run_code(study):
    condition = {"column": "rate", "row_condition": "rate > 0", "condition_parser": "pandas"}
    study.write(
        "s.json",
        json.dumps(
            {"expectations": [{"type": "expect_column_values_to_not_be_null", "kwargs": condition}]}
        ),
    )
    found = (
        study.gold(["no"])
        .load(checks=[{"name": "s", "sql": "from base_rates", "suite": "s.json"}])
        .validate()
    )
    assert "not run" in found[found.status == "crashed"].message.item()


@pytest.mark.parametrize("path", ["../outside.csv", "link.csv", "../*.csv", "l*.csv", "{absolute}"])
def test_a_manifest_cannot_leave_its_folder(study, tmp_path, path):
    outside = tmp_path / "outside.csv"
    outside.write_text("item_id,label\n1,no\n")
    (study.folder / "link.csv").symlink_to(outside)
    with pytest.raises(InputError, match="inside the release's folder"):
        study.load(gold={"path": path.format(absolute=outside)})


@pytest.mark.parametrize(
    ("change", "message"),
    [("create table mine as select 1", "mine"), ("create view mine as select 1", "mine"), ("alter table items add mine text", "items.mine"), ("create macro mine() as 1", "mine"),
     ("create schema s; create table s.items as select 1", "items"), ("update release set name = 'other'", "'other'"),
     ("drop table release", "not a labelaudit warehouse")],
)  # fmt: skip
def test_load_replaces_only_its_own_warehouse(study, change, message):
    path = study.gold(["no"]).load().path
    with duckdb.connect(path) as connection:
        connection.execute(change)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        study.load()
    assert path.read_bytes() == before


@pytest.fixture
def slow_load(study):
    """Start a load that is held at its last step by a long claim, over an earlier warehouse."""
    built = study.gold(["no"]).load()
    study.gold(["yes", "no"]).save(
        claims=[
            {
                "id": "slow",
                "printed": "1",
                "sql": "select count(*) from range(10000000000000) where hash(range) = 1",
            }
        ]
    )
    process = subprocess.Popen(
        [COMMAND, "load", study.folder, "--db", built.path],
        stderr=subprocess.PIPE,
        text=True,
        # A runner in the background ignores Ctrl-C, and its children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not list(study.folder.glob(".*/warehouse.duckdb")):
        assert process.poll() is None
        time.sleep(0.02)
    yield built, process
    process.kill()
    process.communicate()


@pytest.mark.parametrize(
    ("how", "delay"),
    [(signal.SIGKILL, 0), (signal.SIGINT, 0), (signal.SIGINT, 3), (signal.SIGTERM, 3)],
)
def test_a_stopped_load_leaves_the_earlier_warehouse_and_nothing_else(slow_load, how, delay):
    built, process = slow_load
    time.sleep(delay)
    assert one(built, "select count(*) from items") == 1
    process.send_signal(how)
    assert "Traceback" not in process.communicate(timeout=60)[1] and process.returncode != 0
    for _ in range(500):
        time.sleep(0.02 * bool(leftovers(built.path.parent)))
    assert leftovers(built.path.parent) == [] and one(built, "select count(*) from items") == 1


def test_a_full_disk_leaves_the_earlier_warehouse(study):
    built = study.gold(["no"]).load()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    command = [COMMAND, "load", study.gold(["yes", "no"]).save(), "--db", built.path]
    result = subprocess.run(command, preexec_fn=limit_files, capture_output=True, text=True)
    assert result.returncode == 2 and "Traceback" not in result.stderr
    assert one(built, "select count(*) from items") == 1 and leftovers(study.folder) == []


def test_two_loads_at_once_beside_a_reader(study):
    built = study.gold(["no"]).load()
    study.gold(["yes", "no"]).save()
    with duckdb.connect(built.path, read_only=True) as reader:
        loads = [
            subprocess.Popen([COMMAND, "load", study.folder, "--db", built.path]) for _ in range(2)
        ]
        assert [load.wait() for load in loads] == [0, 0]
        assert reader.execute("select count(*) from items").fetchone() == (1,)
    assert (
        one(labelaudit.open(built.path), "select count(*) from items") == 2
        and leftovers(study.folder) == []
    )


def test_the_remains_of_a_power_cut_are_swept(study):
    study.write(".study.duckdb.old.loading/lock", "locked")
    study.gold(["no"]).load()
    assert leftovers(study.folder) == []


def test_hostile_names_stay_text(study, cli, monkeypatch):
    names = [
        "=cmd|'/c x'!A1",
        "<script>alert(1)</script>",
        "\x1b[31m\x9b",
        "$x_1$ \\input{a} & 100%",
        "'); drop table items; -- {}",
    ]
    column, (no, yes) = names[4] + '"', names[:2]
    gold, marks = clean_rows()
    gold = [
        {
            "item_id": names[n % 5] + row["item_id"],
            column: names[n % 5],
            names[3]: yes if row["label"] == "yes" else no,
        }
        for n, row in enumerate(gold)
    ]
    marks = [
        {"item_id": row["item_id"], "annotator": who, names[3]: yes if n % (k + 2) else no}
        for n, row in enumerate(gold)
        for k, who in enumerate(names)
    ]
    study.add("gold", gold, slices=[column]).add("annotations", marks)
    study.save(
        title=names[1],
        tasks=[{"name": names[3], "labels": [no, yes], "positive": yes}],
        licences=[{"licence": names[2], "place": names[1]}],
    )
    audit = cli("audit", study.folder, "--html", "page.html")
    printed = {
        f: cli("report", "bias", "--by", column, "--format", f).out
        for f in ("table", "csv", "json", "markdown", "latex")
    }
    findings = cli("validate", "--junit", "out.xml").out
    page = Path("page.html").read_text()
    assert audit.status == 0 and not {"\x1b", "\x9b"} & set(
        "".join([audit.out, findings, page, *printed.values()])
    )
    assert {row["annotator"] for row in json.loads(printed["json"])} == set(names)
    assert not any(
        cell.startswith("=") for row in csv.reader(io.StringIO(printed["csv"])) for cell in row
    )
    assert "<script" not in printed["markdown"] + page and "&lt;script" in page
    assert "\\input" not in printed["latex"] and "100\\%" in printed["latex"]
    assert ElementTree.parse("out.xml").getroot().get("errors") == "0"


def test_a_strangers_link_is_not_written_through(study, cli, monkeypatch, tmp_path):
    monkeypatch.chdir(study.gold(["no"]).save())
    Path("study.duckdb").symlink_to(tmp_path / "elsewhere")
    assert cli("load", ".").status == 0 and not (tmp_path / "elsewhere").exists()


def test_a_page_replaces_only_a_page_of_ours(cli):
    Path("index.html").write_text("<!doctype html><p>mine")
    assert [
        cli("audit", "example", "--html", name).status
        for name in ("index.html", "a.html", "a.html", "example.duckdb")
    ] == [2, 0, 0, 2]


def test_gated_text_takes_the_place_of_a_placeholder(study):
    study.add("gold", "item_id,label,text\n1,no,[removed]\n2,no,open\n", text="text")
    gated = study.write("gated.csv", "item_id,text\n1,secret\n2,open\n")
    built = labelaudit.load(study.save(), gated_text=gated)
    assert one(built, "select (n_public, n_gated) from text_coverage") == (1, 1)
