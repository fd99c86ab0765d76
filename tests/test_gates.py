"""No gate passes wrongly: accepted findings, stale files, edited warehouses and exit statuses."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import labelaudit
import pandas as pd
import pytest
from labelaudit.checks import freshness
from labelaudit.engine import edits
from labelaudit.errors import InputError
from labelaudit.warehouse.sessions import limit_memory
from ruamel.yaml import YAML
from studies import BINARY, COMMAND, ROOT, clean_rows, one

BALANCED = ["yes", "no"] * 15


def under_the_floor(study, name):
    study.manifest.pop("results", None)
    table = "system,f1\n" + "".join(f"weak {n},0.1{n}\n" for n in range(5)) + f"{name},0.40\n"
    return study.gold(BALANCED).add("results", table).load()


def duplicated(study, name):
    gold = clean_rows(n_items=60)[0]
    gold[-1] |= {"item_id": name, "text": gold[0]["text"], "label": gold[0]["label"]}
    return study.add("gold", gold, text="text").load(analyse=True)


def strays(n_before):
    def build(study, name):
        faulty = "".join(f"{n},?\n" for n in range(n_before))
        return study.add("gold", f"item_id,label\na,yes\nb,no\n{faulty}{name},?\n").load()

    return build


def own_check(**keys):
    def build(study, name):
        suite = {"type": "expect_column_values_to_be_null", "kwargs": {"column": "remark"}}
        study.write("suite.json", json.dumps({"expectations": [suite]}))
        study.add("gold", f"item_id,label,remark\na,yes,w\nb,no,x\nc,no,y\nd,no,{name}\n")
        return study.load(checks=[{"name": "mine", "sql": "select remark from items", **keys}])

    return build


@pytest.mark.parametrize(
    ("build", "check"),
    [(under_the_floor, "above_floor"), (duplicated, "duplicates"), (strays(20), "vocabulary"), (strays(1500), "vocabulary"),
     (own_check(), "mine"), (own_check(suite="suite.json"), "mine")],
)  # fmt: skip
def test_an_acceptance_covers_only_its_own_subjects(study, cli, build, check):
    words = ("validate", "--db", build(study, "zulu").path, "--accepted", "ok.toml")
    assert cli(*words, "--accept", "known", "--fail-on", "info").status == 0
    written = Path("ok.toml").read_text()
    assert len(written) < 3000 and "zulu" not in written
    Path("ok.toml").write_text(written.replace("tolerance = 0.0", "tolerance = 9.0"))
    found = build(study, "zebra").validate(accepted="ok.toml")
    assert set(found[found.status == "fail"].check) == {check}


def test_an_accepted_file_of_a_later_format_is_refused(example, cli):
    Path("ok.toml").write_text("format_version = 3\nnovelty = 1\n")
    result = cli("validate", "--db", example.path, "--accepted", "ok.toml")
    assert result.status == 2 and "later labelaudit" in result.err


@pytest.fixture
def parts(study):
    study.write("parts/a.csv", "item_id,label\n1,yes\n2,no\n")
    study.write("parts/b.csv", "item_id,label\n3,yes\n4,no\n")
    study.load(gold={"path": "parts/*.csv"})
    return study


def freshness_of(path, **keys):
    found = labelaudit.open(path).validate(**keys)
    return {
        row.key.partition(":")[2]: row.status for row in found.itertuples() if row.suite == "inputs"
    }


def test_changed_new_and_lost_files_fail(parts, cli):
    path, file = parts.folder / "study.duckdb", parts.folder / "parts/a.csv"
    file.touch()
    assert freshness_of(path) == {"": "pass"}
    before = file.stat()
    file.write_text("item_id,label\n1,no\n2,yes\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    (parts.folder / "parts/b.csv").rename(parts.folder / "parts/c.csv")
    assert freshness_of(path) == {f"parts/{name}.csv": "fail" for name in "abc"}
    assert cli("validate", "--db", path, "--accepted", "ok.toml", "--accept", "no").status == 1


def test_files_that_were_not_written_to_are_not_read_again(cli, monkeypatch):
    monkeypatch.setattr(freshness, "sha256", pytest.fail)
    assert cli("audit", "example", "--html", "page.html").status == 0
    assert cli("validate", "--export-suites", "suites").status == 1
    for path in (Path("page.html"), *Path("suites").rglob("*.json")):
        assert str(ROOT) not in path.read_text() and str(Path.cwd()) not in path.read_text()


def test_files_are_found_after_a_move_and_skipped_when_absent(parts, cli):
    shutil.copy(parts.folder / "study.duckdb", "alone.db")
    assert freshness_of("alone.db") == {"": "pass"}
    cli("validate", "--db", "alone.db", "--accepted", "ok.toml", "--accept", "known")
    shutil.copytree(parts.folder, "copy")
    Path("copy/parts/a.csv").write_text("item_id,label\n")
    assert freshness_of("copy/study.duckdb") == {"parts/a.csv": "fail"}
    parts.folder.rename("moved")
    assert freshness_of("moved/study.duckdb") == {"": "pass"}
    shutil.copy("moved/labelaudit.toml", ".")
    assert freshness_of("alone.db", accepted="ok.toml") == {"": "skipped"}


def test_frames_cannot_be_checked_for_changes():
    gold = pd.DataFrame({"item_id": [1, 2], "label": ["yes", "no"]})
    built = labelaudit.from_frames({"name": "frames", "tasks": [BINARY]}, gold=gold)
    assert freshness_of(built.path) == {"": "skipped"}


@pytest.mark.parametrize(
    ("edit", "message"),
    [("update items set label = if(label = 'no', 'yes', 'no')", "items was edited"), ("insert into claims (claim) values ('x')", "claims was edited"),
     ("delete from gold_counts", "gold_counts was edited"), ("create or replace view floors as select 1", "floors was replaced"),
     ("drop view floors", "floors was dropped"), ("create or replace macro z95() as 2", "z95 was edited"),
     ("comment on column items.label is 'checked'", "items was edited"), ("create index mine on items (label)", "mine was added"),
     ("drop table relations", "relations was dropped"),
     ("pragma disable_checkpoint_on_shutdown; delete from items where label = 'no'", r"items was edited.*\.wal")],
)  # fmt: skip
def test_load_refuses_to_discard_an_edit(study, edit, message):
    path = study.gold(["yes", "no"]).load().path
    with duckdb.connect(path) as connection:
        connection.execute(edit)
    before = {file: file.read_bytes() for file in study.folder.glob("study.*")}
    with pytest.raises(InputError, match=message):
        study.load()
    assert {file: file.read_bytes() for file in before} == before


def test_an_unedited_warehouse_is_replaced(example, cli):
    shutil.copy(example.path, "example.duckdb")
    with duckdb.connect("example.duckdb") as connection:
        connection.execute("create table passing as from items; drop table passing; checkpoint")
    assert cli("load", "example").status == 0 and not list(Path().glob("*.bak"))


def test_a_warehouse_whose_rows_cannot_be_compared_is_kept(cli, monkeypatch):
    earlier = gzip.decompress((ROOT / "tests/stored/example-1.duckdb.gz").read_bytes())
    Path("example.duckdb").write_bytes(earlier)
    assert "kept as example.duckdb.1.bak" in cli("load", "example").err
    assert Path("example.duckdb.1.bak").read_bytes() == earlier
    monkeypatch.setattr(edits, "HASH_PROBE", "select 'a later DuckDB'")
    assert "kept as example.duckdb.2.bak" in cli("load", "example").err
    assert one(labelaudit.open(), "select format_version from release") == 2


@pytest.mark.parametrize(
    "words",
    [["sql", "select 1"], ["sql", "from range(99999)", "--format", "csv"], ["sql", "--help"]],
)
def test_a_closed_pipe_is_no_finding(example, words):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [COMMAND, *words, "--db", example.path], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_junit_failures_carry_their_text(study, cli):
    cli("validate", "--db", study.gold(["yes", "no", "<?>"]).load().path, "--junit", "out.xml")
    failure = ElementTree.parse("out.xml").find(".//failure")
    assert failure.get("message") in failure.text and "Expected" in failure.text


@pytest.mark.parametrize(("chosen", "expected"), [("200MiB", "200.0 MiB"), ("900MiB", "500.0 MiB")])
def test_the_memory_limit_is_only_lowered(chosen, expected):
    connection = duckdb.connect(config={"memory_limit": chosen})
    limit_memory(connection, 500)
    assert connection.execute("select current_setting('memory_limit')").fetchone() == (expected,)


@pytest.mark.parametrize(
    ("tag_has_manifest", "label", "status"), [(False, "no", 0), (True, "yes", 1)]
)
def test_the_ci_recipe_runs(study, cli, tmp_path, tag_has_manifest, label, status):
    (text,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/versions.md").read_text(), re.DOTALL)
    recipe = YAML(typ="safe").load(text)
    steps = recipe["jobs"]["audit"]["steps"]
    assert steps[0]["with"]["lfs"]
    # These two would need a network.
    for name in ("pip", "git-lfs"):
        (tmp_path / name).write_text("#!/bin/sh\n")
        (tmp_path / name).chmod(0o755)
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(script):
        env = os.environ | recipe["env"] | {"PATH": path}
        return subprocess.run(["bash", "-euc", script], cwd=study.folder, env=env).returncode

    study.add("gold", "item_id,split,label\n1,train,yes\n2,test,no\n", split="split").save()
    tagged = "." if tag_has_manifest else "gold.csv"
    assert (
        run(
            f"git init -q; git add {tagged}; git -c user.name=A -c user.email=a@b commit -qm first; git tag v1.0"
        )
        == 0
    )
    study.write("gold.csv", f"item_id,split,label\n1,train,yes\n2,test,{label}\n3,train,no\n")
    built = study.load(db="local.db")
    cli(
        "validate",
        "--db",
        built.path,
        "--accepted",
        study.folder / "accepted.toml",
        "--accept",
        "known",
    )
    assert [run(step["run"]) for step in steps if "run" in step] == [0, 0, 0, 0, status]


def test_a_new_licence_file_or_card_is_a_change(study):
    path = study.gold(["yes", "no"]).load().path
    study.write("README.md", "No card here.")
    assert freshness_of(path) == {"": "pass"}
    study.write("LICENSE", "Research only.")
    study.write("README.md", "---\nlicense: mit\n---\n")
    assert freshness_of(path) == {"LICENSE": "fail", "README.md": "fail"}
    assert freshness_of(study.load().path) == {"": "pass"}
