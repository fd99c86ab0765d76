"""Ids and values as people write them give the right figure, a finding or a question."""

import json

import labelaudit
import pandas as pd
import pytest
from labelaudit import InputError
from studies import BINARY, failures, keyed, one, rows

ACCURACY = "select system, accuracy from system_scores where slice = 'all'"


def faults(built):
    return keyed(built, "select fault, subject, n_rows from faults")


@pytest.mark.parametrize("other", ["Q7", "q7 ", " q7", "q7\u00a0"])
def test_an_item_spelt_otherwise_joins_its_item(study, other):
    study.add(
        "annotations", f"item_id,annotator,label\nq7,A,yes\n{other},B,yes\n12,A,no\n12.0,B,no\n"
    )
    study.add("predictions", f"item_id,label\n{other},yes\n12.0,no\n").add(
        "scorers", f"item_id,x\n{other},1\n12,0\n", scorers="x"
    )
    for built in (
        study.load(db=study.folder / "a.duckdb"),
        study.add("gold", "item_id,label\nq7,yes\n12,no\n").load(),
    ):
        assert one(built, "select (n_items, min_ratings) from rating_coverage") == (2, 2)
        assert (
            one(built, "select coverage from system_scores") == 1
            and one(built, "select count(*) from scorer_outputs") == 2
        )
        assert {fault for fault, _ in faults(built)} == {"respelt_id"}


def test_ids_that_are_alike_and_distinct_stay_apart_with_a_warning(study):
    study.add("annotations", "item_id,annotator,label\naB,A,yes\nAb,A,no\n")
    for built in (
        study.load(db=study.folder / "a.duckdb"),
        study.add("gold", "item_id,label\naB,yes\nAb,no\n").load(),
    ):
        assert keyed(built, "select item_id, label from gold_labels") == {"aB": "yes", "Ab": "no"}
        assert [f["severity"] for f in failures(built, "id_spellings")] == ["warning"]


def test_raters_spelt_otherwise_are_one(study):
    study.gold(["no"] * 3).rated(
        **{"Ann": ["no", "no"], "ann ": ["", "", "no"], "7": ["no"], "7.0": ["", "no"]}
    )
    built = (
        study.add("predictions", "item_id,system,label\n0,GPT,no\n1,GPT,no\n2,gpt,no\n")
        .add("results", "system,accuracy\ngpt,0.50\n")
        .load()
    )
    assert {key.lower().strip(".0") for key in keyed(built, "select rater, 1 from raters")} == {
        "ann",
        "7",
        "gpt",
    }
    assert len(failures(built, "tables_match_predictions")) == 1


@pytest.mark.parametrize(
    ("gold", "said", "accuracy"),
    [("label\nyes\nno\nyes\n", "label\nyes\n\nyes\n", 1), ("label\nyes\n\nno\n", "label\nyes\nyes\nno\n", 1),
     ("label,x\nyes,1\n\n,\nno,1\n", "label\nyes\nno\n", 1), ("label\nyes\nno\n", "label\nyes\n\nno\n\n", 1),
     ("label\nyes\nno\nyes\n", "label,score\nyes,1\n,\nyes,0\n", 1), ("label\nyes\nno\nyes\n", 'label\r\nyes\r\n""\r\nyes\r\n', 1),
     ("label\nyes\nno\nyes\nno\nno\n", "label\nyes\n\nyes\n", None), ("label\nyes\n\nno\n", "label\nyes\nno\n", None)],
)  # fmt: skip
def test_a_blank_row_never_shifts_positions(study, gold, said, accuracy):
    study.add("gold", gold, item="_row").add("predictions", said)
    if accuracy is None:
        with pytest.raises(InputError, match="csv, line 3: rows are joined by position"):
            study.load()
    else:
        assert one(study.load(), "select (accuracy, n_items) from system_scores") == (accuracy, 2)


def test_a_blank_json_line_holds_its_position(study):
    study.add("gold", "label\nyes\nno\nyes\n", item="_row").add(
        "predictions", '{"label": "yes"}\n\n{"label": "yes"}\n', "p.jsonl"
    )
    assert keyed(study.load(), ACCURACY) == {"p": 1}


def test_ids_that_splits_share_are_separate_items(study):
    study.write("train.csv", "item_id,label\n0,no\n1,no\n2,no\n")
    study.write("test.csv", "item_id,label\n0,yes\n1,yes\n")
    paths = {"train": "train.csv", "test": "test.csv"}
    study.add("predictions", "item_id,label\n0,yes\n1,yes\n").add(
        "annotations", "item_id,annotator,split,label\n0,A,Test,yes\n0,A,train,no\n"
    )
    built = study.load(gold={"path": paths})
    assert keyed(built, "select slice, n_items from slices") == {"all": 5, "train": 3, "test": 2}
    assert (
        keyed(built, ACCURACY) == {"predictions": 1}
        and one(built, "select max(abs(bias)) from annotator_bias") == 0
    )
    assert "2 ids are in more than one split" in failures(built, "rows_read")[0]["message"]
    study.write("train.csv", "item_id,label\n0,no\n1,no\n")
    with pytest.raises(InputError, match="Add a column `split`"):
        study.load()


def test_each_file_of_predictions_is_a_system(study):
    study.gold(["yes", "no"])
    files = {"x/run.csv": "yes", "y/run.csv": "no", "y/other.csv": "yes"}
    paths = [
        study.write(f"p/{name}", f"item_id,label\n0,{label}\n") for name, label in files.items()
    ]
    given = labelaudit.load(study.save(), predictions=paths)
    for built in (given, study.load(predictions=[{"path": "p/*/*.csv"}])):
        assert keyed(built, ACCURACY) == {"x/run": 1, "y/run": 0, "other": 1}
        assert one(built, "select count(distinct name) from inputs where role = 'predictions'") == 3


@pytest.mark.parametrize("name", ["prediction", "Predicted Label", "y_pred", "label_pred", "gpt4"])
def test_a_copy_of_gold_is_not_scored(study, name):
    study.gold(["yes", "no"]).add("predictions", f"item_id,label,{name}\n0,yes,yes\n1,no,yes\n")
    if name == "gpt4":
        with pytest.raises(InputError, match="'label' equals gold on every row, and 'gpt4'"):
            study.load()
    else:
        assert keyed(study.load(), ACCURACY) == {"predictions": 0.5}


@pytest.mark.parametrize("marker", ["NA", "n/a", "NaN", "#N/A", "null"])
def test_a_marker_is_a_class_or_a_gap_as_declared(study, marker):
    study.gold(["a", "b", marker])
    count = "select count(*) from gold_labels"
    with pytest.raises(InputError, match="gold.csv, line 4: is .* a class"):
        study.scale([]).load()
    assert [
        one(study.scale(labels).load(), count) for labels in (["a", "b"], ["a", "b", marker])
    ] == [2, 3]
    assert [
        one(study.scale([]).gold(["a", "b", marker], missing=m).load(), count)
        for m in ([marker], [])
    ] == [2, 3]


@pytest.mark.parametrize(
    ("cells", "keys", "numbers"),
    [(["950", "1,020"], {}, [950, 1020]), (["0,5", "1,250"], {}, [0.5, 1.25]), (["1,250.5", "2,000", "1 200"], {}, [1200, 1250.5, 2000]),
     (["1.200", "3,5", "1.000.000"], {}, [3.5, 1200, 1e6]), (["1.200", "3"], {}, [1.2, 3]), (["1,250", "2"], {"decimal_mark": ","}, [1.25, 2]),
     (["1,250", "2"], {}, None)],
)  # fmt: skip
def test_a_thousands_separator_is_no_decimal_mark(study, cells, keys, numbers):
    study.scale([], "ratio").add(
        "annotations",
        [{"item_id": 0, "annotator": n, "label": x} for n, x in enumerate(cells)],
        **keys,
    )
    if numbers is None:
        with pytest.raises(InputError, match="line 2.*decimal_mark"):
            study.load()
    else:
        assert (
            one(study.load(), "select list(label::double order by label::double) from ratings")
            == numbers
        )


GOLD_NUMBERS = "select list(label::double order by item_id) from gold_labels"


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    ("cells", "numbers"),
    [("950 1_200 12_500 300", [950, 1200, 12500, 300]), ("1_200 3_450 0_875 2_000 3", [1.2, 3.45, 0.875, 2, 3]),
     ("950 300 1_200 2_5", [950, 300, 1.2, 2.5]), ("−1_200 −3 −0_125 1e−2", [-1.2, -3, -0.125, 0.01]),
     ("100 99_125 87_375 100", None), ("250 300 120_500", None), ("1_200 5 12 45", None), ("125_000 250_000", None),
     ("1_200 3_450 999", None), ("950 300 1_200 4000", None), ("1_200 0.5 0,5", None), ("950 300 1.200 1,300", None)],
)  # fmt: skip
def test_a_point_and_a_comma_need_the_same_evidence(study, mark, cells, numbers):
    study.scale([], "interval").gold(cells.replace("_", mark).split())
    if numbers is None:
        with pytest.raises(InputError, match="gold.csv, line.*decimal_mark"):
            study.load()
    else:
        assert one(study.load(), GOLD_NUMBERS) == numbers


@pytest.mark.parametrize(
    ("cells", "keys", "numbers"),
    [("1.200 3.450 2.000", {}, [1.2, 3.45, 2]), ("1.200 3.450 5 0", {}, [1.2, 3.45, 5, 0]), ("87.375 100.000 90", {}, [87.375, 100, 90]),
     ("1.200 999", {"missing": ["999"]}, [1.2]), ("100 99.125", {"decimal_mark": "."}, [100, 99.125]),
     ("1.200 3.450", {"decimal_mark": ","}, [1200, 3450])],
)  # fmt: skip
def test_scores_with_three_decimals_load(study, cells, keys, numbers):
    built = study.scale([], "ratio").gold(cells.split(), **keys).load()
    assert one(built, GOLD_NUMBERS) == numbers


def test_a_scorers_numbers_are_read_by_their_column(study):
    outputs = [{"item_id": n, "x": x} for n, x in enumerate(["−300", "950", "1.000", "1.200"])]
    built = study.gold(["no", "no", "yes", "yes"]).add("scorers", outputs, scorers="x").load()
    means = "select gold, avg(mean_output) from scorer_counts group by gold"
    assert keyed(built, means) == {"no": 325, "yes": 1100}


@pytest.mark.parametrize(
    ("cells", "n_votes"),
    [
        ('"1,000",40', 1040),
        ("1.000,40", 1040),
        ("2.000,0.000", 2),
        ("1 000,NA", 1000),
        ("3.0,1", 4),
    ],
)
def test_a_count_is_whole(study, cells, n_votes):
    study.add("annotations", f"item_id,y,n\n0,{cells}\n", counts={"yes": "y", "no": "n"})
    assert one(study.load(), "select count(*) from ratings") == n_votes


def test_multi_valued_cells(study):
    cells = [
        ("train", "Yes, often, Rarely"),
        ("train", "rarely,YES,often"),
        ("train", "Yes"),
        ("train", ""),
        ("train", "NA"),
        ("test", ""),
        ("test", ""),
    ]
    study.add(
        "gold",
        [{"item_id": n, "split": split, "label": cell} for n, (split, cell) in enumerate(cells)],
        slices="split",
    )
    built = study.scale(["Yes, often", "Yes", "Rarely"], multi=True, separator=", ").load()
    assert keyed(
        built, "select task, (n_label, n_items) from base_rates where is_positive and slice = 'all'"
    ) == {
        "label:Yes, often": (2, 4),
        "label:Yes": (1, 4),
        "label:Rarely": (2, 4),
    }
    assert [fault for fault, _ in faults(built)] == ["respelt_label"]


def test_a_wholly_empty_file_gives_no_multi_valued_answers(study):
    study.scale(["x", "y"], multi=True).gold(["x", ""])
    study.add("predictions", "item_id,label\n0,x\n1,\n", "a.csv").add(
        "predictions", "item_id,label\n0,\n1,\n", "b.csv"
    )
    assert keyed(study.load(), "select system, min(n_items) from system_scores group by 1") == {
        "a": 2
    }


def test_answers_outside_gold_are_reported_without_declared_labels(study):
    built = (
        study.scale([])
        .gold(["a", "b"])
        .rated(A=["a", "bb"])
        .add("predictions", "item_id,label\n0,a\n1,sorry\n")
        .load()
    )
    assert '"sorry"' in failures(built, "prediction_vocabulary")[0]["message"]
    assert '"bb"' in failures(built, "label_spellings")[0]["message"]


def test_undeclared_labels_have_the_same_limit(study):
    with pytest.raises(InputError, match="over the limit of 10,000"):
        study.scale([]).gold([f"c{n}" for n in range(10_001)]).load()


def test_a_header_is_matched_loosely_only_if_nothing_else_could_be(study):
    assert (
        one(
            study.add("gold", "Title\nItem Id,Label\n1,no\n").load(),
            "select item_id from gold_labels",
        )
        == "1"
    )
    with pytest.raises(InputError, match="no column 'item_id'"):
        study.add("gold", "Item Id,item-id,label\n1,2,no\n").load()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_a_byte_order_mark_is_enough(study, encoding):
    study.add("gold", "item_id\tlabel\r\né\tno\r\n".encode(encoding)).save()
    study.write("labelaudit.toml", (study.folder / "labelaudit.toml").read_text().encode(encoding))
    assert one(labelaudit.load(study.folder), "select item_id from items") == "é"


def test_lists_within_lists_and_stacked_columns(study):
    def argument(name):
        return {
            "id": name,
            "annotator": "author",
            "votes": [{"annotator": who, "label": "yes"} for who in "AB"],
        }

    record = {"id": "q", "pro": [argument("p1"), argument("p2")], "con": [argument("c1")]}
    keys = {
        "stack": {"side": ["pro", "con"]},
        "explode": ["side", "side.votes"],
        "item": "side.id",
        "slices": "side._column",
    }
    built = study.add("annotations", json.dumps(record), "d.jsonl", **keys).load()
    assert keyed(
        built, "select slice, (n_items, n_ratings, n_annotators) from rating_coverage"
    ) == {"all": (3, 6, 2), "pro": (2, 4, 2), "con": (1, 2, 2)}


@pytest.mark.parametrize(
    ("path", "text", "terms"),
    [("l.txt", "kill, threat; danger", 3), ("l.csv", "kill,threat\n", 2), ("l.txt", "kill\t0.9\nthreat\t-1\n", 2), ("l.txt", "kill\nwell, actually\nthreat\n", 3)],
)  # fmt: skip
def test_a_lexicon_may_list_terms_on_a_line(study, path, text, terms):
    assert (
        len(
            rows(
                study.gold(["no"]).add("lexicons", text, path, name="l").load(),
                "from lexicon_terms",
            )
        )
        == terms
    )


def test_a_stray_word_among_scores_leaves_the_rest(study):
    outputs = [{"item_id": n, "x": {0: "NA", 1: "OOM"}.get(n, n % 2 + n / 100)} for n in range(30)]
    built = study.gold(["no", "yes"] * 15).add("scorers", outputs, scorers="x").load()
    assert one(built, "select (n_items, point_biserial > 0.9) from scorer_association") == (
        28,
        True,
    )


def test_frames_of_any_column_type_and_several_systems():
    gold = pd.DataFrame(
        {
            "item_id": range(4),
            "label": ["yes", "no"] * 2,
            "month": pd.period_range("2020-01", periods=4, freq="M"),
        }
    )
    gold = gold.assign(band=pd.cut(gold.item_id, 2)).set_index("item_id", drop=False)
    systems = [{"name": name, "columns": {"label": name}} for name in "ab"]
    manifest = {
        "name": "f",
        "tasks": [BINARY],
        "gold": {"slices": ["band"]},
        "predictions": systems,
    }
    built = labelaudit.from_frames(
        manifest,
        gold=gold,
        predictions=pd.DataFrame({"item_id": range(4), "a": list(gold.label), "b": "no"}),
    )
    assert keyed(built, ACCURACY) == {"a": 1, "b": 0.5} and len(rows(built, "from slices")) == 3


def test_a_point_in_a_typed_number_is_a_decimal_point(study):
    records = [{"item_id": n, "label": value} for n, value in enumerate([950, 300, 1.125])]
    built = study.scale([], "ratio").add("gold", json.dumps(records), "g.json").load()
    assert keyed(built, "select item_id, label from gold_labels")["2"] == "1.125"
