"""The warehouse as a file: for other clients, and for later releases of labelaudit."""

import hashlib
import os
import subprocess
import sys

import pytest
from make_example import make_example
from studies import ROOT, one, rows

EXAMPLE = ROOT / "releases/example"


def test_everything_has_a_comment(example):
    assert rows(example, """
        select name from (
            select database_name, table_name as name, comment from duckdb_tables()
            union all select database_name, view_name, comment from duckdb_views()
            union all select database_name, table_name || '.' || column_name, comment from duckdb_columns()
        ) where database_name = 'warehouse' and coalesce(comment, '') = ''""") == []  # fmt: skip


def test_inputs_are_recorded(example):
    content = (EXAMPLE / "gold.csv").read_bytes()
    assert one(example, "select (n_bytes, sha256) from inputs where name = 'gold.csv'") == (
        len(content),
        hashlib.sha256(content).hexdigest(),
    )


def test_no_view_gives_nan_or_infinity(study):
    study.gold(["no", "no"]).rated(A=["no", "no"], B=["no"]).add(
        "predictions", "item_id,label\n0,no\n"
    )
    built = study.add("results", "system,f1\nS,0.0\n").load(analyse=True)
    columns = rows(
        built,
        "select table_name, column_name from duckdb_columns() where data_type = 'DOUBLE' and not internal",
    )
    union = " union all ".join(
        f"""select '{t}.{c}' from {t} where not isfinite("{c}")"""
        for t, c in (row.values() for row in columns)
    )
    assert len(columns) > 100 and rows(built, union) == []


@pytest.mark.parametrize("client", ["current", "old"])
def test_a_plain_client_reads_every_view(example, client):
    folder = os.environ.get("LABELAUDIT_TEST_OLD_CLIENT") if client == "old" else "."
    if not folder:
        pytest.skip("set LABELAUDIT_TEST_OLD_CLIENT to a folder that holds an older duckdb")
    program = f"""
import duckdb
db = duckdb.connect({str(example.path)!r}, read_only=True, config={{"autoinstall_known_extensions": False}})
for (name,) in db.execute("select name from relations where topic != 'macros'").fetchall():
    db.execute(f"from {{name}}").fetchall()
print(db.execute("select value from agreement where slice = 'all' and coefficient = 'conger_kappa'").fetchall()[0][0])"""
    printed = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | {"PYTHONPATH": folder},
        capture_output=True,
        text=True,
        check=True,
    )
    assert float(printed.stdout) == pytest.approx(
        one(
            example,
            "select value from agreement where slice = 'all' and coefficient = 'conger_kappa'",
        )
    )


def test_the_example_is_what_its_generator_writes(tmp_path):
    make_example(tmp_path)
    written = list(tmp_path.glob("*.csv"))
    assert len(written) == 4 and all(
        path.read_bytes() == (EXAMPLE / path.name).read_bytes() for path in written
    )
