"""The same SQL on two real Spark executors. Set LABELAUDIT_TEST_SPARK=1 to run these."""

import os
import random
import subprocess
import sys

import labelaudit
import pandas as pd
import pytest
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
    "scale_shifts",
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
        query = f"from {view}" + " order by confidence" * (view == "confidence_accuracy")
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
from labelaudit.engine.spark import cluster
from labelaudit.loaders.sources.release import open_release
session = cluster.start_session("local[2]")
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
