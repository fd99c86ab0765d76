"""A drafted manifest for a plain shape audits unedited, and reads the right columns."""

import shutil
import tomllib

import labelaudit
import pytest
from studies import keyed, one

ITEMS = [{"id": n, "gold": "no" if n % 3 == 0 else "yes"} for n in range(30)]


def answer(item, who):
    """The third annotator always differs from gold."""
    return item["gold"] if who < 2 else {"yes": "no", "no": "yes"}[item["gold"]]


def long(item="id", who="worker", label="label", **extra):
    return [
        {item: f"one two three {one['id']}" if item == "sentence" else one["id"], who: "ABC"[n]}
        | {name: value(one) for name, value in extra.items()}
        | {label: answer(one, n)}
        for n in range(3)
        for one in ITEMS
    ]


def wide(names, **extra):
    return [
        {"id": one["id"]}
        | {name: answer(one, n) for n, name in enumerate(names)}
        | {name: value(one) for name, value in extra.items()}
        for one in ITEMS
    ]


def topic(one):
    return "pqrs"[one["id"] % 4]


GOLD = [{"id": one["id"], "topic": topic(one), "label": one["gold"]} for one in ITEMS]
FOLDERS = {
    "long with gold": ({"gold.csv": GOLD, "raw/votes.csv": long()}, True),
    "long": ({"votes.csv": long()}, False),
    "long with gold in it": ({"all.csv": long(truth=lambda one: one["gold"])}, True),
    "long beside items": ({"a.csv": long(), "b.csv": [{"id": one["id"], "category": topic(one)} for one in ITEMS]}, False),
    "odd names": ({"a.csv": long("thing", "made_it", "hateful", target=topic)}, False),
    "text as key": ({"a.csv": long("sentence", "annotator")}, False),
    "people as items": ({"a.csv": long("participant_id", "rater", "rating")}, False),
    "missing marker": ({"a.csv": [*long(), {"id": 0, "worker": "D", "label": "NA"}]}, False),
    "wide with gold": ({"a.csv": wide(["Alice", "Bob", "Majid"], gold=lambda one: one["gold"].upper())}, True),
    "wide beside gold": ({"a.csv": GOLD, "b.csv": wide(["r1", "r2", "r3"])}, True),
    "wide experts": ({"a.csv": wide(["expert1", "expert2", "expert3"])}, False),
    "wide annotators": ({"a.csv": wide(["annotator", "annotator2", "annotator3"])}, False),
    "splits": ({"train.csv": GOLD[:20], "test.csv": GOLD[20:], "votes.csv": long()}, True),
}  # fmt: skip


@pytest.mark.parametrize("case", FOLDERS)
def test_plain_shapes(study, cli, case):
    files, has_gold = FOLDERS[case]
    for name, content in files.items():
        study.write(name, content)
    assert cli("init", study.folder).status == 0
    draft = (study.folder / "labelaudit.toml").read_text()
    assert "UNSURE" in draft and ("gold" in tomllib.loads(draft)) == has_gold
    built = labelaudit.load(study.folder)
    assert built.report("pairs").observed.tolist() == [1, 0, 0]
    assert built.report("base-rates").n_label.tolist() == [20]
    assert one(built, "select count(*) from faults") == 0


def test_a_slider_is_drafted_as_a_scale(study, cli):
    study.write("a.csv", [{"id": n, "r1": n, "r2": n + 1, "r3": 2 * n} for n in range(100)])
    cli("init", study.folder)
    assert keyed(
        labelaudit.load(study.folder), "select rater, n_items from scale_shifts"
    ) == dict.fromkeys(["r1", "r2", "r3"], 100)


def test_a_manifest_is_never_overwritten(study, cli):
    before = (study.gold(["no"]).save() / "labelaudit.toml").read_text()
    assert cli("init", study.folder).status == 2
    assert (study.folder / "labelaudit.toml").read_text() == before


@pytest.mark.parametrize(
    ("pattern", "n_ratings"),
    [
        ("mh_stigma/*.csv", 1201), ("davidson/*.csv", 80383), ("hatecheck/all*.csv", 19505),
        ("pandalm/testset*", 2997), ("exports/mturk*", 300), ("exports/prodigy*", 1776),
        ("exports/labelstudio*", 309),
    ],
)  # fmt: skip
def test_real_releases(real_data, study, cli, pattern, n_ratings):
    for path in real_data.glob(pattern):
        shutil.copyfile(path, study.folder / path.name)
    assert cli("init", study.folder).status == 0
    assert one(labelaudit.load(study.folder), "select max(n_ratings) from task_sizes") == n_ratings
