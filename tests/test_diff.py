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


def counts(cli):
    found = cli("diff", "old.db", "new.db", "--format", "json").json
    return {row["subject"]: row["new"] for row in found if row["change"] == "count"}


@pytest.mark.parametrize("scale", ["ratio", "interval"])
def test_numbers_without_labels_are_compared(study, cli, scale):
    study.scale([], scale, name="size", column="label")
    for db, gold, rated, said in (
        ("old.db", ["1.5", "2.5", "3", "4", ""], ["1", "2.0"], ["0.50", "1.000", "1.000.000", "7"]),
        ("new.db", ["1.50", "2.6", "abc", "", "5"], ["1.1", "2"], ["0.5", "1", "1e6", "7"]),
    ):
        study.manifest.pop("predictions", None)
        answers = [{"item_id": n, "label": x} for n, x in enumerate(said)]
        study.gold(gold).rated(A=rated).add("predictions", answers, decimal_mark=",").load(db=db)
    assert counts(cli) == {
        "labels_flipped": 2, "labels_removed": 2, "labels_added": 1, "annotations_changed": 1, "predictions_changed": 1,
    }  # fmt: skip


def load_spelt(study, db, item, annotator, system, part, word="no"):
    """A release with findings, whose first item has `word` in every file."""
    labels = [word, *["yes", "no"] * 15, "?"]
    rows = [{"id": item.format(n), "label": x, "note": x} for n, x in enumerate(labels)]
    for section in ("predictions", "results"):
        study.manifest.pop(section, None)
    gold = [row | {"part": part, "text": f"{n} {row['label']}"} for n, row in enumerate(rows)]
    study.add("gold", gold, item="id", slices="part", text="text")
    marks = [row | {"annotator": who} for row in rows for who in (annotator, "Cy")]
    study.add("annotations", marks, item="id")
    said = [row | {"system": system, "score": len(row["label"])} for row in rows]
    study.add("predictions", said, item="id")
    study.add("results", f"system,accuracy\n{system},0.{len(word)}0\n").load(db=db)


@pytest.mark.parametrize(
    ("old", "new"),
    [(("q{}", "ann", "gpt", "test"), ("Q{} ", "Ann", "GPT", "Test")),
     (("{}", "7", "big model", "1"), ("{}.0", "7.0", "big  model", "1.0"))],
)  # fmt: skip
def test_a_respelling_is_no_change_and_hides_none(study, cli, old, new):
    load_spelt(study, "old.db", *old)
    load_spelt(study, "new.db", *new)
    found = cli("diff", "old.db", "new.db", "--format", "json").json
    assert {row["section"] for row in found} == {"summary", "ids", "inputs"}
    assert counts(cli) == {"ids_respelt": 35}
    load_spelt(study, "new.db", *new, word="yes")
    assert counts(cli) == {
        "ids_respelt": 35, "labels_flipped": 1, "annotations_changed": 2, "predictions_changed": 1, "outputs_changed": 1,
        "printed_scores_changed": 1, "texts_changed": 1, "cells_changed": 3,
    }  # fmt: skip
    budgets = [f"labels_flipped[part={spelt[-1]}]" for spelt in (old, new)]
    assert spent(cli, *budgets, "ids_respelt") == [1, 1, 35]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("aB,yes Ab,no", "Ab,no aB,yes", {}), ("aB,yes Ab,no", "aB,no Ab,yes", {"labels_flipped": 2}),
     ("aB,yes Ab,no", "Ab,no", {"items_removed": 1}), ("aB,yes", "AB,no aB,yes", {"items_added": 1}),
     ("aB,yes Ab,no", "AB,yes aB,yes", {"ids_respelt": 1, "labels_flipped": 1}),
     ("aB,yes Ab,no", "ab,yes AB,yes", {"ids_respelt": 2, "labels_flipped": 1})],
)  # fmt: skip
def test_items_that_are_spelt_alike_stay_apart(study, cli, old, new, expected):
    for db, lines in (("old.db", old), ("new.db", new)):
        study.add("gold", "\n".join(["item_id,label", *lines.split()])).load(db=db)
    assert counts(cli) == expected


@pytest.mark.parametrize("has_gold", [True, False])
def test_a_file_that_spells_an_item_its_own_way_is_matched(study, cli, has_gold):
    if has_gold:
        study.add("gold", "item_id,label\nq1,yes\n")
    for db, first, second, word in (("old.db", "q1", "Q1", "no"), ("new.db", "q1", "q1", "yes")):
        study.manifest.pop("predictions", None)
        study.add("annotations", f"item_id,annotator,label\n{first},A,yes\n{second},B,yes\n")
        study.add("predictions", f"item_id,label\n{first},{word}\n").load(db=db)
    assert counts(cli) == {"predictions_changed": 1} | ({} if has_gold else {"ids_respelt": 1})
