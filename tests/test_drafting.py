"""A release with no manifest is read rightly, or else a question is asked."""

import json
import random
import shlex
import shutil
import tomllib
from collections import Counter
from pathlib import Path

import krippendorff
import labelaudit
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from strangers import (
    GOLD,
    ITEMS,
    LAYOUTS,
    MOODS,
    SAID,
    TEXTS,
    TOPICS,
    N,
    each_item,
    gold,
    jsonl,
    long,
    wide,
)
from studies import failures, keyed, one

ALPHA = krippendorff.alpha(
    [[MOODS.index(said[k]) for said in SAID] for k in range(3)], level_of_measurement="nominal"
)
ALPHA_OF = (
    "select value from agreement where dimension = 'all' and coefficient = 'krippendorff_alpha'"
)


def written(study, files):
    for name, content in files.items():
        study.write(name, content)
    return study.folder


def drafted(study, files, **answers):
    return tomllib.loads(labelaudit.init(written(study, files), **answers).read_text())


def commands(result):
    assert result.status == 2 and not result.out and "Error" not in result.err
    return [
        shlex.split(line)[1:]
        for line in result.err.splitlines()
        if line.startswith("    labelaudit")
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_study(study, layout):
    files, has_gold, n_annotators = LAYOUTS[layout]
    built = labelaudit.load(written(study, files))
    assert one(built, "select count(*) from items") == N
    assert one(built, "select count(*) from faults") == 0
    assert one(built, "select has_gold from tasks") == has_gold
    if has_gold:
        found = keyed(
            built,
            "select lower(replace(label, '__label__', '')), count(*) from gold_labels group by all",
        )
        assert found == Counter(GOLD)
    if n_annotators is None:
        assert one(built, "select count(*) from ratings") == 0
    else:
        assert one(built, ALPHA_OF) == pytest.approx(ALPHA)
        assert one(built, "select count(distinct annotator) from ratings") == n_annotators


def test_audit_opens_with_the_reading_and_init_writes_the_same(study, cli):
    folder = written(study, {"a.csv": long(note=lambda n, k: n * k), "words.txt": "one\ntwo\n"})
    before = cli("audit", folder)
    opening, verdict = before.out.split("\n\n", 1)
    assert " ".join(opening.split()) == (
        "Read a.csv as ratings: items by post_id; annotators by worker_id; labels in mood. "
        "Task mood: angry, calm, sad. Not used: the file words.txt; the column note."
    )
    assert sorted(path.name for path in folder.iterdir()) == ["a.csv", "words.txt"]
    assert cli("init", folder).status == 0
    assert cli("audit", folder).out == verdict


def test_an_audit_from_inside_the_folder_leaves_it_untouched(study, cli, monkeypatch):
    monkeypatch.chdir(written(study, {"a.csv": gold()}))
    result = cli("audit", ".")
    (warehouse,) = Path("../cache").resolve().rglob("study.duckdb")
    assert [path.name for path in Path().iterdir()] == ["a.csv"]
    assert str(warehouse) in "".join(result.out.split())
    study.write("a.csv", gold(range(9)))
    assert "a.csv has changed" in cli("validate", "--db", warehouse).out


def test_a_single_file_is_read_alone(study):
    written(study, {"a.csv": long(), "b.csv": gold(post_id="p{}".format)})
    assert not one(labelaudit.load(study.folder / "a.csv"), "select has_gold from tasks")


def test_a_frame_is_read_like_a_file():
    assert one(labelaudit.load(pd.DataFrame(long())), ALPHA_OF) == pytest.approx(ALPHA)
    frame = pd.DataFrame(gold(label="vibe", area=TOPICS.__getitem__))
    with pytest.raises(labelaudit.Question, match=r"load\(frame, label=\['vibe'\]\)") as asked:
        labelaudit.load(frame)
    assert [choice["label"] for choice in asked.value.choices] == [["vibe"], ["area"]]
    assert (
        one(labelaudit.load(frame, label="area", positive="food"), "select positive from tasks")
        == "food"
    )


def second_set(n):
    return f"another {TEXTS[n][::-1]}"


QUESTIONS = {
    "two possible labels": ({"a.csv": gold(label="vibe", area=TOPICS.__getitem__)}, "Which column", 2),
    "people or questions": (
        {"a.csv": each_item(text=TEXTS.__getitem__, **{name: lambda n, k=k: MOODS.index(SAID[n][k]) for k, name in enumerate(["kim", "lee"])})},
        "annotators of one question, or separate", 2),
    "two datasets in folders": (
        {"one/a.csv": gold(), "two/a.csv": each_item(text=second_set, label=TOPICS.__getitem__)}, "2 datasets", 2),
    "two datasets in one folder": (
        {"it's.csv": gold(), "b c.csv": each_item(text=second_set, label=TOPICS.__getitem__)}, "2 datasets", 2),
    "two spellings of one set of texts": (
        {"plain.csv": gold(), "spaced.csv": each_item(text=second_set, label=GOLD.__getitem__)}, "label the same items", 3),
    "two panels on one set of items": (
        {"a.csv": long(), "b.csv": long(who="judge", label="tone", people=["j1", "j2"]) + [{"post_id": f"q{n}", "judge": who, "tone": GOLD[n]} for n in ITEMS for who in ("j1", "j2")]},
        "2 datasets", 2),
    "two versions": (
        {f"data_v{k}.csv": each_item(text=TEXTS.__getitem__, label=lambda n, k=k: SAID[n][k]) for k in (1, 2)}, "label the same items", 4),
}  # fmt: skip


@pytest.mark.parametrize("case", QUESTIONS)
def test_a_question_gives_commands_that_answer_it(study, cli, case):
    files, question, n_candidates = QUESTIONS[case]
    result = cli("load", written(study, files))
    assert question in result.err and len(commands(result)) == n_candidates
    assert not list(Path().glob("*.duckdb"))
    for number, words in enumerate(commands(result)):
        assert cli(*words, "--db", f"{number}.duckdb").status == 0


def test_an_answer_that_names_no_column_is_refused(study, cli):
    result = cli("audit", written(study, {"a.csv": long()}), "--annotator", "rater")
    assert result.status == 2 and "--annotator rater: no file has such a column" in result.err


def test_answers_are_refused_beside_a_manifest_and_one_is_never_overwritten(study, cli):
    before = (study.gold(["no"]).save() / "labelaudit.toml").read_text()
    assert "have no manifest" in cli("load", study.folder, "--label", "x").err
    assert cli("init", study.folder).status == 2
    assert (study.folder / "labelaudit.toml").read_text() == before


def test_a_lesser_file_does_not_stand_in_for_one_that_cannot_be_read(study, cli):
    written(
        study,
        {
            "small.csv": gold(range(20)),
            "main.csv": ("text,label\n" + "caf\xe9 au lait,calm\n" * 500).encode("cp1252"),
        },
    )
    result = cli("audit", study.folder)
    assert "main.csv, line 2: not UTF-8" in result.err and commands(result)[0][-1] == "cp1252"


def test_no_finding_names_a_person_while_the_reading_is_unsure(study, cli):
    rng = random.Random(1)
    truths = [rng.choice("01") for _ in range(300)]
    rows = [
        f"i{n},{who},{'1' if who == 'zed' and n % 3 else truth}\n"
        for n, truth in enumerate(truths)
        for who in ("ada", "bo", "cy", "zed")
    ]
    folder = written(study, {"a.csv": "".join(rows)})
    unsure = cli("audit", folder)
    assert (
        "Unsure: only the pattern" in unsure.out and "zed" not in unsure.out + cli("validate").out
    )
    manifest = labelaudit.init(folder)
    assert "zed" not in (out := cli("audit", folder).out) and "UNSURE mark" in " ".join(out.split())
    manifest.write_text(manifest.read_text().replace("# UNSURE", "# checked"))
    assert "zed" in (out := cli("audit", folder).out) and "Unsure" not in out


def test_a_file_for_each_model_is_a_slice(study):
    files = {
        f"out_{model}.csv": [
            row | {"text": f"{model} {row['text']}"} for row in wide(["a1", "a2", "a3"])
        ]
        for model in ("gpt", "llama")
    }
    built = labelaudit.load(written(study, files))
    assert keyed(built, "select slice, n_items from rating_coverage") == {
        "all": 2 * N,
        "out_gpt": N,
        "out_llama": N,
    }


def test_predictions_groups_and_scales_are_found(study):
    steps = [
        [min(max(n % 5 + shift, 0), 4) + 1 for shift in (0, n % 2, -(n % 3 == 0), 0)] for n in ITEMS
    ]
    rated = [
        {"id": n, "rater": k, "age_group": "ab"[k % 2], "rude": steps[n][k]}
        for n in ITEMS
        for k in range(4)
    ]
    keys = drafted(
        study,
        {"a.csv": rated, "runs/predictions.csv": each_item(id=str, pred=lambda n: steps[n][0])},
    )
    assert keys["tasks"] == [{"name": "rude", "labels": list("12345"), "scale": "ordinal"}]
    assert keys["annotators"] == {"groups": ["age_group"]}
    assert keys["predictions"][0]["columns"] == {"rude": "pred"}


@pytest.mark.parametrize(
    ("labels", "expected", "missing"),
    [
        (["a", "b", "c"] * 19 + ["-"] * 3, ["a", "b", "c"], ["-"]),
        ([-1, 0, 1] * 20, ["-1", "0", "1"], None),
        ([0, 1, 2] * 19 + [0, 1, -1], ["0", "1", "2"], ["-1"]),
        (["NA", "born_in", "NA", "works_at"] * 15, ["NA", "born_in", "works_at"], None),
    ],
)
def test_markers_of_no_label(study, labels, expected, missing):
    keys = drafted(study, {"a.csv": each_item(text=TEXTS.__getitem__, label=labels.__getitem__)})
    assert (keys["tasks"][0]["labels"], keys["gold"].get("missing")) == (expected, missing)


def test_gated_text_is_not_read_unasked(study):
    files = {
        "a.csv": each_item(id=str, label=GOLD.__getitem__),
        "gated_text.csv": each_item(id=str, text=TEXTS.__getitem__),
    }
    assert "gated" not in json.dumps(drafted(study, files))


def shard(items, has_labels=True, names=None):
    table = pa.table(
        {
            "text": [TEXTS[n] for n in items],
            "label": [MOODS.index(GOLD[n]) if has_labels else -1 for n in items],
        }
    )
    features = {"info": {"features": {"label": {"_type": "ClassLabel", "names": names}}}}
    sink = pa.BufferOutputStream()
    pq.write_table(
        table.replace_schema_metadata({"huggingface": json.dumps(features)} if names else None),
        sink,
    )
    return sink.getvalue().to_pybytes()


CARD = """---
license: mit
configs:
- {config_name: moods, data_files: [{split: train, path: moods/train-*}, {split: test, path: moods/test-*}]}
- {config_name: other, data_files: [{split: train, path: other/*.csv}]}
dataset_info:
- config_name: moods
  features: [{name: label, dtype: {class_label: {names: {'0': angry, '1': calm, '2': sad}}}}]
  splits: [{name: train, num_examples: 40}, {name: test, num_examples: 21}]
---
"""


def test_a_hub_dataset_by_its_address(hosts, cli):
    repository = hosts.hub("o/d", {
        "README.md": CARD, "other/a.csv": "text,label\nx,y\n", "weights.bin": b"0" * 99,
        "moods/train-00000-of-00002.parquet": shard(range(20)), "moods/train-00001-of-00002.parquet": shard(range(20, 40)),
        "moods/test-00000-of-00001.parquet": shard(range(40, N), has_labels=False),
    })  # fmt: skip
    first, _ = commands(cli("load", repository.address))
    result = cli(*first)
    assert result.status == 0 and "3 files" in result.err
    assert not any("weights" in str(path) or "other/" in str(path) for path in hosts.downloads)
    built = labelaudit.open()
    assert one(built, "select version from release") == repository.refs["main"]
    assert keyed(built, "select split, count(*) from items group by all") == {
        "train": 40,
        "test": 20,
    }
    assert keyed(built, "select label, count(*) from gold_labels group by all") == Counter(
        GOLD[:40]
    )
    assert one(built, "select spdx from licences") == "MIT"
    assert [f["key"] for f in failures(built) if f["severity"] == "error"] == [
        "paper.claims:card-test"
    ]


def test_class_names_come_from_parquet(study):
    keys = drafted(study, {"data/train-00000-of-00001.parquet": shard(ITEMS, names=MOODS)})
    assert keys["tasks"][0]["map"] == {"0": "angry", "1": "calm", "2": "sad"}


def test_a_folder_on_github_and_its_manifest(hosts, study, cli):
    content = study.write("a.csv", long()).read_text()
    repository = hosts.github("o/r", {"study/a.csv": content, "elsewhere/b.csv": content})
    assert cli("init", f"{repository.address}/tree/main/study").status == 0
    keys = tomllib.loads(Path("labelaudit.toml").read_text())
    assert keys["remote"] == {
        "github": "o/r",
        "revision": repository.refs["main"],
        "folder": "study",
    }
    assert one(labelaudit.load("."), ALPHA_OF) == pytest.approx(ALPHA)


def test_a_large_table_is_sampled_by_item(study):
    rng = random.Random(2)
    truths = [rng.choice("abc") for _ in range(30_000)]
    rows = (
        f"{n},w{(n + k) % 50},{t if rng.random() < 0.8 else 'a'}\n"
        for k in range(3)
        for n, t in enumerate(truths)
    )
    keys = drafted(study, {"a.csv": "".join(["task,worker,answer\n", *rows, "0,w9,rare\n"])})
    assert keys["annotations"]["item"] == "task" and keys["tasks"][0]["labels"] == [
        "a",
        "b",
        "c",
        "rare",
    ]


@pytest.mark.parametrize(
    ("pattern", "n_items", "n_ratings"),
    [
        ("mh_stigma/*.csv", 470, 1201), ("davidson/*.csv", 24783, 80383), ("hatecheck/*.csv", 3901, 19505),
        ("pandalm/*.json", 999, 2997), ("exports/mturk*", 100, 300), ("exports/prodigy*", 593, 1776),
        ("exports/labelstudio*", 130, 309), ("bbq/validation/*", 350, 1750), ("tweeteval/emotion/*", 1421, 0),
        ("clinc150/*.json", 23700, 0),
    ],
)  # fmt: skip
def test_real_releases(real_data, study, pattern, n_items, n_ratings):
    for path in real_data.glob(pattern):
        shutil.copyfile(path, study.folder / path.name)
    built = labelaudit.load(study.folder)
    assert one(built, "select count(distinct item_id) from items") == n_items
    assert one(built, "select max(n_ratings) from task_sizes") == n_ratings


def test_numbered_questions_are_items_and_never_a_key(study):
    rng = random.Random(3)
    rows = [
        {"respondent_id": f"r{n}"} | {f"q{k}": rng.randint(1, 5) for k in range(1, 13)}
        for n in range(20)
    ]
    built = labelaudit.load(written(study, {"a.csv": rows}))
    assert one(built, "select (count(distinct item_id), count(*)) from ratings") == (12, 240)


def test_files_named_after_models_are_predictions(study):
    files = {
        f"{name}.csv": each_item(id=str, label=lambda n, k=k: SAID[n][k])
        for k, name in enumerate(["bert-base", "gpt-4o"])
    }
    built = labelaudit.load(
        written(study, files | {"gold.csv": each_item(id=str, label=GOLD.__getitem__)})
    )
    right = [sum(SAID[n][k] == GOLD[n] for n in ITEMS) / N for k in range(2)]
    found = keyed(built, "select system, accuracy from system_scores where dimension = 'all'")
    assert found == pytest.approx(dict(zip(["bert-base", "gpt-4o"], right, strict=True)))


def test_one_column_cannot_have_two_roles(study, cli):
    result = cli("load", written(study, {"a.csv": long()}), "--item", "mood", "--label", "Mood")
    assert result.status == 2 and "two of --label" in result.err


def test_a_small_table_with_no_header_keeps_its_ids(study):
    rows = "".join(
        f"doc{n},{who},{SAID[n][k]}\n"
        for n in range(25)
        for k, who in enumerate(["ann_a", "ann_b"])
    )
    keys = drafted(study, {"a.csv": rows})["annotations"]
    assert (keys["header"], keys["item"], keys["annotator"]) == (False, "column_1", "column_2")


def test_a_readme_says_which_files_are_the_release(study):
    workings = each_item(text=second_set, label=TOPICS.__getitem__)
    files = {"data/posts.csv": gold(), "code/stage/topics.csv": workings}
    with pytest.raises(labelaudit.Question, match="2 datasets"):
        drafted(study, files)
    keys = drafted(study, {"README.md": "The labels are in `data/posts.csv`."})
    assert keys["gold"]["path"] == "data/posts.csv"


def test_ratings_that_name_nobody_do_not_pass_over_a_column_of_annotators(study):
    rows = each_item(
        text=TEXTS.__getitem__,
        checks=lambda n: [{"annotator": f"a{n % 3}", "is_fine": n % 2 == 0}],
        **{mood: lambda n, mood=mood: SAID[n].count(mood) for mood in MOODS},
    )
    with pytest.raises(labelaudit.Question, match="leave a column of people unused"):
        drafted(study, {"a.jsonl": jsonl(rows)})
    assert list(drafted(study, {}, annotator="none")["annotations"]["counts"]) == MOODS


def test_columns_named_for_what_people_judge_are_each_a_task(study):
    rows = gold(label="emotion", stance=TOPICS.__getitem__, bleu_1=str, bleu_2=lambda n: n + 1)
    assert [task["name"] for task in drafted(study, {"a.csv": rows})["tasks"]] == [
        "emotion",
        "stance",
    ]


def test_many_json_files_fit_in_little_memory(study):
    files = {f"part{k}.json": json.dumps(gold(range(2 * k, 2 * k + 2), id=str)) for k in range(30)}
    built = labelaudit.load(written(study, files), memory_limit="600MB")
    assert one(built, "select count(*) from items") == N
