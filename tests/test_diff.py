"""`diff` sees every change to the inputs, and holds each kind to its budget."""

import csv
import io

import duckdb
import pytest
from studies import clean_rows, flipped


def test_diff_and_its_budgets(study, cli):
    gold, marks = clean_rows(n_items=60)
    study.add("gold", gold, split="batch", text="text").add("annotations", marks)
    old = study.load(db="old.duckdb", licences=[{"licence": "MIT"}]).path
    gold[0]["label"], marks[3]["label"] = flipped(gold[0]["label"]), flipped(marks[3]["label"])
    gold[2]["text"] = "reworded"
    gold = [row | {"note": "x"} for row in [*gold[:-1], gold[0] | {"item_id": "new"}]]
    study.add("gold", gold, split="batch", text="text").add("annotations", marks[:-3])
    new = study.load(db="new.duckdb", licences=[{"licence": "none"}]).path
    changes = list(csv.DictReader(io.StringIO(cli("diff", old, new, "--format", "csv").out)))
    assert {c["subject"]: int(c["new"]) for c in changes if c["section"] == "summary"} == {
        "items_added": 1, "items_removed": 1, "labels_flipped": 1, "texts_changed": 1,
        "annotations_changed": 1, "annotations_removed": 3,
    }  # fmt: skip
    listed = {(c["section"], c["change"], c["subject"]) for c in changes}
    assert listed >= {
        ("labels", "flipped", "i0 label"), ("columns", "added", "items.note"), ("licence", "changed", "data: manifest"),
        ("floors", "changed", "label f1 in batch=b0"), ("agreement", "changed", "label fleiss_kappa"),
        ("findings", "new", "licence.licence:data/open"),
    }  # fmt: skip
    for budget, status in {
        "labels_flipped[batch=b1]=0": 0,
        "labels_flipped[batch=b0]=0": 1,
        "labels_flipped[batch=b7]=0": 2,
        "new_findings=0": 1,
    }.items():
        assert cli("diff", old, new, "--max", budget).status == status
    assert cli("diff", old, old).out == "Nothing changed.\n"


def test_a_budget_sees_through_spelling_and_is_not_kept_by_a_rename(study, cli):
    old = study.gold(["yes", "no"]).rated(A=["no"]).load(db="old.duckdb").path
    for task, status in [
        ({"name": "label", "labels": ["No", "Yes"]}, 0),
        ({"name": "new", "column": "label"}, 2),
    ]:
        new = study.load(db="new.duckdb", tasks=[task]).path
        assert (
            cli(
                "diff", old, new, "--max", "labels_flipped=0", "--max", "annotations_changed=0"
            ).status
            == status
        )


def spent(cli, *kinds):
    budgets = [word for kind in kinds for word in ("--max", f"{kind}=0")]
    result = cli("diff", "old.db", "new.db", "--format", "json", *budgets)
    return [row["new"] for row in result.json if row["section"] == "budget"]


def test_every_input_has_its_kind_of_change(study, cli):
    for db, word, number in (("old.db", "no", "1"), ("new.db", "yes", "2")):
        study.add("gold", f"item_id,label,remark\na,yes,private {word}\nb,no,same\n")
        study.add("annotations", f"item_id,annotator,label,seconds\na,P,yes,{number}\nb,P,no,5\n")
        study.add(
            "predictions", f"item_id,system,label,score\na,S,{word},0.{number}\nb,S{number},no,0\n"
        )
        study.add("results", f"system,accuracy\nT,0.{number}\n").add(
            "lexicons", word, path="terms.txt", name="terms"
        )
        for section in ("predictions", "results", "lexicons"):
            del study.manifest[section][1:]
        study.load(db=db, claims=[{"id": "size", "printed": number}])
    expected = {
        "cells_changed": 2, "predictions_changed": 1, "predictions_added": 1, "predictions_removed": 1, "outputs_changed": 1,
        "printed_scores_changed": 1, "claims_changed": 1, "inputs_changed": 6, "labels_flipped": 0, "columns_changed": 0,
    }  # fmt: skip
    assert spent(cli, *expected) == list(expected.values())
    shown = cli("diff", "old.db", "new.db").out
    assert "terms.txt" in shown and "items.remark" in shown and "private" not in shown


def test_a_label_that_went_off_the_scale_is_counted(study, cli):
    study.gold(["yes"] * 1100 + ["no", "??"]).rated(P=["yes", "no"]).load(db="old.db")
    study.gold(["yea"] * 1100 + ["no", "??"]).rated(P=["yep", "no"]).load(db="new.db")
    kinds = ("labels_flipped", "labels_removed", "annotations_changed", "annotations_removed")
    assert spent(cli, *kinds) == [1100, 1100, 1, 1]


@pytest.mark.parametrize(("strays", "n_grown"), [({1, 2, 3}, 1), ({1, 3}, 1), ({3}, 1), ({1}, 0)])
def test_a_finding_that_grew_is_new(study, cli, strays, n_grown):
    for db, own in (("old.db", {1, 2}), ("new.db", strays)):
        study.gold(["?" if n in own else ["no", "yes"][n % 2] for n in range(60)]).load(db=db)
    assert spent(cli, "new_findings") == [n_grown]


def test_a_reworded_finding_has_not_changed(study, cli):
    for db in ("old.db", "new.db"):
        study.gold(["yes", "no", "?"]).load(db=db)
    with duckdb.connect("new.db") as connection:
        for table in ("fault_counts", "fault_examples", "sources"):
            connection.execute(f"update {table} set file = 'worded otherwise'")
    assert cli("diff", "old.db", "new.db").out == "Nothing changed.\n"
