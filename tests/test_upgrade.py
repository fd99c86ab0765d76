"""A stored warehouse is read with today's views, checks and defaults, and never written to."""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import labelaudit
import pytest
from labelaudit.reports.definitions import REPORTS
from labelaudit.warehouse.catalog import catalog, kept
from studies import ROOT, keyed, one, rows

STORED = ROOT / "tests/stored"
EXAMPLE = ROOT / "releases/example"
RELOAD = ("load", STORED / "manifest-1.toml", "--data", EXAMPLE, "--analyse")


@pytest.fixture
def stored():
    Path("example.duckdb").write_bytes(
        gzip.decompress((STORED / "example-1.duckdb.gz").read_bytes())
    )
    return labelaudit.open()


@pytest.fixture
def later(tmp_path):
    """Run a copy of labelaudit whose SQL has moved on."""
    home = tmp_path / "later/labelaudit"
    shutil.copytree(ROOT, home, ignore=shutil.ignore_patterns(".*", "tests", "docs", "__pycache__"))

    def change(name, old, new):
        text = (home / name).read_text()
        assert old in text
        (home / name).write_text(text.replace(old, new))

    def check(name, query, expect="<= 0"):
        (home / f"checks/sql/labels/{name}.sql").write_text(
            f"-- New.\n-- Severity: warning\n-- Expect: {expect}\n-- See: sql\n-- Rank: 99\n"
            f"select 'k' as key, n as value, '' as expected, '' as found, 'New.' as message from ({query})"
        )

    change(
        "sql/statistics/labels/base_rates.sql",
        "    c.task, c.dimension, c.slice, c.label, c.n_items,",
        "    c.task, c.dimension, c.slice, c.label, c.n_items + 30 as n_items,",
    )
    change(
        "sql/staging/manifest/settings.sql",
        "0.667) as min_alpha,",
        "0.01) as min_alpha, 5 as max_new,",
    )
    (home / "sql/statistics/labels/new_view.sql").write_text(
        "-- New?\n-- Row: one.\nselect count(*) as n from tasks, raters"
    )
    (home / "sql/counts/new_counts.sql").write_text(
        "-- New?\n-- Row: one.\nselect count(*) as n from answers"
    )
    (home / "sql/statistics/labels/new_rates.sql").write_text(
        "-- New?\n-- Row: one.\nselect n.n from tasks, new_counts as n"
    )
    check("on_view", "from new_view", "<= max_new")
    check("on_table", "from new_rates")

    def run(*words):
        command = [sys.executable, "-m", "labelaudit", *map(str, words)]
        return subprocess.run(
            command,
            env=os.environ | {"PYTHONPATH": str(home.parent)},
            capture_output=True,
            text=True,
        )

    return run


def test_format_1_opens_whole(stored, cli):
    before = stored.path.read_bytes()
    assert one(stored, "select format_version from release") == 1
    assert [name for name in REPORTS if cli("report", name).status] == ["ledger"]
    assert "load it again" in cli("report", "ledger").err
    assert keyed(stored, "select label, n_label from base_rates where slice = 'all'") == {
        "no": 232,
        "yes": 68,
    }
    assert one(stored, "select max(rowid) from items") == 299
    assert (
        "mcc" in cli("sql", "--list", "--format", "csv").out
        and "Matthews" in cli("sql", "--list", "system_scores").out
    )
    assert cli("validate").status == 1
    assert (
        cli("validate", "--accepted", STORED / "accepted-1.toml", "--fail-on", "info").status == 0
    )
    assert cli(*RELOAD, "--db", "new.db").status == 0
    assert (
        cli(
            "validate",
            "--db",
            "new.db",
            "--accepted",
            STORED / "accepted-1.toml",
            "--fail-on",
            "info",
        ).status
        == 0
    )
    assert (
        cli("diff", "example.duckdb", "new.db").out
        == cli("diff", "new.db", "example.duckdb").out
        == "Nothing changed.\n"
    )
    assert stored.path.read_bytes() == before and not list(Path().glob("*.wal"))


def test_format_1_gives_every_statistic_as_a_new_load_does(stored, cli):
    cli(*RELOAD, "--db", "new.db")
    lacking = {
        row["name"] for row in rows(stored, "from relations where 'a later format' in needs")
    }
    names = [
        n for n, file in catalog().items() if file.layer == "statistics" and n in kept() - lacking
    ]
    assert len(names) > 50
    for name in kept() - lacking:
        assert (
            len(
                {
                    tuple(built.sql(f"from {name} limit 0"))
                    for built in (stored, labelaudit.open("new.db"))
                }
            )
            == 1
        ), name
    # A load settles these: format 1 kept boilerplate in its pairs, and did not count row order.
    for name in set(names) - {
        "text_overlaps",
        "near_duplicates",
        "order_counts",
        "feature_accuracy",
    }:
        query = f"select * from {name}"
        old, new = (
            built.sql(query).round(7).replace(-0.0, 0.0)
            for built in (stored, labelaudit.open("new.db"))
        )
        assert sorted(old.to_csv(index=False).splitlines()) == sorted(
            new.to_csv(index=False).splitlines()
        ), name


@pytest.mark.parametrize("version", ["format 1", "current"])
def test_a_later_labelaudit_applies_its_own_definitions(stored, later, cli, version):
    if version == "current":
        assert cli(*RELOAD).status == 0
    assert "330" in later("report", "base-rates").stdout
    result = later("validate", "--format", "csv")
    statuses = {line.split(",")[1]: line.split(",")[3] for line in result.stdout.splitlines()}
    # The claim of 130 items in a batch of 100 now matches, since the view adds 30.
    assert [statuses[name] for name in ("claims", "agreement", "on_view", "on_table")] == [
        "pass",
        "pass",
        "fail",
        "skipped",
    ]
    assert "load it again" in result.stdout
    lacking = later("sql", "select n from new_rates")
    assert lacking.returncode == 2 and "load it again" in lacking.stderr


def test_a_check_that_needs_a_later_format_is_no_change_in_the_same_files(stored, later):
    assert later(*RELOAD, "--db", "new.db").returncode == 0
    assert later("diff", "example.duckdb", "new.db").stdout == "Nothing changed.\n"


def test_another_reading_of_the_same_files_is_no_change(stored, later, cli, tmp_path):
    answers = tmp_path / "later/labelaudit/sql/staging/votes/answers.sql"
    answers.write_text(answers.read_text() + "where a.item_no != 0\n")
    assert later(*RELOAD, "--db", "new.db").returncode == 0
    result = cli("diff", "example.duckdb", "new.db", "--max", "labels_removed=0")
    assert (
        result.status == 0 and "removed " not in result.out and "different versions" in result.err
    )


def test_a_threshold_that_the_manifest_set_outlives_a_new_default(study, later):
    path = study.gold(["no"]).load(thresholds={"min_alpha": 0.667}).path
    assert "0.667" in later("sql", "select min_alpha from settings", "--db", path).stdout


def test_a_stale_view_is_not_read(example, cli):
    shutil.copy(example.path, "copy.duckdb")
    with duckdb.connect("copy.duckdb") as connection:
        connection.execute(
            "create or replace view floors as select 0 as floor; create table mine as select 7; create schema own; create table own.t as select 1"
        )
    assert cli(
        "sql", "select max(floor) > 0.5 as ok from floors, mine, own.t", "--format", "json"
    ).json == [{"ok": True}]


def test_load_replaces_an_older_file_and_not_a_newer_one(stored, cli):
    assert cli("load", "example").status == 0
    assert one(stored, "select format_version from release") == 2
    with duckdb.connect(stored.path) as connection:
        connection.execute("update release set format_version = 99")
    for result in (cli("report", "bias"), cli("load", "example")):
        assert result.status == 2 and "later labelaudit" in result.err
