import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from labelaudit.reports.definitions import REPORTS
from studies import COMMAND


def test_the_installed_command_audits_the_example():
    audit = subprocess.run(
        [COMMAND, "audit", "example"], capture_output=True, text=True, check=True
    )
    lines = audit.stdout.splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 80 and lines[3].startswith("ERROR")
    for planted in (
        "130 is printed",
        "sim-tuned",
        "sim-small",
        "sim_c drifts",
        "49.0% in batch=batch2",
        "syn_004",
        "licences conflict",
    ):
        assert planted in " ".join(audit.stdout.split())
    assert subprocess.run([COMMAND, "validate"], capture_output=True).returncode == 1


@pytest.mark.parametrize("words", [["report", "pairs"], ["sql", "from base_rates"]])
def test_reading_imports_nothing_heavy(example, words):
    command = [sys.executable, "-X", "importtime", "-m", "labelaudit", *words, "--db", example.path]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(
            command, capture_output=True, text=True, check=True
        ).stderr.splitlines()
    }
    assert "duckdb" in imported and not imported & {
        "pandas",
        "great_expectations",
        "numpy",
        "sqlglot",
    }


@pytest.mark.parametrize("name", REPORTS)
def test_each_report_fits_and_its_sql_gives_its_rows(example, cli, monkeypatch, name):
    monkeypatch.setenv("LABELAUDIT_DB", str(example.path))
    table = cli("report", name)
    assert table.status == 0 and max(map(len, table.out.splitlines())) <= 80
    query = cli("report", name, "--show-sql").out
    assert cli("sql", query, "--format", "markdown") == cli("report", name, "--format", "markdown")


def test_formats(example, cli):
    def printed(output):
        return cli(
            "sql",
            "select 1 / 3 as a_b, null as n, 'nan'::double as x",
            "--db",
            example.path,
            "--format",
            output,
        ).out

    assert json.loads(printed("json")) == [{"a_b": 1 / 3, "n": None, "x": None}]
    assert printed("csv") == "a_b,n,x\n0.3333333333333333,,nan\n"
    assert printed("markdown").startswith("| a_b | n | x |\n| --- | --- | --- |\n| 0.333 |")
    assert "a\\_b & n & x \\\\" in printed("latex")
    assert cli("sql", "from items where false", "--db", example.path, "--format", "json").json == []


def test_a_long_table_says_how_much_more_there_is(example, cli):
    assert "and 250 more rows" in cli("sql", "select item_id from items", "--db", example.path).out
    assert len(cli("sql", "from items", "--db", example.path, "--format", "json").json) == 300


def test_many_pairs_show_the_same_first_rows(study, cli):
    built = study.rated(
        **{f"r{n:02}": ["yes", "no", ["yes", "no"][n % 2]] for n in range(60)}
    ).load()
    lines = cli("report", "pairs", "--db", built.path).out.splitlines()
    first = built.report("pairs").head(50)
    assert [line.split()[:2] for line in lines[4:-1]] == first[
        ["annotator_a", "annotator_b"]
    ].to_numpy().tolist()
    assert "1,720 more rows" in lines[-1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sql", "from base_rate"], "Did you mean 'base_rates'"),
        (["sql", "select rat from base_rates"], '"rate"'),
        (["sql", "select 1; select 2"], "exactly one"),
        (["report", "baseline"], "Did you mean 'baselines'"),
        (["report", "baselines", "--by", "bacth"], "Did you mean 'batch'"),
        (["report", "claims", "--by", "batch"], "does not apply"),
    ],
)
def test_typos(example, cli, words, message):
    result = cli(*words, "--db", example.path)
    assert result.status == 2 and message in result.err


def test_views_and_columns_are_listed(example, cli):
    assert "pair_agreement" in cli("sql", "--list", "--db", example.path).out
    assert {"column": "rate", "type": "double", "comment": "n_label / n_items"} in cli(
        "sql", "--list", "base_rates", "--db", example.path, "--format", "json"
    ).json


def test_choosing_the_warehouse(example, cli):
    assert "no warehouse here" in cli("report", "bias").err
    Path("a.duckdb").write_bytes(example.path.read_bytes())
    assert cli("report", "bias").status == 0
    Path("b.duckdb").write_text("item_id,label\n")
    assert "choose with --db" in cli("report", "bias").err
    assert cli("report", "bias", "--db", "b.duckdb") == (
        2,
        "",
        "Error: b.duckdb is not a labelaudit warehouse\n",
    )


def test_predictions_from_the_command_line(study, cli):
    Path("my_model.csv").write_text("item_id,label\n0,yes\n1,yes\n")
    assert (
        cli("load", study.gold(["yes", "no"]).save(), "--predictions", "my_model.csv").status == 0
    )
    assert [
        (row["system"], row["accuracy"]) for row in cli("report", "scores", "--format", "json").json
    ] == [("my_model", 0.5)]


def test_accepted_findings_gate_the_next_version(study, cli):
    size = {"id": "size", "printed": "5", "view": "slices", "column": "n_items"}

    def gate(n_items, claims, *words):
        built = study.gold(["yes", "no"] * n_items).load(claims=claims)
        return cli("validate", "--db", built.path, "--accepted", "ok.toml", *words)

    assert gate(1, [size], "--accept", "the paper is older").status == 0
    assert "the paper is older" in gate(1, [size]).out
    assert gate(1, [size, size | {"id": "new"}]).status == 1
    moved = gate(2, [size])
    assert moved.status == 1 and "moved from the accepted" in " ".join(moved.out.split())
    accepted = Path("ok.toml")
    accepted.write_text(accepted.read_text().replace("tolerance = 0.0", "tolerance = 2"))
    assert gate(2, [size]).status == 0
    for claims in ([], [{"id": "size", "printed": "5"}]):
        skipped = gate(1, claims)
        assert skipped.status == 1 and "used to run" in skipped.out
    accepted.write_text(accepted.read_text().replace("the paper is older", " "))
    assert "reason" in gate(1, [size]).err


def test_fail_on_and_junit(study, cli):
    built = study.gold(["yes", "no"] * 10).load(licences=[{"licence": "none"}])
    assert cli("validate", "--db", built.path).status == 0
    assert (
        cli("validate", "--db", built.path, "--fail-on", "warning", "--junit", "out.xml").status
        == 1
    )
    root = ElementTree.parse("out.xml").getroot()
    assert (
        root.get("failures") == "1"
        and root.find(".//failure/..").get("name") == "licence.licence:data/open"
    )
    assert "not replaced" in cli("validate", "--db", built.path, "--junit", built.path).err


def test_own_checks_and_suites(study, cli):
    suite = {"expectations": [
        {"type": "expect_column_values_to_be_between", "kwargs": {"column": "rate", "max_value": 0.6}},
        {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": "rate"}},
    ]}  # fmt: skip
    study.write("suite.json", json.dumps(suite))
    checks = [
        {"name": "none", "sql": "from items where false"},
        {"name": "balance", "sql": "from base_rates", "suite": "suite.json"},
    ]
    built = study.gold(["yes", "no", "no"]).load(checks=checks)
    Path("mine.sql").write_text("select item_id from items where label = 'yes';")
    result = cli("validate", "--db", built.path, "--check", "mine.sql", "--format", "json")
    own = [
        (row["check"], row["status"], row["found"])
        for row in result.json
        if row["suite"] == "custom"
    ]
    assert result.status == 1
    assert own == [
        ("balance", "fail", "1 unexpected"),
        ("mine", "fail", "1 row, such as 0"),
        ("none", "pass", "0 rows"),
        ("balance", "pass", "0 unexpected"),
    ]
    suite["expectations"][0]["kwargs"]["column"] = "nope"
    Path("broken.json").write_text(json.dumps(suite | {"meta": {"sql": "from base_rates"}}))
    assert cli("validate", "--db", built.path, "--check", "broken.json").status == 2


def test_an_accepted_count_on_other_rows_fails(study, cli):
    for labels, words, status in [("yes no ?", ["--accept", "known"], 0), ("? no yes", [], 1)]:
        built = study.gold(labels.split()).load()
        assert cli("validate", "--db", built.path, "--accepted", "ok.toml", *words).status == status


def test_a_report_says_what_the_release_lacks(study, cli):
    built = study.add("annotations", "item_id,y,n\n1,2,1\n", counts={"yes": "y", "no": "n"}).load()
    assert "annotator ids" in cli("report", "bias", "--db", built.path).err
    assert "--predictions" in cli("report", "scores", "--db", built.path).err
    assert cli("report", "agreement", "--db", built.path).err == ""
