"""The same SQL on two real Spark executors. Set LABELAUDIT_TEST_SPARK=1 to run these."""

import os
import random
import socket
import subprocess
import sys
from types import SimpleNamespace

import labelaudit
import pandas as pd
import pytest
from labelaudit.engine.spark.session import NEVER, checkpoints_to_storage
from labelaudit.warehouse.catalog import catalog
from studies import COMMAND, rows

needs_spark = pytest.mark.skipif(
    not os.environ.get("LABELAUDIT_TEST_SPARK"),
    reason="set LABELAUDIT_TEST_SPARK=1; needs Java and the spark extra",
)
CLUSTER = ["--engine", "spark", "--master", "local-cluster[2,1,1024]"]
VIEWS = [
    "base_rates", "baselines", "annotator_bias", "pair_agreement", "agreement", "lexicon_scores", "system_scores",
    "claim_results", "rebuilt_results", "faults", "text_coverage", "adjudication", "confidence_accuracy",
    "scale_shifts", "row_ledger",
]  # fmt: skip


def run(*words, **keys):
    return subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, **keys)


def assert_same(ours, theirs):
    def ordered(found):
        return sorted(
            found, key=lambda row: [str(v) for v in row.values() if not isinstance(v, float)]
        )

    assert len(ours) == len(theirs)
    for a, b in zip(ordered(ours), ordered(theirs), strict=True):
        assert a == pytest.approx(b, abs=1e-9)


def assert_engines_agree(*source):
    result = run("audit", *source, *CLUSTER, "--db", "spark.duckdb", "--html", "page.html")
    assert result.returncode == 0, result.stderr
    run("load", *source, "--db", "local.duckdb", check=True)
    spark, local = labelaudit.open("spark.duckdb"), labelaudit.open("local.duckdb")
    for view in VIEWS:
        # Rows on Spark have no line.
        query = {"faults": "select * exclude (place) from faults"}.get(
            view, f"from {view} order by all"
        )
        assert_same(rows(spark, query), rows(local, query))
    for name in (
        "items",
        "annotations",
        *(n for n, file in catalog().items() if file.is_internal and file.build == "stored"),
    ):
        assert rows(spark, f"from {name}") == []
    return spark, local


def dirty_release(study):
    rng, labels = random.Random(3), ["low", "mid", "high", "top"]
    gold = [
        {"item_id": f"i{n}", "part": rng.choice(["x", "X ", "y", None]), "label": rng.choice(labels[:3]),
         "text": rng.choice(["Café au lait!", "c++ \\d ${x}", "décafé", None])}
        for n in range(300)
    ]  # fmt: skip
    marks = [
        {
            "item_id": row["item_id"],
            "annotator": who,
            "at": n,
            "label": rng.choice([row["label"].upper(), row["label"], rng.choice(labels), "", "?"]),
        }
        for n, row in enumerate([*gold, {"item_id": "ghost", "label": "top"}])
        for who in rng.sample(["A", "b", "C'", "d\\"], rng.randint(1, 4))
    ]
    marks += [
        {"item_id": "i0", "annotator": "Z", "at": at, "label": label}
        for at, label in [(10, "top"), (9, "low")]
    ]
    said = [
        {"item_id": row["item_id"], "system": s, "label": rng.choice([*labels, "junk"])}
        for row in gold[20:]
        for s in "ST"
    ]
    study.scale(labels, "ordinal").add(
        "gold", pd.DataFrame(gold).to_parquet(), "gold.parquet", text="text", slices=["part"]
    )
    study.add("annotations", marks, order="at").add("predictions", said)
    return study.save(lexicons=[{"name": "l", "terms": ["café", "c++", "au la*", "${x}"]}])


@needs_spark
def test_mh_stigma(real_data):
    spark, _ = assert_engines_agree("mh-stigma", "--data", real_data / "mh_stigma")
    statuses = spark.validate().groupby("check").status.first()
    assert (
        statuses[["spans", "shortcuts", "duplicates", "claims", "taxonomy"]].tolist()
        == ["skipped"] * 3 + ["fail"] * 2
    )
    assert "stayed in the cluster" in run("report", "disagreements", "--db", spark.path).stderr


@needs_spark
def test_a_multi_class_release_with_missing_ratings(study):
    assert_engines_agree(dirty_release(study))


@needs_spark
def test_float_ids_and_latin_1_through_spark_connect(study, tmp_path):
    """The server has storage for checkpoints, so no result is left on an executor."""
    labels, ids = ["sí", "no"], [10_000_001, 10_000_002, 123_456_789_012]
    gold = "".join(f"{item},{labels[n % 2]}\n" for n, item in enumerate(ids))
    study.scale(labels).add(
        "gold", f"Item Id,label\n{gold},\n".encode("latin-1"), encoding="latin-1"
    )
    marks = pd.DataFrame({"item_id": [*map(float, ids), None], "annotator": "A", "label": "sí"})
    local = study.add("annotations", marks.to_parquet(), "a.parquet").load()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin", "spark.master": "local[2]", "spark.ui.enabled": "false",
        "spark.connect.grpc.binding.address": "127.0.0.1", "spark.connect.grpc.binding.port": str(port),
        "spark.driver.host": "127.0.0.1", "spark.sql.shuffle.partitions": "2", "spark.checkpoint.dir": str(tmp_path / "checkpoints"),
    }  # fmt: skip
    program = f"from pyspark.sql import SparkSession as S; s = S.builder.config(map={settings}).getOrCreate(); print('up', flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        [sys.executable, "-c", program], env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"}, **pipes
    ) as server:
        assert server.stdout.readline() == b"up\n"
        result = run(
            "load", study.folder, "--engine", "spark", "--master", f"sc://127.0.0.1:{port}"
        )
        assert result.returncode == 0, result.stderr
        assert list((tmp_path / "checkpoints").rglob("part-*"))
    for view in ("annotator_bias", "row_ledger"):
        assert_same(
            rows(labelaudit.open("study.duckdb"), f"from {view}"), rows(local, f"from {view}")
        )
    assert {row["n_items"] for row in rows(local, "from annotator_bias")} == {3}


def test_executors_that_may_be_let_go_hold_no_results():
    def session(**settings):
        return SimpleNamespace(
            conf={f"spark.dynamicAllocation.{key}": value for key, value in settings.items()}
        )

    assert not checkpoints_to_storage(session(enabled="true", cachedExecutorIdleTimeout=NEVER))
    with pytest.raises(labelaudit.InputError, match="spark.checkpoint.dir"):
        checkpoints_to_storage(session(enabled="true", cachedExecutorIdleTimeout="60s"))


@needs_spark
def test_conflicting_repeats_need_an_order(study):
    result = run(
        "load",
        study.add("annotations", "item_id,annotator,label\n1,A,no\n1,A,yes\n").save(),
        "--engine",
        "spark",
        "--master",
        "local[1]",
    )
    assert result.returncode == 2 and "`order` column" in result.stderr


@needs_spark
def test_the_printed_script_runs_on_catalog_tables(study, tmp_path):
    import json

    folder = dirty_release(study)
    local = labelaudit.load(folder)
    study.manifest["gold"] |= {"path": "default.gold", "format": "table"}
    (tmp_path / "script.sql").write_text(run("spark-sql", study.save(), check=True).stdout)
    program = f"""
import json
from pathlib import Path
from labelaudit.engine import pipeline
from labelaudit.engine.spark.session import start_session
from labelaudit.loaders.sources.release import open_release
session = start_session("local[2]")
session.read.parquet({str(folder / "gold.parquet")!r}).write.saveAsTable("gold")
for statement in Path("script.sql").read_text().rstrip(";\\n").split(";\\n\\n"):
    session.sql(statement)
Path("views.json").write_text(json.dumps({{view: [row.asDict() for row in session.table(view).collect()] for view in {VIEWS[:7]}}}))
for table in session.catalog.listTables():
    session.catalog.dropTempView(table.name)
pipeline.load(open_release({str(folder)!r}), Path("table.duckdb"), pipeline.Options(engine="spark"))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    for view, found in json.loads((tmp_path / "views.json").read_text()).items():
        assert_same(found, rows(local, f"from {view}"))
        assert_same(rows(labelaudit.open("table.duckdb"), f"from {view}"), found)


def test_without_java_or_the_extra_the_error_says_what_to_install():
    result = run("load", "example", "--engine", "spark", env={"PATH": ""})
    assert result.returncode == 2 and ("Java 17" in result.stderr or '".[spark]"' in result.stderr)


def test_the_script_reads_only_the_columns_that_the_manifest_states(cli):
    result = cli("spark-sql", "example")
    assert result.status == 0 and "`label`" in result.out and "y_pred" not in result.out
