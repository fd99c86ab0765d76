"""The shapes of real releases, in manifests."""

import io
import json
import tarfile
import zipfile

import pytest
from labelaudit import InputError
from studies import failures, keyed, one, rows

RATINGS = {("a", "A"): "yes", ("a", "B"): "no", ("b", "A"): "no", ("b", "B"): "no"}
SHAPES = {
    "no header": ("r.csv", "a,A,yes\na,B,no\nb,A,no\nb,B,no\n",
                  {"header": False, "item": "column_1", "annotator": "column_2", "columns": {"label": "column_3"}}),
    "named columns and spaces": ("r.txt", "a  A yes \na B   no \nb A no \nb B no \n",
                                 {"header": ["item_id", "annotator", "label"], "separator": " "}),
    "arrays": ("r.json", json.dumps([[*key, label] for key, label in RATINGS.items()]),
               {"header": ["item_id", "annotator", "label"]}),
    "two header rows": ("r.csv", "item_id,annotator,label\nPost,Name,Is it so?\na,A,yes\na,B,no\nb,A,no\nb,B,no\n",
                        {"header_rows": 2}),
    "qualtrics": ("r.csv", 'item_id,annotator,label\nPost,Name,"Is it\nso?"\n"{""ImportId"":""p""}","{""ImportId"":""n""}","{""ImportId"":""q""}"\n'
                  "a,A,yes\na,B,no\nb,A,no\nb,B,no\n", {}),
    "items in columns": ("r.csv", "annotator,Post a,Post b\nA,yes,no\nB,no,no\n",
                         {"stack": {"label": "Post *"}, "item": "label._key"}),
    "several items on a row": ("r.csv", "annotator,id_1,id_2,id_3,answer_1,answer_2,answer_3\nA,a,b,,yes,no,\nB,b,,a,no,,no\n",
                               {"stack": {"item_id": "id_*", "label": "answer_*"}}),
    "keyed by annotator, then item": ("r.json", '{"A": {"a": "yes", "b": "no"}, "B": {"a": "no", "b": "no"}}',
                                      {"stack": {"label": "*"}, "item": "label._key", "annotator": "_key"}),
    "python objects": ("r.csv", "item_id,label\na,\"{'A': 'yes', 'B': 'no'}\"\nb,\"{'A': 'no', 'B': 'no'}\"\n",
                       {"explode": "label", "annotator": "label._key"}),
    "python records": ("r.csv", "item_id,v\na,\"[{'annotator': 'A', 'label': 'yes', 'why': \"\"it's so\"\"}, {'annotator': 'B', 'label': 'no', 'ok': True}]\"\n"
                       "b,\"[{'annotator': 'A', 'label': 'no', 'why': 'a \"\"b\"\"'}, {'annotator': 'B', 'label': 'no', 'why': None}]\"\n", {"explode": "v"}),
    "parallel lists with dotted names": ("r.jsonl", '{"item_id": "a", "q.r": ["yes", "no"], "q.r.users": ["A", "B"]}\n'
                                         '{"item_id": "b", "q.r": ["no", "no"], "q.r.users": ["B", "A"]}\n',
                                         {"explode": ["q.r", "q.r.users"], "annotator": "q.r.users", "columns": {"label": "q.r"}}),
}  # fmt: skip


def ratings(built, task="label"):
    return keyed(built, f"select item_id, annotator, label from ratings where task = '{task}'")


def ledger(built):
    return keyed(built, "select file, outcome, n_rows from row_ledger where n_rows > 0")


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_same_ratings(study, shape):
    path, content, keys = SHAPES[shape]
    built = study.add("annotations", content, path, **keys).load()
    assert ratings(built) == RATINGS and one(built, "select count(*) from faults") == 0


def test_a_folder_for_each_annotator(study):
    study.write("B/r.csv", "item_id,label\na,no\nb,no\n")
    study.write("A/r.csv", "item_id,label\na,yes\nb,no\n")
    built = study.load(annotations={"path": "*/r.csv", "annotator": "_folder"})
    assert ratings(built) == RATINGS


def test_a_file_without_a_header_has_its_lines_counted_from_one(study):
    study.add("gold", "1,yes\n\n2,maybe\n3,no\n", header=["item_id", "label"])
    built = study.load()
    assert "gold.csv, line 3" in failures(built, "vocabulary")[0]["message"]
    assert ledger(built) == {
        ("gold.csv", "used"): 2,
        ("gold.csv", "blank"): 1,
        ("gold.csv", "off the scale"): 1,
    }


def by_position(study, test_texts='one, "two"\nthree\n'):
    for name, content in {
        "train_labels.txt": "1\n0\n0\n", "train_text.txt": "a, b\nc\nd\n",
        "test_labels.txt": "0\n1\n", "test_text.txt": test_texts,
        "run.txt": "1\n1\n", "mapping.txt": "0\tno\n1\tyes\n",
    }.items():  # fmt: skip
        study.write(name, content)
    texts = {
        "path": {s: f"{s}_text.txt" for s in ("train", "test")},
        "format": "lines",
        "header": ["text"],
    }
    keys = {"header": ["label"], "item": "_row"}
    study.manifest["tasks"][0]["map_file"] = "mapping.txt"
    return study.load(
        gold={
            "path": {s: f"{s}_labels.txt" for s in ("train", "test")},
            "join": texts,
            "text": "text",
            **keys,
        },
        predictions=[{"path": {"test": "run.txt"}, **keys}],
    )


def test_files_joined_by_position_with_a_mapping(study):
    built = by_position(study)
    assert keyed(built, "select i.text, g.label from items as i join gold_labels as g using (item_id)") == {
        "a, b": "yes", "c": "no", "d": "no", 'one, "two"': "no", "three": "yes",
    }  # fmt: skip
    assert one(built, "select accuracy from system_scores where slice = 'test'") == 0.5
    assert ledger(built)["test_text.txt", "used"] == 2


def test_a_join_by_position_needs_as_many_rows(study):
    with pytest.raises(InputError, match=r"\(5 rows\).*\(4\) are joined by position"):
        by_position(study, "one\n")


def test_a_join_on_a_key_accounts_for_the_other_file(study):
    study.write("texts.csv", "item_id,text\n1,second\n0,first\n0,again\n7,stray\n,lost\n")
    built = study.gold(
        ["no", "yes", "no"], text="text", join={"path": "texts.csv", "on": "item_id"}
    ).load()
    assert [tuple(row.values()) for row in rows(built, "select item_id, text from items")] == [
        ("0", "first"),
        ("1", "second"),
        ("2", None),
    ]
    assert {outcome: n for (file, outcome), n in ledger(built).items() if file == "texts.csv"} == {
        "used": 2, "repeated": 1, "unknown item": 1, "no id": 1,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.txt", "no\nyes\n"), ("m.txt", "0 no\n1 yes\n"), ("m.csv", "code,name\n0,no\n1,yes\n"),
        ("m.json", '{"0": "no", "1": "yes"}'), ("m.json", '{"yes": 1, "no": 0}'), ("m.json", '["no", "yes"]'),
    ],
)  # fmt: skip
def test_mapping_files(study, name, content):
    study.write(name, content)
    study.manifest["tasks"][0]["map_file"] = name
    assert keyed(study.gold([1, 0]).load(), "select item_id, label from gold_labels") == {
        "0": "yes",
        "1": "no",
    }


def test_the_last_name_takes_the_rest_of_a_line(study):
    keys = {"format": "lines", "header": ["label", "text"], "item": "_row", "text": "text"}
    built = study.add("gold", 'yes a "b", c\nno d\n', "g.txt", **keys).load()
    assert keyed(built, "select text, label from items") == {'a "b", c': "yes", "d": "no"}


def test_rows_that_name_their_task(study):
    lines = [
        f"{item},{who},{task},{label if task == 'Label' else 'yes'}\n"
        for (item, who), label in RATINGS.items()
        for task in ("clear", "Label")
    ]
    content = "".join(
        ["item_id,annotator,aspect,value\n", *lines, "a,A,other,no\n", "a,A,clear,no\n"]
    )
    study.add("annotations", content, spread={"aspect": "value"})
    study.manifest["tasks"].append({"name": "clear", "labels": ["no", "yes"]})
    built = study.load()
    assert ratings(built) == RATINGS and set(ratings(built, "clear").values()) == {"yes"}
    assert ledger(built) == {
        ("annotations.csv", "used"): 8,
        ("annotations.csv", "skipped"): 1,
        ("annotations.csv", "repeated"): 1,
    }


def test_a_split_may_list_several_files(study):
    for name in "abc":
        study.write(f"{name}.csv", f"item_id,label\n{name},no\n")
    built = study.load(gold={"path": {"train": ["a.csv", "b.csv"], "test": "c.csv"}})
    assert keyed(built, "select split, count(*) from items group by all") == {"train": 2, "test": 1}


def packed(study, name, members):
    path = study.folder / name
    if name.endswith(".zip"):
        with zipfile.ZipFile(path, "w") as archive:
            for member, content in members.items():
                archive.writestr(member, content)
    else:
        with tarfile.open(path, "w:gz") as archive:
            for member, content in members.items():
                entry = tarfile.TarInfo(member)
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content.encode()))
    return path


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
def test_files_inside_an_archive(study, name):
    members = {"d/A.csv": "item_id,label\na,yes\nb,no\n", "d/B.csv": "item_id,label\na,no\nb,no\n"}
    packed(study, name, members)
    built = study.load(annotations={"path": f"{name}/d/*.csv", "annotator": "_file"})
    assert ratings(built) == RATINGS and not failures(built, "unchanged")
    packed(study, name, members | {"d/C.csv": "item_id,label\n"})
    assert f"{name} has changed" in failures(built, "unchanged")[0]["message"]


def test_an_archive_writes_nowhere_that_it_names(study):
    packed(study, "a.zip", {"../g.csv": "item_id,label\na,yes\n"})
    assert one(study.load(gold={"path": "a.zip/*.csv"}), "select count(*) from items") == 1
    assert not list(study.folder.parent.rglob("g.csv"))


def test_a_damaged_or_huge_archive_is_refused(study, monkeypatch):
    study.write("a.zip", "no archive")
    with pytest.raises(InputError, match="a.zip: the archive is damaged"):
        study.load(gold={"path": "a.zip/g.csv"})
    packed(study, "a.zip", {"g.csv": "item_id,label\na,yes\n"})
    monkeypatch.setattr("labelaudit.loaders.sources.archives.MAX_UNPACKED_BYTES", 5)
    with pytest.raises(InputError, match="over the limit"):
        study.load(gold={"path": "a.zip/g.csv"})
