"""Files as people save them, every shape and format, and bad input."""

import gzip
import io
import json

import openpyxl
import pandas as pd
import pytest
from labelaudit import InputError
from studies import BINARY, failures, keyed, one, rows

GOLD = "item_id,part,label\na,x,yes\nb,x,no\nc,y,no\n"
MARKS = "item_id,annotator,label\na,A,yes\na,B,no\nb,A,no\nb,B,no\nc,A,yes\n"
RATINGS = {
    ("a", "A"): "yes",
    ("a", "B"): "no",
    ("b", "A"): "no",
    ("b", "B"): "no",
    ("c", "A"): "yes",
}
RECORDS = pd.read_csv(io.StringIO(MARKS)).to_dict("records")


def ratings(built):
    return keyed(built, "select item_id, annotator, label from ratings")


def as_workbook(text):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet("data")
    for row in [["Our labels"], [], *(line.split(",") for line in text.splitlines())]:
        sheet.append(row)
    book.save(out)
    return out.getvalue()


def frame(text):
    return pd.read_csv(io.StringIO(text))


SAVED = {
    "semicolons.csv": lambda t: t.replace(",", ";"),
    "tabs.txt": lambda t: t.replace(",", "\t"),
    "bom and crlf.csv": lambda t: "\ufeff" + t.replace("\n", "\r\n"),
    "mixed line ends.csv": lambda t: t.replace("\n", "\r\n", 2),
    "blank rows.csv": lambda t: "\n" + t.replace("\nb", "\n\n,,\n  \nb") + ",,\n",
    "title.csv": lambda t: 'sep=;\n"Labels, final";;\n\n' + t.replace(",", ";"),
    "case and spaces.csv": lambda t: (
        t.replace("label", " LABEL ").replace("item_id", "Item_ID").replace("yes", " Yes ")
    ),
    "spaced.csv": lambda t: t.replace(",", ", "),
    "reordered.csv": lambda t: frame(t).iloc[:, ::-1].assign(rowid='a "b"').to_csv(),
    "header again.csv": lambda t: t.replace("\nc", "\n" + t.split("\n")[0] + "\nc"),
    "joined with its bom.csv": lambda t: t.replace(
        "\nc", "\n\ufeff" + t.split("\n")[0].upper() + "\nc"
    ),
    "spaces alone.csv": lambda t: t + " , , \n",
    "by column.json": lambda t: frame(t).to_json(),
    "odd [name]*.csv.gz": lambda t: gzip.compress(t.encode()),
    "book.xlsx": as_workbook,
    "table.parquet": lambda t: frame(t).to_parquet(),
    "array.json": lambda t: "\ufeff" + frame(t).to_json(orient="records", indent=1),
    "wrapped.json": lambda t: json.dumps({"version": 1, "data": frame(t).to_dict("records")}),
    "lines.jsonl": lambda t: (
        frame(t).to_json(orient="records", lines=True).replace("label", "Label", 1) + "\n"
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_forms_give_the_clean_result(study, name):
    save = SAVED[name]
    study.add("gold", save(GOLD), f"g {name}", slices=["part"]).add(
        "annotations", save(MARKS), f"a {name}"
    )
    built = study.add(
        "predictions", save("item_id,system,label\na,S,yes\nb,S,yes\nc,S,no\n"), f"p {name}"
    ).load()
    assert ratings(built) == RATINGS
    assert keyed(built, "select slice, rate from base_rates where label = 'yes'") == {
        "all": 1 / 3,
        "x": 0.5,
        "y": 0,
    }
    assert one(built, "select (tp, fp, tn) from system_scores where slice = 'all'") == (1, 1, 1)
    assert rows(built, "from faults") == rows(built, "from load_notes") == []


SHAPES = {
    "wide": ("w.csv", "item_id,A,B\na,yes,no\nb,no,no\nc,yes,\n", {"annotators": ["A", "B"]}),
    "wide with a pattern": ("w.csv", "item_id,label_A,label_B\na,yes,no\nb,no,no\nc,yes,NA\n",
                            {"annotators": ["A", "B"], "pattern": "{task}_{annotator}", "missing": ["na"]}),
    "parallel lists": ("l.csv", "item_id,annotator,label\na,A|B,yes|no\nb,A|B,no|no\nc,A,yes\n",
                       {"explode": ["annotator", "label"], "list_separator": "|"}),
    "python lists": ("l.csv", "item_id;annotator;label\na;['A', 'B'];['yes', 'no']\nb;['A', 'B'];['no', 'no']\nc;['A'];['yes']\n",
                     {"explode": ["annotator", "label"]}),
    "nested objects": ("n.json", json.dumps([
        {"item_id": item, "label": "ignored", "votes": [{"who": {"id": r["annotator"]}, "label": r["label"]} for r in RECORDS if r["item_id"] == item]}
        for item in "abc"]), {"explode": "votes", "annotator": "who.id"}),
    "objects as maps": ("m.json", '{"a": {"label": {"A": "yes", "B": "no"}}, "b": {"label": {"A": "no", "B": "no"}}, "c": {"label": {"A": "yes"}}}',
                        {"item": "_key", "explode": "label", "annotator": "label._key"}),
    "a label map": ("m.csv", MARKS.replace("yes", "1.0").replace(",no", ",0"), {"map": {"1": "yes", "0": "no"}}),
    "an unnamed key": ("u.csv", MARKS.replace("item_id", ""), {"item": "column_1"}),
    "other names": ("o.csv", "k,by,said,item_id\n" + MARKS.split("\n", 1)[1].replace("\n", ",z\n"),
                    {"item": "k", "annotator": "by", "columns": {"label": "said"}}),
    "another encoding": ("e.csv", MARKS.encode("utf-16"), {"encoding": "utf-16"}),
}  # fmt: skip


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(study, shape):
    name, content, keys = SHAPES[shape]
    built = study.add("annotations", content, name, **keys).load()
    assert ratings(built) == RATINGS
    assert one(built, "select count(*) from items") == 3
    assert rows(built, "from faults") == []


def test_a_large_json_lines_file_is_read_in_place_alike(study, monkeypatch):
    monkeypatch.setattr("labelaudit.loaders.files.one_file.LARGE_JSON_BYTES", 0)
    text = frame(MARKS).to_json(orient="records", lines=True)
    assert ratings(study.add("annotations", text, "a.jsonl").load()) == RATINGS
    with pytest.raises(InputError, match="a.jsonl, line 6"):
        study.add("annotations", text + '{"item_id": \n', "a.jsonl").load()


def test_a_file_for_each_annotator(study):
    study.write("by/A.csv", "item_id,label\na,yes\nb,no\nc,yes\n")
    study.write("by/B.csv", "Label;item_id\nno;a\nno;b\n")
    assert ratings(study.load(annotations={"path": "by/*.csv", "annotator": "_file"})) == RATINGS


def test_splits_become_a_slice(study):
    study.write("tr.csv", GOLD)
    study.write("te.jsonl", '{"item_id": "d", "label": "yes"}')
    built = study.load(gold={"path": {"train": "tr.csv", "test": "te.jsonl"}})
    assert keyed(built, "select slice, n_items from slices") == {"all": 4, "train": 3, "test": 1}


def test_gold_and_annotations_in_one_file(study):
    text = (
        "item_id,annotator,label,truth,part\na,A,yes,no,x\na,B,no,,x\nb,A,no,no,y\nb,B,no,yes,y\n"
    )
    study.add("annotations", text, "one.csv").add("gold", text, "one.csv", slices=["part"])
    with pytest.raises(InputError, match="both read column 'label'"):
        study.load()
    study.manifest["gold"]["columns"] = {"label": "truth"}
    built = study.load()
    assert one(built, "select label from gold_labels where item_id = 'a'") == "no"
    assert keyed(built, "select fault, item_id from fault_examples") == {"column_conflict": "b"}


def test_vote_counts_and_slots_have_no_people(study):
    for keys, text in [
        ({"counts": {"yes": "y", "no": "n"}}, "item_id,y,n\na,3,0\nb,1,1.0\nc,,2\n"),
        (
            {"annotators": ["r1", "r2", "r3"], "anonymous": True},
            "item_id,r1,r2,r3\na,yes,yes,yes\nb,yes,no,\nc,no,,no\n",
        ),
    ]:
        built = study.add("annotations", text, **keys).load()
        found = keyed(built, "select coefficient, (value, note) from agreement")
        assert found["krippendorff_alpha"][0] == pytest.approx(0.5)
        assert found["conger_kappa"] == (None, "needs annotator ids")
        assert rows(built, "from annotator_bias") == rows(built, "from pair_agreement") == []


def test_one_hot_labels_and_empty_answers(study):
    study.add("gold", "item_id,is_no,is_yes,tone\na,0,1,\nb,TRUE,false,rude\nc,1,1,\n")
    built = study.load(
        tasks=[
            BINARY | {"one_hot": "is_{label}"},
            {"name": "tone", "labels": ["none", "rude"], "empty": "none"},
        ]
    )
    assert keyed(
        built, "select task, string_agg(label, ' ' order by item_id) from gold_labels group by 1"
    ) == {"label": "yes no", "tone": "none rude none"}
    assert one(built, "select (fault, item_id) from fault_examples") == ("off_scale", "c")


def test_a_key_of_several_columns_keeps_items_apart(study):
    built = study.add("gold", "x,y,label\na|b,c,no\na,b|c,no\n", item=["x", "y"]).load()
    assert one(built, "select count(distinct item_id) from items") == 2


@pytest.mark.parametrize(
    "labels", [["yes", "no"], ["T", "F"], ["None", "NA", "mild"], ["1.1", "1.10"]]
)
def test_labels_that_look_like_types_stay_text(study, labels):
    assert (
        list(
            keyed(
                study.scale(labels).gold(labels).load(),
                "select item_id, label from gold_labels order by 1",
            ).values()
        )
        == labels
    )


def test_numbers_match_however_they_are_written(study):
    built = study.scale(["1", "2.5"], "interval").gold(["1.0", "1,0", "2,50", "01"]).load()
    assert keyed(built, "select label, n_label from base_rates") == {"1": 3, "2.5": 1}


def test_ids_that_look_like_numbers_stay_apart(study):
    ids = [*range(100, 30_100), "1.1", "1.10", "007", "7"]
    built = study.add("gold", [{"item_id": item, "label": "no"} for item in ids]).load()
    assert one(built, "select count(distinct item_id) from gold_labels") == 30_004


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ('1\t"hello\tno\n2\tworld"\tno\n3\tok\tno\n', ['"hello', 'world"', "ok"]),
        ('1\t"a\tb"\tno\n2\t5" disk\tno\n', ["a\tb", '5" disk']),
        ('1\t"a ""b""\nc"\tno\n', ['a "b"\nc']),
    ],
)
def test_quotes_in_a_tsv(study, body, texts):
    built = study.add("gold", "item_id\ttext\tlabel\n" + body, "g.tsv").load()
    assert [row["text"] for row in rows(built, "from items")] == texts


def test_rows_that_are_all_short_are_padded_with_a_finding(study):
    assert (
        "3 rows"
        in failures(study.add("gold", GOLD.replace("label", "label,note")).load(), "rows_read")[0][
            "message"
        ]
    )


MANY = "item_id,label\n" + "".join(f"{n},no\n" for n in range(1000))
BAD_FILES = {
    "ragged": ("g.csv", MANY + "x,no,extra\n", "g.csv, line 1002: this row has 3 fields"),
    "short": ("g.csv", "item_id,label\nx\na,no\n", "g.csv, line 2: this row has 1 field,"),
    "open quote": (
        "g.csv",
        'item_id,label\na,no\n"b,no\nc,no\n',
        "g.csv, line 3: a quote is not closed",
    ),
    "header only": ("g.csv", "item_id,label\n", "g.csv has no rows"),
    "empty": ("g.csv", "", "g.csv is empty"),
    "no column": ("g.csv", "item_id,lable\na,no\n", "no column 'label'. Did you mean 'lable'"),
    "two columns": ("g.csv", "item_id,label,Label\na,no,yes\n", "two columns are named"),
    "no known label": ("g.csv", "item_id,label\na,oui\n", "g.csv has 'oui'"),
    "not utf-8": (
        "g.csv",
        (MANY + "é,no\n").encode("cp1252"),
        "line 1002: not UTF-8 text.*`encoding`",
    ),
    "utf-16 without its mark": ("g.csv", MANY.encode("utf-16-le"), "not UTF-8"),
    "lfs": ("g.parquet", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    "cut gzip": ("g.csv.gz", gzip.compress(MANY.encode())[:-600], "cut short"),
    "gzip without its end": ("g.csv.gz", gzip.compress(MANY.encode())[:-8], "cut short"),
    "long row": ("g.csv", "item_id,label\n" + "x" * (17 << 20) + ",no\n", "limit of 16 MB"),
    "broken json": ("g.json", '[\n{"item_id": 1,\n}]', "g.json, line [23]: not valid JSON"),
    "deep json": ("g.json", '[{"item_id": ' + "[" * 100_000 + "]" * 100_000 + "}]", "100 levels"),
    "not objects": ("g.jsonl", "[1]\n", "line 1: each line must be a JSON object"),
    "stray quote": (
        "g.tsv",
        'item_id\tlabel\tnote\n"a\tno\nb"\tyes\n',
        "line 2: a quote is not closed",
    ),
    "misnamed workbook": ("g.csv", as_workbook(GOLD), "is a workbook"),
    "not parquet": ("g.parquet", MANY, "not a readable Parquet"),
    "not xlsx": ("g.xlsx", MANY, "not a readable xlsx"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_bad_files_are_explained_and_lose_nothing(study, case):
    before = study.gold(["yes"]).load().path.read_bytes()
    name, content, message = BAD_FILES[case]
    with pytest.raises(InputError, match=message):
        study.add("gold", content, name).load()
    assert (study.folder / "study.duckdb").read_bytes() == before
    assert not list(study.folder.glob(".*"))


@pytest.mark.parametrize(
    ("keys", "text", "message"),
    [
        (
            {"counts": {"yes": "y"}},
            "item_id,y\na,1e12\n",
            "whole number from 0 to 100,000; see item a",
        ),
        (
            {"explode": ["annotator", "label"], "list_separator": "|"},
            "item_id,annotator,label\na,A|B,no\n",
            "differ in length for item a",
        ),
        (
            {"export": "label-studio", "format": "json"},
            '[{"id": 1}]',
            "not laid out as a label-studio export",
        ),
    ],
)
def test_bad_shapes(study, keys, text, message):
    with pytest.raises(InputError, match=message):
        study.add("annotations", text, **keys).load()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"gold": {"path": "gold.csv", "slice": ["x"]}},
            "gold: unknown key 'slice'. Did you mean 'slices'",
        ),
        ({"gold": {"path": "golden.csv"}}, "no such file. Did you mean 'gold.csv'"),
        (
            {"tasks": [BINARY | {"positive": "maybe"}]},
            "tasks[1]: task 'label' has no label named 'maybe'",
        ),
        ({"tasks": [{"labels": ["a"]}]}, "tasks[1].name: this key is needed"),
        ({"thresholds": {"max_bias": "high"}}, "thresholds.max_bias"),
        ({"design": {"tied_to_labels": ["nope"]}}, "no slice column named 'nope'"),
        ({"gold": {"path": ""}}, "is empty"),
        ({"gold": {"path": "gold.csv", "separator": '"'}}, "gold.separator"),
        ({"gold": {"path": "http://[bad/g.csv"}}, "could not download"),
        ({"name": "../up"}, "plain file name"),
        ({"sha256": {"gold.csv": "0" * 64}}, "the manifest expects 000"),
    ],
)
def test_bad_manifests(study, cli, keys, message):
    result = cli("load", study.gold(["no"]).save(**keys))
    assert (
        (result.status, result.out) == (2, "")
        and message in result.err
        and result.err.count("\n") == 1
    )


def test_an_empty_answer_in_a_wide_file_is_not_a_missing_one(study):
    study.scale(["none", "x"], empty="none")
    study.add("annotations", "item_id,A,B\n1,x,\n2,NA,x\n", annotators=["A", "B"], missing=["NA"])
    assert ratings(study.load()) == {("1", "A"): "x", ("1", "B"): "none", ("2", "B"): "x"}


def test_row_numbers_and_split_names_hold_across_files(study):
    study.write("a.csv", "label,split\nyes,x\n")
    study.write("b.csv", "label\nno\n")
    built = study.load(gold={"path": {"train": "a.csv", "test": "b.csv"}, "item": "_row"})
    assert keyed(built, "select item_id, split from items") == {
        "a.csv:1": "train",
        "b.csv:1": "test",
    }


def test_sheets_that_both_fit_are_not_chosen_between(study):
    out = io.BytesIO()
    with pd.ExcelWriter(out) as book:
        for name in ("train", "test"):
            frame(GOLD).to_excel(book, sheet_name=name, index=False)
    with pytest.raises(InputError, match="several sheets fit"):
        study.add("gold", out.getvalue(), "g.xlsx").load()


def test_predictions_under_another_name_are_not_passed_over(study):
    study.gold(["no"]).add("predictions", "item_id,system,guess,score\n0,S,no,0.2\n")
    with pytest.raises(InputError, match="no column 'label'"):
        study.load()


@pytest.mark.parametrize(
    ("labels", "positive", "written"),
    [(["not sure", "sure"], "Not  sure", "not\u00a0 SURE"), (["caf\u00e9", "tea"], "cafe\u0301", "CAFE\u0301"), (["Maße", "Masse"], "maße", "MAßE"),
     (["οδός", "x"], "ΟΔΌΣ", "ΟΔΌΣ"), (["1", "0"], "1.0", "1,0"), (["Straße", "x"], "STRASSE", "straße")],
)  # fmt: skip
def test_the_manifest_and_the_files_spell_labels_by_one_rule(study, labels, positive, written):
    built = study.scale(labels, positive=positive).gold([written, labels[1], labels[1]]).load()
    assert one(built, "select (label, n_label, n_items) from base_rates where is_positive") == (
        labels[0],
        1,
        3,
    )
