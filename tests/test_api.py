import subprocess
import sys

import labelaudit
import pandas as pd
import pytest
from studies import BINARY


def test_frames_in_and_frames_out(cli):
    gold = pd.DataFrame(
        {"item_id": [1, 2, 3], "label": [1.0, 0.0, None], "part": pd.Categorical(["x", "y", "y"])}
    )
    marks = pd.DataFrame(
        {"item_id": [1, 1, 2, 2], "annotator": list("ABAB"), "label": [1, 1, 0, 1]}
    )
    manifest = {
        "name": "frames",
        "gold": {"slices": ["part"]},
        "tasks": [{"name": "label", "labels": [0, 1], "positive": 1}],
    }
    built = labelaudit.from_frames(
        manifest,
        gold=gold.set_index("item_id"),
        annotations=marks,
        predictions=marks[::2].assign(system="S"),
    )
    assert built.report("base_rates", by="part").rate.tolist() == [1, 0]
    assert built.report("scores").f1.tolist() == [1]
    assert built.report("bias").to_dict("records") == cli("report", "bias", "--format", "json").json
    assert labelaudit.open().sql("select count(*) as n from annotations").n.item() == 4
    assert built.validate().query("check == 'gold_complete'").status.item() == "fail"


def test_a_warehouse_sees_its_reload(study):
    built = study.gold(["no"]).load()
    assert len(built.sql("from items")) == 1
    study.gold(["no", "yes"]).load()
    assert len(built.sql("from items")) == 2


def test_errors_are_input_errors(example):
    for call in (lambda: example.sql("delete from items"), lambda: example.report("nope"), lambda: labelaudit.open("none.duckdb"),
                 lambda: labelaudit.from_frames({"name": "x", "tasks": [BINARY]})):  # fmt: skip
        with pytest.raises(labelaudit.InputError):
            call()


def test_validation_works_in_a_program_without_a_file(example):
    program = f"import labelaudit; print(len(labelaudit.open({str(example.path)!r}).validate()))"
    assert (
        int(
            subprocess.run(
                [sys.executable, "-c", program], capture_output=True, text=True, check=True
            ).stdout
        )
        > 30
    )
