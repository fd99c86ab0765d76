"""Great Expectations decides the verdicts, and gives the same ones from the exported suites."""

import gzip
import json
import logging
import re
import shutil
from pathlib import Path

import labelaudit
import pandas as pd
import pytest
from labelaudit.checks.definitions import built_in_checks
from labelaudit.checks.expectations import library
from studies import BINARY, ROOT, failures

pytestmark = pytest.mark.filterwarnings("ignore:Left out")
FILE_CHECKS = {
    "keys.keys_present", "keys.unique_items", "keys.unique_ratings",
    "schema.vocabulary", "schema.prediction_vocabulary", "schema.gold_complete",
}  # fmt: skip


def read(path):
    return json.loads(Path(path).read_text())


def plain_failures(folder):
    """The checks that Great Expectations alone fails on the release's files, with severities."""
    gx, failed = library(), set()
    asset = gx.get_context(mode="ephemeral").data_sources.add_pandas("p").add_dataframe_asset("a")
    whole = asset.add_batch_definition_whole_dataframe("all")
    for written in map(read, Path("out/suites").glob("files.*")):
        how = written["meta"]["read"]
        frame = getattr(pd, how["pandas"])(folder / written["meta"]["file"], **how["options"])
        results = whole.get_batch({"dataframe": frame}).validate(gx.ExpectationSuite(**written))
        assert len(results.results) == len(written["expectations"])
        for one in results.results:
            assert one.exception_info.get("raised_exception") is False, one.exception_info
            if not one.success:
                failed.add((one.expectation.meta["check"], one.expectation.severity.value))
    return failed


def assert_same_verdicts(study, *expected):
    found = study.load().validate(export_suites="out")
    ours = {
        (f"{f.suite}.{f.check}", f.severity.replace("error", "critical"))
        for f in found[found.status == "fail"].itertuples()
        if f"{f.suite}.{f.check}" in FILE_CHECKS
    }
    assert plain_failures(study.folder) == ours
    assert {check.split(".")[1] for check, _ in ours} == set(expected)


@pytest.mark.parametrize(
    ("section", "row", "check"),
    [
        ("gold", "", None),
        ("gold", ",yes", "keys_present"),
        ("gold", "1,no", "unique_items"),
        ("gold", "7,maybe", "vocabulary"),
        ("gold", '7,"[""yes"", ""no""]"', "vocabulary"),
        ("gold", "7, ", "gold_complete"),
        ("gold", "7,na", "gold_complete"),
        ("annotations", "1,,yes", "keys_present"),
        ("annotations", "1,A,no", "unique_ratings"),
        ("annotations", "2,B,2", "vocabulary"),
        ("predictions", "2,S,yes", "unique_ratings"),
        ("predictions", "2,T,unsure", "prediction_vocabulary"),
    ],
)
def test_long_files_with_their_own_names_and_spellings(study, section, row, check):
    files = {
        "gold": "id,gold_label \n1,YES\n2, no\nNA,['yes']\n01,no\n",
        "annotations": "ID,Worker,my label\n1,A,1.0\n2,A,0\n1,B,N/A\n1,B,yes\n2,A,\n01,A,unsure\n",
        "predictions": "id,model,label\n1,S,Yes\n2,S,\n2,S,no\n",
    }
    files[section] += row + "\n"
    study.manifest["tasks"] = [BINARY | {"annotators_may_use": ["unsure"]}]
    study.add("gold", files["gold"], item="id", columns={"label": "gold_label"}, missing=["NA"])
    study.add(
        "annotations", files["annotations"], annotator="worker", columns={"label": "my label"},
        map={"1": "yes", "0": "no"}, missing=["n/a", "N/A"],
    )  # fmt: skip
    study.add("predictions", files["predictions"])
    assert_same_verdicts(study, *filter(None, [check]))
    assert len(list(Path("out/suites").glob("files.*"))) == 3


@pytest.mark.parametrize(
    ("row", "checks"),
    [("", []), ("d;1;no;", ["unique_items", "unique_ratings"]), ("e;2;no;x", ["vocabulary"])],
)
def test_a_wide_file_with_a_composite_key(study, row, checks):
    content = f"doc;turn;A;B\nd;1;yes;no\nd;2;;no\ne;1;no;no\ne;;no;yes\n{row}\n"
    study.add("annotations", content, item=["doc", "turn"], annotators=["A", "B"])
    assert_same_verdicts(study, *checks)


@pytest.mark.parametrize("name", ["gold.parquet", "gold.jsonl", "gold.tsv"])
@pytest.mark.parametrize(
    ("last", "checks"), [(1, []), (None, ["gold_complete"]), (3, ["vocabulary"])]
)
def test_typed_files(study, name, last, checks):
    frame = pd.DataFrame({"item_id": [1, 2, 3, 4], "label": [-1, 0.5, 10, last]})
    study.scale(["-1", "0.5", "1", "10"]).add("gold", "", path=name)
    if name.endswith("parquet"):
        frame.to_parquet(study.folder / name)
    elif name.endswith("jsonl"):
        frame.to_json(study.folder / name, orient="records", lines=True)
    else:
        frame.to_csv(study.folder / name, sep="\t", index=False, float_format="%.6e")
    assert_same_verdicts(study, *checks)


def test_the_design_lowers_or_lifts_an_expectation(study):
    study.gold(["yes", ""]).add("annotations", "item_id,annotator,label\n0,A,no\n0,A,yes\n")
    study.manifest["design"] = {"repeated_ratings": True, "partial_gold": True}
    assert_same_verdicts(study, "unique_ratings")
    assert plain_failures(study.folder) == {("keys.unique_ratings", "info")}


def test_one_fault_in_two_files_is_two_findings(study):
    study.gold(["yes", "no"])
    for name in ("a.csv", "b.csv"):
        study.add("predictions", f"item_id,system,label\n0,{name},no\n1,,no\n", path=name)
    assert len(failures(study.load(), "keys_present")) == 2


@pytest.mark.parametrize(
    ("content", "keys", "task", "why"),
    [
        ("item_id,label\n1,yes\n,\n", {}, {}, "blank or repeated rows"),
        ("item_id,label\n1,yes\nitem_id,label\n", {}, {}, "blank or repeated rows"),
        ("A title\nitem_id,label\n1,yes\n", {}, {}, "regular UTF-8 table"),
        ("item_id,label,ok\n1,yes,y\n1,x,n\n", {"skip": {"ok": "n"}}, {}, "`skip`"),
        ('{"a": {"id": 1}, "label": "no"}\n', {"item": "a.id", "path": "g.jsonl"}, {}, "plain column"),
        ("item_id,label\n1,yes;no\n", {}, {"multi": True}, "hold several"),
        ("item_id,label,yes,no\n1,x,1,0\n", {}, {"one_hot": "{label}"}, "plain column"),
    ],
)  # fmt: skip
def test_what_columns_cannot_express_is_left_out_and_said(study, content, keys, task, why):
    study.scale(["no", "yes"], **task).add("gold", content, **keys)
    with pytest.warns(UserWarning, match=why):
        assert_same_verdicts(study)


def test_exported_suites_load_and_run_again_with_the_same_verdicts(example):
    found = example.validate(export_suites="out")
    results = sorted(Path("out/results").iterdir())
    suites = [Path("out/suites", path.name) for path in results]
    again = example.validate(checks=suites)
    again = again[again.suite == "custom"]
    ours = found[found.status == "fail"]
    assert set(again.status) == {"pass", "fail"}
    assert {(f.check, f.severity) for f in again[again.status == "fail"].itertuples()} == {
        (f"{f.suite}.{f.check}", f.severity) for f in ours.itertuples()
    }
    for suite, result in zip(map(read, suites), map(read, results), strict=True):
        assert len(library().ExpectationSuite(**suite).expectations) == len(result["results"])
        loaded = library().core.ExpectationSuiteValidationResult(**result)
        assert loaded.success == (suite["name"] not in set(ours.suite + "." + ours.check))


def test_the_expectation_decides(study, monkeypatch):
    built = study.gold(["yes", "no", ""]).load()
    assert len(failures(built, "gold_complete")) == 1
    lenient = 'expect_column_values_to_not_be_null {"column": "key"}'
    monkeypatch.setitem(built_in_checks()["schema.gold_complete"].keys, "Expect", lenient)
    assert failures(built, "gold_complete") == []


def test_no_text_is_exported(study):
    def expect(kind, **kwargs):
        return {"type": f"expect_column_{kind}", "kwargs": {"column": "text", **kwargs}}

    study.write("suite.json", json.dumps({"expectations": [
        expect("values_to_be_in_set", value_set=["x"], result_format="COMPLETE"),
        expect("distinct_values_to_be_in_set", value_set=["x"]),
        expect("mean_to_be_between", min_value=0),
    ]}))  # fmt: skip
    study.add("gold", "item_id,text,label\n1,zq open,yes\n2,,zq stray\n", text="text")
    study.save(checks=[
        {"name": "../Open", "sql": "from items", "suite": "suite.json"},
        {"name": "..:open", "sql": "from gated_texts", "suite": "suite.json"},
    ])  # fmt: skip
    Path("gated.csv").write_text("item_id,text\n2,zq gated\n")
    labelaudit.load(study.folder, gated_text="gated.csv").validate(export_suites="out")
    assert len(list(Path("out/results").glob("custom.*"))) == 2
    assert [path for path in Path("out").rglob("*.json") if "zq" in path.read_text()] == []


def test_an_export_replaces_only_an_export(study, cli):
    study.gold(["yes", "no"]).rated(A=["yes", "no"]).load(db="a.duckdb")
    assert cli("validate", "--export-suites", "out").status == 0
    shutil.copy("out/suites/keys.known_items.json", "out/suites/mine.json")
    del study.manifest["annotations"]
    study.load(db="a.duckdb")
    assert cli("validate", "--export-suites", "out").status == 0
    assert Path("out/suites/mine.json").exists()
    assert not Path("out/results/keys.known_items.json").exists()
    Path("out/suites/keys.unique_items.json").write_text("{}")
    result = cli("validate", "--export-suites", "out")
    assert result.status == 2 and "not written by labelaudit" in result.err
    assert read("out/suites/keys.unique_items.json") == {}
    assert cli("validate", "--export-suites", "a.duckdb").status == 2


def test_an_older_warehouse_exports_what_it_can(cli):
    stored = (ROOT / "tests/stored/example-1.duckdb.gz").read_bytes()
    Path("example.duckdb").write_bytes(gzip.decompress(stored))
    assert "load it again" in cli("validate", "--export-suites", "out").err
    assert read("out/results/schema.vocabulary.json")["success"]


@pytest.mark.parametrize(
    ("own", "status", "severity"),
    [("critical", "fail", "error"), ("info", "fail", "info"), (None, "fail", "warning"), ("dire", "crashed", "warning")],
)  # fmt: skip
def test_an_expectations_own_severity_decides(study, own, status, severity):
    expectation = {"type": "expect_column_values_to_be_null", "kwargs": {"column": "label"}}
    study.write("s.json", json.dumps({"expectations": [expectation | {"severity": own}]}))
    check = {"name": "own", "sql": "from items", "suite": "s.json", "severity": "warning"}
    found = study.gold(["yes"]).load(checks=[check]).validate()
    assert found[found.check == "own"][["status", "severity"]].to_numpy().tolist() == [[status, severity]]  # fmt: skip


def test_the_librarys_logger_is_left_as_it_was(example, caplog):
    with caplog.at_level(logging.DEBUG, "great_expectations"):
        example.validate()
        assert logging.getLogger("great_expectations").level == logging.DEBUG


def test_the_documented_example_runs(example, capsys):
    example.validate(export_suites="DIR")
    shutil.copy(ROOT / "releases/example/gold.csv", ".")
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/checks.md").read_text(), re.S)[0], {})
    assert capsys.readouterr().out == "True\n"
